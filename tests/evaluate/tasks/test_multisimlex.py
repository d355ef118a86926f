"""Multi-SimLex is read from Concepticon's table, and scores vectors in its twelve languages."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

import ordrum
from ordrum.graphs.multisimlex import FILE, LANGUAGES, read_multisimlex


def test_the_english_pairs_are_those_of_an_independent_reading(data):
    expected = pd.read_csv(data / "checks/multisimlex-english.tsv", sep="\t", keep_default_na=False)
    pairs = read_multisimlex(data / "mirror" / FILE, "en")
    assert [[pair.a, pair.b] for pair in pairs] == expected[["word1", "word2"]].to_numpy().tolist()
    assert [pair.number for pair in pairs] == pytest.approx(expected.score, abs=1e-4)


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_all_pairs_and_its_ratings_follow_the_english(data, language):
    pairs, english = (read_multisimlex(data / "mirror" / FILE, code) for code in (language, "en"))
    assert len(pairs) == 1888 and all(pair.a and pair.b for pair in pairs)
    assert spearmanr(*([pair.number for pair in each] for each in (pairs, english)))[0] > 0.6


def test_finnish_vectors_are_scored_by_default(data, mirrored):
    pairs = read_multisimlex(data / "mirror" / FILE, "fi")
    pairs = [p for p in pairs if all(word.isalpha() and word.islower() for word in (p.a, p.b))]
    words = sorted({word for pair in pairs for word in (pair.a, pair.b)})
    vectors = ordrum.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 8)))

    row = (
        ordrum.score(vectors, language="fi").set_index(["task", "split"]).loc["multisimlex", "all"]
    )

    cosines = [vectors.similarity(pair.a, pair.b) for pair in pairs]
    assert row.value == pytest.approx(spearmanr(cosines, [p.number for p in pairs])[0], abs=0.01)
    assert len(pairs) <= row.covered < row.total == 1888


def test_no_built_in_graph_joins_a_pair(data, mirrored):
    pairs = {frozenset((p.a, p.b)) for p in read_multisimlex(data / "mirror" / FILE, "en")}
    words = sorted(word for word in set().union(*pairs) if word.isalpha() and word.islower())
    corpus = ordrum.Corpus.from_texts([words], "en", min_count=1)
    edges = ordrum.Graph.from_lexicons("synonym").within(corpus)
    assert len(edges.a) > 500 and pairs.isdisjoint(
        map(frozenset, zip(edges.a, edges.b, strict=True))
    )


@pytest.mark.parametrize(
    "text", ["word1\tword2\tscore\na\tb\t1\n", "SIMLEX_IDS\tENGLISH\n1:1\ta\n"]
)
def test_another_table_is_refused_by_name(tmp_path, text):
    (tmp_path / FILE).write_text(text)
    with pytest.raises(ordrum.UserError, match=f"{FILE}: it is damaged"):
        read_multisimlex(tmp_path / FILE, "en")
