"""Right and wrong solutions to the exercises of lesson 13."""

import numpy as np
from scipy import stats

from helpers import credible_limit, posterior

GRID = (np.arange(1_000) + 0.5) / 1_000
SEED_POSTERIOR = posterior(stats.beta(3, 9).pdf(GRID), GRID**7 * (1 - GRID) ** 3)


def compute_mean_by_loop(thetas, prior, successes, failures):
    for likelihood in [thetas] * successes + [1 - thetas] * failures:
        prior = prior * likelihood / sum(prior * likelihood)
    return sum(thetas * prior)


def compute_mean_by_binomial(thetas, prior, successes, failures):
    weights = prior * stats.binom.pmf(successes, successes + failures, thetas)
    return np.average(thetas, weights=weights)


def compare_draws(seed, first, second):
    draws = np.random.default_rng(seed).beta(*np.transpose([first, second]), size=(100_000, 2))
    return np.mean(draws[:, 0] > draws[:, 1])


RIGHT = {
    "old_seeds": [
        lambda seed: stats.beta(10, 12).interval(0.95),
        lambda seed: [credible_limit(GRID, SEED_POSTERIOR, level) for level in (0.025, 0.975)],
    ],
    "posterior_mean": [lambda seed: compute_mean_by_loop, lambda seed: compute_mean_by_binomial],
    "next_launches": [
        lambda seed: stats.betabinom(6, 2, 8).pmf(0),
        lambda seed: np.mean(stats.beta(8, 2).rvs(100_000, random_state=seed) ** 6),
    ],
    "two_pages": [lambda seed: compare_draws(seed, (6, 8), (7, 15))],
}
WRONG = {
    "old_seeds": [
        # Uses the 90% level.
        lambda seed: stats.beta(10, 12).interval(0.9),
        # Changes one percentile.
        lambda seed: stats.beta(10, 12).ppf([0.05, 0.975]),
        # Changes only a.
        lambda seed: stats.beta(10, 4).interval(0.95),
    ],
    "posterior_mean": [
        # Swaps the counts.
        lambda seed: lambda thetas, prior, s, f: compute_mean_by_loop(thetas, prior, f, s),
        # Returns the posterior mode.
        lambda seed: lambda t, prior, s, f: t[np.argmax(prior * t**s * (1 - t) ** f)],
        # Uses the formula for a flat beta prior.
        lambda seed: lambda thetas, prior, s, f: (s + 1) / (s + f + 2),
    ],
    "next_launches": [
        # Omits the prior's 1s.
        lambda seed: stats.betabinom(6, 1, 7).pmf(0),
        # Predicts 5 or 8 launches.
        lambda seed: stats.betabinom(5, 2, 8).pmf(0),
        lambda seed: stats.betabinom(8, 2, 8).pmf(0),
    ],
    "two_pages": [
        # Omits the prior's 1s from the second page.
        lambda seed: compare_draws(seed, (6, 8), (6, 14)),
        # Treats the second page's proportion as known.
        lambda seed: stats.beta(6, 8).sf(6 / 20),
    ],
}
