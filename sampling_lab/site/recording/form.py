"""Record the `your_data` form. Its menus depend on one another, so they have no grid."""

from collections.abc import Sequence
from dataclasses import replace

from sampling_lab.explorers.data_form.explorer import YourData
from sampling_lab.site.recording.recorder import Button, Dimension, Index, Recording, ScriptAction
from sampling_lab.site.recording.rendering import RecordedFrame, capture_frame
from sampling_lab.site.recording.stops import format_value
from sampling_lab.steps import Action, Step, perform_action

HIDDEN = ""  # the stop of a control that the form does not display

type Labels = tuple[str, ...]  # the readout of each recorded control


def record_form(form: YourData, steps: Sequence[Step]) -> Recording:
    """Record the controls that `steps` set, with a frame after each single change."""
    set_names = {name for step in steps for action in step.actions for name in action.set}
    names = [name for name in form.controls if name in set_names]
    frames: dict[Labels, RecordedFrame] = {}

    def record_input(action: Action) -> Labels:
        perform_action(action, form)
        labels = tuple(_read_label(form, name) for name in names)
        frames.setdefault(labels, replace(capture_frame(form), report=form.details.value))
        return labels

    def list_stops(index: int) -> list[str]:
        return list(dict.fromkeys([HIDDEN, *(labels[index] for labels in frames)]))

    def record_action(action: Action) -> ScriptAction:
        stops = {}
        for name, value in action.set.items():
            index = names.index(name)
            label = record_input(Action(set={name: value}))[index]
            stops[index] = list_stops(index).index(label)
        if action.press:
            record_input(action)
        return ScriptAction(
            set=stops, button=action.press, times=action.times, hasExpectation=bool(action.expect)
        )

    record_input(Action(press="Reset"))
    scripts = []
    for step in steps:
        scripts.append(list(map(record_action, step.actions)))
        record_input(Action(press="Reset"))
    dimensions = [
        Dimension(
            label=getattr(form.controls[name], "description", name),
            kind="menu",
            stops=list_stops(index),
            selectable=list(range(1, len(list_stops(index)))),
        )
        for index, name in enumerate(names)
    ]
    index = Index(
        dimensions=dimensions,
        points=[[list_stops(k).index(x) for k, x in enumerate(labels)] for labels in frames],
        initialFrame=0,
        buttons={"Reset": Button(command="reset")} if names else {},
        animations={},
        animationDelay=0,
        scripts=scripts,
    )
    return Recording(index, list(frames.values()))


def _read_label(form: YourData, name: str) -> str:
    control = form.controls[name]
    return HIDDEN if control.layout.display == "none" else format_value(control, control.value)
