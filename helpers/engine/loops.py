"""Samples, resamples and leave-one-out samples, generated a block at a time."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from helpers.engine import indices, rowwise
from helpers.engine.adapter import drop_undefined
from helpers.engine.populations import Source
from helpers.engine.progress import track_progress
from helpers.engine.study import Study
from helpers.validation import Array, Block, check_draw_limit

INNER_RESAMPLES = 50


def draw_samples(
    source: Source, n: int, count: int, replace: bool, rng: Generator, *, in_random_order: bool
) -> Iterator[Block]:
    """Return blocks that hold `count` samples of `n` values."""
    check_draw_limit(n, count)
    if replace or (members := source.members) is None:
        return ((source.draw(rows, n, rng),) for rows in indices.split_into_blocks(count, n))
    if n > (size := len(members)):
        raise ValueError(
            f"A sample of n={n:,} is larger than its population of {size:,}. "
            "Choose a smaller n, or pass replace=True to let values repeat."
        )
    # Removing duplicates has a fixed cost for each block, so those blocks are larger.
    row_cost = max(1, n // 4) if indices.is_sparse(size, n) else size
    return (
        (
            members.take(
                indices.draw_without_replacement(
                    rng, size, rows, n, in_random_order=in_random_order
                )
            ),
        )
        for rows in indices.split_into_blocks(count, row_cost)
    )


def draw_resamples[T: np.generic](
    groups: tuple[NDArray[T], ...], count: int, paired: bool, rng: Generator
) -> Iterator[tuple[NDArray[T], ...]]:
    """Yield blocks that hold `count` resamples of each group. Paired groups share indices."""
    check_draw_limit(sum(map(len, groups)), count)
    for row_count in indices.split_into_blocks(count, max(map(len, groups))):
        block: list[NDArray[T]] = []
        for group in groups:
            n = len(group)
            if not (paired and block):
                selected = indices.draw_with_replacement(rng, n, row_count, n)
            values = group.take(selected, mode="clip")
            # NumPy adds up short rows faster when each is stored as a column.
            block.append(values.reshape(n, row_count).T if n < 40 else values)
        yield tuple(block)


def iterate_resamples(study: Study, count: int, rng: Generator) -> Iterator[tuple[object, ...]]:
    """Yield `count` resamples, each in the container type that the user passed."""
    blocks = draw_resamples(study.groups, count, study.paired, rng)
    return study.adapter.iterate_samples(blocks, count)


def bootstrap(study: Study, count: int, rng: Generator) -> Array:
    """Return the bootstrap distribution, without the resamples whose estimate is undefined."""
    adapter = study.adapter
    if adapter.spec and adapter.spec.bootstrap:
        check_draw_limit(study.size, count)
        return adapter.spec.bootstrap(*study.groups, count, rng)
    if not (adapter.spec or study.paired) and study.is_vectorized and _is_rank_based(study):
        blocks = _draw_sorted_resamples(study.groups, count, rng)
    else:
        blocks = draw_resamples(study.groups, count, study.paired, rng)
    return drop_undefined(adapter.evaluate_blocks(blocks, count, study.estimate))


def _is_rank_based(study: Study) -> bool:
    """Return whether the estimate ignores the values' order and an extreme, as a quantile does."""

    def build_probe(group: Array) -> Array:
        rows = np.tile(np.sort(group), (4, 1))
        rows[1] = rows[0, ::-1]
        rows[2, 0] -= np.ptp(group)
        rows[3, -1] += np.ptp(group)
        return rows

    estimates = study.adapter.evaluate_blocks([tuple(map(build_probe, study.groups))], 4)
    is_same = np.abs(estimates - study.estimate) <= 1e-9 * abs(study.estimate)
    return bool(is_same[:2].all() and is_same[2:].any())


