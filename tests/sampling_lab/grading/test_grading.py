"""`--grade`, on simulated classes whose answers are known."""

import csv
import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup

from sampling_lab import cli
from sampling_lab.homework import load_assignment
from tests.sampling_lab.grading.simulation import simulate_notebook

ASSIGNMENT = 'title = "Week 3"\n[problems]\nseedling_heights = 4\ncaffeine_doses = 6\n'
ROSTER = "id,name\n001,Ann Lee\n002,Jo Kim\n003,Sam Roy\n"


@pytest.fixture
def assignment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("week3.toml").write_text(ASSIGNMENT)
    return load_assignment(Path("week3.toml"))


def read_csv(name):
    with Path("week3-grades", name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_page(name):
    return BeautifulSoup(Path("week3-grades", name).read_text("utf-8"), "html.parser")


@pytest.fixture
def grade(capsys):
    def run(files, roster=None):
        for name, text in files.items():
            Path("class", name).parent.mkdir(parents=True, exist_ok=True)
            Path("class", name).write_text(text, "utf-8")
        if roster:
            Path("roster.csv").write_bytes(roster if isinstance(roster, bytes) else roster.encode())
        cli.main(
            ["--grade", "week3.toml", "class", *(["--roster", "roster.csv"] if roster else [])]
        )
        gradebook = read_csv("gradebook.csv")
        return SimpleNamespace(
            summary=capsys.readouterr().out,
            gradebook=gradebook,
            points={row["SIS User ID"]: float(row["Week 3"]) for row in gradebook},
            details={row["student"]: row for row in read_csv("details.csv")},
        )

    return run


def test_a_class_gets_a_gradebook_feedback_and_its_commonest_mistakes(assignment, grade):
    wrong_parts = {"ann": [], "jo": ["1a"], "sam": ["1a", "2a"]}
    result = grade(
        {
            f"{name}_{k}1_{k}00_week3.ipynb": simulate_notebook(assignment, name.upper(), parts)
            for k, (name, parts) in enumerate(wrong_parts.items(), 1)
        }
    )
    assert list(result.gradebook[0].values()) == ["ann", "11", "ann", "ann", "", "10.0"]
    assert list(result.gradebook[0])[:5] == [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
    ]
    first, second = (float(result.details["ann"][part]) for part in ("1a", "2a"))
    assert result.points == pytest.approx(
        {"ann": 10, "jo": 10 - first, "sam": 10 - first - second}, abs=0.011
    )

    assigned = assignment.problems[0]
    part = assigned.problem.generate_variant(assigned.get_seed("jo")).parts[0]
    feedback = read_page(result.details["jo"]["feedback"]).section.text
    assert part.mistakes[0].feedback in feedback
    assert part.solution in feedback
    mistakes = read_page("mistakes.html")
    labels = [span.text for span in mistakes.section("span")]
    assert labels == [f"✗ {part.mistakes[0].name}", "67% (2)", "✓ Correct", "33% (1)"]


def test_regrading_is_one_rerun(assignment, grade):
    assert grade({"ann.ipynb": simulate_notebook(assignment, "ann", ["1a"])}).points["ann"] < 10
    Path("week3.toml").write_text(ASSIGNMENT + "[corrections]\n1a = { tolerance = 1000 }")
    assert grade({}).points == {"ann": 10}


def test_an_edited_gradebook_is_not_replaced(assignment, grade):
    grade({"ann.ipynb": simulate_notebook(assignment, "ann")})
    Path("week3-grades/gradebook.csv").write_text("my marks")
    with pytest.raises(SystemExit):
        grade({})
    assert Path("week3-grades/gradebook.csv").read_text() == "my marks"


def test_unreadable_or_unattributed_work_is_listed_and_never_zero(assignment, grade):
    notebook = simulate_notebook(assignment, "x")
    expected = {
        "broken/a.ipynb": ("{", "No notebook could be read"),
        "essay/a.pdf": ("", "not a notebook"),
        "cleared/a.ipynb": ('{"cells": []}', "No answer is saved"),
        "other/a.ipynb": (notebook.replace('"week3"', '"week2"'), "'week2'"),
        "later/a.ipynb": (notebook.replace('"format": 1', '"format": 2'), "format 2"),
        "edited/a.ipynb": (notebook.replace('"student": "x"', '"student": "y"'), "other data"),
        "twin/a.ipynb": (notebook, "same id as copy"),
        "copy/a.ipynb": (notebook, "same id as twin"),
        "two/a.ipynb": (simulate_notebook(assignment, "p"), "several ids"),
        "two/b.ipynb": (simulate_notebook(assignment, "q"), "several ids"),
    }
    result = grade({name: text for name, (text, _) in expected.items()})
    assert result.gradebook == []
    for name, (_, reason) in expected.items():
        row = result.details[name.partition("/")[0]]
        assert (row["status"], row["points"]) == ("not graded", "")
        assert reason in row["notes"]
        assert row["notes"] in result.summary


def test_a_roster_finds_who_is_missing_and_who_used_anothers_id(assignment, grade):
    notebook = simulate_notebook(assignment, "001")
    files = {"Ann Lee_7_assignsubmission_file/a.ipynb": notebook}
    assert grade(files).points == {"001": 10}
    result = grade({"Jo Kim_8_assignsubmission_file/a.ipynb": notebook}, ROSTER)
    assert result.points == {"001": 10}
    assert "Not graded: Jo Kim (002). Used another's id: that of Ann Lee (001)." in result.summary
    assert "Missing: Sam Roy (003)." in result.summary
    assert [path.name for path in Path("week3-grades/feedback").iterdir()] == ["ann-lee-001.html"]


def test_a_mistyped_id_is_credited_only_if_the_download_names_the_student(assignment, grade):
    ids = {"Kim, Jo": "020", "unknown": "99", "final version": "003"}
    result = grade(
        {f"{name}.ipynb": simulate_notebook(assignment, x) for name, x in ids.items()}, ROSTER
    )
    assert result.points == {"002": 10, "003": 10}
    assert "Graded: Jo Kim (002). The id '020' is not on the roster." in result.summary
    assert "Not graded: unknown.ipynb. The id '99' is not on the roster." in result.summary


def join_notebooks(*notebooks_and_slices):
    """Return one notebook that has a slice of each notebook's answers."""
    outputs = [
        output
        for notebook, answer_slice in notebooks_and_slices
        for output in json.loads(notebook)["cells"][0]["outputs"][answer_slice]
    ]
    return json.dumps({"cells": [{"outputs": outputs}]})


@pytest.mark.parametrize("roster", [None, ROSTER])
def test_answers_from_before_an_id_was_corrected_still_count(assignment, grade, roster):
    before = simulate_notebook(assignment, "typo", ["1a"])
    notebook = join_notebooks((before, slice(6)), (simulate_notebook(assignment, "001"), slice(1)))
    result = grade({"Ann Lee.ipynb": notebook}, roster)
    assert result.points == {"001": 10}
    assert "several ids: '001', 'typo'" in result.summary
    [row, *_] = result.details.values()
    answers = [section.p.text for section in read_page(row["feedback"])("section")]
    assert ["id typo" in text for text in answers] == [False, True, True, False, False, False]


@pytest.mark.parametrize(("own_count", "expected"), [(6, {"001": 10}), (3, {})])
def test_answer_under_anothers_id_never_counts(assignment, grade, own_count, expected):
    own, other = simulate_notebook(assignment, "001"), simulate_notebook(assignment, "002")
    notebook = join_notebooks((own, slice(own_count)), (other, slice(6)))
    result = grade({"Ann Lee.ipynb": notebook}, ROSTER)
    assert result.points == expected
    assert result.details["Ann Lee"]["withheld points"] == ("" if expected else "10.0")
    assert ("in the work of Ann Lee" in result.details["Jo Kim"]["notes"]) == (not expected)


def test_parts_with_no_saved_answer_are_listed(assignment, grade):
    result = grade({"a.ipynb": join_notebooks((simulate_notebook(assignment, "a"), slice(4)))})
    assert result.details["a.ipynb"]["unanswered"] == "2b 2c"
    assert "no saved answer: 1." in result.summary


@pytest.mark.parametrize(
    ("roster", "expected_id"),
    [("id\n42\n", "42"), ("id\n42.0\n", "42"), ("OrgDefinedId,Username\n#0042,#zn\n", "0042")],
    ids=["Excel", "pandas", "Brightspace"],
)
def test_id_matches_a_roster_that_reformats_it(assignment, grade, roster, expected_id):
    result = grade({"final.ipynb": simulate_notebook(assignment, "0042")}, roster)
    assert result.points == {expected_id: 10}


def test_a_resubmission_counts_once_with_its_latest_answers(assignment, grade):
    first = simulate_notebook(assignment, "ann", ["1a"])
    files = {
        "1-5 - Ann Lee - Jan 9, 2027 900 AM/a.ipynb": first,
        "1-5 - Ann Lee - Jan 10, 2027 900 AM/a.ipynb": simulate_notebook(assignment, "ann"),
    }
    assert grade(files).points == {"ann": 10}


@pytest.mark.parametrize(
    ("roster", "expected"),
    [
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,Quiz\n"
            '    Points Possible,,,,,10\n"Núñez, Zoë",11,S07,zn,B,9\n',
            ["Núñez, Zoë", "11", "S07", "zn", "B"],
        ),
        (
            "Class list\r\n\r\nFirst name;Last name;ID number;Email address\r\n"
            "Zoë;Núñez;S07;z@example.org\r\n".encode("cp1252"),
            ["Zoë Núñez", "11", "S07", "S07", ""],
        ),
        ("ID\nS07\n", ["nunezzoe", "11", "S07", "S07", ""]),
    ],
    ids=["Canvas", "Moodle from Excel", "ids only"],
)
def test_rosters_as_they_are_exported(assignment, grade, roster, expected):
    result = grade({"nunezzoe_11_501_a.ipynb": simulate_notebook(assignment, "s07")}, roster)
    assert [list(row.values())[:5] for row in result.gradebook] == [expected]
    assert len(result.details) == 1


