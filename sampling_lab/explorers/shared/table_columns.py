"""Column selection for the explorers that take a DataFrame."""

from collections.abc import Sequence

import pandas as pd


def select_complete_rows(data: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """Return `columns` of `data`, without the rows that have a missing value in any of them."""
    if not isinstance(data, pd.DataFrame):
        raise TypeError(f"data should be a DataFrame, not a {type(data).__name__}.")
    available = list(data.columns)
    for column in columns:
        if available.count(column) != 1:
            raise ValueError(
                f"data should have exactly one column named {column!r}. "
                f"Its columns are {available}."
            )
        if columns.count(column) > 1:
            raise ValueError(f"The column {column!r} is named twice. Give each column one role.")
    return data[list(columns)].dropna()


def describe_dropped_rows(dropped_count: int) -> str:
    """Return a caption sentence about the incomplete rows, or "" if there were none."""
    return f" Rows left out for a missing value: {dropped_count:,}." if dropped_count else ""
