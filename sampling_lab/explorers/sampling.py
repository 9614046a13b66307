"""Lesson 02: a population, one sample and the sampling distribution, on one axis."""

import numpy as np
import scipy
from matplotlib.axes import Axes

from helpers import mean, plots, std
from helpers.plots import scales
from helpers.validation import Estimator, format_count
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import (
    CENTRED_SEED,
    COUNTS,
    MAX_SAMPLE_SIZE,
    SAMPLE_COUNT,
    PopulationLike,
    build_estimator_menu,
    build_population_menu,
)
from sampling_lab.explorers.shared.seeds import Rng
from sampling_lab.widgets import (
    LiveFigure,
    make_checkbox,
    make_dropdown,
    make_slider,
    make_step_slider,
)

INITIAL_SIZE = 10


def sampling(
    population: PopulationLike = "exam marks", estimator: Estimator = mean, *, rng: Rng = None
) -> LiveFigure:
    """Show how a sampling distribution depends on the sample size and the number of samples."""
    populations = build_population_menu(population, rng, CENTRED_SEED)
    estimators, selection = build_estimator_menu(estimator), panel_plots.EstimateSelection()

    def draw_frame(
        top: Axes,
        middle: Axes,
        bottom: Axes,
        n: int,
        n_samples: int,
        population: str,
        estimator: str,
        normal: bool,
        zoom: bool,
    ) -> str:
        source, function = populations[population], estimators[estimator]
        all_estimates = source.compute_estimates(function, n)
        initial_estimates = source.compute_estimates(function, INITIAL_SIZE)
        name, format_value = (
            panel_plots.get_short_name(function),
            panel_plots.make_formatter(initial_estimates),
        )
        estimates = all_estimates[:n_samples]
        index = selection.register_estimates(bottom, estimates)
        sample, estimate = source.get_samples(n)[index], estimates[index]
        limits = source.get_limits_including(sample)
        is_shared = panel_plots.shares_axis(function, all_estimates, limits)
        parameter = source.get_parameter_if_defined(function)

        parameter_text = "" if parameter is None else f"{name} {format_value(parameter)}"
        panel_plots.draw_population(top, source, limits, parameter_text)
        title = f"Sample {index + 1:,}, of {n} values"
        plots.axis(middle, title, note=f"{name} {format_value(estimate)}", xlim=limits)
        panel_plots.draw_sample(middle, sample)
        if is_shared:
            plots.mark(middle, estimate)

        if zoom or not is_shared:
            limits = scales.compute_limits(
                all_estimates,
                all_estimates if zoom else initial_estimates,
                estimates[0] if parameter is None else parameter,
                steps=5,
            )
        centre, standard_error = mean(estimates), std(estimates) if n_samples > 1 else 0.0
        summary = f"centre {format_value(centre)}"
        if n_samples > 1:
            # Without this margin, Monte Carlo error in the centre could be mistaken for bias.
            margin = 3 * all_estimates.std() / n_samples**0.5
            summary += f" ± {format_value(margin)}, standard error {format_value(standard_error)}"
        title = f"Sampling distribution, from {format_count(n_samples, 'sample')}"
        label = panel_plots.get_axis_label(function, source.unit)
        plots.axis(bottom, title, label, note=summary, xlim=limits)
        bin_width = scales.compute_estimate_bin_width(all_estimates, limits)
        plots.histogram(bottom, estimates, width=bin_width)
        if parameter is not None:
            for ax in (top, bottom) if is_shared else (bottom,):
                plots.mark(ax, parameter, role="truth")
        panel_plots.draw_pointer(bottom, estimate)
        if normal and standard_error:
            x = np.linspace(*np.clip(centre + standard_error * np.array([-4, 4]), *limits))
            plots.curve(bottom, x, scipy.stats.norm.pdf(x, centre, standard_error))

        caption = (
            f"The {name} in {format_count(n_samples, 'sample')} of {n} from {population}: "
            f"{summary}. The sample shown has {name} {format_value(estimate)} (the triangle)."
        )
        if parameter_text:
            caption += f" The population has {parameter_text} (the dashed line)."
        return caption

    controls = {
        "n": make_slider("Sample size", INITIAL_SIZE, 2, MAX_SAMPLE_SIZE),
        "n_samples": make_step_slider("Number of samples", SAMPLE_COUNT, COUNTS),
        "population": make_dropdown("Population", list(populations)),
        "estimator": make_dropdown("Estimator", list(estimators)),
        "normal": make_checkbox("Normal curve"),
        "zoom": make_checkbox("Zoom in"),
    }
    return LiveFigure(
        draw_frame,
        controls,
        layout="a;b;c",
        spacing={"height_ratios": [1.3, 1, 2]},
        state=selection,
        on_input=selection.handle_input,
        input_instructions=panel_plots.SELECT_ESTIMATE_INSTRUCTIONS.format("sample"),
    )
