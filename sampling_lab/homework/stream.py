"""Random values that stay the same in every version of Python and NumPy.

NumPy does not promise stable streams, and Python promises only `Random.random()`. Every draw here
is a fixed function of that one method.
"""

import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from sampling_lab.files import compute_checksum

type FloatArray = NDArray[np.float64]


def hash_to_integer(*fields: object) -> int:
    """Return an integer that depends only on the text of `fields`."""
    return int(compute_checksum("\0".join(map(str, fields)).encode()), 16)


class RandomStream:
    """The source of every random value in one variant of a problem."""

    def __init__(self, seed: int) -> None:
        self._generator = random.Random(seed)

    def draw_uniform(self, low: float, high: float, decimals: int = 6) -> float:
        """Return one number between `low` and `high`, rounded to `decimals`."""
        return round(low + (high - low) * self._generator.random(), decimals)

    def draw_integer(self, low: int, high: int) -> int:
        """Return one integer from `low` to `high`, both included."""
        return low + int((high - low + 1) * self._generator.random())

    def draw_choice[T](self, options: Sequence[T]) -> T:
        """Return one of `options`, each with the same probability."""
        return options[self.draw_integer(0, len(options) - 1)]

    def draw_probabilities(self, size: int) -> FloatArray:
        """Return `size` uniform values. Pass them to a model's `ppf` to sample from that model."""
        return np.array([self._generator.random() for _ in range(size)])

    def draw_normal(self, mean: ArrayLike, sd: float, size: int, decimals: int = 6) -> FloatArray:
        """Return `size` normal values, rounded to `decimals`. `mean` may hold one for each."""
        values: FloatArray = np.asarray(mean) + sd * ndtri(self.draw_probabilities(size))
        return values.round(decimals)

    def draw_counts(self, probabilities: Sequence[float], size: int) -> list[int]:
        """Return how many of `size` independent cases fall in each category."""
        edges = np.cumsum(probabilities)[:-1]
        categories = np.searchsorted(edges, self.draw_probabilities(size))
        return [int(count) for count in np.bincount(categories, minlength=len(probabilities))]
