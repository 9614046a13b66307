"""Display a widget together with a static snapshot, which is what the saved notebook keeps."""

from collections.abc import Mapping
from typing import Protocol, TypedDict

import ipywidgets as widgets
import traitlets
from IPython.display import display

from sampling_lab import store
from sampling_lab.widgets.cells import assign_to_cell, close_all
from sampling_lab.widgets.script import Script, read_assets, read_script

type MimeBundle = Mapping[str, str | bytes]

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
# JupyterLab labels a collapsed output with its first non-empty line, as raw text.
BLANK_FIRST_LINE = " \n"
# The snapshot is hidden while the widget is connected, and the widget's error message otherwise.
_IS_CONNECTED = ":has(:not(.jupyter-widgets-disconnected)>.sl-live)"
_STYLE = (
    f"<style>.jp-OutputArea-child{_IS_CONNECTED}+.jp-OutputArea-child:has(.sl-still),"
    f".jp-OutputArea-child:not({_IS_CONNECTED}):has(+* .sl-still){{display:none}}"
    "[data-jp-theme-light=false] .sl-still img{filter:invert(.93) hue-rotate(180deg)}</style>"
)
RUN_CELLS_MESSAGE = "To use this, run the cells down to here: <b>Run ▸ Run All Cells</b>."
UNSAVED_MESSAGE = (
    "This folder cannot be written to. To keep your work, save the notebook elsewhere."
)


class SnapshotSync(widgets.Widget):  # type: ignore[misc]
    """Connects a widget to its notebook: the snapshot, keyboard shortcuts, veils and slides."""

    owner_id = traitlets.Unicode().tag(sync=True)
    snapshot = traitlets.Dict().tag(sync=True)
    warning = traitlets.Unicode().tag(sync=True)
    covers = traitlets.Int().tag(sync=True)  # the number of later cells with veiled outputs


class PageScript(Script):
    _esm = read_script("slides.js", "veil.js", "page.js")
    _css = read_assets("view.css", "cards.css", "slides.css")


class Output(TypedDict):
    data: MimeBundle
    metadata: dict[str, store.Record]


class Footer(Protocol):
    """A widget shown below a `PersistentWidget`. Its snapshot is a separate, constant output."""

    widget: widgets.Widget

    def render_snapshot(self) -> MimeBundle: ...


class PersistentWidget:
    """The value of a cell. A subclass implements `render_snapshot`."""

    record: store.Record | None = None
    footer: Footer | None = None

    def __init__(self, children: list[widgets.Widget], css_class: str) -> None:
        self.snapshot_sync, self.closed = SnapshotSync(), False
        self.widget = widgets.VBox([*children, PageScript(self.snapshot_sync)]).add_class(css_class)
        self.snapshot_sync.owner_id = self.widget.model_id
        assign_to_cell(self)

    def render_snapshot(self, first: bool) -> MimeBundle:
        """The snapshot by MIME type. `first` is false for updates, which must be fast."""
        raise NotImplementedError

    def build_output(self, first: bool = True) -> Output:
        """The snapshot as a notebook output, with `record` in its metadata."""
        data = self.render_snapshot(first)
        prompt = f'<p class="sl-wake"><small>{RUN_CELLS_MESSAGE}</small></p>'
        body = f'<div class="sl-still">{data["text/html"]!s}{prompt}</div>'
        return {
            "data": {**data, "text/html": f"{BLANK_FIRST_LINE}{_STYLE}{body}"},
            "metadata": {store.METADATA_KEY: self.record} if self.record else {},
        }

    def set_footer(self, footer: Footer) -> None:
        """Append `footer`, and close any previous one."""
        children = list(self.widget.children)
        if self.footer:
            children.remove(self.footer.widget)
            close_all(self.footer.widget)
        self.footer, self.widget.children = footer, [*children, footer.widget]

    def refresh(self) -> None:
        """Update the snapshot in the notebook."""
        self.snapshot_sync.snapshot = dict(self.build_output(first=False))
        is_unsaved = self.record and not store.is_saved(self.record)
        self.snapshot_sync.warning = UNSAVED_MESSAGE if is_unsaved else ""

    def close(self) -> None:
        self.closed, self.footer = True, None
        close_all(self.widget)

    def __repr__(self) -> str:
        return str(self.render_snapshot(first=False)["text/plain"])

    def _ipython_display_(self) -> None:
        if self.closed:
            print("This was closed when its cell ran again.")
            return
        assign_to_cell(self)
        output = self.build_output()
        # Version 2 of the Jupyter widget messaging protocol, without `display`'s text fallback.
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        display({WIDGET_MIME_TYPE: view}, raw=True)
        display(output["data"], metadata=output["metadata"], raw=True)
        if self.footer and (footer_data := self.footer.render_snapshot()):
            display(footer_data, raw=True)
