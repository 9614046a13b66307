"""The form in JupyterLab: uploads, menus, and a restart."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from scipy import stats

from tests.browser.actions import press, save_notebook, wait_for_caption

NUMBER = r"(−?[\d,]*\.?\d+)"
SCORES = np.random.default_rng(3).normal([50, 55, 60], 8, (12, 3)).round(1)
TABLE = pd.DataFrame(SCORES, columns=["first", "second", "third"]).assign(age=np.arange(12) + 18)


def upload_file(cell, content, name="data.csv"):
    with cell.page.expect_file_chooser() as chooser:
        press(cell, "Upload a file")
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})


def paste_text(cell, text, button="Use pasted"):
    cell.get_by_label("Paste").fill(text)
    press(cell, button)


def select_option(cell, menu, option):
    cell.get_by_label(menu, exact=True).select_option(option)


def assert_interval(cell, code, expected):
    expect(cell.locator("pre")).to_contain_text(code)
    match = wait_for_caption(cell, f"95% confidence interval: {NUMBER} to {NUMBER}")
    for text, value in zip(match.groups(), expected, strict=True):
        decimals = len(text.partition(".")[2])
        assert float(text.replace("−", "-").replace(",", "")) == round(value, decimals)


def test_upload_paste_and_download(run):
    cell = run("explore.your_data()")
    values = [31.5, 22, 28.5, 24.25, 47, 23.5, 30, 26]
    text = "Wege\r\n\r\nTag;Länge\r\n" + "".join(f"x;{v}\r\n".replace(".", ",") for v in values)
    upload_file(cell, text.encode("cp1252"))
    expect(cell.locator(".sl-names")).to_contain_text("Länge")
    assert_interval(cell, "Länge", stats.ttest_1samp(values, 0).confidence_interval())

    upload_file(cell, b"1\n" * 6_000_000)
    expect(cell.get_by_role("alert").first).to_contain_text("12.0 MB, past the limit")
    with cell.page.expect_download() as download:
        press(cell, "Save figure")
    assert download.value.path().read_bytes().startswith(b"\x89PNG")

    upload_file(cell, b"big\n" + b"1\n2\n4\n" * 3 + (b" " * 99_000 + b"\n") * 100)  # 9.9 MB
    wait_for_caption(cell, "big")
    cell.get_by_label("Paste").evaluate(
        """textArea => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", "1\\n".repeat(5_500_000));
            const event = new ClipboardEvent("paste", { clipboardData, cancelable: true });
            textArea.dispatchEvent(event);
        }"""
    )
    expect(cell.get_by_role("alert").first).to_contain_text("11.0 MB, past the limit")

    paste_text(cell, "<b>x</b>\n1,234\n2,500\n3,100\n1,900")
    expect(cell.get_by_role("alert").first).to_contain_text("could mean")
    cell.get_by_label("Read it as").select_option(index=1)
    wait_for_caption(cell, "<b>x</b>")

    paste_text(cell, "3 of 62", "Use as counts")
    assert_interval(cell, "count='count'", stats.binomtest(3, 62).proportion_ci())


def test_the_table_and_the_choices_survive_a_restart(lab):
    call = "explore.your_data()"
    lab.open(lab.write("restart.ipynb", "from helpers import explore", call, call))
    lab.run_all()
    cell = lab.activate(1)
    upload_file(cell, TABLE.to_csv(index=False).encode(), "scores.csv")
    wait_for_caption(cell, "first")
    select_option(cell, "Question", "several groups")
    wait_for_caption(cell, "Group column")
    select_option(cell, "Group column", "(columns side by side)")
    cell.get_by_label("age", exact=True).uncheck()
    select_option(cell, "Method", "anova")
    expect(cell.locator("pre")).to_contain_text("method='anova'")
    expect(cell.locator(".sl-picture")).to_contain_text(
        f"{stats.f_oneway(*SCORES.T).statistic:.3f}"
    )
    expected = cell.locator(".sl-text").text_content()
    code = cell.locator("pre").text_content()
    save_notebook(lab)

    lab.open("restart.ipynb")  # with a new kernel
    lab.run_all()
    cell = lab.activate(1)
    expect(cell.locator(".sl-text")).to_have_text(expected)
    expect(cell.get_by_label("age", exact=True)).not_to_be_checked()
    other_cell = lab.activate(2)
    wait_for_caption(other_cell, "body_mass_g")
    assert "'uploads/scores.csv'" in code
    expect(lab.rerun(2, code)).to_contain_text(expected.split(". ")[0])
    assert lab.get_errors() == []
