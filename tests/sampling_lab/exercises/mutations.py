"""Generate near misses: copies of a solution's source with one plausible mistake each."""

import ast
import copy
import inspect
import textwrap

import numpy as np

from sampling_lab.exercises.exercise import SEQUENCE_TYPES

# The positional index of the sample size, by function name.
SIZE_INDICES = {"sampling_distribution": 2, "coverage": 2, "power": 2, "choice": 1}
# The index of the first argument that holds percentages or probabilities, and their scale.
TAIL_ARGUMENTS = {
    "percentile": (1, 100),
    "quantile": (-1, 1),
    "ppf": (0, 1),
    "credible_limit": (2, 1),
}
OPERATOR_SWAPS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
MAX_TRUNCATED_LENGTH = 30  # one observation fewer hardly changes a result from a longer sample


def generate_near_misses(exercise, seed):
    """Yield a description and a function for each mutant of `exercise.solution`."""
    source = textwrap.dedent(inspect.getsource(exercise.solution))
    tree = ast.parse(replace_seed(source, seed))
    for index, node in enumerate(ast.walk(tree)):
        for replacement in _mutate_node(node):
            mutant = copy.deepcopy(tree)
            target = list(ast.walk(mutant))[index]
            vars(target).update(vars(replacement))
            namespace = dict(exercise.solution.__globals__)
            exec(ast.unparse(mutant), namespace)
            yield ast.unparse(replacement), namespace[exercise.solution.__name__]
    if any(_is_short_array(argument) for case in exercise.cases for argument in case):
        yield (
            "the last observation dropped",
            lambda *case: exercise.solution(*(x[:-1] if _is_short_array(x) else x for x in case)),
        )


def replace_seed(source, seed):
    return source.replace("rng=1)", f"rng={seed})").replace("_rng(1)", f"_rng({seed})")


def _is_short_array(value):
    return isinstance(value, SEQUENCE_TYPES) and len(value) <= MAX_TRUNCATED_LENGTH


def _mutate_node(node):
    """Yield replacements for `node`, each of the same node type."""
    match node:
        case ast.Call():
            yield from _mutate_tails(node)
            yield from _mutate_size(node)
            yield from _mutate_query(node)
        case ast.keyword("replace" | "paired" as name, ast.Constant(bool(value))):
            yield ast.keyword(name, ast.Constant(not value))
        case ast.keyword("alternative", ast.Constant(str(value))):
            for other in {"less", "greater", "two-sided"} - {value}:
                yield ast.keyword("alternative", ast.Constant(other))
        case ast.BinOp(ast.Call(ast.Name("len")), ast.Sub(), ast.Constant(int(offset))):
            yield ast.BinOp(node.left, node.op, ast.Constant(offset - 1))
        case ast.BinOp(left, operator, right) if type(operator) in OPERATOR_SWAPS:
            # The + 1 in a simulated p-value is smaller than its Monte Carlo error.
            if ast.unparse(right) != "1":
                yield ast.BinOp(left, OPERATOR_SWAPS[type(operator)](), right)


def _get_function_name(call):
    return ast.unparse(call.func).rpartition(".")[2]


def _replace_argument(call, index, expression):
    mutant = copy.deepcopy(call)
    mutant.args[index] = ast.parse(expression, mode="eval").body
    return mutant


def _mutate_tails(call):
    """Double or halve each tail area, and change a 95% confidence level."""
    name = _get_function_name(call)
    if name in ("confidence_interval", "analyze_data"):
        keywords = [keyword for keyword in call.keywords if keyword.arg != "level"]
        given = [ast.unparse(keyword.value) for keyword in call.keywords if keyword.arg == "level"]
        for level in {"0.9", "0.95", "0.99"} - set(given or ["0.95"]):
            if name == "confidence_interval" or given:
                keyword = ast.keyword("level", ast.Constant(float(level)))
                yield ast.Call(call.func, call.args, [*keywords, keyword])
    if name not in TAIL_ARGUMENTS:
        return
    index, scale = TAIL_ARGUMENTS[name]
    try:
        values = np.array(ast.literal_eval(call.args[index]), float)
    except IndexError, ValueError:
        return
    for position in np.ndindex(values.shape):
        nearest_end = scale * (values[position] > scale / 2)
        for factor in (0.5, 2):
            changed = values.copy()
            changed[position] = nearest_end + factor * (values[position] - nearest_end)
            yield _replace_argument(call, index, str(changed.tolist()))


def _mutate_size(call):
    index = SIZE_INDICES.get(_get_function_name(call))
    if index is not None and index < len(call.args):
        size = ast.unparse(call.args[index])
        for factor in (0.75, 1.25):
            yield _replace_argument(call, index, f"round({factor} * ({size}))")


def _mutate_query(call):
    match call:
        case ast.Call(ast.Attribute(attr="query"), [ast.Constant(str(query))]) if "==" in query:
            other_rows = _replace_argument(call, 0, repr(query.replace("==", "!=", 1)))
            yield ast.Call(ast.Attribute(other_rows, "dropna"), [], [])
