"""Exercises of lesson 10."""

import numpy as np
import pandas as pd
from scipy import stats

from helpers import UNCHANGED, Exercise, bootstrap, load, mean, power, simulation_test


def compute_apple_p_value() -> float:
    weights = load("apples")["weight"]
    return simulation_test(weights, null=198, alternative="greater", rng=1).p_value


def shift_p_value(sample: np.ndarray, claimed: float) -> float:
    rng = np.random.default_rng(1)
    shifted = sample - mean(sample) + claimed
    extreme_count = 0
    for _ in range(2_000):
        extreme_count += mean(rng.choice(shifted, len(shifted))) <= mean(sample)
    # The observed sample counts as one more, so the p-value is never zero.
    return (extreme_count + 1) / (2_000 + 1)


def estimate_chinstrap_power() -> float:
    masses = load("penguins").query("species == 'Chinstrap'")["body_mass_g"]
    return float(power(simulation_test, masses, 20, null=3_870, rng=1))


def _test_apple_weights(alternative: str) -> float:
    weights = load("apples")["weight"]
    return simulation_test(weights, null=198, alternative=alternative, rng=1).p_value


def _compute_lower_tail(sample: np.ndarray, center: float) -> float:
    means = bootstrap(sample - mean(sample) + center, mean, rng=1)
    return mean(means <= mean(sample))


def _compute_two_sided(sample: np.ndarray, claimed: float) -> float:
    proportion = _compute_lower_tail(sample, claimed)
    return 2 * min(proportion, 1 - proportion)


def _compute_unshifted_tail(sample: np.ndarray, claimed: float) -> float:
    return _compute_lower_tail(sample, 2 * mean(sample) - claimed)


def _compute_studentized(sample: np.ndarray, claimed: float) -> float:
    resamples = np.random.default_rng(1).choice(sample - mean(sample), (10_000, len(sample)))
    observed = (mean(sample) - claimed) / sample.std()
    return mean(resamples.mean(axis=1) <= observed * resamples.std(axis=1))


def _load_chinstrap_masses() -> pd.Series:
    return load("penguins").query("species == 'Chinstrap'")["body_mass_g"]


# The last three are skewed. On symmetric data, the t test, the studentized test and the unshifted
# bootstrap's opposite tail all agree with the plain shift. The last is so small that a wrong
# resample size changes its p-value.
_SAMPLES = (
    (np.array([12.0, 15.3, 9.1, 20.6, 17.2, 11.4, 14.9, 22.7, 8.3, 16.5]), 16.0),
    (np.linspace(40, 100, 30), 67.0),
    (np.sqrt(np.arange(20.0)), 3.6),
    (np.array([2.4, 6.2, 3.5, 28.3, 2.1, 2.7, 3.4, 1.5, 2.5, 3.8]), 4.6),
    (np.array([1.2, 3.1, 0.4, 2.5, 41.0, 1.9, 0.8, 2.2]), 13.0),
    (np.array([1.0, 2.0, 12.0]), 7.5),
)

EXERCISES = {
    "heavier_apples": Exercise(
        compute_apple_p_value,
        "simulation_test has an option called alternative. Which side is the grower's claim on?",
        {
            f"{UNCHANGED} It is still two-sided.": lambda: _test_apple_weights("two-sided"),
            "That is the other tail. The grower says heavier.": lambda: _test_apple_weights("less"),
        },
        tolerance=0.025,
        variable="apple_p_value",
    ),
    "shift_p_value": Exercise(
        shift_p_value,
        "Subtract the sample's mean and add the claimed one. Then resample, and count.",
        {
            "Centre the resamples on the claimed mean, and compare them with the observed mean.": (
                lambda sample, claimed: _compute_lower_tail(sample, mean(sample))
            ),
            "That is the other tail. Count the means at or below the observed mean.": (
                lambda sample, claimed: 1 - _compute_lower_tail(sample, claimed)
            ),
            "The shift is missing or backwards. The shifted sample's mean must be `claimed`.": (
                _compute_unshifted_tail
            ),
            "That reverses the null distribution, which matters for skewed data. Shift the sample "
            "to the claimed mean, and count the means at or below the observed mean.": (
                lambda sample, claimed: 1 - _compute_unshifted_tail(sample, claimed)
            ),
            "That is the t test's p-value. Simulate it instead: shift, resample and count.": (
                lambda sample, claimed: stats.ttest_1samp(sample, claimed, alternative="less")[1]
            ),
            "That compares t statistics (a studentized test). Compare means.": _compute_studentized,
            "That is two-sided. Count only the lower tail.": _compute_two_sided,
            "Your means do not vary. Draw with replacement.": (
                lambda sample, claimed: float(claimed <= mean(sample))
            ),
        },
        cases=_SAMPLES,
        tolerance=0.055,
        reference=_compute_lower_tail,
        without=(simulation_test, bootstrap),
    ),
    "chinstrap_power": Exercise(
        estimate_chinstrap_power,
        "Give power the test, the Chinstrap masses, the sample size and null=3_870.",
        {
            "That is too high. Use a two-sided test, n = 20, and only the Chinstraps.": lambda: (
                power(
                    simulation_test,
                    _load_chinstrap_masses(),
                    20,
                    null=3_870,
                    alternative="less",
                    rng=1,
                )
            ),
            "That is one test's p-value. The power is the proportion of tests that reject H₀.": (
                lambda: simulation_test(_load_chinstrap_masses(), null=3_870, rng=1).p_value
            ),
        },
        tolerance=0.036,
        reference=lambda: power(
            simulation_test, _load_chinstrap_masses(), 20, null=3_870, n_samples=6_000, rng=1
        ),
        variable="chinstrap_power",
    ),
}
