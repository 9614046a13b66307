"""The controls that load a table. A failed attempt leaves the current table in place."""

import html
import re
from collections.abc import Callable
from functools import partial
from typing import cast

import ipywidgets as widgets
import traitlets

from helpers.validation import format_count
from sampling_lab.explorers.data_form.preview import render_preview
from sampling_lab.explorers.data_form.sources import Source, convert_message
from sampling_lab.io import MAX_BYTES, AmbiguousTableError, ReadOptions, check_byte_count
from sampling_lab.io.table import Table
from sampling_lab.widgets import make_checkbox, make_dropdown
from sampling_lab.widgets.controls import set_visible
from sampling_lab.widgets.files import FileTransfer, FileTransferScript

CHOOSE_READING = "Choose under “Read it as”."
_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "spaces": "spaces"}
_ROW_FIELDS = {"header": "Names in row", "first_row": "First row", "last_row": "Last row"}
_LIST_FIELDS = {"skip_rows": "Leave out rows", "keep_rows": "Keep rows", "missing": "Missing codes"}


class Loader:
    """Passes each requested source to `load_source`, which raises if it cannot be used."""

    _source: Source
    _table: Table

    def __init__(self, load_source: Callable[[Source], None], original: Source) -> None:
        self._load_source = load_source
        self._is_updating = False
        self.files = FileTransfer(max_bytes=MAX_BYTES)
        self.status, self.preview = widgets.HTML(), widgets.HTML()
        self.readings = make_dropdown("Read it as", [])
        self.readings.observe(self._apply_reading, "value")
        self.original_button = widgets.Button(description="Original table")
        self.original_button.on_click(lambda _: self._try_source(original))
        self.settings = {
            "decimal": make_dropdown("Decimal mark", [("automatic", ""), ".", ","]),
            "separator": make_dropdown("Separator", [("automatic", ""), *_SEPARATORS.items()]),
            "case_sensitive": make_checkbox("Capitals matter"),
        }
        for name, label in (_ROW_FIELDS | _LIST_FIELDS).items():
            self.settings[name] = widgets.Text(
                description=label, placeholder="automatic", continuous_update=False
            )
        advanced = widgets.HBox(list(self.settings.values()), layout={"display": "none"})
        toggle = make_checkbox("Adjust the reading")
        toggle.observe(lambda change: set_visible(advanced, change.new), "value")
        self.settings["sheet"] = make_dropdown("Sheet", [])
        for name, control in self.settings.items():
            control.observe(partial(self._apply_setting, name), "value")
        basic = widgets.HBox(
            [self.status, self.readings, self.settings["sheet"], toggle, self.original_button]
        )
        rows = [box.add_class("sl-controls") for box in (basic, advanced)]
        self.widget = widgets.VBox([FileTransferScript(self.files), *rows, self.preview])

    def show_table(self, source: Source, table: Table, skip_reason: str) -> None:
        self._source, self._table = source, table
        row_count, column_count = table.cells.shape
        size = f"{format_count(row_count, 'row')} and {format_count(column_count, 'column')}"
        origin = f" from {source.path.as_posix()}" if source.path else ""
        self._show_status(f"Loaded {size}{origin}. {skip_reason}", "status")
        self.preview.value = render_preview(table)
        set_visible(self.original_button, source.origin is not None)

    def show_error(self, error: Exception | str) -> None:
        self._show_status(f"Not loaded. {error} The table below is the previous one.", "alert")

    def receive(self, kind: str, name: str, size: int, content: bytes) -> None:
        """Handle a message from `files`."""
        try:
            check_byte_count(size)
            self._try_source(convert_message(kind, name, content))
        except (ValueError, OSError) as error:
            self.show_error(error)

    def offer_readings(self, error: AmbiguousTableError, source: Source) -> None:
        choices = [(label, source.with_options(value)) for label, value in error.choices.items()]
        self.readings.options = [("choose…", ""), *choices]
        self.readings.value = ""
        set_visible(self.readings, True)

    def _try_source(self, source: Source) -> None:
        try:
            self._load_source(source)
        except AmbiguousTableError as error:
            self.show_error(f"{error.problem} {CHOOSE_READING}")
            self.offer_readings(error, source)
        except (ValueError, OSError) as error:
            self.show_error(error)

    def _apply_reading(self, change: traitlets.Bunch) -> None:
        if change.new:
            self._try_source(change.new)

    def _apply_setting(self, name: str, change: traitlets.Bunch) -> None:
        if self._is_updating:
            return
        value = change.new
        if value and name == "missing":
            value = [marker.strip() for marker in value.split(",")]
        elif value and name in _ROW_FIELDS | _LIST_FIELDS:
            if not re.fullmatch(r" *\d+ *" if name in _ROW_FIELDS else r"[\d, ]+", value):
                label = self.settings[name].description
                return self.show_error(f"“{label}” takes a row number, not {value!r}.")
            numbers = list(map(int, re.findall(r"\d+", value)))
            value = numbers[0] if name in _ROW_FIELDS else numbers
        options = cast("ReadOptions", {name: None if value == "" else value})
        self._try_source(self._source.with_options(options))

    def _show_status(self, message: str, role: str) -> None:
        """Report the outcome of an attempt, and make the controls describe the current table."""
        self.status.value = f'<div role="{role}">{html.escape(message)}</div>'
        self.readings.options = []
        set_visible(self.readings, False)
        self._is_updating = True
        sheets = self._table.sheets
        self.settings["sheet"].options = [(sheet, sheet) for sheet in sheets or [""]]
        set_visible(self.settings["sheet"], len(sheets) > 1)
        for name, control in self.settings.items():
            value = self._table.options.get(name, "")
            if isinstance(control, widgets.Checkbox):
                control.value = bool(value)
            elif isinstance(control, widgets.Text):
                control.value = ", ".join(map(str, value if isinstance(value, list) else [value]))
            else:
                values = [option for _, option in control.options]
                control.index = values.index(value) if value in values else 0
        self._is_updating = False
