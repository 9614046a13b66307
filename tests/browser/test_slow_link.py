"""Sliders over a connection so slow that only prefetched frames can follow them."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.actions import get_caption, press, wait_for_caption
from tests.lab import start_lab, wait_until
from tests.relay import run_relay

# Records whether each explorer's latest prefetch batch was its last.
SETUP = """from helpers import explore
batches = []

def record_batches(live):
    render_batch = live.prefetcher.render_batch
    live.prefetcher.render_batch = lambda *args: batches.append(render_batch(*args)) or batches[-1]
    return live

import sampling_lab.widgets.prefetch
sampling_lab.widgets.prefetch.MAX_STEPS = 15"""
SAMPLING = "record_batches(explore.sampling())"
SLIDING = "record_batches(explore.sliding('exam marks', 58.74))"


@pytest.fixture(scope="module")
def remote(chromium, tmp_path_factory):
    directory = tmp_path_factory.mktemp("remote")
    with start_lab(directory, chromium) as lab, run_relay(lab.port) as relay:
        lab.port = relay.port
        lab.open(lab.write("remote.ipynb", SETUP, "pass"))
        lab.run_all()
        yield lab, relay


@contextmanager
def add_latency(remote, seconds):
    lab, relay = remote
    relay.round_trip = seconds
    try:
        yield
    finally:
        relay.round_trip = 0
        lab.evaluate("None")  # returns after every delayed message


def prefetch_frames(lab, source):
    cell = lab.rerun(1, f"batches.clear()\n{source}")
    cell.locator(".noUi-handle").first.focus()
    wait_until(lambda: lab.evaluate("any(batch['done'] for batch in batches)"))
    return cell


def get_picture(cell):
    return cell.locator(".sl-front").inner_html(), get_caption(cell)


@pytest.mark.parametrize(("source", "key"), [(SAMPLING, "ArrowRight"), (SLIDING, "ArrowLeft")])
def test_each_step_immediately_shows_the_frame_that_python_sends_later(remote, source, key):
    lab, _ = remote
    cell = prefetch_frames(lab, source)
    pictures = [get_picture(cell)]
    with add_latency(remote, 2):
        for _ in range(12):
            lab.page.keyboard.press(key)
            pictures.append(get_picture(cell))
        cell.locator(".sl-text").evaluate(
            """(caption) => {
                window.lateCaptions = [];
                const record = () => lateCaptions.push(caption.textContent);
                new MutationObserver(record).observe(caption, {childList: true});
            }"""
        )
    assert len(set(pictures)) == 13
    wait_until(lambda: lab.evaluate("_.description") == pictures[-1][1])
    assert lab.page.evaluate("lateCaptions") == []
    assert get_picture(cell) == pictures[-1]
    expect(cell.locator(".sl-dimmed")).to_have_count(0)


def test_frames_are_not_reused_after_the_state_changes(remote):
    lab, _ = remote
    cell = prefetch_frames(lab, SLIDING)
    caption = get_caption(cell)
    press(cell, "Collect all")
    expect(cell.locator(".sl-text")).not_to_have_text(caption)
    captions = {get_caption(cell)}
    with add_latency(remote, 1):
        cell.locator(".noUi-handle").first.press("ArrowLeft")
        immediate_caption = get_caption(cell)
    assert immediate_caption in {*captions, lab.evaluate("_.description")}


def test_a_stale_picture_is_dimmed_and_not_blank(remote):
    lab, _ = remote
    cell = lab.rerun(1, "explore.custom(lambda ax, n: ax.plot([0, n]), n=(1, 9))")
    picture = get_picture(cell)
    with add_latency(remote, 2):
        cell.locator(".noUi-handle").press("ArrowRight")
        expect(cell.locator(".sl-dimmed")).to_contain_text("behind the controls")
        assert get_picture(cell) == picture
    wait_for_caption(cell, "n = 2")
    expect(cell.locator(".sl-dimmed")).to_have_count(0)


def test_prefetching_stops_when_every_frame_is_cached(remote):
    lab, _ = remote
    prefetch_frames(lab, SAMPLING)
    kernel = lab.find_kernel_process()
    wait_until(lambda: kernel.cpu_percent(interval=1) < 3, timeout=10)
    assert lab.evaluate("batches[-1]['done']")
