"""The interval and the p-value of one parameter, both read from one confidence-limit function.

`side` is LOWER or UPPER. `tail` is the probability that the limit on that side excludes the true
value. A one-sided p-value is the smallest `tail` whose limit excludes the null value.
"""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from helpers.validation import Array, EstimationError

LOWER, UPPER = -1, 1
SIDES = {"two-sided": (LOWER, UPPER), "greater": (LOWER,), "less": (UPPER,)}

type Bounds = tuple[float, float]
type SideFunction = Callable[[float, int], float]

UNBOUNDED: Bounds = (-math.inf, math.inf)


class Scale(NamedTuple):
    """An increasing map from a parameter's range onto the whole line."""

    transform: np.ufunc
    invert: np.ufunc
    compute_slope: Callable[[float], float]  # the derivative of `transform`
    bounds: Bounds


LINEAR = Scale(np.positive, np.positive, lambda _: 1.0, UNBOUNDED)
LOG = Scale(np.log, np.exp, lambda value: 1 / value, (0, math.inf))
LOGIT = Scale(special.logit, special.expit, lambda value: 1 / (value * (1 - value)), (0, 1))
FISHER = Scale(np.arctanh, np.tanh, lambda value: 1 / (1 - value**2), (-1, 1))


@dataclass(frozen=True)
class Inference:
    """What one method says about one parameter."""

    estimate: float
    standard_error: float | None
    limit_function: SideFunction  # (tail, side) -> limit
    tail_function: SideFunction | None = None  # its inverse, (null, side) -> tail, if known
    min_tail: float = sys.float_info.min  # the smallest tail that the method resolves
    degrees_of_freedom: float | None = None
    simulated: Array | None = None  # the bootstrap distribution, if the method has one

    def compute_interval(self, level: float, alternative: str, bounds: Bounds) -> Bounds:
        sides = SIDES[alternative]
        tail = (1 - level) / len(sides)
        low, high = (
            self.limit_function(tail, side) if side in sides else side * math.inf
            for side in (LOWER, UPPER)
        )
        return min(max(low, bounds[0]), bounds[1]), min(max(high, bounds[0]), bounds[1])

    def compute_p_value(self, null: float, level: float, alternative: str) -> float:
        """The p-value. It is at most 1 - `level` exactly when the interval excludes `null`."""
        sides = SIDES[alternative]
        tails = [self._compute_tail(null, side, (1 - level) / len(sides)) for side in sides]
        return min(1.0, len(sides) * min(tails))

    def _excludes_null(self, null: float, tail: float, side: int) -> bool:
        return side * null > side * self.limit_function(tail, side)

    def _compute_tail(self, null: float, side: int, interval_tail: float) -> float:
        if self.tail_function is None:
            return self._search_tail(null, side, interval_tail)
        tail = max(self.tail_function(null, side), self.min_tail)
        if math.isclose(tail, interval_tail, rel_tol=1e-6):  # rounding error could flip the result
            if self._excludes_null(null, interval_tail, side):
                return min(tail, interval_tail)
            return max(tail, math.nextafter(interval_tail, 1))
        return tail

    def _search_tail(self, null: float, side: int, interval_tail: float) -> float:
        """Bisection, starting from the interval's own tail so that the two cannot disagree."""
        if self._excludes_null(null, interval_tail, side):
            low, high = self.min_tail, interval_tail
            if self._excludes_null(null, low, side):
                return low
        else:
            low, high = interval_tail, 1 - self.min_tail
            if not self._excludes_null(null, high, side):
                return 1.0
        while high > low * (1 + 1e-9):
            middle = math.sqrt(low * high)
            low, high = (low, middle) if self._excludes_null(null, middle, side) else (middle, high)
        return high


def build_pivot(
    estimate: float,
    error: float,
    degrees_of_freedom: float | None = None,
    scale: Scale = LINEAR,
    shift: float = 0,
) -> Inference:
    """Estimate ± multiplier × `error` on `scale`: t, or z without `degrees_of_freedom`.

    `error` and `shift`, a bias correction, are in the units of `scale`.
    """
    if not (scale.bounds[0] < estimate < scale.bounds[1] and 0 < error < math.inf):
        raise EstimationError(
            f"the estimate is {estimate:g} and its standard error is {error:g}, so there is no "
            "interval: the values vary too little."
        )
    center = float(scale.transform(estimate)) + shift
    degrees = math.inf if degrees_of_freedom is None else degrees_of_freedom

    def compute_limit(tail: float, side: int) -> float:
        with np.errstate(over="ignore"):
            return float(scale.invert(center - side * special.stdtrit(degrees, tail) * error))

    def compute_tail(null: float, side: int) -> float:
        return float(special.stdtr(degrees, side * (center - scale.transform(null)) / error))

    standard_error = error / scale.compute_slope(estimate)
    return Inference(
        estimate, standard_error, compute_limit, compute_tail, degrees_of_freedom=degrees_of_freedom
    )


def find_root(function: Callable[[float], float], low: float, high: float) -> float:
    from scipy.optimize import brentq  # slow to import, and most methods have closed forms

    return float(brentq(function, low, high, xtol=1e-14, maxiter=500))


def invert_test(
    estimate: float, error: float | None, compute_tail: SideFunction, scale: Scale
) -> Inference:
    """The limits that a one-sided test implies. `compute_tail` must be monotone in its null."""
    max_position = 10 if scale is FISHER else 25  # beyond this, a limit is the parameter's bound

    def compute_limit(tail: float, side: int) -> float:
        def compute_excess(position: float) -> float:
            return compute_tail(float(scale.invert(position)), side) - tail

        if compute_excess(side * max_position) >= 0:
            return scale.bounds[side == UPPER]
        if compute_excess(-side * max_position) <= 0:
            return scale.bounds[side != UPPER]
        return float(scale.invert(find_root(compute_excess, -max_position, max_position)))

    return Inference(estimate, error, compute_limit, compute_tail)


class OmnibusTest(NamedTuple):
    """A test with no interval: its statistic, p-value and null distribution."""

    name: str
    observed: float
    p_value: float
    null: Array | None = None  # simulated values of the statistic
    compute_density: Callable[[Array], Array] | None = None  # or its theoretical density
    degrees_of_freedom: float | tuple[float, float] | None = None


class TextbookTest(NamedTuple):
    """The statistic that a hand calculation gives, with the p-value from its own table."""

    name: str
    value: float
    degrees_of_freedom: float | tuple[float, float] | None
    p_value: float
    formula: str = ""


def build_textbook_test(
    value: float, degrees_of_freedom: float | None, alternative: str, formula: str
) -> TextbookTest:
    """A t statistic, or z without `degrees_of_freedom`."""
    degrees = math.inf if degrees_of_freedom is None else degrees_of_freedom
    tails = [float(special.stdtr(degrees, side * value)) for side in SIDES[alternative]]
    name = "z" if degrees_of_freedom is None else "t"
    return TextbookTest(name, value, degrees_of_freedom, len(tails) * min(tails), formula)
