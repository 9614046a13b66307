"""Lesson 03: Monte Carlo error beside sampling variability."""

import numpy as np
from matplotlib.axes import Axes

from helpers import mean, plots
from helpers.engine import loops
from helpers.engine.rowwise import quantile
from helpers.plots import scales
from helpers.validation import Array, Estimator
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import (
    COUNTS,
    PopulationLike,
    SampleCursor,
    get_population,
)
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.widgets import LiveFigure, make_slider, make_step_slider, memoize_job

ROW_COUNT = 4
PILOT_COUNT = 100  # the number of resamples that determine the axis limits
INITIAL_SIZE = 20
PANEL_HEIGHT = ROW_COUNT + 0.4
BASELINES = np.arange(ROW_COUNT)[::-1] + 0.28
INTERVAL_HEIGHTS = (BASELINES - 0.13) / PANEL_HEIGHT


def many_bootstraps(
    population: PopulationLike = "exam marks", estimator: Estimator = mean, *, rng: Rng = None
) -> LiveFigure:
    """Show one sample bootstrapped four times, and four samples bootstrapped once each."""
    source, cursor, seed = get_population(population, rng), SampleCursor(), as_seed(rng)
    label = scales.truncate_text(panel_plots.get_axis_label(estimator, source.unit), 40)

    @memoize_job
    def compute_sorted_estimates(n: int, count: int, sample_index: int, row: int) -> Array:
        study = source.build_study(estimator, n, sample_index)
        return np.sort(loops.bootstrap(study, count, np.random.default_rng([seed, row])))

    def compute_columns(n: int, count: int) -> tuple[list[Array], list[Array]]:
        first_index, rows = ROW_COUNT * cursor.sample_index, range(ROW_COUNT)
        return (
            [compute_sorted_estimates(n, count, first_index, row) for row in rows],
            [compute_sorted_estimates(n, count, first_index + row, row) for row in rows],
        )

    def draw_frame(left: Axes, right: Axes, n: int, n_resamples: int) -> str:
        same_sample_rows, different_sample_rows = compute_columns(n, n_resamples)
        pilot_ranges = [
            panel_plots.extrapolate_range(pilot)
            for column in compute_columns(n, PILOT_COUNT)
            for pilot in column
        ]
        true_estimates = source.compute_estimates(estimator, INITIAL_SIZE)
        parameter, format_value = (
            source.get_parameter(estimator),
            panel_plots.make_formatter(true_estimates),
        )
        limits = scales.compute_limits(parameter, true_estimates, *pilot_ranges, steps=10)
        width = scales.compute_bin_width(true_estimates, limits, 80)
        area = 0.65 / max(
            panel_plots.compute_peak_density(row, width)
            for row in same_sample_rows + different_sample_rows
        )

        def draw_column(ax: Axes, title: str, rows: list[Array]) -> Array:
            """Draw each row's histogram and interval, and return the intervals."""
            plots.axis(ax, title, label, xlim=limits, ylim=(0, PANEL_HEIGHT))
            intervals = np.array([[quantile(row, 0.025), quantile(row, 0.975)] for row in rows])
            for index, row in enumerate(rows):
                clipped, bottom = row.clip(*limits), BASELINES[index]
                plots.histogram(ax, clipped, "bootstrap", width=width, area=area, bottom=bottom)
                low, high = intervals[index]
                panel_plots.label_endpoints(ax, (low, high), INTERVAL_HEIGHTS[index], format_value)
            plots.segments(ax, intervals[:, 0], intervals[:, 1], INTERVAL_HEIGHTS, thickness=3.5)
            plots.mark(ax, parameter, "true value", "truth", height=0.96)
            return intervals

        left_intervals = draw_column(left, "The same sample, four times", same_sample_rows)
        right_intervals = draw_column(right, "Four different samples", different_sample_rows)
        overflow = panel_plots.describe_overflow(
            limits, *same_sample_rows, *different_sample_rows[1:]
        )
        return (
            f"Samples of {n}, with {n_resamples:,} resamples each. The bars are 95% percentile "
            f"intervals. Their lower ends differ by up to "
            f"{format_value(np.ptp(left_intervals[:, 0]))} for the same sample, and by up to "
            f"{format_value(np.ptp(right_intervals[:, 0]))} between samples. On the right, their "
            f"average width is {format_value(np.diff(right_intervals).mean())}."
            f"{overflow}"
        )

    controls = {
        "n": make_slider("Sample size", INITIAL_SIZE, 5, 100),
        "n_resamples": make_step_slider("Number of resamples", PILOT_COUNT, COUNTS[4:]),
    }
    return LiveFigure(
        draw_frame, controls, layout="ab", buttons={"New samples": cursor.advance}, state=cursor
    )
