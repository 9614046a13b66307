"""Convert each accepted type of `data` to a DataFrame, and name its columns' roles."""

from collections.abc import Hashable, Mapping, Sized
from dataclasses import replace

import numpy as np
import pandas as pd

from helpers import validation as checks
from sampling_lab.analysis.columns import get_sort_key
from sampling_lab.analysis.request import COUNT, GROUP, OUTCOME, VALUE, Request, format_labels
from sampling_lab.analysis.summary import SummaryStatistics

TOTAL_LABELS = ("all", "total", "sum")


def get_summaries(data: object) -> dict[Hashable, SummaryStatistics] | None:
    """The summaries in `data` by group name, or None if it holds none."""
    if isinstance(data, SummaryStatistics):
        return {VALUE: data}
    if isinstance(data, Mapping):
        groups = dict(data)
    elif isinstance(data, tuple | list) and data and isinstance(data[0], SummaryStatistics):
        groups = dict(zip(_name_groups(len(data)), data, strict=True))
    else:
        return None
    is_summary = [isinstance(group, SummaryStatistics) for group in groups.values()]
    if any(is_summary) and not all(is_summary):
        raise TypeError("data mixes SummaryStatistics with other values. Summarize every group.")
    return groups if any(is_summary) else None


def convert_to_table(data: object, request: Request) -> tuple[pd.DataFrame, Request]:
    """`data` as a table, and `request` with the column names that `data` implies."""
    if isinstance(data, str | bytes | set | frozenset) or not isinstance(data, Sized):
        raise TypeError(
            "data must be a DataFrame, a list of values, a dict of counts or SummaryStatistics, "
            f"not a {type(data).__name__}. To read a file, call read_table or pd.read_csv."
        )
    if not len(data):
        raise ValueError("data is empty.")
    if request.response:
        if isinstance(data, pd.DataFrame):
            return data, request
        if isinstance(data, Mapping) and all(map(_is_column, data.values())):
            return _join_columns(data, request), request
    if request.response or request.explanatory:
        raise TypeError(
            f"response and explanatory name columns of a pandas DataFrame, but data is a "
            f"{type(data).__name__} and response is {list(request.response)!r}."
        )
    if isinstance(data, pd.DataFrame):
        return _convert_frame(data, request)
    if isinstance(data, Mapping):
        return _convert_mapping(data, request)
    if isinstance(data, pd.Series):
        return _convert_series(data, request)
    if isinstance(data, tuple) and _is_column(data[0]):
        samples = dict(zip(_name_groups(len(data)), data, strict=True))
        # As in the rest of `helpers`, a tuple of samples means independent groups.
        paired = request.paired if request.paired is not None else False
        return _convert_mapping(samples, replace(request, paired=paired))
    if (
        isinstance(data, list)
        and _is_column(data[0])
        and not all(isinstance(row, list | tuple) and len(row) == len(data[0]) for row in data)
    ):
        raise TypeError(
            "data is a list of samples. Pass groups as a tuple, (first, second). A list of "
            "equally long lists is a table of counts."
        )
    values = np.asarray(data, object)
    if values.ndim == 2 and not isinstance(data, np.ma.MaskedArray):
        return _convert_matrix(pd.DataFrame(values), request)
    return _convert_series(pd.Series(data), request)


def _convert_matrix(counts: pd.DataFrame, request: Request) -> tuple[pd.DataFrame, Request]:
    """Counts without labels. The first of two columns is the success."""
    row, column = ("outcome", "outcome") if request.is_paired else ("row", "column")
    if request.success is None and counts.shape[1] == 2 and not isinstance(request.null, Mapping):
        request = replace(request, success=f"{column} 1")
    labelled = counts.rename(
        index=lambda index: f"{row} {index + 1}", columns=lambda index: f"{column} {index + 1}"
    )
    return _convert_crosstab(labelled, request)


def _is_column(values: object) -> bool:
    return np.asarray(values, object).ndim == 1


def _name_groups(count: int) -> list[Hashable]:
    return [f"group {number}" for number in range(1, count + 1)]


def _join_columns(columns: Mapping[Hashable, Sized], request: Request) -> pd.DataFrame:
    """Columns side by side. Only independent groups may differ in length."""
    lengths = {name: len(column) for name, column in columns.items()}
    if request.paired is not False and len(set(lengths.values())) > 1:
        raise ValueError(
            f"The columns of data differ in length: {lengths}. For independent groups, pass "
            "paired=False."
        )
    if request.paired is not False and len(columns) > 1:
        checks.check_pairs(tuple(columns.values()))
    return pd.DataFrame(
        {name: pd.Series(column).reset_index(drop=True) for name, column in columns.items()}
    )


def _convert_frame(table: pd.DataFrame, request: Request) -> tuple[pd.DataFrame, Request]:
    if callable(request.statistic):
        return table, request  # the function takes the whole table
    if table.shape[1] == 1:
        return table, replace(request, response=(table.columns[0],))
    has_row_labels = table.index.dtype.kind in "Ob" or (table.index.name and table.columns.name)
    # `paired` also describes columns side by side, so then the counts must be those of pairs.
    may_be_counts = request.paired is None or set(table.index) == set(table.columns)
    if may_be_counts and has_row_labels and all(dtype.kind in "iu" for dtype in table.dtypes):
        return _convert_crosstab(table, request)
    raise ValueError(
        f"Pass response= with {'one' if request.paired is None else 'two or more'} of the columns "
        f"{format_labels(table.columns)}. For a table of counts, pass table.to_dict('index')."
    )


