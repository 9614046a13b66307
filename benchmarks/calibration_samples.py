"""Populations and study designs from which the calibration draws its samples."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy import stats

from helpers.validation import Array, Block

GRID = (np.arange(100_000) + 0.5) / 100_000

# The first three have SD 1.
POPULATIONS = {
    "normal": stats.norm(),
    "skewed": stats.expon(),
    "tied": stats.binom(4, 0.5),
    "0/1": stats.bernoulli(0.5),
    "rare 0/1": stats.bernoulli(0.15),
}
NUMBERS, BINARY = ("normal", "skewed", "tied"), ("0/1", "rare 0/1")


class Setting(NamedTuple):
    sizes: tuple[int, ...]
    sd_ratio: float = 1  # the first group's SD over the others', or that of y at |x| = 2 over x = 0


class Cell(NamedTuple):
    setting: Setting
    population: str

    def draw_values(self, rng: Generator, *shape: int) -> Array:
        return np.asarray(POPULATIONS[self.population].rvs(shape, random_state=rng), float)

    def compute_parameter(self, statistic: Callable[[Array], float]) -> float:
        return float(statistic(POPULATIONS[self.population].ppf(GRID)))

    @property
    def mean(self) -> float:
        return float(POPULATIONS[self.population].mean())


# Draws every sample of a cell (one in each row of each array), with the true value.
type Sampler = Callable[[Cell, Generator, int], tuple[Block, float]]


def draw_one(statistic: Callable[[Array], float]) -> Sampler:
    def draw_samples(cell: Cell, rng: Generator, count: int) -> tuple[Block, float]:
        return (cell.draw_values(rng, count, *cell.setting.sizes),), cell.compute_parameter(
            statistic
        )

    return draw_samples


def draw_groups(truth: float = 0, center: Callable[[Array], float] = np.mean) -> Sampler:
    """Groups with equal centres. Numbers are centred on 10, so that a ratio of means exists."""

    def draw_samples(cell: Cell, rng: Generator, count: int) -> tuple[Block, float]:
        first, *others = (cell.draw_values(rng, count, size) for size in cell.setting.sizes)
        if cell.population in BINARY or (cell.setting.sd_ratio == 1 and not truth):
            return (first, *others), truth
        origin = cell.mean if center is np.mean else round(cell.compute_parameter(center), 9)
        first = cell.setting.sd_ratio * (first - origin) + origin
        return tuple(group - origin + 10 for group in (first, *others)), truth

    return draw_samples


def draw_pairs(truth: float = 0) -> Sampler:
    """Two measurements that share a case effect or, for 0/1 data, that agree half of the time."""

    def draw_samples(cell: Cell, rng: Generator, count: int) -> tuple[Block, float]:
        shared, first, second = cell.draw_values(rng, 3, count, *cell.setting.sizes)
        if cell.population in BINARY:
            return (first, np.where(rng.random(first.shape) < 0.5, first, second)), truth
        return (
            10 + shared + cell.setting.sd_ratio * (first - cell.mean),
            10 + shared + second - cell.mean,
        ), truth

    return draw_samples


def draw_relation(truth: float = 0) -> Sampler:
    """(x, y), where `truth` is the slope and also, with an SD ratio of 1, the correlation."""

    def draw_samples(cell: Cell, rng: Generator, count: int) -> tuple[Block, float]:
        x, noise = cell.draw_values(rng, 2, count, *cell.setting.sizes) - cell.mean
        scatter = 1 + (cell.setting.sd_ratio - 1) * np.abs(x) / 2
        if cell.population in BINARY:
            return (x + cell.mean, noise + cell.mean), 0
        return (x, truth * x + math.sqrt(1 - truth**2) * scatter * noise), truth

    return draw_samples


def draw_regression(cell: Cell, rng: Generator, count: int) -> tuple[Block, float]:
    """x has no effect once a correlated number and a label are held fixed."""
    (x, noise), _ = draw_relation()(cell, rng, count)
    other, label = x + rng.normal(size=x.shape), 1.0 * (rng.random(x.shape) < 0.5)
    return (x, other, label, other + label + noise), 0


def draw_rare_label(cell: Cell, rng: Generator, count: int) -> tuple[Block, float]:
    """A regression on a number and on a label that one case in 20 has. The label has no effect."""
    other, noise = cell.draw_values(rng, 2, count, *cell.setting.sizes) - cell.mean
    label = np.broadcast_to(1.0 * (np.arange(noise.shape[1]) % 20 == 0), noise.shape)
    return (label, other, other + noise * np.where(label, cell.setting.sd_ratio, 1)), 0


def draw_clusters(cell: Cell, rng: Generator, count: int) -> tuple[Block, float]:
    """Clusters of 2 to 8 cases, of which each takes its cluster's value half of the time."""
    [cluster_count] = cell.setting.sizes
    clusters = np.arange(cluster_count).repeat(2 + 2 * (np.arange(cluster_count) % 4))
    shared, own = (
        cell.draw_values(rng, count, cluster_count)[:, clusters],
        cell.draw_values(rng, count, len(clusters)),
    )
    values = np.where(rng.random(own.shape) < 0.5, shared, own)
    return (values, np.broadcast_to(clusters, values.shape)), cell.mean


