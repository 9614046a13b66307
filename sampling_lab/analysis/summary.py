"""A sample that is known only by its size, mean and SD."""

from dataclasses import dataclass
from typing import Self

from helpers import validation as checks
from helpers.engine import rowwise
from helpers.validation import Array

MAX_SIZE = 10**12


@dataclass(frozen=True)
class SummaryStatistics:
    """A sample's size, mean and SD (divisor n - 1). Pass one, or a tuple, to `analyze_data`."""

    n: int
    mean: float
    sd: float

    def __post_init__(self) -> None:
        checks.as_count(self.n, "n", at_least=2, at_most=MAX_SIZE)
        checks.as_number(self.mean, "mean")
        if checks.as_number(self.sd, "sd") < 0:
            raise ValueError(f"sd must not be negative, but is {self.sd!r}.")

    @classmethod
    def from_sample(cls, sample: Array) -> Self:
        offsets = sample - sample[0]  # keeps precision when the mean is far larger than the SD
        mean = float(sample[0] + offsets.mean())
        return cls(len(sample), mean, float(rowwise.var(offsets)) ** 0.5)

    @property
    def variance_of_mean(self) -> float:
        return self.sd**2 / self.n
