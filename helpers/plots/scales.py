"""Round limits, bin widths and numbers, chosen so that a picture is stable while a slider moves."""

import math

import numpy as np

from helpers.validation import Array

Limits = tuple[float, float]


def round_step(at_least: float) -> float:
    """The next of ..., 0.5, 1, 2, 5, 10, 20, ..."""
    power = 10.0 ** math.floor(math.log10(at_least))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= at_least * (1 - 1e-9))


def compute_limits(*values: Array | float, steps: int = 8) -> Limits:
    """Round limits that hold every value. With few `steps` they change rarely, in large jumps."""
    low = min(float(np.min(part)) for part in values)
    high = max(float(np.max(part)) for part in values)
    if high - low <= 1e-13 * abs(high):
        margin = max(1.0, 1e-6 * abs(high))
        return low - margin, high + margin
    step = round_step((high - low) / steps)
    return step * math.floor(low / step + 1e-9), step * math.ceil(high / step - 1e-9)


def compute_bin_width(values: Array, within: Limits, bins: int = 120) -> float:
    """A round width that makes at most `bins` bins, and never splits whole numbers."""
    width = round_step((within[1] - within[0]) / bins)
    return 1.0 if width < 1 < within[1] - within[0] - 5 and not (values[:200] % 1).any() else width


def compute_estimate_bin_width(estimates: Array, within: Limits) -> float:
    """A bin width for simulated estimates: fine enough to show shape, wide enough to be smooth."""
    spread = float(estimates[:2_000].std())
    return compute_bin_width(
        estimates, within, int(np.clip(9 * np.ptp(within) / (spread or 1), 30, 250))
    )


class NumberFormatter:
    """Writes numbers with enough decimals to tell apart values that are spread over `span`."""

    def __init__(self, span: float) -> None:
        self.decimals = int(np.clip(3 - math.floor(math.log10(2 * span)), 0, 12)) if span else 2

    def __call__(self, value: float, sign: str = "") -> str:
        return f"{value:{sign}z,.{self.decimals}f}".replace("-", "−")


def truncate_text(text: str, length: int) -> str:
    """`text` on one line, cut to fit a label."""
    line = text.replace("\n", " ")
    return line if len(line) <= length else line[: length - 1] + "…"
