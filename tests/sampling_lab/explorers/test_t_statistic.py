"""The proportions that the t statistic explorer reports."""

import numpy as np
import pytest
from scipy import stats

from helpers import explore
from sampling_lab.explorers.shared.populations import get_population


@pytest.mark.parametrize(("population", "n"), [("kombucha", 3), ("flight delays", 30)])
def test_reported_proportions_match_scipy_t_statistics(population, n):
    source = get_population(population)
    t_values = stats.ttest_1samp(source.get_samples(n), source.source.mean(), axis=1).statistic
    z_critical, t_critical = stats.norm.ppf(0.975), stats.t.ppf(0.975, n - 1)
    description = explore.t_statistic(population).set(n=n).description
    for critical_value in (z_critical, t_critical):
        coverage = np.mean(np.abs(t_values) <= critical_value)
        assert f"±{critical_value:.2f} contains {coverage:.1%}" in description
    below, above = np.mean(t_values < -t_critical), np.mean(t_values > t_critical)
    assert f"{below:.1%} below and {above:.1%} above" in description
