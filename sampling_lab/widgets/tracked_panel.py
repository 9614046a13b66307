"""A panel for a user's drawing function, which records whether anything but `plots` uses it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.plots import canvas
from helpers.plots.style import apply_style
from helpers.plots.tracking import is_plotting
from sampling_lab.widgets.pyplot_backend import use_pyplot

HEIGHT_INCHES = 3.8
SPACING = {"left": 0.1, "right": 0.97, "top": 0.9, "bottom": 0.15}

_access_listener = ContextVar[Callable[[], None] | None]("access_listener", default=None)


class _AccessReporter:
    """Reports each attribute access from outside `plots` to the current listener."""

    def __getattribute__(self, name: str) -> object:
        if (listener := _access_listener.get()) and not is_plotting.get():
            listener()
        return super().__getattribute__(name)


class _TrackedFigure(_AccessReporter, Figure):
    pass


class _TrackedAxes(_AccessReporter, Axes):
    pass


class TrackedPanel:
    """While `uses_only_plots`, the figure can be rendered as layers and reused."""

    def __init__(self) -> None:
        self.figure: Figure = _TrackedFigure(figsize=(canvas.WIDTH_INCHES, HEIGHT_INCHES), dpi=72)
        self.ax = self.figure.subplots(gridspec_kw=SPACING, subplot_kw={"axes_class": _TrackedAxes})
        apply_style(self.ax)
        self.ax.set_xlim(0, 1, auto=True)  # as in any empty panel
        self.uses_only_plots = True

    @contextmanager
    def track_use(self) -> Iterator[Axes]:
        """Make the panel pyplot's current axes. A figure opened in the block replaces `figure`."""
        with use_pyplot(self.figure) as figures, _access_listener.set(self._switch_to_matplotlib):
            yield self.ax
        if figures[-1] is not self.figure:
            self.figure, self.uses_only_plots = figures[-1], False

    def reset_axes(self) -> None:
        """Undo `plots.axis`, which is much faster than creating a new panel."""
        canvas.axis(self.ax, y="shown")
        self.ax.yaxis.label.set_text("")
        self.ax.set_xlim(0, 1, auto=True)
        self.ax.set_ylim(0, 1, auto=True)
        self.ax.ignore_existing_data_limits = True

    def _switch_to_matplotlib(self) -> None:
        _access_listener.set(None)
        self.uses_only_plots = False
        self.ax.xaxis.label.set_parse_math(True)
        self.ax.yaxis.label.set_parse_math(True)
