"""Read and validate the TOML files that declare steps."""

import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from sampling_lab.resources import COURSE_DIRECTORY
from sampling_lab.steps.model import Action, Step, StepSet
from sampling_lab.store import get_notebook_path

STEPS_DIRECTORY = COURSE_DIRECTORY / "steps"
ARROW_KEYS = ("left", "right", "up", "down")
INPUT_KEYS = ("set", "press", "key", "points")
MAX_TIMES = 1_000

# For each TOML key: a description of the valid values, and a predicate that accepts them.
type Schema = Mapping[str, tuple[str, Callable[[object], bool]]]


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_point(value: object) -> bool:
    return isinstance(value, list) and [type(part) in (int, float) for part in value] == [True] * 2


def _is_list_of(value: object, predicate: Callable[[object], bool]) -> bool:
    return isinstance(value, list) and bool(value) and all(map(predicate, value))


_TEXT = ("a non-empty string", _is_text)
_TABLES = ("a non-empty array of tables", lambda v: _is_list_of(v, lambda t: isinstance(t, dict)))
_STEP_SET_SCHEMA: Schema = {"steps": _TABLES, "demo": _TABLES}
_STEP_SCHEMA: Schema = {
    "ask": _TEXT,
    "answer": _TEXT,
    "actions": _TABLES,
    "given": ("an array of numbers or strings", lambda v: isinstance(v, list)),
}
_ACTION_SCHEMA: Schema = {
    "set": ("a table such as { n = 10 }", lambda v: isinstance(v, dict) and bool(v)),
    "press": _TEXT,
    "key": (f"one of {ARROW_KEYS}", lambda v: v in ARROW_KEYS),
    "points": ("an array of [x, height] pairs", lambda v: _is_list_of(v, _is_point)),
    "panel": ("an index from 0", lambda v: type(v) is int and v >= 0),
    "times": (f"an integer from 1 to {MAX_TIMES}", lambda v: type(v) is int and 0 < v <= MAX_TIMES),
    "expect": (
        "a string or an array of strings",
        lambda v: _is_text(v) or _is_list_of(v, _is_text),
    ),
}


def load_step_sets(path: Path) -> dict[str, StepSet]:
    """Every step set in the file at `path`, by name."""
    return {name: _parse_step_set(name, table, path) for name, table in _read_toml(path).items()}


def find_step_set(name: str) -> StepSet:
    """The step set called `name`, from `steps/` beside the notebook or else from the course."""
    known_names: set[str] = set()
    for directory in (get_notebook_path().with_name("steps"), STEPS_DIRECTORY):
        files = {path: _read_toml(path) for path in sorted(directory.glob("[!._]*.toml"))}
        paths = [path for path, tables in files.items() if name in list(tables)]
        if len(paths) > 1:
            raise ValueError(f"name={name!r} is declared in both {paths[0]} and {paths[1]}.")
        if paths:
            return _parse_step_set(name, files[paths[0]][name], paths[0])
        known_names.update(*files.values())
    raise ValueError(
        f"name={name!r} is not declared in steps/ beside the notebook, or in the course. "
        f"The declared names are {sorted(known_names)}."
    )


def _read_toml(path: Path) -> dict[str, object]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"steps/{path.name} is not valid UTF-8 TOML: {error}") from None


def _validate_table(
    table: object, schema: Schema, location: str, required_keys: tuple[str, ...] = ()
) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ValueError(f"{location} must be a table with keys from {list(schema)}: {table!r}.")
    for key, value in table.items():
        if key not in schema:
            raise ValueError(f"{location} has the unknown key {key!r}. Use {list(schema)}.")
        description, is_valid = schema[key]
        if not is_valid(value):
            raise ValueError(f"{location}: {key} must be {description}, not {value!r}.")
    for key in required_keys:
        if key not in table:
            raise ValueError(f"{location} lacks the key {key!r}.")
    return table


def _parse_step_set(name: str, table: object, path: Path) -> StepSet:
    location = f"In steps/{path.name}, {name}"
    fields = _validate_table(table, _STEP_SET_SCHEMA, location)

    def parse_steps(key: str, *required_keys: str) -> tuple[Step, ...]:
        return tuple(
            _parse_step(step, f"{location}.{key} number {number}", required_keys)
            for number, step in enumerate(fields.get(key, []), 1)
        )

    return StepSet(name, parse_steps("steps", "answer"), parse_steps("demo"))


def _parse_step(table: object, location: str, required_keys: tuple[str, ...]) -> Step:
    fields = _validate_table(table, _STEP_SCHEMA, location, ("ask", "actions", *required_keys))
    actions = tuple(
        _parse_action(action, f"{location}, action {number}")
        for number, action in enumerate(fields["actions"], 1)
    )
    given = tuple(map(str, fields.get("given", [])))
    return Step(fields["ask"].strip(), actions, fields.get("answer", "").strip(), given)


def _parse_action(table: object, location: str) -> Action:
    fields = dict(_validate_table(table, _ACTION_SCHEMA, location))
    if len(inputs := [key for key in INPUT_KEYS if key in fields]) > 1:
        raise ValueError(f"{location} has the keys {inputs}. Write one action for each.")
    expect = fields.get("expect", [])
    fields["expect"] = (expect,) if isinstance(expect, str) else tuple(expect)
    fields["points"] = tuple(map(tuple, fields.get("points", [])))
    return Action(**fields)
