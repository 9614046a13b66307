"""The hypothesis tests beside SciPy's vectorised ones, with the same statistic and resamples."""

from collections.abc import Callable
from functools import partial
from statistics import geometric_mean
from typing import Any

import numpy as np
from scipy import stats

import helpers
from benchmarks.resampling import Call, measure_speedup, subtract_means
from helpers.validation import Array, Estimator

RNG = np.random.default_rng(0)
SIZES = {10: 10_000, 100: 10_000, 1_000: 3_000, 10_000: 500}  # values, and resamples
PROBABILITIES = np.array([0.4, 0.3, 0.2, 0.1])


def _compute_f(*groups: Any, axis: int) -> Any:
    return stats.f_oneway(*groups, axis=axis).statistic


def _pair_with_permutation_test(
    ours: Call, data: Any, statistic: Estimator, kind: str, count: int
) -> tuple[Call, Call]:
    options = {"permutation_type": kind, "n_resamples": count, "vectorized": True, "rng": 1}
    return ours, lambda: stats.permutation_test(data, statistic, **options)


def _pair_with_monte_carlo_test(
    ours: Call, sample: Any, draw: Any, statistic: Estimator, count: int
) -> tuple[Call, Call]:
    return ours, lambda: stats.monte_carlo_test(sample, draw, statistic, n_resamples=count)


def build_value_case(x: Array, count: int) -> tuple[Call, Call]:
    def t(rows: Array, axis: int) -> Any:
        return rows.mean(axis) / rows.std(axis)

    def ours() -> object:
        return helpers.simulation_test(x, null=0, n_resamples=count)

    return _pair_with_monte_carlo_test(
        ours, x, lambda size: RNG.choice(x - x.mean(), size), t, count
    )


def build_population_case(x: Array, count: int) -> tuple[Call, Call]:
    members = RNG.normal(size=5_000)

    def ours() -> object:
        return helpers.simulation_test(x, null=members, n_resamples=count)

    return _pair_with_monte_carlo_test(
        ours, x, lambda size: RNG.choice(members, size), np.mean, count
    )


def build_model_case(model: Any, x: Array, count: int) -> tuple[Call, Call]:

    def ours() -> object:
        return helpers.simulation_test(x, null=model, n_resamples=count)

    return _pair_with_monte_carlo_test(
        ours, x, partial(model.rvs, random_state=RNG), np.mean, count
    )


def build_proportion_case(x: Array, count: int) -> tuple[Call, Call]:
    def ours() -> object:
        return helpers.simulation_test(x > 0, null=0.5, n_resamples=count)

    return _pair_with_monte_carlo_test(
        ours, 1.0 * (x > 0), lambda size: RNG.random(size) < 0.5, np.mean, count
    )


def build_goodness_of_fit_case(x: Array, count: int) -> tuple[Call, Call]:
    codes, expected = RNG.choice(4, len(x), p=PROBABILITIES), len(x) * PROBABILITIES
    labels, null = np.array(list("abcd"))[codes], dict(zip("abcd", PROBABILITIES, strict=True))

    def pearson(rows: Array, axis: int) -> Any:
        return sum(((rows == k).sum(axis) - e) ** 2 / e for k, e in enumerate(expected))

    def ours() -> object:
        return helpers.simulation_test(labels, null=null, n_resamples=count)

    return _pair_with_monte_carlo_test(
        ours, codes, lambda size: RNG.choice(4, size, p=PROBABILITIES), pearson, count
    )


def _make_groups_builder(
    k: int, paired: bool, is_binary: bool
) -> Callable[[Array, int], tuple[Call, Call]]:
    def case(x: Array, count: int) -> tuple[Call, Call]:
        values = 1.0 * (x > 0) if is_binary else x
        data = tuple(values[: len(x) // k * k].reshape(k, -1))
        estimator: Estimator = helpers.dmeans if k == 2 else helpers.f_statistic

        def ours() -> object:
            return helpers.permutation_test(data, estimator, paired=paired, n_resamples=count)

        kind = "samples" if paired else "independent"
        return _pair_with_permutation_test(
            ours, data, subtract_means if k == 2 else _compute_f, kind, count
        )

    return case


def build_slope_case(x: Array, count: int) -> tuple[Call, Call]:
    y, weights = RNG.normal(size=len(x)), (x - x.mean()) / (len(x) * x.var())

    def ours() -> object:
        return helpers.association_test((x, y), helpers.slope, n_resamples=count)

    return _pair_with_permutation_test(
        ours, (y,), lambda rows, axis: rows @ weights, "pairings", count
    )


def build_table_case(x: Array, count: int) -> tuple[Call, Call]:
    first, second = np.arange(len(x)) % 2, RNG.permutation(len(x)) % 3
    expected = np.outer(np.bincount(first), np.bincount(second)).ravel() / len(x)
    labels = np.array(["a", "b"])[first], np.array(["u", "v", "w"])[second]

    def pearson(rows: Array, axis: int) -> Any:
        cells = 3 * first + rows
        return sum(((cells == k).sum(axis) - e) ** 2 / e for k, e in enumerate(expected))

    def ours() -> object:
        return helpers.association_test(labels, helpers.chi_square, n_resamples=count)

    return _pair_with_permutation_test(ours, (second,), pearson, "pairings", count)


NUMERIC_CASES: dict[str, Callable[[Array, int], tuple[Call, Call]]] = {
    "A mean against a value": build_value_case,
    "A mean against a population": build_population_case,
    "A mean against a normal model": partial(build_model_case, stats.norm()),
    "A mean against a gamma model": partial(build_model_case, stats.gamma(2)),
    "Two groups": _make_groups_builder(2, paired=False, is_binary=False),
    "Pairs": _make_groups_builder(2, paired=True, is_binary=False),
    "Three groups": _make_groups_builder(3, paired=False, is_binary=False),
    "A slope": build_slope_case,
}
CATEGORICAL_CASES = {
    "One proportion": build_proportion_case,
    "Two proportions": _make_groups_builder(2, paired=False, is_binary=True),
    "Paired proportions": _make_groups_builder(2, paired=True, is_binary=True),
    "Goodness of fit": build_goodness_of_fit_case,
    "A two-way table": build_table_case,
}


def print_report() -> None:
    print("| Test | × faster, geometric mean | Worst case | At n = 20,000 |\n|---|---|---|---|")
    for name, case in (NUMERIC_CASES | CATEGORICAL_CASES).items():
        ratios = [measure_speedup(*case(RNG.normal(size=n), count)) for n, count in SIZES.items()]
        large = (
            f"{measure_speedup(*case(RNG.normal(size=20_000), 2_000)):.0f}"
            if name in CATEGORICAL_CASES
            else ""
        )
        print(
            f"| {name} | {geometric_mean(ratios):.1f} | {min(ratios):.1f} | {large} |", flush=True
        )
