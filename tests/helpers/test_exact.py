"""Every fast path, against full enumeration on a tiny sample."""

import itertools
from collections import Counter
from functools import partial

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from helpers import (
    bootstrap,
    correlation,
    dmeans,
    mean,
    median,
    permutation_test,
    sampling_distribution,
    std,
    var,
)
from helpers.engine import indices
from helpers.engine.contracts import as_study
from helpers.engine.specs import get_estimator_spec
from helpers.intervals import Estimate

ORDER_STATISTICS = [
    partial(np.percentile, q=90),
    partial(np.quantile, q=1),
    partial(stats.trim_mean, proportiontocut=0.25),
    stats.iqr,
]
PLAIN = {
    mean: np.mean,
    median: np.median,
    var: lambda x: np.var(x, ddof=1),
    std: lambda x: np.std(x, ddof=1),
    **{same: same for same in (np.mean, np.median, np.var, np.std, max, min, np.max, np.min)},
    **{same: same for same in ORDER_STATISTICS},
}


def assert_same_distribution(simulated, equally_likely):
    exact, seen = (Counter(np.round(v, 7).tolist()) for v in (equally_likely, simulated))
    assert set(seen) <= set(exact)
    expected = np.array(list(exact.values())) * len(simulated) / len(equally_likely)
    assert stats.chisquare([seen[value] for value in exact], expected).pvalue > 1e-4


@pytest.mark.parametrize("sample", [[1, 4], [1, 2, 7], [1, 2, 7, 20], [3, 3, 5, 9, 9]])
@pytest.mark.parametrize("estimator", PLAIN)
def test_bootstrap(estimator, sample):
    resamples = [tuple(sorted(r)) for r in itertools.product(sample, repeat=len(sample))]
    estimates = {r: PLAIN[estimator](r) for r in set(resamples)}
    every = [estimates[r] for r in resamples]
    assert_same_distribution(bootstrap(sample, estimator, n_resamples=100_000, rng=0), every)


def test_bootstrap_of_groups_and_pairs():
    a, b = np.array([1, 2, 7]), np.array([0, 10, 13])
    selections = [list(p) for p in itertools.product(range(3), repeat=3)]
    unpaired = [a[p].mean() - b[q].mean() for p in selections for q in selections]
    paired_results = [a[p].mean() - b[p].mean() for p in selections]
    assert_same_distribution(bootstrap((a, b), dmeans, rng=0), unpaired)
    assert_same_distribution(bootstrap((a, b), dmeans, paired=True, rng=0), paired_results)


@pytest.mark.parametrize(("size", "n"), [(5, 3), (6, 5), (16, 2), (24, 3), (40, 3)])
def test_sampling_without_replacement(size, n):
    population = np.arange(size) ** 2
    every = [np.mean(subset) for subset in itertools.combinations(population, n)]
    assert_same_distribution(
        sampling_distribution(population, mean, n, n_samples=300_000, rng=0), every
    )


@pytest.mark.parametrize(("size", "n"), [(5, 1), (7, 3), (8, 6)])
def test_smallest_keys_give_every_subset_equally_often(size, n):
    every = [sum(2**k for k in subset) for subset in itertools.combinations(range(size), n)]
    rows = indices.draw_by_smallest_keys(np.random.default_rng(0), size, 100_001, n)
    assert_same_distribution((2**rows).sum(axis=1), every)


def test_smallest_keys_are_unbiased_with_ties(monkeypatch):
    monkeypatch.setattr(
        indices, "draw_integers", lambda rng, *shape: rng.integers(4, size=shape[:2])
    )
    rng = np.random.default_rng(0)
    every = [2**a + 2**b for a, b in itertools.combinations(range(5), 2)]
    rows = np.concatenate([indices.draw_by_smallest_keys(rng, 5, 2, 2) for _ in range(5_000)])
    assert_same_distribution((2**rows).sum(axis=1), every)


@pytest.mark.parametrize("size", [4, 16])
def test_an_order_dependent_estimator_receives_a_random_order(size):
    every = [100 * a + b for a, b in itertools.permutations(range(size), 2)]
    seen = sampling_distribution(np.arange(size), lambda x: 100 * x[0] + x[1], 2, rng=0)
    assert_same_distribution(seen, every)


