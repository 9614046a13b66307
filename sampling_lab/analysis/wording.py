"""An outcome in words: its conclusion, method, conditions and notes. All of it is plain text."""

import math
from collections.abc import Callable, Hashable

import pandas as pd

from sampling_lab.analysis.columns import Column, is_number
from sampling_lab.analysis.dataset import Dataset, Layout
from sampling_lab.analysis.design import SMALL_SAMPLE
from sampling_lab.analysis.inference import SIDES, Inference
from sampling_lab.analysis.methods.proportions import get_proportions
from sampling_lab.analysis.methods.tables import MIN_EXPECTED_COUNT
from sampling_lab.analysis.outcome import Outcome
from sampling_lab.analysis.request import DefaultName

MAX_CODES = 6  # more distinct numbers than this are unlikely to name groups

# A key is a method, or (method, statistic) where the statistic changes its meaning.
METHOD_NAMES: dict[str | tuple[str, str], str] = {
    "bca": "BCa bootstrap",
    "percentile": "percentile bootstrap",
    "basic": "basic bootstrap",
    "expanded-percentile": "expanded percentile bootstrap",
    "bootstrap-se": "t with a bootstrap standard error",
    "wilson": "Wilson",
    "newcombe": "Newcombe",
    "bonett": "Bonett",
    "chi-square": "χ² distribution",
    "fisher-z": "Fisher's z",
    "jackknife": "t with a jackknife standard error",
    "robust-t": "t with robust (HC3) standard errors",
    "pooled-t": "pooled t",
    "welch": "Welch's F",
    "permutation": "permutation test",
    "anova": "one-way ANOVA",
    "wald": "Wald's F, with a jackknife covariance",
    "rao-scott": "χ² with Rao and Scott's correction",
    "simulation": "simulation of χ²",
    "sign-test": "sign test, on the effective sample size",
    "exact": "exact, from order statistics",
    ("exact", "proportion"): "exact binomial",
    ("exact", "mean"): "exact binomial, because every value is 0 or 1",
    ("exact", "odds ratio"): "Fisher's exact",
    ("t", "ratio of means"): "Welch's t on the log scale",
    ("z", "relative risk"): "z on the log scale",
    ("z", "odds ratio"): "z on the log scale",
}
_RESAMPLING = "The sample is large enough to resemble its population, as resampling assumes."
_LARGE_OR_NORMAL = (
    "The population is roughly normal or the sample is large. Strong skew needs more cases."
)
_EQUAL_SDS = "The populations are roughly normal, with equal SDs."
_UNEQUAL_SDS = "Each population is roughly normal or its sample is large. Their SDs may differ."
METHOD_CONDITIONS = {
    "t": _LARGE_OR_NORMAL,
    "z": "The sample is large, or the population is normal with this SD.",
    "pooled-t": _EQUAL_SDS,
    "anova": _EQUAL_SDS,
    "welch": _UNEQUAL_SDS,
    "permutation": _UNEQUAL_SDS,
    "bonett": "The sample has not missed rare extreme values, which affect an SD strongly.",
    "chi-square": "The population is normal. A large sample does not relax this condition.",
    "fisher-z": "The two variables are jointly normal.",
    "jackknife": "There are enough independent units for the estimate to be roughly normal.",
    "wald": "There are enough independent units in each group for its mean to be roughly normal.",
    "rao-scott": "There are enough independent units for each count to be roughly normal.",
    "sign-test": "There are enough independent units to show how alike the cases in a unit are.",
    "exact": "",
    "simulation": "",
}


def quote_name(name: Hashable) -> str:
    return f"“{name}”"


def format_number(value: float, digits: int = 4) -> str:
    """`digits` significant digits, and every digit before the decimal point."""
    is_long = 10 ** (digits - 1) <= abs(value) < 1e17
    text = f"{value:,.0f}" if is_long else f"{value:z,.{digits}g}"
    return text.replace("-", "−").replace("inf", "∞")


