"""What gensim and fastText need from us: the text as a file of lines, and their loss.

Neither reports one that can be used. gensim sums in float32, skips its worst predictions and
keeps only one thread's sum, and fastText only prints an average over the whole run.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.text import PIECE, Text
from ordrum.errors import UserError
from ordrum.training.huffman import Paths, nodes_and_signs
from ordrum.training.model import Diverged
from ordrum.training.settings import Settings
from ordrum.vectors.matrix import Matrix

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ONE_TOKEN = re.compile(r"[^\0\t-\r ]+")
"""Matches a string that both gensim and fastText read as one word."""
GENSIM_BATCH = 10_000
"""The tokens in one of gensim's batches. It drops the kept tokens that overflow a batch."""
FILLER = b" \0"
"""Padding that ends gensim's batch in time: an unknown word to gensim, and a space to fastText."""
SAMPLED_PIECES = 50
BLOCK = 1024
"""The number of examples that are scored at a time, which bounds the memory."""
SEED = 0
"""The fixed seed for measuring the loss, so that every epoch and model meets the same examples."""
# gensim blows up without reaching infinity.
DIVERGED = 10 * np.log(2)
"""The loss of one yes-or-no decision that counts as divergence: ten times an untrained model's."""

Int64Array = NDArray[np.int64]
Decisions = Callable[
    [Int64Array, np.random.Generator], tuple[NDArray[np.integer], NDArray[np.integer]]
]
"""A function from target words to their output rows and labels: yes 1, no -1, unused 0."""


@dataclass(frozen=True)
class LineFile:
    path: Path
    lines: int
    tokens: int
    fillers: int


