"""SciPy, and plain loops, as independent oracles."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from helpers import (
    confidence_interval,
    correlation,
    dmeans,
    mean,
    median,
    permutation_test,
    std,
    var,
)

RNG = np.random.default_rng(0)
X, Y = RNG.gamma(2, size=40), RNG.gamma(2, size=25) * 1.3
Z = X + RNG.normal(size=40)


def difference(a, b, axis):
    return a.mean(axis) - b.mean(axis)


CASES = {
    "mean": ((X,), mean, np.mean, False),
    "median": ((X,), median, np.median, False),
    "var": ((X,), var, lambda x, axis: x.var(axis, ddof=1), False),
    "std": ((X,), std, lambda x, axis: x.std(axis, ddof=1), False),
    "np.std": ((X,), np.std, np.std, False),
    "groups": ((X, Y), dmeans, difference, False),
    "paired": ((X, Z), dmeans, difference, True),
    "correlation": (
        (X, Z),
        correlation,
        lambda a, b, axis: stats.pearsonr(a, b, axis=axis)[0],
        True,
    ),
    "own": (
        (X, Y),
        lambda a, b: a.sum() / b.sum(),
        lambda a, b, axis: a.sum(axis) / b.sum(axis),
        False,
    ),
}


@pytest.mark.parametrize("method", ["percentile", "basic", "bca"])
@pytest.mark.parametrize("case", CASES)
def test_bootstrap_intervals(case, method):
    data, ours, theirs, paired = CASES[case]
    options = {"method": method, "n_resamples": 100_000, "paired": paired, "rng": 1}
    reference = stats.bootstrap(data, theirs, **options)
    margin = reference.standard_error * (0.25 if case == "median" else 0.07)  # medians are lumpy
    assert confidence_interval(data, ours, **options) == approx(
        reference.confidence_interval, abs=margin
    )


@pytest.mark.parametrize(
    ("side", "alternative"), [("both", "two-sided"), ("upper", "less"), ("lower", "greater")]
)
def test_t_intervals(side, alternative):
    for data, estimator, paired, reference in [
        (X, mean, False, stats.ttest_1samp(X, 0, alternative=alternative)),
        ((X, Y), dmeans, False, stats.ttest_ind(X, Y, equal_var=False, alternative=alternative)),
        ((X, Z), dmeans, True, stats.ttest_rel(X, Z, alternative=alternative)),
    ]:
        ours = confidence_interval(data, estimator, method="t", level=0.9, side=side, paired=paired)
        assert ours == approx(reference.confidence_interval(0.9))


def test_bootstrap_t_against_its_definition():
    resamples = np.random.default_rng(2).choice(X, (200_000, len(X)))
    t = (resamples.mean(axis=1) - X.mean()) / stats.sem(resamples, axis=1)
    expected = X.mean() - np.percentile(t, [97.5, 2.5]) * stats.sem(X)
    ours = confidence_interval(X, method="bootstrap-t", n_resamples=200_000, rng=1)
    assert ours == approx(expected, abs=0.05 * stats.sem(X))


@pytest.mark.parametrize("method", ["z", "t", "bootstrap-t"])
def test_a_hand_written_mean_agrees_with_the_formulas(method):
    own = confidence_interval(X.tolist(), lambda x: sum(x) / len(x), method=method, rng=1)
    assert own == approx(confidence_interval(X, method=method, rng=1), abs=0.2 * stats.sem(X))


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
@pytest.mark.parametrize("sizes", [(40, 25), (20, 25), (40, 4), (3, 25)])
@pytest.mark.parametrize("estimator", [dmeans, lambda a, b: a.mean() - b.mean()])
def test_permutation_p_values(estimator, sizes, alternative):
    data = X[: sizes[0]], Y[: sizes[1]]
    options = {"alternative": alternative, "n_resamples": 20_000, "rng": 1}
    reference = stats.permutation_test(data, difference, **options).pvalue
    assert permutation_test(data, estimator, **options).p_value == approx(reference, abs=0.025)
