"""The coordinates of an explorer's frames, and how controls and buttons change them."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import cast

from sampling_lab.site.recording.plan import COUNT, HIGHEST, LOWEST, PRESET, Plan, Point, Presets
from sampling_lab.site.recording.stops import list_values
from sampling_lab.steps import Action
from sampling_lab.widgets import LiveFigure

EXAMPLE_PRESETS = Presets("Example", "none", {}, is_selection=True)


class Space:
    """The points at which `explorer` can be recorded."""

    def __init__(self, explorer: LiveFigure, plan: Plan) -> None:
        self.explorer, self.plan = explorer, plan
        self.controls = explorer.controls
        presets = plan.presets or EXAMPLE_PRESETS
        self.preset_actions = {label: tuple(actions) for label, actions in presets.actions.items()}
        self.presets = replace(presets, actions=self.preset_actions)
        self.initial_state = explorer.state.snapshot()
        self.initial_point: Point = {name: explorer.initial_values[name] for name in self.controls}
        if presets.control == PRESET:
            self.initial_point[PRESET] = presets.initial_label
        if plan.counter:
            self.initial_point[COUNT] = 0
        self.collected_range = self._find_collected_range()
        if plan.collector:
            initial_value = self.initial_point[plan.collector.control]
            self.initial_point |= dict.fromkeys(self.collected_range, initial_value)

    def reset_explorer(self) -> None:
        """Restore the initial state and control values, and wait for the picture."""
        with self.explorer.batch_changes(blocking=True):
            self.explorer.press("Reset")
        self.explorer.set()

    def change_values(self, point: Point, values: Mapping[str, Hashable]) -> Point:
        """Return `point` with `values`, and with any collected range extended to include them."""
        point = {**point, **values}
        if collector := self.plan.collector:
            for name in self.collected_range:
                extend = min if name == LOWEST else max
                point[name] = extend(cast(list[float], [point[name], point[collector.control]]))
        return point

    def add_count(self, point: Point, increment: int) -> Point:
        """Return `point` after new draws, which clear any selection."""
        counter = self.plan.counter
        count = cast(int, point[COUNT]) + increment
        if counter and counter.play_button:  # the histogram has a capacity
            count = min(count, max(counter.counts))
        return point | self.get_cleared_selection() | {COUNT: count}

    def get_cleared_selection(self) -> Point:
        return {PRESET: self.presets.initial_label} if self.presets.is_selection else {}

    def get_preset_actions(self, point: Point) -> tuple[Action, ...]:
        return self.preset_actions.get(str(point[self.presets.control]), ())

    def find_preset_button(self, button: str) -> str | None:
        """Return the label of the preset that consists of one press of `button`."""
        actions = (Action(press=button),)
        return next((label for label, own in self.preset_actions.items() if own == actions), None)

    def _find_collected_range(self) -> Point:
        """Return the collecting slider's end in each direction in which it changes the state."""
        if not self.plan.collector:
            return {}
        name, explorer = self.plan.collector.control, self.explorer
        values = list_values(self.controls[name])
        ends: Point = {LOWEST: values[0], HIGHEST: values[-1]}
        digests = [explorer.state.compute_digest()]
        digests += [explorer.set(**{name: end}).state.compute_digest() for end in ends.values()]
        self.reset_explorer()
        return {
            coordinate: ends[coordinate]
            for coordinate, (before, after) in zip(ends, pairwise(digests), strict=True)
            if before != after
        }
