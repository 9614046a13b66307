"""A coverage simulation that advances in time slices, and whose partial results can be read."""

import math
from time import perf_counter

import numpy as np

from helpers import trials
from helpers.engine.populations import Estimand
from helpers.validation import Array
from sampling_lab.widgets.jobs import Job

RESAMPLE_COUNT = 1_000
PROBE_SAMPLE_COUNT = 10
CONFIDENCE_LEVELS = (0.8, 0.9, 0.95, 0.99)


class CoverageRun:
    """The intervals of `methods` for `sample_count` samples of size `n`, as far as computed.

    Every level in `CONFIDENCE_LEVELS` is computed from the same resamples.
    """

    def __init__(
        self,
        estimand: Estimand,
        n: int,
        methods: tuple[str, ...],
        sample_count: int,
        seed: int,
    ) -> None:
        self.sample_count, self.completed_count, self._elapsed_seconds = sample_count, 0, 0.0
        self._intervals = np.empty((sample_count, len(CONFIDENCE_LEVELS), len(methods), 2))

        def simulate_intervals() -> None:
            generator = np.random.default_rng(seed)
            rows = trials.simulate_intervals(
                estimand, n, methods, CONFIDENCE_LEVELS, sample_count, RESAMPLE_COUNT, generator
            )
            # A cancelled job restarts with the same seed, so it repeats the stored rows first.
            for index, row in enumerate(rows):
                if index == self.completed_count:
                    self._intervals[index] = row
                    self.completed_count += 1

        self._job = Job(simulate_intervals)

    @property
    def is_finished(self) -> bool:
        return self.completed_count == self.sample_count

    def get_intervals(self, level: float) -> Array:
        """Return the completed intervals at `level`, with shape (samples, methods, 2)."""
        return self._intervals[: self.completed_count, CONFIDENCE_LEVELS.index(level)]

    def advance(self, seconds: float) -> None:
        """Simulate for at most `seconds`. An exception from the estimator is raised here."""
        start_time = perf_counter()
        future = self._job.advance(seconds)
        self._elapsed_seconds += perf_counter() - start_time
        if future.done():
            future.result()

    def finish(self) -> None:
        """Simulate all remaining samples."""
        self._job.result()

    def estimate_remaining_seconds(self) -> float:
        """Extrapolate the time per sample so far. Before the first sample, it is a lower bound."""
        completed_count = max(1, self.completed_count)
        return self._elapsed_seconds * (self.sample_count - completed_count) / completed_count


def compute_fingerprint(estimand: Estimand, n: int) -> bytes:
    """Return the estimator's values on fixed samples of size `n`, as a cache key.

    The key changes when a global that the estimator reads changes those values. An estimator that
    draws its own random numbers has no stable values, and gets an empty key.
    """
    samples = list(estimand.draw_samples(n, PROBE_SAMPLE_COUNT, np.random.default_rng(0)))
    first, second = (
        np.array([estimand.adapter.try_evaluate(*groups) for groups in samples]).tobytes()
        for _ in range(2)
    )
    return first if first == second else b""


def format_duration(seconds: float) -> str:
    """Return `seconds`, rounded up, in seconds, minutes or hours."""
    if seconds < 90:
        return f"{max(1, math.ceil(seconds))} s"
    return f"{math.ceil(seconds / 60)} min" if seconds < 5_400 else f"{seconds / 3_600:,.1f} h"
