"""Each student's feedback page, and the page of the class's commonest mistakes."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sampling_lab.grading.results import Result
from sampling_lab.homework import Assignment, PartScore, rendering
from sampling_lab.report.output import render_page

MAX_STEM_LENGTH = 50


class PartSummary(NamedTuple):
    caption: str
    heading: str
    mistakes: list[tuple[str, int]]
    total: int


def name_feedback_pages(results: Sequence[Result]) -> list[str]:
    """Return a distinct, portable path for each graded result, and "" for the others."""
    counts: Counter[str] = Counter()
    paths = []
    for result in results:
        label = f"{result.name} {result.student_id}".casefold()
        stem = re.sub(r"[\W_]+", "-", label).strip("-")[-MAX_STEM_LENGTH:] or "student"
        counts[stem] += 1
        suffix = f"_{counts[stem]}" if counts[stem] > 1 else ""
        paths.append("" if result.points is None else f"feedback/{stem}{suffix}.html")
    return paths


def render_feedback(assignment: Assignment, result: Result) -> bytes:
    values = {"assignment": assignment, "result": result, "rendering": rendering}
    return render_page("sampling_lab.grading", "feedback.html.j2", **values)


def render_mistakes(assignment: Assignment, results: Sequence[Result]) -> bytes:
    scores = [result.score for result in results if result.score and result.points is not None]
    parts_by_id: dict[tuple[str, str], list[PartScore]] = defaultdict(list)
    for problem in (problem for score in scores for problem in score.problems):
        for part in problem.parts:
            parts_by_id[part.part_id, problem.assigned.name].append(part)
    summaries = [
        PartSummary(
            f"Part {part_id} · {name}", parts[0].part.prompt.ask, _count_mistakes(parts), len(parts)
        )
        for (part_id, name), parts in parts_by_id.items()
    ]
    values = {"assignment": assignment, "summaries": summaries, "student_count": len(scores)}
    return render_page("sampling_lab.grading", "mistakes.html.j2", **values)


def _count_mistakes(parts: Sequence[PartScore]) -> list[tuple[str, int]]:
    fallbacks = {"unanswered": "No answer", "incorrect": "Another mistake"}
    names = (x.mistake_name or fallbacks[x.status] for x in parts if x.status != "correct")
    return Counter(names).most_common()
