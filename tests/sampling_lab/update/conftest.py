import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from sampling_lab import cli
from sampling_lab.update.merge import merge_copy
from tests.course import read_cells


def build_notebook(*cell_specs):
    """Each spec is 'id source'. A source that starts with a capital letter is Markdown."""
    cells = []
    for spec in cell_specs:
        cell_id, source = spec.split(" ", 1)
        make_cell = new_markdown_cell if source[0].isupper() else new_code_cell
        cells.append(make_cell(source, id=cell_id))
    return new_notebook(cells=cells)


def read_sources(path):
    return [cell.source for cell in read_cells(path)]


class Course:
    """One small lesson that an instructor edits, and a student's copy of it."""

    def __init__(self, root):
        self.lesson_path = root / "course" / "01_a.ipynb"
        self.copy_path = root / "student" / "01_a.ipynb"
        self.lesson_path.parent.mkdir()

    def publish(self, *cell_specs, metadata=None):
        notebook = build_notebook(*cell_specs)
        for cell in notebook.cells:
            cell.metadata = (metadata or {}).get(cell.id, {})
        nbformat.write(notebook, self.lesson_path)
        cli.copy_lessons(self.copy_path.parent)

    def edit_copy(self, *cell_specs, outputs=(), metadata=None):
        notebook = nbformat.read(self.copy_path, as_version=4)
        notebook.cells = build_notebook(*cell_specs).cells
        for cell in notebook.cells:
            cell.metadata = (metadata or {}).get(cell.id, {})
            if cell.cell_type == "code":
                cell.outputs = list(outputs)
        nbformat.write(notebook, self.copy_path)

    def run_update(self):
        """Run --update, check that the copy is valid and current, and return its sources."""
        cli.main([str(self.copy_path.parent), "--update"])
        notebook = json.loads(self.copy_path.read_bytes())
        assert len({cell["id"] for cell in notebook["cells"]}) == len(notebook["cells"])
        nbformat.validate(notebook)
        assert merge_copy(self.copy_path.read_bytes(), self.lesson_path) is None
        return read_sources(self.copy_path)

    def read_backups(self):
        return [path.read_bytes() for path in sorted(self.copy_path.parent.glob("*before-update*"))]


@pytest.fixture
def course(tmp_path, monkeypatch):
    course = Course(tmp_path)
    monkeypatch.setattr("sampling_lab.update.directory.COURSE_DIRECTORY", course.lesson_path.parent)
    monkeypatch.setattr(cli, "start_jupyterlab", lambda directory, options: None)
    return course
