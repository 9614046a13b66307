"""The design follows from types and arguments, and each form of the same data gives one result."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from helpers import SummaryStatistics, analyze_data, estimators, find_sample_size


def get_numbers(analysis):
    return [analysis.estimate, *analysis.interval, analysis.p_value]


@pytest.fixture
def long_table(trial):
    table = trial[["after", "before"]].assign(patient=np.arange(48) + 100)
    return table.melt("patient", var_name="time", value_name="score").sample(frac=1, random_state=1)


@pytest.mark.parametrize(
    ("columns", "options", "expected"),
    [
        (["clinic"], {}, "mean"),
        (["clinic"], {"success": 3}, "proportion"),
        (["cured"], {}, "proportion"),
        (["cured"], {"statistic": np.mean}, "proportion"),
        (["diet"], {"success": "fish"}, "proportion"),
        (["diet"], {"null": {"fish": 0.2, "meat": 0.5, "vegan": 0.3}}, "goodness of fit"),
        (["after"], {"statistic": estimators.std}, "SD"),
        (["after", "arm"], {"statistic": "difference between groups"}, "difference in means"),
        (["after", "arm"], {"statistic": "Median"}, "difference in medians"),
        (["after", "diet"], {}, "several groups"),
        (["after", "diet"], {"order": ("vegan", "fish")}, "difference in means"),
        (["after", "clinic"], {}, "slope"),
        (["after", "clinic"], {"statistic": "several groups"}, "several groups"),
        (["after", "clinic"], {"order": (0, 1)}, "difference in means"),
        (["after", "diet"], {"statistic": "regression"}, "regression"),
        (["cured", "arm"], {}, "difference in proportions"),
        (["cured", "diet"], {}, "two-way table"),
        (["diet", "arm"], {}, "two-way table"),
        (["diet", "arm"], {"success": "fish"}, "difference in proportions"),
        ([("after", "before")], {"paired": True, "statistic": "median"}, "median difference"),
        ([("after", "before", "dose")], {"paired": False}, "several groups"),
    ],
)
def test_design_follows_types_and_arguments(trial, columns, options, expected):
    assert analyze_data(trial, *columns, **options, n_resamples=99).statistic == expected


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (["after"], ["t", "bootstrap-t", "t"]),
        (["after", "region"], ["t", "t", "t"]),
        (["after", "clinic"], ["t", "robust-t", "robust-t"]),
        (["after", "diet"], ["welch", "permutation", "welch"]),
        (["cured", "diet"], ["simulation", "simulation", "chi-square"]),
    ],
)
def test_default_method_follows_the_sample_size(trial, columns, expected):
    rows = [np.arange(9) * 5, np.arange(2_000) % 48, np.arange(2_001) % 48]
    tables = [trial.take(each).assign(diet=np.resize(list("abc"), len(each))) for each in rows]
    analyses = [analyze_data(table, *columns, n_resamples=99) for table in tables]
    assert [analysis.method for analysis in analyses] == expected
    assert not any(analysis.notes for analysis in analyses)


def test_forms_of_two_groups_give_one_result(trial):
    expected = approx(get_numbers(analyze_data(trial, "after", "arm")))
    groups = dict(list(trial.groupby("arm")["after"]))
    summaries = tuple(SummaryStatistics(len(x), x.mean(), x.std()) for x in groups.values())
    side_by_side = pd.DataFrame({name: x.reset_index(drop=True) for name, x in groups.items()})
    assert get_numbers(analyze_data(tuple(groups.values()))) == expected
    assert get_numbers(analyze_data(groups, paired=False)) == expected
    assert get_numbers(analyze_data(summaries)) == expected
    assert get_numbers(analyze_data(trial.to_dict("list"), "after", "arm")) == expected
    wide = analyze_data(side_by_side, ("control", "treated"), paired=False)
    assert (get_numbers(wide), wide.rows_left_out) == (expected, 0)
    for convert in (pd.DataFrame.convert_dtypes, lambda table: table.astype(object)[::-1]):
        assert get_numbers(analyze_data(convert(trial), "after", "arm")) == expected
    reversed_order = analyze_data(trial, "after", "arm", order=("treated", "control"))
    assert reversed_order.estimate == approx(-wide.estimate)


def test_forms_of_counts_give_one_result(trial):
    expected = approx(get_numbers(analyze_data(trial, "cured", "arm")))
    crosstab = pd.crosstab(trial["arm"], trial["cured"])
    tally = trial.value_counts(["arm", "cured"]).reset_index()
    assert get_numbers(analyze_data(crosstab)) == expected
    assert get_numbers(analyze_data(trial.value_counts(["arm", "cured"]))) == expected
    assert get_numbers(analyze_data(crosstab[["yes", "no"]].to_dict("index"))) == expected
    assert get_numbers(analyze_data(crosstab[["yes", "no"]].to_numpy().tolist())) == expected
    assert get_numbers(analyze_data(tally, "cured", "arm", count="count")) == expected
    share = (trial["cured"] == "yes").mean()
    for data in (trial["cured"].value_counts(), list(trial["cured"]), trial["cured"] == "yes"):
        assert analyze_data(data).estimate == approx(share)


def test_count_column_repeats_numbers():
    table = pd.DataFrame({"children": [0, 1, 2, 9], "families": [5, 10, 15, 0]})
    analysis = analyze_data(table, "children", count="families", method="t")
    assert analysis.standard_error == approx(stats.sem([0] * 5 + [1] * 10 + [2] * 15))


def test_long_pairs_equal_wide_pairs(trial, long_table):
    wide = analyze_data(trial[1:], ("after", "before"), paired=True)
    long_table.loc[0, "score"] = np.nan
    long = analyze_data(long_table, "score", "time", paired="patient")
    assert get_numbers(long) == approx(get_numbers(wide))
    assert (long.rows_used, long.rows_left_out) == (94, 2)


def test_rows_left_out_are_reported_by_reason(penguins):
    analysis = analyze_data(penguins, "body_mass_g", "species", order=("Gentoo", "Adelie"))
    assert (analysis.rows_used, analysis.rows_left_out) == (274, 70)
    assert "2 left out for a missing value; 68 left out for a group" in repr(analysis)


def test_notes_say_how_a_doubtful_type_was_read(trial):
    def get_note(data, *columns):
        return analyze_data(data, *columns, n_resamples=99).notes[0]

    assert "'several groups'" in get_note(trial.assign(code=trial["clinic"] % 3), "after", "code")
    assert "pd.to_numeric" in get_note(trial.astype(str), "clinic", "arm")
    assert "table of counts" in get_note([[5, 7, 9], [2, 4, 6]])
    assert "different labels" in get_note(trial.replace({"meat": "Fish "}), "after", "diet")
    assert "apply only to “dose”" in analyze_data(trial, "after", ["dose", "diet"], null=1).notes[0]


def test_input_table_is_unchanged(trial):
    def overwrite_first(values):
        values.iloc[0] = values.iloc[0] + 1
        return values.mean()

    copy = trial.copy()
    analyze_data(copy, "after", statistic=overwrite_first, n_resamples=99)
    pd.testing.assert_frame_equal(copy, trial)


def test_functions_receive_their_design(trial):
    def estimate(*columns, **options):
        return analyze_data(trial, *columns, **options, n_resamples=199, rng=1).estimate

    spreads = trial.groupby("arm")["after"].agg(stats.iqr)
    assert estimate("after", "arm", statistic=stats.iqr) == approx(
        spreads["control"] - spreads["treated"]
    )
    ratio = estimate("after", "arm", statistic=lambda a, b: stats.iqr(a) / stats.iqr(b))
    assert ratio == approx(spreads["control"] / spreads["treated"])
    assert estimate("after", statistic=lambda values: values.quantile(0.3)) == trial[
        "after"
    ].quantile(0.3)
    changes = trial["after"] - trial["before"]
    assert estimate(("after", "before"), paired=True, statistic=np.std) == approx(np.std(changes))
    assert estimate("after", "dose", statistic=lambda x, y: (y - x).mean()) == approx(
        (trial["after"] - trial["dose"]).mean()
    )
    assert estimate(statistic=lambda table: table["dose"].sum()) == approx(trial["dose"].sum())


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        (["afer"], {}, r"response='afer'.*Did you mean response='after'"),
        (["after", "Arm"], {}, r"explanatory='Arm' is not a column"),
        (["after"], {"cluster": "school"}, r"cluster='school' is not a column"),
        ([], {}, r"Pass response="),
        (["constant"], {}, r"'constant' is constant.*response.*success=7"),
        (["country"], {}, r"'country' is constant.*success='Peru'"),
        (["country", "arm"], {}, r"'country' is constant.*response"),
        (["after", "constant"], {}, r"'constant' is constant.*explanatory"),
        (["after", "country"], {}, r"'country' is constant.*explanatory"),
        (
            ["after", ["dose", "before", "double"]],
            {},
            r"'double' is collinear with 'dose',.*from explanatory",
        ),
        (["after", ["clinic_name", "region"]], {}, r"'region' is collinear with 'clinic_name'"),
        (["double", "dose"], {}, r"determine 'double' exactly.*explanatory"),
        (["after"], {"cluster": "country"}, r"cluster='country' has one cluster.*omit cluster"),
        (["after"], {"strata": "dose"}, r"strata='dose'.*has one case"),
        (["after"], {"strata": "arm", "cluster": "clinic"}, r"cluster='clinic'.*strata='arm'"),
        (["after", "region"], {"cluster": "region"}, r"cluster of 'region'"),
        (["after", "diet"], {"cluster": "diet"}, r"'fish' has only one cluster of 'diet'.*order="),
        (["after", "diet"], {"cluster": "region"}, r"2 sampled units are too few.*order="),
        (["clinic_name"], {}, r"'clinic_name' has 12 labels.*pd.to_numeric"),
        (["diet"], {"success": ["fish", "meat"]}, r"success must be one label"),
        (["after", "dose"], {"statistic": lambda x: 0}, r"statistic=.* must take 2 arguments"),
        (["diet"], {}, r"'diet' has 3 labels.*success='fish'"),
        (["diet", "arm"], {"statistic": "relative risk"}, r"'diet' has 3 labels.*success="),
        (["cured"], {"success": "Yes"}, r"success='Yes' is not a label of 'cured'"),
        (["cured", "dose"], {}, r"'cured' holds labels.*statistic="),
        (["after", "diet"], {"statistic": "ratio of means"}, r"'diet'.*order=\('fish', 'meat'\)"),
        (["after", "diet"], {"order": ("fish", "egg")}, r"order=.*'diet'"),
        (["after", "diet"], {"alternative": "less"}, r"alternative='less'.*order="),
        (["after", "dose"], {"statistic": "several groups"}, r"of 'dose' has 1 complete case"),
        (["after", "dose"], {"statistic": "corelation"}, r"'corelation'.*'correlation'"),
        (["after"], {"statistic": "quantile"}, r"'90th percentile'"),
        (["after"], {"method": "wilson"}, r"method='wilson'.*'bootstrap-t'"),
        (["after"], {"level": 95}, r"level.*0.95"),
        (["cured"], {"null": 50}, r"null=50 must lie strictly between 0 and 1"),
        (["diet"], {"null": {"fish": 0.5, "meat": 0.5}}, r"'diet' holds 'vegan'.*null"),
        (["diet"], {"null": {"fish": 1, "meat": 2, "vegan": 1}}, r"null.*add up to 1, not 4"),
        (["cured"], {"count": "dose"}, r"count='dose' must hold whole numbers"),
        (["date"], {}, r"'date' holds dates.*dt.days"),
        (["infinite"], {}, r"'infinite' has infinite values"),
        (["missing"], {}, r"'missing' needs at least 2 complete cases"),
        ([("after", "before")], {}, r"paired=True.*paired=False"),
        ([("after", "arm")], {"paired": True}, r"'arm'.*explanatory"),
        (["after", "arm"], {"paired": True}, r"paired='subject'"),
        (["after", "after"], {}, r"'after' is both"),
    ],
)
def test_error_names_the_column_and_the_argument(trial, columns, options, message):
    table = trial.assign(
        constant=7,
        country="Peru",
        double=2 * trial["dose"] + 1,
        clinic_name=trial["clinic"].astype(str),
        date=pd.date_range("2020-01-01", periods=48),
        infinite=np.inf,
        missing=np.nan,
    )
    with pytest.raises((ValueError, TypeError), match=message):
        analyze_data(table, *columns, **options)


def test_id_needs_exactly_one_partner(long_table):
    with pytest.raises(
        ValueError, match=r"paired='patient'.*103 has 0 rows for 'after'.*paired=False"
    ):
        analyze_data(long_table.drop(3), "score", "time", paired="patient")
    with pytest.raises(ValueError, match=r"103 has 2 rows for 'after'"):
        analyze_data(
            pd.concat([long_table, long_table.loc[[3]]]), "score", "time", paired="patient"
        )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: analyze_data("marks.csv"), "read_table"),
        (lambda: analyze_data([]), "empty"),
        (lambda: analyze_data({1, 2, 4}), "not a set"),
        (lambda: analyze_data([[1.5, 2], [3, 4]]), "data is read as counts.*tuple of lists"),
        (lambda: analyze_data(pd.Series({"yes": 3, "no": 59})), "to_dict"),
        (lambda: analyze_data(pd.Series([1, 2], [["a", "b"], ["x", "x"]])), "unstack"),
        (
            lambda: analyze_data(pd.DataFrame([[1, 2], [3, 5]], ["a", "b"]), paired=False),
            "response=",
        ),
        (lambda: analyze_data([[1, 2, 3], [4, 5, 6]], paired=True), "the same labels"),
        (
            lambda: analyze_data(pd.DataFrame({"y": [1]}).rename_axis("id"), "y", "id"),
            "reset_index",
        ),
        (lambda: analyze_data([np.arange(5), np.arange(5)]), "tuple"),
        (lambda: analyze_data([[1, 2, 3], [1, 2]]), "tuple"),
        (lambda: analyze_data({"yes": 3, "no": 4, "Total": 7}, success="yes"), "'Total'"),
        (
            lambda: analyze_data(
                pd.crosstab(pd.Series(list("aab")), pd.Series(list("xyy")), margins=True)
            ),
            "'All'",
        ),
        (lambda: analyze_data(pd.Series([1, 1, 2, 3]).value_counts()), "to_dict"),
        (lambda: analyze_data({"yes": 10**9, "no": 1}), "limit of 5,000,000"),
        (lambda: analyze_data({"a": {"yes": 1}, "b": {"no": 2}}), "Write 0"),
        (lambda: analyze_data(([1, 2, 3], [1, 2]), paired=True), "differ in length"),
        (lambda: analyze_data(([1, 2], [-1, -3]), statistic="ratio of means"), "same sign"),
        (lambda: analyze_data(SummaryStatistics(9, 1, 2), statistic="median"), "SummaryStatistics"),
        (lambda: analyze_data((SummaryStatistics(9, 1, 2),) * 2, paired=True), "differences"),
        (lambda: SummaryStatistics(1, 5, 2), "n .*2 or more"),
        (lambda: SummaryStatistics(9, 5, -2), "sd must not be negative"),
        (lambda: analyze_data([1, 2, 4]).predict([1]), "regression"),
        (lambda: find_sample_size(4), "margin=0.04"),
        (lambda: find_sample_size(0.1, sd=1, proportion=0.5), "not both"),
    ],
)
def test_other_bad_input_is_refused(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_predict_names_a_bad_column(trial):
    analysis = analyze_data(trial, "after", ["dose", "diet"])
    with pytest.raises(ValueError, match="new_rows has no column 'diet'"):
        analysis.predict({"dose": 3})
    with pytest.raises(ValueError, match=r"'diet' of new_rows.*'egg'.*'fish'"):
        analysis.predict({"dose": 3, "diet": "egg"})


def test_predict_gives_nan_for_a_row_with_a_missing_value(trial):
    analysis = analyze_data(trial, "after", ["dose", "diet"])
    rows = trial[:3].convert_dtypes()
    rows.loc[0, "dose"] = rows.loc[1, "diet"] = pd.NA
    predicted = analysis.predict(rows)
    assert predicted[:2].isna().all(axis=None)
    assert predicted.loc[2].tolist() == approx(analysis.predict(trial).loc[2].tolist())


def test_forms_of_paired_counts_give_one_result(trial):
    expected = approx(get_numbers(analyze_data(trial, ("cured", "cured_later"), paired=True)))
    crosstab = pd.crosstab(trial["cured"], trial["cured_later"])
    matrix = crosstab.loc[["yes", "no"], ["yes", "no"]].to_numpy().tolist()
    for counts in (crosstab, crosstab[::-1], crosstab[["yes", "no"]].to_dict("index"), matrix):
        assert get_numbers(analyze_data(counts, paired=True)) == expected


def test_unused_category_counts_only_in_goodness_of_fit(trial):
    rolls = pd.Series(pd.Categorical(list("abc") * 8, list("abcd")))
    for data in (rolls, rolls.value_counts()):
        analysis = analyze_data(data, statistic="goodness of fit", method="chi-square")
        assert analysis.p_value == approx(stats.chisquare([8, 8, 8, 0]).pvalue)
    pairs = trial[["cured", "cured_later"]]
    categorical = pairs.astype(pd.CategoricalDtype(["no", "unsure", "yes"]))
    actual, expected = (
        get_numbers(analyze_data(table, list(pairs), paired=True)) for table in (categorical, pairs)
    )
    assert actual == expected


def test_function_receives_labels_unless_success_is_given(trial):
    def get_estimate(*columns, **options):
        return analyze_data(trial, *columns, **options, n_resamples=199, rng=1).estimate

    for column, label in (("cured", "no"), ("diet", "fish")):
        share = approx((trial[column] == label).mean())
        assert get_estimate(column, statistic=lambda x, label=label: x.eq(label).mean()) == share
        assert get_estimate(column, statistic=lambda x: x.mean(), success=label) == share
    dose = get_estimate("cured", "dose", statistic=lambda x, y: x[y == "yes"].mean())
    assert dose == approx(trial.query("cured == 'yes'")["dose"].mean())
    changed = get_estimate(
        ("cured", "cured_later"), paired=True, statistic=lambda a, b: (a + b == "noyes").mean()
    )
    assert changed == approx((trial["cured"] + trial["cured_later"] == "noyes").mean())


def test_named_series_of_integers_is_a_sample():
    marks = pd.Series({"Ann": 70, "Bo": 80, "Cy": 93}, name="mark")
    assert analyze_data(marks).estimate == approx(81)
