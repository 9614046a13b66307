"""A download's students, each with the saved records in that student's notebooks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from helpers.validation import check_choice
from sampling_lab.downloads.entries import Entry, EntryLister
from sampling_lab.downloads.layouts import STUDENT_RULES, Student, find_owners
from sampling_lab.store import Record

MAX_LISTED_FILES = 20


@dataclass
class StudentWork:
    student: Student
    notebooks: list[list[Record]] = field(default_factory=list)  # the records of each
    errors: list[str] = field(default_factory=list)  # a sentence for each file that was not read

    @property
    def records(self) -> list[Record]:
        return [record for records in self.notebooks for record in records]


@dataclass
class Download:
    entries_by_student: dict[Student, list[Entry]]
    unowned_entries: list[Entry]

    def read_work(self) -> Iterator[StudentWork]:
        """Yield one student's work at a time, so that memory does not grow with the class."""
        for student, entries in sorted(self.entries_by_student.items()):
            work = StudentWork(student)
            for entry in (entry for entry in entries if entry.is_notebook):
                try:
                    work.notebooks.append(entry.read_records())
                except ValueError as error:
                    work.errors.append(f"Could not read {entry.path}: {error}.")
            if not work.notebooks and not work.errors:
                work.errors = [f"Could not read {entries[-1].path}: it is not a notebook."]
            yield work

    def describe_layout(self) -> list[str]:
        """Return sentences on how students were identified, and on files that have no owner."""
        students = list(self.entries_by_student)
        layouts = Counter(student.layout for student in students)
        counts = ", ".join(f"{layout} ({count:,})" for layout, count in layouts.items())
        lines = [f"Students were told apart by {counts}."] if students else []
        if "file" in layouts:
            lines.append(
                "Each loose file counts as one student. Put several files from one student in a "
                "directory, and pass --students directories."
            )
        if names := _list_duplicates([student.name for student in students]):
            lines.append(f"Kept apart, though they share a name: {names}.")
            if "Moodle" in layouts:
                lines.append("Moodle's numbers change with the assignment: use one download.")
        if ids := _list_duplicates([student.id for student in students if student.id]):
            lines.append(f"Kept apart, though they share a number: {ids}.")
        for entry in self.unowned_entries:
            if entry.is_notebook:
                lines.append(f"Not counted, because its name identifies no student: {entry.path}")
        if others := [entry.path for entry in self.unowned_entries if not entry.is_notebook]:
            listed = ", ".join(others[:MAX_LISTED_FILES]) + ", …" * (len(others) > MAX_LISTED_FILES)
            lines.append(f"Skipped, because they are not notebooks ({len(others):,}): {listed}")
        return lines


@contextmanager
def open_download(source: Path, output_directory: Path, rule: str | None) -> Iterator[Download]:
    """Open a directory or a zip, ignoring `output_directory`. `rule` overrides the layout."""
    if rule is not None:
        check_choice(rule, STUDENT_RULES, "--students")
    with ExitStack() as stack:
        entries = EntryLister(stack).list_entries(source, output_directory)
        owners = find_owners(entries, source.resolve().name, rule)
        entries_by_student = defaultdict(list)
        for entry in entries:
            for student in owners.get(entry.path, []):
                entries_by_student[student].append(entry)
        download = Download(entries_by_student, [x for x in entries if x.path not in owners])
        if not any(entry.is_notebook for entry in entries):
            raise ValueError(
                "\n".join([f"{source} contains no notebooks.", *download.describe_layout()])
            )
        yield download


def _list_duplicates(values: list[str]) -> str:
    return ", ".join(value for value, count in Counter(values).items() if count > 1)
