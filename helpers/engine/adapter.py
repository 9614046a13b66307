"""Call an estimator on blocks of samples: vectorised where possible, and in a loop otherwise."""

import inspect
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import batched, chain, zip_longest
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.engine.progress import track_progress, user_code_hook
from helpers.engine.specs import get_estimator_name, get_estimator_spec
from helpers.labels import Labels
from helpers.validation import Array, Block, EstimationError, Estimator, format_count, is_model

type Converter = Callable[[Array], Iterator[object]]

BLOCKS_PER_USER_CALL = 3
MAX_UNDEFINED_FRACTION = 0.25


class EstimatorAdapter:
    """An estimator, with its spec and the container type in which it expects each sample."""

    def __init__(
        self,
        estimator: Estimator,
        given: Sequence[object],
        paired: bool = False,
        labels: Sequence[Labels | None] = (),
    ) -> None:
        """`given` has the user's samples, and `labels` the labels behind each one's codes."""
        if not callable(estimator):
            raise TypeError(
                "estimator should be a function, such as mean (no quotes, no brackets), "
                f"not {estimator!r}."
            )
        self.estimator, self.name = estimator, get_estimator_name(estimator)
        self.spec = get_estimator_spec(estimator)
        if paired and self.spec and self.spec.for_pairs:
            self.spec = self.spec.for_pairs
        self.takes_axis = False
        self._is_vectorized: bool | None = None
        if self.spec:
            self._check_group_count(self.spec.accepts_group_count(len(given)), len(given))
            return
        self._bind_signature(len(given))
        self.takes_axis &= all(names is None for names in labels)
        self._converters = [make_converter(*pair) for pair in zip_longest(given, labels)]

    def _bind_signature(self, group_count: int) -> None:
        try:
            signature = inspect.signature(self.estimator)
        except ValueError:  # some built-in functions publish no signature
            return
        axis = signature.parameters.get("axis")
        self.takes_axis = axis is not None
        keywords = {"axis": 0} if axis and axis.default is axis.empty else {}
        try:
            signature.bind(*range(group_count), **keywords)
        except TypeError:
            self._check_group_count(False, group_count)
        if keywords:
            self.estimator = partial(self.estimator, **keywords)

    def _check_group_count(self, is_accepted: bool, group_count: int) -> None:
        if not is_accepted:
            raise TypeError(
                f"estimator ({self.name}) cannot be called with "
                f"{format_count(group_count, 'sample')}. One sample goes with an estimator such as "
                "mean; two, written (first, second), with one such as dmeans; and three or more "
                "with f_statistic, as in permutation_test(groups, f_statistic)."
            )

    def is_vectorized(self, groups: Block) -> bool:
        """Return whether one call can compute the estimates for a block of samples like `groups`.

        A function may accept `axis` and ignore it, so its results are compared with the loop's.
        """
        if self._is_vectorized is None:
            self._is_vectorized = bool(self.spec) or (self.takes_axis and self._verify_axis(groups))
        return self._is_vectorized

    def _verify_axis(self, groups: Block) -> bool:
        # Rows on different scales expose a reduction over the whole block.
        block = tuple(np.stack([row, 3 * np.roll(row, 1) + 1, row[::-1] / 2 - 1]) for row in groups)
        expected = [self.try_evaluate(*sample) for sample in zip(*block, strict=True)]
        try:
            with np.errstate(all="ignore"):
                actual = self._evaluate_block(block)
        except Exception:
            return False
        is_close = actual.shape == (3,) and np.allclose(actual, expected, 1e-9, 0, equal_nan=True)
        return is_close and not math.isnan(expected[0])

    def _evaluate_block(self, block: Block) -> Array:
        if not self.spec:
            _announce_user_code()
            return np.asarray(self.estimator(*block, axis=-1), float)
        if block[0].shape[1] < self.spec.min_size:
            raise EstimationError(f"The {self.name} needs samples of at least 2 values.")
        return self.spec.rowwise(*block)

    def convert_block(self, block: Block) -> Iterator[tuple[object, ...]]:
        """Yield the estimator's arguments for each row of `block`."""
        columns = [convert(rows) for convert, rows in zip(self._converters, block, strict=True)]
        return zip(*columns, strict=True)

    def iterate_samples(self, blocks: Iterable[Block], count: int) -> Iterator[tuple[object, ...]]:
        """Yield the estimator's arguments for each of the `count` samples in `blocks`."""
        _announce_user_code()
        return track_progress(chain.from_iterable(map(self.convert_block, blocks)), count)

    def tolerate_degenerate(self, observed: object = 1.0) -> Estimator:
        """Return the estimator, changed to give a value where a degenerate sample would raise.

        Division by zero gives an infinity with the sign of `observed`, and an undefined estimate
        gives NaN.
        """
        function = self.estimator

        def estimator(*samples: object) -> object:
            try:
                return function(*samples)
            except ZeroDivisionError:
                return math.copysign(math.inf, observed) if isinstance(observed, Real) else math.nan
            except EstimationError:
                return math.nan

        return estimator

    @np.errstate(all="ignore")
    def evaluate_blocks(self, blocks: Iterable[Block], count: int, observed: float = 1) -> Array:
        """Return the estimate for each of the `count` samples in `blocks`, NaN where undefined."""
        blocks = iter(blocks)
        first = next(blocks)
        blocks = chain([first], blocks)
        if not self.is_vectorized(tuple(rows[0] for rows in first)):
            estimator = self.tolerate_degenerate(observed)
            return as_numbers(
                [estimator(*sample) for sample in self.iterate_samples(blocks, count)]
            )
        if not self.spec:
            blocks = _merge_blocks(blocks)
        estimates, start = np.empty(count), 0
        for block in track_progress(blocks, count, size=lambda block: len(block[0])):
            estimates[start : start + len(block[0])] = self._evaluate_block(block)
            start += len(block[0])
        return estimates

    def compute_estimates(self, blocks: Iterable[Block], count: int) -> Array:
        """Return the estimate for each of the `count` samples in `blocks`. All must be finite."""
        return require_finite(self.evaluate_blocks(blocks, count))

    @np.errstate(all="ignore")
    def call(self, *groups: Array) -> Any:
        """Return the estimator's own result for one sample."""
        block = tuple(group[None] for group in groups)
        if self.spec:
            return self._evaluate_block(block)[0]
        _announce_user_code()
        return self.estimator(*next(self.convert_block(block)))

    def try_evaluate(self, *groups: Array) -> float:
        """Return the estimate for one sample, or NaN if the estimator fails."""
        try:
            return float(as_numbers([self.call(*groups)])[0])
        except Exception:
            return math.nan


