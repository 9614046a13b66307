"""Read an assignment's TOML file."""

import math
import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeIs

from sampling_lab.exercises.content import find_task
from sampling_lab.homework.catalog import PROBLEM
from sampling_lab.homework.problems import Problem, Variant
from sampling_lab.homework.seeds import get_pool_index, get_pool_seed, get_student_seed

SAMPLE_VARIANT_COUNT = 20  # how many variants are searched for the name of a mistake


@dataclass(frozen=True)
class Correction:
    """A change to how one part is scored. It never changes a student's data."""

    tolerance: float | None = None  # replaces the tolerance of the key
    accept: Sequence[str] = ()  # the names of mistakes that earn full points
    full_credit: bool = False  # for every student, answered or not


@dataclass(frozen=True)
class AssignedProblem:
    """A problem in an assignment. `number` counts from 1; `is_local` marks the instructor's own."""

    assignment_name: str
    number: int
    name: str
    problem: Problem
    points: float
    is_local: bool

    def get_seed(self, student_id: str) -> str:
        if not self.is_local:
            return get_student_seed(self.assignment_name, self.name, student_id)
        pool_index = get_pool_index(self.assignment_name, self.name, student_id)
        return get_pool_seed(self.assignment_name, self.name, pool_index)

    def generate_sample(self, index: int = 0) -> Variant:
        """Return a variant that shows which parts the problem has."""
        return self.problem.generate_variant(get_pool_seed(self.assignment_name, self.name, index))


@dataclass(frozen=True)
class Assignment:
    """`corrections` is keyed by part id: the problem's number and the part's label, as in "2b"."""

    name: str
    title: str
    instructions: str
    problems: Sequence[AssignedProblem]
    corrections: Mapping[str, Correction] = field(default_factory=dict)

    @property
    def max_points(self) -> float:
        return sum(assigned.points for assigned in self.problems)


def load_assignment(path: Path) -> Assignment:
    """Read the file at `path`. Raise ValueError, with the file's name and the cause, if invalid."""
    try:
        return _parse_assignment(tomllib.loads(path.read_text("utf-8-sig")), path)
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it with that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path} is not valid TOML: {error}.") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _parse_assignment(settings: dict[str, object], path: Path) -> Assignment:
    _check_keys(settings, ["name", "title", "instructions", "problems", "corrections"], "The file")
    name = _get_text(settings, "name", path.stem)
    if not re.fullmatch(r"\w[\w .()-]{0,59}", name):
        raise ValueError(
            f"name must be 1 to 60 letters, digits, spaces, dots or hyphens, got {name!r}."
        )
    points_by_name = settings.get("problems")
    if not isinstance(points_by_name, dict) or not points_by_name:
        raise ValueError("Expected a table [problems], with a line such as `flat_rents = 4`.")
    problems = []
    for number, (problem_name, points) in enumerate(points_by_name.items(), 1):
        if not _is_nonnegative_number(points):
            raise ValueError(
                f"The points of {problem_name!r} must be a number, 0 or more, got {points!r}. "
                "Settings such as title go above [problems]."
            )
        problem = find_task(PROBLEM, problem_name, path.parent).content
        is_local = problem_name not in PROBLEM.course_tasks
        problems.append(AssignedProblem(name, number, problem_name, problem, points, is_local))
    title, instructions = (
        _get_text(settings, "title", name),
        _get_text(settings, "instructions", ""),
    )
    corrections = _parse_corrections(settings.get("corrections", {}), problems)
    return Assignment(name, title, instructions, problems, corrections)


def _parse_corrections(table: object, problems: list[AssignedProblem]) -> dict[str, Correction]:
    if not isinstance(table, dict) or not all(isinstance(row, dict) for row in table.values()):
        raise ValueError("Expected lines such as `2b = { tolerance = 0.5 }` in [corrections].")
    parts = {
        f"{assigned.number}{label}": (assigned, label, part)
        for assigned in problems
        for label, part in assigned.generate_sample().parts_by_label.items()
    }
    _check_keys(table, list(parts), "[corrections]")
    corrections = {}
    for part_id, settings in table.items():
        assigned, label, part = parts[part_id]
        keys = ["accept", "full_credit", *([] if part.prompt.options else ["tolerance"])]
        _check_keys(settings, keys, f"The correction of {part_id}")
        correction = corrections[part_id] = Correction(**settings)
        if correction.tolerance is not None and not _is_nonnegative_number(correction.tolerance):
            raise ValueError(
                f"tolerance of {part_id} must be a number, 0 or more, got {correction.tolerance!r}."
            )
        if not isinstance(correction.full_credit, bool):
            raise ValueError(
                f"full_credit of {part_id} must be true or false, got {correction.full_credit!r}."
            )
        if "accept" in settings:
            _check_mistake_names(settings["accept"], assigned, label)
    return corrections


def _check_mistake_names(names: object, assigned: AssignedProblem, label: str) -> None:
    variants = map(assigned.generate_sample, range(SAMPLE_VARIANT_COUNT))
    parts = [variant.parts_by_label[label] for variant in variants]
    known_names = sorted({mistake.name for part in parts for mistake in part.mistakes})
    if not isinstance(names, list) or not all(name in known_names for name in names):
        raise ValueError(
            f"accept of {assigned.number}{label} must be a list of names from {known_names}, "
            f"got {names!r}."
        )


def _check_keys(table: Mapping[str, object], keys: list[str], description: str) -> None:
    if unknown_keys := table.keys() - set(keys):
        raise ValueError(
            f"{description} has {min(unknown_keys)!r}, which is not one of {', '.join(keys)}."
        )


def _get_text(settings: Mapping[str, object], key: str, default: str) -> str:
    value = settings.get(key, default)
    if not isinstance(value, str):
        raise ValueError(f"{key} must be text in quotes, got {value!r}.")
    return unicodedata.normalize("NFC", value)


def _is_nonnegative_number(value: object) -> TypeIs[int | float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf
