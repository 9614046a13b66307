"""Display a model with a script that runs in the browser.

If a script takes over 2 seconds to load, anywidget 0.11 discards every later message to its widget.
So the traits and messages belong to a plain ipywidgets model, and the anywidget never changes.
"""

from pathlib import Path

import anywidget
import ipywidgets as widgets
import traitlets

from sampling_lab.widgets.cells import close_all


def read_assets(*names: str) -> str:
    """The concatenated scripts or style sheets with these `names` in this directory."""
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


def read_script(*names: str) -> str:
    """A module of the scripts with these `names`, after the functions that they share."""
    return read_assets("script.js", *names)


class Script(anywidget.AnyWidget):
    """Displays and owns `model`. A subclass sets `_esm` with `read_script`."""

    target_id = traitlets.Unicode().tag(sync=True)

    def __init__(self, model: widgets.Widget) -> None:
        self._target = model
        super().__init__(target_id=model.model_id)

    def close(self) -> None:
        close_all(self._target)
        super().close()
