"""Lesson 04."""

import numpy as np

from helpers import (
    UNCHANGED,
    Exercise,
    credible_limit,
    likelihood_bars,
    load,
    mean,
    posterior,
    sampling_distribution,
)


def red_twice() -> np.ndarray:
    # The ball goes back, so the second draw has the same probabilities, and the two multiply.
    likelihood = [4 / 5 * 4 / 5, 2 / 5 * 2 / 5]
    return posterior([0.3, 0.7], likelihood)


def update(prior: np.ndarray, likelihood: np.ndarray) -> np.ndarray:
    product = prior * likelihood
    return np.array(product / product.sum())


def underfilled() -> float:
    from scipy import stats

    batch = load("kombucha").query("batch == 4")["volume"]
    means = sampling_distribution(stats.norm(1000, 10), mean, len(batch), rng=1)
    bars = likelihood_bars(means, center=1000, observed=mean(batch), width=0.25)
    return credible_limit(bars.index, posterior(np.ones(len(bars)), bars), 0.95)


def _compute_normal_limit(z: float) -> float:
    return float(mean(load("kombucha").query("batch == 4")["volume"]) + z * 10 / 40**0.5)


EXERCISES = {
    "red_twice": Exercise(
        red_twice,
        "For each box, multiply the probability of the first red by that of the second.",
        {
            f"{UNCHANGED} It counts one red draw. Multiply the probabilities; do not add them.": (
                lambda: posterior([3, 7], [4, 2])
            ),
            "The first ball goes back, so the second draw is from all five.": (
                lambda: posterior([3, 7], [4 * 3, 2 * 1])
            ),
            "That leaves out the prior.": lambda: posterior([1, 1], [4 * 4, 2 * 2]),
        },
        variable="after_two_draws",
        replaces=("red_then_white",),
    ),
    "update": Exercise(
        update,
        "Multiply the arrays, then divide the result by its own sum.",
        {
            "That is the product. Rescale it to add up to 1.": np.multiply,
            "That rescales the likelihood, but leaves out the prior.": lambda p, q: q / q.sum(),
            "Multiply the prior by the likelihood; do not add them.": lambda p, q: (
                (p + q) / (p + q).sum()
            ),
        },
        cases=(
            (np.array([0.5, 0.3, 0.2]), np.array([0.1, 0.6, 0.9])),
            (np.array([0.1, 0.2, 0.3, 0.4]), np.array([0.8, 0.5, 0.0, 0.1])),
        ),
        without=(posterior,),
    ),
    "underfilled": Exercise(
        underfilled,
        "Simulate means of 40 from stats.norm(1000, 10). Give likelihood_bars center=1000.",
        {
            "That is the lower limit.": lambda: _compute_normal_limit(-1.645),
            "That leaves 2.5% above it. A one-sided limit leaves 5%.": (
                lambda: _compute_normal_limit(1.96)
            ),
            "That is centred on 1000, not on the batch's mean.": lambda: 1000 + 16.45 / 40**0.5,
        },
        tolerance=0.15,
        reference=lambda: _compute_normal_limit(1.645),
        variable="machine_limit",
    ),
}
