"""Corrections reach a student's copy, and no edit or answer is lost."""

import json
import random

import pytest
from nbformat.v4 import new_output

from sampling_lab import store
from sampling_lab.update.definitions import RESTORED_HEADER
from sampling_lab.update.merge import CONFLICT_NOTE, EXERCISE_NOTE
from tests.course import read_cells

RECORD = {"version": 1, "kind": "question", "name": "shape", "lesson": "02", "time": 1, "first": 2}
SLIDE, SKIP, DEFAULT = ({"slideshow": {"slide_type": name}} for name in ("slide", "skip", ""))


@pytest.mark.parametrize(
    ("local", "corrected", "expected"),
    [
        ("a A, b b, c c", "a A2, n n, b b, c c", "A2, n, b, c"),
        ("x x, a A, b mine, y y, c c", "a A, b b, c c2", "x, A, mine, y, c2"),
        ("a A, b mine, y y, c c", "a A, b b2, c c", "A, mine, y, NOTE, b2, c"),
        ("a A, b b2, c c", "a A2, b b2, c c", "A2, b2, c"),
        ("a A, c c", "a A2, b b2, c c", "A2, c"),
        ("a A, b b, y y, c c", "a A, c c", "A, y, c"),
        ("a A, b mine, c c", "c c2", "A, mine, c2"),
        ("c c, a A, b b", "a A, b b, c c2", "c2, A, b"),
        ("a A, b b, y y, c c", "b b, c c, a A", "b, y, c, A"),
        ("p A, q b, r c", "a A, b b2, c c", "A, b2, c"),
    ],
    ids=[
        "untouched",
        "the student changed and added",
        "both changed",
        "both made the same change",
        "the student deleted",
        "the lesson deleted",
        "the lesson deleted what the student changed",
        "the student moved",
        "the lesson moved",
        "an editor changed the ids",
    ],
)
def test_merge(course, local, corrected, expected):
    course.publish("a A", "b b", "c c")
    course.edit_copy(*local.split(", "))
    old_content = course.copy_path.read_bytes()
    course.publish(*corrected.split(", "))
    assert ", ".join(course.run_update()) == expected.replace("NOTE", CONFLICT_NOTE)
    assert course.read_backups() == [old_content]


@pytest.mark.parametrize("ids", ["te", "Te", "tE", "TE"])
@pytest.mark.parametrize(
    "answer", [['e check("old", 5)'], ["x x = 5", 'e check("old", ...)'], ['x check("old", 5)']]
)
def test_old_answer_stays_under_its_old_task(course, answer, ids):
    course.publish("a Start", "t Old task", 'e check("old", ...)', "z End")
    course.edit_copy("a Start", "t Old task", *answer, "z End")
    course.publish("a Start", f"{ids[0]} New task", f'{ids[1]} check("new", ...)', "z End")
    local = [line[2:] for line in answer]
    sources = [source for source in course.run_update() if source != CONFLICT_NOTE]
    assert sources == ["Start", "Old task", *local, "New task", 'check("new", ...)', "End"]


def test_an_exercise_that_keeps_its_name_is_checked_once(course):
    course.publish("t Tsak", 'e check("same", ...)')
    course.edit_copy("t Tsak", 'e check("same", 5)')
    course.publish("t Task", 'e check("same", None)')
    quote = f'{EXERCISE_NOTE}\n\n```python\ncheck("same", None)\n```'
    assert course.run_update() == ["Task", 'check("same", 5)', quote]


def test_outputs_with_answers_are_kept(course):
    answer = new_output("display_data", {"text/plain": "B"}, metadata={store.METADATA_KEY: RECORD})
    course.publish("a a", "b b", "c c")
    course.edit_copy("a a", "b b", "c c", outputs=[answer])
    course.publish("a a", "b corrected")
    assert course.run_update() == ["a", "corrected", "c"]
    assert store.extract_records(json.loads(course.copy_path.read_bytes())) == [RECORD] * 3


