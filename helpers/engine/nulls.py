"""The data sets that each kind of null hypothesis produces, generated a block at a time."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.random import Generator

from helpers.engine import contingency, indices, loops, rowwise, shortcuts
from helpers.engine.contingency import Enumeration
from helpers.engine.indices import Indices
from helpers.engine.populations import Source
from helpers.engine.progress import track_progress
from helpers.engine.specs import MEAN, PAIRED_DMEANS
from helpers.engine.study import Study
from helpers.validation import Array, Block, check_draw_limit


@dataclass(frozen=True)
class Simulation:
    """Data sets made under a null hypothesis. Iterate over them, or call `compute_statistics`."""

    study: Study
    blocks: Iterable[Block]
    count: int
    hypothesis: str
    unit: str  # what one data set is called, in the plural
    is_complete: bool = False  # `blocks` holds every arrangement once
    build_ideal_sample: Callable[[], Block] | None = None  # data that fits the null exactly
    shortcut: Callable[[], Array] | None = None
    outcomes: Enumeration | None = None  # the statistic's exact distribution

    def __iter__(self) -> Iterator[tuple[object, ...]]:
        check_draw_limit(self.study.size, self.count)
        return self.study.adapter.iterate_samples(self.blocks, self.count)

    def compute_statistics(self) -> Array:
        """Return the statistic of every data set."""
        if self.shortcut:
            return self.shortcut()
        check_draw_limit(self.study.size, self.count)
        return self.study.adapter.evaluate_blocks(self.blocks, self.count, self.study.estimate)

    def describe_method(self) -> str:
        if self.outcomes:
            return "exact, from every possible table of counts"
        return f"{'exact, from all ' if self.is_complete else ''}{self.count:,} {self.unit}"


def _use_counts(
    simulation: Simulation,
    statistic: Callable[[Array], Array],
    enumeration: Enumeration | None,
    draw_counts: Callable[[int], Array],
    cell_count: int,
    rng: Generator,
) -> Simulation:
    """Return the same simulation, for a statistic that depends only on counts."""
    statistic, count = np.errstate(divide="ignore", invalid="ignore")(statistic), simulation.count
    if enumeration:
        values, probabilities = statistic(enumeration[0]), enumeration[1]

        def draw_values() -> Array:
            return rng.choice(values, count, p=probabilities)

        return replace(simulation, outcomes=(values, probabilities), shortcut=draw_values)
    shortcut = partial(
        shortcuts.map_blocks, lambda rows: statistic(draw_counts(rows)), count, cell_count
    )
    return replace(simulation, shortcut=shortcut)


def _use_multinomial(
    simulation: Simulation,
    statistic: Callable[[Array], Array],
    n: int,
    probabilities: Array,
    rng: Generator,
) -> Simulation:
    def draw_counts(row_count: int) -> Array:
        return rng.multinomial(n, probabilities, row_count).astype(float)

    enumeration = contingency.enumerate_counts(n, probabilities)
    return _use_counts(simulation, statistic, enumeration, draw_counts, len(probabilities), rng)


def _use_fastest_shuffle(simulation: Simulation, x: Array, y: Array, rng: Generator) -> Simulation:
    """Use a table of `y` against `x` if it is small, or else the estimator's own shortcut."""
    study, spec = simulation.study, simulation.study.adapter.spec
    if not spec or simulation.is_complete:
        return simulation
    if spec.shuffle:
        shortcut = partial(spec.shuffle, *study.groups, simulation.count, rng)
        simulation = replace(simulation, shortcut=shortcut)
    if not (from_tables := spec.from_tables):
        return simulation
    ys, columns = np.unique(y, return_counts=True)
    if not (spec.takes_labels or len(ys) == 2):
        return simulation
    xs, rows = np.unique(x, return_counts=True)
    enumeration, cell_count = contingency.enumerate_tables(rows, columns), len(xs) * len(ys)
    if not enumeration and 8 * cell_count > len(y):
        return simulation
    draw_tables = partial(contingency.draw_tables, rows, columns, rng=rng)
    return _use_counts(
        simulation, lambda t: from_tables(t, xs, ys), enumeration, draw_tables, cell_count, rng
    )


