"""Generate a variant of a problem from a seed, rejecting the draws that cannot be graded fairly."""

import traceback
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import isfinite
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sampling_lab.homework.parts import Part
from sampling_lab.homework.statement import (
    OPTION_LABELS,
    PART_LABELS,
    Columns,
    Statement,
    normalize_option_label,
)
from sampling_lab.homework.stream import RandomStream, hash_to_integer

MAX_DRAW_COUNT = 200


@dataclass(frozen=True)
class Variant:
    """One instance of a problem.

    context: the situation, as plain text.
    data:    a DataFrame, or a dict of columns of equal length. It may be empty.
    parts:   the questions, which are labelled a, b, c in this order.
    """

    context: str
    data: Mapping[str, ArrayLike] | pd.DataFrame
    parts: Sequence[Part]
    draw_index: int = field(default=0, kw_only=True)

    def __post_init__(self) -> None:
        if not self.parts or not all(isinstance(part, Part) for part in self.parts):
            raise TypeError(f"parts must be a list of ask_* results, got {self.parts!r}.")
        if not isinstance(self.context, str):
            raise TypeError(f"context must be text, got {self.context!r}.")
        if not isinstance(self.data, Mapping | pd.DataFrame):
            raise TypeError(
                "data must be a DataFrame or a dict of columns, which may be {}, got a value of "
                f"type {type(self.data).__name__}."
            )
        if isinstance(self.data, pd.DataFrame) and (
            any(self.data.index.names) or self.data.index.dtype.kind != "i"
        ):
            raise ValueError("data has row labels, which are not handed out. Call reset_index().")
        lengths = {name: len(_as_column(name, values)) for name, values in self.data.items()}
        if len(set(lengths.values())) > 1:
            raise ValueError(f"The columns of data must have one length, got {lengths}.")

    @property
    def parts_by_label(self) -> dict[str, Part]:
        return dict(zip(PART_LABELS, self.parts, strict=False))

    @cached_property
    def statement(self) -> Statement:
        """The variant without its keys."""
        columns: Columns = {name: _as_column(name, values) for name, values in self.data.items()}
        prompts = {label: part.prompt for label, part in self.parts_by_label.items()}
        return Statement(self.context, columns, prompts, self.draw_index)

    def find_defect(self) -> str | None:
        """Return why this variant cannot be graded fairly, or None if it can."""
        for label, part in self.parts_by_label.items():
            if defect := part.find_defect():
                return f"in part {label}, {defect}"
        return None

    def to_dict(self) -> dict[str, object]:
        """Return the variant as JSON data, keys included."""
        parts = [{"label": label, **part.to_dict()} for label, part in self.parts_by_label.items()]
        return {"context": self.context, "data": self.statement.data, "parts": parts}


@dataclass(frozen=True)
class Problem:
    """A problem with endless variants.

    skill: what it practises, in a few words, as `progress()` lists it.
    build: a function from a RandomStream to a Variant. It must take every random value from the
           stream, and give the same kinds of part in the same order each time.
    """

    skill: str
    build: Callable[[RandomStream], Variant]

    def generate_variant(self, seed: str) -> Variant:
        """Return the first draw for `seed` that has no defect."""
        defects: Counter[str] = Counter()
        for draw_index in range(MAX_DRAW_COUNT):
            variant = self.rebuild_variant(seed, draw_index)
            if (defect := variant.find_defect()) is None:
                return variant
            defects[defect] += 1
        raise ValueError(
            f"All {MAX_DRAW_COUNT} draws of the problem {self.skill!r} were rejected, most often "
            f"because {defects.most_common(1)[0][0]}."
        )

    def rebuild_variant(self, seed: str, draw_index: int) -> Variant:
        """Return one draw without checking it.

        Which draw is accepted depends on the keys. So `draw_index` is saved with each answer, and
        a student keeps the same data after a key or a tolerance is corrected.
        """
        try:
            variant = self.build(RandomStream(hash_to_integer(seed, draw_index)))
        except Exception as error:
            frame, line_number = list(traceback.walk_tb(error.__traceback__))[:2][-1]  # in `build`
            raise ValueError(
                f"The problem {self.skill!r} stopped with {type(error).__name__}: {error} "
                f"({Path(frame.f_code.co_filename).name}, line {line_number})"
            ) from error
        if not isinstance(variant, Variant):
            raise ValueError(f"The problem {self.skill!r} must return a Variant, got {variant!r}.")
        parts = [_shuffle_options(part, seed) for part in variant.parts]
        return replace(variant, parts=parts, draw_index=draw_index)


def _as_column(name: object, values: ArrayLike) -> list[float | str]:
    """Return `values` as a list that survives JSON unchanged, or raise ValueError."""
    if not isinstance(name, str) or np.ndim(values) != 1:
        raise ValueError(
            "Each column of data must have a name as text and one dimension, got the name "
            f"{name!r} with the shape {np.shape(values)}."
        )
    column: list[float | str] = np.asarray(values).tolist()
    for value in column:
        if not (isinstance(value, str | int) or (isinstance(value, float) and isfinite(value))):
            raise ValueError(
                f"The column {name!r} of data must hold text or finite numbers, got {value!r}."
            )
    return column


def _shuffle_options(part: Part, seed: str) -> Part:
    """Order the options by a hash of their text, which does not depend on the key.

    An option whose text is a label, such as "B", gets that label, so that the answer "B" has one
    meaning.
    """
    if not part.prompt.options:
        return part
    options = sorted(part.prompt.options, key=partial(hash_to_integer, seed))
    for index, label in enumerate(OPTION_LABELS[: len(options)]):
        for other_index, option in enumerate(options):
            if normalize_option_label(option) == label:
                options[index], options[other_index] = option, options[index]
                break
    return replace(part, prompt=replace(part.prompt, options=tuple(options)))
