import json
import logging
import signal
import sqlite3
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise

import pytest
from loopback import Reply
from saol_site import APP_SHELL, BLOCK_PAGE, SaolSite, answer, article, noun, page

from ordrum.errors import UserError
from ordrum.graphs.lexicons.pages.parsing import read_saol_pages
from ordrum.graphs.settings import ScrapeSettings
from ordrum.study.scraper import needed_words, scrape
from ordrum.text.policy import TextPolicy

WORDS = ["får", "hund", "okänd", "valp"]
REQUESTS = {
    "html": ["robots", "får", "får_0", "får_1", "hund", "okänd", "valp"],
    "json": ["robots", "får", "får_1", "hund", "okänd", "valp"],
}
DEFINITIONS = ["ulligt djur", "dum person", "en vuxen valp", "en ung hund"]
both_services = pytest.mark.parametrize("service", REQUESTS)


class Clock:
    """Time passes only by sleeping, and `stamps` has the time of each request."""

    def __init__(self):
        self.now, self.stamps = 1e9, []

    def time(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    @property
    def gaps(self):
        return [later - earlier for earlier, later in pairwise(self.stamps)]


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def site(clock):
    with SaolSite() as site:
        site.on_request = lambda: clock.stamps.append(clock.now)
        yield site


@pytest.fixture
def run(site, clock, tmp_path):
    def run(service="json", words=WORDS, name="out.zip"):
        settings = ScrapeSettings(url=f"{site.url}{site.base_path}/", service=service)
        scrape(words, settings, tmp_path / "kept", tmp_path / name, clock)
        return [text for entry in read_saol_pages(tmp_path / name) for text in entry.definitions]

    return run


@both_services
def test_each_page_is_asked_for_once_and_a_second_apart(run, site, clock, tmp_path, service):
    assert run(service, WORDS[:2]) == DEFINITIONS[:3]
    assert run(service) == run(service, name="again.zip") == DEFINITIONS
    assert (tmp_path / "out.zip").read_bytes() == (tmp_path / "again.zip").read_bytes()
    assert site.asked == REQUESTS[service]
    assert set(clock.gaps) == {1}
    assert [agent.split()[0] for agent in site.agents] == ["ordrum"]


KILLED_RUN = """
import os, signal, sys, time, types
from pathlib import Path
from ordrum.study.scraper import scrape
from ordrum.graphs.settings import ScrapeSettings

url, service, folder, last, *words = sys.argv[1:]
pauses = []
def sleep(seconds):
    pauses.append(seconds)
    if len(pauses) > int(last):
        os.kill(os.getpid(), signal.SIGKILL)
clock = types.SimpleNamespace(time=time.time, sleep=sleep)
settings = ScrapeSettings(url=url, service=service)
scrape(words, settings, Path(folder, "kept"), Path(folder, "out.zip"), clock)
"""


def start(site, service, folder, last_request):
    arguments = [site.url, service, str(folder), str(last_request), *WORDS]
    return subprocess.Popen([sys.executable, "-c", KILLED_RUN, *arguments])


@both_services
def test_a_killed_run_is_finished_without_asking_twice(run, site, tmp_path, service):
    assert start(site, service, tmp_path, last_request=3).wait() == -signal.SIGKILL
    assert site.asked == REQUESTS[service][:3]
    assert not (tmp_path / "out.zip").exists()
    assert run(service) == DEFINITIONS
    assert site.asked == REQUESTS[service]


def test_a_kill_during_a_request_repeats_only_that_one(run, site, tmp_path):
    site.scripts["hund"] = [lambda: process.kill() or Reply(hang_up=True)]
    process = start(site, "json", tmp_path, last_request=99)
    assert process.wait() == -signal.SIGKILL
    assert run() == DEFINITIONS
    assert Counter(site.asked) == Counter([*REQUESTS["json"], "hund"])


def test_studies_at_once_share_the_answers_and_the_pace(run, site, clock):
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(run, "html", WORDS[::step], f"{step}.zip") for step in (1, -1)]
    assert [sorted(done.result()) for done in runs] == [sorted(DEFINITIONS)] * 2
    assert sorted(site.asked) == sorted(REQUESTS["html"])
    assert set(clock.gaps) == {1}


@both_services
@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(body=APP_SHELL.encode()), "shell"),
        (Reply(body=BLOCK_PAGE.encode()), "Access denied"),
        (Reply(body=b"\xff\xfe"), "block"),
        (Reply(status=403), "403"),
        (Reply(status=404), "404"),
        (Reply(status=302, headers={"Location": "/login.php"}), "redirects to .*/login"),
    ],
)
def test_what_is_no_answer_stops_the_run_and_is_not_kept(
    run, site, tmp_path, service, reply, cause
):
    site.scripts["hund"] = [reply]
    with pytest.raises(UserError, match=cause):
        run(service)
    assert [path.name for path in tmp_path.iterdir()] == ["kept"]
    assert run(service) == DEFINITIONS
    assert Counter(site.asked) == Counter([*REQUESTS[service], "hund"])


def test_a_service_that_ignores_the_query_is_not_paged_through(run, site):
    site.scripts["får"] = [Reply(body=answer([article("a", "", [])], total=10_000).encode())]
    with pytest.raises(UserError, match="10,000 entries"):
        run()
    assert site.asked == ["robots", "får"]


def test_retry_after_is_obeyed_and_a_cut_answer_is_asked_for_again(run, site, clock):
    busy = Reply(status=429, headers={"Retry-After": 90})
    site.scripts["hund"] = [busy, Reply(body=b"{}", cut_after=1)]
    assert run(words=["hund"]) == ["en vuxen valp"]
    assert site.asked == ["robots", "hund", "hund", "hund"]
    assert clock.gaps[1] >= 90
    assert min(clock.gaps) >= 1


