"""An HTTP client with a User-Agent, retries, and errors that reveal no secret of a URL."""

import logging
import os
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.client import responses as status_phrases
from typing import Any, Self, TypeVar
from urllib.parse import quote

import requests
import urllib3

from ordrum.errors import UserError
from ordrum.io.downloads.address import host, public

logger = logging.getLogger(__name__)

T = TypeVar("T")

TRANSIENT_STATUSES = {408, 425, 429, 500, 502, 503, 504}
MAX_BACKOFF = 60
MAX_RETRY_AFTER = 600


class HttpError(UserError):
    """A request that failed permanently. `status` is the HTTP status, if there was one."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class NotFoundError(HttpError):
    """A request that was answered with status 404 or 410."""


class UnreachableError(HttpError):
    """No connection could be made: most likely there is no network."""


class RetryableError(Exception):
    """A failed attempt that is worth repeating, after `wait` seconds or more."""

    def __init__(self, cause: str, status: int | None = None, wait: float = 0) -> None:
        super().__init__(cause)
        self.status = status
        self.wait = wait


def _user_agent() -> str:
    contact = quote(os.environ.get("ORDRUM_CONTACT", ""), safe="@:/+")
    purpose = "; ".join(filter(None, ["a workflow for research on word vectors", contact]))
    return f"ordrum ({purpose}) requests/{requests.__version__}"


def _contact_advice(status: int | None) -> str:
    is_refused = status in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS)
    if not is_refused or os.environ.get("ORDRUM_CONTACT"):
        return ""
    return (
        " Some sites, such as Wikimedia's, want to know who is asking: set ORDRUM_CONTACT to your "
        "e-mail address or web page."
    )


class Client:
    """An HTTP session that retries failed requests. `sleep` is how it waits."""

    def __init__(
        self,
        *,
        attempts: int = 6,
        connect_timeout: float = 5,
        read_timeout: float = 60,
        sleep: Callable[[float], object] = time.sleep,
    ) -> None:
        self._attempts = attempts
        self._timeout = (connect_timeout, read_timeout)
        self._sleep = sleep
        self._reached_hosts: set[str] = set()
        self._session = requests.Session()
        self._session.headers["User-Agent"] = _user_agent()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def get(self, url: str) -> requests.Response:
        """Read a whole page into memory, with retries."""

        def attempt() -> requests.Response:
            with self.open(url) as response:
                _ = response.content
                return response

        return self.retry(url, attempt)

    @contextmanager
    def open(
        self,
        url: str,
        headers: Mapping[str, str] | None = None,
        *,
        json: Mapping[str, Any] | None = None,
        on_response: Callable[..., None] | None = None,
    ) -> Iterator[requests.Response]:
        """Make one attempt, for use inside `retry`. Faults while the body is read count too.

        With `json` the request is a POST. `on_response` is a requests hook, and sees redirects.
        """
        try:
            response = self._session.request(
                "GET" if json is None else "POST",
                url,
                headers=headers,
                json=json,
                hooks={"response": on_response or []},
                stream=True,
                timeout=self._timeout,
            )
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
            # The libraries' own messages quote the address, secrets included.
            raise self._translate(url, error) from None
        self._reached_hosts.add(host(url))
        with response:
            _check_status(url, response)
            try:
                yield response
            except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
                raise RetryableError(_transfer_failure(error)) from None

    def retry(
        self, url: str, attempt: Callable[[], T], progress: Callable[[], int] = lambda: 0
    ) -> T:
        """Repeat `attempt` after a `RetryableError`. A new high of `progress` resets the count.

        urllib3's `Retry` does not cover a streamed body, and logs the path and query.
        """
        failures, furthest = 0, progress()
        while True:
            try:
                return attempt()
            except RetryableError as error:
                reached = progress()
                failures = 1 if reached > furthest else failures + 1
                furthest = max(furthest, reached)
                what = f"{public(url)}: {error}"
                if failures >= self._attempts:
                    message = f"{what} (tried {failures} times). Try again later."
                    message += _contact_advice(error.status)
                    raise HttpError(message, error.status) from None
                if error.wait > MAX_RETRY_AFTER:
                    message = f"{what}, and asks for a pause of {error.wait / 60:.0f} minutes."
                    message += f" Try again then.{_contact_advice(error.status)}"
                    raise HttpError(message, error.status) from None
                wait = max(error.wait, min(2 ** (failures - 1), MAX_BACKOFF))
                logger.warning("%s. Trying again in %.0f s.", what, wait)
                self._sleep(wait)

    def _translate(self, url: str, error: Exception) -> Exception:
        shown = public(url)
        if isinstance(error, requests.TooManyRedirects):
            return HttpError(f"{shown}: the server redirects without end.")
        if isinstance(error, ValueError):
            return HttpError(
                f"{shown}: this is no valid http or https address, or it redirects to none. "
                "Special characters in a password must be percent-encoded."
            )
        if certificate := _cause(error, ssl.SSLCertVerificationError):
            return HttpError(
                f"{shown}: the server's certificate is not trusted ({certificate.verify_message}). "
                "REQUESTS_CA_BUNDLE can name your site's certificates."
            )
        if isinstance(error, requests.exceptions.ProxyError):
            cause = "no connection through the proxy"
        elif _cause(error, urllib3.exceptions.NameResolutionError):
            cause = "the host's name could not be looked up"
        elif _cause(error, urllib3.exceptions.ConnectTimeoutError):  # includes a refusal
            cause = "no connection could be made"
        else:
            return RetryableError(_transfer_failure(error))
        # An outage in mid-download is worth waiting for; a machine without a network is not.
        if host(url) in self._reached_hosts:
            return RetryableError(cause)
        return UnreachableError(f"{shown}: {cause}.")


def _cause(error: BaseException | None, kind: type[T]) -> T | None:
    """The exception of this kind that led to `error`, if there is one."""
    while error is not None:
        if isinstance(error, kind):
            return error
        error = error.__cause__ or error.__context__
    return None


def _transfer_failure(error: Exception) -> str:
    return "the server went silent" if _cause(error, TimeoutError) else "the connection was cut"


def _check_status(url: str, response: requests.Response) -> None:
    status = response.status_code
    if status in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
        return
    cause = f"the server answered {status} {status_phrases.get(status, '')}".strip()
    if status not in TRANSIENT_STATUSES:
        missing = status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
        message = f"{public(url)}: {cause}.{_contact_advice(status)}"
        raise (NotFoundError if missing else HttpError)(message, status)
    try:
        wait = urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except (urllib3.exceptions.InvalidHeader, ValueError):
        wait = 0
    raise RetryableError(cause, status, wait)
