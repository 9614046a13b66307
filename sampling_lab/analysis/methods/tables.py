"""Pearson's χ², for goodness of fit and for two-way tables."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy import special

from helpers import validation as checks
from helpers.engine import rowwise
from helpers.estimators import chi_square
from helpers.testing import association_test, simulation_test
from helpers.validation import Array
from sampling_lab.analysis.design import LARGE_SAMPLE, Design, Fit
from sampling_lab.analysis.inference import OmnibusTest, TextbookTest
from sampling_lab.analysis.methods import pairwise
from sampling_lab.analysis.request import format_labels

MIN_EXPECTED_COUNT = 5


def tabulate_counts(design: Design) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The observed and the expected counts."""
    observed, response = design.counts, design.dataset.response
    if design.dataset.has_groups:
        observed = observed.loc[:, observed.any().to_numpy()]
        shares = observed.sum().to_numpy() / design.dataset.case_count
    else:
        labels = response.labels or ()
        null = design.probabilities or dict.fromkeys(labels, 1 / len(labels))
        shares = _validate_probabilities(null, observed)
        columns = pd.Index(list(null), name=response.name, tupleize_cols=False)[shares > 0]
        counts = dict(zip(labels, observed.to_numpy()[0], strict=True))
        observed = pd.DataFrame(
            [[counts.get(label, 0) for label in columns]], observed.index, columns
        )
        shares = shares[shares > 0]
    if len(shares) < 2:
        raise ValueError(
            f"The response {response.name!r} is constant: every value is {observed.columns[0]!r}. "
            "Pass another column as response."
        )
    expected = np.outer(observed.sum(axis=1), shares)
    return observed, pd.DataFrame(expected, observed.index, observed.columns)


def _validate_probabilities(null: Mapping[Hashable, float], observed: pd.DataFrame) -> Array:
    shares = np.array([checks.as_number(value, f"null[{key!r}]") for key, value in null.items()])
    if shares.min() < 0 or abs(shares.sum() - 1) > 1e-6:
        raise ValueError(
            f"The probabilities in null must be 0 or more and add up to 1, not {shares.sum():g}. "
            "For a ratio of 3 to 1, pass null={'a': 3 / 4, 'b': 1 / 4}."
        )
    seen = observed.columns[observed.any().to_numpy()]
    if impossible := [label for label in seen if not null.get(label)]:
        raise ValueError(
            f"{observed.columns.name!r} holds {format_labels(impossible)}, to which null gives no "
            "probability. Give each of its labels a probability above 0."
        )
    return np.asarray(shares / shares.sum())


def _compute_density(degrees: float, values: Array) -> Array:
    half = degrees / 2
    return np.asarray(
        np.exp(half * np.log(values / 2) - values / 2 - special.gammaln(half)) / values
    )


def fit_chi_square(design: Design) -> Fit:
    observed, expected = tabulate_counts(design)
    value = float(rowwise.pearson(observed.to_numpy(float).ravel(), expected.to_numpy().ravel()))
    degrees = max(1, len(observed) - 1) * (observed.shape[1] - 1)
    p_value, density = float(special.chdtrc(degrees, value)), partial(_compute_density, degrees)
    test = OmnibusTest("χ²", value, p_value, compute_density=density, degrees_of_freedom=degrees)
    has_pairs = len(observed) > 2 and design.dataset.is_binary
    rows = pairwise.compare_proportions(design) if has_pairs else {}
    return Fit(omnibus=test, rows=rows, expected=expected)


def choose_defaults(design: Design) -> tuple[str, ...]:
    """The χ² curve needs a large sample, and the textbook's condition on the expected counts."""
    is_large = design.dataset.case_count > LARGE_SAMPLE
    if is_large and tabulate_counts(design)[1].to_numpy().min() >= MIN_EXPECTED_COUNT:
        return ("chi-square",)
    return ("simulation",)


def fit_simulation(design: Design) -> Fit:
    fit, dataset = design.fit_method("chi-square", fit_chi_square), design.dataset
    assert fit.expected is not None
    response = dataset.response.select_labels(fit.expected.columns).codes
    if dataset.has_groups:
        pairs = dataset.explanatory[0].codes, response
        result = association_test(
            pairs, chi_square, n_resamples=design.n_resamples, rng=design.seed
        )
    else:
        null = dict(enumerate(fit.expected.to_numpy()[0] / dataset.case_count))
        result = simulation_test(
            response, null=null, n_resamples=design.n_resamples, rng=design.seed
        )
    return replace(fit, omnibus=OmnibusTest("χ²", *result))


def compute_chi_square_test(design: Design, _null: float, _alternative: str) -> TextbookTest:
    test = design.fit_method("chi-square", fit_chi_square).omnibus
    assert test is not None
    return TextbookTest("χ²", test.observed, test.degrees_of_freedom, test.p_value, "Pearson's")
