"""Lesson 02: sketch a sampling distribution, then compare it with the simulated one."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from helpers import mean, plots
from helpers.plots import scales
from helpers.validation import as_count
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import (
    MAX_SAMPLE_SIZE,
    PopulationLike,
    get_population,
)
from sampling_lab.explorers.shared.seeds import Rng
from sampling_lab.explorers.sketch_feedback import (
    QUARTILES,
    compute_sketch_mean,
    compute_sketch_quartiles,
    find_sketch_faults,
)
from sampling_lab.widgets import LiveFigure
from sampling_lab.widgets.input_events import SKETCH_INSTRUCTIONS, Sketch

BAR_COUNT = 41
NO_FAULT_FEEDBACK = "A good sketch: its centre, spread and shape are about right."


@dataclass
class RevealableSketch(Sketch):
    revealed: bool = False

    def reveal_answer(self) -> None:
        self.revealed = bool(self.heights.any())


def sketch(
    population: PopulationLike = "exam marks", n: int = 25, *, rng: Rng = None
) -> LiveFigure:
    """Draw the histogram that you expect for the means of many samples, then compare."""
    source, n = get_population(population, rng), as_count(n, "n", at_most=MAX_SAMPLE_SIZE)
    centres = np.linspace(*source.limits, BAR_COUNT)
    state = RevealableSketch(centres, np.zeros(BAR_COUNT), fill_fraction=0.85)
    format_value = panel_plots.make_formatter(source.values)

    def describe_distribution(centre: float, quartiles: Iterable[float]) -> str:
        low, _, high = map(format_value, quartiles)
        return f"has centre {format_value(centre)}, and its middle half runs from {low} to {high}"

    def draw_frame(top: Axes, bottom: Axes) -> str:
        panel_plots.draw_population(top, source, source.limits)
        plots.axis(
            bottom,
            f"Your sketch of the means of many samples of {n}",
            panel_plots.get_axis_label(mean, source.unit),
            note="outline: the real one" if state.revealed else "",
            xlim=source.limits,
            ylim=(0, 1 / state.fill_fraction),
        )
        bar_width = 0.9 * (centres[1] - centres[0])
        plots.bars(bottom, centres, state.heights, "likelihood", width=bar_width)
        panel_plots.draw_selection(bottom, state)
        if not state.heights.any():
            plots.label(bottom, centres.mean(), 0.5, "Drag here to draw", "prior")
            return "Your sketch is empty. Draw it in the lower panel, then press Reveal."
        summary = describe_distribution(
            compute_sketch_mean(centres, state.heights),
            compute_sketch_quartiles(centres, state.heights),
        )
        if not state.revealed:
            return f"Your sketch {summary}. Press Reveal when you are ready."

        means = source.compute_estimates(mean, n)
        bin_width = scales.compute_bin_width(means, source.limits, 100)
        area = state.heights.max() / panel_plots.compute_peak_density(means, bin_width)
        plots.histogram(bottom, means, "truth", width=bin_width, outline=True, area=area)
        true_summary = describe_distribution(mean(means), np.quantile(means, QUARTILES))
        feedback = " ".join(find_sketch_faults(centres, state.heights, means)) or NO_FAULT_FEEDBACK
        return f"The real distribution {true_summary}. Your sketch {summary}. {feedback}"

    return LiveFigure(
        draw_frame,
        {},
        layout="a;b",
        spacing={"height_ratios": [1, 2], "hspace": 0.4},
        buttons={"Reveal": state.reveal_answer},
        state=state,
        on_input=state.edit,
        input_panels="b",
        input_instructions=SKETCH_INSTRUCTIONS,
    )
