import bz2
import os

import pytest
from download_cases import CONTENT, OTHER, PAGE, RIGHT
from loopback import dead_address

from ordrum.errors import UserError
from ordrum.io.downloads.download import fetch_source
from ordrum.io.downloads.sources import SOURCES, Source


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    def run(url, *fallbacks, name="a.bin", mirror=None):
        source = Source(name, url, True, RIGHT.digest, "CC0", "nobody", fallbacks)
        monkeypatch.setitem(SOURCES, name, source)
        return fetch_source(name, tmp_path / name, mirror).origin, (tmp_path / name).read_bytes()

    return run


def test_the_pinned_copy_comes_first(fetch, server, url):
    assert fetch(url, server.serve("/maker/a.bin", OTHER)) == (url, CONTENT)
    assert len(server.requests) == 1


def test_a_fallback_may_have_another_version_which_is_kept(fetch, server, tmp_path, caplog):
    maker = server.serve("/maker/a.bin", OTHER)
    with dead_address() as down:
        addresses = f"{server.url}/gone/a.bin", f"{down}/a.bin", maker
        assert fetch(*addresses) == (maker, OTHER)
        assert "404" in caplog.text and "not the version that ordrum was tested on" in caplog.text
        os.utime(tmp_path / "a.bin", (1, 1))
        assert fetch(*addresses) == (maker, OTHER) and len(server.requests) == 2

        (tmp_path / "a.bin").unlink()
        server.serve("/gone/a.bin", CONTENT)
        assert fetch(*addresses) == (addresses[0], CONTENT)


def test_a_fallback_that_is_not_compressed_is_stored_as_its_name_says(fetch, server):
    maker = server.serve("/maker/a.xml", OTHER)
    _, content = fetch(f"{server.url}/gone/a.xml.bz2", maker, name="a.xml.bz2")
    assert bz2.decompress(content) == OTHER


def test_when_all_fail_the_first_error_says_what_to_do(fetch, server, tmp_path):
    with dead_address() as down, pytest.raises(UserError, match=r"set `mirror`.*a\.bin"):
        fetch(f"{down}/a.bin", server.serve("/maker/a.bin", PAGE))
    assert not (tmp_path / "a.bin").exists()


def test_a_mirror_has_a_file_under_the_tables_name(fetch, server, folder):
    (folder / "a.bin").write_bytes(CONTENT)
    assert fetch(f"{server.url}/other-name.bin", mirror=str(folder))[1] == CONTENT
