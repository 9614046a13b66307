"""Run lessons from top to bottom and store their outputs: python -m tests.refresh [NOTEBOOK ...]"""

import os
import re
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from sampling_lab.exercises.content import get_questions
from sampling_lab.widgets.persistent import BLANK_FIRST_LINE, WIDGET_MIME_TYPE

LABEL_MIME_TYPES = ("text/html", "image/svg+xml", "text/markdown", "text/plain")


def drop_widgets(notebook):
    """Keep only each widget's snapshot, because the widget itself needs its kernel."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [x for x in cell.outputs if WIDGET_MIME_TYPE not in x.get("data", {})]


def find_covered_cells(cells):
    """The code cells whose outputs would reveal the answer to a prediction."""
    for index, cell in enumerate(cells):
        for name in re.findall(r'^predict\("(\w+)"', cell.source):
            later = cells[index + 1 : index + 1 + get_questions()[name].get("covers", 0)]
            yield from (c for c in later if c.cell_type == "code" and "predict(" not in c.source)


def get_collapsed_label(cell):
    """The text that JupyterLab displays for the collapsed outputs of `cell`."""
    output = cell.outputs[0]
    data = output.get("data", {"text/plain": output.get("text", "")})
    text = next((data[mime_type] for mime_type in LABEL_MIME_TYPES if mime_type in data), "")
    return next(filter(None, text.split("\n")), "")


def collapse_covered_outputs(notebook):
    """Collapse them until their cells are run, as veil.js does in a saved notebook."""
    for cell in notebook.cells:
        cell.metadata.pop("jupyter", None)
    for cell in find_covered_cells(notebook.cells):
        cell.metadata["jupyter"] = {"outputs_hidden": True}
        if cell.outputs and get_collapsed_label(cell).strip():
            blank_output = nbformat.v4.new_output("display_data", {"text/html": BLANK_FIRST_LINE})
            cell.outputs.insert(0, blank_output)


def refresh(path):
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook, store_widget_state=False, record_timing=False, coalesce_streams=True
    )
    with tempfile.TemporaryDirectory() as empty_store:  # excludes the developer's own answers
        client.execute(env={**os.environ, "SAMPLING_LAB_WORK": empty_store})
    drop_widgets(notebook)
    collapse_covered_outputs(notebook)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"
    for path in sys.argv[1:] or sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb")):
        start = time.perf_counter()
        refresh(path)
        print(f"{Path(path).name}: {time.perf_counter() - start:.1f} s")
