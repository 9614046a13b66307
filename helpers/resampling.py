"""Draw many samples, and record the estimate from each."""

from typing import Any

import numpy as np

from helpers import validation
from helpers.engine import loops
from helpers.engine.adapter import EstimatorAdapter, as_numbers, require_finite, stack_results
from helpers.engine.contracts import as_study
from helpers.engine.populations import as_source
from helpers.engine.survey import Column
from helpers.validation import Array, Data, Estimator, Seed


def sampling_distribution(
    population: object,
    estimator: Estimator,
    n: int,
    *,
    n_samples: int = 10_000,
    replace: bool = False,
    rng: Seed = None,
) -> Array:
    """Return the estimates from `n_samples` random samples of size `n`.

    In short:

        for _ in range(n_samples):
            sample = rng.choice(population, n, replace=False)
            estimates.append(estimator(sample))

    `population` is a list, array or Series of values, or a model such as
    `scipy.stats.norm(1000, 10)`. A sample contains no member of a listed population twice, unless
    `replace` is true. `rng` is a seed or a NumPy Generator.
    """
    source, adapter = as_source(population), EstimatorAdapter(estimator, [population])
    n, n_samples = validation.as_count(n, "n"), validation.as_count(n_samples, "n_samples")
    # The samples are drawn many at a time, which is faster than rng.choice.
    samples = loops.draw_samples(
        source, n, n_samples, replace, validation.as_rng(rng), in_random_order=not adapter.spec
    )
    if adapter.spec or adapter.takes_axis:
        return adapter.compute_estimates(samples, n_samples)  # the loop below, done by NumPy

    estimates = []
    for (sample,) in adapter.iterate_samples(samples, n_samples):
        estimates.append(estimator(sample))
    return require_finite(as_numbers(estimates))


@np.errstate(divide="ignore", invalid="ignore")
def bootstrap(
    data: Data,
    estimator: Estimator,
    *,
    n_resamples: int = 10_000,
    paired: bool | None = None,
    strata: Column | None = None,
    cluster: Column | None = None,
    rng: Seed = None,
) -> Any:
    """Return the estimates from `n_resamples` resamples, drawn with replacement.

    In short, for one sample:

        for _ in range(n_resamples):
            resample = rng.choice(data, len(data), replace=True)
            estimates.append(estimator(resample))

    `data` is one sample, a tuple of samples, or a DataFrame, whose rows are resampled. Groups are
    resampled separately, unless `paired` is true, when values at the same position stay together.
    `strata` names a column whose groups are resampled separately, and `cluster` one whose groups
    are drawn whole. `rng` is a seed or a NumPy Generator.

    If `estimator` returns several numbers, the result has a row for each resample. A resample with
    no estimate, such as a correlation of equal values, is left out.
    """
    study, rng = as_study(data, estimator, paired, strata, cluster), validation.as_rng(rng)
    n_resamples = validation.as_count(n_resamples, "n_resamples")
    if study.is_vectorized:
        return loops.bootstrap(study, n_resamples, rng)  # the loop below, done by NumPy

    estimator, estimates = study.get_tolerant_estimator(), []
    for resample in loops.iterate_resamples(study, n_resamples, rng):
        estimates.append(estimator(*resample))  # the * passes each group, if there are several
    return stack_results(estimates, study.raw_estimate)
