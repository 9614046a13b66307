"""Render questions, exercises and practice problems as HTML that works without Python."""

import copy
import inspect
from pathlib import Path

from sampling_lab.exercises.content import Task
from sampling_lab.exercises.exercise import Exercise
from sampling_lab.exercises.inspection import format_value
from sampling_lab.exercises.questions import Question, render_feedback
from sampling_lab.homework import Problem, generate_practice_variant
from sampling_lab.homework.practice import SECURE_STREAK
from sampling_lab.homework.rendering import render_data, render_solution
from sampling_lab.site.markup import render_template
from sampling_lab.site.output import write_data
from sampling_lab.widgets import LiveFigure

VARIANT_COUNT = 20  # for each problem


def describe_question(name: str, card: Question) -> dict[str, object]:
    """Return what the progress page needs to judge a stored answer."""
    correct_texts = [
        text
        for option in card.question["options"]
        if "myth" not in option
        for text in (option["text"], *option.get("formerly", []))
    ]
    return {"name": name, "ask": card.question["ask"], "correct": correct_texts}


def render_question(name: str, card: Question) -> str:
    options = [(option, render_feedback(option)) for option in card.question["options"]]
    return render_template("question", name=name, heading=card.heading, options=options)


def render_exercise(exercise: Exercise) -> str:
    return render_template("exercise", exercise=exercise, result=_describe_result(exercise))


def _describe_result(exercise: Exercise) -> str:
    """Return the solution's value, or for a function its value in the first test case."""
    arguments = exercise.cases[0] if exercise.cases else ()
    result = exercise.solution(*copy.deepcopy(arguments))
    if isinstance(result, LiveFigure):
        return f"The explorer opens with this caption: {result.description}"
    if not exercise.cases:
        return f"{exercise.variable} = {format_value(result)}"
    names = inspect.signature(exercise.solution).parameters
    lines = [f"{name} = {format_value(x)}" for name, x in zip(names, arguments, strict=False)]
    return "\n".join(["With", *lines, f"the function returns {format_value(result)}"])


def render_practice(tasks: list[Task[Problem]], site: Path) -> str:
    """Return the practice card. Problems that need no software, having no data, come first."""
    problems = {
        task.name: [_describe_variant(task, index) for index in range(VARIANT_COUNT)]
        for task in tasks
    }
    tasks = sorted(tasks, key=lambda task: bool(problems[task.name][0]["csv"]))
    url = write_data(site, {"problems": problems, "secureStreak": SECURE_STREAK})
    return render_template("practice", tasks=tasks, url=url)


def _describe_variant(task: Task[Problem], index: int) -> dict[str, object]:
    variant = generate_practice_variant(task, index)
    statement = variant.statement
    parts = [
        {**part.to_dict(), "label": label, "solutionHtml": render_solution(part)}
        | {"digest": f"{label}-{statement.compute_digest(label)}"}
        for label, part in variant.parts_by_label.items()
    ]
    return {
        "context": variant.context,
        "dataHtml": render_data(statement),
        "csv": statement.get_data().to_csv(index=False) if statement.data else "",
        "parts": parts,
    }
