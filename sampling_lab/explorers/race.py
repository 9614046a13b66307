"""Lesson 01: two estimators of one parameter, applied to the same samples."""

import numpy as np
from matplotlib.axes import Axes

from helpers import mean, median, plots, std, var
from helpers.engine.specs import get_estimator_name
from helpers.plots import scales
from helpers.validation import Array, Estimator
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import (
    CENTRED_SEED,
    SAMPLE_COUNT,
    PopulationLike,
    build_population_menu,
)
from sampling_lab.explorers.shared.seeds import Rng
from sampling_lab.widgets import LiveFigure, make_dropdown, make_slider

INITIAL_SIZE = 10
VARIANCE_ESTIMATORS: dict[str, Estimator] = {"Divide by n − 1": var, "Divide by n": np.var}
SD_ESTIMATORS: dict[str, Estimator] = {"Divide by n − 1": std, "Divide by n": np.std}
COMPARISONS: dict[str, dict[str, Estimator]] = {
    "the variance": VARIANCE_ESTIMATORS,
    "the SD": SD_ESTIMATORS,
    "the mean": {"Sample mean": mean, "Sample median": median},
}


def race(
    population: PopulationLike = "kombucha",
    estimators: tuple[Estimator, Estimator] | None = None,
    *,
    rng: Rng = None,
) -> LiveFigure:
    """Compare the bias and standard error of two estimators. The first defines the parameter."""
    populations = build_population_menu(population, rng, CENTRED_SEED)
    comparisons, selection = _build_comparison_menu(estimators), panel_plots.EstimateSelection()

    def draw_frame(top: Axes, *panels: Axes, n: int, population: str, contest: str) -> str:
        source, compared = populations[population], comparisons[contest]
        reference = next(iter(compared.values()))
        distributions = [source.compute_estimates(estimator, n) for estimator in compared.values()]
        parameter = source.get_parameter(reference)
        initial_estimates = source.compute_estimates(reference, INITIAL_SIZE)
        limits = scales.compute_limits(parameter, initial_estimates, *distributions, steps=5)
        format_value = panel_plots.make_formatter(initial_estimates)
        bin_width = scales.compute_estimate_bin_width(distributions[0], limits)

        sentences = []
        for ax, name, estimates in zip(panels, compared, distributions, strict=True):
            average, margin = mean(estimates), _compute_monte_carlo_margin(estimates)
            summary = (
                f"bias {format_value(average - parameter, '+')} ± {format_value(margin)}, "
                f"standard error {format_value(std(estimates))}"
            )
            sentences.append(f"{name}: {summary}.")
            label = panel_plots.get_axis_label(reference, source.unit) if ax is panels[-1] else ""
            plots.axis(ax, name, label, note=summary, xlim=limits)
            plots.histogram(ax, estimates, width=bin_width)
            # A difference within the Monte Carlo error must not swap the two labels.
            side = 1 if average > parameter + margin else -1
            plots.mark(ax, parameter, f"true {format_value(parameter)}", "truth", side=-side)
            plots.mark(ax, average, f"average {format_value(average)}", "observed", side=side)
            panel_plots.draw_pointer(ax, estimates[selection.register_estimates(ax, estimates)])

        sample = source.get_samples(n)[selection.index]
        pair = " and ".join(format_value(values[selection.index]) for values in distributions)
        title = f"Sample {selection.index + 1:,} gives {pair} (triangles)"
        unit = scales.truncate_text(source.unit, 40)
        plots.axis(top, title, note=unit, xlim=source.get_limits_including(sample))
        panel_plots.draw_sample(top, sample)
        low, high = map(panel_plots.make_formatter(source.values), (sample.min(), sample.max()))
        return (
            f"The population's {get_estimator_name(reference)} is {format_value(parameter)}, and "
            f"each sample has {n} values. {' '.join(sentences)} "
            "Each ± allows for chance in the simulation. "
            f"The sample shown runs from {low} to {high}, and gives {pair}."
        )

    controls = {
        "n": make_slider("Sample size", INITIAL_SIZE, 2, 100),
        "contest": make_dropdown("Parameter", list(comparisons)),
        "population": make_dropdown("Population", list(populations)),
    }
    return LiveFigure(
        draw_frame,
        controls,
        layout="a;b;c",
        spacing={"height_ratios": [1, 2.2, 2.2]},
        state=selection,
        on_input=selection.handle_input,
        input_instructions=panel_plots.SELECT_ESTIMATE_INSTRUCTIONS.format("sample"),
    )


def _build_comparison_menu(
    estimators: tuple[Estimator, Estimator] | None,
) -> dict[str, dict[str, Estimator]]:
    if estimators is None:
        return COMPARISONS
    if not isinstance(estimators, tuple | list) or len(estimators) != 2:
        raise ValueError(
            f"estimators must be two functions, such as (mean, median), not {estimators!r}."
        )
    labelled = {
        f"{letter}: {panel_plots.get_short_name(estimator)}": estimator
        for letter, estimator in zip("AB", estimators, strict=True)
    }
    return {"your parameter": labelled, **COMPARISONS}


def _compute_monte_carlo_margin(estimates: Array) -> float:
    """Return three Monte Carlo standard errors of the mean of `estimates`."""
    return float(3 * std(estimates) / SAMPLE_COUNT**0.5)
