"""Every answer that a released lesson could have stored still resolves to an option."""

import json
from pathlib import Path

from sampling_lab.exercises.content import get_questions
from sampling_lab.exercises.validation import find_question_error
from sampling_lab.files import compute_checksum

# For each question of commit f2275c4, the checksums of its option texts. "*" marks the right one.
RELEASED_OPTIONS = json.loads(Path(__file__).with_name("released_options.json").read_bytes())


def compute_option_checksums(question):
    return {
        compute_checksum(text.encode())[:8] + ("" if "myth" in option else "*")
        for option in question["options"]
        for text in [option["text"], *option.get("formerly", [])]
    }


def test_released_option_texts_resolve_with_the_same_correctness():
    questions = get_questions()
    unresolved = [
        (name, option_index)
        for name, checksums in RELEASED_OPTIONS.items()
        for option_index, checksum in enumerate(checksums.split())
        if name not in questions or checksum not in compute_option_checksums(questions[name])
    ]
    assert unresolved == [], 'Give each reworded option formerly = ["its old text"].'


def test_course_questions_are_valid():
    for name, question in get_questions().items():
        del question["lesson"]
        assert find_question_error(question) == "", name
