"""Data or an estimator that is passed as something else. An error names the right call."""

import statistics

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from helpers import (
    association_test,
    bootstrap,
    chi_square,
    confidence_interval,
    coverage,
    credible_limit,
    dmeans,
    f_statistic,
    from_counts,
    load,
    mean,
    median,
    permutation_test,
    power,
    simulation_test,
    slope,
    std,
)

PENGUINS = load("penguins").dropna().reset_index(drop=True)
MASS, FLIPPER, IS_MALE = (
    PENGUINS["body_mass_g"],
    PENGUINS["flipper_length_mm"],
    PENGUINS["sex"] == "male",
)
X = np.random.default_rng(0).normal(50, 10, size=20)
QUICK_OPTIONS = {"n_samples": 60, "rng": 0}


@pytest.mark.parametrize(
    ("test", "options"),
    [
        (association_test, {}),
        (permutation_test, {"paired": True}),
        (lambda data: stats.ttest_rel(*data), {}),
    ],
)
def test_power_never_unpairs_two_columns(test, options):
    pairs = pd.DataFrame({"before": MASS, "after": MASS + FLIPPER})
    with pytest.raises(ValueError, match="table of two columns"):
        power(test, (pairs["before"], pairs["after"]), 10, **QUICK_OPTIONS, **options)
    assert power(test, pairs, 10, **QUICK_OPTIONS, **options) == 1


def test_power_reaches_a_small_alpha():
    populations = stats.norm(5, 1), stats.norm(0, 1)
    assert power(permutation_test, populations, 30, alpha=0.001, n_samples=5, rng=0) == 1


def test_power_says_why_no_sample_could_be_tested():
    with pytest.raises(ValueError, match="gave nan"):
        power(permutation_test, (X, X + 1), 10, estimator=lambda a, b: np.nan, **QUICK_OPTIONS)


def test_power_passes_a_series_to_a_custom_estimator():
    options = {"null": 0, "estimator": lambda s: s.median(), "n_resamples": 99, "n_samples": 3}
    assert power(simulation_test, MASS, 10, rng=0, **options) == 1


@pytest.mark.parametrize(
    "estimator",
    [
        lambda s: np.corrcoef(s, FLIPPER)[0, 1],
        lambda s: s[IS_MALE].mean() - s[~IS_MALE].mean(),
        lambda s: s.groupby(PENGUINS["sex"]).mean().diff().iloc[1],
        lambda s: s[:100].mean() / s[100:].mean(),
        lambda s: np.average(s, weights=FLIPPER),
        lambda s: slope(s.index, s),
        lambda s: np.mean(s - FLIPPER),
        lambda s: s.sub(FLIPPER).sum(),
        lambda s: np.mean(s - FLIPPER.to_numpy()),
    ],
)
def test_an_estimator_that_uses_an_outside_column_is_refused(estimator):
    with pytest.raises(ValueError, match=r"order of the values.*paired=True"):
        confidence_interval(MASS, estimator, method="percentile")


@pytest.mark.parametrize(
    "estimator",
    [
        lambda s: s[0],
        lambda s: statistics.mode(s.round()),
        lambda s: np.median([part.mean() for part in np.array_split(s, 4)]),
        lambda s: np.random.default_rng().choice(s, 5).std(),
        lambda s: sum(value**2 for value in s),
        lambda s: std(bootstrap(s, mean, n_resamples=2_000, rng=1)),
    ],
)
def test_a_self_contained_estimator_is_accepted(estimator):
    assert bootstrap(X, estimator, n_resamples=20, rng=0).std() > 0


def test_a_test_of_runs_may_depend_on_the_order():
    changes = simulation_test([0, 1] * 10, lambda s: np.abs(np.diff(s)).sum(), null=0.5, rng=0)
    assert changes.observed == 19
    assert changes.p_value < 0.001


def test_row_labels_are_not_values():
    with pytest.raises(TypeError, match="rows' labels"):
        permutation_test(tuple(MASS.groupby(PENGUINS["sex"]).groups.values()))


def test_a_named_estimator_is_used_with_a_dict():
    rolls, die = [1, 2, 1, 2, 3, 1, 2, 3, 1, 2, 4, 2], dict.fromkeys(range(1, 7), 1 / 6)
    assert simulation_test(rolls, null=die).observed == approx(11)
    low = simulation_test(rolls, mean, null=die, alternative="less", rng=0)
    sums = np.polynomial.Polynomial([0, *die.values()]) ** 12
    assert (low.observed, low.p_value) == approx((2, sums.coef[:25].sum()), abs=0.001)
    highest = simulation_test(rolls, max, null=die, alternative="less", rng=0)
    assert highest.p_value == approx((4 / 6) ** 12, abs=0.003)


