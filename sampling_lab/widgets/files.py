"""Controls that transfer files between the browser and the kernel."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import traitlets

from sampling_lab.widgets.script import Script, read_script


class FileTransfer(widgets.Widget):  # type: ignore[misc]
    """An upload button, a text area, a path field, and a download button.

    ipywidgets' own controls send content of any size, and a large message closes the connection
    to the kernel. For content over `max_bytes`, these send only its size.
    """

    max_bytes = traitlets.Int().tag(sync=True)

    def connect(
        self,
        on_data: Callable[[str, str, int, bytes], None],
        render_png: Callable[[], bytes | None],
    ) -> None:
        """Call `on_data(kind, name, size, content)` for input, and `render_png` for a download."""

        def handle_message(_: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
            if "name" in message:
                on_data(message["kind"], message["name"], message["size"], b"".join(buffers))
            elif png := render_png():
                self.send({"name": "figure.png"}, [png])

        self.on_msg(handle_message)


class FileTransferScript(Script):
    _esm = read_script("files.js")
