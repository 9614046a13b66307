"""Every exercise rejects the mutants of its solution, and accepts the solution with a new seed."""

import pytest

from sampling_lab.exercises.content import get_exercises
from tests.sampling_lab.exercises.mutations import generate_near_misses, replace_seed

EXERCISES = get_exercises()
# Source fragments of the mutants that may pass. own_explorer is judged from its picture, in which
# sampling without replacement is also right.
ACCEPTED_MUTATIONS = {"own_explorer": ("replace=False",)}


@pytest.mark.parametrize("name", EXERCISES)
def test_near_misses_fail(name):
    exercise = EXERCISES[name]
    accepted, judged_count = [], 0
    for description, mutant in generate_near_misses(exercise, seed=2):
        try:
            answer = mutant if exercise.cases else mutant()
        except Exception:
            continue  # a student's cell would raise too, before it reached check
        judged_count += 1
        if exercise.judge_answer(answer).is_correct:
            accepted.append(description)
    fragments = ACCEPTED_MUTATIONS.get(name, ())
    assert [text for text in accepted if not any(part in text for part in fragments)] == []
    assert judged_count > 0, "mutations.py has no mutation that applies to this solution"


@pytest.mark.parametrize("name", EXERCISES)
def test_pasted_solution_passes_with_another_seed(name):
    exercise = EXERCISES[name]
    namespace = {}
    exec(replace_seed(exercise.format_solution(), 2), namespace)
    variable = exercise.solution.__name__ if exercise.cases else exercise.variable
    assert exercise.judge_answer(namespace[variable]).message == "Correct."
