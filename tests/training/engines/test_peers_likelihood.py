import numpy as np
import pytest

from ordrum.corpus.text import Text
from ordrum.errors import UserError
from ordrum.training.engines import peers
from ordrum.training.settings import Settings

# Three documents: "a b c", "b" and "c a".
TEXT = Text(
    list("abc"), np.array([2, 2, 2]), np.array([0, 1, 2, 1, 2, 0], np.int32), np.array([0, 3, 4, 6])
)
ROWS = np.array([1, 4, 3])
INPUTS, OUTPUTS = np.random.default_rng(0).normal(size=(2, 3, 5)).astype(np.float32)
NEGATIVE_C = peers.negative_sampling(np.array([0.0, 0.0, 1.0]), 2)


def examples(architecture):
    settings = Settings(architecture=architecture, window=1)
    return peers.draw_examples(TEXT, np.array([0]), settings, np.ones(3), ROWS)


def surprise(score):
    return -np.log(1 / (1 + np.exp(-score)))


def test_cbow_with_negatives_follows_the_formula():
    a, b, c = INPUTS
    cases = [(b, 0), ((a + 3 * c) / 4, 1), (b, 2), (a, 2), (c, 0)]
    expected = np.mean(
        [
            surprise(hidden @ OUTPUTS[target]) + 2 * (target != 2) * surprise(-hidden @ OUTPUTS[2])
            for hidden, target in cases
        ]
    )
    losses = peers.checked_losses([examples("cbow")], INPUTS, OUTPUTS, NEGATIVE_C, 0.05)
    assert losses == [pytest.approx(expected, rel=1e-5)]


def test_skipgram_with_a_tree_follows_the_formula():
    nodes, signs = [[1], [1, 0], [1, 0]], [[1], [-1, 1], [-1, -1]]
    pairs = [(0, 1), (1, 0), (1, 2), (2, 1), (2, 0), (0, 2)]
    expected = np.mean(
        [
            surprise(signs[target] * (OUTPUTS[nodes[target]] @ INPUTS[source])).sum()
            for source, target in pairs
        ]
    )
    tree = peers.hierarchical_softmax(np.array([[3, -1], [2, 1], [2, 0]]))
    losses = peers.checked_losses([examples("skipgram")], INPUTS, OUTPUTS, tree, 0.05)
    assert losses == [pytest.approx(expected, rel=1e-5)]


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_one_value_that_is_not_finite_stops_training(value):
    inputs = INPUTS.copy()
    inputs[1, 1] = value
    with pytest.raises(UserError, match=r"`learning_rate` below 0\.05"):
        peers.checked_losses([], inputs, OUTPUTS, NEGATIVE_C, 0.05)
