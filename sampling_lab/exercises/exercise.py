"""An exercise: a solution, its test cases and its common mistakes."""

import copy
import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sampling_lab.codegen import get_import_lines
from sampling_lab.exercises.inspection import (
    Function,
    format_value,
    has_constant_seed_in_loop,
    has_return_in_loop,
    references_function,
)
from sampling_lab.exercises.judging import (
    DEFAULT_TOLERANCE,
    NOT_STARTED,
    Judge,
    Judgement,
    Summary,
)

UNCHANGED = "This is what the starting code gives."
RETURN_IN_LOOP = "Your `return` is inside the loop, so the loop runs only once. Unindent it."
SEED_IN_LOOP = (
    "Your loop sets the same seed in every iteration, so every draw is the same. Create one "
    "random generator before the loop, and use it for every draw."
)
SEQUENCE_TYPES = (list, tuple, np.ndarray, pd.Series)

type Case = tuple[object, ...]


@dataclass(frozen=True)
class Exercise:
    """One exercise. Its answer is a function if it has `cases`, and otherwise a value.

    solution:  a function that solves it. For a value, it takes no arguments and returns the value.
    hint:      text that is shown on request.
    slips:     maps a feedback message to a wrong solution, written like `solution`.
    cases:     a tuple of arguments for each test case. Choose them so that the results of wrong
               methods are far from the solution's.
    tolerance: how far each number may be from the solution's. The default allows rounding to two
               decimals. For a simulated result, allow five Monte Carlo standard errors.
    summary:   reduces a result to the numbers that are compared.
    variable:  the name that the student's cell gives to a value, for the worked solution.
    without:   functions that the student's function may not call.
    rule:      a final test for an answer that is within `tolerance`. It receives the list of
               results, one for each case, and returns a message or None.
    reference: computes the expected result in place of `solution`, with less Monte Carlo error.
    alternatives: other sound methods, written like `solution`. Their results also pass.
    replaces:  the names of retired exercises. `check` with one of those names points to this one.
    """

    solution: Function
    hint: str
    slips: Mapping[str, Function] = field(default_factory=dict)
    cases: tuple[Case, ...] = ()
    tolerance: ArrayLike = DEFAULT_TOLERANCE
    summary: Summary = np.asarray
    variable: str = "answer"
    without: tuple[Function, ...] = ()
    rule: Callable[[list[Any]], str | None] | None = None
    reference: Function | None = None
    alternatives: tuple[Function, ...] = ()
    replaces: tuple[str, ...] = ()

    def judge_answer(self, answer: object) -> Judgement:
        """Judge a value or a function. The message's first line is the diagnosis."""
        if answer is ... or answer is None:
            return Judgement("missing", NOT_STARTED)
        if callable(answer) != bool(self.cases):
            expected = "the function itself, with no parentheses" if self.cases else "the result"
            message = f"Give check {expected}.\nYou gave {format_value(answer)}."
            return Judgement("malformed", message)
        if not callable(answer):
            return self._judge_results([answer])
        for helper in self.without:
            if references_function(answer, helper):
                message = f"Write this one without the helper {helper.__name__}."
                return Judgement("incorrect", message)
        judgement = self._judge_function(answer)
        if judgement.status in ("correct", "missing"):
            return judgement
        details = judgement.message.rpartition("\n")[2]
        if has_return_in_loop(answer):
            return Judgement("incorrect", f"{RETURN_IN_LOOP}\n{details}")
        if judgement.status == "incorrect" and has_constant_seed_in_loop(answer):
            return Judgement("incorrect", f"{SEED_IN_LOOP}\n{details}")
        return judgement

    def format_solution(self) -> str:
        """Return the solution's source with its imports, ready to paste into a cell."""
        source = textwrap.dedent(inspect.getsource(self.solution))
        if not self.cases:
            body = textwrap.dedent(source.split("\n", 1)[1])
            source = f"\n{body}".replace("\nreturn ", f"\n{self.variable} = ").lstrip()
        separator = "\n" if source.startswith("from ") else "\n\n"
        return ("\n".join(get_import_lines(source)) + separator + source).lstrip()

    def _judge_function(self, function: Function) -> Judgement:
        """Call `function` on every case. If it raises, retry with other sequence types.

        A wrong result from a retry counts only if the function needed another type. Otherwise it
        would hide the exception: lists of unequal length can be added, and arrays cannot.
        """
        needs_other_type = False
        failures: list[Judgement] = []
        for convert in (copy.copy, np.array, pd.Series, list):
            results = []
            for index, case in enumerate(copy.deepcopy(self.cases)):
                try:  # converting a ragged list to an array raises too
                    arguments = [convert(x) if isinstance(x, SEQUENCE_TYPES) else x for x in case]
                    results.append(function(*arguments))
                except Exception as error:
                    if not failures:
                        needs_other_type = isinstance(error, AttributeError | TypeError | KeyError)
                    message = (
                        f"Your function stopped with {type(error).__name__}: {error}\n"
                        f"It was called with {self._format_arguments(index)}."
                    )
                    failures.append(Judgement("malformed", message, case_index=index))
                    break
            else:
                judgement = self._judge_results(results)
                is_diagnosis = needs_other_type and judgement.status == "incorrect"
                if not failures or judgement.is_correct or is_diagnosis:
                    return judgement
        return failures[0]

    def _judge_results(self, results: list[object]) -> Judgement:
        judge = Judge(self.tolerance, self.summary)
        expected = self._expected_results[0]
        if not any(map(judge.find_format_error, results)):
            expected = min(self._expected_results, key=partial(judge.compute_distance, results))
        judgement = judge.judge_results(results, expected, lambda: self._slip_results)
        if judgement.is_correct and self.rule and (message := self.rule(results)):
            judgement = Judgement("incorrect", message)
        if judgement.status in ("correct", "missing"):
            return judgement
        result = format_value(results[judgement.case_index])
        if self.cases:
            details = f"With {self._format_arguments(judgement.case_index)}, it gave {result}."
        else:
            details = f"You gave {result}."
        return replace(judgement, message=f"{judgement.message}\n{details}")

    @cached_property
    def _expected_results(self) -> list[Sequence[object]]:
        return list(map(self._run_cases, [self.reference or self.solution, *self.alternatives]))

    @cached_property
    def _slip_results(self) -> dict[str, Sequence[object]]:
        return {message: self._run_cases(slip) for message, slip in self.slips.items()}

    def _run_cases(self, function: Function) -> Sequence[object]:
        return [function(*copy.deepcopy(case)) for case in self.cases or [()]]

    def _format_arguments(self, case_index: int) -> str:
        names = inspect.signature(self.solution).parameters
        pairs = zip(names, self.cases[case_index], strict=False)
        return " and ".join(f"{name} = {format_value(value)}" for name, value in pairs)


def summarize_estimates(estimates: ArrayLike) -> tuple[float, float]:
    """Return the mean and SD of simulated `estimates`, for use as an exercise's `summary`."""
    values = np.asarray(estimates, float)
    if values.size < 2:
        raise ValueError(f"estimates must hold at least 2 values, not {values.size}.")
    return float(values.mean()), float(values.std())
