"""Resolve the `statistic` argument to an entry of the catalog, or say which argument to pass."""

import difflib
from collections.abc import Mapping

import numpy as np

from helpers import estimators
from helpers.validation import Estimator
from sampling_lab.analysis import catalog, functions
from sampling_lab.analysis.columns import is_number
from sampling_lab.analysis.dataset import Dataset, Layout
from sampling_lab.analysis.design import Statistic
from sampling_lab.analysis.request import Request, format_labels

FUNCTION_NAMES: list[tuple[Estimator, str]] = [
    (estimators.mean, "mean"),
    (np.mean, "mean"),
    (estimators.median, "median"),
    (np.median, "median"),
    (estimators.dmeans, "difference in means"),
    (estimators.slope, "slope"),
    (estimators.correlation, "correlation"),
    (estimators.f_statistic, "several groups"),
    (estimators.chi_square, "two-way table"),
]
SYNONYMS = {
    "sd": "SD",
    "std": "SD",
    "standard deviation": "SD",
    "first quartile": "lower quartile",
    "third quartile": "upper quartile",
    "difference between groups": "difference in means",
    "difference between means": "difference in means",
    "difference of means": "difference in means",
    "mean difference": "difference in means",
    "difference between medians": "difference in medians",
    "difference of medians": "difference in medians",
    "difference between proportions": "difference in proportions",
    "difference of proportions": "difference in proportions",
    "risk ratio": "relative risk",
    "anova": "several groups",
    "goodness-of-fit": "goodness of fit",
    "multiple regression": "regression",
}
# What a name means in a layout that it does not name exactly, as "median" does for two groups.
IMPLIED_NAMES = {
    "mean": ("difference in means", "several groups", "proportion", "difference in proportions"),
    "median": ("median difference", "difference in medians"),
    "proportion": ("difference in proportions", "two-way table"),
    "difference in means": ("difference in proportions",),
    "several groups": ("two-way table",),
}


def normalize_statistic(statistic: object) -> str | Estimator | None:
    """The catalog's spelling of a name, or of a function that the catalog knows."""
    if isinstance(statistic, str):
        name = " ".join(statistic.lower().replace("_", " ").split())
        name = SYNONYMS.get(name, name)
        if name not in catalog.NAMES and not catalog.parse_quantile(name):
            closest = difflib.get_close_matches(name, catalog.NAMES, n=1)
            raise ValueError(
                f"statistic={statistic!r} is unknown. Pass "
                f"{format_labels(closest or catalog.NAMES, 20)}, a percentile such as "
                "'90th percentile', or a function."
            )
        return name
    if statistic is None:
        return None
    if not callable(statistic):
        raise TypeError(f"statistic must be a name or a function, not {statistic!r}.")
    return next((name for function, name in FUNCTION_NAMES if function is statistic), statistic)


def resolve_statistic(dataset: Dataset, request: Request) -> Statistic:
    name = request.statistic
    if isinstance(request.null, Mapping):
        if dataset.layout is not Layout.ONE_SAMPLE or name not in (None, "goodness of fit"):
            raise ValueError(
                "A dict as null tests goodness of fit, which takes one response column, no "
                "explanatory column and no other statistic. Otherwise pass one number as null."
            )
        name = "goodness of fit"
    candidates = catalog.list_candidates(dataset)
    if name is estimators.std and "SD" in candidates:
        name = "SD"
    has_other_labels = dataset.response.labels is not None and not dataset.is_binary
    is_known = callable(name) or name in candidates or (name is None and dataset.has_groups)
    if has_other_labels and not is_known:
        raise _explain_labels(dataset)
    if name is None and candidates:
        return next(iter(candidates.values()))

    statistic = None
    if isinstance(name, str):
        for implied in (name, *IMPLIED_NAMES.get(name, ())):
            if implied in candidates:
                return _check_ratio(candidates[implied], dataset)
        statistic = _parse_spread_or_quantile(name, dataset)
    elif name is not None:
        statistic = functions.build_statistic(
            name, dataset, takes_series=request.is_from_pandas, takes_labels=request.success is None
        )
    if statistic and (statistic := catalog.adapt_statistic(statistic, dataset)).methods:
        return statistic
    raise _explain_mismatch(dataset, name, list(candidates))


