import socket
import time
from email.utils import formatdate

import pytest
from loopback import Reply, dead_address

from ordrum.io.downloads.http import Client, HttpError, UnreachableError


def test_it_says_who_it_is(server, monkeypatch):
    monkeypatch.setenv("ORDRUM_CONTACT", "me@example.org")
    with Client() as client:
        assert client.get(server.serve("/p", b"page")).content == b"page"
    agent = server.requests[0].headers["User-Agent"]
    assert agent.startswith("ordrum (") and "me@example.org" in agent


def test_transient_errors_are_retried_with_growing_pauses(server, client, waits, caplog):
    url = server.serve("/p", b"page")
    server.script("/p", Reply(status=503), Reply(hang_up=True), Reply(cut_after=2))
    assert client.get(url).content == b"page"
    assert waits == [1, 2, 4]
    assert [record.levelname for record in caplog.records] == ["WARNING"] * 3


def test_it_gives_up(server, client):
    server.always("/p.txt", Reply(status=502))
    with pytest.raises(HttpError, match=r"/p.txt: .*502 Bad Gateway \(tried 6 times\)") as caught:
        client.get(f"{server.url}/p.txt")
    assert caught.value.status == 502 and len(server.requests) == 6


@pytest.mark.parametrize(("header", "wait"), [("17", 17), ("soon", 1), ("-3", 1)])
def test_retry_after(server, client, waits, header, wait):
    server.script("/p", Reply(status=429, headers={"Retry-After": header}))
    client.get(server.serve("/p", b"page"))
    assert waits == [wait]


def test_retry_after_as_a_date(server, client, waits, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1e9)
    date = formatdate(1e9 + 90, usegmt=True)
    server.script("/p", Reply(status=503, headers={"Retry-After": date}))
    client.get(server.serve("/p", b"page"))
    assert waits == [90]


def test_a_very_long_pause_is_reported_not_taken(server, client, waits):
    server.always("/p", Reply(status=429, headers={"Retry-After": "3600"}))
    with pytest.raises(HttpError, match="60 minutes"):
        client.get(f"{server.url}/p")
    assert waits == []


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_refusal_is_final(server, client, status):
    server.always("/p", Reply(status=status))
    with pytest.raises(HttpError, match=str(status)) as caught:
        client.get(f"{server.url}/p")
    assert caught.value.status == status and len(server.requests) == 1


def test_a_silent_server_is_given_up_on(server):
    server.always("/p", Reply(stall_after=1))
    with Client(attempts=1, read_timeout=0.05) as client, pytest.raises(HttpError, match="silent"):
        client.get(server.serve("/p", b"page"))


def test_a_redirect_loop(server, client):
    server.always("/p", Reply(status=302, headers={"Location": "/p"}))
    with pytest.raises(HttpError, match="redirects without end"):
        client.get(f"{server.url}/p")


def test_no_connection_fails_at_once(client, waits):
    with dead_address() as url, pytest.raises(UnreachableError, match="no connection"):
        client.get(url)
    assert waits == []


def test_no_name_server_fails_at_once_but_an_outage_is_waited_for(
    server, client, waits, monkeypatch
):
    def offline(*_):
        raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")

    url = server.serve("/p", b"page")
    client.get(url)
    monkeypatch.setattr(socket, "getaddrinfo", offline)
    with Client(sleep=waits.append) as fresh, pytest.raises(UnreachableError, match="looked up"):
        fresh.get(url)
    assert waits == []
    with pytest.raises(HttpError, match="tried 6 times"):
        client.get(url)


@pytest.mark.parametrize(
    ("reply", "contact", "is_named"),
    [
        (Reply(status=403), "", True),
        (Reply(status=429), "", True),
        (Reply(status=429, headers={"Retry-After": 3600}), "", True),
        (Reply(status=403), "me@example.org", False),
        (Reply(status=503), "", False),
    ],
)
def test_a_refusal_asks_for_a_contact(server, client, monkeypatch, reply, contact, is_named):
    monkeypatch.setenv("ORDRUM_CONTACT", contact)
    server.always("/p", reply)
    with pytest.raises(HttpError) as caught:
        client.get(f"{server.url}/p")
    assert ("ORDRUM_CONTACT" in str(caught.value)) == is_named
