"""SciPy's default for each calibration job, as a p-value for each of many samples."""

from collections.abc import Callable, Hashable
from typing import Protocol

import numpy as np
from scipy import stats

from benchmarks.calibration_samples import POPULATIONS
from helpers.validation import Array, Block

LABEL_PROBABILITIES: dict[Hashable, float] = dict(enumerate(POPULATIONS["tied"].pmf(range(5))))


class SciPyResult(Protocol):
    @property
    def pvalue(self) -> Array: ...


def split_groups(reference: Callable[[Block, float], Array]) -> Callable[[Block, float], Array]:
    """`reference` for (values, groups, units), which ignores the units."""

    def compute_reference(block: Block, truth: float) -> Array:
        values, groups, _ = block
        samples = [values[groups == code].reshape(len(values), -1) for code in np.unique(groups)]
        return reference(tuple(samples), truth)

    return compute_reference


def ignore_units(reference: Callable[[Block, float], Array]) -> Callable[[Block, float], Array]:
    """`reference` for a block whose last array holds the strata or the clusters."""
    return lambda block, truth: reference(block[:-1], truth)


def vectorize_test(test: Callable[..., SciPyResult]) -> Callable[[Block, float], Array]:
    """A SciPy test of no effect that takes `axis`."""
    return lambda block, _truth: np.asarray(test(*block, axis=1).pvalue)


def loop_test(test: Callable[..., float]) -> Callable[[Block, float], Array]:
    """A SciPy function of one sample and the true value."""
    return lambda block, truth: np.array([test(*row, truth) for row in zip(*block, strict=True)])


def run_mean_test(block: Block, truth: float) -> Array:
    return np.asarray(stats.ttest_1samp(block[0], truth, axis=1).pvalue)


def run_quantile_test(probability: float, block: Block, truth: float) -> Array:
    sample = block[0] - block[1] if len(block) == 2 else block[0]
    return np.asarray(stats.quantile_test(sample, q=truth, p=probability, axis=1).pvalue)


def _convert_interval(low: Array, high: Array, truth: float) -> Array:
    """A p-value of 1 where the interval contains the true value, and otherwise 0."""
    return np.asarray(np.where(np.isnan(low + high), np.nan, (low <= truth) & (truth <= high)))


def wrap_bootstrap(
    statistic: Callable[..., Array], paired: bool = False
) -> Callable[[Block, float], Array]:
    """SciPy's default interval, which is BCa."""

    def compute_reference(block: Block, truth: float) -> Array:
        options = {"axis": -1, "paired": paired, "n_resamples": 499, "batch": 20, "rng": 1}
        low, high = stats.bootstrap(block, statistic, **options).confidence_interval
        return _convert_interval(low, high, truth)

    return compute_reference


def run_table_test(block: Block, _truth: float) -> Array:
    """NaN where every case has the same label."""
    counts = np.stack([(rows[:, :, None] == np.arange(5)).sum(axis=1) for rows in block], 1)
    tables = [table[:, table.any(axis=0)] for table in counts]
    return np.array(
        [stats.chi2_contingency(table).pvalue if table.shape[1] > 1 else np.nan for table in tables]
    )


def run_fisher_test(first: Array, second: Array, _truth: float) -> float:
    return float(stats.fisher_exact([[x.sum(), (1 - x).sum()] for x in (first, second)]).pvalue)


def run_correlation_test(block: Block, truth: float) -> Array:
    low, high = stats.pearsonr(*block, axis=1).confidence_interval()
    return _convert_interval(low, high, truth)


def run_fit_test(block: Block, _truth: float) -> Array:
    counts = (block[0][:, :, None] == np.arange(5)).sum(axis=1)
    expected = block[0].shape[1] * np.array(list(LABEL_PROBABILITIES.values()))
    return np.asarray(stats.chisquare(counts, expected, axis=1).pvalue)


def run_coefficient_test(block: Block, _truth: float) -> Array:
    """SciPy has no multiple regression, so this is the textbook's t from its `pinv` and `t`."""
    *columns, y = block
    matrix = np.stack([*columns, np.ones_like(y)], axis=-1)
    inverse, degrees = np.linalg.pinv(matrix), y.shape[1] - matrix.shape[2]
    coefficients = inverse @ y[:, :, None]
    variances = ((y - (matrix @ coefficients)[:, :, 0]) ** 2).sum(axis=1) / degrees
    t = coefficients[:, 0, 0] / np.sqrt(variances * (inverse[:, 0] ** 2).sum(axis=1))
    return np.asarray(2 * stats.t.sf(np.abs(t), degrees))


def trim_mean(sample: Array, axis: int = -1) -> Array:
    cut = sample.shape[axis] // 10
    kept = np.sort(sample, axis).take(range(cut, sample.shape[axis] - cut), axis)
    return np.asarray(kept.mean(axis))


def compute_sd(sample: Array, axis: int = -1) -> Array:
    return np.asarray(sample.std(axis, ddof=1))


def subtract_medians(first: Array, second: Array, axis: int) -> Array:
    return np.asarray(np.median(first, axis) - np.median(second, axis))


def divide_means(first: Array, second: Array, axis: int) -> Array:
    return np.asarray(first.mean(axis) / second.mean(axis))
