"""Lesson 11: the exact coverage of intervals for a proportion, summed over every possible count."""

from contextlib import suppress

import numpy as np
import scipy
from matplotlib.axes import Axes

from helpers import confidence_interval, mean, plots
from helpers.engine.progress import track_progress
from helpers.validation import Array, EstimationError
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.widgets import LiveFigure, make_dropdown, make_step_slider, memoize_job

SAMPLE_SIZES = (10, 15, 20, 30, 40, 50, 75, 100, 200)
PROPORTION_GRID = np.linspace(0.001, 0.999, 500)
COVERAGE_AXIS_MAX = 102
METHOD_LABELS = {
    "bca": "BCa",
    "percentile": "Percentile",
    "basic": "Basic",
    "bootstrap-t": "Bootstrap-t",
    "z": "z",
    "t": "t",
}


def proportion_coverage(*, rng: Rng = None) -> LiveFigure:
    """The coverage of 95% intervals at every true proportion: Wilson's beside another method's.

    A sample for which the method gives no interval counts as a miss.
    """
    seed = as_seed(rng)
    get_intervals = memoize_job(lambda method, n: _compute_intervals(method, n, seed))
    get_curve = memoize_job(
        lambda method, n: _compute_coverage(get_intervals(method, n), PROPORTION_GRID)
    )

    def draw_method(ax: Axes, method: str, label: str, n: int, truth: float) -> str:
        [coverage] = _compute_coverage(get_intervals(method, n), np.array([truth]))
        note, ylim = f"{coverage:.1%} at {truth:.2f}", (0, COVERAGE_AXIS_MAX)
        plots.axis(ax, label, "true proportion", "coverage (%)", note=note, xlim=(0, 1), ylim=ylim)
        plots.curve(ax, PROPORTION_GRID, 100 * get_curve(method, n), "simulated")
        plots.curve(ax, [0, 1], [95, 95], style="--")
        plots.dots(ax, truth, "observed", height=100 * coverage / COVERAGE_AXIS_MAX, size=9)
        return f"{label} covers {coverage:.1%}"

    def draw(left: Axes, right: Axes, n: int, truth: float, method: str) -> str:
        method_text = draw_method(left, method, METHOD_LABELS[method], n, truth)
        wilson_text = draw_method(right, "wilson", "Wilson", n, truth)
        plots.label(right, 0.5, 0.72, "dashed: confidence level, 95%")
        has_failed = np.isnan(get_intervals(method, n)[:, 0])
        [failure_rate] = has_failed @ _compute_count_probabilities(n, np.array([truth]))
        failure_text = (
            f" {METHOD_LABELS[method]} gives no interval for {failure_rate:.1%} of samples. "
            "Those count as misses."
        )
        return (
            f"With samples of {n} and a true proportion of {truth:.2f}, {method_text} and "
            f"{wilson_text}.{failure_text if round(failure_rate, 3) else ''}"
        )

    controls = {
        "n": make_step_slider("Sample size", 30, SAMPLE_SIZES),
        "truth": make_step_slider("True proportion", 0.05, [k / 100 for k in range(1, 100)], ".2f"),
        "method": make_dropdown("Method", [(label, key) for key, label in METHOD_LABELS.items()]),
    }
    spacing = {"left": 0.075, "bottom": 0.13, "top": 0.92, "wspace": 0.2}
    return LiveFigure(draw, controls, layout="ab", height=4, spacing=spacing)


def _compute_intervals(method: str, n: int, seed: int) -> Array:
    """Return a row of limits for each success count from 0 to `n`; NaN where `method` fails."""
    intervals = np.full((n + 1, 2), np.nan)
    for success_count in track_progress(range(n // 2 + 1), n // 2 + 1):
        with suppress(EstimationError):
            sample = np.arange(n) < success_count
            low, high = confidence_interval(sample, mean, method=method, rng=seed)
            intervals[n - success_count] = 1 - high, 1 - low  # the same sample, 0s and 1s swapped
            intervals[success_count] = low, high
    return intervals.round(12)


def _compute_count_probabilities(n: int, proportions: Array) -> Array:
    """Return the binomial probability of each success count (rows) at each proportion (columns)."""
    return np.asarray(scipy.stats.binom.pmf(np.arange(n + 1)[:, None], n, proportions))


def _compute_coverage(intervals: Array, proportions: Array) -> Array:
    is_covered = (intervals[:, :1] <= proportions) & (proportions <= intervals[:, 1:])
    probabilities = _compute_count_probabilities(len(intervals) - 1, proportions)
    return np.asarray((is_covered * probabilities).sum(axis=0))
