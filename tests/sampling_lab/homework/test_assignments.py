"""From the instructor's TOML file, through a student's notebook, to a score."""

import json
import shutil
from pathlib import Path

import nbformat
import numpy as np
import pytest

from sampling_lab.homework import (
    load_assignment,
    normalize_student_id,
    open_assignment,
    read_submissions,
    score_submission,
)
from sampling_lab.homework.handout import write_handout

COURSE_TOML = """
    title = "Week 3"
    [problems]
    battery_lives = 3
    sleep_hours = 8
"""
LOCAL_TOML = "[problems]\nbirth_weights = 2\n"
POINTS = {"battery_lives": 3, "sleep_hours": 8}


@pytest.fixture(autouse=True)
def small_pool(monkeypatch):
    for module in ("pool", "seeds"):
        monkeypatch.setattr(f"sampling_lab.homework.{module}.POOL_SIZE", 20)


def read_outputs(outputs):
    return read_submissions(json.loads(json.dumps({"cells": [{"outputs": outputs}]})))


def score_outputs(assignment, outputs):
    return score_submission(assignment, read_outputs(outputs)[0])


def get_last_text(outputs):
    return outputs[-1]["data"]["text/plain"]


def test_answers_are_scored_against_the_students_own_data(write_assignment, outputs):
    assignment = write_assignment(COURSE_TOML)
    homework = open_assignment("week3", "S123", POINTS)
    hours, sleep = homework.get_data(1)["hours"], homework.get_data(2)["hours"]
    homework.save_answer("1a", hours.mean())
    homework.save_answer("1b", hours.std(ddof=0))
    homework.save_answer("1c", "A parameter")
    homework.save_answer("2a", sleep.mean() + np.array([-2, 2]) * sleep.sem())
    score = score_outputs(assignment, outputs)
    assert [(part.part_id, part.status, part.points) for part in score.parts] == [
        ("1a", "correct", 1),
        ("1b", "incorrect", 0),
        ("1c", "correct", 1),
        ("2a", "correct", 4),
        ("2b", "unanswered", 0),
        ("2c", "unanswered", 0),
    ]
    assert (score.student_ids, score.points, assignment.max_points) == (["s123"], 6, 11)
    assert score.parts[1].mistake_name == "Divided by n"


def test_data_depends_on_the_assignment_and_the_normalized_id(directory, outputs):
    def get_hours(name, student_id):
        return open_assignment(name, student_id, POINTS).get_data(1)["hours"].tolist()

    assert get_hours("week3", "Ab 12") == get_hours("week3", " ａB  12\u200b")
    assert get_hours("week3", 12) == get_hours("week3", "12") != get_hours("week3", "012")
    assert get_hours("week3", "12") != get_hours("week4", "12")


@pytest.mark.parametrize("student_id", ["", "  ", None, 1.5, "x" * 101, "a\0"])
def test_invalid_id_is_refused(student_id):
    with pytest.raises((TypeError, ValueError), match="student_id"):
        normalize_student_id(student_id)


def test_output_does_not_reveal_whether_an_answer_is_right(directory, outputs):
    homework = open_assignment("week3", "s1", POINTS)
    homework.save_answer("1a", round(homework.get_data(1)["hours"].mean(), 2))
    homework.save_answer("1a", 999.25)
    right, wrong = (output["metadata"]["sampling_lab"] for output in outputs[-2:])
    assert {key for key in right if right[key] != wrong[key]} <= {"answer", "time"}
    assert outputs[-2]["data"]["text/plain"] == f"● 1a is saved: {right['answer']:g}"
    assert get_last_text(outputs) == "● 1a is saved: 999.25"


def test_malformed_and_missing_answers_are_not_saved(directory, outputs):
    homework = open_assignment("week3", "s1", POINTS)
    homework.save_answer("2a", (8, 7))
    assert get_last_text(outputs) == "○ 2a was not saved. The lower limit comes first, got (8, 7)."
    homework.save_answer("1a", ...)
    assert "Replace the ..." in get_last_text(outputs)
    assert read_outputs(outputs)[0].answers == {}
    with pytest.raises(ValueError, match="part_id must be one of 1a, 1b"):
        homework.save_answer("3a", 1)


