"""Render what `plots` draws as two SVG layers: axes that seldom change, and marks that do."""

import base64
import html
import io
import re
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import override

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Bbox, IdentityTransform, Transform
from matplotlib.typing import ColorType

from helpers.plots.style import reset_rc_overrides

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
# The distance from a line's anchor down to its baseline, in font sizes.
_BASELINES = {"top": 0.8, "center": 0.35, "center_baseline": 0.35, "baseline": 0, "bottom": -0.25}
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


class LayerRenderer(RendererSVG):
    """Writes deterministic SVG without ids, and leaves typesetting to the browser.

    That is faster, and it needs neither rcParams nor the mathtext parser, which a callback on
    another thread would share with a running cell.
    """

    def __init__(self, figure: Figure) -> None:
        self.buffer, self._figure_height = io.StringIO(), figure.bbox.height
        super().__init__(*figure.bbox.size, self.buffer, metadata=_NO_METADATA)  # type: ignore[no-untyped-call]

    @override
    def open_group(self, s: str, gid: str | None = None) -> None:
        """Omit groups, which would only lengthen the document."""

    @override
    def close_group(self, s: str) -> None:
        """See `open_group`."""

    @override
    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: object
    ) -> tuple[float, float, float]:
        size = prop.get_size_in_points()
        return 0.55 * size * len(s), size, 0.22 * size

    @override
    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: object = False,
        mtext: Text | None = None,
    ) -> None:
        # A central anchor splits the error of the estimated width between both sides.
        centre = x + self.get_text_width_height_descent(s, prop, False)[0] / 2
        rotation = f' transform="rotate({-angle} {x:.1f} {y:.1f})"' if angle else ""
        self._write_text(s, centre, y, "center", prop, gc.get_rgb(), rotation)

    @override
    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: ColorType | None = None,
    ) -> None:
        """Draw all markers as one path. Discs and squares are zero-length lines with caps."""
        positions = trans.transform(path.vertices)
        positions = positions[np.isfinite(positions).all(axis=1)]
        scale, shear, _ = marker_trans.get_matrix()[0]
        is_disc = marker_path is Path.unit_circle()
        is_square = marker_path is Path.unit_rectangle() and not shear
        if not (is_disc or is_square) or rgbFace is None:
            outlines = _repeat_path(marker_path.transformed(marker_trans), positions)
            self.draw_path(gc, outlines, IdentityTransform(), rgbFace)  # type: ignore[no-untyped-call]
            return
        points = _repeat_path(Path(np.zeros((2, 2))), positions)
        size, edge = (2 if is_disc else 1) * scale, gc.get_linewidth()
        gc.set_capstyle("round" if is_disc else "projecting")
        edge_stroke = [(gc.get_rgb(), size + edge)] if edge else []
        for colour, width in [*edge_stroke, (rgbFace, size - edge)]:
            gc.set_foreground(colour)
            gc.set_linewidth(width)
            self.draw_path(gc, points, IdentityTransform())  # type: ignore[no-untyped-call]

    def draw_label(self, label: Text) -> None:
        """Write one horizontal line of text, skipping matplotlib's layout."""
        x, y = label.get_transform().transform(label.get_unitless_position())
        font, align = label.get_fontproperties(), label.get_horizontalalignment()
        offset = _BASELINES[label.get_verticalalignment()] * font.get_size_in_points()
        baseline = self._figure_height - y + offset
        self._write_text(label.get_text(), x, baseline, align, font, label.get_color())

    def _write_text(
        self,
        text: str,
        x: float,
        y: float,
        align: str,
        font: FontProperties,
        colour: ColorType,
        attributes: str = "",
    ) -> None:
        self.buffer.write(
            f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{_ANCHORS[align]}" '
            f'fill="{to_hex(colour)}" font-size="{font.get_size_in_points()}" '
            f'font-weight="{font.get_weight()}"{attributes}>{html.escape(text)}</text>'
        )


def _repeat_path(path: Path, offsets: np.ndarray) -> Path:
    """One compound path with a copy of `path` at each of `offsets`."""
    vertices = np.asarray(path.vertices)
    codes = path.codes
    if codes is None:
        codes = [Path.MOVETO, *[Path.LINETO] * (len(vertices) - 1)]
    compound = Path((offsets[:, None] + vertices).reshape(-1, 2), np.tile(codes, len(offsets)))
    compound.should_simplify = False
    return compound


def _render_svg(figure: Figure, artists: Iterable[Artist]) -> str:
    renderer = LayerRenderer(figure)
    for artist in sorted(artists, key=Artist.get_zorder):
        if type(artist) is Text and not (artist.get_rotation() or "\n" in artist.get_text()):
            if artist.get_text():
                renderer.draw_label(artist)
        else:
            artist.draw(renderer)
    renderer.finalize()  # type: ignore[no-untyped-call]
    document = renderer.buffer.getvalue()
    # The style sheet would apply to the whole page; view.css has the same rule for this figure.
    start, end = document.index("<defs>"), document.index("</defs>") + len("</defs>")
    return document[document.index("<svg") : start] + document[end:]


def encode_data_url(figure: Figure, back: str, front: str) -> str:
    """The data URL of one image with both layers, styled as in view.css."""
    layers = re.sub(r'(<svg[^>]*?) width="[^"]*" height="[^"]*"', r"\1", f"{back}<g>{front}</g>")
    image = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {:g} {:g}" '.format(*figure.bbox.size)
        + 'font-family="system-ui, sans-serif" stroke-linejoin="round" style="background:white">'
        + "<style>text{white-space:pre}g text{paint-order:stroke;stroke:white;stroke-width:3}"
        + f"</style>{layers}</svg>"
    )
    return f"data:image/svg+xml;base64,{base64.b64encode(image.encode()).decode()}"


def _get_axis_artists(ax: Axes) -> list[Artist]:
    return [*ax.spines.values(), ax.xaxis, ax.yaxis]


def _get_cache_key(ax: Axes) -> Hashable:
    """Everything that determines the back layer of `ax`."""
    return tuple(
        (
            *axis.get_view_interval(),
            axis.get_label_text(),
            axis.get_major_locator(),
            axis.get_major_formatter(),
        )
        for axis in (ax.xaxis, ax.yaxis)
        if axis.get_visible()
    )


class Layers:
    """The two layers of one figure."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        for ax in figure.axes:
            reset_rc_overrides(ax)
        self._render_axes = lru_cache(maxsize=48)(
            lambda ax, _key: _render_svg(figure, _get_axis_artists(ax))
        )

    def clear(self) -> None:
        """Remove the marks from every panel, and keep the axes."""
        for ax in self.figure.axes:
            for artist in [*ax.patches, *ax.lines, *ax.texts]:
                artist.remove()
            ax.dataLim.set(Bbox.null())

    def render_back(self) -> str:
        return "".join(self._render_axes(ax, _get_cache_key(ax)) for ax in self._get_panels())

    def render_front(self) -> str:
        marks = []
        for ax in self._get_panels():
            excluded = {ax.patch, *_get_axis_artists(ax)}
            marks += [
                mark for mark in ax.get_children() if mark not in excluded and mark.get_visible()
            ]
        return _render_svg(self.figure, marks)

    def _get_panels(self) -> list[Axes]:
        for ax in self.figure.axes:
            ax.get_xlim()  # applies any pending autoscaling
        return self.figure.axes
