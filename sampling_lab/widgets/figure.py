"""The live figure that every explorer is built on."""

import gc
import html
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import ipywidgets as widgets
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from helpers.plots import canvas
from helpers.plots.style import apply_style
from sampling_lab.widgets.controls import (
    get_control_index,
    get_control_value,
    set_control,
    set_from_text,
)
from sampling_lab.widgets.input_events import InputEvent, Sketch, get_touch_region, locate_stroke
from sampling_lab.widgets.jobs import Unfinished, is_prefetching, use_time_slices
from sampling_lab.widgets.layers import Layers, encode_data_url
from sampling_lab.widgets.persistent import MimeBundle, PersistentWidget
from sampling_lab.widgets.playback import Playback
from sampling_lab.widgets.prefetch import FramePrefetcher
from sampling_lab.widgets.sketch_store import SketchStore
from sampling_lab.widgets.state import State
from sampling_lab.widgets.view import ControlValues, Frame, View, ViewScript

MAX_ANIMATION_FRAMES = 5_000
SPACING = {"left": 0.02, "right": 0.98, "top": 0.935, "bottom": 0.115, "hspace": 0.6, "wspace": 0.1}

type ButtonAction = Callable[[], Iterator[None] | None]


@dataclass(frozen=True)
class PartialFrame:
    """The caption of a picture whose simulation is unfinished, and the completed fraction."""

    text: str
    progress: float


