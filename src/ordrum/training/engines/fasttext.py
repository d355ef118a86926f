"""The engine that trains with the fastText library, as a baseline."""

import os
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

import numpy as np

from ordrum.corpus.text import Text
from ordrum.errors import UserError
from ordrum.registry import register
from ordrum.system import progress_bar
from ordrum.training.engines import peers
from ordrum.training.engines.engine import Engine
from ordrum.training.engines.peers import Int64Array, write_lines
from ordrum.training.huffman import huffman_paths
from ordrum.training.model import Epoch, Model
from ordrum.training.schedule import FASTTEXT_NOISE_EXPONENT, keep_probabilities
from ordrum.training.settings import Settings
from ordrum.vectors.matrix import Matrix
from ordrum.vectors.ngrams import END_OF_LINE, Ngrams

LEARNING_RATE = 0.05
POLL_SECONDS = 0.2


@register
class FastText(Engine):
    name = "fasttext"
    takes = ("subwords", "loss", "like_fasttext")

    def train(self, text: Text, settings: Settings) -> Model:
        return train(text, settings, self.scratch)

    @classmethod
    def libraries(cls, settings: Settings) -> list[str]:
        return ["fasttext-community"]

    @classmethod
    def conflicts(cls, settings: Settings, stated: Collection[str]) -> Iterator[str]:
        yield from super().conflicts(settings, stated)
        if settings.noise_exponent not in (None, FASTTEXT_NOISE_EXPONENT):
            yield (
                f"fasttext always draws negatives by count to the power {FASTTEXT_NOISE_EXPONENT}: "
                "remove `noise_exponent`, or use another engine."
            )


def train(text: Text, settings: Settings, scratch: Path) -> Model:
    if END_OF_LINE in text.words:
        raise UserError(
            f"The corpus has the word {END_OF_LINE!r}, which fastText reads as the end of a line. "
            "Remove it from the text, or use another engine."
        )
    arguments = _arguments(settings, write_lines(text, settings.seed, scratch / "text.txt").path)
    started = time.perf_counter()
    model = _trained(arguments)
    # Its threads circle the file until their total is reached, so an epoch is only an average.
    seconds = (time.perf_counter() - started) / settings.epochs

    # fastText has a vocabulary of its own: with END_OF_LINE, and without any word (-1) that
    # occurs only in held-out pieces.
    own_ids = np.array([model.getWordId(word) for word in text.words])
    own_counts = np.array(model.getVocab("strict")[1])
    word, rows = _composed(model, text.words, settings.seed)
    outputs = np.array(model.getOutputMatrix())
    context = None
    if settings.has_tree:
        # fastText numbers the nodes from the leaves.
        outputs = outputs[-2::-1]
        decisions = peers.hierarchical_softmax(huffman_paths(own_counts)[own_ids])
    else:
        outputs = context = np.where(own_ids[:, None] >= 0, outputs[own_ids], np.float32(0))
        noise = np.where(own_ids >= 0, own_counts[own_ids] ** FASTTEXT_NOISE_EXPONENT, 0)
        decisions = peers.negative_sampling(noise, settings.negatives)

    keep = keep_probabilities(own_counts, settings.subsample, True)[own_ids] * (own_ids >= 0)
    samples = [
        peers.draw_examples(text, pieces, settings, keep, rows)
        for pieces in (peers.training_sample(text), text.held_out_pieces())
    ]
    loss, held_out = peers.checked_losses(samples, word, outputs, decisions, arguments.lr)
    # A copy, since the library frees its matrix with the model, whatever refers to it.
    ngram_rows = np.asarray(model.getInputMatrix())[len(own_counts) :].copy()
    unobserved = [Epoch(seconds, None, None, None)] * (settings.epochs - 1)
    return Model(
        word=word,
        context=context,
        epochs=[*unobserved, Epoch(seconds, None, loss, held_out)],
        ngrams=settings.ngram_lengths
        and Ngrams(settings.ngram_lengths, settings.buckets, ngram_rows),
    )


