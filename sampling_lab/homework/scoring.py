"""Score a submission against the variants that its student was given."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from sampling_lab.homework.assignment import AssignedProblem, Assignment, Correction
from sampling_lab.homework.parts import CORRECT_FEEDBACK, Key, Part
from sampling_lab.homework.problems import Variant
from sampling_lab.homework.statement import AnswerFormatError
from sampling_lab.homework.submission import SavedAnswer, Submission

# "unscored": the answer cannot be judged, and a person must look at it. It is not a zero.
type Status = Literal["correct", "incorrect", "unanswered", "unscored"]

DIGEST_MISMATCH = (
    "This answer was given for other data or another question than the problem now generates."
)
MISSING_PROBLEM = "This problem is not in the notebook, which may be from an earlier handout."


@dataclass(frozen=True)
class PartScore:
    """`part_id` is such as "2b". `points` is None if the status is "unscored"."""

    part_id: str
    part: Part
    max_points: float
    status: Status
    points: float | None
    feedback: str
    answer_text: str = ""
    mistake_name: str | None = None


@dataclass(frozen=True)
class ProblemScore:
    assigned: AssignedProblem
    variant: Variant
    parts: list[PartScore]


@dataclass(frozen=True)
class Score:
    student_ids: list[str]  # as in Submission
    problems: list[ProblemScore]

    @property
    def parts(self) -> list[PartScore]:
        return [part for problem in self.problems for part in problem.parts]

    @property
    def points(self) -> float | None:
        """The total, or None if any part is unscored."""
        points = [part.points for part in self.parts]
        return None if None in points else round(sum(filter(None, points)), 9)


def score_submission(assignment: Assignment, submission: Submission) -> Score:
    """Regenerate the student's variants, and judge each saved answer."""
    if submission.assignment_name != assignment.name:
        raise ValueError(
            f"submission is for the assignment {submission.assignment_name!r}, "
            f"not {assignment.name!r}."
        )
    problems = [
        _score_problem(assignment, assigned, submission) for assigned in assignment.problems
    ]
    return Score(submission.student_ids, problems)


def _score_problem(
    assignment: Assignment, assigned: AssignedProblem, submission: Submission
) -> ProblemScore:
    @cache
    def rebuild_variant(student_id: str, draw_index: int) -> Variant:
        return assigned.problem.rebuild_variant(assigned.get_seed(student_id), draw_index)

    # The data on the feedback page: those of the submission's own id, unless only another answered.
    answers = [saved for (name, _), saved in submission.answers.items() if name == assigned.name]
    student_id, draw_index = submission.student_id, submission.draw_indices.get(assigned.name)
    if answers and all(saved.student_id != student_id for saved in answers):
        student_id, draw_index = answers[0].student_id, answers[0].draw_index
    if draw_index is None:
        variant = assigned.problem.generate_variant(assigned.get_seed(student_id))
    else:
        variant = rebuild_variant(student_id, draw_index)
    scores = []
    for label, max_points in variant.statement.divide_points(assigned.points).items():
        part_id = f"{assigned.number}{label}"
        correction = assignment.corrections.get(part_id, Correction())
        saved = submission.answers.get((assigned.name, label))
        answered_variant = rebuild_variant(saved.student_id, saved.draw_index) if saved else variant
        part = answered_variant.parts_by_label[label]
        if correction.tolerance is not None and isinstance(part.key, Key):
            part = replace(part, key=replace(part.key, tolerance=correction.tolerance))
        score = PartScore(part_id, part, max_points, "unanswered", 0, "No answer was saved.")
        if saved:
            digest = answered_variant.statement.compute_digest(label)
            score = _score_answer(score, saved, digest, correction)
            if saved.student_id != student_id:
                text = f"{score.answer_text} (for the data of the id {saved.student_id})"
                score = replace(score, answer_text=text)
        elif submission.problem_names and assigned.name not in submission.problem_names:
            score = replace(score, status="unscored", points=None, feedback=MISSING_PROBLEM)
        if correction.full_credit:
            feedback = "Every student gets full points for this part."
            score = replace(score, status="correct", points=max_points, feedback=feedback)
        scores.append(score)
    return ProblemScore(assigned, variant, scores)


def _score_answer(
    blank: PartScore, saved: SavedAnswer, digest: str, correction: Correction
) -> PartScore:
    prompt = blank.part.prompt
    unscored = replace(blank, status="unscored", points=None, answer_text=str(saved.value)[:300])
    if saved.digest != digest:
        return replace(unscored, feedback=DIGEST_MISMATCH)
    try:
        answer = prompt.parse_answer(saved.value)
    except AnswerFormatError:
        return replace(unscored, feedback="This answer does not fit the part as it now stands.")
    judgement = blank.part.judge_answer(answer)
    answered = replace(blank, answer_text=prompt.format_answer(answer))
    if judgement.is_correct or judgement.mistake_name in correction.accept:
        points = blank.max_points
        return replace(answered, status="correct", points=points, feedback=CORRECT_FEEDBACK)
    return replace(
        answered,
        status="incorrect",
        feedback=judgement.feedback,
        mistake_name=judgement.mistake_name,
    )
