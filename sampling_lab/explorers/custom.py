"""Turn a short drawing function into a live figure."""

import inspect
import math
from collections.abc import Callable, Sequence

import ipywidgets as widgets
import numpy as np

from helpers.validation import as_number
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.widgets import (
    LiveFigure,
    make_checkbox,
    make_dropdown,
    make_slider,
    make_step_slider,
)
from sampling_lab.widgets.controls import count_decimals
from sampling_lab.widgets.custom_figure import CustomFigure

MAX_OPTIONS = 2_000


def custom(draw: Callable[..., object], /, *, rng: Rng = None, **controls: object) -> LiveFigure:
    """A live figure that calls `draw(ax, **values)` whenever a control moves.

    Each control is `(low, high)` or `(low, high, step)` for a slider, a list of options, or True
    or False for a checkbox. It opens on `draw`'s default for that name, if there is one. `draw`
    may use `plots`, matplotlib, seaborn or pandas, and may return a sentence about the picture.

    If `draw` has a parameter called `rng`, it gets a Generator that is reseeded for each picture.
    """
    if not callable(draw):
        raise TypeError(f"draw must be the function itself, without brackets, not {draw!r}.")
    if isinstance(rng, tuple | list | range):  # a control that chooses the seed
        controls["rng"], rng = rng, None
    signature, seed = inspect.signature(draw), as_seed(rng)
    defaults = {k: p.default for k, p in signature.parameters.items() if p.default is not p.empty}
    takes_rng = "rng" in signature.parameters and "rng" not in controls
    receives_rng = takes_rng and (rng is not None or "rng" not in defaults)

    def get_extra_arguments() -> dict[str, object]:
        return {"rng": np.random.default_rng(seed)} if receives_rng else {}

    try:
        signature.bind(None, **controls, **get_extra_arguments())
    except TypeError as error:
        raise TypeError(
            f"The drawing function should take ({', '.join(['ax', *controls])}): {error}."
        ) from None
    control_widgets = {
        name: _make_control(name, spec, defaults.get(name)) for name, spec in controls.items()
    }
    return CustomFigure(draw, control_widgets, get_extra_arguments)


def _make_control(name: str, spec: object, default: object) -> widgets.Widget:
    if isinstance(spec, bool):
        return make_checkbox(name, spec)
    if isinstance(spec, list | range) and len(spec):
        initial = next((option for option in spec if option == default), spec[0])
        if all(isinstance(option, int | float) and type(option) is not bool for option in spec):
            return _make_option_slider(name, initial, spec)
        menu = [(getattr(option, "__name__", str(option)), option) for option in spec]
        return make_dropdown(name, menu, initial)
    if isinstance(spec, tuple) and len(spec) in (2, 3):
        low, high, *step = (as_number(part, f"Each part of {name}") for part in spec)
        if low < high and (not step or step[0] > 0):
            initial = low if default is None else min(max(as_number(default, name), low), high)
            if not any(isinstance(part, float) for part in (*spec, default)):
                return _make_range_slider(name, int(initial), *map(int, spec))
            return _make_range_slider(
                name, float(initial), low, high, *step or [(high - low) / 100]
            )
    raise ValueError(
        f"{name}={spec!r} does not describe a control. Write (low, high), (low, high, step), "
        "a list of options, True or False."
    )


def _make_option_slider(name: str, value: float, options: Sequence[float]) -> widgets.Widget:
    """A slider over numbers of any kind. Four digits may be a year, so they get no comma."""
    return make_step_slider(
        name, value, options, ",.12g" if max(map(abs, options)) >= 10_000 else "g"
    )


def _make_range_slider(
    name: str, value: float, low: float, high: float, step: float = 1
) -> widgets.Widget:
    """A slider that stops at `low`, `value` and `high`, even if whole steps would miss them."""
    steps_to_value, steps_to_high = round((value - low) / step, 6), round((high - low) / step, 6)
    if steps_to_value % 1 == steps_to_high % 1 == 0 or steps_to_high > MAX_OPTIONS:
        return make_slider(name, value, low, high, step, decimals=count_decimals(value))
    between = [
        round(low + k * step, 12) for k in range(1, math.ceil(steps_to_high)) if k != steps_to_value
    ]
    return _make_option_slider(name, value, sorted({low, value, high, *between}))
