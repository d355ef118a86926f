"""Entity-level precision, recall and F1, from counts by sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ordrum.evaluate.bootstrap import Floats, Statistic
from ordrum.ner.entities import TaggedSentence, entities

METRICS = ("f1", "precision", "recall")

Tags = Sequence[Sequence[str]]


class Counts(NamedTuple):
    """Entities in each sentence. `found` and `correct` have a list for each repeat."""

    gold: list[int]
    found: list[list[int]]
    correct: list[list[int]]


def count_entities(sentences: Sequence[TaggedSentence], repeats: Sequence[Tags]) -> Counts:
    """An entity is correct if its type and both its ends are."""
    gold = [entities(sentence.tags) for sentence in sentences]
    found = [list(map(entities, tags)) for tags in repeats]
    return Counts(
        list(map(len, gold)),
        [list(map(len, repeat)) for repeat in found],
        [[len(a & b) for a, b in zip(gold, repeat, strict=True)] for repeat in found],
    )


def statistic(metric: str, counts: Counts) -> Statistic:
    """The mean over the repeats. As in seqeval, a share of nothing is 0."""
    gold, found, correct = (np.array(part, np.float64).T for part in counts)
    of = {"f1": (gold[:, None] + found) / 2, "precision": found, "recall": gold[:, None]}[metric]

    def mean_share(weights: Floats) -> Floats:
        return np.mean((weights @ correct) / np.maximum(weights @ of, 0.5), axis=1)

    return mean_share


def value(metric: str, counts: Counts) -> float:
    return float(statistic(metric, counts)(np.ones((1, len(counts.gold))))[0])
