"""The regression bootstrap beside its peers, and a large analysis beside reading its file.

python -m benchmarks.analysis
"""

import multiprocessing
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
import pandas as pd
import psutil

from helpers import analyze_data, load, read_table, regression
from sampling_lab.analysis import Analysis
from sampling_lab.analysis.api import Roles
from sampling_lab.analysis.request import ColumnNames

ROW_COUNT, FIT_COUNT = 250_000, 1_000
NUMBER_COLUMNS = ("y", "x", "z", "count")


class Options(Roles, total=False):
    response: ColumnNames
    explanatory: ColumnNames
    null: float


# For each design: the columns of its file, and the arguments of `analyze_data`.
DESIGNS: dict[str, tuple[str, Options]] = {
    "mean": ("y", {"null": 10}),
    "median": ("y", {"statistic": "median"}),
    "SD": ("y", {"statistic": "SD"}),
    "90th percentile": ("y", {"statistic": "90th percentile"}),
    "function": ("y", {"statistic": lambda values: (values - values.median()).abs().median()}),
    "proportion": ("answer", {"null": 0.5}),
    "goodness of fit": ("region", {"statistic": "goodness of fit"}),
    "difference in means": ("y arm", {"explanatory": "arm"}),
    "difference in medians": ("y arm", {"explanatory": "arm", "statistic": "median"}),
    "ratio of means": ("y arm", {"explanatory": "arm", "statistic": "ratio of means"}),
    "difference in proportions": ("answer arm", {"explanatory": "arm"}),
    "relative risk": ("answer arm", {"explanatory": "arm", "statistic": "relative risk"}),
    "odds ratio": ("answer arm", {"explanatory": "arm", "statistic": "odds ratio"}),
    "counts": ("answer arm count", {"explanatory": "arm", "count": "count"}),
    "pairs, wide": ("y x", {"response": ("y", "x"), "paired": True}),
    "pairs, long": ("y arm id", {"explanatory": "arm", "paired": "id"}),
    "pairs, yes/no": ("answer later", {"response": ("later", "answer"), "paired": True}),
    "several groups": ("y region", {"explanatory": "region"}),
    "two-way table": ("region answer", {"explanatory": "answer"}),
    "slope": ("y x", {"explanatory": "x"}),
    "correlation": ("y x", {"explanatory": "x", "statistic": "correlation"}),
    "regression": ("y x z region", {"explanatory": ["x", "z", "region"]}),
    "stratified mean": ("y region", {"strata": "region"}),
    "cluster mean": ("y school", {"cluster": "school"}),
    "cluster median": ("y school", {"cluster": "school", "statistic": "median"}),
    "cluster slope": ("y x school", {"explanatory": "x", "cluster": "school"}),
}
WIDEST_DESIGNS = ("pairs, long", "regression", "cluster slope")


def measure_cpu_seconds(call: Callable[[], object], rounds: int = 3) -> float:
    seconds = []
    for _ in range(rounds):
        start = process_time()
        call()
        seconds.append(process_time() - start)
    return min(seconds)


def report_regression() -> None:
    import moderndive
    import polars

    names = ["flipper_length_mm", "species", "sex"]
    table = load("penguins")[["body_mass_g", *names]].dropna()
    matrix = regression.add_intercept(pd.get_dummies(table[names], drop_first=True))
    response, rng = table["body_mass_g"].to_numpy(float), np.random.default_rng(1)

    def fit_in_loop() -> None:
        for _ in range(FIT_COUNT):
            rows = rng.integers(len(response), size=len(response))
            np.linalg.lstsq(matrix[rows], response[rows])

    def fit_with_moderndive() -> None:
        formula = f"body_mass_g ~ {' + '.join(names)}"
        model = moderndive.specify(polars.DataFrame(table.to_dict("list")), formula=formula)
        model.generate(reps=FIT_COUNT, type="bootstrap", seed=1).fit()

    ours = partial(
        regression.bootstrap_coefficients, matrix, response, n_resamples=FIT_COUNT, rng=1
    )
    seconds = measure_cpu_seconds(ours, rounds=20)
    print(f"{FIT_COUNT:,} bootstrap fits of {matrix.shape[1]} coefficients to {len(matrix)} rows")
    loop_ratio = measure_cpu_seconds(fit_in_loop, rounds=10) / seconds
    print(f"  speed-up over an lstsq loop (target 5)  {loop_ratio:8.1f}")
    peer_ratio = measure_cpu_seconds(fit_with_moderndive, rounds=1) / seconds
    print(f"  speed-up over moderndive (target 100)   {peer_ratio:8.0f}")


