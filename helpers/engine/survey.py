"""Resample a table's rows, within strata or as whole clusters.

The values that are resampled are the indices of the sampling units (rows or clusters), and each
stratum is a group. So every method for independent groups applies unchanged.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers import labels
from helpers.engine.adapter import EstimatorAdapter, flatten_result, make_converter
from helpers.engine.study import Study
from helpers.validation import Block, Estimator, as_sample, as_tuple, format_count

type Column = Hashable | ArrayLike  # a column's name, or one label for each row


class UnitAdapter(EstimatorAdapter):
    """Calls the estimator on the rows that belong to the given sampling units."""

    def __init__(self, estimator: Estimator, data: object, row_units: NDArray[np.intp]) -> None:
        super().__init__(estimator, [np.empty(0)])
        self._take_rows: Callable[[NDArray[np.intp]], object]
        if isinstance(data, pd.DataFrame):
            if self.spec:
                as_sample(data, "data")  # raises, because a built-in estimator takes one column
            self._take_rows = lambda rows: data.take(rows).reset_index(drop=True)
        else:
            values, convert = as_sample(data), make_converter(data)
            self._take_rows = lambda rows: next(convert(values[None, rows]))
        self.spec = None
        self._rows_by_unit = row_units.argsort(kind="stable")
        self._unit_sizes = np.bincount(row_units)
        self._unit_ends = self._unit_sizes.cumsum()

    def is_vectorized(self, groups: Block) -> bool:
        return False

    def convert_block(self, block: Block) -> Iterator[tuple[object, ...]]:
        return ((self._take_units(units),) for units in np.hstack(block).astype(np.intp))

    def _take_units(self, units: NDArray[np.intp]) -> Any:
        sizes = self._unit_sizes[units]
        offsets = (self._unit_ends[units] - sizes.cumsum()).repeat(sizes)
        return self._take_rows(self._rows_by_unit[offsets + np.arange(len(offsets))])


class RelabellingAdapter(UnitAdapter):
    """Gives each drawn cluster its own label, so that `groupby` does not merge two copies."""

    def __init__(
        self,
        estimator: Estimator,
        table: pd.DataFrame,
        row_units: NDArray[np.intp],
        column: Column,
        units_by_stratum: Block,
    ) -> None:
        super().__init__(estimator, table, row_units)
        first_rows = np.unique(row_units, return_index=True)[1]
        self._column, self._unit_labels = column, table[column].array.take(first_rows)
        self._units_by_stratum = units_by_stratum

    def convert_block(self, block: Block) -> Iterator[tuple[object, ...]]:
        """The k-th cluster drawn from a stratum gets the label of that stratum's k-th cluster."""
        strata = zip(self._units_by_stratum, block, strict=True)
        positions = np.hstack([np.resize(units, drawn.shape[1]) for units, drawn in strata])
        for units in np.hstack(block).astype(np.intp):
            table = self._take_units(units)
            labelled_as = positions.astype(np.intp).repeat(self._unit_sizes[units])
            table[self._column] = self._unit_labels.take(labelled_as)
            yield (table,)


@dataclass(frozen=True)
class SurveyStudy(Study):
    design: str = ""

    @property
    def degrees_of_freedom(self) -> float:
        return self.size - len(self.groups)

    @property
    def variance_correction(self) -> float:
        return self.size / self.degrees_of_freedom

    def describe_design(self) -> str:
        return self.design


def build_survey_study(
    data: object, estimator: Estimator, strata: Column | None, cluster: Column | None
) -> Study:
    """Return the study of a DataFrame's rows, or of one sample with its strata or clusters."""
    if len(as_tuple(data)) > 1:
        raise TypeError(
            "With strata or cluster, data must be a DataFrame or one sample, not a tuple. Put the "
            "columns in one table, and let estimator take that table."
        )
    row_count = len(data) if isinstance(data, pd.DataFrame) else len(as_sample(data))
    if row_count < 2:
        raise ValueError(f"data has {format_count(row_count, 'row')}. It needs at least 2.")
    row_units, row_strata = np.arange(row_count), np.zeros(row_count, np.intp)
    design, unit, stratum_labels = [f"{row_count:,} rows"], "row", None
    if strata is not None:
        row_strata, stratum_labels = _encode_column(data, strata, "strata", row_count)
        design.append(f"in {len(stratum_labels):,} strata")
    if cluster is not None:  # the same cluster label in two strata means two clusters
        row_clusters, _ = _encode_column(data, cluster, "cluster", row_count)
        row_units, unit = pd.factorize(row_strata * row_count + row_clusters)[0], "cluster"
        design.append(f"resampled as {row_units.max() + 1:,} whole clusters")
    units_by_stratum = pd.Series(row_units, dtype=float).groupby(row_strata).unique()
    for index, units in enumerate(units_by_stratum):
        if len(units) < 2:
            where = "data" if stratum_labels is None else f"The stratum {stratum_labels[index]!r}"
            raise ValueError(
                f"{where} has only one {unit}, which cannot show sampling variability. Pass "
                f"strata and cluster that leave at least two {unit}s in each stratum."
            )
    groups = tuple(units_by_stratum)
    study = SurveyStudy(UnitAdapter(estimator, data, row_units), groups, design=", ".join(design))
    column = cluster.name if isinstance(cluster, pd.Series) else cluster
    if isinstance(data, pd.DataFrame) and isinstance(column, Hashable) and column in data:
        adapter = RelabellingAdapter(estimator, data, row_units, column, groups)
        if _ignores_label_values(adapter, study):
            return replace(study, adapter=adapter)
    return study


def _ignores_label_values(adapter: RelabellingAdapter, study: Study) -> bool:
    """Return whether the estimate is unchanged when the clusters exchange their labels."""
    expected = flatten_result(study.raw_estimate)
    actual = flatten_result(adapter.call(*(np.roll(units, 1) for units in study.groups)))
    return actual.shape == expected.shape and np.allclose(actual, expected, 1e-9, 1e-13, True)


def _encode_column(
    data: object, column: Column, name: str, row_count: int
) -> tuple[NDArray[np.intp], labels.Labels]:
    """Return each row's index into the distinct labels of `column`, and those labels."""
    if not pd.api.types.is_list_like(column):
        names = list(data.columns) if isinstance(data, pd.DataFrame) else []
        if not isinstance(data, pd.DataFrame) or names.count(column) != 1:
            raise ValueError(
                f"{name}={column!r} is not exactly one of the columns of data, {names}. Pass a "
                "column's name, or one label for each row."
            )
        column = data[column]
    elif isinstance(column, pd.Series) and isinstance(data, pd.Series | pd.DataFrame):
        column = column if column.index.equals(data.index) else column.reindex(data.index)
    values = pd.Series(column)
    if len(values) != row_count or values.isna().any():
        raise ValueError(
            f"{name} has {values.count():,} labels, and needs one for each of {row_count:,} rows."
        )
    codes, distinct = pd.factorize(values)
    return codes, np.asarray(distinct, object)
