import base64
import errno
import hashlib
import os
import subprocess
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from download_cases import (
    CONTENT,
    OTHER,
    PAGE,
    PATH,
    RIGHT,
    files_beside,
    with_and_without_checksum,
)
from loopback import Reply, dead_address

from ordrum.errors import UserError
from ordrum.io.downloads.download import download, fetch_source, link_source, record_path
from ordrum.io.downloads.http import HttpError
from ordrum.io.downloads.sources import SOURCES, Checksum, Source
from ordrum.io.files import read_json, sha256


@pytest.mark.parametrize("algorithm", ["sha256", "sha1", "md5"])
def test_fetched_once_and_recorded(server, get, target, algorithm):
    checksum = Checksum(algorithm, hashlib.new(algorithm, CONTENT).hexdigest().upper())
    assert get(checksum) == get(checksum) == CONTENT
    os.utime(target, (1, 1))
    assert get(checksum) == get(None) == CONTENT
    record = read_json(record_path(target))
    assert record["origin"] == f"{server.url}/.../a.bin"
    assert record["digests"]["sha256"] == RIGHT.digest
    assert len(server.requests) == 1
    assert files_beside(target) == ["a.bin", "a.bin.source.json"]


def test_a_malformed_checksum_is_refused():
    with pytest.raises(UserError, match="md5 abc is no"):
        Checksum("md5", "abc")


def test_404_keeps_its_status(server, get):
    del server.files[PATH]
    with pytest.raises(HttpError, match=r"a\.bin.*404") as caught:
        get()
    assert caught.value.status == 404


@with_and_without_checksum
def test_a_damaged_download_is_set_aside_and_fetched_again(get, target, checksum):
    get(checksum)
    target.write_bytes(CONTENT[:10])
    assert get(checksum) == CONTENT
    assert target.with_name("a.bin.rejected").read_bytes() == CONTENT[:10]


@with_and_without_checksum
def test_a_file_put_there_by_hand_is_used(server, get, target, checksum):
    target.parent.mkdir()
    target.write_bytes(CONTENT)
    assert get(checksum) == CONTENT and server.requests == []


def test_a_mirror_folder_comes_first(server, get, folder):
    (folder / "a.bin").write_bytes(CONTENT)
    assert get(mirror=folder) == CONTENT and server.requests == []


@pytest.mark.parametrize("base", ["/m", "/m/", "/m?key=1"])
def test_a_mirror_url_comes_first(server, get, base):
    server.serve("/m/a.bin", CONTENT)
    assert get(mirror=server.url + base) == CONTENT
    assert [request.path for request in server.requests] == ["/m/a.bin"]


@pytest.mark.parametrize("kind", ["folder", "404", "page", "down"])
def test_a_mirror_without_the_file_is_passed_over(server, get, interrupt, folder, kind, caplog):
    interrupt(RIGHT)
    server.always("/page/a.bin", Reply(body=PAGE))
    with dead_address() as down:
        mirror = {"folder": folder, "down": down}.get(kind, f"{server.url}/{kind}")
        assert get(mirror=mirror) == CONTENT
    assert server.requests[-1].sent == 200_000
    assert caplog.records[-1].levelname == ("DEBUG" if kind == "folder" else "WARNING")


@pytest.mark.parametrize("remote", [False, True])
def test_a_wrong_copy_in_the_mirror_is_an_error(server, get, target, folder, remote):
    (folder / "a.bin").write_bytes(OTHER)
    server.serve("/mirror/a.bin", OTHER)
    place = f"{server.url}/..." if remote else folder
    with pytest.raises(UserError, match=rf"{place}/a\.bin: wrong checksum.*mirror's copy"):
        get(mirror=f"{server.url}/mirror" if remote else folder)
    assert files_beside(target) == [] and (folder / "a.bin").read_bytes() == OTHER


def test_a_mistyped_mirror_is_an_error(get, folder):
    with pytest.raises(UserError, match=r"mirror: .*typo is neither"):
        get(mirror=folder / "typo")


def test_without_a_network_it_says_to_set_a_mirror(target, client, waits):
    with dead_address() as base, pytest.raises(UserError, match=r"set `mirror`.*a\.bin"):
        download(f"{base}/a.bin", target, client=client)
    assert waits == []