def test_latest_answer_counts_and_the_list_of_answers_saves_it_again(directory, outputs):
    homework = open_assignment("week3", "s1", POINTS)
    homework.save_answer("1a", 1)
    homework.save_answer("1a", 2)
    assert read_outputs(outputs[::-1])[0].answers["battery_lives", "a"].value == 2
    outputs.clear()
    homework.show_answers()
    assert read_outputs(outputs)[0].answers["battery_lives", "a"].value == 2
    assert "No answer to 1b, 1c, 2a, 2b, 2c." in get_last_text(outputs)


def test_each_id_is_its_own_submission_and_stays_text(directory, outputs):
    open_assignment("week3", "typo", POINTS).save_answer("1a", 1)
    open_assignment("week3", "<script>", POINTS)
    assert [submission.student_id for submission in read_outputs(outputs)] == ["<script>", "typo"]
    assert "&lt;script&gt;" in outputs[-2]["data"]["text/html"]
    assert get_last_text(outputs).startswith("The id has changed. It was typo")
    open_assignment("week3", "<script>", POINTS)
    assert "changed" not in get_last_text(outputs)


def test_answers_survive_a_restart_and_cleared_outputs(directory, outputs):
    open_assignment("week3", "s1", POINTS).save_answer("2a", 7.125, 8.5)
    outputs.clear()
    open_assignment("week3", "s1", POINTS).show_answers()
    assert read_outputs(outputs)[0].answers["sleep_hours", "a"].value == [7.125, 8.5]
    assert "No answer to 1a, 1b, 1c, 2b, 2c." in get_last_text(outputs)


@pytest.mark.parametrize("value", ["20 hours", ...])
def test_malformed_answer_keeps_the_earlier_one_in_its_cell(directory, outputs, value):
    homework = open_assignment("week3", "s1", POINTS)
    homework.save_answer("1a", 20.25)
    outputs.clear()
    homework.save_answer("1a", value)
    assert get_last_text(outputs) == "● 1a still has your earlier answer: 20.25"
    assert read_outputs(outputs)[0].answers["battery_lives", "a"].value == 20.25


@pytest.mark.parametrize(("value", "expected"), [(20, True), (20.3, True), (20.31, False)])
def test_answer_with_too_few_decimals_is_pointed_out(directory, outputs, value, expected):
    open_assignment("week3", "s1", POINTS).save_answer("1a", value)
    assert ("Check the rounding" in outputs[-2]["data"]["text/plain"]) == expected


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 2}, "format 2"),
        ({"draw": -1}, "damaged"),
        ({"digest": None}, "damaged"),
        ({"student": 5}, "damaged"),
    ],
)
def test_unreadable_record_is_reported(directory, outputs, changes, message):
    open_assignment("week3", "s1", POINTS).save_answer("1a", 1)
    outputs[-1]["metadata"]["sampling_lab"] |= changes
    with pytest.raises(ValueError, match=message):
        read_outputs(outputs)


@pytest.mark.parametrize("changes", [{"digest": "0" * 16}, {"answer": {"x": 1}}, {"student": "s2"}])
def test_answer_that_cannot_be_judged_is_unscored(write_assignment, outputs, changes):
    assignment = write_assignment(COURSE_TOML)
    open_assignment("week3", "s1", POINTS).save_answer("1a", 1)
    outputs[-1]["metadata"]["sampling_lab"] |= changes
    score = score_outputs(assignment, outputs)
    assert (score.parts[0].status, score.parts[0].points, score.points) == ("unscored", None, None)


def test_problem_missing_from_an_earlier_handout_is_unscored(write_assignment, outputs):
    open_assignment("week3", "s1", {"battery_lives": 3})
    score = score_outputs(write_assignment(COURSE_TOML), outputs)
    assert [part.status for part in score.parts] == ["unanswered"] * 3 + ["unscored"] * 3


