"""Bayes on a grid of bars, and the reverse-shift that is its shortcut."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers import validation
from helpers.validation import Array

MAX_BARS = 1_000_000


def posterior(prior: ArrayLike, likelihood: ArrayLike) -> Array:
    """Prior times likelihood, bar by bar, rescaled to add up to 1."""
    priors, likelihoods = (
        validation.as_weights(prior, "prior"),
        validation.as_weights(likelihood, "likelihood"),
    )
    validation.check_aligned(prior, likelihood, "prior and likelihood")
    if not ((priors > 0) & (likelihoods > 0)).any():
        raise ValueError(
            "The prior and the likelihood exclude each other: every hypothesis has a zero in one "
            "or the other. Give some prior weight to a hypothesis that could produce the data."
        )
    with np.errstate(divide="ignore"):  # adding logarithms multiplies, and cannot underflow
        logs = np.log(priors) + np.log(likelihoods)
    product = np.exp(logs - logs.max())
    return np.asarray(product / product.sum())


def reverse_shift(estimates: ArrayLike, *, center: float, observed: float) -> Array:
    """Centre `estimates` on zero by taking off `center`, mirror them, and add `observed`."""
    errors = validation.as_sample(estimates, "estimates") - validation.as_number(center, "center")
    return validation.as_number(observed, "observed") - errors


def bin_counts(values: ArrayLike, *, width: float, edge: float = 0) -> pd.Series:
    """How many values fall in each bin, labelled by its left edge. One edge lies at `edge`."""
    sample, edge = validation.as_sample(values, at_least=1), validation.as_number(edge, "edge")
    if validation.as_number(width, "width") <= 0:
        raise ValueError(f"width should be above zero, not {width}.")
    if np.ptp(sample) / width > MAX_BARS:
        raise ValueError(f"A width of {width} makes more than {MAX_BARS:,} bars. Use wider bins.")
    bin_indices = validation.get_bin_indices(sample, edge, width)
    counts = np.bincount(bin_indices - bin_indices.min())
    edges = edge + width * (bin_indices.min() + np.arange(len(counts)))
    # Rounding lets a bin be looked up by the edge one would type: 0.3, not 0.30000000000000004.
    edges = edges.round(
        min(9 - int(np.log10(width)), 13 - int(np.log10(np.abs(edges).max() + width)))
    )
    return pd.Series(counts, pd.Index(edges, name="left edge"), name="count")


def likelihood_bars(
    estimates: ArrayLike, *, center: float, observed: float, width: float
) -> pd.Series:
    """The likelihood of each hypothesised value, found by sliding a sampling distribution.

    `estimates` were simulated with the parameter at `center`. They shift in steps of `width`, and
    each step's likelihood is the proportion in the bar centred on `observed`. The result is
    labelled by hypothesised value, and reaches every value whose likelihood is above zero.
    """
    center, observed = (
        validation.as_number(center, "center"),
        validation.as_number(observed, "observed"),
    )
    counts = bin_counts(
        estimates, width=width, edge=observed - validation.as_number(width, "width") / 2
    )
    shifts = np.round((observed - counts.index.to_numpy() - width / 2) / width)
    hypotheses = pd.Index(center + width * shifts, name="hypothesis")
    return pd.Series(counts.to_numpy() / counts.sum(), hypotheses, name="likelihood")[::-1]


def credible_limit(hypotheses: ArrayLike, probabilities: ArrayLike, level: float = 0.95) -> float:
    """The value with `level` of the probability below it.

    Each bar is centred on its hypothesis, and its probability is spread evenly across its width.
    The two outermost bars stop at their hypotheses, so the limit never lies beyond them.
    """
    grid = validation.as_sample(hypotheses, "hypotheses")
    heights = validation.as_weights(probabilities, "probabilities")
    validation.check_aligned(hypotheses, probabilities, "hypotheses and probabilities")
    if isinstance(probabilities, pd.Series) and probabilities.index.isin(grid).all():
        heights = probabilities.sort_index().to_numpy(float)  # its labels are the hypotheses
    steps = np.diff(grid)
    if steps.min() <= 0 or np.ptp(steps) > 1e-3 * steps[0]:
        raise ValueError(
            f"hypotheses should rise in equal steps, not {steps.min():g} to {steps.max():g}."
        )
    cumulative = np.cumsum(heights)
    target = validation.as_level(level) * cumulative[-1]
    bar = cumulative.searchsorted(target)
    left, right = np.clip(grid[bar] + steps[0] * np.array([-0.5, 0.5]), grid[0], grid[-1])
    return float(right - (right - left) * (cumulative[bar] - target) / heights[bar])
