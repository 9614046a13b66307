"""Properties of every explorer: its controls, its seed, and user data and estimators."""

import importlib
import inspect
import itertools
import re

import ipywidgets as widgets
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import explore, mean, median, plots
from sampling_lab.explorers.shared.seeds import SEED, as_seed
from sampling_lab.widgets.input_events import InputEvent
from tests.course import MARKS, ROOT, SAMPLE, get_batch
from tests.pictures import assert_valid_picture, get_marks_svg

REQUIRED_ARGUMENTS = {
    "resampling_steps": (get_batch(2),),
    "shuffling_steps": (get_batch(1), get_batch(2)),
    "sliding": (MARKS, mean(SAMPLE)),
    "reverse_shift": (SAMPLE, MARKS),
    "p_curve": (SAMPLE,),
}
NAMES = [name for name in explore.__all__ if name not in ("custom", "your_data")]


@pytest.fixture(autouse=True)
def _reduce_coverage_trials(monkeypatch):
    monkeypatch.setattr(
        importlib.import_module(explore.coverage_lab.__module__), "SAMPLE_COUNT", 30
    )


def build_explorer(name, **options):
    return getattr(explore, name)(*REQUIRED_ARGUMENTS.get(name, ()), **options)


def list_test_values(control):
    """Return every option of a checkbox or dropdown, or both ends of a slider."""
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    if not hasattr(control, "options"):
        return [control.min, control.max]
    values = [value for _, value in control.options]
    return values if isinstance(control, widgets.Dropdown) else [values[0], values[-1]]


def take_snapshot(figure):
    return get_marks_svg(figure.set()), figure.description


@pytest.mark.parametrize("name", NAMES)
def test_every_control_changes_the_figure(name):
    figure = build_explorer(name)
    assert_valid_picture(figure)
    initial = take_snapshot(figure)
    for key, control in figure.controls.items():
        images, values = set(), list_test_values(control)
        for value in values:
            assert_valid_picture(figure.set(**{key: value}))
            images.add(get_marks_svg(figure))
        assert len(images) == len(values), key
        figure.press("Reset")
        assert take_snapshot(figure) == initial, key


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_combinations_of_extreme_control_values(name):
    figure = build_explorer(name)
    combinations = list(itertools.product(*map(list_test_values, figure.controls.values())))
    for index in np.random.default_rng(0).permutation(len(combinations))[:12]:
        figure.set(**dict(zip(figure.controls, combinations[index], strict=True)))
        if name == "coverage_lab" and figure.view.frame.get("error"):
            assert re.search("no finite maximum|at least one", figure.description)
        else:
            assert_valid_picture(figure)


def render_with_seed(name, rng):
    figure = build_explorer(name, rng=rng)
    if name == "sketch":
        figure.handle_input(InputEvent(figure.panels[1], [(50, 0.5), (70, 0.5)], pressed=True))
        figure.press("Reveal")
    assert_valid_picture(figure.set(), labels=False)
    return take_snapshot(figure)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_rng_determines_the_samples(name):
    seeded = render_with_seed(name, np.random.default_rng(5))
    assert render_with_seed(name, np.random.default_rng(5)) == seeded
    assert (render_with_seed(name, "Ada") == seeded) == (name == "boxes")


def test_text_seed_ignores_case_spacing_and_unicode_form():
    assert as_seed(" ZOË  k") == as_seed("Zoe\u0308 K") != as_seed("Ada")
    assert as_seed(1) == as_seed(1) != as_seed(None) == SEED
    with pytest.raises(TypeError, match="rng"):
        explore.one_sample(rng=1.5)


@pytest.mark.parametrize("name", ["bootstrap", "resampling_steps"])
def test_displayed_resample_has_the_selected_estimate(name):
    _, middle, bottom = build_explorer(name, rng="Ada").panels
    [pointer] = bottom.lines
    assert middle.lines[0].get_xdata().mean() == pytest.approx(pointer.get_xdata()[0])


def test_custom_figure_gets_the_same_generator_state_in_every_frame():
    def draw_dots(ax, n, rng):
        plots.dots(ax, np.random.default_rng(rng).normal(size=n))

    figure = explore.custom(draw_dots, n=(5, 9), rng="Ada")
    initial = get_marks_svg(figure)
    assert get_marks_svg(figure.set(n=9).set(n=5)) == initial
    assert initial != get_marks_svg(explore.custom(draw_dots, n=(5, 9)))
    assert "rng" in explore.custom(draw_dots, n=(5, 9), rng=(1, 3)).controls


