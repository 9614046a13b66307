"""List and thin the values of a control."""

import math
from collections.abc import Hashable, Mapping
from typing import Literal

import ipywidgets as widgets
import numpy as np

from sampling_lab.site.recording.plan import ALL, Grid
from sampling_lab.widgets.controls import (
    INDEX_RESOLUTION,
    OPTION_CONTROLS,
    RANGE_CONTROLS,
    count_decimals,
    get_value_at,
)

type ControlKind = Literal["slider", "menu", "checkbox"]

ROUND_MANTISSAS = np.array([1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 10])


def get_control_kind(control: widgets.Widget) -> ControlKind:
    if isinstance(control, (*RANGE_CONTROLS, widgets.SelectionSlider)):
        return "slider"
    return "checkbox" if isinstance(control, widgets.Checkbox) else "menu"


def list_values(control: widgets.Widget) -> list[Hashable]:
    """Return every value that the user can select, in the control's order."""
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    if isinstance(control, OPTION_CONTROLS):
        return [value for _, value in control.options]
    if not isinstance(control, RANGE_CONTROLS):
        return [control.value]
    step_count = round((control.max - control.min) / control.step)
    values = (get_value_at(control, INDEX_RESOLUTION * index) for index in range(step_count + 1))
    return [value for value in values if value is not None]


def format_value(control: widgets.Widget, value: Hashable) -> str:
    """Return the readout of `control` at `value`, with every decimal that `value` has."""
    if isinstance(control, OPTION_CONTROLS):
        return str(next((label for label, option in control.options if option == value), value))
    if isinstance(control, widgets.Checkbox):
        return "on" if value else "off"
    if isinstance(control, RANGE_CONTROLS) and isinstance(value, int | float):
        decimals = max(int(control.readout_format[1:-1] or 0), count_decimals(value))
        return f"{value:z,.{decimals}f}".replace("-", "−")
    return str(value)


def spread_values(control: widgets.Widget, count: int) -> list[Hashable]:
    """Return at most `count` values, from one end of `control` to the other."""
    values = list_values(control)
    if count >= len(values):
        return values
    indices = np.linspace(0, len(values) - 1, count).round().astype(int)
    if isinstance(control, widgets.IntSlider) and 0 < 10 * control.min <= control.max:
        # A sample size matters most when it is small, and a large one should be a round number.
        sizes = np.geomspace(control.min, control.max, count)
        magnitudes = 10 ** np.floor(np.log10(sizes))
        nearest = np.abs(np.subtract.outer(sizes / magnitudes, ROUND_MANTISSAS)).argmin(axis=1)
        sizes[1:-1] = (ROUND_MANTISSAS[nearest] * magnitudes)[1:-1]
        indices = np.abs(np.subtract.outer(sizes, np.array(values))).argmin(axis=1)
    return [values[index] for index in sorted(set(indices))]


def choose_grid(controls: Mapping[str, widgets.Widget], frame_count: int) -> Grid:
    """Return a grid with whole menus, and sliders that share the rest of `frame_count`."""
    sliders = [name for name, control in controls.items() if get_control_kind(control) == "slider"]
    menu_size = math.prod(len(list_values(controls[name])) for name in controls.keys() - sliders)
    stop_count = max(2, int((frame_count / menu_size) ** (1 / max(1, len(sliders)))))
    return {name: stop_count if name in sliders else ALL for name in controls}
