"""The populations and estimators in the explorers' menus, with reproducible samples."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Protocol

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from helpers import mean, median, std, var
from helpers.engine import indices
from helpers.engine.adapter import EstimatorAdapter
from helpers.engine.populations import Estimand, UndefinedParameterError, as_source
from helpers.engine.specs import get_estimator_name
from helpers.engine.study import Study
from helpers.plots import scales
from helpers.validation import Array, Estimator, check_choice
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.resources import load
from sampling_lab.widgets import State, memoize_job

DRAWS_SEED = 2  # the first few samples, which every student sees, contain no extreme estimate
# All sample sizes share one set of draws, so their Monte Carlo errors are correlated. Explorers
# that report a bias use this seed: with DRAWS_SEED, the variance of the exam marks appears biased.
CENTRED_SEED = 4
SAMPLE_COUNT = 10_000
MAX_SAMPLE_SIZE = 200
COUNTS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, SAMPLE_COUNT)
LEVELS = (0.5, 0.8, 0.9, 0.95, 0.99)


class Model(Protocol):
    """A frozen `scipy.stats` distribution, or one of SciPy's random variables."""

    def support(self) -> tuple[float, float]: ...


type PopulationLike = str | ArrayLike | Model


class Population:
    """A population and a fixed set of samples from it, drawn with replacement.

    A sample of n + 1 is the sample of n with one more value, so changing n keeps the other values.
    """

    def __init__(self, given: PopulationLike, unit: str = "", seed: int = DRAWS_SEED) -> None:
        self.given, self._seed = given, seed
        self.source = as_source(given)
        self.unit = unit or str(getattr(given, "name", None) or "value")
        self.get_parameter = lru_cache(maxsize=16)(
            lambda estimator: Estimand(given, estimator).compute_truth()
        )
        self.compute_estimates = memoize_job(self._compute_estimates)

    @cached_property
    def values(self) -> Array:
        """The population's values or, for a model, its evenly spaced quantiles."""
        return (
            self.source.build_representative_sample(10_000)
            if self.source.members is None
            else self.source.members
        )

    @cached_property
    def limits(self) -> scales.Limits:
        low, high = scales.compute_limits(self.values, steps=25)
        half_bin = scales.compute_bin_width(self.values, (low, high)) / 2
        return (low - half_bin, high + half_bin) if 50 * half_bin > high - low else (low, high)

    def get_limits_including(self, values: Array) -> scales.Limits:
        """Return `limits`, expanded if a model has produced `values` beyond them."""
        low, high = self.limits
        is_within_limits = low <= values.min() and values.max() <= high
        return (
            self.limits if is_within_limits else scales.compute_limits(low, high, values, steps=25)
        )

    def get_samples(self, n: int) -> Array:
        """Return `SAMPLE_COUNT` rows of `n` values."""
        columns, is_drawn = _get_draw_buffer(self)
        for column in np.flatnonzero(~is_drawn[:n]).tolist():
            rng = np.random.default_rng([self._seed, column])
            columns[column] = self.source.draw(1, SAMPLE_COUNT, rng)[0]
            is_drawn[column] = True
        return columns[:n].T

    def build_study(self, estimator: Estimator, n: int, sample_index: int) -> Study:
        """Return the sample at `sample_index` as the input of a bootstrap or an interval."""
        return Study(
            EstimatorAdapter(estimator, [self.given]),
            (self.get_samples(n)[sample_index % SAMPLE_COUNT].copy(),),
        )

    def get_parameter_if_defined(self, estimator: Estimator) -> float | None:
        """Return the parameter, or None if it is undefined, as a normal model's maximum is."""
        try:
            return self.get_parameter(estimator)
        except UndefinedParameterError:
            return None

    def _compute_estimates(self, estimator: Estimator, n: int) -> Array:
        """Compute the sampling distribution from the fixed samples."""
        block_count = 1 + n * SAMPLE_COUNT // (2 * indices.BLOCK_VALUES)
        blocks = np.array_split(self.get_samples(n), block_count)
        return EstimatorAdapter(estimator, [self.given]).compute_estimates(
            ((block,) for block in blocks), SAMPLE_COUNT
        )


@dataclass
class SampleCursor(State):
    """The index of the displayed sample."""

    sample_index: int = 0

    def advance(self) -> None:
        self.sample_index = (self.sample_index + 1) % SAMPLE_COUNT


@lru_cache(maxsize=1)
def _get_draw_buffer(_population: Population) -> tuple[Array, NDArray[np.bool_]]:
    """Allocate a population's draws. They take 16 MB and are fast to redraw, so one is cached."""
    return np.empty((MAX_SAMPLE_SIZE, SAMPLE_COUNT)), np.zeros(MAX_SAMPLE_SIZE, bool)


@lru_cache(maxsize=3)
def get_built_in_populations(seed: int = DRAWS_SEED) -> dict[str, Population]:
    return {
        "exam marks": Population(load("exam_marks_2018")["mark"].dropna().to_numpy(), "mark", seed),
        "kombucha": Population(scipy.stats.norm(1000, 10), "volume (ml)", seed),
        "flight delays": Population(load("flight_delays")["delay"].to_numpy(), "delay (min)", seed),
        "exponential": Population(scipy.stats.expon(), "waiting time (min)", seed),
    }


def build_population_menu(
    population: PopulationLike, rng: Rng = None, default_seed: int = DRAWS_SEED
) -> dict[str, Population]:
    """Return the built-in populations by name, with `population` first."""
    seed = as_seed(rng, default_seed)
    menu = get_built_in_populations(seed)
    if isinstance(population, str):
        return {check_choice(population, menu, "population"): menu[population], **menu}
    return {"your population": Population(population, seed=seed), **menu}


def get_population(population: PopulationLike, rng: Rng = None) -> Population:
    """Return the built-in population of this name, or wrap the user's values or model."""
    return next(iter(build_population_menu(population, rng).values()))


def build_estimator_menu(estimator: Estimator) -> dict[str, Estimator]:
    """Return the built-in estimators by name, with `estimator` first."""
    functions: list[Estimator] = [mean, median, std, var, max]
    built_ins = {get_estimator_name(function): function for function in functions}
    name = get_estimator_name(estimator)
    if built_ins.get(name) is not estimator:
        name = f"your {name}"
    return {name: estimator, **built_ins}
