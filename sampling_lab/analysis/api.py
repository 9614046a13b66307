"""`analyze_data`, and the menus of statistics and methods that a form needs."""

from collections.abc import Hashable, Iterable, Mapping
from numbers import Integral
from typing import TypedDict, Unpack

import pandas as pd

from helpers import validation as checks
from helpers.validation import Estimator, Seed
from sampling_lab.analysis import catalog, inputs, naming, selection
from sampling_lab.analysis.dataset import Dataset
from sampling_lab.analysis.design import Design
from sampling_lab.analysis.request import ColumnNames, Null, Request, as_names
from sampling_lab.analysis.result import Analysis


def analyze_data(
    data: object,
    response: ColumnNames = None,
    explanatory: ColumnNames = None,
    *,
    statistic: str | Estimator | None = None,
    success: Hashable = None,
    order: Iterable[Hashable] | None = None,
    paired: Hashable = None,
    count: Hashable = None,
    strata: Hashable = None,
    cluster: Hashable = None,
    null: Null = None,
    alternative: str = "two-sided",
    level: float = 0.95,
    method: str | None = None,
    n_resamples: int = 10_000,
    rng: Seed = None,
) -> Analysis:
    """An estimate, its interval and its p-value, with a picture and a conclusion.

        analyze_data(penguins, "body_mass_g", "sex")

    The columns' types and the arguments select the design. Numbers are measurements; text,
    categories and booleans are labels.

    data         A DataFrame; or a list of values, a tuple of samples, a dict or table of counts,
                 or SummaryStatistics.
    response     The column to describe, or several side by side, as in ("after", "before").
    explanatory  A column of groups or of numbers. Several columns make a multiple regression.
    statistic    A name such as "median", "90th percentile", "relative risk" or "correlation",
                 or a function.
    success      The label that counts as 1.
    order        The groups to compare, as first minus (or divided by) second.
    paired       True or False for columns side by side; the id column of a long table of pairs.
    count        The column that says how many cases each row stands for.
    strata, cluster  The columns that say how the sample was drawn.
    null         The value to test, or each label's probability. A comparison tests for no effect.
    alternative  "two-sided", "greater" or "less". A one-sided test has a one-sided interval.
    method       How the interval and the p-value are computed. They always agree.
    """
    dataset, request = _build_dataset(
        data,
        response,
        explanatory,
        null,
        statistic=statistic,
        success=success,
        order=order,
        paired=paired,
        count=count,
        strata=strata,
        cluster=cluster,
    )
    n_resamples = checks.as_count(n_resamples, "n_resamples", at_least=2)
    generator = checks.as_rng(rng)
    seed = int(rng if isinstance(rng, Integral) else generator.integers(2**63))
    probabilities = request.null if isinstance(request.null, Mapping) else None
    chosen = naming.resolve_statistic(dataset, request)
    design = Design(dataset, chosen, n_resamples, seed, probabilities)
    return Analysis(design, method, request.null, alternative, level)


class Roles(TypedDict, total=False):
    """The arguments of `analyze_data` that affect which statistics and methods apply."""

    statistic: str | Estimator | None
    success: Hashable
    order: Iterable[Hashable] | None
    paired: Hashable
    count: Hashable
    strata: Hashable
    cluster: Hashable


def list_statistics(
    data: object,
    response: ColumnNames = None,
    explanatory: ColumnNames = None,
    **roles: Unpack[Roles],
) -> list[str]:
    """The names that `analyze_data` accepts as `statistic` for these columns, the default first."""
    dataset, _ = _build_dataset(data, response, explanatory, None, **roles)
    return list(catalog.list_candidates(dataset))


def list_methods(
    data: object,
    response: ColumnNames = None,
    explanatory: ColumnNames = None,
    **roles: Unpack[Roles],
) -> list[str]:
    """The names that `analyze_data` accepts as `method` for these columns, the default first."""
    dataset, request = _build_dataset(data, response, explanatory, None, **roles)
    statistic = naming.resolve_statistic(dataset, request)
    defaults = statistic.choose_defaults(Design(dataset, statistic, n_resamples=2, seed=0))
    return list(dict.fromkeys([*defaults, *statistic.methods]))


def _build_dataset(
    data: object,
    response: ColumnNames,
    explanatory: ColumnNames,
    null: Null,
    **roles: Unpack[Roles],
) -> tuple[Dataset, Request]:
    request = Request(
        as_names(response, "response"),
        as_names(explanatory, "explanatory"),
        naming.normalize_statistic(roles.get("statistic")),
        roles.get("success"),
        as_names(roles.get("order"), "order"),
        roles.get("paired"),
        roles.get("count"),
        roles.get("strata"),
        roles.get("cluster"),
        dict(null) if isinstance(null, Mapping | pd.Series) else null,
        isinstance(data, pd.DataFrame | pd.Series),
    )
    if summaries := inputs.get_summaries(data):
        return selection.build_summary_dataset(summaries, request), request
    table, request = inputs.convert_to_table(data, request)
    return selection.build_dataset(table, request), request
