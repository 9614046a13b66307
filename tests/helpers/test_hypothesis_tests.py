"""The three tests, against published figures, SciPy, full enumeration and their own promise."""

import itertools
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats

from helpers import (
    association_test,
    chi_square,
    confidence_interval,
    correlation,
    coverage,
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
from tests.course import MARKS, SAMPLE, get_batch

PENGUINS = load("penguins").dropna(subset="body_mass_g")
ADELIE = PENGUINS.query("species == 'Adelie'")
RNG = np.random.default_rng(0)
X, Y, Z = RNG.gamma(2, size=(3, 24))
SIDES = ["two-sided", "less", "greater"]
PEAS = {"round yellow": 315, "round green": 108, "wrinkled yellow": 101, "wrinkled green": 32}
MENDEL = dict(zip(PEAS, np.array([9, 3, 3, 1]) / 16, strict=True))


def make_binary_sample(yes, n):
    return from_counts({1: yes, 0: n - yes})


def split_masses(table, label):
    return tuple(mass for _, mass in table.groupby(label)["body_mass_g"])


def test_the_ministers_question_two_ways():
    options = {"alternative": "less", "n_resamples": 200_000, "rng": 0}
    assert simulation_test(SAMPLE, null=MARKS, **options).p_value == approx(0.044, abs=0.002)
    assert simulation_test(SAMPLE, null=mean(MARKS), **options).p_value == approx(0.025, abs=0.005)
    assert stats.ttest_1samp(SAMPLE, mean(MARKS)).statistic == approx(-2.012, abs=0.002)


def test_kombucha():
    assert simulation_test(get_batch(1), null=1000, rng=0).p_value == approx(0.5651, abs=0.03)
    assert simulation_test(get_batch(4), null=1000, rng=0).p_value < 0.003
    assert stats.ttest_1samp(get_batch(4), 1000).statistic == approx(-3.6711, abs=1e-4)


def test_power_to_see_the_real_drop():
    before, after = stats.norm(65.256, 26.7), stats.norm(65.256 - 3.04, 26.7)
    options = {"null": before, "alternative": "less", "n_resamples": 199, "rng": 0}
    found = power(simulation_test, after, [50, 200, 480], n_samples=1_500, **options)
    assert list(found) == approx([0.20, 0.49, 0.80], abs=0.035)


def test_power_of_a_custom_test():
    groups = stats.norm(3, 12), stats.norm(0, 12)
    assert power(lambda data: stats.ttest_ind(*data), groups, 252, rng=0) == approx(0.8, abs=0.03)


def test_published_proportions_and_counts():
    one_sided = simulation_test(make_binary_sample(3, 62), null=0.1, alternative="less")
    assert one_sided.p_value == approx(0.1210, abs=5e-5)
    assert simulation_test(
        make_binary_sample(3, 62), null=make_binary_sample(10, 100), alternative="less"
    )[1] == approx(one_sided.p_value)
    small = permutation_test(
        (make_binary_sample(14, 40), make_binary_sample(11, 50)), alternative="greater"
    )
    assert small.p_value == approx(0.1291, abs=5e-5)
    peas = simulation_test(from_counts(PEAS), null=MENDEL, n_resamples=100_000, rng=0)
    assert (peas.observed, peas.p_value) == (approx(0.4700, abs=5e-5), approx(0.925, abs=0.005))
    assert chi_square(*from_counts([[2, 23, 36], [71, 50, 37]])) == approx(40.128, abs=5e-4)


def test_aspirin():
    groups = make_binary_sample(104, 11_037), make_binary_sample(189, 11_034)
    assert permutation_test(groups).observed == approx(-0.0077, abs=5e-5)
    ratio = confidence_interval(
        groups, lambda a, b: a.mean() / b.mean(), method="percentile", n_resamples=4_000, rng=0
    )
    assert ratio == approx((0.434, 0.698), abs=0.015)


@pytest.mark.parametrize(("n", "p", "expected"), [(30, 0.05, (77, 93.9)), (50, 0.02, (63, 92.2))])
def test_the_bootstrap_fails_for_rare_events(n, p, expected):
    table = coverage(stats.bernoulli(p), mean, n, methods=["bca", "wilson"], rng=0)
    assert list(100 * table["coverage"]) == approx(expected, abs=2.5)


def test_published_slopes_and_groups():
    pairs = ADELIE["flipper_length_mm"], ADELIE["body_mass_g"]
    assert slope(*pairs) == approx(32.832, abs=5e-4)
    assert confidence_interval(pairs, slope, method="t", paired=True) == approx(
        (22.80, 42.86), abs=0.005
    )
    parts = [PENGUINS, *(part for _, part in PENGUINS.groupby("species"))]
    slopes = [slope(part["bill_length_mm"], part["bill_depth_mm"]) for part in parts]
    assert slopes == approx([-0.085, 0.179, 0.222, 0.205], abs=5e-4)
    assert f_statistic(*split_masses(PENGUINS, "species")) == approx(343.63, abs=0.005)
    islands = permutation_test(split_masses(ADELIE, "island"), f_statistic, rng=0)
    assert islands[:2] == (approx(0.032, abs=5e-4), approx(0.968, abs=0.01))


@pytest.mark.parametrize("n", [12, 40])
def test_bootstrap_t_covers_a_heteroscedastic_slope(n):
    x, noise = np.random.default_rng(0).normal(size=(2, 20_000))
    pairs = pd.DataFrame({"x": x, "y": x + np.abs(x) * noise})
    table = coverage(
        pairs, slope, n, methods=["t", "bootstrap-t"], n_samples=800, n_resamples=400, rng=0
    )
    assert table["coverage"][0] < 0.85 < 0.9 < table["coverage"][1]


def wrap_as_custom(function):
    return lambda *samples: function(*samples)


def compute_scipy_f(*groups):
    return stats.f_oneway(*groups).statistic


# Our call, and SciPy's statistic and kind of permutation.
DESIGNS = {
    "paired": (permutation_test, dmeans, {"paired": True}, 2, "samples"),
    "three groups": (permutation_test, f_statistic, {}, 3, "independent"),
    "three in blocks": (permutation_test, f_statistic, {"paired": True}, 3, "samples"),
    "correlation": (association_test, correlation, {}, 2, "pairings"),
    "slope": (association_test, slope, {}, 2, "pairings"),
}
VECTORISED = {
    dmeans: lambda a, b, axis: a.mean(axis) - b.mean(axis),
    f_statistic: lambda *groups, axis: stats.f_oneway(*groups, axis=axis).statistic,
    correlation: lambda a, b, axis: stats.pearsonr(a, b, axis=axis).statistic,
    slope: lambda a, b, axis: stats.linregress(a, b, axis=axis).slope,
}


@pytest.mark.parametrize("size", ["tiny", "sampled", "yes or no"])
@pytest.mark.parametrize("design", DESIGNS)
def test_against_scipy(design, size):
    test, estimator, options, k, kind = DESIGNS[design]
    n = {"tiny": 4 if k == 2 else 3}.get(size, 24)  # SciPy enumerates the tiny ones too
    data = tuple(v[:n] if size != "yes or no" else 1.0 * (v > 1.5) for v in (X, Y, Z)[:k])
    for side in SIDES if k == 2 else ["greater"]:
        reference = stats.permutation_test(
            data, VECTORISED[estimator], permutation_type=kind, alternative=side, rng=1
        )
        for statistic in (estimator, wrap_as_custom(estimator)):
            ours = test(data, statistic, alternative=side, n_resamples=4_000, rng=1, **options)
            assert ours.observed == approx(reference.statistic)
            assert ours.p_value == approx(reference.pvalue, abs=1e-12 if size == "tiny" else 0.05)


@pytest.mark.parametrize("side", SIDES)
def test_against_scipys_monte_carlo_test(side):
    model = stats.gamma(2.3)
    reference = stats.monte_carlo_test(
        X, lambda size: model.rvs(size, random_state=1), np.median, alternative=side
    )
    for statistic in (median, wrap_as_custom(median)):
        ours = simulation_test(X, statistic, null=model, alternative=side, rng=1)
        assert ours.p_value == approx(reference.pvalue, abs=0.03)


@pytest.mark.parametrize("side", ["less", "greater"])
def test_counts_are_exact(side):
    ours = simulation_test(make_binary_sample(4_100, 20_000), null=0.2, alternative=side).p_value
    assert ours == approx(stats.binomtest(4_100, 20_000, 0.2, side).pvalue)
    table = [[104, 10_933], [189, 10_845]]
    fisher = stats.fisher_exact(table, side).pvalue
    assert permutation_test(
        tuple(make_binary_sample(a, a + b) for a, b in table), alternative=side
    )[1] == approx(fisher)
    for estimator in (slope, correlation):
        assert association_test(from_counts(pd.DataFrame(table)), estimator, alternative=side)[
            1
        ] == approx(fisher)
    changes = from_counts(pd.DataFrame([[300, 40], [25, 200]]))
    assert permutation_test(changes, paired=True, alternative=side).p_value == approx(
        stats.binomtest(25, 65, 0.5, side).pvalue
    )


def test_labels_against_full_enumeration():
    probabilities, sample = {"a": 0.5, "b": 0.3, "c": 0.2}, list("abbccc")

    def pearson(labels):
        return sum((labels.count(k) - 6 * p) ** 2 / (6 * p) for k, p in probabilities.items())

    every = itertools.product(probabilities, repeat=6)
    exact = sum(
        np.prod([probabilities[k] for k in s])
        for s in every
        if pearson(s) >= pearson(sample) - 1e-9
    )
    assert simulation_test(sample, null=probabilities).p_value == approx(exact)
    assert simulation_test(sample, pearson, null=probabilities, rng=0).p_value == approx(
        exact, abs=0.015
    )

    x, y = list("aabbbcc"), list("uuvvwww")
    orders = set(itertools.permutations(y))
    exact = np.mean([chi_square(x, order) >= chi_square(x, y) - 1e-9 for order in orders])
    for count in (10, 10_000):  # by tables, and by every pairing
        assert association_test((x, y), chi_square, n_resamples=count).p_value == approx(exact)


def test_random_tables_against_scipy():
    table = [[20, 23, 36, 30], [31, 30, 37, 22], [25, 18, 20, 29]]
    reference = stats.chi2_contingency(table)
    ours = association_test(from_counts(table), chi_square, n_resamples=50_000, rng=0)
    assert ours[:2] == (approx(reference.statistic), approx(reference.pvalue, abs=0.006))


def test_a_test_and_an_interval_agree():
    low, high = confidence_interval(X, method="bootstrap-t", n_resamples=100_000, rng=0)
    for limit in (low, high):
        assert simulation_test(X, null=limit, n_resamples=100_000, rng=1)[1] == approx(
            0.05, abs=0.004
        )


def test_a_custom_distance_uses_its_upper_tail_and_receives_text():
    def distance(labels):
        return sum(abs(np.mean(labels == label) - p) for label, p in MENDEL.items())

    assert (
        simulation_test(from_counts(PEAS), distance, null=MENDEL, n_resamples=500, rng=0)[1] > 0.8
    )
    assert association_test((X, Y), lambda x, y: correlation(x, y) ** 2, rng=0)[1] == approx(
        stats.pearsonr(X, Y).pvalue, abs=0.05
    )
    labels = from_counts([[10, 10, 11], [10, 10, 10]])
    assert (
        association_test(labels, wrap_as_custom(chi_square), n_resamples=300, rng=0).p_value > 0.95
    )
    answers = from_counts({"yes": 14, "no": 26}), from_counts({"no": 39, "yes": 11})
    shares = permutation_test(
        answers, lambda a, b: mean(a == "yes") - mean(b == "yes"), alternative="greater", rng=0
    )
    assert shares.p_value == approx(0.1291, abs=0.012)


def test_a_distance_need_not_treat_all_groups_alike():
    def steps(a, b, c):
        return abs(mean(a) - mean(b)) + abs(mean(b) - mean(c))

    assert permutation_test((X, X + 0.001, X), steps, n_resamples=500, rng=0).p_value > 0.98


def test_probabilities_may_be_a_series():
    shares = pd.Series({1: 0.5, 2: 0.3, 3: 0.2})
    assert simulation_test(from_counts(100 * shares), null=shares).p_value == approx(1)


def test_a_custom_count_keeps_both_tails():
    few = simulation_test(make_binary_sample(2, 40), lambda x: x.sum(), null=0.3, rng=0)
    assert few.p_value < 0.005


NORMAL, SKEWED, COIN = stats.norm(5, 2), stats.expon(), stats.bernoulli(0.3)
TRUE_NULLS = {
    "a mean": (simulation_test, NORMAL, 8, {"null": 5}),
    "a skewed mean": (simulation_test, SKEWED, 30, {"null": 1}),
    "a custom mean": (simulation_test, NORMAL, 8, {"null": 5, "estimator": lambda x: x.mean()}),
    "a median": (simulation_test, NORMAL, 30, {"null": 5, "estimator": median}),
    "a model": (simulation_test, SKEWED, 10, {"null": SKEWED, "estimator": std}),
    "a proportion": (simulation_test, COIN, 40, {"null": 0.3}),
    "a die": (simulation_test, range(6), 30, {"null": dict.fromkeys(range(6), 1 / 6)}),
    "two groups": (permutation_test, (SKEWED, SKEWED), 10, {}),
    "two proportions": (permutation_test, (COIN, COIN), 40, {}),
    "pairs": (permutation_test, (SKEWED, SKEWED), 12, {"paired": True}),
    "three groups": (permutation_test, (SKEWED,) * 3, 8, {"estimator": f_statistic}),
    "a slope": (association_test, (SKEWED, SKEWED), 12, {"estimator": slope}),
    "a table": (association_test, (range(3), range(4)), 60, {"estimator": chi_square}),
}


@pytest.mark.parametrize("name", TRUE_NULLS)
def test_a_true_null_is_rejected_one_time_in_twenty(name):
    test, population, n, options = TRUE_NULLS[name]
    rate = power(test, population, n, n_samples=1_000, n_resamples=199, rng=0, **options)
    assert 0.02 < rate < 0.071  # three Monte Carlo errors above 5%


def test_a_p_value_is_never_zero():
    assert simulation_test(make_binary_sample(20_000, 20_000), null=0.01).p_value > 0
    assert simulation_test(make_binary_sample(1, 5), null=0).p_value > 0
    assert simulation_test(X, null=1e6, n_resamples=99, alternative="less").p_value == 0.01
    assert association_test((X, X), n_resamples=99, alternative="greater").p_value == 0.01


@pytest.mark.parametrize(
    "call",
    [
        lambda x: simulation_test(x, null=0.5, n_resamples=500),
        lambda x: permutation_test((x, x[::-1]), paired=True, n_resamples=500),
        lambda x: permutation_test((x, x, x), f_statistic, n_resamples=200),
        lambda x: association_test((x, x[::-1]), n_resamples=500),
    ],
)
def test_memory_does_not_grow_with_resamples(call):
    sample = np.random.default_rng(0).random(50_000)
    tracemalloc.start()
    call(sample)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # all the resamples at once would take 200 MB


def test_from_counts():
    assert list(from_counts({"yes": 1, "no": 2})) == ["yes", "no", "no"]
    assert mean(from_counts(pd.Series({1: 3, 5: 1}))) == 2
    table = pd.crosstab(PENGUINS["species"], PENGUINS["island"])
    assert (pd.crosstab(*from_counts(table)).to_numpy() == table.to_numpy()).all()


ANSWERS = ["yes", "no", "no"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: permutation_test((X, Y[1:]), paired=True), "same length"),
        (lambda: association_test((X, Y[1:])), "same length"),
        (lambda: permutation_test((X, Y, Z), dmeans), r"permutation_test\(groups, f_statistic\)"),
        (lambda: permutation_test((X, Y), slope, paired=True), "association_test"),
        (lambda: permutation_test((X, Y), wrap_as_custom(slope), paired=True), "association_test"),
        (lambda: permutation_test((ANSWERS, ANSWERS)), "== 'yes'"),
        (lambda: permutation_test((ANSWERS, [1, 2, 3]), f_statistic), "groupby"),
        (lambda: permutation_test(([1, 1], [2, 2], [3, 3]), f_statistic), "within a group"),
        (lambda: association_test((X, Y), dmeans), "paired=True"),
        (lambda: association_test((X, Y), wrap_as_custom(dmeans)), "paired=True"),
        (lambda: association_test((ANSWERS, ANSWERS), slope), r"\(x, y\), chi_square"),
        (lambda: association_test([[1, 2], [3, 4]], chi_square), "from_counts"),
        (lambda: association_test((["a"] * 3, ANSWERS), chi_square), "simulation_test"),
        (lambda: association_test((["a", None, "b"], ANSWERS), chi_square), "1 missing value"),
        (lambda: association_test(([2] * 24, Y), slope), "every x is the same"),
        (lambda: confidence_interval(([2] * 24, Y), slope, method="t", paired=True), "every x"),
        (lambda: simulation_test(ANSWERS, null={"yes": 0.5, "no": 0.6}), "add up to 1.1"),
        (lambda: simulation_test(ANSWERS, null={"yes": 0.5, "No": 0.5}), "contains 'no'"),
        (lambda: simulation_test(ANSWERS, null=0.5), "== 'yes'"),
        (lambda: simulation_test({"yes": 3, "no": 5}, null={"yes": 0.5, "no": 0.5}), "from_counts"),
        (lambda: simulation_test(make_binary_sample(3, 9) == 1, null=30), "from 0 to 1"),
        (lambda: simulation_test(X, std, null=1), "population or a model"),
        (lambda: simulation_test([5, 5, 5], null=4), "Every value is the same"),
        (lambda: simulation_test((X, Y), null=0), "permutation_test"),
        (lambda: from_counts({"yes": 0.3, "no": 0.7}), "whole numbers"),
        (lambda: from_counts({"yes": -1, "no": 5}), "negative"),
        (lambda: from_counts({"yes": 10**9}), "limit"),
        (lambda: permutation_test(from_counts([[10, 40], [20, 80]])), "text"),
        (lambda: association_test(([154, 180, 104], [132, 126, 131]), chi_square), "from_counts"),
        (lambda: simulation_test([3, 5, 4], median, null=0), "has 3 values"),
        (
            lambda: simulation_test(
                make_binary_sample(5, 50), null={1: 0.3, 0: 0.7}, alternative="less"
            ),
            "null=0.3",
        ),
        (lambda: permutation_test((X, Y > 1)), "groupby"),
        (lambda: confidence_interval((X, Y > 1), dmeans, method="t"), "groupby"),
        (
            lambda: simulation_test(
                ANSWERS, lambda s: np.mean(s == "no"), null={"yes": 0.5, "no": 0.5}
            ),
            "np.array",
        ),
        (lambda: power(permutation_test, [NORMAL, NORMAL], 10), "round brackets"),
        (lambda: from_counts([3, 59]), "with their labels"),
        (lambda: power(X, simulation_test, 10), "test comes first"),
        (lambda: power(lambda x: x.mean() + 5, X, 10), "return a p-value"),
    ],
)
def test_a_call_that_does_not_fit_names_the_right_one(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize("sample", [[3, 5], [3, 5, 4], [3, 5, 4, -2, 9, 1, 2]])
def test_a_tiny_sample_gets_students_p_value(sample):
    result = simulation_test(sample, null=0, n_resamples=200_000, rng=0)
    assert result.p_value == approx(stats.ttest_1samp(sample, 0).pvalue, rel=0.05)


@pytest.mark.parametrize("sizes", [(4, 7), (24, 10), (5, 24)])
def test_the_default_for_two_groups_is_a_shuffled_welch_t(sizes):
    def compute_t(a, b, axis):
        return np.abs(stats.ttest_ind(a, b, axis=axis, equal_var=False).statistic)

    groups = 2 * X[: sizes[0]], Y[: sizes[1]] + 1
    reference = stats.permutation_test(groups, compute_t, alternative="greater", rng=1)
    result = permutation_test(groups, rng=0)
    assert result.observed == approx(dmeans(*groups))
    assert result.p_value == approx(reference.pvalue, abs=0.02 if sum(sizes) > 11 else 1e-12)
    error = abs(result.observed) / reference.statistic
    assert np.abs(result.null).mean() == approx(
        error * reference.null_distribution.mean(), rel=0.04
    )


def test_the_default_for_several_groups_is_a_shuffled_welch_f():
    groups = 2 * X[:10], Y, Z
    reference = stats.f_oneway(*groups, equal_var=False)
    assert permutation_test(groups, rng=0).observed == approx(reference.statistic)
    assert permutation_test(([1, 1, 1], [2, 3, 4], [5, 6, 8])).p_value < 0.02


def test_the_default_for_an_association_divides_by_the_hc3_error():
    x, y = X[:5], Y[:5]
    fits = [
        sm.OLS(order, sm.add_constant(x)).fit(cov_type="HC3") for order in itertools.permutations(y)
    ]
    t = np.array([fit.tvalues[1] for fit in fits])
    result = association_test((x, y))
    assert result.observed == approx(correlation(x, y))
    assert result.null == approx(t * result.observed / t[0])
    assert result.p_value == approx(np.mean(np.abs(t) >= abs(t[0])))
    assert association_test((x, 2 * x), alternative="greater").p_value == approx(1 / 120)


def test_the_default_for_two_lists_of_text_is_chi_square():
    labels = from_counts([[30, 5], [5, 60], [30, 5]])
    assert association_test(labels).observed == approx(chi_square(*labels))


@pytest.mark.parametrize(
    ("sizes", "alternative"),
    [((10, 50), "two-sided"), ((10, 50), "greater"), ((10, 30, 30), "two-sided")],
)
def test_unequal_spreads_do_not_inflate_the_default_type_i_error(sizes, alternative):
    rng, rejections = np.random.default_rng(0), []
    options = {"alternative": alternative, "n_resamples": 199, "rng": rng}
    named = dmeans if len(sizes) == 2 else f_statistic
    for _ in range(600):
        groups = tuple(rng.normal(0, 1 if k else 3, n) for k, n in enumerate(sizes))
        rejections.append(
            [permutation_test(groups, f, **options)[1] <= 0.05 for f in (None, named)]
        )
    default_rate, named_rate = np.mean(rejections, axis=0)
    assert default_rate < 0.08 < 0.13 < named_rate
