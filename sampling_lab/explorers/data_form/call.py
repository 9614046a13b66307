"""One call of `analyze_data`, which can be run or written as Python source."""

import pprint
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TypedDict

import pandas as pd

from sampling_lab.codegen import get_import_lines
from sampling_lab.explorers.data_form.columns import ColumnCatalog
from sampling_lab.explorers.data_form.sources import Source

MAX_LISTED_CELLS = 2_000
LINE_WIDTH = 88


class Roles(TypedDict, total=False):
    """The keyword arguments of `analyze_data` that describe the study design."""

    response: str | tuple[str, ...]
    explanatory: str | tuple[str, ...]
    statistic: str
    success: str
    order: tuple[str, ...]
    paired: bool | str
    count: str
    strata: str
    cluster: str


class Arguments(Roles, total=False):
    """The keyword arguments of `analyze_data` that determine the resamples."""

    method: str
    null: Mapping[Hashable, float]
    rng: int


@dataclass(frozen=True)
class Selection:
    """The columns to read, and the one group (column, label) to keep, if any."""

    numbers: tuple[str, ...]
    labels: tuple[str, ...]
    subset: tuple[str, str] | None = None

    def read_columns(self, catalog: ColumnCatalog) -> tuple[pd.DataFrame, list[str]]:
        """Return what `read_table` gives with `dropna=False`, and its notes."""
        parsed = [catalog.parse_column(name, name in self.labels) for name in self._names]
        frame = pd.concat([column for column, _ in parsed], axis=1)
        return frame, list(dict.fromkeys(note for _, notes in parsed for note in notes))

    def filter_rows(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame[frame[self.subset[0]] == self.subset[1]] if self.subset else frame

    @property
    def _names(self) -> tuple[str, ...]:
        return self.numbers + self.labels


def format_code(
    source: Source, catalog: ColumnCatalog, selection: Selection, arguments: Mapping[str, object]
) -> str:
    """Return a cell that reads the table and analyses it. User text enters it only by `repr`."""
    lines = []
    cell_count = len(catalog.table.cells) * len(selection.numbers + selection.labels)
    if source.path is None and not source.is_bundled and cell_count <= MAX_LISTED_CELLS:
        frame = selection.read_columns(catalog)[0]  # there is no file to read, so list the values
        values = frame.astype(object).where(frame.notna(), None).to_dict("list")
        listing = pprint.pformat(values, compact=True, width=LINE_WIDTH, sort_dicts=False)
        lines.append(f"table = {_format_call('pd.DataFrame', [listing], {})}")
    else:
        columns = {"numbers": list(selection.numbers), "labels": list(selection.labels)}
        options = {name: names for name, names in columns.items() if names} | {"dropna": False}
        call = _format_call("read_table", [source.expression], options | catalog.table.options)
        lines += [f"# {source.instruction}"] * bool(source.instruction) + [f"table = {call}"]
    data = "table[table[{!r}] == {!r}]".format(*selection.subset) if selection.subset else "table"
    lines += [f"result = {_format_call('analyze_data', [data], arguments)}", "result"]
    body = "\n".join(lines)
    return "\n".join([*get_import_lines(body), "", body])


def _format_call(function: str, positional: list[str], keywords: Mapping[str, object]) -> str:
    arguments = [*positional, *(f"{name}={value!r}" for name, value in keywords.items())]
    if len(line := f"{function}({', '.join(arguments)})") < LINE_WIDTH - 9:
        return line
    indented = [argument.replace("\n", "\n    ") for argument in arguments]
    return f"{function}(\n" + "".join(f"    {argument},\n" for argument in indented) + ")"
