"""Small texts in slices, and their plain posterior."""

import numpy as np
from training_cases import topic_text

from ordrum.training.native.slices import Passages, SliceRows


def sliced(text, of_document, ordered=True):
    """The rows, and all the text that is in a slice."""
    passages = Passages.of(text, np.array(of_document, np.int32))
    rows = SliceRows.of(passages, max(of_document) + 1, ordered)
    return rows, rows.text_of(passages)


def three_groups(tokens=120):
    return sliced(topic_text(tokens, 12, length=tokens // 6), [2, 0, 1, 0, -1, 2], ordered=False)


def plain_gradient(likelihood, problem, theta, examples):
    """The plain statement has as many context vectors as word vectors, so theta gets zeros."""
    padded = np.zeros((2 * problem.layout.words, problem.layout.dim))
    padded[: len(theta)] = theta[:, : problem.layout.dim]
    value, gradient = likelihood(problem, padded, examples)
    assert not gradient[len(theta) :].any()
    return value, gradient[: len(theta)]
