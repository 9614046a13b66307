"""Inspect a live figure for the faults that a reader would see."""

import re
from itertools import combinations

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text


def get_marks_svg(live):
    """The front layer without its text, to test whether the marks have changed."""
    return re.sub(r"<text.*?</text>", "", live.view.frame["front"])


def assert_valid_picture(live, labels=True):
    assert not live.view.frame.get("error"), live.description
    text_content = [text.get_text() for ax in live.figure.axes for text in ax.texts]
    assert not re.search(r"\b(nan|inf)\b", " ".join([live.description, *text_content]))
    for ax in live.panels:
        for mark in [*ax.patches, *ax.lines, *ax.artists]:
            if isinstance(mark, Text) or mark.get_transform() is ax.transAxes:
                continue  # text, and the arrow between two panels
            points = mark.get_transform().transform(mark.get_path().vertices)
            # Half of the outermost bar may stand in the margin. Nothing is ever cut off.
            assert not mark.get_clip_on()
            assert ax.bbox.x0 - 13 <= points[:, 0].min() <= points[:, 0].max() <= ax.bbox.x1 + 13
            if mark.get_transform() is ax.transData:
                assert points[:, 1].max() <= ax.bbox.y1 + 1
    if labels:
        assert_labels_disjoint(live.figure)


def assert_labels_disjoint(figure):
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [
        (text.get_text(), text.get_window_extent(renderer).padded(-1.5))
        for ax in figure.axes
        for text in ax.texts
    ]
    for text_content, box in boxes:
        assert figure.bbox.contains(box.x0, box.y0), text_content
        assert figure.bbox.contains(box.x1, box.y1), text_content
    for (first, a), (second, b) in combinations(boxes, 2):
        assert not a.overlaps(b), (first, second)
