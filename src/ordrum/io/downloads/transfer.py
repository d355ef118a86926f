"""Resumable HTTP transfers into a partial file, which survives a cut or a kill."""

import gzip
import re
import shutil
import zlib
from dataclasses import asdict, dataclass, replace
from http import HTTPStatus
from itertools import chain
from pathlib import Path

import requests
from tqdm import tqdm

from ordrum.errors import UserError
from ordrum.io.downloads.address import fingerprint, public
from ordrum.io.downloads.http import Client, HttpError, RetryableError
from ordrum.io.downloads.sources import Checksum
from ordrum.io.files import read_json, write_json

BLOCK = 1 << 16
GZIP_MAGIC = b"\x1f\x8b"
WEB_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+"
    rb"<(?:!doctype\s+html|html|head|body)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


def sidecar(target: Path, suffix: str) -> Path:
    """Name a hidden working file beside the target. A fixed name lets a killed run leave no
    litter."""
    return target.with_name(f".{target.name}.{suffix}")


def is_error_page(target: Path, head: bytes, content_type: str = "") -> bool:
    """Whether a web page, such as a login or error page, has come in place of the file."""
    if target.suffix.lower() in (".html", ".htm", ".xhtml"):
        return False
    return content_type.lower().startswith("text/html") or bool(WEB_PAGE.match(head))


@dataclass(frozen=True)
class Version:
    """The version of a remote file that a partial file holds. `url` is a fingerprint."""

    url: str
    checksum: str | None
    validator: str | None
    size: int | None
    encoding: str


