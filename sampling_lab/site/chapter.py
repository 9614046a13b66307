"""Turn a notebook's HTML into a chapter: headings with anchors, sections and local links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag

from sampling_lab.site.output import write_asset

IMAGE_SUFFIXES = {".avif", ".bmp", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp"}
GLOSSARY_HEADING = "Glossary"
HEADING_TAGS = ["h1", "h2", "h3", "h4"]


@dataclass
class Section:
    """A heading of `level` 1 to 4, and the prose up to the next heading."""

    title: str
    anchor: str
    level: int
    text: str = ""


@dataclass
class Chapter:
    """One notebook's page content. `definitions` maps each glossary anchor to its HTML."""

    path: Path
    title: str
    html: str
    sections: list[Section]
    definitions: dict[str, str]
    missing_images: list[str]
    linked_urls: set[str]
    download_url: str = ""
    questions: list[dict[str, object]] = field(default_factory=list)
    skills: dict[str, str] = field(default_factory=dict)  # titles by problem name
    first_explorer: str = ""

    @property
    def url(self) -> str:
        return f"{quote(self.path.stem)}.html"


def create_chapter(path: Path, cells_html: str, site: Path) -> Chapter:
    """Return the chapter for the notebook at `path`, and copy its images to `site`."""
    document = BeautifulSoup(cells_html, "html.parser")
    missing_images = list(_copy_images(document, path.parent, site))
    linked_urls = set(_redirect_notebook_links(document))
    _improve_accessibility(document)
    headings = [tag for tag in document.select(".text_cell *") if tag.name in HEADING_TAGS]
    sections = list(_add_anchors(headings))
    definitions = dict(_list_definitions(headings, sections))
    title = next((section.title for section in sections if section.level == 1), path.stem)
    return Chapter(path, title, str(document), sections, definitions, missing_images, linked_urls)


def _copy_images(document: BeautifulSoup, directory: Path, site: Path) -> Iterator[str]:
    """Copy each local image and update its URL. Yields the paths that have no image."""
    for image in document.select("img[src]"):
        url = urlsplit(str(image["src"]))
        if url.scheme or url.netloc:
            continue
        path = directory / unquote(url.path)
        if path.suffix.lower() in IMAGE_SUFFIXES and path.is_file():
            image["src"] = write_asset(site, "images", path.read_bytes(), path.suffix)
        else:
            yield unquote(url.path)


def _redirect_notebook_links(document: BeautifulSoup) -> Iterator[str]:
    """Point each link to a sibling notebook at its page. Yields the URL of every link."""
    for link in document.select("a[href]"):
        link["href"] = re.sub(r"^([^/:#]+)\.ipynb(?=#|$)", r"\1.html", str(link["href"]))
        yield unquote(str(link["href"]))


def _improve_accessibility(document: BeautifulSoup) -> None:
    """Let the keyboard scroll wide content, and keep empty header cells from screen readers."""
    for element in document.select("pre, table, math[display=block]"):
        element["tabindex"] = "0"
    for cell in document.select("th:empty"):
        cell.name = "td"


def _add_anchors(headings: list[Tag]) -> Iterator[Section]:
    """Give each heading JupyterLab's anchor, and a link to it. Yields the headings' sections."""
    anchors: set[str] = set()
    for heading in headings:
        title = heading.get_text().strip()
        anchor = title.replace(" ", "-")
        while anchor in anchors:
            anchor += "-"
        anchors.add(anchor)
        heading["id"] = anchor
        yield Section(title, anchor, int(heading.name[1]), _read_prose(heading))
        attributes = {"class": "anchor", "href": f"#{quote(anchor)}"}
        heading.append(Tag(name="a", attrs=attributes | {"aria-label": f"Link to {title}"}))


def _read_prose(heading: Tag) -> str:
    """Return the text of the Markdown cells from `heading` to the next heading."""
    parts = []
    for element in heading.next_elements:
        if isinstance(element, Tag) and element.name in HEADING_TAGS:
            break
        if type(element) is NavigableString and element.find_parent(class_="text_cell"):
            parts.append(str(element))
    return " ".join("".join(parts).split()).removeprefix(heading.get_text().strip()).strip()


def _list_definitions(headings: list[Tag], sections: list[Section]) -> Iterator[tuple[str, str]]:
    """Yield the anchor and the first paragraph of each entry under the glossary's heading."""
    is_in_glossary = False
    for heading, section in zip(headings, sections, strict=True):
        if section.level <= 2:
            is_in_glossary = section.title == GLOSSARY_HEADING
        elif is_in_glossary and (paragraph := heading.find_next_sibling("p")):
            yield section.anchor, str(paragraph)
