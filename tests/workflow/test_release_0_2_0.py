"""A folder that release 0.2.0 wrote opens whole. release_0_2_0/make.py made the sample."""

import json
import runpy
import shutil
import sys
import tarfile
from pathlib import Path

import pandas as pd
import pytest
from loopback import Loopback
from workflow_cases import digests, ended, spawn

from ordrum.evaluate.comparisons import read_comparisons
from ordrum.evaluate.result import Result
from ordrum.evaluate.scores import read_scores
from ordrum.evaluate.summary import read_summary
from ordrum.training.native.checkpoint import Checkpoint

SAMPLE = Path(__file__).with_name("release_0_2_0")
DESCRIBE = runpy.run_path(str(SAMPLE / "describe.py"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(SAMPLE / "folder.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def recorded(folder):
    return json.loads((folder / "recorded.json").read_text("utf-8"))


def assert_holds(found, recorded, place=""):
    """Today's objects may have more keys. Sums may round otherwise on another processor."""
    if isinstance(recorded, dict):
        for key, value in recorded.items():
            assert_holds(found[key], value, f"{place}/{key}")
    elif isinstance(recorded, list):
        assert len(found) == len(recorded), place
        for pair in zip(found, recorded, strict=True):
            assert_holds(*pair, place)
    else:
        assert found == pytest.approx(recorded, abs=1e-6), place


@pytest.mark.parametrize("name", DESCRIBE["DESCRIBERS"])
def test_each_file_reads_as_it_did_in_that_release(folder, recorded, name):
    found = json.loads(json.dumps(DESCRIBE["DESCRIBERS"][name](folder / name)))
    assert_holds(found, recorded[name])


@pytest.mark.parametrize("read", [read_scores, read_summary, read_comparisons])
def test_its_tables_read_as_in_pandas(folder, read):
    path = folder / f"results/s/{read.__name__.removeprefix('read_')}.tsv"
    expected = pd.read_csv(path, sep="\t", dtype={"seed": str, "note": str})
    found = pd.DataFrame(map(vars, read(path)))[expected.columns]
    assert len(found)
    pd.testing.assert_frame_equal(
        *(table.astype(object).where(table.notna(), "") for table in (found, expected))
    )


def test_a_models_result_has_the_scores_of_its_table(folder):
    scores = Result.load(folder / "results/s/evaluations/own/pelp/seed1.json").scores
    table = pd.read_csv(folder / "results/s/scores.tsv", sep="\t").query("model == 'pelp'")
    expected = table.set_index(["task", "split", "metric"]).value
    found = {(s.task, s.split, s.metric): s.value for s in scores if s.value is not None}
    assert found and found == pytest.approx({key: expected[key] for key in found}, abs=1e-5)


def test_its_checkpoint_loads_only_under_its_own_key(folder, recorded):
    name = "results/s/work/training/own/pelp/seed1/checkpoint.npz"
    state, progress = Checkpoint(folder / name, "0.2.0").load()
    found = {key: DESCRIBE["digest"](array) for key, array in state.items()}
    assert found | {"passes": progress.passes} == recorded[name]
    # A job's key holds a digest of the code, so a study trains anew after an upgrade.
    assert Checkpoint(folder / name, "other code").load() is None


def test_its_downloads_and_scraped_pages_are_not_fetched_again(folder, tmp_path):
    own = shutil.copytree(folder, tmp_path / "own", symlinks=True)
    kept = "**/*.bz2", "**/far.vec.gz", "**/saol14-faksimil.jsonl", "**/pages.zip"
    before = digests(own, *kept)
    # The job must then make the archive from the answers that the release stored.
    (own / "results/s/work/saol/own/pages.zip").unlink()
    with Loopback() as proxy:
        proxies = {"http_proxy": proxy.url, "https_proxy": proxy.url, "no_proxy": ""}
        command = [sys.executable, "-m", "ordrum.cli.start", "study.yaml", "fetch", "--cores", "1"]
        ended(spawn(command, own, proxies))
        assert not proxy.requests
    assert digests(own, *kept) == before
