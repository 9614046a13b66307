"""Read a class list, and find a student in it by id or by name."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sampling_lab.downloads import Student
from sampling_lab.homework import normalize_student_id
from sampling_lab.io.grid import Cell
from sampling_lab.io.sources import parse_grids, read_content

# Column headings without case, spaces or punctuation. The first id that a row has is displayed.
ID_COLUMNS = (
    *("sisuserid", "studentid", "idnumber", "studentnumber", "sid", "orgdefinedid"),
    *("sisloginid", "username", "id", "email", "emailaddress"),
)
NAME_COLUMNS = ("student", "name", "fullname", "studentname", "firstname", "lastname", "surname")


@dataclass(frozen=True, eq=False)
class RosterEntry:
    name: str
    cells: Mapping[str, str]  # by simplified heading

    @property
    def ids(self) -> list[str]:
        return [self.cells[column] for column in ID_COLUMNS if self.cells.get(column)]

    @property
    def canvas_id(self) -> str:
        """The ID column, if the roster is a Canvas export."""
        return self.cells.get("id", "") if "sisloginid" in self.cells else ""

    def format_label(self) -> str:
        return f"{self.name} ({self.ids[0]})" if self.name else self.ids[0]


class Roster:
    """An id or a name that fits several entries identifies none."""

    def __init__(self, entries: Sequence[RosterEntry]) -> None:
        self.entries = entries
        self._by_id = _index_unique((normalize_student_id(i), x) for x in entries for i in x.ids)
        self._by_number = _index_unique((_strip_zeros(i), x) for x in entries for i in x.ids)
        self._by_canvas_id = _index_unique((x.canvas_id, x) for x in entries)
        self._by_name = _index_unique((key, x) for x in entries for key in _list_name_keys(x.name))

    def find_by_id(self, student_id: str) -> RosterEntry | None:
        """Without an exact match, ignore leading zeros, which a spreadsheet may have removed."""
        try:
            student_id = normalize_student_id(student_id)
        except ValueError:
            return None
        return self._by_id.get(student_id) or self._by_number.get(_strip_zeros(student_id))

    def find_submitter(self, student: Student) -> RosterEntry | None:
        """Return the entry of the student whom the download names."""
        name, entry = student.name, None
        if student.layout == "Canvas":
            entry = self._by_canvas_id.get(student.id)
        elif student.layout in ("Blackboard", "Gradescope"):  # other systems' numbers are internal
            entry = self.find_by_id(student.id)
        elif student.layout in ("file", "directory"):
            name = re.sub(r"\.(ipynb.*|zip)$", "", name.rpartition("/")[2], flags=re.IGNORECASE)
            entry = self.find_by_id(name)
        return entry or self._by_name.get(_simplify_text(name))


def read_roster(path: Path) -> Roster:
    """Read a CSV or xlsx file, from the first row that has a heading in `ID_COLUMNS`."""
    grids = parse_grids(read_content(path), set(), {})
    tables = [_find_entries(grid.rows) for grid in grids.values()]
    if len(tables := [entries for entries in tables if entries]) > 1:
        raise ValueError(f"--roster {path} has students on {len(tables)} sheets. Keep only one.")
    if not tables:
        raise ValueError(
            f"--roster {path} has no students under a heading such as id, student id, ID number, "
            "username or email."
        )
    counts = Counter(normalize_student_id(entry.ids[0]) for entry in tables[0])
    if duplicates := [student_id for student_id, count in counts.items() if count > 1]:
        raise ValueError(f"--roster {path} lists the id {duplicates[0]!r} more than once.")
    return Roster(tables[0])


def _find_entries(rows: Iterable[Sequence[Cell]]) -> list[RosterEntry]:
    text_rows = ([f"{x:.15g}" if isinstance(x, float) else x for x in row] for row in rows)
    headings = next(
        (row for row in text_rows if set(map(_simplify_text, row)) & set(ID_COLUMNS)), []
    )
    entries = []
    for row in text_rows:
        cells = dict(zip(map(_simplify_text, headings), row, strict=False))
        cells |= {column: _clean_id(cells[column]) for column in cells.keys() & ID_COLUMNS}
        names = [cells[column] for column in NAME_COLUMNS if cells.get(column)]
        has_full_name = any(cells.get(column) for column in NAME_COLUMNS[:4])
        entry = RosterEntry(names[0] if has_full_name else " ".join(names), cells)
        if entry.ids:  # Canvas's Points Possible row has none
            entries.append(entry)
    return entries


def _clean_id(text: str) -> str:
    """Remove the # that Brightspace puts before an id, and the .0 that pandas puts after one."""
    return re.sub(r"^(\d+)\.0$", r"\1", text.removeprefix("#"))


def _strip_zeros(student_id: str) -> str:
    """Return an id of digits without its leading zeros, and "" for any other id."""
    return student_id.lstrip("0") if student_id.isdigit() else ""


def _index_unique(pairs: Iterable[tuple[str, RosterEntry]]) -> dict[str, RosterEntry]:
    entries_by_key = defaultdict(set)
    for key, entry in pairs:
        entries_by_key[key].add(entry)
    return {key: found.pop() for key, found in entries_by_key.items() if key and len(found) == 1}


def _list_name_keys(name: str) -> list[str]:
    """Return each rotation of the words, so that "Lee, Ann" matches "Ann Lee" and "leeann"."""
    words = name.replace(",", " ").split()
    return [_simplify_text("".join(words[k:] + words[:k])) for k in range(len(words))]


def _simplify_text(text: str) -> str:
    """Remove case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
