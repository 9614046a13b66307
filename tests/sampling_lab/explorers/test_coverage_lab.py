"""The coverage lab: its results, its partial frames and its cache."""

import sys
import threading

import numpy as np
import pytest
from scipy import stats

from helpers import coverage, explore, mean, std
from helpers.trials import GENERAL_METHODS
from sampling_lab.explorers.coverage_run import format_duration
from tests.pictures import assert_valid_picture

LAB_MODULE = sys.modules[explore.coverage_lab.__module__]
SAMPLE_COUNT = 60
WAITING_TIMES = stats.expon().rvs(500, random_state=0)


@pytest.fixture(autouse=True)
def _shorten_runs(monkeypatch):
    monkeypatch.setattr(LAB_MODULE, "SAMPLE_COUNT", SAMPLE_COUNT)


def get_plotted_coverage(explorer):
    return np.concatenate([line.get_xdata() for line in explorer.panels[0].lines] or [[]])


def select_method(explorer, method):
    explorer.set_controls({name: name == method for name in GENERAL_METHODS})


@pytest.mark.parametrize(("estimator", "n", "level"), [(mean, 30, 0.8), (std, 5, 0.95)])
def test_plotted_coverage_matches_the_coverage_function(estimator, n, level):
    explorer = explore.coverage_lab(WAITING_TIMES, estimator).set(n=n, level=level)
    table = coverage(WAITING_TIMES, estimator, n, level=level, n_samples=SAMPLE_COUNT, rng=1)
    assert get_plotted_coverage(explorer) == pytest.approx(100 * table["coverage"], abs=0.051)


def test_a_changed_global_restarts_the_run_and_recomputes_the_truth(monkeypatch):
    monkeypatch.setattr(LAB_MODULE, "SLICE_SECONDS", 0.02)
    settings = {"offset": 0}

    def compute_offset_mean(sample):
        return sample.sum() / len(sample) + settings["offset"]

    explorer = explore.coverage_lab(WAITING_TIMES, compute_offset_mean)
    select_method(explorer, "percentile")
    while not explorer.view.frame["progress"]:
        explorer.redraw()
    settings["offset"] = 100
    explorer.run_until_idle()
    expected = coverage(
        WAITING_TIMES, mean, 10, methods=["percentile"], n_samples=SAMPLE_COUNT, rng=1
    )
    assert get_plotted_coverage(explorer) == pytest.approx(100 * expected["coverage"], abs=0.051)


def test_an_estimator_with_its_own_random_numbers_finishes():
    generator = np.random.default_rng(0)
    explorer = explore.coverage_lab(WAITING_TIMES, lambda x: x[0] + generator.random(), truth=1.5)
    select_method(explorer, "percentile")
    explorer.run_until_idle()
    assert f"{SAMPLE_COUNT} of {SAMPLE_COUNT} samples" in explorer.description


def test_frames_have_labels_and_a_time_estimate_before_the_first_sample(monkeypatch):
    monkeypatch.setattr(LAB_MODULE, "SLICE_SECONDS", 0.02)
    may_continue, main_thread = threading.Event(), threading.current_thread()

    def compute_mean_when_allowed(sample):
        if threading.current_thread() is not main_thread:
            may_continue.wait()
        return sample.sum() / len(sample)

    try:
        explorer = explore.coverage_lab(WAITING_TIMES, compute_mean_when_allowed, truth=1)
        assert explorer.view.frame["progress"] == 0
        assert "At least" in explorer.description
        assert {"Coverage", "bca"} <= {text.get_text() for text in explorer.panels[0].texts}
        assert_valid_picture(explorer)
    finally:
        may_continue.set()
    while not explorer.view.frame["progress"]:
        explorer.redraw()
    assert len(get_plotted_coverage(explorer)) == 5
    assert "of simulation left" in explorer.description


def prefetch_frames(explorer, slider_index):
    """Request frames along one slider, as the browser does, until there are no more."""
    replies = [explorer.prefetcher.render_batch(slider_index, "client")]
    while not replies[-1]["done"]:
        replies.append(explorer.prefetcher.render_batch(slider_index, "client"))
    return [frame for reply in replies for frame in reply["frames"]]


def test_every_sample_size_is_prefetched_with_results():
    explorer = explore.coverage_lab()
    description = explorer.description
    frames = prefetch_frames(explorer, 0)
    assert len(frames) == len(explorer.controls["n"].options)
    assert all(frame.get("progress", 1) >= 20 / SAMPLE_COUNT for frame in frames)
    assert explorer.set().description == description


def test_every_level_is_finished_without_a_new_simulation():
    frames = prefetch_frames(explore.coverage_lab(), 1)
    assert len({frame["text"] for frame in frames}) == 4
    assert not any("progress" in frame for frame in frames)


@pytest.mark.parametrize(
    ("seconds", "expected"), [(0, "1 s"), (42.1, "43 s"), (200, "4 min"), (9_000, "2.5 h")]
)
def test_format_duration(seconds, expected):
    assert format_duration(seconds) == expected
