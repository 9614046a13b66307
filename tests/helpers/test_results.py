"""A result displays what was done, and is still a tuple."""

import pickle

import numpy as np
import pytest
from IPython.lib.pretty import pretty
from scipy import stats

from helpers import (
    Interval,
    association_test,
    confidence_interval,
    dmeans,
    permutation_test,
    plots,
    simulation_test,
)

X, Y = np.random.default_rng(0).normal(size=(2, 30))
RESULTS = {
    "studentized": (
        lambda: permutation_test((X, Y[:12]), rng=0),
        ["2 independent groups, n = 30, 12", "means are equal", "absolute value", "Welch"],
    ),
    "named": (
        lambda: permutation_test((X, Y), dmeans, alternative="less", rng=0),
        ["difference of means", "one population", "lower", "10,000 shuffles"],
    ),
    "paired": (
        lambda: permutation_test((X[:5], Y[:5]), paired=True),
        ["paired samples, n = 5", "exact, from all 32 swaps"],
    ),
    "value": (lambda: simulation_test(X + 9, null=0, rng=0), ["mean is 0", "p ≤ 0.0002"]),
    "tiny": (lambda: simulation_test([3, 5], null=0, rng=0), ["normal", "df = 1"]),
    "model": (
        lambda: simulation_test(X, null=stats.norm(), rng=0),
        ["one sample, n = 30", "model"],
    ),
    "binary": (lambda: simulation_test([1] * 5, null=1), ["probability of a 1 is 1", "p = 1"]),
    "association": (lambda: association_test((X, Y), rng=0), ["correlation", "HC3"]),
}


@pytest.mark.parametrize(("run_test", "phrases"), RESULTS.values(), ids=RESULTS)
def test_a_test_displays_a_summary_and_plots_its_observed_value(run_test, phrases):
    result = run_test()
    observed, p_value, null = result
    assert (observed, p_value) == (result.observed, result.p_value)
    assert null is result.null
    assert [phrase for phrase in phrases if phrase not in pretty(result)] == []
    assert len(repr(result).splitlines()) == 6
    _, ax = plots.figure()
    result.plot(ax)
    assert ax.get_xlim()[0] <= observed <= ax.get_xlim()[1]
    assert [text.get_text() for text in ax.texts if "observed" in text.get_text()]


def test_plot_shows_a_figure_with_a_description(capsys):
    permutation_test((X, Y + 5), rng=0).plot()
    assert "p ≤ 0.0001" in capsys.readouterr().out


def test_an_interval_displays_a_summary():
    interval = confidence_interval([48, 49, 51, 52], method="t", level=0.9)
    assert pretty(interval).splitlines() == [
        "Interval: 47.85 to 52.15",
        "  design:    one sample, n = 4",
        "  statistic: mean = 50",
        "  level:     90%, two-sided",
        "  method:    t",
    ]
    assert repr(pickle.loads(pickle.dumps(interval))) == repr(interval)


def test_close_limits_are_shown_with_enough_digits():
    assert repr(Interval(1000.0123, 1000.0456)) == "Interval: 1000.0123 to 1000.0456"
