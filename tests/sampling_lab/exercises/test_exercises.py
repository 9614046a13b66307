"""Exercises accept every right answer, reject wrong ones, and diagnose common mistakes."""

import re

import numpy as np
import pytest
from scipy import stats

from helpers import (
    Exercise,
    bootstrap,
    confidence_interval,
    explore,
    load,
    mean,
    median,
    plots,
    sampling_distribution,
    std,
    var,
)
from sampling_lab.exercises.content import get_exercises
from sampling_lab.exercises.exercise import UNCHANGED
from sampling_lab.exercises.judging import NOT_STARTED
from tests.attempts import RIGHT, WRONG
from tests.course import LESSONS, read_cells

EXERCISES = get_exercises()
DELAYS = load("flight_delays")["delay"]
MACHINE = stats.norm(1000, 10)


def get_message(name, answer):
    return EXERCISES[name].judge_answer(answer).message


def get_seeds(name, count):
    """Only an exercise that simulates needs several seeds, and explorers are slow."""
    is_random = "rng" in EXERCISES[name].format_solution() and name != "own_explorer"
    return range(count if is_random else 1)


def enumerate_attempts(attempts):
    return [(name, index) for name, items in attempts.items() for index in range(len(items))]


def test_lessons_pass_each_solutions_variable_to_check():
    code = "\n".join(cell.source for lesson in LESSONS for cell in read_cells(lesson, "code"))
    expected = {
        name: exercise.solution.__name__ if exercise.cases else exercise.variable
        for name, exercise in EXERCISES.items()
    }
    assert dict(re.findall(r'check\("(\w+)", (\w+)', code)) == expected


@pytest.mark.slow
@pytest.mark.parametrize(("name", "index"), enumerate_attempts(RIGHT))
def test_right_attempt_passes(name, index):
    for seed in get_seeds(name, 3):
        assert get_message(name, RIGHT[name][index](seed)) == "Correct."


@pytest.mark.slow
@pytest.mark.parametrize(("name", "index"), enumerate_attempts(WRONG))
def test_wrong_attempt_fails(name, index):
    assert get_message(name, WRONG[name][index](0)) != "Correct."


@pytest.mark.parametrize("name", EXERCISES)
def test_missing_malformed_and_mistaken_answers_fail(name):
    exercise = EXERCISES[name]
    assert get_message(name, ...) == NOT_STARTED
    for value in [None, "text", [], {}, np.nan, np.inf, -7, (..., ...), [[1], [2, 3]], DELAYS]:
        assert not exercise.judge_answer(value).is_correct
        assert not exercise.judge_answer(lambda *_, result=value: result).is_correct
    assert not exercise.judge_answer(lambda *_: 1 / 0).is_correct
    for message, slip in exercise.slips.items():
        assert get_message(name, slip if exercise.cases else slip()).splitlines()[0] == message


def test_alternative_method_passes():
    exercise = Exercise(lambda: 1.0, "", alternatives=(lambda: 2.0,))
    assert [exercise.judge_answer(x).is_correct for x in (1, 1.5, 2)] == [True, False, True]


NEVER_ZERO = {"shuffle_p_value", "sign_p_value"}  # rounding would make a small p-value 0


@pytest.mark.parametrize("name", sorted(set(RIGHT) - {"own_explorer"} - NEVER_ZERO))
def test_result_rounded_to_two_decimals_passes(name):
    solution = EXERCISES[name].solution
    if EXERCISES[name].cases:
        assert get_message(name, lambda *case: np.round(solution(*case), 2)) == "Correct."
    else:
        assert get_message(name, np.round(solution(), 2)) == "Correct."


def compute_error_by_loop(sample, size=None, replace=True):
    rng = np.random.default_rng(99)
    return np.std([rng.choice(sample, size or len(sample), replace).mean() for _ in range(2_000)])


def return_ranges_early(population, n):
    ranges = []
    for _ in range(2_000):
        ranges.append(np.ptp(np.random.default_rng(1).choice(population, n, replace=False)))
        return ranges


def make_shuffle_test(replace=False, cut=None):
    def compute_p_value(first, second):
        rng, pool, n = np.random.default_rng(5), np.append(first, second), cut or len(first)
        shuffles = [rng.choice(pool, len(pool), replace) for _ in range(2_000)]
        differences = np.array(
            [shuffle[:n].sum() / n - shuffle[n:].sum() / len(second) for shuffle in shuffles]
        )
        return (np.sum(differences >= first.mean() - second.mean()) + 1) / 2_001

    return compute_p_value


def compute_t_p_value(first, second):
    return stats.ttest_ind(first, second, alternative="greater").pvalue


def trim_in_place(sample):
    sample.sort()
    return np.mean(sample[1:-1])


def reuse_seed_in_loop(sample):
    means = []
    for _ in range(20):
        means.append(sample.sample(len(sample), replace=True, random_state=1).mean())
    return std(means)


def reseed_in_comprehension(population, n):
    return [np.ptp(np.random.default_rng(1).choice(population, n, False)) for _ in range(20)]


def simulate_split_ranges(population, n):
    rng = np.random.default_rng(3)
    return [
        rng.choice(population, n, False).max() - rng.choice(population, n, False).min()
        for _ in range(2_000)
    ]


def compute_error_by_pandas(sample):
    return std(
        [sample.sample(len(sample), replace=True, random_state=k).mean() for k in range(500)]
    )