class Transfer:
    """A download into a target's partial file, up to `limit` bytes. The caller holds the lock.

    The bytes are kept as they were sent, since a Range counts them before any decoding.
    """

    def __init__(
        self, url: str, target: Path, checksum: Checksum | None, client: Client, limit: int | None
    ) -> None:
        self.resumed = False
        self._url, self._target, self._client, self._limit = url, target, client, limit
        self._fingerprint = fingerprint(url)
        self._checksum = str(checksum) if checksum else None
        self._partial = sidecar(target, "part")
        self._version_file = sidecar(target, "part.json")

    def run(self) -> tuple[Path, int | None]:
        """Return a working file with the content, and the whole size if it is known."""
        version = self._client.retry(self._url, self._attempt, self._offset)
        if version.encoding == "gzip":
            whole = self._decode()
            return whole, whole.stat().st_size
        return self._partial, version.size

    def _offset(self) -> int:
        return self._partial.stat().st_size if self._partial.exists() else 0

    def _resumable(self) -> Version | None:
        """Return the partial file's version, if a change upstream would be noticed."""
        try:
            saved = Version(**read_json(self._version_file))
        except (UserError, TypeError):
            return None
        if not self._offset() or saved.checksum != self._checksum:
            return None
        if "://" in saved.url:  # Release 0.1.0 saved the address itself.
            saved = replace(saved, url=fingerprint(saved.url))
        if saved.url != self._fingerprint:  # Two servers' validators differ.
            saved = replace(saved, validator=None)
        return saved if saved.checksum or saved.validator else None

    def _attempt(self) -> Version:
        saved = self._resumable()
        offset = self._offset() if saved else 0
        if saved and saved.encoding == "gzip":
            self._limit = None
        if saved and (offset == saved.size or (self._limit and offset >= self._limit)):
            self.resumed = True
            return saved
        headers = {"Accept-Encoding": "identity"}
        if offset or self._limit:
            headers["Range"] = f"bytes={offset}-{self._limit - 1 if self._limit else ''}"
        if saved and saved.validator:
            headers["If-Range"] = saved.validator
        try:
            with self._client.open(self._url, headers) as response:
                return self._receive(response, saved)
        except HttpError as error:
            if saved and error.status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                discard_partial(self._target)
                return self._attempt()
            raise

    def _receive(self, response: requests.Response, saved: Version | None) -> Version:
        start, version = self._parse_headers(response)
        if start and not (saved and start == self._offset() and _continues(saved, version)):
            discard_partial(self._target)
            raise RetryableError("the part that came does not continue the part already fetched")
        blocks = response.raw.stream(BLOCK, decode_content=False)
        head = next(blocks, b"")
        # Checked before anything is written, so that an error page never costs the partial file.
        if not start:
            self._reject_error_page(response, head, version)
            discard_partial(self._target)
            write_json(self._version_file, asdict(version))
        self.resumed = start > 0
        if version.encoding == "gzip":
            self._limit = None
        elif self._limit and saved and not start:
            self._limit *= 2  # The server ignores Range, so each step costs all before it.
        bar = tqdm(
            desc=self._target.name,
            total=min(filter(None, [version.size, self._limit]), default=None),
            initial=start,
            unit="B",
            unit_scale=True,
            mininterval=1,
            delay=1,
        )
        with bar, self._partial.open("ab") as stream:
            for block in chain([head], blocks):
                stream.write(block)
                bar.update(len(block))
                if self._limit and stream.tell() >= self._limit:
                    return version
        if version.size not in (None, self._offset()):
            raise RetryableError(f"{self._offset():,} of {version.size:,} bytes came")
        return version

    def _parse_headers(self, response: requests.Response) -> tuple[int, Version]:
        """Read where in the file a response starts, and which version it belongs to."""
        headers = response.headers
        start, size = 0, response.raw.length_remaining
        if response.status_code == HTTPStatus.PARTIAL_CONTENT:
            span = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", headers.get("Content-Range", ""))
            if not span:
                discard_partial(self._target)
                raise RetryableError("the server sent a part without saying which")
            start, size = int(span[1]), int(span[2])
        encoding = headers.get("Content-Encoding", "").lower().removeprefix("x-") or "identity"
        if encoding not in ("identity", "gzip"):
            raise HttpError(
                f"{public(self._url)}: the server used the encoding {encoding!r} unasked."
            )
        tag = headers.get("ETag", "")
        # A weak tag does not promise the same bytes.
        validator = tag if tag.startswith('"') else headers.get("Last-Modified")
        return start, Version(self._fingerprint, self._checksum, validator, size, encoding)

    def _reject_error_page(self, response: requests.Response, head: bytes, new: Version) -> None:
        # Servers mislabel files, so the label counts only where no checksum will decide.
        label = "" if new.checksum else response.headers.get("Content-Type", "")
        if new.encoding == "gzip":
            try:
                head = zlib.decompressobj(wbits=31).decompress(head, BLOCK)
            except zlib.error:
                raise RetryableError("the compressed transfer is damaged") from None
        if is_error_page(self._target, head, label):
            raise HttpError(
                f"{public(self._url)}: the server sent a web page instead of the file, "
                "perhaps an error or login page."
            )

    def _decode(self) -> Path:
        decoded = sidecar(self._target, "whole")
        try:
            with gzip.open(self._partial) as source:
                # Some servers call a .gz file's own compression a content encoding.
                if self._target.suffix.lower() in (".gz", ".tgz") and source.read(2) != GZIP_MAGIC:
                    return self._partial
                source.seek(0)
                with decoded.open("wb") as stream:
                    shutil.copyfileobj(source, stream)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            discard_partial(self._target)
            message = "the compressed transfer is truncated or damaged. Try again."
            raise HttpError(f"{public(self._url)}: {message}") from None
        return decoded


def discard_partial(target: Path) -> None:
    for suffix in ("part", "part.json", "whole"):
        sidecar(target, suffix).unlink(missing_ok=True)


def _continues(saved: Version, new: Version) -> bool:
    """Whether a response continues the partial file, since not every server heeds If-Range."""
    unchanged = saved.url != new.url or saved.validator == new.validator
    return unchanged and saved.size in (None, new.size) and saved.encoding == new.encoding
