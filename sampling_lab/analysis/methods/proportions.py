"""Formulas for one proportion, two independent ones, and paired ones."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from helpers.validation import Array, EstimationError
from sampling_lab.analysis.design import SMALL_SAMPLE, Design, Fit
from sampling_lab.analysis.inference import (
    FISHER,
    LINEAR,
    LOG,
    LOWER,
    UPPER,
    Inference,
    Scale,
    TextbookTest,
    build_pivot,
    build_textbook_test,
    invert_test,
)


class Proportion(NamedTuple):
    successes: int
    n: int

    @property
    def value(self) -> float:
        return self.successes / self.n

    @property
    def variance(self) -> float:
        return self.value * (1 - self.value) / self.n


class Score(NamedTuple):
    """How far the data is from a null value, with the variance that this null value implies."""

    difference: float
    variance: float
    half_step: float  # the continuity correction


def get_proportions(design: Design) -> list[Proportion]:
    return [Proportion(int(sample.sum()), len(sample)) for sample in design.dataset.samples]


def fit_exact(design: Design) -> Fit:
    """Clopper and Pearson's interval: the binomial test, inverted."""
    [proportion] = get_proportions(design)
    counts = {LOWER: proportion.successes, UPPER: proportion.n - proportion.successes}

    def compute_limit(tail: float, side: int) -> float:
        limit = special.betaincinv(counts[side], counts[-side] + 1, tail) if counts[side] else 0
        return float(limit if side == LOWER else 1 - limit)

    def compute_tail(null: float, side: int) -> float:
        probability = null if side == LOWER else 1 - null
        return (
            float(special.betainc(counts[side], counts[-side] + 1, probability))
            if counts[side]
            else 1
        )

    return Fit(Inference(proportion.value, proportion.variance**0.5, compute_limit, compute_tail))


def fit_z(design: Design) -> Fit:
    [proportion] = get_proportions(design)
    return Fit(build_pivot(proportion.value, proportion.variance**0.5))


def compute_z_test(design: Design, null: float, alternative: str) -> TextbookTest:
    [proportion] = get_proportions(design)
    value = (proportion.value - null) / math.sqrt(null * (1 - null) / proportion.n)
    return build_textbook_test(value, None, alternative, "SE from the null proportion")


def simulate_proportions(design: Design) -> list[Array]:
    """The bootstrap distribution of each group's proportion, which is binomial."""
    rng = design.create_rng()
    return [
        rng.binomial(group.n, group.value, design.n_resamples) / group.n
        for group in get_proportions(design)
    ]


def _invert_score(
    estimate: float,
    error: float | None,
    compute_score: Callable[[float], Score],
    scale: Scale,
    size: int,
) -> Inference:
    """The score test, inverted. It has a continuity correction if `size` is small."""

    def compute_tail(null: float, side: int) -> float:
        score = compute_score(null)
        distance = side * score.difference + (score.half_step if size < SMALL_SAMPLE else 0)
        return float(special.ndtr(distance / math.sqrt(max(score.variance, 1e-24))))

    return invert_test(estimate, error, compute_tail, scale)


def _score_difference(first: Proportion, second: Proportion, null: float) -> Score:
    """The most likely proportions that differ by `null` are the root of a cubic."""
    ratio = second.n / first.n
    a = 1 + ratio
    b = -(a + first.value + ratio * second.value + null * (ratio + 2)) / (3 * a)
    c = (null**2 + null * (2 * first.value + a) + first.value + ratio * second.value) / a
    d = -first.value * null * (1 + null) / a
    radius = math.sqrt(max(b**2 - c / 3, 1e-100))
    cosine = max(-1, min(1, (b**3 - b * c / 2 + d / 2) / radius**3))
    p1 = 2 * radius * math.cos((math.pi + math.acos(cosine)) / 3) - b
    p1 = min(max(p1, null, 0), 1 + null, 1)
    p2 = p1 - null
    variance = p1 * (1 - p1) / first.n + p2 * (1 - p2) / second.n
    return Score(first.value - second.value - null, variance, (1 / first.n + 1 / second.n) / 2)


def _score_ratio(first: Proportion, second: Proportion, null: float) -> Score:
    total = first.successes + second.successes
    b = null * (first.n + second.successes) + first.successes + second.n
    p2 = 2 * total / (b + math.sqrt(max(0, b**2 - 4 * (first.n + second.n) * null * total)))
    p1, p2 = min(null * p2, 1), min(p2, 1)
    variance = p1 * (1 - p1) / first.n + null**2 * p2 * (1 - p2) / second.n
    return Score(first.value - null * second.value, variance, (1 / first.n + null / second.n) / 2)


def _score_odds_ratio(first: Proportion, second: Proportion, null: float) -> Score:
    if null > 1:  # the quadratic below is numerically stable up to 1
        score = _score_odds_ratio(second, first, 1 / null)
        return score._replace(difference=-score.difference)
    total = first.successes + second.successes
    b, c = second.n - total + null * (first.n + total), null * first.n * total
    root = math.sqrt(b**2 + 4 * (1 - null) * c)
    expected = 2 * c / (b + root) if b > 0 else (root - b) / (2 * (1 - null))
    cells = expected, first.n - expected, total - expected, second.n - total + expected
    return Score(first.successes - expected, 1 / sum(1 / max(cell, 1e-9) for cell in cells), 0.5)


