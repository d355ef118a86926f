import numpy as np
import pytest

import ordrum
from ordrum import Graph, UserError, Vectors

PAIRS = Graph.from_pairs([("hund", "vovve"), ("hund", "valp", 3)])


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


@pytest.fixture
def foreign(tmp_path):
    words = ["Hund", "bil", "vovve", "hund", "VALP", "Bil"]
    Vectors(words, np.random.default_rng(1).normal(size=(6, 4))).save(tmp_path / "v.bin")
    return ordrum.load(tmp_path / "v.bin")


def test_every_spelling_of_a_word_ends_at_faruquis_fixed_point(foreign):
    before = foreign.matrix.copy()
    fitted, start = foreign.retrofit([PAIRS], pull=2, iterations=100), unit(before)
    neighbours = {
        "Hund": (fitted["vovve"] + 3 * fitted["VALP"]) / 4,
        "hund": (fitted["vovve"] + 3 * fitted["VALP"]) / 4,
        "vovve": fitted["hund"],
        "VALP": fitted["hund"],
    }
    assert fitted.words == foreign.words
    for word, own in zip(foreign, start, strict=True):
        expected = (own + 2 * neighbours.get(word, own)) / 3
        np.testing.assert_allclose(fitted[word], expected, atol=1e-6, err_msg=word)
    np.testing.assert_array_equal(foreign.matrix, before)


def test_a_strength_is_a_factor_on_a_graphs_weights(foreign):
    graphs = [Graph.from_pairs([("hund", word)], word) for word in ("vovve", "valp")]
    np.testing.assert_allclose(
        foreign.retrofit(graphs, strengths={"valp": 3}).matrix, foreign.retrofit([PAIRS]).matrix
    )


@pytest.mark.parametrize(
    ("graphs", "keys", "message"),
    [
        ([], {}, "graphs: .*at least 1"),
        (["synonyms"], {}, "Did you mean 'synonym'"),
        (["synonym"], {}, "needs the `language`"),
        ([("hund", "vovve")], {}, "Graph.from_pairs"),
        ([Graph.from_pairs([("älg", "ren")])], {}, "no edge lies inside the vocabulary"),
        ([PAIRS], {"pull": 0}, "pull: .*greater than 0"),
        ([PAIRS], {"strengths": {"other": 2}}, "names 'other'"),
    ],
)
def test_a_mistake_names_its_cause(foreign, graphs, keys, message):
    with pytest.raises(UserError, match=message):
        foreign.retrofit(graphs, **keys)
