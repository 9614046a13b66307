"""An export of saved notebooks runs nothing, and replaces no file of the user's."""

import shutil

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from helpers import explore, predict
from sampling_lab.site import write_site
from sampling_lab.site.repository import parse_repository
from sampling_lab.widgets.persistent import WIDGET_MIME_TYPE
from tests.sampling_lab.site.pages import parse_page, read_data, write_notebook


@pytest.fixture
def lessons(tmp_path):
    (tmp_path / "lessons").mkdir()
    return tmp_path / "lessons"


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


def export_site(lessons, site):
    pages, errors = write_site(lessons, site, record=False)
    assert errors == []
    return pages


def test_export_shows_saved_outputs_and_runs_nothing(lessons, site, tmp_path):
    card, explorer = predict("mirror"), explore.one_sample().set(n=77)
    card.buttons[0].click()
    widget = new_output("display_data", {WIDGET_MIME_TYPE: {"model_id": "closed"}})
    source = f"open({str(tmp_path / 'executed')!r}, 'w')"
    snapshots = [
        new_output("display_data", x.build_output(first=False)["data"]) for x in (card, explorer)
    ]
    cells = [new_code_cell(source, outputs=[widget, snapshot]) for snapshot in snapshots]
    write_notebook(lessons / "notes.ipynb", *cells)
    front_page, page = map(parse_page, export_site(lessons, site))
    assert card.buttons[0].description in page.main.text
    assert "sample of 77" in page.img["alt"]
    assert "Run All Cells" not in page.text
    assert front_page.select_one(".chapter-link")["href"] == "notes.html"
    assert not (tmp_path / "executed").exists()
    assert not list(site.rglob("*.ipynb"))


def test_formulas_become_mathml_and_invalid_tex_stays_text(lessons, site):
    source = "$x < \\sqrt{n}$, `$y$` and $x^1^2$\n\n$$\\frac{a}{b}$$"
    write_notebook(lessons / "a.ipynb", new_markdown_cell(source))
    page = parse_page(export_site(lessons, site)[1])
    assert page.select_one("math[display=inline] msqrt").text == "n"
    assert page.select_one("math[display=block] mfrac").text == "ab"
    assert [code.text for code in page("code")] == ["$y$", "x^1^2"]


def test_chapters_have_anchors_neighbours_definitions_and_search_entries(lessons, site):
    glossary = "# Terms\n\n## Glossary\n\n### Welch's t\n\nA statistic.\n\n### Bias\n\nAn error."
    write_notebook(lessons / "a.ipynb", new_markdown_cell(glossary))
    text = "# `<b>` & co\n\n## Recap\n\n[t](a.ipynb#Welch's-t) after resampling.\n\n## Recap"
    write_notebook(lessons / "b #2.ipynb", new_markdown_cell(text))
    _, first_page, page = map(parse_page, export_site(lessons, site))
    assert [heading["id"] for heading in page("h2")] == ["Recap", "Recap-"]
    assert [link["href"] for link in page.select("#contents ol ol a")] == ["#Recap", "#Recap-"]
    assert page.select_one("[rel=prev]")["href"] == "a.html"
    next_link = first_page.select_one("[rel=next]")
    assert (next_link["href"], next_link.text) == ("b%20%232.html", "Next<b> & co")
    assert [definition.p.text for definition in page.select(".definition")] == ["A statistic."]
    index = read_data(site / page.select_one("#search")["data-url"])
    [(entry_index, _)] = index["words"]["resampling"]
    assert index["entries"][entry_index]["url"] == "b%20%232.html#Recap"


@pytest.mark.parametrize("name", ["notes.html", "index.html"])
def test_only_unedited_generated_pages_are_replaced(name, lessons, site):
    for title in ("# First", "# Second"):
        write_notebook(lessons / "notes.ipynb", new_markdown_cell(title))
        shutil.copy(lessons / "notes.ipynb", lessons / "notes.before-update-1.ipynb")
        assert export_site(lessons, site) == [site / "index.html", site / "notes.html"]
    page = site / name
    assert b"Second" in page.read_bytes()
    for content in (page.read_bytes().replace(b"Second", b"Third"), b"<p>My own page</p>"):
        page.write_bytes(content)
        _, [error] = write_site(lessons, site, record=False)
        assert "is your own" in error
        assert page.read_bytes() == content


def test_index_notebook_replaces_the_front_page(lessons, site):
    write_notebook(lessons / "index.ipynb", new_markdown_cell("# My course"))
    [page] = export_site(lessons, site)
    assert (page.name, parse_page(page).h1.text) == ("index.html", "My course")


@pytest.mark.parametrize("content", ["", '{"cells": [', "[]", '{"nbformat": 4, "cells": [1]}'])
def test_invalid_notebook_is_reported_and_the_rest_are_written(content, lessons, site):
    write_notebook(lessons / "notes.ipynb", new_markdown_cell("Notes"))
    (lessons / "invalid.ipynb").write_text(content)
    _, [error] = write_site(lessons, site, record=False)
    assert "invalid.ipynb has no page" in error
    assert {path.name for path in site.glob("*.html")} == {"index.html", "notes.html"}


def test_linked_images_are_copied(lessons, site, tmp_path):
    (lessons / "my plot.png").write_bytes(b"plot")
    (tmp_path / "logo.svg").write_bytes(b"logo")
    text = "![a](my%20plot.png) <img src='../logo.svg'> ![b](missing.png)"
    write_notebook(lessons / "notes.ipynb", new_markdown_cell(text))
    _, [error] = write_site(lessons, site, record=False)
    assert error.endswith("missing image: missing.png")
    urls = [image["src"] for image in parse_page(site / "notes.html")("img")]
    assert [(site / url).read_bytes() for url in urls[:2]] == [b"plot", b"logo"]


@pytest.mark.parametrize(
    ("repository", "source"),
    [
        ("owner/name", "gh/owner/name"),
        ("https://github.com/owner/name.git", "gh/owner/name"),
        ("https://example.org/a/b.git", "git/https%3A%2F%2Fexample.org%2Fa%2Fb.git"),
    ],
)
def test_repository_gives_a_binder_url(repository, source):
    assert f"/v2/{source}/HEAD?" in parse_repository(repository).binder_url


@pytest.mark.parametrize(
    "repository",
    ["", "name", "https://github.com/a/b/tree/main", "https://user:password@example.org/a"],
)
def test_invalid_repository_is_refused_before_anything_is_written(repository, lessons, site):
    write_notebook(lessons / "notes.ipynb", new_markdown_cell("Notes"))
    with pytest.raises(ValueError, match="repository must be OWNER/NAME"):
        write_site(lessons, site, record=True, repository=repository)
    assert not site.exists()
