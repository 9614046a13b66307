"""The published repository, from which a reader installs the course or opens it on Binder."""

import re
from typing import NamedTuple
from urllib.parse import quote

_GITHUB_PREFIX = "https://github.com/"
_GITHUB_NAME = re.compile(r"([\w-]+/[\w.-]+?)(?:\.git)?/?")
_HTTPS_URL = re.compile(r"https://[\w.-]+(?::\d+)?/[\w.~/-]+")
_BINDER_URL = "https://mybinder.org/v2/{}/HEAD?urlpath=lab/tree/notebooks/"


class Repository(NamedTuple):
    clone_url: str = ""
    binder_url: str = ""  # a lesson's file name is appended


def parse_repository(repository: str) -> Repository:
    if match := _GITHUB_NAME.fullmatch(repository.removeprefix(_GITHUB_PREFIX)):
        return Repository(_GITHUB_PREFIX + match[1], _BINDER_URL.format(f"gh/{match[1]}"))
    if _HTTPS_URL.fullmatch(repository) and not repository.startswith(_GITHUB_PREFIX):
        return Repository(repository, _BINDER_URL.format(f"git/{quote(repository, safe='')}"))
    raise ValueError(
        "repository must be OWNER/NAME on GitHub, or the https:// URL for cloning a public Git "
        f"repository, not {repository!r}"
    )
