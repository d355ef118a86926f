"""Downloading a file, or only its start, once and verified, into a folder that studies share."""

import bz2
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from ordrum.errors import UserError
from ordrum.io.downloads.address import file_name, host, join_url, public
from ordrum.io.downloads.http import Client, HttpError, UnreachableError
from ordrum.io.downloads.sources import SOURCES, Checksum, digests
from ordrum.io.downloads.transfer import BLOCK, Transfer, discard_partial, is_error_page, sidecar
from ordrum.io.files import read_json, replacing, write_json

logger = logging.getLogger(__name__)

T = TypeVar("T")
Consumer = Callable[[Path, int | None, str], T]
"""A function of a fetched file, its whole size if known, and its origin. It raises `IntegrityError`
for the wrong file."""

MIN_STEP = 4 << 20
GROWTH = 1.1


class IntegrityError(UserError):
    """The error for a download that is not the file that was asked for."""


@dataclass(frozen=True)
class DownloadRecord:
    """Where a file came from and what it holds. Size and time spare a second reading."""

    origin: str
    digests: dict[str, str]
    size: int
    modified_ns: int


def record_path(target: Path) -> Path:
    return target.with_name(f"{target.name}.source.json")


def download(
    url: str,
    target: Path,
    *,
    checksum: Checksum | None = None,
    mirror: str | None = None,
    client: Client | None = None,
) -> DownloadRecord:
    """Make `target` the file at `url`, unless it is already. `mirror` is tried first."""
    with nullcontext(client) if client else Client() as session:
        return Download(url, target, checksum, mirror, session).complete()


def fetch_source(name: str, target: Path, mirror: str | None = None) -> DownloadRecord:
    """Download a file of the sources table. A mutable one's checksum is only recorded."""
    source = SOURCES[name]
    checksum = Checksum("sha256", source.sha256) if source.immutable else None
    with Client() as client:
        first = Download(source.url, target, checksum, mirror, client, name)
        others = [Download(url, target, None, None, client, name) for url in source.fallbacks]
        # A fallback's version stays, or every run would reject it and fetch it again.
        saved = first.saved_record()
        kept = [other for other in others if saved and saved.origin == other.url]
        record = _complete_any(kept if kept and target.exists() else [first, *others])
    if source.sha256 not in ("", record.digests["sha256"]):
        logger.warning(
            "%s: this is not the version that ordrum was tested on; scores may differ.", target
        )
    return record


def _complete_any(downloads: list["Download"]) -> DownloadRecord:
    """Try each address in turn. The first one's error says what to do, so it is the one raised."""
    errors: list[HttpError] = []
    for each in downloads:
        if errors:
            logger.warning("%s Trying %s.", errors[-1], _origin(each.url))
        try:
            return each.complete()
        except HttpError as error:
            errors.append(error)
    raise errors[0]


def link_source(
    name: str, downloads: Path, output: Path, mirror: str | None = None
) -> DownloadRecord:
    """Fetch a source into the shared folder, and give a study its own copy as `output`."""
    shared = downloads / name
    record = fetch_source(name, shared, mirror)
    # Snakemake touches a job's outputs. Through a hard link, that would rerun every other study
    # that uses the file; through a symbolic one, a new download would change their input.
    with os_errors_reported(output), replacing(output) as scratch:
        shutil.copyfile(shared, scratch)
    return record


