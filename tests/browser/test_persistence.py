"""Answers, drawings and veils survive reruns, page reloads and restarts."""

import json
import re
import shutil

from playwright.sync_api import expect

from sampling_lab.store import extract_records
from tests.browser.actions import (
    choose_option,
    click_menu_item,
    drag,
    press,
    run_with_keyboard,
    save_notebook,
    wait_for_caption,
)
from tests.browser.samples import IMPORTS
from tests.course import LESSONS, read_cells
from tests.refresh import find_covered_cells

QUESTION = "predict('sample_question')"
CELLS = [
    IMPORTS,
    QUESTION,
    "try_this('bars', make_bars())",
    "check('update', lambda p, q: p * q / sum(p * q))",
]
DRAWING = "Raised: [0, 1]"


def get_visible_text(lab):
    return " ".join(lab.page.locator(".jp-Cell-outputWrapper").all_inner_texts())


def read_saved_records(lab, name):
    records = extract_records(json.loads((lab.directory / name).read_bytes()))
    return {record["name"]: record for record in records}


def assert_work_is_displayed(lab):
    for source, text in [(QUESTION, "You chose: No"), ("bars", DRAWING), ("update", "Correct")]:
        expect(lab.find_cell(source)).to_contain_text(text, use_inner_text=True)
    expect(
        lab.find_cell("bars").get_by_text("Raise the last bar").locator("visible=true")
    ).to_have_count(1)
    assert not re.search("Error|Loading widget|not found", get_visible_text(lab))


def test_work_survives_a_server_restart(lab):
    lab.open(lab.write("work.ipynb", *CELLS))
    run_with_keyboard(lab, IMPORTS)
    choose_option(run_with_keyboard(lab, QUESTION), 0)
    cell = run_with_keyboard(lab, "bars")
    wait_for_caption(cell, r"Raised: \[\]")
    drag(cell, (0.1, 0.7), (0.3, 0.7))
    wait_for_caption(cell, re.escape(DRAWING))
    for source in (QUESTION, "bars", "update"):
        run_with_keyboard(lab, source)
    assert_work_is_displayed(lab)
    assert "run the cells" not in get_visible_text(lab)
    save_notebook(lab)

    lab.restart_server()
    lab.open("work.ipynb")
    assert_work_is_displayed(lab)
    assert "run the cells" in get_visible_text(lab)
    assert lab.find_cell("bars").locator("img").evaluate("image => image.naturalWidth")
    records = read_saved_records(lab, "work.ipynb")
    assert (records["sample_question"]["first"], records["update"]["passed"]) == ("No", True)

    shutil.rmtree(lab.directory / ".sampling-lab")  # only the notebook's records remain
    click_menu_item(lab.page, "Run", "Run All Cells")
    expect(lab.find_cell("update").locator(".sl-card")).to_be_visible()
    assert_work_is_displayed(lab)


def test_page_reload_and_kernel_restart(lab):
    lab.open(lab.write("reload.ipynb", *CELLS[:3], slides=True), new_page=True)
    lab.run_all()
    save_notebook(lab)
    lab.page.reload()
    lab.wait_until_idle()
    expect(lab.page.get_by_role("button", name="Present", exact=True)).to_be_visible()
    cell = lab.find_cell(QUESTION)
    choose_option(cell, 0)
    press(cell, "Clear my answer")
    choose_option(cell, 1)
    save_notebook(lab)
    record = read_saved_records(lab, "reload.ipynb")["sample_question"]
    assert (record["first"], record["answer"]) == ("No", "Yes")

    click_menu_item(lab.page, "Kernel", "Restart Kernel…")
    with lab.page.expect_response(re.compile("/restart")):
        lab.page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(cell.locator(".sl-card")).to_be_hidden()
    expect(cell.locator(".sl-still")).to_contain_text("You chose: Yes", use_inner_text=True)
    expect(cell.locator(".sl-wake")).to_be_visible()


def test_an_unanswered_prediction_hides_its_answer_after_reopening(lab):
    sources = [IMPORTS, QUESTION, "print(3 * 3, 'marks')", "make_counter()"]
    lab.open(lab.write("veil.ipynb", *sources))
    lab.run_all()
    for source in sources[2:]:
        output = lab.find_cell(source).locator(".jp-OutputArea-child:visible").last
        expect(output).to_have_css("filter", re.compile("blur"))
    save_notebook(lab)

    lab.open("veil.ipynb", new_page=True)
    expect(lab.find_cell(QUESTION)).to_contain_text("Is it nine?", use_inner_text=True)
    expect(lab.page.locator(".jp-OutputPlaceholder:visible")).to_have_count(2)
    assert not re.search("9 marks|n = 0|<", get_visible_text(lab))
    lab.run_all()
    choose_option(lab.find_cell(QUESTION), 1)
    save_notebook(lab)

    lab.open("veil.ipynb")
    expect(lab.find_cell("print(")).to_contain_text("9 marks", use_inner_text=True)
    expect(lab.page.locator(".jp-OutputPlaceholder:visible")).to_have_count(0)


def test_a_fresh_copy_reveals_no_prediction_and_reopens_half_finished(lab):
    """Uses the lesson with the most covered cells. test_outputs.py checks the other lessons."""
    covered = {lesson: list(find_covered_cells(read_cells(lesson))) for lesson in LESSONS}
    lesson = max(covered, key=lambda lesson: len(covered[lesson]))
    shutil.copy(lesson, lab.directory / "fresh.ipynb")
    lab.open("fresh.ipynb", new_page=True)
    for cell in covered[lesson]:
        if cell.outputs:
            outputs = lab.find_cell(cell.source).locator(".jp-Cell-outputWrapper")
            expect(outputs.locator(".jp-OutputPlaceholder")).to_be_visible()
            assert outputs.inner_text().strip() == ""

    run_with_keyboard(lab, "from helpers import")
    choose_option(run_with_keyboard(lab, 'predict("'), 0)
    save_notebook(lab)
    lab.open("fresh.ipynb")
    expect(lab.find_cell('predict("')).to_contain_text("You chose:", use_inner_text=True)
    assert not re.search("Error|Loading widget", lab.find_cell('predict("').inner_text())
