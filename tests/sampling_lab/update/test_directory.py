"""--update replaces files safely, and hands out the data files beside the lessons."""

import os
import stat

import nbformat
import pytest

from sampling_lab import cli
from sampling_lab.update.directory import replace_with_backup
from tests.course import LESSONS
from tests.sampling_lab.update.conftest import build_notebook, read_sources

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and symbolic links")


def test_launch_reports_a_stale_copy_without_changing_it(course, capsys):
    course.publish("a a", "b b")
    course.edit_copy("a mine", "b b")
    old_content = course.copy_path.read_bytes()
    cli.main([str(course.copy_path.parent)])
    assert "--update" not in capsys.readouterr().out
    course.publish("a a", "b corrected")
    cli.main([str(course.copy_path.parent)])
    assert "01_a.ipynb has a newer version" in capsys.readouterr().out
    assert course.copy_path.read_bytes() == old_content


def test_no_backup_is_overwritten(course):
    course.publish("a first")
    old_content = []
    for source in ("second", "third", "fourth"):
        old_content.append(course.copy_path.read_bytes())
        course.publish(f"a {source}")
        assert course.run_update() == [source]
    assert course.read_backups() == old_content


@pytest.mark.parametrize(
    "content",
    [
        b"",
        LESSONS[1].read_bytes()[:5000],
        b"\xff\xfe\x00",
        b"[]",
        b'{"cells": [{"source": 1}]}',
        nbformat.writes(build_notebook("x Another notebook altogether")).encode(),
    ],
    ids=["empty", "half copied", "not text", "not a notebook", "bad cell", "another notebook"],
)
def test_an_unreadable_copy_is_backed_up_and_replaced(course, content):
    course.publish("a a")
    course.copy_path.write_bytes(content)
    assert course.run_update() == ["a"]
    assert course.read_backups() == [content]


@pytest.mark.parametrize("cause", ["later version", "course's own"])
def test_a_copy_that_cannot_be_merged_is_unchanged(course, cause, capsys):
    course.publish("a a")
    course.publish("a corrected")
    if cause == "later version":
        course.copy_path.write_text(
            course.copy_path.read_text().replace('"version": 1', '"version": 2')
        )
    else:
        course.lesson_path.write_text("<<<<<<< HEAD")
    old_content = course.copy_path.read_bytes()
    with pytest.raises(SystemExit):
        course.run_update()
    assert cause in capsys.readouterr().err
    assert course.copy_path.read_bytes() == old_content


def test_a_save_during_the_update_is_kept(tmp_path):
    path = tmp_path / "01_a.ipynb"
    path.write_bytes(b"just saved")
    with pytest.raises(ValueError, match="saved during"):
        replace_with_backup(path, b"old", b"merged")
    assert path.read_bytes() == b"just saved"


def interrupt_after(patch, name, call_count):
    original, remaining = getattr(os, name), iter(range(call_count))

    def wrapper(*arguments):
        if next(remaining, None) is None:
            raise KeyboardInterrupt
        original(*arguments)

    patch.setattr(os, name, wrapper)


@pytest.mark.parametrize("call_count", [0, 1], ids=["old file", "new file"])
@pytest.mark.parametrize("function_name", ["fsync", "replace"])
def test_an_interrupted_update_loses_nothing(course, monkeypatch, function_name, call_count):
    course.publish("a a", "b b")
    course.edit_copy("a mine", "b b")
    old_content = course.copy_path.read_bytes()
    course.publish("a a", "b corrected")
    with monkeypatch.context() as patch:
        interrupt_after(patch, function_name, call_count)
        with pytest.raises(KeyboardInterrupt):
            course.run_update()
    assert course.copy_path.read_bytes() == old_content
    assert course.run_update() == ["mine", "corrected"]
    assert course.read_backups() == [old_content]


def test_an_interrupted_copy_leaves_no_partial_file(tmp_path, monkeypatch):
    interrupt_after(monkeypatch, "fsync", 2)
    with pytest.raises(KeyboardInterrupt):
        cli.copy_lessons(tmp_path)
    assert list(map(read_sources, sorted(tmp_path.iterdir()))) == list(
        map(read_sources, LESSONS[:2])
    )


@posix_only
@pytest.mark.parametrize("mode", [0o664, 0o600])
def test_copy_and_backup_keep_the_file_mode(course, mode):
    course.publish("a a")
    course.copy_path.chmod(mode)
    course.publish("a corrected")
    assert course.run_update() == ["corrected"]
    paths = course.copy_path.parent.iterdir()
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [mode, mode]


@posix_only
def test_symbolic_link_is_followed(course, tmp_path):
    course.publish("a a")
    target_path = course.copy_path.rename(tmp_path / "synced.ipynb")
    course.copy_path.symlink_to(target_path)
    course.publish("a corrected")
    course.run_update()
    assert course.copy_path.is_symlink()
    assert read_sources(target_path) == ["corrected"]


def test_file_locked_by_another_program_is_reported(course, monkeypatch, capsys):
    course.publish("a a")
    course.publish("a corrected")
    original_replace = os.replace

    def replace_unless_locked(source, destination):
        if os.path.basename(destination) == course.copy_path.name:
            raise PermissionError(13, "Access is denied")  # as Windows raises it
        original_replace(source, destination)

    monkeypatch.setattr(os, "replace", replace_unless_locked)
    with pytest.raises(SystemExit):
        course.run_update()
    assert "01_a.ipynb is open in another program" in capsys.readouterr().err
    assert read_sources(course.copy_path) == ["a"]
    assert not list(course.copy_path.parent.glob(".*"))


@pytest.mark.parametrize("name", ["births.csv", "data/births.csv"])
def test_data_file_is_handed_out_and_corrected(course, name):
    course.publish("a a")
    source, copy = course.lesson_path.parent / name, course.copy_path.parent / name
    source.parent.mkdir(exist_ok=True)
    source.write_text("first")
    course.run_update()
    assert copy.read_text() == "first"
    copy.write_text("edited")
    course.run_update()
    assert copy.read_text() == "edited"
    source.write_text("corrected")
    course.run_update()
    assert copy.read_text() == "corrected"
    assert copy.with_name("births.before-update-1.csv").read_text() == "edited"


def test_package_directories_and_hidden_files_are_not_handed_out(course):
    for name in ["practice/a.py", "problems/a.py", ".sampling-lab/a.json", "__pycache__/a.pyc"]:
        (course.lesson_path.parent / name).parent.mkdir()
        (course.lesson_path.parent / name).touch()
    course.publish("a a")
    assert list(course.copy_path.parent.iterdir()) == [course.copy_path]
