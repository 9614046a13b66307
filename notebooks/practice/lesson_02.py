"""Lesson 02."""

from collections.abc import Callable
from dataclasses import dataclass

import ipywidgets as widgets
import numpy as np
import scipy
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from helpers import UNCHANGED, Exercise, explore, load, mean, plots, sampling_distribution
from sampling_lab.exercises.exercise import summarize_estimates
from sampling_lab.exercises.judging import NOT_STARTED, Judgement
from sampling_lab.widgets import LiveFigure


def simulate_means(population: np.ndarray) -> np.ndarray:
    # The standard error is σ/√n, so halving it takes four times the sample size.
    return sampling_distribution(population, mean, 40, n_samples=10_000, rng=1)


def sample_ranges(population: np.ndarray, n: int) -> list[float]:
    rng = np.random.default_rng(1)
    ranges = []
    for _ in range(2_000):
        sample = rng.choice(population, n, replace=False)
        ranges.append(sample.max() - sample.min())
    return ranges


def late_mean() -> float:
    means = sampling_distribution(load("flight_delays")["delay"], mean, 40, rng=1)
    return mean(means > 30)  # True counts as 1, so the mean is a proportion


def own_explorer() -> LiveFigure:
    delays = load("flight_delays")["delay"]

    def draw_longest(ax: Axes, n: int = 10) -> str:
        # This distribution moves right and becomes wider as n grows. σ/√n holds only for a mean.
        longest = sampling_distribution(delays, max, n, replace=True, rng=1)
        plots.axis(ax, f"Samples of {n}", "longest delay (min)", xlim=(-25, 825))
        plots.histogram(ax, longest, width=20)
        return f"The longest of {n} delays averages {mean(longest):.0f} minutes."

    return explore.custom(draw_longest, n=(2, 100))


def _compute_drawn_center(ax: Axes) -> float | None:
    """Return the x coordinate of the centroid of the marks on `ax`, or None if there are none."""
    marks: list[Patch | Line2D] = [*ax.patches, *ax.lines]
    shapes = [(mark.get_path(), mark.get_transform()) for mark in marks]
    for collection in ax.collections:
        shapes += [(path, collection.get_transform()) for path in collection.get_paths()]
    area, moment = 0.0, 0.0
    for path, transform in shapes:
        if transform.contains_branch(ax.transData):
            x, y = np.asarray(path.transformed(transform - ax.transData).vertices).T
            strip_areas = np.diff(x) * (y[1:] + y[:-1]) / 2
            if strip_areas.sum() != 0:
                area += abs(strip_areas.sum())
                moment += np.sign(strip_areas.sum()) * (strip_areas * (x[1:] + x[:-1]) / 2).sum()
    if area > 0:
        return moment / area
    dot_xs = [x for collection in ax.collections for x, _ in np.asarray(collection.get_offsets())]
    return float(np.mean(dot_xs)) if len(dot_xs) > 1 else None


def _compute_maximum_moments(n: int, replace: bool) -> tuple[float, float]:
    """Return the exact mean and SD of the longest delay in a sample of `n` flights."""
    delays = np.sort(load("flight_delays")["delay"])
    ranks = np.arange(1, len(delays) + 1)
    # The maximum has at most some rank only if all n values do.
    cdf = (ranks / len(delays)) ** n
    if not replace:
        cdf = scipy.stats.hypergeom.pmf(n, len(delays), ranks, n)
    probabilities = np.diff(cdf, prepend=0)
    expected = float(probabilities @ delays)
    return expected, float(np.sqrt(probabilities @ (delays - expected) ** 2))


def _find_plot_error(figure: LiveFigure, n: int) -> str | None:
    if figure.set(n=n).view.frame.get("error"):
        return f"With n = {n}: {figure.description}"
    ax = figure.panels[0]
    center = _compute_drawn_center(ax)
    if center is None:
        return f"With n = {n}, the plot is empty. Draw a histogram of the longest delays."
    expected, sd = _compute_maximum_moments(n, replace=True)
    comparison = f"With n = {n}, your picture is centred on {center:.0f}, not near {expected:.0f}."
    # Sampling without replacement is right too, and its maximum is a little higher.
    upper_expected = np.fmax(expected, _compute_maximum_moments(n, replace=False)[0])
    distance = max(expected - center, center - upper_expected)
    if distance > 15 + expected / 4:
        return f"That does not show the longest delay in a sample of n flights.\n{comparison}"
    # Four Monte Carlo errors, plus 2 minutes for binning. Below n = 5, most maxima share one bin.
    if n >= 5 and distance > 4 * sd / np.sqrt(2_000) + 2:
        return (
            "Close, but not right. Draw at least 2,000 samples of exactly n flights each, and "
            f"include every longest delay in the histogram.\n{comparison}"
        )
    low, high = sorted(ax.get_xlim())
    if not low < center < high:
        return (
            "The histogram lies outside the picture. Change xlim.\n"
            f"With n = {n}, it is centred on {center:.0f}, and the axis shows {low:g} to {high:g}."
        )
    return None


