"""Practice and a handout in JupyterLab, with real clicks and keys."""

import json

from playwright.sync_api import expect

from sampling_lab.homework import load_assignment, read_submissions, score_submission
from sampling_lab.homework.handout import write_handout
from tests.browser.actions import press, save_notebook


def test_practice_gives_feedback_and_survives_a_restart(lab):
    cell_sources = [
        'from helpers import get_practice_data, start_practice\nstart_practice("01")',
        'hours = get_practice_data("01").iloc[:, 0]\nprint(hours.std(ddof=0), hours.std())',
    ]
    lab.open(lab.write("practice.ipynb", *cell_sources))
    lab.run_all()
    wrong_sd, right_sd = lab.get_cells()[1]["outputs"][0]["text"].split()
    card = lab.activate(0).locator(".sl-card")
    answer_input = card.get_by_role("textbox").nth(1)
    answer_input.fill(wrong_sd)
    answer_input.press("Enter")
    expect(card).to_contain_text("That divides by n.")
    answer_input.fill(right_sd)
    card.get_by_role("button", name="Check").nth(1).click()
    expect(card).to_contain_text("Correct.")
    card.get_by_role("button", name="A statistic").click()
    expect(card).to_contain_text("A statistic is calculated from a sample.")
    card.get_by_role("button", name="Solution").nth(1).click()
    expect(card).to_contain_text("The squared distances from the mean")
    save_notebook(lab)

    lab.open("practice.ipynb")  # with a new kernel
    expect(lab.activate(0)).to_contain_text("A statistic is calculated from a sample.")
    lab.run_all()
    card = lab.activate(0).locator(".sl-card")
    expect(card).to_contain_text("Correct.")
    press(card, "New problem")
    expect(card).to_contain_text("A housing office")
    expect(card).not_to_contain_text("Correct.")
    assert lab.get_errors() == []


def test_saved_handout_is_scored(lab):
    path = lab.directory / "week3.toml"
    path.write_text("[problems]\nbattery_lives = 3\ncoffee_bags = 4\n")
    [notebook_path] = write_handout(path)
    lab.open(notebook_path.name)

    def edit_cell(marker, old, new):
        index, source = next(
            (index, cell["source"])
            for index, cell in enumerate(lab.get_cells())
            if cell["cell_type"] == "code" and marker in cell["source"]
        )
        return lab.rerun(index, source.replace(old, new))

    edit_cell("student_id", '""', '"S42"')
    edit_cell("show_problem(1)", "", "")
    expect(edit_cell('"1a"', "...", 'data_1["hours"].mean()')).to_contain_text("1a is saved")
    expect(edit_cell('"1b"', "...", 'data_1["hours"].var()')).to_contain_text("1b is saved")
    expect(edit_cell('"1c"', "...", "4")).to_contain_text("1c was not saved")
    save_notebook(lab)

    lab.open(notebook_path.name)  # with a new kernel
    lab.run_all()
    expect(lab.find_cell("show_answers")).to_contain_text("No answer to 1c, 2a")
    save_notebook(lab)
    [submission] = read_submissions(json.loads(notebook_path.read_bytes()))
    score = score_submission(load_assignment(path), submission)
    assert (score.student_ids, score.points) == (["s42"], 1)
    assert score.parts[1].mistake_name == "Variance in place of SD"
