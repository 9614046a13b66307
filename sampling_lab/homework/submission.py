"""The format in which answers are saved in a notebook's outputs, and its reader.

A record of kind "assignment" marks that a student opened an assignment. One of kind "answer" holds
one answer. Both have the store's keys, and also:

    format    FORMAT_VERSION
    lesson    the assignment's name
    student   the normalized id
    draws     ("assignment") the index of the accepted draw, by problem name
    problem, part, draw, digest, answer    ("answer") see SavedAnswer
"""

import time
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeIs

from sampling_lab import store
from sampling_lab.homework.problems import MAX_DRAW_COUNT
from sampling_lab.homework.seeds import normalize_student_id
from sampling_lab.homework.statement import Answer, Statement

FORMAT_VERSION = 1
ASSIGNMENT_KIND = "assignment"
ANSWER_KIND = "answer"


class SavedAnswer(NamedTuple):
    """`value` is unchecked JSON. `digest` is what `Statement.compute_digest` gave the student."""

    value: object
    student_id: str
    draw_index: int
    digest: str


@dataclass
class Submission:
    """The latest answers to one assignment. Unless it is merged, all have its `student_id`."""

    assignment_name: str
    student_id: str
    time: float = 0  # of the latest record, by the student's clock
    answers: dict[tuple[str, str], SavedAnswer] = field(default_factory=dict)  # (problem, part)
    draw_indices: dict[str, int] = field(default_factory=dict)  # by problem name
    problem_names: set[str] = field(default_factory=set)  # those opened; empty if not recorded

    @property
    def student_ids(self) -> list[str]:
        """`student_id`, and then any other id under which one of `answers` was saved."""
        answer_ids = [saved.student_id for saved in self.answers.values()]
        return list(dict.fromkeys([self.student_id, *answer_ids]))


def load_assignment_record(assignment_name: str, student_id: str) -> store.Record:
    record = store.load_record(ASSIGNMENT_KIND, f"{assignment_name}/{student_id}", assignment_name)
    return record | {"format": FORMAT_VERSION, "student": student_id}


def load_answer_record(
    assignment_record: store.Record, problem_name: str, label: str
) -> store.Record:
    """Return the latest stored answer to a part, or a blank record."""
    name = _get_answer_name(assignment_record, problem_name, label)
    return store.load_record(ANSWER_KIND, name, assignment_record["lesson"])


def find_latest_student_id(assignment_name: str) -> str | None:
    """Return the id with which the assignment was last opened in this directory, if any."""
    records = [r for r in store.list_records(ASSIGNMENT_KIND) if r["lesson"] == assignment_name]
    return max(records, key=lambda record: record["time"]).get("student") if records else None


def create_answer_record(
    assignment_record: store.Record,
    problem_name: str,
    label: str,
    statement: Statement,
    answer: Answer,
) -> store.Record:
    return {key: assignment_record[key] for key in ("version", "format", "lesson", "student")} | {
        "kind": ANSWER_KIND,
        "name": _get_answer_name(assignment_record, problem_name, label),
        "time": time.time(),
        "problem": problem_name,
        "part": label,
        "draw": statement.draw_index,
        "digest": statement.compute_digest(label),
        "answer": answer,
    }


def read_submissions(notebook: Mapping[str, object]) -> list[Submission]:
    """Return the submissions in the outputs of `notebook`, which is parsed JSON. Runs no code."""
    return collect_submissions(store.extract_records(notebook))


def collect_submissions(records: Iterable[store.Record]) -> list[Submission]:
    """Return one submission for each assignment and id in `records`, the most recent first.

    Raise ValueError if a record is damaged or has a later format, so that none is lost in silence.
    """
    submissions: dict[tuple[str, str], Submission] = {}
    homework_records = [r for r in records if r["kind"] in (ASSIGNMENT_KIND, ANSWER_KIND)]
    for record in sorted(homework_records, key=lambda record: record.get("time", 0)):
        _check_record(record)
        key = record["lesson"], normalize_student_id(record["student"])
        submission = submissions.setdefault(key, Submission(*key))
        submission.time = record.get("time", 0)
        if record["kind"] == ASSIGNMENT_KIND:
            submission.draw_indices |= record["draws"]
            submission.problem_names.update(record["draws"])
        else:
            saved = SavedAnswer(record["answer"], key[1], record["draw"], record["digest"])
            submission.answers[record["problem"], record["part"]] = saved
            submission.draw_indices[record["problem"]] = saved.draw_index
    return sorted(submissions.values(), key=lambda submission: -submission.time)


def merge_submissions(submissions: Sequence[Submission]) -> Submission:
    """Return the first submission, with each unanswered part taken from the next that has it."""
    answers = ChainMap(*(submission.answers for submission in submissions))
    return replace(submissions[0], answers=dict(answers))


def is_draw_index(value: object) -> TypeIs[int]:
    return type(value) is int and 0 <= value < MAX_DRAW_COUNT


def _get_answer_name(assignment_record: store.Record, problem_name: str, label: str) -> str:
    return f"{assignment_record['name']}/{problem_name}/{label}"


def _check_record(record: store.Record) -> None:
    if record.get("format") != FORMAT_VERSION:
        raise ValueError(
            f"A saved answer has format {record.get('format')!r}, and this version of Sampling Lab "
            f"reads format {FORMAT_VERSION}."
        )
    if record["kind"] == ASSIGNMENT_KIND:
        draws = record.get("draws")
        is_valid = isinstance(draws, dict) and all(map(is_draw_index, draws.values()))
    else:
        is_valid = (
            all(isinstance(record.get(key), str) for key in ("problem", "part", "digest"))
            and is_draw_index(record.get("draw"))
            and "answer" in record
        )
    if not is_valid or not isinstance(record.get("student"), str):
        raise ValueError(f"The saved record {record['name'][:100]!r} is damaged.")
