"""Write the notebook that students get for an assignment."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from sampling_lab.files import compute_checksum, write_file_atomically
from sampling_lab.homework.assignment import AssignedProblem, Assignment, load_assignment
from sampling_lab.homework.parts import RESAMPLE_COUNT
from sampling_lab.homework.pool import get_pool_file_name, serialize_pool
from sampling_lab.homework.statement import format_points

STAMP_KEY = "sampling_lab_handout"
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
GUIDE = f"""\
Your data are simulated from your student id, so they differ from your classmates'.

1. Type your id in the first code cell, and run it. Another id has other data, so check it now.
2. For each problem, run its first cell to see the questions and get the data. Work in as many \
cells as you like, and import what you need, as in `from helpers import bootstrap, mean`.
3. Replace each `...` with your answer, and run that cell. It says whether the answer is well \
formed and saved, but not whether it is right. To change an answer, run the cell again.
4. Run the last cell, save the notebook with its outputs, and hand in the `.ipynb` file.

Unless a question names a method, any sound one is accepted, by formula or by simulation. If you \
simulate, use at least {RESAMPLE_COUNT:,} samples or resamples, as the course's functions do."""
ANSWER_FORMS = {"number": "a number", "interval": "an interval: (low, high)"}
OPTION_FORM = 'a letter in quotes, such as "A"'


def write_handout(path: Path) -> list[Path]:
    """Write the files to hand out beside the assignment at `path`, and return their paths."""
    assignment = load_assignment(path)
    notebook_path = path.with_suffix(".ipynb")
    _check_replaceable(notebook_path)
    try:
        files = {notebook_path: nbformat.writes(_build_notebook(assignment)).encode()}
        if local_problems := [assigned for assigned in assignment.problems if assigned.is_local]:
            pool_path = path.with_name(get_pool_file_name(assignment.name))
            files[pool_path] = serialize_pool(local_problems)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    for output_path, content in files.items():
        write_file_atomically(output_path, content)
    return list(files)


def _build_notebook(assignment: Assignment) -> nbformat.NotebookNode:
    introduction = [
        f"# {assignment.title}",
        assignment.instructions.strip(),
        f"**{format_points(assignment.max_points)}.** {GUIDE}",
    ]
    cells = [
        new_markdown_cell("\n\n".join(filter(None, introduction)), id="introduction"),
        new_code_cell(_write_opening_code(assignment), id="open"),
    ]
    for assigned in assignment.problems:
        cells += _build_problem_cells(assigned)
    closing = "## Before you hand in\n\nRun this cell to list your answers. Then save the notebook."
    cells += [
        new_markdown_cell(closing, id="closing"),
        new_code_cell("homework.show_answers()", id="answers"),
    ]
    metadata = {"kernelspec": KERNEL, STAMP_KEY: _hash_sources(cells)}
    notebook: nbformat.NotebookNode = new_notebook(cells=cells, metadata=metadata)
    return notebook


def _write_opening_code(assignment: Assignment) -> str:
    entries = "".join(
        f"    {_quote_text(assigned.name)}: {assigned.points!r},\n"
        for assigned in assignment.problems
    )
    return (
        'student_id = ""  # type your id between the quotes\n\n'
        "from helpers import open_assignment\n\n"
        f"problems = {{\n{entries}}}\n"
        f"homework = open_assignment({_quote_text(assignment.name)}, student_id, problems)"
    )


def _build_problem_cells(assigned: AssignedProblem) -> list[nbformat.NotebookNode]:
    number, statement = assigned.number, assigned.generate_sample().statement
    code = f"homework.show_problem({number})"
    if statement.data:
        code = f"data_{number} = homework.get_data({number})\n{code}"
    cells = [
        new_markdown_cell(
            f"## Problem {number} ({format_points(assigned.points)})", id=f"heading-{number}"
        ),
        new_code_cell(code, id=f"problem-{number}"),
        new_code_cell("# Your work", id=f"work-{number}"),
    ]
    for label, prompt in statement.prompts.items():
        form = ANSWER_FORMS.get(prompt.kind, OPTION_FORM)
        code = f'homework.save_answer("{number}{label}", ...)  # {form}'
        cells.append(new_code_cell(code, id=f"answer-{number}{label}"))
    return cells


def _check_replaceable(path: Path) -> None:
    """Refuse to replace any file but a handout whose cells are unedited."""
    if not path.exists():
        return
    with suppress(ValueError, LookupError, TypeError):
        notebook = json.loads(path.read_bytes())
        if notebook["metadata"][STAMP_KEY] == _hash_sources(notebook["cells"]):
            return
    raise FileExistsError(
        f"{path} has been edited or is not a handout, and was not replaced. Move or delete it."
    )


def _hash_sources(cells: Iterable[Mapping[str, str | list[str]]]) -> str:
    sources = ["".join(cell["source"]) for cell in cells]
    return compute_checksum(json.dumps(list(filter(None, sources))).encode())[:16]


def _quote_text(text: str) -> str:
    """Return a Python literal in double quotes. A JSON string is one."""
    return json.dumps(text, ensure_ascii=False)
