"""Three-way merge, by cell id, of a student's copy (`local`) with the lesson (`upstream`)."""

import re
from difflib import SequenceMatcher
from pathlib import Path

from sampling_lab.store import extract_records
from sampling_lab.update.definitions import restore_definitions
from sampling_lab.update.notebook import (
    Cell,
    Cells,
    InvalidNotebookError,
    Notebook,
    generate_cell_id,
    get_source,
    hash_source,
    index_cells,
    make_cell,
    parse_notebook,
    serialize_notebook,
)
from sampling_lab.update.stamp import STAMP_KEY, Stamp, hash_metadata

CONFLICT_NOTE = "*Updated: your version is above, and the lesson's new version is below.*"
EXERCISE_NOTE = "*Updated: your answer above still counts. The lesson's cell now starts like this.*"


def create_copy(lesson_path: Path) -> bytes:
    """Return a stamped copy of the lesson."""
    lesson = _read_lesson(lesson_path)
    cells = index_cells(lesson["cells"], {})
    return _serialize_copy(lesson, list(cells.values()), Stamp.from_cells(cells))


def merge_copy(content: bytes, lesson_path: Path) -> bytes | None:
    """Return the copy in `content` with the lesson's corrections, or None if it has them all."""
    notebook, lesson = parse_notebook(content), _read_lesson(lesson_path)
    upstream = index_cells(lesson["cells"], {})
    base, latest = Stamp.from_notebook(notebook, lesson_path.name), Stamp.from_cells(upstream)
    if base == latest and list(base.source_hashes) == list(upstream):
        return None
    known_hashes = latest.source_hashes | base.source_hashes
    local = index_cells(notebook["cells"], known_hashes)
    if not local.keys() & known_hashes.keys():
        raise InvalidNotebookError("it has none of the lesson's cells")
    cells = CellMerge(base, local, upstream).merge_cells()
    if cells == list(local.values()):
        return None
    notebook["metadata"] = lesson["metadata"] | notebook["metadata"]
    return _serialize_copy(notebook, cells, latest)


