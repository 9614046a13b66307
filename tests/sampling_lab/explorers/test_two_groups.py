"""The two distributions that the two-groups explorer draws."""

import numpy as np
import pytest
from scipy import stats

from helpers import explore
from tests.course import MARKS, SAMPLE


def compute_histogram_moments(ax):
    """Return the mean and the SD of the first histogram in `ax`."""
    vertices = ax.patches[0].get_path().vertices[1:-1]
    centres, heights = (vertices[::2, 0] + vertices[1::2, 0]) / 2, vertices[::2, 1]
    mean = np.average(centres, weights=heights)
    return mean, np.average((centres - mean) ** 2, weights=heights) ** 0.5


@pytest.mark.parametrize("shift", [0, 20])
def test_only_the_bootstrap_distribution_follows_the_difference(shift):
    first, second = MARKS[:30].to_numpy(), SAMPLE[:20].to_numpy()
    _, bootstrap_panel, null_panel = explore.two_groups(first, second).set(shift=shift).panels
    bootstrap_mean, bootstrap_sd = compute_histogram_moments(bootstrap_panel)
    assert bootstrap_mean == pytest.approx(first.mean() + shift - second.mean(), abs=0.7)
    assert bootstrap_sd == pytest.approx(
        np.hypot(stats.sem(first, ddof=0), stats.sem(second, ddof=0)), rel=0.06
    )
    assert compute_histogram_moments(null_panel)[0] == pytest.approx(0, abs=0.7)


def test_the_null_distribution_is_the_plain_shuffle_for_unequal_spreads():
    generator = np.random.default_rng(0)
    first, second = generator.normal(0, 3, 10), generator.normal(0, 1, 50)
    _, null_sd = compute_histogram_moments(explore.two_groups(first, second).set().panels[2])
    pooled_sd = np.concatenate([first, second]).std(ddof=1)
    assert null_sd == pytest.approx(pooled_sd * np.sqrt(1 / 10 + 1 / 50), rel=0.06)


def test_one_missing_group_raises():
    with pytest.raises(ValueError, match="second is None"):
        explore.two_groups(SAMPLE)
