"""The entry points: `read_sample`, `read_table` and `open_table`."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.validation import Array, check_choice
from sampling_lab.io.cells import as_cell, is_number, normalize_name
from sampling_lab.io.grid import Grid, Row
from sampling_lab.io.layout import SEARCH_ROW_COUNT, find_table
from sampling_lab.io.settings import AmbiguousTableError, ReadOptions, validate_options
from sampling_lab.io.sources import FileSource, parse_grids, read_content
from sampling_lab.io.table import Table

type TableSource = FileSource | pd.DataFrame | pd.Series


def read_sample(
    source: TableSource,
    column: str | None = None,
    *,
    paired: bool | None = None,
    **settings: Unpack[ReadOptions],
) -> Array:
    """Read one column of numbers from a CSV, TSV or xlsx file, pasted text, or a DataFrame.

    `column` may be omitted if only one column holds numbers. Whatever is left out is printed.
    A column is refused if empty cells put it out of line with one that was read earlier from the
    same table, unless `paired=False`. The `settings` are needed only when a message asks for one.
    """
    if paired:
        raise ValueError("paired=True is not supported. Read pairs together, with read_table.")
    if not isinstance(source, pd.DataFrame | pd.Series):
        source = read_content(source)
    table = _parse_table(source, [] if column is None else [str(column)], settings)
    name = _find_only_column(table) if column is None else str(column)
    frame, notes = table.select_columns([name], [])
    if paired is None and table.cells.shape[1] > 1:
        _check_alignment(source, table, table.resolve_column(name), frame.index)
    _print_notes(notes)
    return np.array(frame[name], float)


def read_table(
    source: TableSource,
    numbers: Sequence[str] = (),
    labels: Sequence[str] = (),
    *,
    dropna: bool = True,
    **settings: Unpack[ReadOptions],
) -> pd.DataFrame:
    """Read several columns, as `read_sample` reads one: `numbers` as numbers, `labels` as text.

    A row with an empty cell in any of them is left out, or kept with NaN if `dropna=False`.
    """
    numbers, labels = (
        [names] if isinstance(names, str) else list(map(str, names)) for names in (numbers, labels)
    )
    table = open_table(source, [*numbers, *labels], **settings)
    if not numbers and not labels:
        raise ValueError(f"Pass numbers=[...], labels=[...] or both. {table.describe_columns()}")
    frame, notes = table.select_columns(numbers, labels, dropna)
    _print_notes(notes)
    return frame


def open_table(
    source: TableSource, columns: Sequence[str] = (), **settings: Unpack[ReadOptions]
) -> Table:
    """Locate the table in `source`. The names in `columns` help to find its sheet and header."""
    if not isinstance(source, pd.DataFrame | pd.Series):
        source = read_content(source)
    return _parse_table(source, columns, settings)


def _parse_table(
    content: str | bytes | pd.DataFrame | pd.Series, columns: Sequence[str], settings: ReadOptions
) -> Table:
    options, names = validate_options(settings), set(map(normalize_name, columns))
    if not isinstance(content, str | bytes):
        return _convert_frame(pd.DataFrame(content), options)
    grids = parse_grids(content, names, options)
    sheets = [name for name in grids if name]
    if "sheet" not in options and len(grids) > 1:
        matches = [name for name, grid in grids.items() if _has_columns(grid, names)]
        if len(matches) != 1:
            problem = "Several sheets could be meant." if matches else "No sheet has such a column."
            raise AmbiguousTableError(
                problem, {name: {"sheet": name} for name in matches or sheets}
            )
        options["sheet"] = matches[0]
    grid = grids[check_choice(options.get("sheet", min(grids)), grids, "sheet")]
    rows = [row for row in grid.rows[:SEARCH_ROW_COUNT] if row.count("") < len(row)]
    is_one_line = len(rows) == 1 and not any(map(any, grid.rows[SEARCH_ROW_COUNT:]))
    if is_one_line and len(rows[0]) > 2 and all(map(is_number, rows[0])):  # a list of numbers
        transposed: list[Row] = [(cell,) for cell in rows[0]]
        cells = pd.DataFrame(transposed, range(1, len(transposed) + 1), ["column 1"], object)
        return Table(cells, options, Grid(transposed), sheets=sheets)
    cells, header, excluded_rows = find_table(grid, names, options)
    return Table(cells, options, grid, header, excluded_rows, sheets)


def _convert_frame(frame: pd.DataFrame, options: ReadOptions) -> Table:
    if unused := options.keys() - {"decimal", "sheet", "missing", "case_sensitive"}:
        raise ValueError(f"{min(unused)} applies to files. Select a DataFrame's rows with pandas.")
    cells = np.empty(frame.shape, object)
    for index, (_, column) in enumerate(frame.items()):
        cells[:, index] = list(map(as_cell, column.tolist()))
    cells[frame.isna().to_numpy(bool)] = ""
    row_index = frame.index if frame.index.is_unique else None
    return Table(pd.DataFrame(cells, row_index, list(map(str, frame.columns)), object), options)


def _has_columns(grid: Grid, names: set[str]) -> bool:
    """Whether a sheet has a row with all the `names` or, if there are none, any number."""
    rows = grid.rows[:SEARCH_ROW_COUNT]
    if not names:
        return any(is_number(cell) for row in rows for cell in row)
    return any(names <= {*map(normalize_name, row)} for row in rows)


def _find_only_column(table: Table) -> str:
    names = table.find_numeric_columns() if table.cells.shape[1] > 1 else table.cells.columns
    candidates = [name for name in names if name != "row name"]
    if len(candidates) != 1:
        raise ValueError(f"Say which column to read, with column=. {table.describe_columns()}")
    return str(candidates[0])


@lru_cache(maxsize=64)
def _get_read_history(content_hash: int, sheet: str | None) -> dict[str, NDArray[np.intp]]:
    """Return the row indices of each column that `read_sample` has returned from one table."""
    return {}


def _check_alignment(content: object, table: Table, name: str, rows: pd.Index) -> None:
    """Raise if position i of this column is from another row than that of an earlier column.

    The check is made at the read because no check on the returned array survives a copy.
    """
    if table.grid is None:
        content = pd.util.hash_pandas_object(table.cells).to_numpy().tobytes()
        rows = table.cells.index.get_indexer(rows)
    history = _get_read_history(hash(content), table.options.get("sheet"))
    for other, other_rows in history.items():
        if other != name and not np.array_equal(rows[: len(other_rows)], other_rows[: len(rows)]):
            raise ValueError(
                f"Columns {other!r} and {name!r} have empty cells in different rows, so their "
                f"values would not pair up. For pairs, use read_table(source, numbers=[{other!r}, "
                f"{name!r}]). For separate samples, pass paired=False to read_sample."
            )
    history[name] = np.asarray(rows)


def _print_notes(notes: list[str]) -> None:
    for note in notes:
        print(note)
