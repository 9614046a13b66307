"""Expand a plan into the points to record."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from typing import cast

from sampling_lab.site.recording.plan import COUNT, HIGHEST, LOWEST, PRESET, Grid, Point
from sampling_lab.site.recording.scripts import PageAction
from sampling_lab.site.recording.space import Space
from sampling_lab.site.recording.stops import choose_grid, spread_values

DEFAULT_FRAME_COUNT = 200
SLOW_FRAME_COUNT = 24  # for an explorer that is too slow to prefetch


def list_points(space: Space, actions: Sequence[PageAction]) -> list[Point]:
    """Return the points of the plan and of the steps' `actions`. Some may be repeated."""
    step_points = [space.initial_point, *(action.point for action in actions)]
    frame_count = DEFAULT_FRAME_COUNT if space.explorer.view.prefetches else SLOW_FRAME_COUNT
    grids = space.plan.grids or [choose_grid(space.controls, frame_count)]
    points = [point for grid in grids for point in _expand_grid(grid, space, step_points)]
    if space.plan.collector:
        points = list(_add_collected_ranges(points, space.plan.collector.control, space))
    if counter := space.plan.counter:
        points = [point | {COUNT: count} for point in points for count in counter.counts]
        series_points = [
            *(space.initial_point | settings for settings in ({}, *counter.series_settings)),
            *(action.point for action in actions if action.button in counter.increments),
        ]
        counts = range(counter.series_length)
        points += [point | {COUNT: count} for point in series_points for count in counts]
    if space.presets.is_selection and space.plan.presets:
        variations: list[Point] = [{COUNT: count} for count in space.presets.counts]
        points += [
            point | {PRESET: label} | variation
            for point in step_points
            for label in space.presets.actions
            for variation in (variations if counter else [{}])
        ]
    return [*points, *step_points]


def _expand_grid(grid: Grid, space: Space, step_points: Sequence[Point]) -> Iterator[Point]:
    axes: dict[str, list[Hashable]] = {}
    for name, stops in grid.items():
        values = spread_values(space.controls[name], stops) if isinstance(stops, int) else stops
        axes[name] = [*values, *(point[name] for point in step_points)]
    if not space.presets.is_selection:
        name = space.presets.control
        axes[name] = [*axes.get(name, [space.initial_point[name]]), *space.presets.actions]
    for combination in product(*map(dict.fromkeys, axes.values())):
        yield space.change_values(space.initial_point, dict(zip(axes, combination, strict=True)))


def _add_collected_ranges(points: Sequence[Point], control: str, space: Space) -> Iterator[Point]:
    """Add the full range to every point, and every partial range at the initial settings."""
    values = cast(set[float], {point[control] for point in points})
    for point in points:
        yield from (point, point | space.collected_range)
        if point == space.change_values(space.initial_point, {control: point[control]}):
            lowest, highest = point.get(LOWEST), point.get(HIGHEST)
            ranges = {
                LOWEST: [x for x in values if isinstance(lowest, int | float) and x <= lowest],
                HIGHEST: [x for x in values if isinstance(highest, int | float) and x >= highest],
            }
            for ends in product(*(ranges[name] for name in space.collected_range)):
                yield point | dict(zip(space.collected_range, ends, strict=True))
