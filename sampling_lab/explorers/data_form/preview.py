"""Render a table as it was read."""

import html

from sampling_lab.io.grid import Row
from sampling_lab.io.table import Table

MAX_COLUMNS, MAX_CELL_LENGTH = 12, 24


def render_preview(table: Table) -> str:
    """Return HTML for the first and last rows, with the header and excluded rows marked."""
    cells, excluded = table.cells, sorted(table.excluded_rows)
    if table.grid:
        header = table.header
        numbers = {header, *cells.index[:3], *cells.index[-2:], *excluded[:3], *excluded[-3:]}
        rows = {number: (number, table.grid.rows[number - 1]) for number in numbers - {0}}
    else:
        header, indices = 1, range(len(cells))
        rows = {
            index + 2: (cells.index[index], tuple(cells.iloc[index]))
            for index in (*indices[:3], *indices[-2:])
        } | {header: ("", tuple(cells.columns))}
    lines = []
    for number, (caption, row) in sorted(rows.items()):
        if number > 1 and number - 1 not in rows:
            lines.append("<tr><td>⋮</td></tr>")
        css_class, annotation = ("sl-names", "names") if number == header else ("", "")
        if number in table.excluded_rows:
            css_class, annotation = "sl-out", f"left out: {table.excluded_rows[number]}"
        headings = f"<th>{html.escape(str(caption))}</th><th>{annotation}</th>"
        lines.append(f'<tr class="{css_class}">{headings}{_render_cells(row)}</tr>')
    body = "".join(lines)
    return f"<details open><summary>What was read</summary><table>{body}</table></details>"


def _render_cells(row: Row) -> str:
    texts = [*map(str, row[:MAX_COLUMNS]), *"…" * (len(row) > MAX_COLUMNS)]
    texts = [text[:MAX_CELL_LENGTH] + "…" * (len(text) > MAX_CELL_LENGTH) for text in texts]
    return "".join(f"<td>{html.escape(text)}</td>" for text in texts)
