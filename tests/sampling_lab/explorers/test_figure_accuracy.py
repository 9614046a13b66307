"""The marks that explorers draw agree with independent calculations."""

import re

import numpy as np
import pytest
from matplotlib.colors import to_hex
from pytest import approx
from scipy import stats

from helpers import explore, mean, median, plots, var
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import (
    CENTRED_SEED,
    LEVELS,
    SAMPLE_COUNT,
    get_built_in_populations,
)
from sampling_lab.explorers.shared.replays import Replay
from sampling_lab.explorers.shared.seeds import SEED
from sampling_lab.widgets.input_events import InputEvent
from tests.course import MARKS, SAMPLE, get_batch
from tests.pictures import assert_valid_picture


def get_labels(ax):
    return [text.get_text().strip() for text in ax.texts]


def get_vertices(ax, role, filled=True):
    """Return the vertices of each filled shape, or each line, in the colour of `role`."""
    return [
        patch.get_path().vertices
        for patch in ax.patches
        if patch.get_fill() == filled and to_hex(patch.get_edgecolor()) == plots.COLOURS[role]
    ]


def get_bars(ax, role):
    """Return the centres and the heights of the separate bars in the colour of `role`."""
    [vertices] = get_vertices(ax, role)
    corners = vertices.reshape(-1, 4, 2)
    return corners[:, :, 0].mean(axis=1), corners[:, 1, 1]


def get_mark_position(ax, role):
    [vertices] = get_vertices(ax, role, filled=False)
    return vertices[0, 0]


def compute_area(vertices):
    return np.sum(np.diff(vertices[:, 0]) * vertices[1:, 1])


def get_stated_p_value(figure):
    return float(re.search(r"p = (\d\.\d+)", figure.description)[1])


def drag_pointer(figure, panel_index, *points):
    figure.handle_input(InputEvent(figure.panels[panel_index], list(points), pressed=True))


@pytest.mark.parametrize("bars", [(0, 20), (3, 17), (0, 10, 20), (9, 10), (1, 4, 7)])
def test_means_of_a_discrete_population_match_the_normal_density(bars):
    figure = explore.draw_population()
    figure.press("Clear")
    for bar in bars:
        drag_pointer(figure, 0, (bar, 0.5))
    assert_valid_picture(figure.set(n=1))
    assert_valid_picture(figure.set(n=50))
    _, heights = get_bars(figure.panels[1], "simulated")
    assert heights.max() == approx(stats.norm.pdf(0, scale=np.std(bars) / 50**0.5), rel=0.2)


@pytest.mark.parametrize(
    ("build_figure", "control"),
    [
        (explore.sampling, "n_samples"),
        (explore.bootstrap, "n_resamples"),
        (lambda: explore.bootstrap("flight delays", median), "n_resamples"),
        (explore.many_bootstraps, "n_resamples"),
        (lambda: explore.many_bootstraps("flight delays"), "n_resamples"),
        (lambda: explore.reverse_shift(SAMPLE), "n_resamples"),
        (explore.two_groups, "n_resamples"),
        (lambda: explore.two_groups(MARKS[:9], SAMPLE[:9]), "n_resamples"),
    ],
)
def test_simulation_count_does_not_change_axis_limits(build_figure, control):
    figure = build_figure()
    initial_limits = [ax.get_xlim() for ax in figure.panels]
    for _, count in figure.controls[control].options:
        figure.set(**{control: count})
        assert [ax.get_xlim() for ax in figure.panels] == initial_limits, count


def test_clipped_estimates_are_counted():
    assert "2 estimates" in panel_plots.describe_overflow(
        (0, 1), np.array([-1, 0, 1.0]), np.array([3.0])
    )
    assert not panel_plots.describe_overflow((0, 1), np.array([0, 1.0]))


@pytest.mark.parametrize(
    ("estimator", "unit", "expected"),
    [
        (var, "volume (ml)", "variance of volume (ml²)"),
        (np.var, "speed (m/s)", "variance of speed (m/s)²"),
        (var, "mark", "variance of mark"),
        (median, "volume (ml)", "median of volume (ml)"),
    ],
)
def test_only_a_variance_has_squared_units(estimator, unit, expected):
    assert panel_plots.get_axis_label(estimator, unit) == expected


def test_bootstrap_intervals_are_labelled_with_their_percentiles():
    study = get_built_in_populations()["kombucha"].build_study(mean, 20, 0)
    labels = get_labels(explore.bootstrap().panels[2])
    for end in np.percentile(Replay(20, SEED).compute_estimates(study, 2_000), [2.5, 97.5]):
        assert f"{end:,.2f}" in labels
    for ax in explore.many_bootstraps().panels:
        [intervals] = get_vertices(ax, "sample", filled=False)
        assert get_labels(ax)[1:9] == [f"{end:.2f}" for end in intervals[:, 0]]


def test_first_resample_is_never_a_permutation():
    for n in range(5, 101):
        assert len(set(Replay(n, SEED).get_indices(0))) < n


