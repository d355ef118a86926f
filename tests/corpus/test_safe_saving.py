"""What a fault leaves in a corpus's folder, and in the temporary one."""

import errno
import json
import multiprocessing
import os
import signal
import sys
import tempfile
import zipfile
from itertools import count

import pytest

import ordrum
from ordrum import Corpus, UserError
from ordrum.corpus.reading import read_files
from ordrum.corpus.settings import CorpusSettings
from ordrum.errors import cause_of

ALL = {"min_count": 1, "threads": 1}


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    return tmp_path / "temporary"


def in_child(action):
    """Run it in another process, and return the exit code."""
    child = multiprocessing.get_context("fork").Process(target=action)
    child.start()
    child.join()
    return child.exitcode


def survives(action, step, fault, folder):
    """Whether the action ends before its `step`th change in the folder, which meets the fault."""

    def run():
        steps = count()

        def hook(event, arguments):
            is_write = event == "open" and "w" in str(arguments[1])
            is_change = is_write or event in ("os.rename", "os.remove")
            if is_change and str(folder) in str(arguments[0]) and next(steps) == step:
                fault()

        sys.addaudithook(hook)
        try:
            action()
        finally:
            os._exit(next(steps) > step)

    return in_child(run) == 0


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def interrupt():
    raise KeyboardInterrupt


def fill_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


def content(folder):
    corpus = Corpus.load(folder)
    texts = list(map(corpus.text, range(len(corpus.metadata))))
    return corpus.vocabulary, corpus.ids.tolist(), corpus.metadata.to_dict(), texts


@pytest.mark.parametrize(
    ("writer", "fault"),
    [
        ("own folder", kill),
        ("own folder", interrupt),
        ("another corpus", fill_disk),
        ("builder", kill),
    ],
)
def test_a_fault_at_any_step_leaves_the_old_corpus_or_the_new(tmp_path, writer, fault):
    folder, text = tmp_path / "corpus", tmp_path / "a.txt"
    text.write_text("Ett hus, ett tak")
    first = Corpus.from_texts(["En bil", "", "En ö"], metadata={"år": [1, 2, 3]}, **ALL)

    def write():
        if writer == "builder":
            read_files([text], CorpusSettings(language="sv", files="*", min_count=1), folder, 1)
        elif writer == "another corpus":
            Corpus.from_texts(["Ett hus"], keep_text=False, **ALL).save(folder)
        else:
            loaded = Corpus.load(folder)
            loaded.metadata["ny"] = 1
            loaded.save(folder)

    first.save(folder)
    old = content(folder)
    write()
    new, found = content(folder), []
    for step in count():
        first.save(folder)
        if survives(write, step, fault, folder):
            break
        found.append(content(folder))
        assert found[-1] in (old, new)
    assert old != new and old in found and new in found


@pytest.mark.parametrize("name", ["metadata.jsonl", "text.bin", "text_spans.npy"])
def test_a_corpus_that_has_lost_a_file_is_refused(tmp_path, name):
    Corpus.from_texts(["En bil"], metadata={"år": [1]}, **ALL).save(tmp_path)
    (tmp_path / name).unlink()
    with pytest.raises(UserError, match=f"saved with {name}, which it now lacks"):
        Corpus.load(tmp_path)


def test_metadata_that_are_cut_short_are_refused(tmp_path):
    Corpus.from_texts(["En bil", "En ö"], metadata={"år": [1, 2]}, **ALL).save(tmp_path)
    (tmp_path / "metadata.jsonl").write_text('{"år": 1}\n', "utf-8")
    with pytest.raises(UserError, match="metadata are damaged"):
        Corpus.load(tmp_path).check_metadata()


def test_a_corpus_that_lists_no_files_opens_with_those_that_it_has(tmp_path):
    Corpus.from_texts(["En bil", "En ö"], metadata={"år": [1, 2]}, **ALL).save(tmp_path)
    whole, record = content(tmp_path), json.loads((tmp_path / "statistics.json").read_text())
    del record["optional_files"]
    (tmp_path / "statistics.json").write_text(json.dumps(record))
    (tmp_path / "metadata_rows.npy").unlink()
    assert content(tmp_path) == whole


@pytest.mark.parametrize("call", [Corpus.read, Corpus.from_texts, ordrum.train])
def test_a_kill_at_the_end_of_reading_leaves_no_temporary_file(
    tmp_path, temporary, monkeypatch, call
):
    (tmp_path / "a.csv").write_text("name,text\n" + "Åsa,en hemlig text\n" * 2000, "utf-8")
    text = ["en hemlig text"] * 2000 if call == Corpus.from_texts else tmp_path / "a.csv"
    monkeypatch.setattr(Corpus, "__init__", lambda *_: kill())
    assert in_child(lambda: call(text, threads=1)) == -signal.SIGKILL
    assert not list(temporary.iterdir())


@pytest.mark.parametrize("source", ["texts", "archive"])
def test_a_full_temporary_folder_is_named(tmp_path, temporary, source):
    resource = pytest.importorskip("resource")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.txt", "en bil " * 50_000)
    settings = CorpusSettings(language="sv", files="*")

    def run():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
        try:
            if source == "texts":
                ordrum.train(["en bil"] * 50_000, threads=1)
            read_files([tmp_path / "a.zip"], settings, tmp_path / "out", 1)
        except Exception as error:
            (tmp_path / "cause").write_text(cause_of(error))

    assert in_child(run) == 0
    assert (tmp_path / "cause").read_text().startswith(f"{temporary}: File too large. Make room")


def test_a_full_disk_without_a_name_does_not_blame_the_working_folder(temporary):
    cause = cause_of(OSError(errno.ENOSPC, "No space left on device"))
    assert str(temporary) in cause and os.getcwd() not in cause  # noqa: PTH109
