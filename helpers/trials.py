"""Evaluate a method by simulation: an interval's coverage, and a test's power."""

import inspect
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers import validation
from helpers.engine.populations import Estimand, Populations
from helpers.engine.specs import has_fast_path
from helpers.engine.study import Study
from helpers.intervals import METHODS, Estimate
from helpers.results import Interval
from helpers.validation import Array, EstimationError, Estimator, Seed

GENERAL_METHODS = ("z", "t", "percentile", "basic", "bca", "bootstrap-t")


def coverage(
    population: object,
    estimator: Estimator,
    n: int,
    *,
    methods: Iterable[str] = GENERAL_METHODS,
    level: float = 0.95,
    n_samples: int = 2_000,
    n_resamples: int = 1_000,
    truth: float | None = None,
    paired: bool | None = None,
    rng: Seed = None,
) -> pd.DataFrame:
    """Run each method on the same `n_samples` samples, and return a row of results for each.

    `coverage` is the proportion of intervals that contained the true value, and `mc_error` is its
    standard error. The rest were `too_low`, `too_high`, or `failed` because the method could not
    apply. `width` is the median width. Samples are drawn with replacement. `truth` defaults to
    the estimator's value for the whole population.

    For an estimator of two samples, `population` is a tuple of two populations and each group has
    size `n`; or it is a table of two columns, whose rows are drawn as pairs.
    """
    methods, level = (
        validation.check_choices(methods, METHODS, "methods"),
        validation.as_level(level),
    )
    n, rng = validation.as_count(n, "n", at_least=2), validation.as_rng(rng)
    n_samples = validation.as_count(n_samples, "n_samples", at_most=1_000_000)
    n_resamples = validation.as_count(n_resamples, "n_resamples", at_least=2)
    estimand = Estimand(population, estimator, paired)
    if not (estimand.adapter.spec and set(methods) <= {"z", "t", "wilson", "newcombe"}):
        validation.check_draw_limit(n * len(estimand.sources), n_samples * n_resamples)
    truth = estimand.compute_truth() if truth is None else validation.as_number(truth, "truth")
    intervals = list(simulate_intervals(estimand, n, methods, level, n_samples, n_resamples, rng))
    scores = score_intervals(intervals, truth)
    return pd.DataFrame({"method": methods, "n": n, "level": level, **scores})


def simulate_intervals(
    estimand: Estimand,
    n: int,
    methods: Sequence[str],
    level: float | Sequence[float],
    n_samples: int,
    n_resamples: int,
    rng: np.random.Generator,
) -> Iterator[Array]:
    """Yield each sample's intervals, with shape (methods, 2) or (levels, methods, 2)."""
    # Separate streams keep the samples the same whichever methods are chosen.
    sample_rng, resample_rng = map(np.random.default_rng, rng.integers(2**63, size=2))
    levels = np.ravel(level).tolist()
    for groups in estimand.draw_samples(n, n_samples, sample_rng):
        study = Study(estimand.adapter, groups, estimand.paired)
        estimate = Estimate(study, n_resamples, resample_rng, studentize="bootstrap-t" in methods)
        limits = [try_interval(estimate, method, each) for each in levels for method in methods]
        yield np.reshape(limits, (*np.shape(level), len(methods), 2))


def try_interval(estimate: Estimate, method: str, level: float) -> Interval:
    """Return the interval, with NaN at both ends if `method` is undefined for this sample."""
    try:
        return estimate.interval(method, level)
    except EstimationError:
        return Interval(math.nan, math.nan)


def find_misses(
    low: Array, high: Array, truth: float
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Return which intervals lie wholly below `truth`, and which wholly above."""
    margin = 8 * math.ulp(truth) if math.isfinite(truth) else 0
    return high < truth - margin, low > truth + margin


def score_intervals(intervals: Sequence[Array] | Array, truth: float) -> dict[str, Array]:
    """Return the columns of the coverage table, with one entry for each method."""
    low, high = np.array(intervals).T
    too_low, too_high = find_misses(low, high, truth)
    failed = np.isnan(low)
    covered = (~(too_low | too_high | failed)).mean(axis=1)
    widths = [row[~np.isnan(row)] for row in high - low]
    return {
        "coverage": covered,
        "mc_error": np.sqrt(covered * (1 - covered) / len(intervals)),
        "too_low": too_low.mean(axis=1),
        "too_high": too_high.mean(axis=1),
        "failed": failed.mean(axis=1),
        "width": np.array([np.median(row) if len(row) else np.nan for row in widths]),
    }


def power(
    test: Callable[..., object],
    population: object,
    n: int | Iterable[int],
    *,
    alpha: float = 0.05,
    n_samples: int = 2_000,
    rng: Seed = None,
    **options: Any,
) -> Any:
    """Return the proportion of samples of size `n` for which `test` gives p ≤ `alpha`.

    `population` is the truth, given as for `coverage`. `options` go to the test, as in
    `power(simulation_test, marks, 50, null=65)`. A test of your own takes the data and returns a
    p-value. A list of sizes gives a Series, labelled by size.
    """
    if not callable(test):
        raise TypeError(
            f"test should be a function, not a {type(test).__name__}. The test comes first, as in "
            "power(simulation_test, marks, 50, null=65)."
        )
    populations, alpha = Populations(population), validation.as_level(alpha, "alpha")
    n_samples, rng = validation.as_count(n_samples, "n_samples"), validation.as_rng(rng)
    # The smaller alpha is, the more resamples a test needs before its p-value can go so low.
    defaults: dict[str, Any] = {"n_resamples": max(999, round(10 / alpha) - 1), "rng": rng}
    parameters = inspect.signature(test).parameters
    options = {name: value for name, value in defaults.items() if name in parameters} | options
    is_built_in = has_fast_path(options.get("estimator") or np.mean)

    def run_test(*groups: Array, **overrides: object) -> float:
        data = groups if is_built_in else populations.restore_types(groups)
        return validation.as_p_value(
            test(data if len(data) > 1 else data[0], **options | overrides)
        )

    def estimate_power(size: int) -> float:
        size, p_values = validation.as_count(size, "n", at_least=2), []
        validation.check_draw_limit(size, n_samples * options.get("n_resamples", 1))
        for groups in populations.draw_samples(size, n_samples, rng):
            try:
                p_values.append(run_test(*groups))
            except (EstimationError, ZeroDivisionError) as error:
                last_error = error  # a sample that cannot be tested rejects nothing
        if not p_values:
            raise last_error
        return sum(p <= alpha for p in p_values) / n_samples

    populations.check_unpaired(partial(run_test, rng=0) if "rng" in options else run_test)
    if isinstance(n, Iterable):
        return pd.Series({size: estimate_power(size) for size in n}, name="power").rename_axis("n")
    return estimate_power(n)
