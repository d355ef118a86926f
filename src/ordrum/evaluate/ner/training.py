"""Training a run's taggers, which see only `train` and `dev`, and then scoring them."""

import copy
import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from ordrum.errors import UserError
from ordrum.evaluate.ner.entities import TaggedSentence, entities
from ordrum.evaluate.ner.scores import count_entities, sentence_items, split_scores, value
from ordrum.evaluate.ner.settings import TaggerSettings
from ordrum.evaluate.ner.splits import Splits
from ordrum.evaluate.ner.tagger import (
    NO_TAG,
    EncodedSentence,
    Encoding,
    PaddedBatch,
    Tagger,
    groups_by_length,
    padded,
    shuffled_groups,
)
from ordrum.evaluate.ner.words import UNKNOWN, WordTable
from ordrum.evaluate.result import Result, Variant
from ordrum.system import progress_bar
from ordrum.training.device import Device, claimed_device

logger = logging.getLogger(__name__)

SCORED_SPLITS = ("dev", "test")
TOKENS_TO_TRAIN_ON = 1_000_000
MIN_EPOCHS, MAX_EPOCHS = 2, 20
WARM_UP_SHARE = 0.1
MAX_GRADIENT_NORM = 1.0
WORD_DROPOUT = 0.5
"""A word of the random table that occurs n times is hidden with odds of this to n."""
TAGGING_BATCH = 128
LONGEST_EXAMPLE = 20


class TaggerDiverged(UserError):
    """A tagger's training has diverged, so that its loss is no longer a number."""


@dataclass(frozen=True)
class TaggerEpoch:
    train_loss: float
    dev_loss: float
    dev_f1: float
    example_tags: list[str]


@dataclass(frozen=True)
class TrainedTagger:
    tagger: Tagger
    """The tagger with the weights that it had after its best epoch."""
    encoding: Encoding
    epochs: list[TaggerEpoch]
    best: int
    """The number of the best epoch, counted from 0."""

    def tag(self, sentences: Sequence[TaggedSentence]) -> list[list[str]]:
        return _tag(self.tagger, self.encoding.tags, self.encoding.encode(sentences))[0]


@dataclass(frozen=True)
class Repeats:
    """How the taggers of one run are trained: their settings, number and seed."""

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


