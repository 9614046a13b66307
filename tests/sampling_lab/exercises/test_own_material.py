"""An instructor's own questions, exercises and data."""

import re
import shutil

import numpy as np
import pytest

from helpers import check, explore, hint, plots, predict, progress, question, solution
from helpers.plots.limits import describe_clipping
from sampling_lab import store
from sampling_lab.exercises.content import PRACTICE_DIRECTORY
from sampling_lab.widgets import LiveFigure
from tests.course import ROOT, read_cells
from tests.pictures import assert_valid_picture

TEMPLATE = ROOT / "notebooks" / "templates" / "your_population.ipynb"
GUIDE = (ROOT / "docs" / "own-material.md").read_text("utf-8")
[QUESTION] = re.findall(r"```toml\n(.*?)```", GUIDE, re.S)
EXERCISE, CELLS = re.findall(r"```python\n(.*?)```", GUIDE, re.S)[:2]


@pytest.fixture
def practice(tmp_path, monkeypatch):
    """The practice directory beside a notebook, holding the guide's two examples."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JPY_SESSION_NAME", "births.ipynb")
    directory = tmp_path / "practice"
    directory.mkdir()
    (directory / "births.toml").write_text(QUESTION, "utf-8")
    (directory / "births.py").write_text(EXERCISE, "utf-8")
    return directory


def replace_in_file(path, old, new):
    source = path.read_text("utf-8")
    assert old in source
    path.write_text(source.replace(old, new), "utf-8")


def test_local_question_and_exercise_work(practice, capsys):
    exec(CELLS, {})
    card = predict("heavy_days")
    assert card.build_output()["metadata"][store.METADATA_KEY]["ask"].startswith("Which hospital")
    assert "first" not in card.record
    card.buttons[0].click()
    assert card.record["myth"] == "larger samples stray further"
    assert "wrong way round" in check("weight_range", lambda x: min(x) - max(x)).message
    verdict = check("weight_range", np.ptp)
    assert verdict.record.keys() == {*store.load_record("", "", ""), "time", "passed", "message"}
    assert verdict.record["lesson"] == "births"
    hint("weight_range")
    solution("weight_range")
    assert re.match(r"Python has.*def weight_range", capsys.readouterr().out, re.S)
    overview = progress()
    assert "Births: 1 of 1 questions answered, 1 of 1 exercises passed\n✗ Which" in repr(overview)
    overview.lesson.value = "births"
    overview.clear.click()
    overview.confirm.click()
    assert "Births: 0 of 1 questions answered, 0 of 1" in repr(overview)


def test_edits_show_when_the_cell_is_run_again(practice, capsys):
    assert "Which hospital" in repr(question("heavy_days"))
    assert check("weight_range", np.ptp).passed
    solution("weight_range")
    replace_in_file(practice / "births.toml", "Which hospital", "Which ward")
    replace_in_file(practice / "births.py", "max(weights) - min", "max(weights) + min")
    assert "Which ward" in repr(question("heavy_days"))
    assert not check("weight_range", np.ptp).passed
    solution("weight_range")
    assert "+ min" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("suffix", "old", "new", "cause"),
    [
        ("toml", 'ask = "', "ask = ", "line 3"),
        ("toml", "ask =", "asks =", "ask = "),
        ("toml", "covers", "cover", "'cover'"),
        ("toml", "covers = 1", 'covers = "1"', "whole number"),
        ("toml", "why =", "because =", "option 1"),
        ("toml", 'myth = "larger samples stray further", ', "", "every option but one"),
        ("toml", "The large one", "The small one", "same text"),
        ("toml", '"The large one"', "3", "in quotes"),
        ("toml", "why =", 'formerly = "Large", why =', "formerly = "),
        ("toml", '"The large one"', '"Large", formerly = ["The small one"]', "same text"),
        ("py", "def weight", "df weight", "SyntaxError"),
        ("py", "from helpers import Exercise", "", r"NameError.*line \d"),
        ("py", "from helpers import Exercise", "raise SystemExit", "SystemExit"),
        ("py", "EXERCISES", "TASKS", "EXERCISES"),
        ("py", "        weight_range,", "        lambda x: 1,", "with def"),
        ("py", "([120, 98, 131],)", "[120, 98, 131]", "tuple of arguments"),
        ("py", "([120, 98, 131],)", "(120, 98, 131)", "fit its solution"),
    ],
)
def test_a_malformed_file_is_named_and_breaks_no_lesson(practice, suffix, old, new, cause):
    replace_in_file(practice / f"births.{suffix}", old, new)
    function, name = (question, "heavy_days") if suffix == "toml" else (hint, "weight_range")
    with pytest.raises(ValueError, match=rf"practice/births\.{suffix}.*{cause}"):
        function(name)
    assert f"practice/births.{suffix}" in repr(progress())
    assert question("thirty").record["lesson"] == "02"
    assert check("update", lambda p, q: p * q / sum(p * q)).passed


def test_name_conflict_with_the_course_is_reported(practice, capsys, monkeypatch):
    replace_in_file(practice / "births.toml", "heavy_days", "thirty")
    assert "hospital" not in repr(question("thirty"))
    assert re.search(r"births.toml.*same name as one in the course", capsys.readouterr().err)
    monkeypatch.setenv("JPY_SESSION_NAME", "02_sampling_distributions.ipynb")
    question("thirty")
    assert not capsys.readouterr().err


def test_name_conflict_between_local_files_is_reported(practice):
    shutil.copy(practice / "births.py", practice / "twins.py")
    with pytest.raises(ValueError, match=r"practice/twins\.py.*practice/births\.py"):
        check("weight_range", np.ptp)


def test_the_courses_own_files_count_once(practice, monkeypatch, capsys):
    shutil.rmtree(practice)
    expected = repr(progress())
    shutil.copytree(PRACTICE_DIRECTORY, practice)
    replace_in_file(practice / "lesson_03.py", "Lesson 03.", "An older lesson 03.")
    assert repr(progress()) == expected
    with (practice / "lesson_03.toml").open("a", encoding="utf-8") as file:
        file.write(QUESTION)
    assert question("heavy_days").record["lesson"] == "03"
    question("middle_95")
    monkeypatch.chdir(PRACTICE_DIRECTORY.parent)
    assert repr(progress()) == expected
    assert not capsys.readouterr().err


RNG = np.random.default_rng(0)
DATA_SETS = {
    "default": None,
    "ounces": (RNG.normal(120, 18, 1_200).round(), RNG.normal(114, 18, 50).round()),
    "tiny": (RNG.gamma(2, 1e-7, 3_000), RNG.gamma(2, 1e-7, 300)),
    "small": ([3, 1, 4, 1, 5, 9, 2, 6], [4, 9, 2]),
    "0 or 1": (RNG.binomial(1, 0.3, 500), RNG.binomial(1, 0.3, 40)),
}


@pytest.mark.parametrize(
    "data_name",
    [
        name if name == "default" else pytest.param(name, marks=pytest.mark.slow)
        for name in DATA_SETS
    ],
)
def test_template_runs_with_other_data(data_name, monkeypatch):
    monkeypatch.chdir(TEMPLATE.parent)
    namespace, explorer_count = {}, 0
    for cell in read_cells(TEMPLATE, "code"):
        if cell.id == "data" and DATA_SETS[data_name]:
            population, sample = DATA_SETS[data_name]
            namespace.update(population=population, sample=sample, unit="my unit", seed=7)
        elif cell.source.startswith("explore."):
            figure = eval(cell.source, namespace)
            assert_valid_picture(figure, labels=False)
            assert any(namespace["unit"] in ax.get_xlabel() for ax in figure.panels)
            explorer_count += isinstance(figure, LiveFigure)
        else:
            exec(cell.source, namespace)
    assert explorer_count == 5
    assert check("share_within_one_error", lambda x: np.mean(abs(x - x.mean()) <= x.std())).passed
    outside = check("share_within_one_error", lambda x: np.mean(abs(x - x.mean()) > x.std()))
    assert "proportion outside" in outside.message
    assert "Your population: 0 of 1 questions answered" in repr(progress())


DISTANT_VALUES = np.array([120.0, 150.0])
MARKS = {
    "histogram": lambda ax: plots.histogram(ax, DISTANT_VALUES),
    "bars": lambda ax: plots.bars(ax, DISTANT_VALUES, [1, 1]),
    "curve": lambda ax: plots.curve(ax, DISTANT_VALUES, [0, 1]),
    "dots": lambda ax: plots.dots(ax, [*DISTANT_VALUES, np.nan]),
    "points": lambda ax: plots.points(ax, DISTANT_VALUES, [0, 1]),
    "mark": lambda ax: plots.mark(ax, 150, "here"),
    "segments": lambda ax: plots.segments(ax, [120], [150], 0.5),
    "span": lambda ax: plots.span(ax, (120, 150)),
}


@pytest.mark.parametrize("axis_first", [True, False])
@pytest.mark.parametrize("mark", MARKS)
def test_fixed_limits_expand_to_include_a_mark(mark, axis_first):
    _, ax = plots.figure()
    steps = [lambda ax: plots.axis(ax, xlim=(44, 74)), MARKS[mark]]
    for step in steps if axis_first else steps[::-1]:
        step(ax)
    assert ax.get_xlim() == pytest.approx((43.4, 152), abs=1)


def test_limits_expand_only_when_needed():
    _, ax = plots.figure()
    plots.axis(ax, xlim=(0, 100), ylim=(2_500, 5_000))
    plots.points(ax, [0, 100], [2_500, 5_000])
    assert (ax.get_xlim(), ax.get_ylim()) == ((-2, 102), (2_500, 5_000))
    plots.points(ax, [50, 60], [100, 9_000])
    assert ax.get_ylim()[0] < 100 < 9_000 < ax.get_ylim()[1]


def test_caption_reports_clipped_marks(capsys):
    fig, ax = plots.figure()
    plots.axis(ax, xlim=(0, 100))
    ax.hist([10, 50])
    assert not describe_clipping([ax])
    ax.hist(DISTANT_VALUES)
    plots.show(fig, "Weights.")
    assert "Weights. Part of what was drawn lies beyond the axes." in capsys.readouterr().out

    def draw(ax, top=200):
        ax.plot(DISTANT_VALUES, DISTANT_VALUES)
        ax.set_xlim(0, top)

    figure = explore.custom(draw, top=(100, 200))
    assert "beyond" not in figure.description
    assert "beyond the axes" in figure.set(top=100).description
