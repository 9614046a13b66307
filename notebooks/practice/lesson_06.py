"""Lesson 06."""

import numpy as np
from scipy.special import chdtri, ndtri, stdtrit

from helpers import UNCHANGED, Exercise, load, mean, std, var


def t_for_z() -> np.ndarray:
    from scipy import stats

    bottles = load("kombucha").query("batch == 3")["volume"]
    error = std(bottles) / np.sqrt(len(bottles))
    curve = stats.t(len(bottles) - 1, loc=mean(bottles), scale=error)
    return np.array(curve.ppf([0.025, 0.975]))


def t_statistic(sample: np.ndarray, mu: float) -> float:
    error = std(sample) / np.sqrt(len(sample))
    return float((mean(sample) - mu) / error)


def variance_interval() -> np.ndarray:
    from scipy import stats

    weights = load("apples")["weight"]
    df = len(weights) - 1
    # σ² is the pivot's denominator, so the high percentile gives the low limit.
    return np.array(df * var(weights) / stats.chi2(df).ppf([0.975, 0.025]))


def _compute_batch_interval(critical_value: float) -> np.ndarray:
    bottles = load("kombucha").query("batch == 3")["volume"]
    return np.array(mean(bottles) + np.array([-1, 1]) * critical_value * std(bottles) / 7**0.5)


def _reject_wrong_df(results: list[np.ndarray]) -> str | None:
    """Using n for n − 1 moves the limits by less than `tolerance`, so match its exact result."""
    interval_with_n_df = 30 * var(load("apples")["weight"]) / chdtri(30, [0.025, 0.975])
    if np.allclose(np.ravel(results[0]), interval_with_n_df, rtol=0, atol=0.051):
        return "You used n degrees of freedom. Use n − 1."
    return None


EXERCISES = {
    "t_for_z": Exercise(
        t_for_z,
        "stats.t takes the degrees of freedom first, then the same loc and scale.",
        {
            f"{UNCHANGED} It still uses the normal distribution.": lambda: _compute_batch_interval(
                ndtri(0.975)
            ),
            "You used n degrees of freedom. Use n − 1.": lambda: _compute_batch_interval(
                stdtrit(7, 0.975)
            ),
        },
        tolerance=0.06,
        variable="batch_interval",
    ),
    "t_statistic": Exercise(
        t_statistic,
        "Subtract mu from the sample mean, and divide by the standard error s/√n.",
        {
            "Your s divides by n, as np.std and an array's .std() do. Use n − 1.": (
                lambda x, mu: (x.mean() - mu) / x.std() * len(x) ** 0.5
            ),
            "Divide by the standard error s/√n, not by s.": lambda x, mu: (x.mean() - mu) / std(x),
            "The sign is reversed: subtract mu from the mean.": lambda x, mu: -t_statistic(x, mu),
        },
        cases=((np.array([3.0, 5, 6, 10]), 2), (np.array([1.0, 2, 2, 4, 9]), 7.5)),
    ),
    "variance_interval": Exercise(
        variance_interval,
        "The pivot is (n − 1)s²/σ². Set it equal to each χ² percentile, and solve for σ².",
        {
            "Solving the pivot for σ² divides by the χ² percentiles. You multiplied by them.": (
                lambda: var(load("apples")["weight"]) * chdtri(29, [0.975, 0.025]) / 29
            ),
            "You multiplied s² by n. Use n − 1.": lambda: variance_interval() * 30 / 29,
            "That is an interval for σ. Square it.": lambda: variance_interval() ** 0.5,
        },
        # Wide enough for χ² percentiles that were simulated.
        tolerance=[4, 15],
        rule=_reject_wrong_df,
        variable="apple_variance_interval",
    ),
}
