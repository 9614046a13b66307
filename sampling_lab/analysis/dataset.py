"""The columns of one analysis in their roles: complete, validated, and one row for each case."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property

import numpy as np
import pandas as pd

from helpers.validation import Array, format_count, is_binary
from sampling_lab.analysis.columns import Column, Indices
from sampling_lab.analysis.request import DefaultName, format_labels
from sampling_lab.analysis.summary import SummaryStatistics


class Layout(Enum):
    ONE_SAMPLE = "one sample"
    TWO_GROUPS = "two independent groups"
    SEVERAL_GROUPS = "several independent groups"
    PAIRS = "pairs"
    RELATION = "two numbers for each case"
    REGRESSION = "a response and several explanatory columns"
    TABLE = "rows of a table"


def get_group_layout(group_count: int) -> Layout:
    return Layout.TWO_GROUPS if group_count == 2 else Layout.SEVERAL_GROUPS


@dataclass(frozen=True)
class Dataset:
    layout: Layout
    response: Column  # with two labels, the second is the success
    explanatory: tuple[Column, ...] = ()  # for pairs, the second measurement
    pair_names: tuple[Hashable, ...] = ()
    strata: Column | None = None
    cluster: Column | None = None
    table: pd.DataFrame | None = None  # for a function of the whole table
    summaries: tuple[SummaryStatistics, ...] = ()  # if there are no raw values
    rows_used: int = 0
    left_out: Mapping[str, int] = field(default_factory=dict)  # row counts, by reason
    is_counted: bool = False  # whether a row stood for several cases

    @property
    def case_count(self) -> int:
        return sum(summary.n for summary in self.summaries) or len(self.response.values)

    @property
    def has_groups(self) -> bool:
        return self.layout in (Layout.TWO_GROUPS, Layout.SEVERAL_GROUPS)

    @property
    def is_survey(self) -> bool:
        return self.strata is not None or self.cluster is not None

    @property
    def is_binary(self) -> bool:
        return self.response.label_count == 2

    @cached_property
    def has_two_outcomes(self) -> bool:
        """Whether the response is two labels, or numbers that are all 0 or 1."""
        if self.response.labels is not None or self.summaries:
            return self.is_binary
        return all(map(is_binary, self.samples))

    @property
    def group_names(self) -> tuple[Hashable, ...]:
        return (self.explanatory[0].labels or ()) if self.has_groups else self.pair_names

    @cached_property
    def samples(self) -> tuple[Array, ...]:
        """The arguments of an estimator: one sample, each group, (first, second) or (x, y)."""
        response = self.response.values
        if self.has_groups:
            groups = self.explanatory[0].values
            return tuple(response[groups == code] for code in range(len(self.group_names)))
        if self.layout is Layout.PAIRS:
            return response, self.explanatory[0].values
        return (*(column.values for column in self.explanatory), response)

    @property
    def sizes(self) -> list[int]:
        """The number of cases in each independent sample."""
        if self.summaries:
            return [summary.n for summary in self.summaries]
        return list(map(len, self.samples)) if self.has_groups else [self.case_count]

    @property
    def unit_count(self) -> int:
        """The number of independently sampled units: clusters if there are any, or cases."""
        return self.cluster.label_count if self.cluster else self.case_count

    @property
    def case_units(self) -> Indices:
        """The independently sampled unit of each case."""
        return self.cluster.codes if self.cluster else np.arange(self.case_count)

    @property
    def stratum_count(self) -> int:
        return self.strata.label_count if self.strata else 1

    @cached_property
    def unit_strata(self) -> Indices:
        """The stratum of each independently sampled unit."""
        if self.strata and not self.cluster:
            return self.strata.codes
        strata = np.zeros(self.unit_count, np.intp)
        if self.strata and self.cluster:
            strata[self.cluster.codes] = self.strata.codes
        return strata

    def take_rows(self, rows: Indices) -> Dataset:
        return replace(
            self,
            response=self.response.take_rows(rows),
            explanatory=tuple(column.take_rows(rows) for column in self.explanatory),
            strata=self.strata and self.strata.take_rows(rows),
            cluster=self.cluster and self.cluster.take_rows(rows),
            table=None if self.table is None else self.table.take(rows).reset_index(drop=True),
        )

    def count_outcomes(self) -> pd.DataFrame:
        """The table of counts: a row for each group, and a column for each label."""
        width = self.response.label_count
        counts = [np.bincount(sample.astype(np.intp), minlength=width) for sample in self.samples]
        index = pd.Index(self.group_names or [self.response.name], tupleize_cols=False)
        columns = pd.Index(self.response.labels, name=self.response.name, tupleize_cols=False)
        return pd.DataFrame(counts, index, columns)

    def format_response(self) -> str:
        """The response's columns, for an error message."""
        is_stacked = isinstance(self.response.name, DefaultName) and self.group_names
        return format_labels(self.group_names if is_stacked else [self.response.name])

    def describe_rows(self) -> str:
        if self.summaries:
            return f"Summary statistics of {format_count(self.case_count, 'case')}."
        used = f"{format_count(self.rows_used, 'row')} used"
        if self.is_counted:
            used = f"{format_count(self.case_count, 'case')}, from counts"
        reasons = [f"{count:,} left out {reason}" for reason, count in self.left_out.items()]
        return "; ".join([used, *(reasons or ["none left out"])]) + "."
