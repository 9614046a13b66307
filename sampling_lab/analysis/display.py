"""Lay out an outcome's report, as plain text and as HTML."""

import base64
import html
import math
import re
from typing import NamedTuple

import pandas as pd

from sampling_lab.analysis import wording
from sampling_lab.analysis.dataset import Layout
from sampling_lab.analysis.inference import SIDES
from sampling_lab.analysis.outcome import Outcome
from sampling_lab.analysis.request import DefaultName
from sampling_lab.analysis.summary import SummaryStatistics
from sampling_lab.analysis.wording import format_number

MAX_ROWS, MAX_COLUMNS = 30, 12
PICTURE_WIDTH = 810
STYLE = (
    "<style>.sl-analysis table{margin:.4em 0;table-layout:auto}"
    ".sl-analysis tbody th,.sl-analysis .sl-facts td{text-align:left!important}"
    ".sl-analysis caption{font-weight:bold;white-space:nowrap;text-align:left;color:inherit}"
    ".sl-analysis p,.sl-analysis li{max-width:52em}"
    "[data-jp-theme-light=false] .sl-analysis img{filter:invert(.93) hue-rotate(180deg)}</style>"
)


class Table(NamedTuple):
    title: str
    rows: list[list[str]]  # the first is the header


def tabulate_groups(outcome: Outcome) -> pd.DataFrame | None:
    design, dataset = outcome.design, outcome.design.dataset
    if dataset.layout in (Layout.RELATION, Layout.REGRESSION, Layout.TABLE):
        return None
    if dataset.response.labels is not None:
        expected = outcome.fit.expected
        if expected is None:
            return design.counts.copy()
        return design.counts.reindex(columns=expected.columns, fill_value=0)
    names, summaries = list(dataset.group_names or [dataset.response.name]), design.summaries
    if design.statistic.of_differences:
        names.append("difference")
        summaries = (*map(SummaryStatistics.from_sample, dataset.samples), *summaries)
    return pd.DataFrame(summaries, pd.Index(names, tupleize_cols=False))


def _format_degrees(degrees: float | tuple[float, float] | None) -> str:
    if degrees is None:
        return ""
    parts = degrees if isinstance(degrees, tuple) else (degrees,)
    return f", df = {' and '.join(map(format_number, parts))}"


def _list_facts(outcome: Outcome) -> dict[str, str]:
    fit, dataset = outcome.fit, outcome.design.dataset
    facts = {}
    if fit.inference:
        estimate, limits = wording.describe_interval(outcome)
        error = fit.inference.standard_error
        facts["Estimate"] = estimate + (
            f" (standard error {format_number(error, 3)})" if error else ""
        )
        facts[f"{wording.format_level(outcome.level)} interval"] = limits
    if fit.omnibus:
        observed = format_number(fit.omnibus.observed) + _format_degrees(
            fit.omnibus.degrees_of_freedom
        )
        facts["p-value"] = f"{wording.describe_p_value(outcome)} ({fit.omnibus.name} = {observed})"
    elif outcome.null is not None:
        null = format_number(outcome.null, 12)
        facts["p-value"] = (
            f"{wording.describe_p_value(outcome)} ({outcome.alternative}, null value {null})"
        )
    facts["Method"] = wording.describe_method(outcome) + _format_degrees(
        fit.inference.degrees_of_freedom if fit.inference else None
    )
    if test := outcome.textbook:
        degrees = _format_degrees(test.degrees_of_freedom)
        facts["Textbook statistic"] = (
            f"{test.name} = {format_number(test.value)}{degrees} ({test.formula})"
        )
    if model := fit.model:
        residual_sd = format_number(model.residual_variance**0.5)
        facts["Fit"] = f"R² = {model.r_squared:.3f}, residual SD = {residual_sd}"
    facts["Design"] = wording.describe_design(dataset)
    facts["Rows"] = dataset.describe_rows()
    return facts


