"""A prefetched frame equals the frame that Python renders on request."""

import time

import pytest

from helpers import explore, mean
from sampling_lab.widgets import prefetch
from sampling_lab.widgets.controls import INDEX_RESOLUTION, get_control_index, get_value_at
from tests.pictures import get_marks_svg
from tests.sampling_lab.explorers.test_explorers import NAMES, build_explorer


def prefetch_frames(live, slider):
    """Every frame that the browser would be sent, while it rests on one slider."""
    frames, reply = {}, {"done": False}
    while not reply["done"]:
        reply = live.prefetcher.render_batch(slider, "client")
        for frame in reply["frames"]:
            key = frame.pop("previous_digest"), *frame["indices"]
            frames[key] = {
                **frame,
                "back": reply["backs"][frame["back"]],
            }
    return frames


def list_sliders(live):
    controls = enumerate(live.controls.items())
    return [(k, name) for k, (name, control) in controls if "Slider" in type(control).__name__]


@pytest.mark.parametrize("step", [INDEX_RESOLUTION, -INDEX_RESOLUTION])
@pytest.mark.parametrize("name", sorted({*NAMES, "your_data"} - {"coverage_lab"}))
def test_a_prefetched_frame_equals_the_requested_frame(name, step, monkeypatch):
    monkeypatch.setattr(prefetch, "MAX_STEPS", 6)
    live = build_explorer(name)
    for slider, key in list_sliders(live):
        control, initial = live.controls[key], (get_marks_svg(live), live.description)
        frames = prefetch_frames(live, slider)
        assert (get_marks_svg(live.set()), live.description) == initial
        for _ in range(4):
            digest, value = (
                live.view.frame["digest"],
                get_value_at(control, get_control_index(control) + step),
            )
            if value is None:
                break
            real = live.set(**{key: value}).view.frame
            stored = frames[digest, *real["indices"]]
            assert stored == {"back": live.view.back} | {
                k: real[k] for k in ("front", "text", "digest", "indices")
            }


@pytest.mark.parametrize("explorer", [explore.sampling, explore.bootstrap, explore.tail_area])
def test_prefetch_never_calls_a_user_function(explorer):
    calls = []
    live = explorer(estimator=lambda sample: calls.append(1) or mean(sample))
    before = len(calls)
    for slider, _ in list_sliders(live):
        prefetch_frames(live, slider)
    assert len(calls) == before
    assert not live.set(n=live.values["n"] + 1).view.frame.get("error")
    assert len(calls) > before


def test_prefetch_does_not_resume_an_abandoned_job():
    calls = []

    def slow(sample):
        if len(sample) == 11:
            calls.append(time.sleep(0.001))
        return sample[0]

    live = explore.sampling(estimator=slow)
    for n in (11, 10):
        live.controls["n"].value = n
    time.sleep(0.2)
    before = len(calls)
    prefetch_frames(live, 0)
    assert 0 < len(calls) == before


def test_a_full_cache_is_cleared(monkeypatch):
    monkeypatch.setattr(prefetch, "MAX_CACHED_CHARACTERS", 1)
    live = explore.one_sample()
    assert all(live.prefetcher.render_batch(0, "client")["clear_cache"] for _ in range(2))


def test_prefetch_does_not_change_the_result():
    live = explore.your_data()
    before = live.interval, live.code
    assert len(prefetch_frames(live, list(live.controls).index("level"))) == 4
    assert (live.interval, live.code) == before


def test_prefetch_does_not_change_the_snapshot():
    live = explore.one_sample()
    before = live.render_snapshot(first=True)["image/png"]
    prefetch_frames(live, 0)
    assert live.render_snapshot(first=True)["image/png"] == before
