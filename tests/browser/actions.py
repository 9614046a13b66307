"""Mouse and keyboard actions, and assertions on what an explorer displays."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.lab import wait_until

expect.set_options(timeout=30_000)

GET_PATHS = "paths => paths.map(path => path.getAttribute('d') ?? path.getAttribute('href')).join()"


@contextmanager
def expect_redraw(cell):
    """Assert that the picture changes during the block."""
    paths = cell.locator(".sl-front :is(path, image)")
    expect(paths.first).to_be_attached()
    before = paths.evaluate_all(GET_PATHS)
    yield
    wait_until(lambda: paths.evaluate_all(GET_PATHS) not in (before, ""), timeout=30)


def get_caption(cell):
    return cell.locator(".sl-text").text_content()


def wait_for_caption(cell, pattern):
    """Wait until the caption matches `pattern`, and return the match."""
    expect(cell.locator(".sl-text")).to_contain_text(re.compile(pattern))
    return re.search(pattern, get_caption(cell))


def press(cell, name):
    cell.get_by_role("button", name=name, exact=True).click()


def step_slider(cell, index=0):
    """Move a slider by one step, with the keyboard."""
    handle = cell.locator(".noUi-handle").nth(index)
    is_at_maximum = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
    handle.press("ArrowLeft" if is_at_maximum else "ArrowRight")


def type_in_readout(slider, text):
    slider.locator(".widget-readout").click()
    slider.page.keyboard.press("ControlOrMeta+a")
    slider.page.keyboard.type(f"{text}\n")


def move_pointer(cell, x, y, steps=8):
    """`x` and `y` are fractions of the picture, from its top left."""
    box = cell.locator(".sl-picture").bounding_box()
    cell.page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=steps)


def drag(cell, start, *points, steps=8):
    move_pointer(cell, *start, steps=1)
    cell.page.mouse.down()
    for point in points:
        move_pointer(cell, *point, steps=steps)
    cell.page.mouse.up()


def choose_option(cell, index):
    """Answer a question, and return the text of the chosen option."""
    option = cell.locator(".sl-options button").nth(index)
    text = option.text_content()
    option.click()
    expect(option).to_contain_text("You chose")
    return text


def run_with_keyboard(lab, text):
    """Click into the cell that contains `text`, and press Shift+Enter."""
    cell = lab.find_cell(text)
    cell.locator(".cm-content").click()
    prompt = cell.locator(".jp-InputPrompt")
    prompt.evaluate("prompt => (prompt.textContent = '')")  # running the cell rewrites it
    lab.page.keyboard.press("Shift+Enter")
    expect(prompt).to_have_text(re.compile(r"\d"), timeout=60_000)
    return lab.find_cell(text)


def click_menu_item(page, title, item):
    page.locator(".lm-MenuBar-item", has_text=title).first.click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def save_notebook(lab):
    """Wait until each explorer's snapshot has its current caption, then save."""
    lab.page.wait_for_function(
        """() => [...document.querySelectorAll(".jp-OutputArea:has(.sl-text)")].every((area) =>
            area.querySelector(".sl-still").textContent.includes(area.querySelector(".sl-text").textContent))"""
    )
    lab.evaluate("None")  # the kernel has then handled every earlier message
    lab.execute_command("docmanager:save")


def start_presenting(lab):
    lab.page.get_by_role("button", name="Present", exact=True).click()
    expect(lab.page.locator(".sl-slide")).to_be_visible()
    return lab.page.locator(".sl-slide")


def get_slide_position(page):
    """The current slide's number, and the slide count."""
    return tuple(map(int, page.locator(".sl-deck > nav output").text_content().split("/")))


def get_sources(lab):
    return [(cell["cell_type"], cell["source"]) for cell in lab.get_cells()]
