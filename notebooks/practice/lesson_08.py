"""Exercises of lesson 08."""

import numpy as np
import pandas as pd

from helpers import UNCHANGED, Exercise, Interval, confidence_interval, coverage, load, mean


def measure_flight_coverage() -> pd.DataFrame:
    return coverage(load("flight_delays")["delay"], mean, 100, methods=["t"], rng=1)


def misses(lows: np.ndarray, highs: np.ndarray, truth: float) -> tuple[float, float]:
    too_low = mean(highs < truth)  # the upper limit is below the parameter
    too_high = mean(lows > truth)
    return too_low, too_high


def estimate_airline_interval() -> Interval:
    delays = load("flight_delays").query("carrier == 'YV'")["delay"]
    # Bootstrap-t has the best coverage for a skewed mean. BCa also allows for skew.
    return confidence_interval(delays, mean, method="bootstrap-t", rng=1)


def _compute_t_interval() -> Interval:
    delays = load("flight_delays").query("carrier == 'YV'")["delay"]
    return confidence_interval(delays, mean, method="t")


def _count_misses(lows: np.ndarray, highs: np.ndarray, truth: float) -> np.ndarray:
    return np.array([len(lows) * proportion for proportion in misses(lows, highs, truth)])


def _get_t_row(table: pd.DataFrame) -> list[float]:
    row = table.set_index("method").loc["t"]
    return [row["n"], row["level"], row["coverage"], row["width"]]


def _measure_t_coverage(n: int) -> pd.DataFrame:
    return coverage(load("flight_delays")["delay"], mean, n, methods=["t"], rng=1)


def _reject_short_interval(results: list[Interval]) -> str | None:
    low, high = np.ravel(results[0])
    return "That is too short for a 95% interval." if low > 26.2 and high - low < 45 else None


EXERCISES = {
    "coverage_table": Exercise(
        measure_flight_coverage,
        "The sample size is the third argument. n_samples is how many samples are drawn.",
        {f"{UNCHANGED} The samples are still of 10 flights.": lambda: _measure_t_coverage(10)},
        tolerance=[0.5, 0.001, 0.06, 3],
        summary=_get_t_row,
        variable="flight_table",
        replaces=("hundred_flights",),
    ),
    "misses": Exercise(
        misses,
        "An interval is too low when even its high end is below the parameter.",
        {
            "The two sides are swapped.": lambda a, b, truth: misses(a, b, truth)[::-1],
            "Give proportions, not counts.": _count_misses,
            "An interval that ends exactly at the parameter contains it.": (
                lambda a, b, truth: (mean(b <= truth), mean(a >= truth))
            ),
        },
        cases=(
            (np.array([0.0, 1, 2, 3, 4, 6, 1, 5]), np.array([2.0, 3, 4, 5, 7, 9, 8, 6]), 5),
            (np.array([11.0, 12, 8, 14, 2]), np.array([15.0, 13, 12, 19, 9]), 10),
        ),
    ),
    "small_airline": Exercise(
        estimate_airline_interval,
        "Look at the delays' shape, then find the mean in the lesson's table of advice.",
        {
            "That is close to the t, basic and percentile intervals, which allow too little for a "
            "long right tail. See the lesson's advice.": _compute_t_interval,
        },
        # The tolerance also accepts BCa, which also allows for skew.
        tolerance=[3.2, 8],
        variable="airline_interval",
        rule=_reject_short_interval,
    ),
}
