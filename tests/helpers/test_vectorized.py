"""A user's function that takes `axis` gives the same numbers as the plain loop."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from helpers import bootstrap, coverage, permutation_test, sampling_distribution

X, Y = np.random.default_rng(0).gamma(2, size=(2, 45))
FUNCTIONS = {
    "other method": partial(np.quantile, q=0.3, method="lower"),
    "wrapped percentile": lambda x, axis: np.percentile(x, 30, axis),
    "standard error": stats.sem,
    "required axis": lambda x, axis: np.ptp(x, axis=axis),
    "order dependent": lambda x, axis=0: np.take(x, 0, axis),
    "ignores axis": lambda x, axis=0: np.mean(x),
    "partly ignores axis": lambda x, axis=0: np.mean(x, axis) - np.min(x),
    "wrong axis": lambda x, axis=0: np.mean(x, axis=0),
}


@pytest.mark.parametrize("sample", [X, X[:3], X[:20].round().astype(int).tolist(), pd.Series(X)])
@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_bootstrap_matches_the_loop(function, sample):
    expected = bootstrap(sample, lambda x: function(x, axis=0), n_resamples=60, rng=0)
    assert bootstrap(sample, function, n_resamples=60, rng=0) == approx(expected)


@pytest.mark.parametrize("paired", [False, True])
def test_two_samples_match_the_loop(paired):
    def compute_difference(a, b, axis=0):
        return np.median(a - b, axis) if paired else np.median(a, axis) - np.median(b, axis)

    options = {"paired": paired, "n_resamples": 99, "rng": 0}
    results = [
        (bootstrap((X, Y), f, **options), permutation_test((X, Y), f, **options).null)
        for f in (compute_difference, lambda a, b: compute_difference(a, b))
    ]
    assert np.array(results[0]) == approx(np.array(results[1]))


@pytest.mark.parametrize(
    "simulate",
    [
        lambda f: bootstrap(X, f),
        lambda f: sampling_distribution(X, f, 10),
        lambda f: coverage(X, f, 10, methods="percentile", n_samples=10, truth=2),
    ],
)
def test_ten_thousand_samples_take_few_calls(simulate):
    calls = []

    def compute_mean(sample, axis=0):
        calls.append(axis)
        return sample.mean(axis)

    simulate(compute_mean)
    assert len(calls) < 60