def _merge_blocks(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield larger copies, because a user's function may be slow to call, or modify its input."""
    for batch in batched(blocks, BLOCKS_PER_USER_CALL, strict=False):
        yield tuple(map(np.concatenate, zip(*batch, strict=True)))


def _announce_user_code() -> None:
    if hook := user_code_hook.get():
        hook()


def make_converter(given: Any, labels: Labels | None = None) -> Converter:
    """Return a function that copies rows into the container type of `given`.

    With `labels`, the rows contain indices into that array.
    """
    dtype = np.dtype(float) if is_model(given) else np.asarray(given).dtype
    categories = None  # ordered categories must not be compared as plain text
    if labels is not None and getattr(getattr(given, "dtype", None), "ordered", False):
        categories = given.dtype if set(labels) <= set(given.dtype.categories) else None

    def convert(rows: Array) -> Iterator[object]:
        copies = _restore_dtype(rows, dtype) if labels is None else labels[rows.astype(np.intp)]
        if isinstance(given, pd.Series):
            index = pd.RangeIndex(rows.shape[1])
            return (pd.Series(row, index, categories, copy=False) for row in copies)
        return iter(copies.tolist() if isinstance(given, list | tuple | range) else copies)

    return convert


def _restore_dtype(rows: Array, dtype: np.dtype[np.generic]) -> NDArray[np.generic]:
    """Copy `rows` as integers or booleans, unless a shift or another group added fractions."""
    if dtype.kind in "iub":
        with np.errstate(invalid="ignore"):
            restored = rows.astype(dtype, order="C")
        if (restored == rows).all():
            return restored
    return rows.copy()


def as_numbers(results: Sequence[object]) -> Array:
    """Return an estimator's results as floats. Each must be one number."""
    for kind in set(map(type, results)):
        result = next(result for result in results if type(result) is kind)
        if result is None:
            raise TypeError("estimator returned None. Is `return` missing?")
        if not (isinstance(result, Real | np.bool_) or getattr(result, "shape", None) == ()):
            size = f" of length {len(result)}" if isinstance(result, Collection) else ""
            raise TypeError(f"estimator must return one number, not a {kind.__name__}{size}.")
    return np.asarray(results, float)


def flatten_result(result: object) -> Array:
    """Return the number or numbers that an estimator returned, as a flat array."""
    return np.asarray(list(result.values()) if isinstance(result, dict) else result, float).ravel()


def stack_results(results: Sequence[Any], observed: Any) -> Any:
    """Return a row for each result that is defined. `observed` gives the length and labels."""
    if not _is_vector(observed):
        return drop_undefined(as_numbers(results))
    labels = list(observed.keys()) if isinstance(observed, Mapping | pd.Series) else None
    rows = np.full((len(results), len(observed)), np.nan)
    for row, result in zip(rows, results, strict=True):
        if not _is_vector(result):  # the estimator was undefined for this resample
            continue
        if labels and (unmatched := set(labels).symmetric_difference(result.keys())):
            raise ValueError(
                f"estimator returned the label {min(unmatched, key=str)!r} for only one of data "
                "and a resample. Say what an absent label means: end with .reindex(labels, "
                "fill_value=0) for a count or proportion, or with .reindex(labels) to leave out "
                "that resample. To keep every group in each resample, pass strata."
            )
        values = [result[label] for label in labels] if labels else result
        if np.shape(values) != row.shape:
            raise TypeError(
                f"estimator must return a flat list of {len(row)} numbers for every resample, "
                f"not one of shape {np.shape(values)}."
            )
        row[:] = values
    rows = drop_undefined(rows)
    return pd.DataFrame(rows, columns=labels) if labels else rows


def _is_vector(result: object) -> bool:
    return bool(np.iterable(result)) and not isinstance(result, str)


def drop_undefined(estimates: Array) -> Array:
    """Return the rows of `estimates` that have no NaN, unless too many do."""
    is_undefined = np.isnan(estimates)
    if not is_undefined.any():
        return estimates
    is_undefined = is_undefined.reshape(len(estimates), -1).any(axis=1)
    if is_undefined.mean() > MAX_UNDEFINED_FRACTION:
        raise EstimationError(
            f"estimator gave nan for {is_undefined.sum():,} of {len(estimates):,} resamples, past "
            f"the limit of {MAX_UNDEFINED_FRACTION:.0%}. The data may be too heavily tied."
        )
    return np.asarray(estimates[~is_undefined])


def require_finite(estimates: Array) -> Array:
    """Return `estimates` if all are finite."""
    if len(invalid := estimates[~np.isfinite(estimates)]):
        raise EstimationError(
            f"estimator gave {invalid[0]} for {len(invalid):,} of "
            f"{format_count(len(estimates), 'sample')}, where a finite number is needed."
        )
    return estimates
