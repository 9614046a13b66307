"""What the report says, and what the picture shows."""

import base64
import io
import re
from itertools import combinations

import numpy as np
import pytest
from bs4 import BeautifulSoup
from IPython.core.formatters import DisplayFormatter
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from PIL import Image

from helpers import SummaryStatistics, analyze_data, plots
from sampling_lab.analysis import picture
from sampling_lab.analysis.data_panel import wrap_text
from sampling_lab.analysis.wording import format_p_value

LONG_NAME = "Fertiliser from the northern supplier, "


def test_notebook_output_has_every_part(penguins):
    analysis = analyze_data(
        penguins, "body_mass_g", "sex", order=("male", "female"), alternative="greater", rng=1
    )
    outputs, _ = DisplayFormatter().format(analysis)
    page = BeautifulSoup(outputs["text/html"], "html.parser")
    assert Image.open(io.BytesIO(base64.b64decode(page.img["src"].split(",")[1]))).width > 800
    assert analysis.conclusion in page.img["alt"]
    assert analysis.conclusion == (
        "The mean of “body_mass_g” for “male” minus that for “female” is estimated as 683 (95% "
        "confidence interval: at least 552). At the 5% significance level, there is evidence that "
        "the population mean of “body_mass_g” is higher for “male” than for “female” (p < 0.0001)."
    )
    parts = ["Welch's t", "t = 8.555, df = 323.9", "333 rows used; 11 left out", "4,545.7"]
    for part in [*parts, analysis.conclusion, *analysis.conditions]:
        assert part in page.get_text()
        assert part in outputs["text/plain"]


def test_table_shows_expected_counts_and_degrees_of_freedom():
    text = repr(analyze_data([[10, 20, 30], [15, 25, 40]], rng=1))
    assert "10 (10.71)" in text
    assert "χ² = 0.1296, df = 2" in text
    assert "not enough evidence" in text


def test_tiny_simulated_p_value_is_a_bound(penguins):
    analysis = analyze_data(penguins, "body_mass_g", "species", n_resamples=2_000, rng=1)
    assert "(p < 0.001)" in analysis.conclusion
    assert analysis.groups["mean"].round().tolist() == [3701, 3733, 5076]


@pytest.mark.parametrize(
    ("p_value", "resolution", "expected"),
    [
        (0.0504, 0, "= 0.0504"),
        (0.04996, 0, "= 0.04996"),
        (0.05, 0.001, "= 0.05"),
        (0.1234, 0, "= 0.12"),
        (3e-4, 0, "= 0.0003"),
        (3e-9, 0, "< 0.0001"),
        (0.01, 0.01, "≤ 0.01"),
    ],
)
def test_rounding_keeps_a_p_value_on_its_side_of_alpha(p_value, resolution, expected):
    assert format_p_value(p_value, 1 - 0.95, resolution) == expected


def test_labels_stay_text(trial):
    name, label = "<b>{cost}</b> in $ or $\\frac", '"><script>x</script>'
    table = trial.rename(columns={"after": name}).replace({"fish": label})
    analysis = analyze_data(table, name, "diet", method="welch")
    page = BeautifulSoup(analysis._repr_html_(), "html.parser")
    assert not page.select("script, b")
    assert name in page.get_text()
    assert f"{label} − meat" in page.get_text()
    assert max(text.count("$") for text in page.strings) == 1  # MathJax pairs them within a node


def test_long_names_are_wrapped_whole(trial):
    table = trial.assign(diet=LONG_NAME + trial["diet"])
    figure = picture.create_figure(analyze_data(table, "after", "diet", method="welch")._outcome)
    drawn = " ".join(text.get_text() for text in figure.axes[0].texts)
    assert all(name in drawn for name in table["diet"])
    assert wrap_text(LONG_NAME + "B", 9, 1) == ["Fert…r, B"]


PICTURES = {
    "tiny": lambda trial: analyze_data([3, 5, 4], statistic="median", null=0),
    "far null": lambda trial: analyze_data(
        trial, "after", null=500, alternative="less", method="t"
    ),
    "pairs": lambda trial: analyze_data(
        trial, ("after", "before"), paired=True, statistic="ratio of means"
    ),
    "infinite ratio": lambda trial: analyze_data([[9, 41], [0, 50]], statistic="odds ratio"),
    "no successes": lambda trial: analyze_data({"yes": 0, "no": 30}),
    "fit": lambda trial: analyze_data(trial, "diet", statistic="goodness of fit", rng=1),
    "table": lambda trial: analyze_data(
        trial, "diet", "clinic", statistic="two-way table", method="chi-square"
    ),
    "long names": lambda trial: analyze_data(
        trial.assign(diet=LONG_NAME + trial["diet"]), "cured", "diet", rng=1
    ),
    "regression": lambda trial: analyze_data(trial, "after", ["dose", "diet"], cluster="clinic"),
    "summaries": lambda trial: analyze_data(
        (SummaryStatistics(9, 5, 2), SummaryStatistics(3, 7, 9)), statistic="ratio of means"
    ),
    "large": lambda trial: analyze_data(np.random.default_rng(1).exponential(size=3_000)),
    "whole table": lambda trial: analyze_data(
        trial, statistic=lambda table: table["dose"].sum(), n_resamples=199
    ),
}


@pytest.mark.parametrize("build_analysis", PICTURES.values(), ids=PICTURES)
def test_labels_are_inside_the_figure_and_apart(trial, build_analysis):
    figure = picture.create_figure(build_analysis(trial)._outcome)
    renderer = FigureCanvasAgg(figure).get_renderer()
    figure.draw(renderer)
    texts = [text for ax in figure.axes for text in (*ax.texts, ax.xaxis.label, ax.yaxis.label)]
    boxes = {text: text.get_window_extent(renderer).padded(-1) for text in texts if text.get_text()}
    for text, box in boxes.items():
        assert figure.bbox.count_contains(box.corners()) == 4, text
    for first, second in combinations(boxes, 2):
        assert not boxes[first].overlaps(boxes[second]), (first, second)


def test_draw_uses_the_given_panels(trial):
    _, (data_ax, result_ax) = plots.figure(2)
    analyze_data(trial, "after", "dose", n_resamples=200, rng=1).draw(data_ax, result_ax)
    assert (data_ax.get_xlabel(), data_ax.get_ylabel()) == ("dose", "after")
    assert result_ax.get_xlabel() == "slope of “after” against “dose”"


def test_shortened_axis_label_keeps_the_comparison(trial):
    table = trial.assign(arm=trial["arm"] + " group of the second phase of the trial")
    _, panels = plots.figure(2)
    analyze_data(table, "after", "arm", n_resamples=99).draw(*panels)
    assert re.fullmatch("“control.*” minus “treated.*”", panels[1].get_xlabel())


@pytest.mark.parametrize(("method", "title"), [("t", "t distribution"), ("z", "Normal approx")])
def test_curve_is_that_of_the_method(method, title):
    _, panels = plots.figure(2)
    analyze_data(SummaryStatistics(8, 5, 2), method=method).draw(*panels)
    assert any(text.get_text().startswith(title) for text in panels[1].findobj(Text))
