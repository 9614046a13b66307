"""The glossary, the links to it, and the terms that lessons use."""

import re
import tomllib
from urllib.parse import unquote

import pytest

from tests.course import LESSONS, ROOT, read_cells
from tests.quotes import get_output_text

[GLOSSARY] = [c.source for c in read_cells(LESSONS[0]) if c.source.startswith("## Glossary")]
ENTRIES = dict(re.findall(r"^### (.+)\n\n(.+)", GLOSSARY, re.MULTILINE))
ANCHORS = {term.replace(" ", "-"): term for term in ENTRIES}  # as JupyterLab derives them
NONSTANDARD_TERMS = re.compile(
    r"\b(pile[sd]?|thresholds?|(long|short) arms?|rungs?|null world|false alarms?|wobbl\w+"
    r"|luck of the|(black|white) (line|curve|mark|dot|handle|outline|bar)s?)\b(?!=)",
    re.IGNORECASE,
)
DISPLAYED_KEYS = {"ask", "answer", "text", "why", "myth", "expect"}

for_each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)


def find_linked_anchors(lesson):
    prose = " ".join(cell.source for cell in read_cells(lesson, "markdown"))
    return {unquote(anchor) for anchor in re.findall(rf"\({LESSONS[0].name}#(.*?)\)", prose)}


def iterate_displayed_text(value, key=""):
    """Yield the strings that a student sees, from a parsed file of questions or steps."""
    if isinstance(value, dict):
        for child_key, child in value.items():
            yield from iterate_displayed_text(child, child_key)
    elif isinstance(value, list):
        for child in value:
            yield from iterate_displayed_text(child, key)
    elif key in DISPLAYED_KEYS:
        yield value


def test_glossary_is_alphabetical_without_duplicates():
    terms = re.findall(r"^### (.+)", GLOSSARY, re.MULTILINE)
    assert terms == sorted(ENTRIES, key=lambda term: term.casefold().replace("-", " "))


def test_every_entry_names_a_lesson():
    lesson_numbers = {lesson.name[:2] for lesson in LESSONS}
    for term, definition in ENTRIES.items():
        assert re.search(r"\(Lesson (\d\d)\)$", definition)[1] in lesson_numbers, term


@for_each_lesson
def test_glossary_links_resolve(lesson):
    assert find_linked_anchors(lesson) - ANCHORS.keys() == set()


@for_each_lesson
def test_lesson_links_the_terms_that_it_introduces(lesson):
    suffix = f"(Lesson {lesson.name[:2]})"
    introduced = {anchor for anchor, term in ANCHORS.items() if ENTRIES[term].endswith(suffix)}
    assert introduced - find_linked_anchors(lesson) == set()


@for_each_lesson
def test_lesson_uses_no_nonstandard_term(lesson):
    cells = [cell for cell in read_cells(lesson) if cell.source != GLOSSARY]  # it lists synonyms
    texts = [f"{cell.source} {get_output_text(cell)}" for cell in cells]
    for path in (ROOT / "notebooks").glob(f"*/lesson_{lesson.name[:2]}.toml"):
        texts += iterate_displayed_text(tomllib.loads(path.read_text(encoding="utf-8")))
    assert [match[0] for text in texts for match in NONSTANDARD_TERMS.finditer(text)] == []
