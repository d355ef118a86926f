"""A folder that release 0.1.0 wrote opens whole. release_0_1_0/make.py made the sample."""

import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from loopback import Loopback
from workflow_cases import digests, ended, rows, spawn, untracked_code

import ordrum
from ordrum.evaluate.comparisons import read_comparisons
from ordrum.evaluate.summary import read_summary
from ordrum.graphs.edge_list import EdgeList
from ordrum.io.files import read_json
from ordrum.training.native.checkpoint import Checkpoint


@pytest.fixture
def results(tmp_path):
    with tarfile.open(Path(__file__).with_name("release_0_1_0") / "folder.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "results/s"


def test_its_vectors_load(results):
    file = results / "vectors/own/pelp/seed1.vec"
    expected = KeyedVectors.load_word2vec_format(file)
    for suffix in (".vec", ".bin"):
        vectors = ordrum.load(file.with_suffix(suffix))
        assert vectors.words == expected.index_to_key
        np.testing.assert_allclose(vectors.matrix, expected.vectors, atol=1e-4)
    assert vectors["hundarnas"].any()


def test_its_npz_has_no_words_and_names_the_file_that_has(results):
    with pytest.raises(ordrum.UserError, match=r"\.vec"):
        ordrum.load(results / "vectors/own/pelp/seed1.npz")


def test_its_store_of_vectors_from_elsewhere_loads(results, tmp_path):
    [download] = tmp_path.glob("resources/downloads/vectors/*/far.vec.gz")
    expected = KeyedVectors.load_word2vec_format(download, no_header=True)
    vectors = ordrum.load(results / "work/vectors/far.store")
    assert vectors.words == expected.index_to_key
    np.testing.assert_array_equal(vectors.matrix, expected.vectors)


def test_its_corpora_edges_checkpoint_and_tables_load(results):
    own, wiki = (ordrum.Corpus.load(results / "corpora" / name) for name in ("own", "wiki"))
    assert [own.words[row] for row in own.ids[-3:]] == ["och", "en", "valp"]
    assert len(wiki.ids) == 300

    edges = results / "graphs/own/pages.tsv"
    pairs = list(EdgeList.load(edges).pairs)
    assert pairs == [("hund", "valp"), ("valp", "hund")]
    assert len(ordrum.Graph.read(edges).within(own).weight) == 2

    file = results / "work/training/own/pelp/seed1/checkpoint.npz"
    state, progress = Checkpoint(file, "0.1.0").load()
    assert len(state["theta"]) == 2 * len(own.words) and progress.passes > 0

    for name, read in {"summary": read_summary, "comparisons": read_comparisons}.items():
        table = results / f"{name}.tsv"
        assert [row.task for row in read(table)] == [row["task"] for row in rows(table)] != []


def test_its_study_runs_unchanged_without_a_request(results, tmp_path):
    def scores():
        table = rows(results / "scores.tsv")
        keys = ("model", "task", "split", "metric")
        return {tuple(map(row.get, keys)): row["value"] for row in table if row["model"] == "far"}

    kept = "wikipedia/*", "corpora/*/*.npy", "corpora/*/*.tsv", "graphs/*/*.tsv", "sources/*"
    before, old_scores = digests(results, *kept), scores()
    with Loopback() as proxy:
        proxies = {"http_proxy": proxy.url, "https_proxy": proxy.url, "no_proxy": ""}
        command = [sys.executable, "-m", "ordrum.cli.start", "study.yaml", "--cores", "1"]
        shown = ended(spawn(command, tmp_path, {"TRACE": "1", **proxies}))
        assert not proxy.requests
    assert "Report:  results/s/report.html" in shown
    assert digests(results, *kept) == before and scores() == old_scores
    assert read_json(results / "corpora/wiki/statistics.json")["dump"]["date"] == "2026-08-01"
    assert not list(results.rglob("*.outdated*"))
    assert untracked_code(tmp_path) == {}
