"""The `sampling-lab` command, from the checkout and from real installs."""

import http.client
import io
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from uv import find_uv_bin

from sampling_lab import cli
from sampling_lab.launch import FIRST_LESSON
from tests.course import LESSONS, ROOT, read_cells
from tests.lab import make_isolated_environment, stop_server, wait_for_server_info
from tests.sampling_lab.update.test_released_copies import FIXTURE_DIRECTORY


@pytest.fixture
def launch_calls(monkeypatch):
    calls = []
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")  # so that the launcher's change is undone
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", calls.append)
    return calls


def test_a_students_notebook_is_never_overwritten(tmp_path, launch_calls, capsys):
    path = tmp_path / LESSONS[3].name
    path.write_text("my work")
    cli.main([str(tmp_path)])
    assert path.read_text() == "my work"
    assert "--log-level=WARN" in launch_calls[0]
    assert sorted(item.name for item in tmp_path.iterdir()) == [item.name for item in LESSONS]
    assert f"{path.name} needs a fresh copy" in capsys.readouterr().out


def test_output_in_a_legacy_code_page_does_not_raise(tmp_path, monkeypatch):
    stdout = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", stdout)
    cli.main(["--template", str(tmp_path / "é統計")])
    assert "é\\u7d71\\u8a08" in stdout.buffer.getvalue().decode("cp1252")


def test_options_go_to_jupyterlab(tmp_path, launch_calls, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli.main(["--port", "9000", "--allow-root"])
    assert launch_calls[0][-3:] == ["--port", "9000", "--allow-root"]
    assert launch_calls[0].count("--allow-root") == 1
    assert (tmp_path / "my-lessons" / FIRST_LESSON).exists()


def test_file_given_as_the_directory_is_rejected(tmp_path, launch_calls, capsys):
    (tmp_path / "taken").write_text("")
    with pytest.raises(SystemExit):
        cli.main([str(tmp_path / "taken")])
    assert "taken is a file" in capsys.readouterr().err


def capture_error(capsys, *arguments):
    with pytest.raises(SystemExit) as exit_info:
        cli.main(list(map(str, arguments)))
    assert exit_info.value.code
    return capsys.readouterr().err


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    return tmp_path


@pytest.fixture
def lesson_directory(home):
    (home / "lessons").mkdir()
    write_notes(home / "lessons" / "notes.ipynb", "My notes")
    return home / "lessons"


def write_notes(path, text):
    nbformat.write(new_notebook(cells=[new_markdown_cell(text)]), path)


@pytest.mark.parametrize(
    "line",
    ["--no-browser ~/a", "--port 9000 a", "--port=9000 a", "a --ip 127.0.0.1", "--debug a -y"],
)
def test_directory_is_accepted_in_any_position(line, home, launch_calls):
    cli.main(line.split())
    options = [argument for argument in line.split() if argument not in ("a", "~/a")]
    assert launch_calls[0][-len(options) :] == options
    assert f"--ServerApp.root_dir={home / 'a'}" in launch_calls[0]
    assert [path.name for path in home.glob("[!.]*")] == ["a"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("my course", "in quotes"),
        ("--html site --port 9000", "leave out: --port 9000"),
        ("--update --template", "not allowed with"),
        ("--out here", "goes with --report"),
        ("--report a b", "use sampling-lab --report HANDED_IN [--out"),
        ("mistyped --update", "There is no directory"),
        ("mistyped --html site", "no notebooks"),
    ],
)
def test_invalid_arguments_are_rejected(line, message, home, launch_calls, capsys):
    assert message in capture_error(capsys, *line.split())
    assert not list(home.glob("[!.]*"))


@pytest.mark.parametrize("name", ["helpers.py", "helpers/__init__.py"])
def test_shadowing_helpers_module_is_reported(name, lesson_directory, launch_calls, capsys):
    (lesson_directory / name).parent.mkdir(exist_ok=True)
    (lesson_directory / name).touch()
    assert "hides the course's own `helpers`" in capture_error(capsys, lesson_directory)
    assert cli.check_helpers_shadowing(ROOT) == []


def test_report_receives_its_directories(home, monkeypatch, capsys):
    classroom = SimpleNamespace(write_report=lambda handed_in, out, rule: f"{handed_in} to {out}")
    monkeypatch.setitem(sys.modules, "sampling_lab.report", classroom)
    cli.main(["--report", "~/in"])
    cli.main(["--out", "~/out", "--report", "in"])
    lines = [f"{home / 'in'} to {home / out}" for out in ("class-report", "out")]
    assert capsys.readouterr().out.splitlines() == lines


def test_assign_writes_the_handout(home, capsys):
    assert "week1.toml" in capture_error(capsys, "--assign", "week1.toml")
    (home / "week1.toml").write_text("[problems]\nbattery_lives = 4\n")
    cli.main(["--assign", "week1.toml"])
    assert capsys.readouterr().out == f"Wrote {home / 'week1.ipynb'}\n"
    assert any("open_assignment" in cell.source for cell in read_cells(home / "week1.ipynb"))


