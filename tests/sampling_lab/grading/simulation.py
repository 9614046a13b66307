"""Simulate a student's saved notebook. The benchmark uses this too."""

import json
from collections.abc import Collection

import numpy as np

from sampling_lab import store
from sampling_lab.homework import Assignment, Key, normalize_student_id
from sampling_lab.homework.submission import create_answer_record, load_assignment_record


def simulate_notebook(
    assignment: Assignment, student_id: str, wrong_parts: Collection[str] = (), padding: str = ""
) -> str:
    """Answer every part with its key, or with its first named mistake if it is in `wrong_parts`."""
    student_id = normalize_student_id(student_id)
    opening, records = load_assignment_record(assignment.name, student_id), []
    for assigned in assignment.problems:
        variant = assigned.problem.generate_variant(assigned.get_seed(student_id))
        for label, part in variant.parts_by_label.items():
            is_wrong = f"{assigned.number}{label}" in wrong_parts
            key = part.mistakes[0].answer if is_wrong else part.key
            value = np.asarray(key.value if isinstance(key, Key) else key).tolist()
            records.append(
                create_answer_record(opening, assigned.name, label, variant.statement, value)
            )
    outputs = [{"metadata": {store.METADATA_KEY: record}} for record in records]
    cell = {"cell_type": "code", "source": "raise SystemExit('ran')", "outputs": outputs}
    return json.dumps({"cells": [cell, {"cell_type": "markdown", "source": padding}]})
