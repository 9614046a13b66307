"""Standard errors, and confidence intervals by eight methods.

Each method is a function that returns one limit: the one that should lie above the true value with
probability p. So a 95% interval runs from the limit at p = 0.025 to the limit at p = 0.975.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from helpers import validation
from helpers.engine import loops
from helpers.engine.contracts import as_study
from helpers.engine.rowwise import quantile
from helpers.engine.study import Study
from helpers.engine.survey import Column
from helpers.estimators import mean
from helpers.results import Interval as Interval
from helpers.validation import Array, Data, EstimationError, Estimator, Seed

NORMAL = NormalDist()
SIDES = {"both": "two-sided", "upper": "an upper limit only", "lower": "a lower limit only"}


def confidence_interval(
    data: Data,
    estimator: Estimator = mean,
    *,
    method: str,
    level: float = 0.95,
    side: str = "both",
    n_resamples: int = 10_000,
    paired: bool | None = None,
    strata: Column | None = None,
    cluster: Column | None = None,
    rng: Seed = None,
) -> Interval:
    """Return a confidence interval for the parameter that `estimator` estimates.

    In short, for `method="percentile"`:

        low, high = np.percentile(bootstrap(data, estimator), [2.5, 97.5])

    The other methods are "z", "t", "basic", "bca" and "bootstrap-t", which lesson 08 compares,
    "wilson" for a proportion, and "newcombe" for a difference of two. Each is a few lines: to read
    them all, type `from helpers import intervals` and then `intervals??`.

    `side="upper"` gives only an upper limit and `side="lower"` only a lower one. The other
    arguments are as in `bootstrap`.
    """
    validation.check_choice(method, METHODS, "method")
    validation.check_choice(side, SIDES, "side")
    study, level = as_study(data, estimator, paired, strata, cluster), validation.as_level(level)
    n_resamples = validation.as_count(n_resamples, "n_resamples", at_least=2)
    estimate = Estimate(study, n_resamples, validation.as_rng(rng), method == "bootstrap-t")
    return estimate.interval(method, level, side).with_details(
        design=study.describe_design(),
        statistic=f"{study.adapter.name} = {estimate.value:z.6g}",
        level=f"{100 * level:.6g}%, {SIDES[side]}",
        method=method + estimate.describe_resamples(),
    )


@dataclass
class Estimate:
    """One sample's estimate, and what is known about its error. Each part is computed once."""

    study: Study
    n_resamples: int
    rng: np.random.Generator
    studentize: bool = False  # whether each resample needs a standard error of its own
    used_resamples: int = 0  # how many resamples have been drawn and have an estimate

    def interval(self, method: str, level: float, side: str = "both") -> Interval:
        """Return the interval, cut off at the parameter's bounds, such as ±1 for a correlation."""
        tail = (1 - level) / 2 if side == "both" else 1 - level
        low = -math.inf if side == "upper" else METHODS[method](self, tail)
        high = math.inf if side == "lower" else METHODS[method](self, 1 - tail)
        minimum, maximum = self.study.bounds
        return Interval(min(max(low, minimum), maximum), max(min(high, maximum), minimum))

    def describe_resamples(self) -> str:
        omitted = self.n_resamples - self.used_resamples
        note = f" ({omitted:,} more had no estimate)" if omitted else ""
        return f", from {self.used_resamples:,} resamples{note}" if self.used_resamples else ""

    @property
    def value(self) -> float:
        return self.study.estimate

    @cached_property
    def resampled(self) -> Array:
        """The bootstrap distribution, sorted."""
        if self.studentize:
            return np.sort(self._resampled_with_errors[0])
        estimates = loops.bootstrap(self.study, self.n_resamples, self.rng)
        self.used_resamples = len(estimates)
        return np.sort(estimates)

    @cached_property
    def _resampled_with_errors(self) -> tuple[Array, Array]:
        estimates, errors = loops.bootstrap_with_errors(self.study, self.n_resamples, self.rng)
        self.used_resamples = len(estimates)
        return estimates, errors

    def percentile(self, p: float) -> float:
        """Return the value with a proportion `p` of the bootstrap distribution below it."""
        self.study.require_spread(self.resampled[-1] - self.resampled[0], ties_allowed=True)
        return quantile(self.resampled, p)

    @cached_property
    def error(self) -> float:
        """The standard error: by a formula such as s/√n if there is one, else by the bootstrap."""
        if formula := self.study.get_error_formula():
            return float(formula(*self.study.groups))
        return float(loops.compute_bootstrap_error(self.study, self.resampled))

    @cached_property
    def robust_error(self) -> float:
        """The same kind of standard error as bootstrap-t gives to each resample."""
        formula = self.study.get_error_formula(robust=True)
        return float(formula(*self.study.groups)) if formula else self.error

    @cached_property
    def t_values(self) -> Array:
        """How far each resample's estimate is from the sample's, in its own standard errors."""
        estimates, errors = self._resampled_with_errors
        differences = estimates - self.value
        differences[(errors == 0) & (np.abs(differences) <= self.study.tie_margin(estimates))] = 0
        with np.errstate(divide="ignore"):
            return np.sort(np.divide(differences, errors, out=differences, where=differences != 0))

    @cached_property
    def fraction_below(self) -> float:
        """The fraction of the bootstrap distribution below the estimate. A tie counts as half."""
        margin = self.study.tie_margin(self.resampled[[0, -1]])
        below = self.resampled.searchsorted(self.value - margin)
        not_above = self.resampled.searchsorted(self.value + margin, "right")
        return float((below + not_above) / 2 / len(self.resampled))

    @cached_property
    def acceleration(self) -> float:
        """BCa's measure of skew, from how the estimate changes as each value is left out."""
        cubes = squares = 0.0
        for estimates in filter(len, loops.jackknife(self.study)):
            changes = estimates - estimates[0]
            influence = (changes.mean() - changes) * (1 - 1 / len(changes))
            cubes += (influence * influence * influence).sum()
            squares += (influence * influence).sum()
        return float(cubes / (6 * squares**1.5)) if cubes else 0.0  # tied medians do not change


