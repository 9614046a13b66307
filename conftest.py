import os
import tempfile

import pytest
from hypothesis import settings

# A progress bar would make a lesson's output depend on the speed of the machine.
os.environ["TQDM_DISABLE"] = "1"
# Lessons start clean, whatever has been answered in this checkout.
_EMPTY_STORE = tempfile.TemporaryDirectory()
os.environ["SAMPLING_LAB_WORK"] = _EMPTY_STORE.name
# Two test workers would each start a BLAS thread for every core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def work(monkeypatch, tmp_path_factory):
    """Each test has an empty store of its own."""
    directory = tmp_path_factory.mktemp("work")
    monkeypatch.setenv("SAMPLING_LAB_WORK", str(directory))
    return directory


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "browser":
            item.add_marker(pytest.mark.browser)


def pytest_collectstart(collector):
    # Every HTML output has a plain-text twin, and nbval compares that.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
