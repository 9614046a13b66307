import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx

from helpers import regression
from helpers.engine import indices

RNG = np.random.default_rng(15)
MATRIX = regression.add_intercept(RNG.normal(size=(40, 2)) * [1, 1_000])
RESPONSE = MATRIX @ [1, 2, 0.003] + RNG.normal(size=40) * MATRIX[:, 1]


def test_fit_and_covariance_match_statsmodels():
    fit = sm.OLS(RESPONSE, MATRIX).fit()
    assert regression.fit_least_squares(MATRIX, RESPONSE) == approx(fit.params)
    assert regression.compute_covariance(MATRIX, RESPONSE, robust=False) == approx(fit.cov_params())
    robust = fit.get_robustcov_results("HC3").cov_params()
    assert regression.compute_covariance(MATRIX, RESPONSE) == approx(robust)
    assert regression.compute_influence(MATRIX, RESPONSE) == approx(fit.get_influence().dfbeta)


def test_bootstrap_equals_the_plain_loop_and_marks_singular_resamples():
    matrix = np.column_stack([MATRIX, np.arange(40) < 2])  # a category with two rows
    fits = regression.bootstrap_coefficients(matrix, RESPONSE, n_resamples=100, rng=1)
    resamples = indices.draw_with_replacement(np.random.default_rng(1), 40, 100, 40)
    has_category = (resamples < 2).any(axis=1)
    assert 0 < (~has_category).sum() < 30
    assert np.isnan(fits[~has_category]).all()
    expected = [
        np.linalg.lstsq(matrix[rows], RESPONSE[rows])[0] for rows in resamples[has_category]
    ]
    assert fits[has_category] == approx(np.array(expected))


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (np.column_stack([MATRIX, MATRIX[:, 1] + 5]), "Column 3 of matrix"),
        (MATRIX[:, 1], r"shape \(40,\)"),
        (MATRIX[1:], "each of the 40 values"),
        (MATRIX * [1, np.nan, 1], "missing"),
    ],
)
def test_bad_matrix_is_refused(matrix, message):
    with pytest.raises(ValueError, match=message):
        regression.fit_least_squares(matrix, RESPONSE)