def z(estimate: Estimate, p: float) -> float:
    """The estimate plus a normal quantile times the standard error."""
    study, error = estimate.study, estimate.error
    study.require_spread(error)
    if study.is_proportion:  # the textbook's √(p(1 - p)/n)
        error = math.sqrt(sum(x.mean() * (1 - x.mean()) / len(x) for x in study.groups))
    return estimate.value + NORMAL.inv_cdf(p) * error


def t(estimate: Estimate, p: float) -> float:
    """As for `z`, but with Student's t, which allows for the standard error being estimated."""
    from scipy.special import stdtrit  # the t distribution's quantiles, which are slow to import

    estimate.study.require_spread(estimate.error)
    return estimate.value + float(stdtrit(estimate.study.degrees_of_freedom, p)) * estimate.error


def percentile(estimate: Estimate, p: float) -> float:
    """A percentile of the bootstrap distribution."""
    return estimate.percentile(p)


def basic(estimate: Estimate, p: float) -> float:
    """The reverse-shift: take the bootstrap's error on the other side, and subtract it."""
    error = estimate.percentile(1 - p) - estimate.value
    return estimate.value - error


def bca(estimate: Estimate, p: float) -> float:
    """A percentile of the bootstrap distribution, moved to allow for bias and skew."""
    if estimate.resampled[-1] - estimate.resampled[0] <= estimate.study.rounding_error:
        return estimate.percentile(p)
    if 0 < estimate.fraction_below < 1:
        bias, skew = NORMAL.inv_cdf(estimate.fraction_below), estimate.acceleration
        shifted = bias + NORMAL.inv_cdf(p)
        if skew * shifted < 1:
            return estimate.percentile(NORMAL.cdf(bias + shifted / (1 - skew * shifted)))
    raise EstimationError(
        f"method='bca' cannot apply: {estimate.fraction_below:.2%} of the resamples' estimates are "
        "below the sample's own. Try more resamples, a lower level, or method='percentile'."
    )


def bootstrap_t(estimate: Estimate, p: float) -> float:
    """The reverse-shift of t: the resamples' own t values replace Student's distribution."""
    limit = estimate.value - quantile(estimate.t_values, 1 - p) * estimate.robust_error
    estimate.study.require_spread(estimate.robust_error)
    if math.isinf(limit) and math.isinf(estimate.study.bounds[limit > 0]):
        raise EstimationError(
            "method='bootstrap-t' cannot apply: it divides by each resample's standard error, and "
            "too many of those are zero because of repeated values. Try 't' or 'percentile'."
        )
    return limit


def wilson(estimate: Estimate, p: float) -> float:
    """The true proportion from which the observed one differs by exactly z standard errors."""
    estimate.study.require_proportions(1)
    return compute_wilson_limit(estimate.value, estimate.study.size, p)


def newcombe(estimate: Estimate, p: float) -> float:
    """For a difference of proportions: each one's Wilson margin, combined as errors are."""
    estimate.study.require_proportions(2)
    first, second = estimate.study.groups
    first_margin = compute_wilson_limit(mean(first), len(first), p) - mean(first)
    second_margin = compute_wilson_limit(mean(second), len(second), 1 - p) - mean(second)
    return estimate.value + math.copysign(math.hypot(first_margin, second_margin), p - 0.5)


def compute_wilson_limit(observed: float, n: int, p: float) -> float:
    """Return the root of (limit - observed)² = z² × limit × (1 - limit) / n."""
    z = NORMAL.inv_cdf(p)
    margin = z * math.sqrt(observed * (1 - observed) / n + z**2 / (4 * n**2))
    limit = (observed + z**2 / (2 * n) + margin) / (1 + z**2 / n)
    return round(limit, 15) + 0.0  # so that no successes give exactly 0


METHODS: dict[str, Callable[[Estimate, float], float]] = {
    "z": z,
    "t": t,
    "percentile": percentile,
    "basic": basic,
    "bca": bca,
    "bootstrap-t": bootstrap_t,
    "wilson": wilson,
    "newcombe": newcombe,
}
