"""The index of a corpus's uses, and their vectors, against plain loops over the text."""

import numpy as np
import pytest

from ordrum import Corpus
from ordrum.analysis.contrasts.design import Design
from ordrum.analysis.contrasts.slices import in_order
from ordrum.analysis.contrasts.uses import Uses

WINDOW = 3


@pytest.fixture(scope="module")
def uses():
    """Documents of 1 to 11 tokens. A third have no slice, and some have one word alone."""
    random = np.random.default_rng(1)
    texts = [[f"w{n}" for n in random.zipf(1.5, random.integers(1, 12)) % 90] for _ in range(300)]
    corpus, numbers = Corpus.from_texts(texts, min_count=1, threads=1), np.arange(300)
    design = Design(random.integers(-1, 2, 300), 0 * numbers, numbers, random.random(300))
    return Uses(corpus, design, random.normal(size=(90, 7)).astype(np.float32), WINDOW)


def texts_of(corpus):
    return [ids.tolist() for ids in np.split(corpus.ids, corpus.documents[1:-1])]


def test_the_index_has_every_use_in_a_slice_and_no_other(uses):
    corpus = uses.corpus
    owners = np.repeat(np.arange(300), np.diff(corpus.documents))
    for row in range(len(corpus.words)):
        expected = np.flatnonzero((corpus.ids == row) & (uses.design.slices[owners] >= 0))
        postings = uses.find(row)
        assert postings.documents.tolist() == sorted(set(owners[expected]))
        found = postings.every(2)
        assert found.positions.tolist() == expected[::2].tolist()
        assert found.documents.tolist() == owners[expected[::2]].tolist()


@pytest.mark.parametrize("row", [0, 3])
def test_a_document_has_the_mean_of_its_uses_that_have_a_context(uses, row):
    expected = {}
    for document, ids in enumerate(texts_of(uses.corpus)):
        ids = np.array(ids)
        for at in np.flatnonzero((ids == row) & (uses.design.slices[document] >= 0)):
            weights = (WINDOW + 1 - abs(np.arange(len(ids)) - at)).clip(0) * (ids != row)
            if (use := weights @ uses.contexts[ids]).any():
                expected.setdefault(document, []).append(use / np.linalg.norm(use))
    sample = uses.sample(uses.find(row))
    assert sample.documents.tolist() == list(expected)
    means = np.array([np.mean(each, axis=0) for each in expected.values()])
    assert sample.vectors == pytest.approx(means, abs=1e-6)


def test_a_corpus_in_another_order_has_the_same_documents(uses):
    order, texts = np.random.default_rng(2).permutation(300), texts_of(uses.corpus)
    assert texts_of(in_order(uses.corpus, order)) == [texts[number] for number in order]
