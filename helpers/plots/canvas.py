"""Make a figure, label its panels, and show it with a description."""

import html
import io
from typing import Any

from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.transforms import Bbox, ScaledTranslation

from helpers.plots.limits import describe_clipping, expand_limits
from helpers.plots.marks import text
from helpers.plots.scales import Limits
from helpers.plots.style import apply_style
from helpers.plots.tracking import figure_listener, track_plotting

WIDTH_INCHES = 9
PNG_DPI = 130
DISPLAY_DPI = 90
_DARK_THEME_STYLE = (
    "<style>[data-jp-theme-light=false] .jp-OutputArea-child:has(+* .sl-caption) img"
    "{filter:invert(.93) hue-rotate(180deg)}</style>"
)


def figure(
    rows: int = 1, columns: int = 1, *, height: float = 0, **options: Any
) -> tuple[Figure, Any]:
    """A static figure and its panels, like `plt.subplots`. Finish it with `show`."""
    layout = ConstrainedLayoutEngine(wspace=0.07)
    fig = Figure(figsize=(WIDTH_INCHES, height or 1.5 + 1.3 * rows), layout=layout)
    panels = fig.subplots(rows, columns, **options)
    for ax in fig.axes:
        apply_style(ax)
    return fig, panels


@track_plotting
def axis(
    ax: Axes,
    title: str = "",
    x: str = "",
    y: str = "",
    *,
    note: str = "",
    xlim: Limits | None = None,
    ylim: Limits | None = None,
) -> None:
    """Title a panel and name its axes. Without `y` the vertical scale is hidden.

    `note` goes opposite the title. `xlim` gets a small margin, so marks at its ends stay whole.
    `xlim` and `ylim` are the least that is shown: they widen to hold a mark that lies beyond them.
    """
    if title or note:
        transform = ax.transAxes + ScaledTranslation(0, 5 / 72, ax.figure.dpi_scale_trans)
        if title:
            text(ax, 0, 1, title, transform, ha="left", va="baseline", weight="bold")
        if note:
            text(ax, 1, 1, note, transform, ha="right", va="baseline")
    ax.xaxis.label.set_text(x)
    ax.yaxis.label.set_text(y)
    ax.yaxis.set_visible(bool(y))
    ax.spines["left"].set_visible(bool(y))
    if xlim:
        margin = 0.02 * (xlim[1] - xlim[0])
        padded = (xlim[0] - margin, xlim[1] + margin)
        if ax.get_autoscalex_on() or ax.get_xlim() != padded:
            ax.set_xlim(padded)
    if ylim and (ax.get_autoscaley_on() or ax.get_ylim() != ylim):
        ax.set_ylim(ylim)
    expand_limits(ax)


def export_figure(fig: Figure, file_format: str, dpi: int, bounds: Bbox | None = None) -> bytes:
    """The contents of an image file. `bounds`, in inches, defaults to the whole figure."""
    buffer, metadata = io.BytesIO(), {"Software": None} if file_format.lower() == "png" else None
    fig.savefig(
        buffer,
        format=file_format,
        dpi=dpi,
        facecolor="white",
        bbox_inches=bounds,
        metadata=metadata,
    )
    # Each Text references its last renderer, whose pixel buffer takes several megabytes.
    empty_renderer = RendererAgg(1, 1, fig.dpi)
    for artist in fig.findobj(Text):
        artist.draw(empty_renderer)
    return buffer.getvalue()


def render_png(fig: Figure, dpi: int = PNG_DPI) -> bytes:
    if listener := figure_listener.get():
        listener(fig)
    return export_figure(fig, "png", dpi)


def show(fig: Figure, description: str) -> None:
    """Display a static figure, with `description` beneath it for readers and screen readers."""
    description += describe_clipping(fig.axes)
    metadata = {"width": round(fig.get_figwidth() * DISPLAY_DPI), "alt": description}
    display(
        {"image/png": render_png(fig)},
        metadata={"image/png": metadata},
        raw=True,
    )
    caption = f'{_DARK_THEME_STYLE}<p class="sl-caption"><em>{html.escape(description)}</em></p>'
    display({"text/html": caption, "text/plain": description}, raw=True)