@dataclass(frozen=True)
class ExplorerExercise(Exercise):
    """A live figure passes if it shows the longest delays at both ends of a slider called n."""

    def judge_answer(self, answer: object) -> Judgement:
        if answer is ... or answer is None:
            return Judgement("missing", NOT_STARTED)
        error = self._find_error(answer)
        return Judgement("incorrect", error) if error else Judgement("correct", "Correct.")

    def _find_error(self, answer: object) -> str | None:
        if not isinstance(answer, LiveFigure):
            return "Give check the result of explore.custom(...)."
        if not hasattr(answer, "panels"):
            return "That explorer has been closed. Run the cell that makes it again."
        slider = answer.controls.get("n")
        if isinstance(slider, widgets.IntSlider | widgets.FloatSlider):
            ends = [slider.min, slider.max]
        elif isinstance(slider, widgets.SelectionSlider | widgets.Dropdown):
            options = [slider.options[0], slider.options[-1]]
            ends = [option[1] if isinstance(option, tuple) else option for option in options]
        else:
            return "It needs a slider called n, written as n=(low, high)."
        original_value, centers, errors = slider.value, set(), []
        for n in ends:
            errors.append(_find_plot_error(answer, n))
            centers.add(_compute_drawn_center(answer.panels[0]))
        answer.set(n=original_value)
        if len(centers) == 1 and None not in centers:
            return "The picture is the same at both ends of the slider. Use n in it."
        return errors[0] or errors[1]


def _compute_late_proportion() -> float:
    delays = load("flight_delays")["delay"]
    return mean(sampling_distribution(delays, mean, 40, n_samples=100_000, rng=1) > 30)


def _summarize_means(means: ArrayLike) -> tuple[float, float]:
    """Return the mean and the log of the SD, which makes the SD's tolerance relative."""
    center, standard_error = summarize_estimates(means)
    return center, float(np.log(max(standard_error, 1e-12)))


def _require_enough_ranges(results: list[ArrayLike]) -> str | None:
    return "The task asks for 2,000 ranges." if np.size(results[0]) < 1_000 else None


def _make_mean_simulator(n: int) -> Callable[[np.ndarray], np.ndarray]:
    return lambda population: sampling_distribution(population, mean, n, rng=1)


def _simulate_split_ranges(population: np.ndarray, n: int) -> np.ndarray:
    maxima = sampling_distribution(population, np.max, n, rng=1)
    return maxima - sampling_distribution(population, np.min, n, rng=2)


# Simulated populations with different SDs, so a function that ignores its argument cannot pass.
_POPULATIONS = tuple(
    (np.random.default_rng(1).normal(center, sd, 20_000),) for center, sd in [(1000, 10), (330, 4)]
)

EXERCISES: dict[str, Exercise] = {
    "halve_standard_error": Exercise(
        simulate_means,
        "The standard error is σ/√n. What must n be multiplied by to double √n?",
        {
            f"{UNCHANGED} Only the sample size changes the standard error; the number of samples "
            "does not.": _make_mean_simulator(10),
            "Doubling n divides the standard error only by √2.": _make_mean_simulator(20),
            "The standard error is now less than half. Use a smaller n.": _make_mean_simulator(50),
        },
        cases=_POPULATIONS,
        tolerance=[0.4, 0.05],
        summary=_summarize_means,
        replaces=("half_the_error",),
    ),
    "sample_ranges": Exercise(
        sample_ranges,
        "Start an empty list. In a loop, draw a sample and append sample.max() - sample.min().",
        {
            "You sampled with replacement. Pass replace=False.": (
                lambda values, n: sampling_distribution(values, np.ptp, n, replace=True, rng=1)
            ),
            "The largest and smallest values come from two different samples. Draw one sample, "
            "store it, and take both from it.": _simulate_split_ranges,
        },
        # In a sample of 2, the largest and smallest values are strongly correlated.
        cases=((np.arange(12), 8), (np.array([1, 2, 2, 3, 5, 8, 13]), 5), (np.arange(12), 2)),
        tolerance=0.45,
        rule=_require_enough_ranges,
        summary=summarize_estimates,
    ),
    "late_mean": Exercise(
        late_mean,
        "Simulate means of 40 delays. Then mean(means > 30) is the proportion above 30.",
        {
            "That is the proportion of single flights over 30 minutes, not of means.": (
                lambda: mean(load("flight_delays")["delay"] > 30)
            ),
            "That is the other tail.": lambda: 1 - late_mean(),
        },
        tolerance=0.0115,
        reference=_compute_late_proportion,
        variable="chance_of_fine",
    ),
    "own_explorer": ExplorerExercise(
        own_explorer,
        "Copy draw_medians, use the delays and max, and widen xlim to fit the longest delay.",
        variable="my_explorer",
    ),
}
