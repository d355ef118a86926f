"""Training a run's taggers, and scoring them."""

import logging
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from ordrum.device import Device
from ordrum.evaluate.result import Result, Variant
from ordrum.ner.counts import count_entities, value
from ordrum.ner.entities import entities
from ordrum.ner.scores import sentence_items, split_scores
from ordrum.ner.settings import TaggerSettings
from ordrum.ner.splits import Splits
from ordrum.ner.training import TaggerEpoch, example_of, train_tagger, using_torch
from ordrum.ner.words import WordTable
from ordrum.progress import progress_bar

logger = logging.getLogger(__name__)

SCORED_SPLITS = ("dev", "test")


@dataclass(frozen=True)
class Repeats:
    settings: TaggerSettings
    count: int
    seed: int
    shuffled: bool = False
    device: Device = "cpu"


@dataclass(frozen=True)
class _Repeat:
    epochs: list[TaggerEpoch]
    best: int
    tags: dict[str, list[list[str]]]


def score_taggers(
    variant: Variant, setup: Repeats, splits: Splits, words: WordTable, threads: int
) -> Result:
    repeats = []
    with (
        using_torch(setup.device, threads) as device,
        progress_bar("NER", setup.count, " taggers") as bar,
    ):
        for number in range(setup.count):
            repeats.append(_repeat(setup, splits, words, number, device))
            bar.update()
    counts = {
        split: count_entities(splits.by_name[split], [repeat.tags[split] for repeat in repeats])
        for split in SCORED_SPLITS
    }
    scores = [
        score
        for split in SCORED_SPLITS
        for score in split_scores(variant.name, split, splits.by_name[split], counts[split], words)
    ]
    details = {
        "settings": asdict(replace(setup.settings, epochs=len(repeats[0].epochs))),
        "shuffled": setup.shuffled,
        "device": device.partition(":")[0],
        "splits": _sizes(splits),
        "repeats": [_curves(repeat, splits) for repeat in repeats],
        "example": _example(repeats[0], splits),
    }
    return Result(details=details).add(variant, scores, sentence_items(counts))


def _repeat(setup: Repeats, splits: Splits, words: WordTable, number: int, device: str) -> _Repeat:
    logger.debug(f"Repeat {number + 1} of {setup.count}")
    seed, shuffle = map(int, np.random.SeedSequence([setup.seed, number]).generate_state(2))
    if setup.shuffled:
        words = words.shuffled(shuffle)
    trained = train_tagger(splits.train, splits.dev, words, setup.settings, seed, device)
    tags = {split: trained.tag(splits.by_name[split]) for split in SCORED_SPLITS}
    return _Repeat(trained.epochs, trained.best, tags)


def _sizes(splits: Splits) -> dict[str, dict[str, int]]:
    return {
        split: {
            "sentences": len(sentences),
            "tokens": sum(len(sentence.tokens) for sentence in sentences),
            "entities": sum(len(entities(sentence.tags)) for sentence in sentences),
            "dropped": splits.dropped.get(split, 0),
        }
        for split, sentences in splits.by_name.items()
    }


def _curves(repeat: _Repeat, splits: Splits) -> dict[str, Any]:
    return {
        "train_loss": [epoch.train_loss for epoch in repeat.epochs],
        "dev_loss": [epoch.dev_loss for epoch in repeat.epochs],
        "dev_f1": [epoch.dev_f1 for epoch in repeat.epochs],
        "best_epoch": repeat.best + 1,
        "test_f1": value("f1", count_entities(splits.test, [repeat.tags["test"]])),
    }


def _example(repeat: _Repeat, splits: Splits) -> dict[str, Any]:
    tokens, gold = splits.dev[example_of(splits.dev)]
    tags = [epoch.example_tags for epoch in repeat.epochs]
    return {"tokens": tokens, "gold": gold, "tags_by_epoch": tags}
