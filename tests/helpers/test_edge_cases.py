"""Calls that invite a confident wrong answer. Each gets the right one, or a refusal."""

import time

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from helpers import (
    Interval,
    bin_counts,
    bootstrap,
    confidence_interval,
    correlation,
    coverage,
    credible_limit,
    dmeans,
    load,
    mean,
    median,
    permutation_test,
    posterior,
    sampling_distribution,
    std,
)
from helpers.engine.populations import Estimand, UndefinedParameterError
from helpers.trials import GENERAL_METHODS
from tests.course import MARKS

PENGUINS = load("penguins").dropna(subset="body_mass_g")
MASS, FLIPPER = PENGUINS["body_mass_g"], PENGUINS["flipper_length_mm"]
X = np.random.default_rng(0).normal(size=30)


def subtract_means(a, b):
    return np.mean(a) - np.mean(b)


def ratio(a, b):
    return mean(a) / mean(b)


@pytest.mark.parametrize("estimator", [None, dmeans, subtract_means])
@pytest.mark.parametrize("values", [(0.1, 0.1), (0.3, 0.1 + 0.2), (1e9 + 0.7, 1e9 + 0.7)])
@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_equal_values_are_no_evidence(values, estimator, alternative):
    groups = [values[0]] * 12, [values[1]] * 15
    assert permutation_test(groups, estimator, alternative=alternative).p_value == 1


PAIRED = {
    "correlation": lambda a, b: np.corrcoef(a, b)[0, 1],
    "slope": lambda a, b: np.polyfit(a, b, 1)[0],
    "ranks": lambda a, b: stats.spearmanr(a, b).statistic,
    "median change": lambda a, b: np.median(a - b),
    "zipped": lambda a, b: sum(p * q for p, q in zip(a, b, strict=False)),
}


@pytest.mark.parametrize("scale", [1, 1e-9, 1e9])
@pytest.mark.parametrize("kind", [pd.Series, np.asarray])
@pytest.mark.parametrize("name", PAIRED)
def test_a_function_of_pairs_is_recognised_by_what_it_does(name, kind, scale):
    data = kind(MASS * scale), kind(FLIPPER * scale)
    with pytest.raises(ValueError, match="paired=True"):
        confidence_interval(data, PAIRED[name], method="percentile")
    with pytest.raises(ValueError, match="association"):
        permutation_test(data, PAIRED[name])
    with pytest.raises(ValueError, match="two columns"):
        coverage(data, PAIRED[name], 10)


def test_a_mean_of_differences_needs_pairs_too():
    with pytest.raises(ValueError, match="paired=True"):
        bootstrap((X, X + 1), lambda a, b: np.mean(a - b))


def test_a_custom_correlation_with_paired_true():
    options = {"method": "percentile", "paired": True, "rng": 1}
    own = confidence_interval((MASS, FLIPPER), PAIRED["correlation"], **options)
    assert f"{own:.2f}" == "0.85 to 0.89"


@pytest.mark.parametrize("offset", [0, 0.1, 1e9])
@pytest.mark.parametrize(
    "estimator",
    [subtract_means, lambda a, b: np.var(a) - np.var(b), lambda a, b: median(a) - median(b)],
)
def test_a_function_of_groups_is_not_mistaken_for_one_of_pairs(estimator, offset):
    for second in (X, X[::-1], 2 * X, np.zeros(30)):
        assert len(bootstrap((X + offset, second + offset), estimator, n_resamples=5)) == 5


@pytest.mark.parametrize(
    "estimator",
    [lambda a, b: stats.f_oneway(a, b).statistic, lambda a, b: abs(subtract_means(a, b))],
)
def test_a_statistic_with_no_direction_uses_its_upper_tail(estimator):
    assert permutation_test((X, X + 0.001), estimator, n_resamples=999, rng=0).p_value > 0.98
    assert permutation_test((X, X + 2), estimator, n_resamples=999, rng=0).p_value == 0.001


