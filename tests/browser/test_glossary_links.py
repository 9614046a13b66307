"""A link from a lesson opens the glossary at its entry."""

import re

from playwright.sync_api import expect


def test_link_opens_lesson_00_at_the_entry(lab):
    lab.open("05_reverse_shifted_intervals.ipynb")
    index = [cell["id"] for cell in lab.get_cells()].index("l05-margin-text")
    lab.activate(index).get_by_role("link", name="margin of error").click()
    heading = lab.page.get_by_role("heading", name=re.compile("^Margin of error"), level=3)
    expect(heading).to_be_in_viewport(timeout=60_000)
