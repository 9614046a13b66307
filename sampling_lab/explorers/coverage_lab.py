"""Lesson 08: the coverage of six interval methods on the same samples."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from helpers import mean, plots, trials
from helpers.engine.populations import Estimand
from helpers.engine.specs import get_estimator_name, has_fast_path
from helpers.plots import marks, scales
from helpers.trials import GENERAL_METHODS as METHODS
from helpers.validation import Array, Estimator, as_number
from sampling_lab.explorers.coverage_run import (
    CONFIDENCE_LEVELS,
    CoverageRun,
    compute_fingerprint,
    format_duration,
)
from sampling_lab.explorers.shared.populations import (
    PopulationLike,
    build_estimator_menu,
    build_population_menu,
)
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.widgets import State, make_checkbox, make_dropdown, make_step_slider
from sampling_lab.widgets.figure import LiveFigure, PartialFrame
from sampling_lab.widgets.jobs import Unfinished, is_prefetching

SAMPLE_COUNT = 2_000
SAMPLE_SIZES = (5, 10, 15, 20, 30, 50, 100, 200)
DEFAULT_SAMPLE_SIZE, DEFAULT_LEVEL = 10, 0.95
# A prefetched frame shows at least this many samples. With fewer, no error bar is drawn.
MIN_PREVIEW_COUNT = 20
# Seconds of simulation before a control's new frame, each later frame, and a prefetched frame.
FIRST_SLICE_SECONDS, SLICE_SECONDS, PREFETCH_SLICE_SECONDS = 0.002, 0.1, 0.01
_ABSOLUTE_VALUE_FORMATTER = FuncFormatter(lambda value, _: f"{abs(value):g}")

type ScoreTable = dict[str, Array]


@dataclass
class RunCounter(State):
    """Changes when a run finishes, which invalidates the prefetched previews of that run."""

    finished_count: int = 0


def coverage_lab(
    population: PopulationLike = "exponential",
    estimator: Estimator = mean,
    *,
    truth: float | None = None,
    rng: Rng = None,
) -> LiveFigure:
    """Coverage, misses on each side and width, filling in as the simulation runs.

    `truth` is the true value for this `population` and `estimator`, if you know it.
    """
    populations = build_population_menu(population, rng)
    estimators = build_estimator_menu(estimator)
    initial_names = next(iter(populations)), next(iter(estimators))
    stated_truths = {} if truth is None else {initial_names: as_number(truth, "truth")}
    seed, counter, finished_count = as_seed(rng), RunCounter(), 0
    displayed: tuple[CoverageRun, float] | None = None  # the run and the level

    @lru_cache
    def get_estimand(population: str, estimator: str) -> Estimand:
        return Estimand(populations[population].given, estimators[estimator])

    @lru_cache
    def get_truth(population: str, estimator: str, _fingerprint: bytes) -> float:
        if (population, estimator) in stated_truths:
            return stated_truths[population, estimator]
        if estimators[estimator] is max:  # infinite for an unbounded model: every interval is low
            return float(populations[population].source.ends()[1])
        return get_estimand(population, estimator).compute_truth()

    @lru_cache(maxsize=24)
    def get_run(
        population: str,
        estimator: str,
        _fingerprint: bytes,
        n: int,
        methods: tuple[str, ...],
    ) -> CoverageRun:
        return CoverageRun(get_estimand(population, estimator), n, methods, SAMPLE_COUNT, seed)

    def get_fingerprint(population: str, estimator: str, n: int) -> bytes:
        if has_fast_path(estimators[estimator]):
            return b""
        return compute_fingerprint(get_estimand(population, estimator), n)

    def advance_run(run: CoverageRun, level: float) -> None:
        nonlocal displayed, finished_count
        if not run.is_finished:
            if not is_prefetching():
                run.advance(SLICE_SECONDS if (run, level) == displayed else FIRST_SLICE_SECONDS)
            elif run.completed_count < MIN_PREVIEW_COUNT:
                run.advance(PREFETCH_SLICE_SECONDS)
                if run.completed_count < MIN_PREVIEW_COUNT:
                    raise Unfinished(run.completed_count / SAMPLE_COUNT)
            finished_count += run.is_finished
        if not is_prefetching():
            displayed, counter.finished_count = (run, level), finished_count

    def draw(
        left: Axes,
        middle: Axes,
        right: Axes,
        n: int,
        level: float,
        population: str,
        estimator: str,
        **is_selected: bool,
    ) -> str | PartialFrame:
        methods = tuple(method for method in METHODS if is_selected[method])
        if not methods:
            raise ValueError("Tick at least one method.")
        key = population, estimator, get_fingerprint(population, estimator, n)
        true_value, run = get_truth(*key), get_run(*key, n, methods)
        advance_run(run, level)
        intervals = run.get_intervals(level)
        table = trials.score_intervals(intervals, true_value) if len(intervals) else None
        _draw_panels((left, middle, right), table, methods, level, len(intervals))
        description = (
            f"Coverage of {level:.0%} intervals for the "
            f"{get_estimator_name(estimators[estimator])}, "
            f"in {len(intervals):,} of {SAMPLE_COUNT:,} "
            f"samples of {n} from {population}{_describe_scores(table, methods)}."
        )
        if len(intervals) == SAMPLE_COUNT:
            return description
        duration = format_duration(run.estimate_remaining_seconds())
        time_text = f"{'About' if len(intervals) else 'At least'} {duration} of simulation left."
        return PartialFrame(f"{description} {time_text}", len(intervals) / SAMPLE_COUNT)

    # Bootstrap-t resamples every resample, which is too slow for a user-defined estimator.
    is_built_in = has_fast_path(estimator)
    initial_methods = tuple(m for m in METHODS if m != "bootstrap-t" or is_built_in)
    if is_built_in:
        get_run(*initial_names, b"", DEFAULT_SAMPLE_SIZE, initial_methods).finish()
    controls = {
        "n": make_step_slider("Sample size", DEFAULT_SAMPLE_SIZE, SAMPLE_SIZES),
        "level": make_step_slider("Confidence level", DEFAULT_LEVEL, CONFIDENCE_LEVELS, ".0%"),
        "population": make_dropdown("Population", list(populations)),
        "estimator": make_dropdown("Estimator", list(estimators)),
        **{method: make_checkbox(method, method in initial_methods) for method in METHODS},
    }
    spacing = {"left": 0.14, "bottom": 0.13, "wspace": 0.14, "width_ratios": [1.25, 1.25, 0.8]}
    return LiveFigure(
        draw,
        controls,
        layout="abc",
        height=4.4,
        spacing=spacing,
        state=counter,
        prefetch=is_built_in,
    )


def _describe_scores(table: ScoreTable | None, methods: tuple[str, ...]) -> str:
    if table is None:
        return ""
    return ": " + "; ".join(
        f"{method} {np.round(100 * coverage, 1)}%"
        + (f" (no interval for {failure_rate:.1%})" if failure_rate else "")
        for method, coverage, failure_rate in zip(
            methods, table["coverage"], table["failed"], strict=True
        )
    )


def _draw_panels(
    panels: tuple[Axes, Axes, Axes],
    table: ScoreTable | None,
    methods: tuple[str, ...],
    level: float,
    sample_count: int,
) -> None:
    """Draw the scores in `table`, or only the labels and the targets if it is None."""
    left, middle, right = panels
    heights = 1 - (np.array([METHODS.index(method) for method in methods]) + 0.6) / 6.2
    plots.axis(left, "Coverage", "% (± 2 Monte Carlo errors)", xlim=(70, 100))
    plots.axis(middle, "Misses", "← % too low     % too high →", xlim=(-25, 25))
    plots.axis(right, "Width", "median")
    middle.xaxis.set_major_formatter(_ABSOLUTE_VALUE_FORMATTER)
    right.xaxis.set_visible(table is not None)
    plots.mark(left, 100 * level, role="truth", height=1)
    for sign in (-1, 1):
        plots.mark(middle, sign * 50 * (1 - level), role="truth", height=1)
    for method, height in zip(methods, heights, strict=True):
        marks.text(left, -0.02, height, method, left.transAxes, ha="right", va="center")
    if table is None:
        plots.label(middle, 0, 0.5, "computing the first sample…")
        return
    _draw_coverage(left, table, heights, level, has_error_bars=sample_count >= MIN_PREVIEW_COUNT)
    _draw_misses(middle, table, heights)
    _draw_widths(right, table, heights)


def _draw_coverage(
    ax: Axes, table: ScoreTable, heights: Array, level: float, has_error_bars: bool
) -> None:
    percentages = np.round(100 * table["coverage"], 1)
    margins = 200 * table["mc_error"] * has_error_bars
    lows, highs = (percentages - margins).clip(0), (percentages + margins).clip(0, 100)
    axis_min = next(limit for limit in (70, 40, 0) if lows.min() >= limit)
    plots.axis(ax, x=ax.get_xlabel(), xlim=(axis_min, 100))
    plots.segments(ax, lows, highs, heights, thickness=3)
    plots.dots(ax, percentages, height=heights, size=9)
    for height, percentage in zip(heights, percentages, strict=True):
        # The label extends away from the dashed line at `level`, unless it would leave the panel.
        align: marks.Alignment = "left" if 100 * level < percentage < 99 else "right"
        plots.label(ax, percentage, height + 0.06, f"{percentage:.1f}", "sample", align=align)


def _draw_misses(ax: Axes, table: ScoreTable, heights: Array) -> None:
    too_low, too_high = 100 * table["too_low"], 100 * table["too_high"]
    axis_max = next(limit for limit in (25, 50, 100) if max(*too_low, *too_high) <= limit)
    plots.axis(ax, x=ax.get_xlabel(), xlim=(-axis_max, axis_max))
    for sign, percentages, role in [(-1, too_low, "observed"), (1, too_high, "likelihood")]:
        plots.segments(ax, 0 * percentages, sign * percentages, heights, role, thickness=11)
        for height, percentage in zip(heights, percentages, strict=True):
            plots.label(ax, sign * 0.68 * axis_max, height + 0.06, f"{percentage:.1f}", role)


def _draw_widths(ax: Axes, table: ScoreTable, heights: Array) -> None:
    widths = np.nan_to_num(table["width"])
    axis_max = scales.round_step(widths.max() or 1)
    plots.axis(ax, x=ax.get_xlabel(), xlim=(0, axis_max))
    plots.segments(ax, 0 * widths, widths, heights, "population", thickness=11)
    for height, width in zip(heights, table["width"], strict=True):
        label = "none" if np.isnan(width) else scales.NumberFormatter(5 * width)(width)
        plots.label(ax, 0, height + 0.06, label, "population", align="left")
