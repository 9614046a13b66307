"""Find rows of totals and averages.

Only a mark in the file makes a row a candidate: a blank label, a summary word, or an empty row
above it. Arithmetic then confirms a candidate, and the user is asked about any other.
"""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cache, partial
from itertools import takewhile

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.validation import Array
from sampling_lab.io.cells import is_numeric_column, is_text, normalize_name, parse_column
from sampling_lab.io.settings import ReadOptions, create_row_question, format_rows

type Statistic = Callable[[Array], float]
type RowSelection = slice | NDArray[np.bool_]

MAX_BLOCK_ROWS = 10  # a longer block under an empty row is data
MIN_ADDENDS = 4  # non-zero rows that a row with an ordinary label must be the sum of
_SUM_WORDS = "totals?|subtotals?|totale|totaal|sum|summe|somme|suma|gesamt|insgesamt|итого|合[計计]"


def _create_quartiles(level: float) -> list[Statistic]:
    """Return the quartile as QUARTILE.INC, QUARTILE.EXC and textbooks define it."""
    methods = ("linear", "weibull", "averaged_inverted_cdf")
    return [partial(np.quantile, q=level, method=method) for method in methods]


# A word between ^ and $ must be the whole label.
_STATISTICS_BY_WORDS: dict[str, list[Statistic]] = {
    _SUM_WORDS: [np.sum],
    "^all$|^overall$": [np.sum, np.mean],
    "mean|average|avg|mittelwert|durchschnitt|moyenne|promedio|^m[eé]dia$|平均": [np.mean],
    "m[eé]dian[ae]?": [np.median],
    "^min$|minimum|lowest": [np.min],
    "^max$|maximum|highest": [np.max],
    "^sd$|std|st ?dev|deviation": [partial(np.std, ddof=1), np.std],
    "variance": [partial(np.var, ddof=1), np.var],
    "^se$|standard error": [lambda values: np.std(values, ddof=1) / np.sqrt(len(values))],
    "^n$|^count$": [len],
    "^range$": [np.ptp],
    "^q1$|quartile": _create_quartiles(0.25),
    "^q3$|quartile": _create_quartiles(0.75),
    "^iqr$|^mode$|points possible": [],
}
_SUMMARY_WORD = re.compile(rf"\b(?:{'|'.join(_STATISTICS_BY_WORDS)})\b")
_GROUP_LABEL = re.compile(r"all|average|m[eé]dia|min|max|sd|se|n|q1|q3")  # if it is repeated
_ID_NAME = re.compile(r".*\bid|#|no\.?|nr\.?|year|row name")


def find_summary_rows(
    cells: pd.DataFrame, after_gap: set[int], hidden_rows: list[int], options: ReadOptions
) -> list[int]:
    """Return the row numbers of confirmed summaries. Raises a question about unconfirmed ones."""
    table, numbers = _LabelledTable(cells, options.get("decimal")), cells.index
    if not table.numeric_indices or len(cells) < 2:
        return []
    is_kept = numbers.isin(options.get("keep_rows") or ())

    def ask_about_rows(indices: Iterable[int], description: str) -> None:
        if rows := [int(numbers[index]) for index in indices if not is_kept[index]]:
            first = ", ".join(map(str, cells.loc[rows[0]]))[:60]
            problem = f"{format_rows(rows).capitalize()} could be {description}, or data ({first})."
            raise create_row_question(problem, rows, options)

    top, bottom = _find_candidates(table, numbers.isin(after_gap), options)
    subtotals = table.find_subtotals() if options.get("skip_rows") != [] else []
    if set(subtotals) - {*top, *bottom, len(cells) - 1}:
        ask_about_rows(subtotals, "a subtotal")

    is_data = np.ones(len(cells), bool)
    is_data[top + bottom] = False
    # A total may count a kept candidate, and that of a filtered sheet omits hidden rows.
    selections = [is_data, is_data | is_kept, is_data & ~numbers.isin(hidden_rows)]
    confirmed = [
        index
        for index in top + bottom
        if not is_kept[index] and any(table.is_summary(index, rows) for rows in selections)
    ]
    for block in (bottom, top):
        ask_about_rows([index for index in block if index not in confirmed], "a summary")
    if not bottom and "last_row" not in options:
        is_above = np.arange(len(cells)) < len(cells) - 1
        if any(table.is_exact_sum(-1, rows & is_above) for rows in selections):
            ask_about_rows([-1], "the total of the rows above")
    return [int(numbers[index]) for index in confirmed]


def _find_candidates(
    table: _LabelledTable, is_after_gap: NDArray[np.bool_], options: ReadOptions
) -> tuple[list[int], list[int]]:
    """Return the indices of the marked rows at the top and at the bottom."""
    row_count = end = len(is_after_gap)
    top = list(takewhile(table.is_marked, range(row_count)))
    if len(top) == row_count:  # a table of statistics
        return [], []
    gaps = np.flatnonzero(is_after_gap[1:]) + 1
    if len(gaps) < row_count / 2:  # else the file is double-spaced
        # In a single column an empty row is also an empty cell, so it marks only the last row.
        limit = MAX_BLOCK_ROWS if table.cells.shape[1] > 1 else 1
        end = int(min(gaps[row_count - gaps <= np.minimum(limit, gaps - len(top))], default=end))
    end -= len(list(takewhile(table.is_marked, range(end - 1, -1, -1))))
    bottom = list(range(end, row_count))
    return [] if "first_row" in options else top, [] if "last_row" in options else bottom


