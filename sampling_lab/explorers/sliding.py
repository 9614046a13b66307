"""Lesson 04: shift the sampling distribution, and collect the likelihood bar by bar."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from helpers import bayes, mean, plots, std
from helpers.plots import scales
from helpers.validation import Array, Estimator, as_number, format_count
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import PopulationLike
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
from sampling_lab.widgets.input_events import InputEvent, Sketch, make_drag_handler

FLAT_PRIOR, NORMAL_PRIOR, DRAWN_PRIOR = "flat", "little has changed", "drawn"
HANDLE_COUNT = 41
FLAT_PRIOR_HEIGHT = 0.25


@dataclass
class SlidingState(Sketch):
    """The drawn prior, and the index of the furthest slider position reached by a sweep or drag."""

    furthest_index: int = 0


def sliding(
    population: PopulationLike,
    observed: float,
    n: int = 50,
    estimator: Estimator = mean,
    *,
    rng: Rng = None,
) -> LiveFigure:
    """Build a likelihood and a posterior for `observed`, from an earlier `population`."""
    observed, sizes = as_number(observed, "observed"), list_sizes_around(n)
    reference = ReferencePopulation(population, estimator, sizes, as_seed(rng))
    name, center = panel_plots.get_short_name(estimator), reference.parameter
    sample_count = 100_000 if reference.is_fast else 10_000
    initial_estimates = reference.simulate_estimates(n, sample_count)
    standard_error, format_value = (
        std(initial_estimates),
        panel_plots.make_formatter(initial_estimates),
    )
    if not standard_error > 1e-12 * abs(center):
        raise ValueError(
            f"Every sample of n={n} from population has the same {name} ({center:g}), so there is "
            "no distribution to slide."
        )
    axis_label = scales.truncate_text(
        f"hypothesised population {panel_plots.get_axis_label(estimator, reference.unit)}", 80
    )
    width, prior_sd = scales.round_step(standard_error / 10), float(f"{standard_error:.1g}")

    @memoize_job
    def compute_likelihood(n: int) -> tuple[Array, Array]:
        estimates = reference.simulate_estimates(n, sample_count)
        bars = bayes.likelihood_bars(estimates, center=center, observed=observed, width=width)
        return bars.index.to_numpy(), bars.to_numpy()

    def snap_to_grid(value: float) -> float:
        return center + width * round((value - center) / width)

    shifted = bayes.reverse_shift(initial_estimates, center=center, observed=observed)
    low, high = map(snap_to_grid, np.quantile(shifted, [0.0005, 0.9995]))
    initial_hypothesis = min(max(center, low), high)
    initial_limits = scales.compute_limits(
        low + observed - shifted, high + observed - shifted, shifted, steps=8
    )
    # Bars are collected in one direction, from the end that is nearer to the initial hypothesis.
    # The figure opens with the bars up to that hypothesis, so the next slider step adds a bar.
    sweep_start, sweep_step = (
        (high, -width) if initial_hypothesis >= np.median(shifted) else (low, width)
    )
    last_index = round((high - low) / width)

    def get_sweep_index(hypothesis: Array | float) -> Array:
        return np.asarray(np.round((hypothesis - sweep_start) / sweep_step))

    state = SlidingState(
        np.linspace(*initial_limits, HANDLE_COUNT),
        np.full(HANDLE_COUNT, FLAT_PRIOR_HEIGHT),
        fill_fraction=0.75,
        furthest_index=int(get_sweep_index(initial_hypothesis)),
    )
    if reference.is_fast:
        for size in sizes:
            compute_likelihood(size)

    def evaluate_prior(prior: str, hypotheses: Array) -> Array:
        """Return the prior's height, from 0 to 1, at each of the `hypotheses`."""
        if prior == DRAWN_PRIOR:
            return np.asarray(np.interp(hypotheses, state.centres, state.heights))
        if prior == FLAT_PRIOR:
            return np.full(len(hypotheses), FLAT_PRIOR_HEIGHT)
        return np.asarray(np.exp(-(((hypotheses - center) / prior_sd) ** 2) / 2))

    def draw_posterior(
        ax: Axes, prior: str, grid: Array, likelihood: Array, is_collected: NDArray[np.bool_]
    ) -> str:
        """Draw the prior and the collected posterior bars, and return their description."""
        weights = evaluate_prior(prior, grid)
        product = weights * likelihood
        posterior = bayes.posterior(weights, likelihood) if product.any() else product
        y_max = 1.45 * posterior.max() or 1
        bar_count = format_count(int(is_collected.sum()), "bar")
        note = f"{bar_count} collected"
        caption = (
            f"You have collected {bar_count}. "
            f"Slide to the {'left' if sweep_step < 0 else 'right'} for the others."
        )
        if not product.any():
            note = "no posterior"
            caption = (
                "This prior rules out every hypothesis that could produce the data, so there is "
                "no posterior. Draw it higher somewhere under the likelihood."
            )
        elif is_collected.all() and len(grid) > 1:
            limit = bayes.credible_limit(grid, posterior)
            note = f"95% upper limit {format_value(limit)}"
            caption = (
                f"With this prior ({prior}), the posterior has mean "
                f"{format_value(grid @ posterior)}, and the 95% upper limit is "
                f"{format_value(limit)}."
            )
            plots.mark(ax, limit, "95% lies below", "posterior")
        title = "Posterior (bars) and prior (dotted: drag to draw)"
        plots.axis(ax, title, axis_label, note=note, ylim=(0, y_max))
        plots.bars(ax, grid[is_collected], posterior[is_collected], "posterior", width=0.85 * width)
        x = np.linspace(*ax.get_xlim(), 160)
        plots.curve(
            ax, x, y_max * state.fill_fraction * evaluate_prior(prior, x), "prior", style=":"
        )
        if prior == DRAWN_PRIOR:
            plots.dots(
                ax, state.centres, "prior", height=state.fill_fraction * state.heights, size=5
            )
            panel_plots.draw_selection(ax, state)
        elif prior == NORMAL_PRIOR:
            caption += (
                f" The prior is normal, with mean {format_value(center)} and SD {prior_sd:g}."
            )
        return caption

    def draw_frame(
        top: Axes, middle: Axes, bottom: Axes, hypothesis: float, n: int, prior: str
    ) -> str:
        grid, likelihood = compute_likelihood(n)
        hypothesis = snap_to_grid(hypothesis)
        state.furthest_index = max(state.furthest_index, int(get_sweep_index(hypothesis)))
        # Each end of the slider also collects the bars that lie beyond it.
        is_collected = np.minimum(get_sweep_index(grid), last_index) <= state.furthest_index
        current_bar = float(likelihood[np.abs(grid - hypothesis) < width / 2].sum())
        offsets = observed - grid  # of each bar from the centre of the sampling distribution
        limits = scales.compute_limits(low + offsets, high + offsets, grid, steps=8)
        limits = min(limits[0], initial_limits[0]), max(limits[1], initial_limits[1])
        ylim = (0, 1.45 * likelihood.max())

        condition = f"If the population {name} were {format_value(hypothesis)}"
        for ax in (top, middle):
            ax.xaxis.set_visible(False)
        note = f"sampling distribution, n = {n}"
        plots.axis(top, condition, note=note, xlim=limits, ylim=ylim)
        # A collected bar has the same colour as its copy in the likelihood panel.
        for mask, role in [(~is_collected, "simulated"), (is_collected, "likelihood")]:
            plots.bars(top, hypothesis + offsets[mask], likelihood[mask], role, width=0.85 * width)
        side, label = observed - hypothesis or 1, f"observed {format_value(observed)}"
        plots.mark(top, hypothesis, "hypothesis", "truth", side=-side)
        plots.mark(top, observed, label, side=side, start=current_bar / ylim[1])
        plots.bars(top, observed, current_bar, "observed", width=1.4 * width)

        note = f"this bar: {current_bar:.4f}"
        plots.axis(middle, "Likelihood", note=note, xlim=limits, ylim=ylim)
        plots.bars(
            middle, grid[is_collected], likelihood[is_collected], "likelihood", width=0.85 * width
        )
        plots.bars(middle, hypothesis, current_bar, "observed", width=1.4 * width)
        arrow_tip = (hypothesis, current_bar + 0.03 * ylim[1])
        plots.arrow(top, (observed, 0), middle, arrow_tip, "observed")

        plots.axis(bottom, x=axis_label, xlim=limits)
        return (
            f"{condition}, a sample of {n} would have its {name} in the bar at "
            f"{format_value(observed)} with probability {current_bar:.4f}. "
            f"{draw_posterior(bottom, prior, grid, likelihood, is_collected)}"
        )

    # The slider's grid is offset by rounding, so its range needs a margin to keep both ends.
    slider = make_slider(
        f"Hypothesised population {name}",
        initial_hypothesis,
        low - width / 2,
        high + width / 2,
        width,
        decimals=format_value.decimals,
    )
    prior_menu = make_dropdown("Prior", [FLAT_PRIOR, NORMAL_PRIOR, DRAWN_PRIOR])

    def animate_sweep() -> Iterator[None]:
        """Continue from the last collected bar, or restart if every bar is collected."""
        if state.furthest_index == last_index:
            state.furthest_index = 0
        for index in range(state.furthest_index, last_index + 1):
            slider.value = (slider.max if sweep_step < 0 else slider.min) + index * sweep_step
            yield from [None] * (2 if last_index < 80 else 1)

    def collect_all_bars() -> None:
        state.furthest_index = last_index

    def handle_input(event: InputEvent) -> None:
        if event.pressed and event.panel is figure.panels[-1]:
            prior_menu.value = DRAWN_PRIOR
            state.edit(event)
        elif event.key and prior_menu.value == DRAWN_PRIOR:
            state.edit(event)
        else:
            make_drag_handler(slider)(event)

    figure = LiveFigure(
        draw_frame,
        {"hypothesis": slider, "n": make_step_slider("Sample size", n, sizes), "prior": prior_menu},
        layout="a;b;c",
        spacing={"hspace": 0.3, "height_ratios": [1.15, 1.15, 1.2]},
        buttons={"Sweep": animate_sweep, "Pause": lambda: None, "Collect all": collect_all_bars},
        state=state,
        on_input=handle_input,
        input_instructions=(
            "Drag in the upper panels to slide, and in the lowest to draw a prior. Or choose the "
            "prior “drawn”, click the picture, pick a dot with ← → and set it with ↑ ↓."
        ),
    )
    return figure
