"""F and χ² tests that allow for strata and clusters, from the jackknife's covariance."""

from dataclasses import replace

import numpy as np

from helpers.engine import rowwise
from helpers.validation import Array, EstimationError
from sampling_lab.analysis.dataset import Dataset
from sampling_lab.analysis.design import Design, Fit
from sampling_lab.analysis.inference import FISHER, LINEAR, Inference, build_pivot
from sampling_lab.analysis.methods import jackknife, pairwise, tables
from sampling_lab.analysis.methods.several_groups import build_f_test

MAX_TOTALS = 5_000_000  # units × cells, and cells × cells


def _check_cell_count(dataset: Dataset, cell_count: int) -> None:
    if max(dataset.unit_count, cell_count) * cell_count > MAX_TOTALS:
        raise ValueError(
            f"With strata or cluster, {dataset.unit_count:,} sampled units and {cell_count:,} "
            f"groups or cells are over the limit of {MAX_TOTALS:,} totals. Select fewer groups "
            "with order=, or one label with success=."
        )


def _compare_pairs(design: Design, groups: jackknife.GroupMeans) -> dict[str, Inference]:
    """t for each difference that has a standard error, with Bonferroni's correction."""
    dataset, covariance, rows = design.dataset, groups.covariance, {}
    scale = FISHER if dataset.has_two_outcomes else LINEAR
    pairs = list(pairwise.iterate_pairs(design, range(len(groups.means))))
    for name, first, second in pairs:
        estimate = float(groups.means[first] - groups.means[second])
        variance = covariance[first, first] + covariance[second, second]
        variance -= 2 * covariance[first, second]
        if variance > 1e-12 * covariance.trace():
            error = float(variance**0.5 * scale.compute_slope(estimate))
            degrees = jackknife.get_degrees_of_freedom(dataset)
            pivot = build_pivot(
                estimate, error, groups.limit_degrees([first, second], degrees), scale
            )
            rows[name] = pairwise.apply_bonferroni(pivot, len(pairs))
    return rows


def fit_wald(design: Design) -> Fit:
    """The adjusted Wald F for equal means, with at most the degrees of freedom of Welch's F."""
    dataset = design.dataset
    _check_cell_count(dataset, len(dataset.group_names))
    means, covariance, unit_counts = groups = jackknife.estimate_group_means(dataset)
    count = len(means) - 1
    degrees = jackknife.get_degrees_of_freedom(dataset) - count + 1
    contrasts = np.column_stack([-np.ones(count), np.eye(count)])
    variances, axes = np.linalg.eigh(contrasts @ covariance @ contrasts.T)
    floor = 1e-12 * max(variances[-1], 1e-12 * np.ptp(dataset.response.values) ** 2)
    if degrees < 1 or variances[0] <= floor:
        raise EstimationError(
            f"{dataset.unit_count:,} sampled units are too few, or vary too little, to compare "
            f"{len(means)} groups. Select fewer groups with order=."
        )
    wald = float(((axes.T @ contrasts @ means) ** 2 / variances).sum())
    unit_variances = covariance.diagonal().clip(floor) * unit_counts
    degrees = min(degrees, float(rowwise.welch_f_from_means(means, unit_counts, unit_variances)[1]))
    test = build_f_test("Wald F", wald / count * degrees / (degrees + count - 1), (count, degrees))
    return Fit(omnibus=test, rows=_compare_pairs(design, groups))


def fit_binary_means(design: Design) -> Fit:
    """Means of 0s and 1s are proportions, for which Wald's F rejects too often."""
    dataset = replace(design.dataset, response=replace(design.dataset.response, labels=(0, 1)))
    fit = fit_rao_scott(Design(dataset, design.statistic, design.n_resamples, design.seed))
    return replace(fit, expected=None)


def fit_rao_scott(design: Design) -> Fit:
    """Pearson's χ² over its mean under the design, as an F with Satterthwaite's df."""
    dataset = design.dataset
    observed, expected = tables.tabulate_counts(design)
    _check_cell_count(dataset, observed.size)
    cells = dataset.response.select_labels(expected.columns).codes
    if dataset.has_groups:
        jackknife.count_group_units(dataset)  # refuses a group that occurs in one unit only
        cells += observed.shape[1] * dataset.explanatory[0].codes
    counts = jackknife.sum_by_cell(dataset, cells, observed.size).reshape(-1, *observed.shape)
    null_shares = expected.to_numpy() / dataset.case_count

    def compute_residuals(samples: Array) -> Array:
        """Pearson's residuals over √n, for each table in `samples`."""
        shares, fitted = samples / samples.sum(axis=(1, 2), keepdims=True), null_shares
        if dataset.has_groups:
            fitted = shares.sum(axis=1, keepdims=True) * shares.sum(axis=2, keepdims=True)
        return np.asarray((shares - fitted) / np.sqrt(null_shares)).reshape(len(samples), -1)

    total = counts.sum(axis=0, keepdims=True)
    [residuals] = compute_residuals(total)
    changes = compute_residuals(total - counts) - residuals
    covariance = jackknife.compute_jackknife_covariance(dataset, changes)
    if covariance.trace() < 1e-24:
        raise EstimationError(
            f"every {jackknife.describe_unit(dataset)} gives the same proportions, so there is no "
            "error."
        )
    count = float(covariance.trace() ** 2 / (covariance**2).sum())
    degrees = count, count * jackknife.get_degrees_of_freedom(dataset)
    test = build_f_test("Rao-Scott F", float(residuals @ residuals / covariance.trace()), degrees)
    has_pairs = len(observed) > 2 and dataset.is_binary
    rows = _compare_pairs(design, jackknife.estimate_group_means(dataset)) if has_pairs else {}
    return Fit(omnibus=test, rows=rows, expected=expected)