@contextmanager
def using_torch(device: Device, threads: int) -> Iterator[str]:
    """Claim a device for torch, and afterwards restore its threads and random state."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with claimed_device(device) as claimed, torch.random.fork_rng(devices=[]):
            yield claimed
    finally:
        torch.set_num_threads(before)


def train_tagger(
    train: Sequence[TaggedSentence],
    dev: Sequence[TaggedSentence],
    words: WordTable,
    settings: TaggerSettings,
    seed: int,
    device: str = "cpu",
) -> TrainedTagger:
    torch.manual_seed(seed)
    encoding = Encoding(train, words)
    tagger = Tagger(encoding, settings).to(device)
    trainer = _TaggerTrainer(tagger, encoding.encode(train), words, settings, seed)
    held_out, example = encoding.encode(dev), example_of(dev)
    epochs: list[TaggerEpoch] = []
    for number in range(trainer.epochs):
        train_loss = trainer.run_epoch(number)
        tags, dev_loss = _tag(tagger, encoding.tags, held_out)
        if not math.isfinite(train_loss + dev_loss):
            raise TaggerDiverged(
                f"The tagger diverged in epoch {number + 1}. Lower `ner.learning_rate`."
            )
        f1 = value("f1", count_entities(dev, [tags]))
        epochs.append(TaggerEpoch(train_loss, dev_loss, f1, tags[example]))
        logger.debug(
            f"Epoch {number + 1} of {trainer.epochs}: dev loss {dev_loss:.4f}, dev F1 {f1:.3f}"
        )
        if _best(epochs, settings) == number:
            weights = copy.deepcopy(tagger.state_dict())
    tagger.load_state_dict(weights)
    return TrainedTagger(tagger, encoding, epochs, _best(epochs, settings))


def example_of(sentences: Sequence[TaggedSentence]) -> int:
    """Choose the example for the report: the first short sentence with most types of entity."""

    def merit(place: int) -> tuple[bool, int]:
        types = {kind for kind, _, _ in entities(sentences[place].tags)}
        return bool(types) and len(sentences[place].tags) <= LONGEST_EXAMPLE, len(types)

    return max(range(len(sentences)), key=merit)


def summed_loss(scores: torch.Tensor, batch: PaddedBatch) -> torch.Tensor:
    tags = batch.tags.flatten()
    return cross_entropy(scores.flatten(0, 1), tags, ignore_index=NO_TAG, reduction="sum")


def _best(epochs: Sequence[TaggerEpoch], settings: TaggerSettings) -> int:
    if settings.select == "loss":
        return min(range(len(epochs)), key=lambda n: epochs[n].dev_loss)
    return min(range(len(epochs)), key=lambda n: (-epochs[n].dev_f1, epochs[n].dev_loss))


class _TaggerTrainer:
    def __init__(
        self,
        tagger: Tagger,
        sentences: list[EncodedSentence],
        words: WordTable,
        settings: TaggerSettings,
        seed: int,
    ) -> None:
        self._tagger, self._sentences, self._settings = tagger, sentences, settings
        self._lengths = list(map(len, sentences))
        self._random = np.random.default_rng(seed)
        self._device = str(tagger.unknown.device)
        self._weights = [weight for weight in tagger.parameters() if weight.requires_grad]
        self._optimiser = (
            torch.optim.Adam(self._weights, fused=True)
            if settings.optimiser == "adam"
            else torch.optim.RMSprop(self._weights, foreach=True)
        )
        self._hidden_share = None
        if words.frozen is None:
            # Every training word has a row, so without this the tagger would never meet a new one.
            counts = np.bincount(np.concatenate(sentences)[:, 0], minlength=words.size)
            self._hidden_share = torch.tensor(WORD_DROPOUT / (WORD_DROPOUT + counts)).to(
                self._device
            )
        enough = round(TOKENS_TO_TRAIN_ON / sum(self._lengths))
        self.epochs = settings.epochs or min(max(enough, MIN_EPOCHS), MAX_EPOCHS)

    def run_epoch(self, number: int) -> float:
        """Train for one epoch, and return the mean loss of a token."""
        self._tagger.train()
        groups = shuffled_groups(self._lengths, self._settings.batch, self._random)
        # The same divisor for every batch, so that a token counts alike in any length of sentence.
        tokens_in_a_batch = sum(self._lengths) / len(groups)
        total = torch.zeros((), device=self._device)
        for step, group in enumerate(groups):
            batch = self._batch(group)
            loss = summed_loss(self._tagger(batch), batch)
            self._step(
                loss / tokens_in_a_batch, (number + (step + 0.5) / len(groups)) / self.epochs
            )
            total += loss.detach()
        return total.item() / sum(self._lengths)

    def _batch(self, group: list[int]) -> PaddedBatch:
        batch = padded([self._sentences[place] for place in group], self._device)
        if self._hidden_share is None:
            return batch
        shares = self._hidden_share[batch.words]
        return batch._replace(
            words=batch.words.masked_fill(torch.rand_like(shares) < shares, UNKNOWN)
        )

    def _step(self, loss: torch.Tensor, progress: float) -> None:
        rate = self._settings.learning_rate
        if self._settings.schedule == "linear":
            rate *= min(progress / WARM_UP_SHARE, (1 - progress) / (1 - WARM_UP_SHARE))
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._weights, MAX_GRADIENT_NORM, foreach=True)
        self._optimiser.step()


@torch.no_grad()
def _tag(
    tagger: Tagger, names: Sequence[str], sentences: Sequence[EncodedSentence]
) -> tuple[list[list[str]], float]:
    """Tag every token of the sentences, and also return the mean loss."""
    tagger.eval()
    lengths = list(map(len, sentences))
    tags: list[list[str]] = [[] for _ in sentences]
    loss, counted = 0.0, 0
    for group in groups_by_length(range(len(sentences)), lengths, TAGGING_BATCH):
        batch = padded([sentences[place] for place in group], str(tagger.unknown.device))
        scores = tagger(batch)
        loss += summed_loss(scores, batch).item()
        counted += int((batch.tags != NO_TAG).sum())
        for place, best in zip(group, scores.argmax(-1).tolist(), strict=True):
            tags[place] = [names[tag] for tag in best[: lengths[place]]]
    return tags, loss / max(counted, 1)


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
