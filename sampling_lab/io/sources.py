"""Open a path, an open file, bytes or pasted text as grids."""

import re
from pathlib import Path
from typing import IO

from sampling_lab.io.delimited import parse_delimited
from sampling_lab.io.grid import MAX_BYTES, Grid, check_byte_count
from sampling_lab.io.settings import ReadOptions
from sampling_lab.io.workbook import parse_workbook

type FileSource = str | Path | bytes | bytearray | memoryview | IO[str] | IO[bytes]


def read_content(source: FileSource) -> str | bytes:
    """Return the content of `source`, if it is within the size limit."""
    content: str | bytes
    if isinstance(source, bytes | bytearray | memoryview):
        content = bytes(source)
    elif isinstance(source, str) and is_inline_text(source):
        content = source
    elif isinstance(source, str | Path):
        path = as_path(source)
        if not path.is_file():
            raise FileNotFoundError(f"There is no file at {path.absolute()}. Check the path.")
        check_byte_count(path.stat().st_size)
        content = path.read_bytes()
    elif hasattr(source, "read"):
        content = source.read(MAX_BYTES + 1)
    else:
        raise TypeError(
            f"source should be a path, pasted text or a DataFrame, not a {type(source).__name__}."
        )
    check_byte_count(len(content))
    return content


def parse_grids(content: str | bytes, names: set[str], options: ReadOptions) -> dict[str, Grid]:
    """Return each sheet by name. A text file has one, whose name is empty."""
    text: str | None
    if isinstance(content, str):
        text = content
    elif content.startswith(b"PK\x03\x04"):
        return parse_workbook(content) or {"": Grid([])}
    else:
        from bs4.dammit import UnicodeDammit  # slow to import

        text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or re.search(r"[\x00-\x08]|^%PDF", text[:5_000]):
        raise ValueError("This is not a CSV, TSV or xlsx file. Save it in one of those formats.")
    return {"": parse_delimited(text.lstrip("\ufeff").rstrip("\x1a"), names, options)}


def is_inline_text(source: str) -> bool:
    """Whether `source` is data (several lines, or a list of numbers) and not a path."""
    return bool(re.search(r"[\r\n]|^[-+\d.]+(\s*[,;\t]\s*[-+\d.]+){2,}$", source.strip()))


def as_path(source: str | Path) -> Path:
    """Convert a pasted path, which Windows puts in quotation marks."""
    return Path(str(source).strip().strip('"')).expanduser()
