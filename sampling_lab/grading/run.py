"""The `--grade` job: read the download, score it, and write every output."""

from collections import Counter
from pathlib import Path

from sampling_lab.downloads import open_download
from sampling_lab.grading.pages import name_feedback_pages, render_feedback, render_mistakes
from sampling_lab.grading.results import Result, collect_results
from sampling_lab.grading.roster import read_roster
from sampling_lab.grading.spreadsheets import format_details, format_gradebook
from sampling_lab.homework import load_assignment
from sampling_lab.report.output import format_summary, write_outputs


def grade_assignment(
    assignment_path: Path,
    source: Path,
    output_directory: Path,
    roster_path: Path | None = None,
    student_rule: str | None = None,
) -> str:
    """Write the gradebook, details, feedback and mistakes. Return a summary for the terminal."""
    assignment = load_assignment(assignment_path)
    roster = read_roster(roster_path) if roster_path else None
    with open_download(source, output_directory, student_rule) as download:
        results = collect_results(assignment, download.read_work(), roster)
    feedback_paths = name_feedback_pages(results)
    files = {
        "gradebook.csv": format_gradebook(assignment, results),
        "details.csv": format_details(results, feedback_paths),
    }
    for result, path in zip(results, feedback_paths, strict=True):
        if path:
            files[path] = render_feedback(assignment, result)
    write_outputs(output_directory / "mistakes.html", render_mistakes(assignment, results), files)
    counts = Counter(result.status for result in results)
    statuses = ["graded", "not graded", *(["missing"] if roster else [])]
    return format_summary(
        [
            " ".join(f"{status.capitalize()}: {counts[status]:,}." for status in statuses),
            *download.describe_layout(),
            *(_describe_result(result) for result in results if result.errors or result.notes),
            *_describe_unanswered(results),
            f"Wrote gradebook.csv, details.csv, mistakes.html and feedback in {output_directory}",
        ]
    )


def _describe_result(result: Result) -> str:
    label = result.entry.format_label() if result.entry else result.name
    return f"{result.status.capitalize()}: {label}. {' '.join(result.errors + result.notes)}"


def _describe_unanswered(results: list[Result]) -> list[str]:
    count = sum(
        result.status == "graded" and bool(result.unanswered_part_ids) for result in results
    )
    advice = "Those parts score 0, and details.csv lists them."
    return [f"Graded with parts that have no saved answer: {count:,}. {advice}"] if count else []
