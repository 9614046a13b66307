"""Right and wrong solutions to the exercises of lesson 14."""

import math

import numpy as np

from helpers import analyze_data, find_sample_size, load

EIGHT_DAYS = load("flight_delays").query("day in [2, 5, 9, 13, 16, 20, 24, 27]")


def estimate_with_row_weights(samples, stratum_sizes):
    weights = [stratum_sizes[name] / len(samples[name]) for name in samples for _ in samples[name]]
    return np.average(np.concatenate([*samples.values()]), weights=weights)


def make_cluster_bootstrap(seed, missing_count=0, within=False):
    def estimate_error(clusters_by_name):
        clusters = list(clusters_by_name.values())
        rng = np.random.default_rng(seed)
        if within:
            totals = sum(rng.choice(c, (5_000, len(c))).sum(axis=1) for c in clusters)
            return np.std(totals / sum(map(len, clusters)))
        totals, sizes = np.array([(sum(cluster), len(cluster)) for cluster in clusters]).T
        indices = rng.integers(len(clusters), size=(5_000, len(clusters) - missing_count))
        return np.std(totals[indices].sum(axis=1) / sizes[indices].sum(axis=1), ddof=1)

    return estimate_error


RIGHT = {
    "eight_days": [
        lambda seed: analyze_data(EIGHT_DAYS, "delay", cluster="day", level=0.9, rng=seed).interval,
    ],
    "weighted_strata": [lambda seed: estimate_with_row_weights],
    "cluster_error": [make_cluster_bootstrap],
    "walk_to_school": [
        lambda seed: math.ceil(2.5 * (1.96 / 0.03) ** 2 / 4),
        lambda seed: 2.5 * find_sample_size(0.03, proportion=0.5),
    ],
}
WRONG = {
    "eight_days": [
        # Drops the level.
        lambda seed: analyze_data(EIGHT_DAYS, "delay", cluster="day", rng=seed).interval,
        # Gives the standard error.
        lambda seed: analyze_data(EIGHT_DAYS, "delay", cluster="day", rng=seed).standard_error,
    ],
    "weighted_strata": [
        # Weights by the inverse of the stratum size.
        lambda seed: (
            lambda samples, sizes: estimate_with_row_weights(
                samples, {name: 1 / size for name, size in sizes.items()}
            )
        ),
    ],
    "cluster_error": [
        # Resamples within each cluster, as for strata.
        lambda seed: make_cluster_bootstrap(seed, within=True),
        # Draws too few clusters.
        lambda seed: make_cluster_bootstrap(seed, missing_count=1),
    ],
    "walk_to_school": [
        # Multiplies by the square root of the design effect.
        lambda seed: 2.5**0.5 * find_sample_size(0.03, proportion=0.5),
        # Keeps the lesson's margin.
        lambda seed: 2.5 * find_sample_size(0.04, proportion=0.5),
        # Uses the 90% level.
        lambda seed: 2.5 * find_sample_size(0.03, proportion=0.5, level=0.9),
    ],
}
