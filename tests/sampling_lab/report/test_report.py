"""The class report, on simulated classes whose answers are known."""

import csv
import json
import re
import shutil

import pytest
from bs4 import BeautifulSoup

from helpers import check, predict
from sampling_lab import store
from sampling_lab.downloads import entries
from sampling_lab.exercises import content
from sampling_lab.exercises.content import get_exercises, get_questions
from sampling_lab.report import write_report

CENTRES, CORRECTS = (
    option["myth"] for option in get_questions()["bootstrap_centre"]["options"][:2]
)


def build_notebook(*outputs):
    cells = [{"cell_type": "code", "source": "", "outputs": [output]} for output in outputs]
    return json.dumps({"cells": cells, "nbformat": 4})


def build_edited_notebook(*changes):
    """A notebook of edited records, each of them at first a wrong answer to a new question."""
    record = {"version": 1, "kind": "question", "name": "dice", "lesson": "week", "time": 1}
    record |= {"ask": "Is a six due?", "first": "Yes", "myth": "luck evens out"}
    return build_notebook(
        *({"metadata": {store.METADATA_KEY: record | change}} for change in changes)
    )


@pytest.fixture
def simulate_student(monkeypatch, tmp_path_factory):
    """A new student clicks `choices` in turn, checks `answer`, and saves the notebook."""

    def simulate_student(*choices, answer=...):
        monkeypatch.setenv("SAMPLING_LAB_WORK", str(tmp_path_factory.mktemp("student")))
        card = predict("bootstrap_centre")
        for choice in choices:
            card.clear.click()
            card.buttons[choice].click()
        return build_notebook(card.build_output(), check("eighty_percent", answer).build_output())

    return simulate_student


