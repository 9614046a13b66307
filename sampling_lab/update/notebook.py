"""Parse and serialize notebooks as plain JSON. nbformat would assign random ids to cells."""

import json
import uuid
from typing import NotRequired, TypedDict

from sampling_lab.files import compute_checksum
from sampling_lab.store import extract_records

type Cells = dict[str, Cell]  # by id, in notebook order


class Cell(TypedDict):
    """The keys that the merge uses. Any others are preserved."""

    cell_type: str
    id: NotRequired[str]
    metadata: dict[str, object]
    source: str | list[str]
    execution_count: NotRequired[int | None]
    outputs: NotRequired[list[object]]


class Notebook(TypedDict):
    cells: list[Cell]
    metadata: dict[str, object]
    nbformat_minor: NotRequired[int]


class InvalidNotebookError(ValueError):
    """The file is corrupt or truncated, or is not a copy of the lesson."""


def parse_notebook(content: bytes) -> Notebook:
    try:
        notebook: Notebook = json.loads(content)
        notebook["metadata"] = dict(notebook.get("metadata", {}))
        for cell in notebook["cells"]:
            cell["metadata"] = dict(cell.get("metadata", {}))
            hash_source(cell)
        extract_records(notebook)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InvalidNotebookError("it is damaged, or was only partly copied") from error
    return notebook


def serialize_notebook(notebook: Notebook) -> bytes:
    minor_version = max(5, notebook.get("nbformat_minor", 0))  # 4.5 introduced cell ids
    text = json.dumps(notebook | {"nbformat_minor": minor_version}, indent=1, ensure_ascii=False)
    return f"{text}\n".encode(errors="backslashreplace")


def index_cells(cells: list[Cell], known_hashes: dict[str, str]) -> Cells:
    """Index `cells` by id. Pasting a cell loses its id, so recover it from `known_hashes`."""
    present_ids = {cell.get("id") for cell in cells}
    unmatched = {key: digest for key, digest in known_hashes.items() if key not in present_ids}
    indexed: Cells = {}
    for cell in cells:
        cell_id, digest = cell.get("id", ""), hash_source(cell)
        if cell_id not in known_hashes or cell_id in indexed:
            cell_id = next(
                (key for key in unmatched if unmatched[key] == digest), cell_id or digest
            )
            unmatched.pop(cell_id, None)
        while cell_id in indexed:
            cell_id += "-2"
        indexed[cell_id] = cell | {"id": cell_id}
    return indexed


def get_source(cell: Cell) -> str:
    return "".join(cell["source"])


def hash_source(cell: Cell) -> str:
    text = json.dumps([cell["cell_type"], get_source(cell).strip()])
    return compute_checksum(text.encode())[:12]


def make_cell(cell_type: str, source: str) -> Cell:
    cell = Cell(cell_type=cell_type, id=generate_cell_id(), metadata={}, source=source)
    return {**cell, "execution_count": None, "outputs": []} if cell_type == "code" else cell


def generate_cell_id() -> str:
    return uuid.uuid4().hex[:12]
