"""The cards that `predict`, `question`, `check` and `progress` display."""

import re
from types import SimpleNamespace

import pytest

from helpers import check, hint, predict, progress, solution
from sampling_lab import store
from sampling_lab.exercises.content import EXERCISE, QUESTION, get_questions
from tests.course import LESSONS, read_cells

LOCAL_QUESTION = """
[size]
ask = "Which is larger?"
options = [
  { text = "The mean", formerly = ["The average"], why = "It is pulled up." },
  { text = "The median", formerly = ["The middle"], myth = "no skew", why = "It is not." },
]
"""


def read_code(lesson):
    return "\n".join(cell.source for cell in read_cells(lesson, "code"))


def solve_update():
    return check("update", lambda prior, likelihood: prior * likelihood / (prior @ likelihood))


@pytest.fixture
def save_answer(tmp_path, monkeypatch):
    """Define the question "size", and return a function that stores an answer to it."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "practice").mkdir()
    (tmp_path / "practice" / "skew.toml").write_text(LOCAL_QUESTION)
    return lambda **fields: store.save_record(
        store.load_record("question", "size", "skew"), **fields
    )


def test_hint_and_solution_are_hidden_until_requested(capsys):
    verdict = check("update", ...)
    assert verdict.help_panel.value == ""
    verdict.buttons[1].click()
    assert "product.sum()" in verdict.help_panel.value
    assert "product.sum()" not in str(verdict.build_output())
    hint("update")
    solution("update")
    assert re.match(r"Multiply.*def update", capsys.readouterr().out, re.DOTALL)


@pytest.mark.parametrize("name", ["thirty", "long_run"])
def test_answer_is_locked_and_first_answer_is_kept(name):
    options = get_questions()[name]["options"]
    assert sum("myth" not in option for option in options) == 1
    for index, option in enumerate(options):
        card = predict(name)
        assert card.feedback.value == ""
        assert not any(other["why"] in repr(card) for other in options)
        card.buttons[index].click()
        card.buttons[index - 1].click()
        reopened = predict(name)
        assert option.get("myth", "Right.") in repr(reopened)
        assert reopened.record["first"] == options[0]["text"]
        reopened.clear.click()


def test_answer_in_former_wording_shows_and_counts(save_answer):
    save_answer(first="The middle", myth="old myth", answer="The average")
    card = predict("size")
    assert card.buttons[0].description == "You chose: The mean"
    assert repr(card).endswith("Right. It is pulled up.\nYour first answer: The median")
    assert "✗ Which is larger? You first chose: The median" in repr(progress())


def test_answer_that_matches_no_option_is_shown_and_kept(save_answer):
    save_answer(first="The mode", myth="old myth", answer="The mode")
    card = predict("size")
    assert "The mode" in card.feedback.value
    assert "You chose: The mode" in repr(card)
    assert card.record["answer"] == "The mode"
    assert "You first chose: The mode" in repr(progress())
    card.buttons[0].click()
    assert (card.record["first"], card.record["answer"]) == ("The mode", "The mean")


@pytest.mark.parametrize("namespace", [{}, {"__vsc_ipynb_file__": "lesson.ipynb"}])
def test_click_in_vs_code_says_how_to_save_it(namespace, monkeypatch, tmp_path):
    shell = SimpleNamespace(user_ns=namespace, starting_dir=tmp_path)
    monkeypatch.setattr(store, "get_ipython", lambda: shell)
    card = predict("thirty")
    card.buttons[0].click()
    assert ("Run this cell again" in card.feedback.value) == bool(namespace)
    assert predict("thirty").build_output()["metadata"][store.METADATA_KEY]["answer"]


@pytest.mark.parametrize(
    "name",
    [
        *["red_then_white", "lower_limit", "bad_week", "adelie_gap", "hundred_flights"],
        *["half_the_error", "gentoo_years"],
    ],
)
def test_retired_exercise_names_its_replacement_and_keeps_its_result(name, capsys):
    record = store.load_record("exercise", name, "02")
    record = store.save_record(record, passed=True, message="Correct.")
    notice = check(name, 0)
    replacement = re.search(r"'(\w+)' replaces it.*--update", notice.message)[1]
    assert replacement in EXERCISE.course_tasks
    assert notice.record == record
    hint(name)
    solution(name)
    assert capsys.readouterr().out == f"{notice.message}\n" * 2


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_lesson_uses_exactly_the_tasks_that_progress_counts(lesson):
    code, lesson_id = read_code(lesson), store.get_lesson_id(lesson.name)
    for task_type, function in [(QUESTION, "(?:predict|question)"), (EXERCISE, "check")]:
        tasks = task_type.course_tasks.values()
        expected = {task.name for task in tasks if task.lesson == lesson_id}
        assert set(re.findall(rf'\b{function}\("(\w+)"', code)) == expected
    assert lesson_id == "00" or (code.count("question(") >= 3 and "predict(" in code)


def test_progress_counts_by_lesson():
    predict("thirty").buttons[0].click()
    predict("middle_95").buttons[1].click()
    solve_update()
    for name, is_secure in [("Pairs", True), ("Tails", False)]:
        store.save_record(store.load_record("skill", name, "04"), title=name, secure=is_secure)
    text = repr(progress())
    assert re.search(r"02 .*: 1 of \d+ questions.*\n✗ .*first chose: True\n03 .*: 1 of", text)
    assert re.search(r"04 .*1 of \d exercises.*\n✓ Secure skills: Pairs\n○ .*: Tails\n", text)


def test_clearing_a_lesson_needs_confirmation_and_can_be_undone():
    for name in ("thirty", "shape", "middle_95"):
        predict(name).buttons[0].click()
    overview = progress()
    overview.lesson.value = "02"
    overview.clear.click()
    overview.clear.click()
    assert "You chose" in repr(predict("thirty"))
    overview.confirm.click()
    overview.confirm.click()
    assert "first" not in predict("thirty").record
    assert "You chose" in repr(predict("middle_95"))
    predict("shape").buttons[1].click()
    overview.undo.click()
    assert predict("thirty").buttons[0].description.startswith("You chose")
    assert predict("shape").buttons[1].description.startswith("You chose")
