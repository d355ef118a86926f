"""The sides of benchmarks/presets.py: a whole training from a file, and its vectors' scores."""

import resource
from pathlib import Path
from typing import Any

from cases.case import THREADS, Figures, timed


def ordrum(text: Path, seed: int, **keys: Any) -> Figures:
    from ordrum import train

    vectors, figures = timed(train, text, "sv", seed=seed, **keys)
    return figures | scores(vectors.words, vectors.matrix)


def gensim(tokens: Path, seed: int) -> Figures:
    from gensim.models import Word2Vec

    model, figures = timed(Word2Vec, corpus_file=str(tokens), workers=THREADS, seed=seed)
    return figures | scores(model.wv.index_to_key, model.wv.vectors)


def fasttext(tokens: Path, seed: int) -> Figures:
    from fasttext import train_unsupervised

    model, figures = timed(train_unsupervised, str(tokens), thread=THREADS, verbose=0)
    return figures | scores(model.words, list(map(model.get_word_vector, model.words)))


def scores(words: list[str], matrix: Any) -> Figures:
    """Return the process's peak memory so far, and the scores on the words of the vocabulary."""
    from ordrum import Vectors, score

    figures = {"peak MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6}
    table = score(Vectors(words, matrix), ["supersim", "analogy"], "sv")
    values = table.set_index(["task", "split", "metric"])["value"]
    for rating in ("similarity", "relatedness"):
        for split in ("dev", "test", "all"):
            figures[f"{rating}, {split}"] = values[f"supersim-{rating}", split, "spearman"]
    return figures | {"analogies": values["analogy", "all", "accuracy"]}
