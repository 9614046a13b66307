"""The explorers of lesson 13, against exact beta distributions."""

import numpy as np
import pytest
from scipy import stats

from helpers import explore, from_counts
from sampling_lab.explorers.bayesian_updating import PRESET_PRIORS, compute_posterior
from sampling_lab.explorers.shared.binary_data import BETA_PRIORS
from sampling_lab.widgets.input_events import InputEvent
from tests.pictures import assert_valid_picture


@pytest.mark.parametrize("prior", BETA_PRIORS)
@pytest.mark.parametrize("counts", [(0, 0), (140, 110), (3, 59), (20, 0), (0, 10_000)])
def test_grid_posterior_matches_the_beta_distribution(prior, counts):
    result = compute_posterior(PRESET_PRIORS[prior], *counts)
    expected = stats.beta(*np.add(BETA_PRIORS[prior], counts))
    assert result.mean == pytest.approx(expected.mean(), abs=1e-4)
    assert result.interval == pytest.approx(expected.interval(0.95), abs=2e-4)
    assert result.bars == pytest.approx(np.diff(expected.cdf(np.linspace(0, 1, 101))), abs=1e-4)


def test_zero_prior_stays_zero_without_underflow():
    result = compute_posterior(PRESET_PRIORS["zero above 0.5"], 10_000, 0)
    assert result.bars[49] == pytest.approx(1)
    assert not result.bars[50:].any()


def test_cases_are_used_in_the_given_order():
    explorer = explore.bayesian_updating([False, False, True, True, True, True, True])
    assert "success in 0 of 2 cases, the posterior has mean 0.250" in explorer.set(n=2).description
    assert "success in 5 of 7 cases, the posterior has mean 0.667" in explorer.set(n=7).description
    assert_valid_picture(explorer)


def test_all_zero_drawn_prior_is_reported_and_can_be_redrawn():
    explorer = explore.bayesian_updating()
    explorer.handle_input(InputEvent(explorer.panels[1], [(0, 0), (1, 0)], pressed=True))
    assert "zero everywhere" in explorer.description
    explorer.handle_input(InputEvent(explorer.panels[1], [(0, 0.5), (1, 0.5)], pressed=True))
    assert "“drawn” and heads in 4 of 5 spins, the posterior has mean 0.714" in explorer.description


@pytest.mark.parametrize(("n", "prior"), [(0, "near 0.5"), (250, "flat"), (1, "near 0.2")])
def test_preset_prior_and_posterior_are_drawn_with_equal_areas(n, prior):
    explorer = explore.bayesian_updating().set(n=n, prior=prior)
    bars, curve = (patch.get_path().vertices for patch in explorer.panels[1].patches)
    assert bars[1::4, 1].mean() == pytest.approx(curve[:, 1].mean(), rel=0.01)
    assert_valid_picture(explorer)


@pytest.mark.parametrize(("n", "prior"), [(90, "flat"), (180, "flat"), (90, "near 0.2")])
def test_comparison_and_prediction_match_exact_values(n, prior):
    explorer = explore.two_posteriors().set(n=n, prior=prior, n_new=50)
    first, second = n // 90 * np.array([[14, 26], [11, 39]]) + BETA_PRIORS[prior]
    expected = stats.beta(*first).expect(stats.beta(*second).cdf)
    note = explorer.panels[1].texts[1].get_text()
    assert float(note.partition("%")[0]) / 100 == pytest.approx(expected, abs=0.004)
    assert f"predictive SD of {stats.betabinom(50, *first).std():.1f}" in explorer.description
    assert f"plug-in SD of {stats.binom(50, 0.35).std():.1f}" in explorer.description


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ((0, 1), (0, 1), "0 of 1"),
        ((20, 0), (0, 20), "over 99.9%"),
        ((104, 10_933), (189, 10_845), "under 0.1%"),
    ],
)
def test_extreme_counts_are_drawn(first, second, expected):
    groups = [from_counts({1: successes, 0: failures}) for successes, failures in (first, second)]
    explorer = explore.two_posteriors(*groups, names=("a very long group name", "$b$"))
    assert expected in explorer.description
    assert_valid_picture(explorer)
    assert_valid_picture(explorer.set(prior="near 0.5", n=10 * sum(first + second)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: explore.bayesian_updating([140, 110]), "cases .* contains 140.*from_counts"),
        (lambda: explore.bayesian_updating([1, None]), "cases has 1 missing value"),
        (lambda: explore.bayesian_updating([1] * 10_001), "at most 10,000 values, not 10,001"),
        (lambda: explore.two_posteriors([1, 0]), "second is missing"),
        (lambda: explore.two_posteriors([1, 0], (11, 50)), "second .* contains 11"),
        (lambda: explore.two_posteriors([1], [0], names="ab"), "names should be two labels"),
    ],
)
def test_invalid_arguments_raise(call, message):
    with pytest.raises(ValueError, match=message):
        call()
