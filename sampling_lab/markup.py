"""Render TeX and inline Markdown as HTML that needs no script. Markup in the input stays text."""

import html
from re import Match
from xml.etree import ElementTree

import mistune
from latex2mathml.converter import convert_to_element

# Pandoc's rule, under which "$5 and $10" is not a formula.
_INLINE_MATH = r"\$(?P<tex>[^\s$](?:[^$]*[^\s$])?)\$(?!\d)"


def render_mathml(tex: str, display: str = "inline") -> str:
    """Return `tex` as MathML, or as code if it is invalid."""
    try:
        root = convert_to_element(tex, display=display)
    except Exception:  # the converter's errors share no base class
        return f"<code>{html.escape(tex)}</code>"
    for element in root.iter():  # the converter stores symbols as character references
        element.text = element.text and html.unescape(element.text)
        element.attrib.pop("href", None)
    return ElementTree.tostring(root, encoding="unicode")


def _parse_math(_: mistune.InlineParser, match: Match[str], state: mistune.InlineState) -> int:
    state.append_token({"type": "math", "raw": match["tex"]})
    return match.end()


_PARSER = mistune.InlineParser()
_PARSER.rules = ["escape", "codespan", "emphasis"]
_PARSER.register("math", _INLINE_MATH, _parse_math)
_RENDERER = mistune.HTMLRenderer(escape=True)
_RENDERER.register("math", lambda _, tex: render_mathml(tex))


def render_inline_markdown(text: str) -> str:
    """Return `text` with its emphasis, code and formulas as HTML. Links and images stay text."""
    return _RENDERER(_PARSER(text, {}), mistune.BlockState())