class _LabelledTable:
    """A table's label columns and numeric columns. Rows and columns are addressed by index."""

    def __init__(self, cells: pd.DataFrame, decimal: str | None) -> None:
        self.cells = cells.to_numpy()
        self.numeric_indices = [
            index
            for index, name in enumerate(cells.columns)
            if is_numeric_column(self.cells[:, index])
            and not (index == 0 < cells.shape[1] - 1 and _ID_NAME.fullmatch(normalize_name(name)))
        ]
        self._label_indices = sorted({0, *{*range(cells.shape[1])} - {*self.numeric_indices}})
        self._leading_count = min(self.numeric_indices, default=0)  # columns left of the numbers
        self._parse_column = cache(lambda index: parse_column(cells.iloc[:, index], decimal))
        self._is_group_label = cache(self._check_group_label)

    def _check_group_label(self, column: int, label: str) -> bool:
        """Whether a label such as N or Q1 is repeated, or its column also has Y or Q4."""
        labels = [str(cell).lower() for cell in self.cells[:, column]]
        return labels.count(label) > 1 or {"n": "y", "q1": "q4", "q3": "q4"}.get(label) in labels

    def _find_summary_label(self, index: int) -> str | None:
        for column in self._label_indices:
            label = normalize_name(self.cells[index, column]).strip(" .:=")
            is_group = _GROUP_LABEL.fullmatch(label) and self._is_group_label(column, label)
            # A column right of the numbers may hold comments, such as "above average".
            may_be_comment = column > self._leading_count > 0
            match = _SUMMARY_WORD.fullmatch if may_be_comment else _SUMMARY_WORD.search
            if match(label) and not is_group:
                return label
        return None

    def _has_blank_label(self, index: int) -> bool:
        row = self.cells[index]
        is_blank = self._leading_count > 0 and all(row[: self._leading_count] == "")
        return is_blank and not any(map(is_text, row))

    def is_marked(self, index: int) -> bool:
        return self._has_blank_label(index) or self._find_summary_label(index) is not None

    def is_summary(self, index: int, rows: RowSelection) -> bool:
        """Whether a candidate holds the statistic of `rows` that its label names."""
        if label := self._find_summary_label(index):
            statistics = [
                statistic
                for words, named in _STATISTICS_BY_WORDS.items()
                for statistic in named
                if re.search(rf"\b(?:{words})\b", label)
            ]
            return self._matches(index, rows, statistics)
        if self._has_blank_label(index):
            return self._matches(index, rows, [np.sum, np.mean])
        return self.is_exact_sum(index, rows)

    def is_exact_sum(self, index: int, rows: RowSelection) -> bool:
        return self._matches(index, rows, [np.sum], is_exact=True) and any(
            np.count_nonzero(np.nan_to_num(values[rows])) >= MIN_ADDENDS
            for column in self.numeric_indices
            for values in self._parse_column(column).values()
            if not np.isnan(values[index])
        )

    def find_subtotals(self) -> list[int]:
        """Return the rows labelled as sums that add up the rows since the previous one."""
        labels = [map(str, self.cells[:, column]) for column in self._label_indices]
        text = "\0".join(map(" ".join, zip(*labels, strict=True))).lower()
        subtotals, index, position, start = [], 0, 0, 0
        for match in re.finditer(rf"\b(?:{_SUM_WORDS})\b", text):
            index, position = index + text.count("\0", position, match.start()), match.start()
            if self._matches(index, slice(start, index), [np.sum]):
                subtotals.append(index)
            start = index + 1
        return subtotals

    def _matches(
        self, index: int, rows: RowSelection, statistics: list[Statistic], is_exact: bool = False
    ) -> bool:
        """Whether each number in a row is one of the `statistics` of `rows`, as rounded."""
        has_number = False
        for column in self.numeric_indices:
            matches = []
            for mark, values in self._parse_column(column).items():
                value, others = values[index], values[rows][~np.isnan(values[rows])]
                if not np.isnan(value):
                    rounding = 0 if is_exact else _get_rounding(self.cells[index, column], mark)
                    tolerance = rounding + 1e-12 * np.abs(others).sum()
                    errors = (abs(statistic(others) - value) for statistic in statistics)
                    matches.append(len(others) > 1 and any(error <= tolerance for error in errors))
            if matches and not any(matches):
                return False
            has_number |= bool(matches)
        return has_number


def _get_rounding(cell: object, decimal: str) -> float:
    """Return half a unit in the last digit of a number as it is written."""
    match = re.search(rf"[{decimal if isinstance(cell, str) else '.'}]\d+([eE].*)?", str(cell))
    exponent = Decimal("0." + match[0][1:]).as_tuple().exponent if match else 0
    return 0.5 * 10.0 ** int(exponent)
