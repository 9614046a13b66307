"""The exact coverage of intervals for a proportion."""

import numpy as np
import pytest
from scipy import stats

from helpers import explore
from sampling_lab.explorers.proportion_coverage import COVERAGE_AXIS_MAX


def get_marked_coverage(ax):
    [height] = ax.lines[0].get_ydata()
    return height * COVERAGE_AXIS_MAX / 100


@pytest.mark.parametrize(
    ("n", "truth", "bca", "wilson"), [(30, 0.05, 0.77, 0.939), (50, 0.02, 0.63, 0.922)]
)
def test_coverage_for_rare_events(n, truth, bca, wilson):
    explorer = explore.proportion_coverage().set(n=n, truth=truth)
    assert get_marked_coverage(explorer.panels[0]) == pytest.approx(bca, abs=0.005)
    assert get_marked_coverage(explorer.panels[1]) == pytest.approx(wilson, abs=0.0005)
    assert f"no interval for {(1 - truth) ** n:.1%} of samples" in explorer.description


def test_wilson_curve_matches_scipy():
    explorer = explore.proportion_coverage().set(n=15)
    truths, percentages = explorer.panels[1].patches[0].get_path().vertices.T
    expected = np.zeros(len(truths))
    for count in range(16):
        low, high = stats.binomtest(count, 15).proportion_ci(method="wilson")
        expected += stats.binom.pmf(count, 15, truths) * ((low <= truths) & (truths <= high))
    assert percentages == pytest.approx(100 * expected)
