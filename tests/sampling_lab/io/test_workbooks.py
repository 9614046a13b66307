"""xlsx files. Those named libreoffice_* were recalculated and saved by LibreOffice."""

import datetime
import io

import openpyxl
import pytest

from helpers import read_sample, read_table
from tests.sampling_lab.io.test_reading import FILES
from tests.sampling_lab.io.workbooks import create_workbook, replace_xml

WORKBOOK = create_workbook(data=[["x"], [1.5], [4]])


@pytest.mark.parametrize(
    ("name", "column", "expected"),
    [
        ("strict_open_xml.xlsx", "mark", [62, 71, 55, 80, 67, 74, 59, 88, 70, 64]),
        ("libreoffice_marks.xlsx", "mark", [61, 72, 55, 80, 67, 49]),
        ("libreoffice_marks.xlsx", "half", [30.5, 36, 27.5, 40, 33.5, 24.5]),
        ("libreoffice_formulas.xlsx", "gain", [3, 2, 4, 7]),
        ("libreoffice_formulas.xlsx", "lookup", [52, 61, 47, 70]),
        ("libreoffice_semicolons.csv", "after", [55.5, 63, 51, 77]),
    ],
)
def test_files(name, column, expected):
    assert read_sample(FILES / name, column).tolist() == expected


def test_a_formula_error_is_refused_with_its_row():
    with pytest.raises(ValueError, match="row 6: '#DIV/0!'"):
        read_sample(FILES / "libreoffice_formulas.xlsx", "ratio")


@pytest.mark.parametrize("rows", [[[1], ["=A2*2"], [5]], [[1], ["=A2*2"]]], ids=["inside", "last"])
def test_a_formula_with_no_saved_value_is_refused(rows):
    with pytest.raises(ValueError, match=r"row 3: .*no saved value.*save it"):
        read_sample(create_workbook(data=[["x"], *rows]))


def test_hidden_rows_are_reported(capsys):
    read_sample(FILES / "libreoffice_marks.xlsx", "mark")
    assert "Hidden rows count as data (row 3)." in capsys.readouterr().out


def test_the_total_of_a_filtered_sheet_is_asked_about():
    with pytest.raises(ValueError, match=r"Row 8 could be the total.*skip_rows=\[8\]"):
        read_sample(FILES / "libreoffice_filtered.xlsx", "mark")


def test_hidden_sheets_are_ignored():
    workbook = openpyxl.load_workbook(io.BytesIO(create_workbook(a=[["x"], [1]], b=[["x"], [2]])))
    workbook["a"].sheet_state = "hidden"
    workbook.save(file := io.BytesIO())
    assert read_sample(file.getvalue()).tolist() == [2]


def test_cell_types_become_labels():
    rows = [["day", "done", "code"], [datetime.date(2024, 5, 4), True, 7], ["later", False, 8]]
    table = read_table(create_workbook(data=rows), labels=rows[0])
    assert table.values.tolist() == [["2024-05-04", "True", "7"], ["later", "False", "8"]]


def add_far_cell(cell):
    return replace_xml(WORKBOOK, b"</sheetData>", b'<row r="1048576">%b</row></sheetData>' % cell)


def test_a_styled_empty_cell_far_away_is_ignored():
    assert read_sample(add_far_cell(b'<c r="XFD1048576" s="0"/>')).tolist() == [1.5, 4]


def test_a_value_far_away_is_refused_before_allocation():
    with pytest.raises(ValueError, match="limit of 250,000 rows"):
        read_sample(add_far_cell(b'<c r="XFD1048576"><v>1</v></c>'))


def test_unpacked_size_limit():
    with pytest.raises(ValueError, match="60 MB unpacked"):
        read_sample(replace_xml(WORKBOOK, b"</workbook>", b" " * 60_000_000))


@pytest.mark.parametrize(
    "content",
    [WORKBOOK[:900], replace_xml(WORKBOOK, b"</row>", b""), b"PK\x03\x04 broken"],
    ids=["truncated", "malformed XML", "not a zip"],
)
def test_a_damaged_workbook_is_refused(content):
    with pytest.raises(ValueError, match="not a readable xlsx"):
        read_sample(content)
