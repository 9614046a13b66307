"""Input validation and preset priors for the explorers of a proportion's posterior."""

from numpy.typing import ArrayLike

from helpers.validation import Array, as_sample, is_binary

# The parameters (a, b) of each preset beta prior.
BETA_PRIORS = {"flat": (1, 1), "near 0.5": (20, 20), "near 0.2": (4, 16)}


def as_binary_sample(values: ArrayLike, name: str) -> Array:
    """Convert the argument `name` to an array of 0s and 1s, or raise ValueError."""
    sample = as_sample(values, f"argument {name}", at_least=1)
    if not is_binary(sample):
        invalid_value = sample[(sample != 0) & (sample != 1)][0]
        raise ValueError(
            f"{name} should hold one 0 or 1 for each case, but it contains {invalid_value:g}. "
            "For counts, pass from_counts({1: successes, 0: failures})."
        )
    return sample
