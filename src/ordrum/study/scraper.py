"""Scrapes entries from the site of the dictionary SAOL, politely and with a cache of answers."""

import json
import logging
import re
import sqlite3
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar
from urllib.parse import quote, urljoin, urlsplit

import requests
from filelock import FileLock
from protego import Protego

from ordrum.errors import UserError
from ordrum.graphs.lexicons.pages.files import write_pages
from ordrum.graphs.lexicons.pages.parsing import Answer, parse_answer, parse_page
from ordrum.graphs.lexicons.saol import read_saol_open
from ordrum.graphs.settings import PAGES_LANGUAGE, ScrapeSettings
from ordrum.io.downloads.address import fingerprint, host, public
from ordrum.io.downloads.http import MAX_RETRY_AFTER, Client, NotFoundError, RetryableError
from ordrum.io.files import replacing
from ordrum.text.languages import serves
from ordrum.text.policy import TextPolicy

logger = logging.getLogger(__name__)

AGENT = "ordrum"
MIN_DELAY = 1.0
ROBOTS_TTL = 24 * 3600
PAGE_SIZE = 30
MAX_HITS = 300
"""The most entries accepted for one word. A service that claims more has ignored the query."""
LOG_INTERVAL = 500

FORMAT = 1
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS answers (request TEXT PRIMARY KEY, time REAL, body TEXT);
CREATE TABLE IF NOT EXISTS pauses (until REAL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
BUSY_TIMEOUT = 120

T = TypeVar("T")
Query = dict[str, Any]


class StoredAnswer(NamedTuple):
    time: float
    body: str


class AnswerCache:
    """An SQLite cache of a site's answers, keyed by request.

    Each write is its own transaction, so a kill loses no stored answer.
    """

    def __init__(self, path: Path, database: sqlite3.Connection, base: str) -> None:
        self.path, self._database, self._base = path, database, base
        self.lock = FileLock(path.with_name(f".{path.name}.lock"))
        """The file lock that a process must hold to send a request to the site."""

    def get(self, request: str) -> StoredAnswer | None:
        # Release 0.1.0 used the request itself as the key.
        query = "SELECT time, body FROM answers WHERE request IN (?, ?)"
        rows = self._database.execute(query, [self._key(request), request]).fetchall()
        return StoredAnswer(*rows[0]) if rows else None

    def put(self, request: str, answer: StoredAnswer) -> None:
        query = "INSERT OR REPLACE INTO answers VALUES (?, ?, ?)"
        self._database.execute(query, [self._key(request), *answer])

    def _key(self, request: str) -> str:
        """Return a request's cache key, with a digest in place of a base URL that may be secret."""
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
def open_cache(folder: Path, url: str) -> Iterator[AnswerCache]:
    """Open the cache of answers for a URL's host. A file that can't be read is left untouched."""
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
            yield AnswerCache(path, database, url)
    except sqlite3.Error as error:
        raise UserError(f"{path}: the kept answers can't be read or added to ({error}).") from error


class Clock(Protocol):
    def time(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


class PoliteClient(Client):
    """An HTTP client that obeys robots.txt, limits its rate, and stores each answer.

    The delay comes before each request, under the store's lock. So it holds for retries, for
    runs that share the store, and for a run that follows a kill.
    """

    def __init__(self, store: AnswerCache, clock: Clock) -> None:
        super().__init__(sleep=clock.sleep)
        self._store, self._clock = store, clock
        self._delay = MIN_DELAY
        self.fetched = 0

    def fetch(
        self, url: str, word: str, parse: Callable[[str, str], T], query: Query | None = None
    ) -> tuple[str, T]:
        """Fetch a URL from the cache or else the site, and return its text and the parsed text.

        A `query` is posted as JSON. A text for which `parse` raises is never stored.
        """
        # A search for no entries changes no answer, and the keys of release 0.1.0 lack those.
        wanted = {key: search for key, search in (query or {}).items() if search["size"]}
        request = f"{url} {json.dumps(wanted, sort_keys=True)}" if query else url
        origin = f"{public(url)}, for {word!r}"
        if not (stored := self._store.get(request)):
            with self._store.lock:
                if not (stored := self._store.get(request)):
                    self._obey_robots(url)
                    text = self._request(url, _reject_redirect, query)
                    parsed = parse(text, origin)
                    self._store.put(request, StoredAnswer(self._clock.time(), text))
                    self.fetched += 1
                    return text, parsed
        return stored.body, parse(stored.body, f"{self._store.path}, {origin}")

    def _obey_robots(self, url: str) -> None:
        address = urljoin(url, "/robots.txt")
        stored = self._store.get(address)
        fresh = stored and self._clock.time() - stored.time < ROBOTS_TTL
        try:
            text = stored.body if stored and fresh else self._request(address, self._delay_redirect)
        except NotFoundError:
            text = ""  # Only a missing file means no rules. A refusal or an outage stops the run.
        robots = parse_robots(text)
        if not robots.can_fetch(url, AGENT):
            raise UserError(f"{public(address)} does not allow ordrum to ask for {public(url)}.")
        if not fresh:
            self._store.put(address, StoredAnswer(self._clock.time(), text))
        self._delay = max(MIN_DELAY, robots.crawl_delay(AGENT) or 0)

    def _request(self, url: str, hook: Callable[..., None], query: Query | None = None) -> str:
        def attempt() -> str:
            self._wait(url)
            try:
                with self.open(url, json=query, on_response=hook) as response:
                    return response.content.decode("utf-8-sig", errors="replace")
            except RetryableError as error:
                if error.wait:
                    self._store.pause_until(self._clock.time() + error.wait)
                raise

        return self.retry(url, attempt)

    def _delay_redirect(self, response: requests.Response, **_: object) -> None:
        if response.is_redirect:
            self._wait(response.url)

    def _wait(self, url: str) -> None:
        pause = self._store.paused_until - self._clock.time()
        if pause > MAX_RETRY_AFTER:
            raise UserError(
                f"{public(url)}: the server has asked for a pause, which lasts "
                f"{pause / 60:.0f} more minutes. Try again then."
            )
        self._clock.sleep(max(self._delay, pause))


def parse_robots(text: str) -> Protego:
    """Parse robots.txt. Protego alone would skip a group for `ordrum/1.0`."""
    return Protego.parse(re.sub(rf"(?i)(user-agent\s*:\s*{AGENT})/.*", r"\1", text))


def _reject_redirect(response: requests.Response, **_: object) -> None:
    """Raise an error if a response redirects, which could bypass robots.txt or lose a POST body."""
    if response.is_redirect:
        target = public(urljoin(response.url, response.headers["Location"]))
        raise UserError(
            f"{public(response.url)}: the server redirects to {target}. "
            "If the service has moved, set `saol_scrape.url`."
        )


def needed_words(
    saol: Path, relation: str, vocabulary: Collection[str], policy: TextPolicy
) -> list[str]:
    """List the SAOL headwords to look up: all that could give an edge within the vocabulary."""
    if not serves(PAGES_LANGUAGE, policy.language):
        raise UserError(f"SAOL is Swedish, and the corpus has the language {policy.language!r}.")
    words = set()
    for entry in read_saol_open(saol):
        if " " in entry.headword or (entry.word_class == "affix" and relation != "compound"):
            continue
        spellings = (entry.headword, *(entry.forms if relation == "inflection" else ()))
        if any(policy.word(spelling) in vocabulary for spelling in spellings):
            words.add(entry.headword)
    if not words:
        raise UserError(f"{saol}: none of its words is in the corpus, so none can be looked up.")
    return sorted(words)


def scrape(
    words: Sequence[str], settings: ScrapeSettings, kept: Path, archive: Path, clock: Clock = time
) -> None:
    """Write a zip archive of the site's pages for `words`. Pages cached in `kept` are reused."""
    look_up = _json_answers if settings.service == "json" else _html_pages
    with open_cache(kept, settings.url) as store, PoliteClient(store, clock) as site:

        def pages() -> Iterator[tuple[str, bytes]]:
            for done, word in enumerate(words, 1):
                for number, text in enumerate(look_up(site, settings.url, word), 1):
                    yield f"{done}-{number}.{settings.service}", text.encode()
                if done % LOG_INTERVAL == 0 or done == len(words):
                    logger.debug("%d of %d words, %d new answers.", done, len(words), site.fetched)

        logger.info(
            f"Looking up {len(words):,} words at {host(settings.url)}. Each new one takes a second "
            f"or more. Answers are kept in {store.path}, so you can stop and run again."
        )
        with replacing(archive) as scratch, scratch.open("wb") as stream:
            write_pages(stream, pages())


def _html_pages(site: PoliteClient, base: str, word: str) -> Iterator[str]:
    text, page = site.fetch(f"{base}/tri/f_saol.php?sok={quote(word, safe='')}", word, parse_page)
    yield text
    for article in page.article_ids:
        yield site.fetch(f"{base}/tri/f_saol.php?id={quote(article)}", word, parse_page)[0]


def _json_answers(site: PoliteClient, base: str, word: str) -> Iterator[str]:
    def parse(text: str, origin: str) -> Answer:
        answer = parse_answer(text, origin)
        if answer.total > MAX_HITS:
            raise UserError(f"{origin}: {answer.total:,} entries can't all be that word.")
        return answer

    start = 0
    while True:
        text, answer = site.fetch(f"{base}/api/msearch", word, parse, _search(word, start))
        yield text
        start += answer.hits
        if start >= answer.total:
            return


def _search(word: str, start: int) -> Query:
    """Build the JSON query for one page of a word's entries in SAOL.

    The service's known clients all name its three dictionaries, so two are asked for no entries.
    """
    search = {"query": word, "exact_match": True, "from": 0, "size": 0}
    query = {key: {"index": f"sa-svenska-{key}"} | search for key in ("saol", "so", "saob")}
    query["saol"] |= {"from": start, "size": PAGE_SIZE}
    return query
