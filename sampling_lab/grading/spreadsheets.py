"""The gradebook to import, and the spreadsheet of every student's status and points."""

from collections.abc import Sequence

from sampling_lab.grading.results import Result
from sampling_lab.homework import Assignment
from sampling_lab.report.output import Cell, format_csv


def format_gradebook(assignment: Assignment, results: Sequence[Result]) -> bytes:
    """Return the columns that Canvas requires, which Moodle can map too.

    A student who was not graded has no row, because a blank cell could erase a grade.
    """
    rows: list[list[Cell]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment.title]
    ]
    for result in results:
        if result.student and result.points is not None:
            cells = result.entry.cells if result.entry else {}
            canvas_id = result.student.id if result.student.layout == "Canvas" else ""
            canvas_id = (result.entry and result.entry.canvas_id) or canvas_id
            login = cells.get("sisloginid") or cells.get("username") or result.student_id
            section = cells.get("section", "")
            rows.append([result.name, canvas_id, result.student_id, login, section, result.points])
    return format_csv(rows)


def format_details(results: Sequence[Result], feedback_paths: Sequence[str]) -> bytes:
    """Return a row for every result, with the points for each part even if they are withheld."""
    scores = [result.score for result in results if result.score]
    part_ids = list(dict.fromkeys(part.part_id for score in scores for part in score.parts))
    headings = ["student", "id", "typed id", "submitted as", "status", "points", "withheld points"]
    rows: list[list[Cell]] = [[*headings, "notes", "unanswered", "feedback", *part_ids]]
    for result, feedback_path in zip(results, feedback_paths, strict=True):
        parts = result.score.parts if result.score else []
        points = {part.part_id: round(part.points, 2) for part in parts if part.points is not None}
        total = result.score.points if result.score and result.errors else None
        rows.append(
            [
                result.name,
                result.student_id,
                result.typed_id,
                result.student.name if result.student else "",
                result.status,
                "" if result.points is None else result.points,
                "" if total is None else round(total, 2),
                " ".join(result.errors + result.notes),
                " ".join(result.unanswered_part_ids),
                feedback_path,
                *(points.get(part_id, "") for part_id in part_ids),
            ]
        )
    return format_csv(rows)
