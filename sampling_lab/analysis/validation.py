"""Refuse arguments and columns that cannot be analysed, and name the argument to pass."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

import numpy as np

from helpers import validation as checks
from sampling_lab.analysis.columns import Column
from sampling_lab.analysis.dataset import Dataset, Layout, get_group_layout
from sampling_lab.analysis.request import Request, format_labels

MAX_LABELS = 100


def check_roles(request: Request) -> None:
    """Refuse arguments that contradict each other, or that leave the design open."""
    response, explanatory = request.response, request.explanatory
    if shared := set(response) & set(explanatory):
        raise ValueError(f"{format_labels(shared)} is both response and explanatory. Choose one.")
    if len(response) > 1:
        if explanatory or request.pair_id is not None:
            raise ValueError(
                f"response={response!r} puts the groups side by side, so omit explanatory and "
                "pass paired=True or paired=False."
            )
        if request.paired is None:
            raise ValueError(
                f"The columns {format_labels(response)} could be pairs or independent groups. Pass "
                "paired=True if each row is one case, measured twice; otherwise paired=False."
            )
        if request.is_paired and len(request.order or response) != 2:
            raise ValueError(f"paired=True compares two columns, but response={response!r}.")
    elif request.is_paired and request.pair_id is None:
        raise ValueError(
            "paired=True needs two columns, as in response=('after', 'before'). For a table with "
            "a row for each measurement, pass the id column, as in paired='subject'."
        )
    elif request.is_paired and (len(explanatory) != 1 or request.count is not None):
        raise ValueError(
            f"paired={request.paired!r} needs one explanatory column, which tells the two "
            "measurements apart, and no count."
        )


def validate_response(dataset: Dataset, request: Request) -> Dataset:
    """Refuse a constant response, and recode labels so that `success` is 1."""
    response, success = dataset.response, request.success
    is_paired = dataset.layout is Layout.PAIRS
    if response.labels is None:
        values = np.concatenate(dataset.samples) if is_paired else response.values
        if values.min() == values.max():
            raise ValueError(
                f"The response {format_labels(request.response)} is constant: every value is "
                f"{values[0]:g}. Pass another column as response or, for a proportion, pass "
                f"success={values[0]:g}."
            )
        return dataset
    if isinstance(request.null, Mapping) and success is not None:
        raise ValueError(f"Pass either success={success!r} or a dict as null, not both.")
    if success is None:
        # A category that never occurred counts against goodness of fit, as a count of 0 does.
        is_declared = request.count is not None or request.statistic == "goodness of fit"
        if response.label_count > 2 and not is_declared:
            dataset = _drop_unused_outcomes(dataset)
        _check_label_count(dataset.response, "response", "pass success= with the label to count")
        return dataset
    labels = response.labels
    if not isinstance(success, Hashable):
        raise TypeError(
            f"success must be one label, not {success!r}. To count several, make a column with "
            "isin, and pass that as response."
        )
    if success not in labels:
        raise ValueError(
            f"success={success!r} is not a label of {format_labels(request.response)}, whose "
            f"labels are {format_labels(labels)}. If it never occurred, pass counts, as in "
            f"{{{success!r}: 0, ...}}."
        )
    index = labels.index(success)
    pair = (labels[1 - index] if len(labels) == 2 else f"not {success}", labels[index])

    def recode_column(column: Column) -> Column:
        return Column(column.name, 1.0 * (column.values == index), pair)

    explanatory = (recode_column(dataset.explanatory[0]),) if is_paired else dataset.explanatory
    return replace(dataset, response=recode_column(response), explanatory=explanatory)


def _drop_unused_outcomes(dataset: Dataset) -> Dataset:
    if dataset.layout is not Layout.PAIRS:
        return replace(dataset, response=dataset.response.drop_unused_labels())
    both = replace(dataset.response, values=np.concatenate(dataset.samples))
    labels = both.drop_unused_labels().labels or ()
    second = dataset.explanatory[0].select_labels(labels)
    return replace(dataset, response=dataset.response.select_labels(labels), explanatory=(second,))


def _check_label_count(column: Column, parameter: str, advice: str) -> None:
    if column.label_count > MAX_LABELS:
        raise ValueError(
            f"The {parameter} column {column.name!r} has {column.label_count:,} labels "
            f"({format_labels(column.labels or (), 4)}), over the limit of {MAX_LABELS}. If it "
            f"holds numbers, convert it with pd.to_numeric; otherwise {advice}."
        )


def validate_explanatory(dataset: Dataset, request: Request) -> Dataset:
    if dataset.layout is Layout.PAIRS:
        return dataset
    columns = []
    for column in dataset.explanatory:
        if column.labels is not None and not (request.order or len(request.response) > 1):
            column = column.drop_unused_labels()
        _check_label_count(column, "explanatory", "select groups with order=")
        if column.labels is not None and dataset.has_groups and column.label_count > 1:
            sizes = np.bincount(column.codes, minlength=column.label_count)
            if sizes.min() < (2 if dataset.response.labels is None else 1):
                raise ValueError(
                    f"The group {column.labels[sizes.argmin()]!r} of {column.name!r} has "
                    f"{checks.format_count(int(sizes.min()), 'complete case')}, which is too few. "
                    "Select the other groups with order=."
                )
        elif column.values.min() == column.values.max():
            value = column.labels[0] if column.labels else float(column.values[0])
            raise ValueError(
                f"The explanatory column {column.name!r} is constant: every value is {value!r}. "
                "Remove it from explanatory."
            )
        columns.append(column)
    layout = get_group_layout(columns[0].label_count) if dataset.has_groups else dataset.layout
    return replace(dataset, layout=layout, explanatory=tuple(columns))


def validate_sampling(dataset: Dataset) -> Dataset:
    """Each stratum needs two independent units, and each cluster lies in one stratum."""
    strata, cluster = (
        column and column.drop_unused_labels() for column in (dataset.strata, dataset.cluster)
    )
    if cluster and cluster.label_count < 2:
        raise ValueError(
            f"cluster={cluster.name!r} has one cluster, so the variation between clusters is "
            "unknown. Sample more clusters, or omit cluster to describe this one alone."
        )
    dataset = replace(dataset, strata=strata, cluster=cluster)
    if strata:
        if cluster and (dataset.unit_strata[cluster.codes] != strata.codes).any():
            raise ValueError(
                f"A label of cluster={cluster.name!r} appears in more than one stratum of "
                f"strata={strata.name!r}. Give each cluster its own label, or omit strata."
            )
        sizes = np.bincount(dataset.unit_strata)
        if sizes.min() < 2:
            raise ValueError(
                f"strata={strata.name!r}: the stratum {(strata.labels or ())[sizes.argmin()]!r} "
                f"has one {'cluster' if cluster else 'case'}. Merge it with a similar stratum."
            )
    return dataset
