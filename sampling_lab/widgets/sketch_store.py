"""Persist a student's drawing in an explorer, together with the control values."""

import zlib
from collections.abc import Mapping
from contextlib import suppress
from typing import TypedDict

import ipywidgets as widgets
import numpy as np

from sampling_lab import store
from sampling_lab.widgets.controls import get_control_value, set_control
from sampling_lab.widgets.input_events import Sketch


class SketchFields(TypedDict):
    heights: list[float]
    flags: dict[str, bool]
    values: dict[str, object]


class SketchStore:
    """Loads the stored drawing on construction. The record's name is a hash of the bar centres.

    While `is_suspended`, an example has replaced the student's drawing and nothing is saved.
    """

    def __init__(self, sketch: Sketch, controls: Mapping[str, widgets.Widget]) -> None:
        self._sketch, self._controls = sketch, controls
        self._initial_heights = sketch.heights.tolist()
        lesson = store.get_lesson_id(store.get_notebook_path().name)
        checksum = zlib.crc32(" ".join(f"{x:.6g}" for x in sketch.centres).encode())
        self.record = store.load_record("drawing", f"{lesson}-{checksum:08x}", lesson)
        self.restore()

    @property
    def has_drawing(self) -> bool:
        """Whether the record holds heights other than the explorer's initial ones."""
        return bool(self.record.get("heights", self._initial_heights) != self._initial_heights)

    def restore(self) -> None:
        """Load the record into the sketch and the controls, and resume saving."""
        with suppress(KeyError, TypeError, ValueError):  # the record is blank or incompatible
            heights = np.array(self.record["heights"], float).reshape(self._sketch.heights.shape)
            self._sketch.heights[:] = np.nan_to_num(heights).clip(0, 1)
            for name in self._get_flags():
                setattr(self._sketch, name, bool(self.record["flags"][name]))
            for name, control in self._controls.items():
                set_control(control, name, self.record["values"][name])
        self.is_suspended = False
        self._previous_fields = self._get_fields()

    def skip_changes(self) -> None:
        """Treat the current sketch as an example, which must not be saved as the student's."""
        self.is_suspended = self.has_drawing
        self._previous_fields = self._get_fields()

    def save_changes(self) -> None:
        """Save the sketch if the student has drawn one, and it or a control has changed."""
        fields, previous = self._get_fields(), self._previous_fields
        is_edited = fields["heights"] not in (previous["heights"], self._initial_heights)
        if (self.has_drawing or is_edited) and fields != previous and not self.is_suspended:
            self.record = store.save_record(self.record, **fields)
        self._previous_fields = fields

    def _get_flags(self) -> dict[str, bool]:
        return {name: flag for name, flag in vars(self._sketch).items() if isinstance(flag, bool)}

    def _get_fields(self) -> SketchFields:
        return {
            "heights": self._sketch.heights.tolist(),
            "flags": self._get_flags(),
            "values": {
                name: get_control_value(control) for name, control in self._controls.items()
            },
        }
