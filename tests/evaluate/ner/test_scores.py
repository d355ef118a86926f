from random import Random

import numpy as np
import pytest
from scipy import stats
from seqeval import metrics

from ordrum.evaluate.ner.entities import TaggedSentence
from ordrum.evaluate.ner.scores import METRICS, count_entities, split_scores, value
from ordrum.evaluate.ner.words import WordTable

TAGS = ["O", "O", "O", "B-PER", "I-PER", "B-LOC", "I-LOC", "I-WORK-OF-ART"]


def noisy(seed, sentences=60, repeats=2):
    random = Random(seed)
    gold = [random.choices(TAGS, k=random.randint(1, 12)) for _ in range(sentences)]
    found = [
        [[random.choice(TAGS) if random.random() < 0.2 else tag for tag in row] for row in gold]
        for _ in range(repeats)
    ]
    return [TaggedSentence(("a", *"b" * (len(tags) - 1)), tags) for tags in gold], found


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("seed", range(5))
def test_scores_equal_seqevals(metric, seed):
    sentences, repeats = noisy(seed)
    repeats.append([["O"] * len(sentence.tags) for sentence in sentences])
    gold, theirs = [sentence.tags for sentence in sentences], getattr(metrics, f"{metric}_score")
    expected = np.mean([theirs(gold, found, zero_division=0) for found in repeats])
    assert value(metric, count_entities(sentences, repeats)) == pytest.approx(expected, abs=1e-12)


def test_the_interval_is_scipys_over_sentences():
    sentences, repeats = noisy(1, repeats=1)
    counts = count_entities(sentences, repeats)
    f1, *_ = split_scores("ner", "test", sentences, counts, WordTable({"a": 1}, 2))
    expected = stats.bootstrap(
        (counts.gold, *counts.found, *counts.correct),
        lambda gold, found, correct, axis: 2 * correct.sum(axis) / (gold + found).sum(axis),
        paired=True,
        rng=1,
    ).confidence_interval
    assert (f1.low, f1.high) == pytest.approx(expected, abs=0.005)
    assert (f1.covered, f1.total) == (60, sum(len(sentence.tags) for sentence in sentences))


def test_few_entities_give_a_reason_and_no_number():
    sentences, repeats = noisy(1, sentences=3)
    counts = count_entities(sentences, repeats)
    scores = list(split_scores("ner", "test", sentences, counts, WordTable({}, 1)))
    assert [score.value for score in scores] == [None] * 3
    assert "a score needs 20" in scores[0].note
