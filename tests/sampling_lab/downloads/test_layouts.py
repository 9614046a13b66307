"""Each course system's download, as a directory and as a zip, gives the right students."""

import io
import zipfile

import pytest

from sampling_lab.downloads import entries, open_download

NOTEBOOK = b'{"cells": []}'
ATTEMPT = "attempt_2027-01-05-10-52-33"
GRADESCOPE_METADATA = b"""---
submission_1:
  :submitters:
  - :name: Ann Lee
    :sid: 0123
submission_2:
  :submitters:
  - :name: Jo Kim
    :sid: '7'
  - :name: Sam Roy
    :email: s@example.org
"""


def build_notebooks(paths):
    return {f"{path}.ipynb": NOTEBOOK for path in paths.split()}


def build_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture(params=["directory", "zip"])
def read_class(request, tmp_path):
    """Return (name, id, notebook count, error count) for each student, and the description."""

    def read(files, rule=None):
        source = tmp_path / "class"
        if request.param == "zip":
            source.write_bytes(build_zip(files))
        for name, content in files.items() if request.param == "directory" else []:
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_bytes(content)
        with open_download(source, source / "output", rule) as download:
            works = download.read_work()
            rows = [(*x.student[:2], len(x.notebooks), len(x.errors)) for x in works]
            return rows, "\n".join(download.describe_layout())

    return read


CASES = {
    "Canvas": (
        build_notebooks(
            "a/leeann_11_501_03_bootstrap b/leeann_LATE_11_777_03_bootstrap-1 a/leeann_12_502_x"
            " a/núñez_jo_LATE_13_503_hw_3_2027_x b/leeann_12_778_x"
        ),
        [("leeann", "11", 2, 0), ("leeann", "12", 2, 0), ("núñez_jo", "13", 1, 0)],
        "Canvas (3)",
    ),
    "Canvas, anonymous": (
        build_notebooks("anon_a1B2c_501_x LATE_anon_a1B2c_502_x anon_77777_503_x"),
        [("anon_77777", "anon_77777", 1, 0), ("anon_a1B2c", "anon_a1B2c", 2, 0)],
        "Canvas (2)",
    ),
    "Canvas, with other files": (
        build_notebooks("jo_12_502_x stray")
        | {"kim_13_503_x.pdf": b"", "ann_11_501_work.zip": build_zip(build_notebooks("w/a w/b"))},
        [("ann", "11", 2, 0), ("jo", "12", 1, 0), ("kim", "13", 0, 1)],
        "identifies no student: stray.ipynb",
    ),
    "Canvas, one number": (
        build_notebooks("ann_7_101_x jo_7_102_x"),
        [("ann", "7", 1, 0), ("jo", "7", 1, 0)],
        "share a number: 7.",
    ),
    "Moodle": (
        build_notebooks(
            "w/Ann_7_assignsubmission_file/a w/Ann_7_assignsubmission_file/more/b"
            " w/Ann_8_assignsubmission_file_/a w/Jo_9_assignsubmission_file_a"
        ),
        [("Ann", "7", 2, 0), ("Ann", "8", 1, 0), ("Jo", "9", 1, 0)],
        "share a name: Ann.",
    ),
    "Blackboard": (
        build_notebooks(
            f"Lab_1_2027_a_lee_{ATTEMPT}_x Lab_1_2027_a_lee_{ATTEMPT[:-1]}9_x"
            f" Lab_1_2027_j_lee_{ATTEMPT}_x"
        )
        | {f"Lab_1_2027_a_lee_{ATTEMPT}.txt": b"Name: Ann Lee (a_lee)\nAssignment: Lab_1_2027"},
        [("Ann Lee", "a_lee", 2, 0), ("j_lee", "j_lee", 1, 0)],
        "Blackboard (2)",
    ),
    "Brightspace": (
        {
            "101-55 - Ann Lee-Roy - Jan 5, 2027 1159 PM/a.ipynb": NOTEBOOK,
            "101-55 - Ann Lee-Roy - Jan 6, 2027 902 AM/a.ipynb": NOTEBOOK,
            "102-55 - Jo Kim- Jan 5, 2027 800 PM - a.ipynb": NOTEBOOK,
            "index.html": b"",
        },
        [("Ann Lee-Roy", "101", 2, 0), ("Jo Kim", "102", 1, 0)],
        "Brightspace (2)",
    ),
    "Gradescope": (
        build_notebooks("export/submission_1/a export/submission_2/work/a")
        | {"export/submission_metadata.yml": GRADESCOPE_METADATA},
        [("Ann Lee", "0123", 1, 0), ("Jo Kim", "7", 1, 0), ("Sam Roy", "s@example.org", 1, 0)],
        "Gradescope (3)",
    ),
    "directories": (
        build_notebooks(
            "all/ann/a all/ann/more/b all/anna/a all/ann/.ipynb_checkpoints/a __MACOSX/all/._a"
            " all/ann/a.before-update-1"
        )
        | {"all/jo/essay.pdf": b""},
        [("ann", "", 2, 0), ("anna", "", 1, 0), ("jo", "", 0, 1)],
        "directory (3)",
    ),
    "directories with Canvas-like names": (
        build_notebooks("ann/hw_3_2027_x jo/hw_3_2027_x"),
        [("ann", "", 1, 0), ("jo", "", 1, 0)],
        "directory (2)",
    ),
    "one student's lessons": (
        build_notebooks("ann/01_estimators ann/03_bootstrap"),
        [("ann", "", 2, 0)],
        "directory (1)",
    ),
    "loose files": (
        build_notebooks("hw_3_2027_ann hw_3_2027_jo") | {"kim.ipynb": b"{", "sam.pdf": b""},
        [
            ("hw_3_2027_ann.ipynb", "", 1, 0),
            ("hw_3_2027_jo.ipynb", "", 1, 0),
            ("kim.ipynb", "", 0, 1),
        ],
        "not notebooks (1): sam.pdf",
    ),
    "a class zip in a directory": (
        {"class.zip": build_zip(build_notebooks("ann/a ann/b jo/a"))},
        [("ann", "", 2, 0), ("jo", "", 1, 0)],
        "directory (2)",
    ),
    "backslashes": (
        build_notebooks(r"ann\a ann\b ann\c jo\a jo\b jo\c"),
        [("ann", "", 3, 0), ("jo", "", 3, 0)],
        "directory (2)",
    ),
    "nested zips and browser suffixes": (
        {
            "ann/outer.zip": build_zip({"inner.zip": build_zip(build_notebooks("a"))}),
            "jo/a.ipynb.json": NOTEBOOK,
            "jo/b.ipynb.txt": b"\xef\xbb\xbf" + NOTEBOOK,
        },
        [("ann", "", 1, 0), ("jo", "", 2, 0)],
        "directory (2)",
    ),
}