def test_a_ratio_is_probed_only_with_shuffles_of_the_data():
    groups = [1] * 12 + [0] * 38, [1] * 25 + [0] * 25
    exact = 2 * stats.hypergeom(100, 37, 50).cdf(12)
    assert permutation_test(groups, ratio, rng=0).p_value == approx(exact, abs=0.005)


@pytest.mark.parametrize(
    ("data", "estimator", "method", "paired"),
    [
        ([1] * 10 + [0] * 10, std, "t", False),
        ([1] * 10 + [0] * 10, std, "bootstrap-t", False),
        (([1] * 5, [2] * 5), dmeans, "t", False),
        ((X + 1000.1, X + 1000), dmeans, "t", True),
        ((X + 0.1, X), dmeans, "percentile", True),
        ((X, 3 * X), correlation, "basic", True),
        ([0] * 20, lambda x: np.mean(x), "bca", False),
        (X, len, "percentile", False),
    ],
)
@pytest.mark.parametrize("side", ["both", "upper"])
def test_an_interval_of_no_width_is_refused(data, estimator, method, paired, side):
    with pytest.raises(ValueError, match="no variation"):
        confidence_interval(data, estimator, method=method, paired=paired, side=side)


@pytest.mark.parametrize(("k", "n"), [(0, 20), (3, 62), (20, 20), (500, 1_000)])
def test_wilson(k, n):
    ours = confidence_interval([1] * k + [0] * (n - k), method="wilson")
    assert ours == approx(stats.binomtest(k, n).proportion_ci(method="wilson"), abs=1e-12)
    assert k / n in ours


def test_in_means_between_the_limits():
    assert 50 in confidence_interval([48, 49, 51, 52], method="t")
    assert [x in Interval(47, 53) for x in (46.9, 47, 53, 53.1)] == [False, True, True, False]


@pytest.mark.parametrize("labels", [[2, 3, 4], [3, 2, 1], [4, 5, 6], [0, 1, 2]])
@pytest.mark.parametrize("function", [posterior, credible_limit])
def test_bars_with_other_labels_are_refused(function, labels):
    with pytest.raises(ValueError, match="label their hypotheses differently"):
        function(pd.Series([1, 2, 3], [1, 2, 3]), pd.Series([1, 2, 3], labels))


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_narrow_floats_keep_their_decimal_value(dtype):
    counts = bin_counts(np.array([0.7, 0.9], dtype), width=0.1)
    assert list(counts.index[counts > 0]) == [0.7, 0.9]


def compute_pairwise_median(sample):
    assert len(sample) <= 5_000
    return np.median(np.add.outer(sample, sample) / 2)


@pytest.mark.parametrize("population", [MARKS, load("flight_delays")["delay"], stats.expon()])
def test_a_custom_estimator_finds_the_same_parameter(population):
    for own, built_in in [(lambda x: np.mean(x), mean), (lambda x: np.std(x, ddof=1), std)]:
        assert Estimand(population, own).compute_truth() == approx(
            Estimand(population, built_in).compute_truth(), 0.002
        )


@pytest.mark.parametrize("population", [np.random.default_rng(0).normal(0, 10, 250_000), MARKS])
def test_a_standard_error_has_no_true_value(population):
    with pytest.raises(UndefinedParameterError, match="does not converge"):
        Estimand(population, stats.sem).compute_truth()


@pytest.mark.parametrize(
    "model",
    [stats.Normal(mu=2.0, sigma=3.0), stats.rv_discrete(values=([-1, 5], [0.5, 0.5]))],
)
def test_other_kinds_of_model(model):
    means = sampling_distribution(model, mean, 9, rng=0)
    assert (mean(means), std(means)) == approx((2, 1), abs=0.03)
    assert Estimand(model, std).compute_truth() == approx(3)