def test_caption_reports_omitted_dots():
    values = np.random.default_rng(0).normal(size=600)
    assert "only 200 of the 600" in explore.resampling_steps(values).description
    assert "only 230 of the 630" in explore.two_groups(values, values[:30]).description
    assert "only 230 of the 630" in explore.several_groups(values, values[:30]).description
    assert "only 500 of the 600" in explore.line_fan(values, values**3).description


def test_documentation_lists_the_explorers_that_take_an_estimator():
    text = (ROOT / "docs" / "own-material.md").read_text("utf-8")
    rows = [row for row in text.splitlines() if row.startswith("| `")]
    row_by_name = {name: row for row in rows for name in re.findall(r"`(\w+)`", row.split("|")[1])}
    for name in NAMES:
        signature = str(list(inspect.signature(getattr(explore, name)).parameters))
        assert ("estimator" in signature) == ("function" in row_by_name[name]), name


def compute_midhinge(sample):
    ordered = sorted(sample)
    return (ordered[len(ordered) // 4] + ordered[-1 - len(ordered) // 4]) / 2


RNG = np.random.default_rng(0)
USER_DATA = {
    "list": [3, 1, 4, 1, 5, 9, 2, 6],
    "near 1e9": 1e9 + RNG.normal(size=300),
    "near 1e-6": RNG.gamma(2, size=3_000) * 1e-6,
    "tied": pd.Series([0.3] * 50 + [0.1 + 0.2] * 5 + [1.0] * 30, name="$a_b$ <b>x</b>"),
    "boolean": RNG.random(60) < 0.4,
}
BUILDERS_WITH_ESTIMATOR = {
    "sampling": explore.sampling,
    "sampling_steps": explore.sampling_steps,
    "tail_area": explore.tail_area,
    "bootstrap": explore.bootstrap,
    "many_bootstraps": explore.many_bootstraps,
    "ladder": explore.ladder,
    "coverage_lab": explore.coverage_lab,
    "resampling_steps": lambda data, estimator: explore.resampling_steps(data[:300], estimator),
    "race": lambda data, estimator: explore.race(data, (estimator, median)),
    "sliding": lambda data, estimator: explore.sliding(data, float(np.mean(data)), 10, estimator),
    "reverse_shift": lambda data, estimator: explore.reverse_shift(data[:20], data, estimator),
    "two_groups": lambda data, estimator: explore.two_groups(
        data[:3], data[3:60], lambda first, second: estimator(first) - estimator(second)
    ),
}
BUILDERS_WITHOUT_ESTIMATOR = [explore.one_sample, explore.sketch, explore.t_statistic]


@pytest.mark.slow
@pytest.mark.parametrize("data", USER_DATA)
@pytest.mark.parametrize("name", BUILDERS_WITH_ESTIMATOR)
def test_user_data(name, data):
    estimator = np.mean if name == "two_groups" else mean
    assert_valid_picture(BUILDERS_WITH_ESTIMATOR[name](USER_DATA[data], estimator), labels=False)


@pytest.mark.slow
@pytest.mark.parametrize("data", USER_DATA)
@pytest.mark.parametrize("build_figure", [*BUILDERS_WITHOUT_ESTIMATOR, explore.your_data])
def test_user_data_without_an_estimator(build_figure, data):
    assert_valid_picture(build_figure(USER_DATA[data]), labels=False)


@pytest.mark.parametrize("name", BUILDERS_WITH_ESTIMATOR)
def test_user_estimator(name):
    assert_valid_picture(BUILDERS_WITH_ESTIMATOR[name](MARKS.tolist(), compute_midhinge).set())


@pytest.mark.slow
@pytest.mark.parametrize("model", [stats.lognorm(1), stats.poisson(3), stats.t(3)])
@pytest.mark.parametrize("name", ["sampling", "bootstrap", "ladder", "one_sample", "race"])
def test_user_model(name, model):
    assert_valid_picture(getattr(explore, name)(model), labels=False)


@pytest.mark.parametrize("name", ["sampling", "bootstrap", "ladder", "t_statistic", "tail_area"])
def test_constant_population(name):
    assert_valid_picture(getattr(explore, name)([7.0] * 5), labels=False)
