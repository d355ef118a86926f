"""The rows of scores.tsv that a tagger's counts give."""

from collections.abc import Iterator, Mapping, Sequence

from ordrum.evaluate.bootstrap import bca_interval
from ordrum.evaluate.result import Items, Score
from ordrum.ner.counts import METRICS, Counts, statistic, value
from ordrum.ner.entities import TaggedSentence
from ordrum.ner.words import WordTable

MIN_ENTITIES = 20


def split_scores(
    task: str, split: str, sentences: Sequence[TaggedSentence], counts: Counts, words: WordTable
) -> Iterator[Score]:
    """Every token is scored. `covered` counts those that have a vector."""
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
