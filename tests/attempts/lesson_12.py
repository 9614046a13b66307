"""Right and wrong solutions to the exercises of lesson 12."""

import random
from itertools import combinations

import numpy as np
from scipy import stats

from helpers import confidence_interval, f_statistic, load, permutation_test, slope
from tests.attempts.lessons_01_to_08 import make_constant, round_values

RIGHT = {}
WRONG = {}

PENGUINS = load("penguins").dropna(subset="body_mass_g")


def compute_slope_interval(birds, columns=("flipper_length_mm", "body_mass_g"), level=0.95):
    pairs = tuple(birds[column] for column in columns)
    return confidence_interval(pairs, slope, method="t", paired=True, level=level)


GENTOOS = PENGUINS.query("species == 'Gentoo'")
RIGHT["gentoo_slope"] = [
    make_constant(compute_slope_interval(GENTOOS)),
    make_constant(round_values(compute_slope_interval(GENTOOS), 0)),
]
WRONG["gentoo_slope"] = [
    # Mixes the species.
    make_constant(compute_slope_interval(PENGUINS)),
    # Swaps x and y.
    make_constant(compute_slope_interval(GENTOOS, ("body_mass_g", "flipper_length_mm"))),
    # Changes the level.
    make_constant(compute_slope_interval(GENTOOS, level=0.9)),
]


def make_vectorized_test(seed, is_extreme=np.greater_equal, pseudocount=1):
    def compute_p_value(differences):
        signs = np.random.default_rng(seed).choice([-1, 1], (2_000, len(differences)))
        extreme_count = is_extreme((signs * differences).mean(axis=1), differences.mean()).sum()
        return (extreme_count + pseudocount) / (2_000 + pseudocount)

    return compute_p_value


def make_loop_test(seed):
    def compute_p_value(differences):
        generator, count = random.Random(seed), 1
        for _ in range(2_000):
            swapped = [d if generator.random() < 0.5 else -d for d in differences]
            if sum(swapped) >= sum(differences):
                count += 1
        return count / 2_001

    return compute_p_value


RIGHT["sign_p_value"] = [make_vectorized_test, make_loop_test]
WRONG["sign_p_value"] = [
    # Excludes ties.
    lambda seed: make_vectorized_test(seed, np.greater),
    # Counts the opposite tail.
    lambda seed: make_vectorized_test(seed, np.less_equal),
    # Counts both tails.
    lambda seed: make_vectorized_test(seed, lambda means, observed: abs(means) >= abs(observed)),
    # Can give zero.
    lambda seed: make_vectorized_test(seed, pseudocount=0),
    # Uses the t distribution.
    make_constant(
        lambda differences: stats.ttest_1samp(differences, 0, alternative="greater").pvalue
    ),
]


def group_bills_by_year(birds):
    return tuple(bills for _, bills in birds.groupby("year")["bill_length_mm"])


CHINSTRAPS = PENGUINS.query("species == 'Chinstrap'")
BILLS_BY_YEAR = group_bills_by_year(CHINSTRAPS)
RIGHT["chinstrap_years"] = [
    lambda seed: permutation_test(BILLS_BY_YEAR, f_statistic, rng=seed).p_value,
    lambda seed: permutation_test(BILLS_BY_YEAR, f_statistic, n_resamples=2_000, rng=seed).p_value,
    lambda seed: permutation_test(BILLS_BY_YEAR, rng=seed).p_value,
    make_constant(stats.f_oneway(*BILLS_BY_YEAR).pvalue),
    make_constant(stats.f_oneway(*BILLS_BY_YEAR, equal_var=False).pvalue),
]
WRONG["chinstrap_years"] = [
    # Tests the slope.
    make_constant(stats.linregress(CHINSTRAPS["year"], CHINSTRAPS["bill_length_mm"]).pvalue),
    # Gives F.
    make_constant(f_statistic(*BILLS_BY_YEAR)),
    # Mixes the species.
    make_constant(stats.f_oneway(*group_bills_by_year(PENGUINS)).pvalue),
    # Tests every pair, and reports the smallest p-value.
    make_constant(min(stats.ttest_ind(*pair).pvalue for pair in combinations(BILLS_BY_YEAR, 2))),
]
