"""A recorded frame is the one that the explorer draws for the same inputs."""

import re

import pytest

from helpers import explore
from sampling_lab.site.recording.course_plans import PLANS
from sampling_lab.site.recording.form import record_form
from sampling_lab.site.recording.plan import Collector, Counter, Plan
from sampling_lab.site.recording.recorder import record_explorer
from sampling_lab.site.recording.rendering import capture_frame
from sampling_lab.site.recording.stops import format_value, spread_values
from sampling_lab.steps import STEPS_DIRECTORY, Action, Step, load_step_sets, perform_step
from sampling_lab.widgets import make_slider
from tests.course import LESSONS, MARKS, SAMPLE, read_cells

STEP_SETS = {
    name: step_set
    for path in STEPS_DIRECTORY.glob("*.toml")
    for name, step_set in load_step_sets(path).items()
}


def list_labels(recording, frame_index):
    index = recording.index
    stops = zip(index["dimensions"], index["points"][frame_index], strict=True)
    return {
        dimension["label"] or dimension["kind"]: dimension["stops"][i] for dimension, i in stops
    }


def find_frame_index(recording, expected_labels):
    [frame_index] = [
        index
        for index in range(len(recording.index["points"]))
        if list_labels(recording, index).items() >= expected_labels.items()
    ]
    return frame_index


def find_frame(recording, expected_labels):
    return recording.frames[find_frame_index(recording, expected_labels)]


def test_sample_sizes_are_thinned_to_round_numbers_with_both_ends():
    assert spread_values(make_slider("n", 37, 2, 500), 6) == [2, 6, 20, 50, 150, 500]


def test_label_has_every_decimal_of_its_value():
    slider = make_slider("x", 0.5, -2, 2, 0.5)
    assert [format_value(slider, x) for x in (-1.5, 0.125)] == ["−1.50", "0.125"]


def test_each_draw_is_recorded_at_each_stop_and_at_a_value_that_a_step_names():
    step = Step("", (Action(set={"n": 37}), Action(press="New sample", times=5)))
    plan = Plan([{"n": [200]}], Counter({"New sample": 1}, range(3), series_length=8))
    recording, explorer = record_explorer(explore.one_sample(), plan, [step]), explore.one_sample()
    for count in range(8):
        for n in (10, 37, 200) if count < 3 else (10, 37):
            frame = find_frame(recording, {"Sample size": str(n), "count": str(count)})
            assert frame == capture_frame(explorer.set(n=n))
        explorer.press("New sample")


def test_presses_of_different_buttons_add_up_and_an_animation_is_recorded():
    counter = Counter({"Draw 1": 1, "Draw 10": 10}, [0, 1, 12], animated_counts=[1])
    recording = record_explorer(explore.resampling_steps(SAMPLE), Plan(counter=counter))
    explorer = explore.resampling_steps(SAMPLE)
    perform_step(Step("", (Action(press="Draw 1", times=2), Action(press="Draw 10"))), explorer)
    assert find_frame(recording, {"count": "12"}) == capture_frame(explorer)
    animation = recording.index["animations"][find_frame_index(recording, {"count": "1"})]
    assert len({recording.frames[index] for index in animation}) > 10
    assert "Draw 1,000" not in recording.index["buttons"]


def test_collecting_slider_keeps_the_range_that_it_has_visited():
    plan = Plan([{"hypothesis": 4, "n": [30]}], collector=Collector("hypothesis", "Collect all"))
    recording = record_explorer(explore.sliding(MARKS, 58.74), plan)
    explorer = explore.sliding(MARKS, 58.74)
    slider = explorer.controls["hypothesis"]
    _, lowest, *_, highest = spread_values(slider, 4)
    explorer.set(hypothesis=lowest).set(hypothesis=highest)
    labels = {slider.description: format_value(slider, highest), "lowest": str(lowest)}
    assert find_frame(recording, labels) == capture_frame(explorer)


def test_button_that_moves_a_slider_keeps_the_other_settings():
    plan = Plan([{"level": [0.8]}])
    recording = record_explorer(explore.reverse_shift(SAMPLE, MARKS), plan)
    explorer = explore.reverse_shift(SAMPLE, MARKS).set(level=0.8)
    explorer.press("To the limit")
    level_label, slider = explorer.controls["level"].description, explorer.controls["hypothesis"]
    initial_label = format_value(slider, explorer.initial_values["hypothesis"])
    source = find_frame_index(recording, {level_label: "80%", slider.description: initial_label})
    target = recording.index["buttons"]["To the limit"]["targets"][source]
    assert recording.frames[target] == capture_frame(explorer)
    assert list_labels(recording, target)[slider.description] in explorer.description


def test_undeclared_stroke_becomes_a_preset():
    step = Step("", (Action(press="Clear"), Action(points=((3, 0.5), (9, 0.2)))))
    recording = record_explorer(explore.draw_population(), Plan([{}]), [step])
    explorer = explore.draw_population()
    perform_step(step, explorer)
    assert find_frame(recording, {"Example": "step 1: input 2"}) == capture_frame(explorer)


def test_form_offers_its_own_menus_with_a_frame_after_each_change():
    step = Step("", (Action(set={"group": "species", "first": "Gentoo"}),))
    recording, form = record_form(explore.your_data(), [step]), explore.your_data()
    group, first = (form.controls[name].description for name in ("group", "first"))
    assert [list_labels(recording, index) for index in range(len(recording.frames))] == [
        {group: "(all rows)", first: ""},
        {group: "species", first: "Adelie"},
        {group: "species", first: "Gentoo"},
    ]
    assert [recording.frames[-1].caption] == perform_step(step, form)
    assert recording.frames[-1].report == form.details.value
    assert recording.index["scripts"][0][0]["set"] == dict(enumerate(recording.index["points"][-1]))


def test_every_plan_names_a_step_set():
    assert PLANS.keys() <= STEP_SETS.keys()


@pytest.mark.parametrize("name", [name for name, plan in PLANS.items() if plan.presets])
def test_step_that_uses_a_preset_is_reworded_to_name_its_menu(name):
    plan = PLANS[name]
    strokes = {action.points for actions in plan.presets.actions.values() for action in actions}
    for step in STEP_SETS[name].steps:
        if any(action.points in strokes for action in step.actions if action.points):
            ask = step.ask
            for original, replacement in plan.rewordings.items():
                ask = ask.replace(original, replacement)
            assert f"**{plan.presets.label}**" in ask, "Update `rewordings` in course_plans.py."


def test_no_web_text_tells_the_reader_to_run_a_cell():
    for lesson in LESSONS:
        for cell in read_cells(lesson, "markdown"):
            assert not re.search(r"Shift\+Enter|Run ▸", cell.metadata.get("web", cell.source))
