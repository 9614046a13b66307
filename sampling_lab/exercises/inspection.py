"""Inspect a student's function, and format its arguments and results for feedback."""

import ast
import dis
import inspect
import textwrap
from collections.abc import Callable
from numbers import Real

import numpy as np
import pandas as pd

type Function = Callable[..., object]


def references_function(function: Function, target: Function) -> bool:
    """Return whether `function` is `target`, or loads a global name that is bound to it."""
    if function is target:
        return True
    if not inspect.isfunction(function):
        return False
    instructions = dis.get_instructions(function)
    names = [step.argval for step in instructions if step.opname == "LOAD_GLOBAL"]
    return any(function.__globals__.get(name) is target for name in names)


def has_return_in_loop(function: Function) -> bool:
    """Return whether a loop in `function` returns unconditionally in its first iteration."""
    return any(
        isinstance(statement, ast.Return)
        for loop in _find_loops(function)
        for statement in getattr(loop, "body", [])
    )


def has_constant_seed_in_loop(function: Function) -> bool:
    """Return whether a loop or comprehension in `function` passes a literal random seed."""
    nodes = (node for loop in _find_loops(function) for node in ast.walk(loop))
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        seeds = [
            item.value for item in call.keywords if item.arg in ("random_state", "rng", "seed")
        ]
        if ast.unparse(call.func).endswith(("default_rng", "seed", "RandomState", "Random")):
            seeds += call.args
        if any(isinstance(seed, ast.Constant) and seed.value is not None for seed in seeds):
            return True
    return False


def format_value(value: object) -> str:
    """Format `value` as one short line."""
    if isinstance(value, np.ndarray | pd.Series):
        value = value.tolist()
    if isinstance(value, Real):
        return f"{float(value):.6g}"
    if isinstance(value, list | tuple):
        if len(value) > 12:
            return f"[{', '.join(map(format_value, value[:3]))}, … {len(value):,} values]"
        return f"[{', '.join(map(format_value, value))}]"
    if isinstance(value, pd.DataFrame) and len(value):
        cells = [f"{name} = {format_value(cell)}" for name, cell in value.iloc[0, :4].items()]
        return f"a table that starts with {', '.join(cells)}"
    if hasattr(value, "rvs"):
        return "a probability model"
    if callable(value):
        return "a function"
    return textwrap.shorten(repr(value), 80, placeholder=" …")


def _find_loops(function: Function) -> list[ast.AST]:
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except OSError, TypeError, SyntaxError:
        return []
    loop_types = (ast.For, ast.While, ast.ListComp, ast.GeneratorExp)
    return [node for node in ast.walk(tree) if isinstance(node, loop_types)]
