"""Controls connected to one figure. This package contains no statistics."""

from sampling_lab.widgets.controls import (
    make_checkbox,
    make_dropdown,
    make_slider,
    make_step_slider,
)
from sampling_lab.widgets.figure import LiveFigure
from sampling_lab.widgets.jobs import memoize_job
from sampling_lab.widgets.state import State

__all__ = [
    "LiveFigure",
    "State",
    "make_checkbox",
    "make_dropdown",
    "make_slider",
    "make_step_slider",
    "memoize_job",
]
