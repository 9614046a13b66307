"""Type I error rate and coverage of every default, beside SciPy's default for the same job.

python -m benchmarks.calibration [JOB ...]
"""

import math
import sys
import warnings
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.calibration_decisions import ALPHA, Job
from benchmarks.calibration_jobs import JOBS
from benchmarks.calibration_samples import POPULATIONS, Cell, Setting

MAX_ERROR_RATE, MIN_COVERAGE = 0.075, 0.92


class Result(NamedTuple):
    error_rate: float
    coverage: float | None
    reference_rate: float
    refusal_rate: float
    sample_count: int

    @property
    def monte_carlo_error(self) -> float:
        return math.sqrt(ALPHA * (1 - ALPHA) / self.sample_count)


def measure_cell(job: Job, cell: Cell, sample_count: int | None = None) -> Result:
    """Each rate is among the samples that get an answer."""
    count = sample_count or job.count_samples(cell)
    rng = np.random.default_rng(zlib.crc32(f"{job.name} {cell}".encode()))
    block, truth = job.draw_samples(cell, rng, count)
    truth = round(truth, 4)  # removes the quadrature error, which would matter for tied data
    rows = repeats = np.arange(count)
    if job.is_counted:
        totals = np.column_stack([array.sum(axis=1) for array in block])
        _, rows, repeats = np.unique(totals, axis=0, return_index=True, return_inverse=True)
    block = tuple(array[rows] for array in block)

    decisions = np.full((len(rows), 2), np.nan)
    for index, sample in enumerate(zip(*block, strict=True)):
        try:
            with np.errstate(invalid="ignore"):  # `analyze_data` refuses a constant sample earlier
                decisions[index] = np.array(job.evaluate_sample(sample, truth, index), float)
        except ValueError:
            continue  # a refusal, as for a sample whose values are all the same
    with warnings.catch_warnings(action="ignore"):  # SciPy warns about tied samples
        p_values = job.compute_reference(block, truth)[repeats]
    rejected, covered = decisions[repeats][~np.isnan(decisions[repeats, 0])].T
    return Result(
        float(rejected.mean()),
        None if np.isnan(covered[0]) else float(covered.mean()),
        float((p_values[~np.isnan(p_values)] <= ALPHA).mean())
        if np.isfinite(p_values).any()
        else math.nan,
        1 - len(rejected) / count,
        len(rejected),
    )


def meets_target(job: Job, cell: Cell, result: Result) -> bool:
    """The fixed limits or, outside symmetric data, SciPy's rate plus two Monte Carlo errors."""
    if result.error_rate <= MAX_ERROR_RATE and (result.coverage or 1) >= MIN_COVERAGE:
        return True
    is_symmetric = cell.population in ("normal", "tied", "0/1")
    if is_symmetric and min(cell.setting.sizes) >= job.min_size:
        return False
    worst = max(result.error_rate, 1 - (result.coverage or 1))
    return worst <= result.reference_rate + 2 * result.monte_carlo_error


def format_result(job: Job, cell: Cell, result: Result) -> str:
    text = f"{100 * result.error_rate:.1f}"
    if result.coverage is not None:
        text += f" / {100 * result.coverage:.1f}"
    text = text if meets_target(job, cell, result) else f"**{text}**"
    reference = (
        "none" if math.isnan(result.reference_rate) else f"{100 * result.reference_rate:.1f}"
    )
    return f"{text} ({reference}){'†' if result.refusal_rate > 0.01 else ''}"


def measure_row(job: Job, setting: Setting) -> list[str]:
    cells = [cell for cell in job.list_cells() if cell.setting == setting]
    results = {cell: measure_cell(job, cell) for cell in cells}
    texts = {cell.population: format_result(job, cell, results[cell]) for cell in cells}
    error = max(result.monte_carlo_error for result in results.values())
    row = [", ".join(map(str, setting.sizes)), f"{setting.sd_ratio:g}", f"{100 * error:.1f}"]
    return row + [texts.get(name, "") for name in POPULATIONS]


def print_report(names: Sequence[str] = ()) -> None:
    if unknown := set(names) - {job.name for job in JOBS}:
        sys.exit(f"Unknown jobs: {sorted(unknown)}. Choose from {[job.name for job in JOBS]}.")
    print("Type I errors / coverage (SciPy's type I errors), in %. Bold misses its target.")
    print("† Over 1% of the samples were refused. ± is the Monte Carlo error.\n")
    print(f"| Default (SciPy's) | n | SD ratio | ± | {' | '.join(POPULATIONS)} |")
    print("|---" * (4 + len(POPULATIONS)) + "|")
    for job in (job for job in JOBS if job.name in names or not names):
        title = f"{job.name} (`{job.reference}`)"
        for setting in job.settings:
            print(f"| {' | '.join([title, *measure_row(job, setting)])} |", flush=True)
            title = ""


if __name__ == "__main__":
    print_report(sys.argv[1:])
