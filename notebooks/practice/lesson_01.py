"""Lesson 01."""

import numpy as np
import pandas as pd

from helpers import UNCHANGED, Exercise, load, mean, std, var


def trimmed_mean(sample: pd.Series) -> float:
    kept = sorted(sample)[1:-1]  # from the second value up to, but not including, the last
    return float(sum(kept) / len(kept))


def pooled_variance(first: np.ndarray, second: np.ndarray) -> float:
    squares = sum((first - mean(first)) ** 2) + sum((second - mean(second)) ** 2)
    # Two means were estimated, so there are two fewer degrees of freedom.
    return float(squares / (len(first) + len(second) - 2))


def gentoo_sd() -> float:
    gentoo = load("penguins").query("species == 'Gentoo'")
    return std(gentoo["flipper_length_mm"].dropna())


def _load_flippers(query: str = "species == 'Gentoo'") -> np.ndarray:
    return np.asarray(load("penguins").query(query)["flipper_length_mm"].dropna())


def _sum_squares(*groups: np.ndarray) -> float:
    return sum(float(np.var(group)) * len(group) for group in groups)


EXERCISES = {
    "trimmed_mean": Exercise(
        trimmed_mean,
        "A slice can stop short of the end: values[:-1] leaves off the last one.",
        {
            f"{UNCHANGED} It still keeps the largest value.": lambda x: mean(sorted(x)[1:]),
            "That drops the first and last values. Sort them first.": lambda x: mean(list(x)[1:-1]),
            "Where values tie, drop only one smallest and one largest.": (
                lambda x: mean(x[(x > min(x)) & (x < max(x))])
            ),
            "That trims a percentage of the values. Drop exactly one from each end.": (
                lambda x: mean(sorted(x)[len(x) // 5 : len(x) - len(x) // 5])
            ),
            "Divide by the number of values kept.": lambda x: sum(sorted(x)[1:-1]) / len(x),
        },
        # The sizes vary, so that no fixed percentage trims one value from each end of them all.
        cases=(
            (pd.Series([7, 100, 2, 4, 19]),),
            (pd.Series([5.5, 1, 1, 30, 30, 8, 12]),),
            (pd.Series([3, 50, 8]),),
            (pd.Series([9, 1, 64, 25, 400, 4, 36, 144, 16, 81, 49, 225]),),
        ),
    ),
    "pooled_variance": Exercise(
        pooled_variance,
        "Find each group's sum of squares about its own mean. Add the two, and then divide.",
        {
            "You divided by n. Each group should count as n − 1.": (
                lambda a, b: _sum_squares(a, b) / (len(a) + len(b))
            ),
            "Two means were estimated, so subtract two from the total count, not one.": (
                lambda a, b: _sum_squares(a, b) / (len(a) + len(b) - 1)
            ),
            "Measure each value from its own group's mean.": lambda a, b: var(np.append(a, b)),
            "Weight each variance by its degrees of freedom, n − 1.": lambda a, b: (
                (var(a) + var(b)) / 2
            ),
        },
        cases=(
            (np.array([1.0, 4, 7]), np.array([10.0, 11, 15, 20, 29])),
            (np.array([3.0, 8, 9, 12, 20, 26]), np.array([40.0, 45])),
        ),
    ),
    "gentoo_sd": Exercise(
        gentoo_sd,
        "Keep the Gentoo rows with query, pick the column, and drop its missing value.",
        {
            "That divides by n, as np.std does. Use n − 1.": lambda: np.std(_load_flippers()),
            "That is the variance. Take its square root.": lambda: var(_load_flippers()),
            "That is all three species together.": lambda: std(_load_flippers("year > 0")),
        },
        tolerance=0.01,
        variable="gentoo_sd",
    ),
}
