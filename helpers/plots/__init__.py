"""One set of marks for static and live figures. These functions draw; they never simulate."""

from helpers.plots.canvas import axis, figure, show
from helpers.plots.marks import (
    arrow,
    bars,
    curve,
    dots,
    histogram,
    label,
    lines,
    mark,
    points,
    segments,
    span,
    strip_heights,
)
from helpers.plots.style import COLOURS

__all__ = [
    "COLOURS",
    "arrow",
    "axis",
    "bars",
    "curve",
    "dots",
    "figure",
    "histogram",
    "label",
    "lines",
    "mark",
    "points",
    "segments",
    "show",
    "span",
    "strip_heights",
]