def test_answers_in_format_1_are_still_scored(write_assignment):
    notebook = json.loads((Path(__file__).parent / "format_1.json").read_text())
    score = score_submission(write_assignment(COURSE_TOML), read_submissions(notebook)[0])
    assert score.points == 11


@pytest.mark.parametrize(
    "correction", ["{ tolerance = 1 }", '{ accept = ["Divided by n"] }', "{ full_credit = true }"]
)
def test_correction_changes_the_score(write_assignment, outputs, correction):
    homework = open_assignment("week3", "s1", POINTS)
    homework.save_answer("1b", homework.get_data(1)["hours"].std(ddof=0))
    assert score_outputs(write_assignment(COURSE_TOML), outputs).points == 0
    corrected = write_assignment(f"{COURSE_TOML}\n    [corrections]\n    1b = {correction}")
    assert score_outputs(corrected, outputs).points == 1


def test_corrected_key_keeps_every_students_data(write_assignment, local_problem_path, outputs):
    """The correction changes which draws are rejected, and must not change the data."""
    write_assignment(LOCAL_TOML)
    write_handout(Path("week3.toml"))
    data_by_id = {}
    for student_id in map(str, range(20)):
        homework = open_assignment("week3", student_id, {"birth_weights": 2})
        data_by_id[student_id] = homework.get_data(1)
        homework.save_answer("1a", data_by_id[student_id]["ounces"].mean() + 10)
    source = local_problem_path.read_text()
    local_problem_path.write_text(source.replace("weights.mean(), 1.5", "weights.mean() + 10, 4"))
    assignment = write_assignment(LOCAL_TOML)
    [assigned], redrawn_count = assignment.problems, 0
    for submission in read_outputs(outputs):
        score = score_submission(assignment, submission)
        variant = score.problems[0].variant
        assert variant.statement.get_data().equals(data_by_id[submission.student_id])
        assert score.points == 1
        fresh_variant = assigned.problem.generate_variant(assigned.get_seed(submission.student_id))
        redrawn_count += fresh_variant.draw_index != variant.draw_index
    assert redrawn_count > 0


def test_reopening_keeps_the_data_after_the_course_changes_a_key(directory, outputs, monkeypatch):
    data = open_assignment("week3", "s1", POINTS).get_data(1)
    monkeypatch.setattr("sampling_lab.homework.Part.find_defect", lambda part: "always rejected")
    assert open_assignment("week3", "s1", POINTS).get_data(1).equals(data)


def test_handout_is_a_valid_notebook_that_runs(write_assignment, directory, outputs):
    write_assignment(COURSE_TOML)
    [path] = write_handout(directory / "week3.toml")
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    with pytest.raises(ValueError, match="student_id is empty"):
        exec(code, {})
    exec(code.replace('student_id = ""', 'student_id = "s1"'), {})
    assert "No answer to 1a, 1b, 1c, 2a, 2b, 2c." in get_last_text(outputs)
    shown_text = json.dumps([output["data"] for output in outputs])
    assert "2a (4 points)." in shown_text
    assert "The sample mean is" not in shown_text + path.read_text()


