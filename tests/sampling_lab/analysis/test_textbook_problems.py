"""Twenty problems of the kinds in an introductory textbook. The data is invented.

Each is solved in one or two lines, and compared with the hand calculation.
"""

from math import exp, log, sqrt

import pandas as pd
from pytest import approx

from helpers import SummaryStatistics, analyze_data, find_sample_size

RUNNERS = pd.DataFrame({"before": [62, 58, 71, 66, 60, 69], "after": [60, 57, 66, 65, 56, 68]})
STUDY = pd.DataFrame({"hours": [1, 2, 3, 4, 5], "mark": [52, 60, 57, 71, 75]})


def assert_interval(analysis, center, margin):
    assert tuple(analysis.interval) == approx((center - margin, center + margin), rel=1e-3)


def test_mean_from_summary_statistics():
    answer = analyze_data(SummaryStatistics(n=25, mean=48.2, sd=6))
    assert_interval(answer, 48.2, 2.064 * 6 / 5)


def test_mean_with_known_sigma():
    answer = analyze_data(
        SummaryStatistics(36, 103, 15), null=100, alternative="greater", method="z"
    )
    assert answer.p_value == approx(0.1151, abs=1e-4)  # z = 1.2


def test_underfilled_bottles():
    answer = analyze_data([497, 499, 501, 495, 498], null=500, alternative="less")
    assert answer.textbook[:3] == ("t", approx(-2), 4)
    assert answer.p_value == approx(0.058, abs=1e-3)


def test_median_waiting_time():
    answer = analyze_data([2, 3, 5, 6, 8, 9, 12, 15, 21, 40], statistic="median", null=20)
    assert (tuple(answer.interval), answer.p_value) == ((3, 21), approx(2 * 56 / 1024))


def test_machine_variability():
    answer = analyze_data(
        SummaryStatistics(16, 50, 0.3), statistic="SD", null=0.2, alternative="greater"
    )
    assert answer.textbook[:3] == ("χ²", approx(15 * 0.09 / 0.04), 15)


def test_poll_interval():
    answer = analyze_data({"for": 540, "against": 460}, success="for", method="z", level=0.99)
    assert_interval(answer, 0.54, 2.576 * sqrt(0.54 * 0.46 / 1000))


def test_guessing_better_than_chance():
    answer = analyze_data(
        {"right": 9, "wrong": 1}, success="right", null=0.5, alternative="greater"
    )
    assert answer.p_value == approx(11 / 1024)


def test_poll_size():
    assert find_sample_size(0.03) == 1068


def test_sample_size_for_a_mean():
    assert find_sample_size(5, sd=20, level=0.9) == 44


def test_two_teaching_methods():
    answer = analyze_data({"new": SummaryStatistics(16, 78, 8), "old": SummaryStatistics(9, 70, 9)})
    assert answer.textbook.value == approx(8 / sqrt(64 / 16 + 81 / 9))


def test_two_groups_with_pooled_variance():
    answer = analyze_data(([5, 7, 9], [2, 4, 6]), method="pooled-t")
    assert_interval(answer, 3, 2.776 * 2 * sqrt(2 / 3))


def test_times_before_and_after_training():
    answer = analyze_data(RUNNERS, ("before", "after"), paired=True)
    assert_interval(answer, 14 / 6, 2.5706 * sqrt(46 / 15) / sqrt(6))


def test_two_cure_rates():
    answer = analyze_data({"drug": {"yes": 45, "no": 55}, "placebo": {"yes": 30, "no": 70}})
    assert answer.textbook.value == approx(0.15 / sqrt(0.375 * 0.625 * 2 / 100))
    assert answer.p_value == approx(0.0285, abs=1e-3)


def test_case_control_odds_ratio():
    answer = analyze_data([[30, 20], [15, 35]], statistic="odds ratio", method="z")
    margin = 1.96 * sqrt(1 / 30 + 1 / 20 + 1 / 15 + 1 / 35)
    assert tuple(answer.interval) == approx(
        (exp(log(3.5) - margin), exp(log(3.5) + margin)), rel=1e-3
    )


def test_opinions_before_and_after_a_debate():
    votes = pd.DataFrame({"after": list("yynn"), "before": list("ynyn"), "n": [40, 18, 7, 35]})
    answer = analyze_data(votes, ("after", "before"), paired=True, count="n")
    assert (answer.estimate, answer.textbook.value) == approx((0.11, 11 / 5))


def test_fair_die():
    answer = analyze_data(
        {1: 8, 2: 12, 3: 9, 4: 14, 5: 7, 6: 10}, statistic="goodness of fit", rng=1
    )
    assert answer.textbook[:3] == ("χ²", approx(3.4), 5)
    assert answer.p_value == approx(0.65, abs=0.03)


def test_transport_by_district():
    answer = analyze_data([[20, 30, 10], [30, 20, 10]], method="chi-square")
    assert (answer.textbook.value, answer.p_value) == approx((4, exp(-2)))
    assert answer.expected.to_numpy().tolist() == [[25, 25, 10], [25, 25, 10]]


def test_three_fertilisers():
    answer = analyze_data(
        {"A": [4, 5, 6], "B": [6, 7, 8], "C": [8, 9, 10]}, paired=False, method="anova"
    )
    assert answer.textbook[:3] == ("F", approx(12), (2, 6))
    assert answer.table.query("p_value < 0.05").index.tolist() == ["A − C"]


def test_hours_of_study_and_marks():
    answer = analyze_data(STUDY, "mark", "hours", statistic="correlation")
    assert answer.estimate == approx(57 / sqrt(10 * 374))


def test_predicted_mark():
    answer = analyze_data(STUDY, "mark", "hours").predict({"hours": 3})
    margin = 3.1824 * sqrt((374 - 57**2 / 10) / 3 * (1 + 1 / 5))
    assert answer.iloc[0].tolist() == approx([63, 63 - margin, 63 + margin], rel=1e-4)