def draw_cluster_relation(cell: Cell, rng: Generator, count: int) -> tuple[Block, float]:
    """y and x are unrelated, and each is alike within a cluster."""
    ((y, clusters), _), ((x, _), _) = (draw_clusters(cell, rng, count) for _ in range(2))
    return (y, x, clusters), 0


def draw_cluster_regression(cell: Cell, rng: Generator, count: int) -> tuple[Block, float]:
    """x has no effect once a correlated number is held fixed."""
    (noise, x, clusters), _ = draw_cluster_relation(cell, rng, count)
    other = x + rng.normal(size=x.shape)
    return (other + noise, x, other, clusters), 0


def draw_cluster_groups(truth: float, center: Callable[[Array], float] = np.mean) -> Sampler:
    """Two groups of whole clusters, both centred on 10."""

    def draw_samples(cell: Cell, rng: Generator, count: int) -> tuple[Block, float]:
        sizes, sd_ratio = cell.setting
        (values, clusters), _ = draw_clusters(
            Cell(Setting((sum(sizes),)), cell.population), rng, count
        )
        groups = 1.0 * (clusters >= sizes[0])
        deviations = (values - cell.compute_parameter(center)) * np.where(groups, 1, sd_ratio)
        return (10 + deviations, groups, clusters), truth

    return draw_samples


def set_parameter(sampler: Sampler, statistic: Callable[[Array], float]) -> Sampler:
    """`sampler`, with the population's `statistic` as the true value."""
    return lambda cell, rng, count: (
        sampler(cell, rng, count)[0],
        cell.compute_parameter(statistic),
    )


def add_groups(
    sampler: Sampler, group_count: int, by_unit: bool = False, truth: float = 0
) -> Sampler:
    """Assign the cases at random, or whole clusters, to groups that do not differ."""

    def draw_samples(cell: Cell, rng: Generator, count: int) -> tuple[Block, float]:
        (values, units), _ = sampler(cell, rng, count)
        indices = units if by_unit else rng.random(values.shape).argsort()
        return (values, indices % group_count * 1.0, units), truth

    return draw_samples


def draw_ranked_strata(cell: Cell, rng: Generator, count: int) -> tuple[Block, float]:
    """Two equal strata. One holds the smaller of two values, and the other the larger."""
    strata = np.arange(*cell.setting.sizes) % 2 * 1.0
    low, high = np.sort(cell.draw_values(rng, 2, count, len(strata)), axis=0)
    return (np.where(strata, high, low), np.broadcast_to(strata, low.shape)), cell.mean


def draw_strata(cell: Cell, rng: Generator, count: int) -> tuple[Block, float]:
    """Two equal strata, whose means are 4 SDs apart."""
    strata = np.arange(*cell.setting.sizes) % 2 * 1.0
    values = cell.draw_values(rng, count, len(strata)) + 4 * strata
    return (values, np.broadcast_to(strata, values.shape)), cell.mean + 2
