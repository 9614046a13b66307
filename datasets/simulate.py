"""Write the simulated tables: the exam marks and kombucha batch 4.

Run `python datasets/simulate.py`. The marks are fitted to published summary figures alone.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.optimize import least_squares

MARKS = np.arange(101)
Counts = NDArray[np.int64]


class Summary(NamedTuple):
    present: int
    absent: int
    moments: tuple[float, float, float]  # mean, SD, skew
    quartiles: tuple[int, int, int]
    proportions: tuple[float, float, float]  # from 55 to 59, exactly 60, exactly 100


YEAR_2018 = Summary(7306, 689, (65.256, 26.70, -0.46), (45, 69, 90), (0.003, 0.059, 0.049))
YEAR_2019 = Summary(6960, 775, (62.213, 24.58, -0.41), (44, 65, 83), (0.001, 0.069, 0.013))
SAMPLE = Summary(50, 0, (58.74, 22.90, -0.25), (40, 61, 72), (0, 0.08, 0))


def compute_residuals(weights: NDArray[np.number], target: Summary) -> NDArray[np.float64]:
    """Return the statistics of `weights` minus those of `target`, on similar scales."""
    p = weights / weights.sum()
    mean = p @ MARKS
    spread = np.sqrt(p @ (MARKS - mean) ** 2)
    sd = spread * np.sqrt(target.present / (target.present - 1))
    moments = np.array([mean, sd, p @ ((MARKS - mean) / spread) ** 3]) - target.moments
    below = (np.cumsum(p) - p / 2)[list(target.quartiles)] - [0.25, 0.5, 0.75]
    proportions = np.array([p[55:60].sum(), p[60], p[100]]) - target.proportions
    return np.concatenate([moments * [10, 3, 10], 30 * below, 100 * proportions])


def fit_distribution(target: Summary) -> NDArray[np.float64]:
    """Fit smooth probabilities, with a gap below the pass mark and spikes at 60 and 100."""
    basis = np.column_stack(
        [
            np.polynomial.legendre.legvander(MARKS / 50 - 1, 5)[:, 1:],
            (MARKS >= 55) & (MARKS < 60),
            MARKS == 60,
            MARKS == 100,
        ]
    )
    fit = least_squares(
        lambda w: np.append(compute_residuals(np.exp(basis @ w), target), w / 100), np.zeros(8)
    )
    curve = np.exp(basis @ fit.x)
    return np.asarray(curve / curve.sum())


def draw_counts(probabilities: NDArray[np.float64], target: Summary, rng: Generator) -> Counts:
    """Draw marks, then keep each random replacement that reduces the loss against `target`."""
    marks = rng.choice(MARKS, target.present, p=probabilities)
    counts = np.bincount(marks, minlength=101)
    best_loss = np.sum(compute_residuals(counts, target) ** 2)
    step_count = 40_000
    index_pairs = rng.integers(len(marks), size=(step_count, 2))
    for (first, second), new in zip(
        index_pairs, rng.choice(MARKS, step_count, p=probabilities), strict=True
    ):
        # In half of the steps a second mark compensates for the first, to preserve the mean.
        partner = marks[second] - (new - marks[first]) * (second % 2)
        if first == second or not 0 <= partner <= 100:
            continue
        trial = counts + np.bincount([new, partner], minlength=101)
        trial -= np.bincount(marks[[first, second]], minlength=101)
        if (loss := np.sum(compute_residuals(trial, target) ** 2)) < best_loss:
            counts, best_loss, marks[first], marks[second] = trial, loss, new, partner
    return counts


def write_marks(counts: Counts, absent: int, path: Path, rng: Generator) -> None:
    marks = rng.permutation(np.append(np.repeat(MARKS, counts), [np.nan] * absent))
    table = pd.DataFrame({"mark": marks}).astype("Int64")
    table.to_csv(path, index=False, lineterminator="\n")


def main(output_directory: Path) -> None:
    rng = np.random.default_rng(2019)
    counts_2018 = draw_counts(fit_distribution(YEAR_2018), YEAR_2018, rng)
    counts_2019 = draw_counts(fit_distribution(YEAR_2019), YEAR_2019, rng)
    sample = draw_counts(counts_2019 / counts_2019.sum(), SAMPLE, rng)
    assert (sample <= counts_2019).all(), "the sample must be rows of the 2019 table"
    write_marks(counts_2018, YEAR_2018.absent, output_directory / "exam_marks_2018.csv", rng)
    write_marks(counts_2019, YEAR_2019.absent, output_directory / "exam_marks_2019.csv", rng)
    write_marks(sample, SAMPLE.absent, output_directory / "exam_sample_2019.csv", rng)

    textbook_batches = pd.read_csv(Path(__file__).with_name("kombucha.csv")).query("batch <= 3")
    volumes = np.random.default_rng(4).normal(995, 10, 40).round(2)
    batches = pd.concat([textbook_batches, pd.DataFrame({"batch": 4, "volume": volumes})])
    batches.to_csv(output_directory / "kombucha.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
