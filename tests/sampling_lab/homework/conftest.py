import textwrap

import pytest

from sampling_lab import store
from sampling_lab.homework import load_assignment, worksheet

LOCAL_PROBLEM_SOURCE = """
from sampling_lab.homework import Key, Mistake, Problem, Variant, ask_choice, ask_number

def build_birth_weights(stream):
    weights = stream.draw_normal(120, 15, 9, decimals=0)
    median = Mistake("Median", "That is the median.", sorted(weights)[4])
    return Variant(
        "A simulated hospital weighs 9 babies.",
        {"ounces": weights},
        [
            ask_number("Find the mean.", Key(weights.mean(), 1.5), "SECRET SOLUTION", [median]),
            ask_choice("Which unit?", "Ounces", "Read it.", [Mistake("Unit", "No.", "Grams")]),
        ],
    )

PROBLEMS = {"birth_weights": Problem("Find a mean", build_birth_weights)}
"""


@pytest.fixture
def directory(tmp_path, monkeypatch):
    """The directory of the running notebook."""
    monkeypatch.setattr(store, "get_ipython", lambda: None)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def local_problem_path(directory):
    path = directory / "problems" / "births.py"
    path.parent.mkdir()
    path.write_text(LOCAL_PROBLEM_SOURCE)
    return path


@pytest.fixture
def write_assignment(directory):
    """Return a function that writes week3.toml, and loads it."""

    def write(text):
        path = directory / "week3.toml"
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return load_assignment(path)

    return write


@pytest.fixture
def outputs(monkeypatch):
    """The outputs that a worksheet has displayed, in the notebook's format."""
    displayed = []

    def display(data, metadata, raw):
        displayed.append({"output_type": "display_data", "data": data, "metadata": metadata})

    monkeypatch.setattr(worksheet, "display", display)
    return displayed