@pytest.mark.parametrize("estimator", [lambda s: np.mean(s == 0), std, median])
def test_the_null_for_binary_data_is_a_probability(estimator):
    answers = from_counts({1: 80, 0: 20})
    with pytest.raises(ValueError, match="probability of a 1"):
        simulation_test(answers, estimator, null=0.2)
    assert simulation_test(answers, estimator, null={1: 0.8, 0: 0.2}, rng=0).p_value > 0.8


def test_an_estimator_that_ignores_its_arguments_is_refused():
    with pytest.raises(ValueError, match="own arguments"):
        permutation_test((X, X + 30), lambda a, b: X.mean() - (X + 30).mean())
    with pytest.raises(ValueError, match="own arguments"):
        simulation_test(X, lambda s: X.mean(), null=stats.norm(0, 1))
    tied = [3] * 20 + [4], [3] * 20 + [2]
    for gap in (np.divide, np.subtract):
        test = permutation_test(tied, lambda a, b, gap=gap: gap(np.median(a), np.median(b)), rng=0)
        assert test.p_value == 1


def test_ordered_categories_keep_their_order():
    scale = pd.CategoricalDtype(["lo", "mid", "hi"], ordered=True)
    answers = pd.Series(["lo", "lo", "mid", "mid", "hi"] * 8, dtype=scale)
    shares = bootstrap(answers, lambda s: (s >= "mid").mean(), n_resamples=300, rng=0)
    assert shares.mean() == approx(0.6, abs=0.02)


def test_labelled_probabilities_go_with_their_own_hypotheses():
    assert credible_limit([1, 2, 3], pd.Series({3: 0.5, 2: 0.3, 1: 0.2})) == approx(2.95)


def test_newcombes_interval_for_two_proportions():
    groups = from_counts({1: 56, 0: 14}), from_counts({1: 48, 0: 32})
    interval = confidence_interval(groups, dmeans, method="newcombe")
    assert interval == approx((0.0524, 0.3339), abs=5e-5)
    with pytest.raises(ValueError, match="Newcombe"):
        confidence_interval((X, X), dmeans, method="newcombe")


def test_a_sparse_table_of_ratings_is_a_table():
    ratings = pd.DataFrame({"a": [1, 2, 3, 4, 5] * 20, "b": [1, 2, 3, 4, 5] * 20})
    assert power(association_test, ratings, 20, estimator=chi_square, **QUICK_OPTIONS) == 1


def test_categories_do_not_lose_a_label_that_the_sample_lacks():
    colours = pd.Series(["red"] * 12 + ["blue"] * 8, dtype=pd.CategoricalDtype(ordered=True))
    thirds = dict.fromkeys(["red", "blue", "green"], 1 / 3)
    options = {"null": thirds, "alternative": "less", "n_resamples": 200, "rng": 0}
    assert simulation_test(colours, pd.Series.nunique, **options).p_value < 0.02


POWERS = {
    "low counts": (simulation_test, stats.poisson(1), {"null": stats.poisson(3)}),
    "a far model": (simulation_test, stats.norm(2.5, 1), {"null": stats.norm(0, 1)}),
    "ratings": (permutation_test, ([1, 2, 3] * 8, stats.norm(5, 1)), {"estimator": dmeans}),
    "arrays": (simulation_test, X.tolist(), {"null": 0, "estimator": lambda s: s.mean()}),
    "equal sizes": (lambda groups: stats.f_oneway(*np.array(groups)), (X, X + 50, X + 20), {}),
}


@pytest.mark.parametrize(("test", "population", "options"), POWERS.values(), ids=POWERS)
def test_power_accepts_every_drawn_sample(test, population, options):
    assert power(test, population, 12, n_samples=200, rng=0, **options) > 0.9


def test_group_codes_are_not_a_population():
    with pytest.raises(TypeError, match="groupby"):
        power(permutation_test, (MASS, IS_MALE), 20)


def test_a_column_called_count_can_hold_measurements():
    events = pd.Series(np.repeat([0, 1, 2, 3], [109, 65, 22, 4]), name="count")
    assert simulation_test(events, null=0.6, rng=0).p_value > 0.5


