"""A calibration job, and the decision that a default makes for one sample."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from benchmarks import calibration_references as references
from benchmarks.calibration_samples import BINARY, Cell, Sampler, Setting
from helpers.results import TestResult
from helpers.validation import Array, Block, Estimator
from sampling_lab.analysis.columns import Column
from sampling_lab.analysis.dataset import Dataset, Layout
from sampling_lab.analysis.design import Design
from sampling_lab.analysis.naming import resolve_statistic
from sampling_lab.analysis.outcome import compute_outcome
from sampling_lab.analysis.request import Request

ALPHA = 0.05
INTERVAL_RESAMPLES, TEST_RESAMPLES = 999, 199


class Decision(NamedTuple):
    is_rejected: bool
    is_covered: bool | None = None  # None if there is no interval


@dataclass(frozen=True)
class Job:
    name: str
    settings: Sequence[Setting]
    populations: Sequence[str]
    draw_samples: Sampler
    evaluate_sample: Callable[[Block, float, int], Decision]  # (one sample, true value, seed)
    reference: str
    compute_reference: Callable[[Block, float], Array]  # SciPy's p-value for each sample
    min_size: int = 10  # where the target for symmetric data starts
    max_samples: int = 1_000
    is_resampled: bool = False
    is_counted: bool = False  # only the number of 1s in each array matters

    def list_cells(self) -> Iterator[Cell]:
        for setting in self.settings:
            for population in self.populations:
                if setting.sd_ratio == 1 or population not in BINARY:
                    yield Cell(setting, population)

    def count_samples(self, cell: Cell) -> int:
        return 500 if self.is_resampled and sum(cell.setting.sizes) > 200 else self.max_samples


def _build_dataset(layout: Layout, block: Block, label_count: int, sampling: str) -> Dataset:
    """What `analyze_data` extracts from a table. pandas would triple the time of a run."""
    labels = tuple(range(label_count)) or None
    if sampling:
        return _build_survey(layout, block, labels, sampling)
    if layout in (Layout.TWO_GROUPS, Layout.SEVERAL_GROUPS):
        codes = np.arange(float(len(block))).repeat([len(group) for group in block])
        groups = Column("group", codes, tuple(range(len(block))))
        return Dataset(layout, Column("y", np.concatenate(block), labels), (groups,))
    if layout in (Layout.RELATION, Layout.REGRESSION):
        *explanatory, response = (Column(index, values) for index, values in enumerate(block))
        return Dataset(layout, response, tuple(explanatory))
    first, *others = (Column("y", values, labels) for values in block)
    return Dataset(layout, first, tuple(others), ("first", "second") if others else ())


def _build_survey(
    layout: Layout, block: Block, labels: tuple[int, ...] | None, sampling: str
) -> Dataset:
    """`block` holds the response, any explanatory column, and then the strata or the clusters."""
    *columns, units = (
        Column(index, values, tuple(range(int(values.max()) + 1)))
        for index, values in enumerate(block[1:])
    )
    if layout in (Layout.PAIRS, Layout.RELATION, Layout.REGRESSION):
        columns = [Column(column.name, column.values) for column in columns]
    names = ("first", "second") if layout is Layout.PAIRS else ()
    strata, cluster = (units, None) if sampling == "strata" else (None, units)
    return Dataset(layout, Column("y", block[0], labels), tuple(columns), names, strata, cluster)


def decide_by_analysis(
    layout: Layout,
    statistic: str | Estimator | None = None,
    label_count: int = 0,
    sampling: str = "",
) -> Callable[[Block, float, int], Decision]:
    """`analyze_data` with its default method. Several groups need all their intervals to cover."""

    def evaluate_sample(block: Block, truth: float, seed: int) -> Decision:
        dataset = _build_dataset(layout, block, label_count, sampling)
        chosen = resolve_statistic(dataset, Request((), (), statistic))
        probabilities = references.LABEL_PROBABILITIES if statistic == "goodness of fit" else None
        n_resamples = TEST_RESAMPLES if chosen.is_omnibus else INTERVAL_RESAMPLES
        design = Design(dataset, chosen, n_resamples, seed, probabilities)
        null = None if chosen.is_omnibus else truth
        outcome = compute_outcome(design, None, null, "two-sided", 1 - ALPHA)
        if outcome.interval is not None:
            return Decision(outcome.is_significant, truth in outcome.interval)
        pairs = [
            row.compute_p_value(0, 1 - ALPHA, "two-sided") for row in outcome.fit.rows.values()
        ]
        return Decision(outcome.is_significant, min(pairs) > ALPHA if pairs else None)

    return evaluate_sample


def decide_by_test(
    test: Callable[..., TestResult], **options: bool
) -> Callable[[Block, float, int], Decision]:
    def evaluate_sample(block: Block, truth: float, seed: int) -> Decision:
        data, null = (block[0], {"null": truth}) if len(block) == 1 else (block, {})
        return Decision(
            test(data, n_resamples=TEST_RESAMPLES, rng=seed, **null, **options).p_value <= ALPHA
        )

    return evaluate_sample
