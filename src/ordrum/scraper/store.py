"""Every answer that a site has given, in one SQLite file that studies share."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from filelock import FileLock

from ordrum.errors import UserError
from ordrum.sources.address import fingerprint, host

FORMAT = 1
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS answers (request TEXT PRIMARY KEY, time REAL, body TEXT);
CREATE TABLE IF NOT EXISTS pauses (until REAL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
BUSY_TIMEOUT = 120


class StoredAnswer(NamedTuple):
    time: float
    body: str


class Store:
    """Answers by request. Each write is its own transaction, so a kill loses no stored answer."""

    def __init__(self, path: Path, database: sqlite3.Connection, base: str) -> None:
        self.path, self._database, self._base = path, database, base
        self.lock = FileLock(path.with_name(f".{path.name}.lock"))
        """Held by the one run that may send requests."""

    def get(self, request: str) -> StoredAnswer | None:
        # Release 0.1.0 used the request itself as the key.
        query = "SELECT time, body FROM answers WHERE request IN (?, ?)"
        rows = self._database.execute(query, [self._key(request), request]).fetchall()
        return StoredAnswer(*rows[0]) if rows else None

    def put(self, request: str, answer: StoredAnswer) -> None:
        query = "INSERT OR REPLACE INTO answers VALUES (?, ?, ?)"
        self._database.execute(query, [self._key(request), *answer])

    def _key(self, request: str) -> str:
        """The request, with a digest in place of a base URL whose path may hold a secret."""
        if self._base == host(self._base):
            return request
        return request.replace(f"{self._base}/", f"{fingerprint(self._base)}/", 1)

    def pause_until(self, time: float) -> None:
        self._database.execute("INSERT INTO pauses VALUES (?)", [time])

    @property
    def paused_until(self) -> float:
        [(until,)] = self._database.execute("SELECT max(until) FROM pauses").fetchall()
        return until or 0.0


@contextmanager
def open_store(folder: Path, url: str) -> Iterator[Store]:
    """The store of the host of `url`. One that can't be read is left as it is."""
    path = folder / (re.sub(r"[^\w.-]", "_", urlsplit(url).netloc.lower()) + ".sqlite")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, BUSY_TIMEOUT, isolation_level=None)) as database:
            [(found,)] = database.execute("PRAGMA user_version").fetchall()
            if found == 0:
                database.executescript(SCHEMA)
            elif found != FORMAT:
                raise UserError(
                    f"{path}: it has format {found}, and this ordrum reads format {FORMAT}."
                )
            yield Store(path, database, url)
    except sqlite3.Error as error:
        raise UserError(f"{path}: the kept answers can't be read or added to ({error}).") from error
