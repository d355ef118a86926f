"""The gloss relation: from a word to each word of its definitions."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.relations.definition import definition_words
from ordrum.graphs.relations.relation import Link, Relation
from ordrum.registry import register

HALF_WEIGHT_SHARE = 1e-4
"""The share of all tokens at which a word gets the weight 1/2.

It is the `a` of smooth inverse frequency (Arora, Liang and Ma 2017).
"""


@register
class Gloss(Relation):
    name = "gloss"
    needs = "definitions"
    ties = ("word-context",)
    is_directed = True

    def links(self, entries: Iterable[Entry]) -> Iterator[Link]:
        weights = frequency_weights(self.counts)
        for entry in entries:
            # Most headwords are unknown, and reading their definitions is most of the work.
            if entry.word_class != "affix" and self.spell(entry.headword) in self.counts:
                sense_weight = entry.weight()
                for definition in entry.definitions:
                    for word in definition_words(definition, self.policy):
                        if weight := weights.get(word, 1.0):
                            yield Link(entry.headword, word, sense_weight * weight)


def frequency_weights(counts: Mapping[str, int]) -> dict[str, float]:
    """Weigh frequent words down, and give 0 to the commonest, which make up half of the text."""
    falling = np.sort(np.fromiter(counts.values(), np.float64))[::-1]
    total = falling.sum()
    highest = falling[np.searchsorted(falling.cumsum(), total / 2)]
    half = float(HALF_WEIGHT_SHARE * total)
    return {word: half / (half + n) if n <= highest else 0.0 for word, n in counts.items()}
