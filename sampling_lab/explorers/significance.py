"""The significance level control and the p-value format that the explorers of tests share."""

import ipywidgets as widgets

from sampling_lab.widgets import make_step_slider


def make_alpha_slider() -> widgets.Widget:
    """Return the slider for the control named `threshold`."""
    return make_step_slider("Significance level", 0.05, (0.01, 0.05, 0.1, 0.2))


def format_p_value(p_value: float) -> str:
    """Return text such as "p = 0.045", or the bound "p < 0.001"."""
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
