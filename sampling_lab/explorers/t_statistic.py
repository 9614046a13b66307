"""Lesson 06: the simulated t statistic under the standard normal and t densities."""

import numpy as np
import scipy
from matplotlib.axes import Axes

from helpers import mean, plots, std
from helpers.plots.marks import Alignment
from helpers.validation import Array
from sampling_lab.explorers.shared.populations import (
    SAMPLE_COUNT,
    PopulationLike,
    build_population_menu,
)
from sampling_lab.explorers.shared.seeds import Rng
from sampling_lab.widgets import LiveFigure, make_checkbox, make_dropdown, make_slider

AXIS_LIMIT = 6
DENSITY_GRID = np.linspace(-AXIS_LIMIT, AXIS_LIMIT, 121)


def t_statistic(population: PopulationLike = "kombucha", *, rng: Rng = None) -> LiveFigure:
    """Show how well the standard normal and t distributions describe (x̄ - μ) / (s / √n)."""
    populations = build_population_menu(population, rng)

    def draw_frame(ax: Axes, n: int, population: str, known_sd: bool) -> str:
        source = populations[population]
        errors = source.compute_estimates(mean, n) - source.get_parameter(mean)
        sd = source.get_parameter(std) if known_sd else source.compute_estimates(std, n)
        with np.errstate(divide="ignore"):
            t_values = np.divide(errors * n**0.5, sd, out=np.zeros(SAMPLE_COUNT), where=errors != 0)
        formula = f"(x̄ − μ) / ({'σ' if known_sd else 's'} / √n)"
        title = f"{SAMPLE_COUNT:,} samples of {n}"
        plots.axis(ax, title, formula, xlim=(-AXIS_LIMIT, AXIS_LIMIT))
        _draw_histogram(ax, t_values)
        plots.curve(ax, DENSITY_GRID, scipy.stats.norm.pdf(DENSITY_GRID), style="--")
        plots.curve(ax, DENSITY_GRID, scipy.stats.t.pdf(DENSITY_GRID, n - 1), "posterior")

        z_critical, t_critical = scipy.stats.norm.ppf(0.975), scipy.stats.t.ppf(0.975, n - 1)
        summaries, monte_carlo_error = [], 0.0
        for name, critical_value, role, height in [
            ("normal (dashed)", z_critical, "truth", 0.75),
            ("t (solid)", t_critical, "posterior", 0.9),
        ]:
            coverage = float(np.mean(np.abs(t_values) <= critical_value))
            standard_error = (coverage * (1 - coverage) / SAMPLE_COUNT) ** 0.5
            monte_carlo_error = max(monte_carlo_error, standard_error)
            summaries.append(f"±{critical_value:.2f} contains {coverage:.1%}")
            interval = (-critical_value, critical_value)
            plots.span(ax, interval, f"{name}: {summaries[-1]}", role, height=height)
        return (
            f"{formula} for samples of {n} from {population}. With 95% critical values, the normal "
            f"{summaries[0]} and the t {summaries[1]}, which leaves "
            f"{np.mean(t_values < -t_critical):.1%} below and {np.mean(t_values > t_critical):.1%} "
            f"above. The Monte Carlo error is about {monte_carlo_error:.1%}."
        )

    controls = {
        "n": make_slider("Sample size", 7, 3, 100),
        "population": make_dropdown("Population", list(populations)),
        "known_sd": make_checkbox("Use the true σ"),
    }
    return LiveFigure(draw_frame, controls, height=4.4, spacing={"bottom": 0.13})


def _draw_histogram(ax: Axes, t_values: Array) -> None:
    """Draw `t_values` clipped to ±`AXIS_LIMIT`, and label the number clipped on each side."""
    _, heights = plots.histogram(ax, t_values.clip(-AXIS_LIMIT, AXIS_LIMIT), width=0.2)
    ax.set_ylim(0, max(0.6, 1.45 * heights.max()))
    alignments: dict[int, Alignment] = {-1: "left", 1: "right"}
    for sign, align in alignments.items():
        if clipped_count := int((sign * t_values > AXIS_LIMIT).sum()):
            x = sign * (AXIS_LIMIT - 0.2)
            plots.label(ax, x, 0.3, f"end bar includes {clipped_count:,}", "simulated", align=align)
            plots.label(ax, x, 0.24, "from beyond the axis", "simulated", align=align)
