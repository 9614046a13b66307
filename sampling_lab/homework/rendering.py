"""HTML for a problem's data and worked solution. Every text is escaped."""

from html import escape

from sampling_lab.exercises.card import Line, render_paragraphs
from sampling_lab.homework.parts import Part
from sampling_lab.homework.statement import Prompt, Statement

_CELL_STYLE = "padding:1px 10px;line-height:1.4;text-align:right;white-space:nowrap"
_REGION_STYLE = (
    "max-height:11em;width:fit-content;max-width:100%;overflow:auto;border:1px solid #999"
)


def render_data(statement: Statement) -> str:
    """Return one column as a list, or several as a table that scrolls, or "" if there is none."""
    columns = [_format_column(values) for values in statement.data.values()]
    if len(columns) < 2:
        return render_paragraphs(*(("", ", ".join(column)) for column in columns))
    header = _render_row("th", list(statement.data))
    rows = "".join(_render_row("td", list(row)) for row in zip(*columns, strict=True))
    return (
        f'<div role="region" aria-label="Data" tabindex="0" style="{_REGION_STYLE}">'
        f"<table><thead>{header}</thead><tbody>{rows}</tbody></table></div>"
    )


def describe_data(statement: Statement) -> str:
    """Return the size and the column names of the data, or "" if there is none."""
    if not statement.data:
        return ""
    row_count = len(next(iter(statement.data.values())))
    noun = "columns" if len(statement.data) > 1 else "column"
    return f"{row_count} rows, with the {noun} {', '.join(statement.data)}."


def list_prompt_lines(label: str, prompt: Prompt) -> list[Line]:
    """Return the question with the form of its answer, or the question and then its options."""
    if prompt.options:
        return [(label, prompt.ask), ("", "\n".join(map(prompt.format_answer, prompt.options)))]
    return [(label, f"{prompt.ask} {prompt.describe_format()}")]


def render_solution(part: Part) -> str:
    code = f"<pre>{escape(part.format_code())}</pre>" if part.code else ""
    return render_paragraphs(("Answer:", part.describe_key()), ("", part.solution)) + code


def _render_row(tag: str, cells: list[str]) -> str:
    content = "".join(f'<{tag} style="{_CELL_STYLE}">{escape(cell)}</{tag}>' for cell in cells)
    return f"<tr>{content}</tr>"


def _format_column(values: list[float | str]) -> list[str]:
    """Format every float with the decimal places that the most precise one needs."""
    floats = [value for value in values if isinstance(value, float)]
    decimals = max((len(f"{x:.6f}".rstrip("0").partition(".")[2]) for x in floats), default=0)
    return [
        f"{value:z.{decimals}f}" if isinstance(value, float) else str(value) for value in values
    ]
