"""Copies from earlier releases are brought up to the present lessons, with their work intact.

Each fixture is one lesson as that commit wrote it, with an edited import cell, answered exercises
and added cells, all marked "# student". Only the outputs that hold stored answers are kept: the
answers and the drawing in f2275c4.json. Commit 3bdc71c stored none.
"""

import json
import os
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from sampling_lab import cli, store
from sampling_lab.update.merge import merge_copy
from sampling_lab.update.notebook import get_source, parse_notebook, serialize_notebook
from sampling_lab.update.stamp import hash_metadata
from tests.course import LESSONS, ROOT, read_cells

FIXTURE_DIRECTORY = Path(__file__).with_name("fixtures")
LESSON_BY_COMMIT = {"3bdc71c": LESSONS[4], "f2275c4": LESSONS[2]}
STUDENT_MARKER = "# student"


def read_fixture(commit):
    return parse_notebook((FIXTURE_DIRECTORY / f"{commit}.json").read_bytes())


def update_fixture(commit, directory):
    path = directory / LESSON_BY_COMMIT[commit].name
    shutil.copy(FIXTURE_DIRECTORY / f"{commit}.json", path)
    cli.main([str(directory), "--update"])
    return path


@pytest.mark.parametrize("commit", LESSON_BY_COMMIT)
def test_edits_and_answers_survive(commit, tmp_path):
    path = update_fixture(commit, tmp_path)
    old, new = read_fixture(commit), parse_notebook(path.read_bytes())
    edits = {get_source(cell) for cell in old["cells"] if STUDENT_MARKER in get_source(cell)}
    assert len(edits) == 6
    assert edits <= set(map(get_source, new["cells"]))
    new_records = store.extract_records(new)
    assert [record for record in store.extract_records(old) if record not in new_records] == []
    assert sorted(tmp_path.glob("[0-9]*[a-z].ipynb")) == [tmp_path / item.name for item in LESSONS]
    assert merge_copy(path.read_bytes(), LESSON_BY_COMMIT[commit]) is None


@pytest.mark.parametrize("commit", LESSON_BY_COMMIT)
def test_every_lesson_cell_arrives_in_order_with_its_metadata(commit, tmp_path):
    lesson_cells = {cell.id: cell for cell in read_cells(LESSON_BY_COMMIT[commit])}
    all_cells = read_cells(update_fixture(commit, tmp_path))
    cells = [cell for cell in all_cells if cell.id in lesson_cells]
    assert [cell.id for cell in cells] == list(lesson_cells)
    for cell in cells:
        assert cell.source == lesson_cells[cell.id].source or STUDENT_MARKER in cell.source
        assert hash_metadata(cell) == hash_metadata(lesson_cells[cell.id])


@pytest.mark.parametrize("commit", LESSON_BY_COMMIT)
def test_cells_removed_from_the_lesson_are_removed(commit):
    """Without the student's edits, nothing of the old release remains."""
    notebook, lesson_path = read_fixture(commit), LESSON_BY_COMMIT[commit]
    notebook["cells"] = [
        cell | {"outputs": []} if "outputs" in cell else cell
        for cell in notebook["cells"]
        if STUDENT_MARKER not in get_source(cell)
    ]
    content = serialize_notebook(notebook)
    merged = json.loads(merge_copy(content, lesson_path) or content)
    lesson_sources = {cell.source for cell in read_cells(lesson_path)}
    assert set(map(get_source, merged["cells"])) <= lesson_sources


@pytest.mark.parametrize("lesson_path", LESSONS, ids=lambda path: path.stem)
def test_unstamped_copy_of_a_current_lesson_keeps_its_cells(lesson_path):
    content = lesson_path.read_bytes()
    merged = json.loads(merge_copy(content, lesson_path) or content)
    assert list(map(get_source, merged["cells"])) == [c.source for c in read_cells(lesson_path)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("commit", "exercise_name", "retired_name"),
    [("3bdc71c", "update", "red_then_white"), ("f2275c4", "sample_ranges", "half_the_error")],
)
def test_updated_copy_runs_and_shows_its_answers(commit, exercise_name, retired_name, tmp_path):
    path = update_fixture(commit, tmp_path)
    notebook = nbformat.read(path, as_version=4)
    environment = os.environ | {"PYTHONPATH": str(ROOT), "JPY_SESSION_NAME": path.name}
    NotebookClient(notebook).execute(cwd=tmp_path, env=environment)
    records = store.extract_records(notebook)
    assert [record["passed"] for record in records if record["name"] == exercise_name] == [True]
    assert f"{retired_name!r} is no longer checked" in json.dumps(notebook)
    for old_record in store.extract_records(read_fixture(commit)):
        keys = old_record.keys() & {"name", "first", "answer", "passed", "heights"}
        assert any(all(record.get(key) == old_record[key] for key in keys) for record in records)
