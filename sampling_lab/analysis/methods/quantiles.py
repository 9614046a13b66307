"""The sign test, inverted: the number of values below the true quantile is binomial."""

import math
from bisect import bisect_right

import numpy as np
from scipy import special

from helpers.engine import rowwise
from helpers.validation import Array
from sampling_lab.analysis.dataset import Dataset
from sampling_lab.analysis.design import Design, Fit
from sampling_lab.analysis.inference import LOWER, Inference
from sampling_lab.analysis.methods import jackknife

MIN_TAIL = 1e-300  # t's quantile function overflows near 0


def fit_exact(probability: float, design: Design) -> Fit:
    return Fit(_invert_sign_test(np.sort(design.samples[0]), probability))


def fit_effective_size(probability: float, design: Design) -> Fit:
    """For strata or clusters: the sign test on Korn and Graubard's effective sample size."""
    dataset, [sample] = design.dataset, design.samples
    ordered = np.sort(sample)
    # Few units reach a tail, so the design effect there is often underestimated.
    design_effect = max(
        _estimate_design_effect(dataset, np.sign(sample - rowwise.quantile(ordered, each)) / 2)
        for each in {probability, 0.5}
    )
    degrees = jackknife.get_degrees_of_freedom(dataset)
    return Fit(_invert_sign_test(ordered, probability, design_effect, degrees))


def _estimate_design_effect(dataset: Dataset, indicators: Array) -> float:
    """The variance of the mean of `indicators`, over its variance in a simple random sample."""
    n, sizes = dataset.case_count, np.bincount(dataset.case_units)
    deviations = indicators - indicators.mean()
    if not deviations.any():  # the cases in each cluster are then perfectly correlated
        return float(sizes @ sizes / n)
    changes = jackknife.sum_by_unit(dataset, deviations) / (n - sizes)
    variance = jackknife.compute_jackknife_covariance(dataset, changes[:, None]).item()
    # Strata that do not overlap give a variance of 0, so the variance of one case is added.
    design_effect = float((variance + 1 / n**2) * n / deviations.var(ddof=1))
    # Only strata reduce the variance, and only clusters increase it.
    low, high = 0 if dataset.strata else 1, math.inf if dataset.cluster else 1
    return min(max(design_effect, low), high)


def _invert_sign_test(
    ordered: Array, probability: float, design_effect: float = 1, degrees: float | None = None
) -> Inference:
    """Counts are divided by `design_effect`. `degrees` are those of its estimate."""
    n = len(ordered)

    def compute_probability(count: int, side: int) -> float:
        """The probability that at most `count` values lie on `side` of the true quantile."""
        if count == n:
            return 1.0
        opposite = 1 - probability if side == LOWER else probability
        tail = special.betainc((n - count) / design_effect, count / design_effect + 1, opposite)
        if degrees is not None:
            tail = special.stdtr(degrees, special.stdtrit(n - 1, max(tail, MIN_TAIL)))
        return float(tail)

    def compute_limit(tail: float, side: int) -> float:
        rank = bisect_right(range(n), tail, key=lambda count: compute_probability(count, side))
        return float(ordered[rank - 1 if side == LOWER else -rank]) if rank else side * math.inf

    def compute_tail(null: float, side: int) -> float:
        if side == LOWER:
            return compute_probability(int(ordered.searchsorted(null, "right")), side)
        return compute_probability(n - int(ordered.searchsorted(null, "left")), side)

    estimate = rowwise.quantile(ordered, probability)
    error = _estimate_standard_error(ordered - estimate, probability) * math.sqrt(design_effect)
    return Inference(estimate, error, compute_limit, compute_tail)


def _estimate_standard_error(ordered: Array, probability: float) -> float:
    """Maritz and Jarrett's standard error: the bootstrap's, with no resampling."""
    n = len(ordered)
    center, radius = probability * (n + 1), 5 * n**0.5  # other ranks have negligible weight
    start, stop = max(0, int(center - radius)), min(n, int(center + radius) + 1)
    weights = np.diff(special.betainc(center, n + 1 - center, np.arange(start, stop + 1) / n))
    return math.sqrt(np.cov(ordered[start:stop], aweights=weights.clip(0), ddof=0))
