"""Derive a problem's seed from the assignment's name and the student's id.

Saved answers depend on every function here, so none of their results may ever change.
"""

import unicodedata
from numbers import Integral

from sampling_lab.homework.stream import hash_to_integer

POOL_SIZE = 1_000  # variants of an instructor's own problem, which are handed out without keys
MAX_ID_LENGTH = 100


def normalize_student_id(student_id: object) -> str:
    """Return the id in the form that seeds the data: case and extra spaces do not matter."""
    if isinstance(student_id, bool) or not isinstance(student_id, str | Integral):
        raise TypeError(f"student_id must be text in quotes, got {student_id!r}.")
    text = unicodedata.normalize("NFKC", str(student_id)).casefold()
    # Copying from a web page can add invisible format characters.
    text = " ".join("".join(char for char in text if unicodedata.category(char) != "Cf").split())
    if not text:
        raise ValueError("student_id is empty. Type your id between the quotes, and run the cell.")
    if len(text) > MAX_ID_LENGTH or not text.isprintable():
        raise ValueError(
            f"student_id must be at most {MAX_ID_LENGTH} printable characters, "
            f"got {text[:MAX_ID_LENGTH]!r}."
        )
    return text


def get_student_seed(assignment_name: str, problem_name: str, student_id: str) -> str:
    return f"{assignment_name}/{problem_name}/student/{student_id}"


def get_pool_index(assignment_name: str, problem_name: str, student_id: str) -> int:
    return hash_to_integer(get_student_seed(assignment_name, problem_name, student_id)) % POOL_SIZE


def get_pool_seed(assignment_name: str, problem_name: str, pool_index: int) -> str:
    return f"{assignment_name}/{problem_name}/pool/{pool_index}"
