"""Connect the loader and the form to `analyze_data`, and persist the user's table and choices."""

import html
import textwrap
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Unpack, cast

import ipywidgets as widgets
from matplotlib.axes import Axes

from helpers import plots
from sampling_lab import store
from sampling_lab.analysis import Analysis, analyze_data
from sampling_lab.analysis.result import Hypothesis
from sampling_lab.explorers.data_form import sources
from sampling_lab.explorers.data_form.call import Arguments, Selection, format_code
from sampling_lab.explorers.data_form.columns import ColumnCatalog
from sampling_lab.explorers.data_form.defaults import choose_initial_values
from sampling_lab.explorers.data_form.designs import DESIGNS
from sampling_lab.explorers.data_form.form import Form, MissingChoiceError
from sampling_lab.explorers.data_form.loader import CHOOSE_READING, Loader
from sampling_lab.explorers.data_form.sources import Data, Source
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.io import AmbiguousTableError, ReadOptions
from sampling_lab.io.reading import open_table
from sampling_lab.widgets import LiveFigure, State, memoize_job
from sampling_lab.widgets.cells import get_cell_id
from sampling_lab.widgets.view import ControlValues, Frame

# The caption already shows the conclusion, which is the report's first paragraph.
_HIDE_CONCLUSION = "<style>.sl-own .sl-analysis > p:first-child {display: none}</style>"


@dataclass
class LoadState(State):
    load_count: int = 0  # keeps the prefetched frames of different tables apart