def _parse_spread_or_quantile(name: str, dataset: Dataset) -> Statistic | None:
    """Any percentile of one sample. Two samples are compared by any percentile, or by their SDs."""
    if dataset.response.labels is not None:
        return None
    known = {statistic.name: statistic for statistic in (catalog.SD, *catalog.QUANTILES)}
    statistic = known.get(name) or catalog.parse_quantile(name)
    if statistic is None or dataset.layout is Layout.ONE_SAMPLE:
        return statistic
    if dataset.layout not in (Layout.TWO_GROUPS, Layout.PAIRS) or statistic.estimator is None:
        return None
    return functions.build_statistic(statistic.estimator, dataset, name)


def _check_ratio(statistic: Statistic, dataset: Dataset) -> Statistic:
    if statistic.name == catalog.MEAN_RATIO.name:
        means = [each.mean for each in dataset.summaries] or [
            each.mean() for each in dataset.samples
        ]
        if np.sign(means[0]) * np.sign(means[1]) <= 0:
            raise ValueError(
                f"The means of {dataset.response.name!r} are {means[0]:g} and {means[1]:g}. A "
                "ratio needs two of the same sign; pass statistic='difference in means'."
            )
    return statistic


def _explain_labels(dataset: Dataset) -> ValueError:
    response = dataset.response
    labels = response.labels or ()
    if len(labels) == 1:
        return ValueError(
            f"The response {response.name!r} is constant: every value is {labels[0]!r}. For the "
            f"proportion of that label, pass success={labels[0]!r}."
        )
    advice = ""
    if dataset.layout is Layout.ONE_SAMPLE:
        advice = (
            " To test all labels, pass their probabilities as null={label: probability, ...}, or "
            "statistic='goodness of fit' for equal ones."
        )
    if not dataset.is_counted and any(map(is_number, labels)):
        advice += " If it holds measurements, convert it with pd.to_numeric."
    name = dataset.format_response() if dataset.pair_names else repr(response.name)
    return ValueError(
        f"The response {name} has {len(labels)} labels: {format_labels(labels)}. Pass the one to "
        f"count, as in success={labels[0]!r}.{advice}"
    )


def _explain_mismatch(dataset: Dataset, name: object, available: list[str]) -> ValueError:
    response = dataset.response
    if response.labels is not None and dataset.layout in (Layout.RELATION, Layout.REGRESSION):
        return ValueError(
            f"The response {response.name!r} holds labels, and a slope needs numbers. To treat "
            f"{dataset.explanatory[0].name!r} as groups, pass statistic='two-way table' or "
            "statistic='difference in proportions'. Otherwise swap response and explanatory."
        )
    advice = ""
    if dataset.layout is Layout.SEVERAL_GROUPS:
        advice = (
            f" To compare two groups of {dataset.explanatory[0].name!r}, pass "
            f"order={dataset.group_names[:2]!r}."
        )
    elif dataset.layout is Layout.PAIRS and name in ("slope", "correlation"):
        advice = " To relate two columns, pass one as response and the other as explanatory."
    elif dataset.has_groups and name in ("slope", "correlation") and response.labels is None:
        advice = " For a coefficient of each label, pass statistic='regression'."
    elif dataset.layout is Layout.ONE_SAMPLE and not dataset.summaries:
        advice = " For a comparison, pass explanatory=."
    source = "SummaryStatistics" if dataset.summaries else dataset.format_response()
    return ValueError(
        f"statistic={getattr(name, '__name__', name)!r} does not apply to {source} as "
        f"{dataset.layout.value}. Pass one of {format_labels(available)}.{advice}"
    )
