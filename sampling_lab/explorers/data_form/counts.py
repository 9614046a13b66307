"""Convert counts, typed or from pandas, to a table with a column of counts."""

import re
from collections.abc import Hashable, Mapping

import pandas as pd

from helpers.validation import as_sample
from sampling_lab.analysis.inputs import explain_series, may_hold_counts

type Counts = Mapping[Hashable, object]  # each value is a count, or a mapping of counts
COUNT_COLUMN = "count"


def parse_counts(text: str) -> Counts:
    """Parse lines such as 'yes 3' or 'aspirin 104 of 11037', or a table with a header."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    matches = [re.fullmatch(r"(.*?[^\d,.\s])??[\s:]*(\d+) of (\d+)", line[:200]) for line in lines]
    rows = [[cell for cell in re.split(r"\s*[\t,;:]\s*", line[:2_000]) if cell] for line in lines]
    rows = [row if len(row) != 1 else row[0].rsplit(maxsplit=1) for row in rows]
    counts: dict[Hashable, object] = {}
    if all(matches):
        for name, successes, total in (match.groups("") for match in matches if match):
            outcomes: Counts = {"yes": int(successes), "no": int(total) - int(successes)}
            if len(lines) == 1:
                return outcomes
            counts[name.rstrip(":")] = outcomes
    elif all(len(row) == 2 and row[1].isdecimal() for row in rows):
        counts = {name: int(count) for name, count in rows}
    elif len(rows) > 2 and len(rows[1]) > 2:
        header, lines = rows[0][1 - len(rows[1]) :], lines[1:]
        if len(set(header)) == len(header) and not any(map(str.isdecimal, header)):
            for row in rows[1:]:
                if len(row) == len(header) + 1 and all(map(str.isdecimal, row[1:])):
                    counts[row[0]] = dict(zip(header, map(int, row[1:]), strict=True))
    if len(counts) != len(lines) or not counts:
        raise ValueError(
            "Type counts as “3 of 62”, or a line for each label or group, as in “yes 3” or "
            "“aspirin 104 of 11037”, or paste a table with its row and column names. "
            "Give each name once, with no totals and no commas inside numbers."
        )
    return counts


def create_count_table(counts: Counts) -> pd.DataFrame:
    """Return a row for each answer, or for each group and answer."""
    rows = []
    for label, value in counts.items():
        if isinstance(value, Mapping):
            rows += [
                {"group": str(label), "answer": str(answer), COUNT_COLUMN: count}
                for answer, count in value.items()
            ]
        else:
            rows.append({"answer": str(label), COUNT_COLUMN: value})
    values = as_sample([row[COUNT_COLUMN] for row in rows], "dict of counts", at_least=1)
    if len(invalid := values[(values < 0) | (values % 1 != 0)]):
        raise ValueError(f"Each count should be a whole number, 0 or more, not {invalid[0]:g}.")
    return pd.DataFrame(rows)


def is_value_counts(data: object) -> bool:
    """Whether `data` is the `value_counts` of labels. Raises if it could also be measurements."""
    if isinstance(data, pd.Series) and may_hold_counts(data):
        if data.name is None or data.index.nlevels > 1:
            raise explain_series(data, "source")
        has_labels = data.index.dtype.kind in "Ob" and data.index.is_unique
        if has_labels and data.dtype.kind == "i" and data.is_monotonic_decreasing:
            return True
        conversion, column = "to_dict()", data.name
    elif isinstance(data, pd.DataFrame) and data.index.name and data.columns.name:
        if data.empty or any(dtype.kind != "i" for dtype in data.dtypes):
            return False
        conversion, column = "to_dict('index')", data.columns[0]  # a crosstab or a pivot table
    else:
        return False
    raise ValueError(
        f"source could be counts of cases, or measurements. For counts, pass table.{conversion}. "
        f"For measurements, name a column, as in your_data(table, {str(column)!r})."
    )
