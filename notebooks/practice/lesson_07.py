"""Lesson 07."""

from collections.abc import Callable

import numpy as np

from helpers import (
    UNCHANGED,
    Exercise,
    Interval,
    bootstrap,
    confidence_interval,
    dmeans,
    load,
    permutation_test,
    std,
)


def keep_pairs() -> float:
    birds = load("penguins").query("species == 'Gentoo'").dropna(subset="bill_length_mm")
    bills = (birds["bill_length_mm"], birds["bill_depth_mm"])
    return std(bootstrap(bills, dmeans, paired=True, rng=1))


def shuffle_p_value(first: np.ndarray, second: np.ndarray) -> float:
    rng = np.random.default_rng(1)
    pool, observed = np.concatenate([first, second]), dmeans(first, second)
    extreme_count = 0
    for _ in range(2_000):
        shuffled = rng.permutation(pool)
        extreme_count += dmeans(shuffled[: len(first)], shuffled[len(first) :]) >= observed
    # The observed grouping counts as one more shuffle, so the p-value is never zero.
    return (extreme_count + 1) / (2_000 + 1)


def species_gap() -> Interval:
    weighed = load("penguins").dropna(subset="body_mass_g")
    gentoo = weighed.query("species == 'Gentoo'")["body_mass_g"]
    chinstrap = weighed.query("species == 'Chinstrap'")["body_mass_g"]
    return confidence_interval((gentoo, chinstrap), dmeans, method="t")


def _compute_pooled_interval() -> Interval:
    from scipy import stats

    masses = load("penguins").dropna(subset="body_mass_g").groupby("species")["body_mass_g"]
    test = stats.ttest_ind(masses.get_group("Gentoo"), masses.get_group("Chinstrap"))
    return Interval(*test.confidence_interval())


def _compute_welch_p_value(first: np.ndarray, second: np.ndarray) -> float:
    from scipy import stats

    return float(stats.ttest_ind(first, second, equal_var=False, alternative="greater").pvalue)


def _make_permutation_test(
    is_extreme: Callable[[np.ndarray, float], np.ndarray], replace: bool = False
) -> Callable[..., float]:
    """Return a test that counts the shuffles with `is_extreme(difference, observed)`."""

    def compute_p_value(first: np.ndarray, second: np.ndarray) -> float:
        rng, pool = np.random.default_rng(1), np.concatenate([first, second])
        if replace:
            shuffled = rng.choice(pool, (10_000, len(pool)))
        else:
            shuffled = rng.permuted(np.tile(pool, (10_000, 1)), axis=1)
        differences = shuffled[:, : len(first)].mean(axis=1) - shuffled[:, len(first) :].mean(
            axis=1
        )
        return float((is_extreme(differences, dmeans(first, second)).sum() + 1) / 10_001)

    return compute_p_value


def _reject_zero(results: list[float]) -> str | None:
    if min(results) <= 0:
        return (
            "For two groups far apart, your p-value is zero. Add 1 to the count and to the number "
            "of shuffles, and do not round the result."
        )
    return None


def _compute_unpaired_error() -> float:
    bills = load("penguins").query("species == 'Gentoo'")[["bill_length_mm", "bill_depth_mm"]]
    return float(np.sqrt((bills.var(ddof=0) / bills.count()).sum()))


# The first case is small, unbalanced and tied, so only a permutation test matches it.
_GROUPS = (
    (np.array([120.0, 6, 0, 0]), np.array([6.0, 0])),
    (np.array([3.0, 9, 14, 22]), np.array([5.0, 8, 11, 15, 17, 21, 24, 30])),
    (np.arange(100.0, 120), np.arange(16.0)),
)

EXERCISES = {
    "keep_pairs": Exercise(
        keep_pairs,
        "Both measurements come from the same bird. bootstrap has an option for that.",
        {f"{UNCHANGED} It still treats the pairs as independent samples.": _compute_unpaired_error},
        tolerance=0.025,
        variable="bill_error",
    ),
    "shuffle_p_value": Exercise(
        shuffle_p_value,
        "Join the groups, shuffle with rng.permutation, split at len(first), and count.",
        {
            "You drew with replacement. A shuffle uses each value exactly once.": (
                _make_permutation_test(np.greater_equal, replace=True)
            ),
            "A shuffle that ties with the observed difference counts too. Use >=.": (
                _make_permutation_test(np.greater)
            ),
            "That is the other tail. Count differences at least as large as the observed one.": (
                _make_permutation_test(np.less_equal)
            ),
            "That is two-sided. Count only one tail.": _make_permutation_test(
                lambda difference, observed: abs(difference) >= abs(observed)
            ),
            "That is what a t test gives. Shuffle the values instead.": _compute_welch_p_value,
        },
        cases=_GROUPS,
        tolerance=0.075,
        without=(permutation_test,),
        rule=_reject_zero,
    ),
    "species_gap": Exercise(
        species_gap,
        "Make one Series for each species, and pass the pair with dmeans and method='t'.",
        {
            "That is Chinstrap minus Gentoo. Swap the groups.": lambda: -np.flip(species_gap()),
            "That pools the two variances. Welch's interval does not.": _compute_pooled_interval,
        },
        tolerance=0.6,
        variable="mass_gap_interval",
        replaces=("adelie_gap",),
    ),
}
