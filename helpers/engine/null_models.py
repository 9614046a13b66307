"""Choose the simulation for the `null` argument of `simulation_test`, by its type."""

from collections.abc import Hashable, Mapping
from numbers import Real

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike

from helpers import labels, validation
from helpers.engine import nulls
from helpers.engine.adapter import EstimatorAdapter
from helpers.engine.contracts import build_study, check_self_contained
from helpers.engine.nulls import Simulation
from helpers.engine.populations import as_source
from helpers.engine.specs import MEAN, build_goodness_of_fit_spec, get_estimator_spec
from helpers.engine.studentized import replace_spec
from helpers.engine.study import Study
from helpers.validation import EstimationError, Estimator, is_binary

MIN_RESAMPLED_MEAN = 8  # a smaller sample's mean is tested with Student's t distribution
MIN_RESAMPLED_SIZE = 5  # for any other estimator, a smaller sample is refused


def build_null_simulation(
    sample: ArrayLike,
    estimator: Estimator | None,
    null: object,
    alternative: str,
    count: int,
    rng: Generator,
) -> Simulation:
    if (sample_count := len(validation.as_tuple(sample))) > 1:
        raise ValueError(f"sample is a tuple of {sample_count}. For groups, use permutation_test.")
    if (probabilities := _get_probabilities(null, sample)) is not None:
        return _simulate_labels(sample, estimator, probabilities, alternative, count, rng)
    if labels.is_text(sample):
        label = str(np.asarray(sample)[0])
        raise TypeError(
            f"sample contains text. For the proportion of {label!r}, pass np.asarray(sample) == "
            f"{label!r}. Or give each label's probability, as in null={{{label!r}: 0.1, ...}}."
        )
    study = build_study(sample, estimator or np.mean)
    if isinstance(null, Real):
        return _simulate_value(study, sample, validation.as_number(null, "null"), count, rng)
    source = as_source(null)
    if source.members is not None and is_binary(np.append(source.members, study.groups[0])):
        return _simulate_binary(study, source.mean(), count, rng)
    return nulls.simulate_population(study, source, count, rng)


def _get_probabilities(null: object, sample: ArrayLike) -> Mapping[Hashable, float] | None:
    """Return each label's probability, if `null` is a mapping or a population of text labels."""
    if labels.is_text(null):
        return dict(pd.Series(null).value_counts(normalize=True, dropna=False))
    if isinstance(null, pd.Series) and null.dtype.kind == "f" and abs(null.sum() - 1) < 1e-6:
        # As value_counts(normalize=True) returns, with every label of the sample in its index.
        return dict(null) if pd.Series(sample).isin(null.index).all() else None
    return null if isinstance(null, Mapping) else None


def _simulate_labels(
    sample: ArrayLike,
    estimator: Estimator | None,
    null: Mapping[Hashable, float],
    alternative: str,
    count: int,
    rng: Generator,
) -> Simulation:
    codes, names, probabilities = labels.encode_against_null(sample, null)
    spec = get_estimator_spec(estimator) if estimator else None
    if estimator and not spec:
        study = Study(EstimatorAdapter(estimator, [sample], labels=[names]), (codes,))
    elif estimator and spec and spec.group_count == 1 and not labels.is_text(names):
        from scipy.stats import rv_discrete  # slow to import

        model = as_source(rv_discrete(values=(names.astype(float), probabilities)))
        return nulls.simulate_population(build_study(sample, estimator), model, count, rng)
    elif spec and not (spec is MEAN or spec.takes_labels):
        raise ValueError(f"estimator ({spec.name}) does not apply to labels. Leave it out, for χ².")
    elif len(null) == 2 and alternative != "two-sided":
        label = next(iter(null))
        raise ValueError(
            f"χ² has no direction. For alternative={alternative!r}, test a proportion, as in "
            f"simulation_test(np.asarray(sample) == {label!r}, null={null[label]}, ...)."
        )
    else:
        study = Study(EstimatorAdapter(np.mean, [sample]), (codes,))
        study = replace_spec(study, build_goodness_of_fit_spec(len(codes) * probabilities))
    hypothesis = f"the {len(names):,} labels have the given probabilities"
    return nulls.simulate_categories(study, probabilities, hypothesis, count, rng)


def _simulate_value(
    study: Study, given: ArrayLike, value: float, count: int, rng: Generator
) -> Simulation:
    [sample] = study.groups
    if is_binary(sample) and 0 <= value <= 1:
        _check_estimates_probability(study, value)
        return _simulate_binary(study, value, count, rng)
    if is_binary(sample) and labels.has_label_type(given):
        raise ValueError(f"For True and False, null is a probability from 0 to 1, not {value:g}.")
    if (
        isinstance(given, pd.Series)
        and given.name == "count"
        and given.index.name
        and 0 < value < 1
    ):
        raise ValueError(
            f"sample contains counts by {given.index.name!r}, as value_counts returns. For the "
            f"proportion null={value:g}, pass from_counts(sample) == {given.index[0]!r}. If these "
            "are measurements, pass sample.to_numpy()."
        )
    check_self_contained(study, given)
    _check_shiftable(study, value)
    if study.adapter.spec is MEAN and len(sample) < MIN_RESAMPLED_MEAN:
        return nulls.simulate_student(study, value, count, rng)
    if len(sample) < MIN_RESAMPLED_SIZE:
        raise EstimationError(
            f"sample has {len(sample)} values, and testing its {study.adapter.name} by resampling "
            f"needs {MIN_RESAMPLED_SIZE}. Test the mean, or pass a model as null."
        )
    return nulls.simulate_shifted(study, value, count, rng)


def _simulate_binary(study: Study, probability: float, count: int, rng: Generator) -> Simulation:
    probabilities = np.array([1 - probability, probability])
    hypothesis = f"the probability of a 1 is {probability:.10g}"
    return nulls.simulate_categories(study, probabilities, hypothesis, count, rng)


def _check_estimates_probability(study: Study, value: float) -> None:
    """Raise if `value`, the probability of a 1, could instead be meant as the estimator's value."""
    adapter, [sample] = study.adapter, study.groups
    if adapter.spec is MEAN:
        return
    results = [study.estimate, adapter.try_evaluate(1 - sample), adapter.try_evaluate(0 * sample)]
    counts_zeros = np.allclose(results, [1 - sample.mean(), sample.mean(), 1])
    if adapter.spec or (counts_zeros and value != 0.5) or (value == 0 and results[2] != 0):
        raise EstimationError(
            f"For 0s and 1s, null={value:g} is the probability of a 1, but estimator "
            f"({adapter.name}) estimates something else. State both, as in null={{1: 0.8, 0: 0.2}}."
        )


def _check_shiftable(study: Study, value: float) -> None:
    """Raise unless the data varies, and the estimator is a measure of location."""
    [sample], width = study.groups, float(np.ptp(study.groups[0]))
    advice = "Pass a population or a model as null, as in null=scipy.stats.norm(1000, 10)"
    if not validation.has_variation(sample):
        raise EstimationError(
            f"Every value is the same ({sample[0]:g}), so resampling cannot show how an estimate "
            f"varies. {advice}."
        )
    if study.adapter.spec and study.adapter.spec.location:
        return
    transformed = study.adapter.try_evaluate(2 * sample - study.estimate + width) - width
    if not abs(transformed - study.estimate) <= 1e-4 * width:
        raise EstimationError(
            f"Shifting the data cannot make its {study.adapter.name} equal null={value:g}. "
            f"{advice}, or see whether {value:g} lies in confidence_interval(...)."
        )
