"""Keys that span the sound methods for proportions and tables of counts."""

import math

from scipy import special

from helpers.intervals import compute_wilson_limit
from sampling_lab.homework.keys import (
    Alternative,
    build_p_value_key,
    build_probability_key,
    compute_quantile_tolerance,
)
from sampling_lab.homework.parts import Key

# Relative to the p-value: how far the χ² curve can be from the simulated null distribution.
CHI_SQUARE_ALLOWANCE = 0.1


def compute_wald_interval(count: int, size: int, level: float) -> tuple[float, float]:
    proportion = count / size
    margin = special.ndtri((1 + level) / 2) * math.sqrt(proportion * (1 - proportion) / size)
    return proportion - margin, proportion + margin


def compute_wilson_interval(count: int, size: int, level: float) -> tuple[float, float]:
    proportion, tail = count / size, (1 - level) / 2
    low = compute_wilson_limit(proportion, size, tail)
    return low, compute_wilson_limit(proportion, size, 1 - tail)


def build_proportion_interval_key(count: int, size: int, level: float) -> Key:
    """Return the key for a large sample: Wald, Wilson, Clopper-Pearson or a bootstrap."""
    tail = (1 - level) / 2
    exact = (
        special.betaincinv(count, size - count + 1, tail),
        special.betaincinv(count + 1, size - count, 1 - tail),
    )
    error = math.sqrt(count * (size - count) / size**3)
    tolerance = compute_quantile_tolerance(tail, error) + 0.5 / size  # resamples move in steps
    alternatives = [compute_wilson_interval(count, size, level), exact]
    return Key(compute_wald_interval(count, size, level), tolerance, alternatives)


def build_proportion_test_key(count: int, size: int, null: float, alternative: Alternative) -> Key:
    """Return the key of the exact binomial test and its normal approximations."""
    exact = special.bdtr(count, size, null), special.bdtrc(count - 1, size, null)
    sd = math.sqrt(size * null * (1 - null))
    return build_p_value_key([exact, *_list_normal_tails(count - size * null, sd)], alternative)


def build_two_proportion_test_key(
    counts: tuple[int, int], sizes: tuple[int, int], alternative: Alternative
) -> Key:
    """Return the key of the pooled z test. With a continuity correction it matches a shuffle."""
    pooled = sum(counts) / sum(sizes)
    sd = math.sqrt(pooled * (1 - pooled) * math.prod(sizes) / sum(sizes))
    return build_p_value_key(_list_normal_tails(counts[0] - sizes[0] * pooled, sd), alternative)


def build_chi_square_test_key(statistic: float, df: int) -> Key:
    p_value = float(special.chdtrc(df, statistic))
    return build_probability_key(p_value, allowance=CHI_SQUARE_ALLOWANCE)


def _list_normal_tails(excess_count: float, sd: float) -> list[tuple[float, float]]:
    """Return (lower, upper) without and with the continuity correction."""
    return [
        (special.ndtr((excess_count + step) / sd), special.ndtr((step - excess_count) / sd))
        for step in (0, 0.5)
    ]
