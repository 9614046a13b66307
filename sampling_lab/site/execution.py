"""Run a lesson, and replace its explorers, cards and figures by HTML that needs no kernel."""

import ast
import io
import os
import re
import tempfile
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path

from bs4 import BeautifulSoup
from matplotlib.figure import Figure
from nbformat import NotebookNode
from nbformat.v4 import new_output

from helpers.plots.tracking import figure_listener
from sampling_lab.exercises.content import EXERCISE, find_task
from sampling_lab.exercises.questions import Question
from sampling_lab.exercises.verdict import Verdict
from sampling_lab.homework.practice import Practice
from sampling_lab.site import cards
from sampling_lab.site.chapter import Chapter, create_chapter
from sampling_lab.site.explorers import render_explorer
from sampling_lab.site.markup import render_template
from sampling_lab.site.notebook import read_notebook, render_cells
from sampling_lab.site.output import write_asset
from sampling_lab.site.pictures import measure_figure, render_static_figure
from sampling_lab.widgets import LiveFigure

_CARD_CALL = re.compile(r"(predict|question|start_practice)\(\"\w+\"\)")
_TASK_NAME = re.compile(r"\b(?:predict|question|check)\(\s*[\"']([^\"']+)")


def record_chapter(path: Path, site: Path) -> Chapter:
    """Run the lesson at `path`. This sets environment variables, so call it in its own process."""
    notebook, runner = read_notebook(path), _LessonRunner(path.name, site)
    with tempfile.TemporaryDirectory() as store, chdir(path.parent), redirect_stdout(io.StringIO()):
        os.environ.update(SAMPLING_LAB_WORK=store, TQDM_DISABLE="1", MPLBACKEND="agg")
        for index, cell in enumerate(notebook.cells):
            if cell.cell_type == "code":
                runner.convert_cell(cell, notebook.cells[index + 1 :])
            cell.source = cell.metadata.get("web", cell.source)
    chapter = create_chapter(path, render_cells(notebook), site)
    chapter.download_url = write_asset(site, "notebooks", path.read_bytes(), f"/{path.name}")
    chapter.questions, chapter.skills = runner.questions, runner.skills
    chapter.first_explorer = runner.first_explorer
    return chapter


@dataclass
class _LessonRunner:
    file_name: str
    site: Path
    namespace: dict[str, object] = field(default_factory=lambda: {"__name__": "__main__"})
    questions: list[dict[str, object]] = field(default_factory=list)
    skills: dict[str, str] = field(default_factory=dict)
    first_explorer: str = ""

    def convert_cell(self, cell: NotebookNode, later_cells: list[NotebookNode]) -> None:
        figures: list[Figure] = []
        with figure_listener.set(figures.append):
            value = self._run_source(cell.source)
            if render_html := getattr(value, "_repr_html_", None):
                render_html()  # as JupyterLab would, which may draw a figure
        cell.metadata["fold_label"] = _get_fold_label(cell.source)
        markup = self._render_widget(value, cell.source, later_cells)
        if not markup:
            _replace_images(cell, figures)
            return
        streams = [output for output in cell.outputs if output.output_type == "stream"]
        cell.outputs = [*streams, _create_html_output(markup)]
        if _CARD_CALL.fullmatch(cell.source):
            cell.metadata["transient"] = {"remove_source": True}

    def _run_source(self, source: str) -> object:
        """Run `source`, and return the value of its last statement."""
        value = None
        for statement in ast.parse(source).body:
            if isinstance(statement, ast.Expr):
                code = compile(ast.Expression(statement.value), self.file_name, "eval")
            else:
                code = compile(ast.Module([statement], []), self.file_name, "exec")
            value = eval(code, self.namespace)
        return value

    def _render_widget(self, value: object, source: str, later_cells: list[NotebookNode]) -> str:
        """Return the HTML for an explorer or a card, and "" for any other `value`."""
        task_names = _TASK_NAME.findall(source)
        match value:
            case LiveFigure():
                markup = render_explorer(value, self.site)
                self.first_explorer = self.first_explorer or markup
                return markup
            case Question() if task_names:
                self.questions.append(cards.describe_question(task_names[-1], value))
                for cell in later_cells[: value.question.get("covers", 0)]:
                    cell.metadata.setdefault("veiled_by", []).append(task_names[-1])
                return cards.render_question(task_names[-1], value)
            case Verdict() if task_names:
                return cards.render_exercise(find_task(EXERCISE, task_names[-1]).content)
            case Practice():
                self.skills |= {task.name: task.content.skill for task in value.session.tasks}
                return cards.render_practice(value.session.tasks, self.site)
        return ""


def _get_fold_label(source: str) -> str:
    """Return the label under which the page folds `source`, or "" if it stays visible."""
    if all(isinstance(node, ast.Import | ast.ImportFrom) for node in ast.parse(source).body):
        return "Imports"
    return "Code for this figure" if source.startswith("fig, ") else ""


def _create_html_output(markup: str) -> NotebookNode:
    output: NotebookNode = new_output("display_data", {"text/html": markup})
    return output


def _replace_images(cell: NotebookNode, figures: list[Figure]) -> None:
    """Replace the cell's saved images by `figures`, in order, as SVG that a phone can lay out."""
    for index, output in enumerate(cell.outputs):
        data = output.get("data", {})
        if figures and "image/png" in data:
            description = output.metadata.get("image/png", {}).get("alt", "")
            cell.outputs[index] = _create_html_output(_render_figure(figures.pop(0), description))
        elif figures and "<img" in data.get("text/html", ""):
            document = BeautifulSoup(data["text/html"], "html.parser")
            for image in document.select("img")[:1]:
                markup = _render_figure(figures.pop(0), str(image.get("alt", "")))
                image.replace_with(BeautifulSoup(markup, "html.parser"))
            data["text/html"] = str(document)


def _render_figure(figure: Figure, description: str) -> str:
    elements = render_static_figure(figure)
    geometry = measure_figure(figure, splits_columns=True)
    return render_template("picture", elements=elements, description=description, geometry=geometry)
