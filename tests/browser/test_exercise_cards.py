"""Keyboard focus and double-clicks on the question and progress cards."""

from playwright.sync_api import expect


def test_clearing_keeps_the_focus_and_needs_a_separate_confirmation(lab):
    sources = ["from helpers import predict, progress", 'predict("thirty")', "progress()"]
    lab.open(lab.write("02_cards.ipynb", *sources))
    lab.run_all()
    question = lab.find_cell('predict("thirty")')
    option = question.locator(".sl-options button").first
    option.click()
    question.get_by_role("button", name="Clear my answer").press("Enter")
    expect(option).not_to_contain_text("You chose")
    expect(option).to_be_focused()
    lab.page.keyboard.press("Enter")
    expect(option).to_contain_text("You chose")

    overview = lab.rerun(2, "progress()")
    table = overview.locator(".sl-card")
    table.get_by_label("Lesson").select_option("02")
    table.get_by_role("button", name="Clear its answers and drawings").dblclick(delay=150)
    confirm = table.get_by_role("button", name="Yes, clear lesson 02")
    expect(confirm).to_be_visible()
    expect(table).to_contain_text("Sampling distributions: 1 of")
    confirm.dblclick(delay=150)
    expect(table).to_contain_text("Sampling distributions: 0 of")
    table.get_by_role("button", name="Undo").click()
    expect(table).to_contain_text("Sampling distributions: 1 of")
