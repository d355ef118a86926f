"""How well `ordrum.contrast` keeps its promises, on real text. docs/contrast.md has the figures.

    python benchmarks/contrast.py DATA calibration [--labels 1:1 years] [--splits 10] [--words 5]
    python benchmarks/contrast.py DATA controls
    python benchmarks/contrast.py DATA files [--splits 10]
    python benchmarks/contrast.py DATA coverage [--rounds 1000]
    python benchmarks/contrast.py DATA planted [--seeds 3]
    python benchmarks/contrast.py DATA change [--methods ordrum] [--seeds 3]

DATA has dated/riksdag.jsonl.gz, dated/sotu.jsonl.gz and checks/change. With `--words`, each split
tests only so many random words of each band of frequency, which leaves time for many splits.
"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from contrast_change import METHODS, change_scores
from contrast_coverage import CASES, simulate, simulate_cosines
from threadpoolctl import threadpool_limits

import ordrum
from ordrum.analysis.contrasts.analysis import Analysis
from ordrum.analysis.contrasts.design import Design, clusters_of
from ordrum.analysis.contrasts.drift import Drift
from ordrum.analysis.contrasts.ranking import WordTests
from ordrum.analysis.contrasts.settings import ContrastSettings
from ordrum.analysis.contrasts.slices import Slices
from ordrum.analysis.contrasts.uses import train_space

BANDS = [0, 100, 300, 1000, np.inf]
AXES = [
    ("he his man men", "she her woman women"),
    ("peace friendship", "war enemy"),
    ("home domestic", "foreign abroad"),
]
LABELS = {
    "1:1": {},
    "1:9": {},
    "drift": {},
    "years": {"cluster": "year"},
    "years-unclustered": {},
    "trend": {"within": "year"},
    "terms": {"cluster": "term", "within": "year"},
}


def riksdag(data: Path) -> ordrum.Corpus:
    return ordrum.Corpus.read(data / "dated/riksdag.jsonl.gz", "sv", threads=1)


def sotu(data: Path) -> ordrum.Corpus:
    return ordrum.Corpus.read(data / "dated/sotu.jsonl.gz", "en", threads=1)


def periods(data: Path, corpus: str = "riksdag") -> Analysis:
    if corpus == "sotu":
        return Analysis.of(sotu(data), ContrastSettings(by="year", cuts=[1914]), None, 1, 1)
    return Analysis.of(riksdag(data), ContrastSettings(by="year", cuts=[2010]), None, 1, 1)


def documents_of(table: pd.DataFrame) -> pd.Series:
    return table.filter(regex="^documents ").sum(axis=1)


def document_counts(corpus: ordrum.Corpus) -> np.ndarray:
    """For each word."""
    count = len(corpus.documents) - 1
    keys = corpus.ids * np.int64(count) + np.repeat(np.arange(count), np.diff(corpus.documents))
    keys.sort()
    return np.bincount(keys[np.diff(keys, prepend=-1) > 0] // count)


def dealt(kind: str, metadata: pd.DataFrame, random: np.random.Generator) -> np.ndarray:
    """Labels that mean nothing: by document, by year, by a party's term, or rising with time."""
    if kind.startswith(("years", "terms")):
        units = metadata["term" if kind == "terms" else "year"].factorize()[0]
        return random.permutation(np.arange(units.max() + 1) % 2)[units]
    chance = {"1:9": 0.1, "trend": 0.1 + 0.8 * (metadata.year - 1994) / 30}.get(kind, 0.5)
    return np.asarray(random.random(len(metadata)) < chance, int)


def drifted(
    corpus: ordrum.Corpus, is_changed: np.ndarray, words: np.ndarray, share: float, seed: int
) -> ordrum.Corpus:
    """Strew the words at random over the changed documents, as this share of their tokens."""
    random = np.random.default_rng([seed, 1])
    chances = np.repeat(share * is_changed, np.diff(corpus.documents))
    places = np.flatnonzero(random.random(len(chances)) < chances)
    ids = np.array(corpus.ids)
    ids[places] = random.choice(words, len(places))
    return replace(corpus, ids=ids, counts=np.bincount(ids, minlength=len(corpus.words)))


