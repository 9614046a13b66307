"""Record an explorer, and build the index with which its page looks up frames."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict, cast

from sampling_lab.site.recording.plan import COUNT, HIGHEST, LOWEST, PRESET, Plan, Point
from sampling_lab.site.recording.points import list_points
from sampling_lab.site.recording.rendering import ANIMATION_STRIDE, PointRenderer, RecordedFrame
from sampling_lab.site.recording.scripts import PageAction, translate_step
from sampling_lab.site.recording.space import Space
from sampling_lab.site.recording.stops import (
    ControlKind,
    format_value,
    get_control_kind,
    list_values,
)
from sampling_lab.steps import Step
from sampling_lab.widgets import LiveFigure
from sampling_lab.widgets.playback import FRAME_MILLISECONDS

type StopIndices = dict[int, int]  # by dimension index


class Dimension(TypedDict):
    """One coordinate of the points. The kinds "count", "lowest" and "highest" have no control."""

    label: str
    kind: ControlKind | Literal["selection", "count", "lowest", "highest"]
    stops: list[str]
    selectable: list[int]  # the stops that its control offers; only a button reaches the others
    source: NotRequired[int]  # the slider that "lowest" or "highest" follows


class Button(TypedDict, total=False):
    """The effect of a button."""

    set: StopIndices
    increment: int  # of the count
    sweep: tuple[int, int]  # a dimension, and the stop to which it advances
    targets: list[int]  # the resulting frame, for each frame
    command: Literal["pause", "reset"]


class ScriptAction(TypedDict):
    set: StopIndices
    button: str
    times: int
    hasExpectation: bool


class Index(TypedDict):
    """The frame with index i is at `points[i]`. The frames of the animations follow those."""

    dimensions: list[Dimension]
    points: list[list[int]]
    initialFrame: int
    buttons: dict[str, Button]
    animations: dict[int, list[int]]  # by the frame at which each one ends
    animationDelay: int
    scripts: list[list[ScriptAction]]


@dataclass(frozen=True)
class Recording:
    index: Index
    frames: list[RecordedFrame]


def record_explorer(explorer: LiveFigure, plan: Plan, steps: Sequence[Step] = ()) -> Recording:
    """Record the frames that `plan` declares, and every frame that one of `steps` displays."""
    with explorer.preserve_sketch():
        space = Space(explorer, plan)
        scripts = [translate_step(step, number, space) for number, step in enumerate(steps, 1)]
        return _Recorder(space, scripts).record_frames()


class _Recorder:
    def __init__(self, space: Space, scripts: list[list[PageAction]]) -> None:
        self._space, self._scripts, self._renderer = space, scripts, PointRenderer(space)
        self._names = list(space.initial_point)
        self._selectable = self._deduplicate_points(
            list_points(space, [action for script in scripts for action in script])
        )
        self._setter_buttons = self._list_setter_buttons()
        points = [
            target
            for button in self._setter_buttons
            for target in self._renderer.press_button(button, self._selectable)
        ]
        points = self._deduplicate_points([*self._selectable, *points])
        self._stops = {name: self._list_stops(name, points) for name in self._names}
        self._points = sorted(points, key=self._get_sort_key)
        self._frame_indices = {self._get_key(point): i for i, point in enumerate(self._points)}

    def record_frames(self) -> Recording:
        frames = list(map(self._renderer.render_point, self._points))
        animations: dict[int, list[int]] = {}
        if counter := self._space.plan.counter:
            button = min(counter.increments, key=counter.increments.__getitem__)
            for frame_index, point in enumerate(self._points):
                is_plain = not self._space.get_preset_actions(point)
                if is_plain and point[COUNT] in counter.animated_counts:
                    start = len(frames)
                    frames += self._renderer.render_animation(point, button)
                    animations[frame_index] = list(range(start, len(frames)))
        buttons = {name: self._describe_button(name) for name in self._space.explorer.actions}
        index = Index(
            dimensions=list(map(self._describe_dimension, self._names)),
            points=[list(self._get_stop_indices(point).values()) for point in self._points],
            initialFrame=self._frame_indices[self._get_key(self._space.initial_point)],
            buttons={name: button for name, button in buttons.items() if button},
            animations=animations,
            animationDelay=ANIMATION_STRIDE * FRAME_MILLISECONDS,
            scripts=[list(map(self._describe_action, script)) for script in self._scripts],
        )
        return Recording(index, frames)

    def _get_key(self, point: Point) -> tuple[Hashable, ...]:
        return tuple(point[name] for name in self._names)

    def _deduplicate_points(self, points: Iterable[Point]) -> list[Point]:
        return list({self._get_key(point): point for point in points}.values())

    def _get_stop_indices(self, values: Point) -> StopIndices:
        return {
            index: self._stops[name].index(values[name])
            for index, name in enumerate(self._names)
            if name in values
        }

    def _get_sort_key(self, point: Point) -> list[int]:
        """Vary menus slowest, to reuse simulations, and the first slider or the count fastest."""
        controls = self._space.controls
        sliders = [name for name in controls if get_control_kind(controls[name]) == "slider"]
        fastest = [COUNT] if self._space.plan.counter else sliders[:1]
        names = sorted(self._names, key=lambda name: (name in fastest, name in sliders))
        return [self._stops[name].index(point[name]) for name in names]

    def _list_setter_buttons(self) -> list[str]:
        """Return the undeclared buttons that change controls and leave the state as it is."""
        space, explorer, buttons = self._space, self._space.explorer, []
        for button in explorer.actions if space.controls else ():
            space.reset_explorer()
            digest = explorer.state.compute_digest()
            explorer.press(button)
            is_instant = "wait" not in explorer.view.frame
            is_setter = explorer.values != explorer.initial_values
            if is_instant and is_setter and explorer.state.compute_digest() == digest:
                buttons.append(button)
        space.reset_explorer()
        return buttons

    def _list_stops(self, name: str, points: Sequence[Point]) -> list[Hashable]:
        """Return the values that the coordinate `name` has in `points`, in their display order."""
        space, values = self._space, {point[name] for point in points}
        control = space.controls.get(name)
        if name in (LOWEST, HIGHEST) and space.plan.collector:
            return self._list_stops(space.plan.collector.control, points)
        if name == COUNT or (control is not None and get_control_kind(control) == "slider"):
            return [*sorted(cast(set[float], values))]
        options = [space.presets.initial_label] if control is None else list_values(control)
        return [
            value for value in dict.fromkeys([*options, *space.preset_actions]) if value in values
        ]

    def _describe_dimension(self, name: str) -> Dimension:
        space, stops = self._space, self._stops[name]
        offered = {point[name] for point in self._selectable}
        selectable = [index for index, value in enumerate(stops) if value in offered]
        dimension = Dimension(
            label="", kind="count", stops=[*map(str, stops)], selectable=selectable
        )
        if name in space.controls:
            control = space.controls[name]
            dimension["label"], dimension["kind"] = control.description, get_control_kind(control)
            dimension["stops"] = [format_value(control, value) for value in stops]
        elif name == PRESET:
            dimension["label"] = space.presets.label
            dimension["kind"] = "selection" if space.presets.is_selection else "menu"
        elif name != COUNT and space.plan.collector:
            dimension["kind"] = "lowest" if name == LOWEST else "highest"
            dimension["source"] = self._names.index(space.plan.collector.control)
        return dimension

    def _describe_button(self, name: str) -> Button:
        """Return an empty description for a button whose effect is not recorded."""
        space, counter = self._space, self._space.plan.counter
        collector = space.plan.collector
        cleared = self._get_stop_indices(space.get_cleared_selection())
        if name in ("Pause", "Reset"):
            return Button(command="pause" if name == "Pause" else "reset")
        if label := space.find_preset_button(name):
            return Button(set=self._get_stop_indices({space.presets.control: label}))
        if counter and name in counter.increments:
            return Button(increment=counter.increments[name], set=cleared)
        if counter and name == counter.play_button:
            [end] = self._get_stop_indices({COUNT: self._stops[COUNT][-1]}).items()
            return Button(sweep=end, set=cleared)
        if collector and name == collector.collect_button:
            return Button(set=self._get_stop_indices(space.collected_range))
        if collector and name == collector.sweep_button:
            [end_value] = space.collected_range.values()
            [end] = self._get_stop_indices({collector.control: end_value}).items()
            return Button(sweep=end)
        if name in self._setter_buttons:
            keys = map(self._get_key, self._renderer.press_button(name, self._points))
            return Button(targets=[self._frame_indices.get(key, i) for i, key in enumerate(keys)])
        return Button()

    def _describe_action(self, action: PageAction) -> ScriptAction:
        return ScriptAction(
            set=self._get_stop_indices(action.values),
            button=action.button,
            times=action.times,
            hasExpectation=action.has_expectation,
        )
