"""Lesson 04: Bayes' rule as four rows of bars."""

import numpy as np
import scipy
from matplotlib.axes import Axes

from helpers import plots, posterior
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.seeds import Rng
from sampling_lab.widgets import LiveFigure, make_slider
from sampling_lab.widgets.input_events import SKETCH_INSTRUCTIONS, Sketch

BALL_COUNT = 5
RED_COUNTS = np.arange(BALL_COUNT + 1.0)


def boxes(*, rng: Rng = None) -> LiveFigure:
    """Show the posterior for six boxes, from a drawn prior and balls drawn with replacement.

    The figure is deterministic, so `rng` is ignored.
    """
    weights = Sketch(RED_COUNTS, np.array([0, 0, 0.7, 0, 0.3, 0]), fill_fraction=0.72)

    def draw_frame(*rows: Axes, red: int, white: int) -> str:
        prior = weights.heights / (weights.heights.sum() or 1)
        likelihood = scipy.stats.binom.pmf(red, red + white, RED_COUNTS / BALL_COUNT)
        try:
            probabilities = posterior(prior, likelihood)
            summary = "; ".join(
                f"{red_count} red: {_format_probability(probability)}"
                for red_count, probability in enumerate(probabilities)
            )
            caption = f"Each box's probability, after {red} red and {white} white draws. {summary}."
        except ValueError as error:
            probabilities, caption = np.zeros(len(RED_COUNTS)), str(error)
        steps = [
            ("Prior: drag up or down to set its shape", "prior", prior),
            (f"Likelihood of {red} red, {white} white", "likelihood", likelihood),
            ("Prior × likelihood", "bootstrap", prior * likelihood),
            ("Posterior: the product, rescaled", "posterior", probabilities),
        ]
        for ax, (title, role, values) in zip(rows, steps, strict=True):
            label = "red balls in the box, out of 5" if ax is rows[-1] else ""
            note = f"adds up to {values.sum():.3f}"
            plots.axis(
                ax, title, label, note=note, xlim=(-0.5, 5.5), ylim=(0, 1 / weights.fill_fraction)
            )
            ax.xaxis.set_visible(ax is rows[-1])
            plots.bars(ax, RED_COUNTS, values, role, width=0.6)
            for x, value in zip(RED_COUNTS, values, strict=True):
                if value:
                    plots.label(
                        ax,
                        x,
                        value * weights.fill_fraction + 0.15,
                        _format_probability(value),
                        role,
                    )
        # The handles show the drawn heights, whereas the bars are normalized.
        handles = weights.fill_fraction * weights.heights
        plots.segments(rows[0], RED_COUNTS - 0.45, RED_COUNTS - 0.3, handles, "truth", thickness=4)
        panel_plots.draw_selection(rows[0], weights)
        return caption

    return LiveFigure(
        draw_frame,
        {"red": make_slider("Red draws", 1, 0, 10), "white": make_slider("White draws", 0, 0, 10)},
        layout="a;b;c;d",
        spacing={"hspace": 0.42},
        buttons={"Flat prior": lambda: weights.heights.fill(1 / len(RED_COUNTS))},
        state=weights,
        on_input=weights.edit,
        input_panels="a",
        input_instructions=SKETCH_INSTRUCTIONS,
    )


def _format_probability(value: float) -> str:
    """Round to three decimals, but never to 0 or 1: those mean impossible and certain."""
    if value in (0, 1):
        return f"{value:.0f}"
    text = f"{value:.3f}"
    return {"0.000": "< 0.001", "1.000": "> 0.999"}.get(text, text)
