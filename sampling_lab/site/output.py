"""Write a site's files without replacing any file of the user's."""

import base64
import gzip
import json
from pathlib import Path
from urllib.parse import quote

from sampling_lab.files import check_signature, compute_checksum, write_file_atomically

SIGNATURE = b"\n<!-- Written by sampling-lab: "
CHECKSUM_LENGTH = 16


def write_asset(site: Path, directory: str, content: bytes, suffix: str) -> str:
    """Write `content` to a file that is named after its checksum, and return the relative URL."""
    name = f"{directory}/{compute_checksum(content)[:CHECKSUM_LENGTH]}{suffix}"
    (site / name).parent.mkdir(parents=True, exist_ok=True)
    write_file_atomically(site / name, content)
    return quote(name)


def write_data(site: Path, data: object) -> str:
    """Write `data` as gzipped JSON inside a script, because a file:// page cannot use `fetch`."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    payload = base64.b64encode(gzip.compress(text.encode(), 6, mtime=0))
    return write_asset(site, "data", b'document.currentScript.payload = "%s";\n' % payload, ".js")


def write_page(path: Path, page: str) -> None:
    """Write a signed page. Raises FileExistsError if `path` is unsigned or has been edited."""
    check_signature(path, SIGNATURE)
    content = page.encode()
    trailer = f"{compute_checksum(content)[:CHECKSUM_LENGTH]} -->\n"
    write_file_atomically(path, content + SIGNATURE + trailer.encode())
