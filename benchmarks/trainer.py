"""Our trainer against gensim and fastText: tokens kept per second, with SuperSim beside it.

Each pair runs in turn on the same text, settings and threads, once for each seed. An epoch is
timed as the workflow runs it. Leave the machine idle, and unset the OPENBLAS_ variables.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import mean, median

import fasttext
import numpy as np
from scipy.stats import spearmanr

from ordrum import Corpus
from ordrum.engines import fasttext as fasttext_engine
from ordrum.engines import gensim as gensim_engine
from ordrum.graphs.edge_list import EdgeList, union
from ordrum.testsets.pairs import read_rated_pairs
from ordrum.text.policy import TextPolicy
from ordrum.training import loop
from ordrum.training.checkpoint import Checkpoint
from ordrum.training.edges import Edges
from ordrum.training.model import Matrix, Model
from ordrum.training.peers.likelihood import keep_probability
from ordrum.training.settings import Settings
from ordrum.training.text import Text

ROWS = {
    "cbow": Settings(engine="gensim"),
    "cbow-300": Settings(engine="gensim", dim=300),
    "skipgram": Settings(engine="gensim", architecture="skipgram"),
    "subwords": Settings(engine="fasttext", architecture="skipgram", subwords=(3, 6)),
}
RATINGS = ("similarity", "relatedness")

Outcome = tuple[float, Matrix]
"""Tokens kept per second, and the word vectors."""


def observed(model: Model) -> Outcome:
    kept = sum(epoch.tokens_kept or 0 for epoch in model.epochs)
    return kept / sum(epoch.seconds for epoch in model.epochs), model.word


def ours(text: Text, edges: Edges, settings: Settings, scratch: Path) -> Outcome:
    checkpoint = Checkpoint(scratch / "checkpoint.npz", "benchmark")
    return observed(loop.train(text, edges, replace(settings, engine="ordrum"), checkpoint))


def peer(text: Text, settings: Settings, scratch: Path) -> Outcome:
    if settings.engine == "gensim":
        return observed(gensim_engine.train(text, settings, scratch))
    model = fasttext_engine.train(text, settings, scratch)
    # fastText times no epoch and counts no token, so its start-up is measured and taken off.
    started = time.perf_counter()
    fasttext.train_unsupervised(
        str(scratch / "text.txt"), epoch=0, minCount=1, thread=settings.threads, verbose=0
    )
    seconds = sum(epoch.seconds for epoch in model.epochs) - (time.perf_counter() - started)
    kept = settings.epochs * text.counts @ keep_probability(text.counts, settings.subsample)
    return kept / seconds, model.word


def supersim(study: Path, words: list[str], vectors: Matrix) -> list[float]:
    rows = {word: row for row, word in enumerate(words)}
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    scores = []
    for rating in RATINGS:
        files = sorted(study.glob(f"sources/supersim-superlim-{rating}_*.tsv"))
        covered = [
            (unit[rows[pair.words[0]]] @ unit[rows[pair.words[1]]], pair.rating)
            for pair in read_rated_pairs(files, TextPolicy("sv"))
            if pair.words and all(word in rows for word in pair.words)
        ]
        scores.append(spearmanr(covered).statistic)
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path, help="a study's results, with an inflection graph")
    parser.add_argument("--corpus", default="reference")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    text = Corpus.load(options.study / "corpora" / options.corpus)
    forms = EdgeList.load(options.study / "graphs" / options.corpus / "inflection.tsv")
    rows = {word: row for row, word in enumerate(text.words)}
    graph = union({"forms": forms}, rows, len(rows), {})

    print("row\tours, M/s\tpeer, M/s\tratio (range)\tour SuperSim\tpeer's SuperSim")
    for row in options.rows:
        settings = replace(ROWS[row], epochs=options.epochs, threads=options.threads)
        edges = graph if settings.architecture == "cbow" else Edges.none()
        runs = []
        for seed in range(options.seeds + 1):
            seeded = replace(settings, seed=seed)
            with tempfile.TemporaryDirectory() as scratch:
                if seed == 0:  # compiles the kernels
                    ours(text, edges, replace(seeded, epochs=1, subsample=1e-8), Path(scratch))
                    continue
                pair = ours(text, edges, seeded, Path(scratch)), peer(text, seeded, Path(scratch))
            runs.append([(speed, *supersim(options.study, text.words, m)) for speed, m in pair])
        ratios = [our[0] / their[0] for our, their in runs]
        sides = [list(zip(*side, strict=True)) for side in zip(*runs, strict=True)]
        print(
            row,
            *(f"{median(speeds) / 1e6:.3f}" for speeds, *_ in sides),
            f"{median(ratios):.1f} ({min(ratios):.1f}-{max(ratios):.1f})",
            *(" / ".join(f"{mean(seeds):.3f}" for seeds in scores) for _, *scores in sides),
            sep="\t",
            flush=True,
        )


if __name__ == "__main__":
    main()
