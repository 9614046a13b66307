"""Check that an estimator fits the study design, by calling it on the user's own data.

A check raises only on proof: a type, a shape, an argument, or a change in the estimator's value
that its contract forbids.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers import labels, validation
from helpers.engine.adapter import EstimatorAdapter, flatten_result
from helpers.engine.specs import get_estimator_name, get_estimator_spec
from helpers.engine.study import Study
from helpers.engine.survey import Column, build_survey_study
from helpers.validation import Array, Block, Data, EstimationError, Estimator

PROBE_COUNT = 6  # the number of random rearrangements on which an estimator is tried
SHORT_LENGTH = 5


def as_study(
    data: Data,
    estimator: Estimator,
    paired: bool | None = None,
    strata: Column | None = None,
    cluster: Column | None = None,
) -> Study:
    """Validate the arguments of `bootstrap` or `confidence_interval`."""
    if isinstance(data, pd.DataFrame) or strata is not None or cluster is not None:
        return build_survey_study(data, estimator, strata, cluster)
    study = build_study(data, estimator, bool(paired), as_groups=not paired)
    if not paired and needs_pairs(study, paired):
        raise ValueError(
            f"estimator ({study.adapter.name}) matches the samples' values by position, so the "
            f"pairs must be kept together: pass paired=True.{_get_unpaired_advice(study)}"
        )
    if len(study.groups) == 1:
        check_self_contained(study, validation.as_tuple(data)[0])
    return study


def as_permutation_study(data: Data, estimator: Estimator, paired: bool | None = None) -> Study:
    """Validate groups whose values may be shuffled, or pairs whose values may be swapped."""
    if len(validation.as_tuple(data)) < 2:
        raise ValueError(
            f"data is one {type(data).__name__}, but permutation_test needs two samples or more in "
            "round brackets: (first, second). For a groupby, write tuple(values for _, values in "
            "grouped); for a list, tuple(groups). For one sample, use simulation_test."
        )
    study = build_study(data, estimator, bool(paired), as_groups=True)
    if needs_pairs(study, paired) and (not paired or _is_shift_invariant(study)):
        advice = f" For a change within pairs, pass paired=True.{_get_unpaired_advice(study)}"
        raise ValueError(
            f"estimator ({study.adapter.name}) matches x with y, and permutation_test would mix "
            f"the two. To test their relation, use association_test.{'' if paired else advice}"
        )
    return study


def as_association_study(data: Data, estimator: Estimator) -> Study:
    """Validate two samples about the same cases, and an estimator of their association."""
    given, spec = validation.as_tuple(data), get_estimator_spec(estimator)
    if len(given) != 2:
        raise ValueError(
            f"data has {validation.format_count(len(given), 'sample')}, but association_test needs "
            "two in round brackets: (x, y). For a table of counts, pass from_counts(table)."
        )
    if spec and not spec.takes_labels and any(map(labels.is_text, given)):
        raise TypeError(
            f"The {get_estimator_name(estimator)} needs numbers, but data contains text. For two "
            "lists of labels, use association_test((x, y), chi_square). For numbers in labelled "
            "groups, split them and use permutation_test(groups)."
        )
    study = build_study(data, estimator, paired=True)
    if not (spec.needs_pairs if spec else _changes_when_unpaired(study)):
        raise EstimationError(
            f"estimator ({study.adapter.name}) is the same however y is shuffled against x. Use "
            "one such as slope or, to compare the samples, permutation_test((x, y), paired=True)."
        )
    return study


def build_study(
    data: Data, estimator: Estimator, paired: bool = False, as_groups: bool = False
) -> Study:
    """Convert `data` to arrays. `as_groups` states that its samples measure one variable."""
    given, spec = validation.as_tuple(data), get_estimator_spec(estimator)
    if as_groups:
        labels.check_comparable(given)
    samples = list(given)
    sample_labels: list[labels.Labels | None] = [None] * len(given)
    if spec and spec.takes_labels:
        samples = [labels.encode_labels([sample])[0][0] for sample in given]
    elif not spec and (texts := [k for k, sample in enumerate(given) if labels.is_text(sample)]):
        codes, distinct = labels.encode_labels([given[k] for k in texts])
        for k, sample in zip(texts, codes, strict=True):
            samples[k], sample_labels[k] = sample, distinct
    groups = validation.as_groups(tuple(samples) if len(given) > 1 else samples[0])
    if paired:
        validation.check_pairs(given)
    study = Study(EstimatorAdapter(estimator, given, paired, sample_labels), groups, paired)
    # Evaluate `estimator` once, so that it raises before the loop, and with its own message.
    if not spec:
        _ = study.raw_estimate
    elif spec.can_be_undefined:
        estimator(*given if spec.takes_labels else groups)
    return study


def check_self_contained(study: Study, given: ArrayLike) -> None:
    """Raise if an estimator of one sample uses an outside column, or splits it by position."""
    if study.adapter.spec:
        return
    [sample] = study.groups
    is_invalid = fails_on_other_length(study)
    if not is_invalid and _fails(study, sample[: max(2, min(SHORT_LENGTH, len(sample) // 2))]):
        is_invalid = _changes_when_reordered(study)  # otherwise it only needs more values
    if is_invalid or (isinstance(given, pd.Series) and _aligns_on_index(study, given)):
        raise ValueError(
            f"estimator ({study.adapter.name}) depends on the position or the order of the values, "
            "which resampling discards. It must accept a sample of any length. If it uses another "
            "column, make that a second argument and pass both, as in (after, before), "
            "lambda a, b: np.mean(a - b), paired=True. For two groups, pass (first, second)."
        )


def _aligns_on_index(study: Study, given: pd.Series) -> bool:
    """Return whether the estimate changes with the index alone, as in `sample - other_series`."""
    n = len(given)
    relabelled = given.set_axis(pd.RangeIndex(3 * n, 2 * n, -1))
    try:
        with np.errstate(all="ignore"):
            result = flatten_result(study.adapter.estimator(relabelled))
    except KeyError:  # it looks up a label, and resamples are labelled from 0 as documented
        return False
    except Exception:
        return True
    expected = _evaluate(study, *study.groups)
    is_same = result.shape == expected.shape and np.allclose(result, expected, 1e-5, 0, True)
    repeats = (_evaluate(study, *study.groups) for _ in range(PROBE_COUNT))
    return not is_same and all(np.array_equal(other, expected, True) for other in repeats)


def needs_pairs(study: Study, paired: bool | None = None) -> bool:
    """Return whether the estimator matches values by position. `paired=False` is obeyed."""
    if study.adapter.spec:
        return study.adapter.spec.needs_pairs
    if paired is False or len(study.groups) < 2 or len(set(map(len, study.groups))) > 1:
        return False
    return fails_on_other_length(study) or _changes_when_unpaired(study)


def _get_unpaired_advice(study: Study) -> str:
    return "" if study.adapter.spec else " If the groups are independent, pass paired=False."


def fails_on_other_length(study: Study) -> bool:
    """Return whether the estimator works on the data, but not with one more value in a sample."""
    first, *others = study.groups
    return _fails(study, np.append(first, first[0]), *others) and not _fails(study, *study.groups)


def _changes_when_unpaired(study: Study) -> bool:
    """Return whether reordering only the first sample changes the estimate."""
    first, *others = study.groups
    ranks = others[0].argsort().argsort()
    orders = [first.argsort()[ranks], first.argsort()[::-1][ranks], *_list_orders(len(first))]
    unpaired = _measure_change(study, ((first[order], *others) for order in orders))
    # Reordering whole pairs measures what rounding, or a random estimator, does alone.
    noise = _measure_change(study, (tuple(x[order] for x in study.groups) for order in orders))
    return bool((unpaired > 10 * noise + _measure_rounding(study)).any())


def _changes_when_reordered(study: Study) -> bool:
    [sample] = study.groups
    orders = [sample.argsort(), *_list_orders(len(sample))]
    reordered = _measure_change(study, ((sample[order],) for order in orders))
    noise = _measure_change(study, [study.groups] * PROBE_COUNT)
    return bool((reordered > 10 * noise + _measure_rounding(study)).any())


def _list_orders(n: int) -> list[Any]:
    rng = np.random.default_rng(0)
    return [rng.permutation(n) for _ in range(PROBE_COUNT)]


def _measure_rounding(study: Study) -> Array:
    """Return a bound on rounding error: the effect of changing the data's last four digits."""
    first, *others = study.groups
    change = _measure_change(study, [(first * (1 + 1e-12), *others)])
    scale = np.abs(_evaluate(study, *study.groups))
    # A larger change is a jump, as where the estimator compares with == or decodes labels.
    return np.asarray(1e-9 * scale + np.where(change < 1e-6 * np.abs(first).max(), change, 0))


