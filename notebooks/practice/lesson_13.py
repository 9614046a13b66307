"""Exercises of lesson 13."""

import numpy as np
from scipy import stats

from helpers import UNCHANGED, Exercise, posterior


def compute_seed_interval() -> np.ndarray:
    # Add the 7 successes to a, and the 3 failures to b.
    return np.array(stats.beta(3 + 7, 9 + 3).ppf([0.025, 0.975]))


def compute_posterior_mean(
    thetas: np.ndarray, prior: np.ndarray, successes: int, failures: int
) -> float:
    product = prior * thetas**successes * (1 - thetas) ** failures
    return float(np.sum(thetas * product / product.sum()))


def predict_no_failure() -> float:
    rng = np.random.default_rng(1)
    failures, launches = 1, 8
    thetas = rng.beta(1 + failures, 1 + launches - failures, size=100_000)
    failure_counts = rng.binomial(6, thetas)
    return float(np.mean(failure_counts == 0))


def compare_pages() -> float:
    rng = np.random.default_rng(1)
    first = rng.beta(1 + 5, 1 + (12 - 5), size=100_000)
    second = rng.beta(1 + 6, 1 + (20 - 6), size=100_000)
    return float(np.mean(first > second))


def _compute_beta_interval(a: float, b: float) -> np.ndarray:
    return np.array(stats.beta(a, b).interval(0.95))


def _compare_betas(first: tuple[int, int], second: tuple[int, int]) -> float:
    """Return the probability that a draw from Beta(*first) exceeds one from Beta(*second)."""
    quantiles = stats.beta(*first).ppf((np.arange(1_000) + 0.5) / 1_000)
    return float(stats.beta(*second).cdf(quantiles).mean())


_TOTAL_AS_FAILURES = "The second parameter counts the failures, not all the cases."

EXERCISES = {
    "old_seeds": Exercise(
        compute_seed_interval,
        "The flat prior is Beta(1, 1). Replace those two 1s, and keep the counts.",
        {
            f"{UNCHANGED} It still uses the flat prior.": lambda: _compute_beta_interval(8, 4),
            "That is the prior's interval. Add the counts.": lambda: _compute_beta_interval(3, 9),
            "The new prior replaces the flat one, so remove the two 1s.": (
                lambda: _compute_beta_interval(11, 13)
            ),
            "The prior is reversed: a is 3, and b is 9.": lambda: _compute_beta_interval(16, 6),
            _TOTAL_AS_FAILURES: lambda: _compute_beta_interval(10, 19),
        },
        variable="seed_interval",
    ),
    "posterior_mean": Exercise(
        compute_posterior_mean,
        "Multiply the prior by thetas once for each success, and by 1 - thetas once for each "
        "failure. Rescale, and then add up each hypothesis times its probability.",
        {
            "You did not use the prior.": lambda thetas, _, successes, failures: (
                compute_posterior_mean(thetas, np.ones(len(thetas)), successes, failures)
            ),
            "Rescale the products, so that they add up to 1.": (
                lambda thetas, prior, successes, failures: np.sum(
                    thetas * prior * thetas**successes * (1 - thetas) ** failures
                )
            ),
            "The likelihood needs 1 - thetas once for each failure.": (
                lambda thetas, prior, successes, _: compute_posterior_mean(
                    thetas, prior, successes, 0
                )
            ),
        },
        cases=(
            (np.array([0.2, 0.5, 0.8]), np.array([0.7, 0.2, 0.1]), 3, 1),
            (np.array([0.1, 0.3, 0.6, 0.9]), np.array([0.1, 0.1, 0.3, 0.5]), 2, 4),
        ),
        without=(posterior,),
    ),
    "next_launches": Exercise(
        predict_no_failure,
        "Draw each θ from the posterior with rng.beta. Then pass them all to rng.binomial.",
        {
            "That plugs in the estimate 1/8. Draw θ from the posterior.": lambda: (7 / 8) ** 6,
            "That plugs in the posterior mean. Draw a new θ for each future.": lambda: 0.8**6,
            "That is the probability of at least one failure.": (
                lambda: stats.betabinom(6, 2, 8).sf(0)
            ),
            "The second parameter counts the safe launches, not all the launches.": (
                lambda: stats.betabinom(6, 2, 9).pmf(0)
            ),
        },
        tolerance=0.011,
        variable="no_failure_probability",
    ),
    "two_pages": Exercise(
        compare_pages,
        "Each posterior is Beta(1 + buyers, 1 + the other visitors). Compare the draws in pairs.",
        {
            "That is the probability that the second page is better.": (
                lambda: _compare_betas((7, 15), (6, 8))
            ),
            _TOTAL_AS_FAILURES: lambda: _compare_betas((6, 13), (7, 21)),
            "That is 1 minus a p-value. Draw from the two posteriors.": (
                lambda: 1 - stats.fisher_exact([[5, 7], [6, 14]], "greater").pvalue
            ),
        },
        tolerance=0.01,
        variable="first_page_probability",
    ),
}
