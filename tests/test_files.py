import bz2
import gzip
import lzma

import pytest

from ordrum.errors import UserError
from ordrum.files import open_text, read_json, replacing, write_json

ARCHIVES = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


@pytest.mark.parametrize("suffix", ARCHIVES)
def test_an_archive_is_read_whole_or_refused(tmp_path, suffix):
    path = tmp_path / f"text{suffix}"
    first, second = (ARCHIVES[suffix](text.encode()) for text in ("å\n" * 10**6, "ö\n"))
    path.write_bytes(first + second)
    with open_text(path) as stream:
        assert stream.read() == "å\n" * 10**6 + "ö\n"
    for content, cause in [
        (first + second[:-5], "truncated"),
        (first + b"\xff" + second, "damaged"),
        (first[:10] + b"\xff" * 9 + first[19:], "damaged"),
    ]:
        path.write_bytes(content)
        with pytest.raises(UserError, match=f"text{suffix}.*{cause}"), open_text(path) as stream:
            stream.read()


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out", "old")]


def test_a_record_of_another_format_is_refused(tmp_path):
    write_json(tmp_path / "record", {"a": 1}, version=2)
    assert read_json(tmp_path / "record", version=2) == {"a": 1}
    with pytest.raises(UserError, match="format 2"):
        read_json(tmp_path / "record")


def test_of_two_writers_the_later_wins_whole(tmp_path):
    path = tmp_path / "out[1]"
    with pytest.raises(FileNotFoundError), replacing(path) as first:
        first.write_text("first")
        with replacing(path) as second:
            second.write_text("second")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out[1]", "second")]
