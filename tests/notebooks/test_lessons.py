"""What nbval does not check: the prose, the links, and how each notebook is stored."""

import json
import re

import pytest

from helpers import explore
from sampling_lab.store import extract_records
from tests.course import LESSONS, read_cells
from tests.quotes import find_undetected_mutations, find_unsupported_quotations, get_output_text

for_each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)


def read_prose(lesson):
    return "\n\n".join(cell.source for cell in read_cells(lesson, "markdown"))


@for_each_lesson
def test_numbers_in_prose_match_outputs(lesson):
    assert find_unsupported_quotations(read_cells(lesson)) == []


@for_each_lesson
def test_quotation_check_detects_a_wrong_last_digit(lesson):
    assert list(find_undetected_mutations(read_cells(lesson))) == []


@for_each_lesson
def test_notebook_is_stored_after_one_clean_run(lesson):
    code_cells = read_cells(lesson, "code")
    assert [cell.execution_count for cell in code_cells] == list(range(1, len(code_cells) + 1))
    assert "widgets" not in json.loads(lesson.read_text(encoding="utf-8"))["metadata"]
    for cell in code_cells:
        assert not re.search(r"sys\.path|^\s*[%!]|(?i:nbval)", cell.source, re.MULTILINE)
        for output in cell.outputs:
            assert output.output_type != "error"
            assert output.get("name") != "stderr"
        assert "Correct." not in get_output_text(cell)
    assert not any("time" in record for record in extract_records({"cells": code_cells}))


@for_each_lesson
def test_every_figure_has_an_image_and_alt_text(lesson):
    pattern = re.compile(r"explore\.|plots\.show")
    figure_cells = [cell for cell in read_cells(lesson, "code") if pattern.search(cell.source)]
    assert figure_cells
    for cell in figure_cells:
        output = cell.outputs[0]
        assert "image/png" in output.data
        if alt_text := output.metadata.get("image/png", {}).get("alt"):
            assert alt_text in get_output_text(cell)
        else:
            assert ' alt="' in output.data["text/html"]


@for_each_lesson
def test_links_lead_to_lessons_and_follow_the_numbering(lesson):
    prose, names = read_prose(lesson), [path.name for path in LESSONS]
    assert set(re.findall(r"\]\((\d[^)#]*\.ipynb)", prose)) <= set(names)
    index = names.index(lesson.name)
    for label, expected in [
        ("Previous", names[max(0, index - 1) : index]),
        ("Next", names[index + 1 : index + 2]),
    ]:
        assert set(re.findall(rf"{label}: \[.*?\]\((.*?)\)", prose)) == set(expected), label


def test_map_lists_every_lesson_in_order_with_its_own_minutes():
    rows = re.findall(r"^\| \[?(\d\d) .*\| (\d+) \|$", read_prose(LESSONS[0]), re.MULTILINE)
    assert rows == [
        (lesson.name[:2], re.search(r"Allow (\d+) minutes", read_prose(lesson))[1])
        for lesson in LESSONS
    ]


def test_every_explorer_is_in_a_lesson():
    code = " ".join(cell.source for lesson in LESSONS for cell in read_cells(lesson, "code"))
    assert set(re.findall(r"explore\.(\w+)", code)) == set(explore.__all__)