def may_hold_counts(series: pd.Series) -> bool:
    """Whether `series` has the name and index of a `value_counts` or of a `groupby.size`."""
    if series.name in ("count", "proportion"):
        return not isinstance(series.index, pd.RangeIndex)
    has_labels = series.index.dtype.kind in "Ob" and series.index.is_unique
    return series.name is None and series.dtype.kind in "iu" and has_labels


def explain_series(series: pd.Series, parameter: str) -> ValueError:
    conversion = (
        "unstack(fill_value=0).to_dict('index')" if series.index.nlevels > 1 else "to_dict()"
    )
    return ValueError(
        f"{parameter} is a Series that could hold counts or measurements. Pass "
        f"series.{conversion} for counts, or series.to_list() for measurements."
    )


def _convert_series(series: pd.Series, request: Request) -> tuple[pd.DataFrame, Request]:
    if may_hold_counts(series):
        if series.name == "count" and series.index.nlevels == 2:
            return _convert_crosstab(series.unstack(fill_value=0), request)
        if series.name == "count" and series.index.dtype.kind in "Ob" and series.index.is_unique:
            return _convert_counts(series, request)
        raise explain_series(series, "data")
    name = VALUE if series.name is None else series.name
    return pd.DataFrame({name: series}), replace(request, response=(name,))


def _convert_mapping(
    data: Mapping[Hashable, object], request: Request
) -> tuple[pd.DataFrame, Request]:
    if all(isinstance(row, Mapping) for row in data.values()):
        table = pd.DataFrame.from_dict(dict(data), orient="index").reindex(list(data))
        if table.isna().to_numpy().any():
            raise ValueError(
                f"Each group in data needs a count for each of {format_labels(table.columns)}. "
                "Write 0 where there are no cases."
            )
        return _convert_crosstab(table, request)
    columns = {name: column for name, column in data.items() if isinstance(column, Sized)}
    if not columns:
        return _convert_counts(pd.Series(list(data.values()), list(data)), request)
    if len(columns) < len(data) or not all(map(_is_column, columns.values())):
        raise TypeError("The values of the dict data must be all counts, all dicts or all lists.")
    return _join_columns(columns, request), replace(request, response=tuple(columns))


def _convert_counts(counts: pd.Series, request: Request) -> tuple[pd.DataFrame, Request]:
    _check_no_total(counts.to_frame())
    name = counts.index.name or OUTCOME
    table = pd.DataFrame({name: _as_categories(counts.index), COUNT: counts.to_numpy()})
    return table, _name_count_roles(request, counts.index, name)


def _convert_crosstab(counts: pd.DataFrame, request: Request) -> tuple[pd.DataFrame, Request]:
    """Each row is a group, and each column an outcome. For pairs, both are outcomes."""
    if not (counts.index.is_unique and counts.columns.is_unique):
        raise ValueError("The table of counts repeats a row or column label. Name each once.")
    _check_no_total(counts)
    _check_no_total(counts.T)
    if request.is_paired:
        return _convert_paired_counts(counts, request)
    group, outcome = counts.index.name or GROUP, counts.columns.name or OUTCOME
    row_indices, column_indices = np.indices(counts.shape).reshape(2, -1)
    table = pd.DataFrame(
        {
            group: _as_categories(counts.index)[row_indices],
            outcome: _as_categories(counts.columns)[column_indices],
            COUNT: counts.to_numpy().ravel(),
        }
    )
    return table, replace(_name_count_roles(request, counts.columns, outcome), explanatory=(group,))


def _convert_paired_counts(counts: pd.DataFrame, request: Request) -> tuple[pd.DataFrame, Request]:
    if set(counts.index) != set(counts.columns):
        raise ValueError(
            f"paired={request.paired!r} needs a table of counts whose rows (one measurement) and "
            f"columns (the other) have the same labels, not {format_labels(counts.index)} and "
            f"{format_labels(counts.columns)}."
        )
    names = counts.index.name or "rows", counts.columns.name or "columns"
    labels = _as_categories(counts.columns)
    row_indices, column_indices = np.indices(counts.shape).reshape(2, -1)
    table = pd.DataFrame(
        {
            names[0]: labels[row_indices],
            names[1]: labels[column_indices],
            COUNT: counts.loc[counts.columns].to_numpy().ravel(),
        }
    )
    return table, replace(_name_count_roles(request, counts.columns, OUTCOME), response=names)


def _check_no_total(counts: pd.DataFrame) -> None:
    """Refuse a last row that is named as a total, and equals the sum of the other rows."""
    label = counts.index[-1]
    if str(label).casefold() in TOTAL_LABELS and counts.iloc[:-1].sum().eq(counts.iloc[-1]).all():
        raise ValueError(f"The counts in data include their total, {label!r}. Remove it.")


def _as_categories(labels: pd.Index) -> pd.Categorical:
    """The labels, in the order given."""
    return pd.Categorical.from_codes(
        np.arange(len(labels)), pd.Index(list(labels), tupleize_cols=False)
    )


def _name_count_roles(request: Request, outcomes: pd.Index, name: Hashable) -> Request:
    """The default `success` must not depend on the order in which the counts were typed."""
    success = request.success
    needs_success = not (isinstance(request.null, Mapping) or callable(request.statistic))
    if success is None and len(outcomes) == 2 and needs_success:
        success = max(outcomes, key=get_sort_key)
    return replace(request, response=(name,), count=COUNT, success=success)
