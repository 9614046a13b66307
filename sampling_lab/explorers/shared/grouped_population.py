"""A finite population in groups, and four designs for sampling it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from helpers.engine.progress import track_progress
from helpers.validation import Array, as_sample, has_variation

DESIGNS = ("simple random", "stratified", "cluster", "convenience")
CLUSTER_COUNTS = (1, 2, 3, 5, 10)
SAMPLE_COUNT = 2_000
MAX_ROWS, MAX_GROUPS = 50_000, 60

type RowIndices = NDArray[np.intp]


@dataclass(frozen=True)
class DesignResults:
    """Simulation results, indexed by design and sample size. `estimates` has a sample axis too."""

    estimates: Array
    coverage: Array


class GroupedPopulation:
    """The rows of a two-column table: a numeric response, then a group label.

    The groups are both the strata and the clusters. Each sample size is about the size of a
    whole number of groups. A convenience sample draws only from the first half of each group.
    """

    def __init__(self, table: pd.DataFrame) -> None:
        self.response_name, self.group_name = map(str, table.columns)
        self.values = as_sample(table.iloc[:, 0], f"response column {self.response_name!r}")
        codes, labels = pd.factorize(table.iloc[:, 1])
        self.group_sizes = np.bincount(codes)
        self._check_limits(labels)
        self.group_codes = codes.astype(np.uint8)  # a stable sort of bytes takes linear time
        self.group_means = np.bincount(codes, self.values) / self.group_sizes
        self.rank_in_group = pd.Series(codes).groupby(codes).cumcount().to_numpy()
        self._is_convenient = self.rank_in_group < self.group_sizes[codes] / 2
        self._group_rows = [np.flatnonzero(codes == code) for code in range(len(labels))]
        self.cluster_counts = self._map_sizes_to_cluster_counts()
        self.sizes = list(self.cluster_counts)

        # Among rows sorted by group, any prefix of this order is a proportional allocation.
        grouped_rows = np.concatenate(self._group_rows)
        quantiles = (self.rank_in_group / self.group_sizes[codes])[grouped_rows]
        self._allocation_order = quantiles.argsort(kind="stable")[: self.sizes[-1]]
        allocated_codes = codes[grouped_rows][self._allocation_order]
        self._stratum_weights = {
            n: (self.group_sizes / np.bincount(allocated_codes[:n]))[allocated_codes[:n]]
            / len(codes)
            for n in self.sizes
        }

    def _check_limits(self, labels: pd.Index) -> None:
        if len(self.values) > MAX_ROWS:
            raise ValueError(
                f"data should have at most {MAX_ROWS:,} rows, not {len(self.values):,}."
            )
        if not has_variation(self.values):
            raise ValueError(f"The response column {self.response_name!r} is constant.")
        if not 4 <= len(labels) <= MAX_GROUPS:
            raise ValueError(
                f"The group column {self.group_name!r} should have 4 to {MAX_GROUPS} labels, "
                f"not {len(labels):,}."
            )
        if self.group_sizes.min() < 2:
            raise ValueError(
                f"Each label in the group column {self.group_name!r} needs at least 2 rows, "
                f"but {labels[self.group_sizes.argmin()]} has 1."
            )

    def _map_sizes_to_cluster_counts(self) -> dict[int, int]:
        """Keep the sizes that reach every stratum and fit in the convenient half of the rows."""
        row_count, group_count = len(self.values), len(self.group_sizes)
        digits = -1 if row_count >= 100 * group_count else 0
        candidates = {
            min(int(round(count * row_count / group_count, digits)), row_count // 2): count
            for count in CLUSTER_COUNTS
            if 2 * count <= group_count
        }
        cluster_counts = {n: count for n, count in candidates.items() if n >= group_count}
        if len(cluster_counts) < 2:
            raise ValueError(
                f"data has too few rows ({row_count:,}) for the {group_count} labels in the group "
                f"column {self.group_name!r}. Pass more rows, or a column with fewer labels."
            )
        return cluster_counts

    def draw_samples(self, seed: int, sample_index: int) -> dict[tuple[str, int], RowIndices]:
        """Draw one sample without replacement for each (design, size). Sizes are nested."""
        generator = np.random.default_rng([seed, sample_index])
        shuffled = generator.permutation(len(self.values))
        by_group = shuffled[self.group_codes[shuffled].argsort(kind="stable")]
        stratified = by_group[self._allocation_order]
        convenient = shuffled.compress(self._is_convenient[shuffled])
        clusters = [self._group_rows[code] for code in generator.permutation(len(self.group_sizes))]
        samples = {}
        for n, cluster_count in self.cluster_counts.items():
            samples["simple random", n] = shuffled[:n]
            samples["stratified", n] = stratified[:n]
            samples["cluster", n] = np.concatenate(clusters[:cluster_count])
            samples["convenience", n] = convenient[:n]
        return samples

    def simulate_designs(self, seed: int) -> DesignResults:
        """Estimate the mean from `SAMPLE_COUNT` samples of each design and size.

        The coverage is that of the usual 95% t interval, which assumes independent rows.
        """
        population_mean = self.values.mean()
        deviations = self.values - population_mean  # centred, so sums of squares stay accurate
        statistics = np.empty((SAMPLE_COUNT, len(self.sizes) * len(DESIGNS), 4))
        for index in track_progress(range(SAMPLE_COUNT), SAMPLE_COUNT):
            for column, ((design, n), rows) in enumerate(self.draw_samples(seed, index).items()):
                sample = deviations[rows]
                error = total = sample.sum()
                if design == "stratified":
                    error = n * (self._stratum_weights[n] @ sample)
                statistics[index, column] = len(rows), error / len(rows), total, sample @ sample
        counts, errors, totals, squares = statistics.reshape(SAMPLE_COUNT, -1, len(DESIGNS), 4).T
        variances = np.maximum(squares - totals**2 / counts, 0) / (counts - 1)
        distinct_counts, inverse = np.unique(counts, return_inverse=True)
        critical_values = scipy.special.stdtrit(distinct_counts - 1, 0.975)[inverse]
        is_covered = np.abs(errors) <= critical_values * np.sqrt(variances / counts)
        return DesignResults(population_mean + errors, is_covered.mean(axis=2))
