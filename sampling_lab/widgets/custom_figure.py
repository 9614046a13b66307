"""A live figure whose drawing function is the user's own."""

import base64
import io
import traceback
from collections.abc import Callable, Mapping
from typing import Any, override

import ipywidgets as widgets
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.transforms import Bbox

from helpers.plots.limits import describe_clipping
from sampling_lab.widgets.cells import get_cell_lock
from sampling_lab.widgets.figure import LiveFigure
from sampling_lab.widgets.layers import Layers
from sampling_lab.widgets.tracked_panel import HEIGHT_INCHES, TrackedPanel
from sampling_lab.widgets.view import ControlValues, Frame

RASTER_DPI = 110
PADDING_INCHES = 0.03


class CustomFigure(LiveFigure):
    """Each frame gets a new panel, unless only `plots` has drawn on the previous one."""

    def __init__(
        self,
        draw: Callable[..., Any],
        controls: Mapping[str, widgets.Widget],
        get_extra_arguments: Callable[[], Mapping[str, object]],
    ) -> None:
        self._get_extra_arguments = get_extra_arguments
        self._next_panel: TrackedPanel | None = None
        super().__init__(draw, controls, height=HEIGHT_INCHES, prefetch=False, lock=get_cell_lock())

    @override
    def render(self, values: ControlValues) -> Frame:
        panel, self._next_panel = self._next_panel or TrackedPanel(), None
        is_reused = panel.figure is self.layers.figure
        if is_reused:
            self.layers.clear()
            panel.reset_axes()
        caption = self._call_draw(panel, values)
        if is_reused and not panel.uses_only_plots:
            return self.render(values)  # matplotlib must start from a new panel
        self.figure, self.panels = panel.figure, panel.figure.axes or [panel.ax]
        self.export_bounds = None
        caption += describe_clipping(self.panels)
        if not panel.uses_only_plots:
            return Frame(front=self._render_raster(), back="", text=caption)
        if not (panel.ax.patches or panel.ax.lines or panel.ax.texts):
            raise ValueError("Nothing was drawn. Draw everything on ax.")
        if not is_reused:
            self.layers = Layers(self.figure)
        self._next_panel = panel
        return Frame(front=self.layers.render_front(), back=self.layers.render_back(), text=caption)

    @override
    def publish(self, frame: Frame) -> None:
        super().publish(frame)
        self._next_panel = self._next_panel or TrackedPanel()  # created while the browser paints

    @override
    def close(self) -> None:
        self._next_panel = None
        super().close()

    def _call_draw(self, panel: TrackedPanel, values: ControlValues) -> str:
        """Run `draw` and return the caption. An exception gets a note with the user's line."""
        try:
            with panel.track_use() as ax:
                caption = self.draw(ax, **values, **self._get_extra_arguments())
        except Exception as error:
            calls = traceback.extract_tb(error.__traceback__)[1:]
            if user_calls := [call for call in calls if call.filename == calls[0].filename]:
                error.add_note(f"See line {user_calls[-1].lineno}: {user_calls[-1].line}")
            raise
        settings = ", ".join(f"{name} = {value}" for name, value in values.items())
        return caption if isinstance(caption, str) else f"Your figure, with {settings}."

    def _render_raster(self) -> str:
        """matplotlib's own pixels in an SVG element, enlarged to hold every artist."""
        figure = self.figure
        FigureCanvasAgg(figure)
        figure.set_dpi(RASTER_DPI)
        if layout_engine := figure.get_layout_engine():
            layout_engine.execute(figure)
        content_bounds = figure.get_tightbbox().padded(PADDING_INCHES)
        self.export_bounds = Bbox.union([figure.bbox_inches, content_bounds])
        buffer = io.BytesIO()
        figure.savefig(
            buffer,
            format="png",
            dpi=RASTER_DPI,
            bbox_inches=self.export_bounds,
            pil_kwargs={"compress_level": 1},
        )
        png = base64.b64encode(buffer.getvalue()).decode()
        return f'<svg><image width="100%" height="100%" href="data:image/png;base64,{png}"/></svg>'
