"""Lesson 07: two groups, the bootstrap distribution of their difference, and a permutation test."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers import dmeans, plots
from helpers.engine import loops, nulls
from helpers.engine.adapter import EstimatorAdapter
from helpers.engine.contracts import as_permutation_study, has_direction
from helpers.engine.p_values import summarize_test
from helpers.engine.study import Study
from helpers.plots import scales
from helpers.results import TestResult
from helpers.validation import Array, Estimator
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import COUNTS, SampleCursor
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.widgets import LiveFigure, make_slider, make_step_slider, memoize_job

MAX_GROUP_SIZE = 100
PILOT_RESAMPLE_COUNT = 2_000  # determines the axis limits, whatever `n_resamples` is
# With this seed, the first 20 studies reject at about the long-run rates.
GROUPS_SEED = 157


class Comparison(NamedTuple):
    """The bootstrap distribution and the permutation test for one pair of groups."""

    groups: tuple[Array, ...]
    bootstrap_estimates: Array
    test: TestResult
    is_two_sided: bool


def two_groups(
    first: ArrayLike | None = None,
    second: ArrayLike | None = None,
    estimator: Estimator = dmeans,
    *,
    rng: Rng = None,
) -> LiveFigure:
    """Compare two simulated normal groups with SD 1, or your own `first` and `second`."""
    if (first is None) != (second is None):
        missing = "first" if first is None else "second"
        raise ValueError(f"{missing} is None. Pass both first and second, or neither.")
    user_study = (
        None
        if first is None or second is None
        else as_permutation_study((first, second), estimator)
    )
    is_simulated = user_study is None
    adapter = user_study.adapter if user_study else EstimatorAdapter(estimator, [np.empty(0)] * 2)
    cursor, resample_seed, groups_seed = SampleCursor(), as_seed(rng), as_seed(rng, GROUPS_SEED)

    def draw_full_groups(study_index: int) -> list[Array]:
        """Return both groups at their maximum sizes. The size sliders select a prefix of each."""
        generator = np.random.default_rng([groups_seed, study_index])
        if user_study:
            return [generator.permutation(group) for group in user_study.groups]
        return list(generator.normal(size=(2, MAX_GROUP_SIZE)))

    @memoize_job
    def compare_groups(
        n_first: int, n_second: int, shift: float, study_index: int, resample_count: int
    ) -> Comparison:
        full_first, full_second = draw_full_groups(study_index)
        study = Study(adapter, (full_first[:n_first] + shift, full_second[:n_second]))
        generator = np.random.default_rng(resample_seed)
        bootstrap_estimates = loops.bootstrap(study, resample_count, generator)
        shuffles = nulls.simulate_shuffles(study, resample_count, generator)
        is_two_sided = has_direction(study)
        alternative = "two-sided" if is_two_sided else "greater"
        test = summarize_test(shuffles, shuffles.compute_statistics(), alternative)
        return Comparison(study.groups, bootstrap_estimates, test, is_two_sided)

    first_size, second_size = map(len, draw_full_groups(0))
    pooled = np.concatenate(draw_full_groups(0))
    scale = 1.0 if is_simulated else scales.round_step(max(pooled.std(), 1e-9) / 1.5)
    estimator_name = scales.truncate_text(adapter.name, 30)
    # The estimate for two identical groups: 0 for a difference, and 1 for a ratio.
    null_value = adapter.try_evaluate(pooled[:2_000], pooled[:2_000])

    def compute_estimate_limits(pilot: Comparison) -> scales.Limits:
        observed = pilot.test.observed
        minimum_range = (
            np.array([-3 * scale, 3 * scale])
            if adapter.spec
            else np.nan_to_num(null_value, nan=observed)
        )
        ranges = map(panel_plots.extrapolate_range, (pilot.bootstrap_estimates, pilot.test.null))
        return scales.compute_limits(minimum_range, *ranges, observed, steps=10)

    def draw_frame(
        top: Axes,
        middle: Axes,
        bottom: Axes,
        n_first: int,
        n_second: int,
        shift: float,
        n_resamples: int,
    ) -> str:
        settings = n_first, n_second, shift, cursor.sample_index
        groups, estimates, test, is_two_sided = compare_groups(*settings, n_resamples)
        limits = compute_estimate_limits(compare_groups(*settings, PILOT_RESAMPLE_COUNT))
        format_number = scales.NumberFormatter(
            10 * scale if adapter.spec else limits[1] - limits[0]
        )
        full_first, full_second = draw_full_groups(cursor.sample_index)
        shifted = full_first - 2 * scale, full_first + 2 * scale
        _draw_groups(top, groups, scales.compute_limits(*shifted, full_second, steps=12))

        low, high = np.percentile(estimates, [2.5, 97.5])
        interval_text = f"{format_number(low)} to {format_number(high)}"
        note = f"95% interval {interval_text}"
        plots.axis(middle, "Bootstrap: resample each group", note=note, xlim=limits)
        plots.histogram(middle, estimates.clip(*limits), "bootstrap")
        plots.span(middle, (low, high), role="sample", height=0.85)
        plots.mark(middle, test.observed, height=0.66)

        p_text = f"{'two-sided' if is_two_sided else 'upper-tail'} p = {test.p_value:.4f}"
        title = "Null distribution: shuffle the labels"
        plots.axis(bottom, title, estimator_name, note=p_text, xlim=limits)
        plots.histogram(bottom, test.null.clip(*limits), tails=_find_tails(test, is_two_sided))
        if not np.isnan(null_value):
            plots.mark(middle, null_value, role="truth")
            plots.mark(bottom, null_value, role="truth", height=0.66)
        plots.mark(bottom, test.observed, f"observed {format_number(test.observed)}")
        prefix = f"Study {cursor.sample_index + 1}: groups" if is_simulated else "Groups"
        return (
            f"{prefix} of {n_first} and {n_second} have a {estimator_name} of "
            f"{format_number(test.observed)}. The 95% percentile interval is {interval_text}. "
            f"The permutation test gives {p_text}, which is "
            f"{'significant' if test.p_value <= 0.05 else 'not significant'} at α = 0.05."
            f"{panel_plots.describe_overflow(limits, estimates, test.null)}"
            f"{panel_plots.describe_omitted_dots(*groups)}"
        )

    shift_label, initial_shift = ("True difference", 1.0) if is_simulated else ("Add to first", 0)
    controls = {
        "n_first": make_slider("First group", 15 if is_simulated else first_size, 2, first_size),
        "n_second": make_slider(
            "Second group", 15 if is_simulated else second_size, 2, second_size
        ),
        "shift": make_slider(shift_label, initial_shift, -2 * scale, 2 * scale, scale / 10),
        "n_resamples": make_step_slider("Resamples", PILOT_RESAMPLE_COUNT, COUNTS[6:]),
    }
    buttons = {"New samples": cursor.advance} if is_simulated else {}
    return LiveFigure(draw_frame, controls, layout="a;b;c", buttons=buttons, state=cursor)


def _draw_groups(ax: Axes, groups: tuple[Array, ...], limits: scales.Limits) -> None:
    plots.axis(ax, "The groups", note="first: circles above; second: squares below", xlim=limits)
    for group, baseline, marker in zip(groups, (0.6, 0.08), "os", strict=True):
        values = group[: panel_plots.MAX_DOTS]
        heights = plots.strip_heights(len(values), baseline, baseline + 0.32)
        plots.dots(ax, values, height=heights, shape=marker, hollow=marker == "s", size=5.5)


def _find_tails(test: TestResult, is_two_sided: bool) -> scales.Limits:
    """Return the inner edges of the shaded tails, which have equal areas if `is_two_sided`."""
    if not is_two_sided:
        return -np.inf, test.observed
    lower_area = np.mean(test.null <= test.observed)
    upper_area = np.mean(test.null >= test.observed)
    if not lower_area or not upper_area:
        return -np.inf, np.inf
    if upper_area < lower_area:
        return float(np.quantile(test.null, upper_area)), test.observed
    return test.observed, float(np.quantile(test.null, 1 - lower_area))
