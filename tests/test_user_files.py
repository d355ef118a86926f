"""What ordrum saves never takes the place of a user's file, and is never taken for text."""

import numpy as np
import pytest

import ordrum
from ordrum import Corpus, Graph, UserError, Vectors

TEXT = "En hund skäller och en katt jamar.\n\n" * 20
WORDS = [a + b for a in "abcde" for b in "fghij"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/a.txt").write_text(TEXT, "utf-8")


@pytest.fixture
def fitted():
    vectors = Vectors(WORDS, np.random.default_rng(1).normal(size=(25, 4)))
    return vectors.retrofit([Graph.from_pairs([("af", "ag"), ("af", "ah")])])


@pytest.mark.parametrize("name", ["v.vec", "v.txt", "v.bin", "v.vec.gz", "v.npz"])
def test_pairs_that_a_graph_joined_stay_unscored_in_every_format(tmp_path, fitted, name):
    (tmp_path / "pairs.tsv").write_text("".join(f"af {w} {n}\n" for n, w in enumerate(WORDS[1:])))

    def covered():
        table = ordrum.score(name, language="sv", tests={"mine": {"pairs": "pairs.tsv"}})
        return table.query("task == 'mine' and split == 'all'")["covered"].iloc[0]

    fitted.save(name)
    assert covered() == 22
    Vectors(WORDS, fitted.matrix).save(name)
    assert covered() == 24


def test_a_folder_gives_the_same_corpus_after_saving_in_it(fitted, caplog):
    before = Corpus.read("texts", "sv")
    for name in ("v.vec", "v.txt", "v.txt.gz", "w.bin", "w.npz"):
        fitted.save(f"texts/{name}")
    before.save("texts/corpus")
    assert Corpus.read("texts", "sv").vocabulary == before.vocabulary
    assert "Skipped as vectors or saved corpora" in caplog.text


def test_a_text_is_not_saved_over(tmp_path, fitted):
    with pytest.raises(UserError, match="txt: this file holds no vectors"):
        fitted.save("texts/a.txt")
    assert (tmp_path / "texts/a.txt").read_text("utf-8") == TEXT


def test_a_corpus_replaces_only_a_corpus(tmp_path):
    corpus = Corpus.read("texts", "sv")
    (tmp_path / "texts/metadata.jsonl").write_text("{}")
    with pytest.raises(UserError, match="jsonl would be lost"):
        corpus.save("texts")
    corpus.save("saved")
    corpus.save("saved")
    assert ordrum.train("saved", dim=4, threads=1).words == corpus.words


def test_files_are_paths_and_a_list_of_strings_is_text(tmp_path):
    assert "hund" in ordrum.train(tmp_path.glob("texts/*"), dim=4, threads=1)
    with pytest.raises(UserError, match="names a file"):
        ordrum.train(["texts/a.txt"] * 9)


@pytest.mark.parametrize(
    "call",
    [
        lambda v: v.save(None),
        lambda v: v.save("v.vec", threads=-1),
        lambda v: v.save("v" * 245 + ".vec"),
        lambda v: v.retrofit(None),
        lambda v: v.first(-1),
        lambda v: Vectors(["a", "a"], np.eye(2)),
        lambda v: Vectors(["a", "b"], [[1], [1, 2]]),
        lambda v: Graph.read([("a", "b")]),
        lambda v: Corpus.load(None),
        lambda v: ordrum.train("texts", graphs=5),
        lambda v: ordrum.train("texts", subwords=False),
    ],
)
def test_a_wrong_argument_is_a_user_error(fitted, call):
    with pytest.raises(UserError):
        call(fitted)
