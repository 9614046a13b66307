"""Hypothesis tests: simulate data for which the null hypothesis is true, and measure the tail."""

import numpy as np
from numpy.typing import ArrayLike

from helpers import labels, validation
from helpers.engine import contracts, nulls, studentized
from helpers.engine.null_models import build_null_simulation
from helpers.engine.p_values import summarize_test
from helpers.estimators import chi_square, correlation, dmeans, f_statistic
from helpers.results import TestResult
from helpers.validation import Data, Estimator, Seed

ALTERNATIVES = ("two-sided", "greater", "less")


@np.errstate(divide="ignore", invalid="ignore")
def simulation_test(
    sample: ArrayLike,
    estimator: Estimator | None = None,
    *,
    null: object,
    alternative: str = "two-sided",
    n_resamples: int = 10_000,
    rng: Seed = None,
) -> TestResult:
    """Test whether one sample could have come from the population that `null` describes.

    In short, when `null` is a population:

        for _ in range(n_resamples):
            simulated = rng.choice(null, len(sample), replace=True)
            estimates.append(estimator(simulated))

    `null` may also be a model, a dict of each label's probability, or a hypothesised value. For a
    value, 0s and 1s are drawn with that probability. Other data is shifted to it and resampled, and
    each resample is rescaled to the sample's own SD.

    Unless you give an `estimator`, it is the mean or, for a dict, Pearson's χ².
    `alternative` is "greater", "less" or "two-sided", which doubles the smaller tail.
    """
    count, rng = _as_options(alternative, n_resamples, rng)
    simulation = build_null_simulation(sample, estimator, null, alternative, count, rng)
    if simulation.study.is_vectorized:  # the loop below, done by NumPy
        return summarize_test(simulation, simulation.compute_statistics(), alternative)

    estimator, estimates = simulation.study.get_tolerant_estimator(), []
    for (simulated,) in simulation:
        estimates.append(estimator(simulated))
    return summarize_test(simulation, estimates, alternative)


@np.errstate(divide="ignore", invalid="ignore")
def permutation_test(
    data: Data,
    estimator: Estimator | None = None,
    *,
    paired: bool | None = None,
    alternative: str = "two-sided",
    n_resamples: int = 10_000,
    rng: Seed = None,
) -> TestResult:
    """Test whether groups, `(first, second, ...)`, differ by more than chance.

    In short, for two groups:

        for _ in range(n_resamples):
            shuffled = rng.permutation(np.concatenate([first, second]))
            estimates.append(estimator(shuffled[: len(first)], shuffled[len(first) :]))

    With no `estimator`, this tests whether the means are equal, and allows for unequal spreads by
    dividing each shuffle's difference by its standard error (Welch's t or F). A named `estimator`
    is shuffled as it is, which tests whether the groups come from one population.

    If `paired`, values are swapped within each pair. `alternative` is as in `simulation_test`.
    """
    count, rng = _as_options(alternative, n_resamples, rng)
    default: Estimator = f_statistic if len(validation.as_tuple(data)) > 2 else dmeans
    study = contracts.as_permutation_study(data, estimator or default, paired)
    if estimator is None:
        study = studentized.studentize_groups(study)
    if alternative == "two-sided" and not contracts.has_direction(study):
        alternative = "greater"  # such a statistic grows with a difference on either side
    shuffles = nulls.simulate_shuffles(study, count, rng)
    if study.is_vectorized:  # the loop below, done by NumPy
        return summarize_test(shuffles, shuffles.compute_statistics(), alternative)

    estimator, estimates = study.get_tolerant_estimator(), []
    for groups in shuffles:
        estimates.append(estimator(*groups))
    return summarize_test(shuffles, estimates, alternative)


@np.errstate(divide="ignore", invalid="ignore")
def association_test(
    data: Data,
    estimator: Estimator | None = None,
    *,
    alternative: str = "two-sided",
    n_resamples: int = 10_000,
    rng: Seed = None,
) -> TestResult:
    """Test whether two variables measured on the same cases, `(x, y)`, could be unrelated.

    In short:

        for _ in range(n_resamples):
            estimates.append(estimator(x, rng.permutation(y)))

    With no `estimator`, this tests the correlation, and allows for uneven scatter by dividing each
    shuffle's by its standard error. For text it uses `chi_square`. A named `estimator`, such as
    `slope`, is shuffled as it is. `alternative` is as in `simulation_test`.
    """
    count, rng = _as_options(alternative, n_resamples, rng)
    default: Estimator = (
        chi_square if all(map(labels.is_text, validation.as_tuple(data))) else correlation
    )
    study = contracts.as_association_study(data, estimator or default)
    if estimator is None:
        study = studentized.studentize_association(study)
    pairings = nulls.simulate_pairings(study, count, rng)
    if study.is_vectorized:  # the loop below, done by NumPy
        return summarize_test(pairings, pairings.compute_statistics(), alternative)

    estimator, estimates = study.get_tolerant_estimator(), []
    for x, shuffled_y in pairings:
        estimates.append(estimator(x, shuffled_y))
    return summarize_test(pairings, estimates, alternative)


def _as_options(alternative: str, n_resamples: int, rng: Seed) -> tuple[int, np.random.Generator]:
    validation.check_choice(alternative, ALTERNATIVES, "alternative")
    return validation.as_count(n_resamples, "n_resamples"), validation.as_rng(rng)
