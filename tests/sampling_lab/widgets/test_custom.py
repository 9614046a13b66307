"""`explore.custom` displays what matplotlib would draw."""

import base64
import io
import re

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from matplotlib.transforms import Bbox
from nbclient import NotebookClient
from PIL import Image

from helpers import explore, plots
from helpers.plots.style import apply_style
from sampling_lab.widgets.custom_figure import RASTER_DPI
from sampling_lab.widgets.tracked_panel import HEIGHT_INCHES, SPACING
from tests.pictures import get_marks_svg

X = np.random.default_rng(1).lognormal(size=60)


def draw_marks(ax):
    plots.axis(ax, "Marks", "x", xlim=(0, 9))
    plots.histogram(ax, X)
    plots.mark(ax, 2, "two")


def draw_own_figure(ax):
    _, panels = plt.subplots(1, 2, layout="constrained")
    panels[1].plot(X)


DRAWINGS = {
    "log axis": lambda ax: (ax.plot(X), plt.yscale("log")),
    "long labels": lambda ax: (ax.bar(["a long name " * 3, "b"], [1, 2]), plt.xticks(rotation=80)),
    "more ticks": lambda ax: (plt.xticks([1], rotation=45), ax.set_xticks(range(8))),
    "titles": lambda ax: (ax.set_title("one\ntwo\nthree"), ax.set_xlabel(r"$\sqrt{\mu}$")),
    "twin axes": lambda ax: ax.twinx().set(ylabel="right", ylim=(0, 90_000)),
    "legend": lambda ax: (ax.plot(X, label="outside"), ax.legend(loc=(1.1, 0.5))),
    "colour bar": lambda ax: plt.colorbar(ax.imshow(X.reshape(6, 10))),
    "no axes": lambda ax: (ax.pie([1, 2]), ax.axis("off")),
    "boxed text": lambda ax: ax.text(0.5, 0.5, "white", color="white", bbox={"color": "black"}),
    "pandas": lambda ax: pd.Series(X).hist(ax=ax),
    "seaborn": lambda ax: sns.histplot(X),
    "own figure": draw_own_figure,
    "pandas without ax": lambda ax: pd.DataFrame({"x": X}).plot(),
    "figure-level seaborn": lambda ax: sns.displot(X),
    "marks and tick labels": lambda ax: (draw_marks(ax), plt.xticks(rotation=45)),
    "marks and grid": lambda ax: (draw_marks(ax), ax.grid(), ax.set_facecolor("pink")),
    "marks and suptitle": lambda ax: (draw_marks(ax), plt.suptitle("Above")),
    "marks and maths": lambda ax: (draw_marks(ax), plots.axis(ax, x=r"$\mu$"), plt.gca().xaxis),
    "marks and setp": lambda ax: (draw_marks(ax), plt.setp(ax, xticks=[1, 2])),
}


def get_pixels(live):
    assert not live.view.frame.get("error"), live.description
    png = re.search(r'base64,([^"]*)', live.view.frame["front"])[1]
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(png))))


def render_with_pyplot(draw):
    _, ax = plt.subplots(figsize=(9, HEIGHT_INCHES), gridspec_kw=SPACING)
    apply_style(ax)
    ax.set_xlim(0, 1, auto=True)
    ax.xaxis.label.set_parse_math(True)
    draw(ax)
    figure, file = plt.gcf(), io.BytesIO()
    figure.set_dpi(RASTER_DPI)
    figure.draw_without_rendering()
    bounds = Bbox.union([figure.bbox_inches, figure.get_tightbbox().padded(0.03)])
    figure.savefig(file, dpi=RASTER_DPI, bbox_inches=bounds)
    plt.close("all")
    return np.asarray(Image.open(file))


@pytest.fixture(scope="module")
def gallery():
    drawings = {"marks": draw_marks, **DRAWINGS}
    return explore.custom(lambda ax, name: drawings[name](ax), name=list(drawings))


@pytest.mark.parametrize("name", DRAWINGS)
def test_pixels_are_matplotlibs_whatever_came_before(gallery, name):
    expected, open_before = render_with_pyplot(DRAWINGS[name]), plt.get_fignums()
    assert np.array_equal(get_pixels(gallery.set(name=name)), expected)
    assert np.array_equal(get_pixels(gallery.set(name="marks").set(name=name)), expected)
    assert plt.get_fignums() == open_before
    for edge in (expected[0], expected[-1], expected[:, 0], expected[:, -1]):
        assert (edge == 255).all()  # nothing is cut off


