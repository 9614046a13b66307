"""Each kind of interaction, by pointer, touch and keyboard, in one shared kernel."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    choose_option,
    drag,
    expect_redraw,
    get_caption,
    get_sources,
    move_pointer,
    press,
    run_with_keyboard,
    step_slider,
    type_in_readout,
    wait_for_caption,
)
from tests.lab import KERNEL


def assert_caption_is_stable(lab, cell):
    """The kernel's round trips outlast several frames of any running animation."""
    lab.evaluate("__import__('time').sleep(0.2)")
    caption = get_caption(cell)
    lab.evaluate("__import__('time').sleep(0.1)")
    lab.evaluate("__import__('time').sleep(0.1)")
    assert get_caption(cell) == caption


def swipe(cell, start, offset):
    """Move a finger from `start`, in fractions of the picture, by `offset` pixels."""
    box = cell.locator(".sl-picture").bounding_box()
    x, y = box["x"] + start[0] * box["width"], box["y"] + start[1] * box["height"]
    session = cell.page.context.new_cdp_session(cell.page)
    for index, kind in enumerate(["touchStart", *["touchMove"] * 8, "touchEnd"]):
        finger = {"x": x + offset[0] * index / 8, "y": y + offset[1] * index / 8}
        points = [] if kind == "touchEnd" else [finger]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    session.detach()


def test_playing_pausing_and_resetting(run, lab):
    cell = run("make_counter()")
    press(cell, "Count")
    wait_for_caption(cell, "n = 20,")
    press(cell, "Play")
    wait_for_caption(cell, r"n = (2[3-9]|[3-9]\d|\d{3}),")
    press(cell, "Pause")
    expect(cell.locator(".sl-text")).to_have_attribute("aria-live", "polite")
    assert_caption_is_stable(lab, cell)
    press(cell, "Reset")
    wait_for_caption(cell, "n = 0,")


@pytest.mark.parametrize("name", ["sampling", "ladder"])
def test_hovering_and_arrow_keys_select_a_sample(run, name):
    cell = run(f"explore.{name}()")
    with expect_redraw(cell):
        move_pointer(cell, 0.5, 0.8, steps=1)
    with expect_redraw(cell):
        cell.locator(".sl-picture").press("ArrowLeft")
    assert get_caption(cell) in cell.locator(".sl-picture").get_attribute("aria-label")


def test_strokes_and_keys_arrive_in_order_at_a_busy_kernel(run, lab):
    cell = run("make_bars()")
    lab.page.evaluate(f"void {KERNEL}.requestExecute({{code: 'import time; time.sleep(1.5)'}})")
    drag(cell, (0.1, 0.97), (0.1, 0.7), (0.3, 0.7))  # starts below the panel
    move_pointer(cell, 0.5, 0.5)
    for key in ("ArrowRight", "ArrowRight", "ArrowUp"):
        cell.locator(".sl-picture").press(key)
    wait_for_caption(cell, r"Raised: \[0, 1, 4\]")


def test_a_touch_stroke_draws_in_every_direction(run):
    cell = run("make_bars()")
    top = cell.locator(".sl-picture").bounding_box()["y"]
    for x, y in [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]:  # (0, 0) is a tap
        swipe(cell, (0.5, 0.73), (170 * x, 50 * y))
        wait_for_caption(cell, re.escape(f"Raised: {sorted({2, 2 + x})}"))
        assert cell.locator(".sl-picture").bounding_box()["y"] == top
        press(cell, "Reset")
        wait_for_caption(cell, r"Raised: \[\]")


def test_a_touch_outside_the_drawing_panel_scrolls(run, lab):
    cell = run("make_bars()")
    top = cell.locator(".sl-picture").bounding_box()["y"]
    swipe(cell, (0.5, 0.3), (0, -100))
    lab.page.wait_for_function(
        "top => document.querySelector('.sl-picture').getBoundingClientRect().y < top - 30", arg=top
    )
    wait_for_caption(cell, r"Raised: \[\]")


def test_readouts_accept_and_show_exact_values(run):
    cell = run("make_counter()")
    for label, text, readout, caption in [
        ("Position", "3.27", "3.27", "x = 3.27,"),
        ("Size", "1000", "1,000", "size = 1000"),
        ("Size", "480", "500", "size = 500"),
        ("Size", "many", "500", "size = 500"),
    ]:
        slider = cell.locator(".widget-slider", has_text=label)
        type_in_readout(slider, text)
        wait_for_caption(cell, caption)
        expect(slider.locator(".widget-readout")).to_have_text(readout)
    wait_for_caption(cell, "x = 3.27,")
    cell.get_by_role("slider", name="Position").press("ArrowLeft")
    wait_for_caption(cell, "x = 3.0,")


