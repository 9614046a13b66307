"""Lesson 10: the two-sided p-value as a function of the hypothesised mean."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers import mean, plots, simulation_test
from helpers.plots import scales
from helpers.validation import Array, as_number, as_sample, is_binary
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import SAMPLE_COUNT
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.explorers.significance import format_p_value, make_alpha_slider
from sampling_lab.resources import load
from sampling_lab.widgets import LiveFigure, State, make_slider
from sampling_lab.widgets.input_events import make_drag_handler

P_AXIS_MAX = 1.05


@dataclass
class TestedRange(State):
    """The range of hypothesised means for which the curve is drawn."""

    low: float
    high: float

    def include_values(self, *values: float) -> None:
        self.low, self.high = min(self.low, *values), max(self.high, *values)


@dataclass(frozen=True)
class PValueFunction:
    """The tests of every hypothesised mean, from one simulation.

    The hypothesis only shifts the null distribution, so the same `sorted_errors` (simulated means
    minus the hypothesised mean) serve every test.
    """

    observed: float
    sorted_errors: Array

    def compute_p_values(self, hypotheses: Array) -> Array:
        errors, count = self.sorted_errors, len(self.sorted_errors)
        lower_count = errors.searchsorted(self.observed - hypotheses, "right")
        upper_count = count - errors.searchsorted(self.observed - hypotheses, "left")
        smaller_tail = (np.minimum(lower_count, upper_count) + 1) / (count + 1)
        return np.asarray(np.minimum(1, 2 * smaller_tail))

    def compute_interval(self, alpha: float) -> scales.Limits:
        """Return the range of hypotheses whose p-value exceeds `alpha`."""
        errors = self.sorted_errors
        index = max(0, int(len(errors) * alpha / 2) - 1)
        return self.observed - errors[-1 - index], self.observed - errors[index]


def p_curve(
    sample: ArrayLike | None = None, *, hypothesis: float | None = None, rng: Rng = None
) -> LiveFigure:
    """The two-sided p-value of each hypothesised mean, and the interval that is not rejected."""
    sample = load("exam_sample_2019")["mark"] if sample is None else sample
    values = as_sample(sample)
    if is_binary(values):
        raise ValueError(
            'sample contains only 0s and 1s. Use confidence_interval(sample, method="wilson").'
        )
    axis_label = panel_plots.get_axis_label(mean, getattr(sample, "name", "") or "value")
    observed, resample_count = mean(values), 100_000 if len(values) <= 200 else SAMPLE_COUNT
    test = simulation_test(
        values, mean, null=observed, n_resamples=resample_count, rng=as_seed(rng)
    )
    function = PValueFunction(observed, np.sort(test.null - observed))
    # A histogram of 2,000 quantiles has the same shape and is faster to draw.
    error_quantiles = np.quantile(function.sorted_errors, np.linspace(0.0005, 0.9995, 2_000))
    error_range = np.quantile(function.sorted_errors, [0.002, 0.998])
    if hypothesis is None:
        hypothesis = float(observed + error_range[1] / 2)
    initial = float(as_number(hypothesis, "hypothesis"))
    low, high = scales.compute_limits(observed - error_range, initial, steps=30)
    limits = scales.compute_limits(low + error_quantiles[0], high + error_quantiles[-1], steps=30)
    bin_width = scales.compute_bin_width(error_quantiles, limits)
    format_number, step = (
        panel_plots.make_formatter(error_range),
        scales.round_step((high - low) / 500),
    )
    slider = make_slider(
        "Hypothesised mean", initial, low, high, step, decimals=format_number.decimals
    )
    tested = TestedRange(slider.value, slider.value)

    def draw_null_distribution(ax: Axes, hypothesis: float, p_text: str) -> None:
        null_means, side = hypothesis + error_quantiles, 1 if hypothesis >= observed else -1
        tail = (-np.inf, observed) if np.median(null_means) > observed else (observed, np.inf)
        title, note = "Null distribution (middle 99.9%)", f"tail area × 2: {p_text}"
        plots.axis(ax, title, f"sample {axis_label}", note=note, xlim=limits)
        ax.set_ylim(0, 1.5 * panel_plots.compute_peak_density(error_quantiles, bin_width))
        plots.histogram(ax, null_means, width=bin_width, shade=tail)
        plots.mark(ax, observed, f"observed {format_number(observed)}", side=-side)
        plots.mark(ax, hypothesis, f"H₀: μ = {format_number(hypothesis)}", "truth", side=side)

    def draw_curve(ax: Axes, alpha: float) -> None:
        x_label = f"hypothesised population {axis_label}"
        plots.axis(ax, "p-values so far", x_label, "p-value", xlim=limits, ylim=(0, P_AXIS_MAX))
        plots.curve(ax, limits, [alpha, alpha], "prior", style=":")
        plots.label(ax, limits[0], alpha + 0.06, f"α = {alpha}", "prior", align="left")
        hypotheses = np.linspace(tested.low, tested.high, 200)
        plots.curve(ax, hypotheses, function.compute_p_values(hypotheses), "likelihood")

    def draw(top: Axes, bottom: Axes, hypothesis: float, threshold: float) -> str:
        tested.include_values(hypothesis)
        [p_value] = function.compute_p_values(np.array([hypothesis]))
        draw_null_distribution(top, hypothesis, format_p_value(p_value))
        draw_curve(bottom, threshold)
        plots.dots(bottom, hypothesis, "truth", height=p_value / P_AXIS_MAX, size=9)
        decision = (
            f"H₀: μ = {format_number(hypothesis)} has two-sided {format_p_value(p_value)}, and is "
            f"{'rejected' if p_value <= threshold else 'not rejected'} at α = {threshold}."
        )
        interval = function.compute_interval(threshold)
        if tested.low > interval[0] or tested.high < interval[1]:
            return f"{decision} Move the hypothesis both ways to find where the curve crosses α."
        interval_text = (
            f"{1 - threshold:.0%} interval: "
            f"{format_number(interval[0])} to {format_number(interval[1])}"
        )
        plots.span(bottom, interval, role="sample", height=threshold / P_AXIS_MAX)
        plots.label(bottom, limits[1], 0.93, interval_text, "sample", align="right")
        peak = observed - function.sorted_errors[len(function.sorted_errors) // 2]
        return (
            f"{decision} The curve is highest at {format_number(peak)}, and crosses α at the ends "
            f"of the {interval_text}."
        )

    return LiveFigure(
        draw,
        {"hypothesis": slider, "threshold": make_alpha_slider()},
        layout="a;b",
        spacing={"left": 0.07, "hspace": 0.5, "height_ratios": (2, 3)},
        buttons={"Whole curve": lambda: tested.include_values(low, high)},
        state=tested,
        on_input=make_drag_handler(slider),
        input_instructions="Drag the hypothesis in the picture, or use its slider.",
    )
