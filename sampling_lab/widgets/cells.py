"""Tie widgets to notebook cells: close them when a cell is rerun, and lock out running cells."""

import threading
from contextlib import suppress
from functools import cache
from typing import Protocol

import ipywidgets as widgets
from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.getipython import get_ipython


class Closable(Protocol):
    def close(self) -> None: ...


# For each cell id: the execution count of its latest run, and the objects that the run owns.
_cell_resources: dict[str, tuple[int, list[Closable]]] = {}


def _get_request() -> dict[str, dict[str, str]]:
    """The message that the kernel is handling. It is empty outside a kernel."""
    shell = get_ipython()
    return shell.get_parent() if isinstance(shell, ZMQInteractiveShell) else {}


def get_cell_id() -> str | None:
    """The id of the running cell. None in a widget callback, or if the client sends no ids."""
    return _get_request().get("metadata", {}).get("cellId")


def assign_to_cell(resource: Closable) -> None:
    """Make the running cell own `resource`, and close what its previous run owned."""
    shell = get_ipython()
    if not isinstance(shell, ZMQInteractiveShell):
        return
    cell_id = get_cell_id() or _get_request().get("content", {}).get("code")
    if cell_id is None:  # the request is a widget message
        return
    for _, resources in _cell_resources.values():
        if resource in resources:
            resources.remove(resource)
    execution_count, resources = _cell_resources.get(cell_id, (shell.execution_count, []))
    while execution_count != shell.execution_count and resources:
        resources.pop().close()
    _cell_resources[cell_id] = shell.execution_count, [*resources, resource]


def close_all(widget: widgets.Widget) -> None:
    """Close `widget` with its children, layout and style, which `Widget.close` leaves open."""
    attributes = [getattr(widget, "layout", None), getattr(widget, "style", None)]
    for child in filter(None, [*getattr(widget, "children", ()), *attributes]):
        close_all(child)
    widget.unobserve_all()
    widget.close()


@cache
def get_cell_lock() -> threading.RLock:
    """A lock that is held while a cell runs, starting with the cell that first calls this.

    JupyterLab 4.4 to 4.6 runs widget callbacks on a second thread. A callback takes this lock
    before it uses state that a cell may be using, such as pyplot's or the mathtext parser's.
    """
    lock = threading.RLock()

    def acquire_lock(_event: object = None) -> None:
        lock.acquire()

    def release_lock(_event: object) -> None:
        with suppress(RuntimeError):  # an empty cell has no `pre_run_cell` event
            lock.release()

    if isinstance(shell := get_ipython(), ZMQInteractiveShell):
        shell.events.register("pre_run_cell", acquire_lock)
        shell.events.register("post_run_cell", release_lock)
        is_in_cell = "code" in _get_request().get("content", {})
        if is_in_cell and threading.current_thread() is threading.main_thread():
            acquire_lock()
    return lock
