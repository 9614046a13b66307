"""Translate a declared step into inputs that the page provides."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sampling_lab.site.recording.plan import Point
from sampling_lab.site.recording.space import Space
from sampling_lab.site.recording.stops import format_value
from sampling_lab.steps import Action, Step, perform_action


@dataclass(frozen=True)
class PageAction:
    """The page's equivalent of one `Action`: `values` to set, or a `button` to press `times` times.

    `point` is the result. `has_expectation` is whether the step's answer relies on its caption.
    """

    point: Point
    values: Point = field(default_factory=dict)
    button: str = ""
    times: int = 1
    has_expectation: bool = False


def translate_step(step: Step, number: int, space: Space) -> list[PageAction]:
    """Return one `PageAction` for each action. An input that the page lacks becomes a preset."""
    inputs = [replace(action, expect=()) for action in step.actions]
    point, script, preset_end = space.initial_point, [], 0
    space.reset_explorer()
    for index, action in enumerate(inputs):
        previous_values = space.explorer.values
        previous_digest = space.explorer.state.compute_digest()
        perform_action(action, space.explorer)
        values = space.explorer.values
        changes: Point = {
            name: values[name] for name in space.controls if values[name] != previous_values[name]
        }
        collector = space.plan.collector
        has_new_state = space.explorer.state.compute_digest() != previous_digest
        is_explained = not has_new_state or bool(collector and collector.control in changes)

        page_action: PageAction | None
        if index < preset_end or action == Action():
            page_action = PageAction(point)
        elif label := _find_preset(inputs[index:], space):
            preset_end = index + len(space.preset_actions[label])
            page_action = _set_values(point, {space.presets.control: label}, space)
        elif action.set:
            page_action = _set_values(point, {name: values[name] for name in action.set}, space)
        elif action.press:
            page_action = _press_button(point, action, changes if is_explained else None, space)
        else:
            page_action = _set_values(point, changes, space) if changes and is_explained else None
        if page_action is None:
            label = _add_preset(space.get_preset_actions(point), action, number, space)
            page_action = _set_values(point, {space.presets.control: label}, space)
        point = page_action.point
        script.append(replace(page_action, has_expectation=bool(step.actions[index].expect)))
    return script


def _set_values(point: Point, values: Point, space: Space) -> PageAction:
    return PageAction(space.change_values(point, values), values)


def _press_button(
    point: Point, action: Action, changes: Point | None, space: Space
) -> PageAction | None:
    """Return None if the button's effect is neither declared nor only the control `changes`."""
    counter, collector, button = space.plan.counter, space.plan.collector, action.press
    if button == "Reset":
        point = space.initial_point
    elif counter and button in counter.increments:
        point = space.add_count(point, counter.increments[button] * action.times)
    elif collector and button == collector.collect_button:
        point = point | space.collected_range
    elif changes is not None:
        point = space.change_values(point, changes)
    else:
        return None
    return PageAction(point, button=button, times=action.times)


def _find_preset(inputs: Sequence[Action], space: Space) -> str | None:
    """Return the label of the longest preset with which `inputs` begins."""
    presets = space.preset_actions
    labels = [label for label in presets if tuple(inputs[: len(presets[label])]) == presets[label]]
    return max(labels, key=lambda label: len(presets[label]), default=None)


def _add_preset(earlier: tuple[Action, ...], action: Action, number: int, space: Space) -> str:
    """Add a preset for `action` after `earlier`, and return its label."""
    controls = space.explorer.controls
    settings = [
        f"{controls[name].description} {format_value(controls[name], value)}"
        for name, value in action.set.items()
    ]
    label = f"step {number}: {', '.join(settings) or action.press or f'input {len(earlier) + 1}'}"
    space.preset_actions[label] = (*earlier, action)
    return label
