"""Lists that must not drift apart."""

import ast
import re
import shlex
import subprocess
import sys
import tomllib

import pytest
import yaml

import helpers
from benchmarks import sliders
from tests.course import ROOT


def test_conda_and_pip_install_the_same_things():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    listed = {name.replace("matplotlib-base", "matplotlib") for name in conda + pip["pip"]}
    assert listed == {*project["dependencies"], "python=3.14", "pip", "-e ."}
    assert not (ROOT / "binder").exists()  # it would hide the root files from Binder


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))])
def test_documented_commands_work_after_the_readmes_set_up(page):
    text = page.read_text("utf-8")
    blocks = re.findall(r"```sh\n(.*?)```", text, re.S)
    assert not [block for block in blocks if "&&" in block]  # Windows PowerShell 5 lacks it
    # That set-up puts nothing on the PATH, so a bare command must follow another kind of install.
    before_install = re.split(r'conda activate|pip install "git', text)[0]
    assert not re.findall(r"^sampling-lab.*|`sampling-lab [^`]+`", before_install, re.M)


def test_the_reference_covers_every_public_name():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    names = [*helpers.__all__, *helpers.explore.__all__, *helpers.plots.__all__]
    assert [name for name in names if not re.search(rf"`(\w+\.)?{name}\b", reference)] == []


def test_the_slider_benchmark_has_arguments_for_every_explorer():
    calls = {name: sliders.format_call(name) for name in sliders.EXPLORERS}
    assert calls["sliding"] == "explore.sliding(marks, mean(sample))"


def test_the_statistics_load_no_plotting_or_widget_library():
    script = "import sys; from helpers import bootstrap; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=ROOT).split()
    assert "helpers.resampling" in loaded
    assert not {"matplotlib", "ipywidgets", "IPython", "scipy", "seaborn", "tqdm"} & set(loaded)


@pytest.mark.parametrize("name", helpers.__all__)
def test_every_public_name_can_be_imported(name):
    assert name in dir(helpers)
    assert getattr(helpers, name) is not None


@pytest.mark.parametrize("package", ["helpers", "sampling_lab"])
def test_no_private_name_is_imported_from_another_package(package):
    private_imports = [
        f"{path.relative_to(ROOT)}: {node.module}.{alias.name}"
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and not (node.module or package).startswith(package)
        for alias in node.names
        if re.search(r"\b_[^_]", f"{node.module}.{alias.name}")
    ]
    assert private_imports == []


@pytest.mark.parametrize(
    "page",
    [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))],
    ids=lambda path: path.name,
)
def test_links_in_the_manual_resolve(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor and path.suffix == ".md":
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_ci_runs_the_readmes_test_command_and_then_every_other_test():
    [command] = re.findall(r"^.* pytest$", (ROOT / "README.md").read_text("utf-8"), re.M)
    script = (ROOT / ".ci" / "run").read_text().splitlines()
    runs = [shlex.split(line) for line in script if line.startswith(command)]
    assert runs == [shlex.split(command), [*shlex.split(command), "-m", "browser or slow"]]
    options = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["pytest"]["ini_options"]
    assert shlex.split(options["addopts"])[-2:] == ["-m", "not browser and not slow"]
