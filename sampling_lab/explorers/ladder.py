"""Lesson 05: confidence intervals from 100 samples of one population."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from helpers import mean, plots, trials
from helpers.engine.progress import track_progress
from helpers.engine.specs import has_fast_path
from helpers.intervals import Estimate
from helpers.plots import scales
from helpers.validation import Array, Estimator
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import (
    CENTRED_SEED,
    LEVELS,
    SAMPLE_COUNT,
    PopulationLike,
    SampleCursor,
    build_population_menu,
)
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.widgets import LiveFigure, make_dropdown, make_step_slider, memoize_job
from sampling_lab.widgets.input_events import InputEvent, SelectionLock

ROW_COUNT = 100
RESAMPLE_COUNT = 1_000
SIZES = (5, 10, 20, 50, 100)
METHODS = ["basic", "percentile"]
ROW_HEIGHTS = np.linspace(0.985, 0.015, ROW_COUNT)


@dataclass
class IntervalSelection(SampleCursor, SelectionLock):
    """The index of the displayed batch of samples, and the selected row in that batch."""

    row: int = 0

    def select_row(self, event: InputEvent) -> None:
        if not self.accepts(event):
            return
        if event.key:
            self.row = (self.row + (1 if event.key in ("down", "right") else -1)) % ROW_COUNT
        else:
            self.row = int(np.abs(ROW_HEIGHTS - event.height).argmin())


def ladder(
    population: PopulationLike = "exam marks", estimator: Estimator = mean, *, rng: Rng = None
) -> LiveFigure:
    """Show which intervals contain the parameter, and on which side the others miss it."""
    populations = build_population_menu(population, rng, CENTRED_SEED)
    state, seed = IntervalSelection(), as_seed(rng)

    @memoize_job
    def compute_intervals(population: str, n: int, batch_index: int) -> Array:
        """Return the limits, indexed by row, method, confidence level and endpoint."""
        generator, rows = np.random.default_rng([seed, batch_index]), []
        for row in track_progress(range(ROW_COUNT), ROW_COUNT):
            study = populations[population].build_study(estimator, n, batch_index * ROW_COUNT + row)
            estimate = Estimate(study, RESAMPLE_COUNT, generator)
            rows.append(
                [
                    [trials.try_interval(estimate, method, level) for level in LEVELS]
                    for method in METHODS
                ]
            )
        return np.array(rows)

    if has_fast_path(estimator):
        for size in SIZES:
            compute_intervals(next(iter(populations)), size, 0)

    def draw_frame(
        left: Axes, right: Axes, n: int, level: float, method: str, population: str
    ) -> str:
        source, intervals = (
            populations[population],
            compute_intervals(population, n, state.sample_index),
        )
        lows, highs = intervals[:, METHODS.index(method), LEVELS.index(level)].T
        parameter, true_estimates = (
            source.get_parameter(estimator),
            source.compute_estimates(estimator, 20),
        )
        format_value = panel_plots.make_formatter(true_estimates)
        too_low, too_high = trials.find_misses(lows, highs, parameter)
        is_defined = ~np.isnan(lows)  # a sample with no variation has no interval
        is_miss = too_low | too_high
        is_hit = is_defined & ~is_miss
        summary = f"{is_hit.sum()} hit, {too_low.sum()} too low, {too_high.sum()} too high"
        if not is_defined.all():
            summary += f", {(~is_defined).sum()} with none"

        label = scales.truncate_text(panel_plots.get_axis_label(estimator, source.unit), 45)
        endpoints = np.nan_to_num(intervals, nan=parameter)
        limits = scales.compute_limits(true_estimates, endpoints, steps=12)
        plots.axis(left, summary, label, xlim=limits)
        for mask, role, thickness in [(is_hit, "bootstrap", 1.6), (is_miss, "observed", 2.4)]:
            heights = ROW_HEIGHTS[mask]
            plots.segments(left, lows[mask], highs[mask], heights, role, thickness=thickness)
        for ends, mask, shape in [(lows, too_low, "<"), (highs, too_high, ">")]:
            plots.dots(left, ends[mask], "observed", height=ROW_HEIGHTS[mask], shape=shape, size=8)
        plots.mark(left, parameter, role="truth", height=1)

        row = state.row
        sample = source.get_samples(n)[(state.sample_index * ROW_COUNT + row) % SAMPLE_COUNT]
        selected, selected_text, outcome = (lows[row], highs[row]), "no interval", ""
        if is_defined[row]:
            plots.segments(left, *selected, ROW_HEIGHTS[row], "truth", thickness=3.5)
            selected_text = " to ".join(map(format_value, selected))
            outcome = ", which hits" if is_hit[row] else ", which misses"
        limits = source.get_limits_including(sample)
        is_shared = is_defined[row] and panel_plots.shares_axis(estimator, true_estimates, limits)
        if is_shared:
            limits = scales.compute_limits(*limits, *selected, steps=25)
        label = scales.truncate_text(source.unit, 24)
        plots.axis(right, f"Sample {row + 1}", label, note=selected_text, xlim=limits)
        panel_plots.draw_sample(right, sample)
        if is_shared:
            plots.span(right, selected, height=0.75)
            plots.mark(right, parameter, "true value", "truth", height=0.9)

        width_sentence = ""
        if is_defined.any():
            width_sentence = f" Their average width is {format_value(np.nanmean(highs - lows))}."
        return (
            f"{level:.0%} intervals from {ROW_COUNT} samples of {n}, for a true value of "
            f"{format_value(parameter)}: {summary}.{width_sentence} "
            f"Sample {row + 1} gave {selected_text}{outcome}."
        )

    controls = {
        "n": make_step_slider("Sample size", 50, SIZES),
        "level": make_step_slider("Confidence level", 0.95, LEVELS, ".0%"),
        "method": make_dropdown("Method", METHODS),
        "population": make_dropdown("Population", list(populations)),
    }
    return LiveFigure(
        draw_frame,
        controls,
        layout="ab",
        spacing={"width_ratios": [3, 2]},
        buttons={"New samples": state.advance},
        state=state,
        on_input=state.select_row,
        input_panels="a",
        input_instructions=(
            "Point at an interval to see its sample. Click to keep it selected, or use ↑ ↓."
        ),
    )
