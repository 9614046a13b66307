"""Make an explorer draw the frame at a point."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import cast

from sampling_lab.site.pictures import split_elements
from sampling_lab.site.recording.plan import COUNT, Point
from sampling_lab.site.recording.space import Space
from sampling_lab.steps import perform_action
from sampling_lab.widgets import LiveFigure
from sampling_lab.widgets.state import Snapshot

ANIMATION_STRIDE = 3  # one frame in this many is recorded


@dataclass(frozen=True)
class RecordedFrame:
    """The SVG elements of a picture, its caption, and any HTML report below it."""

    elements: tuple[str, ...]
    caption: str
    report: str = ""


def capture_frame(explorer: LiveFigure) -> RecordedFrame:
    """Return the frame that `explorer` displays."""
    frame = explorer.view.frame
    back = () if frame.get("error") else split_elements(explorer.view.back)
    return RecordedFrame((*back, *split_elements(frame["front"])), frame["text"])


class PointRenderer:
    def __init__(self, space: Space) -> None:
        self._space, self._explorer = space, space.explorer
        self._states: dict[tuple[Hashable, ...], Snapshot] = {}

    def render_point(self, point: Point) -> RecordedFrame:
        space, explorer = self._space, self._explorer
        actions = space.get_preset_actions(point)
        state = self._get_state(point)
        with explorer.batch_changes(blocking=True):
            explorer.state.restore(state)
            explorer.set_controls(self._get_control_values(point))
            if not space.presets.is_selection:
                for action in actions:
                    perform_action(action, explorer)
        explorer.run_until_idle()
        if space.presets.is_selection:  # a selection refers to the picture that was just drawn
            for action in actions:
                perform_action(action, explorer)
        return capture_frame(explorer)

    def render_animation(self, point: Point, button: str) -> Iterator[RecordedFrame]:
        """Yield the frames between the previous count and `point`, as `button` animates them."""
        self.render_point(point | {COUNT: cast(int, point[COUNT]) - 1})
        for _ in islice(self._explorer.actions[button]() or (), 0, None, ANIMATION_STRIDE):
            yield capture_frame(self._explorer.set())

    def press_button(self, button: str, points: list[Point]) -> list[Point]:
        """Return the control values that a press of `button` gives at each of `points`."""
        explorer, results = self._explorer, []
        with explorer.batch_changes(blocking=True):
            for point in points:
                explorer.set_controls(self._get_control_values(point))
                explorer.press(button)
                results.append(self._space.change_values(point, explorer.values))
        return results

    def _get_control_values(self, point: Point) -> Point:
        values = {name: point[name] for name in self._space.controls}
        if self._space.get_preset_actions(point):  # the preset's actions set its own menu
            values.pop(self._space.presets.control, None)
        return values

    def _get_state(self, point: Point) -> Snapshot:
        """Return the explorer's state after the draws and the slider movements of `point`."""
        space, explorer, plan = self._space, self._explorer, self._space.plan
        key = (point.get(COUNT), *(point[name] for name in space.collected_range))
        if key in self._states:
            return self._states[key]
        if plan.collector:
            space.reset_explorer()
            for name in space.collected_range:
                explorer.set(**{plan.collector.control: point[name]})
        else:
            explorer.state.restore(space.initial_state)
        if plan.counter:
            remainder = cast(int, point[COUNT])
            increments = plan.counter.increments
            for button in sorted(increments, key=increments.__getitem__, reverse=True):
                press_count, remainder = divmod(remainder, increments[button])
                for _ in range(press_count):
                    list(explorer.actions[button]() or ())
        return self._states.setdefault(key, explorer.state.snapshot())
