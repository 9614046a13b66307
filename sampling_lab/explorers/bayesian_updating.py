"""Lesson 13: the posterior of a proportion, updated case by case under several priors."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers import credible_limit, from_counts, plots
from helpers.validation import Array, format_count
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.binary_data import BETA_PRIORS, as_binary_sample
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.widgets import LiveFigure, make_dropdown, make_step_slider
from sampling_lab.widgets.input_events import InputEvent, Sketch

MAX_CASES = 10_000
MAX_SHOWN_CASES = 50
SAMPLE_SIZES = (0, 1, 2, 3, 4, 5, 10, 20, 50, 100, 250, 1_000)
ORDER_SEED = 1
BAR_COUNT, GRID_SIZE = 100, 4_000  # limits are computed on the grid, and drawn as coarser bars
GRID = (np.arange(GRID_SIZE) + 0.5) / GRID_SIZE
BAR_CENTRES = (np.arange(BAR_COUNT) + 0.5) / BAR_COUNT
HANDLE_COUNT = 21
PRESET_PRIORS = {
    **{name: GRID ** (a - 1) * (1 - GRID) ** (b - 1) for name, (a, b) in BETA_PRIORS.items()},
    "zero above 0.5": (GRID < 0.5).astype(float),
}
PEAK_HEIGHT = 0.85  # the fraction of the panel that the tallest bar or the prior's peak fills


@dataclass(frozen=True)
class GridPosterior:
    """A posterior's bar heights, mean and central 95% credible interval."""

    bars: Array
    mean: float
    interval: tuple[float, float]


def compute_posterior(prior: Array, successes: int, failures: int) -> GridPosterior:
    """Apply Bayes' rule on `GRID`. Logarithms keep a long run of cases from underflowing."""
    with np.errstate(divide="ignore"):
        log_product = np.log(prior) + successes * np.log(GRID) + failures * np.log1p(-GRID)
    probabilities = np.exp(log_product - log_product.max())
    probabilities /= probabilities.sum()
    low, high = (credible_limit(GRID, probabilities, level) for level in (0.025, 0.975))
    bars = probabilities.reshape(BAR_COUNT, -1).sum(axis=1)
    return GridPosterior(bars, float(GRID @ probabilities), (low, high))


def bayesian_updating(cases: ArrayLike | None = None, *, rng: Rng = None) -> LiveFigure:
    """Update a preset or drawn prior with `cases`, a sequence of 0s and 1s, in the given order.

    The default is 140 heads in 250 spins of a coin, in an order that `rng` shuffles.
    """
    generator = np.random.default_rng(as_seed(rng, ORDER_SEED))
    if cases is None:
        outcomes = generator.permutation(from_counts({1: 140, 0: 110}))
        success_label, case_label = "heads", "spin"
    else:
        outcomes = as_binary_sample(cases, "cases")
        success_label, case_label = "success", "case"
    if len(outcomes) > MAX_CASES:
        raise ValueError(f"cases should have at most {MAX_CASES:,} values, not {len(outcomes):,}.")
    sizes = [*(size for size in SAMPLE_SIZES if size < len(outcomes)), len(outcomes)]
    sketch = Sketch(
        np.linspace(0, 1, HANDLE_COUNT), np.full(HANDLE_COUNT, 0.3), fill_fraction=PEAK_HEIGHT
    )

    @cache
    def update_presets(successes: int, failures: int) -> dict[str, GridPosterior]:
        return {
            name: compute_posterior(heights, successes, failures)
            for name, heights in PRESET_PRIORS.items()
        }

    def draw(cases_ax: Axes, posterior_ax: Axes, intervals_ax: Axes, n: int, prior: str) -> str:
        successes = int(outcomes[:n].sum())
        counts_text = f"{success_label} in {successes:,} of {format_count(n, case_label)}"
        _draw_cases(cases_ax, outcomes[:n], f"Data: {counts_text}", success_label)

        posteriors = dict(update_presets(successes, n - successes))
        if prior == "drawn":
            heights = np.interp(GRID, sketch.centres, sketch.heights)
            if heights.any():
                posteriors[prior] = compute_posterior(heights, successes, n - successes)
            plots.dots(posterior_ax, sketch.centres, "prior", height=PEAK_HEIGHT * sketch.heights)
            panel_plots.draw_selection(posterior_ax, sketch)
        else:
            heights = PRESET_PRIORS[prior]
        _draw_posterior(posterior_ax, heights, posteriors.get(prior), is_drawn=prior == "drawn")
        _draw_intervals(intervals_ax, posteriors, prior, f"probability of {success_label}")

        if prior not in posteriors:
            return "The drawn prior is zero everywhere, so there is no posterior. Draw it higher."
        low, high = posteriors[prior].interval
        return (
            f"With the prior “{prior}” and {counts_text}, the posterior has mean "
            f"{posteriors[prior].mean:.3f} and a 95% credible interval of {low:.3f} to {high:.3f}."
        )

    prior_menu = make_dropdown("Prior", [*PRESET_PRIORS, "drawn"])

    def edit_prior(event: InputEvent) -> None:
        if event.pressed or event.key:
            prior_menu.value = "drawn"
            sketch.edit(event)

    return LiveFigure(
        draw,
        {"n": make_step_slider("Sample size", min(5, sizes[-1]), sizes), "prior": prior_menu},
        layout="a;b;c",
        spacing={"height_ratios": [0.3, 2.2, 1.7], "hspace": 0.56, "left": 0.17},
        state=sketch,
        on_input=edit_prior,
        input_panels="b",
        input_instructions=(
            "Drag in the middle panel to draw a prior. "
            "Or click the picture, pick a dot with ← → and set it with ↑ ↓."
        ),
    )


