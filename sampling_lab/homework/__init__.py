"""Randomised problems: practice with immediate feedback, assignments, and their scoring.

`handout` is not imported here, because nbformat would add to the memory of every lesson's kernel.
"""

from sampling_lab.homework.assignment import Assignment, load_assignment
from sampling_lab.homework.catalog import PROBLEM, list_problems
from sampling_lab.homework.parts import (
    Key,
    Mistake,
    Part,
    ask_choice,
    ask_conclusion,
    ask_interval,
    ask_number,
)
from sampling_lab.homework.practice import (
    generate_practice_variant,
    get_practice_data,
    start_practice,
)
from sampling_lab.homework.problems import Problem, Variant
from sampling_lab.homework.scoring import PartScore, Score, score_submission
from sampling_lab.homework.seeds import normalize_student_id
from sampling_lab.homework.stream import RandomStream
from sampling_lab.homework.submission import (
    Submission,
    collect_submissions,
    merge_submissions,
    read_submissions,
)
from sampling_lab.homework.worksheet import open_assignment

__all__ = [
    "PROBLEM",
    "Assignment",
    "Key",
    "Mistake",
    "Part",
    "PartScore",
    "Problem",
    "RandomStream",
    "Score",
    "Submission",
    "Variant",
    "ask_choice",
    "ask_conclusion",
    "ask_interval",
    "ask_number",
    "collect_submissions",
    "generate_practice_variant",
    "get_practice_data",
    "list_problems",
    "load_assignment",
    "merge_submissions",
    "normalize_student_id",
    "open_assignment",
    "read_submissions",
    "score_submission",
    "start_practice",
]
