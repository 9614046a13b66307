"""Simulate a built-in estimator's distribution without building whole resamples or shuffles."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from helpers.engine import indices, rowwise
from helpers.engine.progress import track_progress
from helpers.validation import Array, check_draw_limit


def map_blocks(compute: Callable[[int], Array], count: int, n: int) -> Array:
    """Return `compute(row_count)` for each block of `count` samples of `n` values, joined."""
    check_draw_limit(n, count)
    row_counts = track_progress(indices.split_into_blocks(count, n), count, size=int)
    return np.concatenate([compute(row_count) for row_count in row_counts])


def bootstrap_median(sample: Array, count: int, rng: Generator) -> Array:
    """Draw each resample's middle order statistics directly.

    A resample is the sorted sample read at n uniform positions. The k-th smallest of n uniform
    numbers follows Beta(k, n + 1 - k), and the next is the least of the n - k that lie above it.
    """
    n, k = len(sample), (len(sample) + 1) // 2
    ordered = np.sort(sample)
    position = rng.beta(k, n + 1 - k, count)
    medians: Array = ordered.take((n * position).astype(np.intp), mode="clip")
    if n % 2 == 0:
        position = 1 - (1 - position) * np.exp(rng.standard_exponential(count) / (k - n))
        medians += ordered.take((n * position).astype(np.intp), mode="clip")
        medians /= 2
    return medians


def draw_smaller_groups(pool: Array, n: int, count: int, rng: Generator) -> Iterator[Array]:
    """Yield blocks of `n` values from `pool`: the part of a shuffle that determines the rest."""
    check_draw_limit(len(pool), count)
    row_counts = indices.split_into_blocks(
        count, n if indices.is_sparse(len(pool), n) else len(pool)
    )
    for rows in track_progress(row_counts, count, size=int):
        yield pool.take(
            indices.draw_without_replacement(rng, len(pool), rows, n, in_random_order=False)
        )


def shuffle_dmeans(first: Array, second: Array, count: int, rng: Generator) -> Array:
    """With the pool centred on 0, one group's sum is minus the other's."""
    pool, n = rowwise.centre(np.concatenate([first, second])), min(len(first), len(second))
    sums = np.concatenate([*map(rowwise.total, draw_smaller_groups(pool, n, count, rng))])
    return sums * (1 / len(first) + 1 / len(second)) * (1 if n == len(first) else -1)


def swap_dmeans(first: Array, second: Array, count: int, rng: Generator) -> Array:
    """Swapping a pair changes the sign of its difference."""
    n, differences = len(first), first - second
    swapped = map_blocks(lambda rows: indices.draw_bits(rng, rows, n) @ differences, count, n)
    return np.asarray((differences.sum() - 2 * swapped) / n)


def shuffle_slope(x: Array, y: Array, count: int, rng: Generator) -> Array:
    """A slope is a weighted sum of y, and shuffling y leaves the weights unchanged."""
    n, y = len(x), rowwise.centre(y)
    weights = rowwise.centre(x) / (n * rowwise.var(x, ddof=0))
    return map_blocks(
        lambda rows: y.take(indices.draw_permutations(rng, n, rows), mode="clip") @ weights,
        count,
        n,
    )


def shuffle_correlation(x: Array, y: Array, count: int, rng: Generator) -> Array:
    return np.asarray(shuffle_slope(x, y, count, rng) * np.sqrt(rowwise.var(x) / rowwise.var(y)))
