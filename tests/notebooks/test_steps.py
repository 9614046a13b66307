"""Perform every declared step and demo on the explorer that its lesson builds."""

from collections import Counter

import pytest

from helpers import plots
from sampling_lab.steps import STEPS_DIRECTORY, StepsCard, load_step_sets, verify_step
from sampling_lab.widgets import LiveFigure
from tests.course import LESSONS, read_cells

STEP_FILES = sorted(STEPS_DIRECTORY.glob("*.toml"))


def build_explorers(lesson, monkeypatch):
    """Execute `lesson` up to its last `try_this` cell, and yield each explorer with its card."""
    sources = [cell.source for cell in read_cells(lesson, "code")]
    while sources and "try_this(" not in sources[-1]:
        sources.pop()
    attached = []
    monkeypatch.setattr(LiveFigure, "set_footer", lambda *pair: attached.append(pair))
    monkeypatch.setattr(plots, "show", lambda *_: None)  # nbval renders the static figures
    monkeypatch.chdir(lesson.parent)
    namespace = {}
    for source in sources:
        exec(source, namespace)
        while attached:
            yield attached.pop()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_captions_support_each_answer(lesson, monkeypatch, subtests):
    path = STEPS_DIRECTORY / f"lesson_{lesson.name[:2]}.toml"
    declared_names = list(load_step_sets(path)) if path.exists() else []
    used_names = []
    for explorer, card in build_explorers(lesson, monkeypatch):
        assert isinstance(card, StepsCard)
        used_names.append(card.step_set.name)
        for kind in ("steps", "demo"):
            for number, step in enumerate(getattr(card.step_set, kind), 1):
                with subtests.test(f"{card.step_set.name}.{kind} {number}"):
                    verify_step(step, explorer)
                    assert not explorer.view.frame.get("error"), explorer.description
        explorer.close()
    assert sorted(used_names) == sorted(declared_names)


def test_each_file_belongs_to_a_lesson_and_names_are_unique():
    assert {path.stem for path in STEP_FILES} <= {f"lesson_{path.name[:2]}" for path in LESSONS}
    counts = Counter(name for path in STEP_FILES for name in load_step_sets(path))
    assert [name for name, count in counts.items() if count > 1] == []