@pytest.mark.parametrize(
    ("sample", "estimator", "null"),
    [
        ([1] * 55 + [0] * 45, lambda s: np.mean(s) - 0.5, 0),
        (MASS.to_numpy(), lambda s: s[IS_MALE].mean(), 4_500),
    ],
)
def test_a_null_or_an_estimator_that_means_something_else_is_refused(sample, estimator, null):
    with pytest.raises(ValueError, match=r"probability of a 1|order of the values"):
        simulation_test(sample, estimator, null=null)


LABELS = {
    "text": PENGUINS["sex"],
    "booleans": IS_MALE,
    "a list of booleans": IS_MALE.tolist(),
    "nullable booleans": IS_MALE.astype("boolean"),
    "categories": PENGUINS["year"].astype("category"),
}


@pytest.mark.parametrize("labels", LABELS.values(), ids=LABELS)
@pytest.mark.parametrize(
    "call",
    [
        f_statistic,
        dmeans,
        lambda *data: permutation_test(data),
        lambda *data: confidence_interval(data[::-1], dmeans, method="t"),
    ],
)
def test_labels_are_recognised_by_type(call, labels):
    with pytest.raises(TypeError, match="groupby"):
        call(MASS, labels)


def test_booleans_can_be_compared_with_zeros_and_ones():
    assert dmeans([True, False], [1, 1]) == -0.5


@pytest.mark.parametrize("estimator", [None, dmeans, f_statistic])
@pytest.mark.parametrize(
    "groups",
    [
        ([1, 2, 2, 1, 1, 2, 1, 2, 2, 1], [3, 9, 4, 5, 8, 6, 7, 4, 5, 6]),
        ([18, 19, 18, 18, 19, 19, 18, 19], [29, 56, 31, 44, 38, 41, 35, 50]),
    ],
    ids=["pain scores", "ages"],
)
def test_integers_are_measurements(groups, estimator):
    assert permutation_test(groups, estimator, rng=0).p_value < 0.001


def test_value_counts_are_not_measurements():
    counts = PENGUINS["sex"].value_counts()
    for null in (0.5, {"male": 0.5, "female": 0.5}):
        with pytest.raises(ValueError, match="from_counts"):
            simulation_test(counts, null=null)
    result = simulation_test(from_counts(counts) == "male", null=0.5)
    assert result.p_value == approx(stats.binomtest(counts["male"], counts.sum()).pvalue)


def test_counts_are_totals_only_if_labelled_so():
    rows = [[10, 20, 30], [15, 25, 40]]
    assert pd.crosstab(*from_counts(rows)).to_numpy().tolist() == rows
    with pytest.raises(ValueError, match=r"'All'.*totals out"):
        from_counts(pd.crosstab(PENGUINS["species"], PENGUINS["sex"], margins=True))
    with pytest.raises(ValueError, match="set_index"):
        from_counts(pd.crosstab(PENGUINS["year"], PENGUINS["sex"]).reset_index())


@pytest.mark.parametrize(
    ("sample", "null"),
    [
        (X, stats.norm(40, 0.1)),
        (X, np.linspace(39, 41, 500)),
        ([0, 1, 1, 0, 0, 1, 0, 0, 1, 0], 3),
        ([0, 1, 1, 0, 0, 1, 0, 0, 1, 0], stats.poisson(3)),
        ([0, 1, 2, 3, 4, 5], [0, 1]),
    ],
)
def test_a_sample_unlike_its_null_gets_a_small_p_value(sample, null):
    assert simulation_test(sample, null=null, rng=0).p_value < 0.05


def test_paired_false_is_obeyed():
    def compute_distance(a, b):
        return np.abs(np.sort(a) - np.sort(b)).mean()

    groups = X, X[::-1] + 20
    for call in (permutation_test, bootstrap):
        with pytest.raises(ValueError, match="paired=False"):
            call(groups, compute_distance)
    options = {"paired": False, "n_resamples": 199, "rng": 0}
    assert permutation_test(groups, compute_distance, **options).p_value == 1 / 200
    assert bootstrap(groups, compute_distance, **options).mean() == approx(20, abs=1)
    table = coverage(groups, compute_distance, 20, methods="percentile", n_samples=40, **options)
    assert table["coverage"][0] > 0.8
    assert (
        power(permutation_test, groups, 20, estimator=compute_distance, n_samples=5, **options) == 1
    )


def test_an_untestable_sample_does_not_abort_power():
    rare_counts = stats.poisson(0.3)  # one sample in twenty is all zeros
    assert 0.9 < power(simulation_test, rare_counts, 10, null=9, n_samples=100, rng=0) < 1