class Contrast(NamedTuple):
    """A comparison of two proportions: `transform(first) - transform(second)` on its own scale."""

    compare: Callable[[Array, Array], Array]
    compute_slope: Callable[[float], float]  # the derivative of that transform
    compute_score: Callable[[Proportion, Proportion, float], Score]
    scale: Scale

    def estimate(self, first: Array | float, second: Array | float) -> Array:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.compare(np.asarray(first), np.asarray(second))

    def compute_error(self, groups: list[Proportion]) -> float:
        """The standard error of a difference, or of a ratio's logarithm. It may be infinite."""
        try:
            return math.hypot(*(self.compute_slope(g.value) * g.variance**0.5 for g in groups))
        except ZeroDivisionError:
            return math.inf

    def infer_by_score(self, first: Proportion, second: Proportion) -> Inference:
        """Miettinen and Nurminen's interval."""
        estimate = float(self.estimate(first.value, second.value))
        if math.isnan(estimate):
            raise EstimationError("every case has the same outcome, so the ratio is undefined.")
        error = self.compute_error([first, second]) * (estimate if self.scale is LOG else 1)
        total = first.n + second.n

        def compute_score(null: float) -> Score:
            score = self.compute_score(first, second, null)
            return score._replace(variance=score.variance * total / (total - 1))

        finite_error = error if math.isfinite(error) else None
        return _invert_score(
            estimate, finite_error, compute_score, self.scale, min(first.n, second.n)
        )

    def fit_score(self, design: Design) -> Fit:
        return Fit(self.infer_by_score(*get_proportions(design)))

    def fit_z(self, design: Design) -> Fit:
        groups = get_proportions(design)
        estimate = float(self.estimate(*(group.value for group in groups)))
        scale = LOG if self.scale is LOG else LINEAR
        return Fit(build_pivot(estimate, self.compute_error(groups), scale=scale))

    def simulate(self, design: Design) -> Array:
        return self.estimate(*simulate_proportions(design))

    def compute_z_test(self, design: Design, null: float, alternative: str) -> TextbookTest | None:
        first, second = groups = get_proportions(design)
        if null == (1 if self.scale is LOG else 0):
            score = _score_ratio(first, second, 1)
            difference, error, formula = score.difference, score.variance**0.5, "pooled SE"
        else:
            estimate = float(self.estimate(first.value, second.value))
            error, formula = self.compute_error(groups), "unpooled SE"
            is_log = self.scale is LOG and error < math.inf
            difference = math.log(estimate / null) if is_log else estimate - null
        if not 0 < error < math.inf:
            return None
        return build_textbook_test(difference / error, None, alternative, formula)


DIFFERENCE = Contrast(np.subtract, lambda _: 1.0, _score_difference, FISHER)
RELATIVE_RISK = Contrast(np.divide, lambda p: 1 / p, _score_ratio, LOG)
ODDS_RATIO = Contrast(
    lambda first, second: first * (1 - second) / (second * (1 - first)),
    lambda p: 1 / (p * (1 - p)),
    _score_odds_ratio,
    LOG,
)


def fit_fisher_exact(design: Design) -> Fit:
    """Fisher's exact test, inverted for the odds ratio. Two-sided, it doubles the smaller tail."""
    first, second = get_proportions(design)
    approximate, total = (
        ODDS_RATIO.infer_by_score(first, second),
        first.successes + second.successes,
    )
    counts = np.arange(max(0, total - second.n), min(total, first.n) + 1)
    cells = np.array([counts, first.n - counts, total - counts, second.n - total + counts])
    log_weights = -special.gammaln(cells + 1).sum(axis=0)

    def compute_tail(null: float, side: int) -> float:
        probabilities = special.softmax(log_weights + counts * math.log(null))
        return float(probabilities[side * counts <= side * first.successes].sum())

    return Fit(invert_test(approximate.estimate, approximate.standard_error, compute_tail, LOG))


def _count_changes(design: Design) -> tuple[int, int, int]:
    """The pairs with a success in only the first, those with one in only the second, and all."""
    [differences] = design.samples
    return int((differences > 0).sum()), int((differences < 0).sum()), len(differences)


def fit_paired_score(design: Design) -> Fit:
    """Tango's interval. At a null of 0 its test is McNemar's."""
    gains, losses, n = _count_changes(design)

    def compute_score(null: float) -> Score:
        b = (2 * n - gains + losses) * null - gains - losses
        loss_rate = (math.sqrt(max(0, b**2 + 8 * n * losses * null * (1 - null))) - b) / (4 * n)
        return Score(gains - losses - n * null, n * (2 * loss_rate + null * (1 - null)), 1)

    error = math.sqrt(gains + losses - (gains - losses) ** 2 / n) / n
    return Fit(_invert_score((gains - losses) / n, error, compute_score, FISHER, n))


def compute_mcnemar_test(design: Design, null: float, alternative: str) -> TextbookTest | None:
    gains, losses, _ = _count_changes(design)
    if null or not gains + losses:
        return None
    formula = f"McNemar's test of {gains:,} against {losses:,} changed pairs"
    return build_textbook_test(
        (gains - losses) / (gains + losses) ** 0.5, None, alternative, formula
    )


def simulate_paired(design: Design) -> Array:
    gains, losses, n = _count_changes(design)
    probabilities = np.array([gains, losses, n - gains - losses]) / n
    counts = design.create_rng().multinomial(n, probabilities, design.n_resamples)
    return np.asarray((counts[:, 0] - counts[:, 1]) / n)
