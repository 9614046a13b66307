"""Multiple-choice questions, and exercises with checks, hints and solutions."""

from sampling_lab.exercises.exercise import UNCHANGED, Exercise
from sampling_lab.exercises.progress_card import progress
from sampling_lab.exercises.questions import predict, question
from sampling_lab.exercises.verdict import check, hint, solution

__all__ = ["UNCHANGED", "Exercise", "check", "hint", "predict", "progress", "question", "solution"]
