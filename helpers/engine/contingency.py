"""Tables of counts under a null hypothesis: all of them with their probabilities, or a sample."""

import math

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from helpers.validation import Array

type Counts = NDArray[np.intp]
type Enumeration = tuple[Array, Array]  # every outcome, and its probability

MAX_ENUMERATED_CELLS = 200_000


def _build_grid(maxima: Counts) -> Array | None:
    """Return every vector of integers from 0 to `maxima`, or None if there are too many."""
    if np.log(maxima + 1).sum() > math.log(MAX_ENUMERATED_CELLS / (len(maxima) + 1)):
        return None
    return np.indices((maxima + 1).tolist()).reshape(len(maxima), -1).T.astype(float)


def _attach_probabilities(tables: Array, cell_log_probabilities: Array | float = 0) -> Enumeration:
    """Keep the possible tables. Each one's probability is proportional to ∏ p^count / count!."""
    from scipy.special import gammaln  # slow to import

    tables = tables[(tables.reshape(len(tables), -1) >= 0).all(axis=1)]
    terms = tables * cell_log_probabilities - gammaln(tables + 1)
    logs = terms.reshape(len(tables), -1).sum(axis=1)
    weights = np.exp(logs - logs.max())
    return tables, weights / weights.sum()


def enumerate_counts(n: int, probabilities: Array) -> Enumeration | None:
    """Return the multinomial distribution of `n` cases, or None if it is too large."""
    if len(probabilities) < 2 or not probabilities.all():
        return None
    if (free := _build_grid(np.full(len(probabilities) - 1, n))) is None:
        return None
    counts = np.column_stack([free, n - free.sum(axis=1)])
    return _attach_probabilities(counts, np.log(probabilities))


def enumerate_tables(row_totals: Counts, column_totals: Counts) -> Enumeration | None:
    """Return the distribution of shuffled tables with these totals, or None if it is too large."""
    free = _build_grid(np.minimum.outer(row_totals[:-1], column_totals[:-1]).ravel())
    if free is None:
        return None
    tables = np.empty((len(free), len(row_totals), len(column_totals)))
    tables[:, :-1, :-1] = free.reshape(len(free), len(row_totals) - 1, -1)
    tables[:, :-1, -1] = row_totals[:-1] - tables[:, :-1, :-1].sum(axis=2)
    tables[:, -1] = column_totals - tables[:, :-1].sum(axis=1)
    return _attach_probabilities(tables)


def draw_tables(row_totals: Counts, column_totals: Counts, count: int, rng: Generator) -> Array:
    """Return the tables of `count` shuffles. Each row is drawn from the cases that remain."""
    tables = np.empty((count, len(row_totals), len(column_totals)), np.int64)
    remaining = np.tile(column_totals.astype(np.int64), (count, 1))
    for i, row_total in enumerate(row_totals[:-1]):
        undrawn, others = np.full(count, int(row_total)), remaining.sum(axis=1)
        for j in range(len(column_totals) - 1):
            others -= remaining[:, j]
            tables[:, i, j] = rng.hypergeometric(remaining[:, j], others, undrawn)
            undrawn -= tables[:, i, j]
        tables[:, i, -1] = undrawn
        remaining -= tables[:, i]
    tables[:, -1] = remaining
    return tables.astype(float)
