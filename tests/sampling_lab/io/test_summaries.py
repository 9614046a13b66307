"""Summary rows: what is left out, what is asked about, and what is data."""

import pytest

from helpers import read_sample
from sampling_lab.io import AmbiguousTableError
from tests.sampling_lab.io.test_reading import FILES

TEXT = "name,x\nAl,61\nBo,72\nCy,55\nDi,80\nEd,67\nFay,49\n"
VALUES = [61, 72, 55, 80, 67, 49]
MARKS = [62, 71, 55, 80, 67, 74, 59, 88, 70, 64]
RATINGS = [3, 4, 2, 5, 3, 3, 4, 1, 3, 5]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("clean_eight_rows.csv", [2, 4, 4, 1, 10, 1, 10, 10]),
        ("sorted_with_zeros.csv", [31, 24, 19, 17, 12, 12, 9, 7, 4, 3, 1] + [0] * 9),
        ("median_footer.csv", RATINGS),
        ("min_max_footer.csv", RATINGS),
        ("quartile_footer.csv", MARKS),
        ("mean_on_top.csv", MARKS),
        ("team_average.csv", [61.5, 74, 70.5, 69, 57.5, 78, 63.5, 86]),
        ("remark_after_gap.csv", [5, 10, 15]),
    ],
)
def test_files(name, expected):
    assert read_sample(FILES / name).tolist() == expected


@pytest.mark.parametrize(
    "footer",
    [
        "Total,384",
        ",384",
        ",64",
        "\nMoyenne,64",
        "\nYhteensä,384",
        "Std. dev.:,11.3",
        "Mean,64\nSD,11.35\nMin,49\nMax,80\nn,6",
        "Total,384\n\nSource: the office",
    ],
)
def test_a_marked_row_that_matches_is_left_out_and_reported(footer, capsys):
    assert read_sample(TEXT + footer).tolist() == VALUES
    assert "(summary)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TEXT + "Gus,64", [*VALUES, 64]),
        (TEXT + "Gus,49\nHal,80", [*VALUES, 49, 80]),
        (TEXT + "Social media,64", [*VALUES, 64]),
        (TEXT.replace("Cy", "Total"), VALUES),
        ("a,x\nu,1\nv,2\nw,3\nz,6", [1, 2, 3, 6]),
        ("a,x\nu,1\nv,0\nw,0\ny,0\nz,1", [1, 0, 0, 0, 1]),
        ("a,x\nY,4\nY,9\nY,2\nN,3", [4, 9, 2, 3]),
        ("a,x\nQ1,4\nQ2,9\nQ3,2\nQ4,3", [4, 9, 2, 3]),
        ("a,x,comment\nu,4,weak\nv,9,good\nw,7,above average", [4, 9, 7]),
        ("y,x\n1,4\n2,6\n,5", [4, 6, 5]),
        (TEXT.replace("\n", "\n\n"), VALUES),
    ],
)
def test_an_unmarked_row_is_data(text, expected):
    assert read_sample(text, "x").tolist() == expected


@pytest.mark.parametrize("header", ["x,comment,name", "id,x,name"])
def test_the_label_may_stand_right_of_the_numbers(header):
    rows = [{"id": 1, "x": 4, "name": "Al"}, {"id": 2, "x": 9, "name": "Bo"}]
    rows.append({"id": 3, "x": 13, "name": "Total"})
    lines = [",".join(str(row.get(name, "ok")) for name in header.split(",")) for row in rows]
    assert read_sample("\n".join([header, *lines]), "x").tolist() == [4, 9]


QUESTIONS = {
    "stale total": (FILES / "stale_total.csv", [13], [*MARKS, 77], [*MARKS, 77, 690]),
    "stale unlabelled total": (TEXT + ",390", [8], VALUES, [*VALUES, 390]),
    "a state that equals the mean": (TEXT + "SD,64", [8], VALUES, [*VALUES, 64]),
    "unmarked exact sum": (TEXT + "Yhteensä,384", [8], VALUES, [*VALUES, 384]),
    "ordinary label after a gap": (TEXT + "\nGus,64", [9], VALUES, [*VALUES, 64]),
    "a target under a mean": (TEXT + "\nMean,64\nTarget,70", [10], VALUES, [*VALUES, 70]),
    "a name above a mean": (TEXT + "Max,64\nMean,64", [8], VALUES, [*VALUES, 64]),
    "stale mean on top": (TEXT.replace("x\n", "x\nMean,60\n"), [2], VALUES, [60, *VALUES]),
    "subtotal": (
        TEXT.replace("Di", "North total,188\nDi"),
        [5],
        VALUES,
        [*VALUES[:3], 188, *VALUES[3:]],
    ),
}


@pytest.mark.parametrize("kind", QUESTIONS)
def test_an_answer_affects_only_the_rows_that_were_named(kind):
    source, rows, without_rows, with_rows = QUESTIONS[kind]
    with pytest.raises(AmbiguousTableError) as raised:
        read_sample(source)
    assert list(raised.value.choices.values()) == [{"skip_rows": rows}, {"keep_rows": rows}]
    assert read_sample(source, skip_rows=rows).tolist() == without_rows
    assert read_sample(source, keep_rows=rows).tolist() == with_rows


def test_points_possible_is_asked_about():
    with pytest.raises(AmbiguousTableError, match=r"Row 2 .*Points Possible.*skip_rows=\[2\]"):
        read_sample(FILES / "points_possible.csv", "Quiz 1 (101)")
    assert read_sample(FILES / "points_possible.csv", "Quiz 1 (101)", skip_rows=2).tolist() == MARKS


def test_subtotals_and_their_total():
    text = TEXT.replace("Di", "Subtotal,188\nDi") + "Subtotal,196\nTotal,384"
    with pytest.raises(AmbiguousTableError, match=r"skip_rows=\[5, 9\]"):
        read_sample(text)
    assert read_sample(text, skip_rows=[5, 9]).tolist() == VALUES


def test_answers_accumulate():
    text = TEXT.replace("x\n", "x\nPoints possible,100\n") + "Total,390"
    with pytest.raises(AmbiguousTableError, match=r"Row 2 .*skip_rows=\[9, 2\]"):
        read_sample(text, skip_rows=[9])


def test_a_total_may_include_a_kept_row():
    text = TEXT + "Max,70\nTotal,454\nMean,64.9"
    with pytest.raises(AmbiguousTableError, match=r"keep_rows=\[8\] "):
        read_sample(text)
    assert read_sample(text, keep_rows=[8]).tolist() == [*VALUES, 70]


def test_an_explicit_range_is_obeyed():
    assert read_sample(TEXT + "Total,384", last_row=8).tolist() == [*VALUES, 384]
    assert read_sample(TEXT + "Total,390", first_row=3, last_row=7).tolist() == VALUES[1:]
