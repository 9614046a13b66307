"""A list of checkboxes that acts as one control."""

from collections.abc import Sequence

import ipywidgets as widgets
import traitlets

from sampling_lab.widgets import make_checkbox
from sampling_lab.widgets.cells import close_all


class CheckboxGroup(widgets.HBox):  # type: ignore[misc]
    """`value` is the tuple of the checked `options`."""

    children: Sequence[widgets.Widget]
    value = traitlets.Tuple().tag(sync=True)

    def __init__(self) -> None:
        self.options: list[str] = []
        self._label = widgets.Label()
        super().__init__([self._label], layout={"flex_flow": "row wrap", "width": "100%"})

    def set_options(self, label: str, options: Sequence[str]) -> None:
        self._label.value = label
        if list(options) != self.options:
            previous, self.options = self.children[1:], list(options)
            boxes = [make_checkbox(option, option in self.value) for option in options]
            for box in boxes:
                box.layout.width, box.layout.margin = "auto", "2px 2px 2px 14px"
                box.observe(self._read_boxes, "value")
            self.children = [self._label, *boxes]
            for box in previous:
                close_all(box)

    def _read_boxes(self, change: traitlets.Bunch) -> None:
        option = change.owner.description
        if change.new != (option in self.value):
            checked = set(self.value) ^ {option}
            self.value = tuple(name for name in self.options if name in checked)

    @traitlets.observe("value")
    def _write_boxes(self, _change: traitlets.Bunch) -> None:
        for box in self.children[1:]:
            box.value = box.description in self.value
