"""A Transformer encoder that gives each token a score for each tag, and its padded batches."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from ordrum.evaluate.ner.entities import OUTSIDE, TaggedSentence
from ordrum.evaluate.ner.settings import TaggerSettings
from ordrum.evaluate.ner.words import UNKNOWN, WordTable

CONVOLUTION_TOKENS = 3
LONGEST_WAVELENGTH = 10_000
NO_TAG = -100
"""The tag id of padding and of a tag that training lacks. The loss skips it."""
LONGEST_SHAPE = 4
MIN_SHAPE_COUNT = 5
POOLED_BATCHES = 50
MAX_ATTENTION_CELLS = 2**22

EncodedSentence = NDArray[np.int64]
"""An array with a row for each token of a sentence: the ids of its word, shape and tag."""


class PaddedBatch(NamedTuple):
    """Sentences padded to one length, as tensors of sentences by tokens."""

    words: torch.Tensor
    shapes: torch.Tensor
    tags: torch.Tensor
    padding: torch.Tensor


@cache
def shape(token: str) -> str:
    """Reduce a token to its shape: `Xx` for Anna, `XX` for EU, `X:x` for S:t, `dddd` for 1990."""
    kinds = [
        "X" if char.isupper() else "x" if char.isalpha() else "d" if char.isdigit() else char
        for char in token
    ]
    longest = {"X": 2, "d": LONGEST_SHAPE}
    runs = ("".join(run)[: longest.get(kind, 1)] for kind, run in groupby(kinds))
    return "".join(runs)[: LONGEST_SHAPE + 1]


class Encoding:
    """Numbers the words, shapes and tags. Only training sentences give shapes and tags."""

    def __init__(self, train: Sequence[TaggedSentence], words: WordTable) -> None:
        self.words = words
        shapes = Counter(shape(token) for sentence in train for token in sentence.tokens)
        usual = sorted(name for name, count in shapes.items() if count >= MIN_SHAPE_COUNT)
        self.shapes = {name: row for row, name in enumerate(usual, 1)}
        self.tags = [OUTSIDE, *sorted({tag for s in train for tag in s.tags} - {OUTSIDE})]

    def encode(self, sentences: Sequence[TaggedSentence]) -> list[EncodedSentence]:
        words, shapes = self.words.rows, self.shapes
        tags = {tag: row for row, tag in enumerate(self.tags)}
        numbers = [
            (words.get(token, UNKNOWN), shapes.get(shape(token), UNKNOWN), tags.get(tag, NO_TAG))
            for sentence in sentences
            for token, tag in zip(*sentence, strict=True)
        ]
        ends = np.cumsum([len(sentence.tokens) for sentence in sentences])
        return np.split(np.array(numbers, np.int64), ends[:-1])


def padded(sentences: Sequence[EncodedSentence], device: str) -> PaddedBatch:
    cells = np.empty((len(sentences), max(map(len, sentences)), 4), np.int64)
    cells[:] = UNKNOWN, UNKNOWN, NO_TAG, True
    for row, sentence in zip(cells, sentences, strict=True):
        row[: len(sentence), :3], row[: len(sentence), 3] = sentence, False
    words, shapes, tags, padding = torch.from_numpy(cells).to(device).unbind(-1)
    return PaddedBatch(words, shapes, tags, padding.bool())


def shuffled_groups(
    lengths: Sequence[int], size: int, random: np.random.Generator
) -> list[list[int]]:
    """Deal sentences into random batches of about equal length, which saves padding."""
    order, pool = random.permutation(len(lengths)).tolist(), size * POOLED_BATCHES
    groups = [
        group
        for start in range(0, len(order), pool)
        for group in groups_by_length(order[start : start + pool], lengths, size)
    ]
    return [groups[place] for place in random.permutation(len(groups))]


def groups_by_length(
    sentences: Sequence[int], lengths: Sequence[int], size: int
) -> Iterator[list[int]]:
    """Batch sentences in order of length. Very long ones get smaller batches, and none is cut."""
    group: list[int] = []
    for sentence in sorted(sentences, key=lengths.__getitem__):
        cells = (len(group) + 1) * lengths[sentence] ** 2
        if group and (len(group) == size or cells > MAX_ATTENTION_CELLS):
            yield group
            group = []
        group.append(sentence)
    yield group


class Tagger(nn.Module):
    def __init__(self, encoding: Encoding, settings: TaggerSettings) -> None:
        super().__init__()
        width, words = settings.width, encoding.words
        if words.frozen is None:
            # Stored small and scaled up, as is usual in Transformers, so that rare rows move.
            self.table, self.scale = nn.Embedding(words.size, width), width**0.5
            nn.init.normal_(self.table.weight, std=0.1 / self.scale)
        else:
            self.table, self.scale = nn.Embedding.from_pretrained(torch.tensor(words.frozen)), 1.0
        dim = self.table.embedding_dim
        self.to_width = nn.Identity() if dim == width else nn.Linear(dim, width)
        self.unknown = nn.Parameter(torch.zeros(width))
        self.shapes = nn.Embedding(len(encoding.shapes) + 1, width) if settings.shape else None
        self.neighbours = None
        if settings.positions == "convolution":
            self.neighbours = nn.Linear(CONVOLUTION_TOKENS * width, width)
        self.dropout = nn.Dropout(settings.input_dropout)
        # nn.TransformerEncoder would start every layer as a copy of the first.
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, settings.heads, settings.feed_forward, settings.dropout, batch_first=True
            )
            for _ in range(settings.layers)
        )
        self.to_tags = nn.Linear(width, len(encoding.tags))

    def forward(self, batch: PaddedBatch) -> torch.Tensor:
        states = self.to_width(self.table(batch.words) * self.scale)
        states = torch.where((batch.words == UNKNOWN)[..., None], self.unknown, states)
        if self.shapes is not None:
            states = states + self.shapes(batch.shapes)
        if self.neighbours is None:
            states = self.dropout(states + sinusoids(*states.shape[1:]).to(states))
        else:
            states = self.dropout(states).masked_fill(batch.padding[..., None], 0)
            states = states + self.neighbours(_windows(states)).relu()
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=batch.padding)
        return self.to_tags(states)


def sinusoids(length: int, width: int) -> torch.Tensor:
    """Compute the position encoding of Vaswani et al., for a sentence of any length."""
    dimensions = torch.arange(width)
    angles = torch.arange(length)[:, None] * LONGEST_WAVELENGTH ** -(dimensions // 2 * 2 / width)
    return torch.where(dimensions % 2 == 0, angles.sin(), angles.cos())


def _windows(states: torch.Tensor) -> torch.Tensor:
    """Join each token's state with its neighbours', for a convolution by a linear layer.

    On a CPU, nn.Conv1d prepares anew for each batch shape.
    """
    reach, length = CONVOLUTION_TOKENS // 2, states.shape[1]
    wider = nn.functional.pad(states, (0, 0, reach, reach))
    return torch.cat([wider[:, start : start + length] for start in range(CONVOLUTION_TOKENS)], -1)
