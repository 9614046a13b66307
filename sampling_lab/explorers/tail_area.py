"""Lesson 02: move a cut-off through a sampling distribution and read the tail area."""

import numpy as np
from matplotlib.axes import Axes

from helpers import mean, plots
from helpers.plots import scales
from helpers.validation import Estimator, as_number
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import (
    MAX_SAMPLE_SIZE,
    SAMPLE_COUNT,
    PopulationLike,
    get_population,
)
from sampling_lab.explorers.shared.seeds import Rng
from sampling_lab.widgets import LiveFigure, make_dropdown, make_slider
from sampling_lab.widgets.input_events import make_drag_handler

MIN_SAMPLE_SIZE = 20
LOWER_TAIL, UPPER_TAIL = "at or below", "at or above"


def tail_area(
    population: PopulationLike = "exam marks",
    estimator: Estimator = mean,
    *,
    cutoff: float | None = None,
    rng: Rng = None,
) -> LiveFigure:
    """Show the proportion of estimates at or beyond a cut-off."""
    source, name = get_population(population, rng), panel_plots.get_short_name(estimator)
    widest_estimates = source.compute_estimates(estimator, MIN_SAMPLE_SIZE)
    initial_cutoff = (
        float(np.quantile(widest_estimates, 0.25))
        if cutoff is None
        else as_number(cutoff, "cutoff")
    )
    low, high = scales.compute_limits(widest_estimates, initial_cutoff, steps=12)
    step, format_value = (
        scales.round_step((high - low) / 600),
        panel_plots.make_formatter(widest_estimates),
    )

    def draw_frame(ax: Axes, cutoff: float, n: int, tail: str) -> str:
        estimates, tolerance = source.compute_estimates(estimator, n), step * 1e-6
        if tail == LOWER_TAIL:
            bounds = (-np.inf, cutoff + tolerance)
        else:
            bounds = (cutoff - tolerance, np.inf)
        count = int(((estimates >= bounds[0]) & (estimates <= bounds[1])).sum())
        # Two decimals near 0% and 100%, where one decimal would round a non-empty tail away.
        decimals = 2 if 0 < min(count, SAMPLE_COUNT - count) < SAMPLE_COUNT / 1_000 else 1
        area_text = f"{count / SAMPLE_COUNT:.{decimals}%}"
        plots.axis(
            ax,
            f"Estimates from {SAMPLE_COUNT:,} samples of {n}",
            panel_plots.get_axis_label(estimator, source.unit),
            note=f"tail area {area_text}",
            xlim=scales.compute_limits(low, high, estimates, steps=12),
        )
        plots.histogram(ax, estimates, shade=bounds)
        plots.mark(ax, cutoff, f"cut-off {format_value(cutoff)}")
        return (
            f"In {count:,} of {SAMPLE_COUNT:,} samples of {n}, the {name} is {tail} "
            f"{format_value(cutoff)}: a tail area of {area_text}."
        )

    controls = {
        "cutoff": make_slider(
            "Cut-off", initial_cutoff, low, high, step, decimals=format_value.decimals
        ),
        "n": make_slider("Sample size", 50, MIN_SAMPLE_SIZE, MAX_SAMPLE_SIZE),
        "tail": make_dropdown("Tail", [LOWER_TAIL, UPPER_TAIL]),
    }
    return LiveFigure(
        draw_frame,
        controls,
        height=3.8,
        spacing={"top": 0.92, "bottom": 0.15},
        on_input=make_drag_handler(controls["cutoff"]),
        input_instructions="Drag the cut-off in the picture, or use its slider.",
    )
