"""A lesson is run, and its explorers, cards and figures are replaced for the page."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from sampling_lab.site import write_site
from tests.sampling_lab.site.pages import parse_page, read_data, write_notebook

IMPORTS = "from helpers import check, explore, plots, predict, start_practice"
FIGURE = (
    'fig, axes = plots.figure(1, 2)\nplots.axis(axes[0], "<b>")\nplots.show(fig, "Two panels.")'
)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    lessons, site = tmp_path_factory.mktemp("lessons"), tmp_path_factory.mktemp("site")
    image = new_output("display_data", {"image/png": "AAAA"})
    write_notebook(
        lessons / "lesson.ipynb",
        new_markdown_cell("Press Shift+Enter.", metadata={"web": "Drag the slider."}),
        new_code_cell(IMPORTS),
        new_code_cell('predict("mirror")'),
        new_code_cell("explore.one_sample()"),
        new_code_cell(FIGURE, outputs=[image]),
        new_code_cell('check("late_mean", ...)'),
        new_code_cell('start_practice("05")'),
        new_code_cell("from helpers import progress\nprogress()"),
    )
    write_notebook(lessons / "raises.ipynb", new_code_cell("1 / 0"))
    _, errors = write_site(lessons, site, record=True, repository="owner/name")
    return site, parse_page(site / "lesson.html").main, errors


def test_lesson_that_raises_is_reported(build):
    assert build[2] == ["raises.ipynb has no page: division by zero"]


def test_web_text_replaces_notebook_text(build):
    _, page, _ = build
    assert page.select_one(".text_cell").text.strip() == "Drag the slider."
    assert "progress()" not in page.text


def test_prediction_veils_a_recorded_explorer(build):
    site, page, _ = build
    explorer = page.select_one("[data-veiled-by=mirror] .explorer")
    assert len(read_data(site / explorer["data-url"])["points"]) > 10


def test_static_figure_becomes_svg_with_a_column_for_each_panel(build):
    picture = build[1].select(".picture")[-1]
    assert picture["data-geometry"].count("panelLeft") == 2
    assert "<b>" in [text.text for text in picture("text")]


def test_solution_shows_its_result(build):
    _, _, value = build[1].select_one(".exercise .result").text.partition(" = ")
    assert 0 < float(value) < 1


def test_page_links_to_its_notebook_and_to_binder(build):
    site, page, _ = build
    binder_link, download_link, _ = page.select("#run-this-lesson a")
    assert binder_link["href"].endswith(
        "gh/owner/name/HEAD?urlpath=lab/tree/notebooks/lesson.ipynb"
    )
    assert "start_practice" in (site / download_link["href"]).read_text()
