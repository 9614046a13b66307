"""Store answers and drawings: one JSON file for each record, in a directory beside the notebook.

Each record is also saved in the metadata of its notebook output, and the later copy wins. A
notebook therefore keeps its records when it is moved, or when its directory is read-only.
"""

import json
import os
import re
import time
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeIs
from urllib.parse import quote

from IPython.core.getipython import get_ipython

from sampling_lab.files import write_file_atomically

# A JSON object. The keys beyond IDENTITY_KEYS and "time" depend on the record's kind.
type Record = dict[str, Any]

VERSION = 1
METADATA_KEY = "sampling_lab"  # the key of the record in an output's metadata
IDENTITY_KEYS = ("version", "kind", "name", "lesson")
_unsaved_records: dict[Path, Record] = {}  # records whose files could not be written


def get_notebook_path() -> Path:
    """Return the path of the running notebook, as far as the kernel can determine it."""
    shell = get_ipython()
    directory = Path(shell.starting_dir) if shell else Path.cwd()
    return directory / Path(os.environ.get("JPY_SESSION_NAME") or "notebook.ipynb").name


def is_running_in_vs_code() -> bool:
    """Return whether VS Code is the frontend. It does not save outputs that a widget updates."""
    shell = get_ipython()
    return shell is not None and "__vsc_ipynb_file__" in shell.user_ns


def get_lesson_id(file_name: str) -> str:
    """Return '03' for the files of lesson 03, and the stem of any other `file_name`."""
    match = re.match(r"(?:lesson_)?(\d\d)[_.]", file_name)
    return match[1] if match else Path(file_name).stem


def load_record(kind: str, name: str, lesson: str) -> Record:
    """Return the latest record with this `kind` and `name`, or a blank record."""
    blank = {"version": VERSION, "kind": kind, "name": name, "lesson": lesson}
    path = _get_record_path(blank)
    copies = [_unsaved_records.get(path), _read_record(path), *_read_notebook(get_notebook_path())]
    matches = [copy for copy in copies if copy and (copy["kind"], copy["name"]) == (kind, name)]
    return max([blank, *matches], key=lambda record: record.get("time", 0))


def list_records(kind: str | None = None) -> list[Record]:
    """Return the latest copy of every stored record of `kind`, or of all kinds, sorted by name."""
    directory = _get_store_directory()
    copies = [
        *filter(None, map(_read_record, directory.glob("*.json"))),
        *(record for path, record in _unsaved_records.items() if path.parent == directory),
        *_read_notebook(get_notebook_path()),
    ]
    copies.sort(key=lambda record: (record["name"], record["time"]))
    latest = {(record["kind"], record["name"]): record for record in copies}
    return [record for record in latest.values() if kind in (None, record["kind"])]


def save_record(record: Record, **changes: object) -> Record:
    """Apply `changes` to a copy of `record`, save the copy atomically, and return it."""
    record = {**record, **changes, "time": max(time.time(), record.get("time", 0) + 0.001)}
    path = _get_record_path(record)
    _unsaved_records[path] = record
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and _read_record(path) is None:  # corrupt, or from a later version
            path.rename(path.with_suffix(f".{uuid.uuid4().hex[:8]}.unread"))
        write_file_atomically(path, json.dumps(record).encode())
        del _unsaved_records[path]
    return record


def is_saved(record: Record) -> bool:
    return _get_record_path(record) not in _unsaved_records


def clear_lesson(lesson: str) -> list[Record]:
    """Blank every record of `lesson`. Return the previous records, for `restore_records`."""
    records = [r for r in list_records() if r["lesson"] == lesson and not _is_blank(r)]
    for record in records:
        save_record({key: record[key] for key in (*IDENTITY_KEYS, "time")})
    return records


def restore_records(records: Iterable[Record]) -> None:
    """Undo `clear_lesson`. A record that has been given new content since then is kept."""
    for record in records:
        current = load_record(record["kind"], record["name"], record["lesson"])
        if _is_blank(current):
            save_record(record | current)


def extract_records(notebook: Mapping[str, Any]) -> list[Record]:
    """Return the records in the outputs of `notebook`, which is parsed JSON."""
    outputs = [output for cell in notebook["cells"] for output in cell.get("outputs", [])]
    candidates = [output.get("metadata", {}).get(METADATA_KEY) for output in outputs]
    return list(filter(_is_record, candidates))


def _get_store_directory() -> Path:
    default = get_notebook_path().with_name(".sampling-lab")
    return Path(os.environ.get("SAMPLING_LAB_WORK") or default)


def _get_record_path(record: Record) -> Path:
    file_name = quote(f"{record['kind']}-{record['name']}", safe="") + ".json"
    return _get_store_directory() / file_name


def _is_blank(record: Record) -> bool:
    return record.keys() <= {*IDENTITY_KEYS, "time"}


def _is_record(value: object) -> TypeIs[Record]:
    return (
        isinstance(value, dict)
        and value.get("version") == VERSION
        and all(isinstance(value.get(key), str) for key in ("kind", "name", "lesson"))
        and isinstance(value.get("time", 0), int | float)
    )


def _read_record(path: Path) -> Record | None:
    with suppress(OSError, ValueError):
        record = json.loads(path.read_bytes())
        if _is_record(record) and "time" in record:
            return record
    return None


@cache
def _read_notebook(path: Path) -> list[Record]:
    """Cached, because running the cells later removes their old outputs from the file."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        records = extract_records(json.loads(path.read_bytes()))
        return [record for record in records if "time" in record]
    return []
