"""Exercises of lesson 12."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import stats

from helpers import (
    UNCHANGED,
    Exercise,
    Interval,
    confidence_interval,
    f_statistic,
    load,
    permutation_test,
    slope,
)


def estimate_gentoo_slope_interval() -> Interval:
    birds = load("penguins").query("species == 'Gentoo'").dropna(subset="body_mass_g")
    pairs = (birds["flipper_length_mm"], birds["body_mass_g"])
    return confidence_interval(pairs, slope, method="t", paired=True)


def sign_p_value(differences: np.ndarray) -> float:
    rng = np.random.default_rng(1)
    extreme_count = 0
    for _ in range(2_000):
        signs = rng.choice([-1, 1], len(differences))
        extreme_count += np.mean(signs * differences) >= np.mean(differences)
    # The observed signs count as one more resample, so the p-value is never zero.
    return (extreme_count + 1) / (2_000 + 1)


def compute_years_p_value() -> float:
    birds = load("penguins").query("species == 'Chinstrap'")
    groups = tuple(bills for _, bills in birds.groupby("year")["bill_length_mm"])
    return permutation_test(groups, f_statistic, rng=1).p_value


def _compute_slope_interval(query: str) -> Interval:
    birds = load("penguins").dropna(subset="body_mass_g").query(query)
    pairs = (birds["flipper_length_mm"], birds["body_mass_g"])
    return confidence_interval(pairs, slope, method="t", paired=True)


def _make_sign_test(is_extreme: Callable[[np.ndarray, float], np.ndarray]) -> Callable[..., float]:
    """Return a test that counts the resamples with `is_extreme(mean, observed)`."""

    def compute_p_value(differences: np.ndarray) -> float:
        signs = np.random.default_rng(1).choice([-1, 1], (10_000, len(differences)))
        means = (signs * differences).mean(axis=1)
        return float((is_extreme(means, differences.mean()).sum() + 1) / 10_001)

    return compute_p_value


def _reject_zero(results: list[float]) -> str | None:
    if min(results) <= 0:
        return (
            "For a very clear gain, your p-value is zero. Add 1 to the count and to the number of "
            "resamples, and do not round the result."
        )
    return None


def _group_bills_by_year(query: str = "species == 'Chinstrap'") -> list[pd.Series]:
    birds = load("penguins").query(query).dropna(subset="bill_length_mm")
    return [bills for _, bills in birds.groupby("year")["bill_length_mm"]]


def _test_year_slope() -> float:
    birds = load("penguins").query("species == 'Chinstrap'")
    return float(stats.linregress(birds["year"], birds["bill_length_mm"]).pvalue)


# The first case is small and tied, so only a sign-flip test that counts ties matches it.
_DIFFERENCES = (
    (np.array([4.0, 4, 0]),),
    (np.array([-6.0, 2, -3, 5, -8, 1, -4, 7]),),
    (np.arange(1.0, 31),),
)

EXERCISES = {
    "gentoo_slope": Exercise(
        estimate_gentoo_slope_interval,
        "Keep only the rows that you need, with .query(\"species == 'Gentoo'\").",
        {
            f"{UNCHANGED} It still mixes the three species.": lambda: _compute_slope_interval(
                "year > 0"
            ),
            "Those are the Adélie penguins.": lambda: _compute_slope_interval(
                "species == 'Adelie'"
            ),
            "A bare dropna() also loses the birds whose sex is unknown. Keep its subset.": (
                lambda: _compute_slope_interval("species == 'Gentoo' and sex.notna()")
            ),
        },
        tolerance=0.51,
        variable="slope_interval",
    ),
    "sign_p_value": Exercise(
        sign_p_value,
        "Multiply the differences by rng.choice([-1, 1], len(differences)), and take the mean.",
        {
            "A resample that ties with the observed mean counts too. Use >=.": _make_sign_test(
                np.greater
            ),
            "That is the other tail. Count means at least as large as the observed one.": (
                _make_sign_test(np.less_equal)
            ),
            "That is two-sided. Count only one tail.": _make_sign_test(
                lambda means, observed: abs(means) >= abs(observed)
            ),
            "Every resample gave the same mean. Change the signs, not the order.": lambda _: 1.0,
        },
        cases=_DIFFERENCES,
        tolerance=0.06,
        without=(permutation_test,),
        rule=_reject_zero,
    ),
    "chinstrap_years": Exercise(
        compute_years_p_value,
        "Make a tuple with the bill lengths for each year, and shuffle it with f_statistic.",
        {
            "That is F itself, or its lower tail. The p-value is the proportion of shuffles with "
            "an F at least as large.": lambda: f_statistic(*_group_bills_by_year()),
            "That mixes the three species. Keep only the Chinstrap rows.": (
                lambda: stats.f_oneway(*_group_bills_by_year("year > 0")).pvalue
            ),
            "That is what a test of the slope gives, or a test of only two years. Compare all "
            "three years as groups, with F.": _test_year_slope,
        },
        tolerance=0.03,
        variable="years_p_value",
        alternatives=(lambda: stats.f_oneway(*_group_bills_by_year(), equal_var=False).pvalue,),
        replaces=("gentoo_years",),
    ),
}
