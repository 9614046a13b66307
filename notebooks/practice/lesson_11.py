"""Exercises of lesson 11."""

import numpy as np
from scipy import stats

from helpers import (
    UNCHANGED,
    Exercise,
    Interval,
    confidence_interval,
    from_counts,
    load,
    simulation_test,
)


def estimate_cracked_interval() -> Interval:
    eggs = from_counts({1: 2, 0: 46})
    return confidence_interval(eggs, method="wilson")


def misfit(counts: np.ndarray, chances: np.ndarray) -> float:
    expected = counts.sum() * chances
    return float(((counts - expected) ** 2 / expected).sum())


def compute_island_p_value() -> float:
    islands = load("penguins").query("species == 'Adelie'")["island"]
    null_model = {"Biscoe": 1 / 3, "Dream": 1 / 3, "Torgersen": 1 / 3}
    return simulation_test(islands, null=null_model, rng=1).p_value


def _compute_egg_interval(method: str, cracked: int = 2) -> Interval:
    return confidence_interval(np.arange(48) < cracked, method=method, rng=1)


def _compute_squared_differences(counts: np.ndarray, chances: np.ndarray) -> np.ndarray:
    return np.asarray((counts - counts.sum() * chances) ** 2)


def _test_islands(query: str) -> tuple[float, float]:
    islands = load("penguins").query(query)["island"]
    test = simulation_test(islands, null=dict.fromkeys(islands, 1 / 3), rng=1)
    return test.observed, test.p_value


_ADELIE = "species == 'Adelie'"

EXERCISES = {
    "cracked_eggs": Exercise(
        estimate_cracked_interval,
        "One method in this lesson never gives a limit below 0. Change only the method.",
        {
            f"{UNCHANGED} Its lower limit is still below zero.": lambda: _compute_egg_interval("z"),
            "The t interval starts below zero too. Try another method.": lambda: (
                _compute_egg_interval("t")
            ),
            "That is a bootstrap interval, which is unreliable for rare events.": (
                lambda: _compute_egg_interval("percentile")
            ),
            "That is the proportion of eggs that are whole.": lambda: _compute_egg_interval(
                "wilson", cracked=46
            ),
        },
        variable="cracked_interval",
    ),
    "misfit": Exercise(
        misfit,
        "The expected counts are the total count times the probabilities.",
        {
            "You divided by the observed counts. Divide by the expected ones.": (
                lambda counts, chances: (
                    _compute_squared_differences(counts, chances) / counts
                ).sum()
            ),
            "Divide each squared difference by its expected count before you add them up.": (
                lambda counts, chances: _compute_squared_differences(counts, chances).sum()
            ),
            "You compared proportions. χ² compares observed counts with expected counts.": (
                lambda counts, chances: misfit(counts / counts.sum(), chances)
            ),
            "You subtracted the probabilities. The expected counts are the total times those.": (
                lambda counts, chances: ((counts - chances) ** 2 / chances).sum()
            ),
            "That gives every category the same probability. Use `chances`.": (
                lambda counts, _: misfit(counts, np.full(len(counts), 1 / len(counts)))
            ),
            "That is the p-value. Give χ² itself.": (
                lambda counts, chances: stats.chisquare(counts, counts.sum() * chances).pvalue
            ),
        },
        cases=(
            (np.array([30, 14, 6]), np.array([0.5, 0.25, 0.25])),
            (np.array([5, 40, 22, 13]), np.array([0.1, 0.2, 0.3, 0.4])),
        ),
        without=(simulation_test,),
    ),
    "three_islands": Exercise(
        compute_island_p_value,
        "Keep the Adélie rows, and give simulation_test a dict with a probability for each island.",
        {
            "That is χ² itself. Give its p-value.": lambda: _test_islands(_ADELIE)[0],
            "A p-value that small comes from testing every penguin. Keep only the Adélie rows.": (
                lambda: _test_islands("species != ''")[1]
            ),
            "That is the lower tail, or it leaves out the birds whose sex is unknown. Count the "
            "upper tail, and do not use dropna().": lambda: _test_islands(
                f"{_ADELIE} and sex.notna()"
            )[1],
        },
        tolerance=0.03,
        variable="island_p_value",
    ),
}