def test_a_quadratic_estimator_converges_on_small_samples():
    apples = load("apples")["weight"].to_numpy()
    assert Estimand(apples, compute_pairwise_median).compute_truth() == compute_pairwise_median(
        apples
    )
    assert Estimand(stats.norm(5), compute_pairwise_median).compute_truth() == approx(5)


def test_the_true_value_does_not_depend_on_the_estimators_speed():
    def compute_mean_slowly(sample):
        deadline = time.thread_time() + (0.03 if len(sample) > 1_000 else 0)
        while time.thread_time() < deadline:
            pass
        return sample.mean()

    model = stats.lognorm(1)
    assert (
        Estimand(model, compute_mean_slowly).compute_truth()
        == Estimand(model, lambda x: x.mean()).compute_truth()
    )


@pytest.mark.parametrize("method", GENERAL_METHODS)
def test_an_interval_stays_within_the_parameters_bounds(method):
    x, noise = np.random.default_rng(3).normal(size=(2, 10))
    options = {"method": method, "level": 0.999, "rng": 0}
    low, high = confidence_interval((x, x + noise), correlation, paired=True, **options)
    assert -1 <= low < correlation(x, x + noise) < high <= 1
    assert confidence_interval([1, 2, 3, 4, 5, 6, 7, 8, 60], std, **options).low >= 0
    assert confidence_interval([1, 2, 3, 4, 5, 6, 7, 60, 70], stats.iqr, **options).low >= 0


def test_a_one_sided_interval_ends_at_the_parameters_bound():
    assert confidence_interval(X, std, method="t", side="upper").low == 0
    assert confidence_interval(X, mean, method="t", side="upper").low == -np.inf


def test_a_credible_limit_stays_within_the_hypotheses():
    grid = np.linspace(0, 1, 101)
    assert 0.998 < credible_limit(grid, grid**20, 0.975) < 1
    assert 0 < credible_limit(grid, (1 - grid) ** 20, 0.025) < 0.002


@pytest.mark.parametrize("estimator", [ratio, lambda a, b: np.mean(a) / np.mean(b)])
@pytest.mark.parametrize("method", ["percentile", "bca"])
def test_a_ratio_with_a_rare_denominator_has_an_infinite_end(estimator, method):
    groups = [1] * 9 + [0] * 41, [1] * 2 + [0] * 48
    low, high = confidence_interval(groups, estimator, method=method, n_resamples=2_000, rng=0)
    assert 0.5 < low < 1.6
    assert high == np.inf


@pytest.mark.parametrize("estimator", [correlation, lambda a, b: np.corrcoef(a, b)[0, 1]])
@pytest.mark.parametrize("method", ["t", "percentile", "basic", "bca"])
def test_undefined_resamples_are_left_out_and_reported(estimator, method):
    pairs = [1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0], [1, 1, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0]
    interval = confidence_interval(
        pairs, estimator, method=method, n_resamples=500, paired=True, rng=0
    )
    assert correlation(*pairs) in interval
    assert np.isfinite(interval).all()
    assert ("had no estimate" in repr(interval)) == (method != "t" or estimator is not correlation)


def test_z_for_proportions_uses_the_textbooks_standard_error():
    sample, other = [1] * 12 + [0] * 8, [1] * 10 + [0] * 30
    assert f"{confidence_interval(sample, method='z'):.3f}" == "0.385 to 0.815"
    low, high = confidence_interval((sample, other), dmeans, method="z")
    assert (high - low) / 2 == approx(1.959964 * (0.6 * 0.4 / 20 + 0.25 * 0.75 / 40) ** 0.5)


@pytest.mark.parametrize("method", ["t", "percentile", "bca"])
def test_microsecond_timestamps_have_variation(method):
    offsets = np.array([0, 1, 3, 2, 5])
    expected = confidence_interval(offsets, method=method, rng=0)
    actual = confidence_interval(1.7e15 + offsets, method=method, rng=0)
    assert np.subtract(actual, 1.7e15) == approx(np.array(expected), abs=0.7)
