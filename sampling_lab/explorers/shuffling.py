"""Lessons 07 and 11: a permutation test of two groups, one shuffle at a time."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from helpers import dmeans, plots
from helpers.engine import indices
from helpers.engine.contracts import as_permutation_study, has_direction
from helpers.plots import marks, scales
from helpers.validation import Array, Estimator, as_groups, format_count, is_binary
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import SAMPLE_COUNT
from sampling_lab.explorers.shared.replays import Replay
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.explorers.stepping import (
    AnimationState,
    build_step_figure,
    convert_heights,
    draw_estimate,
)
from sampling_lab.widgets import LiveFigure, memoize_job

ROW_HEIGHTS = (0.76, 0.24)  # of the two groups, as fractions of the panel
# The colour role and the marker of a value depend on its observed group.
GROUP_STYLES = (("sample", "o"), ("prior", "s"))
MARKERS_PER_LINE = 50
MAX_MARKERS_PER_GROUP = 150


def shuffling_steps(
    first: ArrayLike,
    second: ArrayLike,
    estimator: Estimator = dmeans,
    *,
    names: tuple[str, str] = ("first", "second"),
    unit: str = "",
    rng: Rng = None,
) -> LiveFigure:
    """Animate shuffling two groups, and count the shuffles that reach the observed estimate.

    Only the tail on the observed estimate's side is counted. 1s are filled and 0s are hollow.
    """
    study, animation = as_permutation_study((first, second), estimator), AnimationState()
    if isinstance(names, str) or len(names) != 2:
        raise ValueError(
            f"names must hold a name for each group, as in ('treated', 'control'), not {names!r}."
        )
    rows = GroupRows(as_groups((first, second)), names, unit)
    replay = Replay(len(rows.pooled), as_seed(rng), shuffles=True)
    observed_layout = rows.compute_layout(np.arange(len(rows.pooled)))
    compute_estimates = memoize_job(lambda: replay.compute_estimates(study, SAMPLE_COUNT))
    is_directional, name = has_direction(study), scales.truncate_text(study.adapter.name, 24)
    axis_label = f"{scales.truncate_text(unit, 50)}: {name}" if unit else name

    def draw_frame(top: Axes, middle: Axes, bottom: Axes) -> str:
        all_estimates, observed = compute_estimates(), study.estimate
        estimate = all_estimates[
            animation.register_estimates(bottom, all_estimates[: animation.count])
        ]
        completed, format_number = (
            animation.get_completed(all_estimates),
            panel_plots.make_formatter(all_estimates),
        )
        rows.draw_labels(top, "The observed groups", rows.legend, rows.pooled)
        rows.draw_markers(top, observed_layout)

        permutation = replay.get_indices(animation.index)
        note = f"{name} {format_number(estimate)}" if animation.stage >= 2 else ""
        rows.draw_labels(middle, f"Shuffle {animation.index + 1:,}", note, rows.pooled[permutation])
        xs, heights, is_visible = rows.compute_layout(permutation)
        xs = animation.interpolate(observed_layout.xs, xs, 0)
        heights = animation.interpolate(
            convert_heights(top, observed_layout.heights, middle), heights, 0
        )
        rows.draw_markers(middle, MarkerLayout(xs, heights, is_visible))

        tolerance = study.tie_margin(all_estimates)
        if observed >= all_estimates.mean() or not is_directional:
            tail, direction = (observed - tolerance, np.inf), "or more"
        else:
            tail, direction = (-np.inf, observed + tolerance), "or less"
        tail_count = int(((tail[0] <= completed) & (completed <= tail[1])).sum())
        tail_text = (
            f"{format_number(observed)} {direction}: "
            f"{tail_count:,} of {len(completed):,} ({tail_count / len(completed):.2%})"
        )
        limits = scales.compute_limits(all_estimates, observed, steps=10)
        title = format_count(len(completed), "shuffle")
        plots.axis(bottom, title, axis_label, "count", note=tail_text, xlim=limits)
        _draw_null_distribution(bottom, all_estimates, completed, tail)
        plots.mark(bottom, observed, f"observed {format_number(observed)}")
        draw_estimate(
            middle,
            bottom,
            animation,
            xs[is_visible],
            heights[is_visible],
            estimate,
            rows.marker_size,
        )
        return (
            f"Shuffle {animation.index + 1:,} {rows.describe_shuffle(permutation)}. It has {name} "
            f"{format_number(estimate)}, and the observed groups have {format_number(observed)}. "
            f"The shuffles so far average {format_number(completed.mean())}. "
            f"Shuffles that give {tail_text}."
        )

    return build_step_figure(draw_frame, {}, animation, "shuffle", left=0.17)


class MarkerLayout(NamedTuple):
    """The position and the visibility of each pooled value's marker."""

    xs: Array
    heights: Array
    is_visible: NDArray[np.bool_]


