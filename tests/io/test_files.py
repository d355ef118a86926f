import bz2
import gzip
import lzma
import subprocess
import sys

import pytest

from ordrum.errors import UserError
from ordrum.io.files import (
    finish_saving,
    new_stem,
    open_text,
    read_json,
    replacing,
    replacing_together,
    write_json,
    write_text,
)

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


OLD = {"record": "old", "a": "old", "sub/gone": "old", "notes": "mine"}
NEW = {"record": "new", "a": "new", "other/b": "new", "notes": "mine"}
SAVE_AND_DIE = """
import itertools, os, pathlib, sys
from ordrum.io.files import replacing_together, write_text
steps = itertools.count(1)
def die(event, arguments):
    if event in ("os.rename", "os.remove", "os.rmdir") and next(steps) == int(sys.argv[2]):
        os._exit(9)
sys.addaudithook(die)
with replacing_together(pathlib.Path(sys.argv[1], "record"), ["record", "a", "sub/gone"]) as new:
    for name in ("record", "a", "other/b"):
        write_text(new / name, "new")
"""


def fill(folder, content):
    for name, text in content.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def visible(folder):
    files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
    return {name: path.read_text() for name, path in files.items() if name[0] != "."}


def test_a_kill_at_any_step_leaves_the_old_files_or_the_new(tmp_path):
    outcomes = []
    for step in range(1, 100):
        fill(folder := tmp_path / str(step), OLD)
        done = subprocess.run([sys.executable, "-c", SAVE_AND_DIE, folder, str(step)])
        finish_saving(folder / "record")
        outcomes.append(visible(folder))
        if done.returncode == 0:
            break
    assert outcomes == [OLD] * outcomes.count(OLD) + [NEW] * outcomes.count(NEW)
    assert min(outcomes.count(OLD), outcomes.count(NEW)) > 3
    assert sorted(path.name for path in folder.iterdir()) == ["a", "notes", "other", "record"]


def test_a_failed_save_of_several_files_leaves_the_old_and_nothing_else(tmp_path):
    fill(tmp_path, OLD)
    with pytest.raises(KeyboardInterrupt), replacing_together(tmp_path / "record", OLD) as new:
        (new / "a").write_text("new")
        raise KeyboardInterrupt
    assert visible(tmp_path) == OLD
    assert not list(tmp_path.glob(".*"))


def test_an_outdated_name_outside_the_folder_is_left_alone(tmp_path):
    fill(tmp_path, {"mine": "mine"})
    with replacing_together(tmp_path / "saved" / "record", ["../mine"]) as new:
        (new / "record").write_text("new")
    assert visible(tmp_path) == {"mine": "mine", "saved/record": "new"}


def test_a_file_in_the_way_of_a_folder_commits_nothing(tmp_path):
    fill(tmp_path, OLD)
    with (
        pytest.raises(UserError, match="notes: a file is in the way"),
        replacing_together(tmp_path / "record") as new,
    ):
        fill(new, {"record": "new", "notes/a": "new"})
    finish_saving(tmp_path / "record")
    assert visible(tmp_path) == OLD


def test_a_file_that_another_program_holds_is_named_and_kept(tmp_path, monkeypatch):
    def refuse(scratch, _):
        raise PermissionError(13, "Access is denied", str(scratch))

    (path := tmp_path / "table.tsv").write_text("old")
    monkeypatch.setattr("ordrum.io.files.LOCKS_OPEN_FILES", True)
    monkeypatch.setattr("pathlib.Path.replace", refuse)
    with pytest.raises(UserError, match=r"table\.tsv: it can't be replaced\. Close"):
        write_text(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(("platform", "stem"), [("linux", "con"), ("win32", "con-2")])
def test_no_file_is_named_as_a_device_on_windows(monkeypatch, platform, stem):
    monkeypatch.setattr(sys, "platform", platform)
    assert [new_stem(name, set()) for name in ("Con", "Cons")] == [stem, "cons"]
