"""The files and checks that the downloader's tests share."""

import hashlib
import json
import random

import pytest

from ordrum.io.downloads.sources import Checksum

CONTENT = random.Random(1).randbytes(300_000)
OTHER = random.Random(2).randbytes(300_000)
RIGHT = Checksum("sha256", hashlib.sha256(CONTENT).hexdigest())
PAGE = b"\n<!DOCTYPE html>\n<html><body>Please log in</body></html>"
GZIP = {"Content-Encoding": "gzip"}
PATH = "/up/a.bin"
with_and_without_checksum = pytest.mark.parametrize(
    "checksum", [RIGHT, None], ids=["checksum", "none"]
)


def files_beside(target):
    """What is left in the target's folder, apart from locks."""
    return sorted(path.name for path in target.parent.iterdir() if path.suffix != ".lock")


def write_old_partial(target, url, content, length, checksum):
    """Leave the first `length` bytes of a download as release 0.1.0 did."""
    version = {
        "format": 1,
        "url": url,
        "checksum": checksum,
        "validator": f'"{hashlib.sha1(content).hexdigest()}"',
        "size": len(content),
        "encoding": "identity",
    }
    target.parent.mkdir(exist_ok=True)
    target.with_name(f".{target.name}.part").write_bytes(content[:length])
    target.with_name(f".{target.name}.part.json").write_text(json.dumps(version))
