"""A located table, and the conversion of its columns to numbers or labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from helpers.validation import format_count
from sampling_lab.io.cells import (
    UNSAVED_FORMULA,
    find_decimal_marks,
    is_missing,
    is_number,
    is_numeric_column,
    normalize_name,
    parse_column,
)
from sampling_lab.io.grid import Grid
from sampling_lab.io.settings import AmbiguousTableError, ReadOptions, format_rows


@dataclass
class Table:
    """Unparsed cells by column name and row number, with how they were found in the file."""

    cells: pd.DataFrame
    options: ReadOptions
    grid: Grid | None = None  # None for a DataFrame
    header: int = 0  # the header's row number, or 0 if there is none
    excluded_rows: dict[int, str] = field(default_factory=dict)  # the reason for each
    sheets: list[str] = field(default_factory=list)

    def describe_columns(self) -> str:
        return f"The columns are {', '.join(map(repr, self.cells.columns))}."

    def resolve_column(self, name: str) -> str:
        """Return the table's spelling of `name`, ignoring whitespace and letter case."""
        columns: list[str] = list(self.cells.columns)
        matches = [column for column in columns if column == name] or [
            column for column in columns if normalize_name(column) == normalize_name(name)
        ]
        if not matches:
            raise ValueError(f"There is no column called {name!r}. {self.describe_columns()}")
        if len(matches) > 1:
            raise ValueError(f"{len(matches)} columns are called {name!r}. Rename all but one.")
        return matches[0]

    def find_numeric_columns(self) -> list[str]:
        return [name for name, cells in self.cells.items() if is_numeric_column(cells)]

    def select_columns(
        self, numbers: Sequence[str], labels: Sequence[str], dropna: bool = True
    ) -> tuple[pd.DataFrame, list[str]]:
        """Return the parsed columns, and notes on everything that was left out or merged."""
        columns, notes = {}, self._describe_layout()
        for name in dict.fromkeys([*numbers, *labels]):
            cells = self.cells[self.resolve_column(name)].rename(name)
            parse = self._parse_numbers if name in numbers else self._parse_labels
            columns[name] = parse(cells, notes)
            empty_rows = cells.index[columns[name].isna()]
            if len(empty_rows) == len(cells):
                raise ValueError(f"Column {name!r} has no values.")
            if len(empty_rows):
                count = format_count(len(empty_rows), "empty cell")
                notes.append(f"Left out {count} in {name!r} ({format_rows(empty_rows)}).")
        frame = pd.DataFrame(columns)
        return frame.dropna() if dropna else frame, notes

    def _parse_numbers(self, cells: pd.Series, notes: list[str]) -> pd.Series:
        if markers := self.options.get("missing"):
            cells = cells.mask(cells.map(str).isin(markers), "")
        readings = parse_column(cells, self.options.get("decimal"))
        mark = next(iter(readings))
        unparsed = cells[np.isnan(readings[mark])]
        invalid = unparsed[~unparsed.map(is_missing).astype(bool)]
        if len(invalid):
            listed = [f"row {row}: {str(cell)[:40]!r}" for row, cell in invalid.head().items()]
            advice = "Leave only the number in each, or list codes for no answer in missing=[...]."
            if all(map(is_number, invalid.head(100))):
                advice = "Use one decimal mark throughout."
            elif (invalid == UNSAVED_FORMULA).any():
                advice = "Open the workbook in a spreadsheet and save it, to store the results."
            raise ValueError(
                f"In column {cells.name!r}, {format_count(len(invalid), 'cell')} cannot be read as "
                f"a number ({', '.join(listed)}{', ...' if len(invalid) > 5 else ''}). {advice}"
            )
        if len(readings) > 1 and not (mark := self._infer_decimal_mark(cells)):
            index = int(np.nanargmax(abs(readings["."] - readings[","]) > 0))
            point, comma = (f"{values[index]:.12g}" for values in readings.values())
            raise AmbiguousTableError(
                f"In column {cells.name!r}, row {cells.index[index]}: {cells.iloc[index]!r} could "
                f"mean {point} or {comma}, depending on the decimal mark.",
                {f"it is {point}": {"decimal": "."}, f"it is {comma}": {"decimal": ","}},
            )
        return pd.Series(readings[mark], cells.index)

    def _infer_decimal_mark(self, cells: pd.Series) -> str:
        """Return the mark of a column such as 1,234 if the file's format settles it, else ''."""
        separator = self.grid.separator if self.grid and self.cells.shape[1] > 1 else ""
        texts = [cell for cell in self.cells.head(200).to_numpy().flat if isinstance(cell, str)]
        marks = {found.pop() for found in map(find_decimal_marks, texts[:5_000]) if len(found) == 1}
        column = "\n".join(map(str, cells))
        if "," in column:
            convention = "," if separator == ";" else "."
            return convention if marks == {convention} else ""
        if separator in (",", ";"):
            return "." if separator == "," else ""
        # Dates such as 04.05, or a bare 980 beside 1.250, occur where a point groups thousands.
        has_dates = any(re.fullmatch(r"0\d\.\d\d\.?|\d+\.\d\d?\.\d+", text) for text in texts)
        has_bare_hundreds = not marks and re.search(r"^-?\d{3}$", column, re.MULTILINE)
        return "" if "," in marks or has_dates or has_bare_hundreds else "."

    def _parse_labels(self, cells: pd.Series, notes: list[str]) -> pd.Series:
        codes, distinct = pd.factorize(cells.to_numpy())
        labels = list(map(str, distinct))
        missing = {"", *self._find_missing_labels(labels, cells)}
        first_spellings: dict[str, str] = {}
        for label in labels:
            if label not in missing:
                first_spellings.setdefault(label.casefold(), label)
        variants = [x for x in labels if x not in missing and first_spellings[x.casefold()] != x]
        if variants and not self.options.get("case_sensitive"):
            pair = f"{variants[0]!r} and {first_spellings[variants[0].casefold()]!r}"
            if len(first_spellings) == 1 and "case_sensitive" not in self.options:
                raise AmbiguousTableError(
                    f"The labels in column {cells.name!r} differ only in capitals, as {pair} do.",
                    {
                        "they differ": {"case_sensitive": True},
                        "one label": {"case_sensitive": False},
                    },
                )
            notes.append(
                f"In {cells.name!r}, labels that differ only in capitals, such as {pair}, count as "
                "one. To keep them apart, pass case_sensitive=True."
            )
            labels = [x if x in missing else first_spellings[x.casefold()] for x in labels]
        values = np.array([None if label in missing else label for label in labels], object)
        return pd.Series(values[codes], cells.index).infer_objects()

    def _find_missing_labels(self, labels: list[str], cells: pd.Series) -> Sequence[str]:
        """Return the `labels` that mean a missing value. Raises if one could also be a label."""
        if (markers := self.options.get("missing")) is not None:
            return markers
        markers = [x for x in labels if x and is_missing(x) and not (x == "-" and "+" in labels)]
        has_codes = any(len(x) > 1 and x.isupper() and not is_missing(x) for x in labels)
        for marker in markers:
            if not marker.isalpha() or marker == "NaN":
                continue
            if marker == "NA" and self.grid and self.grid.quotes_text:
                continue
            numeric_cells = self.cells[self.find_numeric_columns()].to_numpy()
            if has_codes or not (numeric_cells == marker).any():
                rows = format_rows(cells.index[cells == marker])
                raise AmbiguousTableError(
                    f"In column {cells.name!r}, {marker!r} ({rows}) could be a label or missing.",
                    {
                        "it is a label": {"missing": [x for x in markers if x != marker]},
                        "it is missing": {"missing": markers},
                    },
                )
        return markers

    def _describe_layout(self) -> list[str]:
        if self.grid is None:
            return []
        notes = []
        for reason in dict.fromkeys(self.excluded_rows.values()):
            if reason != "title" or not self.header:
                rows = [row for row, other in self.excluded_rows.items() if other == reason]
                notes.append(f"Left out {format_rows(rows)} ({reason}).")
        name, column_count = self.cells.columns[0], self.cells.shape[1]
        if "header" not in self.options and not self.header and column_count > 1:
            notes.append(f"Found no header, so row {self.cells.index[0]} counts as data.")
        if "header" not in self.options and self.header and column_count == 1 and name[0].isdigit():
            notes.append(f"Took row {self.header} ({name!r}) as the column's name, not as a value.")
        if len(hidden_rows := self.cells.index.intersection(self.grid.hidden_rows)):
            notes.append(f"Hidden rows count as data ({format_rows(hidden_rows)}).")
        return notes
