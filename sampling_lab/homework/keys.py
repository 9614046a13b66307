"""Keys that span the sound methods for a standard error, an interval or a p-value.

No key is simulated, because a class needs thousands. Where a bootstrap method ends up is predicted
by its Cornish-Fisher expansion, and the tolerance covers the noise of a student's own simulation.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np
from scipy import special

from sampling_lab.homework.parts import RESAMPLE_COUNT, Key
from sampling_lab.homework.stream import FloatArray

type Alternative = Literal["two-sided", "greater", "less"]

NOISE_MULTIPLIER = 4  # a tolerance, in standard deviations of the simulation noise
# Allowances for the error of the expansions: in standard errors, and relative to a p-value.
QUANTILE_ALLOWANCE = 0.03
P_VALUE_ALLOWANCE = 0.05
REGRESSION_ALLOWANCE = 0.25  # in standard errors: resampling rows also resamples their leverages


def build_probability_key(
    value: float, alternatives: Sequence[float] = (), tail_count: int = 1, allowance: float = 0
) -> Key:
    """Return the key of a probability that may be simulated.

    `tail_count` is 2 if a simulated tail is doubled. `allowance` is relative to the smaller tail.
    """
    variance = max(value * (tail_count - value), 2 / RESAMPLE_COUNT) / RESAMPLE_COUNT
    tolerance = NOISE_MULTIPLIER * math.sqrt(variance) + allowance * min(value, tail_count - value)
    return Key(value, tolerance, alternatives)


def build_spread_key(value: float, alternatives: Sequence[float] = ()) -> Key:
    """Return the key of a standard error that may be the SD of simulated, near-normal estimates."""
    return Key(value, NOISE_MULTIPLIER * value / math.sqrt(2 * RESAMPLE_COUNT), alternatives)


def build_p_value_key(tails: Sequence[tuple[float, float]], alternative: Alternative) -> Key:
    """Return the key of a p-value from each sound method's (lower tail, upper tail)."""
    p_values = [
        {"less": lower, "greater": upper, "two-sided": min(1, 2 * lower, 2 * upper)}[alternative]
        for lower, upper in tails
    ]
    tail_count = 2 if alternative == "two-sided" else 1
    return build_probability_key(p_values[0], p_values[1:], tail_count, P_VALUE_ALLOWANCE)


def compute_quantile_tolerance(probability: float, sd: float) -> float:
    """Return the tolerance of a simulated quantile of a near-normal distribution."""
    density = math.exp(-(special.ndtri(probability) ** 2) / 2) / math.sqrt(2 * math.pi)
    noise = math.sqrt(probability * (1 - probability) / RESAMPLE_COUNT) / density
    return sd * (NOISE_MULTIPLIER * noise + QUANTILE_ALLOWANCE)


