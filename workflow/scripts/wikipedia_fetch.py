from functools import partial
from pathlib import Path

from ordrum.corpus.demand import last_file_needed
from ordrum.corpus.settings import CorpusSettings
from ordrum.job import run
from ordrum.sources.http import Client
from ordrum.wikipedia.dump import Dump
from ordrum.wikipedia.fetch import DumpFetcher
from ordrum.wikipedia.server import WIKIMEDIA, DumpServer


def main(
    chosen: Path,
    settings: CorpusSettings,
    servers: dict[str, str],
    downloads: Path,
    mirror: str,
    threads: int,
    output: Path,
) -> None:
    dump = Dump.read(chosen)
    reader = partial(last_file_needed, settings, threads) if settings.max_tokens else None
    with Client() as client:
        server = DumpServer(servers.get(dump.wiki, WIKIMEDIA), dump.wiki, client)
        fetcher = DumpFetcher(dump, server, downloads, mirror or None)
        fetcher.fetch(output.parent, reader).write(output)


if __name__ == "__main__":
    run(main)
