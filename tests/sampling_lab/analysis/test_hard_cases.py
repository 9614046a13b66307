"""Data on which a plausible method gives a wrong answer."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from helpers import analyze_data
from helpers.validation import EstimationError

DATA = Path(__file__).parents[1] / "io" / "files"


def test_small_group_with_the_larger_spread():
    analysis = analyze_data(pd.read_csv(DATA / "unequal_groups.csv"), "score", "group")
    assert tuple(analysis.interval) == approx((-3.6, 24.4), abs=0.05)
    assert analysis.p_value == approx(0.127, abs=5e-4)


@pytest.mark.parametrize("method", [None, "bootstrap-t"])
def test_uneven_scatter(method):
    analysis = analyze_data(
        pd.read_csv(DATA / "uneven_scatter.csv"), "y", "x", method=method, rng=1
    )
    assert 0 in analysis.interval
    assert analysis.p_value > 0.05 > analysis.textbook.p_value


def test_seven_of_eight():
    analysis = analyze_data({"yes": 7, "no": 1}, null=0.5)
    assert analysis.p_value == approx(18 / 256)
    assert 0.5 in analysis.interval


@pytest.mark.parametrize(("sample", "expected"), [([3, 5], 0.156), ([3, 5, 4], 0.020)])
def test_tiny_sample_gets_t_and_no_bootstrap(sample, expected):
    assert analyze_data(sample, null=0).p_value == approx(expected, abs=5e-4)
    with pytest.raises(EstimationError, match="Use more cases"):
        analyze_data(sample, null=0, method="percentile", n_resamples=999)


def test_tiny_sample_cannot_bound_a_median():
    analysis = analyze_data([3, 5, 4], statistic="median", null=0)
    assert (tuple(analysis.interval), analysis.p_value) == ((-math.inf, math.inf), 0.25)
    assert "unbounded" in analysis.notes[0]


def test_tiny_counts_are_not_significant():
    assert analyze_data([[3, 0], [0, 3]]).p_value > 0.1  # Fisher's exact p-value
    pairs = ([True] * 4, [False] * 4)
    assert analyze_data(pairs, paired=True).p_value > 0.125  # the sign test's


def test_resampled_p_value_is_no_smaller_than_the_sign_test_allows():
    analysis = analyze_data([9, 11, 10, 12, 8, 13, 7], null=0, method="percentile", rng=1)
    assert analysis.p_value == 2 / 2**7
    assert "p ≤ 0.016" in analysis.conclusion


def test_ratio_with_degenerate_resamples():
    counts = {"a": {"yes": 9, "no": 41}, "b": {"yes": 2, "no": 48}}
    default = analyze_data(counts, statistic="relative risk")
    assert 1 < default.interval.low < 4.5 < default.interval.high < 20
    resampled = analyze_data(counts, statistic="relative risk", method="percentile", rng=1)
    assert 1 < resampled.interval.low < 2
    assert resampled.interval.high == math.inf  # 13% of the resamples divide by zero


def test_zero_count_in_a_large_table_falls_back_to_the_score():
    analysis = analyze_data([[9, 4_991], [0, 5_000]], statistic="relative risk")
    assert (analysis.method, analysis.estimate, analysis.interval.high) == (
        "score",
        math.inf,
        math.inf,
    )
    assert 2 < analysis.interval.low < 3
    assert "cannot apply" in analysis.notes[0]


def test_correlation_of_zeros_and_ones_reports_undefined_resamples():
    table = pd.DataFrame({"x": [1, 1, 1] + [0] * 9, "y": [1, 1, 0, 1] + [0] * 8})
    analysis = analyze_data(table, "y", "x", statistic="correlation", method="percentile", rng=1)
    assert -1 <= analysis.interval.low < analysis.estimate < analysis.interval.high <= 1
    assert "had no estimate" in analysis.notes[0]


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ([0] * 9 + [1], {"null": 0.5}),
        (([0] * 10, [0, 0, 0, 0, 1] * 10), {}),
        (([1] * 9 + [0], [0, 1] * 5), {"paired": True}),
    ],
)
def test_mean_of_zeros_and_ones_gets_the_method_for_proportions(data, options):
    as_numbers, as_labels = (analyze_data(data, **options, success=each) for each in (None, 1))
    assert "mean" in as_numbers.statistic
    assert (as_numbers.interval, as_numbers.p_value) == (as_labels.interval, as_labels.p_value)
    assert as_numbers.conditions == as_labels.conditions


def test_t_replaces_bootstrap_t_for_heavy_ties():
    analysis = analyze_data([5] * 9 + [6], rng=1)
    assert analysis.method == "t"
    assert "bootstrap-t" in analysis.notes[0]


def test_constant_groups_among_several():
    analysis = analyze_data(([1] * 10, [2] * 10, [1, 2, 3, 4, 5] * 2), n_resamples=199, rng=1)
    assert analysis.p_value < 0.05
    assert np.isfinite(analysis.table.to_numpy()).all()


@pytest.mark.parametrize(("offset", "factor"), [(1.7e12, 1), (0, 1e-12), (0, 1e12)])
@pytest.mark.parametrize(
    "options",
    [
        {"statistic": "SD", "null": 8},
        {"explanatory": "arm"},
        {"explanatory": "diet", "method": "welch"},
        {"explanatory": "arm", "cluster": "clinic"},
        {"explanatory": "dose", "statistic": "correlation"},
        {"explanatory": ["dose", "diet"]},
    ],
)
def test_p_value_does_not_depend_on_the_units(trial, options, offset, factor):
    converted = trial.assign(
        after=offset + factor * trial["after"], dose=offset + factor * trial["dose"]
    )
    changes = {"null": factor * options["null"]} if "null" in options else {}
    expected = analyze_data(trial, "after", **options).p_value
    assert analyze_data(converted, "after", **(options | changes)).p_value == approx(
        expected, rel=0.01
    )


def test_category_with_one_row_keeps_the_other_coefficients(trial):
    table = trial.assign(diet=["rare", *trial["diet"][1:]])
    errors = analyze_data(table, "after", ["dose", "diet"]).table["standard_error"]
    without = analyze_data(trial[1:], "after", ["dose", "diet"]).table["standard_error"]
    assert errors["dose"] == approx(without["dose"])
    assert errors["diet: rare"] > 2 * errors["diet: meat"]


def test_ratio_of_negative_means_does_not_claim_the_wrong_direction():
    samples = [-1, -2, -1, -2], [-9, -8, -9, -8]
    analysis = analyze_data(samples, statistic="ratio of means", alternative="less")
    assert "is evidence that the population value is below 1" in analysis.conclusion


@pytest.mark.parametrize("cluster", [None, "school"])
def test_coefficient_of_a_rare_label_has_few_degrees_of_freedom(cluster):
    schools = np.arange(400 if cluster else 100) % 100
    rng = np.random.default_rng(0)
    scores = rng.normal(size=len(schools))
    table = pd.DataFrame({"school": schools, "is_rare": schools < 3, "score": scores})
    table["is_odd"] = schools % 2 == 1
    analysis = analyze_data(table, "score", ["is_rare", "is_odd"], cluster=cluster)
    multipliers = analysis.table.eval("(high - estimate) / standard_error")
    assert stats.t.ppf(0.975, 3) < multipliers["is_rare: True"] < stats.t.ppf(0.975, 2)
    assert multipliers["is_odd: True"] == approx(stats.t.ppf(0.975, 97), abs=0.002)
    rows = {"is_rare": [True, None], "is_odd": [True, True]}
    limits = analysis.predict(rows, "confidence")
    assert limits.notna().all(axis=1).tolist() == [True, False]


def test_large_clusters_lower_the_degrees_of_freedom():
    schools = np.arange(12).repeat([50, 50] + [1] * 10)
    table = pd.DataFrame({"school": schools, "score": np.random.default_rng(0).normal(size=110)})
    analysis = analyze_data(table, "score", cluster="school")
    multiplier = (analysis.interval.high - analysis.estimate) / analysis.standard_error
    assert multiplier == approx(stats.t.ppf(0.975, 110**2 / 5_010 - 1))
