"""Measure a slider in the browser: key press to repaint, and frames per second in a drag."""

import random
from pathlib import Path
from time import perf_counter

from playwright.sync_api import Locator

REPAINT_PROBE = Path(__file__).with_name("repaint.js").read_text(encoding="utf-8")
PRESS_COUNT, DRAG_MOVE_COUNT = 5, 45
FOCUS_MILLISECONDS = 1_000  # the time that a reader's focus rests on a slider before a press
START_FRAME_COUNTER = """cell => {
    window.frameCount = 0;
    window.frameObserver?.disconnect();
    window.frameObserver = new MutationObserver(() => window.frameCount++);
    window.frameObserver.observe(cell.querySelector(".sl-front"), {childList: true});
}"""


def _get_range(handle: Locator) -> list[float]:
    """The slider's value, minimum and maximum."""
    return [float(handle.get_attribute(f"aria-value{key}") or 0) for key in ("now", "min", "max")]


def time_key_presses(cell: Locator, handle: Locator, count: int = PRESS_COUNT) -> list[float]:
    """Milliseconds for each of `count` steps towards the slider's farther end."""
    page = cell.page
    handle.focus()
    page.wait_for_timeout(FOCUS_MILLISECONDS)
    times, key, is_progressive = [], "ArrowRight", "coverage_lab" in (cell.text_content() or "")
    for index in range(count):
        value, low, high = _get_range(handle)
        if index == 0 or value in (low, high):
            key = "ArrowRight" if high - value > value - low else "ArrowLeft"
        cell.evaluate(REPAINT_PROBE, is_progressive)
        page.wait_for_timeout(random.uniform(0, 17))  # a random phase of the display's refresh
        page.keyboard.press(key)
        times.append(float(page.evaluate("window.repaint")))
    return times


def measure_drag_rate(cell: Locator, slider: Locator) -> float:
    """New pictures per second, while the mouse moves back and forth by at least a step."""
    handle, page = slider.locator(".noUi-handle"), cell.page
    value, low, high = _get_range(handle)
    direction = 1 if high - value > value - low else -1
    handle.press("ArrowRight" if direction > 0 else "ArrowLeft")
    step_count = (high - low) / (abs(_get_range(handle)[0] - value) or (high - low) / 100)
    page.wait_for_timeout(300)
    track, handle_box = slider.locator(".noUi-base").bounding_box(), handle.bounding_box()
    assert track
    assert handle_box
    x, y = handle_box["x"] + handle_box["width"] / 2, handle_box["y"] + handle_box["height"] / 2
    stride = max(2, track["width"] / step_count) * direction
    page.mouse.move(x, y)
    page.mouse.down()
    cell.evaluate(START_FRAME_COUNTER)
    start = perf_counter()
    for _ in range(DRAG_MOVE_COUNT):
        if not -1 <= x + stride - track["x"] <= track["width"] + 1:
            stride = -stride
        x += stride
        page.mouse.move(x, y)
    rate = page.evaluate("window.frameCount") / (perf_counter() - start)
    page.mouse.up()
    page.mouse.move(0, 0)
    page.wait_for_timeout(400)
    return float(rate)
