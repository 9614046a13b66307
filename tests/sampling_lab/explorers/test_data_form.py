"""`explore.your_data`: its menus, the code that it writes, and what it stores."""

import html
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import analyze_data, explore, load
from sampling_lab.explorers.data_form.designs import DESIGNS, DIFFERENCE, TWO_PROPORTIONS
from sampling_lab.explorers.data_form.form import ONE_CASE, SIDE_BY_SIDE
from tests.pictures import assert_valid_picture
from tests.sampling_lab.io.test_reading import FILES
from tests.sampling_lab.io.workbooks import create_workbook

SPECIAL_NAMES = ["<b>x</b>", "$a_b$", '"; {x}', "it's\\n"]
BEFORE, AFTER = np.array([52, 61, 47, 70, 58, 66, 49]), np.array([55, 63, 51, 72, 62, 67, 54])
WIDE = pd.DataFrame({"student": [f"S{k}" for k in range(7)], "before": BEFORE, "after": AFTER})
LONG = WIDE.melt("student", var_name="time", value_name="score").sample(frac=1, random_state=1)


@pytest.fixture(autouse=True)
def _change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def create_table(row_count=60):
    rng = np.random.default_rng(0)
    numbers = rng.gamma(2, size=(2, row_count)).round(2)
    labels = rng.choice(SPECIAL_NAMES[:3], (2, row_count))
    return pd.DataFrame(dict(zip(SPECIAL_NAMES, [*numbers, *labels], strict=True)))


def assert_reproduced(form, **variables):
    assert form.result, form.description
    exec(form.code, variables)
    result = variables["result"]
    assert (result.interval, result.p_value) == (form.interval, form.p_value)
    assert result.conclusion in form.description


def send_content(form, content, kind="upload", name="data.csv"):
    form.loader.receive(kind, name, len(content), content)
    return form.set()


def upload_file(name):
    return send_content(explore.your_data(), (FILES / name).read_bytes(), name=name)


def click_controls(form, **values):
    """Change controls as the browser does, one at a time and outside any batch."""
    for name, value in values.items():
        form.controls[name].value = value
    return form.set()


def get_visible_controls(form):
    return {name for name, control in form.controls.items() if control.layout.display != "none"}


@pytest.mark.slow
@pytest.mark.parametrize("question", DESIGNS)
def test_every_question_has_a_result_and_code_that_reproduces_it(question):
    content = create_table().to_csv(sep=";", decimal=",", index=False).encode()
    form = send_content(explore.your_data([1, 2]), content, name="it's data.csv")
    form.set(estimator=question)
    if question == "regression":
        form.set(columns=SPECIAL_NAMES[1:3])
    if form.values["group"] == "" and DESIGNS[question].has_groups:
        form.set(group=SPECIAL_NAMES[3])
    form.set(level=0.9, test=True, alternative="greater")
    assert_valid_picture(form)
    assert_reproduced(form)
    assert "uploads/it's data.csv" in form.code
    assert form.code.count("read_table(") == form.code.count("analyze_data(") == 1
    assert str(create_table().iloc[0, 0]) not in form.code


@pytest.mark.slow
@pytest.mark.parametrize("row_count", [60, 2_100], ids=["listed", "too long to list"])
@pytest.mark.parametrize(
    "convert",
    [
        pd.DataFrame,
        lambda table: table.to_dict("list"),
        lambda table: table.to_csv(index=False),
        lambda table: table.iloc[:, 0].tolist(),
    ],
    ids=["DataFrame", "dict", "text", "list"],
)
def test_code_for_data_in_memory(convert, row_count):
    data = convert(create_table(row_count))
    variables = {"my_table": data, "my_values": data} if row_count > 60 else {}
    assert_reproduced(explore.your_data(data).set(method="t"), **variables)


