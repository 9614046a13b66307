"""The form's data sources, each with the Python expression that refers to it."""

import base64
import io
import itertools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NotRequired, Self, TypedDict, cast

import pandas as pd

from helpers.validation import as_sample
from sampling_lab import store
from sampling_lab.explorers.data_form.counts import (
    Counts,
    create_count_table,
    is_value_counts,
    parse_counts,
)
from sampling_lab.files import write_file_atomically
from sampling_lab.io import ReadOptions
from sampling_lab.io.reading import TableSource
from sampling_lab.io.sources import as_path, is_inline_text, read_content
from sampling_lab.resources import load

type Data = TableSource | Counts | Iterable[object] | None

UPLOAD_DIRECTORY = "uploads"
MAX_EMBEDDED_BYTES = 100_000
_SET_TABLE = "First set my_table to the data that you passed to your_data."


class Origin(TypedDict):
    """How to load a source again after a restart. It is stored as JSON."""

    kind: str  # "upload", "path" or "counts"
    name: str  # a file name, a path, or the typed counts
    base64: NotRequired[str]  # the content of a small upload


@dataclass(frozen=True, eq=False)
class Source:
    """A table's content together with its read options, so that they cannot reach another."""

    content: str | bytes | pd.DataFrame | pd.Series
    expression: str = "my_table"
    instruction: str = _SET_TABLE  # what the user must do before `expression` is valid
    path: Path | None = None
    is_bundled: bool = False
    has_counts: bool = False
    origin: Origin | None = None  # None for the argument of `your_data`
    options: ReadOptions = field(default_factory=ReadOptions)

    def with_options(self, options: ReadOptions) -> Self:
        """Add `options`. Choosing a sheet discards those that were set for the previous one."""
        return replace(self, options=options if "sheet" in options else self.options | options)


def convert_argument(data: Data, column: str | None) -> Source:
    """Convert the first argument of `your_data`."""
    if data is None:
        return Source(load("penguins"), "load('penguins')", "", is_bundled=True)
    if isinstance(data, Mapping) and any(map(_is_column, data.values())):
        frame = pd.DataFrame({name: pd.Series(values) for name, values in data.items()})
        expression = "pd.DataFrame({name: pd.Series(values) for name, values in my_table.items()})"
        return Source(frame, expression)
    if isinstance(data, Mapping) or (column is None and is_value_counts(data)):
        return _create_count_source(cast("Counts", data))
    if isinstance(data, Path) or (isinstance(data, str) and not is_inline_text(data)):
        return _open_path(as_path(data))
    if isinstance(data, pd.DataFrame | pd.Series):
        return Source(data)
    if isinstance(data, str | bytes | io.IOBase):
        return Source(read_content(cast("str", data)))
    values = list(data) if isinstance(data, Iterable) else data
    has_text = isinstance(values, list) and any(isinstance(value, str) for value in values)
    series = pd.Series(values if has_text else as_sample(values), name="value")
    return Source(series, "pd.Series(my_values, name='value')", "First set my_values to your list.")


def convert_message(kind: str, name: str, content: bytes) -> Source:
    """Convert typed counts, a path, pasted text or an upload from the browser."""
    if kind in ("counts", "path"):
        return load_origin({"kind": kind, "name": content.decode()})
    file_name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name).strip(". ") or "pasted.txt"
    return Source(content, origin={"kind": "upload", "name": file_name})


def load_origin(origin: Origin) -> Source:
    if origin["kind"] == "counts":
        source = _create_count_source(parse_counts(origin["name"]))
    elif origin["kind"] == "path":
        source = _open_path(as_path(origin["name"]))
    elif "base64" in origin:
        source = Source(base64.b64decode(origin["base64"]))
    else:
        source = Source(read_content(_get_upload_directory() / origin["name"]))
    return replace(source, origin=origin)


def save_upload(source: Source) -> Source:
    """Write an upload beside the notebook, so that code can read it. No file is overwritten."""
    content, origin = source.content, source.origin
    if source.path or not origin or origin["kind"] != "upload" or not isinstance(content, bytes):
        return source
    first = path = _get_upload_directory() / origin["name"]
    instruction = ""
    try:
        for number in itertools.count(2):
            if not path.exists():
                path.parent.mkdir(exist_ok=True)
                write_file_atomically(path, content)
            if path.is_file() and path.read_bytes() == content:
                break
            path = first.with_stem(f"{first.stem}-{number}")
    except OSError:
        instruction = "The upload could not be saved. First put a copy of it at this path."
    origin = {"kind": "upload", "name": path.name}
    if len(content) <= MAX_EMBEDDED_BYTES or instruction:
        origin["base64"] = base64.b64encode(content).decode()
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    expression = repr(path.as_posix())
    return replace(source, expression=expression, instruction=instruction, path=path, origin=origin)


def _is_column(values: object) -> bool:
    return isinstance(values, Iterable) and not isinstance(values, str | Mapping)


def _get_upload_directory() -> Path:
    return store.get_notebook_path().with_name(UPLOAD_DIRECTORY)


def _open_path(path: Path) -> Source:
    return Source(read_content(path), repr(path.as_posix()), "", path)


def _create_count_source(counts: Counts) -> Source:
    frame = create_count_table(counts)
    expression = f"pd.DataFrame({frame.to_dict('list')!r})"
    # Every label of a count is literal, even "NA" or one that differs from another in case.
    options: ReadOptions = {"missing": [], "case_sensitive": True}
    return Source(frame, expression, "", has_counts=True, options=options)
