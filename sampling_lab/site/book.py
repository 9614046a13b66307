"""Render the pages of a book: its front page, its chapters and the reader's progress."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sampling_lab.site.chapter import Chapter
from sampling_lab.site.markup import render_template
from sampling_lab.site.output import write_asset, write_data
from sampling_lab.site.repository import Repository
from sampling_lab.site.search import build_search_index
from sampling_lab.store import get_lesson_id

STATIC_DIRECTORY = Path(__file__).with_name("static")


class Route(NamedTuple):
    title: str
    description: str
    lesson_ids: Sequence[str]


ROUTES = [
    Route(
        "The core",
        "From one sample to a confidence interval, and what that interval means.",
        ["01", "02", "03", "04", "05"],
    ),
    Route(
        "Tests without Bayes",
        "Hypothesis tests for means, proportions, slopes and several groups.",
        ["01", "02", "03", "10", "07", "11", "12"],
    ),
    Route(
        "Bayesian reasoning",
        "Priors, likelihoods and posteriors, up to a decision between two treatments.",
        ["01", "02", "03", "04", "05", "11", "13"],
    ),
]


class Book:
    """The chapters of a site. `is_recorded` is whether their explorers and cards work."""

    def __init__(
        self, chapters: Sequence[Chapter], site: Path, is_recorded: bool, repository: Repository
    ) -> None:
        self.chapters, self.is_recorded = chapters, is_recorded
        self._context = {
            "chapters": chapters,
            "is_recorded": is_recorded,
            "binder_url": repository.binder_url,
            "repository_url": repository.clone_url,
            "style_url": _write_bundle(site, ".css"),
            "script_url": _write_bundle(site, ".js"),
            "search_url": write_data(site, build_search_index(chapters)),
        }

    def render_front_page(self) -> str:
        by_id = {get_lesson_id(chapter.path.name): chapter for chapter in self.chapters}
        routes = [
            (route, [by_id[lesson_id] for lesson_id in route.lesson_ids])
            for route in ROUTES
            if by_id.keys() >= set(route.lesson_ids)
        ]
        return render_template("front", **self._context, current=None, routes=routes)

    def render_progress_page(self) -> str:
        return render_template("progress", **self._context, current=None)

    def render_chapter(self, chapter: Chapter) -> str:
        index = self.chapters.index(chapter)
        terms = [
            (url, section.title, owner.definitions[section.anchor])
            for owner in self.chapters
            for section in owner.sections
            if section.anchor in owner.definitions
            and (url := f"{owner.path.stem}.html#{section.anchor}") in chapter.linked_urls
        ]
        return render_template(
            "chapter",
            **self._context,
            current=chapter,
            previous=self.chapters[index - 1] if index else None,
            next=next(iter(self.chapters[index + 1 :]), None),
            terms=terms,
        )


def _write_bundle(site: Path, suffix: str) -> str:
    """Concatenate the static files with `suffix`. A file:// page cannot import ES modules."""
    paths = sorted(STATIC_DIRECTORY.glob(f"*{suffix}"))
    return write_asset(site, "assets", b"\n".join(map(Path.read_bytes, paths)), suffix)
