"""Files as people save them."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import read_sample, read_table
from sampling_lab.io import AmbiguousTableError
from sampling_lab.io.reading import open_table
from tests.sampling_lab.io.workbooks import create_workbook

FILES = Path(__file__).parent / "files"
CLEAN = "name,größe\nJosé,1.5\nZoë,-22.25\nAl,1300\n"
VALUES = [1.5, -22.25, 1300]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


ROWS = [["name", "größe"], ["José", 1.5], ["Zoë", "-22,25"], ["Al", 1300]]
EQUIVALENT_FILES = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "csv module without newline=''": CLEAN.replace("\n", "\r\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "semicolons": EUROPEAN,
    "sep line": "sep=;\n" + EUROPEAN,
    "title": "Heights, spring term\n\n" + EUROPEAN,
    "padded title": "Heights,\n,\n" + CLEAN,
    "title with the column's name": "Größe\n" + CLEAN,
    "remarks": "# Exported: 2024\n# Source: me\n" + CLEAN,
    "empty rows": "\n" + CLEAN.replace("\nZ", "\n\n,\nZ") + "\n\n",
    "stray spaces": CLEAN.replace(",", " , ").replace("größe", "GRÖSSE "),
    "thousands": CLEAN.replace("1300", '"1,300.0"'),
    "European thousands": EUROPEAN.replace("1300", "1.300"),
    "aligned with spaces": "name      größe\nJosé Luis   1.5\nZoë      -22.25\nAl         1300\n",
    "spaces and decimal commas": EUROPEAN.replace(";", " "),
    "R with spaces": '"name" "größe"\n"1" "José" 1.5\n"2" "Zoë" -22.25\n"3" "Al" 1300\n',
    "R on screen": "  name  größe\n1 José   1.5\n2  Zoë -22.25\n3   Al   1300\n",
    "units": CLEAN.replace("größe", "größe\n,(mm)"),
    "header repeated": CLEAN.replace("Al,", "name,größe\nAl,"),
    "source below": CLEAN + "\nSource: school office, 2024\nMeasured in May\n",
    "footnote": CLEAN + "* without shoes\n",
    "total and remark": CLEAN + "合計,1279.25\nChecked by the office\n",
    "spaced thousands": EUROPEAN.replace("1300", "1\xa0300").replace("-", "−"),
    "totals": CLEAN + "Total,1279.25\n",
    "several summaries": CLEAN + "\nMean,426.4\nStd dev,757\nn,3\n",
    "bare total": CLEAN + "\n,1279.25\n",
    "title with a year": "Survey, 2024\n\n" + CLEAN,
    "one column": "größe\n1.5\n-22.25\n1300",
    "one column of decimal commas": "größe\n1,5\n-22,25\n1300",
    "xlsx": create_workbook(data=[["Heights"], [], *ROWS]),
    "xlsx with notes": create_workbook(notes=[["Read me"]], data=ROWS),
}


@pytest.mark.parametrize("column", ["größe", None])
@pytest.mark.parametrize("kind", EQUIVALENT_FILES)
def test_same_numbers_as_the_clean_file(kind, column, tmp_path):
    content = (
        EQUIVALENT_FILES[kind]
        if isinstance(EQUIVALENT_FILES[kind], bytes)
        else EQUIVALENT_FILES[kind].encode()
    )
    path = tmp_path / "data"
    path.write_bytes(content)
    assert read_sample(path, column).tolist() == VALUES
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    "source",
    [
        "1.5\n-22.25\n1300\n",
        "1,5\n-22,25\n1300",
        "Heights\n\nsize\n1.5\n-22.25\n1300",
        "１.５\n-22.25\n1300",
        io.StringIO("1.5, -22.25, 1300"),
        pd.DataFrame({"name": list("abc"), 2019: VALUES}),
        pd.Series(VALUES),
        "1.5, -22.25, 1300",
        io.StringIO("1.5 -22.25 1300"),
        "name,rating,x\na,average,1.5\nb,poor,-22.25\nc,average,1300",
    ],
)
def test_other_sources(source):
    assert read_sample(source).tolist() == VALUES


def test_empty_cells_are_counted(capsys):
    assert read_sample("x\n1\n\n3\nNA\n5\n\n").tolist() == [1, 3, 5]
    assert capsys.readouterr().out == "Left out 2 empty cells in 'x' (rows 3, 5).\n"


def test_rows_stay_lined_up():
    table = read_table("g,x,y\na,1,\nb,2,20\n,3,30\n007,4,40", ["x", "Y"], "g")
    assert table.to_dict("list") == {"x": [2, 4], "Y": [20, 40], "g": ["b", "007"]}


@pytest.mark.parametrize(("decimal", "first"), [(".", 1234), (",", 1.234)])
def test_the_decimal_mark_settles_an_ambiguity(decimal, first):
    assert read_sample("x\n1,234\n2,500", decimal=decimal)[0] == first


INVALID_FILES = {
    "row 2: '12 kg'": ("x\n12 kg\n13 kg\n14 kg", None),
    "row 5: 'u'": ("x,y\n1,2\n3,9\n\nu,v\n5,6\n7,1", "x"),
    "row 2: '1,234' could mean 1234 or 1.234": ("x\n1,234\n2,500", None),
    "'1.234' could mean": ("a;x\nu;1.234\nv;2.500", "x"),
    "two columns or one number": ("12,5\n13,1", None),
    "could be two columns": ("# made today\n1,17\n2,23\n3,95", None),
    "'1.250' could mean": ("a\tx\nu\t1.250\nv\t980", "x"),
    "one number or two": ("age height\n12 150\n13 160", None),
    "could be a name": ("Al,2010\nBo,2150\nCy,1850", None),
    "row 1: '12 lb'": ("Al,12 lb\nBo,4\nCy,5", None),
    "one decimal mark": ("a;x\nu;1,5\nv;2.5", "x"),
    "row 5: '12 kg'": ("Title\n\nx\n11\n12 kg", "x"),
    "row 1: '12 kg'": ("12 kg\n11\n13", None),
    "row 2: 'absent'": ("x\nabsent\n11\n13", None),
    "row 3: 'inf'": (pd.DataFrame({"x": [1, np.inf]}, [2, 3]), "x"),
    "name or the first value": ("2019\n55\n61", None),
    "columns are 'name', 'größe'": (CLEAN, "height"),
    "Say which column": ("x,y\n1,2\n3,4", None),
    "2 columns are called": ("x,x\n1,2\n3,4", "x"),
    "Row 3 has 3 cells": ("a,x\nu,1\nv,2,5\nw,3", "x"),
    "never closed": ('a,x\nu,1\n"v,2\nw,3\n', "x"),
    "Several sheets": (create_workbook(one=ROWS, two=ROWS), "größe"),
    "no values": ("x,y\n,\n,", "x"),
    "nothing to read": (b"", None),
    "not a CSV": (b"\x89PNG\r\n\x1a\n\0\0\0", None),
    "limit of 10 MB": (b"1\n" * 5_000_001, None),
    "limit of 250,000 rows": (b"1\n" * 250_002, None),
    "1,000,000 cells": (b"1;2;3;4;5;6\n" * 200_000, None),
    "limit of 250,000 rows or": (",".join(f"c{k}" for k in range(2001)) + "\n1" * 20_000, None),
    "row 3 is past the limit": ("x,y\n1,a\n2," + "b" * 140_000, None),
}


@pytest.mark.parametrize("message", INVALID_FILES)
def test_error_names_the_cause(message):
    with pytest.raises(ValueError, match=message):
        read_sample(*INVALID_FILES[message])


def test_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file at"):
        read_sample(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("name", "column", "values"),
    [
        ("state_totals.csv", "pupils", [120, 340, 560, 180]),
        ("total_in_second_column.csv", "mark", [61, 72, 55, 80, 67, 49]),
        ("state_called_sd.csv", "rate", [4.1, 5.6, 3.2, 6.9, 2.4, 7.3, 5.5]),
        ("brand_called_total.csv", "price", [4, 9, 5, 3, 7]),
        ("space_separated.txt", "height", [170.5, 165.2, 180.1]),
        ("spaced_top_rows.txt", "score", [90, 10, 20, 30, 40, 50]),
        ("prose_then_spaces.dat", "yield", [20.5, 21.5, 23, 25]),
        ("multi_select.csv", "time", [1.512, 1.25, 2.125]),
        ("survey_three_headers.csv", "Q1", [7, 6.5, 8, 5, 7.5]),
        ("r_row_names.csv", "count", [12, 15, 18]),
        ("dash_for_empty.csv", "wins", [3, 5, 4]),
        ("before_after_wide.csv", "after", [55, 63, 51, 72, 70, 60, 79, 44, 73, 59, 65, 83]),
    ],
)
def test_files(name, column, values):
    assert read_sample(FILES / name, column).tolist() == values


IRREGULAR_FILES = {
    "short label last": ("x,year,state\n4.1,2020,OR\n5.6,2020,PA", [4.1, 5.6]),
    "thousands with spaces": ("x\n1 170\n980\n2 165", [1170, 980, 2165]),
    "three decimals beside an integer": ("a,x\nu,1.125\nv,980", [1.125, 980]),
    "questions under the header": ("x,y\nHow old are you?,Town\n19,Ely\n21,Rye", [19, 21]),
    "a label that is also a name": ("axis,x\nx,5\ny,9\nz,2", [5, 9, 2]),
    "a separator ends each line": ("x,\n205,\n182,\n192,", [205, 182, 192]),
    "full stop for missing": ("a x\nu 5\nv .\nw 7", [5, 7]),
    "a colon in the last label": ("film,x\nUp,5\nAlien,7\nRocky: II,4", [5, 7, 4]),
}


@pytest.mark.parametrize("kind", IRREGULAR_FILES)
def test_irregular_files(kind):
    text, expected = IRREGULAR_FILES[kind]
    assert read_sample(text, "x").tolist() == expected


AMBIGUOUS_FILES = {
    "short row": (
        FILES / "short_row.txt",
        "height",
        "short_rows",
        [[30, 32, 36, 38], [30, 32, 6, 36, 38]],
    ),
    "pandas' default name": (
        pd.Series([170.5, 165.2]).to_csv(index=False),
        None,
        "header",
        [[170.5, 165.2], [0, 170.5, 165.2]],
    ),
    "an extra cell": ("a,x\n7,1,5\n8,2,6", "x", "row_names", [[5, 6], [1, 2]]),
    "multiple choice": ("a;x\n2,1;1.512\n3,1;1.250", "x", "decimal", [[1.512, 1.25], [1512, 1250]]),
    "thousands beside dates": (
        FILES / "thousands_beside_dates.csv",
        "Besucher",
        "decimal",
        [[2.15, 1.98, 3.025], [2150, 1980, 3025]],
    ),
    "thousands beside dates, pasted": (
        "Tag\tx\n04.05\t2.150\n05.05\t1.980",
        "x",
        "decimal",
        [[2.15, 1.98], [2150, 1980]],
    ),
    "sheets": (
        create_workbook(a=[["x"], [1], [2]], b=[["x"], [3], [4]]),
        "x",
        "sheet",
        [[1, 2], [3, 4]],
    ),
}


@pytest.mark.parametrize("kind", AMBIGUOUS_FILES)
def test_each_choice_gives_its_reading(kind):
    source, column, setting, expected = AMBIGUOUS_FILES[kind]
    with pytest.raises(AmbiguousTableError, match=f"{setting}=") as raised:
        read_sample(source, column)
    choices = raised.value.choices.values()
    assert [read_sample(source, column, **choice).tolist() for choice in choices] == expected


@pytest.mark.parametrize("title", ["Heights, spring\n", "Survey, 2024\n\nwho;Height, cm\n"])
def test_a_comma_in_a_title_does_not_split_decimal_commas(title):
    text = f"{title}Al;1,5\nBo;22,25\nCy;9,5\nDi;4,1\n"
    with pytest.raises(AmbiguousTableError, match="separator"):
        read_sample(text)
    assert read_sample(text, separator=";").tolist() == [1.5, 22.25, 9.5, 4.1]


def test_every_row_is_accounted_for():
    table = open_table("Marks\n\n" + CLEAN + "Sum,1279.25\n\nSource: the office")
    assert (table.header, list(table.cells.index)) == (3, [4, 5, 6])
    assert table.excluded_rows == {1: "title", 7: "summary", 9: "remark"}


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"decimal": ";"}, ValueError, "decimal.*';'"),
        ({"skip_rows": [0]}, ValueError, "skip_rows.*0"),
        ({"separator": "ab"}, ValueError, "separator.*'ab'"),
        ({"sep": ","}, TypeError, "'sep' is not a setting"),
        ({"header": 9}, ValueError, "header=9"),
    ],
)
def test_invalid_settings(settings, error, message):
    with pytest.raises(error, match=message):
        read_sample(CLEAN, **settings)


def test_missing_lists_codes_among_numbers():
    text = "x\n170\n-99\n165\nabsent\nNA\n181"
    assert read_sample(text, missing=[-99, "absent"]).tolist() == [170, 165, 181]


def test_incomplete_rows_can_be_kept():
    table = read_table("x,y\n1,\n2,20\n,30", ["x", "y"], dropna=False)
    np.testing.assert_array_equal(table, [[1, np.nan], [2, 20], [np.nan, 30]])


@pytest.mark.parametrize(
    ("source", "column", "row_count"),
    [
        ("Yes\nNo\nYes\nNo", "column 1", 4),
        ("Do you own a bike?\nYes\nNo\nYes\nOther: a scooter", "Do you own a bike?", 4),
        (FILES / "survey_three_headers.csv", "Q2", 5),
        (FILES / "before_after_long.csv", "time", 24),
        ("age\n18-24\n65+\n65+", "age", 3),
        ("# of pets\nnone\nmany\nnone", "# of pets", 3),
        ("test\n+\n-\n-\n+", "test", 4),
        ("a,b\n(none),(none)\nu,v\nw,z", "a", 3),
    ],
)
def test_each_label_is_read_once(source, column, row_count):
    assert len(read_table(source, labels=column)) == row_count


@pytest.mark.parametrize("extra_row", ["", "EU,NA\n"])
def test_na_that_could_be_a_label_is_asked_about(extra_row):
    text = (FILES / "region_called_na.csv").read_text() + extra_row
    with pytest.raises(AmbiguousTableError, match=r"missing=\[\].*missing=\['NA'\]"):
        read_table(text, "sales", "region")
    assert list(read_table(text, "sales", "region", missing=[])["region"]).count("NA") == 3
    assert len(read_table(text, "sales", "region", missing="NA")) == 5


@pytest.mark.parametrize(
    "text",
    ['"sex","x"\n"F",1\nNA,2\n"M",4', "sex,x\nF,1\nNA,2\nM,4\nF,NA"],
    ids=["write.csv", "write_csv"],
)
def test_missing_labels_from_r_need_no_setting(text):
    assert read_table(text, "x", "sex")["sex"].tolist() == ["F", "M"]


def test_labels_that_differ_in_capitals_are_merged(capsys):
    answers = read_table(FILES / "mixed_case_answers.csv", labels="Smoker")["Smoker"]
    assert answers.value_counts().to_dict() == {"Yes": 5, "no": 5}
    assert "case_sensitive=True" in capsys.readouterr().out


def test_genotypes_are_not_merged_without_asking():
    text = "genotype\nAA\nAa\naa\nAa"
    with pytest.raises(AmbiguousTableError, match="case_sensitive"):
        read_table(text, labels="genotype")
    assert read_table(text, labels="genotype", case_sensitive=True)["genotype"].nunique() == 3


@pytest.mark.parametrize("convert", [str, lambda text: pd.read_csv(io.StringIO(text))])
@pytest.mark.parametrize(
    "text",
    [(FILES / "pairs_with_gaps.csv").read_text(), "before,after\n1,5\n2,\n4,9\n8,3"],
    ids=["gaps in both", "a gap in one"],
)
def test_a_second_column_that_is_out_of_line_is_refused(text, convert):
    source = convert(text)
    assert type(read_sample(source, "before")) is np.ndarray
    with pytest.raises(ValueError, match=r"'before' and 'after'.*read_table.*paired=False"):
        read_sample(source, "after")
    expected = pd.read_csv(io.StringIO(text))
    for name, paired in (("before", None), ("after", False)):
        assert read_sample(source, name, paired=paired).tolist() == list(expected[name].dropna())
    assert (
        read_table(source, ["before", "after"]).values.tolist() == expected.dropna().values.tolist()
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [("a,b\n1,5\nNA,NA\n4,9", [[1, 4], [5, 9]]), ("a,b\n1,5\n4,9\n7,", [[1, 4, 7], [5, 9]])],
    ids=["the same gaps", "a shorter column"],
)
def test_columns_that_stay_in_line_can_be_read_separately(text, expected):
    assert [read_sample(text, name).tolist() for name in "ab"] == expected
