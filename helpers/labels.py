"""Categorical data: labels, counts, and the integer codes that replace labels in a simulation."""

import reprlib
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers import validation
from helpers.validation import Array, EstimationError

type Labels = NDArray[Any]

MAX_CELLS = 1_000_000
MARGIN_LABELS = ("all", "total", "totals", "sum")
_SPLIT_ADVICE = (
    "pass the numbers of each, as in tuple(part for _, part in numbers.groupby(labels))."
)


def from_counts(counts: Mapping[Any, Any] | ArrayLike) -> Any:
    """Return one label for each case, as in `from_counts({"yes": 3, "no": 59})`.

    A two-way table, as a DataFrame or a list of rows, gives two arrays: each case's row label and
    its column label. That is what `association_test` and `chi_square` take.
    """
    if isinstance(counts, Mapping | pd.Series):
        counts = dict(counts.items())
        if not any(isinstance(row, Mapping) for row in counts.values()):
            return _as_labels(list(counts)).repeat(_as_counts(list(counts.values())))
        counts = pd.DataFrame.from_dict(counts, orient="index")
    if np.ndim(np.asarray(counts, object)) != 2:
        raise TypeError(
            f"counts is {reprlib.repr(counts)}. Give the counts with their labels, as in "
            "{'yes': 3, 'no': 59}, or as equally long rows, as in [[14, 26], [11, 39]]."
        )
    table = pd.DataFrame(counts)
    if not isinstance(counts, pd.DataFrame):  # text labels, so that they are not read as amounts
        table = table.rename(index=lambda k: f"row {k + 1}", columns=lambda k: f"column {k + 1}")
    _check_table_labels(table)
    rows, columns = _as_labels(list(table.index)), _as_labels(list(table.columns))
    cells = _as_counts(table.to_numpy().ravel())
    return rows.repeat(len(columns)).repeat(cells), np.tile(columns, len(rows)).repeat(cells)


def _check_table_labels(table: pd.DataFrame) -> None:
    """Raise if the row labels are in a column, or if the table has labelled margins."""
    is_reset = table.columns.name and table.shape[1] > 2  # as crosstab(...).reset_index() gives
    if isinstance(table.index, pd.RangeIndex) and (is_reset or is_text(table.iloc[:, 0])):
        raise ValueError(
            f"counts has no row labels, and its column {table.columns[0]!r} could contain them. "
            "If it does, pass table.set_index(name), and if not, table.to_numpy()."
        )
    for side in (table, table.T):
        is_margin = str(side.index[-1]).casefold() in MARGIN_LABELS
        if is_margin and (side.iloc[:-1].sum() == side.iloc[-1]).all():
            raise ValueError(
                f"In counts, {side.index[-1]!r} is the sum of the other rows or columns. Leave "
                "the totals out, as crosstab does without margins=True."
            )


def _as_labels(keys: list[Hashable]) -> Labels:
    """Return `keys` as an array, without converting numbers to text when both occur."""
    return np.asarray(pd.Series(keys))


def _as_counts(values: ArrayLike) -> NDArray[np.intp]:
    counts = validation.as_weights(values, "counts")
    if len(fractions := counts[counts % 1 > 0]):
        raise ValueError(
            f"counts must be whole numbers, not {fractions[0]:g}. Multiply proportions by the "
            "number of cases."
        )
    validation.as_count(counts.sum(), "The total of counts")
    return counts.astype(np.intp)


def is_text(values: object) -> bool:
    """Return whether `values` is a flat collection that contains a string."""
    if isinstance(values, str | Mapping | pd.DataFrame) or not np.iterable(values):
        return False
    is_numeric = getattr(getattr(values, "dtype", None), "kind", "O") in "fiub"
    return not is_numeric and any(isinstance(value, str) for value in values)


def has_label_type(values: object) -> bool:
    """Return whether `values` is a collection of text, categories or booleans."""
    kinds = ("string", "boolean", "categorical")
    return bool(pd.api.types.is_list_like(values)) and pd.api.types.infer_dtype(values) in kinds


def check_comparable(groups: Sequence[object]) -> None:
    """Raise if `groups` mixes measurements with labels, which would say what group each is in."""
    if len(groups) < 2:
        return
    if all(isinstance(group, pd.Index) for group in groups):
        raise TypeError(f"data contains the rows' labels, not values. For groups, {_SPLIT_ADVICE}")
    are_labels = list(map(has_label_type, groups))
    if len(set(are_labels)) == 1:
        return
    samples = [validation.as_sample(x, at_least=1) for x in groups if not is_text(x)]
    if len(samples) < len(groups) or not all(map(validation.is_binary, samples)):  # True equals 1
        raise TypeError(
            f"data[{are_labels.index(True)}] contains text, categories or True and False, and "
            f"data[{are_labels.index(False)}] numbers. To compare groups, {_SPLIT_ADVICE}"
        )


def encode_labels(samples: Sequence[ArrayLike]) -> tuple[list[Array], Labels]:
    """Return each sample as indices into one array of labels, and that array."""
    arrays = [np.asarray(sample, object) for sample in samples]
    if any(array.ndim != 1 for array in arrays):
        raise TypeError("sample must have one label for each case. For counts, use from_counts.")
    codes, labels = pd.factorize(np.concatenate(arrays))
    parts = np.split(np.where(codes < 0, np.nan, codes), np.cumsum([*map(len, arrays)])[:-1])
    return [validation.as_sample(part) for part in parts], labels


def cross_tabulate(first: ArrayLike, second: ArrayLike) -> Array:
    """Return the number of cases with each pair of labels."""
    [rows], row_labels = encode_labels([first])
    [columns], column_labels = encode_labels([second])
    validation.check_pairs(validation.as_tuple((first, second)))
    shape = len(row_labels), len(column_labels)
    if min(shape) < 2:
        raise EstimationError(
            "χ² is undefined, because one sample has only one label. To compare one sample with "
            "expected proportions, use simulation_test(labels, null={label: probability})."
        )
    if max(shape) == len(rows):
        raise EstimationError(
            f"One sample has {len(rows):,} different labels for as many cases, so every pairing "
            "has the same χ². If these are counts, pass from_counts([first, second]). For "
            "measurements, use correlation."
        )
    if shape[0] * shape[1] > MAX_CELLS:
        raise ValueError(f"A table of shape {shape} is past the limit of {MAX_CELLS:,} cells.")
    cells = (rows * shape[1] + columns).astype(np.intp)
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape).astype(float)


def encode_against_null(
    sample: ArrayLike, null: Mapping[Hashable, float]
) -> tuple[Array, Labels, Array]:
    """Return `sample` as indices into the labels of `null`, the labels, and their probabilities."""
    weights = validation.as_weights(list(null.values()), "null")
    if abs(weights.sum() - 1) > 1e-6:
        raise ValueError(
            f"The probabilities in null add up to {weights.sum():g}, not to 1. Divide each by "
            "their total: for odds of 3 to 1, write null={'a': 3 / 4, 'b': 1 / 4}."
        )
    [codes], observed = encode_labels([sample])
    possible = [label for label, weight in zip(null, weights, strict=True) if weight]
    if missing := [label for label in observed if label not in possible]:
        raise ValueError(
            f"sample contains {missing[0]!r}, which is not one of the labels that null gives a "
            f"probability above zero: {reprlib.repr(possible)}. If sample contains counts, as "
            "value_counts returns, pass from_counts(sample). Otherwise add the label to null."
        )
    indices = np.array([possible.index(label) for label in observed], float)
    probabilities = weights[weights > 0] / weights.sum()
    return indices[codes.astype(np.intp)], _as_labels(possible), probabilities