def write_lines(text: Text, seed: int, path: Path, share: int = 0, shares: int = 1) -> LineFile:
    """Write the training pieces in the seed's order, or one of `shares` equal runs of them."""
    _check_words(text.words)
    spelled = np.array([word.encode() for word in text.words], dtype=object)
    shuffled = np.random.default_rng(seed).permutation(text.training_pieces())
    pieces = np.array_split(shuffled, shares)[share]
    boundaries = text.boundaries()
    lines = tokens = fillers = 0
    with path.open("wb") as stream:
        for start in range(0, len(pieces), GENSIM_BATCH // PIECE):
            batch = list(lines_of(text, pieces[start : start + GENSIM_BATCH // PIECE], boundaries))
            size = sum(map(len, batch))
            stream.write(b"\n".join(b" ".join(spelled[line].tolist()) for line in batch))
            stream.write(FILLER * (GENSIM_BATCH + 1 - size) + b"\n")
            lines += len(batch)
            tokens += size
            fillers += GENSIM_BATCH + 1 - size
    return LineFile(path, lines, tokens, fillers)


def lines_of(text: Text, pieces: Int64Array, boundaries: Int64Array) -> Iterator[NDArray[np.int32]]:
    """Yield the ids of each piece, cut at the boundaries into lines that both libraries take."""
    ids = np.asarray(text.ids)  # Slicing is slower on a memmap than on a plain view of it.
    starts = pieces * PIECE
    ends = np.minimum(starts + PIECE, len(ids))
    firsts = np.searchsorted(boundaries, starts, side="right")
    lasts = np.searchsorted(boundaries, ends)
    for start, end, first, last in zip(starts, ends, firsts, lasts, strict=True):
        for left, right in pairwise([start, *boundaries[first:last], end]):
            yield ids[left:right]


def _check_words(words: list[str]) -> None:
    if len(words) < 2:
        raise UserError("The corpus has under two different words. Add text, or lower `min_count`.")
    for word in words:
        if not ONE_TOKEN.fullmatch(word):
            raise UserError(f"gensim and fastText can't read {word!r} in the corpus as one word.")


@dataclass(frozen=True)
class Examples:
    """A sample of training examples, on which the loss of gensim or fastText is measured."""

    inputs: "csr_array"
    """The weight of each word's vector in each example's hidden vector, with an example a row."""
    targets: Int64Array


def training_sample(text: Text) -> Int64Array:
    pieces = text.training_pieces()
    return pieces[:: -(-len(pieces) // SAMPLED_PIECES)]


def draw_examples(
    text: Text,
    pieces: Int64Array,
    settings: Settings,
    keep: NDArray[np.floating],
    rows_per_word: Int64Array,
) -> Examples:
    """Draw examples as gensim and fastText do: subsampled, with windows that shrink at random."""
    from scipy.sparse import csr_array

    random = np.random.default_rng(SEED)
    whole = lines_of(text, pieces, text.boundaries())
    lines = [line[random.random(len(line)) < keep[line]] for line in whole]
    ids = np.concatenate([np.empty(0, np.int64), *lines])
    line_of = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    centre, neighbour = _windows(line_of, random.integers(1, settings.window + 1, len(ids)))
    if settings.architecture == "skipgram":
        example, sources, targets = np.arange(len(centre)), ids[centre], ids[neighbour]
    else:
        centres, example = np.unique(centre, return_inverse=True)
        sources, targets = ids[neighbour], ids[centres]
    # The mean is over the rows of all words and n-grams, so a long word weighs more.
    rows = rows_per_word[sources]
    weights = (rows / np.bincount(example, rows)[example]).astype(np.float32)
    inputs = csr_array((weights, (example, sources)), shape=(len(targets), len(text.words)))
    return Examples(inputs, targets)


def _windows(line_of: Int64Array, reach: Int64Array) -> tuple[Int64Array, Int64Array]:
    """Pair each token position with every other in its window on the same line."""
    centres, neighbours = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for distance in range(1, reach.max(initial=0) + 1):
        left = np.flatnonzero(line_of[:-distance] == line_of[distance:])
        for centre, neighbour in (left, left + distance), (left + distance, left):
            near = reach[centre] >= distance
            centres.append(centre[near])
            neighbours.append(neighbour[near])
    return np.concatenate(centres), np.concatenate(neighbours)


def negative_sampling(noise: NDArray[np.floating], negatives: int) -> Decisions:
    cumulative = np.cumsum(noise)

    def decisions(
        targets: Int64Array, random: np.random.Generator
    ) -> tuple[Int64Array, Int64Array]:
        draws = random.random((len(targets), negatives)) * cumulative[-1]
        drawn = np.searchsorted(cumulative, draws, side="right")
        # Neither library lets a target be its own negative.
        signs = np.where(drawn == targets[:, None], 0, -1)
        return np.column_stack([targets, drawn]), np.column_stack([np.ones_like(targets), signs])

    return decisions


def hierarchical_softmax(paths: Paths) -> Decisions:
    return lambda targets, _: nodes_and_signs(paths[targets])


def checked_losses(
    samples: Sequence[Examples], inputs: Matrix, outputs: Matrix, decisions: Decisions, rate: float
) -> list[float | None]:
    """Compute the mean loss in each sample of examples, and raise if training has diverged."""
    if not (np.isfinite(inputs).all() and np.isfinite(outputs).all()):
        raise divergence(rate)
    losses = []
    for examples in samples:
        total, decided = _summed_loss(examples, inputs, outputs, decisions)
        if not total <= DIVERGED * decided:
            raise divergence(rate)
        losses.append(total / len(examples.targets) if decided else None)
    return losses


def _summed_loss(
    examples: Examples, inputs: Matrix, outputs: Matrix, decisions: Decisions
) -> tuple[float, int]:
    """Sum the negative log likelihood of all the examples' decisions, and count them."""
    random = np.random.default_rng(SEED)
    total, decided = 0.0, 0
    for start in range(0, len(examples.targets), BLOCK):
        block = slice(start, start + BLOCK)
        hidden = examples.inputs[block] @ inputs
        all_rows, all_signs = decisions(examples.targets[block], random)
        decided += int(np.count_nonzero(all_signs))
        for rows, signs in zip(all_rows.T, all_signs.T, strict=True):
            scores = np.einsum("ed,ed->e", hidden, outputs[rows])
            total += float(np.logaddexp(0, -signs * scores, dtype=np.float64)[signs != 0].sum())
    return total, decided


def divergence(rate: float) -> Diverged:
    return Diverged(
        "Training diverged: the loss is not finite, or is far above an untrained model's. "
        f"Set `learning_rate` below {rate:g}."
    )
