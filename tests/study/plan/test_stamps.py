import os

import pytest

from ordrum.study import job
from ordrum.study.job import content_digest


@pytest.fixture
def large(tmp_path):
    file = tmp_path / "large"
    file.write_bytes(b"a" * (1 << 20))
    return file


def test_a_large_file_is_read_once_until_it_is_touched(large, tmp_path, monkeypatch):
    readings, sha256 = [], job.sha256
    monkeypatch.setattr(job, "sha256", lambda file: readings.append(file) or sha256(file))
    first = content_digest(large, tmp_path / "notes")
    assert (content_digest(large, tmp_path / "notes"), len(readings)) == (first, 1)
    os.utime(large, (1, 1))
    assert (content_digest(large, tmp_path / "notes"), len(readings)) == (first, 2)


def test_a_note_that_is_cut_short_or_cannot_be_written_changes_nothing(large, tmp_path):
    first = content_digest(large, tmp_path / "notes")
    [note] = (tmp_path / "notes").iterdir()
    whole = note.read_bytes()
    for length in (0, 64, len(whole) - 1):
        note.write_bytes(whole[:length])
        assert content_digest(large, tmp_path / "notes") == first
    assert content_digest(large, large / "no folder") == first


def test_the_order_and_the_bounds_of_a_folders_pages_count(tmp_path):
    def digest(*texts):
        folder = tmp_path / "+".join(texts)
        folder.mkdir()
        for number, text in enumerate(texts):
            (folder / f"{number}.html").write_text(text)
        return content_digest(folder, tmp_path / "notes")

    assert len({digest("a", "b"), digest("b", "a"), digest("ab", ""), digest("ab")}) == 4
