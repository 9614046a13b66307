"""Render a slider's next frames before they are requested, so that the browser need not wait.

A frame is keyed by the `indices` of the controls and the `previous_digest` of the figure's state.
It also carries the `digest` of the state after drawing.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import zip_longest
from time import perf_counter
from typing import TypedDict

import ipywidgets as widgets

from sampling_lab.widgets.controls import (
    INDEX_RESOLUTION,
    get_control_index,
    get_control_value,
    get_value_at,
)
from sampling_lab.widgets.jobs import (
    PREFETCH_SLICE_SECONDS,
    PrefetchCancelled,
    Unfinished,
    use_time_slices,
)
from sampling_lab.widgets.state import Snapshot, State
from sampling_lab.widgets.view import ControlValues, Frame

MAX_STEPS = 150  # on each side of the slider's position
MAX_CACHED_CHARACTERS = 12_000_000  # above this, the browser clears its cache


class PackedFrames(TypedDict):
    frames: list[dict[str, object]]  # each `back` is an index into `backs`
    backs: list[object]


class Batch(PackedFrames):
    done: bool
    clear_cache: bool


def pack_frames(frames: Sequence[Mapping[str, object]]) -> PackedFrames:
    """Deduplicate the `back` layers of `frames`, which seldom change."""
    backs = list(dict.fromkeys(frame["back"] for frame in frames))
    packed = [{**frame, "back": backs.index(frame["back"])} for frame in frames]
    return {"frames": packed, "backs": backs}


class FramePrefetcher:
    """Calls `render` for the values around the current position of a slider."""

    def __init__(
        self,
        controls: Mapping[str, widgets.Widget],
        state: State,
        render: Callable[[ControlValues], Frame],
    ) -> None:
        self._controls, self._state, self._render = controls, state, render
        # For each attempted frame: the resulting digest and state, or None if rendering failed.
        self._outcomes: dict[tuple[str | int, ...], tuple[str, Snapshot] | None] = {}
        self._character_count, self._client_id = 0, ""

    def render_batch(self, slider_index: int, client_id: str) -> Batch:
        """The nearest frames along one slider that the client lacks, for one time slice."""
        clear_cache = client_id != self._client_id or self._character_count > MAX_CACHED_CHARACTERS
        if clear_cache:
            self._outcomes, self._character_count, self._client_id = {}, 0, client_id
        deadline, snapshot = perf_counter() + PREFETCH_SLICE_SECONDS, self._state.snapshot()
        frames: list[Frame] = []
        sweeps = [
            self._sweep_slider(slider_index, stride, snapshot, frames)
            for stride in (INDEX_RESOLUTION, -INDEX_RESOLUTION)
        ]
        try:
            with use_time_slices(True, prefetching=True):
                done = all(perf_counter() < deadline for _ in zip_longest(*sweeps))
        except Unfinished:
            done = False
        finally:
            self._state.restore(snapshot)
        self._character_count += sum(map(len, {frame["back"] for frame in frames}))
        self._character_count += sum(len(frame["front"]) for frame in frames)
        return {**pack_frames(frames), "done": done, "clear_cache": clear_cache}

    def _sweep_slider(
        self, slider_index: int, stride: int, snapshot: Snapshot, frames: list[Frame]
    ) -> Iterator[None]:
        """Simulate a drag in one direction. Yields after appending each frame to `frames`."""
        name, slider = list(self._controls.items())[slider_index]
        values = {name: get_control_value(control) for name, control in self._controls.items()}
        indices = [get_control_index(control) for control in self._controls.values()]
        origin = INDEX_RESOLUTION * round(indices[slider_index] / INDEX_RESOLUTION)
        self._state.restore(snapshot)
        digest = self._state.compute_digest()
        for index in range(origin, origin + MAX_STEPS * stride, stride):
            indices[slider_index], values[name] = index, get_value_at(slider, index)
            if values[name] is None:
                return
            key: tuple[str | int, ...] = (digest, *indices)
            if key not in self._outcomes:
                self._state.restore(snapshot)
                try:
                    frame = self._render(values)
                except Unfinished:
                    raise
                except Exception, PrefetchCancelled:  # reported if the frame is requested
                    self._outcomes[key] = None
                    return
                frame["indices"], frame["previous_digest"] = list(indices), digest
                frame["digest"] = self._state.compute_digest()
                frames.append(frame)
                self._outcomes[key] = frame["digest"], self._state.snapshot(results=False)
                yield
            if (outcome := self._outcomes[key]) is None:
                return
            digest, snapshot = outcome