def null_tables(
    analysis: Analysis, kind: str, options: argparse.Namespace
) -> Iterator[pd.DataFrame]:
    """One for each split. The space never sees the labels, so all splits share it."""
    corpus, settings = analysis.corpus, ContrastSettings(by="label", **LABELS[kind])
    counts = document_counts(corpus)
    rows = np.flatnonzero(counts >= 2 * settings.min_documents)
    bands = pd.Series(rows).groupby(np.digitize(counts[rows], BANDS))
    for seed in range(options.splits):
        random = np.random.default_rng(seed)
        labels = np.where(analysis.design.slices < 0, -1, dealt(kind, corpus.metadata, random))
        slices = Slices(["0", "1"], labels, False, analysis.slices.order)
        clusters = clusters_of(corpus, slices, settings.cluster).of_document
        design = Design.of(corpus, slices, clusters, settings.within, seed)
        uses = replace(analysis.uses, design=design)
        # These words do change, so they are not tested.
        strewn = random.choice(np.arange(100, 3000), 20 * (kind == "drift"))
        if len(strewn):
            uses = replace(uses, corpus=drifted(corpus, labels == 1, strewn, options.share, seed))
        if options.words:
            rows = bands.sample(options.words, random_state=random).to_numpy()
        ranking = WordTests(
            uses, Drift.of(uses), slices.names, settings.min_documents, seed, options.threads
        )
        yield ranking.table(np.setdiff1d(rows, strewn)).dropna().assign(split=seed)


def share(hits: pd.Series, splits: pd.Series) -> str:
    """With its standard error, which allows for the luck that a split's words share."""
    error = np.linalg.norm((hits - hits.mean()).groupby(splits).sum()) / max(len(hits), 1)
    return f"{hits.mean():.3g} ± {error:.1g}"


