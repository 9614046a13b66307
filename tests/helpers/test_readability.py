"""A student who reads a function's source finds the loop that its docstring describes."""

import inspect
import re
import textwrap
import traceback

import numpy as np
import pytest
from scipy import stats

import helpers

FIRST, SECOND = np.arange(12.0) ** 2, np.sqrt(np.arange(12.0))
CALLS = {
    "sampling_distribution": lambda: helpers.sampling_distribution(FIRST, np.mean, 5, rng=0),
    "bootstrap": lambda: helpers.bootstrap(FIRST, np.mean, rng=0),
    "simulation_test": lambda: helpers.simulation_test(SECOND, null=FIRST, rng=0).null,
    "permutation_test": lambda: (
        helpers.permutation_test((FIRST, SECOND), helpers.dmeans, rng=0).null
    ),
    "association_test": lambda: (
        helpers.association_test((FIRST, SECOND), helpers.correlation, rng=0).null
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_the_loop_in_a_docstring_is_what_the_function_does(name):
    [loop] = re.findall(r"\n\n( +for .*?)\n\n", inspect.getdoc(getattr(helpers, name)), re.S)
    estimators = {"permutation_test": helpers.dmeans, "association_test": helpers.correlation}
    names = {
        **dict.fromkeys(["population", "data", "null", "first", "x"], FIRST),
        **dict.fromkeys(["sample", "second", "y"], SECOND),
        **dict.fromkeys(["n_samples", "n_resamples"], 3_000),
        "estimator": estimators.get(name, np.mean),
        "estimates": [],
        "rng": np.random.default_rng(1),
        "np": np,
        "n": 5,
    }
    exec(textwrap.dedent(loop), names)
    assert stats.ks_2samp(np.round(names["estimates"], 6), CALLS[name]().round(6)).pvalue > 0.01


@pytest.mark.parametrize(
    ("name", "data", "options"),
    [
        ("sampling_distribution", FIRST, {"n": 5, "n_samples": 20}),
        ("bootstrap", FIRST, {"n_resamples": 20}),
        ("simulation_test", SECOND, {"null": FIRST, "n_resamples": 20}),
        ("permutation_test", (FIRST, SECOND), {"paired": False, "n_resamples": 20}),
        ("association_test", (FIRST, SECOND), {"n_resamples": 20}),
    ],
)
def test_every_estimate_comes_from_the_loop_in_the_functions_own_body(name, data, options):
    calling_lines = []

    def estimator(*samples):
        calling_lines.extend(
            frame.line for frame in traceback.extract_stack() if frame.name == name
        )
        return np.mean(samples[0] * (samples[-1] + 1))

    getattr(helpers, name)(data, estimator, rng=0, **options)
    assert sum(line.startswith("estimates.append(estimator(") for line in calling_lines) == 20
