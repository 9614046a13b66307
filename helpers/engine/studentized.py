"""The default statistics of the permutation tests, which allow for unequal spreads.

Each shuffle's estimate is divided by its own standard error, and multiplied by the data's. So the
observed value and the null distribution stay in the estimator's units.
"""

from copy import copy
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from helpers.engine import rowwise, shortcuts, specs
from helpers.engine.specs import EstimatorSpec
from helpers.engine.study import Study
from helpers.validation import Array, has_variation


def studentize_groups(study: Study) -> Study:
    """Return `study` with Welch's t or F, unless the plain statistic is already exact.

    Swapping pairs leaves the sum of squares unchanged. Populations with two values, such as yes
    and no, are identical if their means are equal.
    """
    pool = np.concatenate(study.groups)
    if study.paired or _has_two_values(pool) or not has_variation(pool):
        return study
    if len(study.groups) > 2:
        return replace_spec(study, specs.WELCH_F)
    error = rowwise.mean_error(*(group[None] for group in study.groups))[0]

    def compute_rows(first: Array, second: Array) -> Array:
        ratio = error / rowwise.mean_error(first, second)
        return np.asarray(specs.DMEANS.rowwise(first, second) * ratio)

    def shuffle(first: Array, second: Array, count: int, rng: Generator) -> Array:
        return np.asarray(error * _shuffle_welch_t(first, second, count, rng))

    spec = replace(specs.DMEANS, rowwise=compute_rows, shuffle=shuffle, from_tables=None)
    return replace_spec(study, replace(spec, studentized_by="Welch's standard error"))


def _shuffle_welch_t(first: Array, second: Array, count: int, rng: Generator) -> Array:
    pool = rowwise.centre(np.concatenate([first, second]))
    n, m = sorted([len(first), len(second)])
    blocks = shortcuts.draw_smaller_groups(pool, n, count, rng)
    sums, squares = np.hstack([(rowwise.total(rows), rowwise.dot(rows, rows)) for rows in blocks])
    variances = (squares - sums**2 / n) / (n * (n - 1))
    variances += (pool @ pool - squares - sums**2 / m) / (m * (m - 1))
    with np.errstate(divide="ignore"):
        t = sums * (1 / n + 1 / m) / np.sqrt(variances.clip(0))
    return np.asarray(t if n == len(first) else -t)


def studentize_association(study: Study) -> Study:
    """Return `study` with the correlation divided by the slope's HC3 error, where that exists."""
    if study.adapter.spec is not specs.CORRELATION or all(map(_has_two_values, study.groups)):
        return study
    x, y = map(rowwise.centre, study.groups)
    weights = x / (x @ x)
    remainders = 1 - 1 / len(x) - x * weights  # 1 minus each point's leverage
    if remainders.min() < 1e-9 or 1 - abs(study.estimate) < 1e-12:
        return study
    error_weights = (weights / remainders) ** 2

    def compute_errors(rows: Array, slopes: Array) -> Array:
        residuals = rows - slopes[:, None] * x
        residuals *= residuals
        return np.asarray(np.sqrt(residuals @ error_weights))

    # The slope's standard error, in the units of a correlation.
    error = compute_errors(y[None], y[None] @ weights)[0] * np.sqrt((x @ x) / (y @ y))

    def compute_rows(_: Array, y_rows: Array) -> Array:
        rows = y_rows - y_mean
        slopes = rows @ weights
        return np.asarray(error * slopes / compute_errors(rows, slopes))

    y_mean = study.groups[1].mean()
    spec = replace(specs.CORRELATION, rowwise=compute_rows, shuffle=None)
    return replace_spec(study, replace(spec, from_tables=None, studentized_by="the HC3 error"))


def replace_spec(study: Study, spec: EstimatorSpec) -> Study:
    adapter = copy(study.adapter)
    adapter.spec, adapter.name = spec, spec.name
    return replace(study, adapter=adapter)


def _has_two_values(values: Array) -> bool:
    return bool(((values == values.min()) | (values == values.max())).all())
