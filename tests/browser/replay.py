"""Replay a declared demo with the mouse and keyboard.

The functions above `Replayer` run in the kernel, where they inspect the lesson's explorer.
"""

import ipywidgets as widgets
from IPython import get_ipython
from playwright.sync_api import expect

from sampling_lab.steps import Action
from sampling_lab.widgets.controls import get_control_value
from tests.browser.actions import drag, press, type_in_readout
from tests.lab import wait_until


def find_explorer(name):
    outputs = get_ipython().user_ns["Out"].values()
    return next(x for x in outputs if getattr(x, "footer", None) and x.footer.step_set.name == name)


def get_status(name):
    frame = find_explorer(name).view.frame
    return {"serial": frame["serial"], "is_idle": "wait" not in frame}


def locate_control(name, control_name, value):
    """The index and kind of a control and the text for `value`, or None if it has that value."""
    controls = find_explorer(name).controls
    control = controls[control_name]
    if get_control_value(control) == value:
        return None
    text = next((label for label, x in getattr(control, "options", ()) if x == value), str(value))
    kinds = {widgets.Dropdown: "dropdown", widgets.Checkbox: "checkbox"}
    return list(controls).index(control_name), kinds.get(type(control), "slider"), text


def locate_points(name, panel_index, points):
    """`points` as fractions of the picture, from its top left."""
    explorer = find_explorer(name)
    transform = explorer.panels[panel_index].get_xaxis_transform() - explorer.figure.transFigure
    return [(x, 1 - y) for x, y in transform.transform(points).tolist()]


class Replayer:
    """Performs steps on the explorer with the step set `name`, which `container` displays."""

    def __init__(self, lab, container, name):
        self.lab, self.container, self.name = lab, container, name

    def perform_step(self, step):
        for action in (Action(press="Reset"), *step.actions):
            for _ in range(action.times):
                self.apply_input(action)
            for text in action.expect:
                expect(self.container.locator(".sl-text")).to_contain_text(text)

    def call_in_kernel(self, function, *arguments):
        module = f"__import__('importlib').import_module({__name__!r})"
        return self.lab.evaluate(f"{module}.{function.__name__}(*{(self.name, *arguments)!r})")

    def run_until_idle(self, send_input):
        serial = self.call_in_kernel(get_status)["serial"]
        send_input()
        wait_until(
            lambda: (now := self.call_in_kernel(get_status))["serial"] > serial and now["is_idle"]
        )

    def apply_input(self, action):
        for control_name, value in action.set.items():
            if target := self.call_in_kernel(locate_control, control_name, value):
                self.run_until_idle(lambda target=target: self.set_control(*target))
        if action.press:
            self.run_until_idle(lambda: press(self.container, action.press))
        elif action.key:
            picture = self.container.locator(".sl-picture")
            self.run_until_idle(lambda: picture.press(f"Arrow{action.key.title()}"))
        elif action.points:
            points = self.call_in_kernel(locate_points, action.panel, action.points)
            self.run_until_idle(lambda: drag(self.container, *points, steps=1))

    def set_control(self, index, kind, text):
        control = self.container.locator(
            ".sl-explorer > .sl-controls > *, :scope > .sl-controls > *"
        ).nth(index)
        if kind == "dropdown":
            control.locator("select").select_option(index=find_option_index(control, text))
        elif kind == "checkbox":
            control.locator("input").click()
        else:
            type_in_readout(control, text)


def find_option_index(dropdown, label):
    labels = dropdown.locator("option").all_text_contents()
    return [text.replace("\N{NO-BREAK SPACE}", " ") for text in labels].index(label)
