"""Locate the table in a grid: below any title, under its header, and above any remarks."""

import re
from collections import Counter
from itertools import dropwhile, islice, takewhile

import numpy as np
import pandas as pd

from sampling_lab.io.cells import (
    COMMENT_PREFIX,
    is_missing,
    is_number,
    is_number_like,
    is_numeric_column,
    is_text,
    normalize_name,
)
from sampling_lab.io.grid import Cell, Grid, Row, check_shape
from sampling_lab.io.settings import AmbiguousTableError, ReadOptions, create_row_question
from sampling_lab.io.summaries import find_summary_rows

type Rows = dict[int, Row]  # by row number
SEARCH_ROW_COUNT = 60  # rows searched for the header, and for remarks
_REMARK_PREFIX = re.compile(r"[#*†] |(sources?|notes?|quelle|fuente|nota)\s*:", re.IGNORECASE)


def find_table(
    grid: Grid, names: set[str], options: ReadOptions
) -> tuple[pd.DataFrame, int, dict[int, str]]:
    """Return the cells by row number, the header's row (0 if none), and each exclusion's reason."""
    body = {number: row for number, row in enumerate(grid.rows, 1) if row.count("") < len(row)}
    if not body:
        raise ValueError("There is nothing to read: every cell is empty.")
    after_gap = {number for number in body if number - 1 not in body}
    header_number, first = _find_header(body, names, grid.separator, options)
    header = body.pop(header_number, ())
    last, kept = options.get("last_row") or len(grid.rows), set(options.get("keep_rows") or ())
    excluded: dict[int, str] = {}

    def exclude_rows(numbers: list[int], reason: str) -> None:
        for number in numbers:
            if number in body and number not in kept:
                excluded[number] = reason
                del body[number]

    exclude_rows(list(range(header_number or first)), "title")
    exclude_rows([*range(first), *range(last + 1, len(grid.rows) + 1)], "not requested")
    exclude_rows(list(options.get("skip_rows") or ()), "not requested")
    if len(header) > 1 or is_numeric_column(row[0] for row in body.values()):
        exclude_rows([number for number, row in body.items() if row == header], "extra header")
    if header and "first_row" not in options:
        exclude_rows(_find_extra_headers(body, options), "extra header")
    if body and "last_row" not in options:
        exclude_rows(_find_remarks(body, header, after_gap), "remark")
    if body and grid.separator:
        if header and _has_row_names(header, body, grid, options):
            header = ("row name", *header)
        exclude_rows(_find_short_rows(header, body, grid.separator, options), "too few cells")
    if not body:
        raise ValueError(f"There are no values in or under row {first}.")

    cells = _create_frame(header, body)
    summary_rows = find_summary_rows(cells, after_gap, grid.hidden_rows, options)
    exclude_rows(summary_rows, "summary")
    cells = cells.drop(summary_rows) if summary_rows else cells
    if cells.shape[1] == 1:  # an empty line is then an empty cell
        numbers = pd.RangeIndex(first if header else min(body), max(body) + 1)
        cells = cells.reindex(numbers.difference(list(excluded)), fill_value="")
    return cells, header_number, dict(sorted(excluded.items()))


def _create_frame(header: Row, body: Rows) -> pd.DataFrame:
    """Pad the rows to one width, and drop the columns that have neither a name nor a value."""
    rows = [header, *body.values()]
    width = max(map(len, rows))
    check_shape(len(body), len(body) * width)
    cells = np.array([row + ("",) * (width - len(row)) for row in rows], object)
    cells = cells[:, [any(cell != "" for cell in column) for column in cells.T]]
    columns = [str(name) or f"column {number}" for number, name in enumerate(cells[0], 1)]
    return pd.DataFrame(cells[1:], np.fromiter(body, int), columns, object)


def _get_filled(row: Row) -> list[Cell]:
    return [cell for cell in row if cell != ""]


def _has_data(row: Row) -> bool:
    cells = _get_filled(row)
    return not is_text(cells[-1]) or any(map(is_number, cells))


