import gzip
import hashlib
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from loopback import Loopback

import ordrum
from ordrum.errors import UserError
from ordrum.evaluate.comparisons import read_comparisons
from ordrum.evaluate.scores import read_scores
from ordrum.io.downloads.sources import Checksum
from ordrum.io.files import read_json
from ordrum.study.schema.load import load_study
from ordrum.study.stored import store_vectors
from ordrum.vectors.read import read_vectors
from ordrum.vectors.vectors import Vectors

FASTTEXT = Path(datapath("lee_fasttext_new.bin"))
WORD2VEC = Path(datapath("euclidean_vectors.bin"))


def stored(tmp_path, file, **reading):
    store_vectors(file, tmp_path / "store", tmp_path / "record.json", **reading)
    return tmp_path / "store", read_json(tmp_path / "record.json")


@pytest.mark.parametrize("file", [FASTTEXT, WORD2VEC, Path(datapath("test_glove.txt"))])
def test_a_store_reads_as_its_file(tmp_path, file):
    store, record = stored(tmp_path, file)
    for first in (None, 9):
        ours, plain = read_vectors(store, first), read_vectors(file, first)
        assert ours.words == plain.words
        np.testing.assert_array_equal(ours.matrix, plain.matrix)
    np.testing.assert_equal(*(v.ngrams and v.ngrams.means(["öar"]) for v in (ours, plain)))
    assert record["sha256"] == hashlib.sha256(file.read_bytes()).hexdigest()
    assert record["subwords"] == ([3, 6] if file == FASTTEXT else None)


def test_a_store_remembers_the_edges_that_shaped_an_npz(tmp_path):
    Vectors(list("abc"), np.eye(3), edges=np.array([[0, 2], [2, 1]])).save(tmp_path / "v.npz")
    vectors = read_vectors(stored(tmp_path, tmp_path / "v.npz")[0])
    assert (vectors.words, vectors.edges.tolist()) == (list("abc"), [[0, 2], [2, 1]])
    np.testing.assert_array_equal(vectors.matrix, np.eye(3))


def test_undecodable_words_are_left_out_only_on_request(tmp_path):
    (tmp_path / "cut.vec").write_bytes(b"hund 1 2\nb\xc3 3 4\nhund 5 6\nkatt 7 8\n")
    with pytest.raises(UserError, match=r"line 2: .* `skip_undecodable: true`"):
        stored(tmp_path, tmp_path / "cut.vec")
    assert [path.name for path in tmp_path.iterdir()] == ["cut.vec"]
    store, record = stored(tmp_path, tmp_path / "cut.vec", skip_undecodable=True)
    assert read_vectors(store).matrix.tolist() == [[1, 2], [7, 8]]
    assert record["left_out"] == {"undecodable": 1, "repeated": 1}


def test_an_own_file_is_held_to_its_checksum(tmp_path):
    with pytest.raises(UserError, match="wrong checksum"):
        stored(tmp_path, WORD2VEC, checksum=Checksum("md5", "0" * 32))


OWN = {"language": "en", "file": str(WORD2VEC)}


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"baseline": "c"}, "baseline: no model or vectors are called 'c'. Did you mean 'cc'"),
        ({"models": {"CC": {}}}, "vectors.cc: a model has this name too"),
        ({"models": {"random-table": {}}}, "models.random-table: this name is kept"),
        ({"corpora": {"External": {"language": "en", "files": __file__}}}, "name is kept"),
        ({"vectors": {"cc": OWN | {"file": "absent.vec"}}}, "vectors.cc.file: there is no file"),
        ({"vectors": {"cc": OWN | {"file": "s3://a/b.vec"}}}, "not s3://"),
        ({"vectors": {"cc": OWN | {"checksum": "md5:" + "a" * 64}}}, "is no sha256, sha1 or md5"),
        ({"vectors": {"cc": OWN | {"member": "a.txt"}}}, "`file` is none"),
    ],
)
def test_mistakes_in_the_study(study, message):
    with pytest.raises(UserError, match=message):
        load_study({"name": "mine", "vectors": {"cc": OWN}} | study)


def test_a_study_of_only_vectors_from_elsewhere_gives_the_scores_of_a_call(tmp_path, monkeypatch):
    peer = KeyedVectors.load_word2vec_format(WORD2VEC, binary=True)
    packed = gzip.compress(WORD2VEC.read_bytes())
    with zipfile.ZipFile(tmp_path / "två modeller.zip", "w") as archive:
        archive.writestr("README", "")
        archive.write(FASTTEXT, "lee.bin")
    with Loopback() as server:
        url = server.serve("/news.bin.gz", packed)
        vectors = {
            "news": {"file": url, "checksum": hashlib.sha1(packed).hexdigest()},
            "lee": {"file": "två modeller.zip", "member": "lee.bin"},
        }
        study = {
            "name": "mine",
            "sources": {"wordsim353.tsv": datapath("wordsim353.tsv")},
            "vectors": {name: {"language": "en", **file} for name, file in vectors.items()},
            "evaluate": ["wordsim"],
            "baseline": "news",
        }
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
        command = [sys.executable, "-m", "snakemake", "-s", Path(__file__).parents[2] / "Snakefile"]
        command += ["results/mine/scores.tsv", "results/mine/comparisons.tsv", "-c1"]
        done = subprocess.run(
            [*command, "--configfile", "study.yaml"], cwd=tmp_path, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stderr
    rows = read_scores(tmp_path / "results/mine/scores.tsv")
    assert {(row.corpus, row.seed) for row in rows} == {("external", "")}
    scores = {
        (row.model, row.task): row for row in rows if (row.split, row.metric) == ("all", "spearman")
    }
    assert scores.keys() == {("news", "wordsim"), ("lee", "wordsim"), ("lee", "wordsim-subwords")}
    assert scores["lee", "wordsim-subwords"].covered == 353
    expected = peer.evaluate_word_pairs(datapath("wordsim353.tsv"))[1].statistic
    assert scores["news", "wordsim"].value == pytest.approx(expected, abs=1e-3)
    compared = read_comparisons(tmp_path / "results/mine/comparisons.tsv")
    [row] = (row for row in compared if (row.task, row.split) == ("wordsim", "all"))
    assert (row.model, row.baseline, row.note) == ("lee", "news", "")
    assert row.low < row.difference < row.high

    monkeypatch.setenv("ORDRUM_MIRROR", str(Path(datapath("wordsim353.tsv")).parent))
    table = pd.read_csv(tmp_path / "results/mine/scores.tsv", sep="\t").query("model == 'lee'")
    pd.testing.assert_frame_equal(
        ordrum.score(FASTTEXT, "wordsim", "en"), table.iloc[:, 3:].reset_index(drop=True), atol=1e-6
    )
