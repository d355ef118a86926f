"""The folder of `to_model2vec`, as the real libraries load it."""

from pathlib import Path

import numpy as np
import pytest
from gensim.test.utils import datapath
from model2vec import StaticModel
from typer.testing import CliRunner

import ordrum
from ordrum import Corpus, UserError, Vectors
from ordrum.cli.main import app
from ordrum.text.policy import RECIPES, TextPolicy

NEWS = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()[:100]
SENTENCES = [sentence for text in NEWS for sentence in text.split(". ") if len(sentence) > 20]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def random_vectors(words, policy):
    return Vectors(words, np.random.default_rng(1).normal(1, size=(len(words), 32)), policy)


def test_both_libraries_give_nearly_our_rows():
    from sentence_transformers import SentenceTransformer

    vectors = ordrum.train(NEWS, "en", dim=32, epochs=2, min_count=1, threads=1)
    vectors.save("v.npz")
    assert CliRunner().invoke(app, "to-model2vec v.npz -o model").exit_code == 0
    peers = StaticModel.from_pretrained("model"), SentenceTransformer("model", device="cpu")
    for peer in peers:
        rows = peer.encode(SENTENCES)
        assert (rows * vectors.embed(SENTENCES)).sum(axis=1).mean() > 0.98
        np.testing.assert_allclose(np.linalg.norm(rows, axis=1), 1, atol=1e-4)
        np.testing.assert_allclose(*peer.encode(["fire", "fire qqq"]), atol=1e-5)
        assert not peer.encode(["qqq"]).any()


@pytest.mark.parametrize("keys", [*({"recipe": r} for r in RECIPES), {"keep_case": True}])
def test_each_recipe_has_its_tokenizer(keys):
    corpus = Corpus.from_texts(SENTENCES, "en", min_count=1, **keys)
    vectors = random_vectors(corpus.words, corpus.policy)
    vectors.to_model2vec("model")
    rows = StaticModel.from_pretrained("model").encode(SENTENCES)
    assert (rows * vectors.embed(SENTENCES)).sum(axis=1).mean() > 0.98


@pytest.mark.parametrize(
    ("language", "text"),
    [("sv", "Får EU:s e-post år 1984?"), ("fr", "L’école, 3,5"), ("tr", "IŞIK İzmir'de")],
)
def test_a_languages_own_spelling_gives_the_same_row(language, text):
    policy = TextPolicy(language, "words")
    vectors = random_vectors(policy.tokens(text), policy)
    vectors.to_model2vec("model")
    rows = StaticModel.from_pretrained("model").encode([text])
    np.testing.assert_allclose(rows, vectors.embed([text]), atol=1e-5)


def test_only_a_models_own_files_are_replaced():
    vectors = Vectors(["a", "b"], np.eye(2))
    for _ in range(2):
        vectors.to_model2vec("model")
    Path("config.json").write_text("mine")
    with pytest.raises(UserError, match=r"config\.json would be lost"):
        vectors.to_model2vec(".")
    assert sorted(path.name for path in Path().iterdir()) == ["config.json", "model"]
    assert Path("config.json").read_text() == "mine"
    Path("model/config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(UserError, match="would be lost"):
        vectors.to_model2vec("model")