def test_plots_alone_uses_the_fast_renderer(gallery):
    fresh = explore.custom(draw_marks)
    gallery.set(name="log axis").set(name="marks")
    assert "<image" not in gallery.view.frame["front"]
    assert (gallery.view.back, get_marks_svg(gallery)) == (fresh.view.back, get_marks_svg(fresh))


def test_a_saved_copy_includes_overflowing_artists(gallery, tmp_path):
    gallery.set(name="legend").save(tmp_path / "legend.png")
    assert Image.open(tmp_path / "legend.png").width > 9.5 * 200


def test_open_pyplot_figures_are_unaffected():
    [bar], backend = plt.bar([1], [1]), plt.get_backend()
    [panel] = explore.custom(lambda ax: plt.plot([1, 2])).panels
    assert (len(panel.lines), len(panel.patches), len(bar.axes.lines)) == (1, 0, 0)
    assert (plt.gca(), plt.get_backend()) == (bar.axes, backend)
    plt.close("all")


def test_a_figure_that_is_shown_and_closed_is_still_displayed():
    expected = get_pixels(explore.custom(draw_own_figure))
    live = explore.custom(lambda ax: (draw_own_figure(ax), plt.show(), plt.close()))
    assert np.array_equal(get_pixels(live), expected)


KERNEL_CELLS = {
    "show": """import threading, matplotlib.pyplot as plt
from helpers import explore

def draw(ax, n):
    if n == 2:
        plt.figure()
    plt.plot([0, n])
    plt.show()

live = explore.custom(draw, n=(1, 3))
print(live.set(n=2).description, plt.get_fignums())""",
    "inline": "plt.plot([1, 2]);",
    "callback": """callback = threading.Thread(target=lambda: live.set(n=3))
callback.start()
callback.join(0.3)
print(live.description)""",
    "after callback": "callback.join(); print(live.description)",
    "traceback": "from helpers import mean\nmean([1, 2, 3]) + undefined_name",
}


@pytest.fixture(scope="module")
def kernel_outputs():
    """The outputs of each of `KERNEL_CELLS`, run in order in a real kernel."""
    cells = [nbformat.v4.new_code_cell(source) for source in KERNEL_CELLS.values()]
    NotebookClient(nbformat.v4.new_notebook(cells=cells), allow_errors=True, timeout=120).execute()
    return {name: cell.outputs for name, cell in zip(KERNEL_CELLS, cells, strict=True)}


def test_show_adds_no_output_to_the_cell(kernel_outputs):
    assert [output.text for output in kernel_outputs["show"]] == ["Your figure, with n = 2. []\n"]


def test_later_cells_still_display_inline_figures(kernel_outputs):
    [output] = kernel_outputs["inline"]
    assert "image/png" in output.data


def test_a_callback_thread_waits_for_the_running_cell(kernel_outputs):
    assert kernel_outputs["callback"][0].text == "Your figure, with n = 2.\n"
    assert kernel_outputs["after callback"][0].text == "Your figure, with n = 3.\n"


def test_a_traceback_shows_a_readable_source_line(kernel_outputs):
    """With Pygments 3.0, IPython 9.19 prints escape codes as text, such as `^[[32m1`."""
    [error] = kernel_outputs["traceback"]
    text = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(error.traceback))
    assert "mean([1, 2, 3]) + undefined_name" in text
    assert "^[" not in text


def test_an_error_names_the_source_line():
    def draw(ax, n):
        ax.plot([1, 2], range(n))

    live = explore.custom(draw, n=(2, 3)).set(n=3)
    line = draw.__code__.co_firstlineno + 1
    assert f"line {line}: ax.plot([1, 2], range(n))" in live.description


@pytest.mark.parametrize(
    ("spec", "default"), [((0.0, 1.0), 1 / 3), ((10, 1000, 100), 500), ((0, 1, 0.3), 0.6)]
)
def test_a_slider_stops_at_its_default_and_both_ends(spec, default):
    live = explore.custom(lambda ax, x=default: plots.dots(ax, [x]), x=spec)
    assert live.values == {"x": default}
    stops = [value for _, value in live.controls["x"].options]
    assert (stops[0], stops[-1]) == spec[:2]
    assert min(np.diff(stops)) > 1e-3


@pytest.mark.parametrize(("options", "label"), [([2007, 2008], "2007"), ([20_000], "20,000")])
def test_years_have_no_comma(options, label):
    live = explore.custom(lambda ax, x: plots.dots(ax, [x]), x=options)
    assert live.controls["x"].options[0][0] == label
