"""The stamp in a copy's metadata: hashes of the lesson that it was copied from.

The stamp is the base of the three-way merge. It distinguishes a student's edit from a later
correction to the lesson.
"""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sampling_lab.files import compute_checksum
from sampling_lab.update.notebook import Cell, Cells, Notebook, hash_source

STAMP_KEY = "sampling_lab_copy"
VERSION = 1
# By file name: "unstamped" has the stamps for copies from the first release, which wrote none, and
# "metadata" has the metadata hashes for the release whose stamps covered only the sources.
RELEASED_STAMPS_PATH = Path(__file__).with_name("released_stamps.json")
# JupyterLab adds these defaults to a cell when its property inspector is opened.
DEFAULT_METADATA = {"slideshow": {"slide_type": ""}, "tags": [], "editable": True}


@dataclass(frozen=True)
class Stamp:
    source_hashes: dict[str, str]  # by cell id, in notebook order
    metadata_hashes: dict[str, dict[str, str]]  # by cell id, then by metadata key

    @classmethod
    def from_cells(cls, cells: Cells) -> Self:
        return cls(
            {cell_id: hash_source(cell) for cell_id, cell in cells.items()},
            {cell_id: hash_metadata(cell) for cell_id, cell in cells.items()},
        )

    @classmethod
    def from_notebook(cls, notebook: Notebook, file_name: str) -> Self:
        released = json.loads(RELEASED_STAMPS_PATH.read_bytes())
        default = released["unstamped"].get(file_name, {"version": VERSION})
        stored = notebook["metadata"].get(STAMP_KEY, default)
        if not isinstance(stored, dict) or stored.get("version") != VERSION:
            raise ValueError("it was made by a later version of Sampling Lab")
        source_hashes = dict(re.findall(r"(\S+):(\w+)", str(stored.get("cells"))))
        metadata_hashes: dict[str, dict[str, str]] = {cell_id: {} for cell_id in source_hashes}
        groups = stored.get("metadata", released["metadata"].get(file_name))
        for entry, cell_ids in groups.items() if isinstance(groups, dict) else ():
            key, _, digest = entry.rpartition(":")
            for cell_id in metadata_hashes.keys() & str(cell_ids).split():
                metadata_hashes[cell_id][key] = digest
        return cls(source_hashes, metadata_hashes)

    def to_json(self) -> dict[str, object]:
        groups = defaultdict(list)
        for cell_id, hashes in self.metadata_hashes.items():
            for key, digest in hashes.items():
                groups[f"{key}:{digest}"].append(cell_id)
        return {
            "version": VERSION,
            # One string, because Jupyter sorts the keys of a mapping and the order matters.
            "cells": " ".join(f"{key}:{digest}" for key, digest in self.source_hashes.items()),
            "metadata": {entry: " ".join(cell_ids) for entry, cell_ids in groups.items()},
        }


def hash_metadata(cell: Cell) -> dict[str, str]:
    """Return the hash of each value in the cell's metadata that is not a default."""
    return {
        key: compute_checksum(json.dumps(value, sort_keys=True).encode())[:8]
        for key, value in cell["metadata"].items()
        if (key, value) not in DEFAULT_METADATA.items()
    }
