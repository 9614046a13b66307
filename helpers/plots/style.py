"""The course's colours and type sizes. Nothing here changes matplotlib's global settings."""

from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator, ScalarFormatter

from helpers.validation import check_choice

# Based on Okabe and Ito's palette for colour-blind readers. Shapes and labels repeat every cue.
COLOURS = {
    "population": "#a6abb3",
    "sample": "#0072b2",
    "simulated": "#2fae8b",
    "bootstrap": "#6bbbea",
    "observed": "#c84f00",
    "likelihood": "#e69f00",
    "prior": "#767c85",
    "posterior": "#a5479b",
    "truth": "#1f2328",
    "faint": "#d9dce1",
}
TEXT_SIZE = 12

_TEXT_COLOURS = {
    "population": "#5c626b",
    "simulated": "#00714f",
    "bootstrap": "#0072b2",
    "likelihood": "#8f6200",
    "prior": "#5c626b",
}


def get_colour(role: str) -> str:
    """The colour that stands for `role` throughout the course."""
    return COLOURS[check_choice(role, COLOURS, "role")]


def get_text_colour(role: str) -> str:
    """The role's colour, dark enough to read as text."""
    return _TEXT_COLOURS.get(role) or get_colour(role)


def apply_style(ax: Axes) -> None:
    """Give a new panel the course's look."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(COLOURS["prior"])
    ax.tick_params(labelsize=TEXT_SIZE - 1, length=3, pad=2, color=COLOURS["prior"])
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set(fontsize=TEXT_SIZE, parse_math=False)
        axis.labelpad = 2
    ax.set_xmargin(0.02)


def reset_rc_overrides(ax: Axes) -> None:
    """Undo the rcParams that would garble or hide the axes of a live figure."""
    ax.grid(False, which="both")
    ax.set_facecolor("white")
    ax.tick_params(labelcolor="black", direction="out", width=0.8, bottom=True, left=True)
    ax.tick_params(top=False, right=False, labeltop=False, labelright=False)
    ax.spines[["left", "bottom"]].set_linewidth(0.8)
    for axis in (ax.xaxis, ax.yaxis):
        formatter = ScalarFormatter(useMathText=False, useLocale=False, usetex=False)
        formatter.set_powerlimits((-5, 6))
        axis.set(major_formatter=formatter, minor_locator=NullLocator())
        for text in (axis.label, axis.offsetText, *(tick.label1 for tick in axis.majorTicks)):
            text.set(color="black", usetex=False, fontweight="normal", path_effects=[])
