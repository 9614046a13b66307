"""Write files atomically, and detect a generated file that its user has since edited."""

import hashlib
import os
import re
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

USER_FILE_MESSAGE = "is your own file, or has been edited. Move it, or choose another directory."


def write_file_atomically(path: Path, content: bytes) -> None:
    """Write `content` so that an interruption leaves either the old file or the new one.

    An existing file keeps its mode, and a symbolic link at `path` is followed.
    """
    target_path = path.resolve()
    temporary_path = target_path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with temporary_path.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # the file is new, or its file system has no modes
            shutil.copymode(target_path, temporary_path)
        try:
            temporary_path.replace(target_path)
        except PermissionError as error:
            raise PermissionError(
                f"{path} is open in another program, or is read-only. Close it, and try again"
            ) from error
    finally:
        with suppress(OSError):
            temporary_path.unlink()


def compute_checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def check_signature(path: Path, prefix: bytes) -> str:
    """Return the signature of the generated page at `path`, or "" if there is no such file.

    A generated page ends with a comment: `prefix`, then the checksum of the preceding bytes.
    Raises FileExistsError if the checksum does not match.
    """
    if not path.exists():
        return ""
    page, _, trailer = path.read_bytes().rpartition(prefix)
    signature = trailer.decode(errors="replace")
    if not re.fullmatch(compute_checksum(page)[:16] + r"[0-9a-f ]* -->\n", signature):
        raise FileExistsError(f"{path} {USER_FILE_MESSAGE}")
    return signature
