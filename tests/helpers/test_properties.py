"""Things that must hold for any data, and for any function used as an estimator."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from helpers import (
    bin_counts,
    bootstrap,
    confidence_interval,
    coverage,
    credible_limit,
    dmeans,
    likelihood_bars,
    mean,
    median,
    permutation_test,
    posterior,
    reverse_shift,
    sampling_distribution,
    std,
    var,
)
from helpers.engine import progress
from helpers.trials import GENERAL_METHODS as METHODS


def draw_skewed_sample(seed, n=25):
    return np.random.default_rng(seed).gamma(2, size=n)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("estimator", [mean, median, std])
@pytest.mark.parametrize("method", METHODS)
def test_intervals_follow_a_shift_and_a_scale(method, estimator, seed):
    def interval(values):
        return np.array(
            confidence_interval(values, estimator, method=method, n_resamples=500, rng=seed)
        )

    plain, sample = interval(draw_skewed_sample(seed)), draw_skewed_sample(seed)
    assert interval(sample * 1e-6) == approx(plain * 1e-6)
    assert interval(sample + 1e9) - (estimator is not std) * 1e9 == approx(plain, abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_bars_agree_with_reverse_shift(seed):
    estimates, shift = (
        draw_skewed_sample(seed, 100_000),
        {"center": 2.0, "observed": 7.3 * seed - 9},
    )
    bars = likelihood_bars(estimates, width=0.05, **shift)
    for level in (0.05, 0.5, 0.95):
        limit = credible_limit(bars.index, posterior(np.ones(len(bars)), bars), level)
        assert limit == approx(np.quantile(reverse_shift(estimates, **shift), level), abs=0.01)


def test_values_on_a_bin_edge_go_to_the_right():
    counts = bin_counts(np.arange(1000) / 10, width=0.1)
    assert (counts == 1).all()
    assert counts.index[3] == 0.3
    assert (bin_counts(1e9 + np.arange(1000) / 10, width=0.1) == 1).all()


def test_posterior_survives_tiny_bars():
    assert posterior([1e-200, 1e-200], [1e-200, 3e-200]) == approx([0.25, 0.75])


@pytest.mark.parametrize("estimator", [mean, median, var])
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("sample", [[0] * 20, [0.1] * 7, [0.3, 0.1 + 0.2] * 4])
def test_a_sample_with_no_variation_is_refused(method, estimator, sample):
    with pytest.raises(ValueError, match=r"no variation.*wilson"):
        confidence_interval(sample, estimator, method=method, n_resamples=200)


def test_tied_median_has_a_bca_interval():
    assert confidence_interval([1, 2, 3, 3, 3, 3, 3, 4, 5], median, method="bca", rng=0) == (2, 4)


def test_an_outlier_does_not_cost_other_resamples_precision():
    sample = [1.0, 2.0, 4.0, 1e12]
    plain = bootstrap(sample, lambda x: np.var(x, ddof=1), n_resamples=300, rng=0)
    assert bootstrap(sample, var, n_resamples=300, rng=0) == approx(plain)


def test_own_estimators_see_one_sample_of_the_kind_that_was_passed():
    sample = draw_skewed_sample(0)
    for given, own, built_in in [
        (sample, lambda x: sum(x) / len(x), mean),
        (sample, lambda x: x.std(), np.std),
        (pd.Series(sample), lambda s: s.std(), std),
        (sample.tolist(), lambda x: x.sort() or x.pop(), max),
        (np.arange(9), lambda x: len(np.bincount(x)) - 1, max),
    ]:
        assert bootstrap(given, own, n_resamples=50, rng=0) == approx(
            bootstrap(given, built_in, n_resamples=50, rng=0)
        )


def test_whole_numbers_shuffled_with_fractions_are_not_rounded():
    groups = [1, 2, 1, 2, 1, 2], [1.9, 2.8, 1.9, 2.9, 1.7, 2.8]
    own = permutation_test(groups, lambda a, b: np.mean(a) - np.mean(b))
    assert own.null == approx(permutation_test(groups, dmeans).null)


def test_an_estimator_cannot_change_the_data():
    sample = draw_skewed_sample(0)
    confidence_interval(sample, lambda x: x.sort() or x[0], method="percentile", n_resamples=20)
    assert (sample == draw_skewed_sample(0)).all()


def test_seeds_repeat_and_global_state_is_untouched():
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    seeded = sampling_distribution(stats.expon(), mean, 5, rng=3)
    assert (
        seeded == sampling_distribution(stats.expon(), mean, 5, rng=np.random.default_rng(3))
    ).all()
    assert (bootstrap(seeded[:9], mean) != bootstrap(seeded[:9], mean)).any()
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002


def test_a_32_bit_generator_works():
    means = bootstrap(np.arange(100), mean, rng=np.random.Generator(np.random.MT19937(0)))
    assert mean(means) == approx(49.5, abs=0.15)


def test_coverage_uses_the_same_samples_whatever_the_methods():
    alone = coverage(stats.expon(), mean, 8, methods="t", n_samples=300, rng=0)
    paired_results = coverage(stats.expon(), mean, 8, n_samples=300, n_resamples=50, rng=0)
    pd.testing.assert_frame_equal(
        alone, paired_results.query("method == 't'").reset_index(drop=True)
    )


def test_coverage_counts_a_method_that_cannot_apply_as_a_miss():
    [row] = coverage(
        [0] * 9 + [1], mean, 10, methods="bootstrap-t", n_samples=200, rng=0
    ).itertuples()
    assert row.failed > 0.4
    assert row.coverage + row.failed <= 1


@pytest.mark.parametrize("method", ["bca", "bootstrap-t"])
def test_memory_does_not_grow_with_resamples(method):
    sample = draw_skewed_sample(0, 100_000)
    tracemalloc.start()
    confidence_interval(sample, method=method, n_resamples=500, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # all the resamples at once would take 400 MB


def test_slow_work_shows_progress_and_can_be_interrupted(monkeypatch, capsys):
    monkeypatch.delenv("TQDM_DISABLE")
    monkeypatch.setattr(progress, "BAR_DELAY_SECONDS", 0)
    calls = iter(range(100))

    def raise_interrupt(sample):
        if next(calls) == 50:
            raise KeyboardInterrupt
        return 1.0

    with pytest.raises(KeyboardInterrupt):
        bootstrap([1, 2, 3], raise_interrupt)
    assert "Simulating" in "".join(capsys.readouterr())