def _generate_orders(
    every_order: Iterator[object], total: int, draw: Callable[[int], Indices], count: int, n: int
) -> Iterator[Indices]:
    """Yield blocks of orders of `n` values: all `total` if `count` allows, or else random ones."""
    for rows in indices.split_into_blocks(min(total, count), n):
        yield np.array(list(itertools.islice(every_order, rows))) if total <= count else draw(rows)


def simulate_shuffles(study: Study, count: int, rng: Generator) -> Simulation:
    """Shuffle the values between the groups or, for pairs, swap them within each pair."""
    if study.paired:
        return _simulate_swaps(study, count, rng)
    pool, sizes = np.concatenate(study.groups), [len(group) for group in study.groups]
    ends = np.cumsum(sizes).tolist()
    # Groups of 30 already have far more arrangements than any allowed count.
    total = math.prod(
        math.comb(end, min(n, end - n, 30)) for n, end in zip(sizes, ends, strict=True)
    )
    draw = partial(indices.draw_permutations, rng, len(pool))
    orders = _generate_orders(
        _list_partitions(range(len(pool)), sizes), total, draw, count, len(pool)
    )
    blocks = (tuple(np.split(pool.take(order), ends[:-1], axis=1)) for order in orders)
    hypothesis = (
        "the population means are equal"
        if study.studentized_by
        else "the groups come from one population"
    )
    simulation = Simulation(
        study, blocks, min(total, count), hypothesis, "shuffles", total <= count
    )
    return _use_fastest_shuffle(simulation, np.arange(float(len(sizes))).repeat(sizes), pool, rng)


def _list_partitions(items: Sequence[int], sizes: list[int]) -> Iterator[tuple[int, ...]]:
    """Yield every partition of `items` into groups of these `sizes`, one group after another."""
    for first in itertools.combinations(items, sizes[0]):
        rest = tuple(sorted(set(items).difference(first)))
        for others in _list_partitions(rest, sizes[1:]) if len(sizes) > 2 else [rest]:
            yield first + others


def _list_swaps(k: int, n: int) -> Iterator[object]:
    """Yield lazily, because calling `product` builds all k! permutations at once."""
    yield from itertools.product(itertools.permutations(range(k)), repeat=n)


def _simulate_swaps(study: Study, count: int, rng: Generator) -> Simulation:
    k, n, table = len(study.groups), len(study.groups[0]), np.column_stack(study.groups)
    total, starts = math.factorial(k) ** min(n, 30), k * np.arange(n)
    draw = partial(indices.draw_row_permutations, rng, n=n, k=k)
    orders = _generate_orders(_list_swaps(k, n), total, draw, count, k * n)
    blocks = (tuple(table.take(order[:, :, j] + starts) for j in range(k)) for order in orders)
    hypothesis = "the order within each pair is due to chance"
    simulation = Simulation(study, blocks, min(total, count), hypothesis, "swaps", total <= count)
    if study.adapter.spec is not PAIRED_DMEANS or simulation.is_complete:
        return simulation
    changes = np.abs(table[:, 0] - table[:, 1])
    changes = changes[changes > 0]
    if not len(changes) or changes.min() < changes.max():
        return replace(
            simulation,
            shortcut=partial(shortcuts.swap_dmeans, table[:, 0], table[:, 1], count, rng),
        )
    step = changes[0] / n  # as for yes or no, only the number of changes in each direction matters
    return _use_multinomial(
        simulation, lambda c: step * (c[:, 1] - c[:, 0]), len(changes), np.full(2, 0.5), rng
    )


def simulate_pairings(study: Study, count: int, rng: Generator) -> Simulation:
    """Keep x in its order, and shuffle y."""
    (x, y), n = study.groups, len(study.groups[0])
    total = math.factorial(min(n, 12))  # 12! is already more than any allowed count
    draw = partial(indices.draw_permutations, rng, n)
    orders = _generate_orders(itertools.permutations(range(min(n, 12))), total, draw, count, n)
    blocks = ((np.broadcast_to(x, order.shape), y.take(order)) for order in orders)

    def build_cross_product() -> Block:
        ranks = np.linspace(0, n - 1, min(n, 40)).round().astype(int)
        return np.sort(x)[ranks].repeat(len(ranks)), np.tile(np.sort(y)[ranks], len(ranks))

    hypothesis = f"x and y are {'uncorrelated' if study.studentized_by else 'independent'}"
    simulation = Simulation(
        study,
        blocks,
        min(total, count),
        hypothesis,
        "shuffles",
        total <= count,
        build_cross_product,
    )
    return _use_fastest_shuffle(simulation, x, y, rng)


