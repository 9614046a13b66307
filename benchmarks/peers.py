"""The three-tier picture drawn in the usual ways, and a slider that draws nothing."""

import ipywidgets as widgets
import numpy as np
from matplotlib import pyplot as plt

from helpers import load
from helpers.validation import Array

MARKS = load("exam_marks_2018")["mark"].dropna().to_numpy()
EDGES = np.linspace(0, 100, 51)
TITLES = ["Population", "One sample", "Means of 10,000 samples"]
RNG = np.random.default_rng(0)


def _simulate_tiers(n: int) -> list[Array]:
    samples = RNG.choice(MARKS, (10_000, n))
    return [MARKS, samples[0], samples.mean(axis=1)]


def _compute_heights(n: int) -> list[Array]:
    return [np.histogram(values, EDGES, density=True)[0] for values in _simulate_tiers(n)]


def _make_slider() -> widgets.Widget:
    return widgets.IntSlider(10, 2, 200, description="n")


def create_bare() -> widgets.Widget:
    slider, label = _make_slider(), widgets.Label("10").add_class("bare-label")
    slider.observe(lambda change: setattr(label, "value", str(change["new"])), "value")
    return widgets.VBox([slider, label])


def create_interact_pyplot() -> widgets.Widget:
    def draw(n: int) -> None:
        _, axes = plt.subplots(3, figsize=(9, 4.8), sharex=True)
        for ax, title, values in zip(axes, TITLES, _simulate_tiers(n), strict=True):
            ax.hist(values, EDGES)
            ax.set_title(title)
        plt.show()

    return widgets.interactive(draw, n=_make_slider())


def create_with_bqplot() -> widgets.Widget:
    import bqplot

    slider, bars, figures = _make_slider(), [], []
    for title, heights in zip(TITLES, _compute_heights(10), strict=True):
        x, y = bqplot.LinearScale(), bqplot.LinearScale()
        bars.append(bqplot.Bars(x=EDGES[:-1] + 1, y=heights, scales={"x": x, "y": y}))
        figure = bqplot.Figure(marks=bars[-1:], axes=[bqplot.Axis(scale=x)], title=title)
        figure.layout.height, figure.layout.width = "160px", "900px"
        figure.fig_margin = {"top": 30, "bottom": 25, "left": 20, "right": 20}
        figures.append(figure)

    def update_bars(change: dict[str, int]) -> None:
        for bar, heights in zip(bars[1:], _compute_heights(change["new"])[1:], strict=True):
            bar.y = heights

    slider.observe(update_bars, "value")
    return widgets.VBox([slider, *figures])
