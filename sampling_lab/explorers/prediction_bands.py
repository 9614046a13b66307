"""Lesson 15: a line's confidence band and prediction band, against the sample size."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers import mean, plots, slope
from helpers.plots import scales
from helpers.validation import Array, as_groups, has_variation
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import SampleCursor
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.resources import load
from sampling_lab.widgets import LiveFigure, make_step_slider

SAMPLE_SIZES = (10, 20, 40, 80, 320, 1_280)
MAX_POINTS, CURVE_POINTS = 500, 30
EXTRAPOLATION = 0.5  # how far the new x can exceed the data, as a fraction of the data's range
ORDER_SEED = 3


@dataclass(frozen=True)
class FittedLine:
    """A least-squares line, with the textbook's 95% intervals: normal errors of constant SD."""

    n: int
    x_mean: float
    y_mean: float
    slope: float
    x_sum_of_squares: float
    residual_sd: float

    @classmethod
    def from_sample(cls, x: Array, y: Array) -> FittedLine:
        fitted_slope, x_deviations = slope(x, y), x - mean(x)
        residuals = y - mean(y) - fitted_slope * x_deviations
        residual_sd = float(np.sqrt(residuals @ residuals / (len(x) - 2)))
        sum_of_squares = float(x_deviations @ x_deviations)
        return cls(len(x), mean(x), mean(y), fitted_slope, sum_of_squares, residual_sd)

    def predict(self, x: ArrayLike) -> Array:
        """Return three rows: the estimate, the confidence margin and the prediction margin."""
        deviations = np.asarray(x, float) - self.x_mean
        leverage = 1 / self.n + deviations**2 / self.x_sum_of_squares
        scale = scipy.special.stdtrit(self.n - 2, 0.975) * self.residual_sd
        estimate = self.y_mean + self.slope * deviations
        return np.array([estimate, scale * np.sqrt(leverage), scale * np.sqrt(1 + leverage)])


def prediction_bands(
    x: ArrayLike | None = None, y: ArrayLike | None = None, *, rng: Rng = None
) -> LiveFigure:
    """Fit a line to a random subset of the pairs in `x` and `y`, and predict at a new x.

    The default is the body mass and flipper length of the Adélie penguins.
    """
    if x is None and y is None:
        birds = load("penguins").query("species == 'Adelie'").dropna(subset="body_mass_g")
        x = birds["flipper_length_mm"].rename("flipper length (mm)")
        y = birds["body_mass_g"].rename("mass (g)")
    if x is None or y is None:
        raise ValueError(f"{'x' if x is None else 'y'} is missing. Pass both, as in (x, y).")
    x_label = scales.truncate_text(str(getattr(x, "name", None) or "x"), 24)
    y_label = scales.truncate_text(str(getattr(y, "name", None) or "y"), 20)
    xs, ys = as_groups((x, y), paired=True)
    if len(xs) <= SAMPLE_SIZES[0]:
        raise ValueError(f"x and y should have more than {SAMPLE_SIZES[0]} pairs, not {len(xs)}.")
    for name, values in (("x", xs), ("y", ys)):
        if not has_variation(values):
            raise ValueError(f"{name} should vary, but every value is {values[0]:g}.")
    sizes = [*(size for size in SAMPLE_SIZES if size < len(xs)), len(xs)]
    new_xs, x_format = _list_new_xs(xs)
    x_limits = min(new_xs[0], xs.min()), max(new_xs[-1], xs.max())
    x_grid, format_number = np.linspace(*x_limits, CURVE_POINTS), panel_plots.make_formatter(ys)
    seed, cursor = as_seed(rng, ORDER_SEED), SampleCursor()

    @lru_cache(maxsize=4)
    def fit_lines(sample_index: int) -> tuple[Array, Array, dict[int, FittedLine]]:
        """Shuffle the pairs, and fit each prefix whose x values vary."""
        order = np.random.default_rng([seed, sample_index]).permutation(len(xs))
        shuffled_x, shuffled_y = xs[order], ys[order]
        lines = {
            n: FittedLine.from_sample(shuffled_x[:n], shuffled_y[:n])
            for n in sizes
            if has_variation(shuffled_x[:n])
        }
        return shuffled_x, shuffled_y, lines

    def draw(band_ax: Axes, margin_ax: Axes, n: int, new_x: float) -> str:
        shuffled_x, shuffled_y, lines = fit_lines(cursor.sample_index)
        if n not in lines:
            plots.axis(band_ax, "No line", xlim=x_limits)
            return f"These {n} pairs all have the same x, so no line fits. Raise the sample size."
        bands = {size: line.predict(x_grid) for size, line in lines.items()}
        extremes = [band[0] + sign * band[2] for band in bands.values() for sign in (-1, 1)]
        y_limits = scales.compute_limits(ys, *extremes, steps=12)
        plots.axis(
            band_ax, f"Fitted to {n:,} pairs", x_label, y_label, xlim=x_limits, ylim=y_limits
        )
        if n < min(len(xs), MAX_POINTS):
            plots.points(
                band_ax, shuffled_x[n:MAX_POINTS], shuffled_y[n:MAX_POINTS], "population", size=4
            )
        shown_count = min(n, MAX_POINTS)
        plots.points(band_ax, shuffled_x[:shown_count], shuffled_y[:shown_count], size=4)
        _draw_bands(band_ax, x_grid, bands[n])
        plots.mark(band_ax, new_x, role="prior", height=0.76)

        margins = np.array([line.predict(new_x)[1:] for line in lines.values()])
        _draw_margins(margin_ax, list(lines), margins, n, f"at x = {new_x:{x_format}}")

        estimate, confidence_margin, prediction_margin = lines[n].predict(new_x)
        is_extrapolated = not shuffled_x[:n].min() <= new_x <= shuffled_x[:n].max()
        warning = " That is outside the sample's range, where the line is untested."
        return (
            f"From {n:,} pairs, the estimate at x = {new_x:{x_format}} is "
            f"{format_number(estimate)}."
            f"{warning if is_extrapolated else ''} The 95% margin is "
            f"±{format_number(confidence_margin)} for the mean and "
            f"±{format_number(prediction_margin)} for a new value."
            f"{_describe_held_out(lines[n], shuffled_x[n:], shuffled_y[n:])}"
            f"{panel_plots.describe_omitted_dots(xs, max_dots=MAX_POINTS)}"
        )

    central_x = min(new_xs, key=lambda value: abs(value - xs.mean()))
    controls = {
        "n": make_step_slider("Sample size", sizes[1], sizes),
        "new_x": make_step_slider(f"New {x_label}", central_x, new_xs, x_format),
    }
    return LiveFigure(
        draw,
        controls,
        layout="ab",
        height=4.4,
        spacing={"left": 0.1, "bottom": 0.125, "width_ratios": [1.6, 1], "wspace": 0.26},
        buttons={"New sample": cursor.advance},
        state=cursor,
    )


