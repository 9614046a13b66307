"""Build a `Dataset` from the columns' dtypes and the arguments, or say which argument to pass."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from helpers import validation as checks
from sampling_lab.analysis import columns as column_io
from sampling_lab.analysis import validation
from sampling_lab.analysis.columns import Column, Indices, get_series
from sampling_lab.analysis.dataset import Dataset, Layout, get_group_layout
from sampling_lab.analysis.request import GROUP, VALUE, DefaultName, Request, format_labels
from sampling_lab.analysis.summary import SummaryStatistics

MAX_CASES = 5_000_000

LABEL_STATISTICS = {
    "proportion",
    "goodness of fit",
    "difference in proportions",
    "relative risk",
    "odds ratio",
    "two-way table",
}
RELATION_STATISTICS = {"slope", "correlation", "regression"}

MISSING, OTHER_GROUP = "for a missing value", "for a group that is not in order"


def build_summary_dataset(
    summaries: Mapping[Hashable, SummaryStatistics], request: Request
) -> Dataset:
    if request.is_paired:
        raise ValueError(
            f"paired={request.paired!r} needs the SD of the differences. Pass one "
            "SummaryStatistics(n, mean, sd) of the differences, and omit paired."
        )
    for parameter in ("success", "count", "strata", "cluster"):
        if (value := getattr(request, parameter)) is not None:
            raise ValueError(f"{parameter}={value!r} does not apply to SummaryStatistics.")
    groups = Column(GROUP, np.empty(0), tuple(summaries))
    names = _select_groups(groups, request.order).labels or ()
    layout = Layout.ONE_SAMPLE if len(names) == 1 else get_group_layout(len(names))
    response = Column(request.response[0] if request.response else VALUE, np.empty(0))
    explanatory = (replace(groups, labels=names),) if len(names) > 1 else ()
    chosen = tuple(summaries[name] for name in names)
    return Dataset(layout, response, explanatory, summaries=chosen)


def build_dataset(table: pd.DataFrame, request: Request) -> Dataset:
    validation.check_roles(request)
    dataset, table_rows = _read_roles(table, request)
    if request.order and not (dataset.has_groups or request.is_paired):
        raise ValueError(
            f"order={request.order!r} lists groups, so it needs one explanatory column of groups. "
            "In a regression, labels are compared with the first category of a pd.Categorical."
        )

    # Missing values and `order` remove rows. `count` repeats them.
    counts = _read_counts(table, request)[table_rows]
    is_complete = ~np.isnan(counts)
    for column in (dataset.response, *dataset.explanatory, dataset.strata, dataset.cluster):
        if column is not None:
            is_complete &= ~np.isnan(column.values)
    is_used = is_complete
    if dataset.has_groups:
        groups = _select_groups(dataset.explanatory[0], request.order)
        dataset = replace(dataset, explanatory=(groups,))
        is_used = is_complete & ~np.isnan(groups.values)
    left_out = {MISSING: int((~is_complete).sum()), OTHER_GROUP: int((is_complete ^ is_used).sum())}
    if request.pair_id is not None:
        ids = column_io.read_labels(get_series(table, request.pair_id, "paired"), is_sorted=False)
        dataset = _match_pairs(dataset, ids, is_used)
        left_out[MISSING] += int(is_used.sum()) - dataset.rows_used
    else:
        if request.count is not None:
            dataset = dataset.take_rows(
                is_used.nonzero()[0].repeat(counts[is_used].astype(np.intp))
            )
        elif not is_used.all():
            dataset = dataset.take_rows(is_used.nonzero()[0])
        dataset = replace(dataset, rows_used=int(is_used.sum()))
    dataset = replace(
        dataset,
        left_out={reason: count for reason, count in left_out.items() if count},
        is_counted=request.count is not None,
    )
    if dataset.case_count < 2:
        raise ValueError(
            f"The response {dataset.response.name!r} needs at least 2 complete cases. "
            f"{dataset.describe_rows()}"
        )
    dataset = validation.validate_response(dataset, request)
    return validation.validate_sampling(validation.validate_explanatory(dataset, request))


def _read_roles(table: pd.DataFrame, request: Request) -> tuple[Dataset, Indices]:
    """The columns with their missing values, and the row of `table` that each row came from."""
    rows = np.arange(len(table))
    strata, cluster = (
        None if name is None else column_io.read_labels(get_series(table, name, role), False)
        for role, name in (("strata", request.strata), ("cluster", request.cluster))
    )
    if not request.response:
        dataset = Dataset(Layout.TABLE, Column(VALUE, rows.astype(float)), table=table)
        return replace(dataset, strata=strata, cluster=cluster), rows

    statistic = request.statistic if isinstance(request.statistic, str) else None
    as_labels = (
        request.success is not None
        or isinstance(request.null, Mapping)
        or statistic in LABEL_STATISTICS
    )
    names = request.response
    if len(names) > 1 and request.order:
        names = _select_groups(Column(GROUP, np.empty(0), names), request.order).labels or ()
    series = [get_series(table, name, "response") for name in names]
    if len(series) > 1:
        response = _stack_columns(series, as_labels)
        if request.is_paired:
            first, second = response.take_rows(rows), response.take_rows(rows + len(rows))
            return Dataset(Layout.PAIRS, first, (second,), names, strata, cluster), rows
        # A shorter column ends in padding, which is not a row left out.
        kept = np.concatenate(
            [
                index * len(rows) + rows[: np.flatnonzero(column.notna()).max(initial=-1) + 1]
                for index, column in enumerate(series)
            ]
        )
        rows, groups = kept % len(rows), Column(GROUP, 1.0 * (kept // len(rows)), names)
        strata, cluster = (column and column.take_rows(rows) for column in (strata, cluster))
        layout = get_group_layout(len(names))
        return Dataset(layout, response.take_rows(kept), (groups,), (), strata, cluster), rows

    response = column_io.read_column(series[0], "response", as_labels)
    is_regression = len(request.explanatory) > 1 or statistic == "regression"
    as_groups = not is_regression and bool(
        request.order or request.is_paired or statistic not in (None, *RELATION_STATISTICS)
    )
    explanatory = tuple(
        column_io.read_column(get_series(table, name, "explanatory"), "explanatory", as_groups)
        for name in request.explanatory
    )
    if not explanatory:
        layout = Layout.ONE_SAMPLE
    elif is_regression:
        layout = Layout.REGRESSION
    else:  # `validate_explanatory` counts the groups, once the rows are final
        layout = Layout.RELATION if explanatory[0].labels is None else Layout.TWO_GROUPS
    return Dataset(layout, response, explanatory, (), strata, cluster), rows


def _stack_columns(series: list[pd.Series], as_labels: bool) -> Column:
    """Several columns end to end, so that they share their labels."""
    columns = [column_io.read_column(each, "response", as_labels) for each in series]
    if len({column.labels is None for column in columns}) > 1:
        names = format_labels(column.name for column in columns if column.labels is not None)
        raise TypeError(
            f"response mixes numbers with labels ({names}). To compare labelled groups, pass the "
            "numbers as response and the labels as explanatory."
        )
    labels = None
    if columns[0].labels is not None:
        labels = tuple(dict.fromkeys(label for column in columns for label in column.labels or ()))
        if any(column.labels != labels for column in columns):
            labels = tuple(sorted(labels, key=column_io.get_sort_key))
        columns = [column.select_labels(labels) for column in columns]
    return Column(VALUE, np.concatenate([column.values for column in columns]), labels)


def _read_counts(table: pd.DataFrame, request: Request) -> checks.Array:
    if request.count is None:
        return np.ones(len(table))
    series = get_series(table, request.count, "count")
    source, advice = f"count={request.count!r}", ""
    if isinstance(request.count, DefaultName):
        source = "data is read as counts, so it"
        advice = " For measurements, pass a list, or a tuple of lists for several samples."
    if not column_io.is_numeric(series):
        raise TypeError(f"{source} must hold numbers, not {series.iloc[0]!r}.{advice}")
    counts = column_io.read_numbers(series, "count").values
    if len(invalid := counts[(counts < 0) | (counts % 1 > 0)]):
        raise ValueError(
            f"{source} must hold whole numbers, 0 or more, not {invalid[0]:g}. "
            f"Multiply proportions by the number of cases first.{advice}"
        )
    if (total := np.nansum(counts)) > MAX_CASES:
        raise ValueError(f"The counts add up to {total:,.0f}, over the limit of {MAX_CASES:,}.")
    return counts


def _select_groups(groups: Column, order: tuple[Hashable, ...]) -> Column:
    if not order:
        return groups
    labels = set(groups.labels or ())
    if len(order) < 2 or not labels.issuperset(order):
        raise ValueError(
            f"order={order!r} must list two or more of the labels of {groups.name!r}: "
            f"{format_labels(groups.labels or ())}."
        )
    return groups.select_labels(order)


def _match_pairs(
    dataset: Dataset, ids: Column, is_complete: np.typing.NDArray[np.bool_]
) -> Dataset:
    """Turn a long table into one row for each id. A pair with a missing value is left out."""
    rows = np.flatnonzero(~np.isnan(ids.values + dataset.explanatory[0].values))
    groups = dataset.explanatory[0].take_rows(rows).drop_unused_labels()
    names = groups.labels or ()
    if len(names) != 2:
        raise ValueError(
            f"Pairs need two labels in {groups.name!r}, which has {format_labels(names)}. Pass "
            "order=(first, second)."
        )
    cells = 2 * ids.take_rows(rows).codes + groups.codes
    counts = np.bincount(cells, minlength=2 * ids.label_count).reshape(-1, 2)
    if len(invalid := np.argwhere((counts != 1) & counts.any(axis=1, keepdims=True))):
        id_index, group_index = invalid[0]
        raise ValueError(
            f"paired={ids.name!r}: the id {(ids.labels or ())[id_index]!r} has "
            f"{counts[id_index, group_index]} rows for {names[group_index]!r} in {groups.name!r}, "
            "and needs exactly one. Correct or remove its rows, or pass paired=False for "
            "independent groups."
        )
    pairs = rows[cells.argsort()].reshape(-1, 2)
    first, second = pairs[is_complete[pairs].all(axis=1)].T
    for column in (dataset.strata, dataset.cluster):
        if column and (column.values[first] != column.values[second]).any():
            raise ValueError(f"The two rows of each {ids.name!r} must share their {column.name!r}.")
    return replace(
        dataset.take_rows(first),
        layout=Layout.PAIRS,
        explanatory=(dataset.response.take_rows(second),),
        pair_names=names,
        rows_used=2 * len(first),
    )
