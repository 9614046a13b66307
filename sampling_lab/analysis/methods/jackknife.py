"""The jackknife: leave out one cluster, or one case, at a time. It allows for strata."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from helpers.engine import rowwise
from helpers.validation import Array, EstimationError
from sampling_lab.analysis.columns import Indices
from sampling_lab.analysis.dataset import Dataset, Layout
from sampling_lab.analysis.design import Design, Fit, Totals
from sampling_lab.analysis.inference import LINEAR, TextbookTest, build_pivot, build_textbook_test
from sampling_lab.analysis.methods.numbers import fit_fisher_z


def sum_by_unit(dataset: Dataset, values: Array) -> Array:
    """The total of `values` in each cluster. Without clusters, each case is its own unit."""
    if dataset.cluster is None:
        return values
    return np.bincount(dataset.cluster.codes, values).astype(float)


def compute_jackknife_covariance(dataset: Dataset, changes: Array) -> Array:
    """The covariance of estimates, from how they change (columns) without each unit (rows)."""
    strata, count = dataset.unit_strata, dataset.unit_count
    sizes = np.bincount(strata)
    means = np.column_stack([np.bincount(strata, column) / sizes for column in changes.T])
    # With one stratum, the square of this factor is the usual (n - 1) / n.
    factors = np.sqrt(sizes / (sizes - 1)) * (count - 1) / count
    deviations = (changes - means[strata]) * factors[strata, None]
    return np.asarray(deviations.T @ deviations)


def get_degrees_of_freedom(dataset: Dataset) -> float:
    """Units minus strata, or fewer if a few large clusters hold most of the cases."""
    sizes = np.bincount(dataset.case_units).astype(float)
    effective_count = float(sizes.sum() ** 2 / (sizes @ sizes))
    return min(dataset.unit_count - dataset.stratum_count, max(1, effective_count - 1))


def sum_by_cell(
    dataset: Dataset, cells: Indices, cell_count: int, values: Array | None = None
) -> Array:
    """The total of `values`, or the number of cases, for each unit (row) and cell (column)."""
    indices = dataset.case_units * cell_count + cells
    totals = np.bincount(indices, values, dataset.unit_count * cell_count)
    return totals.reshape(-1, cell_count).astype(float)


def count_group_units(dataset: Dataset) -> Array:
    """How many sampled units have a case of each group. Each needs two for a standard error."""
    groups = dataset.explanatory[0]
    counts = np.count_nonzero(sum_by_cell(dataset, groups.codes, groups.label_count), axis=0)
    if counts.min() < 2:
        raise EstimationError(
            f"the group {dataset.group_names[int(counts.argmin())]!r} has only one "
            f"{describe_unit(dataset)}. Select the other groups with order=."
        )
    return np.asarray(counts, float)


class GroupMeans(NamedTuple):
    means: Array  # less a common offset
    covariance: Array
    unit_counts: Array

    def limit_degrees(self, indices: list[int], degrees: float) -> float:
        """At most Welch's degrees of freedom, which are few if a group has few units."""
        variances = self.covariance.diagonal()[indices]
        return min(degrees, rowwise.welch_df_from_variances(variances, self.unit_counts[indices]))


def estimate_group_means(dataset: Dataset) -> GroupMeans:
    unit_counts = count_group_units(dataset)
    groups, values = dataset.explanatory[0], dataset.response.values
    sizes = sum_by_cell(dataset, groups.codes, groups.label_count)
    sums = sum_by_cell(dataset, groups.codes, groups.label_count, values - values[0])
    means = sums.sum(axis=0) / sizes.sum(axis=0)
    changes = (sizes * means - sums) / (sizes.sum(axis=0) - sizes)
    covariance = compute_jackknife_covariance(dataset, changes)
    return GroupMeans(means, covariance, unit_counts)


def describe_unit(dataset: Dataset) -> str:
    return f"cluster of {dataset.cluster.name!r}" if dataset.cluster else "case"


