"""Lists and models as sources of samples, and the parameter that an estimator aims at."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from helpers import labels, validation
from helpers.engine import indices
from helpers.engine.adapter import EstimatorAdapter
from helpers.engine.contracts import fails_on_other_length, needs_pairs
from helpers.engine.indices import Indices
from helpers.engine.progress import track_progress
from helpers.engine.study import Study
from helpers.validation import Array, Block, Estimator

REPRESENTATIVE_SIZES = (1_250, 2_500, 5_000, 10_000, 20_000)
_PAIRS_ADVICE = "population should be a table of two columns, as in table[['x', 'y']]."


class UndefinedParameterError(ValueError):
    """The population has no such parameter, as a normal model has no maximum."""


@dataclass(frozen=True)
class Source:
    """A population. `draw(row_count, n, rng)` returns rows of independent values."""

    draw: Callable[[int, int, Generator], Array]
    quantiles: Callable[[Any], Array]
    mean: Callable[[], float]
    var: Callable[[], float]
    ends: Callable[[], tuple[float, float]]
    members: Array | None = None  # None for a model
    is_normal: bool = False

    def build_representative_sample(self, size: int) -> Array:
        """Return about `size` values, in the same proportions as the population."""
        if self.members is None:
            return np.asarray(self.quantiles((np.arange(size) + 0.5) / size), float)
        return np.asarray(self.members[_select_evenly(self.members, size)])

    def describe(self) -> str:
        if self.members is None:
            return "the given model"
        return f"a population of {len(self.members):,} values with mean {self.mean():.6g}"


def _select_evenly(members: Array, size: int) -> Indices:
    """Return indices of every member equally often or, if there are too many, of even ranks."""
    if len(members) <= size:
        return np.tile(np.arange(len(members)), size // len(members))
    return members.argsort()[((np.arange(size) + 0.5) * len(members) / size).astype(int)]


def as_source(population: object) -> Source:
    """Convert a list of values, or a `scipy.stats` model with either interface."""
    if validation.is_model(population):
        return _wrap_model(population)
    values = validation.as_sample(population, "population")

    def draw(row_count: int, n: int, rng: Generator) -> Array:
        return values.take(
            indices.draw_with_replacement(rng, len(values), row_count, n), mode="clip"
        )

    quantiles: Callable[..., Any] = partial(np.quantile, values)
    return Source(
        draw, quantiles, values.mean, values.var, lambda: (values.min(), values.max()), values
    )


def _wrap_model(model: Any) -> Source:
    has_new_interface = hasattr(model, "icdf")
    is_frozen = has_new_interface or hasattr(model, "dist") or hasattr(model, "xk")
    if not is_frozen or isinstance(model, type):
        raise TypeError(
            "population should be a model of one variable with its parameters filled in, as in "
            f"scipy.stats.norm(1000, 10), not a {type(model).__name__}."
        )
    if np.ndim(low := model.support()[0]) or np.isnan(low):
        raise ValueError(
            "The parameters of population are impossible (a negative scale, say) or not single "
            f"numbers: its support is {model.support()}."
        )

    def draw(row_count: int, n: int, rng: Generator) -> Array:
        if has_new_interface:
            return np.asarray(model.sample((row_count, n), rng=rng), float)
        return np.asarray(model.rvs(size=(row_count, n), random_state=rng), float)

    if has_new_interface:
        return Source(draw, model.icdf, model.mean, model.variance, model.support)
    is_normal = hasattr(model, "dist") and model.dist.name == "norm"
    return Source(draw, model.ppf, model.mean, model.var, model.support, is_normal=is_normal)


class Populations:
    """The source of a study's samples: one population, several, or a table of pairs."""

    def __init__(self, population: object) -> None:
        self.given, self.paired = validation.as_tuple(population), False
        if isinstance(population, pd.DataFrame) and population.shape[1] == 2:
            self.given, self.paired = tuple(column for _, column in population.items()), True
        self.sources = [as_source(one) for one in self.given]
        self._columns = [source.members for source in self.sources if source.members is not None]
        if len(self._columns) == len(self.given) and not self.paired:
            labels.check_comparable(self.given)

    def draw_samples(self, n: int, count: int, rng: Generator) -> Iterator[Block]:
        """Yield `count` samples of size `n` from each population, drawn with replacement."""
        blocks = (
            self._draw_block(rows, n, rng) for rows in indices.split_into_blocks(count, 32 * n)
        )
        return track_progress((row for block in blocks for row in zip(*block, strict=True)), count)

    def check_unpaired(self, test: Callable[..., float]) -> None:
        """Raise for a test of pairs on separate columns, which would be sampled independently."""
        if self.paired or len(self._columns) < 2 or len(set(map(len, self._columns))) > 1:
            return  # they cannot be the columns of one table
        study = self._build_probe(EstimatorAdapter(test, [np.empty(0)] * len(self.given)))
        first, *others = study.groups
        if fails_on_other_length(study):
            reordered = study.adapter.try_evaluate(first[::-1], *others)
            if not np.isclose(reordered, study.estimate, atol=0):
                raise ValueError(f"test matches values by position, so {_PAIRS_ADVICE}")

    def restore_types(self, groups: Block) -> tuple[Array | pd.Series, ...]:
        """Return the samples, each as a Series if its population is one."""
        pairs = zip(self.given, groups, strict=True)
        return tuple(pd.Series(x) if isinstance(given, pd.Series) else x for given, x in pairs)

    def _build_probe(self, adapter: EstimatorAdapter) -> Study:
        return Study(adapter, next(self.draw_samples(30, 1, np.random.default_rng(0))))

    def _draw_block(self, row_count: int, n: int, rng: Generator) -> Block:
        if not self.paired:
            return tuple(source.draw(row_count, n, rng) for source in self.sources)
        selected = rng.integers(len(self._columns[0]), size=(row_count, n))
        return tuple(column[selected] for column in self._columns)


