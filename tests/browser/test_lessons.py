"""Run each lesson in JupyterLab, present it, move every slider and replay its demos."""

import re

import pytest
from playwright.sync_api import expect

from sampling_lab.steps import find_step_set
from tests.browser.actions import (
    expect_redraw,
    get_sources,
    press,
    start_presenting,
    step_slider,
)
from tests.browser.layout import MEASURE_SLIDE, list_layout_faults
from tests.browser.replay import Replayer
from tests.course import LESSONS, read_cells


def move_every_slider(explorer):
    expect(explorer.locator(".sl-front svg")).to_be_visible()
    for index, handle in enumerate(explorer.locator(".noUi-handle").all()):
        if handle.is_visible():
            with expect_redraw(explorer):
                step_slider(explorer, index)
    press(explorer, "Reset")
    expect(explorer.locator(".sl-error, .sl-dimmed")).to_have_count(0)


def use_explorer(lab, explorer):
    """Move each slider, then replay any demo."""
    move_every_slider(explorer)
    steps_class = re.search(r"sl-step-set-([\w%.-]+)", explorer.inner_html())
    for step in find_step_set(steps_class[1]).demo if steps_class else ():
        Replayer(lab, explorer, steps_class[1]).perform_step(step)


def present_lesson(lab):
    """Press PageDown until the last slide is complete. Returns the faults, by slide number."""
    lab.activate(0)
    slide, faults, previous = start_presenting(lab), set(), {"number": 0, "content": ""}
    while True:
        current = slide.evaluate(MEASURE_SLIDE)
        if current["content"] in ("", previous["content"]):
            if current["is_last"] and previous["is_last"]:
                return sorted(faults)
            faults.add((current["number"], "nothing new"))
        if current["number"] != previous["number"]:
            for explorer in slide.locator(".sl-explorer").all():
                use_explorer(lab, explorer)
            for card in slide.locator(".sl-card:has(.sl-options)").all():
                card.locator(".sl-options button").first.click()
                expect(card.get_by_role("status")).to_be_visible()
            if slide.locator(".sl-live").count():
                current = slide.evaluate(MEASURE_SLIDE)
        faults |= {(current["number"], fault) for fault in list_layout_faults(current)}
        previous = current
        lab.page.keyboard.press("PageDown")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_lesson_runs_and_presents(lab, lesson):
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    lab.open(lesson.name)
    lab.run_all()
    assert lab.get_errors() == []
    sources, cells = get_sources(lab), read_cells(lesson)
    slide_types = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]
    has_slides = "slide" in slide_types
    for index, (cell, slide_type) in enumerate(zip(cells, slide_types, strict=True)):
        has_explorer = any(
            'sl-still"><img' in x.get("data", {}).get("text/html", "")
            for x in cell.get("outputs", [])
        )
        if has_explorer and (slide_type == "skip" or not has_slides):
            use_explorer(lab, lab.activate(index).locator(".sl-explorer"))
    if has_slides:
        assert present_lesson(lab) == []
    else:
        expect(lab.page.locator(".sl-present")).to_have_count(0)
    assert get_sources(lab) == sources