def test_one_group_can_be_selected():
    form = explore.your_data().set(group="species", first="Gentoo", method="t")
    masses = load("penguins").query("species == 'Gentoo'")["body_mass_g"].dropna()
    assert form.interval == pytest.approx(stats.ttest_1samp(masses, 0).confidence_interval())
    assert "“species” is “Gentoo”" in form.description
    assert_reproduced(form)


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
@pytest.mark.parametrize("frame", [WIDE, LONG], ids=["wide", "long"])
def test_a_table_that_could_be_pairs_needs_an_answer(frame, alternative):
    form = explore.your_data(frame)
    assert_valid_picture(form)
    assert "measured twice?" in form.description
    assert (form.interval, form.p_value, form.code) == (None, None, "")

    form.set(paired=True, test=True, null=2, alternative=alternative)
    expected = stats.ttest_1samp(AFTER - BEFORE, 2, alternative=alternative)
    assert form.interval == pytest.approx(expected.confidence_interval())
    assert form.p_value == pytest.approx(expected.pvalue)
    assert_reproduced(form)

    form.set(paired=False, test=False)
    expected = stats.ttest_ind(AFTER, BEFORE, equal_var=False)
    assert form.interval == pytest.approx(expected.confidence_interval())
    assert send_content(form, frame.to_csv(index=False).encode()).interval is None


def test_an_empty_cell_removes_its_pair_but_not_the_other_group():
    form = explore.your_data("before,after\n,92\n10,12\n50,53\n20,21\n30,\n40,43")
    assert form.set(paired=False).result.estimate == pytest.approx(44.2 - 30)
    assert_reproduced(form)
    assert form.set(paired=True).result.estimate == pytest.approx(9 / 4)


@pytest.mark.parametrize(
    ("name", "values", "null"),
    [
        ("unequal_groups.csv", {"estimator": DIFFERENCE}, 0),
        ("uneven_scatter.csv", {"estimator": "slope", "column": "y"}, 0),
        (None, {}, 0.5),
    ],
)
def test_the_interval_and_the_p_value_agree(name, values, null):
    form = explore.your_data(FILES / name if name else {"yes": 7, "no": 1})
    form.set(**values, test=True, null=null)
    assert (null in form.interval) == (form.p_value > 0.05)
    expected = {"unequal_groups.csv": 0.127, None: 0.07}
    assert form.p_value == pytest.approx(expected.get(name, form.p_value), abs=0.001)


def test_an_sd_has_the_default_interval_of_analyze_data():
    values = [12, 15, 11, 14, 13, 12, 16, 30, 13, 14]
    form = explore.your_data(values).set(estimator="SD")
    assert form.interval == analyze_data(values, statistic="SD").interval
    assert 0 < form.interval.low < np.std(values, ddof=1) < form.interval.high


@pytest.mark.parametrize("roles", [{"column": "Weight loss"}, {}], ids=["both", "group alone"])
def test_groups_coded_as_numbers_get_their_role_from_the_user(roles):
    form = upload_file("groups_coded_as_numbers.csv").set(estimator="several groups")
    assert form.p_value is None
    assert "Group column" in form.description
    form.set(**roles, group="Diet")
    expected = pd.read_csv(FILES / "groups_coded_as_numbers.csv").groupby("Diet")["Weight loss"]
    assert form.result.groups["mean"].tolist() == pytest.approx(expected.mean().tolist())
    assert_reproduced(form)


def test_columns_side_by_side_can_be_left_out():
    frame = WIDE.assign(later=AFTER + 9).rename(columns={"student": "Name"})
    frame.insert(1, "Age", [18, 19, 18, 20, 21, 19, 18])
    form = explore.your_data(frame).set(estimator="several groups", group=SIDE_BY_SIDE)
    form.controls["columns"].children[1].value = False
    assert form.set().values["columns"] == ("before", "after", "later")
    expected = stats.f_oneway(BEFORE, AFTER, AFTER + 9)
    assert form.set(method="anova").p_value == pytest.approx(expected.pvalue)
    assert_reproduced(form)


def test_a_tally_needs_an_answer():
    form = upload_file("tally.csv").set(estimator="proportion")
    assert form.interval is None
    assert "Cases in a row" in form.description
    assert form.set(count="Count").result.estimate == 0.37
    assert "100 cases" in str(form.result)
    assert_reproduced(form)
    assert form.set(count=ONE_CASE).result.estimate == 0.5


