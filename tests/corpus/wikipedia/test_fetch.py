import gzip
import hashlib
import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from download_cases import write_old_partial
from loopback import Loopback, Reply, dead_address

from ordrum.corpus.wikipedia import fetch
from ordrum.corpus.wikipedia.dump import Fetched
from ordrum.errors import UserError

PAGES = 1500
whole_or_part = pytest.mark.parametrize("wanted", [None, 40_000], ids=["whole", "prefix"])


@pytest.fixture
def large(site):
    site.publish(pages=PAGES)
    return site


def statistics(folder):
    return json.loads((folder / "statistics.json").read_text())


@pytest.mark.parametrize("parts", [1, 3])
def test_a_whole_dump_is_fetched_once(site, server, get, tmp_path, parts):
    site.publish(parts=parts)
    assert get() == get(name="b", max_tokens=10**6) == site.tokens
    assert site.sent == site.size
    assert all(r.headers["User-Agent"].startswith("ordrum (") for r in server.requests)
    dump = statistics(tmp_path / "a")["dump"]
    assert (dump["wiki"], dump["date"], dump["layout"]) == ("svwiki", "2026-09-01", site.layout)
    assert [file["name"] for file in dump["files"]] == [p.split("/")[-1] for p in site.paths]


# In one stream this small, the blocks that two workers read ahead would be a third of the file.
@pytest.mark.parametrize(
    ("site", "threads"), [("legacy", 1), ("legacy", 2), ("export", 1)], indirect=["site"]
)
def test_max_tokens_fetches_a_prefix_and_then_only_the_rest(large, get, threads):
    assert get(max_tokens=15_000, threads=threads) == large.tokens[:15_000]
    assert large.sent < 0.3 * large.size
    assert get(max_tokens=75_000, threads=threads) == large.tokens[:75_000]
    sent = large.sent
    assert sent < 0.7 * large.size
    assert get(name="b", max_tokens=50_000) == large.tokens[:50_000]
    assert large.sent == sent
    assert get() == large.tokens
    assert large.sent == large.size


def test_the_corpus_is_the_same_whatever_was_fetched_before(site, server, get, tmp_path):
    site.publish(parts=3, pages=400)
    keys = {"max_tokens": 25_000, "sample": 0.5}
    get(name="early", **keys)
    assert site.paths[2] not in [request.path for request in server.requests]
    assert len(list(tmp_path.glob("early-work/*.bz2"))) == 1
    get()
    get(name="late", **keys)
    for file in (tmp_path / "early").iterdir():
        assert file.read_bytes() == (tmp_path / "late" / file.name).read_bytes()
    assert len(statistics(tmp_path / "late")["dump"]["files"]) == 2


def test_a_dump_with_too_few_tokens(site, get, caplog, tmp_path):
    site.publish(parts=2, pages=200)
    assert get(max_tokens=10**6) == site.tokens
    assert "but there are only 40,000" in caplog.text
    assert site.sent == site.size
    assert not list(tmp_path.glob("a-work/*"))


def test_runs_at_the_same_time_share_one_download(large, get):
    wanted = [20_000, 90_000, None, 50_000]
    with ThreadPoolExecutor(len(wanted)) as pool:
        found = pool.map(lambda count: get(name=str(count), max_tokens=count), wanted)
    assert list(found) == [large.tokens[:count] for count in wanted]
    assert large.sent == large.size


def test_a_fetch_waits_for_a_free_connection(site, server, get, monkeypatch):
    monkeypatch.setattr(fetch, "MAX_CONNECTIONS", 1)
    site.publish("2026-08-01")
    server.script(site.paths[0], Reply(stall_after=10))
    first = threading.Thread(target=get, args=["2026-08-01"])
    first.start()
    server.stalled.wait()
    site.publish("2026-09-01")
    second = threading.Thread(target=get, kwargs={"name": "b"})
    second.start()
    second.join(0.5)
    meanwhile = [request.path for request in server.requests]
    server.release.set()
    first.join()
    second.join()
    assert site.paths[0] not in meanwhile
    assert server.requests[-1].path == site.paths[0]


@whole_or_part
def test_a_cut_connection_is_resumed(large, server, get, wanted):
    server.script(large.paths[0], Reply(cut_after=4000), Reply(cut_after=3000), Reply(status=403))
    with pytest.raises(UserError, match="403"):
        get(max_tokens=wanted)
    assert get(max_tokens=wanted) == large.tokens[:wanted]
    get()
    assert large.sent == large.size


@whole_or_part
def test_a_server_that_ignores_range(large, server, get, wanted):
    server.script(large.paths[0], Reply(cut_after=4000, ignore_range=True))
    server.always(large.paths[0], Reply(ignore_range=True))
    assert get(max_tokens=wanted) == large.tokens[:wanted]


def test_a_server_that_compresses_unasked(large, server, get):
    body = gzip.compress(server.files[large.paths[0]])
    server.always(large.paths[0], Reply(body=body, headers={"Content-Encoding": "gzip"}))
    assert get(max_tokens=40_000) == large.tokens[:40_000]
    assert large.sent == len(body)


