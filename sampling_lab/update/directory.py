"""Add the course's files to a student's directory, and update those that are out of date."""

import json
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from sampling_lab.files import compute_checksum, write_file_atomically
from sampling_lab.resources import BACKUP_INFIX, COURSE_DIRECTORY, list_lessons
from sampling_lab.update.merge import create_copy, merge_copy
from sampling_lab.update.notebook import InvalidNotebookError

# The installed package reads these from the course itself, so they are not handed out.
PACKAGE_DIRECTORIES = {"practice", "problems", "steps", "templates"}
# The checksum of each data file as it was handed out, to tell a student's edit from a correction.
MANIFEST_NAME = ".sampling-lab-files.json"
MANIFEST_VERSION = 1
NEWER_VERSION = "has a newer version"


@dataclass
class UpdateResult:
    stale_count: int = 0
    errors: list[str] = field(default_factory=list)


def copy_lessons(directory: Path) -> None:
    """Add the lessons, and the data files beside them, that `directory` lacks."""
    directory.mkdir(parents=True, exist_ok=True)
    for lesson_path in list_lessons(COURSE_DIRECTORY):
        if not (directory / lesson_path.name).exists():
            write_file_atomically(directory / lesson_path.name, create_copy(lesson_path))
    for name in _list_data_files():
        if _copy_if_missing(COURSE_DIRECTORY / name, directory / name):
            _record_data_file(directory, name)


def copy_templates(directory: Path) -> None:
    """Add the templates that `directory` lacks, and print the outcome for each."""
    template_directory = COURSE_DIRECTORY / "templates"
    for name in _list_files(template_directory):
        is_copied = _copy_if_missing(template_directory / name, directory / name)
        print("Wrote" if is_copied else "Kept your own", directory / name)


def update_directory(directory: Path, dry_run: bool) -> UpdateResult:
    """Print the name of each stale file in `directory`, and update it unless `dry_run` is set."""
    result = UpdateResult()
    lesson_names = [Path(path.name) for path in list_lessons(COURSE_DIRECTORY)]
    for name in [*lesson_names, *_list_data_files()]:
        try:
            old_content = (directory / name).read_bytes()
            if name in lesson_names:
                new_content, reason = _prepare_lesson(old_content, name)
            else:
                new_content, reason = _prepare_data_file(directory, name), NEWER_VERSION
            if new_content not in (None, old_content):
                result.stale_count += 1
                print(f"{name} {reason}.")
            if dry_run or new_content is None:
                continue
            if new_content != old_content:
                backup_path = replace_with_backup(directory / name, old_content, new_content)
                print(f"  It is updated. Your old file is {backup_path.name}")
            if name not in lesson_names:
                _record_data_file(directory, name)
        except (OSError, ValueError) as error:
            result.errors.append(f"{name} cannot be updated, and was left as it is: {error}.")
    return result


def replace_with_backup(path: Path, old_content: bytes, new_content: bytes) -> Path:
    """Save `old_content` beside `path` under an unused name, and then write `new_content`."""
    for number in count(1):
        backup_path = path.with_stem(f"{path.stem}{BACKUP_INFIX}{number}")
        if not backup_path.exists():
            write_file_atomically(backup_path, old_content)
            with suppress(OSError):  # some file systems have no modes
                shutil.copymode(path, backup_path)
            break
        if backup_path.is_file() and backup_path.read_bytes() == old_content:
            break  # an interrupted update wrote it
    if path.read_bytes() != old_content:
        raise ValueError("it was saved during the update. Close it, and try again")
    write_file_atomically(path, new_content)
    return backup_path


def _prepare_lesson(content: bytes, name: Path) -> tuple[bytes | None, str]:
    """Return the lesson's new content, or None if it is current, and the reason for it."""
    try:
        return merge_copy(content, COURSE_DIRECTORY / name), NEWER_VERSION
    except InvalidNotebookError as error:
        return create_copy(COURSE_DIRECTORY / name), f"needs a fresh copy: {error}"


def _prepare_data_file(directory: Path, name: Path) -> bytes | None:
    """Return the course's data file, or None if that version has already been handed out."""
    content = (COURSE_DIRECTORY / name).read_bytes()
    is_handed_out = _read_manifest(directory).get(name.as_posix()) == compute_checksum(content)
    return None if is_handed_out else content


def _record_data_file(directory: Path, name: Path) -> None:
    checksum = compute_checksum((COURSE_DIRECTORY / name).read_bytes())
    checksums = _read_manifest(directory) | {name.as_posix(): checksum}
    manifest = {"version": MANIFEST_VERSION, "checksums": checksums}
    write_file_atomically(directory / MANIFEST_NAME, json.dumps(manifest, indent=1).encode())


def _read_manifest(directory: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        manifest = json.loads((directory / MANIFEST_NAME).read_bytes())
        if manifest["version"] == MANIFEST_VERSION:
            return dict(manifest["checksums"])
    return {}


def _list_data_files() -> list[Path]:
    return [
        name
        for name in _list_files(COURSE_DIRECTORY)
        if name.parts[0] not in PACKAGE_DIRECTORIES and name.suffix != ".ipynb"
    ]


def _list_files(directory: Path) -> list[Path]:
    """Return the relative paths of the files under `directory`, except hidden files and caches."""
    names = (path.relative_to(directory) for path in directory.rglob("*") if path.is_file())
    return sorted(name for name in names if not any(p.startswith((".", "__")) for p in name.parts))


def _copy_if_missing(source: Path, destination: Path) -> bool:
    if destination.exists():
        return False
    destination.parent.mkdir(parents=True, exist_ok=True)
    write_file_atomically(destination, source.read_bytes())
    return True
