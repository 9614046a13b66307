"""Write the class report and its spreadsheet, and summarise what was read."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sampling_lab.downloads import Student, StudentWork, open_download
from sampling_lab.report.output import Cell, format_csv, format_summary, render_page, write_outputs
from sampling_lab.report.tally import CORRECT, Tally, has_answer

PAGE_NAME, SPREADSHEET_NAME = "report.html", "grades.csv"
FILE_COLUMNS = ["notebooks", "with no answers", "unread"]
COLUMNS = {"question": ["answered", "right first time"], "exercise": ["tried", "passed"]}


def write_report(source: Path, output_directory: Path, student_rule: str | None = None) -> str:
    """Write report.html and grades.csv from a directory or zip of notebooks. Return a summary."""
    tally, rows = Tally(), {}
    with open_download(source, output_directory, student_rule) as download:
        notes = download.describe_layout()
        for work in download.read_work():
            rows[work.student], warnings = _count_work(work, tally)
            notes += [*work.errors, *(f"{work.student.name}: {text}." for text in warnings)]
    notebook_count = sum(row["notebooks"] for row in rows.values())
    if not notebook_count:
        raise ValueError(format_summary([f"{source} has no notebooks that can be read.", *notes]))
    if blank_count := sum(row["with no answers"] for row in rows.values()):
        notes.append(
            f"Notebooks with no answers: {blank_count:,}. They are unanswered, cleared, from "
            "release 0.1.0, or from VS Code, which saves clicked answers only after Run All."
        )
    page = render_page(
        "sampling_lab.report", "report.html.j2", tally=tally, student_count=len(rows)
    )
    spreadsheet = format_csv(_list_spreadsheet_rows(rows, tally))
    write_outputs(output_directory / PAGE_NAME, page, {SPREADSHEET_NAME: spreadsheet})
    return format_summary(
        [
            f"Students: {len(rows):,}. Notebooks read: {notebook_count:,}.",
            *notes,
            f"Wrote {output_directory / PAGE_NAME} (no names) and {SPREADSHEET_NAME} beside it.",
        ]
    )


def _count_work(work: StudentWork, tally: Tally) -> tuple[Counter[str], list[str]]:
    """Add `work` to `tally`. Return the student's counts by column, and any warnings."""
    blank_count = sum(not any(map(has_answer, records)) for records in work.notebooks)
    file_counts = len(work.notebooks), blank_count, len(work.errors)
    row = Counter(dict(zip(FILE_COLUMNS, file_counts, strict=True)))
    outcomes, warnings = tally.add_student(work.records)
    for item, outcome in outcomes.items():
        attempt_column, success_column = _name_columns(item.lesson, item.kind)
        row[attempt_column] += 1
        row[success_column] += outcome == CORRECT
    return row, warnings


def _name_columns(lesson: str, kind: str) -> list[str]:
    return [f"{lesson} {kind}s {label}" for label in COLUMNS[kind]]


def _list_spreadsheet_rows(rows: dict[Student, Counter[str]], tally: Tally) -> Iterator[list[Cell]]:
    headings = {column: column for column in FILE_COLUMNS}
    for (lesson, kind), names in sorted(tally.names.items()):
        headings |= {name: f"{name} (of {len(names)})" for name in _name_columns(lesson, kind)}
    yield ["student", "id", *headings.values()]
    for student, row in rows.items():
        yield [student.name, student.id, *(row[column] for column in headings)]
