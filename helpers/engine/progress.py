"""Report the progress of a long loop, with a progress bar or to a listener."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from time import perf_counter

BAR_DELAY_SECONDS = 1.0

# If set, replaces the progress bar. It gets the fraction done and the elapsed seconds.
progress_listener: ContextVar[Callable[[float, float], None] | None] = ContextVar(
    "progress_listener", default=None
)
# If set, is called before a user's own function runs. It may raise to cancel the computation.
user_code_hook: ContextVar[Callable[[], None] | None] = ContextVar("user_code_hook", default=None)


def track_progress[T](
    steps: Iterable[T], total: int, size: Callable[[T], int] | None = None
) -> Iterator[T]:
    """Yield `steps`, whose sizes add up to `total`, and show a progress bar if they are slow."""
    # tqdm's notebook bar ignores this variable, which its other bars obey.
    delay = math.inf if os.environ.get("TQDM_DISABLE") else BAR_DELAY_SECONDS
    listener, start_time, done, bar = progress_listener.get(), perf_counter(), 0, None
    try:
        for step in steps:
            if listener:
                listener(done / total, perf_counter() - start_time)
            elif bar is not None:
                bar.update(done - bar.n)
            elif perf_counter() - start_time > delay:
                from tqdm.auto import tqdm

                style = "Simulating {percentage:3.0f}% {bar} {elapsed}"
                bar = tqdm(total=total, initial=done, leave=False, bar_format=style, disable=False)
            yield step
            done += size(step) if size else 1
    finally:
        if bar is not None:
            bar.n = bar.total  # an incomplete bar stays on the page, coloured as a failure
            bar.close()
