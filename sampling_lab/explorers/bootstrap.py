"""Lesson 03: a sample, one resample, and the bootstrap and sampling distributions."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from helpers import Interval, mean, plots, std
from helpers.plots import scales
from helpers.validation import Array, Estimator
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import (
    COUNTS,
    PopulationLike,
    SampleCursor,
    build_estimator_menu,
    build_population_menu,
)
from sampling_lab.explorers.shared.replays import Replay
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.widgets import (
    LiveFigure,
    make_dropdown,
    make_slider,
    make_step_slider,
    memoize_job,
)

PILOT_COUNT = 2_000  # the number of resamples that determine the axis limits
MAX_SIZE = 100
INTERVAL_HEIGHT = 0.755


@dataclass
class ResampleSelection(SampleCursor, panel_plots.EstimateSelection):
    """The indices of the displayed sample and of its displayed resample."""


def bootstrap(
    population: PopulationLike = "kombucha", estimator: Estimator = mean, *, rng: Rng = None
) -> LiveFigure:
    """Compare one sample's bootstrap distribution with the true sampling distribution."""
    populations = build_population_menu(population, rng)
    estimators = build_estimator_menu(estimator)
    state, seed = ResampleSelection(), as_seed(rng)

    @memoize_job
    def compute_estimates(
        population: str, estimator: str, n: int, sample_index: int, count: int
    ) -> Array:
        study = populations[population].build_study(estimators[estimator], n, sample_index)
        return Replay(n, seed).compute_estimates(study, count)

    def draw_frame(
        top: Axes,
        middle: Axes,
        bottom: Axes,
        n: int,
        n_resamples: int,
        population: str,
        estimator: str,
    ) -> str:
        source, function = populations[population], estimators[estimator]
        true_estimates = source.compute_estimates(function, n)
        small_sample_estimates = source.compute_estimates(function, 10)
        count = max(n_resamples, PILOT_COUNT)
        all_estimates = compute_estimates(population, estimator, n, state.sample_index, count)
        estimates = all_estimates[:n_resamples]
        index, sample = (
            state.register_estimates(bottom, estimates),
            source.get_samples(n)[state.sample_index],
        )
        resample_indices, observed = (
            Replay(n, seed).get_indices(index),
            true_estimates[state.sample_index],
        )
        name = panel_plots.get_short_name(function)
        format_value = panel_plots.make_formatter(small_sample_estimates)

        limits = scales.compute_limits(source.get_samples(MAX_SIZE)[state.sample_index], steps=12)
        title = f"A sample of {n} (hollow: left out below)"
        plots.axis(top, title, note=f"{name} {format_value(observed)}", xlim=limits)
        panel_plots.draw_sample(top, sample, resample_indices)
        title = f"Resample {index + 1:,} (repeats are stacked)"
        plots.axis(middle, title, note=f"{name} {format_value(estimates[index])}", xlim=limits)
        heights = panel_plots.compute_stack_heights(sample[resample_indices])
        plots.dots(
            middle, sample[resample_indices], height=heights, size=panel_plots.get_dot_size(n)
        )

        pilot_range = panel_plots.extrapolate_range(all_estimates[:PILOT_COUNT])
        limits = scales.compute_limits(small_sample_estimates, true_estimates, pilot_range, steps=6)
        error_text, true_error_text = (
            format_value(std(estimates)),
            format_value(std(true_estimates)),
        )
        plots.axis(
            bottom,
            "Bootstrap (filled) and true (outline) distributions",
            panel_plots.get_axis_label(function, source.unit),
            note=f"SE {error_text}; true SE {true_error_text}",
            xlim=limits,
        )
        bin_width = scales.compute_estimate_bin_width(true_estimates, limits)
        plots.histogram(bottom, estimates.clip(*limits), "bootstrap", width=bin_width)
        plots.histogram(bottom, true_estimates, width=bin_width, outline=True)
        panel_plots.draw_pointer(bottom, np.clip(estimates[index], *limits))
        interval = Interval(*np.percentile(estimates, [2.5, 97.5]))
        plots.span(bottom, interval, role="sample", height=INTERVAL_HEIGHT)
        panel_plots.label_endpoints(bottom, interval, INTERVAL_HEIGHT, format_value)
        parameter = source.get_parameter_if_defined(function)
        side = 0 if parameter is None else (observed - parameter or 1)
        plots.mark(bottom, observed, "sample", side=side)
        if parameter is not None:
            plots.mark(bottom, parameter, "population", "truth", side=-side)
        return (
            f"This sample of {n} has {name} {format_value(observed)}. Its {n_resamples:,} "
            f"resamples have centre {format_value(mean(estimates))} and standard error "
            f"{error_text}, and their middle 95% (the bar) runs from "
            f"{format_value(interval.low)} to {format_value(interval.high)}. "
            f"The true sampling distribution has centre {format_value(mean(true_estimates))} "
            f"and standard error {true_error_text}."
            f"{panel_plots.describe_overflow(limits, estimates)}"
        )

    controls = {
        "n": make_slider("Sample size", 20, 5, MAX_SIZE),
        "n_resamples": make_step_slider("Number of resamples", PILOT_COUNT, COUNTS[3:]),
        "population": make_dropdown("Population", list(populations)),
        "estimator": make_dropdown("Estimator", list(estimators)),
    }
    return LiveFigure(
        draw_frame,
        controls,
        layout="a;b;c",
        spacing={"height_ratios": [1, 1.1, 2.7]},
        buttons={"New sample": state.advance},
        state=state,
        on_input=state.handle_input,
        input_instructions=panel_plots.SELECT_ESTIMATE_INSTRUCTIONS.format("resample"),
    )