@pytest.mark.parametrize(("size", "n"), [(100, 40), (100, 100), (5_000, 500), (70_000, 60)])
def test_large_subsets_are_distinct_and_uniform(size, n):
    rows = indices.draw_without_replacement(
        np.random.default_rng(0), size, 3_000, n, in_random_order=False
    )
    assert (np.diff(np.sort(rows)) > 0).all()
    assert stats.chisquare(np.bincount(rows.ravel() * 50 // size)).pvalue > 1e-4


@pytest.mark.parametrize(
    "size", [2, 3, 50, 90, 91, 1_000, 4_096, 6_000, 21_000, 32_768, 65_536, 100_003]
)
def test_indices_are_uniform(size):
    positions = indices.draw_with_replacement(np.random.default_rng(0), size, 1_001, 1_999).ravel()
    counts = np.bincount(positions, minlength=size)
    assert len(counts) == size
    assert stats.chisquare(counts).pvalue > 1e-4
    assert abs(np.corrcoef(positions[1:], positions[:-1])[0, 1]) < 0.003


@pytest.mark.parametrize("n", [4, 5, 12])
@pytest.mark.parametrize("estimator", [mean, median, var, std, np.var, np.std])
def test_jackknife(estimator, n):
    sample = np.random.default_rng(n).gamma(2, size=n)
    plain = [PLAIN[estimator](np.delete(sample, k)) for k in range(n)]
    assert np.sort(get_estimator_spec(estimator).jackknife(sample)[0]) == approx(np.sort(plain))


@pytest.mark.parametrize(
    ("estimator", "paired"), [(dmeans, False), (dmeans, True), (correlation, True)]
)
def test_two_sample_shortcuts_match_the_plain_loop(estimator, paired):
    data = tuple(np.random.default_rng(0).gamma(2, size=(2, 15)))
    plain = (
        (lambda a, b: a.mean() - b.mean())
        if estimator is dmeans
        else lambda a, b: np.corrcoef(a, b)[0, 1]
    )
    fast, slow = (
        Estimate(as_study(data, f, paired), 2, None).acceleration for f in (estimator, plain)
    )
    assert fast == approx(slow)
    fast, slow = (
        bootstrap(data, f, n_resamples=200, paired=paired, rng=0) for f in (estimator, plain)
    )
    assert fast == approx(slow)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_small_permutation_test_is_exact_despite_ties(offset):
    tenths = [1, 2, 3, 7, 3, 4, 5]
    sums = [sum(subset) for subset in itertools.combinations(tenths, 4)]
    values = np.array(tenths) / 10 + offset
    result = permutation_test((values[:4], values[4:]), dmeans, alternative="less")
    assert len(result.null) == 35
    assert result.p_value == approx(np.mean(np.array(sums) <= sum(tenths[:4])))


@pytest.mark.parametrize("split", [2, 8, 15])
def test_random_shuffles(split):
    pool = np.arange(17.0) % 5
    every = [
        np.mean(d) - (pool.sum() - sum(d)) / (17 - split)
        for d in itertools.combinations(pool, split)
    ]
    runs = 1 + 20_000 // len(every)
    groups = pool[:split], pool[split:]
    null = [
        permutation_test(groups, dmeans, n_resamples=len(every) - 1, rng=k).null
        for k in range(runs)
    ]
    assert_same_distribution(np.concatenate(null), every)


def test_p_value_is_never_zero():
    result = permutation_test(
        (np.arange(100, 140), np.arange(40)), alternative="greater", n_resamples=99, rng=0
    )
    assert result.p_value == 0.01


def test_random_swaps():
    differences = np.array([1.0, -2, 4, 8, 3, 3, 7, -1])
    every = [np.mean(signs * differences) for signs in itertools.product([-1, 1], repeat=8)]
    pairs = differences + 5, np.full(8, 5)
    null = [permutation_test(pairs, paired=True, n_resamples=255, rng=k).null for k in range(80)]
    assert_same_distribution(np.concatenate(null), every)
