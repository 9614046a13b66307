"""Find problems: the course's, and any in `problems/` beside a notebook or an assignment."""

from pathlib import Path

from sampling_lab.exercises.content import Task, TaskType, load_local_tasks, read_python_tasks
from sampling_lab.homework.problems import Problem


def _read_problems(path: Path) -> dict[str, Problem]:
    return read_python_tasks(path, "PROBLEMS", Problem)


def _find_problem_error(problem: object) -> str:
    if isinstance(problem, Problem) and isinstance(problem.skill, str) and callable(problem.build):
        return ""
    return 'should be Problem("skill", build), with the function build named without brackets'


PROBLEM = TaskType("problem", "[!._]*.py", _read_problems, _find_problem_error, "problems")


def list_problems(lesson: str) -> list[Task[Problem]]:
    """Return the problems of `lesson`: a number such as "05", or the stem of a file."""
    local = load_local_tasks(PROBLEM)
    tasks = [*PROBLEM.course_tasks.values(), *local.tasks.values()]
    if matches := [task for task in tasks if task.lesson == lesson]:
        return matches
    lessons = ", ".join(dict.fromkeys(repr(task.lesson) for task in tasks))
    errors = [*local.file_errors, *local.task_errors.values()]
    raise ValueError(" ".join([f"lesson must be one of {lessons}, got {lesson!r}.", *errors]))
