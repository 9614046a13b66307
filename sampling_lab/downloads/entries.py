"""List the files in a directory or a zip, including those inside nested zips."""

import json
import re
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import BadZipFile, ZipFile

from sampling_lab import store
from sampling_lab.resources import BACKUP_INFIX

MAX_FILE_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 5_000_000_000  # of all nested zips together
MAX_ZIP_DEPTH = 4

_HIDDEN_PATTERN = re.compile(r"(^|/)(\.[^./]|__MACOSX/|(Thumbs\.db|desktop\.ini)$)")
# A browser may append .json or .txt, and a course system a counter before that.
_NOTEBOOK_PATTERN = re.compile(r"\.ipynb([^/]*\.(json|txt))?$", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """One file. In `path`, a nested zip appears as a directory."""

    path: str
    open_file: Callable[[], IO[bytes]]
    error: str = ""  # why it cannot be read, if that is already known

    @property
    def is_notebook(self) -> bool:
        """Whether the file is a notebook, or an unreadable zip that may contain one."""
        return bool(self.error or _NOTEBOOK_PATTERN.search(self.path))

    def read_bytes(self) -> bytes:
        """Return the content, or raise ValueError with the reason."""
        if self.error:
            raise ValueError(self.error)
        try:
            with self.open_file() as file:
                content = file.read(MAX_FILE_BYTES + 1)
        except Exception as error:  # a damaged zip member can raise almost any type
            raise ValueError(getattr(error, "strerror", "") or "it is damaged or locked") from None
        if len(content) > MAX_FILE_BYTES:
            raise ValueError(f"it is over {MAX_FILE_BYTES // 10**6} MB")
        return content

    def read_records(self) -> list[store.Record]:
        """Return the notebook's saved records, or raise ValueError with the reason."""
        content = self.read_bytes()
        try:
            return store.extract_records(json.loads(content))
        except ValueError, TypeError, KeyError, AttributeError, RecursionError:
            raise ValueError("it is damaged or not a notebook") from None


class EntryLister:
    """Lists entries, which can be read until `stack` closes."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack, self._unpacked_bytes = stack, 0
        self._temporary_directory = Path(stack.enter_context(TemporaryDirectory()))

    def list_entries(self, source: Path, excluded_directory: Path) -> list[Entry]:
        if not source.exists():
            raise FileNotFoundError(f"There is no directory or zip called {source}.")
        if source.is_dir():
            entries = _list_directory(source, excluded_directory)
        else:
            try:
                entries = _list_zip(self._stack.enter_context(_open_zip(source)))
            except BadZipFile:
                raise ValueError(f"{source} is neither a directory nor a whole zip file.") from None
        expanded = (inner for entry in entries for inner in self._expand_zip(entry, depth=1))
        return sorted(expanded, key=lambda entry: entry.path)

    def _expand_zip(self, entry: Entry, depth: int) -> list[Entry]:
        """Replace a zip with copies of its members, so that it need not stay open."""
        if not entry.path.lower().endswith(".zip"):
            return [entry]
        if depth > MAX_ZIP_DEPTH:
            return [Entry(entry.path, entry.open_file, f"it is inside {MAX_ZIP_DEPTH} other zips")]
        try:
            with _open_zip(self._copy_to_disk(entry)) as archive:
                members = [
                    self._unpack_member(member) for member in _list_zip(archive, f"{entry.path}/")
                ]
        except Exception:  # a damaged zip can raise almost any type
            if self._unpacked_bytes > MAX_UNPACKED_BYTES:
                raise ValueError(
                    f"At {entry.path}, the nested zips pass the limit of "
                    f"{MAX_UNPACKED_BYTES / 1e9:g} GB unpacked. Unpack or remove the largest."
                ) from None
            return [Entry(entry.path, entry.open_file, "it is damaged, locked or not a zip")]
        expanded = [inner for member in members for inner in self._expand_zip(member, depth + 1)]
        return expanded or [Entry(entry.path, entry.open_file, "it is empty")]

    def _unpack_member(self, member: Entry) -> Entry:
        return Entry(member.path, partial(_open_binary, self._copy_to_disk(member)))

    def _copy_to_disk(self, entry: Entry) -> Path:
        path = self._temporary_directory / uuid.uuid4().hex
        with entry.open_file() as source, path.open("wb") as target:
            while chunk := source.read(2**20):
                self._unpacked_bytes += target.write(chunk)
                if self._unpacked_bytes > MAX_UNPACKED_BYTES:
                    raise OverflowError
        return path


def _open_binary(path: Path) -> IO[bytes]:
    return path.open("rb")


def _open_zip(path: Path) -> ZipFile:
    """macOS writes names in UTF-8 without setting the flag for it."""
    try:
        return ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return ZipFile(path)


def _list_zip(archive: ZipFile, prefix: str = "") -> Iterator[Entry]:
    for member in archive.infolist():
        path = member.filename.replace("\\", "/").removeprefix("./")  # some Windows tools write \
        if not path.endswith("/") and not _is_hidden(path):
            yield Entry(prefix + path, partial(archive.open, member))


def _list_directory(root: Path, excluded_directory: Path) -> Iterator[Entry]:
    def raise_error(error: OSError) -> None:
        raise error

    excluded_directory = excluded_directory.resolve()
    for directory, children, names in root.walk(on_error=raise_error, follow_symlinks=True):
        children[:] = [x for x in children if (directory / x).resolve() != excluded_directory]
        for name in names:
            # Unpacking a Windows zip on another system can leave backslashes in the names.
            path = (directory / name).relative_to(root).as_posix().replace("\\", "/")
            if not _is_hidden(path):
                yield Entry(path, partial(_open_binary, directory / name))


def _is_hidden(path: str) -> bool:
    return bool(_HIDDEN_PATTERN.search(path)) or BACKUP_INFIX in path
