"""Draw the data of an analysis, with `helpers.plots` marks only."""

import math
import textwrap
from collections.abc import Hashable, Sequence

import numpy as np
from matplotlib.axes import Axes

from helpers import plots
from helpers.plots import scales
from helpers.plots.style import TEXT_SIZE
from helpers.validation import Array
from sampling_lab.analysis import wording
from sampling_lab.analysis.dataset import Layout
from sampling_lab.analysis.outcome import Outcome

MAX_POINTS, MAX_DOTS, MAX_ROWS, MAX_COLUMNS = 500, 200, 12, 6
MAX_NAME_WIDTH, MAX_NAME_LINES = 22, 3
CHARACTER_POINTS, LINE_POINTS = 0.6 * TEXT_SIZE, 1.15 * TEXT_SIZE


def shorten_text(text: str, length: int) -> str:
    """Cut the middle, because similar names often differ only at the end."""
    line = " ".join(text.split())
    if len(line) <= length:
        return line
    return line[: length // 2] + "…" + line[len(line) - max(0, (length - 1) // 2) :]


def wrap_text(text: str, width: int, max_lines: int) -> list[str]:
    """At most `max_lines` lines of `width` characters."""
    for length in range(min(len(text), width * max_lines), 0, -1):
        lines = textwrap.wrap(shorten_text(text, length), width)
        if len(lines) <= max_lines:
            return lines
    return []


def _get_size_in_points(ax: Axes) -> tuple[float, float, float]:
    """The margin to the left of the panel, its width and its height."""
    left, _, width, height = np.array(ax.bbox.bounds) * 72 / ax.figure.dpi
    return left, width, height


def count_characters(ax: Axes) -> int:
    return int(_get_size_in_points(ax)[1] / (0.9 * CHARACTER_POINTS))


def _list_row_names(outcome: Outcome) -> list[str]:
    """The name of each row of the panel. A scatter plot has no rows."""
    design, dataset = outcome.design, outcome.design.dataset
    if dataset.layout in (Layout.RELATION, Layout.REGRESSION):
        return []
    if outcome.fit.expected is not None and not dataset.has_groups:
        return [str(label) for label in outcome.fit.expected.columns]
    if design.statistic.of_differences and not dataset.is_binary:
        return [""]
    names = [str(name) for name in dataset.group_names] or [""]
    return ["", *names] if dataset.response.label_count > 2 else names


def measure_panel(outcome: Outcome) -> tuple[float, float]:
    """The left margin and the height, in inches, that show every name whole."""
    names = _list_row_names(outcome)[:MAX_ROWS]
    if not names:
        return 1.2, 2.2
    wrapped = [wrap_text(name, MAX_NAME_WIDTH, MAX_NAME_LINES) for name in names]
    width = max((len(line) for lines in wrapped for line in lines), default=0)
    row_points = max(30, 4 + LINE_POINTS * max(map(len, wrapped)))
    return max(0.4, (width + 2) * CHARACTER_POINTS / 72), max(0.8, len(names) * row_points / 72)


def draw_data(ax: Axes, outcome: Outcome) -> None:
    design, dataset = outcome.design, outcome.design.dataset
    if dataset.layout is Layout.TABLE:
        plots.axis(ax, f"{dataset.case_count:,} rows", xlim=(0, 1))
        ax.xaxis.set_visible(False)
        assert dataset.table is not None
        columns = f"Columns: {', '.join(map(str, dataset.table.columns))}"
        plots.label(ax, 0, 0.5, shorten_text(columns, count_characters(ax)), align="left")
    elif dataset.layout in (Layout.RELATION, Layout.REGRESSION):
        _draw_scatter(ax, outcome)
    elif dataset.summaries:
        _draw_summaries(ax, outcome)
    elif dataset.response.labels is None:
        _draw_values(ax, outcome)
    elif outcome.fit.expected is not None and not dataset.has_groups:
        _draw_goodness_of_fit(ax, outcome)
    elif dataset.is_binary:
        _draw_proportions(ax, outcome)
    else:
        _draw_counts(ax, outcome, design.counts.to_numpy(), list(design.counts.columns))


def _set_up_rows(
    ax: Axes, outcome: Outcome, title: str, label: str, limits: scales.Limits, note: str = ""
) -> Array:
    """Name as many rows as fit. Returns each one's middle, as a fraction of the panel's height."""
    margin, _, height = _get_size_in_points(ax)
    names = _list_row_names(outcome)
    shown = names[: max(1, min(MAX_ROWS, int(height / LINE_POINTS)))]
    if len(shown) < len(names):
        note = f"{sum(map(bool, shown))} of {sum(map(bool, names))} shown"
    label = shorten_text(label, count_characters(ax))
    plots.axis(ax, title, label, note=note, xlim=limits, ylim=(0, len(shown)))
    middles = 1 - (np.arange(len(shown)) + 0.5) / len(shown)
    width = max(4, int(margin / CHARACTER_POINTS) - 1)
    for name, middle in zip(shown, middles, strict=True):
        lines = wrap_text(name, width, max(1, int(height / len(shown) / LINE_POINTS)))
        for index, line in enumerate(lines):
            offset = ((len(lines) - 1) / 2 - index) * LINE_POINTS / height
            plots.label(ax, ax.get_xlim()[0], middle + offset, line, align="right")
    return middles


def _draw_values(ax: Axes, outcome: Outcome) -> None:
    design, dataset = outcome.design, outcome.design.dataset
    samples, label = design.samples, str(dataset.response.name)
    if design.statistic.of_differences:
        label = "{} minus {}, in each pair".format(*dataset.group_names)
    title = f"{dataset.case_count:,} {'pairs' if dataset.layout is Layout.PAIRS else 'values'}"
    limits = scales.compute_limits(*samples, steps=20)
    center = next((name for name in ("mean", "median") if name in design.statistic.measure), "")
    middles = _set_up_rows(ax, outcome, title, label, limits, center and f"◆ {center}")
    row_count, largest = len(middles), max(map(len, samples))
    for sample, middle in zip(samples, middles, strict=False):
        if largest <= MAX_DOTS:
            heights = middle + plots.strip_heights(len(sample), -0.3, 0.3) / row_count
            plots.dots(ax, sample, height=heights, size=6 if largest <= 40 else 3.5)
        else:
            width = scales.compute_bin_width(sample, limits, 80)
            counts = np.bincount(((sample - sample.min()) / width + 0.5).astype(np.intp))
            area, bottom = 0.75 * width * len(sample) / counts.max(), middle * row_count - 0.5
            plots.histogram(ax, sample, "sample", width=width, area=area, bottom=bottom)
        if center:
            value = sample.mean() if center == "mean" else np.median(sample)
            plots.dots(ax, value, "observed", height=middle, shape="D", size=8)


def _draw_summaries(ax: Axes, outcome: Outcome) -> None:
    means, sds = np.array([(each.mean, each.sd) for each in outcome.design.summaries], float).T
    limits = scales.compute_limits(means - sds, means + sds)
    middles = _set_up_rows(
        ax, outcome, "Mean ± 1 SD", str(outcome.design.dataset.response.name), limits
    )
    means, sds = means[: len(middles)], sds[: len(middles)]
    plots.segments(ax, means - sds, means + sds, middles, thickness=4)
    plots.dots(ax, means, "observed", height=middles, shape="D", size=8)


def _draw_bars(ax: Axes, starts: Array, ends: Array, middles: Array, role: str) -> None:
    row_points = _get_size_in_points(ax)[2] * (middles[0] - middles[1] if len(middles) > 1 else 1)
    plots.segments(ax, starts, ends, middles, role, thickness=min(22, 0.65 * row_points))


def _draw_proportions(ax: Axes, outcome: Outcome) -> None:
    counts, response = outcome.design.counts.to_numpy(), outcome.design.dataset.response
    label = f"proportion of {wording.quote_name((response.labels or ())[-1])}"
    middles = _set_up_rows(
        ax, outcome, f"{outcome.design.dataset.case_count:,} cases", label, (0, 1)
    )
    counts = counts[: len(middles)]
    shares = counts[:, 1] / counts.sum(axis=1)
    _draw_bars(ax, shares, np.ones(len(shares)), middles, "faint")
    _draw_bars(ax, 0 * shares, shares, middles, "sample")
    for (failures, successes), share, middle in zip(counts, shares, middles, strict=True):
        is_long = share > 0.7
        label_text, x = (
            f"{successes:,} of {successes + failures:,}",
            share + (-0.01 if is_long else 0.01),
        )
        plots.label(ax, x, middle, label_text, align="right" if is_long else "left")


def _draw_goodness_of_fit(ax: Axes, outcome: Outcome) -> None:
    assert outcome.fit.expected is not None
    expected = outcome.fit.expected.to_numpy()[0]
    counts = outcome.design.counts.reindex(columns=outcome.fit.expected.columns, fill_value=0)
    observed = counts.to_numpy(float)[0]
    limits = scales.compute_limits(0, observed, expected)
    middles = _set_up_rows(
        ax, outcome, f"{observed.sum():,.0f} cases", "count", limits, "◆ expected"
    )
    _draw_bars(ax, 0 * middles, observed[: len(middles)], middles, "sample")
    plots.dots(ax, expected[: len(middles)], "observed", height=middles, shape="D", size=8)


def _draw_counts(ax: Axes, outcome: Outcome, counts: Array, labels: Sequence[Hashable]) -> None:
    """A two-way table, with a bar for each count's proportion of its row."""
    column_count = min(len(labels), MAX_COLUMNS)
    note = f"{column_count} of {len(labels)} columns shown" if column_count < len(labels) else ""
    header, *rows = _set_up_rows(
        ax, outcome, "Counts, and proportions of each row", "", (0, column_count), note
    )
    ax.xaxis.set_visible(False)
    middles, counts = np.array(rows), counts[: len(rows)]
    width = math.floor(count_characters(ax) / column_count) - 2
    for index, label in enumerate(labels[:column_count]):
        plots.label(ax, index, header, shorten_text(str(label), width), align="left")
        starts = np.full(len(middles), float(index))
        _draw_bars(ax, starts, starts + 0.45, middles, "faint")
        _draw_bars(
            ax, starts, starts + 0.45 * counts[:, index] / counts.sum(axis=1), middles, "sample"
        )
        for count, middle in zip(counts[:, index], middles, strict=True):
            plots.label(ax, index + 0.48, middle, f"{count:,}", align="left")


def _draw_scatter(ax: Axes, outcome: Outcome) -> None:
    """The response against x or, in a multiple regression, against its fitted values."""
    dataset, model = outcome.design.dataset, outcome.fit.model
    x, y, x_name = (
        dataset.explanatory[0].values,
        dataset.response.values,
        str(dataset.explanatory[0].name),
    )
    if model and dataset.layout is Layout.REGRESSION:
        x, x_name = model.fitted, f"fitted {dataset.response.name}"
    rows = np.linspace(0, len(x) - 1, min(len(x), MAX_POINTS)).astype(np.intp)
    y_length = max(8, int((_get_size_in_points(ax)[2] + 30) / CHARACTER_POINTS))
    y_limits = scales.compute_limits(y)
    plots.axis(
        ax,
        f"{len(x):,} cases",
        shorten_text(x_name, count_characters(ax)),
        shorten_text(str(dataset.response.name), y_length),
        note=f"{MAX_POINTS} shown" if len(x) > MAX_POINTS else "",
        xlim=scales.compute_limits(x, steps=20),
        ylim=y_limits,
    )
    plots.points(ax, x[rows], y[rows], size=4)
    if model:
        xs, ys = (
            np.linspace(each[x.argmin()], each[x.argmax()], 100) for each in (x, model.fitted)
        )
        is_inside = ys == ys.clip(*y_limits)
        plots.curve(ax, xs[is_inside], ys[is_inside], "observed")
