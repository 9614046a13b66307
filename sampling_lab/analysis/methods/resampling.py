"""The bootstrap methods, on `helpers.intervals`. Each p-value inverts the method's own interval."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import special

from helpers.engine.adapter import drop_undefined
from helpers.engine.contracts import as_study
from helpers.engine.rowwise import quantile
from helpers.intervals import METHODS, Estimate
from helpers.resampling import bootstrap
from helpers.validation import Array, EstimationError
from sampling_lab.analysis.dataset import Dataset, Layout
from sampling_lab.analysis.design import Design, Fit, Method
from sampling_lab.analysis.inference import LOWER, Inference, build_pivot
from sampling_lab.analysis.methods import jackknife

FORMULA_MIN_TAIL = 1e-12  # a limit function takes 1 - tail, which rounds beyond this
DRAW_BUDGET, MIN_RESAMPLES = 2_000_000, 30  # for "bootstrap-se"
FORMULAS = ("z", "t", "wilson", "newcombe")


def build_estimate(design: Design, n_resamples: int, studentize: bool = False) -> Estimate:
    """The estimate, set up to be resampled in the way that the data was sampled."""
    dataset, estimator = design.dataset, design.statistic.estimator
    assert estimator is not None
    if dataset.is_survey or dataset.table is not None:

        def estimate_rows(rows: Array) -> object:
            resample = dataset.take_rows(rows.astype(np.intp))
            if resample.table is not None:
                return estimator(resample.table)
            samples = design.extract_samples(resample)
            return estimator(*samples) if all(map(len, samples)) else math.nan

        estimate_rows.__name__ = design.statistic.name
        strata, cluster = (
            each.codes if each else None for each in (dataset.strata, dataset.cluster)
        )
        study = as_study(np.arange(dataset.case_count), estimate_rows, None, strata, cluster)
    else:
        samples = design.samples
        is_paired = len(samples) > 1 and not dataset.has_groups
        study = as_study(samples if len(samples) > 1 else samples[0], estimator, is_paired)
    return Estimate(study, n_resamples, design.create_rng(), studentize=studentize)


def compute_min_tail(dataset: Dataset, n_resamples: int) -> float:
    """The smallest one-sided p-value that resampling can justify.

    It is 1 over the number of resamples or, if that is smaller, over the number of ways in which
    a permutation test could rearrange the data.
    """
    size = min(dataset.unit_count, 100)
    arrangements = 2**size
    if dataset.has_groups and not dataset.cluster:
        first, second = (min(group_size, 10**4) for group_size in dataset.sizes)
        arrangements = math.comb(first + second, min(first, second, 30))
    elif dataset.layout in (Layout.RELATION, Layout.REGRESSION) and not dataset.cluster:
        arrangements = math.factorial(size)
    return 1 / min(arrangements, n_resamples + 1)


def fit_named_method(name: str, design: Design) -> Fit:
    """One of `helpers.intervals.METHODS`."""
    if name == "percentile" and design.statistic.simulate and not design.dataset.is_survey:
        assert design.statistic.estimator is not None
        value = float(design.statistic.estimator(*design.samples))
        return fit_resamples(design, value, design.statistic.simulate(design))
    estimate = build_estimate(design, design.n_resamples, studentize=name == "bootstrap-t")
    METHODS[name](estimate, 0.5)  # raises if the method cannot apply at any level

    def compute_limit(tail: float, side: int) -> float:
        try:
            return METHODS[name](estimate, tail if side == LOWER else 1 - tail)
        except EstimationError:
            return side * math.inf

    inference = Inference(estimate.value, estimate.error, compute_limit, min_tail=FORMULA_MIN_TAIL)
    if name in FORMULAS:
        return Fit(inference)
    min_tail = compute_min_tail(design.dataset, design.n_resamples)
    inference = replace(inference, min_tail=min_tail, simulated=estimate.resampled)
    return Fit(inference, notes=_describe_undefined(design.n_resamples, len(estimate.resampled)))


def _describe_undefined(total: int, defined: int) -> tuple[str, ...]:
    note = f"{total - defined:,} of {total:,} resamples had no estimate, and were left out."
    return (note,) if defined < total else ()


def fit_bootstrap_picture(design: Design) -> Fit:
    """A bootstrap distribution to show beside an interval that came from a formula."""
    if design.statistic.simulate:
        return fit_resamples(design, 0, design.statistic.simulate(design))
    return fit_named_method("percentile", design)


def select_methods(*names: str) -> dict[str, Method]:
    return {name: partial(fit_named_method, name) for name in names}


def fit_resamples(design: Design, value: float, resampled: Array) -> Fit:
    """The percentile interval. An undefined resample is left out; an infinite one is kept."""
    ordered = np.sort(drop_undefined(resampled))
    if ordered[0] == ordered[-1] and design.dataset.response.labels is not None:
        raise EstimationError("every resample gives the same estimate.")

    def compute_limit(tail: float, side: int) -> float:
        return quantile(ordered, tail if side == LOWER else 1 - tail)

    error = float(ordered.std(ddof=1)) if np.isfinite(ordered[-1]) else None
    min_tail = compute_min_tail(design.dataset, len(ordered))
    inference = Inference(value, error, compute_limit, min_tail=min_tail, simulated=ordered)
    return Fit(inference, notes=_describe_undefined(len(resampled), len(ordered)))


def _get_degrees_of_freedom(dataset: Dataset) -> float:
    """Those of the whole design, and fewer than the sampled units of the smallest group."""
    if not dataset.is_survey:
        return min(dataset.sizes) - 1
    degrees = jackknife.get_degrees_of_freedom(dataset)
    if dataset.has_groups:
        degrees = min(degrees, jackknife.count_group_units(dataset).min() - 1)
    return float(degrees)


def fit_expanded_percentile(design: Design) -> Fit:
    """Hesterberg's percentile interval: its tails are thinner, as t is wider than z."""
    dataset = design.dataset
    degrees = _get_degrees_of_freedom(dataset)
    fit = fit_named_method("percentile", design)
    percentile = fit.inference
    assert percentile is not None
    # The bootstrap's variance is too small by a factor of (n - 1) / n, in each stratum.
    within_strata = dataset.unit_count / (dataset.unit_count - dataset.stratum_count)
    expansion_factor = math.sqrt(max(within_strata, 1 + 1 / degrees))

    def compute_limit(tail: float, side: int) -> float:
        expanded = special.ndtr(expansion_factor * special.stdtrit(degrees, tail))
        return percentile.limit_function(float(expanded), side)

    resolved = special.stdtr(
        degrees, special.ndtri(1 / (design.n_resamples + 1)) / expansion_factor
    )
    min_tail = max(percentile.min_tail, float(resolved))
    return replace(
        fit, inference=replace(percentile, limit_function=compute_limit, min_tail=min_tail)
    )


def fit_bootstrap_error(design: Design) -> Fit:
    """t with a bootstrap standard error. A large sample gets few resamples, and so few df."""
    max_resamples = max(MIN_RESAMPLES, DRAW_BUDGET // design.dataset.case_count)
    count = min(design.n_resamples, max_resamples)
    estimate = build_estimate(design, count)
    degrees = 1 / (1 / _get_degrees_of_freedom(design.dataset) + 1 / (count - 1))
    estimate.study.require_spread(estimate.error)
    scale = design.statistic.scale
    error = estimate.error * scale.compute_slope(estimate.value)
    note = f"The standard error comes from {count:,} resamples, which t allows for."
    return Fit(build_pivot(estimate.value, error, degrees, scale), notes=(note,))


def simulate_each_group(
    estimator: Callable[[Array], float], compare: Callable[[Array, Array], Array], design: Design
) -> Array:
    """Independent groups can be resampled one at a time, on `estimator`'s fast path."""
    rng = design.create_rng()
    first, second = (
        bootstrap(sample, estimator, n_resamples=design.n_resamples, rng=rng)
        for sample in design.samples
    )
    return compare(first, second)
