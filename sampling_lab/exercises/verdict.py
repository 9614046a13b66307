"""`check`, `hint` and `solution`, which take the name of an exercise."""

import html

import ipywidgets as widgets

from sampling_lab import store
from sampling_lab.exercises.card import Card, render_paragraphs, render_status
from sampling_lab.exercises.content import EXERCISE, Task, find_replacement, find_task
from sampling_lab.exercises.exercise import UNCHANGED, Exercise


class Verdict(Card):
    """Whether an answer `passed`, with a `message`, and buttons for the hint and the solution."""

    def __init__(self, task: Task[Exercise], answer: object) -> None:
        exercise = task.content
        judgement = exercise.judge_answer(answer)
        self.passed, self.message = judgement.is_correct, judgement.message
        line = ("✓" if self.passed else "○", self.message)
        self.help_panel = widgets.HTML()
        self.help = {  # a function that renders the HTML, by button label
            "Hint": lambda: render_paragraphs(("Hint.", exercise.hint)),
            "Solution": lambda: f"<pre>{html.escape(exercise.format_solution())}</pre>",
        }
        self.buttons = [widgets.Button(description=label) for label in self.help]
        for button in self.buttons:
            button.on_click(self._toggle_help)
        status = widgets.HTML(render_status(render_paragraphs(line)))
        super().__init__([status, widgets.HBox(self.buttons), self.help_panel])
        self.lines = [line]
        self.record = task.load_record()
        is_attempt = judgement.status != "missing" and not self.message.startswith(UNCHANGED)
        if is_attempt or "passed" in self.record:
            self.record = store.save_record(self.record, passed=self.passed, message=self.message)
        self.refresh()

    def _toggle_help(self, button: widgets.Button) -> None:
        content = render_status(self.help[button.description]())
        self.help_panel.value = "" if self.help_panel.value == content else content


class RetirementNotice(Card):
    """Stands in for the verdict of a retired exercise, and preserves its stored result."""

    def __init__(self, name: str, replacement: Task[Exercise]) -> None:
        record = store.load_record(EXERCISE.kind, name, replacement.lesson)
        self.passed = bool(record.get("passed"))
        self.message = _describe_retirement(name, replacement)
        lines = [("", self.message)]
        if "message" in record:
            lines.append(("Your last result:", record["message"]))
        super().__init__([widgets.HTML(render_status(render_paragraphs(*lines)))])
        self.lines = lines
        self.record = record if "passed" in record else None
        self.refresh()


def _describe_retirement(name: str, replacement: Task[Exercise]) -> str:
    return (
        f"The exercise {name!r} is no longer checked: {replacement.name!r} replaces it. If this "
        "notebook does not have the new exercise, run `sampling-lab --update`. Your work is kept."
    )


def check(name: str, answer: object) -> Verdict | RetirementNotice:
    """Say whether `answer` solves the exercise. A wrong or missing answer raises no error."""
    if replacement := find_replacement(name):
        return RetirementNotice(name, replacement)
    return Verdict(find_task(EXERCISE, name), answer)


def hint(name: str) -> None:
    """Print the exercise's hint."""
    if replacement := find_replacement(name):
        print(_describe_retirement(name, replacement))
    else:
        print(find_task(EXERCISE, name).content.hint)


def solution(name: str) -> None:
    """Print the exercise's worked solution."""
    if replacement := find_replacement(name):
        print(_describe_retirement(name, replacement))
    else:
        print(find_task(EXERCISE, name).content.format_solution())
