"""Draw data whose test statistic is far enough from its critical value to be graded fairly.

Saved answers depend on these draws, so their results may never change.
"""

import math

import numpy as np
from scipy.special import ndtri

from sampling_lab.homework.keys import Alternative
from sampling_lab.homework.stream import FloatArray, RandomStream

type Table = dict[str, FloatArray | list[str]]

# Ranges of the p-value, in multiples of the significance level. A smaller p-value could not be told
# from its half or its double, given the noise of a simulation.
SIGNIFICANT_RANGE = (0.48, 0.68)
NOT_SIGNIFICANT_RANGE = (1.7, 4)


def draw_p_value(stream: RandomStream, alpha: float) -> float:
    """Return a p-value to aim for. Most are significant, because more of those are rejected."""
    limits = SIGNIFICANT_RANGE if stream.draw_uniform(0, 1) < 0.6 else NOT_SIGNIFICANT_RANGE
    return alpha * stream.draw_uniform(*limits)


def draw_test_statistic(
    stream: RandomStream, alternative: Alternative, alpha: float = 0.05
) -> float:
    """Return a t or z statistic whose p-value is clear of `alpha`."""
    signs = {"greater": [1], "less": [-1], "two-sided": [-1, 1]}[alternative]
    tail = draw_p_value(stream, alpha) / len(signs)
    return round(stream.draw_choice(signs) * float(ndtri(1 - tail)), 4)


def draw_shifted_sample(
    stream: RandomStream, null: float, sd: float, size: int, statistic: float, decimals: int
) -> FloatArray:
    """Return a normal sample, shifted so that its t statistic against `null` is `statistic`."""
    sample = stream.draw_normal(0, sd, size)
    shift = null + statistic * sample.std(ddof=1) / math.sqrt(size) - sample.mean()
    shifted: FloatArray = (sample + shift).round(decimals)
    return shifted


def draw_two_groups(
    stream: RandomStream, mean: float, sd: float, size: int, statistic: float, decimals: int
) -> tuple[FloatArray, FloatArray]:
    """Return two normal samples whose t statistic, first minus second, is `statistic`."""
    first, second = stream.draw_normal(0, sd, size), stream.draw_normal(mean, sd, size, decimals)
    error = math.sqrt((first.var(ddof=1) + second.var(ddof=1)) / size)
    return (first - first.mean() + second.mean() + statistic * error).round(decimals), second


def draw_skewed_sample(
    stream: RandomStream, median: float, log_sd: float, size: int, decimals: int
) -> FloatArray:
    """Return a lognormal sample."""
    return (median * np.exp(stream.draw_normal(0, log_sd, size))).round(decimals)


def stack_groups(label_column: str, value_column: str, groups: dict[str, FloatArray]) -> Table:
    """Return a table with one row for each value, and a column that names its group."""
    labels = [label for label, values in groups.items() for _ in values]
    return {label_column: labels, value_column: np.concatenate(list(groups.values()))}
