"""Multiple-choice questions. Choosing an option stores the answer and shows its feedback."""

import ipywidgets as widgets

from sampling_lab import store
from sampling_lab.exercises.card import Card, Line, render_paragraphs, render_status
from sampling_lab.exercises.content import QUESTION, Option, find_option, find_task
from sampling_lab.widgets.controls import set_visible

UNMATCHED_ANSWER = "The options have changed since then. Choose again to see the feedback."
VS_CODE_NOTICE = (
    "Before you hand in:",
    "VS Code does not save a click in the notebook file. Run this cell again, and then save.",
)


class Question(Card):
    def __init__(self, name: str, label: str) -> None:
        self._task = find_task(QUESTION, name)
        self.question = self._task.content
        self.heading = (label, self.question["ask"])
        self.feedback = widgets.HTML()
        self._selected_option: Option | None = None
        self.buttons = [widgets.Button() for _ in self.question["options"]]
        for button, option in zip(self.buttons, self.question["options"], strict=True):
            button.on_click(lambda _, option=option: self._select_option(option))
        self.clear = widgets.Button(description="Clear my answer").add_class("sl-minor")
        self.clear.on_click(lambda _: self._clear_answer())
        button_row = widgets.HBox(self.buttons).add_class("sl-options")
        super().__init__(
            [widgets.HTML(render_paragraphs(self.heading)), button_row, self.feedback, self.clear]
        )
        self._show_record(self._task.load_record())

    def _select_option(self, option: Option) -> None:
        if self._selected_option:
            return
        record = self._task.load_record()
        if "first" not in record:
            record = {**record, "first": option["text"], "myth": option.get("myth")}
        record = store.save_record(record, ask=self.question["ask"], answer=option["text"])
        self._show_record(record)
        if store.is_running_in_vs_code():
            self.feedback.value += render_status(render_paragraphs(VS_CODE_NOTICE))

    def _clear_answer(self) -> None:
        # The clear button is about to be hidden, which would drop the keyboard focus.
        options = self.question["options"]
        self.buttons[options.index(self._selected_option or options[0])].focus()
        self._show_record(store.save_record(self._task.load_record(), answer=None))

    def _show_record(self, record: store.Record) -> None:
        options = self.question["options"]
        selected = self._selected_option = find_option(self.question, record.get("answer"))
        for button, option in zip(self.buttons, options, strict=True):
            button.description = ("You chose: " if option is selected else "") + option["text"]
            button.button_style = "primary" if option is selected else ""
            button.disabled = selected is not None and option is not selected
        self.record = {"ask": self.question["ask"], **record}

        answer = self._get_current_text(record.get("answer"))
        first_answer = self._get_current_text(record.get("first"))
        self.lines = [self.heading]
        if selected:
            self.lines += [("You chose:", answer), _format_feedback(selected)]
            self.feedback.value = render_feedback(selected)
        else:
            notice = [("You chose:", answer), ("", UNMATCHED_ANSWER)] if answer else []
            self.lines += [*(("", f"○ {option['text']}") for option in options), *notice]
            self.feedback.value = render_status(render_paragraphs(*notice))
        if first_answer and first_answer != answer:
            self.lines.append(("Your first answer:", first_answer))
        set_visible(self.clear, selected is not None)
        self.snapshot_sync.covers = 0 if answer else self.question.get("covers", 0)
        self.refresh()

    def _get_current_text(self, stored_text: object) -> str:
        """Return the current wording of a stored answer, or the stored one if no option matches."""
        option = find_option(self.question, stored_text)
        return option["text"] if option else str(stored_text or "")


def _format_feedback(option: Option) -> Line:
    label = f"A common misconception: {option['myth']}." if "myth" in option else "Right."
    return label, option["why"]


def render_feedback(option: Option) -> str:
    """Return the HTML feedback for choosing `option`."""
    return render_status(render_paragraphs(_format_feedback(option)))


def predict(name: str) -> Question:
    """Ask for a prediction, before the lesson shows the result."""
    return Question(name, "Predict.")


def question(name: str) -> Question:
    """Ask a question about what the lesson has taught."""
    return Question(name, "Question.")
