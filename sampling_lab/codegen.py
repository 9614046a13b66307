"""Generate the import lines for code that is shown to a student."""

import ast

from helpers import __all__ as public_names

IMPORT_LINES = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "stats": "from scipy import stats",
    "Axes": "from matplotlib.axes import Axes",
}


def get_import_lines(code: str) -> list[str]:
    """Return the import lines that let `code` run in a cell of its own."""
    nodes = list(ast.walk(ast.parse(code)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    local_names = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    local_names |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    local_names |= {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    used_names = {name.id for name in names} - local_names
    lines = [line for name, line in IMPORT_LINES.items() if name in used_names]
    if helper_names := sorted(used_names & set(public_names)):
        lines.append(f"from helpers import {', '.join(helper_names)}")
    return lines