def fit_jackknife(design: Design) -> Fit:
    dataset, statistic = design.dataset, design.statistic
    assert statistic.totals is not None
    terms = [sum_by_unit(dataset, term) for term in statistic.totals.build_terms(design)]
    with np.errstate(all="ignore"):
        estimate = statistic.totals.combine(*(term.sum() for term in terms))
        without_each = statistic.totals.combine(*(term.sum() - term for term in terms))
        changes = statistic.scale.transform(without_each) - statistic.scale.transform(estimate)
    unit = describe_unit(dataset)
    if not np.isfinite(changes).all():
        raise EstimationError(
            f"without one {unit}, the {statistic.name} is undefined or at the end of its range. "
            "Each group and each outcome must occur in at least two of them."
        )
    error = float(compute_jackknife_covariance(dataset, changes[:, None])[0, 0]) ** 0.5
    if error <= 1e-13 * abs(statistic.scale.transform(estimate)) or error < 1e-9 * changes.std():
        raise EstimationError(f"every {unit} gives the same estimate, so there is no error.")
    degrees = get_degrees_of_freedom(dataset)
    if dataset.layout is Layout.TWO_GROUPS:
        degrees = estimate_group_means(dataset).limit_degrees([0, 1], degrees)
    if dataset.layout is Layout.RELATION:
        degrees = min(degrees, dataset.case_count - 2)
    return Fit(build_pivot(float(estimate), error, degrees, statistic.scale))


def fit_correlation(design: Design) -> Fit:
    """The wider of the jackknife's limit and Fisher's. Skew often makes the first too narrow."""
    robust, fisher = fit_jackknife(design).inference, fit_fisher_z(design).inference
    assert robust is not None
    assert fisher is not None
    tail_functions = [each.tail_function for each in (robust, fisher) if each.tail_function]

    def compute_limit(tail: float, side: int) -> float:
        return side * max(side * each.limit_function(tail, side) for each in (robust, fisher))

    def compute_tail(null: float, side: int) -> float:
        return max(function(null, side) for function in tail_functions)

    return Fit(replace(robust, limit_function=compute_limit, tail_function=compute_tail))


def compute_t_test(design: Design, null: float, alternative: str) -> TextbookTest:
    """For strata or clusters: the estimate's distance from `null`, in jackknife standard errors."""
    inference = design.fit_method("jackknife", design.statistic.methods["jackknife"]).inference
    assert inference is not None
    assert inference.standard_error is not None
    scale = design.statistic.scale
    error = inference.standard_error * scale.compute_slope(inference.estimate)
    value = float(scale.transform(inference.estimate) - scale.transform(null)) / error
    formula = "jackknife SE" if scale is LINEAR else "jackknife SE, on a transformed scale"
    return build_textbook_test(value, inference.degrees_of_freedom, alternative, formula)


def _build_mean_terms(design: Design) -> list[Array]:
    """A count and a sum for each sample."""
    dataset = design.dataset
    if dataset.layout is not Layout.TWO_GROUPS:
        return [term for sample in design.samples for term in (np.ones(len(sample)), sample)]
    second, response = dataset.explanatory[0].values, dataset.response.values
    return [1 - second, (1 - second) * response, second, second * response]


def compare_means(compare: Callable[[Array, Array], Array]) -> Totals:
    return Totals(_build_mean_terms, lambda n1, sum1, n2, sum2: compare(sum1 / n1, sum2 / n2))


def _build_moment_terms(design: Design) -> list[Array]:
    """The count, each sample about its mean, their squares and, for two samples, their product."""
    samples = [sample - sample.mean() for sample in design.samples]
    products = [samples[0] * samples[1]] if len(samples) == 2 else []
    return [np.ones(len(samples[0])), *samples, *(sample**2 for sample in samples), *products]


def _combine_correlation(n: Array, x: Array, y: Array, xx: Array, yy: Array, xy: Array) -> Array:
    correlation = (xy - x * y / n) / np.sqrt((xx - x**2 / n) * (yy - y**2 / n))
    return np.where(np.abs(correlation) > 1 - 1e-14, np.nan, correlation)


MEAN = Totals(_build_mean_terms, lambda n, total: total / n)
SD = Totals(_build_moment_terms, lambda n, x, xx: np.sqrt((xx - x**2 / n) / (n - 1)))
CORRELATION = Totals(_build_moment_terms, _combine_correlation)