@pytest.mark.parametrize(
    ("roster", "message"), [("name\nAnn\n", "no students under"), ("id\na\nA\n", "more than once")]
)
def test_an_invalid_roster_is_refused(assignment, grade, capsys, roster, message):
    with pytest.raises(SystemExit):
        grade({"a.ipynb": simulate_notebook(assignment, "a")}, roster)
    assert message in capsys.readouterr().err


def test_students_text_stays_text(assignment, grade):
    student_id = "=cmd()<script>../../x"
    result = grade({"@ann<img src=x>.ipynb": simulate_notebook(assignment, student_id)})
    assert result.points == {f"'{student_id}": 10}
    page = read_page(result.details["'@ann<img src=x>.ipynb"]["feedback"])
    assert student_id in page.text
    assert page(["script", "img"]) == []


def test_question_is_plain_text_on_the_page_of_mistakes(assignment, grade):
    ask = "Is *x* nearer to $5 or 10$?"
    Path("problems").mkdir()
    Path("problems/own.py").write_text(
        "from helpers import Problem, Variant, ask_number\n"
        f'parts = [ask_number("{ask}", 5, "")]\n'
        'PROBLEMS = {"own": Problem("", lambda _: Variant("", {}, parts))}'
    )
    Path("week3.toml").write_text(ASSIGNMENT + "own = 1")
    grade({"a.ipynb": simulate_notebook(load_assignment(Path("week3.toml")), "a")})
    assert read_page("mistakes.html")("h3")[-1].text == ask
