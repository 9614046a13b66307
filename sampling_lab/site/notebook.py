"""Read a notebook, and convert its cells to HTML."""

import re
from pathlib import Path

import jinja2
import nbformat
from jinja2.runtime import Context
from nbconvert import HTMLExporter
from nbformat import NotebookNode

from sampling_lab.site.markup import render_markdown
from sampling_lab.widgets.persistent import RUN_CELLS_MESSAGE, WIDGET_MIME_TYPE

STATIC_NOTICE = 'This is only a picture. To use it, <a href="index.html#run">run the lesson</a>.'
_PROGRESS_CODE = re.compile(r"^(from helpers import progress|progress\(\))$", re.M)
_NAVIGATION_LINE = re.compile(r"^((Previous|Next): \[[^]]*\]\([\w-]+\.ipynb\)( · )?)+$", re.M)


class CellExporter(HTMLExporter):
    @jinja2.pass_context
    def markdown2html(self, context: Context, source: str) -> str:
        attachments = context.get("cell", {}).get("attachments", {})
        return render_markdown(source, attachments, allows_html=True)


def read_notebook(path: Path) -> NotebookNode:
    """Return the notebook without what works only in JupyterLab: widgets and `progress()`."""
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _NAVIGATION_LINE.sub("", cell.source)
        elif cell.cell_type == "code":
            if re.search(r"^progress\(\)\s*\Z", cell.source, re.M):
                cell.source, cell.outputs = _PROGRESS_CODE.sub("", cell.source).strip(), []
            for output in cell.outputs:
                _remove_widget(output.get("data", {}))
            cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
    return notebook


def _remove_widget(data: dict[str, str]) -> None:
    data.pop(WIDGET_MIME_TYPE, None)
    if RUN_CELLS_MESSAGE in (snapshot := data.get("text/html", "")):
        notice = STATIC_NOTICE if "<img" in snapshot else ""
        data["text/html"] = snapshot.replace(RUN_CELLS_MESSAGE, notice)


def render_cells(notebook: NotebookNode) -> str:
    """Return one `.cell` element for each cell that has a source or an output."""
    exporter = CellExporter(  # type: ignore[no-untyped-call]
        template_name="basic",
        template_file="cells.html.j2",
        extra_template_paths=[str(Path(__file__).with_name("templates"))],
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    return exporter.from_notebook_node(notebook)[0]