def test_resampling_steps_marks_the_estimate_and_the_parameter():
    estimate_label = f"sample {mean(get_batch(2)):,.2f}"
    assert get_labels(explore.resampling_steps(get_batch(2)).panels[2])[1:] == [estimate_label]
    for truth in (1000, 900):
        figure = explore.resampling_steps(get_batch(2), truth=truth)
        figure.press("Draw 1,000")
        assert get_labels(figure.panels[2])[1:] == [estimate_label, f"population {truth:,.2f}"]
        assert_valid_picture(figure)


@pytest.mark.parametrize("name", ["exam marks", "kombucha", "flight delays", "exponential"])
@pytest.mark.parametrize("estimator", [mean, var])
def test_unbiased_estimators_are_centred_within_the_displayed_margin(name, estimator):
    population = get_built_in_populations(CENTRED_SEED)[name]
    for n in range(2, 201 if name == "exam marks" else 101, 7):
        estimates = population.compute_estimates(estimator, n)
        margin = 3 * estimates.std() / SAMPLE_COUNT**0.5
        assert estimates.mean() == approx(population.get_parameter(estimator), abs=margin), n


@pytest.mark.parametrize("n", [2, 20])
def test_race_marks_the_expected_value_of_each_variance(n):
    _, unbiased, biased = explore.race().set(n=n).panels
    margin = 3 * 100 * (2 / (n - 1) / SAMPLE_COUNT) ** 0.5
    assert get_mark_position(unbiased, "observed") == approx(100, abs=margin)
    assert get_mark_position(biased, "observed") == approx(100 * (n - 1) / n, abs=margin)
    assert get_mark_position(biased, "truth") == approx(100)


def test_pointing_at_the_histogram_shows_the_sample_of_that_estimate():
    figure = explore.sampling()
    figure.handle_input(InputEvent(figure.panels[2], [(50, 0.1)]))
    assert figure.panels[1].lines[0].get_xdata().mean() == approx(50, abs=0.1)
    figure.handle_input(InputEvent(key="left"))
    assert 45 < figure.panels[1].lines[0].get_xdata().mean() < 49.5


@pytest.mark.parametrize(("build_figure", "panel"), [(explore.ladder, 0), (explore.sampling, 2)])
def test_click_locks_the_selection_until_another_click_or_a_key(build_figure, panel):
    figure = build_figure()

    def move_pointer(*point, pressed=False):
        figure.handle_input(InputEvent(figure.panels[panel], [point], pressed))
        return figure.description

    hovered = move_pointer(70, 0.8)
    clicked = move_pointer(55, 0.2, pressed=True)
    assert move_pointer(70, 0.8) == clicked != hovered
    assert move_pointer(60, 0.5, pressed=True) not in (clicked, hovered)
    figure.handle_input(InputEvent(key="down"))
    assert move_pointer(70, 0.8) == hovered


@pytest.mark.parametrize("shift", [-0.6, 0.6])
def test_each_shaded_tail_is_half_of_the_stated_p_value(shift):
    figure = explore.two_groups().set(shift=shift, n_first=20, n_second=20, n_resamples=10_000)
    areas = [compute_area(tail) for tail in get_vertices(figure.panels[2], "likelihood")]
    assert areas == approx([get_stated_p_value(figure) / 2] * 2, rel=0.15)


def test_statistic_without_a_direction_has_one_shaded_tail():
    figure = explore.two_groups(MARKS[:20], SAMPLE[:20], lambda a, b: abs(mean(a) - mean(b)))
    [tail] = get_vertices(figure.panels[2], "likelihood")
    assert compute_area(tail) == approx(get_stated_p_value(figure), rel=0.1)


def test_drawn_prior_has_the_scale_of_the_posterior():
    figure = explore.boxes().set(red=0)
    drag_pointer(figure, 0, (0, 0.7), (5, 0.3))
    _, prior = get_bars(figure.panels[0], "prior")
    assert get_bars(figure.panels[3], "posterior")[1] == approx(prior)
    assert figure.panels[0].get_ylim() == figure.panels[3].get_ylim()


def test_only_an_impossible_box_has_probability_zero():
    description = explore.boxes().set(red=1, white=10).description
    assert "1 red: 0; 2 red: > 0.999; 3 red: 0; 4 red: < 0.001;" in description


def test_non_empty_tail_is_not_rounded_to_zero():
    description = explore.tail_area(MARKS, cutoff=mean(SAMPLE)).set(n=200).description
    assert re.fullmatch(r"In (\d) of 10,000 .* area of 0\.0\1%\.", description)


def test_stated_difference_equals_the_difference_of_the_stated_means():
    figure = explore.one_sample()
    for n in range(190, 201):
        numbers = re.findall(r"\d+\.\d", figure.set(n=n).description)
        estimate, parameter, difference = map(float, numbers)
        assert difference == approx(abs(estimate - parameter))


def test_impossible_prior_is_explained_and_can_be_replaced():
    figure = explore.boxes()
    drag_pointer(figure, 0, (5, 0), (1, 0), (0, 0.5))
    assert not get_bars(figure.panels[3], "posterior")[1].any()
    assert "prior" in figure.description
    figure.press("Flat prior")
    assert get_bars(figure.panels[3], "posterior")[1] == approx(np.arange(6) / 15)