def _tabulate_inferences(outcome: Outcome) -> Table:
    level = wording.format_level(outcome.level)
    rows = [["", "estimate", "standard error", f"{level} interval", "p-value"]]
    for (name, inference), row in zip(
        outcome.fit.rows.items(), outcome.table.itertuples(), strict=True
    ):
        format_value = wording.make_formatter(inference, row.low, row.high)
        sides = len(SIDES[outcome.alternative]) if inference is outcome.fit.inference else 2
        p_value = wording.format_p_value(row.p_value, 1 - outcome.level, sides * inference.min_tail)
        error = "" if math.isnan(row.standard_error) else format_value(row.standard_error)
        limits = f"{format_value(row.low)} to {format_value(row.high)}"
        rows.append([name, format_value(row.estimate), error, limits, p_value.removeprefix("= ")])
    if outcome.fit.model:
        return Table("Coefficients", rows)
    dataset = outcome.design.dataset
    correction = "Bonferroni" if dataset.has_two_outcomes or dataset.is_survey else "Games-Howell"
    if outcome.method == "anova":
        correction = "Tukey"
    if labels := dataset.response.labels:
        correction = f"proportion of {wording.quote_name(labels[-1])}, Bonferroni"
    return Table(f"Pairs of groups ({correction}; {level} for all pairs together)", rows)


def _list_tables(outcome: Outcome) -> list[Table]:
    tables = []
    groups, expected = tabulate_groups(outcome), outcome.fit.expected
    if groups is not None:
        shown = groups.iloc[:MAX_ROWS, :MAX_COLUMNS]
        rows = [["", *("SD" if name == "sd" else str(name) for name in shown.columns)]]
        for index, (name, *values) in enumerate(shown.itertuples()):
            cells = [format_number(value, 5) for value in values]
            if expected is not None:
                cells = [
                    f"{cell} ({count:,.2f})"
                    for cell, count in zip(cells, expected.iloc[index], strict=False)
                ]
            rows.append(["" if isinstance(name, DefaultName) else str(name), *cells])
        title = "Summary" if outcome.design.dataset.response.labels is None else "Counts"
        title += "" if expected is None else " (expected counts)"
        tables.append(
            Table(title + ("" if shown.size == groups.size else ", in part: see .groups"), rows)
        )
    if outcome.fit.rows:
        title, rows = _tabulate_inferences(outcome)
        title += ", in part: see .table" if len(rows) > MAX_ROWS + 1 else ""
        tables.append(Table(title, rows[: MAX_ROWS + 1]))
    return tables


def render_text(outcome: Outcome) -> str:
    lines = [wording.write_conclusion(outcome), ""]
    lines += [f"{name + ':':<20}{text}" for name, text in _list_facts(outcome).items()]
    for title, rows in _list_tables(outcome):
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines += ["", title]
        lines += [
            "  ".join([name.ljust(first), *map(str.rjust, cells, widths, strict=True)])
            for name, *cells in rows
        ]
    lines += ["", *wording.list_notes(outcome), "Conditions:"]
    return "\n".join(lines + [f"- {condition}" for condition in wording.list_conditions(outcome)])


def _escape_text(text: str) -> str:
    """Escape HTML, and isolate each TeX delimiter so that MathJax cannot pair it with another."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text, quote=False))


def _render_row(cells: list[str], tag: str = "td") -> str:
    name, *others = map(_escape_text, cells)
    return f"<tr><th>{name}</th>{''.join(f'<{tag}>{cell}</{tag}>' for cell in others)}</tr>"


def render_html(outcome: Outcome, png: bytes | None = None) -> str:
    conclusion = wording.write_conclusion(outcome)
    parts = [f"<p><strong>{_escape_text(conclusion)}</strong></p>"]
    if png:
        source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
        description = html.escape(f"The data, above its result. {conclusion}")
        parts.append(f'<img width="{PICTURE_WIDTH}" alt="{description}" src="{source}">')
    facts = "".join(_render_row([name, text]) for name, text in _list_facts(outcome).items())
    parts.append(f'<table class="sl-facts">{facts}</table>')
    for title, (header, *rows) in _list_tables(outcome):
        parts.append(
            f"<table><caption>{_escape_text(title)}</caption><thead>{_render_row(header, 'th')}"
            f"</thead><tbody>{''.join(map(_render_row, rows))}</tbody></table>"
        )
    parts += [f"<p>{_escape_text(note)}</p>" for note in wording.list_notes(outcome)]
    conditions = "".join(
        f"<li>{_escape_text(each)}</li>" for each in wording.list_conditions(outcome)
    )
    parts.append(f"<p><strong>Conditions</strong></p><ul>{conditions}</ul>")
    return f'<div class="sl-analysis mathjax_ignore">{"".join(parts)}{STYLE}</div>'
