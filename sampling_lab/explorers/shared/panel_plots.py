"""Panels and labels for a population, a sample, a resample and a histogram of estimates."""

import re
from dataclasses import dataclass, field

import numpy as np
from matplotlib.axes import Axes

from helpers import plots
from helpers.engine.indices import Indices
from helpers.engine.specs import MEAN, get_estimator_name, get_estimator_spec
from helpers.plots import scales
from helpers.validation import Array, Estimator, format_count, get_bin_indices
from sampling_lab.explorers.shared.populations import SAMPLE_COUNT, Population
from sampling_lab.widgets.input_events import InputEvent, SelectionLock, Sketch

MAX_DOTS = 200
SELECT_ESTIMATE_INSTRUCTIONS = (
    "Point at the histogram, or click the picture and press ← →, to see an estimate's {}."
)


def get_short_name(estimator: Estimator) -> str:
    return scales.truncate_text(get_estimator_name(estimator), 16)


def get_axis_label(estimator: Estimator, unit: str) -> str:
    """Return the axis label for estimates from data labelled `unit`, such as "volume (ml)"."""
    name = get_estimator_name(estimator)
    if name == "variance" and (match := re.fullmatch(r"(.*)\((.+)\)", unit)):
        quantity, symbol = match.groups()
        unit = f"{quantity}({symbol}²)" if symbol.isalpha() else f"{quantity}({symbol})²"
    return scales.truncate_text(
        f"{name} {unit}" if get_estimator_spec(estimator) is MEAN else f"{name} of {unit}", 80
    )


def get_series_name(values: object) -> str:
    """Return the name of a pandas Series, or "value" for data without a name."""
    return str(getattr(values, "name", None) or "value")


def shares_axis(estimator: Estimator, estimates: Array, limits: scales.Limits) -> bool:
    """Whether these estimates belong on the same axis as the data."""
    is_within_limits = limits[0] <= estimates.min() and estimates.max() <= limits[1]
    spec = get_estimator_spec(estimator)
    return bool(is_within_limits) and (spec is None or spec.location)


def make_formatter(values: Array) -> scales.NumberFormatter:
    """Return a formatter whose precision suits the range of `values`."""
    return scales.NumberFormatter(float(values.max() - values.min()))


def draw_population(
    ax: Axes, population: Population, limits: scales.Limits, note: str = ""
) -> None:
    plots.axis(ax, "Population", note=note, xlim=limits)
    plots.histogram(ax, population.values, "population")


def draw_sample(ax: Axes, sample: Array, resample_indices: Indices | None = None) -> None:
    """Draw a dot for each value, hollow if `resample_indices` omit it."""
    visible_values = sample[:MAX_DOTS]
    heights = plots.strip_heights(len(visible_values))
    is_used = (
        np.ones(len(visible_values), bool)
        if resample_indices is None
        else np.isin(np.arange(len(visible_values)), resample_indices)
    )
    plots.dots(
        ax, visible_values[is_used], height=heights[is_used], size=get_dot_size(len(visible_values))
    )
    plots.dots(
        ax,
        visible_values[~is_used],
        height=heights[~is_used],
        size=get_dot_size(len(visible_values)) - 1,
        hollow=True,
    )


def get_dot_size(count: int) -> float:
    return 8 if count <= 25 else 6 if count <= 80 else 4.5


def compute_stack_heights(values: Array) -> Array:
    """Return dot heights that stack equal values vertically."""
    order = values.argsort(kind="stable")
    ranks = np.empty(len(values))
    ranks[order] = np.arange(len(values)) - values[order].searchsorted(values[order])
    return np.asarray(0.1 + ranks * min(0.15, 0.6 / max(1, ranks.max())))


def draw_pointer(ax: Axes, estimate: float) -> None:
    """Draw a triangle at the selected estimate."""
    plots.dots(ax, estimate, "observed", height=0.08, shape="^", size=11)


def draw_selection(ax: Axes, sketch: Sketch) -> None:
    """Draw a triangle under the bar that is selected with the keyboard."""
    if sketch.selected_index is not None:
        plots.dots(
            ax, sketch.centres[sketch.selected_index], "truth", height=0.06, shape="^", size=9
        )


def label_endpoints(
    ax: Axes, interval: scales.Limits, height: float, formatter: scales.NumberFormatter
) -> None:
    """Label each endpoint of `interval` with its value."""
    left, right = ax.get_xlim()
    labels = [f"\N{NO-BREAK SPACE}{formatter(end)}\N{NO-BREAK SPACE}" for end in interval]
    label_width = 7 * max(map(len, labels)) * (right - left) / ax.bbox.width
    low, high = np.clip(interval, left + label_width, right - label_width)
    plots.label(ax, low, height, labels[0], "sample", align="right")
    plots.label(ax, high, height, labels[1], "sample", align="left")


def extrapolate_range(pilot: Array) -> Array:
    """Predict the range of `SAMPLE_COUNT` estimates from a smaller `pilot` run.

    Axis limits computed from this range do not depend on the number of resamples.
    """
    # The maximum of k normal values grows as sqrt(log k).
    scale = np.sqrt(np.log(SAMPLE_COUNT) / np.log(len(pilot)))
    centre = pilot.mean()
    return np.asarray(centre + scale * (np.array([pilot.min(), pilot.max()]) - centre))


def describe_overflow(limits: scales.Limits, *distributions: Array) -> str:
    """Return a sentence that counts the estimates clipped to `limits`, if there are any."""
    count = sum(int((values != values.clip(*limits)).sum()) for values in distributions)
    return (
        f" The end bars include {format_count(count, 'estimate')} from beyond the axis."
        if count
        else ""
    )


def describe_omitted_dots(*samples: Array, max_dots: int = MAX_DOTS) -> str:
    """Return a sentence that counts the dots drawn, if any sample has over `max_dots` values."""
    total_count = sum(len(sample) for sample in samples)
    drawn_count = sum(min(len(sample), max_dots) for sample in samples)
    if drawn_count == total_count:
        return ""
    return (
        f" The dots show only {drawn_count:,} of the {total_count:,}, but the results use them all."
    )


def compute_peak_density(values: Array, width: float) -> float:
    """Return the height of the tallest bar in `plots.histogram(ax, values, width=width)`."""
    bin_indices = get_bin_indices(values, -width / 2, width)
    return float(np.bincount(bin_indices - bin_indices.min()).max() / len(values) / width)


@dataclass
class EstimateSelection(SelectionLock):
    """The index of the estimate that is selected in a histogram."""

    index: int = 0
    estimates_by_panel: dict[Axes, Array] = field(default_factory=dict, compare=False)

    def register_estimates(self, ax: Axes, estimates: Array) -> int:
        """Record the `estimates` that `ax` displays, and return the selected index."""
        self.estimates_by_panel[ax] = estimates
        self.index = min(self.index, len(estimates) - 1)
        return self.index

    def handle_input(self, event: InputEvent) -> None:
        """Select the estimate nearest to the pointer, or the next one in a key's direction."""
        if event.key and self.estimates_by_panel and self.accepts(event):
            estimates = next(iter(self.estimates_by_panel.values()))
            distances = (estimates - estimates[self.index]) * event.step
            candidates = np.flatnonzero(distances > np.ptp(estimates) / 40)
            if len(candidates):
                self.index = int(candidates[distances[candidates].argmin()])
        elif event.panel in self.estimates_by_panel and self.accepts(event):
            self.index = int(np.abs(self.estimates_by_panel[event.panel] - event.x).argmin())
