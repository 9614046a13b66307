"""NumPy's quantiles, and SciPy's `iqr` and `trim_mean`, as formulas on sorted rows."""

import sys
from collections.abc import Callable
from functools import partial
from numbers import Real

import numpy as np
from numpy.random import Generator

from helpers.engine import indices, shortcuts
from helpers.validation import Array, Estimator

type Formula = Callable[[Array], Array]


def match_formula(estimator: Estimator) -> tuple[str, Formula] | None:
    """Return the name and the formula of `estimator`, if it is one of these functions."""
    stats = sys.modules.get("scipy.stats")  # slow to import, and already loaded if it is in use
    if stats and estimator is stats.iqr:
        return "iqr", lambda rows: _interpolate(rows, 0.75) - _interpolate(rows, 0.25)
    if not isinstance(estimator, partial) or estimator.args or len(estimator.keywords) != 1:
        return None
    [(keyword, value)], function = estimator.keywords.items(), estimator.func
    if not isinstance(value, Real):
        return None
    p = float(value) / (100 if function is np.percentile else 1)
    if keyword == "q" and function in (np.quantile, np.percentile) and 0 <= p <= 1:
        return f"{p:g} quantile", partial(_interpolate, p=p)
    if keyword == "proportiontocut" and stats and function is stats.trim_mean and 0 <= p < 0.5:
        return f"{p:.0%} trimmed mean", partial(_compute_trimmed_mean, proportion=p)
    return None


def bootstrap(formula: Formula, sample: Array, count: int, rng: Generator) -> Array:
    """Sort 32-bit indices into the sorted sample, which is faster than sorting the values."""
    ordered, n = np.sort(sample), len(sample)

    def compute_block(row_count: int) -> Array:
        ranks = indices.draw_with_replacement(rng, n, row_count, n).astype(np.uint32, copy=False)
        ranks.sort()
        return formula(ordered.take(ranks, mode="clip"))

    return shortcuts.map_blocks(compute_block, count, n)


def _interpolate(rows: Array, p: float) -> Array:
    index, fraction = divmod(p * (rows.shape[1] - 1), 1)
    below, above = rows[:, int(index)], rows[:, int(index) + (fraction > 0)]
    return np.asarray(below + fraction * (above - below))


def _compute_trimmed_mean(rows: Array, proportion: float) -> Array:
    cut = int(proportion * rows.shape[1])
    return np.asarray(rows[:, cut : rows.shape[1] - cut].mean(axis=1))
