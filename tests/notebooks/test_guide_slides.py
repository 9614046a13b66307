"""The instructor's guide agrees with the lessons: minutes, slide numbers, demos and routes."""

import ast
import builtins
import re

import pytest

from sampling_lab.steps import find_step_set
from tests.course import DECKS, LESSONS, ROOT, read_cells, read_slides

GUIDE = (ROOT / "docs" / "instructors.md").read_text(encoding="utf-8")
LESSON_PATHS = {path.name[:2]: path for path in LESSONS}
[GLOSSARY] = [c.source for c in read_cells(LESSONS[0]) if c.source.startswith("## Glossary")]
TERM_LESSONS = dict(re.findall(r"^### (.+)\n\n.+\(Lesson (\d\d)\)$", GLOSSARY, re.MULTILINE))
LECTURE_MINUTES = 75
# Two everyday words, and a term that lesson 05 explains in the sentence that links it.
SELF_EXPLANATORY_TERMS = {"Error", "Proportion", "Coverage"}

for_each_lecture = pytest.mark.parametrize("heading", ["One lecture", "One lecture on Bayes"])


def read_section(heading):
    return re.search(rf"^#+ {heading}\n(.*?)(?=^#|\Z)", GUIDE, re.MULTILINE | re.DOTALL)[1]


def read_table(heading):
    """Return the rows of the table under `heading`, as dicts keyed by column name."""
    lines = [line for line in read_section(heading).splitlines() if line.startswith("|")]
    columns, _, *rows = ([cell.strip() for cell in line[1:-1].split("|")] for line in lines)
    assert rows
    return [dict(zip(columns, row, strict=True)) for row in rows]


def read_lesson_rows():
    return {re.search(r"\d\d", row["Lesson"])[0]: row for row in read_table("The lessons")}


def read_stated_minutes(number):
    return int(re.search(r"Allow (\d+) minutes", join_prose(read_cells(LESSON_PATHS[number])))[1])


def list_lecture_segments(heading):
    """Return each row of a lecture's table with the cells of its slides."""
    segments = []
    for row in read_table(heading):
        first, last = map(int, row["Slides"].split(" to "))
        slides = read_slides(LESSON_PATHS[row["Lesson"]])
        assert first <= last <= len(slides)
        segments.append((row, [cell for slide in slides[first - 1 : last] for cell in slide]))
    return segments


def collect_names(cells):
    """Return the names that the code in `cells` reads, and those that it binds."""
    read_names, bound_names = set(), set(dir(builtins))
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                read_names.add(name)
            case ast.Name(id=name) | ast.arg(arg=name) | ast.FunctionDef(name=name):
                bound_names.add(name)
            case ast.alias():
                bound_names.add(node.asname or node.name)
    return read_names, bound_names


def join_prose(cells):
    prose = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.sub(r"\]\(.*?\)", "]", prose)


def find_terms(text):
    return {term for term in TERM_LESSONS if re.search(rf"(?i)\b{re.escape(term)}s?\b", text)}


def find_defined_terms(prose):
    """Return the glossary terms that `prose` puts in bold, as a lesson does to define them."""
    return find_terms(" ; ".join(re.findall(r"\*\*(.+?)\*\*", prose)))


def test_every_lesson_has_a_row_with_its_own_minutes():
    rows = read_lesson_rows()
    assert list(rows) == list(LESSON_PATHS)
    for number, row in rows.items():
        assert f"(../notebooks/{LESSON_PATHS[number].name})" in row["Lesson"]
        assert int(row["Minutes"]) == read_stated_minutes(number), number


@pytest.mark.parametrize("deck", DECKS, ids=lambda path: path.stem)
def test_demos_are_the_declared_ones_on_their_slides(deck):
    expected = [
        [str(number), f"`{name}`", step.ask, step.answer]
        for number, cells in enumerate(read_slides(deck), 1)
        for cell in cells
        for name in re.findall(r'^try_this\(\s*"(\w+)"', cell.source, re.MULTILINE)
        for step in find_step_set(name).demo
    ]
    rows = [list(row.values()) for row in read_table("Demos")]
    assert expected
    assert [row[1:] for row in rows if row[0] == deck.name[:2]] == expected


@pytest.mark.parametrize("deck", DECKS, ids=lambda path: path.stem)
def test_the_presenter_adds_no_slide_that_would_change_the_numbers(deck):
    """slides.js starts an undeclared slide at any other code cell after a prediction."""
    for cells in read_slides(deck):
        is_prediction = [c.source.startswith("predict(") for c in cells if c.cell_type == "code"]
        assert is_prediction == sorted(is_prediction), cells[0].source


@for_each_lecture
def test_lecture_segments_start_at_their_headings_and_fill_the_time(heading):
    segments = list_lecture_segments(heading)
    for row, cells in segments:
        assert cells[0].source.startswith(f"## {row['Starts at']}\n")
    assert sum(int(row["Minutes"]) for row, _ in segments) == LECTURE_MINUTES


@for_each_lecture
def test_lecture_code_uses_no_name_from_a_skipped_slide(heading):
    shown_cells = {}
    for row, cells in list_lecture_segments(heading):
        shown_cells.setdefault(row["Lesson"], []).extend(cells)
    for number, cells in shown_cells.items():
        import_cell = read_cells(LESSON_PATHS[number], "code")[0]
        read_names, bound_names = collect_names([import_cell, *cells])
        assert read_names - bound_names == set(), number


@for_each_lecture
def test_lecture_defines_every_term_that_it_uses_beyond_lesson_01(heading):
    prose = join_prose(cell for _, cells in list_lecture_segments(heading) for cell in cells)
    undefined = find_terms(prose) - find_defined_terms(prose)
    assert {term for term in undefined if TERM_LESSONS[term] > "01"} <= SELF_EXPLANATORY_TERMS


@pytest.mark.parametrize("route", read_table("Several weeks"), ids=lambda row: row["Route"])
def test_route_has_its_minutes_and_meets_every_prerequisite(route):
    numbers, rows = re.findall(r"\d\d", route["Lessons"]), read_lesson_rows()
    assert int(route["Minutes"]) == sum(map(read_stated_minutes, numbers))
    for index, number in enumerate(numbers):
        for requirement in filter(None, rows[number]["Needs"].split(", ")):
            assert set(requirement.split(" or ")) & set(numbers[:index]), (number, requirement)


def test_the_route_without_bayes_defines_a_confidence_interval_before_lesson_07():
    [route] = [row for row in read_table("Several weeks") if row["Route"] == "Tests without Bayes"]
    numbers = re.findall(r"\d\d", route["Lessons"])
    assert not {"04", "05", "13"} & set(numbers)
    earlier = numbers[: numbers.index("07")]
    prose = join_prose(cell for number in earlier for cell in read_cells(LESSON_PATHS[number]))
    assert {"Confidence interval", "Confidence level"} <= find_defined_terms(prose)