def _list_new_xs(xs: Array) -> tuple[list[float], str]:
    """Return round slider stops that span `xs` and extend above it, and their format spec."""
    upper = xs.max() + EXTRAPOLATION * np.ptp(xs)
    step = scales.round_step((upper - xs.min()) / 8)
    decimals = max(0, -int(np.floor(np.log10(step))))
    multiples = range(int(np.floor(xs.min() / step)), int(np.ceil(upper / step)) + 1)
    return [round(multiple * step, decimals) for multiple in multiples], f",.{decimals}f"


def _draw_bands(ax: Axes, x_grid: Array, band: Array) -> None:
    estimate, confidence_margin, prediction_margin = band
    plots.curve(ax, x_grid, estimate, "observed")
    for sign in (-1, 1):
        plots.curve(ax, x_grid, estimate + sign * confidence_margin, "bootstrap")
        plots.curve(ax, x_grid, estimate + sign * prediction_margin, "truth", style="--")
    plots.label(ax, x_grid[0], 0.96, "dashed: prediction band", "truth", align="left")
    plots.label(ax, x_grid[0], 0.9, "solid: confidence band", "bootstrap", align="left")


def _draw_margins(ax: Axes, sizes: list[int], margins: Array, n: int, note: str) -> None:
    """Draw both margins (the columns of `margins`) against `sizes`, and mark them at `n`."""
    top = scales.compute_limits(0, 1.05 * margins.max(), steps=6)[1]
    plots.axis(
        ax, "Margins", "sample size", "95% margin", note=note, xlim=(0, sizes[-1]), ylim=(0, top)
    )
    for column, role, style in zip(margins.T, ("bootstrap", "truth"), ("-", "--"), strict=True):
        plots.curve(ax, sizes, column, role, style=style)
        plots.points(ax, n, column[sizes.index(n)], role, size=9)


def _describe_held_out(line: FittedLine, x: Array, y: Array) -> str:
    """Return a sentence that counts the held-out pairs inside each band, or "" for no pairs."""
    if not len(x):
        return ""
    estimate, *margins = line.predict(x)
    in_confidence, in_prediction = (np.sum(np.abs(y - estimate) <= margin) for margin in margins)
    return (
        f" Of the {len(x):,} pairs left out (grey), {in_prediction:,} are inside the prediction "
        f"band and {in_confidence:,} inside the confidence band."
    )
