"""Loading steps, performing them, and the card."""

import pytest
from IPython.core.formatters import DisplayFormatter

from helpers import plots, try_this
from sampling_lab.explorers import draw_population
from sampling_lab.steps import Action, Step, find_step_set, perform_step, verify_step
from sampling_lab.widgets import LiveFigure, make_slider, persistent
from sampling_lab.widgets.input_events import InputEvent

COUNTER = """
[[counter.steps]]
ask = "Set **n** to 3, then count. Is 3 <b> 4?"
answer = "It reaches 9."
actions = [{ set = { n = 3 }, expect = "n is 3" }, { press = "Count", times = 2, expect = "9" }]
"""
SPIKE = """
[[spike.steps]]
ask = "Draw one bar."
answer = "It has no spread."
actions = [{ press = "Clear" }, { points = [[5, 0.8]], expect = "mean 5.00" }]
"""


@pytest.fixture
def write_steps(tmp_path, monkeypatch):
    """Writes a file in steps/ beside the current notebook."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "steps").mkdir()
    return lambda text, name="own": (tmp_path / "steps" / f"{name}.toml").write_text(text, "utf-8")


@pytest.fixture
def counter():
    slider = make_slider("n", 1, 0, 20)

    def draw(ax, n):
        plots.dots(ax, [n])
        return f"n is {n}."

    def count_three():
        for _ in range(3):
            slider.value += 1
            yield

    return LiveFigure(draw, {"n": slider}, buttons={"Count": count_three})


def draw_bar(explorer, x):
    explorer.handle_input(InputEvent(explorer.panels[0], [(x, 0.7)], pressed=True))


def read_store(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def test_step_starts_from_the_initial_state_and_completes_animations(counter):
    step = Step("Count.", (Action(), Action(press="Count", times=2)))
    assert perform_step(step, counter.set(n=12)) == ["n is 1.", "n is 7."]


def test_show_me_applies_one_action_per_frame(write_steps, counter):
    write_steps(COUNTER)
    try_this("counter", counter.set(n=12)).footer.buttons[0].click()
    values = [counter.values["n"]]
    while "wait" in counter.view.frame:
        counter.view.shown = counter.view.frame["serial"]
        values.append(counter.values["n"])
    assert list(dict.fromkeys(values)) == [1, 3, 4, 5, 6, 7, 8, 9]


def test_user_input_cancels_show_me(write_steps, counter):
    write_steps(COUNTER)
    try_this("counter", counter).footer.buttons[0].click()
    counter.controls["n"].value = 15
    counter.run_until_idle()
    assert counter.values == {"n": 15}


def test_show_me_preserves_a_stored_drawing(write_steps, work):
    write_steps(SPIKE)
    explorer = try_this("spike", draw_population())
    draw_bar(explorer, 10)
    own_caption, stored = explorer.set(n=7).description, read_store(work)
    explorer.footer.buttons[0].click()
    explorer.run_until_idle()
    assert "mean 5.00" in explorer.description
    assert explorer.footer.notice.layout.display is None
    draw_bar(explorer, 12)
    explorer.press("Reset")
    assert read_store(work) == stored
    assert draw_population().description == own_caption
    explorer.footer.restore_button.click()
    assert explorer.description == own_caption
    draw_bar(explorer, 12)
    assert read_store(work) != stored


def test_example_is_not_stored_until_the_student_edits_it(write_steps, work):
    write_steps(SPIKE)
    explorer = try_this("spike", draw_population())
    explorer.footer.buttons[0].click()
    explorer.run_until_idle()
    explorer.set(n=9)
    assert read_store(work) == {}
    draw_bar(explorer, 12)
    assert draw_population().description == explorer.description


def test_saved_output_has_the_steps_once_with_folded_answers(write_steps, counter, monkeypatch):
    write_steps(COUNTER)
    outputs = []
    monkeypatch.setattr(persistent, "display", lambda data, **_: outputs.append(data))
    DisplayFormatter().format(try_this("counter", try_this("counter", counter)))
    [html] = [data["text/html"] for data in outputs if "Try this" in data.get("text/html", "")]
    assert "Set <strong>n</strong> to 3, then count. Is 3 &lt;b&gt; 4?" in html
    assert "<details><summary>Answer</summary><p>It reaches 9.</p>" in html
    assert counter.widget.children[3:] == (counter.footer.widget,)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ask =", "asks =", r"own.toml, counter.steps number 1 has the unknown key 'asks'"),
        ('answer = "It reaches 9."', "", "lacks the key 'answer'"),
        ("times = 2", "times = 0", "action 2: times must be an integer from 1 to 1000, not 0"),
        ("times = 2", 'key = "left"', r"has the keys \['press', 'key'\]"),
        ('press = "Count"', "points = [1, 2]", r"points must be .*, not \[1, 2\]"),
        ("n = 3", "m = 3", r"control 'm', but the explorer has only \['n'\]"),
        ('"Count"', '"Go"', "button 'Go'"),
        ("[[counter", "[[other", "name='counter' is not declared.*'other'"),
        ("]]", "]", "own.toml is not valid"),
    ],
)
def test_invalid_declaration_names_the_cause(write_steps, counter, old, new, message):
    write_steps(COUNTER.replace(old, new))
    with pytest.raises(ValueError, match=message):
        try_this("counter", counter)


def test_duplicate_name_is_rejected(write_steps):
    write_steps(COUNTER, "first")
    write_steps(COUNTER, "second")
    with pytest.raises(ValueError, match=r"first\.toml and .*second\.toml"):
        find_step_set("counter")


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (Step("Look.", (Action(),)), "no action with `expect`"),
        (Step("Look.", (Action(expect=("n is 2",)),)), r"lacks \['n is 2'\]. It is: n is 1"),
        (Step("At 12.5?", (Action(expect=("n is 1",)),), "It is 2.5."), "quotes 2.5,"),
        (Step("Look.", (Action(expect=("n is 1",)),), "5% or 9%.", ("5",)), "quotes 9%"),
    ],
)
def test_unsupported_answer_fails_verification(counter, step, message):
    with pytest.raises(ValueError, match=message):
        verify_step(step, counter)
