"""Write pages, spreadsheets and terminal summaries in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from textwrap import shorten

import jinja2
from markupsafe import Markup

from sampling_lab.files import (
    USER_FILE_MESSAGE,
    check_signature,
    compute_checksum,
    write_file_atomically,
)
from sampling_lab.markup import render_inline_markdown

type Cell = str | float

MAX_LABEL_LENGTH = 1_000


def render_page(package: str, template_name: str, **values: object) -> bytes:
    """Render a template from `package`, which may extend this package's base.html.j2."""
    template = _create_environment(package).get_template(template_name)
    return template.render(values).encode("utf-8", "replace")


@cache
def _create_environment(package: str) -> jinja2.Environment:
    loaders = [jinja2.PackageLoader(name) for name in (package, "sampling_lab.report")]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters.update(
        markdown=lambda text: Markup(render_inline_markdown(shorten(text, MAX_LABEL_LENGTH))),
        commas="{:,}".format,
    )
    return environment


def format_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    """Return UTF-8 with the byte-order mark that Excel needs. A formula gets an apostrophe."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        map(_escape_formula, row) for row in rows
    )
    return text.getvalue().encode("utf-8-sig", "replace")


def _escape_formula(cell: Cell) -> Cell:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def format_summary(lines: Iterable[str]) -> str:
    """Join `lines`, replacing the control characters that a file's name may contain."""
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def write_outputs(page_path: Path, page: bytes, files: Mapping[str, bytes]) -> None:
    """Write `page`, and `files` by their paths from its directory, unless one has been edited.

    The page ends with the checksum of each file. A later run uses them to replace unedited files,
    and to delete those in a subdirectory that it no longer writes.
    """
    signature = check_signature(page_path, b"<!-- ")
    contents = {page_path.parent / name: content for name, content in files.items()}
    for path, content in contents.items():
        existing = path.read_bytes() if path.exists() else content
        if existing != content and compute_checksum(existing) not in signature:
            raise FileExistsError(f"{path} {USER_FILE_MESSAGE}")
    for directory in {path.parent for path in contents} - {page_path.parent}:
        for path in set(directory.glob("*.html")) - contents.keys():
            if compute_checksum(path.read_bytes()) in signature:
                path.unlink()
    checksums = " ".join(map(compute_checksum, [page, *files.values()]))
    contents[page_path] = page + f"<!-- {checksums} -->\n".encode()
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file_atomically(path, content)
