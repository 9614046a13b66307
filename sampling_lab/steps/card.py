"""The card that lists an explorer's steps, each with a Show me button and a folded answer."""

from textwrap import indent
from urllib.parse import quote

import ipywidgets as widgets
import mistune

from sampling_lab.steps.loading import find_step_set
from sampling_lab.steps.model import Step, StepSet
from sampling_lab.steps.replay import play_step, validate_targets
from sampling_lab.widgets import LiveFigure
from sampling_lab.widgets.controls import set_visible

SKETCH_NOTICE = "This is an example. Your own drawing is kept, and changes here are not saved."
_render_markdown = mistune.create_markdown(escape=True, plugins=["math"])


def render_step(step: Step, prefix: str = "") -> str:
    """The prompt and the folded answer, as HTML."""
    answer = f"<details><summary>Answer</summary>{_render_markdown(step.answer)}</details>"
    return f"{_render_markdown(prefix + step.ask)}{answer}"


class StepsCard:
    """The footer of `explorer`. It has no rows if `step_set` declares only a demo."""

    def __init__(self, step_set: StepSet, explorer: LiveFigure) -> None:
        self.step_set, self._explorer = step_set, explorer
        self.buttons = [self._make_button(step) for step in step_set.steps]
        rows = [
            widgets.HBox(
                [widgets.HTMLMath(render_step(step, f"**{index + 1}.** ")), self.buttons[index]]
            ).add_class("sl-step")
            for index, step in enumerate(step_set.steps)
        ]
        self.restore_button = widgets.Button(description="Back to my drawing")
        self.restore_button.on_click(lambda _: self._restore_sketch())
        self.notice = widgets.HBox([widgets.HTML(SKETCH_NOTICE), self.restore_button])
        set_visible(self.notice.add_class("sl-notice"), False)
        heading = widgets.HTML("<strong>Try this</strong>")
        self.widget = widgets.VBox([heading, self.notice, *rows] if rows else [self.notice])
        self.widget.add_class(f"sl-step-set-{quote(step_set.name)}")
        if rows:
            self.widget.add_class("sl-steps")

    def render_snapshot(self) -> dict[str, str]:
        """The steps without buttons, by MIME type. PDF export uses the Markdown."""
        steps = self.step_set.steps
        if not steps:
            return {}
        items = "".join(f"<li>{render_step(step)}</li>" for step in steps)
        prompts = "\n".join(f"1.{indent(step.ask, '   ')[2:]}" for step in steps)
        answers = "\n".join(f"1.{indent(step.answer, '   ')[2:]}" for step in steps)
        return {
            "text/html": f'<div class="sl-saved-steps"><b>Try this</b><ol>{items}</ol></div>',
            "text/markdown": f"**Try this**\n\n{prompts}\n\n**Answers**\n\n{answers}",
        }

    def _make_button(self, step: Step) -> widgets.Button:
        def show_step(_button: widgets.Button) -> None:
            play_step(step, self._explorer)
            set_visible(self.notice, self._explorer.has_hidden_sketch)

        button = widgets.Button(description="Show me")
        button.on_click(show_step)
        return button

    def _restore_sketch(self) -> None:
        self._explorer.restore_sketch()
        set_visible(self.notice, False)


def try_this[Explorer: LiveFigure](name: str, explorer: Explorer) -> Explorer:
    """Attach the steps declared as `name` to `explorer`, and return it.

    The steps come from a TOML file in `steps/` beside the notebook, or else from the course.
    """
    if not isinstance(explorer, LiveFigure):
        raise TypeError(f"explorer must be a result such as explore.ladder(), not {explorer!r}.")
    step_set = find_step_set(name)
    for step in (*step_set.steps, *step_set.demo):
        validate_targets(step, explorer)
    explorer.set_footer(StepsCard(step_set, explorer))
    return explorer
