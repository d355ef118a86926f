"""Words in alphabetical order, where the first are not the most frequent."""

from itertools import product

import numpy as np
import pytest

import ordrum
from ordrum import Vectors
from ordrum.training.export import collapse_notice

LOWER = ["".join(letters) for letters in product("abcdefghijklmåäö", repeat=3)]
CASED = np.random.default_rng(1).permutation([*LOWER, *map(str.title, LOWER[::2])]).tolist()


def vectors_of(words):
    return Vectors(words, np.random.default_rng(1).normal(size=(len(words), 8)))


@pytest.mark.parametrize(
    ("words", "is_alphabetical"),
    [
        (LOWER, True),
        (LOWER[::-1], True),
        (sorted(CASED), True),
        (sorted(CASED, key=str.lower), True),
        (sorted(CASED[:4000]) + CASED[4000:], True),
        (CASED, False),
        # Most words occur once or twice, and equally frequent ones are sorted.
        (CASED[:900] + sorted(CASED[900:2000]) + sorted(CASED[2000:]), False),
    ],
)
def test_the_order_is_recognised(words, is_alphabetical):
    vectors = vectors_of(words)
    assert vectors.is_alphabetical == is_alphabetical
    assert (len(set(vectors.frequencies)) == 1) == is_alphabetical


def test_a_capital_that_is_sorted_first_does_not_stand_for_the_word():
    vectors = vectors_of(sorted(CASED))
    assert vectors.rows["Aaa"] < vectors.rows["aaa"] == vectors.index["aaa"]


def test_a_collapse_is_judged_on_the_whole_alphabet():
    vectors = vectors_of(LOWER)
    vectors.matrix[:2000] += 10
    assert collapse_notice(vectors) is None
    vectors.matrix[2000:] += 10
    assert "collapsed" in collapse_notice(vectors)


def test_reading_only_the_first_words_warns(tmp_path, caplog):
    vectors_of(LOWER).save(tmp_path / "v.vec")
    ordrum.load(tmp_path / "v.vec", first=500)
    assert "alphabetical order, so not the most frequent" in caplog.text