def _draw_cases(ax: Axes, outcomes: Array, title: str, success_label: str) -> None:
    """Draw the last `MAX_SHOWN_CASES` outcomes in order, with successes filled."""
    shown = outcomes[-MAX_SHOWN_CASES:]
    prefix = f"last {len(shown)} shown; " if len(shown) < len(outcomes) else ""
    plots.axis(ax, title, note=f"{prefix}filled: {success_label}", xlim=(0, MAX_SHOWN_CASES - 1))
    ax.xaxis.set_visible(False)
    ax.spines["bottom"].set_visible(False)
    plots.dots(ax, np.flatnonzero(shown == 1), height=0.5, size=8)
    plots.dots(ax, np.flatnonzero(shown == 0), height=0.5, size=7, hollow=True)


def _draw_posterior(ax: Axes, prior: Array, result: GridPosterior | None, is_drawn: bool) -> None:
    """Draw `prior` and its posterior with equal areas. A drawn prior keeps its input heights."""
    title = f"Prior (dotted{', not to scale' if is_drawn else ''}) and posterior (bars)"
    note = f"posterior mean {result.mean:.3f}" if result else "no posterior"
    plots.axis(ax, title, note=note, xlim=(0, 1), ylim=(0, 1))
    if result:
        peak = result.bars.max()
        if not is_drawn:
            prior = prior / (BAR_COUNT * prior.mean())  # the probability per bar width
            peak = max(peak, prior.max())
            prior = prior / peak
        heights = PEAK_HEIGHT * result.bars / peak
        plots.bars(ax, BAR_CENTRES, heights, "posterior", width=0.8 / BAR_COUNT)
    plots.curve(ax, GRID[::20], PEAK_HEIGHT * prior[::20], "truth", style=":")


def _draw_intervals(
    ax: Axes, posteriors: dict[str, GridPosterior], selected: str, axis_label: str
) -> None:
    """Draw one credible interval for each prior, and highlight the `selected` one."""
    title = "95% credible interval for each prior"
    plots.axis(ax, title, axis_label, note="dot: posterior mean", xlim=(0, 1))
    for index, (name, result) in enumerate(posteriors.items()):
        height, role = 0.9 - 0.195 * index, "posterior" if name == selected else "prior"
        plots.segments(ax, *result.interval, height, role, thickness=4 if name == selected else 2)
        plots.dots(ax, result.mean, role, height=height, size=8)
        plots.label(ax, -0.025, height, name, role, align="right")
