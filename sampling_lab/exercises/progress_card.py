"""A student's progress in each lesson, with controls that clear a lesson and undo that."""

import ipywidgets as widgets

from sampling_lab import store
from sampling_lab.exercises.card import Card, Line, render_paragraphs, render_status
from sampling_lab.exercises.content import EXERCISE, QUESTION, find_option, load_local_tasks
from sampling_lab.resources import list_lessons
from sampling_lab.widgets.controls import set_visible

# A practice problem reports a skill by saving a record of this kind, with `title` and `secure`.
SKILL_KIND = "skill"


class Progress(Card):
    """Covers the course's lessons and `practice/` beside the notebook, with any errors there."""

    def __init__(self) -> None:
        questions, exercises = load_local_tasks(QUESTION), load_local_tasks(EXERCISE)
        self._questions = [*QUESTION.course_tasks.values(), *questions.tasks.values()]
        self._exercises = [*EXERCISE.course_tasks.values(), *exercises.tasks.values()]
        self._errors = [*questions.file_errors, *questions.task_errors.values()]
        self._errors += [*exercises.file_errors, *exercises.task_errors.values()]
        self._titles = {}
        for path in list_lessons():
            lesson = store.get_lesson_id(path.name)
            self._titles[lesson] = f"{lesson} {path.stem[3:].capitalize()}"
        for path in [task.path for task in self._questions + self._exercises]:
            self._titles.setdefault(store.get_lesson_id(path.name), path.stem.capitalize())
        for record in store.list_records(SKILL_KIND):
            self._titles.setdefault(record["lesson"], record["lesson"].capitalize())
        self._undo_stack: list[list[store.Record]] = []

        lessons = {*self._titles, store.get_lesson_id(store.get_notebook_path().name)}
        self.table, self.status = widgets.HTML(), widgets.HTML()
        self.lesson = widgets.Dropdown(options=sorted(lessons), description="Lesson")
        self.clear = widgets.Button(description="Clear its answers and drawings")
        self.undo = widgets.Button(description="Undo")
        self.confirm = widgets.Button(button_style="danger")
        self.cancel = widgets.Button(description="Cancel")
        # Each step has its own button at its own position, so a double-click performs one step.
        self.confirmation_row = widgets.HBox([self.confirm, self.cancel])
        self.lesson.observe(lambda _: self._show_progress(), "value")
        self.clear.on_click(lambda _: self._request_confirmation())
        self.confirm.on_click(lambda _: self._clear_lesson())
        self.cancel.on_click(lambda _: self._finish_action())
        self.undo.on_click(lambda _: self._undo_clear())
        controls = widgets.HBox([self.lesson, self.clear, self.undo])
        super().__init__([self.table, controls, self.confirmation_row, self.status])
        self._show_progress()

    def _request_confirmation(self) -> None:
        self.confirm.description = f"Yes, clear lesson {self.lesson.value}"
        set_visible(self.confirmation_row, True)

    def _clear_lesson(self) -> None:
        if records := store.clear_lesson(self.lesson.value):
            self._undo_stack.append(records)
        self._finish_action(("Cleared.", "Open that lesson, run all its cells, and save it."))

    def _undo_clear(self) -> None:
        if self._undo_stack:
            store.restore_records(self._undo_stack.pop())
        self._finish_action(("Restored.", "The answers and drawings are back."))

    def _finish_action(self, *status_lines: Line) -> None:
        self.clear.focus()  # the button that was pressed is about to be hidden
        self._show_progress(*status_lines)

    def _show_progress(self, *status_lines: Line) -> None:
        skills = [record for record in store.list_records(SKILL_KIND) if "secure" in record]
        self.lines = []
        for lesson in self._titles:
            self.lines += self._summarize_lesson(lesson, skills)
        self.lines += [("Not counted.", error) for error in self._errors]
        self.table.value = render_paragraphs(*self.lines)
        self.status.value = render_status(render_paragraphs(*status_lines))
        set_visible(self.confirmation_row, False)
        set_visible(self.undo, bool(self._undo_stack))
        self.refresh()

    def _summarize_lesson(self, lesson: str, skills: list[store.Record]) -> list[Line]:
        """Return the lesson's counts, its skills, and each question first answered wrongly."""
        counts, details = [], []
        for is_secure, label in [(True, "✓ Secure skills"), (False, "○ Skills to practise")]:
            titles = [
                str(record.get("title", record["name"]))
                for record in skills
                if record["lesson"] == lesson and bool(record["secure"]) == is_secure
            ]
            if titles:
                details.append(f"{label}: {'; '.join(titles)}")
        if questions := [task for task in self._questions if task.lesson == lesson]:
            answered = [(task, r) for task in questions if "first" in (r := task.load_record())]
            counts.append(f"{len(answered)} of {len(questions)} questions answered")
            for task, record in answered:
                option = find_option(task.content, record["first"])
                if (option or record).get("myth"):
                    text = option["text"] if option else record["first"]
                    details.append(f"✗ {task.content['ask']} You first chose: {text}")
        if exercises := [task for task in self._exercises if task.lesson == lesson]:
            passed_count = sum(bool(task.load_record().get("passed")) for task in exercises)
            counts.append(f"{passed_count} of {len(exercises)} exercises passed")
        if not counts and not details:
            return []
        title = self._titles[lesson].replace("_", " ")
        return [(f"{title}:", ", ".join(counts)), *(("", detail) for detail in details)]


def progress() -> Progress:
    """Show what is done in each lesson, the secure skills, and the missed questions."""
    return Progress()
