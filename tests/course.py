"""The paths, data and notebook readers that several test modules share."""

from pathlib import Path

import nbformat

from helpers import load

ROOT = Path(__file__).parents[1]
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
DECKS = [lesson for lesson in LESSONS if lesson.name[:2] not in ("00", "09")]
MARKS = load("exam_marks_2018")["mark"].dropna()
SAMPLE = load("exam_sample_2019")["mark"]
WEST, EAST = (load("electricity_prices").query(f"area == '{a}'")["price"] for a in ("West", "East"))


def get_batch(number):
    return load("kombucha").query(f"batch == {number}")["volume"]


def read_cells(lesson, kind=None):
    notebook = nbformat.read(lesson, as_version=4)
    return [cell for cell in notebook.cells if kind in (None, cell.cell_type)]


def read_slides(lesson):
    """Return the cells of each slide."""
    slides = []
    for cell in read_cells(lesson):
        kind = cell.metadata.get("slideshow", {}).get("slide_type")
        if kind == "slide":
            slides.append([])
        if kind != "skip":
            slides[-1].append(cell)
    return slides
