"""Listing the dumps on a Wikimedia server, and resolving `latest` or a date to one of them."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from ordrum.corpus.wikipedia.dump import FILE_NAME, Dump, DumpFile, DumpLayout
from ordrum.errors import UserError
from ordrum.io.downloads.address import host, join_url, public
from ordrum.io.downloads.download import mirror_folder
from ordrum.io.downloads.http import Client, HttpError, NotFoundError, UnreachableError
from ordrum.io.downloads.locations import cache_errors_explained
from ordrum.io.downloads.transfer import sidecar

WIKIMEDIA = "https://dumps.wikimedia.org"
# Of one date's two dumps, the legacy one is smaller, and workers can share its decompression.
LAYOUTS: tuple[DumpLayout, ...] = ("legacy", "export")
# Parts come first, since each has a checksum of its own.
JOBS = ("articlesmultistreamdump", "articlesmultistreamdumprecombine")

_DATE_LINK = re.compile(r'href="(?:[^"]*/)?(\d{4})-?(\d\d)-?(\d\d)/?"', re.IGNORECASE)
_SUM_LINE = re.compile(rf"([0-9a-fA-F]{{64}}) [ *](?:\./)?({FILE_NAME})")
# A range of pages is p1p9 or p1r5p9r7, and one page's revisions are p1r5r7.
_FIRST_PAGE = re.compile(r"-p(\d+)(?:r(\d+))?[pr]\d+")

logger = logging.getLogger(__name__)


class _FileEntry(BaseModel):
    sha1: str | None = None
    size: int | None = None


class _StatusJob(BaseModel):
    status: str
    files: dict[str, _FileEntry] = {}


class _Status(BaseModel):
    jobs: dict[str, _StatusJob]


class DumpServer:
    """One wiki's dumps on a server. Dates are written 2026-09-01."""

    def __init__(self, url: str, wiki: str, client: Client) -> None:
        self.wiki, self.client = wiki, client
        self._url = url

    def address(self, layout: DumpLayout, date: str, name: str) -> str:
        folder = date.replace("-", "") if layout == "legacy" else f"{date}/xml/bzip2"
        return join_url(self._url, f"{self._folder(layout)}/{folder}/{name}")

    def latest(self) -> Dump:
        if dump := next(self._finished(), None):
            return dump
        raise UserError(
            f"{host(self._url)} lists no finished dump of {self.wiki}. Check `language` and "
            "`dump_mirror`. If they are right, the server may be sending an error page."
        )

    def dated(self, date: str) -> Dump:
        for layout in LAYOUTS:
            if dump := self._dump(layout, date):
                return dump
        cause = f"{host(self._url)} has no finished dump of {self.wiki} from {date}."
        raise UserError(f"{cause} {self.dates_hint()}")

    def dates_hint(self) -> str:
        """A sentence with the dates that a user can choose."""
        if dates := sorted({dump.date for dump in self._finished()}):
            return f"Old dumps expire. Set `wikipedia` to one that exists: {', '.join(dates)}."
        return "It lists no other either. Check `language` and `dump_mirror`."

    def _folder(self, layout: DumpLayout) -> str:
        return self.wiki if layout == "legacy" else f"other/mediawiki_content_current/{self.wiki}"

    def _finished(self) -> Iterator[Dump]:
        """The finished dumps, newest first."""
        dates = {layout: self._dates(layout) for layout in LAYOUTS}
        for date in sorted(set().union(*dates.values()), reverse=True):
            for layout in LAYOUTS:
                if date in dates[layout] and (dump := self._dump(layout, date)):
                    yield dump

    def _dates(self, layout: DumpLayout) -> set[str]:
        index = self._page(join_url(self._url, f"{self._folder(layout)}/")) or ""
        return set(map("-".join, _DATE_LINK.findall(index)))

    def _dump(self, layout: DumpLayout, date: str) -> Dump | None:
        """Read a dump's list of files: None if absent or unfinished, an error if unreadable."""
        legacy = layout == "legacy"
        url = self.address(layout, date, "dumpstatus.json" if legacy else "SHA256SUMS")
        page = self._page(url)
        if page is None:
            return None
        files = files_in_status(page) if legacy else _files_in_sums(page)
        if files is None:
            raise UserError(
                f"{public(url)}: the server sent something other than the list of files, "
                "perhaps an error or login page. Try again later."
            )
        return Dump(wiki=self.wiki, date=date, layout=layout, files=files) if files else None

    def _page(self, url: str) -> str | None:
        with suppress(NotFoundError):
            return self.client.get(url).content.decode(errors="replace")
        return None


def files_in_status(text: str) -> list[DumpFile] | None:
    """List the articles' files in a `dumpstatus.json`: [] if unfinished, None if unreadable."""
    try:
        jobs = _Status.model_validate_json(text).jobs
        for job in (jobs[name] for name in JOBS if name in jobs and jobs[name].status == "done"):
            files = [
                DumpFile(name=name, algorithm="sha1", digest=listed.sha1 or "", size=listed.size)
                for name, listed in job.files.items()
                if "-index" not in name
            ]
            if files and all(file.digest for file in files):
                return sorted(files, key=_first_page)
    except ValidationError:
        return None
    return []


def _files_in_sums(text: str) -> list[DumpFile] | None:
    lines = [_SUM_LINE.fullmatch(line.strip()) for line in text.splitlines() if ".bz2" in line]
    if not lines or not all(lines):
        return None
    files = [DumpFile(name=line[2], algorithm="sha256", digest=line[1]) for line in lines if line]
    return sorted(files, key=_first_page)


def _first_page(file: DumpFile) -> tuple[list[int], str]:
    """Parse a dump file's first page and revision from its name, to put files in order."""
    found = _FIRST_PAGE.search(file.name)
    return [int(number) for number in found.groups("0")] if found else [], file.name


@cache_errors_explained()
def choose_dump(server: DumpServer, when: str, downloads: Path, mirror: str | None) -> Dump:
    try:
        newest = server.latest() if when == "latest" else None
        date = newest.date if newest else when
        shared = downloads / f"{server.wiki}-{date}.json"
        downloads.mkdir(parents=True, exist_ok=True)
        # The first list stays, so that a date means the same files in every study.
        with FileLock(sidecar(shared, "lock")):
            if not shared.exists():
                dump = newest or _from_mirror(server, shared.name, mirror) or server.dated(date)
                dump.write(shared)
    except UnreachableError as error:
        known = sorted(path.stem[-10:] for path in downloads.glob(f"{server.wiki}-*-??-??.json"))
        raise UserError(
            f"Could not look up the dumps of {server.wiki}. {error} Without a network, set "
            "`wikipedia` to a date, and `mirror` (outside a study, ORDRUM_MIRROR) to the downloads "
            "of a machine that has fetched it."
            + (f" Used here before: {', '.join(known)}." if known else "")
        ) from None
    dump = Dump.read(shared)
    details = f"{dump.layout} layout, files: {len(dump.files)}"
    logger.info("%s: the dump of %s (%s).", dump.wiki, dump.date, details)
    return dump


def _from_mirror(server: DumpServer, name: str, mirror: str | None) -> Dump | None:
    if not mirror:
        return None
    if "://" not in mirror:
        copy = mirror_folder(mirror) / name
        return Dump.read(copy) if copy.is_file() else None
    url = join_url(mirror, name)
    try:
        return Dump.model_validate_json(server.client.get(url).content)
    except HttpError as error:
        logger.warning("%s: asking the dump server. The mirror failed: %s", name, error)
    except ValueError:
        logger.warning("%s is no list of a dump's files. Asking the dump server.", public(url))
    return None