class CellMerge:
    """Classifies the cells on construction. `merge_cells` assembles the result."""

    def __init__(self, base: Stamp, local: Cells, upstream: Cells) -> None:
        self.base, self.local, self.upstream = base, local, upstream
        base_hashes = base.source_hashes
        upstream_hashes = Stamp.from_cells(upstream).source_hashes
        self.edited_ids = {
            key
            for key, cell in local.items()
            if hash_source(cell) not in (base_hashes.get(key), upstream_hashes.get(key))
        }
        self.corrected_ids = {k for k in upstream if upstream_hashes[k] != base_hashes.get(k)}
        self.added_ids = upstream.keys() - base_hashes.keys()
        self.task_ids = self._find_task_ids()
        self.started_task_ids = {self.task_ids[key] for key in self.edited_ids}
        # Cells whose two versions are both kept. The local one goes above the cell it maps to.
        self.conflicts = {key: key for key in self.edited_ids & self.corrected_ids}
        self.quoted_ids: set[str] = set()
        self._classify_exercises()

    def merge_cells(self) -> list[Cell]:
        """Return the cells in upstream order. A local addition stays after its predecessor."""
        moved_ids = self._find_moved_ids()
        cells: list[Cell] = []
        groups: dict[str, list[Cell]] = {key: [] for key in self.upstream}
        group = cells
        for key, cell in self.local.items():
            if key in self.conflicts:
                group = groups[self.conflicts[key]]
                group.append(cell | {"id": generate_cell_id()})
            elif key in self.upstream:
                if key not in moved_ids:
                    group = groups[key]
                group.append(self._merge_cell(key))
                if key in self.quoted_ids:
                    code_block = f"```python\n{get_source(self.upstream[key])}\n```"
                    group.append(make_cell("markdown", f"{EXERCISE_NOTE}\n\n{code_block}"))
            elif self._is_student_work(key):
                group.append(cell)

        for key, cell in self.upstream.items():
            cells += groups[key]
            if self.conflicts.get(key) == key:
                cells.append(make_cell("markdown", CONFLICT_NOTE))
            if key in self.conflicts or (key in self.added_ids and key not in self.local):
                cells.append(cell)
        edited_sources = {get_source(self.local[key]) for key in self.edited_ids}
        edited_sources |= {
            get_source(cell)
            for key, cell in self.local.items()
            if key not in self.upstream or key in self.conflicts
        }
        return restore_definitions(cells, list(self.local.values()), edited_sources)

    def _classify_exercises(self) -> None:
        """Keep each answer under the task that it answers, and check each name only once."""
        local_names = {name for cell in self.local.values() for name in _find_checked_names(cell)}
        for task_id, *code_ids, check_id in _find_exercises(self.upstream):
            old_task_id = self.task_ids.get(check_id, task_id)
            if local_names.issuperset(_find_checked_names(self.upstream[check_id])):
                # A second, blank cell would overwrite the stored result when it ran.
                if self.conflicts.pop(check_id, None):
                    self.quoted_ids.add(check_id)
            elif old_task_id in self.started_task_ids and {task_id, check_id} <= self.corrected_ids:
                first_id = old_task_id if old_task_id in self.upstream else task_id
                keys = [old_task_id, task_id, *code_ids, check_id]
                self.conflicts |= dict.fromkeys(keys, first_id)
            elif task_id in self.added_ids:  # a new task needs its cell, even a deleted one
                self.added_ids.add(check_id)

    def _merge_cell(self, key: str) -> Cell:
        """Merge the source, and then each metadata key. A local change takes precedence."""
        local, upstream = self.local[key], self.upstream[key]
        base_hashes = self.base.metadata_hashes.get(key, {})
        local_hashes, upstream_hashes = hash_metadata(local), hash_metadata(upstream)
        upstream_keys = {
            name
            for name in base_hashes | upstream_hashes
            if local_hashes.get(name) == base_hashes.get(name) != upstream_hashes.get(name)
        }
        cell = local
        if key not in self.edited_ids and hash_source(local) != hash_source(upstream):
            # Old outputs would not match the new code, so they stay only if they hold an answer.
            if _has_stored_answer(local) and "outputs" in upstream:
                cell = upstream | {"outputs": local["outputs"]}
            else:
                cell = upstream
                upstream_keys |= {"jupyter", "collapsed"}  # whether the output is folded
        metadata = {k: value for k, value in local["metadata"].items() if k not in upstream_keys}
        metadata |= {k: value for k, value in upstream["metadata"].items() if k in upstream_keys}
        return cell | {"metadata": metadata}

    def _is_student_work(self, key: str) -> bool:
        """Return whether a cell that upstream lacks is an edit, an answer, or the task of one."""
        cell = self.local[key]
        return (
            key in self.edited_ids
            or key in self.started_task_ids
            or (bool(_find_checked_names(cell)) and self.task_ids[key] in self.started_task_ids)
            or _has_stored_answer(cell)
        )

    def _find_task_ids(self) -> dict[str, str]:
        """Map each local cell to the lesson's last Markdown cell at or above it."""
        task_ids, task_id = {}, ""
        for key, cell in self.local.items():
            if key in self.base.source_hashes and cell["cell_type"] == "markdown":
                task_id = key
            task_ids[key] = task_id
        return task_ids

    def _find_moved_ids(self) -> set[str]:
        keys = [key for key in self.local if key in self.base.source_hashes]
        matcher = SequenceMatcher(None, keys, list(self.base.source_hashes), autojunk=False)
        blocks = matcher.get_matching_blocks()
        return set(keys) - {key for start, _, size in blocks for key in keys[start : start + size]}


def _has_stored_answer(cell: Cell) -> bool:
    return any("time" in record for record in extract_records({"cells": [cell]}))


def _find_exercises(cells: Cells) -> list[list[str]]:
    """Return the cell ids of each exercise: its task, then its code up to the call to `check`."""
    exercises = []
    keys: list[str] = []
    for key, cell in cells.items():
        if cell["cell_type"] == "markdown":
            keys = []
        keys.append(key)
        if _find_checked_names(cell) and len(keys) > 1:
            exercises.append(keys.copy())
    return exercises


def _find_checked_names(cell: Cell) -> list[str]:
    if cell["cell_type"] != "code":
        return []
    return re.findall(r"""\bcheck\(\s*["'](.+?)["']""", get_source(cell))


def _serialize_copy(notebook: Notebook, cells: list[Cell], stamp: Stamp) -> bytes:
    metadata = notebook["metadata"] | {STAMP_KEY: stamp.to_json()}
    return serialize_notebook(notebook | {"cells": cells, "metadata": metadata})


def _read_lesson(path: Path) -> Notebook:
    try:
        return parse_notebook(path.read_bytes())
    except InvalidNotebookError as error:
        raise ValueError(f"the course's own {path} is damaged") from error
