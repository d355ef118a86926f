"""An epoch, a whole call, and the quality that each gives."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from importlib.util import find_spec
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from cases.case import RELEASE, SEED, THREADS, Case, Figures, Input, command, timed
from cases.inputs import Inputs, build_as_released, data, write_respelled

THESIS = {"dim": 100, "window": 5, "negatives": 5, "subsample": 1e-5, "epochs": 15}
SUBWORDS = {"dim": 200, "window": 8, "subsample": 1e-4, "subwords": (4, 6), "epochs": 6}
EPOCHS = {
    "cbow-100": (THESIS, 1.4),
    "cbow-300": (THESIS | {"dim": 300}, 1.6),
    "skipgram": (THESIS | {"architecture": "skipgram"}, 1.3),
    "cbow-subwords": (THESIS | SUBWORDS, 2),
}
"""Each with its target."""
POLL_SECONDS = 0.02


def cases(inputs: Inputs) -> Iterator[Case]:
    def both(corpus: Input, keys: dict[str, Any], measure: Any) -> tuple[Any, Any]:
        ours = partial(train, corpus, keys | {"preset": "thesis"}, SEED, measure)
        return ours, {RELEASE: partial(train_as_released, corpus, keys, SEED, measure)}

    for name, (keys, target) in EPOCHS.items():
        ours, others = both(inputs.corpus, keys | {"epochs": 2}, last_epoch)
        peer, epoch = ("fastText", fasttext) if "subwords" in keys else ("gensim", gensim_epoch)
        others[peer] = partial(epoch, inputs.tokens, keys)
        yield Case(f"epoch/{name}", ours, others, (RELEASE, target))
        yield Case(f"quality/{name}", *both(inputs.corpus, keys, quality))
    for times, corpus in ((1, inputs.corpus), (10, inputs.tenfold_corpus)):
        yield Case(f"scale/epoch-{times}", *both(corpus, THESIS | {"epochs": 2}, last_epoch))

    for copies in (5, 45):
        text = Input(f"respelled-{copies}.txt", partial(write_respelled, inputs.text, copies))
        for keys in ({"preset": "fast"}, {"preset": "general", "epochs": 1}):
            yield Case(f"full/{keys['preset']}-{copies}", partial(train_and_save, text, keys))

    short = THESIS | {"epochs": 5}
    words = Input("corpus-words", partial(build_as_released, [inputs.text], "sv", "words"), RELEASE)
    ours = partial(train, inputs.text, short | {"preset": "thesis"}, SEED)
    others = {"gensim": partial(gensim, inputs.tokens, _in_gensim(short))}
    yield Case("train/thesis-5-epochs", ours, others, ("gensim", 10))
    others = {RELEASE: partial(train_as_released, words, short, SEED, quality)}
    yield Case("quality/thesis-5-epochs", partial(ours, quality), others)

    run = partial(command, "train", "--language", "sv", "--output", "vectors.vec")
    for preset in ("thesis", "fast", "general", "best"):
        yield Case(f"command/train-{preset}", partial(run, inputs.text, "--preset", preset))
    yield Case("start/train", partial(run, inputs.small_text))
    yield Case("start/first-call", partial(run, inputs.small_text, NUMBA_CACHE_DIR="empty"))


def train(text: Path, keys: dict[str, Any], seed: int, measure: Any = None) -> Figures:
    from ordrum import train

    vectors, figures = timed(train, text, "sv", seed=seed, **keys)
    if not measure:
        return figures
    return measure(vectors.record["epochs"][-1], vectors.words, vectors.matrix)


def train_and_save(text: Path, keys: dict[str, Any]) -> Figures:
    from ordrum import train

    vectors, figures = timed(train, text, "sv", **keys)
    saving = timed(vectors.save, "vectors.npz")[1]
    sizes = {"tokens": int(vectors.counts.sum()), "words": len(vectors)}
    return {key: figures[key] + saving[key] for key in figures} | sizes


def train_as_released(corpus: Path, keys: dict[str, Any], seed: int, measure: Any) -> Figures:
    from ordrum.train import dispatch, edges, engine, outputs, settings

    text, chosen = dispatch.read_text(corpus), settings.Settings(**keys, seed=seed, threads=THREADS)
    model = engine.train(text, edges.Edges.none(), chosen)
    matrix = outputs.exported(model, text.counts, chosen)
    return measure(vars(model.epochs[-1]), text.words, matrix)


def last_epoch(epoch: dict[str, Any], words: list[str], matrix: Any) -> Figures:
    """Its seconds include measuring the held-out loss. The first epoch also loads the kernels."""
    return {"seconds": epoch["seconds"]}


def quality(epoch: dict[str, Any], words: list[str], matrix: Any) -> Figures:
    """Spearman's correlation on the pairs of the vocabulary, by the same code for each release."""
    import numpy as np
    from scipy.stats import spearmanr

    from ordrum.text.policy import TextPolicy

    if find_spec("ordrum.testsets"):  # As released.
        from ordrum.testsets.pairs import read_rated_pairs
    else:
        from ordrum.graphs.rated_pairs import read_rated_pairs

    unit = dict(zip(words, matrix / np.linalg.norm(matrix, axis=1, keepdims=True), strict=True))
    figures = {}
    for rating in ("similarity", "relatedness"):
        pairs = read_rated_pairs(sorted(data().glob(f"mirror/*-{rating}_*")), TextPolicy("sv"))
        covered = [pair for pair in pairs if pair.words and unit.keys() >= set(pair.words)]
        for split in ("dev", "all"):
            chosen = (pair for pair in covered if split in (pair.split, "all"))
            rows = [(unit[pair.words[0]] @ unit[pair.words[1]], pair.rating) for pair in chosen]
            figures[f"SuperSim {rating}, {split}"] = float(spearmanr(rows).statistic)
    return figures | {"held-out loss": epoch["held_out_loss"]}


