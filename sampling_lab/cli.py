"""The `sampling-lab` command. To add a job, write a `run_` function and list it in `JOBS`."""

import argparse
import io
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import helpers
from sampling_lab.launch import split_arguments, start_jupyterlab
from sampling_lab.resources import COURSE_DIRECTORY
from sampling_lab.update import copy_lessons, copy_templates, update_directory

DEFAULT_DIRECTORY = "my-lessons"


@dataclass(frozen=True)
class Job:
    """An option, `--name`, that runs in place of JupyterLab.

    `run` takes the parsed arguments, and returns a message for each failure. A job with a
    `metavar` takes a path for each word. `settings` names the entries of `SETTINGS` that it
    accepts, and `accepts_directory` is whether it accepts the directory of lessons.
    """

    name: str
    help: str
    run: Callable[[argparse.Namespace], list[str]]
    metavar: str | None = None
    settings: tuple[str, ...] = ()
    accepts_directory: bool = False


@dataclass(frozen=True)
class Setting:
    """An option, `--name VALUE`, that modifies a job."""

    name: str
    metavar: str
    help: str
    parse: Callable[[str], object] = str


def resolve_path(argument: str) -> Path:
    return Path(os.path.expanduser(argument)).resolve()


def run_jupyterlab(arguments: argparse.Namespace, options: list[str]) -> list[str]:
    """Add the missing lessons, list the stale ones, and start JupyterLab with `options`."""
    directory = _get_lesson_directory(arguments)
    if errors := check_helpers_shadowing(directory):
        return errors
    copy_lessons(directory)
    print(f"Your lessons are in {directory}")
    result = update_directory(directory, dry_run=True)
    for error in result.errors:
        print(error)
    if result.stale_count:
        print("To update, stop JupyterLab (Ctrl+C) and run sampling-lab as before, with --update.")
        print("Your work is kept, and so is each old file.")
        if not re.search("--debug|log.level", " ".join(options)):
            options = ["--log-level=WARN", *options]  # the log would scroll this message away
    sys.stdout.flush()
    start_jupyterlab(directory, options)
    return []


def run_update(arguments: argparse.Namespace) -> list[str]:
    directory = _get_lesson_directory(arguments)
    if not directory.is_dir():
        return [f"There is no directory {directory}. Name the one that holds your lessons."]
    copy_lessons(directory)
    errors = update_directory(directory, dry_run=False).errors
    if not errors:
        print(f"The lessons in {directory} are up to date.")
    return errors + check_helpers_shadowing(directory)


def run_template(arguments: argparse.Namespace) -> list[str]:
    directory = _get_lesson_directory(arguments)
    copy_templates(directory)
    return check_helpers_shadowing(directory)


def run_html(arguments: argparse.Namespace) -> list[str]:
    from sampling_lab.site import write_site

    directory = arguments.directory
    pages, errors = write_site(
        directory or COURSE_DIRECTORY, arguments.html, not directory, arguments.repository
    )
    if not errors:
        print(f"Wrote {len(pages)} pages. Start at {pages[0]}")
    return errors


def run_report(arguments: argparse.Namespace) -> list[str]:
    from sampling_lab.report import write_report

    output_directory = arguments.out or resolve_path("class-report")
    print(write_report(arguments.report, output_directory, arguments.students))
    return []


def run_grade(arguments: argparse.Namespace) -> list[str]:
    from sampling_lab.grading import grade_assignment

    path, source = arguments.grade
    output_directory = arguments.out or resolve_path(f"{path.stem}-grades")
    print(grade_assignment(path, source, output_directory, arguments.roster, arguments.students))
    return []


def run_assign(arguments: argparse.Namespace) -> list[str]:
    from sampling_lab.homework.handout import write_handout

    for path in write_handout(arguments.assign):
        print(f"Wrote {path}")
    return []


