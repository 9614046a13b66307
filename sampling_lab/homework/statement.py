"""What a student sees of a problem, and the check that an answer is well formed. No keys."""

import json
import math
import re
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from string import ascii_lowercase, ascii_uppercase
from textwrap import shorten
from typing import Literal

import numpy as np
import pandas as pd

from sampling_lab.files import compute_checksum

type PartKind = Literal["number", "interval", "choice", "conclusion"]
type Answer = float | list[float] | str  # a number, [low, high], or the text of an option
type Columns = dict[str, list[float | str]]

PART_LABELS = ascii_lowercase
OPTION_LABELS = ascii_uppercase
_NUMBER_PATTERN = re.compile(r"\d+(?:[.,]\d+)*")


class AnswerFormatError(ValueError):
    """An answer is not well formed. The message does not depend on the key."""


@dataclass(frozen=True)
class Prompt:
    """The question of one part, and the form that its answer takes."""

    kind: PartKind
    ask: str
    points: float = 1
    decimals: int = 2
    is_proportion: bool = False
    options: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.ask, str):
            raise TypeError(f"ask must be text, got {self.ask!r}.")
        if not self.points > 0:
            raise ValueError(f"points must be positive, got {self.points!r}.")
        if not isinstance(self.decimals, int) or self.decimals < 0:
            raise ValueError(f"decimals must be an integer, 0 or more, got {self.decimals!r}.")

    def describe_format(self) -> str:
        if self.options:
            return f"Give one letter, A to {OPTION_LABELS[len(self.options) - 1]}."
        places = f"at least {self.decimals} decimal place{'s' * (self.decimals > 1)}"
        if self.kind == "interval":
            return f"Give the lower and the upper limit{f', to {places}' * (self.decimals > 0)}."
        if self.is_proportion:
            return f"Give a number from 0 to 1, to {places}."
        return f"Give a number, to {places}." if self.decimals else "Give a whole number."

    def parse_answer(self, value: object) -> Answer:
        """Return `value` in the form that is saved and judged, or raise AnswerFormatError."""
        if self.options:
            return self._parse_option(value)
        if self.kind == "number":
            return self._parse_number(value)
        if hasattr(value, "low") and hasattr(value, "high"):
            value = (value.low, value.high)
        limits = _list_elements(value)
        if len(limits) != 2:
            raise AnswerFormatError(
                f"Expected two limits, (low, high), got {_describe_value(value)}."
            )
        low, high = map(self._parse_number, limits)
        if low > high:
            raise AnswerFormatError(f"The lower limit comes first, got ({low:g}, {high:g}).")
        return [low, high]

    def format_answer(self, answer: Answer) -> str:
        if isinstance(answer, str):
            is_listed = answer in self.options
            return f"{OPTION_LABELS[self.options.index(answer)]}. {answer}" if is_listed else answer
        return " to ".join(f"{round(value, self.decimals + 2):.12g}" for value in np.ravel(answer))

    def has_too_few_decimals(self, answer: Answer) -> bool:
        """Return whether `answer` could have been rounded to fewer places than `decimals`."""
        if isinstance(answer, str) or not self.decimals:
            return False
        return all(round(value, self.decimals - 1) == value for value in np.ravel(answer).tolist())

    def _parse_option(self, value: object) -> str:
        if isinstance(value, str):
            if value in self.options:
                return value
            by_label = dict(zip(OPTION_LABELS, self.options, strict=False))
            if option := by_label.get(normalize_option_label(value)):
                return option
        last_label = OPTION_LABELS[len(self.options) - 1]
        raise AnswerFormatError(
            f'Expected one letter from "A" to "{last_label}", in quotes, '
            f"got {_describe_value(value)}."
        )

    def _parse_number(self, value: object) -> float:
        elements = _list_elements(value)
        element = elements[0] if len(elements) == 1 else None
        if isinstance(element, bool) or not isinstance(element, str | Real | Decimal):
            raise AnswerFormatError(f"Expected one number, got {_describe_value(value)}.")
        try:
            number = float(element.replace("−", "-") if isinstance(element, str) else element)
        except ValueError, OverflowError:
            raise AnswerFormatError(
                f"Expected a number with no comma, unit or % sign, got {_describe_value(value)}."
            ) from None
        if not math.isfinite(number):
            raise AnswerFormatError(f"Expected a finite number, got {number}.")
        if self.is_proportion and not 0 <= number <= 1:
            raise AnswerFormatError(
                f"Expected a number from 0 to 1 (0.25 for 25%), got {number:g}."
            )
        return number


@dataclass(frozen=True)
class Statement:
    """One variant of a problem without its keys. `prompts` is keyed by part label."""

    context: str
    data: Columns
    prompts: dict[str, Prompt]
    draw_index: int

    def get_data(self) -> pd.DataFrame:
        """Return a new DataFrame of the data."""
        return pd.DataFrame(self.data)

    def divide_points(self, points: float) -> dict[str, float]:
        """Return each part's fraction of `points`, by part label."""
        total_weight = sum(prompt.points for prompt in self.prompts.values())
        return {
            label: points * prompt.points / total_weight for label, prompt in self.prompts.items()
        }

    def compute_digest(self, label: str) -> str:
        """Return a digest of the data, the parts' kinds, and the numbers that part `label` states.

        The wording, the keys and the tolerances are left out, so that they can be corrected.
        """
        columns = [
            [cell if isinstance(cell, str) else f"{cell + 0.0:.10g}" for cell in column]
            for column in self.data.values()
        ]
        numbers = _NUMBER_PATTERN.findall(f"{self.context} {self.prompts[label].ask}")
        kinds = [prompt.kind for prompt in self.prompts.values()]
        return compute_checksum(json.dumps([columns, numbers, kinds]).encode())[:16]


def normalize_option_label(text: str) -> str:
    """Return "B" for "b", "B." or "(B)"."""
    return text.strip(" .()").upper()


def format_points(points: float) -> str:
    return f"{round(points, 2):g} point{'s' * (points != 1)}"


def _list_elements(value: object) -> list[object]:
    if isinstance(value, np.ndarray | np.generic | pd.Series | pd.DataFrame):
        return list(np.ravel(value).tolist())
    return list(value) if isinstance(value, list | tuple) else [value]


def _describe_value(value: object) -> str:
    if (count := len(_list_elements(value))) > 2:
        return f"{count:,} values ({type(value).__name__})"
    if value is None or isinstance(value, str | float | list | tuple):
        return shorten(repr(value), 60, placeholder="…")
    return f"a value of type {type(value).__name__}"
