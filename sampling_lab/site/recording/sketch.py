"""Record the backgrounds on which a reader draws a sketch, and the answer to compare it with."""

from typing import TypedDict

import numpy as np
from matplotlib.patches import Patch

from helpers import plots
from sampling_lab.explorers.sketch import NO_FAULT_FEEDBACK, RevealableSketch
from sampling_lab.explorers.sketch_feedback import SketchFault
from sampling_lab.site.pictures import split_elements
from sampling_lab.site.recording.rendering import capture_frame
from sampling_lab.widgets import LiveFigure

PEAK_HEIGHT_COUNT = 10  # the answer is scaled to the tallest bar, which is rounded to one of these


class SketchData(TypedDict):
    """The pictures are SVG elements. Positions are in points, from the figure's top left."""

    emptyPicture: str
    emptyCaption: str
    drawingPicture: str
    revealedPictures: list[str]  # by the height of the tallest bar
    revealedCaption: str
    barCentres: list[float]
    baseline: float
    fullHeight: float
    colour: str
    answerRange: list[float]  # where the answer is at least half as high as its peak
    feedback: dict[str, str]


def record_sketch(explorer: LiveFigure, state: RevealableSketch) -> SketchData:
    """Record `explorer` without the bars of its sketch, which the page draws."""
    panel, figure_height = explorer.panels[-1], explorer.figure.bbox.height

    def render_without_bars(bar_index: int, height: float, is_revealed: bool) -> str:
        state.heights[:], state.revealed = 0, is_revealed
        state.heights[bar_index] = height
        explorer.set()
        for patch in [patch for patch in panel.patches if patch.get_fill()]:
            patch.remove()
        return "".join(split_elements(explorer.view.back + explorer.layers.render_front()))

    with explorer.preserve_sketch():
        empty_frame = capture_frame(explorer.set())
        drawing_picture = render_without_bars(0, 1, is_revealed=False)
        heights = np.arange(1, PEAK_HEIGHT_COUNT + 1) / PEAK_HEIGHT_COUNT
        revealed_pictures = [render_without_bars(0, height, is_revealed=True) for height in heights]
        first_caption = explorer.description
        render_without_bars(-1, 1, is_revealed=True)
    # The sentences that two opposite sketches share describe only the answer.
    sentences = [text for text in first_caption.split(". ")[:-1] if text in explorer.description]
    [outline] = panel.patches
    bar_tops = np.column_stack([state.centres, np.ones(len(state.centres))])
    pixels = panel.transData.transform(bar_tops)
    return SketchData(
        emptyPicture="".join(empty_frame.elements),
        emptyCaption=empty_frame.caption,
        drawingPicture=drawing_picture,
        revealedPictures=revealed_pictures,
        revealedCaption=f"{sentences[0]}.",
        barCentres=pixels[:, 0].round(1).tolist(),
        baseline=float(figure_height - panel.bbox.y0),
        fullHeight=float(pixels[0, 1] - panel.bbox.y0),
        colour=plots.COLOURS["likelihood"],
        answerRange=_find_half_height_range(outline),
        feedback={fault.name: fault.value for fault in SketchFault} | {"NONE": NO_FAULT_FEEDBACK},
    )


def _find_half_height_range(outline: Patch) -> list[float]:
    x, y = outline.get_transform().transform(outline.get_path().vertices).T
    upper_x = x[y >= (y.min() + y.max()) / 2]
    return [float(upper_x.min()), float(upper_x.max())]
