import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.spatial.distance import pdist

from ordrum.study.neighbours import flatten, look_up, look_up_all
from ordrum.text.policy import TextPolicy
from ordrum.vectors.vectors import Vectors

LETTERS = "abcdefghij"
WORDS = ["hund", "Kung", "kung", *(a + b for a in LETTERS for b in LETTERS)]


def ask(*queries, language="sv", words=WORDS):
    peer = KeyedVectors(8)
    peer.add_vectors(words, np.random.default_rng(1).normal(size=(len(words), 8)))
    return peer, look_up(Vectors(words, peer.vectors, TextPolicy(language)), *queries)


def test_neighbours_and_answers_are_gensims():
    vectors, found = ask(
        ["Hund", "saknas", "två ord"], [("aa", "bb", "cc")], words=WORDS[:1] + WORDS[3:]
    )
    assert found["neighbours"]["saknas"] == found["neighbours"]["två ord"] == []
    pairs = [
        (found["neighbours"]["Hund"], vectors.most_similar("hund", topn=8)),
        (found["analogies"][0]["answers"], vectors.most_similar(["bb", "cc"], ["aa"], topn=5)),
    ]
    for ours, theirs in pairs:
        assert [word for word, _ in ours] == [word for word, _ in theirs]
        assert dict(ours) == pytest.approx(dict(theirs), abs=1e-4)


def test_a_word_is_not_its_own_neighbour_in_another_case():
    _, found = ask(["kung"], words=WORDS[:3])
    assert [word for word, _ in found["neighbours"]["kung"]] == ["hund"]


@pytest.mark.parametrize(("language", "everyday"), [("sv", ["kung", "hund"]), ("fi", [])])
def test_every_language_gets_six_words_by_default(language, everyday):
    words = [word for word, near in ask(language=language)[1]["neighbours"].items() if near]
    assert len(words) == 6
    assert words[: len(everyday)] == everyday


def test_the_models_of_a_language_are_asked_the_same_words():
    matrix = np.random.default_rng(1).normal(size=(len(WORDS), 8))
    models = (("fi", WORDS), ("sv", WORDS), ("fi", WORDS[::-1]))
    found = look_up_all((Vectors(w, matrix, TextPolicy(code)) for code, w in models), None, None)
    first, swedish, last = (list(each["neighbours"]) for each in found)
    assert first == last != swedish


def test_any_word_of_an_alphabetical_file_can_be_a_neighbour(monkeypatch):
    monkeypatch.setattr("ordrum.study.neighbours.CANDIDATES", 10)
    vectors, found = ask(["aa"], words=WORDS[3:])
    assert dict(found["neighbours"]["aa"]).keys() == dict(vectors.most_similar("aa", topn=8)).keys()


def test_a_vocabulary_of_one_word_is_no_error():
    assert ask(words=["hund"])[1]["map"] == [{"word": "hund", "near": "hund", "x": 0, "y": 0}]


def test_the_map_keeps_the_distances_of_points_in_a_plane():
    random = np.random.default_rng(1)
    points = random.normal(size=(20, 2)) @ random.normal(size=(2, 30))
    assert pdist(flatten(points)) == pytest.approx(pdist(points))