@pytest.mark.parametrize(("files", "expected", "phrase"), CASES.values(), ids=CASES)
def test_layout(read_class, files, expected, phrase):
    rows, description = read_class(files)
    assert rows == expected
    assert phrase in description


@pytest.mark.parametrize(
    ("paths", "rule", "expected"),
    [
        (
            "kim section/ann section/jo",
            "files",
            ["kim.ipynb", "section/ann.ipynb", "section/jo.ipynb"],
        ),
        ("kim ann/a ann/b", "directories", ["ann", "kim.ipynb"]),
        ("s1/ann/a s1/jo/a s2/kim/a", "parents", ["s1/ann", "s1/jo", "s2/kim"]),
    ],
)
def test_an_ambiguous_layout_needs_a_rule(read_class, paths, rule, expected):
    with pytest.raises(ValueError, match=f"--students {rule}"):
        read_class(build_notebooks(paths))
    rows, _ = read_class(build_notebooks(paths), rule)
    assert [row[0] for row in rows] == expected


def test_nested_zips_are_limited_in_depth_and_size(read_class, monkeypatch):
    files = build_notebooks("a")
    for _ in range(entries.MAX_ZIP_DEPTH + 1):
        files = {"a.zip": build_zip(files)}
    assert read_class(files)[0] == [("a.zip", "", 0, 1)]
    monkeypatch.setattr(entries, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(ValueError, match="pass the limit"):
        read_class(files)