def _draw_sorted_resamples(groups: Block, count: int, rng: Generator) -> Iterator[Block]:
    """Yield the blocks of `draw_resamples` with each row sorted, which speeds up a quantile."""
    ordered = [np.sort(group) for group in groups]
    ranks = tuple(group.argsort().argsort().astype(np.uint32) for group in groups)
    for block in draw_resamples(ranks, count, False, rng):
        block = tuple(map(np.ascontiguousarray, block))
        for rows in block:
            rows.sort()  # 32-bit ranks sort twice as fast as the values
        yield tuple(x.take(rows, mode="clip") for x, rows in zip(ordered, block, strict=True))


def compute_bootstrap_error(study: Study, estimates: Array) -> Array:
    """Return the SD of each row's finite estimates, corrected to agree with s/√n."""
    is_finite = np.isfinite(estimates)
    if is_finite.all():
        return np.sqrt(rowwise.var(estimates) * study.variance_correction)
    variances = np.ma.masked_array(estimates, ~is_finite).var(axis=-1, ddof=1)
    return np.asarray(np.sqrt(np.ma.filled(variances, np.nan) * study.variance_correction))


def bootstrap_with_errors(study: Study, count: int, rng: Generator) -> tuple[Array, Array]:
    """Return the finite bootstrap estimates, and each resample's own standard error."""
    adapter, formula, parts = study.adapter, study.get_error_formula(robust=True), []
    check_draw_limit(study.size, count if formula else count * INNER_RESAMPLES)
    blocks = draw_resamples(study.groups, count, study.paired, rng)
    for block in track_progress(blocks, count, size=lambda block: len(block[0])):
        row_count = len(block[0])
        estimates = adapter.evaluate_blocks([block], row_count)
        if formula:
            errors = formula(*block)
        else:
            inner_blocks = _draw_inner_resamples(block, study.paired, rng)
            inner = adapter.evaluate_blocks(inner_blocks, INNER_RESAMPLES * row_count)
            errors = compute_bootstrap_error(study, inner.reshape(INNER_RESAMPLES, row_count).T)
        parts.append(np.column_stack([np.where(np.isinf(estimates), np.nan, estimates), errors]))
    estimates, errors = drop_undefined(np.concatenate(parts)).T
    return estimates, errors


def _draw_inner_resamples(block: Block, paired: bool, rng: Generator) -> Iterator[Block]:
    """Yield `INNER_RESAMPLES` blocks, each with one resample of every row of `block`."""
    block = tuple(map(np.ascontiguousarray, block))
    for _ in range(INNER_RESAMPLES):
        inner: list[Array] = []
        for values in block:
            row_count, n = values.shape
            if not (paired and inner):
                starts = n * np.arange(row_count)[:, None]
                selected = indices.draw_with_replacement(rng, n, row_count, n) + starts
            inner.append(values.take(selected))
        yield tuple(inner)


@np.errstate(all="ignore")
def jackknife(study: Study) -> list[Array]:
    """Return the finite leave-one-out estimates for each group, or for the pairs."""
    adapter, groups = study.adapter, study.groups
    if adapter.spec and adapter.spec.jackknife:
        estimates = adapter.spec.jackknife(*groups)
    else:
        check_draw_limit(max(map(len, groups)) - 1, len(groups[0]) if study.paired else study.size)
        every_group = range(len(groups))
        subsets = [every_group] if study.paired else [range(k, k + 1) for k in every_group]
        estimates = [
            adapter.evaluate_blocks(_leave_one_out(groups, subset), len(groups[subset[0]]))
            for subset in subsets
        ]
    return [values[np.isfinite(values)] for values in estimates]


def _leave_one_out(groups: Block, reduced_groups: range) -> Iterator[Block]:
    n = len(groups[reduced_groups[0]])
    columns, start = np.arange(n - 1), 0
    for rows in indices.split_into_blocks(n, sum(map(len, groups))):
        kept = columns + (columns >= np.arange(start, start + rows)[:, None])
        start += rows
        yield tuple(
            group.take(kept) if k in reduced_groups else np.broadcast_to(group, (rows, len(group)))
            for k, group in enumerate(groups)
        )
