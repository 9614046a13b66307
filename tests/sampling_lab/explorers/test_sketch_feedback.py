"""The feedback on a hand-drawn sampling distribution."""

import numpy as np
import pytest

from helpers import explore, mean
from sampling_lab.explorers.shared.populations import get_population
from sampling_lab.explorers.sketch import BAR_COUNT, NO_FAULT_FEEDBACK
from sampling_lab.explorers.sketch_feedback import SketchFault, find_sketch_faults
from sampling_lab.widgets.input_events import InputEvent
from tests.pictures import assert_valid_picture

X = np.linspace(0, 100, BAR_COUNT)


def compute_normal_heights(centre, sd):
    return 0.8 * np.exp(-(((X - centre) / sd) ** 2) / 2)


CORRECT = compute_normal_heights(65, 5.3)
CASES = {
    "normal": (CORRECT, []),
    "raised baseline": (CORRECT.clip(0.06), []),
    "short": (CORRECT / 3, []),
    "triangle": (np.interp(X, [52, 65, 78], [0, 0.8, 0]), []),
    "rectangle": (0.5 * (abs(X - 65) < 8), []),
    "wide": (compute_normal_heights(65, 15), ["TOO_WIDE"]),
    "narrow": (compute_normal_heights(65, 1.5), ["TOO_NARROW"]),
    "low": (compute_normal_heights(31, 5.3), ["TOO_LOW"]),
    "low and wide": (compute_normal_heights(31, 12), ["TOO_LOW", "TOO_WIDE"]),
    "high": (compute_normal_heights(80, 5.3), ["TOO_HIGH"]),
    "uniform": (np.full(BAR_COUNT, 0.5), ["TOO_LOW", "TOO_WIDE"]),
    "peaks at 60 and 71": (
        compute_normal_heights(60, 3) + compute_normal_heights(71, 3),
        ["SEVERAL_PEAKS"],
    ),
    "overlapping peaks": (
        compute_normal_heights(60, 3.7) + compute_normal_heights(71, 3.7),
        ["SEVERAL_PEAKS"],
    ),
    "U from 57 to 73": ((abs(X - 65) < 8) * (0.4 + (X - 65) ** 2 / 150), ["SEVERAL_PEAKS"]),
    "spike at 60": (np.where(X == 60, 1, 0.6 * CORRECT), ["SPIKE"]),
    "short spike at 60": (np.where(X == 60, 1, CORRECT), ["PEAK_OFF_CENTRE"]),
    "spike at 65": (np.where(X == 65, 1, 0.6 * CORRECT), ["SPIKE"]),
    "spike at 100": (np.where(X == 100, 0.3, CORRECT), ["SEVERAL_PEAKS"]),
    "ramp": (np.interp(X, [55, 57.5, 85], [0, 0.8, 0]), ["PEAK_OFF_CENTRE"]),
}


@pytest.fixture(scope="module")
def means():
    return get_population("exam marks").compute_estimates(mean, 25)


@pytest.mark.parametrize(("heights", "expected"), CASES.values(), ids=CASES)
def test_faults_are_identified(means, heights, expected):
    assert [fault.name for fault in find_sketch_faults(X, heights, means)] == expected


def test_pointer_noise_is_tolerated(means):
    for noise in np.random.default_rng(0).uniform(-0.05, 0.05, (200, BAR_COUNT)):
        assert find_sketch_faults(X, (CORRECT + noise).clip(0), means) == []


@pytest.mark.parametrize("population", ["exam marks", "flight delays", [0, 0, 1]])
@pytest.mark.parametrize("n", [1, 2, 25, 200])
def test_the_true_histogram_has_no_fault(population, n):
    source = get_population(population)
    centres, means = np.linspace(*source.limits, BAR_COUNT), source.compute_estimates(mean, n)
    counts = np.bincount(np.abs(means[:, None] - centres).argmin(axis=1), minlength=BAR_COUNT)
    assert find_sketch_faults(centres, counts / counts.max(), means) == []


@pytest.mark.parametrize(
    ("case", "feedback"), [("normal", NO_FAULT_FEEDBACK), ("spike at 60", SketchFault.SPIKE)]
)
def test_feedback_appears_only_after_reveal(case, feedback):
    figure = explore.sketch()
    points = list(zip(X, figure.state.fill_fraction * CASES[case][0], strict=True))
    figure.handle_input(InputEvent(figure.panels[1], points, pressed=True))
    assert feedback not in figure.description
    figure.press("Reveal")
    assert figure.description.endswith(feedback)
    assert_valid_picture(figure)
