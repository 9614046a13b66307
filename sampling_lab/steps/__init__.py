"""The "Try this" steps of an explorer: declared in TOML, shown on a card, and replayed by tests."""

from sampling_lab.steps.card import StepsCard, try_this
from sampling_lab.steps.loading import STEPS_DIRECTORY, find_step_set, load_step_sets
from sampling_lab.steps.model import Action, Step, StepSet
from sampling_lab.steps.replay import perform_action, perform_step, verify_step

__all__ = [
    "STEPS_DIRECTORY",
    "Action",
    "Step",
    "StepSet",
    "StepsCard",
    "find_step_set",
    "load_step_sets",
    "perform_action",
    "perform_step",
    "try_this",
    "verify_step",
]