@dataclass(frozen=True)
class Estimate:
    """An estimate whose sampling distribution is close to normal.

    standard_error, df: those of the textbook's t formula.
    bootstrap_error:    the SD of the bootstrap distribution.
    skewness:           the skewness of the bootstrap distribution.
    other_errors:       the results of other sound formulas, such as a pooled or robust one.
    allowance:          a further tolerance for a confidence limit, in standard errors.
    other_df:           other sound degrees of freedom for `other_errors`.
    """

    value: float
    standard_error: float
    df: float
    bootstrap_error: float
    skewness: float = 0
    other_errors: Sequence[float] = ()
    allowance: float = 0
    other_df: Sequence[float] = ()

    def get_critical_value(self, level: float) -> float:
        """Return t* for a two-sided interval."""
        return float(special.stdtrit(self.df, (1 + level) / 2))

    def build_error_key(self) -> Key:
        return build_spread_key(self.standard_error, [self.bootstrap_error, *self.other_errors])

    def compute_limits(self, probability: float) -> list[float]:
        """Return each method's confidence limit that has `probability` below it, t first."""
        z, t = float(special.ndtri(probability)), float(special.stdtrit(self.df, probability))
        percentile_shift = self.skewness * (z**2 - 1) / 6
        studentized_shift = self.skewness * (2 * z**2 + 1) / 6
        studentized_shift += self.skewness**2 * 5 * z * (4 * z**2 - 1) / 72
        offsets = [
            *(
                error * (t + shift)  # the t formula, and bootstrap-t
                for error in (self.standard_error, *self.other_errors)
                for shift in (0, studentized_shift)
            ),
            *(
                error * float(special.stdtrit(df, probability))
                for error, df in product(self.other_errors, self.other_df)
            ),
            self.bootstrap_error * (z + percentile_shift),
            self.bootstrap_error * (z - percentile_shift),  # basic
            self.bootstrap_error * (z + studentized_shift),  # BCa
        ]
        return [self.value + offset for offset in offsets]

    def build_limit_key(self, probability: float) -> Key:
        """Return the key of a one-sided confidence limit."""
        limit, *alternatives = self.compute_limits(probability)
        return Key(limit, self._compute_tolerance(probability), alternatives)

    def build_interval_key(self, level: float) -> Key:
        tail = (1 - level) / 2
        lows, highs = self.compute_limits(tail), self.compute_limits(1 - tail)
        interval, *alternatives = zip(lows, highs, strict=True)
        return Key(interval, self._compute_tolerance(tail), alternatives)

    def build_test_key(self, null: float, alternative: Alternative) -> Key:
        lower_tails = []
        for error in (self.standard_error, *self.other_errors):
            t = (self.value - null) / error
            studentized_t = t + self.skewness * (2 * t**2 + 1) / 6
            lower_tails += [special.stdtr(self.df, t), special.stdtr(self.df, studentized_t)]
        for error, df in product(self.other_errors, self.other_df):
            lower_tails.append(special.stdtr(df, (self.value - null) / error))
        z = (self.value - null) / self.bootstrap_error  # resampling data shifted to the null
        lower_tails += [special.ndtr(z), special.ndtr(z - self.skewness * (z**2 - 1) / 6)]
        return build_p_value_key([(float(p), float(1 - p)) for p in lower_tails], alternative)

    def _compute_tolerance(self, probability: float) -> float:
        error = self.standard_error
        return compute_quantile_tolerance(probability, error) + self.allowance * error


def estimate_mean(sample: FloatArray) -> Estimate:
    n, center = len(sample), float(sample.mean())
    bootstrap_error, skewness = _summarize_influence((sample - center) / n)
    return Estimate(
        center, bootstrap_error * math.sqrt(n / (n - 1)), n - 1, bootstrap_error, skewness
    )


def estimate_mean_difference(first: FloatArray, second: FloatArray) -> Estimate:
    """Return the first mean minus the second, for independent samples, with Welch's error."""
    sizes = np.array([len(first), len(second)])
    variances = np.array([first.var(ddof=1), second.var(ddof=1)])
    terms = variances / sizes
    df = terms.sum() ** 2 / (terms**2 / (sizes - 1)).sum()
    pooled_error = math.sqrt(np.average(variances, weights=sizes - 1) * (1 / sizes).sum())
    influence = np.append((first - first.mean()) / sizes[0], (second.mean() - second) / sizes[1])
    difference = float(first.mean() - second.mean())
    return Estimate(
        difference, math.sqrt(terms.sum()), df, *_summarize_influence(influence), [pooled_error]
    )


def estimate_coefficients(response: FloatArray, *explanatory: FloatArray) -> list[Estimate]:
    """Return the least-squares intercept and slopes. The robust t interval counts as sound too."""
    design = np.column_stack([np.ones(len(response)), *explanatory])
    weights = np.linalg.solve(design.T @ design, design.T)
    coefficients = weights @ response
    residuals = response - design @ coefficients
    leverages = (design * weights.T).sum(axis=1)
    df = len(response) - len(coefficients)
    residual_sd = math.sqrt(residuals @ residuals / df)
    return [
        Estimate(
            float(coefficient),
            residual_sd * math.sqrt(row @ row),
            df,
            *_summarize_influence(row * residuals),
            [float(np.linalg.norm(row * residuals / (1 - leverages)))],
            REGRESSION_ALLOWANCE,
            [min(df, (row @ row) ** 2 / (row**4).sum() - 1)],
        )
        for coefficient, row in zip(coefficients, weights, strict=True)
    ]


def _summarize_influence(influence: FloatArray) -> tuple[float, float]:
    """Return the bootstrap SD and skewness of an estimate, from each row's influence on it."""
    sd = math.sqrt(influence @ influence)
    return sd, float((influence**3).sum() / sd**3)