def test_credentials_reach_only_the_server(server, target, client, capsys, caplog):
    def private(base):
        return base.replace("://", "://me:hemligt@") + "?token=hemligt"

    seen = []
    server.serve("/m/a.bin", CONTENT)
    server.serve("/bad/a.bin", OTHER)
    server.script("/m/a.bin", Reply(status=503), Reply(cut_after=100_000), Reply(status=401))
    with dead_address() as down:
        malformed = down.replace("://", "://me:hemligt/hemligt@")
        bases = [down, f"{server.url}/bad", f"{server.url}/m"]
        for mirror in [malformed, private(down).removeprefix("http://"), *map(private, bases)]:
            with pytest.raises(UserError) as caught:
                download(
                    private(f"{down}/a.bin"), target, checksum=RIGHT, mirror=mirror, client=client
                )
            seen += traceback.format_exception(caught.value)
        seen += [path.read_text() for path in target.parent.glob(".*.json")]
        download(f"{down}/a.bin", target, checksum=RIGHT, mirror=private(f"{server.url}/m"))
    seen += [record_path(target).read_text(), caplog.text, *capsys.readouterr()]
    assert "hemligt" not in "".join(seen)
    last = server.requests[-1]
    assert last.headers["Authorization"] == f"Basic {base64.b64encode(b'me:hemligt').decode()}"
    assert last.query == "token=hemligt"


def test_a_full_disk_is_named_and_nothing_is_fetched_twice(server, get, target, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(UserError, match=r"a\.bin: No space left"):
        patch.setattr(os, "fsync", full)
        get()
    assert not target.exists()
    assert get() == CONTENT and len(server.requests) == 1


def test_a_killed_download_is_resumed(server, get, url, target):
    server.script(PATH, Reply(stall_after=200_000))
    program = (
        "import pathlib, sys; from ordrum.io.downloads.download import download;"
        "download(sys.argv[1], pathlib.Path(sys.argv[2]))"
    )
    partial = target.with_name(".a.bin.part")
    with subprocess.Popen([sys.executable, "-c", program, url, target]) as process:
        while process.poll() is None and not (partial.exists() and partial.stat().st_size):
            time.sleep(0.01)
        process.kill()
    held = partial.stat().st_size
    assert not target.exists()
    assert get(None) == CONTENT and server.requests[-1].sent == len(CONTENT) - held


def test_simultaneous_runs_share_one_download(server, url, target, caplog):
    server.script(PATH, Reply(stall_after=100_000))
    with ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(download, url, target, checksum=RIGHT) for _ in range(2)]
        while "waiting" not in caplog.text and not any(run.done() for run in runs):
            time.sleep(0.01)
        server.release.set()
        assert runs[0].result() == runs[1].result()
    assert target.read_bytes() == CONTENT and len(server.requests) == 1


def test_only_an_immutable_source_is_held_to_its_checksum(url, target, monkeypatch, caplog):
    source = Source("a.bin", url, True, "0" * 64, "CC0", "nobody")
    monkeypatch.setitem(SOURCES, "a.bin", source)
    with pytest.raises(UserError, match="wrong checksum"):
        fetch_source("a.bin", target, None)
    monkeypatch.setitem(SOURCES, "a.bin", replace(source, immutable=False))
    record = fetch_source("a.bin", target, None)
    assert (record.origin, record.digests["sha256"]) == (url, RIGHT.digest)
    assert "not the version that ordrum was tested on" in caplog.text


def test_studies_share_a_download_but_not_its_fate(server, url, tmp_path, monkeypatch):
    monkeypatch.setitem(SOURCES, "a.bin", Source("a.bin", url, True, RIGHT.digest, "CC0", "nobody"))
    one, two = tmp_path / "one" / "a.bin", tmp_path / "two" / "a.bin"
    for output in (one, two):
        link_source("a.bin", tmp_path / "downloads", output, None)
    os.utime(two, (1, 1))
    (tmp_path / "downloads" / "a.bin").unlink()
    assert one.stat().st_mtime != 1
    assert one.read_bytes() == two.read_bytes() == CONTENT and len(server.requests) == 1


@pytest.mark.parametrize("name", SOURCES)
def test_real_files_pass_over_http_and_from_a_folder(name, data, server, tmp_path, monkeypatch):
    address = server.serve(f"/{name}", (data / "mirror" / name).read_bytes())
    monkeypatch.setitem(SOURCES, name, replace(SOURCES[name], url=address, fallbacks=()))
    for place, mirror in [("http", None), ("folder", str(data / "mirror"))]:
        fetch_source(name, tmp_path / place / name, mirror)
        assert sha256(tmp_path / place / name) == sha256(data / "mirror" / name)
    assert len(server.requests) == 1
