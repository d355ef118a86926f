import traceback

import pytest
from download_cases import CONTENT, OTHER, PAGE, RIGHT
from loopback import Reply, dead_address

from ordrum.errors import UserError
from ordrum.io.downloads.address import host, public
from ordrum.io.downloads.download import download


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://h.test:8/b.txt", "https://h.test:8/b.txt"),
        ("https://h.test/secret/b.txt", "https://h.test/.../b.txt"),
        ("https://h.test/pkg@1/b.txt;secret", "https://h.test/.../b.txt"),
        ("https://h.test/secret%2Fb.txt", "https://h.test/.../b.txt"),
        ("https://h.test/se.cret/", "https://h.test"),
        ("https://h.test/secret", "https://h.test"),
        ("https://me:secret@h.test/a.vec?token=secret#secret", "https://h.test/a.vec"),
        ("https://me:sec@ret@h.test/a.vec", "https://h.test/a.vec"),
        ("https://me:sec/ret@h.test/a.vec", "https://..."),
        ("https://me:sec#ret@h.test/a.vec", "https://..."),
        ("me:secret@h.test/a.vec", "h.test/a.vec"),
    ],
)
def test_public_address(url, shown):
    assert public(url) == public(shown) == shown


def test_a_base_url_is_shown_as_its_host():
    assert host("https://me:secret@h.test:8/se.cret?secret") == "https://h.test:8"


@pytest.mark.parametrize("as_mirror", [False, True])
def test_a_secret_in_the_path_reaches_only_the_server(server, target, client, caplog, as_mirror):
    path, seen = "/s3cr3t/a.bin", []
    url = server.serve(path, CONTENT)
    with dead_address() as down:

        def get():
            mirror = f"{server.url}/s3cr3t" if as_mirror else None
            address = down + path if as_mirror else url
            return download(address, target, checksum=RIGHT, mirror=mirror, client=client)

        for replies in [
            [Reply(body=PAGE)],
            [Reply(body=OTHER)],
            [Reply(status=503), Reply(cut_after=100_000), Reply(status=404)],
        ]:
            server.script(path, *replies)
            with pytest.raises(UserError, match=f"{server.url}/.../a.bin") as caught:
                get()
            seen += traceback.format_exception(caught.value)
        seen.append(target.with_name(".a.bin.part.json").read_text())
        assert get().origin == f"{server.url}/.../a.bin"
    seen += [caplog.text, target.with_name("a.bin.source.json").read_text()]
    assert "s3cr3t" not in "".join(seen)
    assert server.requests[-1].sent == 200_000


def test_a_mirror_without_a_scheme_keeps_its_secret(get):
    with pytest.raises(UserError, match=r"mirror: h\.test is neither"):
        get(mirror="h.test/s3cr3t")


def test_two_paths_with_one_file_name_are_never_spliced(server, target, client):
    dated = {"ETag": None, "Last-Modified": "Sun, 09 Sep 2001 01:46:40 GMT"}
    server.script("/one/a.bin", Reply(cut_after=100_000, headers=dated), Reply(status=403))
    server.always("/two/a.bin", Reply(headers=dated))
    with pytest.raises(UserError):
        download(server.serve("/one/a.bin", CONTENT), target, client=client)
    download(server.serve("/two/a.bin", OTHER), target, client=client)
    assert target.read_bytes() == OTHER
