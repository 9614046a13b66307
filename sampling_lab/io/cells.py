"""Classify cells, and parse numbers under either decimal mark."""

import math
import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd

from helpers.validation import Array
from sampling_lab.io.grid import Cell

MISSING_MARKERS = {"", "na", "n/a", "nan", "null", "#n/a", "-", "--", "–", "—", "."}
COMMENT_PREFIX = re.compile("#( (?!of )|$)")  # "# of pets" is a column name
UNSAVED_FORMULA = "=(formula with no saved value)"
_TO_ASCII = str.maketrans("−–’'\xa0\u202f", "--    ")
_TO_ASCII |= {code: code - 0xFEE0 for code in range(0xFF0B, 0xFF1A)}  # full-width digits
_TO_FLOAT_SYNTAX = {".": str.maketrans("", "", ", "), ",": str.maketrans(",", ".", ". ")}
_NUMBER = {
    decimal: re.compile(
        rf"[+-]?(?=[{decimal}]?[0-9])"
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:(?:[{group}][0-9]{{3}})+|(?: [0-9]{{3}})+))"
        rf"(?:[{decimal}][0-9]*)?(?:[eE][+-]?[0-9]+)?"
    )
    for decimal, group in (".,", ",.")
}
_MALFORMED_NUMBER = re.compile(
    r"[+-]?\d[\d.,]*(?!st|nd|rd|th|[A-Z+]$)\s*[^\s\d.,]{1,4}"  # but 1st, 10A and 65+ are labels
    r"|[$€£<>~]\s*[\d.,]+|#[A-Z/0]+[!?]|-?[iI]nf"
)


def as_cell(value: object) -> Cell:
    """Keep a number as a number, an integer if it is whole. Convert anything else to text."""
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 1e15 else value
    return value if type(value) is int else str(value).strip()


def normalize_name(name: object) -> str:
    """Normalize the whitespace, underscores and letter case of a column name."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).replace("_", " ").split()).casefold()


def parse_number(cell: Cell, decimal: str) -> float:
    """Return the finite number in `cell` under this decimal mark, or NaN."""
    if isinstance(cell, str):
        text = cell if cell.isascii() and "'" not in cell else cell.translate(_TO_ASCII)
        if not _NUMBER[decimal].fullmatch(text):
            return math.nan
        cell = float(text.translate(_TO_FLOAT_SYNTAX[decimal]))
    return cell if math.isfinite(cell) else math.nan


def find_decimal_marks(cell: Cell) -> set[str]:
    """Return the decimal marks under which `cell` is a number."""
    return {mark for mark in ".," if not math.isnan(parse_number(cell, mark))}


def is_number(cell: Cell) -> bool:
    return bool(find_decimal_marks(cell))


def is_number_like(cell: Cell) -> bool:
    """Whether `cell` is a number, or a malformed one such as '12 kg' or '#DIV/0!'."""
    return (
        is_number(cell) or cell == UNSAVED_FORMULA or bool(_MALFORMED_NUMBER.fullmatch(f"{cell}"))
    )


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.lower() in MISSING_MARKERS


def is_text(cell: Cell) -> bool:
    return not is_missing(cell) and not is_number_like(cell)


def is_numeric_column(cells: Iterable[Cell]) -> bool:
    """Whether at least half of the first 100 non-missing cells are number-like."""
    present = list(islice((cell for cell in cells if not is_missing(cell)), 100))
    return bool(present) and 2 * sum(map(is_number_like, present)) >= len(present)


def parse_column(cells: pd.Series, decimal: str | None) -> dict[str, Array]:
    """Parse `cells` under the mark that reads the most of them, or under both if that is ambiguous.

    A cell that is not a number becomes NaN.
    """
    codes, distinct = pd.factorize(cells.to_numpy())
    first_mark = decimal or "."
    values = _parse_cells(distinct.tolist(), first_mark)
    unparsed = distinct[np.isnan(values)]
    if decimal or (
        not any(map(is_number, unparsed))
        and any(math.isnan(parse_number(cell, ",")) for cell in distinct[~np.isnan(values)])
    ):
        return {first_mark: values[codes]}
    readings = {".": values[codes], ",": _parse_cells(distinct.tolist(), ",")[codes]}
    failures = {mark: np.isnan(column).sum() for mark, column in readings.items()}
    if failures["."] == failures[","] and not np.array_equal(readings["."], readings[","], True):
        return readings
    best = min(failures, key=failures.__getitem__)
    return {best: readings[best]}


def _parse_cells(cells: list[Cell], decimal: str) -> Array:
    """Apply `parse_number` to `cells`, using NumPy's parser where it gives the same result."""
    texts = "".join(cell for cell in cells if isinstance(cell, str) and not is_missing(cell))
    if not re.search("[^-+0-9.eE]" if decimal == "." else "[^-+0-9eE]", texts):
        try:
            values = np.array([math.nan if is_missing(cell) else cell for cell in cells], float)
            return np.where(np.isfinite(values), values, np.nan)
        except ValueError:  # a cell such as '1.234.567' or '1-2'
            pass
    return np.array([parse_number(cell, decimal) for cell in cells], float)