def _find_header(
    rows: Rows, names: set[str], separator: str, options: ReadOptions
) -> tuple[int, int]:
    """Return the row number of the header (0 if there is none) and of the first data row."""
    header, first_row, start = options.get("header"), options.get("first_row"), 1
    if header is None:
        top = dict(islice(rows.items(), SEARCH_ROW_COUNT))
        named = [n for n, row in top.items() if names and names <= {*map(normalize_name, row)}]
        top = _drop_titles(top, named, separator)
        start = _find_table_start(top, named)
        is_above_data = first_row is None or start < first_row
        header = start if is_above_data and (start in named or _is_header(start, top)) else 0
    elif header and header not in rows:
        raise ValueError(f"header={header} names an empty row.")
    return header, max(header + 1, first_row or start)


def _drop_titles(top: Rows, named: list[int], separator: str) -> Rows:
    """Keep the rows that are over half as wide as the table, and are not # comments."""
    comments = list(takewhile(lambda number: COMMENT_PREFIX.match(str(top[number][0])), top))
    rest = {number: row for number, row in top.items() if number not in comments}
    if rest and (len(comments) > 1 or not _has_data(rest[min(rest)])):  # else # is a column name
        top = rest
    margin = min(row.index(_get_filled(row)[0]) for row in top.values())
    widths = {number: len(_get_filled(row[margin + 1 :])) + 1 for number, row in top.items()}
    usual_width = Counter(reversed(widths.values())).most_common(1)[0][0]
    numbers = [
        number
        for number, row in top.items()
        if widths[number] > usual_width / 2
        or (separator and len(row) == usual_width and _has_data(row))  # a row with empty cells
        or (usual_width == 2 and named == [number] == [min(top)])  # one name over R's row names
    ]
    if separator == "spaces":  # a title then has too many cells
        numbers = list(dropwhile(lambda n: widths[n] > usual_width and n not in named, numbers))
    return {number: top[number] for number in numbers}


def _find_table_start(top: Rows, named: list[int]) -> int:
    """Return the row with the requested names, or else the start of the first block with data."""
    start, *rest = top
    for number, following in zip([start, *rest[:7]], [*rest, 0], strict=False):
        # A title such as "Columns: batch, yield" also contains the names.
        if number in named and (number == start or following not in named):
            return number
    # The first row may be a title even if it has a number, as "Survey, 2024" does.
    text_rows = list(takewhile(lambda number: not _has_data(top[number]), rest))
    is_single_value = _has_data(top[start]) and len(_get_filled(top[start])) == 1
    if len(text_rows) < len(rest) and not is_single_value:
        for number in text_rows[:7]:
            if number - 1 not in top and top[number] != top[start]:
                start = number
    return start


def _is_header(number: int, top: Rows) -> bool:
    """Whether the first row of the table holds names. Raises if it could also be data."""
    row, below = top[number], [top[n] for n in top if n > number]
    columns = list(zip(row, *below, strict=False))
    over_numbers = [cell for cell, *rest in columns if is_numeric_column(rest)]
    if _has_data(row):
        if not below or not (any(map(is_text, over_numbers)) or _has_numeric_names(row, below)):
            return False
    elif over_numbers:
        return True
    elif any(cell != "" and cell in rest for cell, *rest in columns):
        return False  # a label that its column repeats is not a name
    elif len(row) > 1 or len(set(below)) != 1:  # "Yes, No, No" has both readings
        return True
    raise AmbiguousTableError(
        f"Row {number} ({', '.join(map(str, row))[:60]}) could be a name or the first value.",
        {"it holds names": {"header": number}, "it is data": {"header": 0}},
    )


def _has_numeric_names(row: Row, below: list[Row]) -> bool:
    """Whether `row` has years and the next does not, or has pandas' default names 0, 1, 2."""

    def has_only_years(cells: Row) -> bool:
        matches = [re.fullmatch(r"(19|20)\d\d", str(cell)) for cell in cells if is_number(cell)]
        return bool(matches) and all(matches)

    is_range = all(str(cell) == str(index) for index, cell in enumerate(_get_filled(row)))
    return (is_range and row not in below) or (has_only_years(row) and not has_only_years(below[0]))