@whole_or_part
def test_429_is_waited_out(large, server, get, waits, wanted):
    server.script(large.list_path, Reply(status=429, headers={"Retry-After": 7}))
    server.script(large.paths[0], Reply(status=429, headers={"Retry-After": 30}))
    assert get(max_tokens=wanted) == large.tokens[:wanted]
    assert waits == [7, 30]


@whole_or_part
def test_a_dump_that_expired_after_it_was_chosen(large, server, get, wanted):
    get(max_tokens=100)
    del server.files[large.paths[0]], server.files[large.list_path]
    large.publish("2026-10-01")
    with pytest.raises(UserError, match=r"404.*exists: 2026-10-01\.$"):
        get("2026-09-01", max_tokens=wanted)


@whole_or_part
def test_an_error_page_costs_nothing_already_fetched(large, server, get, wanted):
    get(max_tokens=100)
    page = b"<!DOCTYPE html><p>Sorry"
    server.script(large.paths[0], Reply(body=page))
    with pytest.raises(UserError, match="a web page instead of the file"):
        get(max_tokens=wanted)
    assert get() == large.tokens
    assert large.sent == large.size + len(page)


@pytest.mark.parametrize(
    ("wanted", "cause"), [(None, "wrong checksum"), (40_000, "damaged.*dropped")]
)
def test_damaged_bytes_are_an_error_and_are_not_kept(large, server, get, downloads, wanted, cause):
    path, right = large.paths[0], server.files[large.paths[0]]
    server.files[path] = right[:20_000] + bytes([right[20_000] ^ 1]) + right[20_001:]
    with pytest.raises(UserError, match=f"{server.url}/.../{path.split('/')[-1]}: .*{cause}"):
        get(max_tokens=wanted)
    assert not [*downloads.glob("*.bz2"), *downloads.glob(".*.part")]
    server.files[path] = right
    assert get(max_tokens=wanted) == large.tokens[:wanted]


def test_a_file_that_is_read_to_its_end_is_checked(site, server, get):
    site.publish("2026-08-01", pages=100)
    other = server.files[site.paths[0]]
    site.publish(pages=100)
    server.files[site.paths[0]] = other
    with pytest.raises(UserError, match="another version"):
        get(max_tokens=10**6)


@whole_or_part
@pytest.mark.parametrize("kind", ["folder", "url"])
def test_another_machines_downloads_are_a_mirror(large, get, downloads, tmp_path, kind, wanted):
    get()
    with dead_address() as nowhere, Loopback() as other:
        for file in downloads.iterdir():
            other.serve(f"/{file.name}", file.read_bytes())
        mirror = downloads if kind == "folder" else other.url
        found = get(20260901, mirror=mirror, url=nowhere, into=tmp_path / "b", max_tokens=wanted)
    assert found == large.tokens[:wanted]
    assert bool(list(tmp_path.glob("b/*.bz2"))) == (wanted is None)


def test_a_mirror_without_the_file_is_asked_once(large, get):
    with Loopback() as other:
        assert get(mirror=other.url, max_tokens=40_000) == large.tokens[:40_000]
    assert len(other.requests) == 1


@whole_or_part
def test_a_secret_in_a_servers_path_is_never_shown(large, server, get, tmp_path, caplog, wanted):
    caplog.set_level(logging.DEBUG, "ordrum")
    server.files = {f"/s3cr3t{path}": content for path, content in server.files.items()}
    keys = {"url": f"{server.url}/s3cr3t", "mirror": f"{server.url}/m/s3cr3t", "max_tokens": wanted}
    with pytest.raises(UserError, match=f"{server.url} has no finished dump") as caught:
        get("2020-01-01", **keys)
    server.script(f"/s3cr3t{large.paths[0]}", Reply(status=503))
    assert get(20260901, **keys) == large.tokens[:wanted]
    assert "the dump of 2026-09-01" in caplog.text
    assert "s3cr3t" not in caplog.text + str(caught.value)
    assert not any(b"s3cr3t" in file.read_bytes() for file in tmp_path.rglob("*.json"))


def test_a_prefix_of_release_0_1_0_is_used_and_continued(large, server, get, downloads):
    path = large.paths[0]
    content, name = server.files[path], path.split("/")[-1]
    algorithm = "sha1" if large.layout == "legacy" else "sha256"
    digest = hashlib.new(algorithm, content).hexdigest()
    files = [{"name": name, "algorithm": algorithm, "digest": digest, "size": len(content)}]
    dump = {"wiki": "svwiki", "date": "2026-09-01", "layout": large.layout, "files": files}
    half = len(content) // 2
    write_old_partial(downloads / name, server.url + path, content, half, f"{algorithm} {digest}")
    (downloads / "svwiki-2026-09-01.json").write_text(json.dumps({"format": 1, **dump}))
    assert get(20260901, max_tokens=15_000) == large.tokens[:15_000]
    assert not server.requests
    assert get(20260901) == large.tokens
    assert large.sent == len(content) - half


def test_a_deleted_download_is_explained(site, get, downloads, tmp_path):
    site.publish()
    get()
    dump = statistics(tmp_path / "a")["dump"]
    with pytest.raises(UserError, match=r"gone\.bz2: .*--forcerun wikipedia_fetch"):
        Fetched(dump=dump, whole=["gone.bz2"]).paths(downloads, tmp_path)