def _arguments(settings: Settings, path: Path) -> Any:
    """Translate the settings for fastText's compiled module, since its Python API takes no seed."""
    import fasttext_pybind

    arguments = fasttext_pybind.args()
    arguments.input = str(path)
    arguments.model = getattr(fasttext_pybind.model_name, settings.architecture)
    arguments.loss = getattr(fasttext_pybind.loss_name, "hs" if settings.has_tree else "ns")
    arguments.dim = settings.dim
    arguments.ws = settings.window
    arguments.neg = settings.negatives
    arguments.t = settings.subsample or 1  # To fastText, 0 means that no token is kept.
    arguments.epoch = settings.epochs
    arguments.lr = settings.learning_rate or LEARNING_RATE
    arguments.minn, arguments.maxn = settings.ngram_lengths or (0, 0)
    arguments.bucket = settings.buckets if settings.subwords else 0
    arguments.thread = settings.threads
    # It adds small numbers to the seed, so seeds 1 and 2 would share most of their streams.
    arguments.seed = int(np.random.default_rng(settings.seed).integers(1, 2**30))
    arguments.minCount = 1
    arguments.label = " "  # No word starts with a space, so none is taken for a label.
    arguments.verbose = 0
    return arguments


def _trained(arguments: Any) -> Any:
    import fasttext_pybind

    model = fasttext_pybind.fasttext()
    file = Path(arguments.input).stat()
    # One more pass than epochs: the first counts the words.
    total = (arguments.epoch + 1) * file.st_size
    bar = progress_bar("Training", total, "B")
    with ThreadPool(1) as pool, bar:
        training = pool.apply_async(fasttext_pybind.train, (model, arguments))
        before: dict[int, int] = {}
        try:
            while not training.ready():
                training.wait(POLL_SECONDS)
                now = _read_positions(file)
                read = sum((now[reader] - before.get(reader, 0)) % file.st_size for reader in now)
                bar.update(min(read, total - bar.n))
                before = now
            training.get()
        except KeyboardInterrupt:
            # So that it soon has counted the words, if it is still at that.
            os.truncate(arguments.input, min(file.st_size, 1 << 20))
            _abort(model, training)
            raise
        except RuntimeError as error:
            if "NaN" in str(error):
                raise peers.divergence(arguments.lr) from error
            raise
        bar.update(total - bar.n)
    return model


def _abort(model: Any, training: Any) -> None:
    """Stop fastText's threads. It has no call for that, but it gives up when it meets a NaN."""
    while not training.ready():
        if (outputs := model.getOutputMatrix()) is not None:
            np.asarray(outputs)[:] = np.nan
        training.wait(POLL_SECONDS)


def _read_positions(file: os.stat_result) -> dict[int, int]:
    """Find how far each open descriptor has read in a file, since fastText reports no progress."""
    positions = {}
    for entry in Path("/dev/fd").glob("*"):
        descriptor = int(entry.name)
        with suppress(OSError):  # It may have been closed since the listing.
            if os.path.samestat(os.fstat(descriptor), file):
                positions[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
    return positions


def _composed(model: Any, words: list[str], seed: int) -> tuple[Matrix, Int64Array]:
    """Average each word's own row and its n-grams' rows, and count those rows.

    `getWordVector` won't do: fasttext-community scales what it returns to length 1.
    """
    inputs = np.asarray(model.getInputMatrix())
    vectors = np.empty((len(words), inputs.shape[1]), np.float32)
    sizes = np.empty(len(words), np.int64)
    random = np.random.default_rng(seed)
    for index, word in enumerate(words):
        rows = model.getSubwords(word, "strict")[1]
        sizes[index] = len(rows)
        if rows:
            vectors[index] = inputs[rows].sum(axis=0) / len(rows)
        else:
            # A zero vector has no cosine. In every engine an unseen word keeps a random start.
            vectors[index] = random.uniform(-1, 1, inputs.shape[1]) / inputs.shape[1]
    return vectors, sizes
