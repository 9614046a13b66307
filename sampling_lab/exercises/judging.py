"""Compare the results of an exercise with the expected ones, and diagnose a mismatch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sampling_lab.comparison import Bounds, find_nearest_match

NOT_STARTED = "Not started yet. Replace the ... with your answer, and run the cell again."
DEFAULT_TOLERANCE = 0.0051  # accepts a result that was rounded to two decimals

type Status = Literal["missing", "malformed", "incorrect", "correct"]
# The argument is whatever a student's code returned, so its type is unconstrained.
type Summary = Callable[[Any], ArrayLike]


@dataclass(frozen=True)
class Judgement:
    """The outcome for one answer. `case_index` is the first test case that did not pass."""

    status: Status
    message: str
    case_index: int = 0

    @property
    def is_correct(self) -> bool:
        return self.status == "correct"


@dataclass(frozen=True)
class Judge:
    """Reduces results to numbers with `summary`, and compares those within `tolerance`.

    `tolerance` is absolute: one number, or one for each number that `summary` returns.
    """

    tolerance: ArrayLike = DEFAULT_TOLERANCE
    summary: Summary = np.asarray

    def judge_results(
        self,
        results: Sequence[object],
        expected: Sequence[object],
        get_mistakes: Callable[[], Mapping[str, Sequence[object]]],
    ) -> Judgement:
        """Judge one result for each test case.

        `get_mistakes` returns the results of each common mistake, by feedback message. It may be
        slow, so it is called only for a wrong answer.
        """
        for index, result in enumerate(results):
            if result is ...:
                return Judgement("missing", NOT_STARTED)
            if message := self.find_format_error(result):
                return Judgement("malformed", message, case_index=index)
        for index, (result, expected_result) in enumerate(zip(results, expected, strict=True)):
            if self.compute_distance([result], [expected_result]) > 1:
                mistakes = get_mistakes()
                distances = {key: self.compute_distance(results, mistakes[key]) for key in mistakes}
                if message := find_nearest_match(distances):
                    return Judgement("incorrect", message, index)
                return Judgement(*self._describe_mismatch(results, expected), case_index=index)
        return Judgement("correct", "Correct.")

    def find_format_error(self, result: object) -> str | None:
        """Return why `result` cannot be reduced to numbers, or None. Needs no expected value."""
        if result is None:
            return "Your function returns None. Is `return` missing?"
        try:
            numbers = self._summarize(result)
        except TypeError, ValueError, AttributeError, LookupError, OverflowError:
            return "That is not the kind of result that the task asks for."
        if np.isnan(numbers).any():
            return "The result has NaN, 'not a number'. Look for a missing value or an empty group."
        return None

    def compute_distance(self, results: Sequence[object], others: Sequence[object]) -> float:
        """Return the largest difference between two lists of results, in units of `tolerance`."""
        distances = []
        for result, other in zip(results, others, strict=True):
            numbers, other_numbers = self._summarize(result), self._summarize(other)
            if numbers.size != other_numbers.size:
                return np.inf
            bounds = Bounds.from_tolerance(other_numbers, self.tolerance)
            distances.append(bounds.measure_distance(numbers))
        return max(distances)

    def _describe_mismatch(
        self, results: Sequence[object], expected: Sequence[object]
    ) -> tuple[Status, str]:
        """Diagnose the errors that any task can have: a wrong count, order or unit."""
        for result, expected_result in zip(results, expected, strict=True):
            count, expected_count = (self._summarize(r).size for r in (result, expected_result))
            if count != expected_count:
                return "malformed", f"Expected {expected_count} number(s), but yours has {count}."
        message = "The result is not what the task asks for. Reread it, or open the hint."
        if isinstance(expected[0], float | tuple | list | np.ndarray):
            arrays = [np.asarray(result, float) for result in expected]
            if self.compute_distance(results, [np.flip(array) for array in arrays]) <= 1:
                message = (
                    "Right numbers, in reverse order. In an interval, the lower limit is first."
                )
            elif all(array.min() >= 0 and array.max() <= 1 for array in arrays):
                proportions = [np.asarray(result, float) / 100 for result in results]
                if self.compute_distance(proportions, expected) <= 1:
                    message = "That is a percentage. Give a proportion between 0 and 1."
        return "incorrect", message

    def _summarize(self, result: object) -> NDArray[np.float64]:
        with np.errstate(all="ignore"):
            return np.asarray(self.summary(result), float).ravel()