@pytest.mark.parametrize("use", ["focus", "click"])
def test_using_a_control_scrolls_its_picture_into_view(run, lab, use):
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    cell = run("print('\\n' * 24)\nmake_counter()")
    control = cell.locator(".noUi-handle" if use == "focus" else ".sl-controls button").first
    control.evaluate("control => control.closest('.sl-controls').scrollIntoView({block: 'end'})")
    expect(cell.locator(".sl-text")).not_to_be_in_viewport()
    getattr(control, use)()
    expect(cell.locator(".sl-picture")).to_be_in_viewport(ratio=0.99)
    expect(control).to_be_in_viewport(ratio=0.9)


def test_show_me_keeps_the_readers_drawing(run):
    cell = run("try_this('bars', make_bars())")
    expect(cell.get_by_text("Only that bar").locator("visible=true")).to_have_count(0)
    drag(cell, (0.1, 0.7), (0.3, 0.7))
    wait_for_caption(cell, r"Raised: \[0, 1\]")
    press(cell, "Show me")
    wait_for_caption(cell, r"Raised: \[4\]")
    cell.locator(".sl-step summary").click()
    expect(cell.get_by_text("Only that bar").locator("visible=true")).to_have_count(1)
    press(cell, "Back to my drawing")
    wait_for_caption(cell, r"Raised: \[0, 1\]")


def test_slow_work_can_be_stopped_and_continued(run, lab):
    cell = run("make_slow_figure()")
    step_slider(cell)
    press(cell, "Stop")
    picture, bar = (cell.locator(name).bounding_box() for name in (".sl-picture", ".sl-progress"))
    assert bar["y"] >= picture["y"] + picture["height"] - 1
    assert_caption_is_stable(lab, cell)
    press(cell, "Continue")
    wait_for_caption(cell, "Finished with n = 1")


def test_an_error_replaces_the_picture(run):
    cell = run("explore.custom(lambda ax, n: ax.plot([0, 1 / (2 - n)]), n=(1, 3))")
    step_slider(cell)
    wait_for_caption(cell, "ZeroDivisionError")
    expect(cell.locator(".sl-front svg")).to_have_count(0)


def test_a_solution_appears_on_request(run):
    cell = run("check('update', lambda p, q: p * q)")
    expect(cell.locator("pre:visible")).to_have_count(0)
    press(cell, "Solution")
    expect(cell.locator("pre:visible")).to_contain_text("def ")


def test_keys_in_a_widget_never_edit_the_notebook(run, lab):
    cell = run("explore.sampling()")
    sources = get_sources(lab)
    for selector in [".noUi-handle", ".sl-picture", ".sl-text", "text=Reset"]:
        cell.locator(selector).first.click()
        lab.page.keyboard.type("mabddxz1r")
    cell.locator("select").first.focus()
    lab.page.keyboard.type("mabddx")
    assert get_sources(lab) == sources
    cell = run("predict('sample_question')")
    sources = get_sources(lab)
    choose_option(cell, 0)
    lab.page.keyboard.type("mabddx")
    assert get_sources(lab) == sources


def test_a_rerun_frees_the_old_picture_in_the_browser(run, lab):
    old_layer = run("make_counter()").locator(".sl-front").element_handle()
    assert old_layer.evaluate("layer => layer.childElementCount") > 0
    cell = run("make_counter()")
    lab.page.wait_for_function("layer => layer.childElementCount === 0", arg=old_layer)
    with expect_redraw(cell):
        step_slider(cell)


@pytest.mark.usefixtures("_kernel")
def test_recreating_an_explorer_does_not_close_it_in_another_cell(lab):
    lab.rerun(1, "counter = make_counter()")
    cell = lab.rerun(2, "counter  # displayed")
    run_with_keyboard(lab, "counter =")
    press(cell, "Count")
    wait_for_caption(cell, "n = 20,")
    wait_for_caption(run_with_keyboard(lab, "# displayed"), "n = 0,")
    lab.rerun(2, "pass")


@pytest.mark.parametrize(("width", "height"), [(1024, 700), (820, 1180)])
def test_a_picture_is_readable_on_a_tablet(run, lab, width, height):
    lab.page.set_viewport_size({"width": width, "height": height})
    lab.page.evaluate("delete document.body.dataset.slCollapsed; jupyterapp.shell.expandLeft()")
    cell = run("explore.bootstrap()")
    # The smallest text is 11 points in a figure 648 points wide, and must be 10 pixels high.
    lab.page.wait_for_function("11 * document.querySelector('.sl-picture').offsetWidth / 648 >= 10")
    picture = cell.locator(".sl-picture").bounding_box()
    assert picture["x"] + picture["width"] <= width
    assert cell.locator(".sl-text").evaluate("text => text.scrollHeight <= text.clientHeight")
    lab.page.evaluate("jupyterapp.shell.collapseLeft()")
