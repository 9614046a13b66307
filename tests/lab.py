"""Drive a real JupyterLab in Chromium. Used by the browser tests and the benchmarks."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import nbformat
import psutil
from playwright.sync_api import Browser, Locator, Page, sync_playwright

type JsonObject = dict[str, Any]

NOTEBOOK = "jupyterapp.shell.currentWidget"
KERNEL = f"{NOTEBOOK}.sessionContext.session.kernel"
TIMEOUT_SECONDS = 90
LAB_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}
REPLACE_NOTEBOOK = """async (path) => {
    for (const widget of [...jupyterapp.shell.widgets("main")]) widget.dispose();
    await jupyterapp.serviceManager.sessions.shutdownAll();
    const panel = await jupyterapp.commands.execute("docmanager:open", {path});
    await panel.sessionContext.ready;
}"""
EVALUATE_IN_KERNEL = f"""async (expression) => {{
    const request = {{code: "", silent: true, user_expressions: {{expression}}}};
    return (await {KERNEL}.requestExecute(request).done).content.user_expressions.expression;
}}"""


def find_chromium() -> str | None:
    """The browser named in $CHROMIUM, or the first one on the PATH."""
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def wait_until[T](get_result: Callable[[], T], timeout: float = TIMEOUT_SECONDS) -> T:
    """Poll `get_result` until it returns a true value, and return that value."""
    deadline = time.monotonic() + timeout
    while not (result := get_result()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{get_result!r} still returned {result!r} after {timeout} s.")
        time.sleep(0.05)
    return result


class Server:
    """JupyterLab in the directory `directory`, with isolated settings."""

    def __init__(self, directory: Path) -> None:
        self.directory, self._token = directory, secrets.token_hex(16)

    def start(self) -> None:
        home = self.directory / ".jupyter"
        for plugin, settings in LAB_SETTINGS.items():
            path = home / "lab" / "user-settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(settings))
        for stale in home.glob("jpserver-*"):
            stale.unlink()
        options = ["--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1"]
        with socket.create_server(
            ("127.0.0.1", 0)
        ) as probe:  # parallel servers need distinct ports
            options.append(f"--port={probe.getsockname()[1]}")
        with (home / "server.log").open("a") as log:
            self.server = subprocess.Popen(
                [sys.executable, "-m", "jupyterlab", *options],
                cwd=self.directory,
                env=make_isolated_environment(home) | {"JUPYTER_TOKEN": self._token},
                stdout=log,
                stderr=log,
            )
        self.port = wait_for_server_info(home)["port"]

    def get_url(self, name: str) -> str:
        """The URL of the notebook `name` in a new workspace."""
        workspace = f"lab/workspaces/{secrets.token_hex(4)}"
        return f"http://127.0.0.1:{self.port}/{workspace}/tree/{name}?token={self._token}"

    def write(self, name: str, *sources: str, slides: bool = False) -> str:
        """Write a notebook of code cells. With `slides`, each cell is a slide."""
        metadata = {"slideshow": {"slide_type": "slide"}} if slides else {}
        cells = [nbformat.v4.new_code_cell(source, metadata=metadata) for source in sources]
        kernel = {"name": "python3", "display_name": "Python 3"}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, self.directory / name)
        return name

    def find_kernel_process(self) -> psutil.Process:
        """The most recently started kernel."""
        processes = psutil.Process(self.server.pid).children(recursive=True)
        kernels = [process for process in processes if "ipykernel_launcher" in process.cmdline()]
        return max(kernels, key=psutil.Process.create_time)


class Lab(Server):
    """A server, and a browser page connected to it."""

    def __init__(self, page: Page, directory: Path) -> None:
        super().__init__(directory)
        self.page = page
        page.set_default_timeout(60_000)
        page.on("dialog", lambda dialog: dialog.accept())

    def restart_server(self) -> None:
        """Close the page, stop the server, and start it again."""
        self.page.goto("about:blank")
        stop_server(self.server)
        self.start()

    def open(self, name: str, new_page: bool = False) -> None:
        """Open only the notebook `name`, with a new kernel. Reusing the page is faster."""
        is_loaded = self.page.url.startswith("http")
        if is_loaded and not new_page:
            self.page.evaluate("document.querySelector('.sl-deck')?.close()")
            self.page.evaluate(REPLACE_NOTEBOOK, name)
        else:
            if is_loaded:
                self.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
            self.page.goto(self.get_url(name))
        self.wait_until_idle()
        self.page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")

    def execute_command(self, name: str, **arguments: object) -> None:
        script = "([name, args]) => jupyterapp.commands.execute(name, args).then(() => {})"
        self.page.evaluate(script, [name, arguments])

    def wait_until_idle(self) -> None:
        self.page.wait_for_function(f"window.{KERNEL.replace('.', '?.')}?.status === 'idle'")

    def evaluate(self, expression: str) -> Any:
        """The JSON-serialisable value of a Python `expression` in the kernel."""
        encoded = f"__import__('json').dumps({expression}).encode().hex()"
        reply = self.page.evaluate(EVALUATE_IN_KERNEL, encoded)
        if reply["status"] != "ok":
            raise RuntimeError(f"{expression} raised {reply['ename']}: {reply['evalue']}")
        return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))

    def run_all(self) -> None:
        self.execute_command("notebook:run-all-cells")
        self.wait_until_idle()

    def get_cells(self) -> list[JsonObject]:
        cells: list[JsonObject] = self.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")
        return cells

    def get_errors(self) -> list[JsonObject]:
        """The notebook's tracebacks and warnings."""
        outputs = [output for cell in self.get_cells() for output in cell.get("outputs", [])]
        return [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"]

    def find_cell(self, containing: str) -> Locator:
        """Scroll to the first code cell whose source contains this text, and select it."""
        script = f"""(text) => {NOTEBOOK}.content.widgets.findIndex(
            ({{model}}) => model.type === "code" && model.sharedModel.source.includes(text))"""
        if (index := self.page.evaluate(script, containing)) < 0:
            raise ValueError(f"No code cell contains {containing!r}.")
        return self.activate(index)

    def activate(self, index: int) -> Locator:
        """Scroll to the cell at `index`, and select it."""
        self.page.evaluate(
            f"""async (index) => {{
                const notebook = {NOTEBOOK}.content;
                notebook.activeCellIndex = index;
                await notebook.scrollToItem(index, "start");
                notebook.widgets[index].node.dataset.index = index;
            }}""",
            index,
        )
        return self.page.locator(f".jp-Cell[data-index='{index}']")

    def rerun(self, index: int, source: str, wait: bool = True) -> Locator:
        """Replace the source of the cell at `index`, and run it."""
        cell = self.activate(index)
        self.page.evaluate(
            f"""([source, wait]) => {{
                {NOTEBOOK}.content.activeCell.model.sharedModel.setSource(source);
                const run = jupyterapp.commands.execute("notebook:run-cell");
                return wait && run.then(() => {{}});
            }}""",
            [source, wait],
        )
        if wait and "explore." in source:
            cell.locator(".sl-front svg").wait_for()
        return cell


@contextmanager
def start_lab(directory: Path, browser: Browser | None = None, **options: Any) -> Iterator[Lab]:
    """A started `Lab`, in a new Chromium unless `browser` is given. `options` are the page's."""
    with ExitStack() as stack:
        if browser is None:
            playwright = stack.enter_context(sync_playwright())
            browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": 1280, "height": 900}, **options)
        stack.callback(page.close)
        lab = Lab(page, directory)
        stack.callback(lambda: stop_server(lab.server))
        lab.start()
        yield lab


def make_isolated_environment(home: Path) -> dict[str, str]:
    """Environment variables that isolate Jupyter from the user's own settings."""
    names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    inherited = {key: value for key, value in os.environ.items() if key != "SAMPLING_LAB_WORK"}
    return inherited | dict.fromkeys(names, str(home))


def wait_for_server_info(runtime_directory: Path) -> JsonObject:
    """The connection details of the server that uses `runtime_directory`, once it is listening."""

    def read_info() -> JsonObject:
        for path in runtime_directory.glob("jpserver-*.json"):
            with suppress(ValueError, OSError):  # the file is incomplete, or the port is not open
                info: JsonObject = json.loads(path.read_text())
                socket.create_connection((info["hostname"], info["port"])).close()
                return info
        return {}

    return wait_until(read_info)


def stop_server(server: subprocess.Popen[bytes]) -> None:
    """Kill `server` and its kernels."""
    if server.poll() is None:
        for process in [*psutil.Process(server.pid).children(recursive=True), server]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    server.wait()
