"""Choosing and fetching the dump of a corpus."""

from functools import partial
from pathlib import Path

from ordrum.corpus.reading import last_file_needed
from ordrum.corpus.settings import CorpusSettings
from ordrum.corpus.wikipedia.dump import Dump, Fetched
from ordrum.corpus.wikipedia.fetch import DumpFetcher
from ordrum.corpus.wikipedia.server import WIKIMEDIA, DumpServer, choose_dump
from ordrum.io.downloads.http import Client


def find_dump(
    wiki: str, when: str, server: str | None, downloads: Path, mirror: str | None
) -> Dump:
    with Client() as client:
        return choose_dump(DumpServer(server or WIKIMEDIA, wiki, client), when, downloads, mirror)


def fetch_dump(
    dump: Dump,
    settings: CorpusSettings,
    server: str | None,
    downloads: Path,
    mirror: str | None,
    folder: Path,
    threads: int,
) -> Fetched:
    """Fetch as much as the corpus reads. The start of its last file goes in `folder`."""
    reader = partial(last_file_needed, settings, threads) if settings.max_tokens else None
    with Client() as client:
        source = DumpServer(server or WIKIMEDIA, dump.wiki, client)
        return DumpFetcher(dump, source, downloads, mirror).fetch(folder, reader)
