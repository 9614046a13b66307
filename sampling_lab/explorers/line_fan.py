"""Lesson 12: bootstrap regression lines, the distribution of their slopes, and a movable point."""

from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers import bootstrap, plots, slope
from helpers.engine import loops
from helpers.plots import scales
from helpers.validation import Array, as_groups
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import COUNTS
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.resources import load
from sampling_lab.widgets import LiveFigure, State, make_slider, make_step_slider, memoize_job
from sampling_lab.widgets.input_events import InputEvent

PILOT_RESAMPLE_COUNT = 1_000  # determines the axis limits, whatever `n_resamples` is
MAX_LINES, MAX_POINTS = 50, 500
ROW_ORDER_SEED = 3  # with this seed, the smallest samples of penguins have typical slopes


@dataclass
class MovablePoint(State):
    """The first pair of the sample, which the user can move within `xlim` and `ylim`."""

    x: float
    y: float
    xlim: scales.Limits
    ylim: scales.Limits

    def handle_input(self, event: InputEvent) -> None:
        x, y = self.x, self.y
        if event.key in ("left", "right"):
            x += event.step * np.ptp(self.xlim) / 20
        elif event.key:
            y += event.step * np.ptp(self.ylim) / 20
        elif event.pressed:
            x, y = event.x, self.ylim[0] + event.height * np.ptp(self.ylim)
        self.x, self.y = float(np.clip(x, *self.xlim)), float(np.clip(y, *self.ylim))


class BootstrapLines(NamedTuple):
    """A sample, every resample's slope, and the means (x̄, ȳ) of the first `MAX_LINES` resamples."""

    sample: tuple[Array, Array]
    slopes: Array
    centroids: Array


def line_fan(
    x: ArrayLike | None = None, y: ArrayLike | None = None, *, rng: Rng = None
) -> LiveFigure:
    """Bootstrap the line through your own `x` and `y`, or through the Adélie penguins."""
    if x is None and y is None:
        penguins = load("penguins").query("species == 'Adelie'").dropna(subset="body_mass_g")
        x = penguins["flipper_length_mm"].rename("flipper length (mm)")
        y = penguins["body_mass_g"].rename("mass (g)")
    x_label = scales.truncate_text(str(getattr(x, "name", None) or "x"), 30)
    y_label = scales.truncate_text(str(getattr(y, "name", None) or "y"), 20)
    pairs = np.column_stack(as_groups((x, y), paired=True))
    xs, ys = np.random.default_rng(as_seed(rng, ROW_ORDER_SEED)).permutation(pairs).T
    xlim = scales.compute_limits(xs, xs.max() + 0.7 * np.ptp(xs), steps=10)
    ylim = scales.compute_limits(ys.min() - 0.3 * np.ptp(ys), ys.max() + 0.3 * np.ptp(ys))
    point, seed = MovablePoint(xs[0], ys[0], xlim, ylim), as_seed(rng)

    @memoize_job
    def bootstrap_lines(n: int, count: int, point_x: float, point_y: float) -> BootstrapLines:
        sample = np.append(point_x, xs[1:n]), np.append(point_y, ys[1:n])
        slopes = bootstrap(sample, slope, n_resamples=count, paired=True, rng=seed)
        # The same seed gives the same resamples, and each line passes through its centroid.
        blocks = loops.draw_resamples(sample, count, True, np.random.default_rng(seed))
        centroids = (row for block in blocks for row in np.mean(block, axis=2).T)
        return BootstrapLines(sample, slopes, np.array(list(islice(centroids, MAX_LINES))))

    initial_slopes = bootstrap_lines(len(xs), PILOT_RESAMPLE_COUNT, point.x, point.y).slopes
    minimum_range = initial_slopes.mean() + initial_slopes.std() * np.array([-9, 9])
    format_number = scales.NumberFormatter(np.ptp(minimum_range))

    def draw(top: Axes, bottom: Axes, n: int, n_resamples: int) -> str:
        sample, slopes, centroids = bootstrap_lines(n, n_resamples, point.x, point.y)
        pilot_slopes = bootstrap_lines(n, PILOT_RESAMPLE_COUNT, point.x, point.y).slopes
        observed, note = slope(*sample), f"lines from {len(centroids)} resamples"
        plots.axis(top, f"{n:,} pairs", x_label, y_label, note=note, xlim=xlim, ylim=ylim)
        plots.lines(top, *_clip_lines(centroids, slopes[:MAX_LINES], xlim, ylim), "bootstrap")
        fitted_line = _clip_lines(np.mean(sample, axis=1)[None], np.array([observed]), xlim, ylim)
        plots.lines(top, *fitted_line, "observed", thickness=2.2)
        plots.points(top, sample[0][1:MAX_POINTS], sample[1][1:MAX_POINTS], size=4.5)
        plots.points(top, point.x, point.y, "truth", size=10, shape="D")

        low, high = np.percentile(slopes, [2.5, 97.5])
        pilot_range = np.percentile(pilot_slopes, [0.2, 99.8])
        limits = scales.compute_limits(minimum_range, pilot_range, observed, steps=10)
        interval_text = f"95% interval of {format_number(low)} to {format_number(high)}"
        plots.axis(bottom, "Bootstrap distribution", "slope", note=interval_text, xlim=limits)
        plots.histogram(bottom, slopes.clip(*limits), "bootstrap")
        plots.mark(bottom, observed, f"observed {format_number(observed)}")
        if limits[0] <= 0 <= limits[1]:
            plots.mark(bottom, 0, role="truth", height=0.62)
        return (
            f"The line through {n:,} pairs has slope {format_number(observed)}. Its "
            f"{n_resamples:,} resamples give a standard error of "
            f"{format_number(slopes.std(ddof=1))} and a {interval_text}."
            f"{panel_plots.describe_overflow(limits, slopes)}"
            f"{panel_plots.describe_omitted_dots(sample[0], max_dots=MAX_POINTS)}"
        )

    controls = {
        "n": make_slider("Sample size", len(xs), min(15, len(xs)), len(xs)),
        "n_resamples": make_step_slider("Resamples", PILOT_RESAMPLE_COUNT, COUNTS[3:]),
    }
    return LiveFigure(
        draw,
        controls,
        layout="a;b",
        spacing={"left": 0.1, "height_ratios": [2.2, 1], "hspace": 0.5},
        state=point,
        on_input=point.handle_input,
        input_panels="a",
        captures_touch=True,
        input_instructions="Drag the diamond. Or click the picture, and move it with ← → ↑ ↓.",
    )


def _clip_lines(
    centroids: Array, slopes: Array, xlim: scales.Limits, ylim: scales.Limits
) -> tuple[Array, Array]:
    """Return the endpoints, within the limits, of lines with `slopes` through `centroids`."""
    centroid_x, centroid_y, slopes = centroids[:, :1], centroids[:, 1:], slopes[:, None]
    with np.errstate(divide="ignore"):  # a slope of 0 gives ±inf, which is clipped to xlim
        end_xs = np.clip(centroid_x + (np.array(ylim) - centroid_y) / slopes, *xlim)
    return end_xs, centroid_y + slopes * (end_xs - centroid_x)