def _measure_change(study: Study, samples: Iterable[Block]) -> Array:
    """Return the largest difference from the data's own estimate, for each returned number."""
    expected = _evaluate(study, *study.groups)
    results = (_evaluate(study, *groups) for groups in samples)
    with np.errstate(invalid="ignore"):
        changes = [np.abs(result - expected) for result in results if len(result) == len(expected)]
    return np.asarray(np.fmax.reduce([np.zeros(len(expected)), *changes]))


def _fails(study: Study, *groups: Array) -> bool:
    return bool(np.isnan(_evaluate(study, *groups)).all())


def _evaluate(study: Study, *groups: Array) -> Array:
    try:
        return flatten_result(study.adapter.call(*groups))
    except Exception:
        return np.array([math.nan])


def _is_shift_invariant(study: Study) -> bool:
    """Return whether adding a constant to one sample leaves the estimate unchanged, as a slope."""
    first, *others = study.groups
    width = np.ptp(np.concatenate(study.groups))
    shifted = [study.adapter.try_evaluate(first + shift, *others) for shift in (-width, width)]
    return bool(study.adapter.spec) or np.allclose(shifted, study.estimate, rtol=1e-6, atol=0)


def has_direction(study: Study) -> bool:
    """Return whether swapping the groups changes the estimate, as it does for a difference."""
    adapter, groups = study.adapter, study.groups
    if adapter.spec:
        return adapter.spec.has_direction
    pool, offsets = np.concatenate(groups), np.cumsum([*map(len, groups)])[:-1]
    splits = [groups, *(np.split(pool[order], offsets) for order in _list_orders(len(pool)))]
    values = np.array([adapter.try_evaluate(*split) for split in splits])
    swapped = np.array([adapter.try_evaluate(*split[1:], split[0]) for split in splits])
    finite = values[np.isfinite(values)]
    tolerance = 1e-6 * np.ptp(np.append(finite, study.estimate))
    for_equal_groups = adapter.try_evaluate(*[pool] * len(groups))
    is_distance = abs(for_equal_groups) <= tolerance and min(*values, *swapped) >= 0
    is_symmetric = np.allclose(values, swapped, 0, tolerance, equal_nan=True)
    if not tolerance or not (is_symmetric or is_distance):
        return True
    if for_equal_groups > finite.min() + tolerance:
        raise ValueError(
            f"estimator ({adapter.name}) is the same whichever group comes first, so only one "
            "of its tails is evidence. Pass alternative='greater' or 'less'."
        )
    return False


