"""Record an explorer, write its frames, and render its HTML."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import batched
from pathlib import Path

from sampling_lab.explorers.data_form.explorer import YourData
from sampling_lab.explorers.sketch import RevealableSketch
from sampling_lab.site.markup import render_markdown, render_template
from sampling_lab.site.output import write_data
from sampling_lab.site.pictures import measure_figure
from sampling_lab.site.recording.course_plans import find_plan
from sampling_lab.site.recording.form import record_form
from sampling_lab.site.recording.recorder import record_explorer
from sampling_lab.site.recording.rendering import RecordedFrame
from sampling_lab.site.recording.sketch import record_sketch
from sampling_lab.steps import StepsCard, StepSet
from sampling_lab.widgets import LiveFigure

FRAMES_PER_FILE = 50


def render_explorer(explorer: LiveFigure, site: Path) -> str:
    """Return the HTML of `explorer` and its steps, and write its data files to `site`."""
    footer = explorer.footer
    step_set = footer.step_set if isinstance(footer, StepsCard) else StepSet("", (), ())
    geometry = measure_figure(explorer.figure, splits_columns=False)
    if isinstance(explorer.state, RevealableSketch):
        sketch = record_sketch(explorer, explorer.state)
        url = write_data(site, sketch)
        return render_template(
            "sketch", name=step_set.name, sketch=sketch, url=url, geometry=geometry
        )

    plan = find_plan(step_set.name, explorer)
    if isinstance(explorer, YourData):
        recording = record_form(explorer, step_set.steps)
    else:
        recording = record_explorer(explorer, plan, step_set.steps)
    frames = [_reword_frame(frame, plan.rewordings) for frame in recording.frames]
    files = [
        write_data(site, _pack_frames(batch))
        for batch in batched(frames, FRAMES_PER_FILE, strict=False)
    ]
    index = recording.index
    steps = [
        (render_markdown(_reword_text(step.ask, plan.rewordings)), render_markdown(step.answer))
        for step in step_set.steps
    ]
    return render_template(
        "explorer",
        name=step_set.name,
        url=write_data(site, {**index, "files": files, "framesPerFile": FRAMES_PER_FILE}),
        index=index,
        frame=frames[index["initialFrame"]],
        geometry=geometry,
        steps=steps,
        is_form=isinstance(explorer, YourData),
        accepts_pointer=bool(explorer.view.input_instructions),
    )


def _reword_text(text: str, rewordings: Mapping[str, str]) -> str:
    for original, replacement in rewordings.items():
        text = text.replace(original, replacement)
    return text


def _reword_frame(frame: RecordedFrame, rewordings: Mapping[str, str]) -> RecordedFrame:
    elements = tuple(
        _reword_text(element, rewordings) if element.startswith("<text") else element
        for element in frame.elements
    )
    return replace(frame, elements=elements)


def _pack_frames(frames: Sequence[RecordedFrame]) -> dict[str, object]:
    """Store each distinct SVG element once, and each picture as a list of element indices."""
    elements: dict[str, int] = {}
    packed_frames = [
        {
            "picture": [elements.setdefault(element, len(elements)) for element in frame.elements],
            "caption": frame.caption,
            "report": frame.report,
        }
        for frame in frames
    ]
    return {"elements": list(elements), "frames": packed_frames}