def test_paired_answers_give_a_change_in_proportions():
    text = "before,after\n" + "no,yes\n" * 9 + "yes,no\n" * 2 + "yes,yes\n" * 5 + "no,no\n" * 4
    form = explore.your_data(text)
    assert form.interval is None
    form.set(group=SIDE_BY_SIDE, paired=True)
    assert form.result.estimate == pytest.approx(7 / 20)
    assert (
        form.interval
        == analyze_data(pd.read_csv(io.StringIO(text)), ("after", "before"), paired=True).interval
    )
    assert_reproduced(form)


def test_several_groups_show_whole_names_means_and_a_bound():
    names = [f"Fertiliser {letter}" for letter in "ABC"]
    frame = pd.DataFrame({"plot": np.repeat(names, 12), "mass": np.arange(36) * 1.5})
    form = explore.your_data(frame).set(estimator="several groups")
    assert_valid_picture(form)
    drawn = " ".join(text.get_text() for text in form.panels[0].texts).split()
    assert all(name in " ".join(drawn) for name in names)
    assert "p < 0.0" in form.description
    assert "26.2" in form.details.value


def test_goodness_of_fit_takes_a_ratio():
    form = explore.your_data({"a": 315, "b": 108, "c": 101, "d": 32})
    form.set(estimator="goodness of fit", proportions="9:3:3:1", method="chi-square")
    expected = stats.chisquare([315, 108, 101, 32], 556 * np.array([9, 3, 3, 1]) / 16)
    assert form.p_value == pytest.approx(expected.pvalue)
    assert_reproduced(form)
    for invalid in ("9:3", "1:1:1:0", "a:b:c:d", "1/0:1:1:1"):
        assert "Type 4 positive numbers" in form.set(proportions=invalid).description


def test_clusters_reach_the_call():
    form = explore.your_data(LONG, "score").set(survey=True, cluster="student")
    assert form.interval == pytest.approx(analyze_data(LONG, "score", cluster="student").interval)
    assert_reproduced(form)


@pytest.mark.parametrize(
    "text",
    ["a 14 of 40\nb: 11 of 50", "\tyes\tno\na\t14\t26\nb\t11\t39", "arm,yes,no\na,14,26\nb,11,39"],
)
def test_typed_counts_for_two_groups(text):
    form = send_content(explore.your_data([1, 2]), text.encode(), "counts").set(method="newcombe")
    assert form.values["estimator"] == TWO_PROPORTIONS
    a, b = (stats.binomtest(*k).proportion_ci(method="wilson") for k in [(14, 40), (11, 50)])
    assert form.interval.low == pytest.approx(0.13 - np.hypot(0.35 - a.low, b.high - 0.22))
    assert_reproduced(form)


@pytest.mark.parametrize(
    ("text", "successes", "n"), [("3 of 62", 3, 62), ("yes 3\nno: 59", 3, 62), ("0 of 20", 0, 20)]
)
def test_typed_counts_for_one_group(text, successes, n):
    form = send_content(explore.your_data([1, 2]), text.encode(), "counts").set(method="wilson")
    assert form.interval == pytest.approx(
        stats.binomtest(successes, n).proportion_ci(method="wilson")
    )
    assert_reproduced(form)


@pytest.mark.parametrize(
    "text", ["", "7 of 3", "1,200 of 3400", "yes, 1,200\nno, 3,400", "yes 3\nyes 4"]
)
def test_invalid_counts_are_refused(text):
    form = send_content(explore.your_data([1, 2]), text.encode(), "counts")
    assert "Not loaded" in form.loader.status.value


@pytest.mark.parametrize(
    "labels",
    [["no"] * 9 + ["yes"] * 3, [False] * 9 + [True] * 3, pd.cut([1] * 3 + [7] * 9, [0, 5, 10])],
    ids=["text", "booleans", "intervals"],
)
def test_value_counts_are_counts(labels):
    counts = pd.Series(labels).value_counts()
    form = explore.your_data(counts).set(success=str(counts.index[1]))
    assert form.result.estimate == 0.25
    assert_reproduced(form)


