"""Key press to repaint, in real JupyterLab, for every slider, with and without network latency."""

import inspect
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Locator

from benchmarks.latency import PRESS_COUNT, measure_drag_rate, time_key_presses
from helpers import explore
from sampling_lab.widgets import LiveFigure
from sampling_lab.widgets.controls import OPTION_CONTROLS
from tests.lab import KERNEL, Lab, start_lab
from tests.relay import Relay, run_relay

NEAR, FAR = 0.0, 0.1  # the relay's round trips, in seconds
PEERS = ["bare", "interact_pyplot", "with_bqplot"]
EXPLORERS = [name for name in explore.__all__ if name != "custom"]  # see custom.py
# The source of each argument that an explorer may require.
REQUIRED_ARGUMENTS = {
    "population": "marks",
    "sample": "sample",
    "observed": "mean(sample)",
    "first": "sample[:10]",
    "second": "sample[10:20]",
}
TIME_EMPTY_CELL = f"""async () => {{
    const start = performance.now();
    await {KERNEL}.requestExecute({{code: "pass", store_history: false}}).done;
    return performance.now() - start;
}}"""
SETUP = """from benchmarks import peers
from benchmarks.sliders import maximize_load
from helpers import explore, load, mean
marks, sample = load("exam_marks_2018")["mark"].dropna(), load("exam_sample_2019")["mark"]"""


def maximize_load(explorer: LiveFigure) -> LiveFigure:
    """Set every count (`n` or `n_...`) to its maximum, and choose the median if it is offered."""
    values = {}
    for name, control in explorer.controls.items():
        has_options = isinstance(control, OPTION_CONTROLS)
        options = [value for _, value in control.options] if has_options else []
        if name.split("_")[0] == "n":
            values[name] = max(options) if has_options else control.max
        elif "median" in options:
            values[name] = "median"
    explorer.set_controls(values)
    return explorer


def format_call(name: str) -> str:
    parameters = inspect.signature(getattr(explore, name)).parameters.values()
    required = [p for p in parameters if p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD]
    return f"explore.{name}({', '.join(REQUIRED_ARGUMENTS[p.name] for p in required)})"


def _run_source(lab: Lab, relay: Relay, source: str) -> Locator:
    """Run `source` in the second cell, which discards the previous round's caches."""
    relay.round_trip = NEAR
    cell = lab.rerun(1, source)
    cell.locator(".noUi-handle, .sl-picture").first.wait_for(state="attached")
    lab.page.wait_for_timeout(1_500 if "peers" in source else 400)
    for button in cell.get_by_role("button", name="Stop").all():
        button.click()
        lab.page.wait_for_timeout(300)
    return cell


def _time_peers(lab: Lab, relay: Relay, times: dict[tuple[str, float], list[float]]) -> None:
    for name in PEERS:
        cell = _run_source(lab, relay, f"peers.create_{name}()")
        for relay.round_trip in (NEAR, FAR):
            times[name, relay.round_trip] += time_key_presses(cell, cell.locator(".noUi-handle"))


def _time_explorer(lab: Lab, relay: Relay, name: str) -> dict[str, list[float]]:
    """For each slider: step, first step and drag rate, near and far; then the heaviest step."""
    source, rows = format_call(name), defaultdict[str, list[float]](list)
    for round_trip, is_heaviest in [(NEAR, False), (FAR, False), (FAR, True)]:
        cell = _run_source(lab, relay, f"maximize_load({source})" if is_heaviest else source)
        relay.round_trip = round_trip
        for slider in cell.locator(".widget-slider").locator("visible=true").all():
            row = rows[slider.locator(".widget-label").text_content() or ""]
            handle = slider.locator(".noUi-handle")
            times = time_key_presses(cell, handle, 1 if is_heaviest else PRESS_COUNT)
            if is_heaviest:
                row += times
            else:
                row += [median(times), times[0], measure_drag_rate(cell, slider)]
    return {label: row for label, row in rows.items() if len(row) == 7}  # visible in every round


def _measure_cell_delay(lab: Lab, relay: Relay) -> float:
    """The longest delay of a cell, in ms, while the heaviest frames are being prefetched."""
    cell = _run_source(lab, relay, "maximize_load(explore.bootstrap())")
    baseline = median(lab.page.evaluate(TIME_EMPTY_CELL) for _ in range(10))
    cell.locator(".noUi-handle").first.focus()
    return float(max(lab.page.evaluate(TIME_EMPTY_CELL) for _ in range(15)) - baseline)


def print_report(names: list[str]) -> None:
    """Print the tables for the explorers in `names`, or for all if it is empty."""
    peer_times = defaultdict[tuple[str, float], list[float]](list)
    rows = {}
    with (
        TemporaryDirectory() as directory,
        start_lab(Path(directory)) as lab,
        run_relay(lab.port) as relay,
    ):
        lab.port = relay.port
        lab.open(lab.write("sliders.ipynb", SETUP, "pass"))
        lab.run_all()
        for index, name in enumerate(names or EXPLORERS):
            if index % 8 == 0:  # a shared machine's speed drifts, so the peers are timed repeatedly
                _time_peers(lab, relay, peer_times)
            rows[name] = _time_explorer(lab, relay, name)
        delay = _measure_cell_delay(lab, relay)
    print("| Peer | Near, ms | Far, ms |\n|---|---|---|")
    peer = {key: median(times) for key, times in peer_times.items()}
    for name in PEERS:
        print(f"| {name} | {peer[name, NEAR]:.0f} | {peer[name, FAR]:.0f} |")
    print(
        "\n| Explorer | Slider | Near: × `interact` | × bqplot | first step × `interact` | drag | "
        "Far: × bare | first step | heaviest | drag |\n" + "|---" * 10 + "|"
    )
    interact, bqplot = peer["interact_pyplot", NEAR], peer["with_bqplot", NEAR]
    bare = min(peer["bare", FAR], peer["with_bqplot", FAR])
    for name, sliders in rows.items():
        for label, row in sliders.items():
            near, near_first, near_drag, far, far_first, far_drag, heaviest = row
            ratios = [interact / near, bqplot / near, interact / near_first, near_drag]
            ratios += [bare / far, bare / far_first, bare / heaviest, far_drag]
            columns = " | ".join(f"{x:.1f}" if x < 10 else f"{x:.0f}" for x in ratios)
            print(f"| `{name}` | {label} | {columns} |")
    print(f"\nA cell run while frames were being prefetched waited at most {delay:.0f} ms.")