class Estimand(Populations):
    """The parameter that an estimator aims at, and the populations that it belongs to."""

    def __init__(
        self, population: object, estimator: Estimator, paired: bool | None = None
    ) -> None:
        super().__init__(population)
        self.adapter = EstimatorAdapter(estimator, self.given, self.paired)
        if paired is not None and paired != self.paired:
            raise ValueError(
                f"paired={paired} contradicts population. Pairs are a table of two columns, and "
                "independent groups are a tuple of populations."
            )
        if (
            len(self.given) > 1
            and not self.paired
            and needs_pairs(self._build_probe(self.adapter), paired)
        ):
            raise ValueError(
                f"estimator ({self.adapter.name}) matches values by position, so {_PAIRS_ADVICE} "
                "If the groups are independent, pass paired=False."
            )

    def compute_truth(self) -> float:
        """Return the parameter: the estimator's limit as the sample grows."""
        spec = self.adapter.spec
        value = np.asarray(spec.truth(*self.sources) if spec and spec.truth else self._find_limit())
        if not math.isfinite(value):
            raise UndefinedParameterError(f"population has no finite {self.adapter.name}.")
        return float(value)

    def _find_limit(self) -> float:
        """Evaluate ever larger representative samples, until the estimate converges."""
        rng, previous = np.random.default_rng(0), math.nan
        error = self.adapter.compute_estimates([self._draw_block(20, 220, rng)], 20).std()
        for size in REPRESENTATIVE_SIZES:
            if self.paired:
                selected = rng.permutation(_select_evenly(self._columns[0], size))
                groups = [column[selected] for column in self._columns]
            else:
                groups = [
                    rng.permutation(x.build_representative_sample(size)) for x in self.sources
                ]
            value = Study(self.adapter, tuple(groups)).estimate
            # Stop early only on close agreement, which spares an O(n²) estimator the larger sizes.
            tolerance = error * (0.1 if size == REPRESENTATIVE_SIZES[-1] else 0.003)
            if abs(value - previous) <= tolerance + 1e-12 * abs(value):
                return value
            previous = value
        raise UndefinedParameterError(
            f"estimator ({self.adapter.name}) does not converge as the sample grows, so "
            "the population has no true value for it. If you know one, pass it to coverage or "
            "coverage_lab as truth=."
        )
