"""Resampling a table's rows, strata and clusters, and estimators that return several numbers."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from helpers import bootstrap, confidence_interval, correlation, mean

RNG = np.random.default_rng(0)
SCHOOLS = np.repeat(np.arange(12), np.arange(12) % 3 + 4)
TABLE = pd.DataFrame(
    {
        "school": SCHOOLS,
        "region": np.where(SCHOOLS < 4, "north", "south"),
        "hours": RNG.normal(size=len(SCHOOLS)),
        "mark": 5 * RNG.normal(size=12)[SCHOOLS] + RNG.normal(size=len(SCHOOLS)),
    }
).sample(frac=1, random_state=0)
OPTIONS = {"n_resamples": 200, "rng": 0}


def compute_mean_mark(table):
    return table["mark"].mean()


def test_rows_are_resampled_like_pairs():
    by_rows = bootstrap(TABLE, lambda t: correlation(t["hours"], t["mark"]), **OPTIONS)
    by_pairs = bootstrap((TABLE["hours"], TABLE["mark"]), correlation, paired=True, **OPTIONS)
    assert by_rows == approx(by_pairs)


def test_strata_keep_their_sizes():
    sizes = bootstrap(TABLE, lambda t: t["region"].value_counts(), strata="region", **OPTIONS)
    assert (sizes == TABLE["region"].value_counts()).all(axis=None)


@pytest.mark.parametrize("strata", [None, "region"])
def test_clusters_are_drawn_whole(strata):
    def count_copies(table):
        return np.bincount(table["school"], minlength=12) / np.bincount(SCHOOLS)

    copies = bootstrap(TABLE, count_copies, strata=strata, cluster="school", **OPTIONS)
    assert (copies % 1 == 0).all()
    assert (copies.sum(axis=1) == 12).all()
    assert (copies[:, :4].sum(axis=1) == 4).all() == bool(strata)


def test_equal_clusters_give_the_t_interval_of_their_means():
    table = TABLE.groupby("school").head(4)
    expected = stats.ttest_1samp(table.groupby("school")["mark"].mean(), 0).confidence_interval()
    options = {"method": "t", "n_resamples": 3_000, "rng": 0}
    from_table = confidence_interval(table, compute_mean_mark, cluster="school", **options)
    from_sample = confidence_interval(
        table["mark"], cluster=table["school"].sort_index(), **options
    )
    assert from_table == approx(from_sample)
    assert from_table == approx(expected, abs=0.12)
    assert "12 whole clusters" in repr(from_table)


@pytest.mark.parametrize("strata", [None, "region"])
@pytest.mark.parametrize("dtype", [int, str, "category"])
def test_grouping_by_cluster_keeps_copies_apart(dtype, strata):
    table = TABLE.groupby("school").head(4).astype({"school": dtype})
    options = {"strata": strata, "cluster": "school", "n_resamples": 30, "rng": 0}
    grouped = bootstrap(table, lambda t: t.groupby("school")["mark"].mean().mean(), **options)
    assert grouped == approx(bootstrap(table, compute_mean_mark, **options))


def test_jackknife_keeps_clusters_apart():
    table = TABLE.groupby("school").head(4)
    options = {"method": "bca", "strata": "region", "cluster": table["school"], **OPTIONS}
    grouped = confidence_interval(
        table, lambda t: t.groupby("school")["mark"].mean().mean(), **options
    )
    assert grouped == approx(confidence_interval(table, compute_mean_mark, **options))


def test_a_label_that_a_resample_lacks_must_be_given_a_meaning():
    answers = pd.Series(["yes"] * 18 + ["no"] * 2)
    with pytest.raises(ValueError, match=r"label 'no'.*fill_value=0"):
        bootstrap(answers, lambda x: x.value_counts(), **OPTIONS)
    labels = ["yes", "no"]
    filled = bootstrap(answers, lambda x: x.value_counts().reindex(labels, fill_value=0), **OPTIONS)
    assert filled["no"].to_numpy() == approx(20 * bootstrap(answers == "no", mean, **OPTIONS))
    omitted = bootstrap(answers, lambda x: x.value_counts().reindex(labels), **OPTIONS)
    assert omitted["no"].tolist() == [count for count in filled["no"] if count]


@pytest.mark.parametrize("method", ["bca", "bootstrap-t"])
def test_jackknife_and_inner_resamples_use_clusters(method):
    options = {"method": method, "cluster": TABLE["school"], "n_resamples": 100, "rng": 0}
    low, high = confidence_interval(TABLE["mark"].to_numpy(), **options)
    by_rows = confidence_interval(TABLE["mark"], method="t")
    assert high - low > 1.5 * (by_rows.high - by_rows.low)


def test_several_numbers_give_a_row_for_each_resample():
    marks = TABLE["mark"].to_numpy()
    rows = bootstrap(marks, lambda x: (x.mean(), x.max()), **OPTIONS)
    assert rows[:, 0] == approx(bootstrap(marks, mean, **OPTIONS))
    quartiles = bootstrap(marks, lambda x, axis=None: np.percentile(x, [25, 75], axis), **OPTIONS)
    assert quartiles.shape == (200, 2)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (TABLE, {"cluster": "class"}, "cluster='class'.*'school'"),
        (TABLE.assign(school=1), {"cluster": "school"}, "only one cluster"),
        (TABLE, {"strata": "hours"}, "stratum .* only one row"),
        (TABLE.assign(region=None), {"strata": "region"}, "strata has 0 labels"),
        ((TABLE["mark"], TABLE["hours"]), {"cluster": "school"}, "not a tuple"),
        (TABLE[:0], {}, "0 rows"),
    ],
)
def test_invalid_designs(data, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        bootstrap(data, compute_mean_mark, **options)
