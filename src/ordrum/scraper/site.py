"""Asking a site politely, and for nothing twice."""

import json
import re
from collections.abc import Callable
from http import HTTPStatus
from typing import Any, Protocol, TypeVar
from urllib.parse import urljoin

import requests
from protego import Protego

from ordrum.errors import UserError
from ordrum.scraper.store import Kept, Store
from ordrum.sources.http import LONGEST_RETRY_AFTER, Client, HttpError, Setback, public

T = TypeVar("T")
Query = dict[str, Any]

AGENT = "ordrum"
SHORTEST_PAUSE = 1.0
ROBOTS_LIFETIME = 24 * 3600


class Clock(Protocol):
    def time(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


class Site(Client):
    """The pause comes before each request, under the store's lock. So it holds for retries, for
    runs that share the store, and for a run that follows a kill."""

    def __init__(self, store: Store, clock: Clock) -> None:
        super().__init__(sleep=clock.sleep)
        self._store, self._clock = store, clock
        self._pause = SHORTEST_PAUSE
        self.asked = 0

    def answer(
        self, url: str, parse: Callable[[str, str], T], query: Query | None = None
    ) -> tuple[str, T]:
        """The text and its reading, from the store or the site. A `query` is posted as JSON.

        `parse` raises for what is no answer, and such a text is never kept.
        """
        request = f"{url} {json.dumps(query, sort_keys=True)}" if query else url
        if not (kept := self._store.get(request)):
            with self._store.turn:
                if not (kept := self._store.get(request)):
                    self._obey_robots(url)
                    text = self._ask(url, query)
                    reading = parse(text, url)
                    self._store.put(request, Kept(self._clock.time(), text))
                    self.asked += 1
                    return text, reading
        return kept.body, parse(kept.body, f"{self._store.path}, {url}")

    def _obey_robots(self, url: str) -> None:
        address = urljoin(url, "/robots.txt")
        known = self._store.get(address)
        fresh = known and self._clock.time() - known.time < ROBOTS_LIFETIME
        text = known.body if known and fresh else self._ask_for_robots(address)
        robots = parse_robots(text)
        if not robots.can_fetch(url, AGENT):
            raise UserError(f"{address} does not allow ordrum to ask for {url}.")
        if not fresh:
            self._store.put(address, Kept(self._clock.time(), text))
        self._pause = max(SHORTEST_PAUSE, robots.crawl_delay(AGENT) or 0)

    def _ask_for_robots(self, address: str) -> str:
        """Only a site that has no such file sets no rules. A refusal or an outage stops the run."""
        try:
            return self._ask(address, may_redirect=True)
        except HttpError as error:
            if error.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
                return ""
            raise

    def _ask(self, url: str, query: Query | None = None, may_redirect: bool = False) -> str:
        on_redirect = (lambda _: self._wait(url)) if may_redirect else _refuse_redirect

        def attempt() -> str:
            self._wait(url)
            try:
                with self.open(url, json=query, before_redirect=on_redirect) as response:
                    return response.content.decode("utf-8-sig", errors="replace")
            except Setback as setback:
                if setback.wait:
                    self._store.pause_until(self._clock.time() + setback.wait)
                raise

        return self.retry(url, attempt)

    def _wait(self, url: str) -> None:
        asked_for = self._store.paused_until - self._clock.time()
        if asked_for > LONGEST_RETRY_AFTER:
            raise UserError(
                f"{public(url)}: the server has asked for a pause, which lasts "
                f"{asked_for / 60:.0f} more minutes. Try again then."
            )
        self._clock.sleep(max(self._pause, asked_for))


def parse_robots(text: str) -> Protego:
    """Parse robots.txt. Protego alone would skip a group for `ordrum/1.0`."""
    return Protego.parse(re.sub(rf"(?i)(user-agent\s*:\s*{AGENT})/.*", r"\1", text))


def _refuse_redirect(response: requests.Response) -> None:
    """A page's redirect could lead past robots.txt, and a query's would lose the query."""
    target = public(urljoin(response.url, response.headers["Location"]))
    raise UserError(
        f"{response.url}: the server redirects to {target}. "
        "If the service has moved, set `saol_scrape.url`."
    )
