import logging

import pytest
from download_cases import CONTENT, PATH, RIGHT
from loopback import Loopback, Reply

from ordrum.io.downloads.download import download
from ordrum.io.downloads.http import Client, HttpError


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture(autouse=True)
def every_message(caplog):
    caplog.set_level(logging.DEBUG, "ordrum")


@pytest.fixture
def server():
    with Loopback() as running:
        yield running


@pytest.fixture
def waits():
    return []


@pytest.fixture
def client(waits):
    """A client that notes its pauses in `waits` instead of taking them."""
    with Client(sleep=waits.append) as session:
        yield session


@pytest.fixture
def url(server):
    return server.serve(PATH, CONTENT)


@pytest.fixture
def target(tmp_path):
    return tmp_path / "hämtat här" / "a.bin"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mirror").mkdir()
    return tmp_path / "mirror"


@pytest.fixture
def get(url, target, client):
    def fetch(checksum=RIGHT, mirror=None):
        download(url, target, checksum=checksum, mirror=mirror and str(mirror), client=client)
        return target.read_bytes()

    return fetch


@pytest.fixture
def interrupt(server, get):
    """End a run with the first 100,000 bytes fetched."""

    def run(checksum, headers=None):
        server.script(PATH, Reply(cut_after=100_000, headers=headers or {}), Reply(status=403))
        with pytest.raises(HttpError):
            get(checksum)

    return run
