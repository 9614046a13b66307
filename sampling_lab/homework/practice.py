"""Practice problems with immediate feedback, and the record of which skills are secure."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Self

import ipywidgets as widgets
import pandas as pd

from sampling_lab import store
from sampling_lab.exercises.card import Card, Line, render_paragraphs, render_status
from sampling_lab.exercises.content import Task
from sampling_lab.exercises.progress_card import SKILL_KIND
from sampling_lab.homework.catalog import list_problems
from sampling_lab.homework.parts import Part
from sampling_lab.homework.problems import Problem, Variant
from sampling_lab.homework.rendering import (
    describe_data,
    list_prompt_lines,
    render_data,
    render_solution,
)
from sampling_lab.homework.statement import OPTION_LABELS, Answer, AnswerFormatError
from sampling_lab.widgets.cells import close_all

PRACTICE_KIND = "practice"
SECURE_STREAK = 2  # consecutive variants that were answered correctly at the first attempt
ALL_SKILLS = "All skills in turn"


def generate_practice_variant(task: Task[Problem], variant_index: int) -> Variant:
    """Return the variant that practice shows after `variant_index` presses of New problem."""
    return task.content.generate_variant(f"practice/{task.name}/{variant_index}")


@dataclass
class PracticeSession:
    """The current problem of one lesson and the answers to it, as the store has them."""

    tasks: list[Task[Problem]]
    record: store.Record
    task: Task[Problem]
    variant: Variant

    @classmethod
    def load_for_lesson(cls, lesson: str | int) -> Self:
        lesson = f"{lesson:02}" if isinstance(lesson, int) else lesson
        tasks = list_problems(lesson)
        record = store.load_record(PRACTICE_KIND, lesson, lesson)
        task = next((task for task in tasks if task.name == record.get("problem")), tasks[0])
        return cls(tasks, record, task, generate_practice_variant(task, record.get("index", 0)))

    def get_answer(self, label: str) -> Answer | None:
        """Return the latest answer, unless the problem has been edited since it was given."""
        saved = self.record.get("answers", {}).get(label)
        is_current = saved and saved["digest"] == self.variant.statement.compute_digest(label)
        return saved["answer"] if is_current else None

    def is_solved(self) -> bool:
        return all(
            (answer := self.get_answer(label)) is not None and part.judge_answer(answer).is_correct
            for label, part in self.variant.parts_by_label.items()
        )

    def save_answer(self, label: str, answer: Answer) -> None:
        saved = {"answer": answer, "digest": self.variant.statement.compute_digest(label)}
        answers = self.record.get("answers", {}) | {label: saved}
        self.record = store.save_record(self.record, problem=self.task.name, answers=answers)
        if not self.variant.parts_by_label[label].judge_answer(answer).is_correct:
            self.save_outcome(False)
        elif self.is_solved():
            self.save_outcome(True)

    def save_outcome(self, is_success: bool) -> None:
        """Update the skill. Only the first outcome of a variant counts."""
        if self.record.get("outcome") is not None:
            return
        self.record = store.save_record(self.record, outcome=is_success)
        streak = self.get_streak() + 1 if is_success else 0
        skill, is_secure = self.task.content.skill, streak >= SECURE_STREAK
        store.save_record(self._load_skill(), title=skill, streak=streak, secure=is_secure)

    def get_streak(self) -> int:
        return int(self._load_skill().get("streak", 0))

    def advance_problem(self, selected_name: str | None) -> None:
        """Move to a new variant of the problem `selected_name`, or of the next one if None."""
        names = [task.name for task in self.tasks]
        next_index = (names.index(self.task.name) + 1) % len(names)
        task = self.tasks[names.index(selected_name) if selected_name else next_index]
        index = self.record.get("index", 0) + 1
        self.task, self.variant = task, generate_practice_variant(task, index)
        self.record = store.save_record(
            self.record,
            problem=task.name,
            selected=selected_name,
            index=index,
            answers={},
            outcome=None,
        )

    def _load_skill(self) -> store.Record:
        return store.load_record(SKILL_KIND, self.task.name, self.task.lesson)


class PartForm:
    """The question, the inputs and the feedback of one part."""

    def __init__(self, session: PracticeSession, label: str, on_change: Callable[[], None]) -> None:
        self._session, self._label, self._on_change = session, label, on_change
        self.part: Part = session.variant.parts_by_label[label]
        prompt = self.part.prompt
        self.feedback, self.solution = widgets.HTML(), widgets.HTML()
        self.inputs = [
            widgets.Text(description=name, layout={"width": "15em"})
            for name in {"number": ["Answer"], "interval": ["Lower", "Upper"]}.get(prompt.kind, [])
        ]
        self.check_button = widgets.Button(description="Check")
        self.solution_button = widgets.Button(description="Solution").add_class("sl-minor")
        self.option_buttons = [
            widgets.Button(description=prompt.format_answer(option)) for option in prompt.options
        ]
        for button, letter in zip(self.option_buttons, OPTION_LABELS, strict=False):
            button.on_click(lambda _, letter=letter: self._submit_answer(letter))
        for text_input in self.inputs:
            text_input.on_msg(lambda *_: self._submit_inputs())  # sent on Enter
        self.check_button.on_click(lambda _: self._submit_inputs())
        self.solution_button.on_click(lambda _: self._toggle_solution())

        controls = self.option_buttons or [*self.inputs, self.check_button]
        flow = "column" if prompt.options else "row wrap"
        self.widget = widgets.VBox(
            [
                widgets.HTML(render_paragraphs(list_prompt_lines(f"({label})", prompt)[0])),
                widgets.Box(
                    [*controls, self.solution_button],
                    layout={"flex_flow": flow, "align_items": "flex-start"},
                ),
                self.feedback,
                self.solution,
            ]
        )
        if prompt.options:
            close_all(self.check_button)
        if (answer := session.get_answer(label)) is not None and not isinstance(answer, str):
            numbers = answer if isinstance(answer, list) else [answer]
            for text_input, number in zip(self.inputs, numbers, strict=False):
                text_input.value = f"{number:.12g}"
        self._show_feedback()

    def list_feedback_lines(self) -> list[Line]:
        if (answer := self._session.get_answer(self._label)) is None:
            return []
        judgement = self.part.judge_answer(answer)
        answer_text = self.part.prompt.format_answer(answer)
        if isinstance(answer, str):
            answer_text = answer_text.partition(".")[0]
        return [(f"{'✓' if judgement.is_correct else '✗'} {answer_text}:", judgement.feedback)]

    def _submit_inputs(self) -> None:
        texts = [text_input.value.strip() for text_input in self.inputs]
        if all(texts):
            self._submit_answer(texts)
        else:
            self._show_format_error(self.part.prompt.describe_format())

    def _submit_answer(self, value: object) -> None:
        try:
            answer = self.part.prompt.parse_answer(value)
        except AnswerFormatError as error:
            self._show_format_error(str(error))
            return
        self._session.save_answer(self._label, answer)
        self._show_feedback()
        self._on_change()

    def _show_format_error(self, message: str) -> None:
        self.feedback.value = render_status(render_paragraphs(("Not checked.", message)))

    def _show_feedback(self) -> None:
        self.feedback.value = render_status(render_paragraphs(*self.list_feedback_lines()))
        answer = self._session.get_answer(self._label)
        for button, option in zip(self.option_buttons, self.part.prompt.options, strict=True):
            button.button_style = "primary" if option == answer else ""

    def _toggle_solution(self) -> None:
        if self._session.get_answer(self._label) is None:
            self._session.save_outcome(False)
            self._on_change()
        content = render_status(render_solution(self.part))
        self.solution.value = "" if self.solution.value else content


class Practice(Card):
    """One problem at a time, with a choice of skill and a New problem button."""

    def __init__(self, lesson: str | int) -> None:
        self.session = PracticeSession.load_for_lesson(lesson)
        skills = {task.name: task.content.skill for task in self.session.tasks}
        selected_name = self.session.record.get("selected")
        self.skill = widgets.Dropdown(
            options=[(ALL_SKILLS, ""), *((skill, name) for name, skill in skills.items())],
            value=selected_name if selected_name in skills else "",
            description="Skill",
            layout={"width": "auto", "max_width": "100%"},
            style={"description_width": "initial"},
        )
        self.new_button = widgets.Button(description="New problem")
        self.skill.observe(lambda _: self._start_new_problem(), "value")
        self.new_button.on_click(lambda _: self._start_new_problem())
        self.context, self.status = widgets.HTML(), widgets.HTML()
        self.forms: dict[str, PartForm] = {}
        self._form_box = widgets.VBox()
        controls = widgets.HBox([self.skill, self.new_button]).add_class("sl-options")
        super().__init__([controls, self.context, self._form_box, self.status])
        self._show_problem()

    def _start_new_problem(self) -> None:
        self.session.advance_problem(self.skill.value or None)
        self._show_problem()

    def _show_problem(self) -> None:
        statement = self.session.variant.statement
        self.context.value = render_paragraphs(*self._list_context_lines())
        if statement.data:
            call = f'data = get_practice_data("{self.session.task.lesson}")'
            self.context.value += (
                render_data(statement)
                + render_paragraphs(("", "To work with the data, run this in a new cell:"))
                + f"<pre>from helpers import get_practice_data\n{escape(call)}</pre>"
            )
        old_forms = self.forms
        self.forms = {
            label: PartForm(self.session, label, self._show_status) for label in statement.prompts
        }
        self._form_box.children = [form.widget for form in self.forms.values()]
        for form in old_forms.values():
            close_all(form.widget)
        self._show_status()

    def _list_context_lines(self) -> list[Line]:
        statement = self.session.variant.statement
        lines = [(f"{self.session.task.content.skill}.", statement.context)]
        return [*lines, ("Data:", describe_data(statement))] if statement.data else lines

    def _show_status(self) -> None:
        status_lines = []
        if self.session.is_solved():
            remaining_count = SECURE_STREAK - self.session.get_streak()
            advice = f"To secure this skill, solve {remaining_count} more at the first attempt."
            status_lines = [("Solved.", advice if remaining_count > 0 else "This skill is secure.")]
        self.status.value = render_status(render_paragraphs(*status_lines))
        self.lines = self._list_context_lines()
        for label, form in self.forms.items():
            self.lines += list_prompt_lines(f"({label})", form.part.prompt)
            self.lines += form.list_feedback_lines()
        self.lines += status_lines
        self.record = self.session.record
        self.refresh()


def start_practice(lesson: str | int) -> Practice:
    """Show practice problems for a lesson, such as "05", or for a file in `problems/`."""
    return Practice(lesson)


def get_practice_data(lesson: str | int) -> pd.DataFrame:
    """Return the data of the problem that `start_practice(lesson)` is showing."""
    return PracticeSession.load_for_lesson(lesson).variant.statement.get_data()