def make_formatter(inference: Inference, *limits: float) -> Callable[[float], str]:
    """Formats with enough decimals to show the margin of error to three digits."""
    margins = [abs(limit - inference.estimate) for limit in limits]
    margin = min((each for each in margins if 0 < each < math.inf), default=0)
    decimals = max(0, 2 - math.floor(math.log10(margin))) if margin else -1
    if not 0 <= decimals <= 10:
        return format_number
    return lambda value: f"{value:z,.{decimals}f}".replace("-", "−").replace("inf", "∞")


def format_p_value(p_value: float, alpha: float, resolution: float = 0) -> str:
    """Such as "= 0.03" or "< 0.001". `resolution` is the smallest p that a simulation gives."""
    bound = 0.001 if resolution > 1e-9 else 0.0001
    if p_value < bound <= alpha:
        return f"< {bound:g}"
    digits = 2  # more are shown where rounding would reach or cross the significance level
    while digits < 12 and (float(f"{p_value:.{digits}g}") - alpha) / (p_value - alpha or 1) < 1e-6:
        digits += 1
    text = f"{p_value:.{digits}g}"
    return f"{'≤' if p_value <= resolution * (1 + 1e-9) else '='} {text}"


def describe_p_value(outcome: Outcome) -> str:
    assert outcome.p_value is not None
    inference, omnibus = outcome.fit.inference, outcome.fit.omnibus
    resolution = len(SIDES[outcome.alternative]) * inference.min_tail if inference else 0
    if omnibus and omnibus.null is not None:
        resolution = 1 / (outcome.design.n_resamples + 1)
    return f"p {format_p_value(outcome.p_value, 1 - outcome.level, resolution)}"


def format_level(level: float) -> str:
    return f"{100 * level:.10g}%"


def describe_measure(outcome: Outcome) -> str:
    """Such as "mean of “mass”"."""
    dataset, response = outcome.design.dataset, outcome.design.dataset.response
    name = "" if isinstance(response.name, DefaultName) else quote_name(response.name)
    first, second, *_ = (*dataset.group_names, "", "")
    model = outcome.fit.model
    return outcome.design.statistic.measure.format(
        response=name,
        of_response=name and f" of {name}",
        in_response=name and f" in {name}",
        success=quote_name((response.labels or ("",))[-1]) + (name and f" in {name}"),
        explanatory=quote_name(dataset.explanatory[0].name) if dataset.explanatory else "",
        term=quote_name(model.matrix.names[1]) if model else "",
        first=quote_name(first),
        second=quote_name(second),
    )


def describe_parameter(outcome: Outcome) -> str:
    measure, comparison = describe_measure(outcome), outcome.design.statistic.comparison
    if not comparison:
        return measure
    first, second = map(quote_name, outcome.design.dataset.group_names)
    pronoun = "those" if measure.startswith("odds") else "that"
    return f"{measure} for {first} {comparison} {pronoun} for {second}"


def describe_interval(outcome: Outcome) -> tuple[str, str]:
    """The estimate and its interval, rounded alike."""
    assert outcome.fit.inference is not None
    assert outcome.interval is not None
    format_value, (low, high) = (
        make_formatter(outcome.fit.inference, *outcome.interval),
        outcome.interval,
    )
    limits = {
        "two-sided": f"{format_value(low)} to {format_value(high)}",
        "greater": f"at least {format_value(low)}",
        "less": f"at most {format_value(high)}",
    }
    return format_value(outcome.fit.inference.estimate), limits[outcome.alternative]


def describe_method(outcome: Outcome) -> str:
    design, method = outcome.design, outcome.method
    if method == "t" and design.dataset.is_survey and design.statistic.totals:
        method = "jackknife"
    name = METHOD_NAMES.get((method, design.statistic.name)) or METHOD_NAMES.get(method, method)
    if name == "t" and design.statistic.name == "difference in means":
        return "paired t" if design.statistic.of_differences else "Welch's t"
    return name


