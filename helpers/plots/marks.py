"""The marks that figures are made of. Each is a single artist, which keeps live figures quick.

A `role` is a key of `COLOURS`. A `height` is a fraction of the panel, from 0 at the bottom to 1.
"""

from typing import Literal

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform, Transform, TransformedPath
from numpy.typing import ArrayLike

from helpers.plots import scales
from helpers.plots.limits import include_points
from helpers.plots.style import TEXT_SIZE, get_colour, get_text_colour
from helpers.plots.tracking import track_plotting
from helpers.validation import Array, as_sample, get_bin_indices

type Alignment = Literal["left", "center", "right"]

_HALO = [withStroke(linewidth=3, foreground="white")]
_UNUSED_CLIP = TransformedPath(Path.unit_rectangle(), IdentityTransform())
_PADDING = "\N{NO-BREAK SPACE}"


@track_plotting
def histogram(
    ax: Axes,
    values: ArrayLike,
    role: str = "simulated",
    *,
    width: float | None = None,
    outline: bool = False,
    shade: scales.Limits | None = None,
    tails: scales.Limits | None = None,
    area: float = 1,
    bottom: float = 0,
    start: float | None = None,
) -> tuple[Array, Array]:
    """A histogram whose bars have the given total `area`. Returns their edges and heights.

    The part between the two values of `shade` is highlighted, as are the parts beyond `tails`.
    `start` is the first bar's left edge, for a statistic such as F that cannot go below 0.
    """
    sample = as_sample(values, at_least=1)
    if not ax.get_autoscalex_on():
        include_points(ax, sample)  # first, because the bars are sized to suit the axis
    limits = scales.compute_limits(sample) if ax.get_autoscalex_on() else ax.get_xlim()
    width = width or scales.compute_bin_width(sample, limits)
    if start is None:
        # Centring the bins on round values puts each whole number in the middle of its bar.
        start = (np.floor(sample.min() / width + 0.5 + 1e-7) - 0.5) * width
    counts = np.bincount(np.maximum(get_bin_indices(sample, start, width), 0))
    edges = start + width * np.arange(len(counts) + 1)
    heights = counts * (area / len(sample) / width)
    steps = np.column_stack([edges.repeat(2), np.concatenate([[0], heights.repeat(2), [0]])])
    steps[:, 1] += bottom
    if outline:
        _add_line(ax, Path(steps), role, 1.8, ax.transData)
    else:
        # The thin edge keeps a lone value, far out in a tail, from vanishing.
        _add_fill(ax, Path(steps), role, edge=0.5)
    ranges = [shade] if shade else []
    if tails:
        ranges += [(-np.inf, tails[0]), (tails[1], np.inf)]
    for low, high in ranges:
        if low < edges[-1] and high > edges[0]:
            _add_fill(ax, Path(np.clip(steps, [low, 0], [high, np.inf])), "likelihood", edge=0)
    include_points(ax, edges, steps[:, 1])
    return edges, np.asarray(heights)


@track_plotting
def bars(
    ax: Axes,
    centres: ArrayLike,
    heights: ArrayLike,
    role: str = "simulated",
    *,
    width: float = 0.7,
) -> None:
    """Separate bars of the given heights."""
    x, y = np.atleast_1d(np.asarray(centres, float)), np.atleast_1d(np.asarray(heights, float))
    if len(x):
        xs = x[:, None] + np.array([-1, -1, 1, 1]) * width / 2
        ys = y[:, None] * np.array([0, 1, 1, 0])
        _add_fill(ax, _join_polylines(xs, ys), role, edge=0)
        include_points(ax, xs, ys)


@track_plotting
def curve(ax: Axes, x: ArrayLike, y: ArrayLike, role: str = "truth", *, style: str = "-") -> None:
    """A line through the points. `style` is "-", "--" or ":"."""
    points = np.column_stack([np.asarray(x, float), np.asarray(y, float)])
    _add_line(ax, Path(points), role, 2, ax.transData, style)
    include_points(ax, points[:, 0], points[:, 1])


