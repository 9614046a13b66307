"""Convert arguments to arrays and numbers, or raise an error that names the parameter."""

import datetime
import math
import reprlib
from collections.abc import Callable, Collection, Iterable, Sequence, Sized
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

type Array = NDArray[np.float64]
type Block = tuple[Array, ...]  # one array for each group, with one sample in each row
type Data = ArrayLike | tuple[ArrayLike, ...]  # one sample, or a tuple of samples
type Estimator = Callable[..., Any]
type Seed = int | np.random.Generator | None

MAX_REPEATS = 5_000_000
MAX_DRAWS = 10_000_000_000


class EstimationError(ValueError):
    """The arguments are valid, but the estimator or method is undefined for this sample."""


def as_sample(values: object, name: str = "sample", *, at_least: int = 2) -> Array:
    """Return `values` as a 1-D array of finite floats. `name` is the parameter's name."""
    array = _as_vector(values, name)
    if array.dtype.kind == "f" and array.itemsize < 8:
        array = array.astype(str).astype(float)  # or a float32 0.7 would become 0.69999999
    if array.dtype.kind not in "fiub":
        array = _convert_objects(array if array.dtype.kind in "mM" else np.array(values, "O"), name)
    floats = np.asarray(array, float)
    if not np.isfinite(floats).all():
        kind, remedy = "infinite value", "values[np.isfinite(values)]"
        is_invalid = np.isinf(floats)
        if np.isnan(floats).any():
            kind, is_invalid = "missing value", np.isnan(floats)
            remedy = "values.dropna() for a Series, or values[~np.isnan(values)] for an array"
        count = format_count(int(is_invalid.sum()), kind)
        raise ValueError(f"{name} has {count} out of {len(floats):,}. Drop them with {remedy}.")
    if len(floats) < at_least:
        size = f"has only {format_count(len(floats), 'value')}" if len(floats) else "is empty"
        raise ValueError(f"{name} {size}. It needs at least {format_count(at_least, 'value')}.")
    return floats


def _as_vector(values: object, name: str) -> NDArray[np.generic]:
    if isinstance(values, pd.DataFrame):
        raise ValueError(
            f"{name} is a whole table, with columns {list(values.columns)}. "
            "Select one column, as in table['name']."
        )
    if isinstance(values, dict):
        raise TypeError(
            f"{name} is the dict {reprlib.repr(values)}. For its values, pass pd.Series({name}). "
            f"If they are counts of cases, pass from_counts({name})."
        )
    if isinstance(values, str | bytes):
        raise TypeError(f"{name} is the text {reprlib.repr(values)}. For a file, use read_sample.")
    if isinstance(values, np.ma.MaskedArray):
        values = np.ma.filled(values.astype(float), np.nan)
    for_groups = "Two groups go in round brackets, as in (first, second)."
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} contains lists of different lengths. {for_groups}") from None
    if array.ndim == 0:
        raise TypeError(
            f"{name} must be a list, array or Series of numbers, not a single "
            f"{type(values).__name__} ({reprlib.repr(values)})."
        )
    if array.ndim > 1:
        raise ValueError(
            f"{name} is a {array.ndim}-D table of shape {array.shape}. Select one column, as in "
            f"table[:, 0]. {for_groups}"
        )
    return array


def _convert_objects(values: NDArray[np.generic], name: str) -> Array:
    cells = [np.nan if cell is None or cell is pd.NA else cell for cell in values]
    for cell in cells:
        if isinstance(cell, str):
            raise TypeError(
                f"{name} contains text, such as {str(cell)!r}. Select a column of numbers, or "
                "convert this one with pd.to_numeric(values). For the proportion with one label, "
                f"pass np.asarray(values) == {str(cell)!r}."
            )
        if isinstance(cell, np.datetime64 | np.timedelta64 | datetime.date | datetime.timedelta):
            raise TypeError(
                f"{name} contains dates or durations, such as {cell}. Convert them to numbers: "
                "durations / pd.Timedelta(days=1), or (dates - dates.min()) / pd.Timedelta(days=1)."
            )
        if is_model(cell):
            raise TypeError(f"{name} is a list of models. Put groups in round brackets.")
        if isinstance(cell, complex) or not hasattr(cell, "__float__"):
            raise TypeError(f"{name} must contain real numbers, but it contains {cell!r}.")
    return np.array(cells, float)


def is_model(population: object) -> bool:
    """Return whether `population` is a `scipy.stats` distribution."""
    return not isinstance(population, Collection) and (
        hasattr(population, "rvs") or hasattr(population, "icdf")
    )


def as_tuple(data: object) -> tuple[Any, ...]:
    """Return the samples or populations in `data`. A tuple of scalars is one sample."""
    if isinstance(data, tuple) and any(np.iterable(part) or is_model(part) for part in data):
        return data
    return (data,)


def as_groups(data: object, paired: bool = False) -> Block:
    """Return one sample, or a tuple of samples, as a tuple of arrays."""
    samples = as_tuple(data)
    names = ["sample"] if len(samples) == 1 else [f"data[{k}]" for k in range(len(samples))]
    groups = tuple(map(as_sample, samples, names, strict=True))
    if paired:
        check_pairs(samples)
    return groups


