"""The markers and the null distribution of the shuffling explorer."""

from typing import NamedTuple

import numpy as np
import pytest
from scipy import stats

from helpers import explore, from_counts, median
from sampling_lab.widgets.input_events import InputEvent
from tests.course import EAST, WEST
from tests.pictures import assert_valid_picture

TREATED, CONTROL = from_counts({1: 14, 0: 26}), from_counts({1: 11, 0: 39})


class Marker(NamedTuple):
    x: float
    is_in_first_group: bool
    shape: str
    is_filled: bool


def draw_shuffles(explorer, thousands):
    for _ in range(thousands):
        explorer.press("Draw 1,000")
    return explorer


def list_markers(ax):
    return [
        Marker(x, height > 0.5, line.get_marker(), line.get_markerfacecolor() != "white")
        for line in ax.lines
        for x, height in line.get_xydata()
        if line.get_marker() in "os"
    ]


def split_by_group(markers, field):
    return [
        [getattr(marker, field) for marker in markers if marker.is_in_first_group == is_first]
        for is_first in (True, False)
    ]


@pytest.mark.parametrize("groups", [(TREATED, CONTROL), (CONTROL, TREATED)])
def test_shaded_bars_converge_to_fishers_p_value(groups):
    explorer = draw_shuffles(explore.shuffling_steps(*groups), thousands=10)
    other_count, tail_count = (
        patch.get_path().vertices[1::4, 1].sum() for patch in explorer.panels[2].patches[:2]
    )
    expected = stats.fisher_exact([[14, 26], [11, 39]], alternative="greater").pvalue
    assert other_count + tail_count == 10_000
    assert tail_count / 10_000 == pytest.approx(expected, abs=0.01)
    assert f"{tail_count:,.0f} of 10,000" in explorer.description
    assert_valid_picture(explorer)


def test_markers_keep_their_outcome_and_shape():
    explorer = explore.shuffling_steps(TREATED, CONTROL)
    explorer.press("Draw 10")
    observed, shuffled = list_markers(explorer.panels[0]), list_markers(explorer.panels[1])
    assert all(marker.is_in_first_group == (marker.shape == "o") for marker in observed)
    assert sorted(marker[2:] for marker in observed) == sorted(marker[2:] for marker in shuffled)
    assert len({marker[:2] for marker in shuffled}) == 90
    first, second = split_by_group(shuffled, "is_filled")
    assert (len(first), sum(first) + sum(second)) == (40, 25)
    difference = f"{np.mean(first) - np.mean(second):.3f}".replace("-", "−")
    assert f"first {sum(first)} of 40 and second {sum(second)} of 50" in explorer.description
    assert f"has difference of means {difference}," in explorer.description


def test_pointing_at_the_histogram_shows_a_shuffle_with_that_estimate():
    explorer = draw_shuffles(explore.shuffling_steps(WEST, EAST), thousands=3)
    explorer.handle_input(InputEvent(explorer.panels[2], [(2, 0.1)]))
    markers = list_markers(explorer.panels[1])
    first, second = split_by_group(markers, "x")
    assert sorted(first + second) == pytest.approx(sorted([*WEST, *EAST]))
    assert np.mean(first) - np.mean(second) == pytest.approx(2, abs=0.05)
    unchanged_count = split_by_group(markers, "shape")[0].count("o")
    assert f"leaves {unchanged_count} of the 9 first values" in explorer.description


@pytest.mark.parametrize(
    "arguments",
    [
        (WEST, EAST, lambda first, second: median(first) - median(second)),
        (np.arange(300) < 40, np.arange(420) < 90),
        (1e9 + np.arange(5), 1e9 + np.arange(400) / 7),
        ([1, 2], [3, 4]),
        ([7, 7, 7], [7, 7]),
    ],
)
def test_user_groups_are_drawn_throughout_the_animation(arguments):
    explorer = draw_shuffles(explore.shuffling_steps(*arguments), thousands=1)
    assert_valid_picture(explorer)
    explorer.press("Draw 1")
    for index in range(60):
        explorer.view.shown = explorer.view.frame["serial"]
        if index % 6 == 0:
            assert_valid_picture(explorer, labels=False)
    assert "of 1,002" in explorer.description


def test_names_must_be_a_pair():
    with pytest.raises(ValueError, match=r"names must hold a name for each group.*'West'"):
        explore.shuffling_steps(WEST, EAST, names="West")
