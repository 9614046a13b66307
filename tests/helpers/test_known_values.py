"""Published figures and exact results for the course's own data."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from helpers import (
    bootstrap,
    confidence_interval,
    coverage,
    credible_limit,
    dmeans,
    likelihood_bars,
    load,
    mean,
    posterior,
    reverse_shift,
    sampling_distribution,
    std,
    var,
)
from tests.course import EAST, MARKS, SAMPLE, WEST, get_batch

APPLES = load("apples")["weight"]
MACHINE = stats.norm(1000, 10)


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        (APPLES, (30, 202.6, 345.9724137931)),
        (get_batch(1), (40, 999.10375, 95.4365419872)),
        (get_batch(2), (20, 997.907, 124.3176010526)),
        (get_batch(3), (7, 1000.5371428571, 72.5817904762)),
        (WEST, (9, 9.1555555556, 2.4402777778)),
        (EAST, (9, 6.1555555556, 0.7702777778)),
    ],
)
def test_textbook_tables(sample, expected):
    assert (len(sample), mean(sample), var(sample)) == approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("estimator", "n", "summary", "expected", "margin"),
    [
        (np.var, 20, mean, 95, 0.3),
        (var, 20, mean, 100, 0.3),
        (std, 7, mean, 9.594, 0.03),
        (mean, 20, std, 2.2361, 0.015),
        (mean, 7, std, 3.7796, 0.025),
        (var, 20, std, 32.444, 0.3),
    ],
)
def test_kombucha_sampling_distributions(estimator, n, summary, expected, margin):
    estimates = sampling_distribution(MACHINE, estimator, n, n_samples=200_000, rng=0)
    assert summary(estimates) == approx(expected, abs=margin)


@pytest.mark.parametrize(
    ("data", "estimator", "summary", "expected"),
    [
        (get_batch(2), mean, std, 2.4300),
        (get_batch(3), mean, std, 2.9812),
        (get_batch(2), var, mean, 118.10),
        ((WEST, EAST), dmeans, std, 0.5631),
    ],
)
def test_exact_bootstrap_moments(data, estimator, summary, expected):
    estimates = bootstrap(data, estimator, n_resamples=1_000_000, rng=0)
    assert summary(estimates) == approx(expected, rel=0.003)


def test_plug_in_errors_and_t_limits():
    def error(data, estimator=mean):
        low, high = confidence_interval(data, estimator, method="z")
        return (high - low) / 2 / stats.norm.ppf(0.975)

    assert error(get_batch(3)) == approx(3.2200663364, abs=1e-9)
    assert error(APPLES) == approx(3.3959407817, abs=1e-9)
    assert error((WEST, EAST), dmeans) == approx(0.5972674401, abs=1e-9)
    at_1000 = get_batch(3) - mean(get_batch(3)) + 1000
    assert confidence_interval(at_1000, method="t", side="upper").high == approx(
        1006.25717, abs=1e-5
    )
    assert confidence_interval(at_1000, method="t", side="upper", level=0.80626701).high == approx(
        1003
    )


def test_welch():
    def upper(level):
        return confidence_interval((WEST, EAST), dmeans, method="t", side="upper", level=level).high

    assert upper(0.95) == approx(4.06034241, abs=1e-7)
    assert upper(0.94064388) == approx(4, abs=1e-6)
    assert upper(0.999) == approx(3 + 0.5972674401 * stats.t.ppf(0.999, 12.5928170272), abs=1e-8)


def test_scaled_chi_squared():
    variances = sampling_distribution(MACHINE, var, 20, n_samples=400_000, rng=0)
    assert np.percentile(variances, 95) == approx(158.65014319, abs=0.5)
    assert mean(variances < 150) == approx(0.92573254, abs=0.002)


def test_two_boxes():
    assert posterior([0.3, 0.7], [4 / 5, 2 / 5]) == approx([6 / 13, 7 / 13])


def test_the_ministers_question():
    means = sampling_distribution(MARKS, mean, 50, n_samples=1_000_000, rng=0)
    shift = {"center": mean(MARKS), "observed": mean(SAMPLE)}
    bars, shifted = likelihood_bars(means, width=0.5, **shift), reverse_shift(means, **shift)
    flat = posterior(np.ones(len(bars)), bars)
    assert std(means) == approx(3.763, abs=0.01)
    assert list(bars.loc[: mean(MARKS) + 0.1].iloc[-3:]) == approx(
        [0.0180, 0.0147, 0.0119], abs=4e-4
    )
    assert flat @ bars.index == approx(58.74, abs=0.02)
    assert credible_limit(bars.index, flat) == approx(64.994, abs=0.03)
    assert np.percentile(shifted, [95, 2.5, 97.5]) == approx([64.996, 51.496, 66.216], abs=0.03)
    assert mean(shifted >= mean(MARKS)) == approx(0.0438, abs=0.001)


def test_basic_interval_can_leave_the_possible_range():
    assert confidence_interval([1] + [0] * 19, method="basic", rng=0) == approx((-0.05, 0.10))


@pytest.mark.parametrize(
    ("population", "n", "expected"),
    [
        (stats.expon(), 10, [86.2, 89.3, 85.3, 82.8, 87.0, 93.5]),
        (stats.expon(), 50, [93.0, 93.5, 92.8, 92.3, 93.3, 94.7]),
        (MARKS, 10, [91.5, 94.3, 90.5, 88.2, 92.3, 97.2]),
    ],
)
@pytest.mark.slow
def test_coverage_rows(population, n, expected):
    table = coverage(population, mean, n, n_samples=5_000, rng=0)
    # The reference figures are simulated too, with an error of up to 0.6.
    allowed = 2 * np.hypot(100 * table["mc_error"], 0.6)
    assert (abs(100 * table["coverage"] - expected) < allowed).all()
    assert table[["coverage", "too_low", "too_high", "failed"]].sum(axis=1).to_numpy() == approx(1)
