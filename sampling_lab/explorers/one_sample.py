"""Lesson 00: one sample beside its population."""

from matplotlib.axes import Axes

from helpers import mean, plots
from helpers.plots import scales
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import (
    MAX_SAMPLE_SIZE,
    PopulationLike,
    SampleCursor,
    get_population,
)
from sampling_lab.explorers.shared.seeds import Rng
from sampling_lab.widgets import LiveFigure, make_slider


def one_sample(population: PopulationLike = "exam marks", *, rng: Rng = None) -> LiveFigure:
    """Show a population, one sample from it, and the difference between their means."""
    source, cursor = get_population(population, rng), SampleCursor()
    format_value = panel_plots.make_formatter(source.values)

    def draw_frame(top: Axes, bottom: Axes, n: int) -> str:
        sample = source.get_samples(n)[cursor.sample_index]
        estimate, parameter = mean(sample), source.get_parameter(mean)
        limits = source.get_limits_including(sample)
        panel_plots.draw_population(top, source, limits)
        plots.mark(top, parameter, f"population mean {format_value(parameter)}", "truth")
        unit = scales.truncate_text(source.unit, 80)
        plots.axis(bottom, f"A random sample of {n}", unit, xlim=limits)
        panel_plots.draw_sample(bottom, sample)
        plots.mark(bottom, parameter, role="truth", height=0.62)
        plots.mark(bottom, estimate, f"sample mean {format_value(estimate)}")
        # The difference of the rounded values, so that the caption's three numbers agree.
        decimals = format_value.decimals
        difference = abs(round(estimate, decimals) - round(parameter, decimals))
        return (
            f"This sample of {n} has mean {format_value(estimate)}, which differs from the "
            f"population mean of {format_value(parameter)} by {format_value(difference)}."
        )

    return LiveFigure(
        draw_frame,
        {"n": make_slider("Sample size", 10, 1, MAX_SAMPLE_SIZE)},
        layout="a;b",
        height=3,
        spacing={"top": 0.9, "bottom": 0.18},
        buttons={"New sample": cursor.advance},
        state=cursor,
    )