def _find_extra_headers(body: Rows, options: ReadOptions) -> list[int]:
    """Return the rows under the header that hold units, or a survey's questions and codes."""
    top = list(islice(body, SEARCH_ROW_COUNT))
    text_rows = list(takewhile(lambda number: not _has_data(body[number]), top[:4]))
    if not text_rows or top[0] in (options.get("keep_rows") or ()):
        return []
    columns = zip(body[top[0]], *(body[number] for number in top[len(text_rows) :]), strict=False)
    over_numbers = [cell for cell, *rest in columns if is_text(cell) and is_numeric_column(rest)]
    for number in reversed(text_rows):
        cells = [str(cell) for cell in _get_filled(body[number])]
        is_bracketed = all(re.fullmatch(r"[({\[].*[)}\]]", cell) for cell in cells)
        if is_bracketed and (over_numbers or cells[0].startswith('{"')):
            return text_rows[: text_rows.index(number) + 1]
    questions = [cell for cell in body[top[0]] if re.search(r"\w .*\?$", str(cell))]
    if set(questions) & set(over_numbers):
        return top[:1]
    if texts := over_numbers or questions:
        problem = f"The text in row {top[0]}: {str(texts[0])[:40]!r} could be header or data."
        raise create_row_question(problem, top[:1], options)
    return []


def _find_remarks(body: Rows, header: Row, after_gap: set[int]) -> list[int]:
    """Return the trailing rows of prose, from the first that is marked or follows an empty row."""
    top = list(islice(body.values(), SEARCH_ROW_COUNT))
    width = len(_get_filled(header or top[0]))
    is_numeric = [
        is_numeric_column(row[index] for row in top[: max(1, len(top) - 1)] if index < len(row))
        for index in range(min(len(top[0]), 100))
    ]
    trailing: list[int] = []
    remarks: list[int] = []
    for number in islice(reversed(body), min(SEARCH_ROW_COUNT, len(body) - 1)):
        row, cells = body[number], _get_filled(body[number])
        text = str(cells[0])
        has_prefix = _REMARK_PREFIX.match(text) and not _REMARK_PREFIX.match(str(top[0][0]))
        breaks_types = any(is_text(c) and flag for c, flag in zip(row, is_numeric, strict=False))
        is_prose = not any(map(is_number_like, cells)) and not is_missing(cells[-1])
        is_prose &= breaks_types or len(cells) == 1 < width
        if not is_prose and not has_prefix:
            break
        trailing.append(number)
        is_sentence = len(cells) == 1 and len(text.split()) > 3
        is_marked = is_sentence or re.search(r"^[#*†]|:( |$)", text)
        if number in after_gap or (is_prose and is_marked):
            remarks = trailing.copy()
    return remarks


def _has_row_names(header: Row, body: Rows, grid: Grid, options: ReadOptions) -> bool:
    """Whether each row starts with a name that has no header cell, as R's write.table writes."""
    if (row_names := options.get("row_names")) is not None:
        return row_names
    rows = body.values()
    if any(len(row) != len(header) + 1 for row in rows) or not any(row[-1] for row in rows):
        return False
    labels = [row[0] for row in rows]
    is_range = labels == [str(int(labels[0] != "0") + index) for index in range(len(labels))]
    is_from_r = grid.quotes_text or (is_range and grid.separator == "spaces")
    if is_from_r and len(set(labels)) == len(labels):
        return True
    raise AmbiguousTableError(
        "Every row has one more cell than the header.",
        {
            "the first column has no name": {"row_names": True},
            "the last column has no name": {"row_names": False},
        },
    )


def _find_short_rows(header: Row, body: Rows, separator: str, options: ReadOptions) -> list[int]:
    """Return the rows to exclude for having too few cells. Raises for a row with too many."""
    reference = header or next(iter(body.values()))
    width = len(reference) + (options.get("row_names") is False)
    required = max(count for count, cell in enumerate(reference, 1) if cell != "")
    check_shape(len(body), len(body) * required)
    for number, row in body.items():
        if len(row) > width and any(row[width:]):
            skip_rows = [*(options.get("skip_rows") or ()), number]
            raise ValueError(
                f"Row {number} has {len(row)} cells, but the table has {width}. Check it for a "
                f"stray separator ({separator!r}). To leave it out, pass skip_rows={skip_rows}."
            )
    short = [number for number, row in body.items() if len(row) < required]
    if short and "short_rows" not in options:
        raise AmbiguousTableError(
            f"Row {short[0]} has only {len(body[short[0]])} of the table's {required} cells"
            + (f", and {len(short) - 1:,} later rows are short too." if short[1:] else "."),
            {
                "leave out short rows": {"short_rows": "skip"},
                "their last cells are empty": {"short_rows": "pad"},
            },
        )
    return short if options.get("short_rows") == "skip" else []