def describe_design(dataset: Dataset) -> str:
    sizes = [f"{size:,}" for size in dataset.sizes]
    text = f"{dataset.layout.value}, n = {', '.join(sizes)}"
    if dataset.cluster:
        text += f", in {dataset.unit_count:,} clusters of {quote_name(dataset.cluster.name)}"
    if dataset.strata:
        text += f", in {dataset.stratum_count:,} strata of {quote_name(dataset.strata.name)}"
    return text


def _describe_claim(outcome: Outcome) -> str:
    """The alternative hypothesis, in context."""
    dataset, statistic = outcome.design.dataset, outcome.design.statistic
    measure = describe_measure(outcome)
    if statistic.is_omnibus and not dataset.has_groups:
        null = "the stated probabilities" if outcome.design.probabilities else "equal probabilities"
        return f"the {measure} differs from {null}"
    if statistic.is_omnibus:
        name = dataset.explanatory[0].name
        of_name = "" if isinstance(name, DefaultName) else f" of {quote_name(name)}"
        return f"the {measure} differs among the groups{of_name}"
    assert outcome.null is not None
    # A ratio of two negative means is above 1 when the first is the lower.
    is_reversed = statistic.name == "ratio of means" and outcome.design.summaries[0].mean < 0
    if statistic.comparison and outcome.null == statistic.no_effect and not is_reversed:
        first, second = map(quote_name, dataset.group_names)
        verb, differs = ("are", "differ") if measure.startswith("odds") else ("is", "differs")
        claims = {
            "two-sided": f"{differs} between {first} and {second}",
            "greater": f"{verb} higher for {first} than for {second}",
            "less": f"{verb} lower for {first} than for {second}",
        }
        return f"the population {measure} {claims[outcome.alternative]}"
    relations = {"two-sided": "differs from", "greater": "is above", "less": "is below"}
    return (
        f"the population value {relations[outcome.alternative]} {format_number(outcome.null, 12)}"
    )


def write_conclusion(outcome: Outcome) -> str:
    sentences = []
    if outcome.interval is not None:
        estimate, limits = describe_interval(outcome)
        dataset, covariate_clause = outcome.design.dataset, ""
        if len(dataset.explanatory) > 1:
            names = ", ".join(quote_name(column.name) for column in dataset.explanatory[1:])
            covariate_clause = f", with {names} held fixed,"
        sentences.append(
            f"The {describe_parameter(outcome)}{covariate_clause} is estimated as {estimate} "
            f"({format_level(outcome.level)} confidence interval: {limits})."
        )
    if outcome.p_value is not None:
        evidence_phrase = "evidence" if outcome.is_significant else "not enough evidence"
        sentences.append(
            f"At the {format_level(1 - outcome.level)} significance level, there is "
            f"{evidence_phrase} that {_describe_claim(outcome)} ({describe_p_value(outcome)})."
        )
    return " ".join(sentences)


def list_conditions(outcome: Outcome) -> list[str]:
    dataset = outcome.design.dataset
    conditions = [_describe_sampling(dataset), _describe_method_condition(outcome)]
    if dataset.strata:
        conditions.append("Each stratum was sampled in proportion to its size in the population.")
    if outcome.fit.model:
        conditions.append("The mean response is linear in each numeric explanatory column.")
    if dataset.explanatory:
        conditions.append(
            "An association shows a cause only if the treatment was randomly assigned."
        )
    return [condition for condition in conditions if condition]


def _describe_sampling(dataset: Dataset) -> str:
    if dataset.cluster:
        return "The clusters are a random sample, and independent of each other."
    if dataset.layout is Layout.PAIRS:
        return "The pairs are a random sample, and independent of each other."
    if dataset.has_groups:
        return "The cases were randomly sampled or assigned, independently. None is in two groups."
    return "The cases are a random sample, and independent of each other."