@pytest.fixture(scope="module")
def shared_reverse_shift():
    return explore.reverse_shift(SAMPLE, MARKS)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("side", "end_index"), [("min", 0), ("max", 1)])
def test_limit_button_moves_the_slider_to_the_interval_end(
    shared_reverse_shift, level, side, end_index
):
    figure, slider = shared_reverse_shift, shared_reverse_shift.controls["hypothesis"]
    figure.set(level=level, hypothesis=getattr(slider, side), source="earlier population")
    figure.press("To the limit")
    [interval] = get_vertices(figure.panels[2], "posterior", filled=False)
    assert slider.value == approx(interval[end_index, 0], abs=0.005)
    [tail] = get_vertices(figure.panels[3], "likelihood")
    assert compute_area(tail) == approx((1 - level) / 2, rel=0.08)
    assert_valid_picture(figure)


@pytest.mark.parametrize(("source", "value"), [("earlier population", 66.26), ("bootstrap", 65.26)])
def test_figure_shows_the_slider_value_next_to_an_interval_end(shared_reverse_shift, source, value):
    figure = shared_reverse_shift.set(level=0.95, source=source, hypothesis=value)
    assert get_mark_position(figure.panels[3], "truth") == approx(value, abs=1e-3)
    readout = format(value, figure.controls["hypothesis"].readout_format)
    assert get_labels(figure.panels[3])[0].endswith(readout)


@pytest.fixture(scope="module")
def shared_sliding():
    return explore.sliding(MARKS, mean(SAMPLE))


@pytest.fixture
def sliding(shared_sliding):
    shared_sliding.press("Reset")
    return shared_sliding


def get_upper_limit(figure):
    return get_mark_position(figure.panels[2], "posterior")


@pytest.mark.parametrize(
    ("arguments", "key"), [((MARKS, 58.74, 10), "left"), (("flight delays", 40, 10), "right")]
)
def test_every_step_from_the_initial_hypothesis_collects_one_bar(arguments, key):
    figure = explore.sliding(*arguments)
    initial_count = len(get_bars(figure.panels[1], "likelihood")[0])
    for step_count in (1, 2, 3):
        figure.handle_input(InputEvent(key=key))
        centres, _ = get_bars(figure.panels[1], "likelihood")
        assert len(centres) == initial_count + step_count
        newest = centres.min() if key == "left" else centres.max()
        assert newest == approx(figure.values["hypothesis"], abs=0.05)


def test_likelihood_is_the_mirror_image_of_the_sampling_distribution(sliding):
    sliding.set(hypothesis=sliding.controls["hypothesis"].min)
    estimates, frequencies = get_bars(sliding.panels[0], "likelihood")
    hypotheses, likelihoods = get_bars(sliding.panels[1], "likelihood")
    assert likelihoods == approx(frequencies)
    assert likelihoods.sum() == approx(1)
    assert hypotheses - mean(SAMPLE) == approx(sliding.values["hypothesis"] - estimates, abs=0.005)


@pytest.mark.parametrize(("prior", "expected"), [("flat", 65.0), ("little has changed", 66.4)])
def test_upper_limit_matches_the_lesson(sliding, prior, expected):
    sliding.press("Collect all")
    assert get_upper_limit(sliding.set(prior=prior)) == approx(expected, abs=0.05)


def test_prior_can_be_drawn_with_the_pointer(sliding):
    sliding.press("Collect all")
    drag_pointer(sliding, 0, (60, 0.5))
    assert sliding.values["prior"] == "flat"
    drag_pointer(sliding, 2, (0, 0), (120, 0))
    assert sliding.values["prior"] == "drawn"
    assert "rules out every hypothesis" in sliding.description
    assert_valid_picture(sliding)
    drag_pointer(sliding, 2, (50, 0.5), (55, 0.5))
    assert 54 < get_upper_limit(sliding) < 57
    assert sliding.values["hypothesis"] == approx(60, abs=0.3)


def test_prior_can_be_drawn_with_the_keyboard(sliding):
    sliding.press("Collect all")
    flat_limit = get_upper_limit(sliding.set(prior="drawn"))
    for key in ["right"] * 5 + ["up"] * 7:
        sliding.handle_input(InputEvent(key=key))
    assert get_upper_limit(sliding) > flat_limit + 0.5


def test_sweep_continues_from_the_last_bar_and_restarts_when_complete(sliding):
    slider = sliding.controls["hypothesis"]
    furthest = slider.value - 3 * slider.step
    sliding.set(hypothesis=furthest).set(hypothesis=furthest + 10 * slider.step)
    sliding.press("Sweep")
    assert slider.value == approx(furthest)
    for _ in range(10):
        sliding.view.shown = sliding.view.frame["serial"]
    sliding.press("Pause")
    paused = slider.value
    assert paused < furthest
    sliding.press("Sweep")
    assert slider.value == paused
    sliding.run_until_idle()
    assert slider.value == approx(slider.min)
    sliding.press("Sweep")
    assert slider.value == approx(slider.max)
