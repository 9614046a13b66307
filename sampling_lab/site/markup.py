"""Render Markdown, formulas and templates as HTML that needs no network."""

from typing import override

import jinja2
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from sampling_lab.markup import render_mathml

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("sampling_lab.site"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)


class MathMLRenderer(IPythonRenderer):
    """Converts TeX to MathML, which a browser typesets without a script."""

    @override
    def inline_math(self, body: str) -> str:
        return render_mathml(body, "inline")

    @override
    def block_math(self, body: str) -> str:
        return render_mathml(body, "block")

    @override
    def latex_environment(self, name: str, body: str) -> str:
        return render_mathml(f"\\begin{{{name}}}{body}\\end{{{name}}}", "block")


def render_markdown(
    source: str, attachments: dict[str, dict[str, str]] | None = None, allows_html: bool = False
) -> str:
    renderer = MathMLRenderer(
        escape=not allows_html, attachments=attachments, exclude_anchor_links=True
    )
    return MarkdownWithMath(renderer=renderer).render(source)


def render_template(name: str, /, **context: object) -> str:
    return TEMPLATES.get_template(f"{name}.html.j2").render(context)