class Report:
    def __init__(self, source, output_directory):
        self.summary = write_report(source, output_directory)
        self.html = (output_directory / "report.html").read_text("utf-8")
        self.page = BeautifulSoup(self.html, "html.parser")
        self.charts = {
            chart.h3.text: [[cell.text for cell in row("span")] for row in chart(class_="row")]
            for chart in self.page("section")
        }
        with (output_directory / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            self.rows = list(csv.DictReader(file))
        self.students = [(row["student"], row["id"], row["notebooks"]) for row in self.rows]


@pytest.fixture(params=["directory", "zip"])
def run_report(request, tmp_path):
    def run_report(files):
        source = tmp_path / "class"
        for name, text in files.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_text(text, "utf-8")
        if request.param == "zip":
            source = tmp_path / shutil.make_archive(str(source), "zip", source)
        return Report(source, tmp_path / "out")

    return run_report


def test_the_percentages_are_those_of_the_class(run_report, simulate_student):
    exercise = get_exercises()["eighty_percent"]
    message, slip = list(exercise.slips.items())[1]
    work = [
        simulate_student(1, 2, answer=slip()),
        simulate_student(1, answer=slip()),
        simulate_student(1, answer="Zoë"),
    ]
    work += [
        simulate_student(0, answer=exercise.solution()),
        simulate_student(2),
        simulate_student(),
    ]
    report = run_report({f"Zoë {k}/03_bootstrap.ipynb": text for k, text in enumerate(work)})
    assert list(report.charts.values()) == [
        [[f"✗ {CORRECTS}", "60% (3)"], [f"✗ {CENTRES}", "20% (1)"], ["✓ Right", "20% (1)"]],
        [
            [f"✗ {message}".replace("`", ""), "50% (2)"],
            ["✗ A mistake that nobody else made", "25% (1)"],
            ["✓ Passed", "25% (1)"],
        ],
    ]
    widths = [bar["style"] for bar in report.page.section(class_="bar")]
    assert widths == ["width:60.0%", "width:20.0%", "width:20.0%"]
    assert "Zoë" not in report.html
    for column, counts in {
        "03 questions answered (of 1)": "111110",
        "03 questions right first time (of 1)": "000010",
        "03 exercises tried (of 1)": "111100",
        "03 exercises passed (of 1)": "000100",
    }.items():
        assert "".join(row[column] for row in report.rows) == counts


def test_the_earliest_answer_and_the_latest_attempt_count(run_report, simulate_student):
    early, late = (
        simulate_student(0, answer=[0, 1]),
        simulate_student(2, answer=get_exercises()["eighty_percent"].solution()),
    )
    report = run_report(
        {"ann/a.ipynb": late, "ann/b.ipynb": early, "jo/a.ipynb": simulate_student()}
    )
    assert list(report.charts.values()) == [[[f"✗ {CENTRES}", "100% (1)"], ["✓ Right", "0% (0)"]]]
    assert report.rows[0]["03 exercises passed (of 1)"] == "1"
    assert "ann: the files differ on a first answer" in report.summary


def test_own_questions_are_known_by_name_and_wording(run_report):
    changes = [{"lesson": "Ann Lee"}, {"first": "No", "myth": None}, {"ask": "Is a one due?"}]
    report = run_report(
        {f"{k}.ipynb": build_edited_notebook(change) for k, change in enumerate(changes)}
    )
    assert report.charts["Is a six due?"] == [
        ["✗ luck evens out", "50% (1)"],
        ["✓ Right", "50% (1)"],
    ]
    assert report.charts["Is a one due?"][0] == ["✗ luck evens out", "100% (1)"]
    assert "Ann Lee" not in report.html


def test_an_instructors_question_is_reported(run_report, tmp_path, monkeypatch):
    (tmp_path / "practice").mkdir()
    (tmp_path / "practice" / "week.toml").write_text(
        '[dice]\nask = "Is a six due?"\noptions = [{ text = "No", why = "Dice forget." },'
        ' { text = "Yes", myth = "luck evens out", why = "Dice forget." }]'
    )
    monkeypatch.setattr(content, "get_notebook_path", lambda: tmp_path / "week.ipynb")
    card = predict("dice")
    card.buttons[1].click()
    monkeypatch.undo()
    report = run_report({"ann.ipynb": build_notebook(card.build_output())})
    assert report.charts["Is a six due?"][0] == ["✗ luck evens out", "100% (1)"]
    assert report.rows[0]["Your own questions answered (of 1)"] == "1"


def test_an_error_message_does_not_name_the_student(run_report):
    message = "Your function stopped with OSError: /home/ann/x.csv\nIt was tried with 3."
    text = build_edited_notebook({"kind": "exercise", "passed": False, "message": message})
    report = run_report({"a.ipynb": text, "b.ipynb": text})
    assert report.charts["dice"][0] == ["✗ Your function stopped with OSError.", "100% (2)"]


@pytest.mark.parametrize("broken", ["", '{"cells": [', "[]", '{"cells": [3]}', "[" * 9999], ids=len)
def test_a_broken_file_is_named_and_the_rest_are_counted(run_report, simulate_student, broken):
    report = run_report(
        {"Zoë/a.ipynb": broken, "Zoë/b.zip": broken, "jo/a.ipynb": simulate_student(0)}
    )
    assert "Could not read Zoë/a.ipynb" in report.summary
    assert "Could not read Zoë/b.zip" in report.summary
    assert [row["unread"] for row in report.rows] == ["2", "0"]
    assert len(report.charts) == 1
    assert "Zoë" not in report.html


def test_a_huge_file_is_not_loaded(run_report, monkeypatch):
    monkeypatch.setattr(entries, "MAX_FILE_BYTES", 10)
    with pytest.raises(ValueError, match=r"a\.ipynb: it is over"):
        run_report({"a.ipynb": build_edited_notebook({})})


def test_wrong_types_never_count_as_right(run_report):
    keys = ["kind", "name", "lesson", "time", "ask", "first", "myth", "passed", "message"]
    values = [[], {"a": 1}, 0, True, float("nan"), 10**400]
    starts = [{}, {"kind": "exercise", "passed": False, "message": "No."}]
    edits = [start | {key: value} for start in starts for key in keys for value in values]
    edits.remove(starts[1] | {"passed": True})
    report = run_report({f"{k}.ipynb": build_edited_notebook(edit) for k, edit in enumerate(edits)})
    assert [bars[-1][1] for bars in report.charts.values()] == ["0% (0)", "0% (0)"]
    assert "a damaged answer was left out" in report.summary


def test_markup_and_formulas_stay_text(run_report):
    markup = '<script>alert(1)</script><img src="x.png"><!--'
    text = build_edited_notebook({"ask": markup, "myth": markup + "\ud800"})
    report = run_report({f"{name}/a.ipynb": text for name in ["=1+1", " @A1", 'Núñez, "Jo"']})
    assert report.charts[markup][0][0] == f"✗ {markup}?"
    assert report.page(["script", "img", "link"]) == []
    assert [row["student"] for row in report.rows] == ["' @A1", "'=1+1", 'Núñez, "Jo"']


@pytest.mark.parametrize("name", ["report.html", "grades.csv"])
def test_only_its_own_unchanged_files_are_replaced(run_report, tmp_path, name):
    run_report({"a.ipynb": build_edited_notebook({})})
    assert len(run_report({"b.ipynb": build_edited_notebook({})}).rows) == 2
    path = tmp_path / "out" / name
    for edited in [path.read_bytes() + b"my marks", b"mine", b""]:
        path.write_bytes(edited)
        before = [file.read_bytes() for file in path.parent.iterdir()]
        with pytest.raises(FileExistsError, match=name):
            run_report({"c.ipynb": build_edited_notebook({})})
        assert [file.read_bytes() for file in path.parent.iterdir()] == before


def test_a_source_with_nothing_to_read_is_refused(tmp_path):
    (tmp_path / "a.pdf").write_text("")
    for name, message in {"gone": "no directory", "a.pdf": "neither", "": "no notebooks"}.items():
        with pytest.raises((OSError, ValueError), match=message):
            write_report(tmp_path / name, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_notebook_with_no_answers_is_counted_and_explained(run_report):
    report = run_report({"ann/01_estimators.ipynb": build_notebook()})
    assert re.search("Notebooks with no answers: 1.*VS Code", report.summary)
    assert report.charts == {}


def test_tex_and_markdown_are_rendered(run_report):
    ask = r"Is $\bar{x}$ **always** `mean(x)`, for $5 or $10? $\text{<img src=x>}$ ![a](b.png)"
    heading = run_report({"a.ipynb": build_edited_notebook({"ask": ask})}).page.h3
    assert (heading.math.mi.text, heading.strong.text, heading.code.text) == (
        "x",
        "always",
        "mean(x)",
    )
    assert "for $5 or $10?" in heading.text
    assert heading(["img", "a"]) == []


def test_a_reworded_option_counts_under_its_present_misconception(run_report):
    name, question, option = next(
        (name, question, option)
        for name, question in get_questions().items()
        for option in question["options"]
        if "formerly" in option and "myth" in option
    )
    record = {"name": name, "lesson": question["lesson"], "first": option["formerly"][0]}
    [bars] = run_report({"a.ipynb": build_edited_notebook(record)}).charts.values()
    assert bars[0] == [f"✗ {option['myth']}", "100% (1)"]