JOBS = [
    Job("update", "update the lessons, keeping your work", run_update, accepts_directory=True),
    Job("template", "add templates for your own material", run_template, accepts_directory=True),
    Job(
        "html",
        "write the lessons as web pages",
        run_html,
        "SITE",
        settings=("repository",),
        accepts_directory=True,
    ),
    Job(
        "report",
        "summarise a class's notebooks",
        run_report,
        "HANDED_IN",
        settings=("out", "students"),
    ),
    Job("assign", "write an assignment's notebook to hand out", run_assign, "FILE.toml"),
    Job(
        "grade",
        "grade an assignment's notebooks",
        run_grade,
        "FILE.toml HANDED_IN",
        settings=("roster", "out", "students"),
    ),
]
SETTINGS = [
    Setting(
        "out", "DIRECTORY", "where to write (default: class-report, or FILE-grades)", resolve_path
    ),
    Setting("repository", "URL", "the course's public Git repository, for links to Binder"),
    Setting("roster", "FILE", "the class list, as CSV or xlsx", resolve_path),
    Setting("students", "RULE", "how to tell students apart: directories, parents or files"),
]


def check_helpers_shadowing(directory: Path) -> list[str]:
    """Return an error for each module in `directory` that would shadow the course's `helpers`."""
    return [
        f"{directory / name} hides the course's own `helpers`, so no lesson there can run. Rename "
        f"it, for example to my_{name}, and change your own imports to match."
        for name, file_name in [("helpers.py", "helpers.py"), ("helpers", "helpers/__init__.py")]
        if (directory / file_name).is_file()
        and (directory / name).resolve() != Path(helpers.__file__).parent.resolve()
    ]


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sampling-lab",
        usage="\n       ".join(
            ["sampling-lab [DIRECTORY] [JupyterLab options]", *map(_format_usage, JOBS)]
        ),
        description=f"Add any missing lessons to DIRECTORY (default: {DEFAULT_DIRECTORY}), say "
        "which have a newer version, and open JupyterLab. Other options, such as --port 9000 or "
        "--no-browser, go to JupyterLab. Each job below runs in place of JupyterLab.",
        allow_abbrev=False,
    )
    group = parser.add_mutually_exclusive_group()
    for job in JOBS:
        if job.metavar:
            names = tuple(job.metavar.split())
            count = len(names) if len(names) > 1 else None
            group.add_argument(
                f"--{job.name}", nargs=count, metavar=names, type=resolve_path, help=job.help
            )
        else:
            group.add_argument(f"--{job.name}", action="store_true", help=job.help)
    for setting in SETTINGS:
        parser.add_argument(
            f"--{setting.name}", metavar=setting.metavar, type=setting.parse, help=setting.help
        )
    return parser


def main(argv: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output on Windows is in a legacy code page, which lacks most characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = build_parser()
    arguments, unparsed = parser.parse_known_args(argv)
    directories, options = split_arguments(unparsed)
    job = next((job for job in JOBS if getattr(arguments, job.name)), None)
    if len(directories) > 1:
        parser.error(f"name one directory, in quotes if its name has a space, not {directories}")
    if job and options:
        parser.error(f"JupyterLab is not being opened, so leave out: {' '.join(options)}")
    if job and directories and not job.accepts_directory:
        parser.error(f"leave out {directories[0]}, and use {_format_usage(job)}")
    for setting in SETTINGS:
        accepting_jobs = [other for other in JOBS if setting.name in other.settings]
        is_given = getattr(arguments, setting.name.replace("-", "_")) is not None
        if is_given and job not in accepting_jobs:
            names = " or ".join(f"--{other.name}" for other in accepting_jobs)
            parser.error(f"--{setting.name} goes with {names}")
    arguments.directory = resolve_path(directories[0]) if directories else None
    try:
        errors = job.run(arguments) if job else run_jupyterlab(arguments, options)
    except (OSError, ValueError) as error:
        errors = [f"sampling-lab: error: {error}"]
    if errors:
        parser.exit(1, "\n".join(errors) + "\n")


def _get_lesson_directory(arguments: argparse.Namespace) -> Path:
    directory: Path = arguments.directory or resolve_path(DEFAULT_DIRECTORY)
    if directory.is_file():
        raise NotADirectoryError(f"{directory} is a file. Name a directory for the lessons.")
    return directory


def _format_usage(job: Job) -> str:
    parts = ["sampling-lab", job.accepts_directory and "[DIRECTORY]", f"--{job.name}", job.metavar]
    parts += [f"[--{item.name} {item.metavar}]" for item in SETTINGS if item.name in job.settings]
    return " ".join(part for part in parts if isinstance(part, str))


if __name__ == "__main__":
    main()
