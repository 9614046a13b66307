"""Context variables with which an application observes what `plots` draws and shows."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps

from matplotlib.figure import Figure

# Distinguishes drawing by `plots` from other matplotlib calls on the same axes.
is_plotting = ContextVar("is_plotting", default=False)
# Receives each static figure that is rendered for display.
figure_listener: ContextVar[Callable[[Figure], None] | None] = ContextVar(
    "figure_listener", default=None
)


def track_plotting[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Set `is_plotting` while `function` runs."""

    @wraps(function)
    def call_function(*args: P.args, **kwargs: P.kwargs) -> R:
        with is_plotting.set(True):
            return function(*args, **kwargs)

    return call_function
