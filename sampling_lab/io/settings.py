"""The settings that select how a file is read, and the error that requests one."""

from collections.abc import Sequence
from typing import TypedDict, cast

import numpy as np

from helpers.validation import as_count, check_choice


class ReadOptions(TypedDict, total=False):
    """The keyword arguments of `read_sample` and `read_table`. See docs/files.md."""

    sheet: str | None
    decimal: str | None
    separator: str | None
    header: int | None
    first_row: int | None
    last_row: int | None
    skip_rows: Sequence[int] | None
    keep_rows: Sequence[int] | None
    short_rows: str | None
    row_names: bool | None
    missing: Sequence[str] | None
    case_sensitive: bool | None


def validate_options(options: ReadOptions) -> ReadOptions:
    """Return a copy of `options` with normalized values and without those that are None."""
    valid: dict[str, object] = {}
    for name, value in options.items():
        if name not in ReadOptions.__optional_keys__:
            known = ", ".join(sorted(ReadOptions.__optional_keys__))
            raise TypeError(f"{name!r} is not a setting. The settings are {known}.")
        if value is None:
            continue
        if name in ("header", "first_row", "last_row"):
            value = as_count(value, name, at_least=int(name != "header"))
        elif name in ("skip_rows", "keep_rows"):
            value = [as_count(number, f"Each of {name}") for number in _as_list(value)]
        elif name == "missing":
            value = [str(marker).strip() for marker in _as_list(value)]
        elif name in ("decimal", "short_rows"):
            check_choice(value, (".", ",") if name == "decimal" else ("pad", "skip"), name)
        elif name == "separator" and value != "spaces" and len(str(value)) != 1:
            raise ValueError(f"separator should be one character or 'spaces', not {value!r}.")
        valid[name] = value
    return cast("ReadOptions", valid)


def _as_list(value: object) -> list[object]:
    return list(np.atleast_1d(np.asarray(list(value) if isinstance(value, set) else value, object)))


class AmbiguousTableError(ValueError):
    """The file has several readings. `choices` maps a description of each to its settings."""

    def __init__(self, problem: str, choices: dict[str, ReadOptions]) -> None:
        super().__init__(problem, choices)
        self.problem, self.choices = problem, choices

    def __str__(self) -> str:
        choices = [f"{format_options(value)} ({label})" for label, value in self.choices.items()]
        return f"{self.problem} Pass {' or '.join(choices)}."


def create_row_question(problem: str, rows: list[int], options: ReadOptions) -> AmbiguousTableError:
    """Ask whether `rows` are data. Each answer adds only those rows to the earlier answers."""
    skipped, kept = list(options.get("skip_rows") or ()), list(options.get("keep_rows") or ())
    choices: dict[str, ReadOptions] = {
        f"leave out {format_rows(rows)}": {"skip_rows": skipped + rows},
        f"keep {format_rows(rows)} as data": {"keep_rows": kept + rows},
    }
    if len(rows) > 1:
        choices[f"keep row {rows[0]}, and check the rest again"] = {"keep_rows": kept + rows[:1]}
    return AmbiguousTableError(problem, choices)


def format_options(options: ReadOptions) -> str:
    """Format `options` as keyword arguments in Python source."""
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


def format_rows(rows: Sequence[object]) -> str:
    """Format row numbers as 'row 3' or 'rows 3, 5', listing at most five."""
    listed = ", ".join(map(str, rows[:5])) + (", ..." if len(rows) > 5 else "")
    return f"row {listed}" if len(rows) == 1 else f"rows {listed}"
