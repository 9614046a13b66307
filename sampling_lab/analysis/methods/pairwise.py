"""Every pair of several groups, with intervals that hold for all pairs together."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from sampling_lab.analysis.design import Design
from sampling_lab.analysis.inference import Inference
from sampling_lab.analysis.methods import proportions
from sampling_lab.analysis.methods.numbers import compute_pooled_variance, compute_welch_error
from sampling_lab.analysis.methods.studentized_range import build_range_pivot


def iterate_pairs[T](design: Design, groups: Sequence[T]) -> Iterator[tuple[str, T, T]]:
    names = design.dataset.group_names
    for first, second in combinations(range(len(names)), 2):
        yield f"{names[first]} − {names[second]}", groups[first], groups[second]


def compare_means(design: Design, is_pooled: bool) -> dict[str, Inference]:
    """Games and Howell's comparisons or, with a pooled variance, Tukey's."""
    if design.dataset.has_two_outcomes and not is_pooled:
        return compare_proportions(design)
    variance, pooled_degrees = compute_pooled_variance(design.summaries)
    rows = {}
    for name, first, second in iterate_pairs(design, design.summaries):
        error, degrees = math.sqrt(variance * (1 / first.n + 1 / second.n)), float(pooled_degrees)
        if not is_pooled and (first.sd or second.sd):  # two constant groups use the pooled SD
            error, degrees = compute_welch_error((first, second), (1, -1))
        difference = first.mean - second.mean
        rows[name] = build_range_pivot(difference, error, degrees, len(design.summaries))
    return rows


def compare_proportions(design: Design) -> dict[str, Inference]:
    """Score intervals, with Bonferroni's correction."""
    pairs = list(iterate_pairs(design, proportions.get_proportions(design)))
    return {
        name: apply_bonferroni(proportions.DIFFERENCE.infer_by_score(first, second), len(pairs))
        for name, first, second in pairs
    }


def apply_bonferroni(inference: Inference, count: int) -> Inference:
    compute_limit, compute_tail = inference.limit_function, inference.tail_function
    assert compute_tail is not None
    return replace(
        inference,
        limit_function=lambda tail, side: compute_limit(tail / count, side),
        tail_function=lambda null, side: count * compute_tail(null, side),
    )
