"""A clean table round-trips. A decorated one gives the same values or a question."""

import csv
import io
import statistics
from contextlib import suppress

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sampling_lab.io import AmbiguousTableError
from sampling_lab.io.reading import open_table
from tests.sampling_lab.io.workbooks import create_workbook

EXAMPLE_COUNT = 200
LABELS = st.sampled_from(
    ["Al", "Zoë", "Mary Ann", "Lee, Jo", 'say "hi"', "a;b", "S12", "Rocky: II", "#7", "(none)"]
)
NUMBER_TYPES = st.sampled_from(
    [
        st.integers(0, 1),
        st.integers(0, 5),
        st.integers(-50, 5_000),
        st.integers(1_990, 2_030),
        st.integers(-9_999, 9_999).map(lambda number: number / 10),
        st.integers(1, 999_999).map(lambda number: number / 1_000),
    ]
)
SUMMARIES = {
    "Total": sum,
    "": sum,
    "Mittelwert": statistics.mean,
    "Median": statistics.median,
    "SD": statistics.stdev,
    "Max": max,
    "n": len,
    "Stale total": lambda values: sum(values) + 7,
}


@st.composite
def tables(draw):
    """Draw a header, and complete rows of numbers with or without a label."""
    types = {name: draw(NUMBER_TYPES) for name in "xyz"[: draw(st.integers(1, 3))]}
    if draw(st.booleans()):
        types = {"who": LABELS} | types if draw(st.booleans()) else types | {"who": LABELS}
    rows = draw(st.lists(st.tuples(*types.values()).map(list), min_size=2, max_size=14))
    return list(types), rows


def is_last_row_a_total(header, rows):
    """The one unmarked row that the reader asks about: an exact sum of four non-zero rows."""
    columns = [cells for name, *cells in zip(header, *rows, strict=True) if name != "who"]
    is_sum = all(abs(sum(cells[:-1]) - cells[-1]) < 1e-9 for cells in columns)
    return is_sum and any(sum(map(bool, cells[:-1])) >= 4 for cells in columns)


def write_text(rows, separator, decimal=".", newline="\n"):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator=newline).writerows(
        [cell if isinstance(cell, str) else f"{cell:.12g}".replace(".", decimal) for cell in row]
        for row in rows
    )
    return file.getvalue()


def read_rows(content, header, is_named):
    table = open_table(content, header if is_named else [])
    numbers = [name for name in header if name != "who"]
    frame, _ = table.select_columns(numbers, [name for name in header if name == "who"])
    return frame[header].values.tolist()


@settings(max_examples=EXAMPLE_COUNT)
@given(tables(), st.sampled_from([",", ",", ",", "\t", "xlsx"]), st.booleans())
def test_a_clean_table_is_read_whole(table, separator, is_named):
    header, rows = table
    assume(not is_last_row_a_total(header, rows))
    if separator == "xlsx":
        content = create_workbook(data=[header, *rows])
    else:
        content = write_text([header, *rows], separator).encode()
    try:
        assert read_rows(content, header, is_named) == rows
    except AmbiguousTableError as error:
        # Without commas between columns, 1.250 beside 980 has two readings. No row is in doubt.
        if (separator == "," and len(header) > 1) or "decimal=" not in str(error):
            raise


@st.composite
def decorated_files(draw):
    """Draw a table, and a file of it with a title, a gap, summaries, a remark and a locale."""
    header, rows = draw(tables())
    body = list(rows)
    if header[0] == "who":
        names = draw(st.lists(st.sampled_from(list(SUMMARIES)), max_size=3, unique=True))
        columns = list(zip(*rows, strict=True))[1:]
        block = [[name, *(round(SUMMARIES[name](c), 3) for c in columns)] for name in names]
        body = (
            block + body if draw(st.booleans()) else body + [[]] * draw(st.integers(0, 1)) + block
        )
    if draw(st.booleans()):
        body.insert(draw(st.integers(0, len(body))), [])
        assume(not is_last_row_a_total(header, rows))
    title = draw(st.sampled_from([[], [["Class survey"]], [["Survey 2024"], []], [["# Exported"]]]))
    remark = draw(st.sampled_from([[], [[], ["Source: the office, 2024"]], [["* not checked"]]]))
    grid = [*title, header, *body, *remark]
    separator = draw(st.sampled_from([",", ";", "\t", "|", ",", ";", "xlsx"]))
    if separator == "xlsx":
        return header, rows, create_workbook(data=grid)
    if draw(st.booleans()):  # a spreadsheet pads every row to the same width
        grid = [row + [""] * (len(header) - len(row)) for row in grid]
    text = write_text(
        grid, separator, draw(st.sampled_from(".,")), draw(st.sampled_from(["\n", "\r\n"]))
    )
    return header, rows, text.encode(draw(st.sampled_from(["utf-8-sig", "utf-16", "cp1252"])))


@settings(max_examples=EXAMPLE_COUNT)
@given(decorated_files(), st.booleans())
def test_a_decorated_table_gives_the_same_values_or_a_question(file, is_named):
    header, rows, content = file
    with suppress(AmbiguousTableError):
        assert read_rows(content, header, is_named) == rows
