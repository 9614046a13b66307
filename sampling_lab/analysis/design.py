"""A statistic joined to its data: what every method receives, and what it returns."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.validation import Array, Estimator
from sampling_lab.analysis.dataset import Dataset
from sampling_lab.analysis.inference import LINEAR, Inference, OmnibusTest, Scale, TextbookTest
from sampling_lab.analysis.linear_model import LinearModel
from sampling_lab.analysis.summary import SummaryStatistics

# The defaults depend on these two sizes, and on no value in the data.
SMALL_SAMPLE = 10  # a sample with fewer cases is too small to stand in for its population
LARGE_SAMPLE = 2_000  # above this many cases, a formula replaces resampling


@dataclass(frozen=True)
class Fit:
    """A method's result, before a level and a null value are chosen."""

    inference: Inference | None = None  # for the parameter that the conclusion is about
    rows: Mapping[str, Inference] = field(default_factory=dict)  # coefficients or pairs of groups
    omnibus: OmnibusTest | None = None
    model: LinearModel | None = None
    expected: pd.DataFrame | None = None  # the counts under the null hypothesis
    notes: tuple[str, ...] = ()


type Method = Callable[[Design], Fit]


class Totals(NamedTuple):
    """A statistic as a function of column totals, which makes its jackknife cheap."""

    build_terms: Callable[[Design], list[Array]]  # the columns, with a value for each case
    combine: Callable[..., Array]  # takes one total for each column


@dataclass(frozen=True)
class Statistic:
    name: str
    measure: str  # a template for its description; wording.py fills it in
    methods: Mapping[str, Method]
    choose_defaults: Callable[[Design], tuple[str, ...]]  # the first that applies is used
    estimator: Estimator | None = None  # takes `Design.samples`
    comparison: str = ""  # "minus" or "divided by", if it compares `measure` between two samples
    no_effect: float | None = None
    scale: Scale = LINEAR
    of_differences: bool = False  # pairs are reduced to one sample of differences
    compute_textbook: Callable[[Design, float, str], TextbookTest | None] | None = None
    totals: Totals | None = None
    simulate: Callable[[Design], Array] | None = None  # a bootstrap that draws no whole resamples
    probability: float | None = None  # if it is a quantile of one sample
    is_omnibus: bool = False  # it has a test, and no single estimate


@dataclass(frozen=True)
class Design:
    dataset: Dataset
    statistic: Statistic
    n_resamples: int
    seed: int
    probabilities: Mapping[Hashable, float] | None = None  # the null of a goodness-of-fit test
    _fits: dict[str, Fit] = field(default_factory=dict)

    def fit_method(self, name: str, method: Method) -> Fit:
        """The result of `method`, computed once."""
        if name not in self._fits:
            self._fits[name] = method(self)
        return self._fits[name]

    def create_rng(self) -> np.random.Generator:
        """A new generator, so that no result depends on which was computed first."""
        return np.random.default_rng(self.seed)

    def extract_samples(self, dataset: Dataset) -> tuple[Array, ...]:
        samples = dataset.samples
        return (samples[0] - samples[1],) if self.statistic.of_differences else samples

    @cached_property
    def samples(self) -> tuple[Array, ...]:
        return self.extract_samples(self.dataset)

    @cached_property
    def summaries(self) -> tuple[SummaryStatistics, ...]:
        return self.dataset.summaries or tuple(map(SummaryStatistics.from_sample, self.samples))

    @cached_property
    def counts(self) -> pd.DataFrame:
        return self.dataset.count_outcomes()
