"""What an interval or a test returns: a tuple of numbers that displays what was done."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from helpers.validation import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BIN_COUNT = 50
MAX_PLOTTED_QUANTILE = 0.999


class _Described:
    """Adds `details`, such as the design and the method, to a tuple."""

    details: Mapping[str, str] = MappingProxyType({})

    def with_details(self, **details: str) -> Self:
        self.details = {**self.details, **details}
        return self

    def _format_summary(self, headline: str) -> str:
        rows = [f"  {name + ':':<11}{text}" for name, text in self.details.items() if text]
        return "\n".join([headline, *rows])


class _Limits(NamedTuple):
    low: float
    high: float


class Interval(_Described, _Limits):
    """The two limits of an interval. `f"{interval:.1f}"` gives text such as '51.5 to 66.2'."""

    def __contains__(self, value: object) -> bool:
        return bool(self.low <= value <= self.high)  # type: ignore[operator]

    def __format__(self, spec: str) -> str:
        return f"{self.low:{spec}} to {self.high:{spec}}"

    def __repr__(self) -> str:
        # Four significant digits, or more if the limits would look the same.
        digits = next(
            (d for d in range(4, 17) if f"{self.low:.{d - 2}g}" != f"{self.high:.{d - 2}g}"), 17
        )
        low, high = (_format_number(limit, digits) for limit in self)
        return self._format_summary(f"Interval: {low} to {high}")


class _Outcome(NamedTuple):
    observed: float
    p_value: float
    null: Array


class TestResult(_Described, _Outcome):
    """The statistic of the real data, its p-value, and the statistics simulated under the null."""

    __test__ = False  # pytest would collect a class with this name
    tails: tuple[float, float] = (-np.inf, np.inf)  # values beyond these count towards p
    is_bound = False  # no simulated statistic was as extreme, so p is only an upper bound

    def __repr__(self) -> str:
        return self._format_summary(f"Test: {self._format_outcome()}")

    def plot(self, ax: Axes | None = None) -> None:
        """Show the null distribution, with the observed value and the tail that gives p."""
        from helpers import plots  # matplotlib is slow to import

        figure, panel = plots.figure() if ax is None else (None, ax)
        finite = self.null[np.isfinite(self.null)]
        # A heavy tail, as of t with 1 degree of freedom, would flatten the rest.
        low, high = np.quantile(
            finite, [1 - MAX_PLOTTED_QUANTILE, MAX_PLOTTED_QUANTILE], method="nearest"
        )
        limits = min(low, self.observed), max(high, self.observed)
        plots.axis(panel, "Null distribution", self.details.get("statistic", "statistic"))
        width = (max(high - low, (limits[1] - limits[0]) / 100) or 1) / BIN_COUNT
        # A discrete statistic needs an odd number of its steps in each bin, to avoid aliasing.
        gaps = np.diff(np.sort(finite))
        step = float(gaps[gaps > 1e-3 * width].min(initial=10 * width))
        width, tails = (
            step * (round(width / step) | 1),
            (self.tails[0] + step / 2, self.tails[1] - step / 2),
        )
        plots.histogram(panel, finite.clip(*limits), width=width, tails=tails)
        plots.mark(panel, self.observed, f"observed {_format_number(self.observed)}")
        if figure:
            tail = self.details.get("tail", "")
            plots.show(figure, f"The null distribution: {self._format_outcome()} ({tail}).")

    def _format_outcome(self) -> str:
        relation = "≤" if self.is_bound else "="
        return f"observed {_format_number(self.observed)}, p {relation} {self.p_value:.3g}"


def _format_number(value: float, digits: int = 4) -> str:
    """Round to `digits` significant digits, but keep the whole integer part."""
    return f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e17 else f"{value:z.{digits}g}"