class YourData(LiveFigure):
    """A live figure with a `result`, `interval`, `p_value`, and `code` that reproduces them."""

    def __init__(self, source: Source, column: str | None, seed: int) -> None:
        self._original, self._column, self._seed = source, column, seed
        self._state, self._form, self._batch_depth = LoadState(), Form(), 0
        self._source: Source | None = None
        self.details = widgets.HTML()
        self.loader = Loader(self._load_user_source, source)
        self._load_source(source)
        record = store.load_record("table", *self._get_record_key())
        self._restore_record(record)
        super().__init__(
            self._draw_result,
            self._form.controls,
            layout="a;b",
            height=4.6,
            spacing={"left": 0.16, "bottom": 0.125, "hspace": 0.62},
            buttons={"Reset": lambda: self._form.reset(self._initial_values)},
            state=self._state,
        )
        self._stored, self.record = record, record if "values" in record else None
        for control in self.controls.values():
            control.observe(self._save_user_change, "value")
        self.widget.children = (self.loader.widget, *self.widget.children, self.details)
        self.widget.add_class("sl-own")
        self.loader.files.connect(self.loader.receive, self._render_download)

    def set_controls(self, values: Mapping[str, object]) -> None:
        with self.batch_changes():
            for name, value in values.items():
                self._form.set_value(name, value)

    @contextmanager
    def batch_changes(self, continued: bool = False, blocking: bool = False) -> Iterator[None]:
        """Also track the depth. Only a change outside any batch is the user's, and is saved."""
        with super().batch_changes(continued, blocking):
            self._batch_depth += 1
            try:
                yield
            finally:
                self._batch_depth -= 1

    def redraw(self) -> None:
        with self.batch_changes():
            self._form.update()

    def publish(self, frame: Frame) -> None:
        """Set the results here and not while drawing, because frames are also prefetched."""
        self.result = result = self._drawn_result
        self.interval, self.p_value = (result.interval, result.p_value) if result else (None, None)
        self.code = self.details.value = ""
        if result and self._source:
            form = self._form
            arguments = {**self._get_arguments(self.values), **self._get_hypothesis(self.values)}
            self.code = format_code(self._source, form.catalog, form.selection, arguments)
            self.details.value = (
                "<details open><summary>Details and conditions</summary>"
                f"{result.to_html()}</details><pre>{html.escape(self.code)}</pre>{_HIDE_CONCLUSION}"
            )
        super().publish(frame)

    def _get_arguments(self, values: ControlValues) -> Arguments:
        """Return the arguments of `analyze_data` that determine the resamples."""
        arguments = cast("Arguments", self._form.roles.copy())
        if values["method"] != self._form.default_method:
            arguments["method"] = values["method"]
        if self._form.expected_proportions:
            arguments["null"] = self._form.expected_proportions
        return arguments | {"rng": self._seed}

    def _get_hypothesis(self, values: ControlValues) -> Hypothesis:
        """Return the arguments that `Analysis.revise` can change without new resamples."""
        arguments: Hypothesis = {"level": values["level"]}
        if values["test"] and DESIGNS[values["estimator"]].default_null is not None:
            arguments |= {"null": values["null"], "alternative": values["alternative"]}
        return arguments

    def _draw_result(self, data_ax: Axes, result_ax: Axes, **values: object) -> str:
        self._drawn_result: Analysis | None = None
        form, panels = self._form, (data_ax, result_ax)
        try:
            if form.error:
                raise form.error
            arguments = self._get_arguments(values)
            result, notes = self._run_cached_analysis(
                form.selection, _CacheKey(repr(arguments), arguments)
            )
            result = result.revise(**self._get_hypothesis(values))
        except AmbiguousTableError as error:
            if self._source:
                self.loader.offer_readings(error, self._source)
            return _draw_message(panels, f"{error.problem} {CHOOSE_READING}")
        except (ValueError, TypeError) as error:
            title = "" if isinstance(error, MissingChoiceError) else "There is no result. "
            return _draw_message(panels, f"{title}{error}")
        for ax in panels:
            ax.spines["bottom"].set_visible(True)
        result.draw(data_ax, result_ax)
        self._drawn_result = result
        sentences = [result.conclusion, *result.notes, *notes]
        if subset := form.selection.subset:
            sentences.insert(0, "Rows where “{}” is “{}”.".format(*subset))
        return " ".join(sentences)

    def _load_source(self, source: Source) -> None:
        """Make `source` the current table. If this raises, nothing has changed."""
        column = self._column if source.content is self._original.content else None
        table = open_table(source.content, [column] if column else [], **source.options)
        catalog = ColumnCatalog(table)
        column = column and table.resolve_column(column)
        self._initial_values, skip_reason = choose_initial_values(
            catalog, column, source.has_counts
        )
        is_reread = (
            self._source is not None
            and source.content is self._source.content
            and catalog.names == self._form.catalog.names
        )
        self._source = sources.save_upload(replace(source, options=table.options))
        self._run_cached_analysis = memoize_job(partial(_run_analysis, catalog))
        self._state.load_count += 1
        self.loader.show_table(self._source, table, skip_reason)
        self._form.set_catalog(catalog, source.has_counts)
        if is_reread:
            self._form.update()
        else:
            self._form.reset(self._initial_values)

    def _load_user_source(self, source: Source) -> None:
        with self.batch_changes():
            self._load_source(source)
        self._save_record()

    def _save_user_change(self, _change: object) -> None:
        if not self._batch_depth:
            self._save_record()

    def _get_record_key(self) -> tuple[str, str]:
        """Return the record's name and lesson. A record belongs to one call in one cell."""
        source, lesson = self._original, store.get_lesson_id(store.get_notebook_path().name)
        call = get_cell_id(), source.path or self._form.catalog.names, self._column, source.options
        return f"{lesson}-{zlib.crc32(repr(call).encode()):08x}", lesson

    def _save_record(self) -> None:
        if self._source:
            values = {
                name: value
                for name, value in self.values.items()
                if self.controls[name].layout.display != "none"
            }
            fields = {"origin": self._source.origin, "options": self._source.options}
            self._stored = self.record = store.save_record(self._stored, values=values, **fields)
            self.refresh()

    def _restore_record(self, record: store.Record) -> None:
        if "values" not in record:
            return
        try:
            source = sources.load_origin(record["origin"]) if record["origin"] else self._original
            self._load_source(replace(source, options=record["options"]))
        except (ValueError, TypeError, KeyError, OSError) as error:
            self.loader.show_error(f"Your earlier table could not be opened. {error}")
            return
        # A menu can depend on a later one, as `success` does on the columns side by side.
        for name, value in [*record["values"].items()] * 2:
            with suppress(ValueError, KeyError):  # the file has changed, and lacks this choice
                self._form.set_value(name, value)
            self._form.update()

    def _render_download(self) -> bytes | None:
        return self.png(dpi=200) if self.result else None


@dataclass(frozen=True)
class _CacheKey:
    """Keyword arguments as a cache key."""

    text: str
    values: Arguments = field(compare=False)


def _run_analysis(
    catalog: ColumnCatalog, selection: Selection, arguments: _CacheKey
) -> tuple[Analysis, list[str]]:
    table, notes = selection.read_columns(catalog)
    return analyze_data(selection.filter_rows(table), **arguments.values), notes


def _draw_message(panels: tuple[Axes, Axes], message: str) -> str:
    """Draw `message` in place of a result, and return it as the caption."""
    for ax in panels:
        plots.axis(ax, xlim=(0, 1))
        ax.xaxis.set_visible(False)
        ax.spines["bottom"].set_visible(False)
    for index, line in enumerate(textwrap.wrap(message, 56, max_lines=5, placeholder=" …")):
        plots.label(panels[0], 0.4, 0.8 - 0.22 * index, line, "observed")
    return message


def your_data(
    source: Data = None,
    column: str | None = None,
    *,
    rng: Rng = None,
    **settings: Unpack[ReadOptions],
) -> YourData:
    """A form for `analyze_data` on a file, text, DataFrame, list, dict of columns, or counts.

    With no `source`, it opens on the penguins. `settings` are those of `read_table`.
    """
    if source is None:
        column = column or "body_mass_g"
    converted = sources.convert_argument(source, column)
    return YourData(replace(converted, options=converted.options | settings), column, as_seed(rng))
