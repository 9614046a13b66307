"""Split delimited text into rows, detecting the separator from the first lines."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable

from sampling_lab.io.cells import COMMENT_PREFIX, is_number, is_number_like, normalize_name
from sampling_lab.io.grid import MAX_CELLS, Grid, Row, check_shape
from sampling_lab.io.settings import AmbiguousTableError, ReadOptions


def parse_delimited(text: str, names: set[str], options: ReadOptions) -> Grid:
    """Split `text`. `names` are the normalized names of the requested columns."""
    text = io.StringIO(text.replace("\r\r\n", "\n"), newline=None).read()
    separator = options.get("separator")
    if declaration := re.match(r'"?sep=(.)"?(?=\n)', text):  # an Excel convention
        text, separator = text[declaration.end() :], separator or declaration[1]
    check_shape(row_count=text.count("\n") - 1)
    lines = [line for line in text[:50_000].split("\n")[:200] if line.strip()]
    delimiter = separator = separator or _detect_separator(lines, names, options.get("decimal"))
    if separator in ("spaces", " "):
        delimiter, pattern = ("\t", r"[ \t]{2,}") if _is_aligned(lines) else (" ", r"[ \t]+")
        text = "\n".join(line.strip() for line in text.split("\n"))
        text = re.sub(pattern, delimiter, text, count=2 * MAX_CELLS)
    check_shape(cell_count=text.count(delimiter) // 2)  # bounds memory; `find_table` is exact
    quotes_text = bool(lines) and lines[0].startswith('"') and lines[-1].count('"') > 1
    return Grid(_split_rows(text, delimiter), separator, quotes_text and '"NA"' not in text)


def _split_rows(text: str, delimiter: str) -> list[Row]:
    rows: list[Row] = []
    reader = csv.reader(io.StringIO(text + "\nend"), delimiter=delimiter, skipinitialspace=True)
    try:
        rows.extend(tuple(map(str.strip, row)) for row in reader)
    except csv.Error:
        limit = f"{csv.field_size_limit():,} characters"
        raise ValueError(f"A cell in row {len(rows) + 1} is past the limit of {limit}.") from None
    if rows.pop() != ("end",):  # the sentinel is inside a quoted cell
        raise ValueError(f"A quotation mark near row {len(rows) + 1} is never closed.")
    return rows


def _detect_separator(lines: list[str], names: set[str], decimal: str | None) -> str:
    """Try commas and spaces last, because they can be part of a number."""
    lines = [line for line in lines if not COMMENT_PREFIX.match(line)] or lines
    best = max("\t;|,", key=lambda delimiter: _count_consistent_lines(lines, delimiter))
    if best == "\t" and _has_space_separated_header(lines):
        return "spaces"
    if best != "," and _splits_most_lines(lines, best):
        return best
    if _is_comma_separated(lines, names, decimal):
        _check_semicolon_reading(lines)
        return ","
    return "spaces" if _is_space_separated(lines, names) else "\t"  # one column has no tabs


def _count_consistent_lines(lines: list[str], delimiter: str) -> int:
    """Count the lines that `delimiter` splits into the commonest number of cells above one."""
    if delimiter == " ":
        lines = [" ".join(line.split()) for line in lines]
    widths = Counter(map(len, csv.reader(lines, delimiter=delimiter, skipinitialspace=True)))
    return max((count for width, count in widths.items() if width > 1), default=0)


def _splits_most_lines(lines: list[str], delimiter: str) -> bool:
    count = _count_consistent_lines(lines, delimiter)
    return 2 * count >= max(1, _count_consistent_lines(lines, " "))


def _is_aligned(lines: list[str]) -> bool:
    """Whether runs of spaces separate the columns, so that a single space is part of a cell."""
    padded = [line.strip() for line in lines if re.search(r"  |\t", line.strip())]
    tabbed = [re.sub(" {2,}", "\t", line) for line in padded]
    return _count_consistent_lines(tabbed, "\t") > _count_consistent_lines(padded, " ")


def _has_space_separated_header(lines: list[str]) -> bool:
    """Whether the header is separated by spaces, and tabs first appear in a row of numbers."""
    tabbed = next((line for line in lines if "\t" in line), None)
    if tabbed is None or "\t" in lines[0] or not any(map(is_number, tabbed.split("\t"))):
        return False
    return _count_consistent_lines(lines, " ") == len(lines)


def _split_header(lines: list[str], is_value: Callable[[str], bool]) -> tuple[str, list[str]]:
    """Return the line above the first value, and the lines that are values."""
    lines = ["", *map(str.strip, lines)]
    values = list(filter(is_value, lines))
    return (lines[lines.index(values[0]) - 1] if values else ""), values


def _may_have_decimal_comma(line: str) -> bool:
    return is_number(line) or any(is_number(word) for word in line.split() if "," in word[:-1])


def _is_comma_separated(lines: list[str], names: set[str], decimal: str | None) -> bool:
    """Commas that could be decimal marks are separators only if the header has them too."""
    header, values = _split_header(lines, _may_have_decimal_comma)
    count = _count_consistent_lines(lines, ",")
    if 2 * len(values) <= count:
        return _splits_most_lines(lines, ",") and ("," in lines[0] or 3 * count > len(lines))
    if header:
        if not _count_consistent_lines([header], ",") or names == {normalize_name(header)}:
            return False
        if re.search(",(?! )", header):  # "Height, cm" may be one name
            return True
    with_commas = [line for line in values if "," in line]
    if not with_commas or (not header and with_commas != values):
        return False
    if decimal is None:
        raise AmbiguousTableError(
            f"A line such as {with_commas[0]!r} could be two columns or one number.",
            {"two columns": {"decimal": "."}, "one number": {"decimal": ","}},
        )
    return decimal == "."


def _check_semicolon_reading(lines: list[str]) -> None:
    """Raise if the commas could instead be decimal marks in semicolon-separated lines."""
    rows = [map(str.strip, line.split(";")) for line in lines if ";" in line]
    count = sum(any("," in cell and is_number(cell) for cell in row) for row in rows)
    if 2 * count >= _count_consistent_lines(lines, ","):
        raise AmbiguousTableError(
            "The commas could be decimal marks, or could separate columns.",
            {"decimal marks": {"separator": ";"}, "separators": {"separator": ","}},
        )


def _is_space_separated(lines: list[str], names: set[str]) -> bool:
    """Spaces are separators if splitting at them yields numbers, or the requested `names`."""
    header, values = _split_header(lines, is_number)
    count = _count_consistent_lines(lines, " ")
    first_line = header or "".join(lines[:1])
    has_names = bool(names) and names < {*map(normalize_name, first_line.split())}
    if 2 * len(values) <= count:
        if len(first_line.split()) == 1 and all(map(is_number_like, lines[1:])):
            return False  # one name, over values such as '12 kg'
        numeric_count = sum(any(map(is_number, line.split())) for line in lines)
        return count >= min(2, len(lines)) and (has_names or 2 * numeric_count >= count)
    spaced = [line for line in values if " " in line]
    has_two_names = " " in header and names != {normalize_name(header)}
    if spaced and not has_names and (has_two_names or spaced == values):
        raise AmbiguousTableError(
            f"A line such as {spaced[0]!r} could be one number or two.",
            {"two columns": {"separator": "spaces"}, "one number": {"separator": "\t"}},
        )
    return bool(spaced) and has_names
