"""The sampling designs of lesson 14, against exact standard errors and enumeration."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import explore, load
from sampling_lab.explorers.sampling_designs import build_default_populations
from sampling_lab.explorers.shared.grouped_population import DESIGNS
from tests.pictures import assert_valid_picture, get_marks_svg

FLIGHTS = load("flight_delays")
DAYS = FLIGHTS.groupby("day")["delay"]
POPULATION = build_default_populations()["flight delays"]
TABLE = pd.DataFrame({"score": np.arange(48.0) ** 2, "room": list("abcd") * 12})


@pytest.fixture(scope="module")
def results():
    return POPULATION.simulate_designs(seed=1)


@pytest.mark.parametrize("n", POPULATION.sizes)
def test_each_sample_follows_its_design(n):
    samples = POPULATION.draw_samples(seed=1, sample_index=0)
    for design in DESIGNS:
        assert len(set(samples[design, n])) == len(samples[design, n])
        assert design == "cluster" or len(samples[design, n]) == n
    counts = {d: FLIGHTS["day"].iloc[samples[d, n]].value_counts().sort_index() for d in DESIGNS}
    assert (counts["stratified"] - n * DAYS.size() / len(FLIGHTS)).abs().max() < 1.1
    assert len(counts["cluster"]) == POPULATION.cluster_counts[n]
    assert (counts["cluster"] == DAYS.size()[counts["cluster"].index]).all()
    assert (DAYS.cumcount() / DAYS.transform("size")).iloc[samples["convenience", n]].max() < 0.5


@pytest.mark.parametrize("size_index", range(len(POPULATION.sizes)))
def test_random_and_stratified_estimates_match_the_formulas(results, size_index):
    n = POPULATION.sizes[size_index]
    variances = FLIGHTS["delay"].var(), np.average(DAYS.var(), weights=DAYS.size())
    for estimates, variance in zip(results.estimates[:2, size_index], variances, strict=True):
        expected_error = np.sqrt(variance / n * (1 - n / len(FLIGHTS)))
        assert estimates.std() == pytest.approx(expected_error, rel=0.05)
        assert estimates.mean() == pytest.approx(FLIGHTS["delay"].mean(), abs=0.08 * expected_error)


def test_three_day_clusters_match_every_possible_sample(results):
    days = [values.to_numpy() for _, values in DAYS]
    samples = [np.concatenate(chosen) for chosen in combinations(days, 3)]
    means, sds, sizes = np.array([(s.mean(), s.std(ddof=1), len(s)) for s in samples]).T
    margins = stats.t.ppf(0.975, sizes - 1) * sds / np.sqrt(sizes)
    expected_coverage = np.mean(np.abs(means - FLIGHTS["delay"].mean()) <= margins)
    index = DESIGNS.index("cluster"), POPULATION.sizes.index(820)
    assert (means.std(), expected_coverage) == pytest.approx((9.0, 0.30), rel=0.03)
    assert results.estimates[index].std() == pytest.approx(means.std(), rel=0.05)
    assert results.coverage[index] == pytest.approx(expected_coverage, abs=0.03)


def test_convenience_bias_does_not_depend_on_the_sample_size(results):
    expected = FLIGHTS["delay"][DAYS.cumcount() < DAYS.transform("size") / 2].mean()
    means = results.estimates[DESIGNS.index("convenience")].mean(axis=1)
    assert means == pytest.approx(expected, abs=0.2)


def test_custom_table_reports_dropped_rows_and_draws_new_samples():
    table = TABLE.assign(score=1e9 + TABLE["score"].mask(TABLE.index == 3))
    explorer = explore.sampling_designs(table, "score", "room")
    assert "missing value: 1." in explorer.description
    for design in DESIGNS:
        assert_valid_picture(explorer.set(design=design))
    before = get_marks_svg(explorer)
    explorer.press("New sample")
    assert get_marks_svg(explorer) != before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((TABLE, "score"), "group=None"),
        ((TABLE, "score", "class"), "one column named 'class'"),
        ((TABLE, "score", "score"), "'score' is named twice"),
        ((TABLE, "room", "score"), "response column 'room'"),
        ((TABLE.assign(score=1), "score", "room"), "'score' is constant"),
        ((TABLE.assign(room="a"), "score", "room"), "4 to 60 labels, not 1"),
        ((TABLE.head(7), "score", "room"), "at least 2 rows, but d has 1"),
        ((TABLE.head(8), "score", "room"), r"too few rows \(8\)"),
        ((pd.concat([TABLE] * 1_100), "score", "room"), "at most 50,000 rows, not 52,800"),
        (([1, 2, 3], "score", "room"), "DataFrame, not a list"),
    ],
)
def test_invalid_arguments_raise(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        explore.sampling_designs(*arguments)
