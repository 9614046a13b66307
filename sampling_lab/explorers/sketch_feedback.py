"""Compare a hand-drawn histogram with a sampling distribution: its centre, spread and shape."""

from enum import StrEnum

import numpy as np

from helpers import bayes
from helpers.validation import Array

QUARTILES = (0.25, 0.5, 0.75)
# Both are fractions of the tallest bar, and allow for imprecise pointer movements.
MIN_BAR_HEIGHT = 0.1
MAX_DIP_DEPTH = 0.2
MAX_PEAK_RATIO = 1.5  # of the tallest bar to the taller of its two neighbours


class SketchFault(StrEnum):
    """A difference from the sampling distribution. Its value is the feedback for the student."""

    TOO_LOW = "It is too far left: sample means are centred on the population mean."
    TOO_HIGH = "It is too far right: sample means are centred on the population mean."
    TOO_WIDE = "It is too wide: averaging reduces the spread more than that."
    TOO_NARROW = "It is too narrow: averaging reduces the spread, but not that much."
    SEVERAL_PEAKS = "It has more than one peak, but these means have only one."
    SPIKE = "It has a spike, but averaging smooths out the population's spikes."
    PEAK_OFF_CENTRE = "Its peak is to one side, but these means are most common near their centre."


def compute_sketch_mean(centres: Array, heights: Array) -> float:
    """Return the mean of the bars that reach `MIN_BAR_HEIGHT`."""
    return float(np.average(centres, weights=_remove_low_bars(heights)))


def compute_sketch_quartiles(centres: Array, heights: Array) -> list[float]:
    """Return the quartiles of the bars that reach `MIN_BAR_HEIGHT`."""
    weights = _remove_low_bars(heights)
    return [bayes.credible_limit(centres, weights, quartile) for quartile in QUARTILES]


def find_sketch_faults(centres: Array, heights: Array, means: Array) -> list[SketchFault]:
    """List how the bars differ from the histogram of `means`, which may have any shape."""
    bin_width = centres[1] - centres[0]
    inner_edges = centres[1:] - bin_width / 2
    counts = np.bincount(inner_edges.searchsorted(means), minlength=len(centres)).astype(float)
    low, median, high = compute_sketch_quartiles(centres, heights)
    true_low, true_median, true_high = compute_sketch_quartiles(centres, counts)
    spread, true_spread = high - low, true_high - true_low
    tolerance = max(0.55 * true_spread, 0.25 * spread)

    heights = _remove_low_bars(heights)
    is_too_narrow = spread < 0.55 * true_spread
    conditions = {
        SketchFault.TOO_LOW: median < true_median - tolerance,
        SketchFault.TOO_HIGH: median > true_median + tolerance,
        SketchFault.TOO_WIDE: spread > 1.6 * true_spread,
        SketchFault.TOO_NARROW: is_too_narrow,
        SketchFault.SEVERAL_PEAKS: _has_dip(heights) and not _has_dip(counts),
        SketchFault.SPIKE: _has_spike(heights) and not _has_spike(counts) and not is_too_narrow,
    }
    if faults := [fault for fault, applies in conditions.items() if applies]:
        return faults
    peak_offset = _locate_peak(centres, heights) - _locate_peak(centres, counts)
    is_off_centre = abs(peak_offset) > max(tolerance, bin_width) and not _has_dip(counts)
    return [SketchFault.PEAK_OFF_CENTRE] if is_off_centre else []


def _remove_low_bars(heights: Array) -> Array:
    return np.where(heights >= MIN_BAR_HEIGHT * heights.max(), heights, 0)


def _has_dip(heights: Array) -> bool:
    """Whether some bar has a much taller bar on each side of it, at any distance."""
    left_maxima = np.maximum.accumulate(heights)
    right_maxima = np.maximum.accumulate(heights[::-1])[::-1]
    depths = np.minimum(left_maxima, right_maxima) - heights
    return bool(depths.max() > MAX_DIP_DEPTH * heights.max())


def _has_spike(heights: Array) -> bool:
    padded = np.pad(heights, 1)
    index = int(padded.argmax())
    return bool(padded[index] > MAX_PEAK_RATIO * max(padded[index - 1], padded[index + 1]))


def _locate_peak(centres: Array, heights: Array) -> float:
    """Return the mean position of the bars within 10% of the tallest."""
    return float(centres[heights >= 0.9 * heights.max()].mean())
