"""Fetching a dump: all of it, or only as far as a reader gets."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle
from pathlib import Path

from filelock import FileLock, Timeout

from ordrum.corpus.wikipedia.dump import Dump, DumpFile, Fetched
from ordrum.corpus.wikipedia.server import DumpServer
from ordrum.errors import UserError
from ordrum.io.downloads.download import Download, PrefixDownload
from ordrum.io.downloads.http import NotFoundError
from ordrum.io.downloads.sources import Checksum

logger = logging.getLogger(__name__)

MAX_CONNECTIONS = 3
"""The most connections at once. Wikimedia answers more with status 429."""

DumpReader = Callable[[Iterator[tuple[Path, Callable[[int], None]]]], Path | None]
"""A function that reads a dump's files in turn, and returns the last that it needs, or None.

Each file comes with a function that fetches it up to a length.
"""


class DumpFetcher:
    """Downloads a dump's files into the shared folder `downloads`."""

    def __init__(self, dump: Dump, server: DumpServer, downloads: Path, mirror: str | None) -> None:
        self._dump, self._server, self._downloads, self._mirror = dump, server, downloads, mirror

    def fetch(self, folder: Path, reader: DumpReader | None = None) -> Fetched:
        """Fetch what `reader` needs, or all. The corpus's own `folder` gets the last prefix."""
        folder.mkdir(parents=True, exist_ok=True)
        _remove_copies(folder)
        try:
            with _connection_slot(self._downloads):
                if reader and not all(map(self._is_whole, self._dump.files)):
                    fetched = self._fetch_prefix(reader, folder)
                else:
                    fetched = self._fetch_whole(self._dump.files)
        except BaseException as error:
            _remove_copies(folder)
            if isinstance(error, NotFoundError):
                raise UserError(f"{error} {self._server.dates_hint()}") from None
            raise
        _remove_copies(folder, keep=fetched.beginning)
        summary = f"{len(fetched.whole)} of {len(self._dump.files)} files whole and checked"
        if fetched.beginning:
            size = (folder / fetched.beginning).stat().st_size
            summary += f", and the first {size / 1e6:,.1f} MB of {fetched.beginning}"
        logger.debug("%s of %s: %s.", self._dump.wiki, self._dump.date, summary)
        return fetched

    def _fetch_whole(self, files: list[DumpFile]) -> Fetched:
        for file in files:
            self._download(file).complete()
        return Fetched(dump=self._dump, whole=[file.name for file in files])

    def _fetch_prefix(self, reader: DumpReader, folder: Path) -> Fetched:
        files = self._dump.files
        prefixes: list[PrefixDownload] = []

        def growing_files() -> Iterator[tuple[Path, Callable[[int], None]]]:
            for file in files:
                download = self._download(file)
                if download.target.exists():
                    download.complete()
                    yield download.target, lambda _: None
                else:
                    prefix = PrefixDownload(download, folder / file.name, file.size)
                    prefixes.append(prefix)
                    yield prefix.copy, prefix.extend

        try:
            last = reader(growing_files())
        except UserError as error:
            # Kept, damaged bytes would stop every later run too.
            for prefix in prefixes:
                if str(error).startswith(f"{prefix.copy}:"):
                    prefix.discard()
                    cause = str(error).replace(str(prefix.copy), prefix.origin, 1)
                    raise UserError(f"{cause} What came of it was dropped. Run again.") from None
            raise
        if last:
            files = files[: [file.name for file in files].index(last.name) + 1]
        if self._is_whole(files[-1]):
            return self._fetch_whole(files)
        return self._fetch_whole(files[:-1]).model_copy(update={"beginning": files[-1].name})

    def _is_whole(self, file: DumpFile) -> bool:
        return (self._downloads / file.name).exists()

    def _download(self, file: DumpFile) -> Download:
        url = self._server.address(self._dump.layout, self._dump.date, file.name)
        target, checksum = self._downloads / file.name, Checksum(file.algorithm, file.digest)
        return Download(url, target, checksum, self._mirror, self._server.client)


@contextmanager
def _connection_slot(downloads: Path) -> Iterator[None]:
    """Wait for one of the few connections that all runs in this folder share."""
    downloads.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        for slot in cycle(range(MAX_CONNECTIONS)):
            with suppress(Timeout):
                held.enter_context(FileLock(downloads / f".wikimedia{slot}.lock", timeout=0.2))
                break
        yield


def _remove_copies(folder: Path, keep: str | None = None) -> None:
    for copy in folder.glob("*.bz2"):
        if copy.name != keep:
            copy.unlink()
