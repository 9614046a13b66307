"""The F statistic and the p-values of the several-groups explorer."""

import numpy as np
import pytest
from scipy import stats

from helpers import explore, load
from tests.pictures import assert_valid_picture


@pytest.mark.parametrize("sizes", [(3, 3), (5, 40, 300), (8,) * 7])
def test_user_groups_match_scipy(sizes):
    groups = [np.random.default_rng(k).normal(50, 4, size) for k, size in enumerate(sizes)]
    explorer, expected = explore.several_groups(*groups), stats.f_oneway(*groups)
    observed_line = explorer.panels[1].patches[-1].get_path().vertices
    critical_value = stats.f.ppf(0.95, len(sizes) - 1, sum(sizes) - len(sizes))
    assert observed_line[0, 0] == pytest.approx(expected.statistic)
    assert f"p = {expected.pvalue:.3f} by the F distribution" in explorer.description
    assert f"α = 0.05 is {critical_value:.2f}" in explorer.description
    assert_valid_picture(explorer)


def test_f_beyond_the_axis_gets_an_arrow():
    masses = load("penguins").dropna(subset="body_mass_g").groupby("species")["body_mass_g"]
    explorer = explore.several_groups(*[group for _, group in masses])
    assert "observed F = 343.63 →" in [text.get_text() for text in explorer.panels[1].texts]


def test_f_averages_about_one_when_the_gap_is_zero():
    explorer, f_values = explore.several_groups().set(gap=0), []
    for _ in range(40):
        explorer.press("New samples")
        values = explorer.set().panels[0].lines[0].get_xdata()
        f_values.append(stats.f_oneway(*np.split(values, 3)).statistic)
    assert np.mean(f_values) == pytest.approx(1, abs=0.45)


def test_rows_are_labelled_from_the_top():
    explorer = explore.several_groups([1, 2, 3], [7, 8, 9], names=["low", "high"])
    heights = {text.get_text(): text.get_position()[1] for text in explorer.panels[0].texts}
    first_mean, second_mean = explorer.panels[0].lines[-1].get_xydata()
    assert (first_mean[0], second_mean[0]) == (2, 8)
    assert heights["low"] > first_mean[1] > heights["high"] > second_mean[1]


@pytest.mark.parametrize("names", ["ab", ["a"], ["a", "b", "c"]])
def test_names_must_match_the_groups(names):
    with pytest.raises(ValueError, match="names should have one label for each of the 2 groups"):
        explore.several_groups([1, 2, 3], [7, 8, 9], names=names)


def test_one_group_raises():
    with pytest.raises(ValueError, match="two or more groups"):
        explore.several_groups([1, 2, 3])