def test_a_series_or_crosstab_that_may_be_counts_is_refused():
    with pytest.raises(ValueError, match=r"pass table.to_dict\(\).*name a column"):
        explore.your_data(pd.Series([0, 0, 0, 1, 1, 2]).value_counts())
    arm = pd.Series(["a"] * 40 + ["b"] * 50)
    with pytest.raises(ValueError, match=r"series.to_dict\(\) for counts"):
        explore.your_data(arm.to_frame("arm").groupby("arm").size())
    counts = pd.crosstab(arm, pd.Series(["yes"] * 14 + ["no"] * 65 + ["yes"] * 11))
    with pytest.raises(ValueError, match=r"pass table.to_dict\('index'\).*table, 'no'"):
        explore.your_data(counts)
    assert explore.your_data(counts.to_dict("index")).result.estimate == pytest.approx(0.13)
    assert explore.your_data(counts, "no").result.estimate == 32.5


def test_a_new_level_reuses_the_analysis(monkeypatch):
    form = explore.your_data()
    wide = form.interval
    monkeypatch.setattr("sampling_lab.explorers.data_form.explorer.analyze_data", None)
    assert wide.low < form.set(level=0.8).interval.low


def test_only_the_controls_that_apply_are_visible():
    form = explore.your_data([1.0, 2, 3, 5, 8, 13])
    assert get_visible_controls(form) == {"estimator", "column", "method", "level", "test"}
    assert "second column" in form.set(estimator="correlation").description
    assert (form.interval, form.code) == (None, "")


@pytest.mark.parametrize(
    ("source", "question", "column"),
    [
        ([1] * 3 + [0] * 27, "proportion", "value"),
        ("Do you own a bike?\nNo\nYes\nNo\nNo", "proportion", "Do you own a bike?"),
        ("id,height\n1,170\n2,165\n3,181\n4,177", "mean", "height"),
    ],
)
def test_initial_question(source, question, column):
    form = explore.your_data(source)
    assert (form.values["estimator"], form.values["column"]) == (question, column)
    assert_reproduced(form)


def test_the_preview_marks_the_header_and_excluded_rows():
    form = explore.your_data("town,pupils\nA,120\nB,340\nC,560\nD,180\nState Totals,1200")
    rows = form.loader.preview.value.split("<tr")
    assert "sl-names" in next(row for row in rows if "pupils" in row)
    assert "left out" in next(row for row in rows if "State Totals" in row)
    assert "Loaded 4 rows" in form.loader.status.value


def test_user_text_is_escaped():
    form = explore.your_data(create_table(), "<b>x</b>").set(estimator=DIFFERENCE)
    pages = form.loader.preview.value + form.details.value + form.view.back
    assert "<b>x" not in pages + form.view.frame["front"]
    assert html.escape("<b>x</b>") in form.view.back
    send_content(form, b"<b>x</b>\n1\n<i>2</i>\n3\n4")
    assert "&lt;i&gt;2&lt;/i&gt;" in form.loader.status.value


def test_a_failed_upload_changes_nothing():
    form = explore.your_data(create_table()).set(estimator="median")
    expected = form.interval, form.code, form.values, form.loader.preview.value
    for content in (b"", b"\0\1", b"x\n1\n2 kg\n3", b"x\n1,234\n2,345", b"x\n1", b"PK\x03\x04"):
        assert "Not loaded" in send_content(form, content).loader.status.value
        assert (form.interval, form.code, form.values, form.loader.preview.value) == expected
    assert not Path("uploads").exists()


def test_a_question_is_answered_in_a_menu_and_for_that_file_alone():
    form = upload_file("stale_total.csv")
    assert "Row 13" in form.loader.status.value
    form.loader.readings.label = "leave out row 13"
    assert form.set().result.rows_used == 11
    assert_reproduced(form)
    assert send_content(form, b"x\n" + b"1\n2\n4\n" * 5).result.rows_used == 15


def test_a_question_about_a_later_column_keeps_the_choices():
    form = upload_file("region_called_na.csv").set(estimator="several groups")
    assert "'NA'" in form.description
    form.loader.readings.label = "it is a label"
    assert list(form.set().result.groups.index) == ["APAC", "EU", "NA"]
    assert_reproduced(form)


def test_settings_belong_to_one_sheet():
    rows = [["x"], *([value] for value in range(15))]
    form = send_content(explore.your_data([1, 2]), create_workbook(a=rows[:8], b=rows))
    form.loader.readings.label = "a"
    form.loader.settings["last_row"].value = "7"
    assert form.set().result.rows_used == 6
    form.loader.settings["sheet"].value = "b"
    assert form.set().result.rows_used == 15
    assert form.loader.settings["last_row"].value == ""
    assert_reproduced(form)