def calibration(options: argparse.Namespace) -> None:
    analysis = periods(options.data, options.corpus)
    metadata = analysis.corpus.metadata
    metadata["term"] = metadata.party.fillna("-") + ((metadata.year - 1995) // 4).astype(str)
    for kind in options.labels:
        with threadpool_limits(1):
            every = pd.concat(null_tables(analysis, kind, options), ignore_index=True)
        print(f"{kind}: {options.splits} splits of {len(every) // options.splits:,} words.")
        for band, words in every.groupby(pd.cut(documents_of(every), BANDS, right=False)):
            print(f"  p < .05 in {band} documents: {share(words.p < 0.05, words.split)}")
        print(f"  p < .05 in all: {share(every.p < 0.05, every.split)}")
        for level in (1e-3, 1e-4):
            print(f"  p <= {level}: {share(every.p <= level, every.split)}")
        counts = np.log(every.filter(regex="^count ").sum(axis=1))
        correlations = every.distance.groupby(every.split).corr(counts)
        print(
            f"  Splits with any q < .05: {every.split[every.q < 0.05].nunique()}\n"
            f"  Distance and log count: r = {correlations.min():.3f} to {correlations.max():.3f}\n"
            f"  Intervals that hold 0: {(every.low == 0).mean():.3f}",
            flush=True,
        )


def controls(options: argparse.Namespace) -> None:
    """The commonest words must stay where they are, however much the whole text drifts."""
    corpus = sotu(options.data)
    vectors = train_space(corpus, 1, 1)
    for cut in (1860, 1914, 1945, 1970):
        result = ordrum.contrast(corpus, "year", cuts=[cut], vectors=vectors, top=0)
        ranks = result.table.set_index("word").distance.rank(pct=True)
        print(f"{cut}: {result.describe_drift()}")
        print("  Rank by distance:", ranks[["the", "of", "and"]].round(3).to_dict())
        for low, high in AXES:
            places = result.axis(corpus.words[:200], low.split(), high.split())
            moves = places.groupby("word").cosine.diff()
            print(f"  Median move from {low} to {high}: {moves.median():+.3f}", flush=True)


def files(options: argparse.Namespace) -> None:
    """Addresses as files of paragraphs, dealt at random into two folders."""
    whole, shares = sotu(options.data), []
    vectors = train_space(whole, 1, 1)
    for seed in range(options.splits):
        random = np.random.default_rng(seed)
        with tempfile.TemporaryDirectory() as folder:
            for place, number in enumerate(random.choice(len(whole.metadata), 60, replace=False)):
                file = Path(folder, "ab"[place % 2], f"{number}.txt")
                file.parent.mkdir(exist_ok=True)
                file.write_text(re.sub(r"\n+", "\n\n", whole.text(number)), "utf-8")
            corpus = ordrum.Corpus.read(folder, "en", threads=1)
        table = ordrum.contrast(corpus, "folder", vectors=vectors, top=0).table
        shares.append(table.dropna().assign(split=seed))
    every = pd.concat(shares, ignore_index=True)
    print(f"p < .05: {share(every.p < 0.05, every.split)}")
    print(f"Splits with any q < .05: {every.split[every.q < 0.05].nunique()}")


def coverage(options: argparse.Namespace) -> None:
    uses = periods(options.data).uses
    words = [uses.sample(uses.find(row)).vectors for row in range(155, 655, 10)]
    lines = {}
    for name, case in CASES.items():
        for swapped in (0, 0.3, 0.7):
            lines[name, f"{swapped:.0%} swapped"] = simulate(
                case, words, swapped, options.rounds, 2
            )
        lines[name, "cosine"] = simulate_cosines(case, words, options.rounds // 2, 2)
    print(pd.DataFrame(lines).T.round(3).to_string())


def planted_table(corpus: ordrum.Corpus, seed: int, threads: int) -> pd.DataFrame:
    """Pairs of words of like frequency change places in a quarter of one half's documents."""
    random = np.random.default_rng(seed)
    ids, labels = np.array(corpus.ids), dealt("1:1", corpus.metadata, random)
    document_of = np.repeat(np.arange(len(labels)), np.diff(corpus.documents))
    spread = document_counts(corpus)
    chosen = random.choice(np.flatnonzero(spread >= 100), 300, replace=False)
    chosen = chosen[np.argsort(spread[chosen])]
    for pair in chosen.reshape(-1, 2):
        for old, new in (pair, pair[::-1]):
            places = np.flatnonzero(corpus.ids == old)
            own = np.unique(document_of[places])
            own = own[labels[own] == 1]
            swapped = random.choice(own, round(len(own) / 4), replace=False)
            ids[places[np.isin(document_of[places], swapped)]] = new
    changed = replace(corpus, ids=ids, counts=np.bincount(ids))
    changed.metadata["label"] = labels
    table = ordrum.contrast(changed, "label", top=0, threads=threads).table
    return table.assign(seed=seed, is_planted=table.word.isin([corpus.words[r] for r in chosen]))


def planted(options: argparse.Namespace) -> None:
    corpus = riksdag(options.data)
    tables = (planted_table(corpus, s, options.threads) for s in range(1, options.seeds + 1))
    table = pd.concat(tables, ignore_index=True)
    is_planted = table.is_planted
    found = (table[["p", "q"]] < 0.05)[is_planted]
    bands = pd.cut(documents_of(table[is_planted]), [0, *BANDS[2:]], right=False)
    print(f"The share of {len(found)} planted words below .05:", found.mean().round(3).to_dict())
    print("p < .05 by seed:", found.p.groupby(table.seed).mean().round(3).tolist())
    print(found.groupby(bands).mean().round(3).to_string())
    print(f"Of {(~is_planted).sum():,} others, {(table.q[~is_planted] < 0.05).sum()} have q < .05.")


def change(options: argparse.Namespace) -> None:
    folders = sorted((options.data / "checks/change").iterdir())
    for method in options.methods:
        scores = pd.DataFrame({f.name: change_scores(f, method, options.seeds) for f in folders})
        by_seed = scores.mean(axis=1)
        print(
            f"{method}: {scores.mean().round(3).to_dict()}. Mean {by_seed.mean():.3f}, and for "
            f"each seed {by_seed.round(3).tolist()}.",
            flush=True,
        )


if __name__ == "__main__":
    checks = {
        each.__name__: each for each in (calibration, controls, files, coverage, planted, change)
    }
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--labels", nargs="+", choices=LABELS, default=list(LABELS))
    parser.add_argument("--corpus", choices=["riksdag", "sotu"], default="riksdag")
    parser.add_argument("--share", type=float, default=0.1, help="Of the tokens, for a drift.")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    defaults = {"splits": 10, "rounds": 1000, "seeds": 3, "threads": 2, "words": None}
    for name, default in defaults.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    arguments = parser.parse_args()
    checks[arguments.check](arguments)
