"""The arguments of `analyze_data` that describe the study design."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from helpers.validation import Estimator

type ColumnNames = Hashable | Iterable[Hashable]
type Null = float | Mapping[Hashable, float] | None


class DefaultName(str):
    """The name of a column that the user did not name. Sentences leave it out."""


VALUE, GROUP, OUTCOME, COUNT = map(DefaultName, ("value", "group", "outcome", "count"))


@dataclass(frozen=True)
class Request:
    response: tuple[Hashable, ...]
    explanatory: tuple[Hashable, ...]
    statistic: str | Estimator | None = None
    success: Hashable = None
    order: tuple[Hashable, ...] = ()
    paired: Hashable = None  # None, a bool, or the name of an id column
    count: Hashable = None
    strata: Hashable = None
    cluster: Hashable = None
    null: Null = None
    is_from_pandas: bool = False  # a function then receives Series, as elsewhere in `helpers`

    @property
    def pair_id(self) -> Hashable:
        """The id column of a long table of pairs, or None."""
        return None if isinstance(self.paired, bool | np.bool_) else self.paired

    @property
    def is_paired(self) -> bool:
        return self.pair_id is not None or bool(self.paired)


def as_names(value: ColumnNames, parameter: str) -> tuple[Hashable, ...]:
    """One name or several, as a tuple without duplicates."""
    if value is None:
        return ()
    if isinstance(value, set | frozenset):
        raise TypeError(f"{parameter} must be a list or tuple, because a set has no order.")
    names = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    if not all(isinstance(name, Hashable) for name in names) or len(set(names)) < len(names):
        raise ValueError(
            f"{parameter} takes names, each once, but starts with {list(names[:4])!r}. For two "
            "samples without a table, pass a tuple: analyze_data((first, second))."
        )
    return names


def format_labels(labels: Iterable[Hashable], max_count: int = 12) -> str:
    """Labels as Python literals, for an error message."""
    items = list(labels)
    return ", ".join(map(repr, items[:max_count])) + (", ..." if len(items) > max_count else "")
