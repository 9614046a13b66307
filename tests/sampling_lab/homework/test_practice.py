import numpy as np
import pytest

from helpers import progress
from sampling_lab import store
from sampling_lab.homework import get_practice_data, start_practice


def submit_answer(form, answer):
    if isinstance(answer, str):
        form.option_buttons[form.part.prompt.options.index(answer)].click()
        return
    for text_input, number in zip(form.inputs, np.ravel(answer), strict=True):
        text_input.value = str(number)
    form.check_button.click()


def solve_problem(practice):
    for form in practice.forms.values():
        submit_answer(form, getattr(form.part.key, "value", form.part.key))


def test_mistake_gets_its_feedback_at_once():
    form = start_practice("01").forms["b"]
    submit_answer(form, get_practice_data("01")["hours"].std(ddof=0))
    assert "✗" in form.feedback.value
    assert "divides by n − 1" in form.feedback.value
    submit_answer(form, get_practice_data("01")["hours"].std())
    assert "Correct." in form.feedback.value


def test_malformed_text_is_escaped_and_is_not_an_attempt():
    form = start_practice("01").forms["a"]
    form.inputs[0].value = "<b>12,5"
    form.check_button.click()
    assert "&lt;b&gt;12,5" in form.feedback.value
    assert store.list_records() == []


def test_new_problem_visits_each_skill_with_new_data():
    practice = start_practice("01")
    first_data, names = get_practice_data("01"), []
    for _ in practice.session.tasks:
        practice.new_button.click()
        names.append(practice.session.task.name)
        assert get_practice_data(1).equals(practice.session.variant.statement.get_data())
    assert names == ["flat_rents", "taxi_numbers", "battery_lives"]
    assert not get_practice_data("01").equals(first_data)


def test_problem_and_answers_return_in_a_new_card():
    practice = start_practice("05")
    practice.skill.value = "sleep_hours"
    solve_problem(practice)
    restored = start_practice("05")
    assert repr(restored) == repr(practice)
    assert "Solved." in repr(restored)
    assert restored.skill.value == "sleep_hours"
    assert restored.forms["a"].inputs[1].value


def test_data_is_that_of_the_card_used_last():
    older, newer = start_practice("01"), start_practice("01")
    newer.new_button.click()
    solve_problem(older)
    assert get_practice_data("01").equals(older.session.variant.statement.get_data())


def test_skill_is_secure_after_two_solutions_at_the_first_attempt():
    practice = start_practice("02")
    practice.skill.value = "cereal_boxes"
    solve_problem(practice)
    solve_problem(practice)  # the same variant counts once
    assert "Skills to practise: Find a standard error and a tail area" in repr(progress())
    practice.new_button.click()
    solve_problem(practice)
    assert "Secure skills: Find a standard error and a tail area" in repr(progress())


@pytest.mark.parametrize(
    "interrupt", [lambda form: submit_answer(form, 999), lambda form: form.solution_button.click()]
)
def test_wrong_answer_or_early_solution_resets_the_streak(interrupt):
    practice = start_practice("02")
    practice.skill.value = "cereal_boxes"
    solve_problem(practice)
    practice.new_button.click()
    interrupt(practice.forms["a"])
    solve_problem(practice)
    assert "solve 2 more" in practice.status.value


def test_solution_shows_the_key_and_the_code():
    form = start_practice("01").forms["a"]
    form.solution_button.click()
    assert f"{get_practice_data('01')['hours'].mean():.2f}" in form.solution.value
    assert "mean(data[" in form.solution.value


def test_clearing_a_lesson_restores_the_first_problem():
    practice = start_practice("03")
    initial_text = repr(practice)
    practice.new_button.click()
    store.clear_lesson("03")
    assert repr(start_practice("03")) == initial_text


def test_new_problem_closes_the_old_widgets():
    practice = start_practice("01")
    old_input = practice.forms["a"].inputs[0]
    practice.new_button.click()
    assert old_input.comm is None


def test_local_problems_are_practised_by_file_name(local_problem_path):
    assert "weighs 9 babies" in repr(start_practice("births"))
    assert len(get_practice_data("births")) == 9


def test_unknown_lesson_lists_the_lessons_and_any_unreadable_file(local_problem_path):
    local_problem_path.write_text("PROBLEMS = {")
    with pytest.raises(ValueError, match=r"'15', got 'births'. problems/births.py cannot be read"):
        start_practice("births")
