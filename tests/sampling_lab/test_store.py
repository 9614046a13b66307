"""Answers and drawings persist, even when a file is corrupt or cannot be written."""

import json
import re

import pytest

from helpers import explore, predict
from sampling_lab import store
from sampling_lab.widgets.input_events import InputEvent
from tests.pictures import get_marks_svg


@pytest.mark.parametrize(
    "content", [b"", b"\xff\xfe{", b"[]", b'{"version": 2, "kind": "question", "name": "thirty"}']
)
def test_unreadable_record_is_renamed(work, content):
    (work / "question-thirty.json").write_bytes(content)
    predict("thirty").buttons[0].click()
    assert "You chose" in repr(predict("thirty"))
    assert [path.read_bytes() for path in work.glob("*.unread")] == [content]


def test_unwritable_directory_warns_and_keeps_the_answer(work, monkeypatch):
    (work / "file").write_text("")
    monkeypatch.setenv("SAMPLING_LAB_WORK", str(work / "file" / "below"))
    predict("thirty").buttons[0].click()
    card = predict("thirty")
    assert "You chose" in repr(card)
    assert "cannot be written" in card.snapshot_sync.warning


def test_an_interrupted_write_leaves_the_old_record(work, monkeypatch):
    record = store.save_record(store.load_record("question", "q", "02"), answer="old")

    def raise_interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("os.fsync", raise_interrupt)
    with pytest.raises(KeyboardInterrupt):
        store.save_record(record, answer="new")
    assert [json.loads(path.read_text())["answer"] for path in work.iterdir()] == ["old"]


def test_version_1_of_the_store_is_read(work):
    stored = (
        '{"version": 1, "kind": "question", "name": "thirty", "lesson": "02", "time": 1.5, '
        '"first": "True", "myth": "m", "ask": "Is it?", "answer": "False"}'
    )
    (work / "question-thirty.json").write_text(stored)
    assert re.search(r"chose: False\nRight.*first answer: True", repr(predict("thirty")), re.S)


def test_missing_parent_directories_are_created(work, monkeypatch):
    monkeypatch.setenv("SAMPLING_LAB_WORK", str(work / "missing" / "store"))
    store.save_record(store.load_record("question", "q", "02"), answer="A")
    assert json.loads((work / "missing/store/question-q.json").read_bytes())["answer"] == "A"


@pytest.mark.parametrize(
    ("open_explorer", "panel", "x_values"),
    [
        (explore.sketch, 1, (40, 70)),
        (explore.draw_population, 0, (3, 9)),
        (explore.boxes, 0, (1, 5)),
        (lambda: explore.sliding("exam marks", 58.74), 2, (50, 70)),
    ],
)
def test_a_drawing_is_kept_until_reset(open_explorer, panel, x_values):
    figure = open_explorer()
    blank = get_marks_svg(figure)
    figure.handle_input(
        InputEvent(figure.panels[panel], [(x, 0.6) for x in x_values], pressed=True)
    )
    reopened = open_explorer()
    assert get_marks_svg(reopened) == get_marks_svg(figure) != blank
    reopened.press("Reset")
    assert get_marks_svg(open_explorer()) == blank
