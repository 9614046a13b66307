"""Exercises of lesson 14."""

import numpy as np

from helpers import UNCHANGED, Exercise, Interval, analyze_data, bootstrap, find_sample_size, load


def estimate_delay_interval() -> Interval | None:
    eight_days = load("flight_delays").query("day in [2, 5, 9, 13, 16, 20, 24, 27]")
    return analyze_data(eight_days, "delay", cluster="day", level=0.9, rng=1).interval


def estimate_mean(samples: dict[str, np.ndarray], stratum_sizes: dict[str, int]) -> float:
    total = sum(np.mean(samples[name]) * stratum_sizes[name] for name in samples)
    return float(total / sum(stratum_sizes.values()))


def estimate_cluster_error(clusters: dict[str, np.ndarray]) -> float:
    rng = np.random.default_rng(1)
    means = []
    for _ in range(5_000):
        names = rng.choice(list(clusters), len(clusters), replace=True)
        means.append(np.concatenate([clusters[name] for name in names]).mean())
    return float(np.std(means))


def count_pupils() -> float:
    # The size of a simple random sample, times the design effect.
    return find_sample_size(0.03, proportion=0.5) * 2.5


def _compute_delay_interval(
    strata: str | None = None, cluster: str | None = None
) -> Interval | None:
    eight_days = load("flight_delays").query("day in [2, 5, 9, 13, 16, 20, 24, 27]")
    return analyze_data(
        eight_days, "delay", strata=strata, cluster=cluster, level=0.9, rng=1
    ).interval


def _compute_bootstrap_error(values: np.ndarray) -> float:
    """Return the exact bootstrap standard error of the mean of independent `values`."""
    return float(np.std(values) / np.sqrt(len(values)))


# The large clusters have the extreme means, so averaging the cluster means gives another result.
_CLUSTERS = {
    name: centre + np.linspace(-2, 2, size)
    for name, centre, size in zip(
        "ABCDEF", (10, 19, 20, 21, 22, 30), (24, 3, 4, 3, 5, 20), strict=True
    )
}

EXERCISES = {
    "eight_days": Exercise(
        estimate_delay_interval,
        "Whole days were chosen at random. Does that make them strata, or clusters?",
        {
            f"{UNCHANGED} It treats the flights as independent.": _compute_delay_interval,
            "The days are not strata: only some of them were chosen.": (
                lambda: _compute_delay_interval(strata="day")
            ),
            "The inspector chose days, not carriers.": (
                lambda: _compute_delay_interval(cluster="carrier")
            ),
        },
        tolerance=0.051,
        variable="delay_interval",
    ),
    "weighted_strata": Exercise(
        estimate_mean,
        "Multiply each sample's mean by its stratum's proportion of the population, and add.",
        {
            "That is the ordinary mean of all the rows. Use stratum_sizes as weights.": (
                lambda samples, _: np.concatenate([*samples.values()]).mean()
            ),
            "That gives every stratum the same weight. Use stratum_sizes as weights.": (
                lambda samples, _: np.mean([np.mean(sample) for sample in samples.values()])
            ),
            "That estimates the population's total. Divide by the population's size.": (
                lambda samples, sizes: estimate_mean(samples, sizes) * sum(sizes.values())
            ),
            "A row's weight is its stratum's size divided by the size of that stratum's sample.": (
                lambda samples, sizes: estimate_mean(
                    samples, {name: sizes[name] * len(samples[name]) for name in samples}
                )
            ),
        },
        cases=(
            (
                {"town": np.array([2.0, 4]), "village": np.array([10.0, 20, 21, 29])},
                {"town": 900, "village": 100},
            ),
            (
                {"a": np.array([5.0, 7, 12]), "b": np.array([30.0, 40]), "c": np.arange(1.0, 6)},
                {"a": 50, "b": 200, "c": 150},
            ),
        ),
    ),
    "cluster_error": Exercise(
        estimate_cluster_error,
        "Draw len(clusters) names with replacement. Join those clusters, and take one mean.",
        {
            "You resampled single rows. Resample whole clusters.": (
                lambda clusters: _compute_bootstrap_error(np.concatenate([*clusters.values()]))
            ),
            "You averaged the clusters' means. Take the mean of all the rows in a resample.": (
                lambda clusters: _compute_bootstrap_error(
                    np.array([c.mean() for c in clusters.values()])
                )
            ),
        },
        cases=((_CLUSTERS,),),
        tolerance=0.2,
        without=(bootstrap,),
    ),
    "walk_to_school": Exercise(
        count_pupils,
        "Find the size of a simple random sample for p = 0.5, and multiply by the design effect.",
        {
            "That is the size of a simple random sample. Allow for the design effect.": (
                lambda: count_pupils() / 2.5
            ),
            "A cluster sample needs more pupils. Multiply by the design effect.": (
                lambda: count_pupils() / 2.5**2
            ),
            "The design effect is a ratio of variances already. Do not square it.": (
                lambda: count_pupils() * 2.5
            ),
        },
        tolerance=4,
        variable="pupil_count",
    ),
}
