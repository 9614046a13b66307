"""The calibration jobs for stratified and cluster samples."""

from functools import partial

import numpy as np
from scipy import stats

from benchmarks import calibration_references as references
from benchmarks import calibration_samples as samples
from benchmarks.calibration_decisions import Job, decide_by_analysis
from benchmarks.calibration_samples import BINARY, NUMBERS, Setting
from sampling_lab.analysis.dataset import Layout

UNITS = [Setting((10,)), Setting((30,))]
CLUSTERS, STRATIFIED = [Setting((12,)), Setting((30,))], [Setting((60,))]
ONE_SAMPLE_DESIGNS = [
    ("cluster", "cluster", samples.draw_clusters, UNITS),
    ("stratified", "strata", samples.draw_ranked_strata, [Setting((30,)), Setting((100,))]),
]

SURVEY_JOBS = [
    Job(
        "cluster mean",
        UNITS,
        NUMBERS,
        samples.draw_clusters,
        decide_by_analysis(Layout.ONE_SAMPLE, sampling="cluster"),
        "ttest_1samp",
        references.run_mean_test,
    ),
    Job(
        "cluster proportion",
        UNITS,
        BINARY,
        samples.draw_clusters,
        decide_by_analysis(Layout.ONE_SAMPLE, label_count=2, sampling="cluster"),
        "ttest_1samp",
        references.run_mean_test,
    ),
    Job(
        "stratified mean",
        [Setting((20,)), Setting((100,))],
        NUMBERS,
        samples.draw_strata,
        decide_by_analysis(Layout.ONE_SAMPLE, sampling="strata"),
        "ttest_1samp",
        references.run_mean_test,
    ),
    Job(
        "stratified proportion",
        STRATIFIED,
        BINARY,
        samples.draw_ranked_strata,
        decide_by_analysis(Layout.ONE_SAMPLE, label_count=2, sampling="strata"),
        "ttest_1samp",
        references.run_mean_test,
    ),
    Job(
        "stratified several groups",
        STRATIFIED,
        NUMBERS,
        samples.add_groups(samples.draw_strata, 3),
        decide_by_analysis(Layout.SEVERAL_GROUPS, sampling="strata"),
        "f_oneway",
        references.split_groups(references.vectorize_test(stats.f_oneway)),
    ),
    Job(
        "stratified two-way table",
        STRATIFIED,
        ("tied", *BINARY),
        samples.add_groups(samples.draw_ranked_strata, 3),
        decide_by_analysis(Layout.SEVERAL_GROUPS, label_count=5, sampling="strata"),
        "chi2_contingency",
        references.split_groups(references.run_table_test),
    ),
    *(
        Job(
            f"cluster {name}",
            CLUSTERS,
            BINARY if label_count else NUMBERS,
            samples.add_groups(samples.draw_clusters, 2, by_unit=True, truth=truth),
            decide_by_analysis(Layout.TWO_GROUPS, name, label_count, "cluster"),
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
            decide_by_analysis(Layout.RELATION, name, sampling="cluster"),
            "pearsonr",
            references.ignore_units(references.run_correlation_test),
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
            decide_by_analysis(Layout.SEVERAL_GROUPS, name, label_count, "cluster"),
            "chi2_contingency" if label_count else "f_oneway",
            references.split_groups(
                references.run_table_test
                if label_count
                else references.vectorize_test(stats.f_oneway)
            ),
            min_size=30 if by_unit else 10,
        )
        for name, label_count, populations in [
            ("several groups", 0, (*NUMBERS, *BINARY)),
            ("two-way table", 5, ("tied", *BINARY)),
        ]
        for by_unit in (True, False)
    ),
    Job(
        "cluster goodness of fit",
        CLUSTERS,
        ("tied",),
        samples.draw_clusters,
        decide_by_analysis(Layout.ONE_SAMPLE, "goodness of fit", 5, "cluster"),
        "chisquare",
        references.run_fit_test,
    ),
    *(
        Job(
            f"{design} {name}",
            settings,
            NUMBERS,
            samples.set_parameter(sampler, partial(np.quantile, q=probability)),
            decide_by_analysis(Layout.ONE_SAMPLE, name, sampling=sampling),
            "quantile_test",
            references.ignore_units(partial(references.run_quantile_test, probability)),
        )
        for design, sampling, sampler, settings in ONE_SAMPLE_DESIGNS
        for name, probability in [("median", 0.5), ("90th percentile", 0.9)]
    ),
    *(
        Job(
            f"{design} SD",
            settings,
            NUMBERS,
            samples.set_parameter(sampler, np.std),
            decide_by_analysis(Layout.ONE_SAMPLE, "SD", sampling=sampling),
            "bootstrap",
            references.ignore_units(references.wrap_bootstrap(references.compute_sd)),
        )
        for design, sampling, sampler, settings in ONE_SAMPLE_DESIGNS
    ),
    Job(
        "cluster function",
        UNITS[:1],
        NUMBERS[:2],
        samples.set_parameter(samples.draw_clusters, lambda x: float(references.trim_mean(x))),
        decide_by_analysis(Layout.ONE_SAMPLE, references.trim_mean, sampling="cluster"),
        "bootstrap",
        references.ignore_units(references.wrap_bootstrap(references.trim_mean)),
        max_samples=300,
    ),
    *(
        Job(
            f"cluster {name}, unequal groups",
            [Setting((6, 24), 3)],
            populations,
            sampler,
            decide_by_analysis(Layout.TWO_GROUPS, name, sampling="cluster"),
            "ttest_ind",
            references.split_groups(references.vectorize_test(stats.ttest_ind)),
            max_samples=max_samples,
        )
        for name, populations, sampler, max_samples in [
            ("difference in means", NUMBERS, samples.draw_cluster_groups(0), 1_000),
            ("ratio of means", NUMBERS, samples.draw_cluster_groups(1), 1_000),
            ("difference in medians", NUMBERS[:1], samples.draw_cluster_groups(0, np.median), 300),
        ]
    ),
    Job(
        "cluster paired means",
        CLUSTERS,
        NUMBERS,
        samples.draw_cluster_relation,
        decide_by_analysis(Layout.PAIRS, sampling="cluster"),
        "ttest_rel",
        references.ignore_units(references.vectorize_test(stats.ttest_rel)),
    ),
    Job(
        "cluster regression",
        CLUSTERS,
        NUMBERS,
        samples.draw_cluster_regression,
        decide_by_analysis(Layout.REGRESSION, sampling="cluster"),
        "textbook t",
        lambda block, truth: references.run_coefficient_test((*block[1:3], block[0]), truth),
        min_size=30,
    ),
    Job(
        "stratified difference in means",
        STRATIFIED,
        NUMBERS,
        samples.add_groups(samples.draw_strata, 2),
        decide_by_analysis(Layout.TWO_GROUPS, sampling="strata"),
        "ttest_ind",
        references.split_groups(references.vectorize_test(stats.ttest_ind)),
    ),
    Job(
        "stratified difference in proportions",
        STRATIFIED,
        BINARY,
        samples.add_groups(samples.draw_ranked_strata, 2),
        decide_by_analysis(Layout.TWO_GROUPS, label_count=2, sampling="strata"),
        "ttest_ind",
        references.split_groups(references.vectorize_test(stats.ttest_ind)),
    ),
]
