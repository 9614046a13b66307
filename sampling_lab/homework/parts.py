"""The parts of a problem: their keys, their named mistakes, and how an answer is judged."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np

from sampling_lab.codegen import get_import_lines
from sampling_lab.comparison import Bounds, find_nearest_match
from sampling_lab.homework.statement import Answer, AnswerFormatError, Prompt

type Value = float | tuple[float, float]  # a number, or the limits of an interval

# The fraction of its own tolerance by which a named mistake must clear the accepted range.
MISTAKE_MARGIN = 0.5
CORRECT_FEEDBACK = "Correct."
RESAMPLE_COUNT = 10_000  # the fewest that a student is told to use
DEFAULT_FEEDBACK = (
    "Not correct. Check which quantity is asked for, and each step of your method. A simulation "
    f"needs at least {RESAMPLE_COUNT:,} repetitions."
)


@dataclass(frozen=True)
class Key:
    """A numeric result, and how far a sound answer can be from it.

    value:        the result of the worked solution: a number, or (low, high).
    tolerance:    the allowance for simulation noise. Rounding is allowed for separately.
    alternatives: the results of other sound methods. Anything between them is accepted too.
    """

    value: Value
    tolerance: float = 0
    alternatives: Sequence[Value] = ()

    def __post_init__(self) -> None:
        if not self.tolerance >= 0:
            raise ValueError(f"tolerance must be 0 or more, got {self.tolerance!r}.")
        shape = np.shape(self.alternatives)
        if shape != (0,) and (not shape or shape[1:] != np.shape(self.value)):
            raise TypeError(
                f"alternatives must be a list of results like {self.value!r}, "
                f"got {self.alternatives!r}."
            )

    def compute_bounds(self, decimals: int, tolerance_factor: float = 1) -> Bounds:
        """Return the range of all the methods, widened for noise and for rounding to `decimals`."""
        results = np.array([self.value, *self.alternatives], float)
        results = results.reshape(len(results), -1)
        margin = self.tolerance * tolerance_factor + 0.51 * 10.0**-decimals
        low, high = results.min(axis=0) - margin, results.max(axis=0) + margin
        return Bounds(tuple(low.tolist()), tuple(high.tolist()))


@dataclass(frozen=True)
class Mistake:
    """A common wrong answer.

    name:     a short label that is the same in every variant. The class's mistakes are counted
              by it.
    feedback: what the student is told.
    answer:   the number, interval or option that the mistake leads to. A number or interval has
              the tolerance of the part's key, unless it is given as a Key.
    """

    name: str
    feedback: str
    answer: Key | Value | str


class Judgement(NamedTuple):
    is_correct: bool
    feedback: str
    mistake_name: str | None = None


@dataclass(frozen=True)
class Part:
    """One question of a variant. Build it with one of the `ask_*` functions."""

    prompt: Prompt
    key: Key | str
    solution: str
    mistakes: Sequence[Mistake] = ()
    code: str = ""
    evidence: Bounds | None = None
    threshold: float = 0

    def __post_init__(self) -> None:
        if not isinstance(self.solution, str):
            raise TypeError(f"solution of {self.prompt.ask!r} must be text, got {self.solution!r}.")

    @property
    def accepted(self) -> Bounds:
        """The accepted range of a number, or of each limit of an interval."""
        return self._compute_bounds(self.key)

    def judge_answer(self, answer: Answer) -> Judgement:
        """Judge an answer that `prompt.parse_answer` returned."""
        if self._measure_distance(answer, self.key) <= 1:
            return Judgement(True, CORRECT_FEEDBACK)
        distances = [self._measure_distance(answer, mistake.answer) for mistake in self.mistakes]
        index = find_nearest_match(dict(enumerate(distances)))
        if index is None:
            return Judgement(False, DEFAULT_FEEDBACK)
        return Judgement(False, self.mistakes[index].feedback, self.mistakes[index].name)

    def find_defect(self) -> str | None:
        """Return why this part cannot be graded fairly, or None if it can."""
        if isinstance(self.key, str):
            if len(set(self.prompt.options)) < len(self.prompt.options):
                return "two options have the same text"
            if self.evidence and any(
                low <= self.threshold <= high
                for low, high in zip(self.evidence.low, self.evidence.high, strict=True)
            ):
                return f"sound answers fall on both sides of the threshold {self.threshold:g}"
            return None
        accepted = self.accepted
        if not all(map(math.isfinite, accepted.low + accepted.high)):
            return f"the key {self.key.value} is not finite"
        try:
            self.prompt.parse_answer(self.key.value)
        except AnswerFormatError as error:
            return f"the key is not a well-formed answer ({error})"
        for mistake in self.mistakes:
            if accepted.overlaps(self._compute_bounds(mistake.answer, MISTAKE_MARGIN)):
                return f"the mistake {mistake.name!r} would pass"
        return None

    def describe_key(self) -> str:
        """Return the correct answer as a sentence, with the accepted range."""
        if isinstance(self.key, str):
            return self.prompt.format_answer(self.key)
        decimals, accepted = self.prompt.decimals, self.accepted
        scale = 10**decimals
        ranges = [
            (math.ceil(low * scale) / scale, math.floor(high * scale) / scale)
            for low, high in zip(accepted.low, accepted.high, strict=True)
        ]
        key = " to ".join(f"{number:z.{decimals}f}" for number in np.ravel(self.key.value))
        if all(low == high for low, high in ranges):
            return f"{key}."
        texts = [f"from {low:z.{decimals}f} to {high:z.{decimals}f}" for low, high in ranges]
        if self.prompt.kind == "number":
            return f"{key}. Answers {texts[0]} are accepted."
        return f"{key}. A lower limit {texts[0]} and an upper limit {texts[1]} are accepted."

    def format_code(self) -> str:
        """Return `code` with its imports, so that it runs in a cell where `data` is defined."""
        with suppress(SyntaxError):
            if import_lines := get_import_lines(self.code):
                return "\n".join([*import_lines, "", self.code])
        return self.code

    def to_dict(self) -> dict[str, object]:
        """Return JSON data with which an answer can be judged by comparison alone.

        `accepted` and each mistake's `answer` are the text of an option, or {"low", "high"} with
        one value for a number and two for an interval.
        """
        return {
            **asdict(self.prompt),
            "format": self.prompt.describe_format(),
            "accepted": self._serialize_answer(self.key),
            "mistakes": [
                {
                    "name": mistake.name,
                    "feedback": mistake.feedback,
                    "answer": self._serialize_answer(mistake.answer),
                }
                for mistake in self.mistakes
            ],
            "default_feedback": DEFAULT_FEEDBACK,
            "key": self.describe_key(),
            "solution": self.solution,
            "code": self.format_code(),
        }

    def _compute_bounds(self, expected: Key | Value | str, tolerance_factor: float = 1) -> Bounds:
        if isinstance(expected, str) or isinstance(self.key, str):
            raise TypeError(f"Part {self.prompt.ask!r} mixes options and numbers: {expected!r}.")
        key = expected if isinstance(expected, Key) else Key(expected, self.key.tolerance)
        return key.compute_bounds(self.prompt.decimals, tolerance_factor)

    def _measure_distance(self, answer: Answer, expected: Key | Value | str) -> float:
        if isinstance(answer, str):
            return 0 if answer == expected else math.inf
        return self._compute_bounds(expected).measure_distance(answer)

    def _serialize_answer(self, expected: Key | Value | str) -> object:
        return expected if isinstance(expected, str) else asdict(self._compute_bounds(expected))


def ask_number(
    ask: str,
    key: Key | float,
    solution: str,
    mistakes: Sequence[Mistake] = (),
    *,
    decimals: int = 2,
    is_proportion: bool = False,
    points: float = 1,
    code: str = "",
) -> Part:
    """Return a part whose answer is one number, asked for to `decimals` places.

    With `is_proportion`, an answer outside 0 to 1 is not well formed. `points` is the part's weight
    within its problem. `code` is shown with `solution`, and may use the DataFrame `data`.
    """
    prompt = Prompt("number", ask, points, decimals, is_proportion)
    return _build_numeric_part(prompt, key, solution, mistakes, code)


def ask_interval(
    ask: str,
    key: Key | tuple[float, float],
    solution: str,
    mistakes: Sequence[Mistake] = (),
    *,
    decimals: int = 2,
    is_proportion: bool = False,
    points: float = 1,
    code: str = "",
) -> Part:
    """Return a part whose answer is (low, high). The arguments are those of `ask_number`."""
    prompt = Prompt("interval", ask, points, decimals, is_proportion)
    return _build_numeric_part(prompt, key, solution, mistakes, code)


def ask_choice(
    ask: str, key: str, solution: str, mistakes: Sequence[Mistake], *, points: float = 1
) -> Part:
    """Return a part whose options are `key` and the answers of `mistakes`, in a random order."""
    prompt = Prompt("choice", ask, points, options=_list_options(key, mistakes))
    return Part(prompt, key, solution, mistakes)


def ask_conclusion(
    ask: str,
    key: str,
    solution: str,
    mistakes: Sequence[Mistake],
    *,
    evidence: Part,
    threshold: float,
    points: float = 1,
) -> Part:
    """Return a choice that depends on which side of `threshold` the answer to `evidence` lies.

    A variant is rejected if accepted answers to `evidence` lie on both sides.
    """
    prompt = Prompt("conclusion", ask, points, options=_list_options(key, mistakes))
    return Part(prompt, key, solution, mistakes, evidence=evidence.accepted, threshold=threshold)


def _build_numeric_part(
    prompt: Prompt, key: Key | Value, solution: str, mistakes: Sequence[Mistake], code: str
) -> Part:
    shape, form = ((), "a number") if prompt.kind == "number" else ((2,), "(low, high)")
    answers = {"key": key} | {f"Mistake {mistake.name!r}": mistake.answer for mistake in mistakes}
    for name, answer in answers.items():
        value = answer.value if isinstance(answer, Key) else answer
        if isinstance(value, str) or np.shape(value) != shape:
            raise TypeError(f"{name} of {prompt.ask!r} must be {form}, got {value!r}.")
    return Part(prompt, key if isinstance(key, Key) else Key(key), solution, mistakes, code)


def _list_options(key: str, mistakes: Sequence[Mistake]) -> tuple[str, ...]:
    answers = [key, *(mistake.answer for mistake in mistakes)]
    options = tuple(answer for answer in answers if isinstance(answer, str))
    if len(options) < max(len(answers), 2):
        raise TypeError(f"key and one or more mistakes must give options as text, got {answers}.")
    return options