def _describe_method_condition(outcome: Outcome) -> str:
    design, method, expected = outcome.design, outcome.method, outcome.fit.expected
    if expected is not None and method == "chi-square":
        smallest = format_number(expected.to_numpy().min(), 3)
        return f"Every expected count is at least {MIN_EXPECTED_COUNT}. The smallest is {smallest}."
    if design.dataset.is_survey and method == "t":
        return METHOD_CONDITIONS["jackknife"]
    if outcome.fit.model and method in ("t", "z", "robust-t"):
        scatter = "may vary" if method == "robust-t" else "is the same everywhere"
        return f"The residuals are roughly normal or the sample is large. Their scatter {scatter}."
    if design.dataset.has_two_outcomes and method in ("z", "t", "score", "wilson", "newcombe"):
        required = 10 if method in ("z", "t") else 5
        smallest_count = min(
            min(each.successes, each.n - each.successes) for each in get_proportions(design)
        )
        if design.dataset.layout is Layout.PAIRS:
            changed = int((design.samples[0] != 0).sum())
            return f"About 10 or more pairs have two different outcomes. Here {changed:,} do."
        return (
            f"Each sample has about {required} or more successes and failures. The smallest "
            f"count is {smallest_count:,}."
        )
    if method == "t" and design.dataset.has_groups:
        return _UNEQUAL_SDS
    return METHOD_CONDITIONS.get(method, _RESAMPLING)


def _explain_types(dataset: Dataset) -> list[str]:
    """How a type was interpreted, where the user may have meant otherwise. No result changes."""
    notes = [
        f"{quote_name(column.name)} is text, so its numbers are labels. To measure it, convert it "
        "with pd.to_numeric."
        for column in (dataset.response, *dataset.explanatory)
        if sum(isinstance(label, str) and is_number(label) for label in column.labels or ())
        > MAX_CODES
    ]
    if not dataset.is_counted:  # the labels of counts are deliberate, as "Aa" and "aa" are
        notes += filter(None, map(_explain_spelling, (dataset.response, *dataset.explanatory)))
    if dataset.layout is Layout.RELATION:
        [column] = dataset.explanatory
        if len(pd.unique(column.values)) <= min(MAX_CODES, dataset.case_count / 2):
            notes.append(
                f"{quote_name(column.name)} is numeric, so it is treated as an amount. If it names "
                "groups, pass statistic='several groups'."
            )
    labels = {*dataset.group_names, *(dataset.response.labels or ())}
    if dataset.is_counted and labels & {"row 1", "outcome 1"}:
        notes.append("data is read as a table of counts. For samples, pass a tuple of lists.")
    return list(dict.fromkeys(notes))


def _explain_spelling(column: Column) -> str:
    """A note on the first two labels that differ only in case or in surrounding spaces."""
    spellings: dict[str, Hashable] = {}
    for label in column.labels or ():
        if (first := spellings.setdefault(str(label).strip().casefold(), label)) != label:
            return (
                f"{quote_name(first)} and {quote_name(label)} count as different labels. If they "
                "are one, correct the spelling, as with .str.strip().str.lower()."
            )
    return ""


def list_notes(outcome: Outcome) -> list[str]:
    dataset, interval = outcome.design.dataset, outcome.interval
    notes = [
        f"The default method, {name}, cannot apply to these values, so {outcome.method} is used."
        for name in outcome.skipped
    ]
    notes += outcome.fit.notes
    if interval is not None and interval.low == interval.high:
        notes.append("The interval is one value, because so many values are tied there.")
    elif (
        interval is not None
        and outcome.alternative == "two-sided"
        and math.inf in map(abs, interval)
    ):
        notes.append("This data cannot set both limits, so the interval is unbounded.")
    if dataset.cluster and dataset.unit_count < SMALL_SAMPLE:
        notes.append(f"{dataset.unit_count} clusters are too few for a reliable result.")
    notes += _explain_types(dataset)
    if outcome.fit.model and (outcome.null or outcome.alternative != "two-sided"):
        term = quote_name(outcome.fit.model.matrix.names[1])
        notes.append(
            f"The null value and the alternative apply only to {term}. Any other coefficient has "
            "a two-sided test of 0."
        )
    if outcome.fit.model:
        notes += [
            f"Each label of {quote_name(column.name)} is compared with "
            f"{quote_name(column.labels[0])}."
            for column in dataset.explanatory
            if column.labels
        ]
    return notes
