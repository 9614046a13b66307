"""Right and wrong solutions to the exercises of lesson 11."""

import numpy as np
from scipy import stats

from helpers import confidence_interval, load, simulation_test

EGGS = [1] * 2 + [0] * 46
PENGUINS = load("penguins")
ADELIE_ISLANDS = PENGUINS.query("species == 'Adelie'")["island"]
UNIFORM_NULL = dict.fromkeys(ADELIE_ISLANDS, 1 / 3)


def compute_chi_square_by_loop(counts, chances):
    total = 0
    for count, probability in zip(counts, chances, strict=True):
        expected = probability * sum(counts)
        total += (count - expected) ** 2 / expected
    return total


RIGHT = {
    "cracked_eggs": [
        lambda seed: confidence_interval(EGGS, method="wilson"),
        lambda seed: stats.binomtest(2, 48).proportion_ci(method="wilson"),
        lambda seed: np.round(confidence_interval(EGGS, method="wilson"), 2),
    ],
    "misfit": [
        lambda seed: compute_chi_square_by_loop,
        lambda seed: lambda counts, chances: stats.chisquare(counts, sum(counts) * chances)[0],
        lambda seed: lambda counts, chances: sum(counts**2 / chances) / sum(counts) - sum(counts),
    ],
    "three_islands": [
        lambda seed: simulation_test(ADELIE_ISLANDS, null=UNIFORM_NULL, rng=seed).p_value,
        lambda seed: stats.chisquare(ADELIE_ISLANDS.value_counts()).pvalue,
    ],
}
WRONG = {
    "cracked_eggs": [
        # Clips the z interval at zero.
        lambda seed: np.clip(confidence_interval(EGGS, method="z"), 0, 1),
        # Bootstraps a rare event.
        lambda seed: confidence_interval(EGGS, method="percentile", rng=seed),
        lambda seed: confidence_interval(EGGS, method="bca", rng=seed),
    ],
    "misfit": [
        # Divides by the observed counts.
        lambda seed: lambda counts, chances: sum((counts - sum(counts) * chances) ** 2 / counts),
        # Assumes equal probabilities.
        lambda seed: lambda counts, chances: stats.chisquare(counts)[0],
        # Compares proportions.
        lambda seed: (
            lambda counts, chances: compute_chi_square_by_loop(counts / sum(counts), chances)
        ),
    ],
    "three_islands": [
        # Tests every species.
        lambda seed: simulation_test(PENGUINS["island"], null=UNIFORM_NULL, rng=seed).p_value,
        # Gives the statistic.
        lambda seed: simulation_test(ADELIE_ISLANDS, null=UNIFORM_NULL, rng=seed).observed,
        # Doubles the tail.
        lambda seed: 2 * stats.chisquare(ADELIE_ISLANDS.value_counts()).pvalue,
    ],
}