@track_plotting
def dots(
    ax: Axes,
    values: ArrayLike,
    role: str = "sample",
    *,
    height: ArrayLike | None = None,
    size: float = 6,
    shape: str = "o",
    hollow: bool = False,
) -> None:
    """One dot for each value. Unless given a `height`, they spread out so as not to hide."""
    x = np.atleast_1d(np.asarray(values, float))
    if len(x):
        y = strip_heights(len(x)) if height is None else np.broadcast_to(height, x.shape)
        _add_artist(ax, _make_markers(x, y, role, size, shape, hollow), ax.get_xaxis_transform())
        include_points(ax, x)


@track_plotting
def points(
    ax: Axes, x: ArrayLike, y: ArrayLike, role: str = "sample", *, size: float = 5, shape: str = "o"
) -> None:
    """A scatter plot: one dot for each pair, with both x and y in the data's units."""
    xs, ys = np.atleast_1d(np.asarray(x, float)), np.atleast_1d(np.asarray(y, float))
    _add_artist(ax, _make_markers(xs, ys, role, size, shape, hollow=False), ax.transData)
    include_points(ax, xs, ys)


@track_plotting
def lines(ax: Axes, xs: Array, ys: Array, role: str, *, thickness: float = 0.6) -> None:
    """Many sloping lines. Each row of `xs` and `ys` holds the ends of one."""
    _add_line(ax, _join_polylines(xs, ys), role, thickness, ax.transData)
    include_points(ax, xs, ys)


def strip_heights(count: int, low: float = 0.12, high: float = 0.62) -> Array:
    """Evenly mixed heights, by golden-ratio steps. A dot keeps its height as others are added."""
    return np.asarray(low + (high - low) * ((0.5 + 0.618034 * np.arange(count)) % 1))


@track_plotting
def mark(
    ax: Axes,
    x: float,
    words: str = "",
    role: str = "observed",
    *,
    height: float = 0.87,
    start: float = 0,
    side: float = 0,
) -> None:
    """A labelled vertical line: dashed for the role "truth", otherwise solid.

    The words go left for a negative `side`, right for a positive one, or else where there is space.
    """
    path = Path([(x, start), (x, min(1, height + 0.09))])
    _add_line(ax, path, role, 1.6, ax.get_xaxis_transform(), "--" if role == "truth" else "-")
    include_points(ax, x)
    if words:
        low, high = ax.get_xlim()
        position = (x - low) / (high - low)
        left = (side or 0.62 - position) < 0
        space = (position if left else 1 - position) * ax.bbox.width * 72 / ax.figure.dpi
        if side and space < 0.6 * TEXT_SIZE * len(words):  # switch sides, below any label there
            left, height = not left, height - 0.24
        words = words + _PADDING if left else _PADDING + words
        label(ax, x, height, words, role, align="right" if left else "left")


@track_plotting
def segments(
    ax: Axes,
    starts: ArrayLike,
    ends: ArrayLike,
    heights: ArrayLike,
    role: str = "sample",
    *,
    thickness: float = 2,
) -> None:
    """Horizontal lines, one from each start to its end."""
    xs = np.column_stack([np.asarray(starts, float), np.asarray(ends, float)])
    if len(xs):
        ys = np.broadcast_to(np.reshape(heights, (-1, 1)), xs.shape)
        _add_line(ax, _join_polylines(xs, ys), role, thickness, ax.get_xaxis_transform())
        include_points(ax, xs)


