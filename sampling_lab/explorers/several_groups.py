"""Lesson 12: the means and SDs of several groups, and the permutation test of their F statistic."""

from collections.abc import Sequence

import numpy as np
import scipy
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers import f_statistic, permutation_test, plots
from helpers.plots import marks, scales
from helpers.results import TestResult
from helpers.validation import Array, as_groups
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import SampleCursor
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.explorers.significance import format_p_value
from sampling_lab.widgets import LiveFigure, make_slider, memoize_job

MAX_GROUP_SIZE = 50
SHUFFLE_COUNT = 2_000
GROUPS_SEED = 3
F_LIMITS, F_BIN_WIDTH = (0.0, 10.0), 0.25


def several_groups(
    *groups: ArrayLike, names: Sequence[str] | None = None, rng: Rng = None
) -> LiveFigure:
    """Compare three simulated normal groups, or two or more of your own, labelled with `names`."""
    cursor, axis_label = SampleCursor(), "value"
    user_groups: tuple[Array, ...] = ()
    group_means, minimum_range = np.array([-1.0, 0.0, 1.0]), np.array([-5.0, 5.0])
    if groups:
        f_statistic(*groups)  # validates the groups before any widget is created
        axis_label = scales.truncate_text(str(getattr(groups[0], "name", None) or axis_label), 60)
        user_groups = as_groups(groups)
        group_means = np.array([group.mean() for group in user_groups])
        minimum_range = np.concatenate(user_groups)
    if names is None:
        names = [f"group {number}" for number in range(1, len(group_means) + 1)]
    if isinstance(names, str) or len(names) != len(group_means):
        raise ValueError(
            f"names should have one label for each of the {len(group_means)} groups, not {names!r}."
        )
    labels = [scales.truncate_text(str(name), 10) for name in names]
    grand_mean = minimum_range.mean()
    shuffle_seed, groups_seed = as_seed(rng), as_seed(rng, GROUPS_SEED)

    @memoize_job
    def compare_groups(
        gap: float, spread: float, n: int, study_index: int
    ) -> tuple[tuple[Array, ...], TestResult]:
        generator = np.random.default_rng([groups_seed, study_index])
        if user_groups:
            residuals = [generator.permutation(group - group.mean()) for group in user_groups]
        else:
            residuals = list(generator.normal(size=(len(group_means), MAX_GROUP_SIZE)))
        scaled_means = grand_mean + gap * (group_means - grand_mean)
        samples = tuple(
            group_mean + spread * group_residuals[:n]
            for group_mean, group_residuals in zip(scaled_means, residuals, strict=True)
        )
        test = permutation_test(samples, f_statistic, n_resamples=SHUFFLE_COUNT, rng=shuffle_seed)
        return samples, test

    def draw(top: Axes, bottom: Axes, gap: float, spread: float, n: int) -> str:
        samples, test = compare_groups(gap, spread, n, cursor.sample_index)
        _draw_groups(top, samples, labels, minimum_range, axis_label)
        degrees_of_freedom = len(samples) - 1, sum(map(len, samples)) - len(samples)
        formula_p_value = scipy.stats.f.sf(test.observed, *degrees_of_freedom)
        p_text = f"{format_p_value(test.p_value)} by shuffling"
        title = "Null distribution (curve: F distribution)"
        plots.axis(bottom, title, "F statistic", note=p_text, xlim=F_LIMITS)
        _draw_null_distribution(bottom, test, degrees_of_freedom)
        critical_value = scipy.stats.f.isf(0.05, *degrees_of_freedom)
        return (
            f"These {len(samples)} groups have F = {test.observed:,.2f}. That gives {p_text}, "
            f"and {format_p_value(formula_p_value)} by the F distribution, "
            f"whose critical value for α = 0.05 is {critical_value:.2f}."
            f"{panel_plots.describe_overflow(F_LIMITS, test.null)}"
            f"{panel_plots.describe_omitted_dots(*samples)}"
        )

    max_size = max(map(len, user_groups), default=MAX_GROUP_SIZE)
    controls = {
        "gap": make_slider("Gaps ×" if groups else "True gap", 1.0 if groups else 0.5, 0, 2, 0.1),
        "spread": make_slider("Spread ×" if groups else "SD within", 1.0, 0.2, 2, 0.1),
        "n": make_slider("Sample size", max_size if groups else 15, min(4, max_size), max_size),
    }
    buttons = {} if groups else {"New samples": cursor.advance}
    spacing = {"left": 0.13, "hspace": 0.5}
    return LiveFigure(draw, controls, layout="a;b", spacing=spacing, buttons=buttons, state=cursor)


def _draw_groups(
    ax: Axes, samples: tuple[Array, ...], labels: list[str], minimum_range: Array, axis_label: str
) -> None:
    """Draw a labelled row of dots for each sample, above its mean ± SD."""
    means = np.array([sample.mean() for sample in samples])
    sds = np.array([sample.std(ddof=1) for sample in samples])
    limits = scales.compute_limits(minimum_range, *samples, means - sds, means + sds, steps=12)
    note = "diamond and bar: mean ± SD"
    plots.axis(ax, "The groups", axis_label, note=note, xlim=limits)
    row_height = 1 / len(samples)
    baselines = 1 - row_height * np.arange(1, len(samples) + 1)
    for label, height in zip(labels, baselines + 0.45 * row_height, strict=True):
        marks.text(ax, -0.01, height, label, ax.transAxes, ha="right", va="center")
    visible_samples = [sample[: panel_plots.MAX_DOTS] for sample in samples]
    heights = [
        baseline + row_height * plots.strip_heights(len(values), 0.42, 0.8)
        for baseline, values in zip(baselines, visible_samples, strict=True)
    ]
    plots.dots(ax, np.concatenate(visible_samples), height=np.concatenate(heights), size=5)
    summary_heights = baselines + 0.22 * row_height
    plots.segments(ax, means - sds, means + sds, summary_heights, "observed")
    plots.dots(ax, means, "observed", height=summary_heights, shape="D", size=8)


def _draw_null_distribution(
    ax: Axes, test: TestResult, degrees_of_freedom: tuple[int, int]
) -> None:
    """Draw the shuffled F statistics, the F density and the observed statistic."""
    max_f = F_LIMITS[1]
    clipped = test.null.clip(0, max_f - F_BIN_WIDTH / 2)
    plots.histogram(ax, clipped, width=F_BIN_WIDTH, start=0, tails=(-np.inf, test.observed))
    grid = np.linspace(F_BIN_WIDTH / 4, max_f, 120)
    plots.curve(ax, grid, scipy.stats.f.pdf(grid, *degrees_of_freedom))
    label = f"observed F = {test.observed:,.2f}"
    if test.observed <= max_f:
        plots.mark(ax, test.observed, label)
    else:
        plots.label(ax, max_f, 0.87, f"{label} →", "observed", align="right")
