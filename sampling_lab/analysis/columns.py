"""One column as numbers or as labels. Its dtype and the arguments decide which."""

import difflib
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.validation import Array
from sampling_lab.analysis.request import format_labels

type Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Column:
    """`values` are numbers, or indices into `labels`. NaN is a missing value."""

    name: Hashable
    values: Array
    labels: tuple[Hashable, ...] | None = None

    @property
    def codes(self) -> Indices:
        return self.values.astype(np.intp)

    @property
    def label_count(self) -> int:
        return len(self.labels or ())

    def take_rows(self, rows: Indices) -> Self:
        return replace(self, values=self.values[rows])

    def select_labels(self, labels: Sequence[Hashable]) -> Self:
        """Recode to `labels`. Any other label becomes a missing value."""
        indices = {label: index for index, label in enumerate(labels)}
        recoded = np.array([indices.get(label, np.nan) for label in self.labels or ()] + [np.nan])
        codes = np.where(np.isnan(self.values), -1, self.values).astype(np.intp)
        return replace(self, values=recoded[codes], labels=tuple(labels))

    def drop_unused_labels(self) -> Self:
        counts = np.bincount(self.codes, minlength=self.label_count)
        if counts.all():
            return self
        return self.select_labels(
            [label for label, count in zip(self.labels or (), counts, strict=True) if count]
        )


def get_series(table: pd.DataFrame, name: Hashable, parameter: str) -> pd.Series:
    """The column `name` of `table`. `parameter` is the argument that named it."""
    if not isinstance(name, Hashable):
        raise TypeError(f"{parameter} must be a column name, not a {type(name).__name__}.")
    if name not in table.columns:
        matches = difflib.get_close_matches(str(name), list(map(str, table.columns)), n=1)
        advice = f" Did you mean {parameter}={matches[0]!r}?" if matches else ""
        if name is not None and name in table.index.names:
            advice = " It is in the index, so pass data.reset_index()."
        raise ValueError(
            f"{parameter}={name!r} is not a column of data, whose columns are "
            f"{format_labels(table.columns)}.{advice}"
        )
    series = table[name]
    if isinstance(series, pd.DataFrame):
        raise ValueError(f"{parameter}={name!r} matches {series.shape[1]} columns. Rename one.")
    return series.rename(name)


def is_numeric(series: pd.Series) -> bool:
    if series.dtype == object:
        kind = pd.api.types.infer_dtype(series)
        return kind in ("integer", "floating", "mixed-integer-float", "decimal")
    return bool(series.dtype.kind in "iuf")


def is_number(label: Hashable) -> bool:
    return re.fullmatch(r"\s*-?[\d.,]+\s*", str(label)) is not None


def read_numbers(series: pd.Series, parameter: str) -> Column:
    if series.dtype == np.float32:
        series = series.astype(str)  # keeps a 32-bit 0.7 from becoming 0.69999999
    values = series.to_numpy(float, na_value=np.nan)
    if infinite_count := np.isinf(values).sum():
        raise ValueError(
            f"The {parameter} column {series.name!r} has infinite values ({infinite_count:,} of "
            f"{len(values):,}). Remove those rows, or replace the values with NaN."
        )
    return Column(series.name, values)


def read_labels(series: pd.Series, is_sorted: bool = True) -> Column:
    """Labels in the order of their categories, or else sorted. 0 and 1 imply each other."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes, labels = series.cat.codes.to_numpy(), series.cat.categories.tolist()
        return Column(series.name, np.where(codes < 0, np.nan, codes), tuple(labels))
    codes, uniques = pd.factorize(series)
    labels = uniques.tolist()
    if uniques.dtype.kind == "f":  # a missing value turns integer labels into floats
        labels = [int(label) if label.is_integer() else label for label in labels]
    column = Column(series.name, np.where(codes < 0, np.nan, codes), tuple(labels))
    if labels in ([0], [1]):
        return column.select_labels((False, True) if isinstance(labels[0], bool) else (0, 1))
    return column.select_labels(sorted(labels, key=get_sort_key)) if is_sorted else column


def read_column(series: pd.Series, parameter: str, as_labels: bool) -> Column:
    """A response or explanatory column."""
    if as_labels:
        return read_labels(series)
    if series.dtype.kind in "mM":
        raise TypeError(
            f"The {parameter} column {series.name!r} holds dates or durations. Convert it to "
            "numbers, as in (column - column.min()).dt.days, or to labels with astype(str)."
        )
    return read_numbers(series, parameter) if is_numeric(series) else read_labels(series)


def get_sort_key(label: Hashable) -> tuple[float, str, str]:
    """Sorts numbers by value, and then text without regard to case."""
    if isinstance(label, int | float | np.number | np.bool_):
        return float(label), "", ""
    return np.inf, str(label).casefold(), str(label)