def build_large_table() -> pd.DataFrame:
    rng, rows = np.random.default_rng(1), np.arange(ROW_COUNT)
    x, z, noise = rng.normal(size=(3, ROW_COUNT))
    columns = {
        "y": (10 + x + noise).round(2),
        "x": (10 + x).round(2),
        "z": z.round(2),
        "count": rng.integers(1, 4, ROW_COUNT),
        "answer": pd.Categorical.from_codes(rng.integers(2, size=ROW_COUNT), ["no", "yes"]),
        "later": pd.Categorical.from_codes(rng.integers(2, size=ROW_COUNT), ["no", "yes"]),
        "arm": pd.Categorical.from_codes(rows % 2, ["control", "treated"]),
        "region": pd.Categorical.from_codes(
            rng.integers(4, size=ROW_COUNT), ["north", "south", "east", "west"]
        ),
        "school": rng.integers(500, size=ROW_COUNT),
        "id": rows // 2,
    }
    return pd.DataFrame(columns)


def prepare_design(directory: Path, name: str) -> tuple[Callable[[], object], Callable[[], None]]:
    """Read the design's file, which has only its columns. Return the read and the analysis."""
    columns, options = DESIGNS[name]
    names = columns.split()
    numbers = [column for column in names if column in NUMBER_COLUMNS]
    labels = [column for column in names if column not in numbers]
    read = partial(read_table, directory / f"{columns}.csv", numbers, labels)
    arguments: Options = {"response": names[0], **options}
    analyze = partial(analyze_data, read(), rng=1, **arguments)
    return read, partial(_display_analysis, analyze)


def run_design(directory: Path, name: str) -> None:
    _, analyze = prepare_design(directory, name)
    analyze()


def measure_peak_bytes(directory: Path, name: str) -> int:
    """The resident memory of a new process that imports, reads and analyses."""
    worker = multiprocessing.get_context("spawn").Process(target=run_design, args=(directory, name))
    worker.start()
    process, peak_bytes = psutil.Process(worker.pid), 0
    while worker.is_alive():
        peak_bytes = max(peak_bytes, process.memory_info().rss)
        worker.join(0.005)
    if worker.exitcode:
        raise RuntimeError(f"The process for {name!r} exited with code {worker.exitcode}.")
    return peak_bytes


def _display_analysis(analyze: Callable[[], Analysis]) -> None:
    """Build both outputs that a notebook stores."""
    analysis = analyze()
    analysis._repr_html_()
    repr(analysis)


def print_report() -> None:
    table = build_large_table()
    with TemporaryDirectory() as temporary:
        directory = Path(temporary)
        for columns in {columns for columns, _ in DESIGNS.values()}:
            table[columns.split()].to_csv(directory / f"{columns}.csv", index=False)
        print(f"{ROW_COUNT:,} rows: the default analysis and display, over read_table (target 2)")
        for name in DESIGNS:
            reading, seconds = (
                measure_cpu_seconds(call, 2) for call in prepare_design(directory, name)
            )
            print(f"  {name:<28}{seconds / reading:5.2f}  ({seconds:.2f} s over {reading:.2f} s)")
        print("Peak memory of a new process for the widest files, in MB (target 400)")
        for name in WIDEST_DESIGNS:
            print(f"  {name:<28}{measure_peak_bytes(directory, name) / 1e6:5.0f}")
    report_regression()


if __name__ == "__main__":
    print_report()
