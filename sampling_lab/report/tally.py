"""Count a class's answers to the lessons' questions and exercises, one student at a time."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from sampling_lab.exercises.content import find_option, get_exercises, get_questions
from sampling_lab.resources import list_lessons
from sampling_lab.store import Record, get_lesson_id

QUESTIONS = get_questions()
EXERCISE_NAMES = {name for key, task in get_exercises().items() for name in (key, *task.replaces)}
LESSON_IDS = {get_lesson_id(lesson.name) for lesson in list_lessons()}
LOCAL_LESSON = "Your own"
CORRECT = ""  # the outcome that names no misconception or mistake


class Item(NamedTuple):
    """A question or an exercise. An instructor's question is identified by name and wording."""

    kind: str
    lesson: str
    name: str
    ask: str = ""

    @property
    def source(self) -> str:
        is_local = self.lesson == LOCAL_LESSON
        return f"{LOCAL_LESSON} {self.kind}" if is_local else f"Lesson {self.lesson}"


class Tally:
    def __init__(self) -> None:
        self.outcomes: dict[Item, Counter[str]] = defaultdict(Counter)
        self.names: dict[tuple[str, str], set[str]] = defaultdict(set)  # by lesson and kind

    def add_student(self, records: list[Record]) -> tuple[dict[Item, str], list[str]]:
        """Count one student's `records`. Return the outcome of each item, and any warnings."""
        outcomes: dict[Item, str] = {}
        warnings = set()
        for record in sorted(records, key=lambda record: record.get("time", 0)):
            if record["kind"] not in ("question", "exercise"):
                continue
            item = _identify_item(record)
            self.names[item.lesson, item.kind].add(item.name)
            if not has_answer(record):
                continue
            is_question = item.kind == "question"
            outcome = _get_misconception(record, item) if is_question else _get_diagnosis(record)
            if outcome is None:
                warnings.add("a damaged answer was left out")
            elif not is_question:
                outcomes[item] = outcome
            elif outcomes.setdefault(item, outcome) != outcome:
                warnings.add(
                    "the files differ on a first answer, and the earliest counts."
                    " Check that they are one student's"
                )
        for item, outcome in outcomes.items():
            self.outcomes[item][outcome] += 1
        return outcomes, sorted(warnings)

    def rank_items(self, kind: str) -> list[Item]:
        """Return the items of `kind`, starting with the one that most students got wrong."""
        items = sorted(item for item in self.outcomes if item.kind == kind)
        return sorted(items, key=lambda item: -sum(n for _, n in self.list_mistakes(item)))

    def list_mistakes(self, item: Item) -> list[tuple[str, int]]:
        """Return the commonest first. A unique diagnosis may quote its student, so it is hidden."""
        counts = [(text, n) for text, n in self.outcomes[item].most_common() if text != CORRECT]
        shown = [(text, n) for text, n in counts if n > 1 or item.kind == "question"]
        if hidden_count := len(counts) - len(shown):
            shown.append(("A mistake that nobody else made", hidden_count))
        return shown


def has_answer(record: Record) -> bool:
    return "first" in record or "passed" in record


def _identify_item(record: Record) -> Item:
    """Outside the course, a record's lesson is a file's name, which may name the student."""
    kind, lesson, name = record["kind"], record["lesson"], record["name"]
    if kind == "exercise":
        is_course_item = lesson in LESSON_IDS and name in EXERCISE_NAMES
        return Item(kind, lesson if is_course_item else LOCAL_LESSON, name)
    if name in QUESTIONS and QUESTIONS[name]["lesson"] == lesson:
        return Item(kind, lesson, name, QUESTIONS[name]["ask"])
    return Item(kind, LOCAL_LESSON, name, str(record.get("ask")))


def _get_misconception(record: Record, item: Item) -> str | None:
    """Return the misconception in the first answer, CORRECT, or None for a damaged record."""
    if item.lesson != LOCAL_LESSON and (
        option := find_option(QUESTIONS[item.name], record.get("first"))
    ):
        return option.get("myth", CORRECT)
    if not all(isinstance(record.get(key), str) for key in ("ask", "first")):
        return None
    if "myth" not in record or not isinstance(record["myth"], str | None):
        return None
    return record["myth"] or CORRECT


def _get_diagnosis(record: Record) -> str | None:
    """Return the check's message without the student's values, CORRECT, or None if damaged."""
    if record.get("passed") is True:
        return CORRECT
    if record.get("passed") is not False or not isinstance(record.get("message"), str):
        return None
    first_line = record["message"].strip().partition("\n")[0]
    return re.sub(r"^(Your function stopped with \w+):.*", r"\1.", first_line) or None
