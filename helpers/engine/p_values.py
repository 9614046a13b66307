"""Turn a simulated null distribution into a p-value and a `TestResult`."""

import math
import sys
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from helpers.engine import contracts
from helpers.engine.adapter import as_numbers, drop_undefined
from helpers.engine.nulls import Simulation
from helpers.results import TestResult
from helpers.validation import Array


def summarize_test(
    simulation: Simulation, estimates: Array | Sequence[object], alternative: str
) -> TestResult:
    """Compare the real data's statistic with the simulated `estimates`."""
    study, build_ideal = simulation.study, simulation.build_ideal_sample
    null = drop_undefined(estimates if isinstance(estimates, np.ndarray) else as_numbers(estimates))
    contracts.check_uses_arguments(study, null)
    is_two_sided = alternative == "two-sided"
    if is_two_sided and build_ideal and contracts.is_distance(study, build_ideal, null):
        alternative, is_two_sided = "greater", False  # as for χ², any poor fit makes it large

    observed, is_exact = study.estimate, bool(simulation.outcomes or simulation.is_complete)
    # In a random simulation the real data is one more outcome, so p is never 0.
    equally_likely = null if is_exact else np.append(null, observed)
    outcomes, weights = simulation.outcomes or (equally_likely, None)
    margin = study.tie_margin(outcomes)  # a tie counts as extreme, even after rounding

    def measure_tail(is_extreme: NDArray[np.bool_]) -> float:
        if weights is None:
            return int(np.count_nonzero(is_extreme)) / len(outcomes)
        return float(weights[is_extreme].sum())

    upper = measure_tail(outcomes >= observed - margin)
    lower = measure_tail(outcomes <= observed + margin)
    if upper <= lower if is_two_sided else alternative == "greater":
        area, tail, tails = upper, "upper", (-math.inf, observed)
    else:
        area, tail, tails = lower, "lower", (observed, math.inf)
    p_value = 2 * area if is_two_sided else area
    if study.studentized_by and contracts.has_direction(study):
        # With unequal spreads the shuffled t is skewed by chance, which its absolute value is not.
        both = measure_tail(np.abs(outcomes) >= abs(observed) - margin)
        if is_two_sided:
            p_value = area = both
            tail, tails = "both, by absolute value", (-abs(observed), abs(observed))
        else:
            p_value = max(area, both / 2)
    elif is_two_sided:
        tail = f"both, as twice the {tail}"

    result = TestResult(observed, min(max(p_value, sys.float_info.min), 1.0), null)
    result.tails, result.is_bound = tails, not is_exact and area == 1 / len(outcomes)
    divisor = f", studentized by {study.studentized_by}" if study.studentized_by else ""
    return result.with_details(
        design=study.describe_design(),
        statistic=study.adapter.name,
        null=simulation.hypothesis,
        tail=tail,
        method=simulation.describe_method() + divisor,
    )
