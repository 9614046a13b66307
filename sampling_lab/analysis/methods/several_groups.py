"""Several means: one test of them all, and family-wise comparisons of each pair."""

from functools import partial

import numpy as np
from scipy import special

from helpers.engine import rowwise
from helpers.testing import permutation_test
from helpers.validation import Array, EstimationError
from sampling_lab.analysis.design import Design, Fit
from sampling_lab.analysis.inference import OmnibusTest, TextbookTest
from sampling_lab.analysis.methods import pairwise
from sampling_lab.analysis.methods.numbers import compute_pooled_variance


def _compute_f_density(degrees: tuple[float, float], values: Array) -> Array:
    a, b = degrees[0] / 2, degrees[1] / 2
    shares = a * values / (a * values + b)
    return np.asarray(
        np.exp(a * np.log(shares) + b * np.log1p(-shares) - special.betaln(a, b)) / values
    )


def build_f_test(name: str, value: float, degrees: tuple[float, float]) -> OmnibusTest:
    p_value = float(special.fdtrc(*degrees, value))
    density = partial(_compute_f_density, degrees)
    return OmnibusTest(name, value, p_value, compute_density=density, degrees_of_freedom=degrees)


def _get_columns(design: Design) -> tuple[Array, Array, Array]:
    sizes, means, sds = np.array([(g.n, g.mean, g.sd) for g in design.summaries], float).T
    return sizes, means - means[0], sds


def _compute_f(design: Design) -> OmnibusTest:
    sizes, means, _ = _get_columns(design)
    within, degrees = compute_pooled_variance(design.summaries)
    if not within:
        raise EstimationError("no group varies, so there is no F.")
    value = rowwise.f_from_means(means, sizes, np.asarray(within * degrees))
    return build_f_test("F", float(value), (len(sizes) - 1, degrees))


def compute_f_test(design: Design, _null: float, _alternative: str) -> TextbookTest:
    test = _compute_f(design)
    formula = "one-way ANOVA, for equal SDs"
    return TextbookTest("F", test.observed, test.degrees_of_freedom, test.p_value, formula)


def _compute_welch_f(design: Design) -> OmnibusTest:
    sizes, means, sds = _get_columns(design)
    if not sds.all():
        raise EstimationError(
            f"the group {design.dataset.group_names[int(sds.argmin())]!r} is constant, and Welch's "
            "F divides by its variance. Select the other groups with order=."
        )
    value, degrees = rowwise.welch_f_from_means(means, sizes, sds**2)
    return build_f_test("Welch's F", float(value), (len(sizes) - 1, float(degrees)))


def fit_welch(design: Design) -> Fit:
    return Fit(
        omnibus=_compute_welch_f(design), rows=pairwise.compare_means(design, is_pooled=False)
    )


def fit_permutation(design: Design) -> Fit:
    """Welch's F, with its null distribution from shuffled labels."""
    _compute_f(design)  # raises if no group varies
    result = permutation_test(design.samples, n_resamples=design.n_resamples, rng=design.seed)
    name = result.details["statistic"]
    return Fit(
        omnibus=OmnibusTest(name, *result), rows=pairwise.compare_means(design, is_pooled=False)
    )


def fit_anova(design: Design) -> Fit:
    return Fit(omnibus=_compute_f(design), rows=pairwise.compare_means(design, is_pooled=True))
