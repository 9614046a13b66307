"""Locate the notebooks and data sets that are bundled with the package."""

from pathlib import Path

import pandas as pd

from helpers.validation import check_choice

BACKUP_INFIX = ".before-update-"


def get_bundled_directory(name: str) -> Path:
    """Return `datasets` or `notebooks`: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parent / name


COURSE_DIRECTORY = get_bundled_directory("notebooks")


def list_lessons(directory: Path = COURSE_DIRECTORY) -> list[Path]:
    """Return the notebooks in `directory`, except hidden files and backups from `--update`."""
    return sorted(path for path in directory.glob("[!.]*.ipynb") if BACKUP_INFIX not in path.name)


def load(name: str) -> pd.DataFrame:
    """Return a new copy of one of the course's tables, such as `load("penguins")`."""
    files = {path.stem: path for path in sorted(get_bundled_directory("datasets").glob("*.csv"))}
    return pd.read_csv(files[check_choice(name, files, "The table's name")])