@pytest.mark.parametrize(
    ("name", "answer", "expected"),
    [
        ("trimmed_mean", lambda x: (x.sum() - x.min() - x.max()) / (len(x) - 2), "Correct"),
        ("trimmed_mean", trim_in_place, "Correct"),
        ("trimmed_mean", lambda x: mean(sorted(x)[1:]), UNCHANGED),
        ("trimmed_mean", lambda x: ..., NOT_STARTED),
        ("trimmed_mean", lambda x: None, "Is `return` missing?"),
        ("trimmed_mean", lambda x: 3.25, "With sample = [7, 100, 2, 4, 19], it gave 3.25."),
        ("trimmed_mean", lambda x: 1 / 0, "called with sample = [7, 100, 2, 4, 19]"),
        ("trimmed_mean", lambda x: stats.trim_mean(x, 0.2), "trims a percentage"),
        ("pooled_variance", lambda a, b: sum(a + b), "could not be broadcast"),
        ("pooled_variance", lambda a, b: (a + b).sum(), "could not be broadcast"),
        ("t_statistic", lambda x, mu: x.iloc[0], "not what the task asks for"),
        ("bootstrap_error", reuse_seed_in_loop, "same seed"),
        ("sample_ranges", reseed_in_comprehension, "same seed"),
        ("sample_ranges", simulate_split_ranges, "two different samples"),
        ("gentoo_sd", 6.48, "Correct"),
        ("gentoo_sd", np.nan, "NaN"),
        ("sample_ranges", return_ranges_early, "`return` is inside the loop"),
        ("late_mean", 11, "percentage"),
        ("bootstrap_error", compute_error_by_loop, "Correct"),
        ("bootstrap_error", compute_error_by_pandas, "Correct"),
        ("bootstrap_error", lambda x: compute_error_by_loop(x, replace=False), "with replacement"),
        ("bootstrap_error", lambda x: compute_error_by_loop(x, size=2_000), "have 2,000 values"),
        ("bootstrap_error", lambda x: std(x) / len(x) ** 0.5, "formula"),
        ("bootstrap_error", lambda x: np.std(x) / len(x) ** 0.5, "formula"),
        ("bootstrap_error", lambda x: std(bootstrap(x, mean, rng=1)), "without the helper"),
        ("chinstrap_mass", (3824, 3642), "reverse order"),
        ("basic_interval", lambda x, seen: tuple(2 * seen - np.sort(x)[[9750, 250]]), "Correct"),
        ("basic_interval", lambda x, seen: np.quantile(x, [0.025, 0.975]), "not reversed"),
        ("t_statistic", lambda x, mu: (x.mean() - mu) / (np.std(x) / len(x) ** 0.5), "n − 1"),
        (
            "variance_interval",
            30 * var(load("apples")["weight"]) / stats.chi2(30).ppf([0.975, 0.025]),
            "n degrees of freedom",
        ),
        ("shuffle_p_value", make_shuffle_test(), "Correct"),
        ("shuffle_p_value", make_shuffle_test(replace=True), "with replacement"),
        ("shuffle_p_value", make_shuffle_test(cut=9), "it gave"),
        ("shuffle_p_value", compute_t_p_value, "it gave"),
    ],
)
def test_feedback_message(name, answer, expected):
    assert expected in get_message(name, answer)


@pytest.mark.parametrize("method", ["bca", "bootstrap-t", "percentile", "basic", "t"])
def test_small_airline_requires_a_method_that_allows_for_skew(method):
    delays = load("flight_delays").query("carrier == 'YV'")["delay"]
    for seed in range(5):
        interval = confidence_interval(delays, mean, method=method, rng=seed)
        passed = get_message("small_airline", interval) == "Correct."
        assert passed == (method in ("bca", "bootstrap-t"))


def make_draw_function(population, estimator, xlim):
    def draw(ax, n):
        plots.axis(ax, "Estimates", xlim=xlim)
        plots.histogram(ax, sampling_distribution(population, estimator, n, n_samples=500, rng=1))

    return draw


def draw_outside_axis(ax, n):
    ax.hist(sampling_distribution(DELAYS, max, n, n_samples=500, rng=1), bins=40)
    ax.set_xlim(970, 1030)


@pytest.mark.parametrize(
    ("draw", "expected"),
    [
        (make_draw_function(DELAYS, max, (-25, 825)), "Correct"),
        (make_draw_function(DELAYS, max, (970, 1030)), "Correct"),  # plots widens the axis to fit
        (draw_outside_axis, "outside the picture"),
        (make_draw_function(MACHINE, median, (970, 1030)), "does not show the longest delay"),
        (lambda ax, n: ax.plot([], []), "empty"),
        (lambda ax, n: ax.text(n / 100, 0.5, "soon"), "empty"),
        (lambda ax, n: ax.hist([1, 2]), "same at both ends"),
    ],
)
def test_own_explorer_must_plot_the_longest_delay(draw, expected):
    figure = explore.custom(draw, n=(2, 100))
    assert expected in get_message("own_explorer", figure)
    assert figure.values == {"n": 2}


def test_a_function_that_raises_on_a_ragged_case_gets_a_message():
    exercise = Exercise(lambda groups: len(groups), "Count them.", cases=(([[1, 2], [3]],),))
    assert "ZeroDivisionError" in exercise.judge_answer(lambda groups: 1 / 0).message
