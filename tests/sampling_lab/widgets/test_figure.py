"""The mechanism that all explorers share, mostly through `explore.custom`."""

import gc
import re
import threading
import time
import weakref

import ipywidgets
import matplotlib.style
import pytest
from matplotlib.backends.backend_agg import RendererAgg

from helpers import bootstrap, explore, plots
from sampling_lab.widgets import LiveFigure, jobs
from tests.pictures import assert_valid_picture, get_marks_svg


def draw_line(ax, n=3):
    ax.plot([0, 1, 2], [0, 1, n])


def test_controls_of_each_kind():
    def draw(ax, n=4, x=0.5, size=10, kind="a", flag=False):
        plots.dots(ax, [n, x, size])
        return f"{n!r} {x!r} {size!r} {kind} {flag}"

    live = explore.custom(draw, n=(1, 9), x=(0.0, 1.0), size=[1, 10], kind=["b", "a"], flag=True)
    assert live.description == "4 0.5 10 a True"
    assert live.set(n=9, kind="b").description == "9 0.5 10 b True"


@pytest.mark.parametrize(
    ("draw", "controls", "message"),
    [
        (draw_line, {"m": (1, 5)}, r"should take \(ax, m\)"),
        (draw_line, {"n": 5}, "does not describe a control"),
        (draw_line, {"n": (5, 1)}, "does not describe a control"),
        (lambda ax: None, {}, "everything on ax"),
        (None, {}, "function itself"),
    ],
)
def test_invalid_arguments_of_custom(draw, controls, message):
    with pytest.raises((TypeError, ValueError), match=message):
        explore.custom(draw, **controls)


def test_axes_follow_the_data_and_marks_do_not_accumulate():
    live = explore.custom(lambda ax, n: plots.points(ax, [0, 1], [1, n]), n=(3, 900))
    initial = live.view.back, get_marks_svg(live)
    assert ">800<" in live.set(n=900).view.back
    assert len(live.panels[0].lines) == 1
    assert (live.set(n=3).view.back, get_marks_svg(live)) == initial


@pytest.mark.parametrize(
    "settings",
    [
        {"axes.formatter.use_mathtext": True, "axes.formatter.limits": (0, 0)},
        {"axes.grid": True, "xtick.top": True, "xtick.minor.visible": True, "font.size": 20},
        {"figure.autolayout": True, "xtick.bottom": False, "axes.linewidth": 3},
        "dark_background",
    ],
)
def test_rcparams_do_not_affect_an_explorer(settings):
    expected = explore.one_sample()
    with matplotlib.style.context(settings):
        live = explore.one_sample()
    assert (live.view.back, get_marks_svg(live)) == (expected.view.back, get_marks_svg(expected))


def test_other_marker_shapes_are_one_path_without_ids():
    live = explore.custom(lambda ax: plots.dots(ax, range(50), shape="<"))
    front = live.view.frame["front"]
    assert (front.count("<path"), front.count("M ")) == (1, 50)
    assert " id=" not in front + live.view.back


@pytest.mark.parametrize(("shape", "cap"), [("o", "round"), ("s", "square")])
def test_many_markers_are_one_path(shape, cap):
    live = explore.custom(lambda ax: plots.dots(ax, range(50), shape=shape, hollow=True))
    assert (
        get_marks_svg(live).count("<path")
        == get_marks_svg(live).count(f"stroke-linecap: {cap}")
        == 2
    )


def test_an_error_replaces_the_picture_until_the_next_valid_frame():
    live = explore.custom(lambda ax, n: draw_line(ax, 1 / (n - 2)), n=(1, 3))
    assert live.set(n=2).view.frame["front"] == ""
    assert "ZeroDivisionError" in live.description
    assert live.set(n=3).view.frame["front"]


