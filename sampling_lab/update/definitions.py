"""Restore the imports and variables that a student's cells use and the new lesson has dropped."""

import ast
import symtable
import warnings
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager

from sampling_lab.update.notebook import Cell, get_source, make_cell

RESTORED_HEADER = "# Updated: your cell below uses this code, which the lesson no longer has."


@dataclass(frozen=True, eq=False)
class Statement:
    """A top-level statement, with the global names that it defines and uses."""

    source: str
    defined_names: set[str]
    used_names: set[str]


def restore_definitions(
    merged_cells: list[Cell], old_cells: list[Cell], edited_sources: set[str]
) -> list[Cell]:
    """Above each cell in `edited_sources`, insert the statements of `old_cells` that it lacks."""
    old_sources = list(map(get_source, old_cells))
    old_statements = list(map(_parse_statements, old_cells))
    cells = []
    defined_names: set[str] = set()
    for cell in merged_cells:
        source, statements = get_source(cell), _parse_statements(cell)
        if source in edited_sources:
            preceding = [s for group in old_statements[: old_sources.index(source)] for s in group]
            if required := _find_requirements(statements, preceding, defined_names):
                lines = [RESTORED_HEADER, *(statement.source for statement in required)]
                cells.append(make_cell("code", "\n".join(lines)))
                statements += required
        defined_names.update(*(statement.defined_names for statement in statements))
        cells.append(cell)
    return cells


def _find_requirements(
    statements: list[Statement], preceding: list[Statement], defined_names: set[str]
) -> list[Statement]:
    """Return the backward slice of `preceding` for the names that are not in `defined_names`."""
    missing_names: set[str] = set()
    for statement in reversed(statements):
        missing_names = (missing_names - statement.defined_names) | statement.used_names
    missing_names -= defined_names
    required = []
    for statement in reversed(preceding):
        if statement.defined_names & missing_names:
            required.append(statement)
            missing_names -= statement.defined_names
            missing_names |= statement.used_names - defined_names
    return required[::-1]


def _parse_statements(cell: Cell) -> list[Statement]:
    if cell["cell_type"] != "code":
        return []
    try:
        with warnings.catch_warnings(action="ignore"):  # such as an invalid escape sequence
            module = ast.parse(TransformerManager().transform_cell(get_source(cell)))
            return [
                _analyze_statement(part) for node in module.body for part in _split_import(node)
            ]
    except SyntaxError, ValueError:
        return []


def _split_import(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.ImportFrom):
        return [ast.ImportFrom(node.module, [alias], node.level) for alias in node.names]
    return [node]


def _analyze_statement(node: ast.stmt) -> Statement:
    source = ast.unparse(node)
    scopes = [symtable.symtable(source, "<cell>", "exec")]
    defined_names = {
        symbol.get_name()
        for symbol in scopes[0].get_symbols()
        if (symbol.is_assigned() or symbol.is_imported()) and not symbol.is_comp_iter()
    }
    used_names = set()
    for scope in scopes:
        scopes += scope.get_children()
        symbols = scope.get_symbols()
        used_names |= {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}
    if isinstance(node, ast.For | ast.While | ast.With | ast.FunctionDef):
        used_names -= defined_names  # a loop variable, or a recursive call
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        mutated_names = _find_mutated_names(node)
        defined_names |= mutated_names
        used_names |= mutated_names
    return Statement(source, defined_names, used_names)


def _find_mutated_names(statement: ast.stmt) -> set[str]:
    """Return each `name` in `name += x`, `name[key] = x` or `name.append(x)`."""
    names = set()
    for node in ast.walk(statement):
        match node:
            case (
                ast.AugAssign(target=ast.Name(name))
                | ast.Subscript(value=ast.Name(name), ctx=ast.Store())
                | ast.Attribute(value=ast.Name(name), attr="append" | "extend")
            ):
                names.add(name)
    return names
