"""Formulas for means, SDs and correlations."""

import math

import numpy as np
from scipy import special

from helpers.engine import rowwise
from helpers.validation import EstimationError
from sampling_lab.analysis.design import Design, Fit
from sampling_lab.analysis.inference import (
    FISHER,
    LOG,
    LOWER,
    SIDES,
    Inference,
    TextbookTest,
    build_pivot,
    build_textbook_test,
)
from sampling_lab.analysis.summary import SummaryStatistics

type Summaries = tuple[SummaryStatistics, ...]


def compute_welch_error(summaries: Summaries, weights: tuple[float, ...]) -> tuple[float, float]:
    """The standard error of a weighted sum of independent means, and its degrees of freedom."""
    sizes, variances = np.array([(each.n, each.variance_of_mean) for each in summaries], float).T
    variances *= np.square(weights[: len(summaries)])
    if not variances.any():
        raise EstimationError("the SD is 0, so there is no standard error.")
    degrees = rowwise.welch_df_from_variances(variances, sizes)
    return math.sqrt(variances.sum()), summaries[0].n - 1 if len(summaries) == 1 else degrees


def compute_pooled_variance(summaries: Summaries) -> tuple[float, int]:
    """The variance within groups, and its degrees of freedom."""
    degrees = sum(summary.n - 1 for summary in summaries)
    return sum((summary.n - 1) * summary.sd**2 for summary in summaries) / degrees, degrees


def _subtract_means(summaries: Summaries) -> float:
    """One mean, or the first minus the second."""
    return summaries[0].mean - sum(summary.mean for summary in summaries[1:])


def fit_t(design: Design) -> Fit:
    error, degrees = compute_welch_error(design.summaries, (1, -1))
    return Fit(build_pivot(_subtract_means(design.summaries), error, degrees))


def fit_z(design: Design) -> Fit:
    error, _ = compute_welch_error(design.summaries, (1, -1))
    return Fit(build_pivot(_subtract_means(design.summaries), error))


def fit_pooled_t(design: Design) -> Fit:
    variance, degrees = compute_pooled_variance(design.summaries)
    error = math.sqrt(variance * sum(1 / summary.n for summary in design.summaries))
    return Fit(build_pivot(_subtract_means(design.summaries), error, degrees))


def compute_t_test(design: Design, null: float, alternative: str) -> TextbookTest:
    error, degrees = compute_welch_error(design.summaries, (1, -1))
    value = (_subtract_means(design.summaries) - null) / error
    formula = "Welch's unpooled SE" if len(design.summaries) > 1 else "SE = s/√n"
    return build_textbook_test(value, degrees, alternative, formula)


def fit_ratio_of_means(design: Design) -> Fit:
    """Welch's t for the logarithm of the ratio, by the delta method."""
    first, second = design.summaries
    error, degrees = compute_welch_error(design.summaries, (1 / first.mean, -1 / second.mean))
    return Fit(build_pivot(first.mean / second.mean, error, degrees, LOG))


def fit_bonett(design: Design) -> Fit:
    """Bonett's interval for log SD, with t in place of z and the kurtosis about the median."""
    [sample], [summary] = design.samples, design.summaries
    if (n := summary.n) < 4:
        raise EstimationError(f"it needs at least 4 values, not {n}.")
    squares = ((sample - np.median(sample)) / summary.sd) ** 2
    kurtosis = n * (squares @ squares) / (n - 1) ** 2
    correction = n / (n - 2)
    error = correction * math.sqrt((kurtosis - (n - 3) / n) / (n - 1)) / 2
    return Fit(build_pivot(summary.sd, error, n - 1, LOG, shift=math.log(correction) / 2))


def fit_chi_square_sd(design: Design) -> Fit:
    """(n - 1) s² / σ² follows χ², if the population is normal."""
    [summary] = design.summaries
    degrees = summary.n - 1
    if not (squares := degrees * summary.sd**2):
        raise EstimationError("the SD is 0, so there is no interval.")

    def compute_limit(tail: float, side: int) -> float:
        invert = special.gammainccinv if side == LOWER else special.gammaincinv
        return math.sqrt(squares / (2 * invert(degrees / 2, tail)))

    def compute_tail(null: float, side: int) -> float:
        return float(
            (special.chdtrc if side == LOWER else special.chdtr)(degrees, squares / null**2)
        )

    error = summary.sd / math.sqrt(2 * degrees)
    return Fit(
        Inference(summary.sd, error, compute_limit, compute_tail, degrees_of_freedom=degrees)
    )


def compute_sd_test(design: Design, null: float, alternative: str) -> TextbookTest:
    [summary] = design.summaries
    degrees, value = summary.n - 1, (summary.n - 1) * (summary.sd / null) ** 2
    tails = [
        (special.chdtrc if side == LOWER else special.chdtr)(degrees, value)
        for side in SIDES[alternative]
    ]
    return TextbookTest("χ²", value, degrees, float(len(tails) * min(tails)), "(n − 1)s²/σ²")


def fit_fisher_z(design: Design) -> Fit:
    if (n := design.dataset.case_count) < 4:
        raise EstimationError(f"it needs at least 4 pairs, not {n}.")
    estimate = float(rowwise.correlation(*design.samples))
    if abs(estimate) > 1 - 1e-14:
        raise EstimationError("the points lie on one line, so there is no standard error.")
    return Fit(build_pivot(estimate, 1 / math.sqrt(n - 3), scale=FISHER))


def compute_correlation_test(design: Design, null: float, alternative: str) -> TextbookTest:
    n, r = design.dataset.case_count, float(rowwise.correlation(*design.samples))
    if null:
        value = (math.atanh(r) - math.atanh(null)) * math.sqrt(n - 3)
        return build_textbook_test(value, None, alternative, "Fisher's transformation")
    value = r * math.sqrt((n - 2) / (1 - r**2))
    return build_textbook_test(value, n - 2, alternative, "r√(n − 2)/√(1 − r²)")