def test_a_new_setting_keeps_the_choices():
    Path("w.csv").write_text("w\n1.5\n2.5\n3.7\n4.1\n9.2\n3.3\n-99\n5\n80")
    form = explore.your_data("w.csv").set(estimator="median", level=0.9)
    form.loader.settings["last_row"].value = "9"
    form.loader.settings["missing"].value = "-99"
    assert (form.set().values["estimator"], form.result.rows_used) == ("median", 7)
    assert_reproduced(form)
    form.loader.settings["last_row"].value = "seven"
    assert "takes a row number" in form.loader.status.value
    assert form.loader.settings["last_row"].value == "9"


def test_a_skipped_column_is_reported():
    form = explore.your_data("id,w,h\n1,12 kg,5\n2,13,7\n3,15,4\n4,17,9\n5,11,6")
    assert form.values["column"] == "h"
    assert "12 kg" in form.loader.status.value


def test_the_seed_reaches_the_code():
    form = explore.your_data(rng="a name")
    assert form.interval != explore.your_data().interval
    assert_reproduced(form)


@pytest.mark.parametrize(
    ("kind", "content", "values"),
    [
        ("upload", LONG.to_csv(index=False), {"paired": True, "level": 0.9}),
        ("paste", WIDE.to_csv(index=False), {"estimator": "regression", "columns": ("after",)}),
        ("counts", "a 14 of 40\nb 11 of 50", {"estimator": "odds ratio", "test": True, "null": 2}),
        ("path", str(FILES / "unequal_groups.csv"), {"estimator": DIFFERENCE, "first": "small"}),
    ],
    ids=["upload", "paste", "counts", "path"],
)
def test_the_table_and_the_choices_are_restored(kind, content, values):
    form = click_controls(send_content(explore.your_data(), content.encode(), kind), **values)
    restored = explore.your_data()
    assert form.interval is not None
    assert (restored.description, restored.code) == (form.description, form.code)
    assert restored.build_output()["metadata"]["sampling_lab"]["version"] == 1


def test_a_small_upload_is_restored_from_the_notebook_alone(work, tmp_path, monkeypatch):
    form = click_controls(upload_file("mean_on_top.csv"), estimator="median")
    notebook = {"cells": [{"outputs": [form.build_output(first=False)]}]}
    shutil.rmtree(work)
    (tmp_path / "moved").mkdir()
    monkeypatch.chdir(tmp_path / "moved")
    Path("notebook.ipynb").write_text(json.dumps(notebook))
    restored = explore.your_data()
    assert restored.description == form.description
    assert_reproduced(restored)


def test_a_missing_file_is_reported_and_its_record_is_kept():
    shutil.copy(FILES / "mean_on_top.csv", "marks.csv")
    form = send_content(explore.your_data(), b"marks.csv", "path")
    Path("marks.csv").rename("elsewhere.csv")
    assert "could not be opened" in explore.your_data().loader.status.value
    Path("elsewhere.csv").rename("marks.csv")
    assert explore.your_data().description == form.description


def test_choices_made_in_code_are_not_stored():
    expected = explore.your_data().description
    explore.your_data().set(estimator="median")
    assert explore.your_data().description == expected


def test_the_original_table_can_be_restored():
    expected = explore.your_data().description
    upload_file("mean_on_top.csv").loader.original_button.click()
    form = explore.your_data()
    assert (form.description, form.record["origin"]) == (expected, None)


def test_an_upload_never_overwrites_a_file_or_leaves_its_directory():
    form = explore.your_data([1, 2])
    for content in (b"x\n1\n2", b"x\n3\n5", b"x\n1\n2"):
        assert_reproduced(send_content(form, content))
    send_content(form, b"x\n1\n2", name="a/b.csv")
    assert {path.name for path in Path("uploads").iterdir()} == {
        "data.csv",
        "data-2.csv",
        "a_b.csv",
    }


def test_an_upload_that_cannot_be_written_is_still_analysed_and_restored():
    Path("uploads").write_text("a file blocks the directory")
    form = upload_file("mean_on_top.csv")
    assert "could not be saved" in form.code
    assert explore.your_data().interval == form.interval