def test_local_problem_is_handed_out_without_its_file(
    write_assignment, local_problem_path, directory, outputs, monkeypatch
):
    assignment = write_assignment(LOCAL_TOML)
    paths = write_handout(directory / "week3.toml")
    assert [path.name for path in paths] == ["week3.ipynb", "week3.variants.json"]
    assert not any("SECRET" in path.read_text() or "edian" in path.read_text() for path in paths)
    (student_directory := directory / "student").mkdir()
    monkeypatch.chdir(student_directory)
    with pytest.raises(ValueError, match=r"Put the file week3\.variants\.json"):
        open_assignment("week3", "s1", {"birth_weights": 2})
    Path(paths[1].name).write_bytes(paths[1].read_bytes()[:100])
    with pytest.raises(ValueError, match="Download it again"):
        open_assignment("week3", "s1", {"birth_weights": 2})
    shutil.copy(paths[1], student_directory)
    homework = open_assignment("week3", "s1", {"birth_weights": 2})
    homework.save_answer("1a", homework.get_data(1)["ounces"].mean())
    homework.save_answer("1b", "Ounces")
    assert score_outputs(assignment, outputs).points == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "stream.draw_normal(120, 15, 9, decimals=0)",
            "__import__('numpy').random.normal(120, 15, 9)",
            "two variants for one seed",
        ),
        ("sorted(weights)[4]", "sorted(weights)[40]", r"IndexError.*births\.py, line 6"),
        ("sorted(weights)[4]", "weights.mean()", "the mistake 'Median' would pass"),
        ('{"ounces": weights}', "weights", "data must be a DataFrame.*ndarray"),
        ('{"ounces": weights}', "{0: weights}", "name as text"),
        ('{"ounces": weights}', '{"ounces": [1, None]}', "'ounces'.*got None"),
        ('{"ounces": weights}', '{"day": weights.astype(int).astype("M8[D]")}', "'day'.*date"),
        (
            '{"ounces": weights}',
            '__import__("pandas").DataFrame({"count": [4, 5]}, index=["girls", "boys"])',
            "reset_index",
        ),
        ('"A simulated hospital weighs 9 babies."', '("A", "B")', "context must be text"),
        ('"SECRET SOLUTION", [median]', "[median]", "solution of 'Find the mean.'"),
        ("1.5)", "1.5, 121)", "alternatives must be a list"),
        ("[median])", "is_proportion=True)", "key is not a well-formed answer.*from 0 to 1"),
        ('"Find a mean", build_birth_weights', '"Find a mean", 3', "should be Problem"),
    ],
)
def test_faulty_local_problem_writes_nothing(local_problem_path, directory, old, new, message):
    local_problem_path.write_text(local_problem_path.read_text().replace(old, new))
    (directory / "week3.toml").write_text(LOCAL_TOML)
    with pytest.raises(ValueError, match=message):
        write_handout(directory / "week3.toml")
    assert not (directory / "week3.ipynb").exists()


def test_only_an_unedited_handout_is_replaced(write_assignment, directory):
    write_assignment(COURSE_TOML)
    write_handout(directory / "week3.toml")
    write_assignment(COURSE_TOML.replace("Week 3", "Third week"))
    [path] = write_handout(directory / "week3.toml")
    assert "Third week" in path.read_text()
    path.write_text(edited := path.read_text().replace("# Your work", "# Show your work"))
    with pytest.raises(FileExistsError, match="has been edited"):
        write_handout(directory / "week3.toml")
    assert path.read_text() == edited


def test_toml_with_bom_and_crlf_is_read(directory):
    path = directory / "week3.toml"
    path.write_text('title = "Größe"\n[problems]\nflat_rents = 2.5\n', "utf-8-sig", newline="\r\n")
    assignment = load_assignment(path)
    assert (assignment.name, assignment.title, assignment.max_points) == ("week3", "Größe", 2.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"Expected a table \[problems\]"),
        ("[problems]\nflat_rents = ", "not valid TOML"),
        ("[problems]\nflat_rent = 1", "no problem 'flat_rent'"),
        ("[problems]\nflat_rents = -1", "points of 'flat_rents'.*got -1"),
        ("[problems]\nflat_rents = 1\ntitle = 'x'", r"go above \[problems\]"),
        ("titel = 'x'\n[problems]\nflat_rents = 1", "has 'titel'"),
        ("name = '../x'\n[problems]\nflat_rents = 1", "name must be"),
        ("[problems]\nflat_rents = 1\n[corrections]\n2a = {}", "not one of 1a, 1b, 1c"),
        ("[problems]\nflat_rents = 1\n[corrections]\n1c = {tolerance = 1}", "has 'tolerance'"),
        ("[problems]\nflat_rents = 1\n[corrections]\n1a = {tolerance = '1'}", "tolerance of 1a"),
        ("[problems]\nflat_rents = 1\n[corrections]\n1a = {accept = ['x']}", "Values not sorted"),
    ],
)
def test_invalid_assignment_names_the_file_and_the_cause(write_assignment, text, message):
    with pytest.raises(ValueError, match=rf"week3\.toml.*{message}"):
        write_assignment(text)