def _in_gensim(keys: dict[str, Any]) -> dict[str, Any]:
    names = {"dim": "vector_size", "negatives": "negative", "subsample": "sample"}
    same = {names.get(key, key): value for key, value in keys.items() if key != "architecture"}
    return same | {"sg": int("architecture" in keys)}


def gensim(tokens: Path, keys: dict[str, Any]) -> Figures:
    from gensim.models import Word2Vec

    return timed(Word2Vec, corpus_file=str(tokens), workers=THREADS, **keys)[1]


def gensim_epoch(tokens: Path, keys: dict[str, Any]) -> Figures:
    from gensim.models import Word2Vec

    model = Word2Vec(workers=THREADS, **_in_gensim(keys))
    model.build_vocab(corpus_file=str(tokens))
    total = model.corpus_total_words
    _, figures = timed(model.train, corpus_file=str(tokens), total_words=total, epochs=1)
    return {"seconds": figures["seconds"]}


def fasttext(tokens: Path, keys: dict[str, Any]) -> Figures:
    """It times no epoch, so this is the last span in which it has the text open.

    Its start takes seconds, and varies too much to be measured apart and taken off.
    """
    import psutil
    from fasttext import train_unsupervised

    own = {"dim": keys["dim"], "ws": keys["window"], "t": keys["subsample"], "thread": THREADS}
    own |= dict(zip(("minn", "maxn"), keys["subwords"] or (0, 0), strict=True))
    own |= {"loss": "hs" if keys.get("loss") == "hierarchical-softmax" else "ns"}
    own |= {"model": keys.get("architecture", "cbow"), "epoch": 1, "verbose": 0}
    looks, process = [], psutil.Process()
    with ThreadPoolExecutor(1) as pool:
        training = pool.submit(train_unsupervised, str(tokens), **own)
        while not wait([training], POLL_SECONDS).done:
            is_open = any(file.path == str(tokens) for file in process.open_files())
            looks.append((is_open, time.perf_counter()))
        training.result()
    *_, epoch = (list(span) for is_open, span in groupby(looks, itemgetter(0)) if is_open)
    return {"seconds": epoch[-1][1] - epoch[0][1]}
