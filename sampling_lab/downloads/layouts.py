"""Decide whose each file is, from its path alone. A notebook's content never decides."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence

from sampling_lab.downloads.course_systems import FINDERS, Owners
from sampling_lab.downloads.course_systems import Student as Student
from sampling_lab.downloads.entries import Entry
from sampling_lab.resources import list_lessons

STUDENT_RULES = {
    "directories": "each top-level directory, zip or file is one student",
    "parents": "each directory that directly contains notebooks is one student",
    "files": "each notebook is one student",
}


def find_owners(entries: Sequence[Entry], root_name: str, rule: str | None) -> Owners:
    """Return the owners of each path that has any. `rule` is a key of `STUDENT_RULES`."""
    owners: Owners = {}
    for find in [] if rule else FINDERS:
        owners |= find([entry for entry in entries if entry.path not in owners])
    notebooks = [entry.path for entry in entries if entry.is_notebook]
    if not notebooks or any(path in owners for path in notebooks):
        return owners
    root = posixpath.commonpath([posixpath.dirname(path) for path in notebooks])
    prefix, root_name = f"{root}/" if root else "", posixpath.basename(root) or root_name
    rule = rule or _choose_rule([path.removeprefix(prefix) for path in notebooks])
    owners = {}
    for entry in entries:
        path = entry.path.removeprefix(prefix)
        is_in_directory = rule == "directories" and "/" in path and entry.path.startswith(prefix)
        if rule == "files" and entry.is_notebook:
            owners[entry.path] = [Student(path, "", "file")]
        elif rule == "parents" and entry.is_notebook:
            owners[entry.path] = [Student(posixpath.dirname(path) or root_name, "", "directory")]
        elif is_in_directory or entry.is_notebook:
            owners[entry.path] = [Student(path.partition("/")[0], "", "directory")]
    return owners


def _choose_rule(paths: Sequence[str]) -> str:
    """Return the only rule that fits the notebooks at `paths`, or raise ValueError."""
    loose_paths = [path for path in paths if "/" not in path and not path.lower().endswith(".zip")]
    nested_paths = [path for path in paths if "/" in path]
    if not nested_paths:
        lesson_names = {lesson.name for lesson in list_lessons()}
        return "parents" if lesson_names.issuperset(paths) else "files"
    if loose_paths:
        _raise_ambiguous(f"{loose_paths[0]} is a loose file, but {nested_paths[0]} is not")
    children: dict[str, set[str]] = defaultdict(set)  # "" stands for a notebook
    for directory, *rest in (path.split("/") for path in nested_paths):
        children[directory].add(rest[0] if len(rest) > 1 else "")
    for directory, names in children.items():
        if len(names) > 1 and "" not in names:
            _raise_ambiguous(f"{directory} could be one student, or a group of {len(names)}")
    return "directories"


def _raise_ambiguous(problem: str) -> None:
    choices = "".join(f"\n  --students {rule}: {text}" for rule, text in STUDENT_RULES.items())
    raise ValueError(f"Students cannot be told apart: {problem}. Choose a rule:{choices}")
