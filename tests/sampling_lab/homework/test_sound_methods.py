"""Each sound method passes, run through the course's own functions or SciPy's."""

import re

import numpy as np
import pytest
from scipy import stats

from helpers import (
    analyze_data,
    association_test,
    bootstrap,
    confidence_interval,
    dmeans,
    mean,
    permutation_test,
    simulation_test,
    slope,
)
from sampling_lab.homework import PROBLEM
from sampling_lab.homework.count_keys import (
    build_proportion_interval_key,
    build_proportion_test_key,
    build_two_proportion_test_key,
)

METHODS = ["z", "t", "percentile", "basic", "bca", "bootstrap-t"]


def list_cases(name, label, count=4):
    problem = PROBLEM.course_tasks[name].content
    variants = [problem.generate_variant(f"method {index}") for index in range(count)]
    return [(variant.statement.get_data(), variant.parts_by_label[label]) for variant in variants]


def is_accepted(part, answer):
    return part.judge_answer(part.prompt.parse_answer(answer)).is_correct


def split_groups(data):
    label_column, value_column = data.columns
    return tuple(rows[value_column] for _, rows in data.groupby(label_column, sort=False))


def expand_count(count, size):
    return np.arange(size) < count


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("name", "label", "select_data", "estimator", "options"),
    [
        ("seedling_heights", "b", lambda data: data["height"], mean, {}),
        ("sleep_hours", "a", lambda data: data["hours"], mean, {}),
        ("blood_pressures", "a", lambda data: data["before"] - data["after"], mean, {}),
        ("wheat_yields", "b", split_groups, dmeans, {}),
        ("used_cars", "b", lambda data: (data["age"], data["price"]), slope, {"paired": True}),
    ],
)
def test_every_interval_method_passes(name, label, select_data, estimator, options, method):
    for data, part in list_cases(name, label):
        interval = confidence_interval(
            select_data(data), estimator, method=method, rng=0, **options
        )
        assert is_accepted(part, interval)


@pytest.mark.parametrize(
    ("name", "label", "column"),
    [("seedling_heights", "b", "height"), ("sleep_hours", "a", "hours")],
)
def test_wrong_percentiles_fail(name, label, column):
    for data, part in list_cases(name, label):
        means = bootstrap(data[column], mean, rng=0)
        assert is_accepted(part, np.percentile(means, [2.5, 97.5]))
        for percents in ([5, 95], [0.5, 99.5], [2.5, 95], [5, 97.5]):
            assert not is_accepted(part, np.percentile(means, percents))


def test_one_sample_tests_pass():
    for data, part in list_cases("coffee_bags", "b"):
        weights = data["weight"]
        null = min([250, 340, 500], key=lambda label: abs(label - weights.mean()))
        shifted_means = bootstrap(weights - weights.mean() + null, mean, rng=0)
        assert is_accepted(part, np.mean(shifted_means <= weights.mean()))
        assert is_accepted(part, stats.ttest_1samp(weights, null, alternative="less").pvalue)
        assert is_accepted(
            part, simulation_test(weights, null=null, alternative="less", rng=0).p_value
        )
        assert not is_accepted(part, simulation_test(weights, null=null, rng=0).p_value)


def test_two_sample_tests_pass():
    for data, part in list_cases("word_recall", "a"):
        groups = split_groups(data)
        for estimators in ([], [dmeans]):
            result = permutation_test(groups, *estimators, alternative="greater", rng=0)
            assert is_accepted(part, result.p_value)
        for equal_var in (True, False):
            result = stats.ttest_ind(*groups, equal_var=equal_var, alternative="greater")
            assert is_accepted(part, result.pvalue)


def test_association_tests_pass():
    for data, part in list_cases("screen_time", "b"):
        columns = data["screen"], data["sleep"]
        for estimators in ([], [slope]):
            result = association_test(columns, *estimators, alternative="less", rng=0)
            assert is_accepted(part, result.p_value)
        assert is_accepted(part, stats.pearsonr(*columns, alternative="less").pvalue)


def test_several_group_tests_pass():
    for data, part in list_cases("bread_flours", "b"):
        groups = split_groups(data)
        assert is_accepted(part, permutation_test(groups, rng=0).p_value)
        for equal_var in (True, False):
            assert is_accepted(part, stats.f_oneway(*groups, equal_var=equal_var).pvalue)


@pytest.mark.parametrize("method", [*METHODS, "wilson"])
def test_proportion_intervals_pass(method):
    interval = confidence_interval(expand_count(430, 800), method=method, rng=0)
    bounds = build_proportion_interval_key(430, 800, 0.95).compute_bounds(decimals=3)
    assert bounds.contains([interval.low, interval.high])


def test_proportion_tests_pass():
    bounds = build_proportion_test_key(162, 700, 0.2, "greater").compute_bounds(decimals=3)
    assert bounds.contains(stats.binomtest(162, 700, 0.2, alternative="greater").pvalue)
    assert bounds.contains(stats.norm(0.2, np.sqrt(0.16 / 700)).sf(162 / 700))
    key = build_two_proportion_test_key((230, 200), (500, 500), "greater")
    exact = stats.fisher_exact([[230, 270], [200, 300]], alternative="greater").pvalue
    assert key.compute_bounds(decimals=3, tolerance_factor=0).contains(exact)


@pytest.mark.parametrize(
    ("name", "label", "attribute", "columns", "options"),
    [
        ("wheat_yields", "b", "interval", ["harvest", "variety"], {"order": ("new", "old")}),
        ("blood_pressures", "a", "interval", [("before", "after")], {"paired": True}),
        ("sibling_tally", "b", "interval", ["siblings"], {"count": "students", "level": 0.9}),
        ("used_cars", "b", "interval", ["price", "age"], {}),
        ("screen_time", "b", "p_value", ["sleep", "screen"], {"alternative": "less"}),
        ("plant_growth", "b", "p_value", ["growth", "light"], {}),
        ("class_scores", "b", "standard_error", ["score"], {"cluster": "class"}),
    ],
)
def test_default_analysis_passes(name, label, attribute, columns, options):
    for data, part in list_cases(name, label):
        assert is_accepted(part, getattr(analyze_data(data, *columns, rng=0, **options), attribute))


def test_sample_size_accepts_each_textbook_critical_value():
    critical_values = {"90": [1.64, 1.645, 1.65], "95": [1.96, 2], "99": [2.575, 2.576, 2.58]}
    for _, part in list_cases("survey_size", "a", count=12):
        margin, level = re.findall(r"\d[\d.]*", part.prompt.ask)
        for z in critical_values[level]:
            assert is_accepted(part, np.ceil((50 * z / float(margin)) ** 2))
