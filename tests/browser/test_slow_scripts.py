"""Widgets work when their scripts load slowly, as during Run All on a slow computer."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import choose_option, press, save_notebook, step_slider, wait_for_caption
from tests.browser.samples import IMPORTS

# anywidget imports a script from an object URL, and has a timeout of 2 seconds for that.
DELAY_SCRIPTS = """() => {
    const { createObjectURL } = URL;
    window.delayedCount = 0;
    window.restoreCreateObjectURL = () => void Object.assign(URL, { createObjectURL });
    URL.createObjectURL = (blob) => {
        if (blob.type !== "text/javascript") return createObjectURL(blob);
        delayedCount++;
        const delay = "await new Promise((resolve) => setTimeout(resolve, 3000));\\n";
        return createObjectURL(new Blob([delay, blob], { type: blob.type }));
    };
}"""


@pytest.fixture
def run_with_delay(lab):
    def run_sources(*sources):
        lab.open(lab.write("delay.ipynb", IMPORTS, *sources))
        lab.page.evaluate(DELAY_SCRIPTS)
        lab.run_all()
        assert lab.get_errors() == []
        lab.page.wait_for_function("delayedCount > 0")

    yield run_sources
    lab.page.evaluate("restoreCreateObjectURL()")


def test_an_explorer_redraws_and_is_saved(lab, run_with_delay):
    run_with_delay("make_counter()")
    cell = lab.activate(1)
    wait_for_caption(cell, "n = 0")
    press(cell, "Count")
    wait_for_caption(cell, "n = 20")
    step_slider(cell)
    wait_for_caption(cell, "n = 21")
    save_notebook(lab)
    assert "n = 21" in (lab.directory / "delay.ipynb").read_text(encoding="utf-8")


def test_a_prediction_veils_its_answer_until_it_is_answered(lab, run_with_delay):
    run_with_delay("predict('sample_question')", "print(9)")
    output = lab.activate(2).locator(".jp-OutputArea-child").last
    expect(output).to_have_css("filter", re.compile("blur"))
    cell = lab.activate(1)
    choose_option(cell, 1)
    expect(output).to_have_css("filter", "none")
    expect(cell.locator(".sl-still")).to_contain_text("You chose: Yes")


def test_the_form_downloads_its_figure(lab, run_with_delay):
    run_with_delay("explore.your_data()")
    with lab.page.expect_download() as download:
        press(lab.activate(1), "Save figure")
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
