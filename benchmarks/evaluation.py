"""CPU time to read and score random vectors on the real SuperSim, beside gensim and scipy.

ORDRUM_DATA=DATA python benchmarks/evaluation.py
"""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from scipy import stats

import ordrum
from ordrum.evaluate.bootstrap import RESAMPLES, bca_interval
from ordrum.evaluate.lookup import known_vectors
from ordrum.evaluate.spearman import spearman
from ordrum.tasks.supersim import SuperSim
from ordrum.tasks.task import Context
from ordrum.tasks.word_pairs import covered_pairs
from ordrum.testsets.pairs import read_rated_pairs
from ordrum.text.policy import TextPolicy

WORDS, DIM = 100_000, 100


@contextmanager
def timed(label: str) -> Iterator[None]:
    started = time.process_time()
    yield
    print(f"{label:<40}{time.process_time() - started:6.2f} s")


def main(mirror: Path, folder: Path) -> None:
    policy, path = TextPolicy("sv"), folder / "random.vec"
    files = tuple(mirror / name for name in SuperSim.downloads["sv"])
    pairs = read_rated_pairs(files[:2], policy)
    words = sorted({word for pair in pairs for word in pair.words or ()})
    words += [f"filler{number}" for number in range(WORDS - len(words))]
    model = KeyedVectors(DIM)
    model.add_vectors(words, np.random.default_rng(1).normal(size=(WORDS, DIM)).round(5))
    model.save_word2vec_format(str(path))

    with timed(f"read {WORDS:,} by {DIM}"):
        vectors = ordrum.load(path, "sv")
    with timed("  gensim"):
        KeyedVectors.load_word2vec_format(str(path))
    covered = covered_pairs(known_vectors(vectors, words), pairs)
    x, y = np.array([(pair.cosine, pair.rating) for pair in covered]).T
    with timed(f"one interval on {len(x):,} pairs"):
        bca_interval(spearman(x, y), len(x))
    with timed("  scipy"):
        stats.bootstrap(
            (x, y), lambda a, b: stats.spearmanr(a, b).statistic, paired=True, n_resamples=RESAMPLES
        )
    with timed("read, and six scores with intervals"):
        SuperSim(test="supersim", language="sv", paths=files).score(ordrum.load(path), Context())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(os.environ["ORDRUM_DATA"]) / "mirror", Path(scratch))
