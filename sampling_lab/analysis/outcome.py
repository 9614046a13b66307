"""Apply a method to a design at one level, null value and alternative."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from helpers import validation as checks
from helpers.intervals import Interval
from helpers.validation import Array, EstimationError
from sampling_lab.analysis.design import LARGE_SAMPLE, SMALL_SAMPLE, Design, Fit
from sampling_lab.analysis.inference import SIDES, UNBOUNDED, Inference, TextbookTest
from sampling_lab.analysis.methods import resampling
from sampling_lab.analysis.request import Null, format_labels

COLUMNS = ["estimate", "standard_error", "low", "high", "p_value"]


@dataclass(frozen=True)
class Outcome:
    """The numbers of one analysis."""

    design: Design
    method: str
    fit: Fit
    null: float | None
    alternative: str
    level: float
    skipped: tuple[str, ...] = ()  # the default methods that could not apply

    @cached_property
    def interval(self) -> Interval | None:
        if self.fit.inference is None:
            return None
        bounds = self.design.statistic.scale.bounds
        limits = self.fit.inference.compute_interval(self.level, self.alternative, bounds)
        return Interval(*map(float, limits))

    @cached_property
    def p_value(self) -> float | None:
        if self.fit.omnibus:
            return self.fit.omnibus.p_value
        if self.fit.inference is None or self.null is None:
            return None
        return self.fit.inference.compute_p_value(self.null, self.level, self.alternative)

    @property
    def is_significant(self) -> bool:
        return self.p_value is not None and self.p_value <= 1 - self.level

    @cached_property
    def textbook(self) -> TextbookTest | None:
        compute = self.design.statistic.compute_textbook
        if compute is None or (self.null is None and not self.fit.omnibus):
            return None
        try:
            return compute(self.design, self.null or 0, self.alternative)
        except EstimationError, ZeroDivisionError:  # the formula fails where the method does not
            return None

    @cached_property
    def table(self) -> pd.DataFrame:
        """Only the conclusion's own row uses `null` and `alternative`."""
        main = self.fit.inference
        inferences = self.fit.rows or ({self.design.statistic.name: main} if main else {})
        rows = [self._tabulate_row(inference) for inference in inferences.values()]
        return pd.DataFrame(rows, list(inferences), COLUMNS, dtype=float)

    def _tabulate_row(self, inference: Inference) -> list[float | None]:
        limits: tuple[float, float]
        if inference is self.fit.inference and self.interval is not None:
            limits, p_value = self.interval, self.p_value
        else:
            limits = inference.compute_interval(self.level, "two-sided", UNBOUNDED)
            p_value = inference.compute_p_value(0, self.level, "two-sided")
        return [inference.estimate, inference.standard_error, *limits, p_value]

    @cached_property
    def simulated(self) -> Array | None:
        """The method's own simulation. For a formula, a bootstrap, if n is moderate."""
        design, dataset = self.design, self.design.dataset
        if self.fit.omnibus:
            return self.fit.omnibus.null
        if self.fit.inference and self.fit.inference.simulated is not None:
            return self.fit.inference.simulated
        is_moderate = min(dataset.sizes) >= SMALL_SAMPLE and dataset.case_count <= LARGE_SAMPLE
        if dataset.summaries or dataset.is_survey or not is_moderate:
            return None
        try:
            bootstrap = design.fit_method("picture", resampling.fit_bootstrap_picture).inference
        except EstimationError:
            return None
        return bootstrap.simulated if bootstrap else None


def compute_outcome(
    design: Design, method: str | None, null: Null, alternative: str, level: float
) -> Outcome:
    """The outcome of `method` or, for None, of the first default that gives finite limits."""
    statistic = design.statistic
    checks.check_choice(alternative, SIDES, "alternative")
    level, null_value = checks.as_level(level), _validate_null(design, null, alternative)
    names = statistic.choose_defaults(design) if method is None else (method,)
    if not isinstance(names[0], str) or names[0] not in statistic.methods:
        raise ValueError(
            f"method={method!r} does not apply to the {statistic.name} of this data. Pass one of "
            f"{format_labels(statistic.methods)}."
        )
    for index, name in enumerate(names):
        try:
            fit = design.fit_method(name, statistic.methods[name])
            _check_resolution(design, fit, (1 - level) / len(SIDES[alternative]))
        except EstimationError as error:
            if index < len(names) - 1:
                continue
            raise EstimationError(
                f"method={name!r} cannot give the {statistic.name} for "
                f"{design.dataset.format_response()}: {error}"
            ) from None
        outcome = Outcome(design, name, fit, null_value, alternative, level, names[:index])
        limits = outcome.interval
        if limits is None or all(math.isfinite(limits[side > 0]) for side in SIDES[alternative]):
            break
    return outcome


def _validate_null(design: Design, null: Null, alternative: str) -> float | None:
    statistic = design.statistic
    if statistic.is_omnibus:
        if alternative != "two-sided":
            raise ValueError(
                f"alternative={alternative!r} does not apply to statistic={statistic.name!r}, "
                "which has no direction. Omit it, or select two groups with order=."
            )
        if null is not None and null != design.probabilities:
            raise ValueError(
                f"null={null!r} does not apply to statistic={statistic.name!r}. Omit it or, for "
                "goodness of fit, pass analyze_data a dict of each label's probability."
            )
        return None
    if null is None:
        return statistic.no_effect
    if isinstance(null, Mapping):
        raise TypeError(f"null must be one number for the {statistic.name}, not a dict.")
    value, (low, high) = checks.as_number(null, "null"), statistic.scale.bounds
    if not low < value < high:
        raise ValueError(
            f"null={null!r} must lie strictly between {low:g} and {high:g}, the limits of the "
            f"{statistic.name}."
        )
    return value


def _check_resolution(design: Design, fit: Fit, tail: float) -> None:
    """Refuse a level whose tail is smaller than resampling can resolve."""
    if fit.inference is None or tail >= fit.inference.min_tail:
        return
    dataset = design.dataset
    unit = "clusters" if dataset.cluster else "cases"
    raise EstimationError(
        f"{dataset.unit_count:,} {unit} and n_resamples={design.n_resamples:,} resolve a tail "
        f"probability of {fit.inference.min_tail:.2g}, and this level needs {tail:.2g}. Use more "
        f"{unit} or resamples, a lower level, or a method that does not resample."
    )
