"""The columns of a table by type, for the form's menus."""

import re
from functools import cache

import pandas as pd

from sampling_lab.io.cells import is_missing
from sampling_lab.io.table import Table

MAX_LABELS = 100
_ID_NAME = re.compile(r"(^|[\W_])(id|date|year|name)$", re.IGNORECASE)
_COUNT_NAME = re.compile(r"counts?|n|freq|frequency", re.IGNORECASE)


class ColumnCatalog:
    """Lists columns for each role. The order sets a default, and the user can choose any."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._cells = table.cells.loc[:, ~table.cells.columns.duplicated(keep=False)]
        self.names: list[str] = list(self._cells)
        numeric = [name for name in table.find_numeric_columns() if name in self._cells]
        self.measurements = [name for name in numeric if not _is_id(name)]
        self.numeric = list(dict.fromkeys(self.measurements + numeric))
        self._distinct_counts = {name: len(self._cells[name].unique()) for name in self.names}
        self.categorical = [
            name
            for name in sorted(self.names, key=lambda name: (name in numeric, _is_id(name)))
            if self._distinct_counts[name] <= MAX_LABELS
        ]
        self.groups = [
            name
            for name in self.categorical
            if name not in numeric and not _is_id(name) and self._has_repeats(name)
        ]
        self.groups.sort(key=self.count_labels)
        self.categorical = list(dict.fromkeys(self.groups + self.categorical))
        self.parse_column = cache(self._parse_column)
        self.list_labels = cache(self._list_labels)
        self.find_pair_ids = cache(self._find_pair_ids)
        self.may_be_tally = cache(self._may_be_tally)

    def _has_repeats(self, name: str) -> bool:
        return self._distinct_counts[name] < len(self._cells)

    def _parse_column(self, name: str, as_labels: bool) -> tuple[pd.Series, list[str]]:
        """Return a column with NaN for its empty cells, and the reader's notes on it."""
        numbers, labels = ([], [name]) if as_labels else ([name], [])
        frame, notes = self.table.select_columns(numbers, labels, dropna=False)
        return frame[name], notes

    def _list_labels(self, name: str) -> list[str]:
        labels = self.parse_column(name, True)[0].dropna().unique()
        return sorted(labels, key=lambda label: (len(label) * label.isdecimal(), label.casefold()))

    def count_labels(self, name: str) -> int:
        """Count a column's distinct non-blank cells, without parsing it."""
        return self._distinct_counts[name] - bool((self._cells[name] == "").any())

    def have_same_labels(self, first: str, second: str) -> bool:
        """Whether two group columns use the same labels, as repeated answers would."""
        if first not in self.groups or second not in self.groups:
            return False
        first_labels, second_labels = (
            {str(cell).casefold() for cell in self._cells[name].unique() if not is_missing(cell)}
            for name in (first, second)
        )
        return first_labels == second_labels

    def _find_pair_ids(self, group: str, first: str, second: str) -> list[str]:
        """Return the columns by which at least half of one group's rows match the other's."""
        labels = self.parse_column(group, True)[0]
        rows = [self._cells[labels == label] for label in (first, second)]
        required = max(2, min(map(len, rows)) / 2)
        ids = [
            name
            for name in self.names
            if self._distinct_counts[name] >= required
            and len(set(rows[0][name].unique()) & set(rows[1][name].unique()) - {""}) >= required
        ]
        return sorted(ids, key=lambda name: name in self.measurements)

    def _may_be_tally(self, used: tuple[str, ...], label_columns: tuple[str, ...]) -> bool:
        """Whether an unused column is named as a count, or no combination of labels repeats."""
        unused = [name for name in self.measurements if name not in used]
        if any(map(_COUNT_NAME.fullmatch, unused)):
            return True
        keys = list({*label_columns, *self.groups})
        return bool(unused and label_columns) and not self._cells.duplicated(keys).any()


def _is_id(name: str) -> bool:
    return bool(_ID_NAME.search(name))
