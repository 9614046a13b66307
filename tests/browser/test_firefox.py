"""Answer, draw, save and reopen after a server restart, in Firefox."""

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.samples import IMPORTS
from tests.lab import Server, stop_server, wait_until

CELLS = [IMPORTS, "predict('thirty')", "make_bars()"]
DRAWING = "Raised: [1, 2]"
GET_PROPERTY = "return document.querySelector(arguments[0])?.[arguments[1]]"


def test_work_survives_a_server_restart(firefox, tmp_path):
    def find_element(selector):
        return WebDriverWait(firefox, 90, 0.1).until(
            lambda _: firefox.find_element("css selector", selector)
        )

    def get_property(selector, name):
        """Finds and reads in one script, because JupyterLab replaces an output when it changes."""
        return wait_until(lambda: firefox.execute_script(GET_PROPERTY, selector, name))

    def wait_for_text(text):
        wait_until(lambda: text in get_property("body", "innerText"))

    def press_keys(modifier, key):
        ActionChains(firefox).key_down(modifier).send_keys(key).key_up(modifier).perform()

    server = Server(tmp_path)
    server.start()
    try:
        firefox.get(server.get_url(server.write("work.ipynb", *CELLS)))
        wait_for_text("| Idle")
        find_element(".jp-Cell .cm-content").click()
        for _ in CELLS:
            press_keys(Keys.SHIFT, Keys.ENTER)
        picture = find_element(".sl-explorer[tabindex] .sl-picture")
        find_element(".sl-card[tabindex] button").click()
        wait_for_text("You chose:")
        width, height = picture.size["width"], picture.size["height"]
        stroke = ActionChains(firefox).move_to_element_with_offset(picture, 0, 0.2 * height)
        stroke.click_and_hold().move_by_offset(-0.2 * width, 0).release().send_keys("mdd").perform()
        wait_until(lambda: DRAWING in get_property(".sl-still:has(img)", "textContent"))
        press_keys(Keys.CONTROL, "s")
        wait_until(lambda: DRAWING in (tmp_path / "work.ipynb").read_text(encoding="utf-8"))

        firefox.get("about:blank")
        stop_server(server.server)
        server.start()
        firefox.get(server.get_url("work.ipynb"))
        for text in ["| Idle", "You chose:", DRAWING, "run the cells"]:
            wait_for_text(text)
        assert "widget" not in get_property(".jp-Notebook", "innerText")
        assert get_property(".sl-still img", "naturalWidth") > 0
    finally:
        stop_server(server.server)
