"""The estimators' arithmetic, on every row of a block of samples at once.

Each `jackknife_*` function returns the leave-one-out estimates, without building those samples.
"""

from collections.abc import Callable

import numpy as np

from helpers.validation import Array


def total(rows: Array) -> Array:
    return np.asarray(np.einsum("...i->...", rows))


def dot(first: Array, second: Array) -> Array:
    return np.asarray(np.einsum("...i,...i->...", first, second))


def centre(rows: Array) -> Array:
    # Subtracting the first value keeps precision near 1e9, and makes a constant row exactly 0.
    offsets = rows - rows[..., :1]
    offsets -= mean(offsets)[..., None]
    return offsets


def mean(rows: Array) -> Array:
    return np.asarray(total(rows) / rows.shape[-1])


def var(rows: Array, ddof: int = 1) -> Array:
    n = rows.shape[-1]
    offsets = rows - rows[..., :1]
    return np.asarray((dot(offsets, offsets) - total(offsets) ** 2 / n) / (n - ddof))


def median(rows: Array) -> Array:
    n = rows.shape[-1]
    ordered = np.array(rows, order="C")
    ordered.sort()
    return np.asarray((ordered[..., (n - 1) // 2] + ordered[..., n // 2]) / 2)


def quantile(ordered: Array, p: float) -> float:
    """Return `np.quantile` of one sorted row, which may contain infinities."""
    index, fraction = divmod(p * (len(ordered) - 1), 1)
    below = float(ordered[int(index)])
    if not fraction or np.isinf(below):
        return below
    return below + fraction * (float(ordered[int(index) + 1]) - below)


def mean_error(*groups: Array) -> Array:
    """Return s/√n. For a difference between independent groups, the variances add (Welch)."""
    return np.asarray(np.sqrt(sum(var(rows) / rows.shape[-1] for rows in groups)))


def welch_df(*groups: Array) -> float:
    sizes = np.array([len(group) for group in groups], float)
    return welch_df_from_variances(np.array([var(group) for group in groups]) / sizes, sizes)


def welch_df_from_variances(variances: Array, sizes: Array) -> float:
    """Return the degrees of freedom of the sum of `variances`, each that of one group's mean."""
    return float(1 / ((variances / variances.sum()) ** 2 / (sizes - 1)).sum())


def jackknife_error(jackknife: Callable[..., Array], *groups: Array) -> Array:
    with np.errstate(all="ignore"):
        variance = var(jackknife(*groups), ddof=0)
        return np.asarray(np.nan_to_num(np.sqrt((groups[0].shape[-1] - 1) * variance)))


def correlation(first: Array, second: Array) -> Array:
    x, y = centre(first), centre(second)
    return np.asarray(np.clip(dot(x, y) / np.sqrt(dot(x, x)) / np.sqrt(dot(y, y)), -1, 1))


def slope(first: Array, second: Array) -> Array:
    x = centre(first)
    return np.asarray(dot(x, centre(second)) / dot(x, x))


def slope_error(first: Array, second: Array) -> Array:
    """Return the textbook's standard error, which assumes equal scatter about the line."""
    x, y = centre(first), centre(second)
    residuals = y - slope(x, y)[..., None] * x
    return np.asarray(np.sqrt(dot(residuals, residuals) / (x.shape[-1] - 2) / dot(x, x)))


def _summarize_groups(groups: tuple[Array, ...]) -> tuple[Array, Array, Array]:
    """Return the sizes, means and variances. Means are offsets, which keeps precision near 1e9."""
    sizes = np.array([rows.shape[-1] for rows in groups], float)
    means = np.stack([mean(rows - groups[0][..., :1]) for rows in groups], axis=-1)
    return sizes, means, np.stack([var(rows) for rows in groups], axis=-1)


def f_statistic(*groups: Array) -> Array:
    sizes, means, variances = _summarize_groups(groups)
    return f_from_means(means, sizes, variances @ (sizes - 1))


def f_from_means(means: Array, sizes: Array, squares_within: Array) -> Array:
    deviations = means - (means @ sizes / sizes.sum())[..., None]
    between = deviations**2 @ sizes / (len(sizes) - 1)
    return np.asarray(between / (squares_within / (sizes.sum() - len(sizes))))


def welch_f(*groups: Array) -> Array:
    """Return Welch's F, which weights each mean by its precision. A constant group's is capped."""
    sizes, means, variances = _summarize_groups(groups)
    floor = 1e-12 * (variances.max(axis=-1) + np.ptp(means, axis=-1) ** 2)
    return welch_f_from_means(means, sizes, np.maximum(variances, floor[..., None]))[0]


def welch_f_from_means(means: Array, sizes: Array, variances: Array) -> tuple[Array, Array]:
    """Return Welch's F, and its denominator's degrees of freedom."""
    weights, k = sizes / variances, len(sizes)
    fractions = weights / total(weights)[..., None]
    between = dot(weights, (means - dot(fractions, means)[..., None]) ** 2) / (k - 1)
    correction = (1 - fractions) ** 2 @ (1 / (sizes - 1)) / (k * k - 1)
    return np.asarray(between / (1 + 2 * (k - 2) * correction)), np.asarray(1 / (3 * correction))


def count_codes(codes: Array, code_count: int) -> Array:
    """Return how often each row contains each of 0, 1, ..., `code_count` - 1."""
    cells = codes.astype(np.intp) + code_count * np.arange(len(codes))[:, None]
    counts = np.bincount(cells.ravel(), minlength=code_count * len(codes))
    return counts.reshape(-1, code_count).astype(float)


def pearson(observed: Array, expected: Array) -> Array:
    """Return χ² for each row of counts. A cell with an expected count of 0 adds nothing."""
    deviations = observed - expected
    return total(deviations * deviations / np.where(expected > 0, expected, 1))


def chi_square(first: Array, second: Array) -> Array:
    shape = int(first.max()) + 1, int(second.max()) + 1
    cells = count_codes(first * shape[1] + second, shape[0] * shape[1])
    return chi_square_from_tables(cells.reshape(-1, *shape))


# A table of counts has a row for each group or value of x, and a column for each value of y.


def chi_square_from_tables(tables: Array, *_values: Array) -> Array:
    rows, columns = np.einsum("kij->ki", tables), np.einsum("kij->kj", tables)
    expected = rows[:, :, None] * columns[:, None, :] / rows[0].sum()
    return pearson(tables.reshape(len(tables), -1), expected.reshape(len(tables), -1))


def dmeans_from_tables(tables: Array, _xs: Array, ys: Array) -> Array:
    means = tables @ (ys - ys[0]) / tables[0].sum(axis=1)
    return np.asarray(means[:, 0] - means[:, 1])


def f_from_tables(tables: Array, _xs: Array, ys: Array) -> Array:
    sizes = tables[0].sum(axis=1)
    means = tables @ (ys - ys[0]) / sizes
    within = np.einsum("kij,kij->k", tables, (ys - ys[0] - means[:, :, None]) ** 2)
    return f_from_means(means, sizes, within)


def slope_from_tables(tables: Array, xs: Array, ys: Array) -> Array:
    sizes = tables[0].sum(axis=1)
    x = xs - xs @ sizes / sizes.sum()
    return np.asarray(tables @ (ys - ys[0]) @ x / (x**2 @ sizes))


def correlation_from_tables(tables: Array, xs: Array, ys: Array) -> Array:
    x_counts, y_counts = tables[0].sum(axis=1), tables[0].sum(axis=0)
    variance_ratio = np.cov(xs, fweights=x_counts) / np.cov(ys, fweights=y_counts)
    return np.asarray(slope_from_tables(tables, xs, ys) * np.sqrt(variance_ratio))


def jackknife_mean(rows: Array) -> Array:
    return np.asarray(mean(rows)[..., None] - centre(rows) / (rows.shape[-1] - 1))


def _jackknife_products(x: Array, y: Array) -> Array:
    n = x.shape[-1]
    return np.asarray(dot(x, y)[..., None] - x * y * (n / (n - 1)))


def jackknife_var(rows: Array, ddof: int = 1) -> Array:
    x = centre(rows)
    return np.asarray(np.maximum(_jackknife_products(x, x), 0) / (rows.shape[-1] - 1 - ddof))


def jackknife_correlation(first: Array, second: Array) -> Array:
    x, y = centre(first), centre(second)
    squares = _jackknife_products(x, x) * _jackknife_products(y, y)
    return np.asarray(_jackknife_products(x, y) / np.sqrt(squares))


def jackknife_slope(first: Array, second: Array) -> Array:
    x, y = centre(first), centre(second)
    return _jackknife_products(x, y) / _jackknife_products(x, x)


def jackknife_median(sample: Array) -> Array:
    ordered, dropped = np.sort(sample), np.arange(len(sample))
    low, high = (len(sample) - 2) // 2, (len(sample) - 1) // 2
    return np.asarray((ordered[low + (dropped <= low)] + ordered[high + (dropped <= high)]) / 2)
