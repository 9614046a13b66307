"""The p-value is at most 1 - level exactly when the interval excludes the null value."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import analyze_data
from helpers.validation import EstimationError
from sampling_lab.analysis import list_methods, list_statistics

LEVELS = st.sampled_from([0.8, 0.875, 0.9, 0.95, 0.99]) | st.floats(0.6, 0.999)
ALTERNATIVES = st.sampled_from(["two-sided", "greater", "less"])
BOUNDS = {
    "SD": (0, math.inf),
    "proportion": (0, 1),
    "difference in proportions": (-1, 1),
    "correlation": (-1, 1),
    "ratio of means": (0, math.inf),
    "relative risk": (0, math.inf),
    "odds ratio": (0, math.inf),
}
ROLES = {
    "one sample": {"response": "after"},
    "proportion": {"response": "cured"},
    "two groups": {"response": "after", "explanatory": "arm"},
    "two proportions": {"response": "cured", "explanatory": "arm"},
    "pairs": {"response": ("after", "before"), "paired": True},
    "paired proportions": {"response": ("cured_later", "cured"), "paired": True},
    "relation": {"response": "after", "explanatory": "dose"},
    "regression": {"response": "after", "explanatory": ["dose", "diet"]},
    "clusters": {"response": "after", "explanatory": "dose", "cluster": "clinic"},
    "one sample of clusters": {"response": "after", "cluster": "clinic"},
    "strata": {"response": "cured", "strata": "region"},
}


def assert_agreement(analysis, *other_nulls):
    """Try each limit, the floats beside it, and values a little further away."""
    minimum, maximum = BOUNDS.get(analysis.statistic, (-math.inf, math.inf))
    assert minimum <= analysis.interval.low <= analysis.interval.high <= maximum
    nulls = [analysis.estimate, *other_nulls]
    for limit in filter(math.isfinite, analysis.interval):
        nulls += [limit, limit - 1e-3, limit + 1e-3]
        nulls += [math.nextafter(limit, -math.inf), math.nextafter(limit, math.inf)]
    for null in nulls:
        if minimum + 1e-9 < null < maximum - 1e-9:
            p_value = analysis.revise(null=null).p_value
            assert 0 < p_value <= 1
            assert (p_value <= 1 - analysis.level) == (null not in analysis.interval), null


@pytest.mark.parametrize("roles", ROLES.values(), ids=ROLES)
def test_every_listed_method_runs_and_agrees(trial, roles):
    checked_count = 0
    for statistic in list_statistics(trial, **roles):
        methods = list_methods(trial, statistic=statistic, **roles)
        assert (
            analyze_data(trial, statistic=statistic, **roles, n_resamples=199).method == methods[0]
        )
        for method in methods:
            options = {"statistic": statistic, "method": method, "n_resamples": 60, "rng": 1}
            analysis = analyze_data(trial, **roles, **options, level=0.8)
            assert analysis.conclusion in repr(analysis)
            if analysis.interval is not None:
                assert_agreement(analysis)
                assert_agreement(analysis.revise(alternative="greater"))
                checked_count += 1
    assert checked_count >= 3


@settings(max_examples=120)
@given(data=st.data(), level=LEVELS, alternative=ALTERNATIVES)
def test_small_tied_samples_agree(data, level, alternative):
    roles = data.draw(st.sampled_from(list(ROLES.values())[:7]))
    size = data.draw(st.integers(4, 24))
    rng = np.random.default_rng(data.draw(st.integers(0, 1_000)))
    numbers = {name: rng.integers(1, 6, size) for name in ("after", "before", "dose")}
    labels = {name: rng.random(size) < rng.random() for name in ("cured", "cured_later")}
    table = pd.DataFrame({**numbers, **labels, "arm": np.arange(size) % 2 == 0})
    if table[list(numbers)].nunique().min() == 1:
        return
    statistic = data.draw(st.sampled_from(list_statistics(table, **roles)))
    methods = list_methods(table, statistic=statistic, **roles)
    options = {"method": data.draw(st.sampled_from([None, *methods])), "n_resamples": 199, "rng": 1}
    if statistic in ("goodness of fit", "two-way table", "several groups"):
        return
    try:
        analysis = analyze_data(
            table, **roles, statistic=statistic, level=level, alternative=alternative, **options
        )
    except EstimationError:
        return
    assert_agreement(analysis, 0, 0.5, 1, 2, 3)
    assert "nan" not in repr(analysis).replace("Nan", "")


@given(
    counts=st.lists(st.integers(0, 6) | st.integers(0, 20_000), min_size=4, max_size=4),
    statistic=st.sampled_from(["difference in proportions", "relative risk", "odds ratio"]),
    level=LEVELS,
    alternative=ALTERNATIVES,
)
def test_counts_agree(counts, statistic, level, alternative):
    counts[1] += 1
    counts[2] += 1
    table = np.reshape(counts, (2, 2))
    analysis = analyze_data(table, statistic=statistic, level=level, alternative=alternative)
    assert analysis.estimate in analysis.interval
    assert_agreement(analysis, 0, 1)


@settings(max_examples=15)
@given(level=LEVELS, response=st.sampled_from(["after", "cured_later"]))
def test_pairwise_rows_agree(trial, level, response):
    table = analyze_data(trial, response, "diet", level=level, n_resamples=9).table
    excludes_zero = (table["low"] > 0) | (table["high"] < 0)
    assert ((table["p_value"] <= 1 - level) == excludes_zero).all()


def test_revise_equals_a_new_call(trial):
    options = {"null": 49, "alternative": "less", "level": 0.9}
    revised = analyze_data(trial, "after", n_resamples=999, rng=4).revise(**options)
    assert repr(revised) == repr(analyze_data(trial, "after", n_resamples=999, rng=4, **options))
