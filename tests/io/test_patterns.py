import bz2
import gzip
import lzma
import random
from pathlib import Path

import pytest

from ordrum.corpus.finding import text_files

COMPRESS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*names, seed=0, start=""):
    text = start + " ".join(random.Random(seed).choices(["en", "bil", "på", "ön"], k=200))
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(COMPRESS.get(path.suffix.lower(), bytes)(text.encode()))


def found(*patterns, **keys):
    return list(map(str, text_files(patterns, **keys)))


@pytest.mark.parametrize(
    "copy",
    [
        *("a.txt.gz", "a.txt.BZ2", "a.txt.xz", "a.txt.bak.gz"),
        *("a.txt.bak", "a.txt.orig", "a.txt.old"),
        *("a copy.txt", "a copy 2.txt", "a - Kopia (2).txt", "a (copy).txt"),
    ],
)
def test_a_copy_is_skipped_and_named_unless_it_is_the_only_one(copy, caplog):
    write(copy)
    assert found("*") == [copy]
    assert not caplog.text
    write("a.txt")
    assert found("*") == found(copy, "a.txt") == ["a.txt"]
    assert f"{copy} (of a.txt)" in caplog.text
    write("a.txt", start="Edited since. ")
    assert found("*") == sorted([copy, "a.txt"])
    assert f"since their content differs: {copy} (beside a.txt)" in caplog.text


@pytest.mark.parametrize("backup", ["a.txt~", "a.txt.~2~", "#a.txt#"])
def test_an_editors_backup_is_read_only_when_it_is_named(backup):
    write(backup)
    write("a.txt", start="Edited since. ")
    assert found("*") == found(".") == ["a.txt"]
    assert found(backup) == [backup]


def test_of_copies_alone_one_is_read():
    write("a.txt~", "a.txt.xz", "a.txt.gz", "a.txt.bz2")
    assert found(".") == ["a.txt.gz"]


def test_a_similar_name_is_not_enough():
    names = ["hard.txt", "hard.txt.gz", "hard copy.txt", "hard.txt.old"]
    for seed, name in enumerate(names):
        write(name, seed=seed)
    elsewhere = ["hard.md", "hard.txt.1", "other/hard.txt.bak"]
    write(*elsewhere)
    Path("hard.txt.xz").write_text("damaged, which its reader will say")
    assert found(".") == sorted([*names, *elsewhere, "hard.txt.xz"])


def test_a_file_that_is_reached_twice_is_read_once():
    write("a.txt")
    Path("link.txt").symlink_to("a.txt")
    assert found("a.txt", "*.txt") == ["a.txt"]


def test_excluded_places_are_read_only_when_they_are_named(tmp_path):
    write("a.txt", "rated.txt", "results/s/b.txt", "results2/c.txt", "scratch/d.txt")
    Path("results/moved").symlink_to(tmp_path / "scratch")
    Path("shortcut").symlink_to("results/s")
    keys = {"excluded": [Path("rated.txt"), tmp_path / "results"]}
    assert found("**/*.txt", **keys) == found(".", **keys)
    assert found(".", **keys) == ["a.txt", "results2/c.txt", "scratch/d.txt"]
    assert found("rated.txt", **keys) == ["rated.txt"]
    assert found("results/s/*", **keys) == found("results/s", **keys) == ["results/s/b.txt"]
    assert found("results/../r*/s/*", **keys) == []
