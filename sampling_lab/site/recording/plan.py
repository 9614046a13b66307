"""The types that declare which frames of an explorer are recorded."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from sampling_lab.steps import Action

# A frame's coordinates: the value of each control, and of each of the names below that applies.
type Point = dict[str, Hashable]
# A cross product. Each control has its values, or a number of evenly spread ones. The values that
# steps name are added. A control that is not listed keeps its initial value.
type Grid = Mapping[str, int | Sequence[Hashable]]

PRESET = "#preset"
COUNT = "#count"
LOWEST, HIGHEST = "#lowest", "#highest"
ALL = 1_000  # as a number of values in a `Grid`


@dataclass(frozen=True)
class Counter:
    """Buttons that draw new samples. The coordinate `COUNT` is the sum of their increments.

    increments:      the amount that each button adds.
    counts:          the counts that are recorded at every grid point.
    series_length:   the number of draws at the settings where a step presses a button, at the
                     initial settings, and at each change from those in `series_settings`.
    animated_counts: the counts whose animation is recorded.
    play_button:     advances through the recorded counts.
    """

    increments: Mapping[str, int]
    counts: Sequence[int]
    series_length: int = 0
    series_settings: Sequence[Point] = ()
    animated_counts: Sequence[int] = ()
    play_button: str = ""


@dataclass(frozen=True)
class Collector:
    """A slider whose explorer retains the range, `LOWEST` to `HIGHEST`, that it has visited."""

    control: str
    collect_button: str
    sweep_button: str = ""


@dataclass(frozen=True)
class Presets:
    """A menu that replaces drawing, dragging or pointing in the picture.

    actions:       the inputs that each option stands for.
    initial_label: the option that applies no input.
    control:       an existing menu to extend, instead of adding one.
    counts:        with a `Counter`, the counts at which the options are recorded.
    is_selection:  whether an option only highlights part of the picture. A selection is recorded
                   at the settings that steps name, and any other option at every grid point.
    """

    label: str
    initial_label: str
    actions: Mapping[str, Sequence[Action]]
    control: str = PRESET
    counts: Sequence[int] = (0,)
    is_selection: bool = False


@dataclass(frozen=True)
class Plan:
    """The frames to record. Without `grids`, one grid is chosen to suit the controls.

    rewordings: replacements in the steps' text, for inputs that the page provides differently.
    """

    grids: Sequence[Grid] = ()
    counter: Counter | None = None
    collector: Collector | None = None
    presets: Presets | None = None
    rewordings: Mapping[str, str] = field(default_factory=dict)
