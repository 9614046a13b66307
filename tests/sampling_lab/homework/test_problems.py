"""The random stream, parts, answer formats and the rejection rule."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import Interval
from sampling_lab.homework import (
    Key,
    Mistake,
    Problem,
    RandomStream,
    Variant,
    ask_choice,
    ask_conclusion,
    ask_interval,
    ask_number,
)
from sampling_lab.homework.statement import AnswerFormatError, Prompt

NUMBER, INTERVAL = Prompt("number", "?"), Prompt("interval", "?")
PROPORTION = Prompt("number", "?", is_proportion=True)
CHOICE = Prompt("choice", "?", options=("yes", "no"))


def test_stream_follows_the_sequence_that_python_promises():
    assert RandomStream(0).draw_probabilities(2).tolist() == [
        0.8444218515250481,
        0.7579544029403025,
    ]
    assert RandomStream(0).draw_normal(10, 2, 2, decimals=3).tolist() == [12.026, 11.399]


def test_stream_has_the_stated_distributions():
    stream = RandomStream(1)
    assert stats.kstest(stream.draw_normal(5, 2, 5_000), stats.norm(5, 2).cdf).pvalue > 0.01
    assert {stream.draw_integer(2, 4) for _ in range(100)} == {2, 3, 4}
    assert stream.draw_counts([0.2, 0.8, 0], 5_000) == pytest.approx([1_000, 4_000, 0], abs=100)


@pytest.mark.parametrize(
    ("prompt", "value", "expected"),
    [
        (NUMBER, np.float32(2.5), 2.5),
        (NUMBER, np.int64(3), 3),
        (NUMBER, pd.Series([2.5]), 2.5),
        (NUMBER, " −2.5 ", -2.5),
        (NUMBER, Fraction(1, 4), 0.25),
        (NUMBER, Decimal("0.25"), 0.25),
        (INTERVAL, Interval(1, 2), [1, 2]),
        (INTERVAL, np.array([1, 2]), [1, 2]),
        (INTERVAL, pd.DataFrame({"low": [1], "high": [2]}), [1, 2]),
        (INTERVAL, stats.norm(0, 1).interval(0), [0, 0]),
        (INTERVAL, ["1", "2"], [1, 2]),
        (CHOICE, " b ", "no"),
        (CHOICE, "(A)", "yes"),
        (CHOICE, "no", "no"),
    ],
)
def test_well_formed_answer_is_parsed(prompt, value, expected):
    assert prompt.parse_answer(value) == expected


@pytest.mark.parametrize(
    ("prompt", "value", "message"),
    [
        (NUMBER, "1,234", "no comma"),
        (NUMBER, 10**400, "Expected a number"),
        (NUMBER, np.nan, "finite"),
        (NUMBER, True, "one number"),
        (NUMBER, None, "got None"),
        (NUMBER, np.zeros(10_000), "10,000 values"),
        (NUMBER, np.mean, "type"),
        (PROPORTION, 4.5, "from 0 to 1"),
        (INTERVAL, (2, 1), "lower limit comes first"),
        (INTERVAL, 3, "two limits"),
        (INTERVAL, (1, np.inf), "finite"),
        (CHOICE, "C", '"A" to "B"'),
        (CHOICE, 1, "in quotes"),
    ],
)
def test_malformed_answer_names_the_cause(prompt, value, message):
    with pytest.raises(AnswerFormatError, match=message):
        prompt.parse_answer(value)


def test_accepted_range_spans_methods_noise_and_rounding():
    part = ask_number("?", Key(10, 0.5, [11]), "", [Mistake("Double", "Halve it.", 20)], decimals=1)
    assert [part.judge_answer(x).is_correct for x in (9.4, 9.45, 10.7, 11.55, 11.6)] == [
        False,
        True,
        True,
        True,
        False,
    ]
    assert part.judge_answer(20.4) == (False, "Halve it.", "Double")
    assert part.judge_answer(15).mistake_name is None
    assert part.describe_key() == "10.0. Answers from 9.5 to 11.5 are accepted."


def test_interval_needs_both_limits():
    part = ask_interval("?", Key((1, 3), 0.1), "")
    assert part.judge_answer([1.05, 2.95]).is_correct
    assert not part.judge_answer([1, 3.5]).is_correct


@pytest.mark.parametrize(("mistake", "is_rejected"), [(10.9, True), (11.4, True), (11.6, False)])
def test_mistake_must_clear_the_accepted_range_by_half_its_tolerance(mistake, is_rejected):
    part = ask_number("?", Key(10, 1), "", [Mistake("Near", "", mistake)])
    assert (part.find_defect() is not None) == is_rejected


@pytest.mark.parametrize(("p_value", "is_rejected"), [(0.03, False), (0.045, True), (0.07, False)])
def test_conclusion_must_not_depend_on_noise(p_value, is_rejected):
    evidence = ask_number("?", Key(p_value, 0.01), "", decimals=3)
    mistakes = [Mistake("Reversed", "", "retain")]
    part = ask_conclusion("?", "reject", "", mistakes, evidence=evidence, threshold=0.05)
    assert (part.find_defect() is not None) == is_rejected


def test_problem_that_is_always_rejected_names_the_cause():
    part = ask_number("?", 1, "", [Mistake("Same", "", 1)])
    with pytest.raises(ValueError, match="in part a, the mistake 'Same' would pass"):
        Problem("Skill", lambda stream: Variant("", {}, [part])).generate_variant("seed")


def test_option_order_depends_on_the_seed_and_not_on_the_key():
    def list_options(key, wrong_options, seed):
        part = ask_choice("?", key, "", [Mistake(text, "", text) for text in wrong_options])
        problem = Problem("Skill", lambda stream: Variant("", {}, [part]))
        return problem.generate_variant(seed).parts[0].prompt.options

    assert list_options("x", "yz", "seed") == list_options("z", "xy", "seed")
    assert {list_options("x", "yz", str(seed)).index("x") for seed in range(30)} == {0, 1, 2}


def test_digest_covers_numbers_and_not_wording():
    def compute_digest(context="Of 20 cats", ask="Find a 95% limit", values=(1.5, 2.0), key=1):
        variant = Variant(context, {"x": values}, [ask_number(ask, key, "")])
        return variant.statement.compute_digest("a")

    assert compute_digest() == compute_digest(context="Among 20 cats", key=2)
    assert compute_digest() != compute_digest(context="Of 21 cats")
    assert compute_digest() != compute_digest(ask="Find a 90% limit")
    assert compute_digest() != compute_digest(values=(1.5, 2.1))


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: ask_number("?", (1, 2), ""), "must be a number"),
        (lambda: ask_interval("?", (1, 2), "", [Mistake("M", "", 1)]), "Mistake 'M'"),
        (lambda: ask_choice("?", "x", "", []), "one or more mistakes"),
        (lambda: ask_number("?", 1, "", points=0), "points"),
        (lambda: Key(1, -1), "tolerance"),
        (lambda: Variant("", {}, []), "parts"),
        (lambda: Variant("", {"x": [1], "y": [1, 2]}, [ask_number("?", 1, "")]), "one length"),
    ],
)
def test_invalid_definition_names_the_cause(build, message):
    with pytest.raises((TypeError, ValueError), match=message):
        build()


def test_option_that_is_a_letter_has_that_label():
    mistakes = [Mistake(option, "", option) for option in ("A", "Neither", "c")]
    problem = Problem("", lambda _: Variant("", {}, [ask_choice("?", "B", "", mistakes)]))
    for seed in "123456":
        [part] = problem.generate_variant(seed).parts
        assert part.prompt.options == ("A", "B", "c", "Neither")
