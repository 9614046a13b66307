"""The statistical functions beside SciPy's, and how they scale."""

import subprocess
import sys
import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean, median
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import helpers
from helpers.validation import Array, Estimator

type Call = Callable[[], object]
RNG = np.random.default_rng(0)
GRID = [(n, b) for n in (10, 100, 1_000, 10_000) for b in (1_000, 10_000, 100_000) if n * b <= 2e7]
# Sizes, containers and shapes that played no part in tuning.
UNTUNED = [
    (pd.Series(RNG.lognormal(size=23)), 9_999),
    (RNG.integers(1, 6, 137).tolist(), 4_321),
    (pd.Series(RNG.poisson(2, 777)), 2_500),
    (RNG.exponential(size=6_001).tolist(), 1_999),
]


def subtract_means(first: Array, second: Array, axis: int) -> Array:
    return np.asarray(first.mean(axis) - second.mean(axis))


ESTIMATORS: dict[str, tuple[Estimator, Estimator]] = {
    "mean": (helpers.mean, np.mean),
    "variance": (helpers.var, partial(np.var, ddof=1)),
    "SD": (helpers.std, partial(np.std, ddof=1)),
    "difference of means": (helpers.dmeans, subtract_means),
    "median": (helpers.median, np.median),
}


AXIS_FUNCTIONS: dict[str, Estimator] = {
    "`partial(np.percentile, q=90)`": partial(np.percentile, q=90),
    "`partial(trim_mean, proportiontocut=0.1)`": partial(stats.trim_mean, proportiontocut=0.1),
    "`iqr`": stats.iqr,
    "`skew`": stats.skew,
    "A percentile in a lambda": lambda x, axis: np.percentile(x, 90, axis=axis),
    "A mean square in a lambda": lambda x, axis: (x * x).mean(axis),
}


def measure_speedup(ours: Call, theirs: Call) -> float:
    """Return the ratio of best times, from at least 3 alternating rounds and half a second."""
    times: list[list[float]] = [[], []]
    while len(times[0]) < 3 or (sum(times[1]) < 0.5 and len(times[0]) < 100):
        for call, record in zip((ours, theirs), times, strict=True):
            start = perf_counter()
            call()
            record.append(perf_counter() - start)
    return min(times[1]) / min(times[0])


def _compare_bootstrap(name: str, sample: Any, count: int, method: str = "percentile") -> float:
    ours, theirs = ESTIMATORS[name]
    data = (sample, sample[::-1]) if ours is helpers.dmeans else (sample,)
    run = (
        partial(helpers.confidence_interval, method=method)
        if method == "bca"
        else helpers.bootstrap
    )
    return measure_speedup(
        lambda: run(data, ours, n_resamples=count, rng=1),
        lambda: stats.bootstrap(
            data, theirs, n_resamples=count, method=method, vectorized=True, rng=1
        ),
    )


def _compare_custom_estimator(sample: Any) -> float:
    def midrange(values: Any) -> Any:
        return (values.min() + values.max()) / 2

    return measure_speedup(
        lambda: helpers.bootstrap(sample, midrange, rng=1),
        lambda: stats.bootstrap(
            (sample,), midrange, n_resamples=10_000, method="percentile", rng=1
        ),
    )


def _compare_axis_function(function: Estimator, n: int) -> float:
    sample = RNG.gamma(2, size=n)
    return measure_speedup(
        lambda: helpers.bootstrap(sample, function, rng=1),
        lambda: stats.bootstrap(
            (sample,), function, n_resamples=10_000, method="percentile", rng=1
        ),
    )


def _compare_permutation(first: int, second: int) -> float:
    data = RNG.normal(size=first), RNG.normal(size=second)
    return measure_speedup(
        lambda: helpers.permutation_test(data, rng=1),
        lambda: stats.permutation_test(data, subtract_means, n_resamples=10_000, rng=1),
    )


def _compare_sampling() -> float:
    marks = helpers.load("exam_marks_2018")["mark"].dropna().to_numpy()
    return measure_speedup(
        lambda: helpers.sampling_distribution(marks, helpers.mean, 50, n_samples=100_000, rng=1),
        lambda: [RNG.choice(marks, 50, replace=False).mean() for _ in range(100_000)],
    )


def _print_row(label: str, ratios: list[float]) -> None:
    print(f"| {label} | {geometric_mean(ratios):.1f} | {min(ratios):.1f} |", flush=True)


def _measure_peak_memory(call: Call) -> float:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def _measure_import_ratio() -> float:
    def make_import_call(line: str) -> Call:
        return lambda: subprocess.run([sys.executable, "-c", line], check=True)

    ours, theirs = (
        make_import_call("from helpers import bootstrap"),
        make_import_call("import numpy, pandas"),
    )
    return median(1 / measure_speedup(ours, theirs) for _ in range(3))


def print_report() -> None:
    print(
        f"Importing `bootstrap` takes {_measure_import_ratio():.2f}× as long as NumPy and pandas.\n"
    )
    print("| What | × faster, geometric mean | Worst case |\n|---|---|---|")
    for name in ESTIMATORS:
        _print_row(
            f"`bootstrap`, {name}",
            [_compare_bootstrap(name, RNG.normal(size=n), b) for n, b in GRID],
        )
    for name in ESTIMATORS:
        _print_row(
            f"The same, untuned inputs: {name}",
            [_compare_bootstrap(name, *case) for case in UNTUNED],
        )
    cases = [(name, RNG.gamma(2, size=n)) for name in ESTIMATORS for n in (21, 200, 2_001)]
    _print_row(
        "BCa interval", [_compare_bootstrap(name, sample, 10_000, "bca") for name, sample in cases]
    )
    for name, function in AXIS_FUNCTIONS.items():
        _print_row(name, [_compare_axis_function(function, n) for n in (30, 200, 1_000)])
    sizes = [(10, 12), (50, 50), (100, 140), (23, 1_664), (1_000, 1_000)]
    _print_row("Permutation test", [_compare_permutation(*pair) for pair in sizes])
    samples = [RNG.normal(size=n) for n in (10, 100, 1_000)]
    _print_row(
        "A Python estimator, on an array", [_compare_custom_estimator(sample) for sample in samples]
    )
    _print_row(
        "The same, on a Series",
        [_compare_custom_estimator(pd.Series(sample)) for sample in samples],
    )
    _print_row("100,000 samples of 50, beside the plain loop", [_compare_sampling()])

    print("\n| Ten times the work | × time | Peak MB, before and after |\n|---|---|---|")
    small, large = RNG.normal(size=1_000), RNG.normal(size=10_000)
    base = partial(helpers.bootstrap, small, helpers.mean, n_resamples=10_000)
    for label, more in [
        ("Resamples", partial(helpers.bootstrap, small, helpers.mean, n_resamples=100_000)),
        ("Sample size", partial(helpers.bootstrap, large, helpers.mean, n_resamples=10_000)),
    ]:
        peaks = ", ".join(f"{_measure_peak_memory(call):.1f}" for call in (base, more))
        print(f"| {label} | {measure_speedup(base, more):.1f} | {peaks} |")
