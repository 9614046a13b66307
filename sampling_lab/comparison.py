"""Compare numeric answers with expected values. Exercises and homework both judge with this."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

MIN_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Bounds:
    """The lowest and the highest accepted value for each number of an answer."""

    low: tuple[float, ...]
    high: tuple[float, ...]

    @classmethod
    def from_tolerance(cls, expected: ArrayLike, tolerance: ArrayLike) -> Self:
        """Return the bounds `expected` ± `tolerance`, with `expected` flattened."""
        center = np.asarray(expected, float).ravel()
        margin = np.asarray(tolerance, float)
        return cls(tuple((center - margin).tolist()), tuple((center + margin).tolist()))

    def measure_distance(self, values: ArrayLike) -> float:
        """Return the largest distance from the center, in half-widths: at most 1 is a match.

        The distance is infinite if the sizes differ or any number is not finite.
        """
        numbers = np.asarray(values, float).ravel()
        low, high = np.array(self.low), np.array(self.high)
        if numbers.size != low.size or not np.isfinite(np.stack([numbers, low, high])).all():
            return np.inf
        half_width = np.maximum((high - low) / 2, MIN_TOLERANCE)
        return float(np.max(np.abs(numbers - (low + high) / 2) / half_width, initial=0))

    def contains(self, values: ArrayLike) -> bool:
        return self.measure_distance(values) <= 1

    def overlaps(self, other: Bounds) -> bool:
        """Return whether some answer lies within both bounds."""
        limits = zip(self.low, self.high, other.low, other.high, strict=True)
        return all(max(low, low_2) <= min(high, high_2) for low, high, low_2, high_2 in limits)


def find_nearest_match[T](distances: Mapping[T, float]) -> T | None:
    """Return the key with the smallest distance, or None if every distance exceeds 1."""
    matches = {key: distance for key, distance in distances.items() if distance <= 1}
    return min(matches, key=matches.__getitem__, default=None)
