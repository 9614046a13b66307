"""Lesson 05."""

from functools import cache

import numpy as np

from helpers import UNCHANGED, Exercise, load, mean, reverse_shift, sampling_distribution


def server_limit() -> float:
    from scipy import stats

    wait_means = sampling_distribution(stats.expon(scale=30), mean, 3, n_samples=100_000, rng=1)
    wait_errors = wait_means - 30
    # 90% should lie above the limit, so 10% lies below it.
    return float(np.percentile(150 - wait_errors, 10))


def basic_interval(estimates: np.ndarray, observed: float) -> np.ndarray:
    errors = estimates - observed  # centre on zero
    shifted = observed - errors  # reverse, and shift
    return np.percentile(shifted, [2.5, 97.5])


def safety_check() -> np.ndarray:
    delays = load("flight_delays")["delay"]
    means = sampling_distribution(delays, mean, 5, rng=1)
    return np.percentile(reverse_shift(means, center=mean(delays), observed=110), [2.5, 97.5])


def _compute_server_limit(percent: float) -> float:
    errors = np.random.default_rng(1).gamma(3, 10, size=100_000) - 30
    return float(np.percentile(150 - errors, percent))


@cache
def _compute_delay_interval() -> np.ndarray:
    delays = load("flight_delays")["delay"]
    means = sampling_distribution(delays, mean, 5, n_samples=200_000, rng=1)
    return np.percentile(110 - (means - mean(delays)), [2.5, 97.5])


def _check_upper_limit(results: list[np.ndarray]) -> str | None:
    """The upper limit comes from the short tail, so its Monte Carlo error is much smaller."""
    if abs(np.ravel(results[0])[1] - _compute_delay_interval()[1]) > 0.33:
        return "Close, but not right. Check the sample size, the centre and the confidence level."
    return None


_NOT_REVERSED = (
    "The errors were not reversed, so the long tail is on the wrong side. Subtract them."
)
_SKEWED_ESTIMATES = np.random.default_rng(1).gamma(3, size=10_000)

EXERCISES = {
    "server_limit": Exercise(
        server_limit,
        "A 90% lower limit has 90% of the values above it.",
        {
            f"{UNCHANGED} It is still the 95% upper limit.": lambda: _compute_server_limit(95),
            "That is the 90% upper limit.": lambda: _compute_server_limit(90),
            "That leaves 5% below. A one-sided 90% limit leaves 10%.": lambda: (
                _compute_server_limit(5)
            ),
            _NOT_REVERSED: lambda: 300 - _compute_server_limit(90),
        },
        tolerance=0.9,
        variable="one_sided_limit",
        replaces=("lower_limit",),
    ),
    "basic_interval": Exercise(
        basic_interval,
        "The errors are estimates - observed. Subtract them from observed, then take percentiles.",
        {
            _NOT_REVERSED: lambda values, _: np.percentile(values, [2.5, 97.5]),
            "You centred and reversed the errors, but did not shift back to the observed value.": (
                lambda values, observed: basic_interval(values, observed) - observed
            ),
        },
        cases=((_SKEWED_ESTIMATES, 3.2), (50 - _SKEWED_ESTIMATES, 47.0)),
        tolerance=0.03,
        without=(reverse_shift,),
    ),
    "safety_check": Exercise(
        safety_check,
        "Simulate means of five June delays, and reverse-shift them with observed=110.",
        {_NOT_REVERSED: lambda: 220 - _compute_delay_interval()[::-1]},
        tolerance=6,
        reference=_compute_delay_interval,
        rule=_check_upper_limit,
        variable="new_delay_interval",
        replaces=("bad_week",),
    ),
}
