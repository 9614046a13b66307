"""Load questions and exercises: the course's, and any in `practice/` beside the notebook."""

import sys
import tomllib
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import NotRequired, TypedDict

from sampling_lab.exercises.exercise import Exercise
from sampling_lab.exercises.validation import find_exercise_error, find_question_error
from sampling_lab.resources import COURSE_DIRECTORY
from sampling_lab.store import Record, get_lesson_id, get_notebook_path, load_record

PRACTICE_DIRECTORY = COURSE_DIRECTORY / "practice"


class Option(TypedDict):
    text: str
    why: str
    myth: NotRequired[str]  # absent from the correct option
    formerly: NotRequired[list[str]]  # earlier wordings of `text`, which stored answers may hold


class QuestionSpec(TypedDict):
    ask: str
    options: list[Option]
    covers: NotRequired[int]
    lesson: NotRequired[str]  # set by get_questions


@dataclass(frozen=True)
class TaskType[T]:
    """How the definitions of one kind of task are found, read and validated."""

    kind: str
    file_pattern: str
    read_file: Callable[[Path], dict[str, T]]
    find_error: Callable[[object], str]
    directory_name: str = "practice"  # in the course's notebooks/, and beside a user's notebook

    @cached_property
    def course_tasks(self) -> dict[str, Task[T]]:
        return {
            name: Task(self.kind, name, content, path)
            for path in sorted((COURSE_DIRECTORY / self.directory_name).glob(self.file_pattern))
            for name, content in self.read_file(path).items()
        }


@dataclass(frozen=True)
class Task[T]:
    """A question or an exercise, and the file that defines it."""

    kind: str
    name: str
    content: T
    path: Path

    @property
    def lesson(self) -> str:
        return get_lesson_id(self.path.name)

    def load_record(self) -> Record:
        return load_record(self.kind, self.name, self.lesson)


@dataclass
class LocalTasks[T]:
    """The valid tasks in `practice/` beside the notebook, and the errors found there."""

    tasks: dict[str, Task[T]] = field(default_factory=dict)
    task_errors: dict[str, str] = field(default_factory=dict)  # by task name
    file_errors: list[str] = field(default_factory=list)


def _read_questions(path: Path) -> dict[str, QuestionSpec]:
    return tomllib.loads(path.read_text("utf-8-sig"))


def read_python_tasks[T](path: Path, variable: str, task_class: type[T]) -> dict[str, T]:
    """Run the file at `path`, and return its dictionary `variable`, not yet validated."""
    # An import could use cached bytecode, and so miss an edit made within the same second.
    module = sys.modules[str(path)] = ModuleType(str(path))
    module.__file__ = str(path)
    exec(compile(path.read_text("utf-8-sig"), path, "exec"), vars(module))
    tasks = getattr(module, variable, None)
    if not isinstance(tasks, dict):
        example = f'{{"name": {task_class.__name__}(...)}}'
        raise ValueError(f"It needs a dictionary, {variable} = {example}.")
    return tasks


def _read_exercises(path: Path) -> dict[str, Exercise]:
    return read_python_tasks(path, "EXERCISES", Exercise)


QUESTION = TaskType("question", "[!._]*.toml", _read_questions, find_question_error)
EXERCISE = TaskType("exercise", "[!._]*.py", _read_exercises, find_exercise_error)


def get_questions() -> dict[str, QuestionSpec]:
    """Return the course's questions by name, each with its `lesson`."""
    tasks = QUESTION.course_tasks.values()
    return {task.name: {**task.content, "lesson": task.lesson} for task in tasks}


def get_exercises() -> dict[str, Exercise]:
    """Return the course's exercises by name."""
    return {name: task.content for name, task in EXERCISE.course_tasks.items()}


def find_option(question: QuestionSpec, text: object) -> Option | None:
    """Return the option whose current or former wording is the stored answer `text`."""
    for option in question["options"]:
        if text in (option["text"], *option.get("formerly", [])):
            return option
    return None


def load_local_tasks[T](task_type: TaskType[T], directory: Path | None = None) -> LocalTasks[T]:
    """Read the user's tasks under `directory`, which defaults to the notebook's directory.

    Not cached, so that rerunning a cell picks up an edit.
    """
    task_directory = (directory or get_notebook_path().parent) / task_type.directory_name
    local = LocalTasks[T]()
    course_tasks = task_type.course_tasks
    origins = dict.fromkeys(course_tasks, "the course")
    for path in sorted(task_directory.glob(task_type.file_pattern)):
        file_name = f"{task_type.directory_name}/{path.name}"
        course_path = COURSE_DIRECTORY / file_name
        try:
            if course_path.exists() and course_path.read_bytes() == path.read_bytes():
                continue
            contents = task_type.read_file(path)
        except (Exception, SystemExit) as error:
            local.file_errors.append(f"{file_name} cannot be read. {_format_error(error, path)}")
            continue
        for name, content in contents.items():
            if course_path.exists() and name in course_tasks:
                continue  # an older or extended copy of one of the course's files
            if name in origins:
                message = f"has the same name as one in {origins[name]}. Rename it"
            else:
                message = task_type.find_error(content)
                origins[name] = file_name
            if message:
                local.task_errors[name] = (
                    f"In {file_name}, the {task_type.kind} {name!r} {message}."
                )
                local.tasks.pop(name, None)
            else:
                local.tasks[name] = Task(task_type.kind, name, content, path)
    return local


def find_task[T](task_type: TaskType[T], name: str, directory: Path | None = None) -> Task[T]:
    """Return the task called `name`. A course task takes precedence over a local one."""
    kind, course_tasks = task_type.kind, task_type.course_tasks
    if not isinstance(name, str):
        raise ValueError(f"The {kind}'s name should be text in quotes, not {name!r}.")
    if name in course_tasks:
        is_lesson = (COURSE_DIRECTORY / get_notebook_path().name).exists()
        errors = {} if is_lesson else load_local_tasks(task_type, directory).task_errors
        if conflict := errors.get(name):
            print(f"{conflict} This one is the course's.", file=sys.stderr)
        return course_tasks[name]
    local = load_local_tasks(task_type, directory)
    if name in local.task_errors:
        raise ValueError(local.task_errors[name])
    if name not in local.tasks:
        names = ", ".join(map(repr, [*local.tasks, *course_tasks]))
        advice = " ".join(local.file_errors) or f"The {kind}'s name should be one of {names}."
        location = f"in {directory}" if directory else "beside the notebook"
        raise ValueError(
            f"There is no {kind} {name!r} in the course or in {task_type.directory_name}/ "
            f"{location}. {advice}"
        )
    return local.tasks[name]


def find_replacement(name: str) -> Task[Exercise] | None:
    """Return the exercise that replaces the retired exercise `name`, if `name` is retired."""
    tasks = EXERCISE.course_tasks
    if not isinstance(name, str) or name in tasks:
        return None
    tasks = tasks | load_local_tasks(EXERCISE).tasks
    replacements = (task for task in tasks.values() if name in task.content.replaces)
    return None if name in tasks else next(replacements, None)


def _format_error(error: BaseException, path: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    line_numbers = [frame.lineno for frame in frames if frame.filename == str(path)]
    location = f" (line {line_numbers[-1]})" if line_numbers else ""
    return f"{type(error).__name__}: {error}{location}"