def test_a_long_pause_holds_for_later_runs(run, site, clock):
    site.scripts["hund"] = [Reply(status=503, headers={"Retry-After": 3600})]
    for _ in range(2):
        with pytest.raises(UserError, match=r"60 (more )?minutes"):
            run(words=["hund"])
    clock.sleep(3300)
    run(words=["hund"])
    assert clock.gaps == [1, 3600]


@both_services
def test_robots_txt_can_forbid_the_run(run, site, service):
    site.robots = "User-agent: *\nDisallow: /*?sok=\nDisallow: /api/"
    with pytest.raises(UserError, match=r"robots\.txt does not allow"):
        run(service)
    assert site.asked == ["robots"]


@pytest.mark.parametrize("status", [403, 503])
def test_nothing_is_asked_while_robots_txt_is_out_of_reach(run, site, status):
    site.scripts["robots"] = [Reply(status=status)] * 6
    with pytest.raises(UserError, match=str(status)):
        run()
    assert set(site.asked) == {"robots"}


def test_robots_txt_sets_the_pace_and_is_read_again_after_a_day(run, site, clock):
    site.robots = "User-agent: *\nCrawl-delay: 5"
    site.scripts["robots"] = [Reply(status=301, headers={"Location": "/robots.txt"})]
    run(words=["hund", "valp"])
    assert clock.gaps == [1, 5, 5]
    site.robots = "User-agent: *\nDisallow: /"
    clock.sleep(24 * 3600)
    assert run(words=["hund"]) == ["en vuxen valp"]
    with pytest.raises(UserError, match="does not allow"):
        run()


def test_a_store_that_cannot_be_read_is_left_as_it_is(run, tmp_path):
    run()
    [store] = (tmp_path / "kept").glob("*.sqlite")
    with closing(sqlite3.connect(store)) as database:
        database.execute("PRAGMA user_version = 2")
    for content, cause in [(store.read_bytes(), "format 2"), (b"damaged" * 99, "can't be read")]:
        store.write_bytes(content)
        with pytest.raises(UserError, match=rf"\.sqlite: .*{cause}"):
            run()
        assert store.read_bytes() == content


@both_services
@pytest.mark.parametrize("base_path", ["", "/s3cr3t"])
def test_a_store_of_release_0_1_0_needs_no_request(run, site, tmp_path, service, base_path):
    site.base_path, entry = base_path, ("får", "ulligt djur", [])
    request, body = {
        "html": ("/tri/f_saol.php?sok=f%C3%A5r", page(noun(*entry))),
        "json": (
            '/api/msearch {"saol": {"exact_match": true, "from": 0, "index": "sa-svenska-saol", '
            '"query": "f\\u00e5r", "size": 30}}',
            answer([article(*entry)]),
        ),
    }[service]
    store = tmp_path / "kept" / f"127.0.0.1_{site.url.split(':')[-1]}.sqlite"
    store.parent.mkdir()
    with closing(sqlite3.connect(store, isolation_level=None)) as database:
        database.executescript(
            "CREATE TABLE answers (request TEXT PRIMARY KEY, time REAL, body TEXT);"
            "CREATE TABLE pauses (until REAL); PRAGMA user_version = 1;"
        )
        row = [site.url + base_path + request, body]
        database.execute("INSERT INTO answers VALUES (?, 0, ?)", row)
    before = store.read_bytes()
    assert run(service, ["får"]) == ["ulligt djur"]
    assert site.asked == [] and store.read_bytes() == before


@both_services
def test_a_secret_in_the_path_reaches_only_the_site(run, site, tmp_path, caplog, service):
    caplog.set_level(logging.DEBUG, "ordrum")
    site.base_path, seen = "/s3cr3t", []
    moved = Reply(status=302, headers={"Location": "/s3cr3t"})
    site.scripts["hund"] = [Reply(status=503), Reply(status=403), Reply(body=b"?"), moved]
    for _ in range(3):
        with pytest.raises(UserError) as caught:
            run(service)
        seen.append(str(caught.value))
    assert run(service) == run(service) == DEFINITIONS
    assert Counter(site.asked) == Counter(REQUESTS[service] + ["hund"] * 4)
    assert f"Looking up 4 words at {site.url}." in caplog.text
    assert "s3cr3t" not in caplog.text + "".join(seen)
    assert not any(b"s3cr3t" in file.read_bytes() for file in (tmp_path / "kept").iterdir())


def test_only_the_words_that_the_corpus_needs_are_looked_up(tmp_path):
    saol = tmp_path / "saol.jsonl"
    rows = [
        {"normaliserat_ord": word, "ord": word, "ordkl": "s.", "text": "+en +ar", "subnr": word}
        for word in ("hund", "valp", "kalv", "Hund", "anti-", "hund och valp")
    ]
    saol.write_text("\n".join(map(json.dumps, rows)))
    vocabulary, policy = {"hund", "valpen", "valpar", "anti", "blå"}, TextPolicy("sv")
    assert needed_words(saol, "definition", vocabulary, policy) == ["Hund", "hund"]
    assert needed_words(saol, "compound", vocabulary, policy) == ["Hund", "anti-", "hund"]
    assert needed_words(saol, "inflection", vocabulary, policy) == ["Hund", "hund", "valp"]
    with pytest.raises(UserError, match="none of its words"):
        needed_words(saol, "definition", {"blå"}, policy)
    with pytest.raises(UserError, match="Swedish"):
        needed_words(saol, "definition", vocabulary, TextPolicy("en"))
