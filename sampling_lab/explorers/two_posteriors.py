"""Lesson 13: the posteriors of two proportions, their difference, and a predictive distribution."""

import numpy as np
import scipy
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers import from_counts, plots
from helpers.plots import scales
from helpers.validation import Array
from sampling_lab.explorers.shared.binary_data import BETA_PRIORS, as_binary_sample
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.widgets import LiveFigure, make_dropdown, make_step_slider, memoize_job

DRAW_COUNT = 100_000
SIZE_FACTORS = (1, 2, 5, 10)
NEW_CASE_COUNTS = (5, 20, 50, 100)
CURVE_POINTS = 120
TAIL_PROBABILITY = 1e-5  # a posterior curve is drawn between this quantile and its complement
GROUP_STYLES = (("posterior", "-"), ("sample", "--"))

type BetaParameters = tuple[float, float]


def two_posteriors(
    first: ArrayLike | None = None,
    second: ArrayLike | None = None,
    *,
    names: tuple[str, str] | None = None,
    rng: Rng = None,
) -> LiveFigure:
    """Compare the proportions of 1s in `first` and `second`, and predict new cases of `first`.

    The default is the blood thinner trial of lesson 11. A larger sample size multiplies every
    count, so the sample proportions stay the same.
    """
    if first is None and second is None:
        first, second = from_counts({1: 14, 0: 26}), from_counts({1: 11, 0: 39})
        names = names or ("treated", "control")
    if first is None or second is None:
        missing = "first" if first is None else "second"
        raise ValueError(f"{missing} is missing. Pass both groups, as in (first, second).")
    names = names or ("first", "second")
    if isinstance(names, str) or len(names) != 2:
        raise ValueError(f"names should be two labels, as in ('new', 'old'), not {names!r}.")
    labels = [scales.truncate_text(str(name), 12) for name in names]
    groups = [as_binary_sample(first, "first"), as_binary_sample(second, "second")]
    counts = np.array([[group.sum(), len(group) - group.sum()] for group in groups], int)
    total_size, seed = int(counts.sum()), as_seed(rng)

    def get_parameters(n: int, prior: str) -> list[BetaParameters]:
        return [(a, b) for a, b in n // total_size * counts + BETA_PRIORS[prior]]

    @memoize_job
    def simulate_differences(n: int, prior: str) -> Array:
        generator = np.random.default_rng(seed)
        first_draws, second_draws = (
            generator.beta(a, b, DRAW_COUNT) for a, b in get_parameters(n, prior)
        )
        return np.sort(first_draws - second_draws)

    def draw(
        posterior_ax: Axes, difference_ax: Axes, predictive_ax: Axes, n: int, n_new: int, prior: str
    ) -> str:
        parameters, scaled_counts = get_parameters(n, prior), n // total_size * counts
        count_labels = [
            f"{label} {row[0]:,} of {row.sum():,}"
            for label, row in zip(labels, scaled_counts, strict=True)
        ]
        # The smallest sample has the widest posteriors, so its limits hold for the whole slider.
        widest = [_compute_support(*pair) for pair in get_parameters(total_size, prior)]
        _draw_posteriors(posterior_ax, parameters, count_labels, widest)
        differences = simulate_differences(n, prior)
        extremes = simulate_differences(total_size, prior)[[0, -1]]
        comparison = _draw_difference(difference_ax, differences, extremes, labels)
        sample_proportion = float(groups[0].mean())
        prediction = _draw_predictive(
            predictive_ax, parameters[0], sample_proportion, n_new, labels[0]
        )
        return (
            f"Successes: {', and '.join(count_labels)}. {comparison} "
            f"Among {n_new} new cases in the {labels[0]} group, {prediction}."
        )

    sizes = [factor * total_size for factor in SIZE_FACTORS]
    controls = {
        "n": make_step_slider("Sample size", total_size, sizes),
        "n_new": make_step_slider("New cases", 20, NEW_CASE_COUNTS),
        "prior": make_dropdown("Prior", list(BETA_PRIORS)),
    }
    return LiveFigure(draw, controls, layout="aa;bc", spacing={"hspace": 0.55, "wspace": 0.08})


def _compute_support(a: float, b: float) -> Array:
    """Return evenly spaced proportions that span nearly all of Beta(a, b)."""
    low, high = scipy.special.betaincinv(a, b, [TAIL_PROBABILITY, 1 - TAIL_PROBABILITY])
    return np.linspace(low, high, CURVE_POINTS)


def _draw_posteriors(
    ax: Axes, parameters: list[BetaParameters], count_labels: list[str], widest: list[Array]
) -> None:
    supports = [_compute_support(a, b) for a, b in parameters]
    densities = [
        scipy.stats.beta.pdf(support, a, b)
        for support, (a, b) in zip(supports, parameters, strict=True)
    ]
    limits, peak = scales.compute_limits(*widest, *supports, steps=10), np.max(densities)
    plots.axis(ax, "Posteriors", "proportion", xlim=limits, ylim=(0, 1.35))
    for index, (role, style) in enumerate(GROUP_STYLES):
        plots.curve(ax, supports[index], densities[index] / peak, role, style=style)
        label = f"{count_labels[index]} ({'solid' if style == '-' else 'dashed'})"
        plots.label(ax, limits[1], 0.98 - 0.15 * index, label, role, align="right")


def _draw_difference(ax: Axes, differences: Array, extremes: Array, labels: list[str]) -> str:
    """Draw the sorted `differences`, and return a sentence that describes them."""
    probability = _format_probability(float(np.mean(differences > 0)))
    low, high = differences[[DRAW_COUNT // 40, -DRAW_COUNT // 40]]
    limits = scales.compute_limits(extremes, differences[[0, -1]], 0, steps=8)
    plots.axis(ax, "Difference", " − ".join(labels), note=f"{probability} above 0", xlim=limits)
    plots.histogram(ax, differences, "posterior", shade=(0, np.inf))
    plots.mark(ax, 0, role="truth")
    format_number = scales.NumberFormatter(10 * (high - low))
    return (
        f"The probability that the {labels[0]} group's true proportion is higher is {probability}, "
        "and the 95% credible interval for the difference is "
        f"{format_number(low)} to {format_number(high)}."
    )


def _draw_predictive(
    ax: Axes, parameters: BetaParameters, sample_proportion: float, n_new: int, label: str
) -> str:
    """Draw the exact predictive and plug-in distributions, and return a clause with their SDs."""
    successes = np.arange(n_new + 1)
    predictive = scipy.stats.betabinom.pmf(successes, n_new, *parameters)
    plug_in = scipy.stats.binom.pmf(successes, n_new, sample_proportion)
    plots.axis(
        ax,
        "Predictive (bars)",
        f"{label}: successes in {n_new} new cases",
        note="dots: plug-in",
        xlim=(-0.5, n_new + 0.5),
        ylim=(0, 1.15),
    )
    ax.locator_params("x", integer=True, nbins=6)
    peak = max(predictive.max(), plug_in.max())
    plots.bars(ax, successes, predictive / peak, "simulated", width=0.8)
    plots.points(ax, successes, plug_in / peak, "truth", size=5 if n_new <= 20 else 3)
    predictive_sd, plug_in_sd = (
        np.sqrt(probabilities @ (successes - probabilities @ successes) ** 2)
        for probabilities in (predictive, plug_in)
    )
    return (
        f"the number of successes has a predictive SD of {predictive_sd:.1f} "
        f"and a plug-in SD of {plug_in_sd:.1f}"
    )


def _format_probability(probability: float) -> str:
    """Format a simulated probability without rounding it to 0% or 100%."""
    if probability < 0.001:
        return "under 0.1%"
    return "over 99.9%" if probability > 0.999 else f"{probability:.1%}"
