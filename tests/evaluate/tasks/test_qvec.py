from itertools import product

import numpy as np
import pytest
from scipy.linalg import subspace_angles
from sklearn.cross_decomposition import CCA
from sklearn.preprocessing import normalize

from ordrum.evaluate.oracles import read_oracle, write_oracle
from ordrum.evaluate.task import Context
from ordrum.evaluate.tasks.qvec import Cca, Qvec
from ordrum.text.policy import TextPolicy
from ordrum.vectors.vectors import Vectors

WORDS = ["".join(letters) for letters in product("abcdefgh", repeat=3)]
POLICY = TextPolicy("en")


def sample(random, words, signal=0.5):
    features = random.dirichlet(np.full(5, 0.2), words)
    mixing = np.sin(np.arange(40).reshape(5, 8) ** 2)
    return signal * features @ mixing + 0.5 * random.normal(size=(words, 8)), features


def by_angles(x, y):
    x, y = (normalize(m) - normalize(m).mean(axis=0) for m in (x, y))
    return np.cos(subspace_angles(x, y)).mean()


def score(folder, words, matrix, oracle, policy=POLICY):
    write_oracle(folder / "oracle", oracle)
    task = Qvec(test="qvec", language="en")
    return task.score(Vectors(words, matrix, policy), Context(prepared=folder / "oracle"))


def as_oracle(features):
    return {
        w: dict(zip("pqrst", row, strict=True)) for w, row in zip(WORDS, features, strict=False)
    }


def test_the_score_equals_scikit_learns_and_scipys(tmp_path):
    x, y = sample(np.random.default_rng(0), 500)
    result = score(tmp_path, WORDS[20:500], x[20:], as_oracle(y))
    u, v = CCA(5, tol=1e-12, max_iter=5000).fit_transform(normalize(x[20:]), normalize(y[20:]))
    expected = np.mean([np.corrcoef(a, b)[0, 1] for a, b in zip(u.T, v.T, strict=True)])
    cca, chance = result.scores
    assert cca.value == pytest.approx(expected, abs=1e-6)
    assert cca.value == pytest.approx(by_angles(x[20:], y[20:]), abs=1e-6)
    assert (cca.metric, cca.covered, cca.total) == ("cca", 480, 500)
    assert chance.value < cca.low < cca.value < cca.high
    assert result.items["qvec"]["id"] == WORDS[20:500]


def test_redundant_columns_add_no_correlation():
    x, y = sample(np.random.default_rng(0), 300)
    classes = np.eye(5)[y.argmax(axis=1)]
    cca = Cca(np.hstack([x, x]), np.pad(classes, ((0, 0), (0, 2))))
    assert cca.ranks == (8, 4)
    assert cca.value() == pytest.approx(by_angles(x, classes))


def test_influence_is_what_leaving_a_word_out_changes():
    x, y = sample(np.random.default_rng(0), 4000, signal=1)
    cca = Cca(x, y)
    without = [by_angles(np.delete(x, i, 0), np.delete(y, i, 0)) for i in range(10)]
    assert cca.influence()[:10] == pytest.approx(3999 * (cca.value() - np.array(without)), abs=0.02)


def test_intervals_cover_the_mean_score_of_such_samples():
    random = np.random.default_rng(1)
    samples = [Cca(*sample(random, 300)) for _ in range(600)]
    truth = np.mean([cca.value() for cca in samples])
    intervals = [cca.interval(halvings=10) for cca in samples]
    assert 0.93 <= np.mean([low <= truth <= high for low, high in intervals]) <= 0.97


def test_spellings_that_the_policy_merges_share_a_row(tmp_path):
    x, y = sample(np.random.default_rng(0), 100)
    oracle = as_oracle(y) | {"AAA": {"p": 2.0}, "two words": {"p": 1.0}}
    found = score(tmp_path, WORDS[:100], x, oracle).scores[0]
    y[0, 0] += 2
    assert (found.value, found.covered, found.total) == (pytest.approx(by_angles(x, y)), 101, 102)
    assert (found.low, found.note) == (None, "an interval needs 104 covered words")


@pytest.mark.parametrize(
    ("words", "vectors", "reason"),
    [
        (25, None, "cover 25 of 100 words, and a score needs 26"),
        (99, 1, "same vector"),
        (9, 0, "0 of"),
    ],
)
def test_no_number_comes_with_its_reason(tmp_path, words, vectors, reason):
    x, y = sample(np.random.default_rng(0), 100)
    x = x if vectors is None else np.full_like(x, vectors)
    for found in score(tmp_path, WORDS[:words], x[:words], as_oracle(y)).scores:
        assert found.value is None
        assert reason in found.note


def test_random_vectors_score_at_chance_on_semcor(data, tmp_path):
    oracle = read_oracle(data / "mirror/semcor_noun_verb.supersenses.en")
    matrix = np.random.default_rng(0).normal(size=(len(oracle), 100))
    cca, chance = score(
        tmp_path, list(oracle), matrix, oracle, TextPolicy("en", "tokenised")
    ).scores
    assert cca.covered == 4199
    assert [cca.value, chance.value] == pytest.approx([0.145, 0.145], abs=0.004)
    assert cca.low < chance.value < cca.high
