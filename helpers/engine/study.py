"""Validated samples, joined to the estimator that summarises them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from helpers.engine.adapter import EstimatorAdapter, as_numbers, require_finite
from helpers.engine.specs import DMEANS, MEAN
from helpers.validation import Array, Block, EstimationError, Estimator, has_variation, is_binary


@dataclass(frozen=True)
class Study:
    adapter: EstimatorAdapter
    groups: Block
    paired: bool = False

    @cached_property
    def raw_estimate(self) -> Any:
        """What the estimator returns for the data, which may be several numbers."""
        try:
            return self.adapter.call(*self.groups)
        except ZeroDivisionError as error:
            raise EstimationError(
                f"estimator ({self.adapter.name}) divides by zero for the data itself."
            ) from error

    @cached_property
    def estimate(self) -> float:
        return float(require_finite(as_numbers([self.raw_estimate]))[0])

    @property
    def size(self) -> int:
        """The number of values in all groups together."""
        return sum(map(len, self.groups))

    @property
    def is_vectorized(self) -> bool:
        return self.adapter.is_vectorized(self.groups)

    @property
    def variance_correction(self) -> float:
        """The factor, such as n / (n - 1), that makes a bootstrap variance agree with s² / n."""
        n = min(map(len, self.groups))
        return n / (n - 1)

    @property
    def degrees_of_freedom(self) -> float:
        """The smallest group's size minus 1, unless the estimator's spec has a formula."""
        spec = self.adapter.spec
        return spec.df(*self.groups) if spec and spec.df else min(map(len, self.groups)) - 1

    @property
    def is_proportion(self) -> bool:
        """Whether the estimate is one proportion, or a difference of two independent ones."""
        is_mean = self.adapter.spec is MEAN or self.adapter.spec is DMEANS
        return is_mean and all(map(is_binary, self.groups))

    @property
    def bounds(self) -> tuple[float, float]:
        """The least and the greatest value that the parameter can have."""
        return self.adapter.spec.bounds if self.adapter.spec else (-math.inf, math.inf)

    @property
    def studentized_by(self) -> str:
        return self.adapter.spec.studentized_by if self.adapter.spec else ""

    def get_tolerant_estimator(self) -> Estimator:
        return self.adapter.tolerate_degenerate(self.raw_estimate)

    def describe_design(self) -> str:
        sizes = [f"{len(group):,}" for group in self.groups]
        if self.paired:
            return f"paired samples, n = {sizes[0]}"
        design = "one sample" if len(sizes) == 1 else f"{len(sizes)} independent groups"
        return f"{design}, n = {', '.join(sizes)}"

    def get_error_formula(self, robust: bool = False) -> Callable[..., Array] | None:
        spec = self.adapter.spec
        if not spec or min(map(len, self.groups)) <= spec.min_size:
            return None
        return spec.robust_error if robust and spec.robust_error else spec.error

    @cached_property
    def _magnitude(self) -> float:
        return float(max(np.abs(group).max() for group in self.groups))

    @cached_property
    def rounding_error(self) -> float:
        """How far floating-point rounding can move the estimate."""
        has_data_units = self.adapter.spec and self.adapter.spec.data_units
        return 8 * math.ulp(self._magnitude) if has_data_units else 1e-14 * abs(self.estimate)

    def tie_margin(self, estimates: Array) -> float:
        """Return the largest difference between two estimates that counts as rounding error."""
        if len(self.groups) > 1 and not has_variation(np.concatenate(self.groups)):
            return math.inf
        finite = estimates[np.isfinite(estimates)]
        spread = finite.max(initial=self.estimate) - finite.min(initial=self.estimate)
        margin = min(1e-10 * spread + 8 * math.ulp(self._magnitude), 1e-4 * spread)
        return float(max(self.rounding_error, margin))

    @cached_property
    def _has_variation(self) -> bool:
        return any(map(has_variation, self.groups))

    def require_spread(self, spread: float, ties_allowed: bool = False) -> None:
        """Raise for a `spread` of zero, because the interval would claim an exact estimate.

        With `ties_allowed`, a median or an extreme of tied values passes, as lesson 08 discusses.
        """
        if not self._has_variation:
            raise EstimationError(
                f"data has no variation: every value is {self.groups[0][0]:g}, so it cannot show "
                "the estimate's error. For a proportion of 0s or 1s, use method='wilson'."
            )
        is_order_statistic = self.adapter.spec and not self.adapter.spec.error
        if spread > self.rounding_error or (ties_allowed and is_order_statistic):
            return
        values = np.concatenate(self.groups)
        # Integers are stored exactly, so their distance from zero adds no rounding error.
        if (values % 1).any() or spread <= self.rounding_error * np.ptp(values) / self._magnitude:
            raise EstimationError(
                f"This method finds no variation in the {self.adapter.name}, so its interval would "
                "have no width. If estimator is your own, check that it uses its argument. "
                "Otherwise try another method, or get more data."
            )

    def require_proportions(self, group_count: int) -> None:
        if not (self.is_proportion and len(self.groups) == group_count):
            raise ValueError(
                "method='wilson' is for one proportion: the mean of 0s and 1s, or of False and "
                "True, as in answers == 'yes'. Newcombe's method is for dmeans of two such groups, "
                f"unpaired. This is the {self.adapter.name} of {self.describe_design()}."
            )
