"""Apply declared steps to a live figure."""

import re
from collections.abc import Iterable, Iterator, Sequence

from sampling_lab.steps.model import Action, Step
from sampling_lab.widgets import LiveFigure
from sampling_lab.widgets.input_events import InputEvent

SHORT_DELAY_MILLISECONDS = 350
READING_DELAY_MILLISECONDS = 1_500  # after an action whose caption the answer relies on
_RESET = Action(press="Reset")
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"


def validate_targets(step: Step, explorer: LiveFigure) -> None:
    """Raise ValueError if `step` names a control, button or panel that `explorer` lacks."""
    for action in step.actions:
        targets: list[tuple[str, Iterable[object], Sequence[object]]] = [
            ("control", action.set, list(explorer.controls)),
            ("button", [action.press] if action.press else [], list(explorer.actions)),
            ("panel", [action.panel], list(range(len(explorer.panels)))),
        ]
        for kind, names, valid_names in targets:
            if unknown := [name for name in names if name not in valid_names]:
                raise ValueError(
                    f"The step {step.ask!r} uses the {kind} {unknown[0]!r}, "
                    f"but the explorer has only {valid_names}."
                )


def perform_action(action: Action, explorer: LiveFigure) -> str:
    """Apply `action`, run any animation or simulation to its end, and return the caption."""
    for _ in range(action.times):
        _apply_input(action, explorer)
        explorer.run_until_idle()
    return explorer.description


def perform_step(step: Step, explorer: LiveFigure) -> list[str]:
    """Reset `explorer` and perform `step`. Returns the caption after each action.

    A stored drawing is left unchanged; `explorer.restore_sketch()` displays it again.
    """
    validate_targets(step, explorer)
    with explorer.preserve_sketch():
        perform_action(_RESET, explorer)
        return [perform_action(action, explorer) for action in step.actions]


def play_step(step: Step, explorer: LiveFigure) -> None:
    """Start `step` as `perform_step` would, but paced by the browser and without blocking."""

    def apply_actions() -> Iterator[int]:
        delay = 0
        for action in (_RESET, *step.actions):
            for _ in range(action.times):
                if delay:
                    yield delay
                _apply_input(action, explorer)
                delay = SHORT_DELAY_MILLISECONDS
            if action.expect:
                delay = READING_DELAY_MILLISECONDS

    explorer.play_script(apply_actions())


def verify_step(step: Step, explorer: LiveFigure) -> None:
    """Perform `step`, and raise ValueError unless the captions support its answer."""
    expected_texts = [text for action in step.actions for text in action.expect]
    if not expected_texts:
        raise ValueError(f"The step {step.ask!r} has no action with `expect`.")
    captions = perform_step(step, explorer)
    for number, (action, caption) in enumerate(zip(step.actions, captions, strict=True), 1):
        if missing := [text for text in action.expect if text not in caption]:
            raise ValueError(
                f"After action {number} of the step {step.ask!r}, "
                f"the caption lacks {missing}. It is: {caption}"
            )
    supported = re.findall(_NUMBER, " ".join([step.ask, *expected_texts, *step.given]))
    for number_text, percent_sign in re.findall(f"({_NUMBER})(%?)", step.answer):
        if (percent_sign or "." in number_text) and number_text not in supported:
            raise ValueError(
                f"The answer to {step.ask!r} quotes {number_text}{percent_sign}, "
                "which is not in `ask`, `expect` or `given`."
            )


def _apply_input(action: Action, explorer: LiveFigure) -> None:
    if action.set:
        explorer.set_controls(action.set)
    elif action.press:
        explorer.press(action.press)
    elif action.key:
        explorer.handle_input(InputEvent(key=action.key))
    elif action.points:
        panel = explorer.panels[action.panel]
        explorer.handle_input(InputEvent(panel, list(action.points), pressed=True))