def check_pairs(samples: Sequence[Sized]) -> None:
    """Raise unless the values of `samples` can be matched by position."""
    if len(samples) < 2:
        raise ValueError("paired=True needs two samples in round brackets, as in (before, after).")
    advice = "Drop incomplete rows from the whole table with table.dropna(), then select columns."
    lengths = [len(sample) for sample in samples]
    if len(set(lengths)) > 1:
        raise ValueError(f"Paired samples must be the same length, not {lengths}. {advice}")
    indexes = [sample.index for sample in samples if isinstance(sample, pd.Series)]
    if any(not indexes[0].equals(other) and indexes[0].isin(other).any() for other in indexes[1:]):
        raise ValueError(f"The paired Series have different rows, or another order. {advice}")


def has_variation(values: Array) -> bool:
    """Return whether `values` differ by more than rounding error. Integers have none."""
    low, high = float(values.min()), float(values.max())
    ulp = math.ulp(max(-low, high))
    return high - low > (0 if ulp <= 1 and low.is_integer() and high.is_integer() else 8 * ulp)


def is_binary(values: Array) -> bool:
    """Return whether every value is 0 or 1."""
    return bool(((values == 0) | (values == 1)).all())


def get_bin_indices(values: Array, start: float, width: float) -> NDArray[np.intp]:
    """Return each value's bin. A value within rounding error of an edge goes to the right."""
    tolerance = max(1e-7, 4 * math.ulp(abs(start) + abs(values[0])) / width)
    return np.floor((values - start) / width + min(tolerance, 0.01)).astype(np.intp)


def as_weights(values: object, name: str) -> Array:
    """Return `values` as non-negative numbers that are not all zero."""
    weights = as_sample(values, name, at_least=1)
    if weights.min() < 0:
        raise ValueError(f"{name} has a negative value ({weights.min():g}). Use 0 or more.")
    if not weights.any():
        raise ValueError(f"Every value in {name} is zero. At least one must be above zero.")
    return weights


def check_aligned(first: ArrayLike, second: ArrayLike, names: str) -> None:
    """Raise unless two rows of bars describe the same hypotheses, in the same order."""
    if np.size(first) != np.size(second):
        raise ValueError(
            f"{names} have {np.size(first)} bars and {np.size(second)}. "
            "Each needs one bar for every hypothesis."
        )
    if isinstance(first, pd.Series) and isinstance(second, pd.Series):
        a, b = first.index, second.index
        is_unlabelled = a.equals(pd.RangeIndex(len(a))) or b.equals(pd.RangeIndex(len(b)))
        if not a.equals(b) and (a.isin(b).any() or not is_unlabelled):
            raise ValueError(
                f"{names} label their hypotheses differently, or list them in different "
                "orders. Give both the same labels, as in second.reindex(first.index)."
            )


def as_number(value: object, name: str) -> float:
    """Return `value` as one finite float."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(
            f"{name} should be one number, not a {type(value).__name__} ({reprlib.repr(value)})."
        )
    if not math.isfinite(value):
        raise ValueError(f"{name} should be a finite number, not {value}.")
    return float(value)


def as_count(value: object, name: str, *, at_least: int = 1, at_most: int = MAX_REPEATS) -> int:
    """Return `value` as an integer from `at_least` to `at_most`."""
    number = as_number(value, name)
    if not number.is_integer() or number < at_least:
        raise ValueError(f"{name} should be a whole number, {at_least} or more, not {value}.")
    if number > at_most:
        raise ValueError(f"{name} is {int(number):,}, past the limit of {at_most:,}.")
    return int(number)


def as_level(value: object, name: str = "level") -> float:
    """Return `value` as a proportion strictly between 0 and 1."""
    level = as_number(value, name)
    if not 0 < level < 1:
        advice = f" For {level:g}%, write {level / 100:g}." if 1 < level < 100 else ""
        raise ValueError(f"{name} should lie between 0 and 1, not {level:g}.{advice}")
    return level


def as_p_value(result: object) -> float:
    """Return the p-value of a `TestResult`, of a SciPy result, or of a bare number."""
    p_value = getattr(result, "p_value", getattr(result, "pvalue", result))
    # NaN is allowed, and rejects nothing.
    if (
        isinstance(p_value, bool)
        or not isinstance(p_value, Real)
        or abs(float(p_value) - 0.5) > 0.5
    ):
        raise TypeError(f"test should return a p-value, from 0 to 1, not {result!r}.")
    return float(p_value)


def as_rng(seed: Seed) -> np.random.Generator:
    """Return a Generator for a seed, a Generator or None."""
    try:
        return np.random.default_rng(seed)
    except TypeError, ValueError:
        raise TypeError(
            f"rng should be a seed (a whole number, 0 or more) or a Generator, not {seed!r}."
        ) from None


def check_choice(value: object, options: Collection[str], name: str) -> str:
    """Return `value` if it is one of `options`."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} should be one of {', '.join(map(repr, options))}, not {value!r}.")
    return value


def check_choices(values: Iterable[str], options: Collection[str], name: str) -> list[str]:
    """Return `values` as a non-empty list of `options`."""
    chosen = [values] if isinstance(values, str) else list(values)
    if not chosen:
        raise ValueError(f"{name} is empty. Choose at least one of {', '.join(options)}.")
    return [check_choice(value, options, f"Each of {name}") for value in chosen]


def check_draw_limit(size: int, repeats: int) -> None:
    """Raise if `repeats` samples of `size` values would exceed `MAX_DRAWS`."""
    if size * repeats > MAX_DRAWS:
        raise ValueError(
            f"{repeats:,} samples of {size:,} values make {size * repeats:,} draws, past the "
            f"limit of {MAX_DRAWS:,}. Lower n_samples or n_resamples. For the mean of a large "
            "sample, method='t' needs no resamples."
        )


def format_count(count: int, noun: str) -> str:
    """Return text such as '1 value' or '2 values'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