class LiveFigure(PersistentWidget):
    """Controls above one figure, which is redrawn whenever they change.

    `draw(*panels, **values)` draws on empty panels and returns the caption. `layout` and `spacing`
    are the mosaic and `gridspec_kw` of `subplot_mosaic`. An action in `buttons` may be a
    generator, in which case each `yield` shows a frame.

    `on_input` receives arrow keys, and pointer events over `input_panels` (by default, all).
    `input_instructions` describes them to the reader. With `captures_touch`, a finger on those
    panels drags in any direction and does not scroll the page; a `Sketch` implies it.

    Buttons and `on_input` keep their changes in `state`, which Reset restores with the controls.
    A `Sketch` is persisted with the control values. With `prefetch`, frames are rendered before a
    slider reaches them, so `draw` must depend only on the values and `state`.

    A subclass may extend `render`, `publish` and `redraw`. `lock` guards every change.
    """

    export_bounds: Bbox | None = None  # in inches; None means the figure's own

    def __init__(
        self,
        draw: Callable[..., str | PartialFrame],
        controls: Mapping[str, widgets.Widget],
        *,
        layout: str = "a",
        height: float = 4.8,
        spacing: Mapping[str, object] | None = None,
        buttons: Mapping[str, ButtonAction] | None = None,
        state: State | None = None,
        on_input: Callable[[InputEvent], None] | None = None,
        input_panels: str = "",
        input_instructions: str = "",
        captures_touch: bool = False,
        prefetch: bool = True,
        lock: threading.RLock | None = None,
    ) -> None:
        self.controls = dict(controls)
        self.initial_values = self.values
        self.actions: dict[str, ButtonAction] = dict(buttons or {})
        self.actions.setdefault("Reset", self._reset_state)
        self.figure = Figure(figsize=(canvas.WIDTH_INCHES, height), dpi=72)
        self.figure.set_layout_engine("none")
        panels = self.figure.subplot_mosaic(layout, gridspec_kw={**SPACING, **(spacing or {})})
        self.panels = [panels[name] for name in sorted(panels)]
        self._input_panels = [panels[name] for name in input_panels or panels]
        for ax in self.panels:
            apply_style(ax)
            ax.patch.set_visible(False)  # a mark may extend from one panel into another
        self.draw, self.layers, self._on_input = draw, Layers(self.figure), on_input
        self.state = state or State()
        self._initial_state = self.state.snapshot()
        self.prefetcher = FramePrefetcher(self.controls, self.state, self.render)
        self._playback = Playback()
        self._lock = lock or threading.RLock()  # callbacks may run on a second thread
        self._is_batching = self._holds_prefetched_frame = self._is_example = False

        touch_panels = self._input_panels if captures_touch or isinstance(state, Sketch) else []
        self.view = View(
            aspect=canvas.WIDTH_INCHES / height,
            input_instructions=input_instructions,
            touch_regions=list(map(get_touch_region, touch_panels)),
            control_ids=[control.model_id for control in self.controls.values()],
            prefetches=prefetch,
        )
        row = widgets.HBox([*self.controls.values(), *map(self._make_button, self.actions)])
        super().__init__([row.add_class("sl-controls"), ViewScript(self.view)], "sl-explorer")
        self._store = SketchStore(state, self.controls) if isinstance(state, Sketch) else None
        self.record = self._store.record if self._store else None
        try:  # only the first frame raises its exception; later ones display it
            with self._lock:
                self.publish(self.render(self.values))
        except BaseException:
            self.close()
            raise
        for control in self.controls.values():
            control.observe(lambda _change: self._on_control_change(), "value")
        self.view.observe(lambda change: self._on_frame_shown(change["new"]), "shown")
        self.view.observe(lambda change: self._on_message(change["new"]), "pointer")
        self.view.on_msg(lambda _view, message, _buffers: self._on_message(message))

    @property
    def values(self) -> ControlValues:
        """The value of each control, by name."""
        return {name: get_control_value(control) for name, control in self.controls.items()}

    @property
    def description(self) -> str:
        """The caption under the picture."""
        return str(self.view.frame["text"])

    @property
    def has_hidden_sketch(self) -> bool:
        """Whether an example is displayed instead of the stored drawing."""
        return bool(self._store and self._store.is_suspended)

    def set(self, **values: object) -> Self:
        """Set controls by name, and wait for the finished picture."""
        if unknown := values.keys() - self.controls.keys():
            raise ValueError(f"No control is called {min(unknown)!r}: try {list(self.controls)}.")
        with self.batch_changes(blocking=True):
            self.set_controls(values)
        while "progress" in self.view.frame:
            self.redraw()
        return self

    def set_controls(self, values: Mapping[str, object]) -> None:
        """Set controls by name, without waiting for a slow simulation."""
        with self.batch_changes():
            for name, value in values.items():
                set_control(self.controls[name], name, value)

    def redraw(self) -> None:
        """Draw the current values, unless a batch of changes is open."""
        with self.batch_changes():
            pass

    def press(self, button: str) -> None:
        """Run the action of `button`, which replaces any animation."""
        self._cancel_script()
        with self.batch_changes():
            self._playback.animation = None
            self._playback.animation = self.actions[button]()
            self._playback.advance_animation()

    def handle_input(self, event: InputEvent) -> None:
        """Pass a pointer or key event to `on_input`."""
        if event.pressed or event.key:
            self._cancel_script()
        if self._on_input:
            with self.batch_changes():
                self._on_input(event)

    def play_script(self, script: Iterator[int]) -> None:
        """Advance `script` whenever the figure is idle, until it ends or the user gives input."""
        with self.preserve_sketch(), self.batch_changes():
            self._playback = Playback(script=script)
            self._playback.advance_script()

    def run_until_idle(self) -> None:
        """Render the remaining frames of any simulation, animation or script."""
        for _ in range(MAX_ANIMATION_FRAMES):
            if "progress" in self.view.frame:
                self.set()
            if "wait" not in self.view.frame:
                return
            self._on_frame_shown(self.view.frame["serial"])
        raise RuntimeError(f"The animation did not end within {MAX_ANIMATION_FRAMES} frames.")

    @contextmanager
    def preserve_sketch(self) -> Iterator[None]:
        """Exclude the changes made in this block from the stored drawing."""
        with self._lock:
            was_example, self._is_example = self._is_example, True
            try:
                yield
            finally:
                self._is_example = was_example

    def restore_sketch(self) -> None:
        """Display the stored drawing again, and resume saving it."""
        with self.batch_changes():
            self._playback = Playback()
            if self._store:
                self._store.restore()

    def save(self, path: str | Path) -> None:
        """Write the current picture to a new PNG, PDF or SVG file."""
        path = Path(path)
        if path.suffix.lower() not in (".png", ".pdf", ".svg"):
            raise ValueError(f"path should end in .png, .pdf or .svg, not {path.name!r}.")
        if path.exists():
            raise FileExistsError(f"{path} exists already. Choose another path, or delete it.")
        with self._use_current_figure() as figure:
            path.write_bytes(canvas.export_figure(figure, path.suffix[1:], 200, self.export_bounds))

    def png(self, dpi: int = canvas.PNG_DPI) -> bytes:
        """The current picture."""
        with self._use_current_figure() as figure:
            return canvas.export_figure(figure, "png", dpi, self.export_bounds)

    def close(self) -> None:
        """Remove the figure from the page and free its memory, even if `Out` refers to it."""
        if not self.closed:
            super().close()
            del self.figure, self.panels, self._input_panels, self.layers, self.prefetcher
            del self.draw, self._on_input, self.actions, self.state, self._playback
            gc.collect()  # a matplotlib figure consists of reference cycles

    @contextmanager
    def batch_changes(self, continued: bool = False, blocking: bool = False) -> Iterator[None]:
        """Draw once, after the block. With `blocking`, a slow simulation runs to its end."""
        with self._lock:
            is_nested, self._is_batching = self._is_batching, True
            try:
                yield
            finally:
                if not is_nested:
                    frame = self._render_or_describe_error(blocking)
                    frame["continued"] = continued
                    if (delay := self._playback.get_delay()) is not None:
                        frame.setdefault("wait", delay)
                    self.publish(frame)
                    self._save_sketch()
                self._is_batching = is_nested

    def render(self, values: ControlValues) -> Frame:
        """The frame for these control `values`."""
        self._holds_prefetched_frame = is_prefetching()
        self.layers.clear()
        result = self.draw(*self.panels, **values)
        front, back = self.layers.render_front(), self.layers.render_back()
        if isinstance(result, PartialFrame):
            return Frame(front=front, back=back, text=result.text, progress=result.progress, wait=0)
        return Frame(front=front, back=back, text=result)

    def publish(self, frame: Frame) -> None:
        """Send `frame` to the browser."""
        with self.view.hold_sync():
            self.view.back = frame.pop("back", self.view.back)
            self.view.frame = {
                **frame,
                "indices": [get_control_index(control) for control in self.controls.values()],
                "digest": self.state.compute_digest(),
                "serial": self.view.frame.get("serial", 0) + 1,
            }

    def render_snapshot(self, first: bool) -> MimeBundle:
        with self._lock:
            caption = html.escape(self.description)
            url = encode_data_url(self.figure, self.view.back, self.view.frame["front"])
            markup = f'<img src="{url}" alt="{caption}" width="810"><p>{caption}</p>'
            # PDF export needs a PNG, which is too slow to render for each update.
            png = {"image/png": self.png()} if first else {}
            return {"text/html": markup, "text/plain": self.description, **png}

    def _render_or_describe_error(self, blocking: bool) -> Frame:
        try:
            with use_time_slices(not blocking):
                return self.render(self.values)
        except Unfinished as unfinished:
            [progress] = unfinished.args
            return Frame(front="", text=f"Simulating: {progress:.0%}", progress=progress, wait=0)
        except (Exception, KeyboardInterrupt) as error:
            self._playback.animation = None
            self.layers.clear()
            cause = str(error) if isinstance(error, ValueError) else repr(error)
            cause = " ".join([cause, *getattr(error, "__notes__", [])])
            return Frame(front="", text=f"No picture for these settings. {cause}", error=True)

    @contextmanager
    def _use_current_figure(self) -> Iterator[Figure]:
        """The matplotlib figure, redrawn first if it holds a prefetched frame."""
        with self._lock:
            if self._holds_prefetched_frame:
                self._render_or_describe_error(blocking=True)
            yield self.figure

    def _save_sketch(self) -> None:
        if self._store:
            if self._is_example or self._playback.script:
                self._store.skip_changes()
            else:
                self._store.save_changes()
            self.record = self._store.record

    def _cancel_script(self) -> None:
        """Stop the script on user input. The script's own changes arrive inside a batch."""
        with self._lock:
            if not self._is_batching:
                self._playback.script = None

    def _reset_state(self) -> None:
        for name, value in self.initial_values.items():
            self.controls[name].value = value
        self.state.restore(self._initial_state)

    def _make_button(self, name: str) -> widgets.Button:
        button = widgets.Button(description=name)
        button.on_click(lambda _: self.press(name))
        return button

    def _on_control_change(self) -> None:
        self._cancel_script()
        self.redraw()

    def _on_frame_shown(self, serial: int) -> None:
        """Render the next frame of the simulation, else of the animation, else of the script."""
        with self._lock:
            if serial != self.view.frame["serial"]:
                return
            is_simulating = "progress" in self.view.frame
            if self._playback.script and not (is_simulating or self._playback.animation):
                with self.preserve_sketch(), self.batch_changes(continued=True):
                    self._playback.advance_script()
            else:
                with self.batch_changes(continued=True):
                    if not is_simulating:
                        self._playback.advance_animation()

    def _on_message(self, message: dict[str, Any]) -> None:
        """Handle a JSON message from view.js, input.js or prefetch.js."""
        match message:
            case {"prefetch": request}:
                with self._lock:
                    reply = self.prefetcher.render_batch(request["slider"], request["client"])
                    self.view.send({**reply, **request})
            case {"settled": True}:
                self.refresh()
            case {"typed": text, "control": index}:
                set_from_text(list(self.controls.values())[index], text)
            case {"key": key}:
                self.handle_input(InputEvent(key=key))
            case {"points": [_, *_] as points, "pressed": pressed}:
                with self._use_current_figure() as figure:
                    pixels = figure.transFigure.transform(points)
                    if event := locate_stroke(self._input_panels, pixels, pressed):
                        self.handle_input(event)
