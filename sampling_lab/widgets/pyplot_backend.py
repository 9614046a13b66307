"""A matplotlib backend that displays nothing, used while a user's drawing function runs.

matplotlib looks up `FigureCanvas` in this module. Callers hold `cells.get_cell_lock()`, because
pyplot's state is global.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import override

from matplotlib.backend_bases import FigureCanvasBase, FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

_opened_figures: list[Figure] = []


class FigureManager(FigureManagerBase):
    def __init__(self, canvas: FigureCanvasBase, num: int) -> None:
        super().__init__(canvas, num)
        _opened_figures.append(canvas.figure)

    @override
    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        """Make `plt.show` do nothing: the live figure displays the result."""


class FigureCanvas(FigureCanvasAgg):
    manager_class = FigureManager

    @override
    def draw_idle(self, *args: object, **kwargs: object) -> None:
        """Skip the redraws of interactive mode."""


@contextmanager
def use_pyplot(figure: Figure) -> Iterator[list[Figure]]:
    """Make `figure` pyplot's current figure, and restore pyplot's state afterwards.

    After the block, the yielded list holds the figures opened in it. The last was the current one.
    """
    from matplotlib import pyplot  # deferred, because only `explore.custom` needs it

    backend, start = pyplot.get_backend(), len(_opened_figures)
    # Jupyter's inline backend installs its display hooks only if it is current when imported.
    pyplot.switch_backend(backend)
    previous_figure = pyplot.gcf() if pyplot.get_fignums() else None
    pyplot.switch_backend(f"module://{__name__}")
    figures: list[Figure] = []
    try:
        pyplot.figure(figure)
        yield figures
    finally:
        current_figure = pyplot.gcf() if pyplot.get_fignums() else None
        figures += _opened_figures[start:]
        del _opened_figures[start:]
        if figures and figures[-1].canvas.manager:  # else it was closed after `plt.show`
            figures.sort(key=lambda opened: opened is current_figure)
        for opened in figures:
            pyplot.close(opened)
        pyplot.switch_backend(backend)
        if previous_figure and previous_figure.canvas.manager:
            pyplot.figure(previous_figure)
