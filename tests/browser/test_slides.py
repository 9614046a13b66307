"""The presenter's keys and layout. test_lessons.py presents each lesson."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    expect_redraw,
    get_slide_position,
    get_sources,
    press,
    start_presenting,
    step_slider,
    wait_for_caption,
)
from tests.browser.layout import MEASURE_SLIDE, list_layout_faults
from tests.browser.samples import IMPORTS
from tests.lab import NOTEBOOK

CELLS = [IMPORTS, "predict('sample_question')", "make_counter()", "pass"]
STEPS = "try_this('counter', make_counter())"
FORMULAS = "\n\n".join([r"$$\sqrt{\frac{s_1^2}{n_1} + \frac{s_2^2}{n_2}}$$"] * 8)


@pytest.fixture(scope="module")
def _deck(_server):
    """Slides 1 to 4 are `CELLS`, 5 is `STEPS` and 6 is `FORMULAS`."""
    _server.open(_server.write("deck.ipynb", *CELLS, STEPS, slides=True))
    _server.run_all()
    metadata = {"slideshow": {"slide_type": "slide"}}
    cell = {"cell_type": "markdown", "source": FORMULAS, "metadata": metadata}
    _server.page.evaluate(f"cell => void {NOTEBOOK}.model.sharedModel.insertCell(5, cell)", cell)


@pytest.fixture
def slide(lab, _deck):
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    yield start_presenting(lab)
    lab.page.keyboard.press("Escape")


def get_slide_number(slide):
    return get_slide_position(slide.page)[0]


def test_page_keys_change_the_slide_from_inside_any_control(slide):
    keyboard = slide.page.keyboard
    keyboard.type("3\n")
    expect(slide.locator(".jp-OutputArea-child").first).to_have_css("filter", "none")  # no veil
    slide.locator(".noUi-handle").first.click()
    keyboard.press("ArrowRight")
    wait_for_caption(slide, "n = 1,")
    for selector in [".noUi-handle", ".widget-readout", "button"]:
        for key, number, return_key in [("PageDown", 4, "ArrowLeft"), ("PageUp", 2, "Space")]:
            slide.locator(selector).first.focus()
            keyboard.press(key)
            assert get_slide_number(slide) == number
            keyboard.press(return_key)
    wait_for_caption(slide, "n = 1,")
    press(slide, "Reset")
    keyboard.press("ArrowRight")
    assert get_slide_number(slide) == 4


def test_other_keys_never_edit_and_leaving_restores_the_outputs(slide, lab):
    keyboard, sources = lab.page.keyboard, get_sources(lab)
    keyboard.type("4\n")
    for key in ["a", "d", "d", "x", "m", "Enter", "Shift+Enter", "Control+Shift+-", "F5", "b"]:
        keyboard.press(key)
    expect(lab.page.locator(".sl-blank")).to_be_visible()
    keyboard.press("PageUp")
    expect(lab.page.locator(".sl-blank")).to_have_count(0)
    lab.page.get_by_role("button", name="Back", exact=True).click()
    keyboard.press("Escape")
    expect(slide).to_have_count(0)
    assert get_sources(lab) == sources
    cell = lab.find_cell("make_counter")
    with expect_redraw(cell):
        step_slider(cell)
    assert get_slide_number(start_presenting(lab)) == 3


@pytest.mark.parametrize("height", [720, 1080])
def test_the_clicker_moves_through_steps_and_answers(slide, height):
    slide.page.set_viewport_size({"width": height * 16 // 9, "height": height})
    slide.page.keyboard.type("5\n")
    step = slide.locator(".sl-step:visible")
    for prompt, answer in [("press Count", "It is 20"), ("largest size", "It is 1,000")]:
        expect(step).to_contain_text(prompt)
        assert answer not in slide.inner_text()
        slide.page.keyboard.press("PageDown")
        assert answer in step.inner_text()
        assert list_layout_faults(slide.evaluate(MEASURE_SLIDE)) == []
        slide.page.keyboard.press("s")
        wait_for_caption(slide, "n = 20" if "Count" in prompt else "size = 1000")
        slide.page.keyboard.press("PageDown")
    assert get_slide_number(slide) == 6


def test_a_slide_with_formulas_fits_from_its_first_frame(slide):
    slide.page.keyboard.type("6\n")  # loads the fonts
    expect(slide.locator("mjx-container")).to_have_count(8)
    slide.page.evaluate("document.fonts.ready")
    slide.page.keyboard.type("4\n6")
    measurement = slide.evaluate(
        f"""(slide) => {{
            slide.dispatchEvent(new KeyboardEvent("keydown", {{ key: "Enter" }}));
            return ({MEASURE_SLIDE})(slide);
        }}"""
    )
    assert (measurement["number"], measurement["cropped"]) == (6, False)