@dataclass
class Download:
    """One file to download: where it comes from, where it goes, and how it is verified."""

    url: str
    target: Path
    checksum: Checksum | None
    mirror: str | None
    client: Client
    name: str = ""
    """The file's name in a mirror, if it differs from that in the URL."""

    def complete(self) -> DownloadRecord:
        """Download what is missing of the file, and verify it."""
        if record := self._current_record():
            return record
        with self.locked():
            return self._current_record() or self._reverify() or self.fetch(self._install)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the target's lock, and report OS errors."""
        with os_errors_reported(self.target):
            self.target.parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(sidecar(self.target, "lock"))
            try:
                held = lock.acquire(blocking=False)
            except Timeout:
                logger.info("%s: waiting for another run, which is fetching it.", self.target)
                held = lock.acquire()
            with held:
                yield

    def fetch(self, consume: Consumer[T], limit: int | None = None) -> T:
        """Pass `consume` the file, or at least `limit` bytes, from the mirror or else the URL.

        The caller holds the lock.
        """
        name, mirror_failure = self.name or file_name(self.url) or self.target.name, ""
        if self.mirror:
            try:
                if "://" in self.mirror:
                    return self._fetch_url(join_url(self.mirror, name), consume, limit)
                if (copy := mirror_folder(self.mirror) / name).is_file():
                    return consume(copy, copy.stat().st_size, str(copy))
                mirror_failure = f" The mirror {self.mirror} has no {name}."
                level = logging.DEBUG
            except IntegrityError as error:
                raise IntegrityError(f"{error} Replace or remove the mirror's copy.") from None
            except HttpError as error:
                mirror_failure, level = f" The mirror failed: {error}", logging.WARNING
            logger.log(level, "%s: trying %s.%s", name, _origin(self.url), mirror_failure)
            self.mirror = None  # Not asked again at each step of a prefix.
        try:
            return self._fetch_url(self.url, consume, limit)
        except HttpError as error:
            message = f"Could not fetch {name}. {error}{mirror_failure}"
            if isinstance(error, UnreachableError):
                message += (
                    " Without a network, set `mirror` in the study file, or ORDRUM_MIRROR outside "
                    f"a study, to a folder or base URL that holds {name}."
                )
            raise type(error)(message, error.status) from None

    def _fetch_url(
        self, url: str, consume: Consumer[T], limit: int | None, retry: bool = True
    ) -> T:
        transfer = Transfer(url, self.target, self.checksum, self.client, limit)
        try:
            return consume(*transfer.run(), _origin(url))
        except IntegrityError:
            discard_partial(self.target)
            if not (retry and transfer.resumed):
                raise
        # The fault may have been in the part kept from before.
        return self._fetch_url(url, consume, limit, retry=False)

    def _install(self, path: Path, _size: int | None, origin: str) -> DownloadRecord:
        whole = sidecar(self.target, "whole")
        try:
            if origin == str(path):  # A mirror's file stays where it is.
                with path.open("rb") as source, whole.open("wb") as stream:
                    shutil.copyfileobj(source, stream)
                path = whole
            if self.name == f"{file_name(self.url)}.bz2":  # Readers go by the name.
                self._verify(path, None, origin)
                whole.write_bytes(bz2.compress(path.read_bytes()))
                path = whole
            with path.open("ab") as stream:
                os.fsync(stream.fileno())
            record = self._verify(path, self.checksum, origin)
            write_json(record_path(self.target), asdict(record))
            path.replace(self.target)
        finally:
            whole.unlink(missing_ok=True)
        discard_partial(self.target)
        return record

    def saved_record(self) -> DownloadRecord | None:
        with suppress(UserError, TypeError):
            return DownloadRecord(**read_json(record_path(self.target)))
        return None

    def _current_record(self) -> DownloadRecord | None:
        """Return the download's record, if the file is untouched since it matched this checksum."""
        record, checksum = self.saved_record(), self.checksum
        if not record or (checksum and record.digests.get(checksum.algorithm) != checksum.digest):
            return None
        with os_errors_reported(self.target), suppress(FileNotFoundError):
            stat = self.target.stat()
            if (stat.st_size, stat.st_mtime_ns) == (record.size, record.modified_ns):
                return record
        return None

    def _reverify(self) -> DownloadRecord | None:
        """Keep a file that was touched or put there by hand if it is right, or set it aside."""
        target, saved = self.target, self.saved_record()
        if not target.exists():
            return None
        recorded = Checksum("sha256", saved.digests["sha256"]) if saved else None
        try:
            record = self._verify(target, self.checksum or recorded, str(target))
        except IntegrityError as error:
            aside = target.replace(target.with_name(f"{target.name}.rejected"))
            record_path(target).unlink(missing_ok=True)
            logger.warning("%s It was moved to %s, and is fetched again.", error, aside.name)
            return None
        if saved and saved.digests["sha256"] == record.digests["sha256"]:
            record = replace(record, origin=_origin(saved.origin))
        else:
            record = replace(record, origin="found in place")
        write_json(record_path(target), asdict(record))
        return record

    def _verify(self, path: Path, checksum: Checksum | None, origin: str) -> DownloadRecord:
        stat = path.stat()
        record = DownloadRecord(origin, digests(path, checksum), stat.st_size, stat.st_mtime_ns)
        if checksum and record.digests[checksum.algorithm] == checksum.digest:
            return record
        with path.open("rb") as stream:
            head = stream.read(BLOCK)
        if not head:
            raise IntegrityError(f"{origin}: the file is empty.")
        if is_error_page(self.target, head):
            raise IntegrityError(f"{origin}: this is a web page, not the file.")
        if checksum:
            raise IntegrityError(
                f"{origin}: wrong checksum, so the file is damaged or another version. Expected "
                f"{checksum}, found {record.digests[checksum.algorithm]} ({record.size:,} bytes)."
            )
        return record


