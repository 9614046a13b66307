import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from selenium import webdriver

from sampling_lab.cli import copy_lessons
from tests.browser.samples import FILES, IMPORTS
from tests.lab import find_chromium, start_lab


def require_program(program, name):
    if program is None:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(f"no {name} was found")
    return program


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def chromium(playwright):
    return playwright.chromium.launch(executable_path=require_program(find_chromium(), "Chromium"))


@pytest.fixture
def firefox():
    """Playwright cannot drive an ordinary Firefox, so this is Selenium."""
    options = webdriver.FirefoxOptions()
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    options.binary_location = require_program(program, "Firefox")
    options.add_argument("--headless")
    service = webdriver.FirefoxService(require_program(shutil.which("geckodriver"), "geckodriver"))
    with webdriver.Firefox(options, service) as browser:
        browser.set_window_size(1280, 1400)
        yield browser


@pytest.fixture(scope="session")
def _server(chromium, tmp_path_factory):
    directory = tmp_path_factory.mktemp("lessons")
    copy_lessons(directory)
    for name, text in FILES.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(text, encoding="utf-8")
    with start_lab(directory, chromium, has_touch=True) as lab:
        yield lab


@pytest.fixture(scope="module")
def _kernel(_server):
    """An open notebook whose cells after the first can be rerun."""
    _server.open(_server.write("scratch.ipynb", IMPORTS, "pass", "pass"))
    _server.run_all()


@pytest.fixture
def lab(_server):
    _server.page.set_viewport_size({"width": 1280, "height": 900})
    shutil.rmtree(_server.directory / ".sampling-lab", ignore_errors=True)
    return _server


@pytest.fixture
def run(lab, _kernel):
    """Runs source in the second cell of the shared notebook, and returns that cell."""

    def run_source(source):
        cell = lab.rerun(1, source)
        expect(cell.locator(".sl-explorer, .sl-card")).to_have_attribute("tabindex", "-1")
        return lab.activate(1)

    return run_source
