"""A slider's readout shows its exact value."""

import pytest

from sampling_lab.widgets import make_slider, make_step_slider
from sampling_lab.widgets.controls import get_control_value, set_control, set_from_text


def get_readout(slider):
    return format(slider.value, slider.readout_format)


@pytest.mark.parametrize(
    ("value", "step", "decimals", "readout"),
    [
        (65.25643, 0.05, None, "65.256"),
        (65.25643, 0.05, 2, "65.26"),
        (65.25643, 0.125, 1, "65.256"),
        (65.0, 2.0, 0, "65.0"),
    ],
)
def test_initial_value_equals_the_readout(value, step, decimals, readout):
    slider = make_slider("x", value, 50, 80, step, decimals=decimals)
    assert float(get_readout(slider)) == get_control_value(slider) == float(readout)


@pytest.mark.parametrize("value", [0.3, 0.25, 0.12345])
def test_a_value_between_steps_is_displayed_exactly(value):
    slider = make_slider("x", 0.5, 0, 1, 0.1, decimals=1)
    set_control(slider, "x", value)
    assert (get_readout(slider), get_control_value(slider)) == (str(value), value)


def test_floating_point_error_from_the_browser_is_removed():
    slider = make_slider("x", 0.5, 0, 1, 0.1)
    slider.value = 0.1 + 0.2
    assert get_control_value(slider) == 0.3


@pytest.mark.parametrize(
    ("options", "spec", "text", "expected"),
    [
        ((10, 500, 1_000), ",", "1,000", 1_000),
        ((10, 500, 1_000), ",", "480", 500),
        ((10, 500, 1_000), ",", "many", 10),
        ((10, 500, 1_000), ",", "nan", 10),
        ((0.8, 0.9, 0.95), ".0%", "0.95", 0.95),
        ((0.8, 0.9, 0.95), ".0%", "90%", 0.9),
        ((1, -1, -2), "g", "−2", -2),
    ],
)
def test_typed_text_selects_the_nearest_option(options, spec, text, expected):
    slider = make_step_slider("x", options[0], options, spec)
    set_from_text(slider, text)
    assert slider.value == expected


@pytest.mark.parametrize(
    ("step", "text", "expected"), [(0.2, "65.26", 65.26), (0.2, "1e9", 80), (1, "64.7", 65)]
)
def test_typed_text_sets_a_range_slider(step, text, expected):
    slider = make_slider("x", 60, 50, 80, step)
    set_from_text(slider, text)
    assert get_control_value(slider) == expected


def test_only_a_value_set_in_python_suspends_continuous_update():
    slider, states = make_slider("x", 0.5, 0, 1, 0.1), []
    slider.observe(lambda _: states.append(slider.continuous_update), "value")
    slider.value = 0.7
    slider.set_state({"value": 0.8})
    assert (states, slider.continuous_update) == ([False, True], True)
