"""Key press to repaint, in real JupyterLab, for one drawing in `explore.custom` and `interact`."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.latency import time_key_presses
from tests.lab import Lab, start_lab

DRAWINGS = ["draw_with_plots", "draw_with_matplotlib", "draw_with_seaborn"]
SETUP = """import ipywidgets, matplotlib.pyplot as plt, seaborn as sns
from benchmarks import peers
from helpers import explore, load, mean, plots, sampling_distribution
marks = load("exam_marks_2018")["mark"].dropna()

def simulate_means(n):
    return sampling_distribution(marks, mean, n, n_samples=1_000, rng=1)

def draw_with_plots(ax, n=10):
    plots.axis(ax, f"Samples of {n}", "mean mark")
    plots.histogram(ax, simulate_means(n))

def draw_with_matplotlib(ax, n=10):
    ax.hist(simulate_means(n), bins=30)
    ax.set(title=f"Samples of {n}", xlabel="mean mark")

def draw_with_seaborn(ax, n=10):
    sns.histplot(simulate_means(n), bins=30)
    plt.title(f"Samples of {n}")

def interact(draw):
    def show(n=10):
        draw(plt.subplots(figsize=(9, 3.8))[1], n)
        plt.show()
    return ipywidgets.interactive(show, n=(2, 100))"""


def _time_step(lab: Lab, source: str) -> float:
    cell = lab.rerun(1, source)
    return median(time_key_presses(cell, cell.locator(".noUi-handle")))


def print_report() -> None:
    print("| Drawing | `interact`, ms | `custom`, ms | Ratio |\n|---|---|---|---|")
    with TemporaryDirectory() as directory, start_lab(Path(directory)) as lab:
        lab.open(lab.write("custom.ipynb", SETUP, "pass"))
        lab.run_all()
        for name in DRAWINGS:
            peer_time = _time_step(lab, f"interact({name})")
            custom_time = _time_step(lab, f"explore.custom({name}, n=(2, 100))")
            ratio = peer_time / custom_time
            print(f"| `{name}` | {peer_time:.0f} | {custom_time:.0f} | {ratio:.1f} |")
        bare_time = _time_step(lab, "peers.create_bare()")
    print(f"\nA slider that draws nothing took {bare_time:.0f} ms.")