@contextmanager
def os_errors_reported(path: Path) -> Iterator[None]:
    """Turn an OSError into a UserError that names its file, or else `path`."""
    try:
        yield
    except OSError as error:
        raise UserError(f"{error.filename or path}: {error.strerror or error}.") from error


def mirror_folder(mirror: str) -> Path:
    folder = Path(mirror).expanduser()
    if not folder.is_dir():
        lacks_scheme = re.match(r"[^/.][^/]*[.:@]", mirror)
        shown = host(mirror) if lacks_scheme else mirror
        raise UserError(f"mirror: {shown} is neither a folder nor an http or https URL.")
    return folder


def _origin(address: str) -> str:
    """Shorten an address for the record. Only a path, or a URL of the table, is kept whole."""
    built_in = any(address in (source.url, *source.fallbacks) for source in SOURCES.values())
    return address if built_in or "://" not in address else public(address)


class PrefixDownload:
    """A private `copy` of the start of a download, whose whole `size` may be known.

    The bytes come through the target's partial file, which other runs share and may complete,
    rename or start over at any time.
    """

    def __init__(self, download: Download, copy: Path, size: int | None) -> None:
        self.copy, self.origin = copy, download.target.name
        self._download, self._size = download, size
        self._length, self._complete = 0, False
        copy.write_bytes(b"")

    def extend(self, length: int) -> None:
        """Make the copy at least this long. At the end of the file, check and keep all of it."""
        if self._complete or length <= self._length:
            return
        # Fixed steps: a second reader that needs no more than the first asks for no more.
        step = MIN_STEP
        while step < length:
            step = max(step + MIN_STEP, int(step * GROWTH))
        download = self._download
        if self._size is None or step < self._size:
            with download.locked():
                if not download.target.exists() and download.fetch(partial(self._take, step), step):
                    return
        record = download.complete()
        with os_errors_reported(self.copy):
            self._append(download.target, record.size)
        self._complete = True

    def discard(self) -> None:
        with self._download.locked():
            discard_partial(self._download.target)

    def _take(self, length: int, path: Path, size: int | None, origin: str) -> bool:
        """Copy up to `length` bytes from `path`. Return False if that calls for the whole file."""
        if size is not None and self._size not in (None, size):
            raise IntegrityError(
                f"{origin}: the file has {size:,} bytes instead of {self._size:,}, so it is "
                "damaged or another version."
            )
        self.origin = origin
        if size is None or length < size:
            self._append(path, length)
        return self._length == length

    def _append(self, source: Path, length: int) -> None:
        with source.open("rb") as reader, self.copy.open("ab") as writer:
            reader.seek(self._length)
            while block := reader.read(max(0, min(BLOCK, length - self._length))):
                self._length += writer.write(block)
