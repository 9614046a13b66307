"""Start JupyterLab in a directory of lessons."""

import os
from pathlib import Path

FIRST_LESSON = "00_start_here.ipynb"
# Default settings that turn off the news prompt. A user's own settings take precedence.
CONFIG_DIRECTORY = Path(__file__).with_name("jupyter_config")


def start_jupyterlab(directory: Path, options: list[str]) -> None:
    """Run JupyterLab until it is stopped. Each of `options` overrides the matching default."""
    from jupyterlab.labapp import LabApp

    defaults = [
        f"--ServerApp.root_dir={directory}",
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        defaults.append("--allow-root")
    given_names = {option.split("=")[0] for option in options}
    defaults = [option for option in defaults if option.split("=")[0] not in given_names]
    config_paths = [os.environ.get("JUPYTER_CONFIG_PATH"), str(CONFIG_DIRECTORY)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, config_paths))
    LabApp.launch_instance(defaults + options)  # type: ignore[no-untyped-call]


def split_arguments(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Split `arguments` into positional ones and JupyterLab's options with their values."""
    if not any(argument.startswith("-") for argument in arguments):
        return arguments, []  # avoids the slow import
    from jupyter_server.serverapp import flags as server_flags
    from jupyterlab.labapp import LabApp

    flags = {*LabApp.flags, *server_flags}
    positional: list[str] = []
    options: list[str] = []
    expects_value = False
    for argument in arguments:
        is_option = argument.startswith("-")
        (options if is_option or expects_value else positional).append(argument)
        expects_value = is_option and "=" not in argument and argument.lstrip("-") not in flags
    return positional, options
