import runpy

import pytest
from pytest import approx
from scipy import stats

from helpers import load
from tests.course import ROOT, SAMPLE, get_batch


@pytest.mark.parametrize(
    ("name", "rows", "absent", "moments", "quartiles", "proportions"),
    [
        ("exam_marks_2018", 7995, 689, (65.256, 26.70, -0.46), (45, 69, 90), (0.003, 0.059, 0.049)),
        ("exam_marks_2019", 7735, 775, (62.213, 24.58, -0.41), (44, 65, 83), (0.001, 0.069, 0.013)),
        ("exam_sample_2019", 50, 0, (58.74, 22.90, -0.25), (40, 61, 72), (0, 0.08, 0)),
    ],
)
def test_simulated_marks_match_the_published_figures(
    name, rows, absent, moments, quartiles, proportions
):
    entries = load(name)["mark"]
    marks = entries.dropna()
    assert (len(entries), entries.isna().sum()) == (rows, absent)
    assert marks.isin(range(101)).all()
    assert marks.mean() == approx(moments[0], abs=0.005)
    assert marks.std() == approx(moments[1], abs=0.05)
    assert stats.skew(marks) == approx(moments[2], abs=0.03)
    assert list(marks.quantile([0.25, 0.5, 0.75])) == approx(quartiles, abs=0.5)
    observed_proportions = [
        marks.between(55, 59).mean(),
        (marks == 60).mean(),
        (marks == 100).mean(),
    ]
    assert observed_proportions == approx(proportions, abs=0.0005)


def test_sample_is_a_subset_of_the_2019_marks():
    available = load("exam_marks_2019")["mark"].value_counts()
    assert all(available[mark] >= count for mark, count in SAMPLE.value_counts().items())


@pytest.mark.slow
def test_script_reproduces_the_committed_files(tmp_path):
    runpy.run_path(str(ROOT / "datasets" / "simulate.py"))["main"](tmp_path)
    generated = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert len(generated) == 4
    assert generated == {name: (ROOT / "datasets" / name).read_text() for name in generated}


def test_other_tables_load_from_any_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    delays = load("flight_delays")["delay"]
    assert (len(delays), round(delays.mean(), 2), delays.median()) == (8207, 19.30, -2)
    assert len(load("penguins")) == 344
    assert len(get_batch(4)) == 40
