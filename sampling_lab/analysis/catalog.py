"""Every statistic, with its methods and the rule that picks its default."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from helpers import estimators
from helpers.validation import Array, Estimator
from sampling_lab.analysis.dataset import Dataset, Layout
from sampling_lab.analysis.design import LARGE_SAMPLE, SMALL_SAMPLE, Design, Statistic
from sampling_lab.analysis.inference import FISHER, LOG, LOGIT
from sampling_lab.analysis.methods import (
    jackknife,
    numbers,
    proportions,
    quantiles,
    regression,
    resampling,
    several_groups,
    survey_tests,
    tables,
)

type Defaults = tuple[str, ...]


def _select_by_size(
    default: Defaults, small: Defaults = (), large: Defaults = ()
) -> Callable[[Design], Defaults]:
    def choose_defaults(design: Design) -> Defaults:
        dataset = design.dataset
        if min(dataset.sizes) < SMALL_SAMPLE:
            return small or default
        return large if large and dataset.case_count > LARGE_SAMPLE else default

    return choose_defaults


def subtract_results(function: Estimator) -> Estimator:
    """`function` of the first sample minus that of the second, vectorised if `function` is."""

    def compute_difference(first: Array, second: Array, axis: int | None = None) -> object:
        options = {} if axis is None else {"axis": axis}
        return function(first, **options) - function(second, **options)

    return compute_difference


BOOTSTRAP = resampling.select_methods("bootstrap-t", "percentile", "basic", "bca")
BOOTSTRAP_ERROR = resampling.select_methods("t", "z")
ANY_ESTIMATOR = {
    "expanded-percentile": resampling.fit_expanded_percentile,
    "bootstrap-se": resampling.fit_bootstrap_error,
    **BOOTSTRAP,
    **BOOTSTRAP_ERROR,
}
choose_bootstrap = _select_by_size(
    ("expanded-percentile",), large=("bootstrap-se", "expanded-percentile")
)

MEAN = Statistic(
    "mean",
    "mean{of_response}",
    {"t": numbers.fit_t, "z": numbers.fit_z, **BOOTSTRAP},
    _select_by_size(("bootstrap-t", "t"), small=("t",), large=("t",)),
    estimators.mean,
    compute_textbook=numbers.compute_t_test,
    totals=jackknife.MEAN,
)
SD = Statistic(
    "SD",
    "SD{of_response}",
    {"bonett": numbers.fit_bonett, "chi-square": numbers.fit_chi_square_sd}
    | BOOTSTRAP
    | BOOTSTRAP_ERROR,
    _select_by_size(("bonett", "chi-square")),
    estimators.std,
    scale=LOG,
    compute_textbook=numbers.compute_sd_test,
    totals=jackknife.SD,
)


def build_quantile(name: str, probability: float) -> Statistic:
    def compute_quantile(sample: Array, axis: int = -1) -> Array:
        return np.asarray(np.quantile(sample, probability, axis=axis))

    return Statistic(
        name,
        name + "{of_response}",
        {"exact": partial(quantiles.fit_exact, probability), **ANY_ESTIMATOR},
        _select_by_size(("exact",)),
        estimators.median if probability == 0.5 else compute_quantile,
        probability=probability,
    )


MEDIAN = build_quantile("median", 0.5)
QUANTILES = [
    build_quantile("lower quartile", 0.25),
    build_quantile("upper quartile", 0.75),
    build_quantile("90th percentile", 0.9),
]
PROPORTION = Statistic(
    "proportion",
    "proportion of {success}",
    {"exact": proportions.fit_exact, "z": proportions.fit_z}
    | resampling.select_methods("wilson", "t")
    | BOOTSTRAP,
    _select_by_size(("exact",)),
    estimators.mean,
    scale=LOGIT,
    compute_textbook=proportions.compute_z_test,
    totals=jackknife.MEAN,
    simulate=lambda design: proportions.simulate_proportions(design)[0],
)

MEAN_DIFFERENCE = replace(
    MEAN,
    name="difference in means",
    methods={**MEAN.methods, "pooled-t": numbers.fit_pooled_t},
    choose_defaults=_select_by_size(("t",)),
    estimator=estimators.dmeans,
    comparison="minus",
    no_effect=0,
    totals=jackknife.compare_means(np.subtract),
)
MEDIAN_DIFFERENCE = Statistic(
    "difference in medians",
    "median{of_response}",
    ANY_ESTIMATOR,
    _select_by_size(("percentile",), small=("expanded-percentile",)),
    subtract_results(np.median),
    comparison="minus",
    no_effect=0,
    simulate=partial(resampling.simulate_each_group, estimators.median, np.subtract),
)
MEAN_RATIO = Statistic(
    "ratio of means",
    "mean{of_response}",
    {"t": numbers.fit_ratio_of_means, **BOOTSTRAP},
    _select_by_size(("t",)),
    lambda first, second, axis=-1: first.mean(axis) / second.mean(axis),
    comparison="divided by",
    no_effect=1,
    scale=LOG,
    totals=jackknife.compare_means(np.divide),
)


def _compare_proportions(name: str, measure: str, contrast: proportions.Contrast) -> Statistic:
    is_ratio = contrast.scale is LOG
    return Statistic(
        name,
        measure + " of {success}",
        {"score": contrast.fit_score, "z": contrast.fit_z}
        | resampling.select_methods("percentile"),
        _select_by_size(("score",), large=("z", "score") if is_ratio else ()),
        lambda first, second, axis=-1: contrast.estimate(first.mean(axis), second.mean(axis)),
        comparison="divided by" if is_ratio else "minus",
        no_effect=1 if is_ratio else 0,
        scale=contrast.scale,
        compute_textbook=contrast.compute_z_test,
        totals=jackknife.compare_means(contrast.estimate),
        simulate=contrast.simulate,
    )


_DIFFERENCE = _compare_proportions(
    "difference in proportions", "proportion", proportions.DIFFERENCE
)
PROPORTION_DIFFERENCE = replace(
    _DIFFERENCE,
    methods={**_DIFFERENCE.methods, **resampling.select_methods("newcombe", "t"), **BOOTSTRAP},
    estimator=estimators.dmeans,
)
RELATIVE_RISK = _compare_proportions("relative risk", "proportion", proportions.RELATIVE_RISK)
_ODDS = _compare_proportions("odds ratio", "odds", proportions.ODDS_RATIO)
ODDS_RATIO = replace(_ODDS, methods={**_ODDS.methods, "exact": proportions.fit_fisher_exact})

PAIRED_MEAN = replace(
    MEAN_DIFFERENCE,
    methods=MEAN.methods,
    estimator=estimators.mean,
    of_differences=True,
    totals=jackknife.MEAN,
)
PAIRED_MEDIAN = replace(
    MEDIAN,
    name="median difference",
    measure="median difference{in_response} ({first} minus {second})",
    no_effect=0,
    of_differences=True,
)
PAIRED_PROPORTIONS = replace(
    PROPORTION_DIFFERENCE,
    methods={"score": proportions.fit_paired_score, **MEAN.methods},
    estimator=estimators.mean,
    of_differences=True,
    compute_textbook=proportions.compute_mcnemar_test,
    totals=jackknife.MEAN,
    simulate=proportions.simulate_paired,
)


def _match_pairs(statistic: Statistic) -> Statistic:
    """A comparison of two samples, with errors that keep each pair together."""
    paired = replace(statistic, compute_textbook=None, simulate=None)
    if statistic.totals is None:
        return replace(paired, choose_defaults=choose_bootstrap)
    methods = {"jackknife": jackknife.fit_jackknife, **BOOTSTRAP}
    return replace(paired, methods=methods, choose_defaults=_select_by_size(("jackknife",)))


SEVERAL_GROUPS = Statistic(
    "several groups",
    "mean{of_response}",
    {
        "permutation": several_groups.fit_permutation,
        "welch": several_groups.fit_welch,
        "anova": several_groups.fit_anova,
    },
    _select_by_size(
        ("permutation",), small=("welch", "permutation"), large=("welch", "permutation")
    ),
    compute_textbook=several_groups.compute_f_test,
    is_omnibus=True,
)
TWO_WAY_TABLE = Statistic(
    "two-way table",
    "distribution{of_response}",
    {"simulation": tables.fit_simulation, "chi-square": tables.fit_chi_square},
    tables.choose_defaults,
    compute_textbook=tables.compute_chi_square_test,
    is_omnibus=True,
)
GOODNESS_OF_FIT = replace(TWO_WAY_TABLE, name="goodness of fit")

REGRESSION = Statistic(
    "regression",
    "coefficient of {term} in the regression{of_response}",
    {
        "robust-t": regression.fit_robust_t,
        "t": regression.fit_t,
        "percentile": regression.fit_percentile,
    },
    _select_by_size(("robust-t",), small=("t",)),
    no_effect=0,
    compute_textbook=regression.compute_t_test,
    simulate=regression.simulate_first_coefficient,
)
SLOPE = replace(
    REGRESSION,
    name="slope",
    measure="slope of {response} against {explanatory}",
    methods={
        **REGRESSION.methods,
        **{
            name: partial(regression.fit_named_method, name)
            for name in ("bootstrap-t", "basic", "bca", "z")
        },
    },
    estimator=estimators.slope,
)
CORRELATION = Statistic(
    "correlation",
    "correlation of {response} with {explanatory}",
    {"jackknife": jackknife.fit_correlation, "fisher-z": numbers.fit_fisher_z}
    | BOOTSTRAP
    | BOOTSTRAP_ERROR,
    _select_by_size(("jackknife", "fisher-z"), small=("fisher-z",)),
    estimators.correlation,
    no_effect=0,
    scale=FISHER,
    compute_textbook=numbers.compute_correlation_test,
    totals=jackknife.CORRELATION,
)

# The first statistic of each layout is its default.
FOR_NUMBERS = {
    Layout.ONE_SAMPLE: [MEAN, MEDIAN, SD, *QUANTILES],
    Layout.TWO_GROUPS: [
        MEAN_DIFFERENCE,
        MEDIAN_DIFFERENCE,
        MEAN_RATIO,
        replace(
            SEVERAL_GROUPS,
            methods={"welch": several_groups.fit_welch, "anova": several_groups.fit_anova},
            choose_defaults=_select_by_size(("welch",)),
        ),
    ],
    Layout.SEVERAL_GROUPS: [SEVERAL_GROUPS],
    Layout.PAIRS: [PAIRED_MEAN, PAIRED_MEDIAN, *map(_match_pairs, [MEDIAN_DIFFERENCE, MEAN_RATIO])],
    Layout.RELATION: [SLOPE, CORRELATION],
    Layout.REGRESSION: [REGRESSION],
}
FOR_TWO_LABELS = {
    Layout.ONE_SAMPLE: [PROPORTION, GOODNESS_OF_FIT],
    Layout.TWO_GROUPS: [PROPORTION_DIFFERENCE, RELATIVE_RISK, ODDS_RATIO, TWO_WAY_TABLE],
    Layout.SEVERAL_GROUPS: [TWO_WAY_TABLE],
    Layout.PAIRS: [PAIRED_PROPORTIONS, _match_pairs(RELATIVE_RISK)],
}
FOR_OTHER_LABELS = {
    Layout.ONE_SAMPLE: [GOODNESS_OF_FIT],
    Layout.TWO_GROUPS: [TWO_WAY_TABLE],
    Layout.SEVERAL_GROUPS: [TWO_WAY_TABLE],
}
NAMES = list(
    dict.fromkeys(
        statistic.name
        for table in (FOR_NUMBERS, FOR_TWO_LABELS)
        for statistics in table.values()
        for statistic in statistics
    )
)
# A mean of 0s and 1s is a proportion. t fails for it when nearly all values are the same.
AS_PROPORTION = {
    (Layout.ONE_SAMPLE, MEAN.name): PROPORTION,
    (Layout.TWO_GROUPS, MEAN_DIFFERENCE.name): PROPORTION_DIFFERENCE,
    (Layout.TWO_GROUPS, MEAN_RATIO.name): RELATIVE_RISK,
    (Layout.PAIRS, PAIRED_MEAN.name): PAIRED_PROPORTIONS,
}
SUMMARY_METHODS = ("t", "z", "pooled-t", "chi-square", "welch", "anova")


def list_candidates(dataset: Dataset) -> dict[str, Statistic]:
    """The named statistics that apply to `dataset`, the default first."""
    if dataset.response.labels is None:
        table = FOR_NUMBERS
    else:
        table = FOR_TWO_LABELS if dataset.is_binary else FOR_OTHER_LABELS
    statistics = [adapt_statistic(each, dataset) for each in table.get(dataset.layout, [])]
    return {statistic.name: statistic for statistic in statistics if statistic.methods}


def adapt_statistic(statistic: Statistic, dataset: Dataset) -> Statistic:
    """Select the methods that suit summaries, 0s and 1s, or strata and clusters."""
    if dataset.summaries:
        methods = {
            name: method
            for name, method in statistic.methods.items()
            if name in SUMMARY_METHODS and method is not BOOTSTRAP_ERROR.get(name)
        }
        return replace(
            statistic, methods=methods, choose_defaults=_select_by_size(tuple(methods)[:1])
        )
    counterpart = AS_PROPORTION.get((dataset.layout, statistic.name))
    if counterpart and dataset.has_two_outcomes:
        methods = {**statistic.methods, **counterpart.methods}
        statistic = replace(
            counterpart, name=statistic.name, measure=statistic.measure, methods=methods
        )
    if not dataset.is_survey:
        return statistic
    if statistic.is_omnibus:
        if dataset.response.labels is not None:
            methods = {"rao-scott": survey_tests.fit_rao_scott}
        elif dataset.has_two_outcomes:
            methods = {"rao-scott": survey_tests.fit_binary_means}
        else:
            methods = {"wald": survey_tests.fit_wald}
        return replace(
            statistic,
            methods=methods,
            choose_defaults=_select_by_size(tuple(methods)),
            compute_textbook=None,
        )
    methods = dict(ANY_ESTIMATOR) if statistic.estimator else {}
    choose_defaults = _select_by_size(("jackknife",))
    if statistic.name in (SLOPE.name, REGRESSION.name):
        methods = {"jackknife": regression.fit_jackknife} | {
            name: partial(regression.fit_named_method, name) for name in BOOTSTRAP if methods
        }
    elif statistic.totals:
        methods = {"jackknife": jackknife.fit_jackknife, **methods, "t": jackknife.fit_jackknife}
    elif statistic.probability:
        sign_test = partial(quantiles.fit_effective_size, statistic.probability)
        methods = {"sign-test": sign_test, **methods}
        choose_defaults = _select_by_size(("sign-test",))
    else:
        choose_defaults = choose_bootstrap
    textbook = jackknife.compute_t_test if "jackknife" in methods else None
    return replace(
        statistic, methods=methods, choose_defaults=choose_defaults, compute_textbook=textbook
    )


def parse_quantile(name: str) -> Statistic | None:
    """A statistic from a name such as "90th percentile" or "0.9 quantile"."""
    match = re.fullmatch(r"(\d*\.?\d+)(?:st|nd|rd|th|%)? (percentile|quantile)", name)
    if not match:
        return None
    probability = float(match[1]) / (100 if match[2] == "percentile" or "%" in name else 1)
    if not 0 < probability < 1:
        raise ValueError(f"statistic={name!r} must lie between the 0th and the 100th percentile.")
    return build_quantile(name, probability)
