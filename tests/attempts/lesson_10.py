"""Right and wrong solutions to the exercises of lesson 10."""

import random
import statistics

import numpy as np
from scipy import stats

from helpers import load, power, simulation_test

RIGHT = {}
WRONG = {}

APPLE_WEIGHTS = load("apples")["weight"]
CHINSTRAP_MASSES = load("penguins").query("species == 'Chinstrap'")["body_mass_g"]


def run_apple_test(seed, alternative):
    return simulation_test(APPLE_WEIGHTS, null=198, alternative=alternative, rng=seed).p_value


RIGHT["heavier_apples"] = [
    lambda seed: run_apple_test(seed, "greater"),
    lambda seed: round(run_apple_test(seed, "two-sided") / 2, 2),
    lambda seed: stats.ttest_1samp(APPLE_WEIGHTS, 198, alternative="greater").pvalue,
]
WRONG["heavier_apples"] = [
    # Leaves it two-sided.
    lambda seed: run_apple_test(seed, "two-sided"),
    # Counts the opposite tail.
    lambda seed: run_apple_test(seed, "less"),
    # Halves a p-value that is already one-sided.
    lambda seed: run_apple_test(seed, "greater") / 2,
]


def make_loop_test(seed):
    def compute_p_value(sample, claimed):
        generator, observed = random.Random(seed), statistics.fmean(sample)
        shifted = [value + claimed - observed for value in sample]
        means = [statistics.fmean(generator.choices(shifted, k=len(shifted))) for _ in range(2_000)]
        return sum(value <= observed for value in means) / 2_000

    return compute_p_value


def make_array_test(seed, direction=1, replace=True, is_extreme=np.less_equal):
    def compute_p_value(sample, claimed):
        rng, shifted = np.random.default_rng(seed), sample + direction * (claimed - sample.mean())
        means = [rng.choice(shifted, len(shifted), replace=replace).mean() for _ in range(2_000)]
        return (is_extreme(means, sample.mean()).sum() + 1) / 2_001

    return compute_p_value


def draw_resamples(sample, seed):
    return np.random.default_rng(seed).choice(sample, (2_000, len(sample)))


def make_error_test(seed):
    def compute_p_value(sample, claimed):
        errors = draw_resamples(sample, seed).mean(axis=1) - sample.mean()
        return np.mean(errors < sample.mean() - claimed)

    return compute_p_value


def make_studentized_test(seed):
    def compute_p_value(sample, claimed):
        resamples = draw_resamples(sample - sample.mean(), seed)
        standardized_difference = (sample.mean() - claimed) / sample.std()
        return np.mean(resamples.mean(axis=1) <= standardized_difference * resamples.std(axis=1))

    return compute_p_value


RIGHT["shift_p_value"] = [make_loop_test, make_array_test, make_error_test]
WRONG["shift_p_value"] = [
    # Does not shift.
    lambda seed: make_array_test(seed, direction=0),
    # Shifts the wrong way.
    lambda seed: make_array_test(seed, direction=-1),
    # Draws without replacement.
    lambda seed: make_array_test(seed, replace=False),
    # Counts the opposite tail.
    lambda seed: make_array_test(seed, is_extreme=np.greater_equal),
    # Counts the unshifted means at or above `claimed`.
    lambda seed: (
        lambda sample, claimed: np.mean(draw_resamples(sample, seed).mean(axis=1) >= claimed)
    ),
    # Uses the t distribution.
    lambda seed: lambda sample, claimed: stats.ttest_1samp(sample, claimed, alternative="less")[1],
    # Studentizes, as simulation_test does.
    make_studentized_test,
]


def compute_power(seed, n=20, **options):
    return power(simulation_test, CHINSTRAP_MASSES, n, null=3_870, rng=seed, **options)


def compute_power_by_loop(seed):
    samples = np.random.default_rng(seed).choice(CHINSTRAP_MASSES, (2_000, 20))
    tests = [simulation_test(sample, null=3_870, n_resamples=999, rng=seed) for sample in samples]
    return np.mean([test.p_value <= 0.05 for test in tests])


RIGHT["chinstrap_power"] = [
    compute_power,
    compute_power_by_loop,
]
WRONG["chinstrap_power"] = [
    # Tests one side.
    lambda seed: compute_power(seed, alternative="less"),
    # Uses the population size as the sample size.
    lambda seed: compute_power(seed, n=68, n_samples=200),
    # Gives a p-value.
    lambda seed: simulation_test(CHINSTRAP_MASSES, null=3_870, rng=seed).p_value,
]
