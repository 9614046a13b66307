"""Lesson 02: the central limit theorem, for a population that the student draws."""

from functools import lru_cache

import numpy as np
import scipy
from matplotlib.axes import Axes

from helpers import mean, plots, std
from helpers.engine.indices import Indices
from helpers.validation import Array
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import DRAWS_SEED, SAMPLE_COUNT, Population
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.widgets import LiveFigure, make_slider
from sampling_lab.widgets.input_events import SKETCH_INSTRUCTIONS, Sketch

VALUES = np.arange(21.0)


def draw_population(*, rng: Rng = None) -> LiveFigure:
    """Show the sampling distribution of the mean, for a population drawn by hand."""
    bimodal_heights = np.exp(-((VALUES - 2) ** 2) / 4) + 0.5 * np.exp(-((VALUES - 17) ** 2) / 6)
    state = Sketch(VALUES, bimodal_heights.round(2), fill_fraction=0.9)
    seed = as_seed(rng, DRAWS_SEED)

    @lru_cache(maxsize=1)
    def build_population(counts: tuple[int, ...]) -> Population:
        return Population(VALUES.repeat(counts), seed=seed)

    def draw_frame(top: Axes, bottom: Axes, n: int) -> str:
        plots.axis(top, "Your population", xlim=(0, 20), ylim=(0, 1 / state.fill_fraction))
        plots.bars(top, VALUES, state.heights, "population", width=0.8)
        panel_plots.draw_selection(top, state)
        title = f"Means of {SAMPLE_COUNT:,} samples of {n}"
        plots.axis(bottom, title, "value", note="curve: normal, with SD σ/√n", xlim=(0, 20))
        if not state.heights.any():
            plots.label(top, VALUES.mean(), 0.5, "Drag here to draw", "prior")
            return "The population is empty. Raise at least one bar."
        source = build_population(tuple((200 * state.heights).round().astype(int)))
        means, mu, sigma = (
            source.compute_estimates(mean, n),
            source.get_parameter(mean),
            source.get_parameter(std),
        )
        _draw_means(bottom, means, np.flatnonzero(state.heights), n)
        plots.mark(top, mu, role="truth")
        plots.mark(bottom, mu, f"μ = {mu:.2f}", "truth")
        skew_sentence = ""
        if sigma:
            skew = np.mean((means - means.mean()) ** 3) / means.std() ** 3
            skew_sentence = f" Their skew is {skew:z.1f}.".replace("-", "−")
            x = np.linspace(0, 20, 161)
            plots.curve(bottom, x, scipy.stats.norm.pdf(x, mu, sigma / n**0.5))
        return (
            f"Your population has mean {mu:.2f} and SD {sigma:.2f}. Means of samples of {n} have "
            f"centre {mean(means):.2f} and standard error {std(means):.2f}; "
            f"σ/√n is {sigma / n**0.5:.2f}.{skew_sentence}"
        )

    return LiveFigure(
        draw_frame,
        {"n": make_slider("Sample size", 2, 1, 50)},
        layout="a;b",
        spacing={"hspace": 0.4},
        buttons={"Clear": lambda: state.heights.fill(0)},
        state=state,
        on_input=state.edit,
        input_panels="a",
        input_instructions=SKETCH_INSTRUCTIONS,
    )


def _draw_means(ax: Axes, means: Array, support: Indices, n: int) -> None:
    """Draw a histogram whose bins each span the same number of attainable means."""
    spacing = max(1, np.gcd.reduce(support - support[0])) / n
    values_per_bin = max(1, round(min(0.17, means.std() / 2) / spacing))
    counts = np.bincount(np.round((means - support[0]) / spacing).astype(int) // values_per_bin)
    centres = support[0] + spacing * (
        values_per_bin * np.arange(len(counts)) + (values_per_bin - 1) / 2
    )
    width = values_per_bin * spacing
    plots.bars(ax, centres, counts / len(means) / width, width=min(width, 0.8))
