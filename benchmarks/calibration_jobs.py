"""Each default, with the cells in which it is measured and its counterpart in SciPy."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import stats

from benchmarks import calibration_references as references
from benchmarks import calibration_samples as samples
from benchmarks.calibration_samples import BINARY, NUMBERS, Cell, Sampler, Setting
from helpers import association_test, permutation_test, simulation_test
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
    *explanatory, units = (
        Column(index, values, tuple(range(int(values.max()) + 1)))
        for index, values in enumerate(block[1:])
    )
    if layout is Layout.RELATION:
        explanatory = [Column("x", block[1])]
    strata, cluster = (units, None) if sampling == "strata" else (None, units)
    return Dataset(layout, Column("y", block[0], labels), tuple(explanatory), (), strata, cluster)


def _decide_by_analysis(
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


def _decide_by_test(
    test: Callable[..., TestResult], **options: bool
) -> Callable[[Block, float, int], Decision]:
    def evaluate_sample(block: Block, truth: float, seed: int) -> Decision:
        data, null = (block[0], {"null": truth}) if len(block) == 1 else (block, {})
        return Decision(
            test(data, n_resamples=TEST_RESAMPLES, rng=seed, **null, **options).p_value <= ALPHA
        )

    return evaluate_sample


ONE = [Setting((10,)), Setting((30,)), Setting((500,))]
TWO = [
    Setting((10, 10)),
    Setting((10, 10), 3),
    Setting((10, 50)),
    Setting((10, 50), 3),
    Setting((50, 10), 3),
    Setting((100, 500), 2),
]
TWO_BINARY = [Setting((10, 10)), Setting((10, 50)), Setting((100, 500))]
THREE = [
    Setting((10, 10, 10)),
    Setting((10, 30, 30)),
    Setting((10, 30, 30), 3),
    Setting((100, 200, 500), 2),
]
PAIRS = [Setting((10,)), Setting((30,), 3), Setting((500,), 2)]
RELATED = [Setting((10,)), Setting((30,)), Setting((30,), 3), Setting((500,), 3)]
LARGE = [Setting((2_500,))]
SMALL = [Setting((6,))]
TWO_SMALL = [Setting((5, 5)), Setting((5, 15)), Setting((5, 15), 3)]
THREE_SMALL = [Setting((5, 5, 5)), Setting((5, 15, 15), 3)]
THREE_LARGE = [Setting((30, 500, 2_000))]
CLUSTERS, STRATIFIED = [Setting((12,)), Setting((30,))], [Setting((60,))]
ALL = (*NUMBERS, *BINARY)

JOBS = [
    Job(
        "mean",
        SMALL + ONE,
        ALL,
        samples.draw_one(np.mean),
        _decide_by_analysis(Layout.ONE_SAMPLE),
        "ttest_1samp",
        references.run_mean_test,
        is_resampled=True,
    ),
    Job(
        "median",
        ONE,
        NUMBERS,
        samples.draw_one(np.median),
        _decide_by_analysis(Layout.ONE_SAMPLE, "median"),
        "quantile_test",
        partial(references.run_quantile_test, 0.5),
    ),
    Job(
        "90th percentile",
        ONE[1:],
        NUMBERS,
        samples.draw_one(partial(np.quantile, q=0.9)),
        _decide_by_analysis(Layout.ONE_SAMPLE, "90th percentile"),
        "quantile_test",
        partial(references.run_quantile_test, 0.9),
    ),
    Job(
        "SD",
        SMALL + ONE,
        NUMBERS,
        samples.draw_one(np.std),
        _decide_by_analysis(Layout.ONE_SAMPLE, "SD"),
        "bootstrap",
        references.wrap_bootstrap(references.compute_sd),
        is_resampled=True,
    ),
    Job(
        "function",
        SMALL + ONE,
        NUMBERS,
        samples.draw_one(lambda values: float(references.trim_mean(values))),
        _decide_by_analysis(Layout.ONE_SAMPLE, references.trim_mean),
        "bootstrap",
        references.wrap_bootstrap(references.trim_mean),
        is_resampled=True,
    ),
    Job(
        "function, large sample",
        LARGE,
        ("skewed",),
        samples.draw_one(np.mean),
        _decide_by_analysis(Layout.ONE_SAMPLE, lambda x, axis=-1: x.mean(axis)),
        "ttest_1samp",
        references.run_mean_test,
        is_resampled=True,
    ),
    Job(
        "proportion",
        ONE,
        BINARY,
        samples.draw_one(np.mean),
        _decide_by_analysis(Layout.ONE_SAMPLE, label_count=2),
        "binomtest",
        references.loop_test(lambda x, p: stats.binomtest(int(x.sum()), len(x), p).pvalue),
        is_counted=True,
    ),
    Job(
        "difference in means",
        TWO_SMALL + TWO,
        ALL,
        samples.draw_groups(),
        _decide_by_analysis(Layout.TWO_GROUPS),
        "ttest_ind",
        references.vectorize_test(stats.ttest_ind),
    ),
    Job(
        "difference in medians",
        [Setting((6, 6)), Setting((6, 18), 3), *TWO],
        NUMBERS,
        samples.draw_groups(center=np.median),
        _decide_by_analysis(Layout.TWO_GROUPS, "median"),
        "bootstrap",
        references.wrap_bootstrap(references.subtract_medians),
        is_resampled=True,
    ),
    Job(
        "ratio of means",
        TWO_SMALL[2:] + TWO[1:4],
        NUMBERS,
        samples.draw_groups(1),
        _decide_by_analysis(Layout.TWO_GROUPS, "ratio of means"),
        "bootstrap",
        references.wrap_bootstrap(references.divide_means),
    ),
    *(
        Job(
            name,
            TWO_SMALL[:2] + TWO_BINARY + extra,
            BINARY,
            samples.draw_groups(truth),
            _decide_by_analysis(Layout.TWO_GROUPS, name, 2),
            "fisher_exact",
            references.loop_test(references.run_fisher_test),
            is_counted=True,
        )
        for name, truth, extra in [
            ("difference in proportions", 0, []),
            ("relative risk", 1, [Setting((30, 2_500))]),
            ("odds ratio", 1, [Setting((30, 2_500))]),
        ]
    ),
    Job(
        "paired means",
        SMALL + PAIRS,
        NUMBERS,
        samples.draw_pairs(),
        _decide_by_analysis(Layout.PAIRS),
        "ttest_rel",
        references.vectorize_test(stats.ttest_rel),
    ),
    Job(
        "paired ratio of means",
        PAIRS[:2],
        NUMBERS,
        samples.draw_pairs(1),
        _decide_by_analysis(Layout.PAIRS, "ratio of means"),
        "bootstrap",
        references.wrap_bootstrap(references.divide_means, paired=True),
    ),
    Job(
        "paired proportions",
        SMALL + ONE,
        BINARY,
        samples.draw_pairs(),
        _decide_by_analysis(Layout.PAIRS, label_count=2),
        "ttest_rel",
        references.vectorize_test(stats.ttest_rel),
    ),
    Job(
        "paired median difference",
        ONE[:2],
        NUMBERS,
        samples.draw_pairs(),
        _decide_by_analysis(Layout.PAIRS, "median difference"),
        "quantile_test",
        partial(references.run_quantile_test, 0.5),
    ),
    Job(
        "paired difference in medians",
        ONE[:2],
        NUMBERS,
        samples.draw_pairs(),
        _decide_by_analysis(Layout.PAIRS, "difference in medians"),
        "bootstrap",
        references.wrap_bootstrap(references.subtract_medians, paired=True),
    ),
    Job(
        "paired relative risk",
        ONE[1:],
        BINARY,
        samples.draw_pairs(1),
        _decide_by_analysis(Layout.PAIRS, "relative risk", 2),
        "ttest_rel",
        references.vectorize_test(stats.ttest_rel),
    ),
    Job(
        "several groups",
        THREE_SMALL + THREE + THREE_LARGE,
        ALL,
        samples.draw_groups(),
        _decide_by_analysis(Layout.SEVERAL_GROUPS),
        "f_oneway",
        references.vectorize_test(stats.f_oneway),
        is_resampled=True,
    ),
    Job(
        "goodness of fit",
        ONE + LARGE,
        ("tied",),
        samples.draw_one(np.mean),
        _decide_by_analysis(Layout.ONE_SAMPLE, "goodness of fit", 5),
        "chisquare",
        references.run_fit_test,
        is_resampled=True,
    ),
    Job(
        "two-way table",
        [*THREE[:2], Setting((200, 500, 2_000))],
        ("tied",),
        samples.draw_groups(),
        _decide_by_analysis(Layout.SEVERAL_GROUPS, label_count=5),
        "chi2_contingency",
        references.run_table_test,
    ),
    Job(
        "slope",
        [*SMALL, Setting((8,), 3), *RELATED],
        (*NUMBERS, "0/1"),
        samples.draw_relation(),
        _decide_by_analysis(Layout.RELATION),
        "linregress",
        references.vectorize_test(stats.linregress),
        min_size=30,
    ),
    Job(
        "correlation",
        SMALL + RELATED,
        NUMBERS,
        samples.draw_relation(),
        _decide_by_analysis(Layout.RELATION, "correlation"),
        "pearsonr",
        references.run_correlation_test,
        min_size=30,
    ),
    Job(
        "correlation of 0.6",
        ONE[:2],
        NUMBERS,
        samples.draw_relation(0.6),
        _decide_by_analysis(Layout.RELATION, "correlation"),
        "pearsonr",
        references.run_correlation_test,
        min_size=30,
    ),
    Job(
        "regression",
        [Setting((9,)), *RELATED[1:3]],
        NUMBERS,
        samples.draw_regression,
        _decide_by_analysis(Layout.REGRESSION),
        "textbook t",
        references.run_coefficient_test,
        min_size=30,
    ),
    Job(
        "regression, rare label",
        [Setting((60,)), Setting((60,), 3), Setting((200,), 3)],
        NUMBERS,
        samples.draw_rare_label,
        _decide_by_analysis(Layout.REGRESSION),
        "textbook t",
        references.run_coefficient_test,
        min_size=200,
    ),
    Job(
        "cluster mean",
        ONE[:2],
        NUMBERS,
        samples.draw_clusters,
        _decide_by_analysis(Layout.ONE_SAMPLE, sampling="cluster"),
        "ttest_1samp",
        references.run_mean_test,
    ),
    Job(
        "cluster proportion",
        ONE[:2],
        BINARY,
        samples.draw_clusters,
        _decide_by_analysis(Layout.ONE_SAMPLE, label_count=2, sampling="cluster"),
        "ttest_1samp",
        references.run_mean_test,
    ),
    Job(
        "cluster median",
        ONE[:1],
        NUMBERS[:1],
        samples.draw_clusters,
        _decide_by_analysis(Layout.ONE_SAMPLE, "median", sampling="cluster"),
        "quantile_test",
        lambda block, truth: references.run_quantile_test(0.5, block[:1], truth),
        max_samples=300,
    ),
    Job(
        "proportions in several groups",
        THREE[:2],
        BINARY,
        samples.draw_groups(),
        _decide_by_analysis(Layout.SEVERAL_GROUPS, label_count=2),
        "chi2_contingency",
        references.run_table_test,
        is_counted=True,
    ),
    Job(
        "stratified mean",
        [Setting((20,)), Setting((100,))],
        NUMBERS,
        samples.draw_strata,
        _decide_by_analysis(Layout.ONE_SAMPLE, sampling="strata"),
        "ttest_1samp",
        references.run_mean_test,
    ),
    Job(
        "stratified proportion",
        STRATIFIED,
        BINARY,
        samples.draw_stratified_labels,
        _decide_by_analysis(Layout.ONE_SAMPLE, label_count=2, sampling="strata"),
        "ttest_1samp",
        references.run_mean_test,
    ),
    Job(
        "stratified several groups",
        STRATIFIED,
        NUMBERS,
        samples.add_groups(samples.draw_strata, 3),
        _decide_by_analysis(Layout.SEVERAL_GROUPS, sampling="strata"),
        "f_oneway",
        references.split_groups(references.vectorize_test(stats.f_oneway)),
    ),
    Job(
        "stratified two-way table",
        STRATIFIED,
        ("tied", *BINARY),
        samples.add_groups(samples.draw_stratified_labels, 3),
        _decide_by_analysis(Layout.SEVERAL_GROUPS, label_count=5, sampling="strata"),
        "chi2_contingency",
        references.split_groups(references.run_table_test),
    ),
    *(
        Job(
            f"cluster {name}",
            CLUSTERS,
            BINARY if label_count else NUMBERS,
            samples.add_groups(samples.draw_clusters, 2, by_unit=True, truth=truth),
            _decide_by_analysis(Layout.TWO_GROUPS, name, label_count, "cluster"),
            "ttest_ind",
            references.split_groups(references.vectorize_test(stats.ttest_ind)),
        )
        for name, label_count, truth in [
            ("difference in means", 0, 0),
            ("difference in proportions", 2, 0),
            ("relative risk", 2, 1),
            ("odds ratio", 2, 1),
        ]
    ),
    *(
        Job(
            f"cluster {name}",
            CLUSTERS,
            NUMBERS,
            samples.draw_cluster_relation,
            _decide_by_analysis(Layout.RELATION, name, sampling="cluster"),
            "pearsonr",
            lambda block, truth: references.run_correlation_test(block[:2], truth),
            min_size=30,
        )
        for name in ("slope", "correlation")
    ),
    *(
        Job(
            f"cluster {name}, {'between' if by_unit else 'within'}",
            CLUSTERS,
            populations,
            samples.add_groups(samples.draw_clusters, 3, by_unit),
            _decide_by_analysis(Layout.SEVERAL_GROUPS, name, label_count, "cluster"),
            "chi2_contingency" if label_count else "f_oneway",
            references.split_groups(
                references.run_table_test
                if label_count
                else references.vectorize_test(stats.f_oneway)
            ),
            min_size=30 if by_unit else 10,
        )
        for name, label_count, populations in [
            ("several groups", 0, ALL),
            ("two-way table", 5, ("tied", *BINARY)),
        ]
        for by_unit in (True, False)
    ),
    Job(
        "cluster goodness of fit",
        CLUSTERS,
        ("tied",),
        samples.draw_clusters,
        _decide_by_analysis(Layout.ONE_SAMPLE, "goodness of fit", 5, "cluster"),
        "chisquare",
        references.run_fit_test,
    ),
    Job(
        "simulation_test",
        ONE,
        ALL,
        samples.draw_one(np.mean),
        _decide_by_test(simulation_test),
        "ttest_1samp",
        references.run_mean_test,
        is_resampled=True,
    ),
    Job(
        "permutation_test",
        TWO,
        ALL,
        samples.draw_groups(),
        _decide_by_test(permutation_test),
        "ttest_ind",
        references.vectorize_test(stats.ttest_ind),
        is_resampled=True,
    ),
    Job(
        "permutation_test, 3 groups",
        THREE,
        ALL,
        samples.draw_groups(),
        _decide_by_test(permutation_test),
        "f_oneway",
        references.vectorize_test(stats.f_oneway),
        is_resampled=True,
    ),
    Job(
        "permutation_test, pairs",
        PAIRS,
        NUMBERS,
        samples.draw_pairs(),
        _decide_by_test(permutation_test, paired=True),
        "ttest_rel",
        references.vectorize_test(stats.ttest_rel),
        is_resampled=True,
    ),
    Job(
        "association_test",
        RELATED,
        (*NUMBERS, "0/1"),
        samples.draw_relation(),
        _decide_by_test(association_test),
        "pearsonr",
        references.vectorize_test(stats.pearsonr),
        min_size=30,
        is_resampled=True,
    ),
]
