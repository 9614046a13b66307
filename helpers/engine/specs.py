"""The one table of facts about the built-in estimators: fast path, standard error, true value."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from helpers import estimators
from helpers.engine import order_statistics, rowwise, shortcuts
from helpers.validation import Array, Estimator


@dataclass(frozen=True)
class EstimatorSpec:
    """The facts about one estimator. `rowwise` and `error` work on a block of samples."""

    name: str
    rowwise: Callable[..., Array]
    truth: Callable[..., ArrayLike] | None = None  # the parameter, given each population
    error: Callable[..., Array] | None = None  # a formula for the standard error
    robust_error: Callable[..., Array] | None = None  # for bootstrap-t, if `error` assumes more
    df: Callable[..., float] | None = None  # the degrees of freedom, if not n - 1
    jackknife: Callable[..., list[Array]] | None = None  # for each group, or for the pairs
    bootstrap: Callable[..., Array] | None = None  # a shortcut that builds no resamples
    shuffle: Callable[..., Array] | None = None  # a shortcut that builds no whole shuffles
    from_tables: Callable[..., Array] | None = None  # a shortcut that needs only counts
    for_pairs: EstimatorSpec | None = None  # the spec to use when the samples are paired
    group_count: int | None = 1  # None for any number from two up
    bounds: tuple[float, float] = (-math.inf, math.inf)  # of the parameter
    studentized_by: str = ""  # the name of the standard error that divides each shuffle
    needs_pairs: bool = False
    takes_labels: bool = False
    can_be_undefined: bool = False  # for valid data, as a slope is if every x is the same
    has_direction: bool = True  # if not, only large values are evidence
    min_size: int = 1
    data_units: bool = True  # it is measured in the data's own units
    location: bool = False  # it lies among the data, and so can share their axis

    def accepts_group_count(self, count: int) -> bool:
        return count > 1 if self.group_count is None else count == self.group_count


def _build_spread_spec(name: str, power: float, ddof: int) -> EstimatorSpec:
    """Return the spec of the variance (`power` 1) or the SD (`power` 0.5)."""

    def jackknife(rows: Array) -> Array:
        return np.asarray(rowwise.jackknife_var(rows, ddof) ** power)

    return EstimatorSpec(
        name,
        lambda rows: rowwise.var(rows, ddof) ** power,
        truth=lambda source: source.var() ** power,
        error=partial(rowwise.jackknife_error, jackknife),
        jackknife=lambda sample: [jackknife(sample)],
        bounds=(0.0, math.inf),
        min_size=1 + ddof,
        data_units=power == 0.5,
    )


MEAN = EstimatorSpec(
    "mean",
    rowwise.mean,
    truth=lambda source: source.mean(),
    error=rowwise.mean_error,
    jackknife=lambda sample: [rowwise.jackknife_mean(sample)],
    from_tables=lambda counts: counts[:, 1] / counts[0].sum(),  # of 0s and 1s
    location=True,
)
MEDIAN = EstimatorSpec(
    "median",
    rowwise.median,
    truth=lambda source: source.quantiles(0.5),
    jackknife=lambda sample: [rowwise.jackknife_median(sample)],
    bootstrap=shortcuts.bootstrap_median,
    location=True,
)
MAXIMUM = EstimatorSpec("maximum", lambda x: x.max(-1), lambda x: x.ends()[1], location=True)
MINIMUM = EstimatorSpec("minimum", lambda x: x.min(-1), lambda x: x.ends()[0], location=True)
PAIRED_DMEANS = EstimatorSpec(
    "difference of means",
    lambda first, second: rowwise.mean(first) - rowwise.mean(second),
    truth=lambda first, second: first.mean() - second.mean(),
    error=lambda first, second: rowwise.mean_error(first - second),
    jackknife=lambda first, second: [rowwise.jackknife_mean(first - second)],
    group_count=2,
)
DMEANS = replace(
    PAIRED_DMEANS,
    error=rowwise.mean_error,
    df=rowwise.welch_df,
    jackknife=lambda a, b: [rowwise.jackknife_mean(a), -rowwise.jackknife_mean(b)],
    shuffle=shortcuts.shuffle_dmeans,
    from_tables=rowwise.dmeans_from_tables,
    for_pairs=PAIRED_DMEANS,
)
CORRELATION = EstimatorSpec(
    "correlation",
    rowwise.correlation,
    truth=lambda first, second: rowwise.correlation(first.members, second.members),
    error=partial(rowwise.jackknife_error, rowwise.jackknife_correlation),
    jackknife=lambda first, second: [rowwise.jackknife_correlation(first, second)],
    shuffle=shortcuts.shuffle_correlation,
    from_tables=rowwise.correlation_from_tables,
    group_count=2,
    bounds=(-1.0, 1.0),
    needs_pairs=True,
    can_be_undefined=True,
    min_size=2,
    data_units=False,
)
SLOPE = replace(
    CORRELATION,
    name="slope",
    rowwise=rowwise.slope,
    truth=lambda x, y: rowwise.slope(x.members, y.members),
    error=rowwise.slope_error,
    robust_error=partial(rowwise.jackknife_error, rowwise.jackknife_slope),
    df=lambda x, y: len(x) - 2,
    jackknife=lambda x, y: [rowwise.jackknife_slope(x, y)],
    shuffle=shortcuts.shuffle_slope,
    from_tables=rowwise.slope_from_tables,
    bounds=(-math.inf, math.inf),
)
_distance_spec = partial(
    EstimatorSpec,
    bounds=(0.0, math.inf),
    can_be_undefined=True,
    has_direction=False,
    data_units=False,
)
F = _distance_spec("F", rowwise.f_statistic, from_tables=rowwise.f_from_tables, group_count=None)
WELCH_F = _distance_spec("Welch's F", rowwise.welch_f, studentized_by="each group's own variance")
CHI_SQUARE = _distance_spec(
    "χ²",
    rowwise.chi_square,
    from_tables=rowwise.chi_square_from_tables,
    group_count=2,
    needs_pairs=True,
    takes_labels=True,
)


def build_goodness_of_fit_spec(expected: Array) -> EstimatorSpec:
    """Return the spec of Pearson's χ² for one sample of labels, against `expected` counts."""
    return _distance_spec(
        "χ²",
        lambda rows: rowwise.pearson(rowwise.count_codes(rows, len(expected)), expected),
        from_tables=lambda counts: rowwise.pearson(counts, expected),
    )


