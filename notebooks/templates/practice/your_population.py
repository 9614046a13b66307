"""The exercises of your_population.ipynb."""

import numpy as np

from helpers import Exercise, mean, std


def share_within_one_error(estimates: np.ndarray) -> float:
    distances = np.abs(estimates - mean(estimates))
    return mean(distances <= std(estimates))


EXERCISES = {
    "share_within_one_error": Exercise(
        share_within_one_error,
        "Find each estimate's distance from their mean. The standard error is their SD.",
        slips={
            "That is the proportion outside.": lambda x: mean(np.abs(x - mean(x)) > std(x)),
            "That counts the far low estimates too.": lambda x: mean(x - mean(x) <= std(x)),
            "The SD of the estimates is already the standard error. Do not divide by √n.": (
                lambda x: mean(np.abs(x - mean(x)) <= std(x) / np.sqrt(len(x)))
            ),
        },
        cases=(
            (np.array([1.0, 7, 9, 10, 10, 11, 13, 19]),),
            (np.array([20.0, 41, 47, 50, 52, 53, 58, 60, 80, 84]),),
        ),
    ),
}