def test_corrected_code_loses_its_stale_output(course):
    printed = new_output("stream", text="1")
    course.publish("a a", "b b")
    course.edit_copy("a a", "b b", outputs=[printed])
    course.publish("a a", "b corrected")
    course.run_update()
    assert [cell.outputs for cell in read_cells(course.copy_path)] == [[printed], []]


def test_repeated_random_edits_lose_nothing(course):
    rng = random.Random(1)

    def edit_randomly(lines, author):
        lines = [line for line in lines if rng.random() > 0.1]
        lines.insert(rng.randrange(len(lines)), lines.pop())
        for index in rng.sample(range(len(lines)), 3):
            text = rng.choice(["Text {}{}", "code {}{}", 'check("{}{}", 1)'])
            text = text.format(author, rng.getrandbits(40))
            if rng.random() < 0.5:
                lines[index] = f"{lines[index].split()[0]} {text}"
            else:
                lines.insert(index, f"k{rng.getrandbits(40)} {text}")
        return lines

    lesson = [f"k{number} Text {number}" for number in range(12)]
    course.publish(*lesson)
    for _ in range(40):
        course.edit_copy(
            *edit_randomly(
                [f"{cell.id} {cell.source}" for cell in read_cells(course.copy_path)], "local"
            )
        )
        before = read_cells(course.copy_path)
        known_ids = {line.split()[0] for line in lesson}
        lesson = edit_randomly(lesson, "upstream")
        course.publish(*lesson)
        after = course.run_update()
        assert {cell.source for cell in before if "local" in cell.source} <= set(after)
        for key, source in (line.split(" ", 1) for line in lesson):
            assert key in known_ids or source in after


@pytest.mark.parametrize("source", ["a a", "a edited"])
@pytest.mark.parametrize(
    ("base", "local", "upstream", "expected"),
    [
        ({}, {}, SLIDE, SLIDE),
        ({}, DEFAULT, SLIDE, SLIDE),
        (SLIDE, SLIDE, SKIP, SKIP),
        (SLIDE, SLIDE, {}, {}),
        ({}, SKIP, SLIDE, SKIP),
        (SLIDE, {}, SLIDE | {"web": ""}, {"web": ""}),
        (SLIDE, SLIDE | {"scrolled": True}, SKIP, SKIP | {"scrolled": True}),
    ],
)
def test_metadata_is_merged_by_key(course, source, base, local, upstream, expected):
    course.publish("a a", metadata={"a": base})
    course.edit_copy(source, metadata={"a": local})
    course.publish("a a", metadata={"a": upstream})
    assert course.run_update() == [source[2:]]
    assert read_cells(course.copy_path)[0].metadata == expected


def test_edited_import_cell_gains_the_new_imports(course):
    course.publish("a import os", "b b")
    course.edit_copy("a import os, re", "b b")
    course.publish("a import os, sys", "b b")
    assert course.run_update() == ["import os, re", CONFLICT_NOTE, "import os, sys", "b"]


@pytest.mark.parametrize(
    ("old_source", "student_source", "restored"),
    [
        ("from math import e, pi", "pi", "from math import pi"),
        ("x = kept\ny = x + 1\nz = 3\nprint(y)", "y", "x = kept\ny = x + 1"),
        ("x = 1\nx = 2", "x += 1", "x = 2"),
        ("x = []\nfor k in 'ab':\n    x.append(k)", "x", "x = []\nfor k in 'ab':\n    x.append(k)"),
        ("x = 1", "%time 1\ndef f():\n    return x", "x = 1"),
        ("x = 1", "def f(x):\n    return x", None),
        ("x = 1", "x = 2\nx", None),
        ("x = 1", "x +", None),
        ("kept = 5", "kept", None),
    ],
)
def test_dropped_definitions_are_restored(course, old_source, student_source, restored):
    course.publish("a kept = 1", f"b {old_source}")
    course.edit_copy("a kept = 1", f"b {old_source}", f"c {student_source}")
    course.publish("a kept = 1", "b pass")
    inserted = [f"{RESTORED_HEADER}\n{restored}"] if restored else []
    assert course.run_update() == ["kept = 1", "pass", *inserted, student_source]
