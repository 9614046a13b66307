"""Write a directory of notebooks as a web site."""

import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import partial
from pathlib import Path

from tqdm import tqdm

from sampling_lab.resources import list_lessons
from sampling_lab.site.book import Book
from sampling_lab.site.chapter import Chapter, create_chapter
from sampling_lab.site.execution import record_chapter
from sampling_lab.site.notebook import read_notebook, render_cells
from sampling_lab.site.output import write_page
from sampling_lab.site.repository import Repository, parse_repository

MAX_PROCESS_COUNT = 4


def write_site(
    directory: Path, site: Path, record: bool, repository: str | None = None
) -> tuple[list[Path], list[str]]:
    """Write a front page and a page for each notebook. Returns the pages and the error messages.

    With `record`, the notebooks are run, so that their explorers and cards work on the page.
    Otherwise nothing is run, and the pages show what was saved. With `repository`, each recorded
    page links to Binder.
    """
    paths, site = list_lessons(directory.resolve()), site.resolve()
    if not paths:
        raise ValueError(f"there are no notebooks in {directory}")
    if repository is not None and not record:
        raise ValueError(f"repository={repository!r} applies to the course, not to {directory}")
    source = Repository() if repository is None else parse_repository(repository)
    site.mkdir(parents=True, exist_ok=True)
    loaders = _record_chapters(paths, site) if record else {}
    chapters, errors = [], []
    for path in paths:
        try:
            chapters.append(loaders[path]() if record else _export_chapter(path, site))
        except Exception as error:  # a damaged notebook can raise anything
            errors.append(f"{path.name} has no page: {error}")
    if not chapters:
        return [], errors
    pages, page_errors = write_book(Book(chapters, site, record, source), site)
    return pages, errors + page_errors


def write_book(book: Book, site: Path) -> tuple[list[Path], list[str]]:
    """Write the pages of `book`. A notebook named index or progress replaces that page."""
    renderers: dict[str, Callable[[], str]] = {"index": book.render_front_page}
    renderers |= {one.path.stem: partial(book.render_chapter, one) for one in book.chapters}
    if book.is_recorded:
        renderers.setdefault("progress", book.render_progress_page)
    pages = []
    errors = [
        f"{chapter.path.name} links to a missing image: {image}"
        for chapter in book.chapters
        for image in chapter.missing_images
    ]
    for name, render_page in renderers.items():
        try:
            write_page(site / f"{name}.html", render_page())
            pages.append(site / f"{name}.html")
        except OSError as error:
            errors.append(f"{name}.html was not written: {error}")
    return pages, errors


def _export_chapter(path: Path, site: Path) -> Chapter:
    return create_chapter(path, render_cells(read_notebook(path)), site)


def _record_chapters(paths: list[Path], site: Path) -> dict[Path, Callable[[], Chapter]]:
    """Record the lessons in parallel. Returns a function for each that gives its result."""
    process_count = min(MAX_PROCESS_COUNT, os.process_cpu_count() or 1, len(paths))
    pool = ProcessPoolExecutor(process_count, multiprocessing.get_context("spawn"))
    try:
        futures = {path: pool.submit(record_chapter, path, site) for path in paths}
        list(tqdm(as_completed(futures.values()), "Recording", len(paths), unit="lesson"))
    finally:
        pool.shutdown(cancel_futures=True)
    return {path: future.result for path, future in futures.items()}