@pytest.mark.parametrize(("sentence", "label"), [("It is nan.", ""), ("nan%", ""), ("", "−inf,")])
def test_the_picture_check_notices_a_missing_number(sentence, label):
    live = explore.custom(lambda ax: plots.mark(ax, 1, label) or sentence)
    with pytest.raises(AssertionError):
        assert_valid_picture(live)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"n": 500}, "from 2 to 200"),
        ({"n": 7.5}, "whole number"),
        ({"n_samples": 300}, "200, 500"),
        ({"estimator": "Median"}, "'median'"),
        ({"zoom": "yes"}, "True or False"),
    ],
)
def test_an_impossible_setting_is_refused(values, message):
    live = explore.sampling()
    with pytest.raises(ValueError, match=message):
        live.set(**values)
    assert live.values == live.initial_values


def test_sliced_work_gives_the_same_result_and_holds_few_threads():
    def work():
        return bootstrap([1, 2, 4, 8], lambda x: time.sleep(1e-4) or x[0], n_resamples=300, rng=1)

    before = threading.active_count()
    started = [jobs.Job(work) for _ in range(20)]
    for job in started:
        assert not job.advance(0.001).done()
    for job in (started[0], started[-1]):  # one was cancelled, and the other paused
        assert (job.advance(60).result(0) == work()).all()
    assert threading.active_count() <= before + jobs.MAX_PAUSED_JOBS


def test_reset_draws_once():
    live = explore.sampling().set(n=50, n_samples=100, normal=True)
    before = live.view.frame["serial"]
    live.press("Reset")
    assert live.view.frame["serial"] == before + 1


def test_slow_work_shows_progress_in_place_of_the_old_picture(monkeypatch):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0.001)

    def slow(sample):
        if len(sample) == 11:
            time.sleep(0.001)
        return sample[0]

    live = explore.sampling(estimator=slow)
    initial = get_marks_svg(live)
    live.controls["n"].value = 11
    first = live.view.frame
    assert first["front"] == ""
    for _ in range(20):
        live.view.shown = live.view.frame["serial"]
    assert first["progress"] < live.view.frame["progress"] < 1
    live.controls["n"].value = 10
    assert get_marks_svg(live) == initial


def test_coverage_lab_never_shows_an_old_result():
    live = explore.coverage_lab()
    live.controls["n"].value = 200
    assert "samples of 200" in live.description
    assert live.view.frame["progress"] < 1


def test_markup_in_labels_is_escaped():
    def draw(ax):
        plots.axis(ax, "<b>x</b>", "$a_b$ & $^$")
        plots.dots(ax, [1, 2])

    live = explore.custom(draw)
    assert "&lt;b&gt;x&lt;/b&gt;" in live.view.frame["front"]
    assert "$a_b$ &amp; $^$" in live.view.back
    assert live.render_snapshot(first=True)["image/png"].startswith(b"\x89PNG")


def test_saving_never_overwrites(tmp_path):
    live, path = explore.one_sample(), tmp_path / "figure.pdf"
    live.save(path)
    assert path.read_bytes().startswith(b"%PDF")
    with pytest.raises(FileExistsError):
        live.save(path)


def get_open_widget_ids():
    objects = gc.get_objects()
    return {one.model_id for one in objects if isinstance(one, ipywidgets.Widget) and one.comm}


def test_exporting_retains_no_pixel_buffer():
    def count_pixels():
        gc.collect()
        renderers = [one for one in gc.get_objects() if type(one) is RendererAgg]
        return sum(renderer.width * renderer.height for renderer in renderers)

    live, before = explore.one_sample(), count_pixels()
    live.png()
    assert count_pixels() <= before + 1


def test_no_subclass_overrides_a_private_method():
    private_names = {name for name in vars(LiveFigure) if re.match("_[a-z]", name)}
    subclasses = LiveFigure.__subclasses__()
    assert subclasses
    assert [cls for cls in subclasses if private_names & vars(cls).keys()] == []


@pytest.mark.parametrize("explorer", [explore.sampling, explore.your_data])
def test_closing_frees_everything(explorer):
    before = get_open_widget_ids()
    live = explorer()
    figure = weakref.ref(live.figure)
    live.close()
    gc.collect()
    assert get_open_widget_ids() == before
    assert figure() is None
