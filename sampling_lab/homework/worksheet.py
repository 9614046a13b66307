"""A student's side of an assignment. It uses no widgets, so it works in any notebook frontend."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd
from IPython.display import display

from sampling_lab import store
from sampling_lab.exercises.card import Line, render_paragraphs
from sampling_lab.homework.catalog import PROBLEM
from sampling_lab.homework.pool import get_pool_file_name, read_pool
from sampling_lab.homework.rendering import describe_data, list_prompt_lines, render_data
from sampling_lab.homework.seeds import get_student_seed, normalize_student_id
from sampling_lab.homework.statement import AnswerFormatError, Statement, format_points
from sampling_lab.homework.submission import (
    create_answer_record,
    find_latest_student_id,
    is_draw_index,
    load_answer_record,
    load_assignment_record,
)


class _ProblemEntry(NamedTuple):
    name: str
    points: float
    statement: Statement


class Worksheet:
    """One student's problems. It holds no keys, and never says whether an answer is right."""

    def __init__(self, name: str, student_id: str, problems: Mapping[str, float]) -> None:
        self.name, self.student_id = name, student_id
        record = load_assignment_record(name, student_id)
        statements = _load_statements(name, student_id, list(problems), record.get("draws", {}))
        draws = {problem: statement.draw_index for problem, statement in statements.items()}
        self._record = store.save_record(record, draws=draws)
        self._entries = {
            number: _ProblemEntry(problem, points, statements[problem])
            for number, (problem, points) in enumerate(problems.items(), 1)
        }
        self._parts = {
            f"{number}{label}": (entry, label)
            for number, entry in self._entries.items()
            for label in entry.statement.prompts
        }

    def __repr__(self) -> str:
        return f"<Assignment {self.name!r} of student {self.student_id!r}>"

    def get_data(self, number: int) -> pd.DataFrame:
        """Return a fresh copy of the data of problem `number`."""
        return self._get_entry(number).statement.get_data()

    def show_problem(self, number: int) -> None:
        """Show the context, the data and the questions of problem `number`."""
        _, points, statement = self._get_entry(number)
        context_lines = [("", statement.context)]
        if statement.data:
            context_lines.append(("Data:", describe_data(statement)))
        _display_lines(context_lines, extra_html=render_data(statement))
        part_lines = []
        for label, part_points in statement.divide_points(points).items():
            heading = f"{number}{label} ({format_points(part_points)})."
            part_lines += list_prompt_lines(heading, statement.prompts[label])
        _display_lines(part_lines)

    def save_answer(self, part_id: str, *values: object) -> None:
        """Save an answer in the store and this cell's output, or say why it is not well formed.

        `values` is the answer, or the two limits of an interval.
        """
        if part_id not in self._parts:
            raise ValueError(f"part_id must be one of {', '.join(self._parts)}, got {part_id!r}.")
        entry, label = self._parts[part_id]
        prompt = entry.statement.prompts[label]
        answer = values[0] if len(values) == 1 else values
        try:
            parsed = prompt.parse_answer(answer)
        except AnswerFormatError as error:
            line = (f"○ {part_id} was not saved.", str(error))
            if answer is ...:
                advice = f"Replace the ... with your answer. {prompt.describe_format()}"
                line = (f"○ {part_id} is not answered in this cell.", advice)
            _display_lines([line])
            self._display_answer(part_id, "still has your earlier answer")
            return
        changes = create_answer_record(self._record, entry.name, label, entry.statement, parsed)
        store.save_record(load_answer_record(self._record, entry.name, label), **changes)
        if prompt.has_too_few_decimals(parsed):
            advice = f"{prompt.describe_format()} If you rounded more, save it again."
            _display_lines([("Check the rounding.", advice)])
        self._display_answer(part_id)

    def show_student(self) -> None:
        """Show the assignment's name and the student's id, and save both in the output."""
        line = (f"{self.name}:", f"these problems are for the student id {self.student_id}")
        _display_lines([line], self._record)

    def show_answers(self) -> None:
        """List the missing answers and the saved ones, and copy the latter to the output."""
        self.show_student()
        for part_id in self._parts:
            self._display_answer(part_id)
        if missing_ids := [part_id for part_id in self._parts if not self._load_answer(part_id)]:
            advice = "Type each answer in its cell, and run that cell and then this one."
            _display_lines([(f"○ No answer to {', '.join(missing_ids)}.", advice)])
        else:
            _display_lines([("Every part has an answer.", "Save the notebook, and hand it in.")])

    def _load_answer(self, part_id: str) -> store.Record | None:
        """Return the stored answer, unless there is none for the part's present data."""
        entry, label = self._parts[part_id]
        record = load_answer_record(self._record, entry.name, label)
        return record if record.get("digest") == entry.statement.compute_digest(label) else None

    def _display_answer(self, part_id: str, status: str = "is saved") -> None:
        if record := self._load_answer(part_id):
            entry, label = self._parts[part_id]
            text = entry.statement.prompts[label].format_answer(record["answer"])
            _display_lines([(f"● {part_id} {status}:", text)], record)

    def _get_entry(self, number: int) -> _ProblemEntry:
        if number not in self._entries:
            raise ValueError(f"number must be from 1 to {len(self._entries)}, got {number!r}.")
        return self._entries[number]


def open_assignment(name: str, student_id: str | int, problems: Mapping[str, float]) -> Worksheet:
    """Return a student's own variants of `problems`, which maps each problem's name to its points.

    The notebook that `sampling-lab --assign` writes makes this call.
    """
    previous_id = find_latest_student_id(name)
    worksheet = Worksheet(name, normalize_student_id(student_id), problems)
    worksheet.show_student()
    if previous_id not in (None, worksheet.student_id):
        advice = (
            f"It was {previous_id}, so the data have changed too. Run each problem's first cell "
            "again, and calculate its answers from the new data."
        )
        _display_lines([("The id has changed.", advice)])
    return worksheet


def _load_statements(
    assignment_name: str, student_id: str, names: list[str], draw_indices: Mapping[str, object]
) -> dict[str, Statement]:
    """A draw that the student has already seen is reused, even if a key has changed since."""
    statements = {}
    if local_names := [name for name in names if name not in PROBLEM.course_tasks]:
        path = store.get_notebook_path().with_name(get_pool_file_name(assignment_name))
        statements = read_pool(path, assignment_name, student_id) if path.exists() else {}
        if missing_names := [name for name in local_names if name not in statements]:
            raise ValueError(
                f"The problem {missing_names[0]!r} is not one of the course's. Put the file "
                f"{path.name}, which came with this notebook, in {path.parent}. If there was no "
                "such file, update Sampling Lab."
            )
    for name in set(names) - statements.keys():
        problem = PROBLEM.course_tasks[name].content
        seed = get_student_seed(assignment_name, name, student_id)
        if is_draw_index(draw_index := draw_indices.get(name)):
            statements[name] = problem.rebuild_variant(seed, draw_index).statement
        else:
            statements[name] = problem.generate_variant(seed).statement
    return statements


def _display_lines(
    lines: list[Line], record: store.Record | None = None, extra_html: str = ""
) -> None:
    plain = "\n".join(f"{lead} {text}".strip() for lead, text in lines)
    # The class stops MathJax from reading the text between two dollar signs as a formula.
    html = (
        f'<div class="tex2jax_ignore mathjax_ignore">{render_paragraphs(*lines)}{extra_html}</div>'
    )
    metadata = {store.METADATA_KEY: record} if record else {}
    display({"text/plain": plain, "text/html": html}, metadata=metadata, raw=True)
