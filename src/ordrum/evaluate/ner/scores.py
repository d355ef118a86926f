"""Entity-level precision, recall and F1, from counts by sentence."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ordrum.evaluate.bootstrap import Floats, Statistic, bca_interval
from ordrum.evaluate.ner.entities import TaggedSentence, entities
from ordrum.evaluate.ner.words import WordTable
from ordrum.evaluate.result import Items, Score

MIN_ENTITIES = 20
METRICS = ("f1", "precision", "recall")

Tags = Sequence[Sequence[str]]


class Counts(NamedTuple):
    """The number of entities in each sentence. `found` and `correct` have a list per repeat."""

    gold: list[int]
    found: list[list[int]]
    correct: list[list[int]]


def count_entities(sentences: Sequence[TaggedSentence], repeats: Sequence[Tags]) -> Counts:
    """Count gold, found and correct entities. A correct one has the right type and both ends."""
    gold = [entities(sentence.tags) for sentence in sentences]
    found = [list(map(entities, tags)) for tags in repeats]
    return Counts(
        list(map(len, gold)),
        [list(map(len, repeat)) for repeat in found],
        [[len(a & b) for a, b in zip(gold, repeat, strict=True)] for repeat in found],
    )


def statistic(metric: str, counts: Counts) -> Statistic:
    """Make a metric's mean over repeats a function of resampling counts. 0/0 counts as 0."""
    gold, found, correct = (np.array(part, np.float64).T for part in counts)
    of = {"f1": (gold[:, None] + found) / 2, "precision": found, "recall": gold[:, None]}[metric]

    def mean_share(weights: Floats) -> Floats:
        return np.mean((weights @ correct) / np.maximum(weights @ of, 0.5), axis=1)

    return mean_share


def value(metric: str, counts: Counts) -> float:
    return float(statistic(metric, counts)(np.ones((1, len(counts.gold))))[0])


def split_scores(
    task: str, split: str, sentences: Sequence[TaggedSentence], counts: Counts, words: WordTable
) -> Iterator[Score]:
    """Yield each metric's score on all of a split. `covered` counts the tokens with a vector."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    coverage = sum(token in words.rows for token in tokens), len(tokens)
    for metric in METRICS:
        if (gold := sum(counts.gold)) < MIN_ENTITIES:
            note = f"the sentences have {gold} entities, and a score needs {MIN_ENTITIES}"
            yield Score(task, split, metric, None, None, None, *coverage, note)
            continue
        interval = bca_interval(statistic(metric, counts), len(sentences))
        note = "" if interval else "the sentences vary too little to give an interval"
        low, high = interval or (None, None)
        yield Score(task, split, metric, value(metric, counts), low, high, *coverage, note)


def sentence_items(counts: Mapping[str, Counts]) -> Items:
    dev, test = counts["dev"], counts["test"]
    return {
        "id": list(range(len(dev.gold) + len(test.gold))),
        "split": ["dev"] * len(dev.gold) + ["test"] * len(test.gold),
        "gold": dev.gold + test.gold,
        "found": [a + b for a, b in zip(dev.found, test.found, strict=True)],
        "correct": [a + b for a, b in zip(dev.correct, test.correct, strict=True)],
    }
