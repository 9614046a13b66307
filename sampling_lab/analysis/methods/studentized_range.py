"""The studentized range, by quadrature. SciPy's takes about 0.1 s for each quantile."""

import math
from functools import cache

import numpy as np
from scipy import special

from helpers.validation import Array
from sampling_lab.analysis.inference import Inference, find_root

RANGES = np.linspace(0, 14, 1_401)
MIN_TAIL = 1e-12


@cache
def _tabulate_log_survival(group_count: int) -> Array:
    """log P(the range of `group_count` standard normal values exceeds each of RANGES)."""
    largest = np.linspace(-7, 14, 85)
    below = special.ndtr(largest)
    ratios = special.ndtr(largest - RANGES[:, None]) / below
    with np.errstate(divide="ignore"):
        any_far_below = -np.expm1((group_count - 1) * np.log1p(-ratios))
    weights = np.exp(-(largest**2) / 2) * below ** (group_count - 1)
    return np.asarray(np.log(any_far_below @ weights / weights.sum()))


def build_range_pivot(estimate: float, error: float, degrees: float, group_count: int) -> Inference:
    """A difference of two means, with limits that hold for all pairs of groups at once."""
    # The trapezoid rule over log(s / σ), where s has `degrees` degrees of freedom.
    ends = special.gammaincinv(degrees / 2, 1e-16), special.gammainccinv(degrees / 2, 1e-16)
    logs = np.linspace(math.log(2 * ends[0] / degrees), math.log(2 * ends[1] / degrees), 400) / 2
    weights = special.softmax(degrees * (logs - np.expm1(2 * logs) / 2))
    ratios, log_survival = math.sqrt(2) * np.exp(logs), _tabulate_log_survival(group_count)

    def compute_upper_tail(t: float) -> float:
        half = np.exp(np.interp(abs(t) * ratios, RANGES, log_survival)) @ weights / 2
        return float(half if t >= 0 else 1 - half)

    @cache
    def compute_multiplier(tail: float) -> float:
        """It lies below Bonferroni's multiplier."""
        bound = 1 - special.stdtrit(degrees, tail / group_count**2)
        return find_root(lambda t: compute_upper_tail(t) - tail, 0, bound)

    return Inference(
        estimate,
        error,
        lambda tail, side: estimate + side * compute_multiplier(tail) * error,
        lambda null, side: compute_upper_tail(side * (null - estimate) / error),
        MIN_TAIL,
        degrees,
    )