class GroupRows:
    """Draws two groups, one above the other: on a number line or, for 0s and 1s, in a grid."""

    def __init__(self, groups: tuple[Array, ...], names: tuple[str, str], unit: str) -> None:
        first, second = groups
        self.pooled, self._first_size = np.concatenate([first, second]), len(first)
        self._names = [scales.truncate_text(str(name), 13) for name in names]
        self._is_binary = is_binary(self.pooled)
        max_size = max(len(first), len(second))
        self._stride = math.ceil(max_size / MAX_MARKERS_PER_GROUP)
        self.legend = scales.truncate_text(unit, 30)
        if self._is_binary:
            self._limits, self.marker_size = (0.0, MARKERS_PER_LINE - 1.0), 8.0
            self.legend = f"filled: {self.legend or 1}"
        else:
            self._limits = scales.compute_limits(self.pooled, steps=20)
            self.marker_size = panel_plots.get_dot_size(max_size)
        if self._stride > 1:
            self.legend += f" (1 in {self._stride} shown)"

    def compute_layout(self, permutation: indices.Indices) -> MarkerLayout:
        """Lay out the markers with the start of `permutation` as the first group."""
        xs, heights = self.pooled.copy(), np.empty(len(permutation))
        is_visible = np.empty(len(permutation), bool)
        for group, row in zip(np.split(permutation, [self._first_size]), ROW_HEIGHTS, strict=True):
            members = group[np.argsort(-self.pooled[group], kind="stable")]
            slots, remainders = np.divmod(np.arange(len(members)), self._stride)
            is_visible[members] = remainders == 0
            if self._is_binary:
                lines, xs[members] = np.divmod(slots, MARKERS_PER_LINE)
                heights[members] = row - 0.15 * (lines - lines.max() / 2)
            else:
                heights[members] = plots.strip_heights(len(members), row - 0.15, row + 0.15)[slots]
        return MarkerLayout(xs, heights, is_visible)

    def describe_shuffle(self, permutation: indices.Indices) -> str:
        """Return a verb phrase that says how `permutation` changes the groups."""
        if self._is_binary:
            first, second = map(_format_successes, self._split_groups(self.pooled[permutation]))
            return f"gives {self._names[0]} {first} and {self._names[1]} {second}"
        unchanged_count = np.sum(permutation[: self._first_size] < self._first_size)
        return (
            f"leaves {unchanged_count:,} of the {self._first_size:,} {self._names[0]} values in "
            "their own group"
        )

    def draw_labels(self, ax: Axes, title: str, note: str, values: Array) -> None:
        plots.axis(ax, title, note=note, xlim=self._limits)
        ax.xaxis.set_visible(not self._is_binary)
        ax.spines["bottom"].set_visible(not self._is_binary)
        plots.segments(ax, self._limits[:1], self._limits[1:], 0.5, "faint", thickness=1)
        groups = self._split_groups(values)
        for name, group, row in zip(self._names, groups, ROW_HEIGHTS, strict=True):
            labels = {row: name}
            if self._is_binary:
                labels = {row + 0.11: name, row - 0.11: _format_successes(group)}
            for height, label in labels.items():
                marks.text(ax, -0.01, height, label, ax.transAxes, ha="right", va="center")

    def draw_markers(self, ax: Axes, layout: MarkerLayout) -> None:
        group_indices = np.arange(len(self.pooled)) >= self._first_size
        is_hollow = self._is_binary & (self.pooled == 0)
        for group_index, (role, marker) in enumerate(GROUP_STYLES):
            for hollow, size in [(False, self.marker_size), (True, self.marker_size - 1)]:
                mask = layout.is_visible & (group_indices == group_index) & (is_hollow == hollow)
                xs, heights = layout.xs[mask], layout.heights[mask]
                plots.dots(ax, xs, role, height=heights, size=size, shape=marker, hollow=hollow)

    def _split_groups(self, values: Array) -> list[Array]:
        return np.split(values, [self._first_size])


def _format_successes(group: Array) -> str:
    return f"{group.sum():,.0f} of {len(group):,}"


def _draw_null_distribution(
    ax: Axes, all_estimates: Array, completed: Array, tail: scales.Limits
) -> None:
    """Draw `completed` as one bar per distinct estimate if there are few, else as a histogram."""
    axis_width = np.ptp(ax.get_xlim())
    tolerance = 1e-6 * axis_width
    distinct = np.unique(np.round(all_estimates / tolerance)) * tolerance
    if 1 < len(distinct) <= 40 and (spacing := np.diff(distinct).min()) > np.ptp(distinct) / 100:
        bar_indices = distinct.searchsorted(completed - tolerance)
        counts = np.bincount(bar_indices, minlength=len(distinct)).astype(float)
        in_tail = (tail[0] - tolerance <= distinct) & (distinct <= tail[1] + tolerance)
        width = min(0.8 * spacing, axis_width / 20)
        plots.bars(ax, distinct[~in_tail], counts[~in_tail], width=width)
        plots.bars(ax, distinct[in_tail], counts[in_tail], "likelihood", width=width)
    else:
        width = scales.compute_bin_width(all_estimates, ax.get_xlim(), 60)
        area = len(completed) * width
        _, counts = plots.histogram(ax, completed, width=width, shade=tail, area=area)
    ax.set_ylim(0, scales.round_step(max(5, 1.3 * counts.max())))
