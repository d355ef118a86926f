from functools import partial

import pytest
from dump_site import DumpSite
from loopback import Loopback

from ordrum.corpus.corpus import Corpus
from ordrum.corpus.formats import mediawiki
from ordrum.corpus.formats import mediawiki as mediawiki_streams
from ordrum.corpus.reading import last_file_needed, read_files
from ordrum.corpus.settings import CorpusSettings
from ordrum.corpus.wikipedia.fetch import DumpFetcher
from ordrum.corpus.wikipedia.server import DumpServer, choose_dump
from ordrum.io.downloads import download
from ordrum.io.downloads.http import Client


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(download, "MIN_STEP", 10_000)
    monkeypatch.setattr("ordrum.corpus.batches.HEAD_BYTES", 4096)
    monkeypatch.setattr(mediawiki_streams, "SEARCH_BYTES", 1000)
    for name in ("JOB_XML_BYTES", "JOB_COMPRESSED_BYTES", "CHUNK_BYTES"):
        monkeypatch.setattr(mediawiki, name, 3000)
    monkeypatch.setattr(mediawiki_streams, "CHUNK_BYTES", 3000)


@pytest.fixture
def server():
    with Loopback() as running:
        yield running


@pytest.fixture(params=["legacy", "export"])
def site(request, server):
    return DumpSite(server, request.param)


@pytest.fixture
def waits():
    return []


@pytest.fixture
def downloads(tmp_path):
    return tmp_path / "hämtat här"


@pytest.fixture
def get(server, waits, downloads, tmp_path):
    """The three rules in a row. Returns the corpus's tokens; its files are in `tmp_path / name`."""

    def run(when="latest", *, name="a", mirror=None, url=None, into=downloads, threads=1, **keys):
        settings = CorpusSettings(language="sv", wikipedia=when, min_count=1, **keys)
        reader = partial(last_file_needed, settings, threads) if settings.max_tokens else None
        mirror, work = mirror and str(mirror), tmp_path / f"{name}-work"
        with Client(sleep=waits.append) as client:
            dumps = DumpServer(url or server.url, settings.wiki, client)
            dump = choose_dump(dumps, settings.wikipedia, into, mirror)
            fetched = DumpFetcher(dump, dumps, into, mirror).fetch(work, reader)
        read_files(fetched.paths(into, work), settings, tmp_path / name, 1, dump)
        corpus = Corpus.load(tmp_path / name)
        return [corpus.words[index] for index in corpus.ids]

    return run
