"""Properties of every problem that the course ships."""

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from sampling_lab.files import compute_checksum
from sampling_lab.homework import PROBLEM, Key

NAMES = list(PROBLEM.course_tasks)
SEED_COUNT = 200
# Saved answers depend on these. If one changes, give the changed problem a new name instead.
DIGESTS = json.loads((Path(__file__).parent / "digests.json").read_text())


@cache
def generate_variants(name, count):
    problem = PROBLEM.course_tasks[name].content
    return [problem.generate_variant(f"seed {index}") for index in range(count)]


def run_solution_code(code, data):
    """Return the value of the last line of `code`."""
    namespace = {"data": data}
    *statements, expression = code.splitlines()
    exec("\n".join(statements), namespace)
    return eval(expression, namespace)


def list_results(answer):
    return [answer.value, *answer.alternatives] if isinstance(answer, Key) else [answer]


def round_answer(answer, part):
    return answer if isinstance(answer, str) else np.round(answer, part.prompt.decimals).tolist()


def check_variant(variant):
    for part in variant.parts:
        for result in list_results(part.key):
            assert part.judge_answer(round_answer(result, part)).is_correct
        for mistake in part.mistakes:
            for result in list_results(mistake.answer):
                if not isinstance(result, str):
                    assert not part.accepted.contains(round_answer(result, part)), mistake.name
            judgement = part.judge_answer(round_answer(list_results(mistake.answer)[0], part))
            assert judgement.mistake_name is not None
        if part.prompt.kind == "conclusion":
            signs = np.sign(np.subtract([part.evidence.low, part.evidence.high], part.threshold))
            assert (signs[0] == signs[1]).all()


@pytest.fixture
def seeded_simulations(monkeypatch):
    """Seed the simulations in solution code, which passes no `rng`."""
    rng, create_generator = np.random.default_rng(0), np.random.default_rng
    monkeypatch.setattr(
        np.random, "default_rng", lambda seed=None: rng if seed is None else create_generator(seed)
    )


def test_every_lesson_has_problems():
    counts = Counter(task.lesson for task in PROBLEM.course_tasks.values())
    assert set(counts) == {f"{number:02}" for number in range(1, 16)}
    assert min(counts.values()) >= 3
    assert len({task.content.skill for task in PROBLEM.course_tasks.values()}) == len(NAMES) >= 40


@pytest.mark.parametrize("name", NAMES)
def test_variants_are_fair(name):
    for variant in generate_variants(name, 20):
        check_variant(variant)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_variants_are_fair_over_many_seeds(name):
    variants = generate_variants.__wrapped__(name, SEED_COUNT)
    for variant in variants:
        check_variant(variant)
    assert len({tuple(part.prompt.kind for part in variant.parts) for variant in variants}) == 1
    assert len({bool(variant.statement.data) for variant in variants}) == 1
    # With this acceptance rate, the chance that every draw for a student fails is below 1e-19.
    assert np.mean([variant.draw_index for variant in variants]) < 4
    for index, part in enumerate(variants[0].parts):
        if part.prompt.kind == "conclusion":  # always giving one conclusion must not pay
            keys = Counter(re.sub(r"\d", "", variant.parts[index].key) for variant in variants)
            assert max(keys.values()) < 0.75 * SEED_COUNT


@pytest.mark.parametrize("name", NAMES)
def test_solution_code_passes(name, seeded_simulations):
    for variant in generate_variants(name, 20)[:3]:
        for part in variant.parts:
            if not part.prompt.options:
                result = run_solution_code(part.format_code(), variant.statement.get_data())
                assert part.judge_answer(part.prompt.parse_answer(result)).is_correct, part.code


@pytest.mark.parametrize("name", NAMES)
def test_variant_is_plain_data_that_fits_a_page(name):
    for variant in generate_variants(name, 20)[:3]:
        exported = json.loads(json.dumps(variant.to_dict(), allow_nan=False))
        assert "simulated" in exported["context"]
        assert len(variant.statement.get_data()) <= 72
        assert not re.search(r"np\.float|\bnan\b|\d\.\d{7}", json.dumps(list_texts(variant)))
        for part, exported_part in zip(variant.parts, exported["parts"], strict=True):
            assert part.solution
            assert part.mistakes
            if isinstance(part.key, Key):
                assert np.all(exported_part["accepted"]["low"] <= np.ravel(part.key.value))
                assert np.all(exported_part["accepted"]["high"] >= np.ravel(part.key.value))
            else:
                assert exported_part["accepted"] in exported_part["options"]


def list_texts(variant):
    part_texts = [[part.prompt.ask, part.solution, part.code] for part in variant.parts]
    return [variant.context, part_texts]


def compute_problem_digest(name):
    problem = PROBLEM.course_tasks[name].content
    statements = [problem.rebuild_variant("pinned", index).statement for index in range(10)]
    digests = [
        statement.compute_digest(label) for statement in statements for label in statement.prompts
    ]
    return compute_checksum("".join(digests).encode())[:12]


def test_data_is_the_same_in_every_version():
    assert {name: compute_problem_digest(name) for name in NAMES} == DIGESTS
