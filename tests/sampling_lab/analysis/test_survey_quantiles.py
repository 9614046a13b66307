"""Quantiles, and differences in medians, with strata or clusters."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from helpers import analyze_data


def make_table(cluster_count, cluster_size):
    """Every case in a cluster has the same score."""
    scores = np.random.default_rng(2).normal(size=cluster_count).repeat(cluster_size)
    return pd.DataFrame({"score": scores, "school": np.arange(cluster_count).repeat(cluster_size)})


@pytest.mark.parametrize("probability", [0.25, 0.5, 0.9])
@pytest.mark.parametrize("cluster_size", [1, 20])
def test_identical_cases_in_a_cluster_count_as_one(probability, cluster_size):
    table, statistic = make_table(200, cluster_size), f"{probability} quantile"
    analysis = analyze_data(table, "score", statistic=statistic, cluster="school")
    scores = np.sort(table["score"].unique())
    expected = stats.quantile_test(scores, p=probability).confidence_interval()
    assert analysis.method == "sign-test"
    assert scores.searchsorted(analysis.interval) == approx(scores.searchsorted(expected), abs=1)


def test_a_tail_that_too_few_clusters_reach_has_no_upper_limit():
    table = make_table(10, 30)
    analysis = analyze_data(table, "score", statistic="90th percentile", cluster="school")
    assert analysis.interval.low <= analysis.estimate < analysis.interval.high == math.inf
    assert "unbounded" in " ".join(analysis.notes)


def test_strata_narrow_the_interval_but_never_to_a_point():
    table = make_table(100, 1).assign(region=np.arange(100) % 2)
    table["score"] += 20 * table["region"]
    simple, stratified = (
        analyze_data(table, "score", statistic="median", strata=strata).interval
        for strata in (None, "region")
    )
    assert simple.low < stratified.low < 10 < stratified.high < simple.high


def test_paired_differences_that_are_all_equal_count_once_in_each_cluster():
    table = make_table(4, 25).round().assign(after=lambda table: table["score"] + 1)
    options = {"paired": True, "statistic": "median difference"}
    assert analyze_data(table, ("after", "score"), **options).p_value < 1e-9
    assert analyze_data(table, ("after", "score"), cluster="school", **options).p_value > 0.05


def test_a_group_of_few_clusters_widens_a_difference_in_medians():
    table = make_table(40, 2).assign(is_rural=lambda table: table["school"] < 6)
    options = {"statistic": "median", "cluster": "school", "n_resamples": 2_000, "rng": 1}
    expanded = analyze_data(table, "score", "is_rural", **options)
    tail = stats.norm.cdf(stats.t.ppf(0.025, 5) * math.sqrt(6 / 5))
    assert expanded.interval == approx(np.quantile(expanded.simulated, [tail, 1 - tail]))


def test_a_group_of_one_cluster_is_refused():
    table = make_table(12, 3).assign(is_rural=lambda table: table["school"] == 0)
    with pytest.raises(ValueError, match="group True has only one cluster of 'school'"):
        analyze_data(table, "score", "is_rural", statistic="median", cluster="school", rng=1)