_TABLE: list[tuple[list[Estimator], EstimatorSpec]] = [
    ([estimators.mean, np.mean], MEAN),
    ([estimators.median, np.median], MEDIAN),
    ([estimators.var], _build_spread_spec("variance", 1, ddof=1)),
    ([estimators.std], _build_spread_spec("SD", 0.5, ddof=1)),
    ([np.var], _build_spread_spec("variance", 1, ddof=0)),
    ([np.std], _build_spread_spec("SD", 0.5, ddof=0)),
    ([max, np.max], MAXIMUM),
    ([min, np.min], MINIMUM),
    ([estimators.dmeans], DMEANS),
    ([estimators.correlation], CORRELATION),
    ([estimators.slope], SLOPE),
    ([estimators.f_statistic], F),
    ([estimators.chi_square], CHI_SQUARE),
]
_SPECS_BY_ID = {id(function): spec for functions, spec in _TABLE for function in functions}


def get_estimator_spec(estimator: Estimator) -> EstimatorSpec | None:
    """Return the spec of a built-in estimator, which is matched by identity."""
    if not (match := order_statistics.match_formula(estimator)):
        return _SPECS_BY_ID.get(id(estimator))
    name, formula = match
    bootstrap = partial(order_statistics.bootstrap, formula)
    spec = EstimatorSpec(name, lambda rows: formula(np.sort(rows)), bootstrap=bootstrap)
    return replace(spec, bounds=(0.0, math.inf)) if name == "iqr" else replace(spec, location=True)


def has_fast_path(estimator: Estimator) -> bool:
    """Return whether `estimator` is built in, so that computing it runs none of the user's code."""
    return get_estimator_spec(estimator) is not None


def get_estimator_name(estimator: Estimator) -> str:
    """Return the name that figures and messages use."""
    spec = get_estimator_spec(estimator)
    name = spec.name if spec else getattr(estimator, "__name__", "<lambda>")
    return "estimate" if name == "<lambda>" else name
