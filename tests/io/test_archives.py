import io
import tarfile
import zipfile

import pytest

import ordrum
from ordrum.errors import UserError
from ordrum.graphs.lexicons.pages.files import read_pages
from ordrum.io.archives import open_archive
from ordrum.io.tables.rows import read_lines

READERS = [ordrum.load, ordrum.Corpus.read, read_lines, lambda path: list(read_pages(path))]


def contents(path):
    with open_archive(path) as entries:
        return [(entry.name, entry.open().read()) for entry in entries]


def test_names_are_the_same_whichever_system_packed_them(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        for name in ("mapp/", "mapp\\", "mapp\\b.txt", "./../a.txt", "XX.txt"):
            archive.writestr(name, "ord")
    # As macOS does, in UTF-8 without the flag.
    path.write_bytes(path.read_bytes().replace(b"XX", "ö".encode()))
    assert contents(path) == [("mapp/b.txt", b"ord"), ("a.txt", b"ord"), ("ö.txt", b"ord")]


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    ("offset", "cause"), [(8, "encrypted with a password"), (10, "unknown way"), (16, "Bad CRC")]
)
def test_every_reader_names_what_is_wrong_with_a_zip_archive(tmp_path, read, offset, cause):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.html", "hund 1 2\n")
    content = bytearray(path.read_bytes())
    content[content.index(b"PK\1\2") + offset] ^= 1
    path.write_bytes(content)
    with pytest.raises(UserError, match=rf"a\.zip: the archive .*{cause}"):
        read(path)


def test_no_file_is_lost_after_the_end_mark_of_a_tar_archive(tmp_path):
    with tarfile.open(path := tmp_path / "a.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"), io.BytesIO())
    assert contents(path) == [("a.txt", b"")]
    path.write_bytes(path.read_bytes() * 2)
    with pytest.raises(UserError, match="more files follow"):
        ordrum.Corpus.read(path)
