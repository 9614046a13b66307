"""Keep every mark visible, by expanding fixed axis limits that would exclude a value."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.plots.scales import Limits

HEADROOM = 1.4  # space above the tallest bar, for labels
OVERFLOW_POINTS = 13  # marks are not clipped, so they are visible this far into the margin


def include_points(ax: Axes, xs: ArrayLike, ys: ArrayLike | None = None) -> None:
    """Widen the panel's limits to hold a new mark."""
    ax.update_datalim([(x, 0) for x in _get_finite_range(xs)], updatey=False)
    if ax.get_autoscalex_on():
        ax.autoscale_view(scaley=False)
    if ys is not None:
        ax.update_datalim([(0, y) for y in _get_finite_range(ys)], updatex=False)
        low, high = min(0, ax.dataLim.y0), max(0, HEADROOM * ax.dataLim.y1)
        if ax.get_autoscaley_on() and low < high and ax.get_ylim() != (low, high):
            ax.set_ylim(low, high, auto=None)
    expand_limits(ax)


def expand_limits(ax: Axes) -> None:
    """Widen any fixed limits that exclude a mark."""
    if ax.get_xscale() == "linear" and (limits := _get_required_limits(ax, 0, OVERFLOW_POINTS)):
        ax.set_xbound(*limits)
    if ax.get_yscale() == "linear" and (limits := _get_required_limits(ax, 1, OVERFLOW_POINTS)):
        ax.set_ybound(*limits)


def describe_clipping(panels: Iterable[Axes]) -> str:
    """A sentence for a figure in which matplotlib's own methods have drawn beyond the limits."""
    for ax in panels:
        is_clipped = any(mark.get_clip_on() for mark in [*ax.patches, *ax.lines, *ax.collections])
        overflow_points = 0.01 if is_clipped else OVERFLOW_POINTS
        if _get_required_limits(ax, 0, overflow_points) or _get_required_limits(
            ax, 1, overflow_points
        ):
            return " Part of what was drawn lies beyond the axes."
    return ""


def _get_required_limits(ax: Axes, axis_index: int, overflow_points: float) -> Limits | None:
    """Limits that contain every mark, if the fixed ones do not. `axis_index` is 0 for x."""
    if (ax.get_autoscalex_on(), ax.get_autoscaley_on())[axis_index]:
        return None
    low, high = sorted(ax.viewLim.get_points()[:, axis_index])
    first, last = ax.dataLim.get_points()[:, axis_index]
    tolerance = (high - low) * overflow_points * ax.figure.dpi / 72 / ax.bbox.size[axis_index]
    if low - tolerance <= first and last <= high + tolerance:
        return None
    margin = 0.02 * (max(high, last) - min(low, first))
    return (first - margin if first < low else low, last + margin if last > high else high)


def _get_finite_range(values: ArrayLike) -> list[float]:
    """The least and the greatest of the finite values, if there are any."""
    numbers = np.asarray(values, float)
    finite = numbers[np.isfinite(numbers)]
    return [finite.min(), finite.max()] if finite.size else []
