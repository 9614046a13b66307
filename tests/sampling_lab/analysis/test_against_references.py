"""Each method against SciPy, statsmodels, a published value or its own definition."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats
from statsmodels.stats import contingency_tables, proportion

from helpers import (
    SummaryStatistics,
    analyze_data,
    confidence_interval,
    estimators,
    find_sample_size,
)
from sampling_lab.analysis.methods.studentized_range import build_range_pivot

ASPIRIN = {"placebo": {"attack": 189, "none": 10_845}, "aspirin": {"attack": 104, "none": 10_933}}
ALTERNATIVES = ["two-sided", "greater", "less"]


def split_groups(table, response, explanatory):
    return [group.to_numpy() for _, group in table.groupby(explanatory)[response]]


def build_counts(first, first_size, second, second_size):
    return {
        "a": {"yes": first, "no": first_size - first},
        "b": {"yes": second, "no": second_size - second},
    }


def assert_matches(analysis, result):
    assert analysis.p_value == approx(result.pvalue, rel=1e-7)
    assert tuple(analysis.interval) == approx(tuple(result.confidence_interval(0.9)))


@pytest.mark.parametrize("alternative", ALTERNATIVES)
def test_t_methods_match_scipy(trial, alternative):
    options = {"alternative": alternative}
    groups = split_groups(trial, "after", "arm")

    def analyze(*columns, **others):
        return analyze_data(trial, *columns, level=0.9, **options, **others)

    assert_matches(
        analyze("after", null=50, method="t"), stats.ttest_1samp(trial["after"], 50, **options)
    )
    welch = stats.ttest_ind(*groups, equal_var=False, **options)
    analysis = analyze("after", "arm")
    assert_matches(analysis, welch)
    assert analysis.textbook[:4] == (
        "t",
        approx(welch.statistic),
        approx(welch.df),
        approx(welch.pvalue),
    )
    assert_matches(analyze("after", "arm", method="pooled-t"), stats.ttest_ind(*groups, **options))
    paired = stats.ttest_rel(trial["after"], trial["before"], **options)
    assert_matches(analyze(("after", "before"), paired=True), paired)


@pytest.mark.parametrize("alternative", ALTERNATIVES)
@pytest.mark.parametrize(
    ("name", "probability"), [("median", 0.5), ("0.8 quantile", 0.8), ("25th percentile", 0.25)]
)
def test_quantiles_match_scipy(trial, name, probability, alternative):
    sample = trial["after"].round()
    analysis = analyze_data(sample, statistic=name, null=52, level=0.9, alternative=alternative)
    assert analysis.estimate == approx(np.quantile(sample, probability))
    assert_matches(
        analysis, stats.quantile_test(sample, q=52, p=probability, alternative=alternative)
    )


def test_median_standard_error_matches_the_bootstrap(trial):
    analysis = analyze_data(trial, "after", statistic="median", rng=1)
    assert analysis.standard_error == approx(analysis.simulated.std(), rel=0.1)


@pytest.mark.parametrize("successes", [0, 7, 20])
@pytest.mark.parametrize("alternative", ALTERNATIVES)
def test_exact_proportion_matches_scipy(successes, alternative):
    analysis = analyze_data(
        {"yes": successes, "no": 20 - successes}, null=0.5, alternative=alternative
    )
    expected = stats.binomtest(successes, 20, alternative=alternative)
    assert analysis.p_value == approx(expected.pvalue)
    assert tuple(analysis.interval) == approx(tuple(expected.proportion_ci()))


def test_wilson_interval_inverts_the_textbook_z_test():
    analysis = analyze_data({"yes": 12, "no": 8}, null=0.4, method="wilson")
    z, p_value = proportion.proportions_ztest(12, 20, 0.4, prop_var=0.4)
    assert (analysis.textbook.value, analysis.p_value) == approx((z, p_value))
    assert tuple(analysis.interval) == approx(
        proportion.proportion_confint(12, 20, method="wilson")
    )
    assert tuple(analyze_data({"yes": 12, "no": 8}, method="z").interval) == approx(
        (0.385, 0.815), abs=5e-4
    )


@pytest.mark.parametrize(
    ("statistic", "method", "compare", "reference"),
    [
        ("difference in proportions", "newcombe", "diff", "newcomb"),
        ("difference in proportions", "z", "diff", "wald"),
        ("relative risk", "z", "ratio", "log"),
        ("odds ratio", "z", "odds-ratio", "logit"),
        ("odds ratio", "score", "odds-ratio", "score"),
    ],
)
def test_two_proportions_match_statsmodels(statistic, method, compare, reference):
    analysis = analyze_data(build_counts(19, 50, 8, 40), statistic=statistic, method=method)
    expected = proportion.confint_proportions_2indep(
        19, 50, 8, 40, method=reference, compare=compare
    )
    assert tuple(analysis.interval) == approx(expected, rel=1e-5)
    assert analysis.textbook.value == approx(proportion.proportions_ztest([19, 8], [50, 40])[0])


@pytest.mark.parametrize("counts", [(19, 50, 8, 40), (0, 12, 5, 30), (15, 15, 1, 200)])
@pytest.mark.parametrize(
    ("statistic", "null"), [("difference in proportions", -0.1), ("relative risk", 1.5)]
)
def test_score_test_uses_the_constrained_maximum_likelihood(counts, statistic, null):
    first, first_size, second, second_size = counts
    p2 = np.linspace(0, 1, 600_001)
    p1, weight = (p2 + null, 1) if null < 0 else (p2 * null, null)
    p1, p2 = p1[(p1 >= -1e-12) & (p1 <= 1)].clip(0), p2[(p1 >= -1e-12) & (p1 <= 1)]
    best = (
        stats.binom.logpmf(first, first_size, p1) + stats.binom.logpmf(second, second_size, p2)
    ).argmax()
    variance = (
        p1[best] * (1 - p1[best]) / first_size + weight**2 * p2[best] * (1 - p2[best]) / second_size
    )
    difference = first / first_size - weight * second / second_size - min(null, 0)
    z = difference / np.sqrt(variance / (1 - 1 / (first_size + second_size)))
    analysis = analyze_data(build_counts(*counts), statistic=statistic, null=null)
    assert stats.norm.isf(analysis.p_value / 2) == approx(abs(z), rel=1e-4)


def test_exact_odds_ratio_matches_scipy():
    table = [[9, 41], [2, 48]]
    analysis = analyze_data(table, statistic="odds ratio", method="exact", alternative="greater")
    assert analysis.p_value == approx(stats.fisher_exact(table, "greater").pvalue)
    expected = stats.contingency.odds_ratio(table).confidence_interval()
    assert tuple(analysis.revise(alternative="two-sided").interval) == approx(tuple(expected))


def test_aspirin_relative_risk():
    analysis = analyze_data(ASPIRIN, success="attack", statistic="relative risk")
    assert [round(value, 2) for value in (analysis.estimate, *analysis.interval)] == [
        1.82,
        1.43,
        2.31,
    ]


def test_paired_proportions_match_mcnemar():
    table = pd.DataFrame({"after": [1, 1, 0, 0], "before": [1, 0, 1, 0], "n": [794, 150, 86, 570]})
    analysis = analyze_data(table, ("after", "before"), paired=True, success=1, count="n")
    expected = contingency_tables.mcnemar([[794, 150], [86, 570]], exact=False, correction=False)
    assert analysis.p_value == approx(expected.pvalue)
    assert analysis.textbook.value**2 == approx(expected.statistic)
    # In a large sample, the score interval is near the estimate ± 1.96 standard errors.
    assert tuple(analysis.interval) == approx((0.0213, 0.0588), abs=2e-4)


def test_sd_by_chi_square():
    analysis = analyze_data(SummaryStatistics(20, 0, 3), statistic="SD", null=2)
    assert tuple(analysis.interval) == approx(
        tuple(np.sqrt(171 / stats.chi2.ppf([0.975, 0.025], 19)))
    )
    assert analysis.p_value == analysis.textbook.p_value == approx(2 * stats.chi2.sf(171 / 4, 19))


def test_ratio_of_means_uses_the_delta_method(trial):
    first, second = split_groups(trial, "after", "arm")
    analysis = analyze_data(trial, "after", "arm", statistic="ratio of means")
    scaled = stats.ttest_ind(first / first.mean(), second / second.mean(), equal_var=False)
    expected = first.mean() / second.mean() * np.exp(scaled.confidence_interval())
    assert tuple(analysis.interval) == approx(tuple(expected))


@pytest.mark.parametrize(("method", "equal_var"), [("welch", False), ("anova", True)])
def test_several_groups_match_scipy(trial, method, equal_var):
    groups = split_groups(trial, "after", "diet")
    analysis = analyze_data(trial, "after", "diet", method=method)
    assert analysis.p_value == approx(stats.f_oneway(*groups, equal_var=equal_var).pvalue)
    assert analysis.textbook[:3] == ("F", approx(stats.f_oneway(*groups).statistic), (2, 45))
    expected = stats.tukey_hsd(*groups, equal_var=equal_var).pvalue[np.triu_indices(3, 1)]
    assert analysis.table["p_value"].to_numpy() == approx(expected, rel=1e-4)


@pytest.mark.parametrize(("group_count", "degrees"), [(2, 1), (3, 4.5), (10, 30), (50, 2_000)])
def test_studentized_range_matches_scipy(group_count, degrees):
    _, high = build_range_pivot(0, 1, degrees, group_count).compute_interval(
        0.99, "two-sided", (0, np.inf)
    )
    assert stats.studentized_range.sf(high * 2**0.5, group_count, degrees) == approx(0.01, rel=1e-3)


def test_chi_square_tests_match_scipy(trial):
    expected = stats.chi2_contingency(pd.crosstab(trial["diet"], trial["cured"]))
    analysis = analyze_data(trial, "cured", "diet", method="chi-square")
    assert analysis.textbook[:3] == ("χ²", approx(expected.statistic), 2)
    assert analysis.p_value == approx(expected.pvalue)
    assert analysis.expected.to_numpy() == approx(expected.expected_freq)
    assert analyze_data(trial, "cured", "diet", rng=1).p_value == approx(expected.pvalue, abs=0.08)

    null = {"c": 0.5, "unseen": 0.1, "a": 0.4}
    analysis = analyze_data({"a": 14, "c": 6}, null=null, method="chi-square")
    assert analysis.p_value == approx(stats.chisquare([6, 0, 14], [10, 2, 8]).pvalue)
    assert analysis.groups.iloc[0].to_dict() == {"c": 6, "unseen": 0, "a": 14}


def test_pairs_of_proportions_have_the_bonferroni_correction(trial):
    row = analyze_data(trial, "cured", "diet", rng=1).table.loc["fish − vegan"]
    single = analyze_data(trial, "cured", "diet", order=("fish", "vegan"), level=1 - 0.05 / 3)
    assert (row["low"], row["high"]) == approx(tuple(single.interval))
    assert row["p_value"] == approx(min(1, 3 * single.p_value))


@pytest.mark.parametrize("power", [0, 2])
def test_correlation_matches_scipy_and_the_plain_jackknife(trial, power):
    trial = trial.assign(after=(trial["after"] - 50) * (trial["dose"] - 5) ** power)
    x, y = trial["dose"].to_numpy(), trial["after"].to_numpy()
    expected = stats.pearsonr(x, y)
    analysis = analyze_data(trial, "after", "dose", statistic="correlation", method="fisher-z")
    assert tuple(analysis.interval) == approx(tuple(expected.confidence_interval()))
    assert analysis.textbook.p_value == approx(expected.pvalue)

    changes = np.arctanh([np.corrcoef(np.delete(x, k), np.delete(y, k))[0, 1] for k in range(48)])
    changes -= np.arctanh(expected.statistic)
    error = changes.std() * 47**0.5
    limits = stats.t.interval(0.95, 46, np.arctanh(expected.statistic), error)
    analysis = analyze_data(trial, "after", "dose", statistic="correlation")
    candidates = [*np.tanh(limits), *expected.confidence_interval()]
    assert tuple(analysis.interval) == approx((min(candidates), max(candidates)))


@pytest.mark.parametrize(("method", "cov_type"), [(None, "HC3"), ("t", "nonrobust")])
def test_regression_matches_statsmodels(trial, method, cov_type):
    analysis = analyze_data(trial, "after", ["diet", "dose", "before"], method=method)
    fit = smf.ols("after ~ diet + dose + before", trial).fit(cov_type=cov_type, use_t=True)

    def compute_degrees(contrasts):
        squares = (contrasts @ np.linalg.pinv(fit.model.exog)) ** 2
        effective_counts = squares.sum(axis=1) ** 2 / (squares**2).sum(axis=1)
        return fit.df_resid if method else np.minimum(effective_counts - 1, fit.df_resid)

    degrees = compute_degrees(np.eye(5))
    limits = stats.t.interval(0.95, degrees, fit.params, fit.bse)
    p_values = 2 * stats.t.sf(abs(fit.tvalues), degrees)
    expected = np.column_stack([fit.params, fit.bse, *limits, p_values])
    assert list(analysis.table.index) == [
        "intercept",
        "diet: meat",
        "diet: vegan",
        "dose",
        "before",
    ]
    assert analysis.table.to_numpy() == approx(expected)
    assert analysis.r_squared == approx(fit.rsquared)
    frame = fit.get_prediction(trial.tail(3)).summary_frame()
    expected = frame[["mean", "obs_ci_lower", "obs_ci_upper"]].to_numpy()
    assert analysis.predict(trial.tail(3)).to_numpy() == approx(expected)
    degrees = compute_degrees(fit.model.exog[-3:])
    limits = stats.t.interval(0.95, degrees, frame["mean"], frame["mean_se"])
    expected = np.column_stack([frame["mean"], *limits])
    assert analysis.predict(trial.tail(3), "confidence").to_numpy() == approx(expected)


def test_penguin_regressions(penguins):
    def analyze(*columns):
        return analyze_data(penguins, *columns, method="t")

    assert analyze("bill_depth_mm", "bill_length_mm").estimate == approx(-0.085, abs=5e-4)
    adjusted = analyze("bill_depth_mm", ["bill_length_mm", "species"])
    assert (adjusted.estimate, adjusted.standard_error) == approx((0.1999, 0.0175), abs=5e-5)
    alone = analyze("body_mass_g", "flipper_length_mm")
    assert (alone.estimate, alone.rows_used) == approx((49.69, 342), abs=5e-3)
    adjusted = analyze("body_mass_g", ["flipper_length_mm", "species", "sex"])
    assert (adjusted.estimate, adjusted.standard_error) == approx((20.02, 2.85), abs=5e-3)
    assert (adjusted.rows_used, adjusted.rows_left_out) == (333, 11)

    adelie = analyze_data(
        penguins[penguins["species"] == "Adelie"], "body_mass_g", "flipper_length_mm", method="t"
    )
    assert adelie.predict([190], "confidence").round().to_numpy().tolist() == [[3702, 3637, 3768]]
    assert adelie.predict({"flipper_length_mm": 190}).round().to_numpy().tolist() == [
        [3702, 2896, 4508]
    ]
    pair = analyze_data(penguins, "body_mass_g", "species", method="welch").table.loc[
        "Adelie − Chinstrap"
    ]
    assert pair[["estimate", "low", "high"]].round().tolist() == [-32, -174, 109]


def test_stratified_mean_has_the_textbook_error(trial):
    strata = trial.groupby("region")["after"]
    error = np.sqrt(((strata.size() / 48) ** 2 * strata.var() / strata.size()).sum())
    analysis = analyze_data(trial, "after", strata="region")
    assert tuple(analysis.interval) == approx(
        stats.t.interval(0.95, 46, trial["after"].mean(), error)
    )


def test_equal_clusters_reduce_to_their_means(trial):
    means = trial.groupby("clinic")["after"].mean()
    analysis = analyze_data(trial, "after", cluster="clinic", null=50, level=0.9)
    assert_matches(analysis, stats.ttest_1samp(means, 50))
    assert analysis.textbook[:3] == ("t", approx(stats.ttest_1samp(means, 50).statistic), 11)


@pytest.mark.parametrize(
    "options",
    [
        {"response": "after", "statistic": "SD"},
        {"response": "after", "explanatory": "arm"},
        {"response": "cured", "explanatory": "arm", "statistic": "odds ratio"},
        {"response": "after", "explanatory": ["dose", "arm"]},
    ],
)
def test_cluster_errors_match_refitting_without_each_cluster(trial, options):
    analysis = analyze_data(trial, cluster="clinic", **options)
    estimates = [
        analyze_data(trial[trial["clinic"] != clinic], **options).estimate for clinic in range(12)
    ]
    if "statistic" in options:
        estimates = analysis.estimate * np.log(estimates)
    assert analysis.standard_error == approx(np.std(estimates) * 11**0.5)


def test_cluster_bootstrap_resamples_whole_clusters(trial):
    copies = pd.concat([trial] * 9).assign(patient=np.tile(np.arange(48), 9))
    options = {"method": "percentile", "n_resamples": 500, "rng": 1}
    analysis = analyze_data(copies, "after", cluster="patient", **options)
    assert analysis.standard_error == approx(stats.sem(trial["after"]), rel=0.1)


@pytest.mark.parametrize("method", ["bootstrap-t", "percentile", "basic", "bca"])
def test_bootstrap_methods_match_confidence_interval(trial, method):
    options = {"method": method, "n_resamples": 500, "rng": 3}
    expected = confidence_interval(trial["after"], estimators.std, **options)
    assert tuple(analyze_data(trial, "after", statistic="SD", **options).interval) == approx(
        tuple(expected)
    )


def test_large_sample_function_gets_a_bootstrap_error():
    sample = np.random.default_rng(1).normal(size=2_500)
    analysis = analyze_data(sample, statistic=lambda values: values.mean(), rng=1)
    assert analysis.method == "bootstrap-se"
    assert analysis.standard_error == approx(stats.sem(sample), rel=0.15)


def test_find_sample_size():
    assert find_sample_size(0.04) == find_sample_size(0.04, proportion=0.5) == 601
    assert find_sample_size(0.03, proportion=0.2, level=0.9) == 481
    assert find_sample_size(2, sd=15, level=0.99) == 374
