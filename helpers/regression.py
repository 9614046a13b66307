"""Least squares with several explanatory variables.

`matrix` has a row for each case and a column for each coefficient:

    matrix = add_intercept(table[["flipper_length_mm", "bill_length_mm"]])
    coefficients = fit_least_squares(matrix, table["body_mass_g"])
    predictions = matrix @ coefficients
"""

import numpy as np
from numpy.typing import ArrayLike

from helpers import validation as checks
from helpers.engine import indices
from helpers.engine.progress import track_progress
from helpers.validation import Array, EstimationError, Seed

TOLERANCE = 1e-9  # a relative size below this counts as zero


def add_intercept(columns: ArrayLike) -> Array:
    """The explanatory `columns`, after a column of 1s whose coefficient is the intercept."""
    values = np.asarray(columns, float)
    return np.column_stack([np.ones(len(values)), values])


def fit_least_squares(matrix: ArrayLike, response: ArrayLike) -> Array:
    """The coefficients that minimize the sum of the squared residuals."""
    basis, to_coefficients, y = decompose_matrix(matrix, response)
    return np.asarray(to_coefficients @ (basis.T @ y))


def compute_influence(matrix: ArrayLike, response: ArrayLike) -> Array:
    """For each case, how far the coefficients move when that case is added to the others."""
    basis, to_coefficients, y = decompose_matrix(matrix, response)
    residuals = y - basis @ (basis.T @ y)
    leverages = np.vecdot(basis, basis)  # the weight of each case in its own prediction
    # A case with leverage 1 has no residual, as when it is alone in its category.
    # The residual SD of the other cases takes its place.
    errors = np.full(len(y), np.sqrt(residuals @ residuals / (len(y) - basis.shape[1])))
    np.divide(residuals, 1 - leverages, out=errors, where=leverages < 1 - TOLERANCE)
    basis *= errors[:, None]
    return np.asarray(basis @ to_coefficients.T)


def compute_covariance(matrix: ArrayLike, response: ArrayLike, robust: bool = True) -> Array:
    """The coefficients' covariance matrix. Its diagonal holds the squared standard errors.

    The robust version (HC3) allows the scatter to differ from case to case. With `robust=False`
    it is the textbook formula, which assumes the same scatter everywhere.
    """
    if robust:
        influence = compute_influence(matrix, response)
        return np.asarray(influence.T @ influence)
    basis, to_coefficients, y = decompose_matrix(matrix, response)
    residuals = y - basis @ (basis.T @ y)
    variance = residuals @ residuals / (len(y) - basis.shape[1])
    return np.asarray(variance * to_coefficients @ to_coefficients.T)


def bootstrap_coefficients(
    matrix: ArrayLike, response: ArrayLike, *, n_resamples: int = 10_000, rng: Seed = None
) -> Array:
    """The coefficients from each resample of the rows. In short:

        for _ in range(n_resamples):
            rows = rng.choice(n, n, replace=True)
            estimates.append(fit_least_squares(matrix[rows], response[rows]))

    A resample with no unique fit, such as one that misses a whole category, gives a row of NaN.
    """
    basis, to_coefficients, y = decompose_matrix(matrix, response)
    (n, width), rng = basis.shape, checks.as_rng(rng)
    n_resamples = checks.as_count(n_resamples, "n_resamples")
    checks.check_draw_limit(n, n_resamples)

    # A fit needs only the sums of products of columns. A resample's sums are each row's
    # products, times the number of times that the row was drawn.
    products = (basis[:, :, None] * np.column_stack([basis, y])[:, None, :]).reshape(n, -1)
    fits = []
    for size in track_progress(indices.split_into_blocks(n_resamples, n), n_resamples, size=int):
        rows = indices.draw_with_replacement(rng, n, size, n) + n * np.arange(size)[:, None]
        counts = np.bincount(rows.ravel(), minlength=size * n).reshape(size, n)
        sums = (counts.astype(float) @ products).reshape(size, width, width + 1)
        fits.append(_solve_normal_equations(sums[:, :, :-1], sums[:, :, -1:]))
    return np.asarray(np.concatenate(fits) @ to_coefficients.T)


def decompose_matrix(matrix: ArrayLike, response: ArrayLike) -> tuple[Array, Array, Array]:
    """Validate the arguments, and rewrite the columns as perpendicular ones of length 1 (QR).

    Returns those columns, the matrix that converts their coefficients back, and the response.
    """
    x, y = np.asarray(matrix, float), checks.as_sample(response, "response")
    if x.ndim != 2 or len(x) != len(y) or x.shape[1] >= len(y):
        raise ValueError(
            f"matrix has shape {x.shape}. It needs a row for each of the {len(y):,} values of "
            "response, and more rows than columns. Build it with add_intercept(columns)."
        )
    if not np.isfinite(x).all():
        raise ValueError("matrix has missing or infinite values. Call table.dropna() first.")
    basis, triangle = np.linalg.qr(x)
    is_redundant = np.abs(triangle.diagonal()) <= TOLERANCE * np.linalg.norm(triangle, axis=0)
    if is_redundant.any():
        raise CollinearityError(int(is_redundant.argmax()))
    return basis, np.linalg.inv(triangle), y


class CollinearityError(EstimationError):
    """The column at `column_index` is a linear combination of the columns before it."""

    def __init__(self, column_index: int) -> None:
        super().__init__(
            f"Column {column_index} of matrix is a linear combination of the columns before it, "
            "so the coefficients are not unique. Remove it."
        )
        self.column_index = column_index


def _solve_normal_equations(left: Array, right: Array) -> Array:
    """Solve `left @ fit = right` for each resample. A singular `left` gives NaN."""
    left = left + TOLERANCE**1.5 * np.eye(left.shape[1])  # so that no resample raises
    pivots = np.linalg.cholesky(left).diagonal(axis1=1, axis2=2)
    fits = np.linalg.solve(left, right)[:, :, 0]
    return np.where(pivots.min(axis=1, keepdims=True) ** 2 < TOLERANCE, np.nan, fits)
