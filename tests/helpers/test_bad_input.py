"""Each mistake gets a message that names its cause."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import (
    bootstrap,
    confidence_interval,
    correlation,
    coverage,
    credible_limit,
    dmeans,
    explore,
    load,
    mean,
    permutation_test,
    posterior,
    reverse_shift,
    sampling_distribution,
    var,
)

X = [1.0, 2, 4, 8, 9]
FUNCTIONS = [
    var,
    lambda x: bootstrap(x, mean),
    lambda x: sampling_distribution(x, mean, 2),
    lambda x: confidence_interval(x, method="t"),
    lambda x: permutation_test((X, x)),
    lambda x: reverse_shift(x, center=0, observed=0),
    explore.resampling_steps,
]


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, np.nan, 3, np.nan], "2 missing values.*dropna"),
        ([1, None, 3], "1 missing value "),
        (pd.Series([1, None, 3], dtype="Int64"), "1 missing value "),
        (pd.Series([True, None], dtype="boolean"), "1 missing value "),
        (np.ma.masked_equal([1, 2, 3], 2), "1 missing value "),
        ([1, np.inf, 3], "1 infinite value.*isfinite"),
        (["1", "2"], "text"),
        ([1, "a"], "text, such as 'a'"),
        ("marks.csv", "text"),
        ([], "empty"),
        ([5], "only 1 value"),
        (5, "not a single int"),
        (np.ones((3, 2)), "2-D table"),
        (pd.DataFrame({"a": X}), "whole table.*'a'"),
        ([[1, 2], [3]], "different lengths"),
        (pd.Series(pd.to_datetime(["2020-01-01", "2020-01-02"])), "dates.*Timedelta"),
        ([1j, 2], "real numbers"),
    ],
)
def test_bad_samples(function, values, message):
    with pytest.raises((TypeError, ValueError), match=message):
        function(values)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: confidence_interval(X, method="t", level=95), "write 0.95"),
        (lambda: confidence_interval(X, method="normal"), "'percentile'"),
        (lambda: confidence_interval(X), "method"),
        (lambda: confidence_interval([0] * 19 + [1], method="bootstrap-t"), "cannot apply"),
        (
            lambda: confidence_interval(np.arange(50), lambda x: len(set(x)), method="bca"),
            "cannot apply",
        ),
        (lambda: sampling_distribution(X, mean, 6), "larger than its population"),
        (lambda: sampling_distribution(X, var, 1), "at least 2"),
        (lambda: sampling_distribution(X, mean, 2.5), "whole number"),
        (lambda: sampling_distribution(stats.norm, mean, 2), "parameters filled in"),
        (lambda: sampling_distribution(stats.norm(0, -1), mean, 2), "impossible"),
        (lambda: confidence_interval(X, np.sort, method="t"), "one number.*length 5"),
        (lambda: bootstrap(X, lambda x: None), "`return` missing"),
        (lambda: bootstrap(X, lambda x: np.nan), "gave nan"),
        (lambda: bootstrap(X, mean(X)), "should be a function"),
        (lambda: bootstrap(X, dmeans), "1 sample"),
        (lambda: bootstrap((X, X), mean), "2 samples"),
        (lambda: bootstrap(X, mean, rng="a"), "seed"),
        (lambda: bootstrap(X, mean, n_resamples=0), "1 or more"),
        (lambda: bootstrap(X, mean, n_resamples=10**9), "limit"),
        (lambda: bootstrap(np.arange(10**6), mean, n_resamples=10**5), "limit"),
        (lambda: coverage(stats.expon(), mean, 10**5), "limit"),
        (lambda: coverage(stats.norm(), max, 10), "no finite maximum"),
        (lambda: bootstrap((X, X), correlation), "paired=True"),
        (lambda: bootstrap((X, X[1:]), dmeans, paired=True), "same length"),
        (lambda: correlation(pd.Series(X)[1:], pd.Series(X)[:-1]), "different rows"),
        (lambda: correlation(X, [1] * 5), "all the same"),
        (lambda: permutation_test(X), "two samples"),
        (lambda: permutation_test((X, X), lambda a, b: -abs(sum(a) - sum(b))), "'greater'"),
        (lambda: coverage(X, sum, 4), "does not converge"),
        (lambda: coverage(stats.norm(), np.ptp, 4), "does not converge"),
        (lambda: bootstrap(([1, 2], [3, 5]), correlation, paired=True), "gave nan.*25%"),
        (lambda: posterior(pd.Series({"a": 9, "b": 1}), pd.Series({"b": 2, "a": 8})), "orders"),
        (lambda: posterior([-1, 2], [1, 1]), "prior has a negative"),
        (lambda: posterior([1, 0], [0, 1]), "exclude each other"),
        (lambda: posterior([1, 1], [1]), "2 bars"),
        (lambda: credible_limit([1, 2, 5], [1, 1, 1]), "equal steps"),
        (lambda: load("pears"), "'apples'"),
    ],
)
def test_bad_requests(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
