"""The error rates that the two-errors explorer reports and simulates."""

import numpy as np
import pytest
from scipy import stats

from helpers import explore, load
from tests.course import MARKS
from tests.pictures import assert_valid_picture

TRUE_DIFFERENCE = load("exam_marks_2019")["mark"].mean() - MARKS.mean()


def compute_power(difference, n, alpha=0.05):
    return stats.norm.cdf(stats.norm.ppf(alpha) - difference * n**0.5 / np.std(MARKS))


def count_rejections(explorer):
    lines = explorer.panels[2].lines
    return sum(len(line.get_xdata()) for line in lines if line.get_markerfacecolor() != "white")


def test_initial_difference_is_the_true_change_in_the_exam_marks():
    assert explore.two_errors().values["difference"] == pytest.approx(TRUE_DIFFERENCE, abs=0.005)


@pytest.mark.parametrize(("n", "alpha"), [(50, 0.05), (200, 0.01), (480, 0.05)])
def test_reported_power_matches_the_normal_formula(n, alpha):
    explorer = explore.two_errors().set(n=n, threshold=alpha)
    power = compute_power(explorer.values["difference"], n, alpha)
    assert f"type II error {1 - power:.1%}, power {power:.1%}" in explorer.description


@pytest.mark.parametrize("difference", [0, -9])
def test_simulated_studies_reject_at_the_rate_of_the_formula(difference):
    explorer, counts = explore.two_errors().set(difference=difference), []
    for _ in range(25):
        explorer.press("New studies")
        counts.append(count_rejections(explorer))
    assert np.mean(counts) == pytest.approx(100 * compute_power(difference, 50), abs=2.5)


@pytest.mark.parametrize(
    "population",
    [[3, 1, 4, 1, 5, 9, 2, 6], 1e9 + np.arange(300) % 7, np.arange(30) / 1e6, stats.norm(5, 2)],
)
def test_user_population_is_drawn_at_the_slider_ends(population):
    explorer = explore.two_errors(population)
    for name in ("n", "difference"):
        for value in (explorer.controls[name].min, explorer.controls[name].max):
            assert_valid_picture(explorer.set(**{name: value}), labels=False)


def test_constant_population_raises():
    with pytest.raises(ValueError, match=r"population is the same \(7\)"):
        explore.two_errors([7] * 5)
