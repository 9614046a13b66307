"""`--report` and `--grade` on simulated classes, beside only parsing the same notebooks."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from unittest.mock import patch

import numpy as np
import psutil

from helpers import check, predict
from sampling_lab import store
from sampling_lab.exercises.content import get_exercises
from sampling_lab.homework import PROBLEM, load_assignment
from sampling_lab.resources import list_lessons
from tests.sampling_lab.grading.simulation import simulate_notebook

STUDENT_COUNT = 500
DISTINCT_COURSE_COUNT = 2  # the other students' lessons are hard links to these
PICTURE_BYTES = 200_000  # in each homework notebook
COMMAND_SCRIPT = "from sampling_lab.cli import main; main()"
PARSE_SCRIPT = """import json, pathlib
for path in pathlib.Path("class").iterdir(): json.loads(path.read_bytes())"""


def _answer_lesson(lesson: Path, rng: np.random.Generator) -> str:
    """Return `lesson` with a random answer to each question and exercise."""
    notebook = json.loads(lesson.read_bytes())
    for record in store.extract_records(notebook):
        if record["kind"] == "question":
            card = predict(record["name"])
            card.buttons[rng.integers(len(card.buttons))].click()
            record.update(card.record or {})
        elif record["kind"] == "exercise":
            exercise = get_exercises()[record["name"]]
            attempts = [exercise.solution, *exercise.slips.values()]
            attempt = attempts[rng.integers(len(attempts))]
            verdict = check(record["name"], attempt if exercise.cases else attempt())
            record.update(verdict.record or {})
    return json.dumps(notebook, indent=1)


def _prepare_report(directory: Path, rng: np.random.Generator) -> list[str]:
    for index in range(DISTINCT_COURSE_COUNT):
        with patch.dict(os.environ, SAMPLING_LAB_WORK=str(directory / f"store{index}")):
            for lesson in list_lessons():
                (directory / f"{index}{lesson.name}").write_text(_answer_lesson(lesson, rng))
    for index in range(1, STUDENT_COUNT + 1):
        for number, lesson in enumerate(list_lessons()):
            original = directory / f"{index % DISTINCT_COURSE_COUNT}{lesson.name}"
            name = f"name{index}_{index}_{index}{number:03}_{lesson.name}"
            (directory / "class" / name).hardlink_to(original)
    return ["--report", "class"]


def _prepare_grading(directory: Path, rng: np.random.Generator) -> list[str]:
    names = list(PROBLEM.course_tasks)[::5][:10]
    path = directory / "week.toml"
    path.write_text("[problems]\n" + "".join(f"{name} = 4\n" for name in names))
    assignment, ids = load_assignment(path), range(1, STUDENT_COUNT + 1)
    for index in ids:
        wrong_parts = [f"{number}a" for number in rng.choice(len(names), 3) + 1]
        notebook = simulate_notebook(assignment, f"s{index}", wrong_parts, "x" * PICTURE_BYTES)
        (directory / "class" / f"name{index}_{index}_{index}000_week.ipynb").write_text(notebook)
    (directory / "roster.csv").write_text("id,name\n" + "".join(f"s{k},name{k}\n" for k in ids))
    return ["--grade", "week.toml", "class", "--roster", "roster.csv"]


def _measure_process(directory: Path, script: str, *arguments: str) -> tuple[float, float]:
    """Return the seconds and the peak megabytes of a new process, imports included."""
    start_time, peak_bytes = perf_counter(), 0
    command = [sys.executable, "-c", script, *arguments]
    process = subprocess.Popen(command, cwd=directory, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak_bytes = max(peak_bytes, psutil.Process(process.pid).memory_info().rss)
        sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return perf_counter() - start_time, peak_bytes / 1e6


def print_report() -> None:
    print(f"| {STUDENT_COUNT} students | Notebooks | GB | Seconds | × parsing only | Peak MB |")
    print("|---|---|---|---|---|---|")
    for prepare in (_prepare_grading, _prepare_report):
        with TemporaryDirectory() as name:
            directory = Path(name)
            (directory / "class").mkdir()
            arguments = prepare(directory, np.random.default_rng(1))
            sizes = [path.stat().st_size for path in (directory / "class").iterdir()]
            seconds, megabytes = _measure_process(directory, COMMAND_SCRIPT, *arguments)
            ratio = seconds / _measure_process(directory, PARSE_SCRIPT)[0]
        print(
            f"| `{arguments[0]}` | {len(sizes):,} | {sum(sizes) / 1e9:.1f} | {seconds:.1f}"
            f" | {ratio:.1f} | {megabytes:.0f} |"
        )
