"""After any fault the next run gives the bytes of an unbroken one, and the cause was shown."""

import gzip
import os
import re
import signal
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from loopback import Reply
from warm import COLD
from workflow_cases import SAOL, digests, ended

SOURCE = f"results/s/sources/{SAOL}"
CORPUS = "results/s/corpora/big/ids.npy"
PLAIN = "results/s/vectors/big/plain/seed1.vec"
PEER = "results/s/vectors/few/peer/seed1.vec"


@pytest.fixture
def stalling(server):
    """Make the next download stop halfway, until `release` is set."""
    server.stalled.clear()
    server.release.clear()
    server.requests.clear()
    server.script(f"/{SAOL}", Reply(stall_after=len(server.files[f"/{SAOL}"]) // 2))
    yield server
    server.release.set()


def until_stalled(server, process):
    while not server.stalled.wait(0.05):
        assert process.poll() is None, process.stdout.read()


def assert_as_unbroken(place, unbroken, *patterns):
    found = digests(place.results, *patterns)
    assert len(found) >= len(patterns)
    assert found == digests(unbroken.results, *patterns)
    assert not place.strays()


def test_kills_during_download_corpus_building_and_training(fresh, unbroken, stalling):
    process = fresh.start(SOURCE)
    until_stalled(stalling, process)
    os.killpg(process.pid, signal.SIGKILL)
    ended(process, fails=True)

    shown = fresh.run(SOURCE, fails=True)
    assert "the same command once with --unlock" in shown and "Traceback" not in shown
    ordrum = [Path(sys.executable).with_name("ordrum"), "run", "study.yaml", SOURCE, "--unlock"]
    ended(fresh.spawn(ordrum))

    # Each kill comes when a job has some of its files in place, and others half made.
    for target, moment in [
        (CORPUS, "os.rename .statistics.json.new"),
        (PLAIN, "os.rename .seed1.vec"),
        (PEER, "os.remove text.txt"),
    ]:
        before = set(fresh.strays())
        fresh.run(target, FAULT=f"SIGKILL {moment}", fails=True)
        assert set(fresh.strays()) - before
        fresh.run(target, "--unlock")

    # In new processes, whose sets have another order than those of the unbroken run.
    fresh.run(SOURCE, PLAIN, PEER, **COLD)
    made = (
        "sources/saol*",
        "corpora/*/*",
        "vectors/*/p[le]*/seed1.vec",
        "vectors/*/p[le]*/seed1.npz",
    )
    assert_as_unbroken(fresh, unbroken, *made)


def test_ctrl_c_a_full_disk_and_a_lack_of_memory_need_no_unlock(fresh, unbroken):
    shown = fresh.run(CORPUS, FAULT="full open .part/ids.npy", fails=True)
    assert re.search(r"Error: results/s/corpora/big: File too large. Make room", shown)
    assert not list(fresh.results.glob("corpora/big/*"))

    shown += fresh.run(CORPUS, FAULT="memory os.rename .statistics.json.new", fails=True)
    assert "ran out of memory" in shown

    shown += fresh.run(PLAIN, FAULT="SIGINT os.rename .seed1.vec", fails=True)
    assert shown.count("The job failed") == 2 and "Interrupted" in shown
    assert "Traceback" not in shown and "CalledProcessError" not in shown
    assert not (fresh.folder / PLAIN).exists()

    fresh.run(PLAIN)
    assert_as_unbroken(fresh, unbroken, "corpora/big/*", "vectors/big/plain/seed1.vec")


BAD_TEXTS = {
    "empty.txt": (b"", "the corpus is empty"),
    "rare.txt": (b"ett ord var", "no word is seen min_count = 5 times"),
    "latin.txt": ("på gång ".encode("latin-1") * 9, "the text is not UTF-8"),
    "cut.txt.gz": (gzip.compress(b"ord " * 999)[:-9], "the archive is truncated"),
}


def test_bad_input_is_named_once_with_its_cause_and_leaves_no_output(fresh, server):
    server.script(f"/{SAOL}", Reply(body=b'{"another": "version"}\n'))
    with fresh.editing() as study:
        for name, (content, _) in BAD_TEXTS.items():
            (fresh.folder / name).write_bytes(content)
            study["corpora"][name] = {"language": "sv", "files": [name]}
    targets = [f"results/s/corpora/{name}/ids.npy" for name in BAD_TEXTS]
    shown = fresh.run(SOURCE, *targets, "--keep-going", fails=True)

    for name, (_, cause) in [*BAD_TEXTS.items(), (SAOL, (None, "wrong checksum"))]:
        assert shown.count(f"{name}: {cause}") == 1, shown
    assert not re.search("Traceback|CalledProcessError|launch.py", shown), shown
    left = [*fresh.results.glob("[cs]*/**/*"), *fresh.folder.glob(f"resources/**/{SAOL}")]
    assert not [file for file in left if file.is_file()]
    assert not fresh.strays()


def test_two_studies_at_once_share_one_download(fresh, stalling, tmp_path):
    with fresh.editing() as study:
        study["pathvars"] = {"resources": str(tmp_path / "shared")}
    other = replace(fresh, folder=tmp_path / "other")
    other.folder.mkdir()
    for file in fresh.folder.iterdir():
        (other.folder / file.name).hardlink_to(file)

    first = fresh.start(SOURCE)
    until_stalled(stalling, first)
    second = other.start(SOURCE)
    assert any("waiting for another run" in line for line in second.stdout)
    stalling.release.set()
    ended(first), ended(second)

    assert len(stalling.requests) == 1
    for place in (fresh, other):
        assert (place.folder / SOURCE).read_bytes() == stalling.files[f"/{SAOL}"]
