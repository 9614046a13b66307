"""An outcome's figure: the data above its interval or its test."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers import plots
from helpers.plots import canvas, scales
from helpers.validation import Array
from sampling_lab.analysis import data_panel, wording
from sampling_lab.analysis.inference import Inference, OmnibusTest
from sampling_lab.analysis.outcome import Outcome

RESULT_INCHES, GAP_INCHES, TOP_INCHES, BOTTOM_INCHES = 1.3, 0.85, 0.3, 0.5
PLOTTED_TAIL = 0.001  # a simulation's most extreme values are drawn at the edge


def create_figure(outcome: Outcome) -> Figure:
    """The layout is computed here, because names are wrapped to fit it as they are drawn."""
    margin, data_inches = data_panel.measure_panel(outcome)
    height = TOP_INCHES + data_inches + GAP_INCHES + RESULT_INCHES + BOTTOM_INCHES
    spacing = {
        "height_ratios": [data_inches, RESULT_INCHES],
        "left": margin / canvas.WIDTH_INCHES,
        "right": 0.97,
        "top": 1 - TOP_INCHES / height,
        "bottom": BOTTOM_INCHES / height,
        "hspace": 2 * GAP_INCHES / (data_inches + RESULT_INCHES),
    }
    figure, panels = plots.figure(2, height=height, gridspec_kw=spacing)
    figure.set_layout_engine(None)
    draw_outcome(panels[0], panels[1], outcome)
    return figure


def render_png(outcome: Outcome) -> bytes:
    return canvas.render_png(create_figure(outcome), dpi=100)


def show_outcome(outcome: Outcome, description: str) -> None:
    plots.show(create_figure(outcome), description)


def draw_outcome(data_ax: Axes, result_ax: Axes, outcome: Outcome) -> None:
    for ax in (data_ax, result_ax):
        ax.xaxis.set_visible(True)
    data_panel.draw_data(data_ax, outcome)
    if outcome.fit.omnibus:
        _draw_test(result_ax, outcome, outcome.fit.omnibus)
    elif outcome.fit.inference:
        _draw_interval(result_ax, outcome, outcome.fit.inference)


def _trim_extremes(simulated: Array) -> Array:
    finite = simulated[np.isfinite(simulated)]
    if not len(finite):
        return finite
    return finite.clip(*np.quantile(finite, [PLOTTED_TAIL, 1 - PLOTTED_TAIL], method="nearest"))


def _draw_test(ax: Axes, outcome: Outcome, test: OmnibusTest) -> None:
    observed = test.observed if math.isfinite(test.observed) else 0
    if test.null is not None:
        null = _trim_extremes(test.null)
        title, upper_limit = f"{len(test.null):,} simulated values", float(null.max(initial=1))
    else:
        degrees = test.degrees_of_freedom or 1
        title = "Null distribution"
        upper_limit = 6 if isinstance(degrees, tuple) else degrees + 5 * math.sqrt(2 * degrees)
    # An observed value far out in the tail would flatten the distribution against the axis.
    is_beyond = observed > 4 * upper_limit
    limits = scales.compute_limits(
        0, 1.5 * upper_limit if is_beyond else 1.02 * max(upper_limit, observed)
    )
    label = f"{test.name}, if the null hypothesis is true"
    plots.axis(ax, title, label, note=wording.describe_p_value(outcome), xlim=limits)
    if test.compute_density:
        values = np.linspace(upper_limit / 100, limits[1], 300)
        plots.curve(ax, values, test.compute_density(values), "simulated")
    elif len(null):
        plots.histogram(ax, null, shade=(observed, np.inf), start=0)
    label_text = f"observed {wording.format_number(test.observed)}"
    if is_beyond:
        plots.label(ax, limits[1], 0.87, f"{label_text} →", "observed", align="right")
    else:
        plots.mark(ax, observed, label_text)


def _draw_interval(ax: Axes, outcome: Outcome, inference: Inference) -> None:
    assert outcome.interval is not None
    simulated = outcome.simulated
    shown = np.empty(0) if simulated is None else _trim_extremes(simulated)
    degrees = None if outcome.method == "chi-square" else inference.degrees_of_freedom
    curve = None if len(shown) else _compute_curve(outcome, inference, degrees)
    extent = shown if curve is None else curve[0]
    marks = [each for each in (*outcome.interval, inference.estimate) if math.isfinite(each)]
    if outcome.null is not None:
        marks.append(outcome.null)
    values = np.concatenate([extent, marks or [0]])
    width = _choose_bin_width(shown, scales.compute_limits(values))
    limits = scales.compute_limits(values - width / 2, values + width / 2, steps=12)

    estimate, ends = wording.describe_interval(outcome)
    title = ""
    if curve:
        title = "Normal approximation" if degrees is None else "t distribution"
    if simulated is not None and len(shown):
        title = f"{len(simulated):,} resamples"
    label = _fit_parameter_label(outcome, data_panel.count_characters(ax))
    note = f"{wording.format_level(outcome.level)} interval: {ends}"
    has_room = len(title + note) + 4 <= data_panel.count_characters(ax)
    plots.axis(ax, title if has_room else "", label, note=note, xlim=limits)
    if len(shown):
        plots.histogram(ax, shown, "bootstrap", width=width)
    elif curve:
        plots.curve(ax, *curve, "bootstrap")

    low, high = np.clip(outcome.interval, *limits)
    plots.segments(ax, [low], [high], 0.77, thickness=3)
    for end, limit, arrow in ((low, outcome.interval.low, "<"), (high, outcome.interval.high, ">")):
        plots.dots(ax, end, height=0.77, shape="o" if math.isfinite(limit) else arrow, size=8)
    if math.isfinite(inference.estimate):
        plots.mark(ax, inference.estimate, f"estimate {estimate}", height=0.91)
    if outcome.null is not None:
        side = -1 if outcome.null < inference.estimate else 1
        plots.mark(ax, outcome.null, "null", "truth", height=0.55, side=side)


def _fit_parameter_label(outcome: Outcome, length: int) -> str:
    """At most `length` characters. A comparison keeps its "minus" or "divided by"."""
    label, comparison = wording.describe_parameter(outcome), outcome.design.statistic.comparison
    if len(label) <= length or not comparison:
        return data_panel.shorten_text(label, length)
    name_length = (length - len(comparison) - 2) // 2
    return f" {comparison} ".join(
        data_panel.shorten_text(wording.quote_name(name), name_length)
        for name in outcome.design.dataset.group_names
    )


def _compute_curve(
    outcome: Outcome, inference: Inference, degrees: float | None
) -> tuple[Array, Array] | None:
    """A t curve, or a normal one without `degrees`, about the estimate on its own scale."""
    scale = outcome.design.statistic.scale
    if not (inference.standard_error and scale.bounds[0] < inference.estimate < scale.bounds[1]):
        return None
    error = min(
        inference.standard_error * scale.compute_slope(inference.estimate),
        3.0 if scale.bounds[0] > -math.inf else math.inf,
    )
    z = np.linspace(-3.3, 3.3, 150)
    values = scale.invert(scale.transform(inference.estimate) + z * error)
    log_density = -(z**2) / 2 if degrees is None else -(degrees + 1) / 2 * np.log1p(z**2 / degrees)
    heights = np.exp(log_density) * np.array([scale.compute_slope(value) for value in values])
    return values, heights / heights.max()


def _choose_bin_width(estimates: Array, limits: scales.Limits) -> float:
    """Estimates that come in steps, as proportions do, need an odd number of steps in a bin."""
    width = scales.compute_bin_width(estimates, limits, 80) if len(estimates) else 0
    gaps = np.diff(np.sort(estimates))
    steps = gaps[gaps > width / 50]
    if len(steps) and steps.min() > width / 6:
        return float((2 * round(width / steps.min() / 2) + 1) * steps.min())
    return width
