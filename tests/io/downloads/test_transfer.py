import gzip

import pytest
from download_cases import (
    CONTENT,
    GZIP,
    OTHER,
    PAGE,
    PATH,
    RIGHT,
    files_beside,
    with_and_without_checksum,
)
from loopback import Reply

from ordrum.errors import UserError
from ordrum.io.downloads.download import download
from ordrum.io.downloads.http import HttpError


@with_and_without_checksum
def test_many_cuts_cost_no_byte_twice(server, get, checksum):
    server.always(PATH, Reply(cut_after=20_000))
    assert get(checksum) == CONTENT
    assert server.sent == len(CONTENT)


@with_and_without_checksum
def test_a_server_that_ignores_range(server, get, checksum):
    server.script(PATH, Reply(cut_after=100_000), Reply(ignore_range=True))
    assert get(checksum) == CONTENT


def test_cuts_without_progress_end(server, get, target):
    server.always(PATH, Reply(cut_after=100_000, ignore_range=True))
    with pytest.raises(HttpError, match=r"a\.bin.*connection was cut"):
        get()
    assert not target.exists()


@pytest.mark.parametrize("span", ["bytes 5-200004/300000", "bytes 100000-299999/400000", None])
def test_the_wrong_part_is_not_appended(server, get, span):
    wrong = Reply(status=206, body=OTHER[100_000:], headers={"Content-Range": span})
    server.script(PATH, Reply(cut_after=100_000), wrong)
    assert get(None) == CONTENT


@pytest.mark.parametrize("new", [OTHER, b"shorter"], ids=["same size", "shorter"])
@pytest.mark.parametrize("ignore_if_range", [False, True])
@pytest.mark.parametrize("tag", [{}, {"ETag": None}, {"ETag": 'W/"1"'}])
def test_versions_are_never_spliced(server, get, interrupt, new, ignore_if_range, tag):
    interrupt(None, tag)
    server.serve(PATH, new)
    server.always(PATH, Reply(ignore_if_range=ignore_if_range, headers=tag))
    assert get(None) == new


def test_resume_by_date(server, get):
    dated = {"ETag": None, "Last-Modified": "Sun, 09 Sep 2001 01:46:40 GMT"}
    server.always(PATH, Reply(cut_after=200_000, headers=dated))
    assert get(None) == CONTENT and server.sent == len(CONTENT)


def test_a_damaged_partial_file_is_replaced(get, interrupt, target):
    interrupt(RIGHT)
    target.with_name(".a.bin.part").write_bytes(bytes(100_000))
    assert get() == CONTENT


@with_and_without_checksum
@pytest.mark.parametrize("page", [Reply(body=PAGE), Reply(body=gzip.compress(PAGE), headers=GZIP)])
def test_an_error_page_is_refused_and_costs_nothing(server, get, interrupt, target, checksum, page):
    interrupt(checksum)
    server.script(PATH, page)
    with pytest.raises(UserError, match=r"a\.bin.*web page"):
        get(checksum)
    assert not target.exists()
    assert get(checksum) == CONTENT and server.requests[-1].sent == 200_000


def test_the_html_label_counts_only_without_a_checksum(server, get):
    server.always(PATH, Reply(headers={"Content-Type": "text/html; charset=utf-8"}))
    with pytest.raises(UserError, match="web page"):
        get(None)
    assert get() == CONTENT


def test_an_empty_reply_is_refused(server, get, target):
    server.serve(PATH, b"")
    with pytest.raises(UserError, match=r"a\.bin: the file is empty"):
        get(None)
    assert files_beside(target) == []


@with_and_without_checksum
def test_gzip_encoding_is_undone_also_after_a_cut(server, get, checksum):
    server.serve(PATH, gzip.compress(CONTENT))
    server.always(PATH, Reply(headers=GZIP, cut_after=200_000))
    assert get(checksum) == CONTENT
    assert [request.status for request in server.requests] == [200, 206]


def test_truncated_gzip_encoding_without_a_length(server, get, target):
    server.serve(PATH, gzip.compress(CONTENT))
    server.always(PATH, Reply(headers={**GZIP, "Content-Length": None}, cut_after=200_000))
    with pytest.raises(UserError, match="truncated"):
        get(None)
    assert files_beside(target) == []


@pytest.mark.parametrize("twice", [False, True])
def test_a_gz_file_stays_compressed_once(server, tmp_path, twice):
    archive = gzip.compress(CONTENT)
    server.always("/a.gz", Reply(body=gzip.compress(archive) if twice else archive, headers=GZIP))
    download(f"{server.url}/a.gz", tmp_path / "a.gz")
    assert (tmp_path / "a.gz").read_bytes() == archive


@pytest.mark.parametrize("cut_after", [None, 200_000])
def test_a_wrong_checksum_leaves_nothing(server, get, target, cut_after):
    server.serve(PATH, OTHER)
    server.always(PATH, Reply(cut_after=cut_after))
    with pytest.raises(UserError, match=rf"a\.bin: wrong checksum.*{RIGHT.digest}"):
        get()
    assert files_beside(target) == []