def is_distance(study: Study, build_ideal_sample: Callable[[], Block], null: Array) -> bool:
    """Return whether a sample that fits the null exactly minimises the statistic, as with χ².

    A finite sample can only approximate that fit, so it need only be in the lowest tenth.
    """
    if study.adapter.spec:
        return not study.adapter.spec.has_direction
    ideal, tolerance = build_ideal_sample(), study.tie_margin(null)
    samples = ([group[order] for group in ideal] for order in _list_orders(len(ideal[0])))
    minimum = np.median([study.adapter.try_evaluate(*sample) for sample in samples])
    return bool(minimum >= -tolerance and np.mean(null < minimum - tolerance) <= 0.1)


def check_uses_arguments(study: Study, null: Array) -> None:
    """Raise if the statistic is constant, as it is for `a_list == "yes"` or a global sample."""
    adapter, groups = study.adapter, study.groups
    if adapter.spec or len(null) <= 50 or (null != study.estimate).any():
        return
    pool = np.concatenate(groups)
    moved = [2 * group + k * (1 + np.abs(pool).max()) for k, group in enumerate(groups, 4)]
    result = adapter.try_evaluate(*moved)  # NaN for labels, which cannot be moved
    if study.estimate == (0 if math.isnan(result) else result) and validation.has_variation(pool):
        raise EstimationError(
            f"estimator ({adapter.name}) gave {study.estimate:g} for the data and for every "
            "simulation. Check that it uses its own arguments. It gets the type of sample that "
            "you passed: to use == on a list, pass np.array(sample)."
        )