def simulate_categories(
    study: Study, probabilities: Array, hypothesis: str, count: int, rng: Generator
) -> Simulation:
    """Draw samples of the codes 0, 1, 2, ..., each with its probability."""
    n, cumulative, spec = study.size, np.cumsum(probabilities)[:-1], study.adapter.spec

    def find_codes(uniform: Array) -> Block:
        return (cumulative.searchsorted(uniform, "right").astype(float),)

    blocks = (find_codes(rng.random((rows, n))) for rows in indices.split_into_blocks(count, n))
    simulation = Simulation(
        study, blocks, count, hypothesis, "samples", False, lambda: find_codes(_list_midpoints(n))
    )
    if spec and spec.from_tables:
        return _use_multinomial(simulation, spec.from_tables, n, probabilities, rng)
    return simulation


def simulate_population(study: Study, source: Source, count: int, rng: Generator) -> Simulation:
    """Draw samples of the study's size from `source`, with replacement."""
    n = study.size
    # NumPy adds up short rows faster when each is stored as a column.
    blocks = (
        (source.draw(n, rows, rng).T if n < 40 else source.draw(rows, n, rng),)
        for rows in indices.split_into_blocks(count, n)
    )
    hypothesis = f"the sample comes from {source.describe()}"
    simulation = Simulation(
        study,
        blocks,
        count,
        hypothesis,
        "samples",
        False,
        lambda: (source.quantiles(_list_midpoints(n)),),
    )
    if source.is_normal and study.adapter.spec is MEAN:  # a mean of normal values is normal
        error = math.sqrt(source.var() / n)
        return replace(simulation, shortcut=lambda: rng.normal(source.mean(), error, count))
    return simulation


def _list_midpoints(n: int) -> Array:
    return (np.arange(n) + 0.5) / n


def simulate_shifted(study: Study, value: float, count: int, rng: Generator) -> Simulation:
    """Resample the sample, after shifting it so that its estimate is `value`.

    Each resample is then rescaled about `value` to the sample's SD. That is bootstrap-t, without
    which small samples have too many type I errors. Unless the estimator is the mean, half are also
    reflected, because the skew of a median's bootstrap distribution is mostly noise.
    """
    offsets, n = study.groups[0] - study.estimate, study.size
    sd = np.sqrt(rowwise.var(offsets))

    def compute_scales(rows: Array, means: Array) -> Array:
        variances = (rowwise.dot(rows, rows) - n * means**2) / (n - 1)
        return np.asarray(sd / np.sqrt(variances.clip((sd / n) ** 2)))

    def rescale(rows: Array) -> Block:
        scales = compute_scales(rows, rowwise.mean(rows)) * rng.choice([-1, 1], len(rows))
        return (value + rows * scales[:, None],)

    def compute_means() -> Array:
        blocks = ((rows, rowwise.mean(rows)) for rows in track_progress(resamples, count, size=len))
        return value + np.concatenate(
            [means * compute_scales(rows, means) for rows, means in blocks]
        )

    resamples = (rows for (rows,) in loops.draw_resamples((offsets,), count, False, rng))
    shortcut = compute_means if study.adapter.spec is MEAN else None
    hypothesis = f"the population {study.adapter.name} is {value:.10g}"
    unit = "shifted and studentized resamples"
    return Simulation(study, map(rescale, resamples), count, hypothesis, unit, shortcut=shortcut)


def simulate_student(study: Study, value: float, count: int, rng: Generator) -> Simulation:
    """Draw means from Student's t distribution, for a sample that is too small to resample."""
    error, df = rowwise.mean_error(*study.groups), study.size - 1
    hypothesis = f"the population is normal, with mean {value:.10g}"
    unit = f"draws from the t distribution with df = {df}"
    return Simulation(
        study,
        (),
        count,
        hypothesis,
        unit,
        shortcut=lambda: value + error * rng.standard_t(df, count),
    )
