"""The examples and the table of problems in docs/homework.md."""

import re
from pathlib import Path

from sampling_lab.homework import PROBLEM, start_practice

MANUAL = (Path(__file__).parents[3] / "docs" / "homework.md").read_text("utf-8")


def find_block(language, marker):
    blocks = re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)
    return next(block for block in blocks if marker in block)


def test_table_lists_every_problem():
    for name, task in PROBLEM.course_tasks.items():
        assert re.search(rf"\| {task.lesson} \|.*`{name}`", MANUAL), name


def test_example_assignment_and_corrections_load(write_assignment):
    text = find_block("toml", "[problems]") + find_block("toml", "[corrections]")
    assert list(write_assignment(text).corrections) == ["1a", "2b", "3c"]


def test_example_problem_can_be_practised(local_problem_path):
    local_problem_path.write_text(find_block("python", "PROBLEMS"), "utf-8")
    assert "simulated hospital" in repr(start_practice("births"))
