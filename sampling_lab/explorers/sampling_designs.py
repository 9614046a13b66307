"""Lesson 14: four sampling designs, on a map of the population and as sampling distributions."""

from functools import cache, lru_cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from helpers import plots
from helpers.plots import scales
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.grouped_population import (
    DESIGNS,
    SAMPLE_COUNT,
    DesignResults,
    GroupedPopulation,
    RowIndices,
)
from sampling_lab.explorers.shared.populations import SampleCursor
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.explorers.shared.table_columns import describe_dropped_rows, select_complete_rows
from sampling_lab.resources import load
from sampling_lab.widgets import LiveFigure, make_dropdown, make_step_slider, memoize_job

COLUMN_WIDTH = 0.84
MAX_DOTS = 1_000
RENT_SEED = 11  # gives shuffled streets whose means vary by a typical amount


@cache
def build_default_populations() -> dict[str, GroupedPopulation]:
    """Build the flights, and two simulated populations that have the same group sizes."""
    flights = load("flight_delays")[["delay", "day"]].rename(columns={"delay": "delay (min)"})
    generator, streets = np.random.default_rng(RENT_SEED), flights["day"].to_numpy()
    street_means = generator.normal(1_000, 200, streets.max() + 1)
    rents = generator.normal(street_means[streets], 60)
    tables = {
        "flight delays": flights,
        "rents, streets differ": pd.DataFrame({"simulated rent": rents, "street": streets}),
        "rents, streets alike": pd.DataFrame(
            {"simulated rent": generator.permutation(rents), "street": streets}
        ),
    }
    return {name: GroupedPopulation(table) for name, table in tables.items()}


@lru_cache(maxsize=6)
def _simulate_designs(population: GroupedPopulation, seed: int) -> DesignResults:
    return population.simulate_designs(seed)


def sampling_designs(
    data: pd.DataFrame | None = None,
    response: str | None = None,
    group: str | None = None,
    *,
    rng: Rng = None,
) -> LiveFigure:
    """Sample the population `data` in four ways, to estimate the mean of the column `response`.

    The labels in the column `group` are both the strata and the clusters. The convenience sample
    draws from the first half of each group's rows. The default is the flight delays, by day.
    """
    if data is None and response is None and group is None:
        populations, dropped_count = build_default_populations(), 0
    elif data is None or response is None or group is None:
        raise ValueError(
            "Pass data, response and group together, as in (flights, 'delay', 'day'), "
            f"not response={response!r} and group={group!r}."
        )
    else:
        table = select_complete_rows(data, [response, group])
        populations = {"your population": GroupedPopulation(table)}
        dropped_count = len(data) - len(table)
    default_name, seed, cursor = next(iter(populations)), as_seed(rng), SampleCursor()
    sizes = populations[default_name].sizes
    get_results = memoize_job(lambda name: _simulate_designs(populations[name], seed))

    def draw(
        map_ax: Axes, *design_axes: Axes, n: int, design: str, population: str = default_name
    ) -> str:
        source, results = populations[population], get_results(population)
        sample_index, population_mean = cursor.sample_index % SAMPLE_COUNT, source.values.mean()
        rows = source.draw_samples(seed, sample_index)[design, n]
        composition = _draw_map(map_ax, source, rows, design)

        limits = scales.compute_limits(results.estimates, steps=10)
        format_number = scales.NumberFormatter(float(source.values.std()))
        estimates = dict(zip(DESIGNS, results.estimates[:, sizes.index(n)], strict=True))
        coverages, summaries = results.coverage[:, sizes.index(n)], []
        for ax, name, coverage in zip(design_axes, DESIGNS, coverages, strict=True):
            note = f"SE {format_number(estimates[name].std(ddof=1))}, coverage {coverage:.0%}"
            summaries.append(f"{name.capitalize()}: {note}.")
            is_last = ax is design_axes[-1]
            label = panel_plots.get_axis_label(np.mean, source.response_name) if is_last else ""
            plots.axis(
                ax, name.capitalize(), scales.truncate_text(label, 40), note=note, xlim=limits
            )
            ax.xaxis.set_visible(is_last)
            plots.histogram(ax, estimates[name], width=np.ptp(limits) / 100)
            plots.mark(ax, population_mean, role="truth")
            if name == design:
                panel_plots.draw_pointer(ax, estimates[name][sample_index])
        return (
            f"This {design} sample has {len(rows):,} rows, {composition}. It estimates "
            f"{format_number(estimates[design][sample_index])} (triangle) for a population mean "
            f"of {format_number(population_mean)} (dashed). {' '.join(summaries)} The convenience "
            f"samples average {format_number(estimates['convenience'].mean())}."
            f"{describe_dropped_rows(dropped_count)}"
            f"{panel_plots.describe_omitted_dots(source.values[rows], max_dots=MAX_DOTS)}"
        )

    controls = {
        "n": make_step_slider("Sample size", sizes[len(sizes) // 2], sizes),
        "design": make_dropdown("Design on the map", DESIGNS),
    }
    if len(populations) > 1:
        controls["population"] = make_dropdown("Population", list(populations))
    return LiveFigure(
        draw,
        controls,
        layout="ab;ac;ad;ae",
        spacing={"hspace": 0.45, "wspace": 0.07},
        buttons={"New sample": cursor.advance},
        state=cursor,
    )


def _draw_map(ax: Axes, population: GroupedPopulation, rows: RowIndices, design: str) -> str:
    """Draw a column for each group and a dot for each sampled row. Return the rows per group."""
    sizes, group_name = population.group_sizes, scales.truncate_text(population.group_name, 12)
    columns = np.arange(1, len(sizes) + 1)
    plots.axis(
        ax,
        f"One {design} sample",
        f"{group_name} (+: mean above the population's)",
        note=f"{len(rows):,} rows",
        xlim=(0.5, len(sizes) + 0.5),
        ylim=(0, 1.05 * sizes.max()),
    )
    is_high = population.group_means > population.values.mean()
    plots.bars(ax, columns[is_high], sizes[is_high], "population", width=COLUMN_WIDTH)
    plots.bars(ax, columns[~is_high], sizes[~is_high], "faint", width=COLUMN_WIDTH)
    marker_heights = sizes[is_high] + 0.025 * sizes.max()
    plots.points(ax, columns[is_high], marker_heights, "truth", size=7, shape="P")
    shown = rows[np.linspace(0, len(rows) - 1, min(len(rows), MAX_DOTS)).round().astype(int)]
    codes, ranks = population.group_codes[shown], population.rank_in_group[shown]
    offsets = plots.strip_heights(len(shown), -0.3, 0.3)
    plots.points(ax, columns[codes] + offsets, ranks + 0.5, size=3.5)

    counts = np.bincount(population.group_codes[rows], minlength=len(sizes))
    if design == "cluster":
        return f"from {np.count_nonzero(counts)} of the {len(sizes)} groups"
    return f"between {counts.min():,} and {counts.max():,} from each {group_name}"
