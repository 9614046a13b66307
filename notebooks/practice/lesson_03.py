"""Lesson 03."""

import numpy as np
import pandas as pd

from helpers import UNCHANGED, Exercise, bootstrap, load, mean, std


def eighty_percent() -> np.ndarray:
    apple_means = bootstrap(load("apples")["weight"], mean, rng=1)
    # The middle 80% leaves 10% on each side.
    return np.percentile(apple_means, [10, 90])


def bootstrap_error(sample: pd.Series) -> float:
    rng = np.random.default_rng(1)
    means = []
    for _ in range(2_000):
        resample = rng.choice(sample, len(sample), replace=True)
        means.append(mean(resample))
    return std(means)


def chinstrap_mass() -> np.ndarray:
    masses = load("penguins").query("species == 'Chinstrap'")["body_mass_g"]
    return np.percentile(bootstrap(masses, mean, rng=1), [2.5, 97.5])


def _compute_interval(sample: np.ndarray, tail_percent: float) -> np.ndarray:
    means = bootstrap(sample, mean, n_resamples=100_000, rng=1)
    return np.percentile(means, [tail_percent, 100 - tail_percent])


def _compute_apple_interval(tail_percent: float) -> np.ndarray:
    return _compute_interval(np.asarray(load("apples")["weight"]), tail_percent)


def _load_chinstrap_masses() -> np.ndarray:
    return np.asarray(load("penguins").query("species == 'Chinstrap'")["body_mass_g"])


# With three values, s/√n is 22% larger than the bootstrap's answer.
_SAMPLES = (pd.Series([1200.0, 1900, 5300]), pd.Series([200.0, 400, 450, 500, 900, 1200, 7000]))


def _reject_formula(results: list[float]) -> str | None:
    """The bootstrap tends to np.std(sample)/√n, but a simulation never equals it."""
    limits = [np.std(sample) / np.sqrt(len(sample)) for sample in _SAMPLES]
    if np.allclose(np.ravel(results), limits, rtol=0, atol=0.0051):
        return "That is a formula's answer. Draw the resamples, and take the SD of their means."
    return None


EXERCISES = {
    "eighty_percent": Exercise(
        eighty_percent,
        "The 20% that is left out is split equally between the two tails.",
        {
            f"{UNCHANGED} It is still a 95% interval.": lambda: _compute_apple_interval(2.5),
            "That leaves out 5% on each side, so it is a 90% interval.": lambda: (
                _compute_apple_interval(5)
            ),
            "That leaves out 20% on each side, so it is a 60% interval.": lambda: (
                _compute_apple_interval(20)
            ),
        },
        tolerance=0.25,
        reference=lambda: _compute_apple_interval(10),
        variable="apple_interval",
    ),
    "bootstrap_error": Exercise(
        bootstrap_error,
        "Each resample has len(sample) values and replace=True. Return the SD of their means.",
        {
            "Every resample had the same mean. Draw a new resample in each iteration, and draw it "
            "with replacement: without, it is only the sample in another order.": lambda x: 0,
            "That is the size of s/√n, which is a formula and not a bootstrap. Draw resamples of "
            "len(sample) values.": lambda x: std(x) / np.sqrt(len(x)),
            "Your resamples have 2,000 values. Draw 2,000 resamples of len(sample) values each.": (
                lambda x: np.std(x) / np.sqrt(2_000)
            ),
            "The SD of the resamples' means is already the standard error. Do not divide by √n.": (
                lambda x: np.std(x) / len(x)
            ),
            "That is the SD of the values, not of the resamples' means.": std,
            "That is the variance of the means. Take its square root.": (
                lambda x: np.var(x) / len(x)
            ),
        },
        cases=tuple((sample,) for sample in _SAMPLES),
        # Like a logarithm, arcsinh makes the tolerance relative. It also accepts zero.
        tolerance=0.11,
        summary=np.arcsinh,
        without=(bootstrap,),
        rule=_reject_formula,
    ),
    "chinstrap_mass": Exercise(
        chinstrap_mass,
        "Bootstrap the mean of the Chinstrap rows, then take the 2.5th and 97.5th percentiles.",
        {
            "That contains 95% of the penguins. Take percentiles of the bootstrap distribution.": (
                lambda: np.percentile(_load_chinstrap_masses(), [2.5, 97.5])
            ),
            "That is a 90% interval.": lambda: _compute_interval(_load_chinstrap_masses(), 5),
        },
        tolerance=6.5,
        reference=lambda: _compute_interval(_load_chinstrap_masses(), 2.5),
        variable="chinstrap_interval",
    ),
}
