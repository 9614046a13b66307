"""Declared steps. Each field has the name of its TOML key."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Action:
    """At most one input (`set`, `press`, `key` or `points`), applied `times` times.

    Each of `points` is (x in data units, height from 0 to 1) in the panel with index `panel`.
    The caption must then contain each string in `expect`.
    """

    set: Mapping[str, str | float | bool] = field(default_factory=dict)
    press: str = ""
    key: str = ""
    points: tuple[tuple[float, float], ...] = ()
    panel: int = 0
    times: int = 1
    expect: tuple[str, ...] = ()


@dataclass(frozen=True)
class Step:
    """A prompt and its answer, in Markdown. `actions` start from the explorer's initial state.

    `given` lists the numbers in `answer` that come from neither `ask` nor a caption.
    """

    ask: str
    actions: tuple[Action, ...]
    answer: str = ""
    given: tuple[str, ...] = ()


@dataclass(frozen=True)
class StepSet:
    """The reader's `steps` and the instructor's `demo` for one explorer."""

    name: str
    steps: tuple[Step, ...]
    demo: tuple[Step, ...]
