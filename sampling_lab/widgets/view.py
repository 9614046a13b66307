"""The widget that displays a figure's layers, and reports pointer and key events."""

from typing import Any, NotRequired, TypedDict

import ipywidgets as widgets
import traitlets

from sampling_lab.widgets.script import Script, read_script

# Keyword arguments for a drawing function, whose signature gives each control's type.
type ControlValues = dict[str, Any]


class Frame(TypedDict):
    """One picture and its caption."""

    front: str  # SVG of the marks
    text: str
    back: NotRequired[str]  # SVG of the axes
    error: NotRequired[bool]
    progress: NotRequired[float]  # the completed fraction of an unfinished simulation
    wait: NotRequired[int]  # milliseconds before the browser requests the next frame
    continued: NotRequired[bool]  # whether the browser requested it, rather than the user
    indices: NotRequired[list[int]]  # of the controls
    previous_digest: NotRequired[str]  # of the state before drawing
    digest: NotRequired[str]  # of the state after drawing
    serial: NotRequired[int]


class View(widgets.Widget):  # type: ignore[misc]
    # Set by Python. `frame` is a `Frame` without `back`, which is sent only when it changes.
    aspect = traitlets.Float().tag(sync=True)
    control_ids = traitlets.List(traitlets.Unicode()).tag(sync=True)
    prefetches = traitlets.Bool().tag(sync=True)
    input_instructions = traitlets.Unicode().tag(sync=True)
    # (left, bottom, width, height), as fractions, of each region where a finger does not scroll.
    touch_regions = traitlets.List(traitlets.List(traitlets.Float())).tag(sync=True)
    back = traitlets.Unicode().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)

    # Set by the browser. Like a slider's value, these are throttled while the kernel is busy.
    pointer = traitlets.Dict().tag(sync=True, echo_update=False)
    shown = traitlets.Int(-1).tag(sync=True, echo_update=False)  # a displayed frame's `serial`


class ViewScript(Script):
    _esm = read_script("prefetch.js", "input.js", "view.js")
