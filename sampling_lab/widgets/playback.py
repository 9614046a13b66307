"""The animation and the script that a live figure is playing."""

from collections.abc import Iterator
from dataclasses import dataclass

FRAME_MILLISECONDS = 25


@dataclass
class Playback:
    """An `animation` yields after each frame. A `script` may press buttons that start animations,
    and yields the delay in milliseconds before its next change."""

    animation: Iterator[None] | None = None
    script: Iterator[int] | None = None
    script_delay: int = 0

    def get_delay(self) -> int | None:
        """Milliseconds until the next frame, or None if nothing is playing."""
        if self.animation:
            return FRAME_MILLISECONDS
        return self.script_delay if self.script else None

    def advance_animation(self) -> None:
        if self.animation and next(self.animation, "ended") == "ended":
            self.animation = None

    def advance_script(self) -> None:
        script, self.script = self.script, None  # so that an exception ends the script
        if script and (delay := next(script, None)) is not None:
            self.script, self.script_delay = script, delay
