"""Pointer and key events on a picture, and the states that they edit."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from sampling_lab.widgets.state import State

INPUT_MARGIN_POINTS = 8
SKETCH_INSTRUCTIONS = "Drag to draw. Or click the picture, pick a bar with ← → and set it with ↑ ↓."


@dataclass(frozen=True)
class InputEvent:
    """An arrow key, or the pointer's path: x in the panel's units, and height from 0 to 1."""

    panel: Axes | None = None
    points: list[tuple[float, float]] = field(default_factory=list)
    pressed: bool = False
    key: str = ""

    @property
    def x(self) -> float:
        return self.points[-1][0]

    @property
    def height(self) -> float:
        return self.points[-1][1]

    @property
    def step(self) -> int:
        """1 for the right or up key, -1 for left or down, and 0 for the pointer."""
        return {"right": 1, "up": 1, "left": -1, "down": -1}.get(self.key, 0)


def get_touch_region(ax: Axes) -> list[float]:
    """The input area of `ax` as (left, bottom, width, height), in fractions of the figure."""
    region = ax.bbox.padded(INPUT_MARGIN_POINTS).transformed(ax.figure.transFigure.inverted())
    return list(map(float, region.bounds))


def locate_stroke(
    panels: list[Axes], pixels: NDArray[np.float64], pressed: bool
) -> InputEvent | None:
    """The event for the first of `panels` that the stroke enters, if any."""
    for pixel in pixels:
        for ax in panels:
            if ax.bbox.padded(INPUT_MARGIN_POINTS).contains(*pixel):
                return InputEvent(
                    ax, ax.get_xaxis_transform().inverted().transform(pixels).tolist(), pressed
                )
    return None


def make_drag_handler(slider: widgets.Widget) -> Callable[[InputEvent], None]:
    """An input handler that moves `slider` to the pointer, or by one step for an arrow key."""

    def move_slider(event: InputEvent) -> None:
        if event.key:
            slider.value += event.step * slider.step
        elif event.pressed:
            slider.value = slider.min + slider.step * round((event.x - slider.min) / slider.step)

    return move_slider


@dataclass
class SelectionLock(State):
    """A click locks the selection against pointer movement, until another click or a key."""

    is_locked: bool = False

    def accepts(self, event: InputEvent) -> bool:
        """Whether `event` should change the selection."""
        if event.key or event.pressed:
            self.is_locked = event.pressed
            return True
        return not self.is_locked


@dataclass
class Sketch(State):
    """Bars with heights from 0 to 1. Drag to set them, or pick with ← → and adjust with ↑ ↓."""

    centres: NDArray[np.float64]
    heights: NDArray[np.float64]
    fill_fraction: float = 1  # the fraction of the panel that a bar of height 1 fills
    selected_index: int | None = None

    def edit(self, event: InputEvent) -> None:
        if event.key:
            self._apply_key(event)
        elif event.pressed:
            path = [
                (int(np.abs(self.centres - x).argmin()), y / self.fill_fraction)
                for x, y in event.points
            ]
            for (start, low), (end, high) in pairwise([path[0], *path]):
                crossed = np.linspace(end, start, abs(end - start) + 1).round().astype(int)
                self.heights[crossed] = np.linspace(high, low, len(crossed)).clip(0, 1).round(2)
            self.selected_index = None

    def _apply_key(self, event: InputEvent) -> None:
        if self.selected_index is None:
            self.selected_index = len(self.heights) // 2
        if event.key in ("left", "right"):
            self.selected_index = int(
                np.clip(self.selected_index + event.step, 0, len(self.heights) - 1)
            )
        else:
            height = self.heights[self.selected_index] + 0.1 * event.step
            self.heights[self.selected_index] = np.clip(height, 0, 1).round(2)
