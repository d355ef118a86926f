"""What release 0.1.0 stored is used as it is."""

import json
import os

from download_cases import CONTENT, RIGHT, with_and_without_checksum, write_old_partial

from ordrum.io.downloads.download import record_path


@with_and_without_checksum
def test_a_finished_download_is_not_fetched_again(server, get, url, target, checksum):
    target.parent.mkdir()
    target.write_bytes(CONTENT)
    record = {
        "format": 1,
        "origin": url,
        "digests": {"sha256": RIGHT.digest},
        "size": len(CONTENT),
        "modified_ns": target.stat().st_mtime_ns,
    }
    record_path(target).write_text(json.dumps(record))
    assert get(checksum) == CONTENT
    assert record_path(target).read_text() == json.dumps(record)
    os.utime(target, (1, 1))
    assert get(checksum) == CONTENT
    assert json.loads(record_path(target).read_text())["origin"] == f"{server.url}/.../a.bin"
    assert not server.requests


@with_and_without_checksum
def test_an_unfinished_download_is_resumed(server, get, url, target, checksum):
    write_old_partial(target, url, CONTENT, 100_000, checksum and f"sha256 {checksum.digest}")
    assert get(checksum) == CONTENT
    assert server.sent == 200_000 and "If-Range" in server.requests[0].headers
