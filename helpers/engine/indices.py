"""Random indices, drawn in blocks that fit in the processor's cache."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

type Indices = NDArray[np.integer[Any]]

BLOCK_VALUES = 2**16

# Freeing one large array raises the C allocator's mmap threshold. Otherwise it returns every block
# to the operating system, which makes resampling several times slower.
np.empty(16 * BLOCK_VALUES)


def split_into_blocks(count: int, n: int) -> Iterator[int]:
    """Yield the row count of each block, for `count` samples of `n` values."""
    row_count = max(1, BLOCK_VALUES // n)
    for start in range(0, count, row_count):
        yield min(row_count, count - start)


def draw_integers[T: np.unsignedinteger[Any]](
    rng: Generator, row_count: int, n: int, dtype: type[T]
) -> NDArray[T]:
    """Return uniform integers over the whole range of `dtype`, cut from 64-bit random words."""
    word_count = -(-row_count * n * np.dtype(dtype).itemsize // 8)
    words = rng.integers(2**64, size=word_count, dtype=np.uint64)
    return words.view(dtype)[: row_count * n].reshape(row_count, n)


def draw_with_replacement(rng: Generator, size: int, row_count: int, n: int) -> Indices:
    """Return `row_count` by `n` independent indices below `size`, each exactly equally likely.

    One 64-bit random word gives two or four indices, which is faster than `rng.integers`. Division
    maps equally many integers to each index, and the remainder is rejected and drawn again.
    """
    has_few_rejections = size < 2**15 and (2**16 - 1) % size < 2_500
    dtype = np.uint16 if has_few_rejections else np.uint32
    indices: Indices = draw_integers(rng, row_count, n, dtype).ravel()
    indices //= np.iinfo(dtype).max // size
    rejected = (indices >= size).nonzero()[0]
    if len(rejected):
        indices[rejected] = rng.integers(size, size=len(rejected))
    return indices.reshape(row_count, n)


def draw_permutations(rng: Generator, size: int, row_count: int) -> Indices:
    """Return a random permutation of `range(size)` in each row, by sorting random keys."""
    index_mask = np.uint64(2 ** size.bit_length() - 1)
    keys = draw_integers(rng, row_count, size, np.uint64)
    keys &= ~index_mask
    keys |= np.arange(size, dtype=np.uint64)
    keys.sort()
    keys &= index_mask
    return keys.view(np.int64)


def draw_bits(rng: Generator, row_count: int, n: int) -> NDArray[np.uint8]:
    """Return `row_count` by `n` random bits."""
    return np.unpackbits(draw_integers(rng, row_count, -(-n // 8), np.uint8), axis=1, count=n)


def draw_row_permutations(rng: Generator, row_count: int, n: int, k: int) -> Indices:
    """Return `row_count` by `n` random permutations of `range(k)`."""
    if k > 2:
        return draw_permutations(rng, k, row_count * n).reshape(row_count, n, k)
    bits = draw_bits(rng, row_count, n)
    return np.moveaxis(np.stack([bits, 1 - bits]), 0, -1)


def draw_by_smallest_keys(rng: Generator, size: int, row_count: int, n: int) -> Indices:
    """Return, in each row, the `n` indices below `size` that get the smallest random keys."""
    while True:
        keys = draw_integers(rng, row_count, size, np.uint32)
        selected = np.flatnonzero(keys <= np.partition(keys, n - 1)[:, n - 1, None])
        if len(selected) == row_count * n:  # otherwise an n-th key is tied, so draw again
            return selected.reshape(row_count, n) - size * np.arange(row_count)[:, None]


def is_sparse(size: int, n: int) -> bool:
    """Return whether `n` draws from `size` indices seldom collide."""
    return 8 * n <= size


def draw_without_replacement(
    rng: Generator, size: int, row_count: int, n: int, *, in_random_order: bool
) -> Indices:
    """Return `n` different indices below `size` in each row, with every subset equally likely."""
    if not is_sparse(size, n):
        if in_random_order or size <= 64:
            return draw_permutations(rng, size, row_count)[:, :n]
        return draw_by_smallest_keys(rng, size, row_count, n)
    indices = draw_with_replacement(rng, size, row_count, n).astype(np.uint32, copy=False)
    # Redrawing duplicates treats all indices alike, so it favours no subset.
    pending, pending_rows = indices, np.arange(row_count)
    while len(pending_rows):
        pending.sort()
        if pending is not indices:
            indices[pending_rows] = pending
        flat = pending.ravel()
        duplicates = (flat[1:] == flat[:-1]).nonzero()[0] + 1
        duplicates = duplicates[duplicates % n > 0]
        flat[duplicates] = rng.integers(size, size=len(duplicates))
        changed = np.bincount(duplicates // n).nonzero()[0]
        pending, pending_rows = pending[changed], pending_rows[changed]
    return rng.permuted(indices, axis=1) if in_random_order else indices
