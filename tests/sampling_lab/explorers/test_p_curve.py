"""The p-value curve agrees with `simulation_test` and with the bootstrap-t interval."""

import numpy as np
import pytest

from helpers import confidence_interval, explore, mean, simulation_test
from sampling_lab.explorers.p_curve import P_AXIS_MAX
from sampling_lab.widgets.input_events import InputEvent
from tests.course import MARKS, SAMPLE, get_batch
from tests.pictures import assert_valid_picture

GENERATOR = np.random.default_rng(0)
USER_SAMPLES = [
    get_batch(3),
    [3, 1, 4, 1, 5, 9, 2, 6],
    1e9 + GENERATOR.normal(size=300),
    GENERATOR.gamma(2, size=30) / 1e6,
]


def get_plotted_p_value(explorer):
    [height] = explorer.panels[1].lines[0].get_ydata()
    return height * P_AXIS_MAX


def get_plotted_interval(explorer):
    """Return the limits of the interval, or None. It is drawn after the α line and the curve."""
    spans = explorer.panels[1].patches[2:]
    return tuple(spans[0].get_path().vertices[:2, 0]) if spans else None


@pytest.mark.parametrize("hypothesis", [50, 57, 65.26])
def test_plotted_p_value_matches_the_test(hypothesis):
    explorer = explore.p_curve(SAMPLE, hypothesis=hypothesis)
    test = simulation_test(SAMPLE, mean, null=hypothesis, n_resamples=100_000, rng=1)
    assert get_plotted_p_value(explorer) == pytest.approx(test.p_value, abs=1e-4)


@pytest.mark.parametrize("alpha", [0.01, 0.2])
def test_curve_crosses_alpha_at_the_bootstrap_t_interval(alpha):
    explorer = explore.p_curve(SAMPLE).set(threshold=alpha)
    explorer.press("Whole curve")
    expected = confidence_interval(
        SAMPLE, mean, method="bootstrap-t", level=1 - alpha, n_resamples=100_000, rng=1
    )
    assert get_plotted_interval(explorer) == pytest.approx(tuple(expected), abs=0.02)


def test_dragging_extends_the_curve_and_reset_clears_it():
    explorer = explore.p_curve(SAMPLE)
    for panel, x in zip(explorer.panels, (50, 67), strict=True):
        assert get_plotted_interval(explorer) is None
        explorer.handle_input(InputEvent(panel, [(x, 0.5)], pressed=True))
        assert explorer.values["hypothesis"] == pytest.approx(x, abs=0.05)
    assert get_plotted_interval(explorer) is not None
    explorer.press("Reset")
    assert get_plotted_interval(explorer) is None


def test_slider_readout_matches_the_label():
    explorer = explore.p_curve(SAMPLE, hypothesis=mean(MARKS))
    slider = explorer.controls["hypothesis"]
    readout = format(slider.value, slider.readout_format)
    assert readout == "65.26"
    assert f"μ = {readout} " in explorer.description


@pytest.mark.parametrize("sample", USER_SAMPLES)
def test_user_sample_is_drawn_at_both_slider_ends(sample):
    explorer = explore.p_curve(sample)
    slider = explorer.controls["hypothesis"]
    for value in (slider.min, slider.max):
        assert_valid_picture(explorer.set(hypothesis=value), labels=False)


@pytest.mark.parametrize(("sample", "message"), [([0, 1, 1, 0, 1], "wilson"), ([7] * 5, "same")])
def test_unsuitable_sample_raises(sample, message):
    with pytest.raises(ValueError, match=message):
        explore.p_curve(sample)
