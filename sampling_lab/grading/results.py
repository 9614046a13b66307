"""Score each student's work, and decide whose gradebook row the score belongs in."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from sampling_lab.downloads import Student, StudentWork
from sampling_lab.grading.roster import Roster, RosterEntry
from sampling_lab.homework import (
    Assignment,
    Score,
    collect_submissions,
    merge_submissions,
    score_submission,
)


@dataclass
class Result:
    """`errors` keep the score out of the gradebook, and `notes` do not. Both are listed."""

    student: Student | None  # None for a roster entry that has no work
    entry: RosterEntry | None = None  # the submitter, if the roster identifies one
    score: Score | None = None
    # For each id in `score`, the roster entry that has it, or else the id itself.
    id_owners: list[RosterEntry | str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return (self.entry and self.entry.name) or (self.student.name if self.student else "")

    @property
    def typed_id(self) -> str:
        return self.score.student_ids[0] if self.score else ""

    @property
    def student_id(self) -> str:
        """The roster's id if there is one, and otherwise the id in the notebook."""
        return self.entry.ids[0] if self.entry else self.typed_id

    @property
    def claimed_entry(self) -> RosterEntry | None:
        """The submitter's entry, or else the first that has an id typed in the notebook."""
        entries = (owner for owner in self.id_owners if isinstance(owner, RosterEntry))
        return self.entry or next(entries, None)

    @property
    def unanswered_part_ids(self) -> list[str]:
        parts = self.score.parts if self.score else []
        return [part.part_id for part in parts if part.status == "unanswered"]

    @property
    def points(self) -> float | None:
        """The points for the gradebook, or None if the instructor must decide."""
        points = self.score.points if self.score and not self.errors else None
        return None if points is None else round(points, 2)

    @property
    def status(self) -> str:
        return "missing" if not self.student else "not graded" if self.errors else "graded"


def collect_results(
    assignment: Assignment, works: Iterable[StudentWork], roster: Roster | None
) -> list[Result]:
    """Return a result for each student in the download, and for each missing one in `roster`."""
    results = [_score_work(assignment, work, roster) for work in works]
    _check_shared_ids([result for result in results if result.score])
    found_entries = {result.entry for result in results}
    for entry in roster.entries if roster else []:
        if entry not in found_entries:
            names = [result.name for result in results if entry in result.id_owners]
            notes = [f"This id is in the work of {', '.join(names)}."] if names else []
            results.append(Result(None, entry, errors=["No work was found."], notes=notes))
    return results


def _score_work(assignment: Assignment, work: StudentWork, roster: Roster | None) -> Result:
    result = Result(work.student, roster.find_submitter(work.student) if roster else None)
    result.notes += work.errors
    try:
        submissions = collect_submissions(work.records)
    except ValueError as error:
        result.errors.append(str(error))
        return result
    answered = [x for x in submissions if x.assignment_name == assignment.name and x.answers]
    if not answered:
        other_names = {x.assignment_name for x in submissions} - {assignment.name}
        if other_names:
            message = f"This is the assignment {min(other_names)!r}, not {assignment.name!r}."
        elif work.notebooks:
            message = "No answer is saved. The outputs may have been cleared."
        else:
            message = "No notebook could be read."
        result.errors.append(message)
        return result
    if roster and result.entry:  # the submitter's own ids first, each group most recent first
        answered.sort(key=lambda x: roster.find_by_id(x.student_id) is not result.entry)
    if len(answered) > 1:
        ids = ", ".join(repr(submission.student_id) for submission in answered)
        message = f"Answers were saved under several ids: {ids}."
        if result.entry or len(work.notebooks) == 1:
            result.notes.append(f"{message} Each part is graded under the first that answered it.")
        else:
            result.errors.append(
                f"{message} If these are different students, choose another rule with --students."
            )
    result.score = score_submission(assignment, merge_submissions(answered))
    unscored = [part for part in result.score.parts if part.status == "unscored"]
    result.errors += [f"Part {part.part_id}: {part.feedback}" for part in unscored]
    result.id_owners = [(roster and roster.find_by_id(x)) or x for x in result.score.student_ids]
    if roster:
        _check_id_owners(result)
    return result


def _check_id_owners(result: Result) -> None:
    for owner in result.id_owners:
        if isinstance(owner, str):
            messages = result.notes if result.claimed_entry else result.errors
            messages.append(f"The id {owner!r} is not on the roster.")
        elif owner is not result.claimed_entry:
            result.errors.append(f"Used another's id: that of {owner.format_label()}.")


def _check_shared_ids(results: list[Result]) -> None:
    """Withhold scores that compete for one id or one roster entry, except the confirmed owner's."""
    claims: dict[RosterEntry | str | None, list[Result]] = defaultdict(list)
    for result in results:
        for key in {*result.id_owners, result.entry} - {None}:
            claims[key].append(result)
    for key, claimants in claims.items():
        owners = [result for result in claimants if result.entry is key and key in result.id_owners]
        for result in claimants:
            other_names = [x.student.name for x in claimants if x.student and x is not result]
            if other_names and not result.errors and not (len(owners) == 1 and owners[0] is result):
                result.errors.append(f"Has the same id as {', '.join(other_names)}.")
    for result in results:  # the id identifies a submitter whose name is not on the roster
        if not result.errors:
            result.entry = result.claimed_entry