@track_plotting
def span(
    ax: Axes, interval: scales.Limits, words: str = "", role: str = "truth", *, height: float = 0.78
) -> None:
    """An interval, as a bar with upright ends and its label above."""
    low, high = interval
    xs = np.array([[low, high], [low, low], [high, high]])
    ys = height + np.array([[0, 0], [-0.04, 0.04], [-0.04, 0.04]])
    _add_line(ax, _join_polylines(xs, ys), role, 2.5, ax.get_xaxis_transform())
    include_points(ax, interval)
    if words:
        left, right = ax.get_xlim()
        position = ((low + high) / 2 - left) / (right - left)
        align: Alignment
        x, align = (low, "left") if position < 0.2 else (high, "right")
        if 0.2 <= position <= 0.8:
            x, align = (low + high) / 2, "center"
        text(ax, x, height + 0.04, words, ax.get_xaxis_transform(), role, ha=align, va="bottom")


@track_plotting
def arrow(
    ax: Axes, start: tuple[float, float], other: Axes, end: tuple[float, float], role: str
) -> None:
    """An arrow from a data point in one panel to a data point in another. For fixed layouts."""
    tail, tip = ax.transData.transform(start), other.transData.transform(end)
    along = (tip - tail) / np.hypot(*(tip - tail)) * ax.figure.dpi / 72 * 8
    across = np.array([-along[1], along[0]]) * 0.45
    points = [tail, tip, tip - along + across, tip, tip - along - across, tip]
    xs, ys = other.transAxes.inverted().transform(points).T
    _add_line(
        other, _join_polylines(xs.reshape(3, 2), ys.reshape(3, 2)), role, 1.8, other.transAxes
    )


@track_plotting
def label(
    ax: Axes,
    x: float,
    height: float,
    words: str,
    role: str = "truth",
    *,
    align: Alignment = "center",
) -> None:
    """Words beside a mark. `align` is "left", "center" or "right"."""
    text(ax, x, height, words, ax.get_xaxis_transform(), role, ha=align, va="center")


@track_plotting
def text(
    ax: Axes,
    x: float,
    y: float,
    words: str,
    transform: Transform,
    role: str = "truth",
    *,
    ha: Alignment,
    va: Literal["baseline", "bottom", "center", "top"],
    weight: str = "normal",
) -> None:
    """Literal text: dollar signs do not start mathtext."""
    artist = Text(
        x,
        y,
        words,
        color=get_text_colour(role),
        horizontalalignment=ha,
        verticalalignment=va,
        parse_math=False,
    )
    artist.set_fontsize(TEXT_SIZE)
    artist.set_fontweight(weight)
    artist.set_path_effects(list(_HALO))
    artist.set_zorder(5)
    _add_artist(ax, artist, transform)


def _make_markers(x: Array, y: Array, role: str, size: float, shape: str, hollow: bool) -> Line2D:
    colour = get_colour(role)
    line = Line2D(x, y, linestyle="none", marker=shape, markersize=size, color=colour)
    line.set_markerfacecolor("white" if hollow else colour)
    line.set_markeredgewidth(1.3 if hollow else 0)
    line.set_zorder(3)
    return line


def _join_polylines(xs: Array, ys: Array) -> Path:
    """One compound path, with a polyline for each row of points."""
    codes = np.full(xs.shape, Path.LINETO)
    codes[:, 0] = Path.MOVETO
    return Path(np.column_stack([xs.ravel(), ys.ravel()]), codes.ravel())


def _add_fill(ax: Axes, path: Path, role: str, edge: float) -> None:
    _add_artist(ax, PathPatch(path, color=get_colour(role), linewidth=edge), ax.transData)


def _add_line(
    ax: Axes, path: Path, role: str, thickness: float, transform: Transform, style: str = "-"
) -> None:
    line = PathPatch(path, fill=False, color=get_colour(role), linewidth=thickness, linestyle=style)
    line.set_zorder(2)
    _add_artist(ax, line, transform)


def _add_artist(ax: Axes, artist: Artist, transform: Transform) -> None:
    artist.set_transform(transform)
    artist.set_clip_on(False)
    artist.set_clip_path(_UNUSED_CLIP)  # or add_artist would spend time computing one
    ax.add_artist(artist)