def test_templates_are_added_and_never_overwritten(lesson_directory):
    first, *others = sorted((ROOT / "notebooks" / "templates").glob("*.ipynb"))
    (lesson_directory / first.name).write_text("my work")
    cli.main(["--template", str(lesson_directory)])
    assert (lesson_directory / first.name).read_text() == "my work"
    (lesson_directory / first.name).unlink()
    cli.main(["--template", str(lesson_directory)])
    for template in [first, *others]:
        assert (lesson_directory / template.name).read_bytes() == template.read_bytes()


@pytest.mark.parametrize("content", ["", '{"cells": [', "[]", '{"nbformat": 4, "cells": [1]}'])
def test_html_names_a_broken_notebook_and_writes_the_rest(content, lesson_directory, home, capsys):
    (lesson_directory / "broken.ipynb").write_text(content)
    assert "broken.ipynb has no page" in capture_error(capsys, lesson_directory, "--html", "site")
    assert {path.name for path in (home / "site").glob("*.html")} == {"notes.html", "index.html"}


def run_command(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


def request_path(port, path):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("GET", path)
    return connection.getresponse()


@pytest.mark.slow
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_installed_outside_the_checkout(route, tmp_path):
    uv, source, venv = find_uv_bin(), tmp_path / "source", tmp_path / "venv"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "my-lessons"))
    if route == "wheel":
        run_command(uv, "build", "-q", source, "--out-dir", tmp_path)
        [package] = tmp_path.glob("*.whl")
    elif not shutil.which("git"):
        pytest.skip("git is not installed")
    else:
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "test"]):
            run_command(*git, *step)
        package = f"git+{source.as_uri()}"
    run_command(uv, "venv", "-q", venv)
    run_command(uv, "pip", "install", "-q", "--python", venv, package)
    source.rename(tmp_path / "gone")

    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": str(venv)}))
    home, directory = tmp_path / "home", tmp_path / "my course"
    environment = make_isolated_environment(home) | {
        "PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"
    }
    command = [scripts / "sampling-lab", directory, "--no-browser", "--ip", "127.0.0.1"]
    server = subprocess.Popen(command, cwd=tmp_path, env=environment)
    try:
        info = wait_for_server_info(home)
        assert request_path(info["port"], "/api/contents").status == 403
        assert FIRST_LESSON in request_path(info["port"], f"/?token={info['token']}").getheader(
            "Location"
        )
        settings_path = "/lab/api/settings/@jupyterlab/apputils-extension:notification"
        settings = json.load(request_path(info["port"], f"{settings_path}?token={info['token']}"))
        assert settings["schema"]["properties"]["fetchNews"]["default"] == "false"
    finally:
        stop_server(server)
    assert not list(home.glob("jupyter_*config*"))
    shutil.copy(FIXTURE_DIRECTORY / "3bdc71c.json", directory / LESSONS[4].name)
    for job in ("--update", "--template"):
        run_command(scripts / "sampling-lab", directory, job, cwd=tmp_path, env=environment)
    updated_ids = {cell.id for cell in read_cells(directory / LESSONS[4].name)}
    assert updated_ids >= {cell.id for cell in read_cells(LESSONS[4])}
    run_command(
        scripts / "jupyter", "execute", directory / LESSONS[4].name, cwd=tmp_path, env=environment
    )
    if route == "wheel":
        follow_homework_manual(scripts, tmp_path / "homework", environment)


def follow_homework_manual(scripts, directory, environment):
    """Write a handout, answer one part as two students, and grade the class."""
    (directory / "class").mkdir(parents=True)
    options = {"cwd": directory, "env": environment}
    (directory / "week3.toml").write_text("[problems]\nseedling_heights = 4\n")
    (directory / "roster.csv").write_text("id\ns1\ns2\ns3\n")
    run_command(scripts / "sampling-lab", "--assign", "week3.toml", **options)
    for student_id, divisor in [("s1", "len(data_1) ** 0.5"), ("s2", "1")]:
        notebook = nbformat.read(directory / "week3.ipynb", as_version=4)
        answer = f'"1a", data_1["height"].std() / {divisor}'
        for cell in notebook.cells:
            source = re.sub(r'(student_id ?= ?)""', rf'\1"{student_id}"', cell.source)
            cell.source = source.replace('"1a", ...', answer)
        path = directory / "class" / f"{student_id}.ipynb"
        nbformat.write(notebook, path)
        run_command(scripts / "jupyter", "execute", "--inplace", path, **options)
    grade = ["--grade", "week3.toml", "class", "--roster", "roster.csv"]
    run_command(scripts / "sampling-lab", *grade, **options)
    details = pd.read_csv(directory / "week3-grades" / "details.csv")
    assert list(details["status"]) == ["graded", "graded", "missing"]
    assert details["points"][0] > details["points"][1] == 0
