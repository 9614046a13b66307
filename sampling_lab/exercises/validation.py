"""Validate the definition of a question or exercise. Each function returns an error, or ""."""

import inspect
from collections.abc import Mapping

from sampling_lab.exercises.exercise import Exercise


def find_question_error(question: object) -> str:
    if not isinstance(question, dict) or not isinstance(question.get("ask"), str):
        return 'needs its name in [brackets], and then a line ask = "..."'
    if unknown_keys := question.keys() - {"ask", "options", "covers"}:
        return f"has {min(unknown_keys)!r}, which is not one of ask, options and covers"
    options, covers = question.get("options"), question.get("covers", 0)
    if not isinstance(covers, int) or covers < 0:
        return f"needs a whole number of cells for covers, not {covers!r}"
    if not isinstance(options, list) or len(options) < 2:
        return "needs a list of two or more options"
    for number, option in enumerate(options, 1):
        if error := _find_option_error(option):
            return f"{error} in option {number}"
    texts = [text for option in options for text in {option["text"], *option.get("formerly", [])}]
    if duplicates := [text for text in texts if texts.count(text) > 1]:
        return f"has two options with the same text, {duplicates[0]!r}"
    if sum("myth" not in option for option in options) != 1:
        return "needs a myth in every option but one, which is the right answer"
    return ""


def find_exercise_error(exercise: object) -> str:
    if not isinstance(exercise, Exercise):
        return f"should be Exercise(solution, hint), not a {type(exercise).__name__}"
    if not inspect.isfunction(exercise.solution) or exercise.solution.__name__ == "<lambda>":
        return "needs a solution written with def, and named without parentheses"
    if not isinstance(exercise.hint, str):
        return f"needs a hint in quotes, not {exercise.hint!r}"
    if not isinstance(exercise.slips, Mapping) or not all(map(callable, exercise.slips.values())):
        return 'needs slips in the form {"message": function}'
    if not isinstance(exercise.alternatives, list | tuple):
        return f"needs alternatives in the form (function,), not {exercise.alternatives!r}"
    if not _is_list_of(exercise.replaces, str):
        return f'needs replaces in the form ("old_name",), not {exercise.replaces!r}'
    if not _is_list_of(exercise.cases, tuple):
        return "needs a tuple of arguments for each case, as in cases=(([1, 2, 3],),)"
    try:
        for case in exercise.cases or [()]:
            inspect.signature(exercise.solution).bind(*case)
    except TypeError as error:
        return f"needs cases that fit its solution: {error}"
    return ""


def _find_option_error(option: object) -> str:
    if not isinstance(option, dict) or option.keys() - {"myth", "formerly"} != {"text", "why"}:
        return "needs text and why, and allows only myth and formerly besides,"
    for key, value in option.items():
        if key == "formerly":
            if not _is_list_of(value, str):
                return f'needs formerly = ["old text"], not {value!r},'
        elif not isinstance(value, str) or not value:
            return f"needs text in quotes for {key}, not {value!r},"
    return ""


def _is_list_of(value: object, item_type: type) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, item_type) for item in value)
