"""Explorers, steps and a question for the browser tests, independent of the lessons' wording."""

import time

import numpy as np

from helpers import bootstrap, plots
from sampling_lab.widgets import LiveFigure, make_slider, make_step_slider, memoize_job
from sampling_lab.widgets.input_events import SKETCH_INSTRUCTIONS, Sketch

IMPORTS = (
    "from helpers import check, explore, predict, try_this\nfrom tests.browser.samples import *"
)
# Written beside the test notebooks.
FILES = {
    "steps/samples.toml": """
[[counter.steps]]
ask = "Set **x** to 2.34, then press Count. What is $n$?"
answer = "It is 20."
actions = [{ set = { x = 2.34 } }, { press = "Count", expect = "n = 20" }]

[[counter.steps]]
ask = "Choose the largest size."
answer = "It is 1,000."
actions = [{ set = { size = 1000 }, expect = "size = 1000" }]

[[bars.steps]]
ask = "Raise the last bar."
answer = "Only that bar is raised."
actions = [{ points = [[4, 0.5]], expect = "Raised: [4]" }]
""",
    "practice/samples.toml": """
[sample_question]
ask = "Is it nine?"
covers = 2
options = [
    { text = "No", myth = "It is never nine", why = "It is nine." },
    { text = "Yes", why = "It is nine." },
]
""",
}


def make_counter():
    controls = {
        "n": make_slider("Count", 0, 0, 500),
        "x": make_slider("Position", 2.0, 0, 5, 0.5),
        "size": make_step_slider("Size", 10, (10, 500, 1_000)),
    }

    def draw(ax, n, x, size):
        plots.axis(ax, "Counter", "value", xlim=(0, 1_000))
        plots.dots(ax, [n, 100 * x, size])
        return f"n = {n}, x = {x}, size = {size}."

    def count_up(frame_count):
        for _ in range(frame_count):
            controls["n"].value += 1
            yield

    buttons = {"Count": lambda: count_up(20), "Play": lambda: count_up(500), "Pause": lambda: None}
    return LiveFigure(draw, controls, buttons=buttons)


def make_bars():
    """Five bars at x = 0 to 4, drawn in the lower of two panels."""
    sketch = Sketch(np.arange(5.0), np.zeros(5))

    def draw(top, bottom):
        plots.dots(top, [0, 1])
        plots.axis(bottom, xlim=(-0.5, 4.5), ylim=(0, 1))
        plots.bars(bottom, sketch.centres, sketch.heights)
        return f"Raised: {np.flatnonzero(sketch.heights).tolist()}. Top: {sketch.heights.max()}."

    return LiveFigure(
        draw,
        {},
        layout="a;b",
        state=sketch,
        on_input=sketch.edit,
        input_panels="b",
        input_instructions=SKETCH_INSTRUCTIONS,
    )


def make_slow_figure():
    """A figure whose simulation takes 3 seconds once its slider has moved."""

    @memoize_job
    def simulate(n):
        def estimate(sample):
            time.sleep(0.003 * n)
            return sample.mean()

        return bootstrap(np.arange(9.0), estimate, n_resamples=1_000, rng=1)

    def draw(ax, n):
        plots.axis(ax, x="A long label " * 8)
        plots.histogram(ax, simulate(n))
        return f"Finished with n = {n}."

    return LiveFigure(draw, {"n": make_slider("Delay", 0, 0, 1)})
