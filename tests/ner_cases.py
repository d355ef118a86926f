"""A small tagging task that only the vectors can solve, and a tagger that learns it in a moment."""

from random import Random

import numpy as np

from ordrum.evaluate.ner.entities import TaggedSentence
from ordrum.evaluate.ner.settings import TaggerSettings
from ordrum.evaluate.ner.splits import Splits
from ordrum.evaluate.ner.words import frozen_table

TINY = TaggerSettings(
    width=12, heads=2, feed_forward=12, input_dropout=0, learning_rate=0.02, batch=16, epochs=4
)
TAGS = {"per": "B-PER", "loc": "B-LOC", "word": "O"}


def sentence(text):
    """From `Anna/B-PER sover`."""
    pairs = [word.partition("/")[::2] for word in text.split()]
    return TaggedSentence(tuple(token for token, _ in pairs), tuple(tag or "O" for _, tag in pairs))


def planted_splits():
    """Each split has words of its own, all of one shape."""
    random = Random(1)

    def sentences(count, letters):
        kinds = [
            random.choices(list(TAGS), [1, 1, 3], k=random.randint(3, 9)) for _ in range(count)
        ]
        return [
            TaggedSentence(
                tuple(kind + "".join(random.choices(letters, k=2)) for kind in row),
                tuple(TAGS[kind] for kind in row),
            )
            for row in kinds
        ]

    parts = sentences(120, "abcdef"), sentences(40, "ghijkl"), sentences(40, "mnopqr")
    return Splits(*parts, dropped={"dev": 0, "test": 0})


def planted_vectors(splits):
    random = np.random.default_rng(1)
    centres = {kind: random.normal(size=8) for kind in TAGS}
    return {
        token: (centres[token[:-2]] + random.normal(scale=0.2, size=8)).astype(np.float32)
        for token in splits.tokens
    }


def planted_words(splits):
    return frozen_table({token: [token] for token in splits.tokens}, planted_vectors(splits))
