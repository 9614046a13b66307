"""The estimators that the course uses. Each turns a sample into one number."""

import numpy as np
from numpy.typing import ArrayLike

from helpers import validation
from helpers.labels import check_comparable, cross_tabulate
from helpers.validation import Array


def mean(sample: ArrayLike) -> float:
    """The sum of the values divided by their number."""
    values = validation.as_sample(sample, at_least=1)
    return float(values.sum() / len(values))


def median(sample: ArrayLike) -> float:
    """The middle value, or the point halfway between the two middle values."""
    return float(np.median(validation.as_sample(sample, at_least=1)))


def var(sample: ArrayLike) -> float:
    """The sample variance: squared distances from the mean, added up and divided by n - 1."""
    values = validation.as_sample(sample)
    return float((_compute_deviations(values) ** 2).sum() / (len(values) - 1))


def std(sample: ArrayLike) -> float:
    """The sample standard deviation: the square root of `var`."""
    return float(np.sqrt(var(sample)))


def dmeans(first: ArrayLike, second: ArrayLike) -> float:
    """The mean of the first sample minus the mean of the second."""
    check_comparable((first, second))
    return mean(first) - mean(second)


def correlation(first: ArrayLike, second: ArrayLike) -> float:
    """Pearson's correlation of paired values, from -1 to 1."""
    x, y = validation.as_groups((first, second), paired=True)
    if not (validation.has_variation(x) and validation.has_variation(y)):
        raise validation.EstimationError(
            "The correlation is undefined, because one sample's values are all the same."
        )
    covariance = (_compute_deviations(x) * _compute_deviations(y)).sum() / (len(x) - 1)
    return float(np.clip(covariance / std(x) / std(y), -1, 1))


def slope(x: ArrayLike, y: ArrayLike) -> float:
    """How much the least-squares line through the pairs rises for each unit of `x`."""
    x, y = validation.as_groups((x, y), paired=True)
    if not validation.has_variation(x):
        raise validation.EstimationError(
            f"The slope is undefined, because every x is the same ({x[0]:g}). Check the order of "
            "the arguments in slope(x, y)."
        )
    return float(
        (_compute_deviations(x) * _compute_deviations(y)).sum()
        / (_compute_deviations(x) ** 2).sum()
    )


def f_statistic(*groups: ArrayLike) -> float:
    """The variance between the groups' means, divided by the variance within the groups."""
    if len(groups) < 2:
        raise ValueError(f"f_statistic needs two or more groups, not {len(groups)}.")
    check_comparable(groups)
    samples = validation.as_groups(groups)
    if not any(map(validation.has_variation, samples)):
        raise validation.EstimationError(
            "F is undefined, because there is no variation within a group."
        )
    pool, k = np.concatenate(samples), len(samples)
    between = sum(len(sample) * (mean(sample) - mean(pool)) ** 2 for sample in samples) / (k - 1)
    within = sum((len(sample) - 1) * var(sample) for sample in samples) / (len(pool) - k)
    return between / within


def chi_square(first_labels: ArrayLike, second_labels: ArrayLike) -> float:
    """Pearson's χ²: how far the table of counts is from what unrelated labels would give."""
    observed = cross_tabulate(first_labels, second_labels)
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    return float(((observed - expected) ** 2 / expected).sum())


def _compute_deviations(values: Array) -> Array:
    """Return each value minus the mean. Subtracting the first value reduces rounding error."""
    offsets = values - values[0]
    return np.asarray(offsets - offsets.mean())
