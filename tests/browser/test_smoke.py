"""One short pass through the features that depend on the version of JupyterLab."""

import re

from playwright.sync_api import expect

from tests.browser.actions import (
    choose_option,
    expect_redraw,
    press,
    save_notebook,
    start_presenting,
    step_slider,
    wait_for_caption,
)
from tests.browser.samples import IMPORTS

CUSTOM = "explore.custom(lambda ax, n: plt.bar([0, 1], [1, n]), n=(1, 99))"
PLOTTING_LOOP = """for index in range(15):
    figure, ax = plt.subplots()
    ax.set_title(f"$x^{{{index}}}$")
    figure.canvas.draw()
    assert not ax.patches
    plt.close(figure)
print("open figures:", len(plt.get_fignums()))"""


def test_explorers_questions_and_slides(lab):
    cells = [
        "predict('sample_question')",
        "print(9)",
        "try_this('counter', make_counter())",
        CUSTOM,
    ]
    imports = f"import matplotlib.pyplot as plt\n{IMPORTS}"
    lab.open(lab.write("smoke.ipynb", imports, *cells, "pass", slides=True))
    lab.run_all()
    output = lab.find_cell("print(9)").locator(".jp-OutputArea-child").last
    expect(output).to_have_css("filter", re.compile("blur"))
    choose_option(lab.find_cell("predict("), 1)
    expect(lab.find_cell("print(9)").locator(".jp-OutputArea-child").last).to_have_css(
        "filter", "none"
    )
    lab.find_cell("make_counter").get_by_role("button", name="Show me").first.click()
    wait_for_caption(lab.find_cell("make_counter"), "n = 20, x = 2.34")

    lab.rerun(5, PLOTTING_LOOP, wait=False)  # callbacks may now run beside a busy cell
    for text in ("make_counter", "custom"):
        cell = lab.find_cell(text)
        for _ in range(10):
            step_slider(cell)
    expect(lab.find_cell("subplots")).to_contain_text("open figures: 0")
    wait_for_caption(lab.find_cell("custom"), "n = 11")
    wait_for_caption(lab.find_cell("make_counter"), "n = 30")
    assert (lab.get_errors(), len(lab.get_cells()[5]["outputs"])) == ([], 1)
    save_notebook(lab)
    assert "n = 30" in (lab.directory / "smoke.ipynb").read_text(encoding="utf-8")

    lab.find_cell("make_counter")
    slide = start_presenting(lab)
    with expect_redraw(slide):
        press(slide, "Reset")
