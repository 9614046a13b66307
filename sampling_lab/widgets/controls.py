"""Create the controls of an explorer, and convert between their values and indices."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

import ipywidgets as widgets

from helpers.validation import as_number

OPTION_CONTROLS = (widgets.Dropdown, widgets.SelectionSlider)  # options are (label, value) pairs
RANGE_CONTROLS = (widgets.IntSlider, widgets.FloatSlider)
INDEX_RESOLUTION = 1_000  # indices per step, so that a value between two steps has its own index
SIGNIFICANT_DIGITS = 12
_STEP_TOLERANCE = 1e-6


class _ExactValueMixin(widgets.Widget):  # type: ignore[misc]
    """Suspends `continuous_update` while a value that Python has set is sent to the browser.

    Otherwise the browser snaps that value to a step and sends it back, with floating-point error.
    The late reply would overwrite any newer value, such as the next frame of an animation.
    """

    _is_receiving = False

    def set_state(self, sync_data: dict[str, object]) -> None:
        self._is_receiving = True
        try:
            super().set_state(sync_data)
        finally:
            self._is_receiving = False

    def notify_change(self, change: dict[str, object]) -> None:
        if change["name"] != "value" or self._is_receiving:
            super().notify_change(change)
            return
        self.continuous_update = False
        try:
            super().notify_change(change)
        finally:
            self.continuous_update = True


class ExactIntSlider(_ExactValueMixin, widgets.IntSlider):  # type: ignore[misc]
    pass


class ExactFloatSlider(_ExactValueMixin, widgets.FloatSlider):  # type: ignore[misc]
    pass


def count_decimals(*numbers: float) -> int:
    """The fewest decimals that show all `numbers` exactly, to `SIGNIFICANT_DIGITS`."""
    exponents = [Decimal(f"{x:.{SIGNIFICANT_DIGITS}g}").as_tuple().exponent for x in numbers]
    return max(0, -min(map(int, exponents)))


def make_slider(
    label: str,
    value: float,
    low: float,
    high: float,
    step: float = 1,
    *,
    decimals: int | None = None,
) -> widgets.Widget:
    """A slider from `low` to `high` whose readout shows its exact value.

    `value` is rounded to `decimals`, which defaults to one digit more than the first of `step`.
    """
    if decimals is None:
        decimals = max(0, 1 - math.floor(math.log10(step)))
    decimals = max(decimals, count_decimals(step))
    value = round(value, decimals)
    # The browser snaps to whole steps from `min`, so `value` must be on that grid.
    low = value - step * math.floor((value - low) / step + _STEP_TOLERANCE)
    high = value + step * math.floor((high - value) / step + _STEP_TOLERANCE)
    traits = {"value": value, "min": low, "max": high, "step": step, "description": label}
    if isinstance(low + high + step, int):
        return ExactIntSlider(**traits)
    return ExactFloatSlider(**traits, readout_format=f".{decimals}f")


def make_step_slider(
    label: str, value: float, options: Sequence[float], spec: str = ","
) -> widgets.Widget:
    """A slider over the numbers in `options`, each labelled with the format `spec`."""
    pairs = [(format(option, spec).replace("-", "−"), option) for option in options]
    return widgets.SelectionSlider(options=pairs, value=value, description=label)


def make_dropdown(label: str, options: Iterable[object], value: object = None) -> widgets.Widget:
    """A menu of names, or of (name, value) pairs. `value` defaults to the first option."""
    pairs = [option if isinstance(option, tuple) else (option, option) for option in options]
    dropdown = widgets.Dropdown(options=pairs, description=label)
    if value is not None:
        dropdown.value = value
    return dropdown


def make_checkbox(label: str, value: bool = False) -> widgets.Widget:
    return widgets.Checkbox(value=value, description=label, indent=False)


def set_visible(widget: widgets.Widget, visible: bool) -> None:
    """Show `widget`, or remove it from the layout."""
    widget.layout.display = None if visible else "none"


def set_control(control: widgets.Widget, name: str, value: object) -> None:
    """Set `control` to exactly `value`, or raise ValueError. ipywidgets would clamp or snap it."""
    if isinstance(control, RANGE_CONTROLS):
        _set_slider(control, name, value)
        return
    if isinstance(control, OPTION_CONTROLS):
        allowed = [option for _, option in control.options]
        if value not in allowed:
            raise ValueError(f"{name} should be one of {allowed}, not {value!r}.")
    elif isinstance(control, widgets.Checkbox):
        if value not in (True, False):
            raise ValueError(f"{name} should be True or False, not {value!r}.")
    elif hasattr(control, "min"):
        _check_range(control, name, value)
    control.value = value


def _check_range(control: widgets.Widget, name: str, value: object) -> float:
    number, tolerance = as_number(value, name), _STEP_TOLERANCE * (control.step or 0)
    if not control.min - tolerance <= number <= control.max + tolerance:
        raise ValueError(f"{name} runs from {control.min:g} to {control.max:g}, not to {value}.")
    return number


def _set_slider(slider: widgets.Widget, name: str, value: object) -> None:
    number = _check_range(slider, name, value)
    if isinstance(slider, widgets.IntSlider):
        if number % 1:
            raise ValueError(f"{name} should be a whole number, not {value}.")
    elif count_decimals(number) > _get_decimals(slider):
        slider.readout_format = f".{count_decimals(number)}f"
    slider.value = number


def _get_decimals(slider: widgets.Widget) -> int:
    return int(slider.readout_format[1:-1] or 0)  # the format is ".2f" or "d"


def _round_to_readout(slider: widgets.Widget, value: float) -> float:
    return round(value, _get_decimals(slider)) + 0  # the sum turns -0.0 into 0.0


def set_from_text(slider: widgets.Widget, text: str) -> None:
    """Move `slider` to its valid value nearest to the number in `text`. Other text is ignored."""
    try:
        number = _parse_number(text)
    except ValueError:
        return
    if not math.isfinite(number):
        return
    if isinstance(slider, RANGE_CONTROLS):
        number = round(number) if isinstance(slider, widgets.IntSlider) else number
        _set_slider(slider, slider.description, min(max(number, slider.min), slider.max))
        return
    labels = [label for label, _ in slider.options]
    if labels[0].endswith("%") and number < 1 and "%" not in text:
        number *= 100
    distances = [abs(_parse_number(label) - number) for label in labels]
    slider.index = distances.index(min(distances))


def _parse_number(text: str) -> float:
    return float(re.sub(r"[,%\s]", "", text.replace("−", "-")))


def get_control_index(control: widgets.Widget) -> int:
    """The position of `control`, as `getControlIndex` in prefetch.js computes it.

    A control with neither options nor steps is represented by its value.
    """
    if isinstance(control, OPTION_CONTROLS):
        return INDEX_RESOLUTION * int(control.index or 0)
    if isinstance(control, RANGE_CONTROLS):
        # Halves round up, as in JavaScript's Math.round.
        steps = INDEX_RESOLUTION * (control.value - control.min) / control.step
        return math.floor(float(steps) + 0.5)
    index: int = control.value
    return index


def get_value_at(slider: widgets.Widget, index: int) -> float | None:
    """The value of `slider` at the step that contains `index`, or None if out of range."""
    step_count = index // INDEX_RESOLUTION
    if isinstance(slider, OPTION_CONTROLS):
        return slider.options[step_count][1] if 0 <= step_count < len(slider.options) else None
    value: float = slider.min + step_count * slider.step
    if step_count < 0 or value > slider.max + slider.step / INDEX_RESOLUTION:
        return None
    return _round_to_readout(slider, value)


def get_control_value(control: widgets.Widget) -> object:
    """The value of `control`, without the floating-point error of the browser's arithmetic."""
    if isinstance(control, widgets.FloatSlider):
        return _round_to_readout(control, control.value)
    return control.value
