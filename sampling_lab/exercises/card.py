"""A card: a bordered widget with lines of text."""

import html
from typing import Any

import ipywidgets as widgets

from sampling_lab.widgets.persistent import PersistentWidget

Line = tuple[str, str]  # a bold label, and the text after it


def render_paragraphs(*lines: Line) -> str:
    """Return `lines` as escaped HTML paragraphs."""
    items = [f"<strong>{html.escape(label)}</strong> {html.escape(text)}" for label, text in lines]
    return "".join(f"<p>{line}</p>".replace("\n", "<br>") for line in items)


def render_status(content: str) -> str:
    """Wrap the HTML `content` in a live region, which screen readers announce."""
    return f'<div role="status">{content}</div>' if content else ""


class Card(PersistentWidget):
    """A bordered group of widgets. The saved notebook shows `lines` instead of them."""

    def __init__(self, parts: list[widgets.Widget]) -> None:
        super().__init__(parts, "sl-card")
        self.lines: list[Line] = []

    def render_snapshot(self, first: bool) -> dict[str, Any]:
        plain = "\n".join(f"{label} {text}".strip() for label, text in self.lines)
        return {"text/plain": plain, "text/html": render_paragraphs(*self.lines)}
