"""The variants of an instructor's own problems, without keys, as a file to hand out.

The Python file that defines such a problem also computes its keys, so it stays with the instructor.
"""

import json
from dataclasses import asdict
from pathlib import Path

from sampling_lab.homework.assignment import AssignedProblem
from sampling_lab.homework.seeds import POOL_SIZE, get_pool_index
from sampling_lab.homework.statement import Prompt, Statement

POOL_VERSION = 1


def get_pool_file_name(assignment_name: str) -> str:
    return f"{assignment_name}.variants.json"


def serialize_pool(problems: list[AssignedProblem]) -> bytes:
    pool = {assigned.name: _generate_statements(assigned) for assigned in problems}
    content = {"version": POOL_VERSION, "problems": pool}
    return json.dumps(content, separators=(",", ":"), default=float).encode()  # NumPy scalars


def read_pool(path: Path, assignment_name: str, student_id: str) -> dict[str, Statement]:
    """Return the student's statement of each problem in the file at `path`, by problem name."""
    try:
        pool = json.loads(path.read_bytes())
        if pool["version"] != POOL_VERSION:
            raise ValueError(f"expected version {POOL_VERSION}, got {pool['version']!r}")
        statements = {}
        for name, variants in pool["problems"].items():
            fields = variants[get_pool_index(assignment_name, name, student_id)]
            prompts = {
                label: Prompt(**prompt | {"options": tuple(prompt["options"])})
                for label, prompt in fields["prompts"].items()
            }
            statements[name] = Statement(**fields | {"prompts": prompts})
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"{path} cannot be read ({error}). Download it again.") from None
    return statements


def _generate_statements(assigned: AssignedProblem) -> list[dict[str, object]]:
    statements = [assigned.generate_sample(index).statement for index in range(POOL_SIZE)]
    layouts = {tuple(prompt.kind for prompt in one.prompts.values()) for one in statements}
    if len(layouts) > 1:
        raise ValueError(
            f"Every variant of {assigned.name!r} must have the same kinds of part in the same "
            f"order, got {sorted(layouts)}."
        )
    if assigned.generate_sample().statement != statements[0]:
        raise ValueError(
            f"The problem {assigned.name!r} gave two variants for one seed, so it could not be "
            "graded. Take every random value from its stream."
        )
    return [asdict(statement) for statement in statements]
