"""Run All for each lesson, in real JupyterLab, beside a notebook that only imports."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from sampling_lab.resources import get_bundled_directory
from tests.lab import Lab, start_lab

IMPORTS = "import anywidget, ipywidgets, matplotlib.figure, numpy, pandas, scipy.stats, seaborn"


def _time_run_all(lab: Lab, name: str) -> tuple[float, float]:
    """Seconds from Run All to the last output in a new kernel, and that kernel's megabytes."""
    lab.open(name)
    lab.page.wait_for_timeout(2_000)
    start = perf_counter()
    lab.run_all()
    seconds = perf_counter() - start
    return seconds, lab.find_kernel_process().memory_info().rss / 1e6


def print_report() -> None:
    lessons = sorted(get_bundled_directory("notebooks").glob("*.ipynb"))
    with TemporaryDirectory() as directory, start_lab(Path(directory)) as lab:
        names = [lab.write("imports.ipynb", IMPORTS)]
        names += [Path(shutil.copy(lesson, directory)).name for lesson in lessons]
        results = [_time_run_all(lab, name) for name in names]
    print("| Notebook | Run All, s | × imports only | Kernel, MB |\n|---|---|---|---|")
    for name, (seconds, megabytes) in zip(names, results, strict=True):
        ratio = seconds / results[0][0]
        print(f"| {Path(name).stem} | {seconds:.1f} | {ratio:.1f} | {megabytes:.0f} |")
