from dataclasses import replace

import numpy as np
import pytest
import yaml
from training_cases import stem_sentences

import ordrum
from ordrum.cli.home import HOME
from ordrum.models.collapse import mean_cosine
from ordrum.models.presets import Size
from ordrum.models.settings import ModelSettings
from ordrum.training.settings import Settings

WIKIPEDIA = {"sv": "corpus/sv/svwiki_2011.txt.gz", "en": "corpus/en/*.gz"}


def settings(tokens, language="sv", **keys):
    return ModelSettings(**keys).recipe(language).settings(Size(tokens, 200_000))


@pytest.mark.parametrize("tokens", [20_000_000, 10**9])
def test_from_20_million_tokens_on_the_default_is_the_thesis(tokens):
    thesis = {"dim": 100, "window": 5, "negatives": 5, "subsample": 1e-5, "epochs": 15}
    assert settings(tokens) == Settings(**thesis)


def test_a_key_that_is_given_beats_the_preset_and_the_size():
    assert settings(400_000).subsample == 200 / 400_000
    assert settings(400_000, subsample=1e-5).subsample == 1e-5
    general = settings(10**8, preset="general")
    assert (general.subwords, general.export, general.remove_top) == ((4, 6), "sum", 3)
    given = {"dim": 100, "subwords": None, "remove_top": 0, "epochs": 15}
    assert settings(10**8, preset="general", **given) == replace(general, **given)


@pytest.mark.parametrize(
    "keys", [{"dim": 2}, {"engine": "gensim", "loss": "hierarchical-softmax"}, {"subwords": None}]
)
def test_the_presets_values_give_way_to_keys_that_they_would_conflict_with(keys):
    assert np.isfinite(ordrum.train(stem_sentences(100), threads=1, **keys).matrix).all()


def test_best_without_lexicons_is_general_and_says_so(caplog):
    best, general = (
        ordrum.train(stem_sentences(100), "fi", preset=preset, threads=1)
        for preset in ("best", "general")
    )
    np.testing.assert_array_equal(best.matrix, general.matrix)
    assert "so it is 'general'" in caplog.text


def once_for_each_relation(within):
    built = {}

    def shared(graph, words):
        if graph.settings not in built:
            built[graph.settings] = within(graph, words)
        return built[graph.settings]

    return shared


def test_best_is_the_recipe_of_its_study_and_joins_no_test_pair(data, mirrored, monkeypatch):
    corpus = ordrum.Corpus.read(data / WIKIPEDIA["sv"], "sv", max_tokens=100_000, threads=1)
    study = yaml.safe_load((HOME / "config/studies/best.yaml").read_text("utf-8"))
    # Reading SAOL and finding its links is most of the time, so the three uses share it.
    monkeypatch.setattr(ordrum.Graph, "within", once_for_each_relation(ordrum.Graph.within))
    graphs = [ordrum.Graph.from_lexicons(name=n, **keys) for n, keys in study["graphs"].items()]
    keys = study["models"]["pelp"] | {"graphs": graphs, "subsample": 1e-3}
    pelp = ordrum.train(corpus, preset="thesis", threads=1, **keys)
    last = study["models"]["best"]
    expected = pelp.retrofit(graphs, pull=last["retrofit"]["pull"], strengths=last["strengths"])

    best = ordrum.train(corpus, preset="best", subsample=1e-3, remove_top=3, threads=1)

    np.testing.assert_array_equal(best.matrix, expected.matrix)
    told, untold = (
        ordrum.score(v, "supersim") for v in (best, replace(best, edges=pelp.edges[:0]))
    )
    assert told["covered"][:6].tolist() == untold["covered"].tolist()


@pytest.mark.parametrize("language", WIKIPEDIA)
@pytest.mark.parametrize("engine", ["ordrum", "gensim", "fasttext"])
def test_default_settings_do_not_collapse_on_50_000_tokens(data, language, engine):
    corpus = ordrum.Corpus.read(data / WIKIPEDIA[language], language, max_tokens=50_000, threads=1)
    rows = ordrum.train(corpus, preset="thesis", engine=engine, threads=1).matrix[:2000]
    units = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    cosines = (units @ units.T)[np.triu_indices(len(units), 1)]
    assert mean_cosine(rows) == pytest.approx(cosines.mean(), abs=1e-4)
    assert cosines.mean() < 0.6


def test_300_000_tokens_give_sound_vectors_unless_a_key_collapses_them(data, mirrored, caplog):
    keys = {"max_tokens": 300_000, "recipe": "thesis", "threads": 1}
    corpus = ordrum.Corpus.read(data / WIKIPEDIA["sv"], "sv", **keys)
    for preset in ("thesis", "general"):
        scores = ordrum.score(ordrum.train(corpus, preset=preset, threads=1), "supersim")
        assert scores.query("task == 'supersim-relatedness' and split == 'all'").value.item() >= 0.3
    assert "collapsed" not in caplog.text

    vectors = ordrum.train(corpus, preset="thesis", subsample=1e-5, threads=1)
    assert (
        "collapsed" in caplog.text and "Raise `subsample` to 0.0008" in vectors.record["collapse"]
    )
