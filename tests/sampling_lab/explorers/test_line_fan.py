"""The fitted line, the bootstrap lines and the movable point."""

import numpy as np
import pytest

from helpers import explore
from sampling_lab.widgets.input_events import InputEvent
from tests.pictures import assert_valid_picture

GENERATOR = np.random.default_rng(0)
BOOTSTRAP_LINES, FITTED_LINE = 0, 1  # indices of the top panel's patches


def get_drawn_slopes(explorer, patch_index):
    vertices = explorer.panels[0].patches[patch_index].get_path().vertices
    delta_x, delta_y = np.diff(vertices.reshape(-1, 2, 2), axis=1)[:, 0].T
    return delta_y / delta_x


def get_point(explorer):
    return explorer.panels[0].lines[1].get_xydata().tolist()


def test_fitted_line_is_the_least_squares_line_of_the_drawn_points():
    explorer = explore.line_fan()
    assert get_drawn_slopes(explorer, FITTED_LINE) == pytest.approx([32.832], abs=0.001)
    explorer.set(n=30).handle_input(InputEvent(explorer.panels[0], [(225, 0.2)], pressed=True))
    explorer.run_until_idle()
    points = np.vstack([line.get_xydata() for line in explorer.panels[0].lines])
    x, y = explorer.panels[0].patches[FITTED_LINE].get_path().vertices.T
    assert len(points) == 30
    assert y == pytest.approx(np.polyval(np.polyfit(*points.T, 1), x))


def test_drawn_lines_have_the_summarised_slopes():
    explorer = explore.line_fan().set(n_resamples=50)
    slopes = get_drawn_slopes(explorer, BOOTSTRAP_LINES)
    low, high = np.percentile(slopes, [2.5, 97.5])
    assert f"standard error of {slopes.std(ddof=1):.1f} " in explorer.description
    assert f"interval of {low:.1f} to {high:.1f}" in explorer.description


def test_slopes_with_a_high_leverage_point_form_separate_clusters():
    explorer = explore.line_fan().set(n=20, n_resamples=50)
    explorer.handle_input(InputEvent(explorer.panels[0], [(240, 0)], pressed=True))
    slopes = get_drawn_slopes(explorer.set(), BOOTSTRAP_LINES)
    assert np.mean(slopes > 0) == pytest.approx((19 / 20) ** 20, abs=0.15)  # P(point is omitted)


def test_point_follows_drags_and_keys_within_the_axes():
    explorer = explore.line_fan().set(n=20)
    initial_point = get_point(explorer)
    explorer.handle_input(InputEvent(explorer.panels[0], [(240, 0)]))
    assert get_point(explorer) == initial_point  # hovering does not move it
    explorer.handle_input(InputEvent(explorer.panels[0], [(190, 0)], pressed=True))
    for _ in range(25):
        explorer.handle_input(InputEvent(key="right"))
    assert get_point(explorer.set()) == [[240, 2000]]
    assert_valid_picture(explorer)
    explorer.press("Reset")
    assert get_point(explorer.set()) == initial_point


@pytest.mark.parametrize(
    "y",
    [
        GENERATOR.normal(size=40),
        1e9 + GENERATOR.normal(size=40),
        1e-6 * GENERATOR.random(40),
        [7] * 40,
    ],
)
def test_user_data_is_drawn(y):
    assert_valid_picture(explore.line_fan(range(40), y), labels=False)


def test_unequal_lengths_raise():
    with pytest.raises(ValueError, match=r"(?i)pair"):
        explore.line_fan(range(20), range(19))
