"""Lesson 10: type I error, type II error and power, in a one-sided test for a lower mean."""

import numpy as np
import scipy
from matplotlib.axes import Axes

from helpers import mean, plots, std
from helpers.plots import scales
from helpers.validation import Array, has_variation
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import PopulationLike, SampleCursor, get_population
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.explorers.significance import make_alpha_slider
from sampling_lab.resources import load
from sampling_lab.widgets import LiveFigure, make_slider

STUDY_COUNT = 100
MIN_SAMPLE_SIZE, MAX_SAMPLE_SIZE = 20, 600


def two_errors(population: PopulationLike = "exam marks", *, rng: Rng = None) -> LiveFigure:
    """Both errors of a test against this population, taking sample means to be normal.

    For the exam marks, the true difference starts at the change from 2018 to 2019.
    """
    source, cursor, seed = get_population(population), SampleCursor(), as_seed(rng)
    if not has_variation(source.values):
        raise ValueError(
            f"Every value in population is the same ({source.values[0]:g}), so a test has no "
            "error rates."
        )
    null_mean, sd, normal = source.get_parameter(mean), source.get_parameter(std), scipy.stats.norm
    is_exam = isinstance(population, str) and population == "exam marks"
    initial_drop = null_mean - load("exam_marks_2019")["mark"].mean() if is_exam else sd / 9
    step = scales.round_step(sd / 2_000)
    max_drop = step * round(0.45 * sd / step)
    normal_quantiles = normal.ppf((np.arange(2_000) + 0.5) / 2_000)
    widest_means = null_mean + normal_quantiles * sd / MIN_SAMPLE_SIZE**0.5
    limits = scales.compute_limits(widest_means, widest_means - max_drop, steps=30)
    format_number, axis_label = (
        scales.NumberFormatter(sd),
        panel_plots.get_axis_label(mean, source.unit),
    )

    def draw_sample_means(
        ax: Axes, centre: float, standard_error: float, critical_value: float, is_null_true: bool
    ) -> None:
        """Draw a sampling distribution, shaded where the test's decision is an error."""
        error_region = (-np.inf, critical_value) if is_null_true else (critical_value, np.inf)
        ax.set_ylim(0, 1.5 * normal.pdf(0, scale=standard_error))
        sample_means = centre + standard_error * normal_quantiles
        plots.histogram(ax, sample_means, width=standard_error / 6, shade=error_region)
        plots.mark(ax, centre, role="truth", height=0.62)
        plots.mark(ax, critical_value, "← reject H₀", side=-1)

    def draw(
        top: Axes, middle: Axes, bottom: Axes, n: int, difference: float, threshold: float
    ) -> str:
        standard_error, true_mean = sd / n**0.5, null_mean + difference
        critical_value = normal.ppf(threshold, null_mean, standard_error)
        power = normal.cdf(critical_value, true_mean, standard_error)
        is_null_true, type_i_text = difference > -step / 2, f"type I error {threshold:.0%}"
        type_ii_text = f"type II error {1 - power:.1%}, power {power:.1%}"

        title = f"If H₀ is true: μ = {format_number(null_mean)}"
        plots.axis(top, title, note=type_i_text, xlim=limits)
        draw_sample_means(top, null_mean, standard_error, critical_value, True)
        change = "the same" if is_null_true else f"{format_number(-difference)} lower"
        title = f"The truth: μ is {change}"
        note = type_i_text if is_null_true else type_ii_text
        plots.axis(middle, title, f"sample {axis_label}", note=note, xlim=limits)
        draw_sample_means(middle, true_mean, standard_error, critical_value, is_null_true)

        generator = np.random.default_rng([seed, cursor.sample_index])
        study_means = generator.normal(true_mean, standard_error, STUDY_COUNT)
        p_values = normal.cdf(study_means, null_mean, standard_error)
        _draw_p_values(bottom, p_values, threshold)
        rates = type_i_text if is_null_true else f"{type_i_text}, {type_ii_text}"
        return (
            f"Samples of {n} reject H₀ when their mean is below the critical value "
            f"{format_number(critical_value)}. With a true difference of "
            f"{format_number(difference)}: {rates}. Of {STUDY_COUNT} studies, "
            f"{np.sum(p_values <= threshold)} reject H₀, and {np.sum(p_values > 0.5)} have a "
            "p-value above 0.5."
        )

    initial_difference = -step * round(initial_drop / step)
    slider = make_slider(
        "True difference", initial_difference, -max_drop, 0, step, decimals=format_number.decimals
    )
    controls = {
        "n": make_slider("Sample size", 50, MIN_SAMPLE_SIZE, MAX_SAMPLE_SIZE, 10),
        "difference": slider,
        "threshold": make_alpha_slider(),
    }
    return LiveFigure(
        draw,
        controls,
        layout="a;b;c",
        spacing={"hspace": 0.95, "height_ratios": (3, 3, 2)},
        buttons={"New studies": cursor.advance},
        state=cursor,
    )


def _draw_p_values(ax: Axes, p_values: Array, alpha: float) -> None:
    is_rejected, heights = p_values <= alpha, plots.strip_heights(len(p_values), 0.1, 0.9)
    note = f"{is_rejected.sum()} reject H₀ (filled dots)"
    plots.axis(ax, f"{len(p_values)} simulated studies", "p-value", note=note, xlim=(0, 1))
    plots.dots(ax, p_values[is_rejected], "observed", height=heights[is_rejected])
    plots.dots(ax, p_values[~is_rejected], height=heights[~is_rejected], size=5, hollow=True)
    plots.mark(ax, alpha, height=1)
