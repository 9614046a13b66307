"""Lesson 05: centre, mirror and shift the simulated estimates, and test a hypothesis with them."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers import bayes, mean, plots, sampling_distribution
from helpers.engine.contracts import as_study
from helpers.engine.rowwise import quantile
from helpers.intervals import Interval
from helpers.plots import scales
from helpers.validation import Array, Estimator, as_sample
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import LEVELS, PopulationLike
from sampling_lab.explorers.shared.reference_population import (
    ReferencePopulation,
    list_sizes_around,
)
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.widgets import (
    LiveFigure,
    make_dropdown,
    make_slider,
    make_step_slider,
    memoize_job,
)
from sampling_lab.widgets.controls import set_control
from sampling_lab.widgets.input_events import make_drag_handler

ERROR_COUNTS = (100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000)
REFERENCE_SOURCE, BOOTSTRAP_SOURCE = "earlier population", "bootstrap"


def reverse_shift(
    sample: ArrayLike,
    population: PopulationLike | None = None,
    estimator: Estimator = mean,
    *,
    rng: Rng = None,
) -> LiveFigure:
    """Show a reverse-shifted interval, with errors from `population` or from the bootstrap."""
    sample_size, name = len(as_sample(sample)), panel_plots.get_short_name(estimator)
    observed, sizes = as_study(sample, estimator).estimate, list_sizes_around(sample_size)
    seed, reference, sources = as_seed(rng), None, [BOOTSTRAP_SOURCE]
    if population is not None:
        reference = ReferencePopulation(population, estimator, sizes, seed)
        sources.insert(0, REFERENCE_SOURCE)
    axis_label = panel_plots.get_axis_label(estimator, panel_plots.get_series_name(sample))

    @memoize_job
    def simulate_errors(source: str, n: int) -> Array:
        """Return simulated estimates minus the parameter of the population that they came from."""
        if reference and source == REFERENCE_SOURCE:
            return reference.simulate_estimates(n, ERROR_COUNTS[-1]) - reference.parameter
        estimates = sampling_distribution(  # this is the bootstrap if n == sample_size
            sample, estimator, n, n_samples=ERROR_COUNTS[-1], replace=True, rng=seed
        )
        return estimates - observed

    def compute_interval(source: str, n: int, count: int, level: float) -> Interval:
        errors = simulate_errors(source, n)[:count]
        shifted = np.sort(bayes.reverse_shift(errors, center=0, observed=observed))
        return Interval(quantile(shifted, (1 - level) / 2), quantile(shifted, (1 + level) / 2))

    widest_errors = simulate_errors(sources[0], sizes[0])
    format_value = panel_plots.make_formatter(widest_errors)
    initial_hypothesis = reference.parameter if reference else observed + float(widest_errors.std())
    low, high = scales.compute_limits(
        observed - np.quantile(widest_errors, [0.005, 0.995]), initial_hypothesis, steps=20
    )
    step = scales.round_step((high - low) / 200)
    tolerance = 1e-9 * (high - low)
    if reference and reference.is_fast:
        for size in sizes:
            simulate_errors(REFERENCE_SOURCE, size)

    def draw_frame(
        centre_panel: Axes,
        mirror_panel: Axes,
        shift_panel: Axes,
        test_panel: Axes,
        hypothesis: float,
        n: int,
        n_resamples: int,
        level: float,
        source: str = BOOTSTRAP_SOURCE,
    ) -> str:
        all_errors = simulate_errors(source, n)
        errors = all_errors[:n_resamples]
        interval = compute_interval(source, n, n_resamples, level)
        observed_error = observed - hypothesis
        tail, area = _find_smaller_tail(errors, observed_error, tolerance)
        max_error = scales.compute_limits(0, np.abs(all_errors), np.abs(widest_errors), steps=6)[1]
        error_limits = (-max_error, max_error)
        limits = scales.compute_limits(low - max_error, high + max_error, steps=20)
        width = scales.compute_bin_width(all_errors, error_limits, 110)

        def draw_errors(ax: Axes, sign: int, offset: float, role: str) -> None:
            """Draw `offset + sign * errors`, highlighting the same samples in every panel."""
            start, end = sorted(offset + sign * tail)
            plots.histogram(ax, offset + sign * errors, role, width=width, shade=(start, end))

        role = "simulated" if source == REFERENCE_SOURCE else "bootstrap"
        plots.axis(centre_panel, "1  Centre on zero", xlim=error_limits)
        draw_errors(centre_panel, 1, 0, role)
        plots.axis(mirror_panel, "2  Mirror", xlim=error_limits)
        draw_errors(mirror_panel, -1, 0, role)

        ends = f"{format_value(interval.low)} to {format_value(interval.high)}"
        title = f"3  Shift to the observed {format_value(observed)}"
        plots.axis(shift_panel, title, note=f"{level:.0%} interval: {ends}", xlim=limits)
        draw_errors(shift_panel, -1, observed, "posterior")
        plots.span(shift_panel, interval, role="posterior", height=0.86)
        plots.mark(shift_panel, hypothesis, role="truth")

        title = f"As a test: if the population {name} were {format_value(hypothesis)}"
        plots.axis(test_panel, title, axis_label, note=f"tail area {area:.1%}", xlim=limits)
        draw_errors(test_panel, 1, hypothesis, role)
        side = observed_error or 1
        plots.mark(test_panel, observed, "observed", side=side)
        plots.mark(test_panel, hypothesis, "hypothesis", "truth", side=-side)

        relation = "inside" if hypothesis in interval else "outside"
        if format_value(hypothesis) in map(format_value, interval):
            relation = "on the end of"
        return (
            f"With samples of {n}, the {level:.0%} interval is {ends}. The hypothesis "
            f"{format_value(hypothesis)} lies {relation} it: its tail area is {area:.1%}, and the "
            f"interval leaves {(1 - level) / 2:.1%} on each side."
        )

    slider = make_slider(
        f"Hypothesised {name}", initial_hypothesis, low, high, step, decimals=format_value.decimals
    )

    def move_to_nearest_limit() -> None:
        """Move the slider to the nearer end of the interval, as displayed."""
        values = figure.values
        source = values.get("source", BOOTSTRAP_SOURCE)
        interval = compute_interval(source, values["n"], values["n_resamples"], values["level"])
        limit = min(interval, key=lambda end: abs(end - slider.value))
        rounded = round(limit, format_value.decimals)
        set_control(slider, "hypothesis", min(max(rounded, slider.min), slider.max))

    controls = {
        "hypothesis": slider,
        "n": make_step_slider("Sample size", sample_size, sizes),
        "n_resamples": make_step_slider("Number of resamples", 10_000, ERROR_COUNTS),
        "level": make_step_slider("Confidence level", 0.95, LEVELS, ".0%"),
    }
    if reference:
        controls["source"] = make_dropdown("Errors from", sources)
    figure = LiveFigure(
        draw_frame,
        controls,
        layout="ab;cc;dd",
        buttons={"To the limit": move_to_nearest_limit},
        on_input=make_drag_handler(slider),
        input_panels="cd",
        input_instructions="Drag the hypothesis in the two lower panels, or use its slider.",
    )
    return figure


def _find_smaller_tail(errors: Array, cutoff: float, tolerance: float) -> tuple[Array, float]:
    """Return the bounds and the area of the smaller tail of `errors` at or beyond `cutoff`."""
    lower_area = float(np.mean(errors <= cutoff + tolerance))
    upper_area = float(np.mean(errors >= cutoff - tolerance))
    if lower_area <= upper_area:
        return np.array([-np.inf, cutoff]), lower_area
    return np.array([cutoff, np.inf]), upper_area
