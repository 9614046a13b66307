"""Resamples and permutations in seeded batches, so that any one of them can be regenerated."""

from dataclasses import dataclass

import numpy as np

from helpers.engine import indices, loops
from helpers.engine.study import Study
from helpers.validation import Array, check_draw_limit


@dataclass(frozen=True)
class Replay:
    """A reproducible sequence of resamples of `n` values, or of permutations if `shuffles`."""

    n: int
    seed: int
    shuffles: bool = False

    def get_indices(self, index: int) -> indices.Indices:
        """Return the indices of the values in resample or permutation number `index`."""
        batch_index, row = divmod(index, self._batch_size)
        return np.asarray(self._draw_batch(np.arange(float(self.n)), batch_index)[row], np.intp)

    def compute_estimates(self, study: Study, count: int) -> Array:
        """Estimate from the first `count` rows, each split into groups of the study's sizes."""
        check_draw_limit(self.n, count)
        pooled = np.concatenate(study.groups)
        split_indices = np.cumsum([len(group) for group in study.groups])[:-1]
        batches = (
            self._draw_batch(pooled, batch_index)[: count - start]
            for batch_index, start in enumerate(range(0, count, self._batch_size))
        )
        blocks = (tuple(np.hsplit(batch, split_indices)) for batch in batches)
        return study.adapter.compute_estimates(blocks, count)

    @property
    def _batch_size(self) -> int:
        return next(indices.split_into_blocks(500 if self.shuffles else 2_000, self.n))

    def _draw_batch(self, values: Array, batch_index: int) -> Array:
        if self.shuffles:
            rng = np.random.default_rng([self.seed, batch_index])
            return values.take(indices.draw_permutations(rng, self.n, self._batch_size))
        rng = np.random.default_rng([self.seed, self.n, batch_index])
        return next(loops.draw_resamples((values,), self._batch_size, False, rng))[0]
