"""Convert a figure to compact SVG, with the geometry that a page needs to fit it to a phone."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TypedDict

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sampling_lab.widgets.layers import Layers

POINTS_PER_INCH = 72
COLUMN_PADDING_POINTS = 5
_SVG_TAG = re.compile(r"</?svg\b[^>]*>")
_ELEMENT_START = re.compile(r"(?=<(?:path|text)\b)")
_EXTRA_DECIMALS = re.compile(r"(?<=\.\d)\d+")


class Column(TypedDict):
    """A vertical strip of a figure, in points. Its axis labels lie left of `panelLeft`."""

    left: float
    panelLeft: float
    right: float


class Geometry(TypedDict):
    width: float
    height: float
    columns: list[Column]
    keepsAspect: bool


def split_elements(svg: str) -> list[str]:
    """Return the content of the documents in `svg`, split before each path and each text."""
    return [_compact_element(part) for part in _ELEMENT_START.split(_SVG_TAG.sub("", svg))]


@lru_cache(maxsize=1_024)
def _compact_element(element: str) -> str:
    """Round the coordinates of a path to a tenth of a point, and remove its line breaks."""
    if not element.startswith('<path d="'):
        return element.strip()
    data, _, attributes = element.removeprefix('<path d="').partition('"')
    data = _EXTRA_DECIMALS.sub("", data).replace(" \n", "").replace("\n", "").replace("L ", "L")
    return f'<path d="{data}"{attributes.rstrip()}'


def measure_figure(figure: Figure, splits_columns: bool) -> Geometry:
    """Return the size of `figure`. With `splits_columns`, a phone stacks side-by-side panels."""
    width, height = (float(size) * POINTS_PER_INCH for size in figure.get_size_inches())
    spans = _merge_spans(figure.axes, width) or [(0, width)]
    spans = spans if splits_columns else spans[:1]
    edges = [0, *(right + COLUMN_PADDING_POINTS for _, right in spans[:-1]), width]
    columns = [
        Column(left=round(edges[i], 1), panelLeft=round(left, 1), right=round(edges[i + 1], 1))
        for i, (left, _) in enumerate(spans)
    ]
    keeps_aspect = any(ax.get_aspect() != "auto" for ax in figure.axes)
    return Geometry(width=width, height=height, columns=columns, keepsAspect=keeps_aspect)


def _merge_spans(panels: Sequence[Axes], width: float) -> list[tuple[float, float]]:
    """Return the horizontal extent of each group of vertically overlapping panels."""
    spans: list[tuple[float, float]] = []
    for left, right in sorted((ax.get_position().intervalx * width).tolist() for ax in panels):
        if spans and left < spans[-1][1]:
            spans[-1] = spans[-1][0], max(right, spans[-1][1])
        else:
            spans.append((left, right))
    return spans


def render_static_figure(figure: Figure) -> str:
    """Return the SVG elements of a figure that was made for `plots.show`. This modifies it."""
    formatters = {
        axis: axis.get_major_formatter() for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)
    }
    layers = Layers(figure)
    for axis, formatter in formatters.items():  # `Layers` assumes numeric axes
        axis.set_major_formatter(formatter)
    for ax in figure.axes:
        # A stacked panel cannot use the labels of a neighbour with which it shares the y axis.
        siblings = ax.get_shared_y_axes().get_siblings(ax)
        ax.yaxis.set_visible(any(sibling.yaxis.get_visible() for sibling in siblings))
        ax.tick_params(labelleft=True)
        if not ax.axison:
            for artist in (ax.xaxis, ax.yaxis, *ax.spines.values()):
                artist.set_visible(False)
    figure.set_dpi(POINTS_PER_INCH)
    figure.draw_without_rendering()
    return "".join(split_elements(layers.render_back() + layers.render_front()))
