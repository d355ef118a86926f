"""How well `ordrum.contrast` keeps its promises, on real text. docs/contrast.md has the figures.

    python benchmarks/contrast.py DATA calibration [--labels 1:1 years] [--splits 10]
    python benchmarks/contrast.py DATA coverage [--rounds 1000]
    python benchmarks/contrast.py DATA planted
    python benchmarks/contrast.py DATA change [--methods ordrum] [--seeds 3]
    python benchmarks/contrast.py DATA time [--times 10]

DATA has dated/riksdag.jsonl.gz and checks/change.
"""

import argparse
import gzip
import json
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from contrast_change import METHODS, change_scores
from contrast_coverage import CASES, simulate, simulate_cosines

import ordrum
from ordrum.contrasts.analysis import Analysis
from ordrum.contrasts.settings import ContrastSettings
from ordrum.contrasts.space import train_space

BANDS = [0, 100, 300, 1000, np.inf]
LABELS = {
    "1:1": {},
    "1:9": {},
    "years": {"cluster": "year"},
    "years-unclustered": {},
    "trend": {"within": "year"},
    "terms": {"cluster": "term", "within": "year"},
}


def riksdag(data: Path) -> ordrum.Corpus:
    return ordrum.Corpus.read(data / "dated/riksdag.jsonl.gz", "sv", threads=1)


def documents_of(table: pd.DataFrame) -> pd.Series:
    return table.filter(regex="^documents ").sum(axis=1)


def dealt(kind: str, metadata: pd.DataFrame, random: np.random.Generator) -> np.ndarray:
    """Labels that mean nothing: by document, by year, by a party's term, or rising with time."""
    if kind.startswith(("years", "terms")):
        units = metadata["term" if kind == "terms" else "year"].factorize()[0]
        return random.permutation(np.arange(units.max() + 1) % 2)[units]
    share = {"1:1": 0.5, "1:9": 0.1, "trend": 0.1 + 0.8 * (metadata.year - 1994) / 30}[kind]
    return np.asarray(random.random(len(metadata)) < share, int)


def calibration(options: argparse.Namespace) -> None:
    corpus = riksdag(options.data)
    metadata, vectors = corpus.metadata, train_space(corpus, 1, 1)
    metadata["term"] = metadata.party.fillna("-") + ((metadata.year - 1995) // 4).astype(str)
    for kind in options.labels:
        tables = []
        for seed in range(options.splits):
            metadata["label"] = dealt(kind, metadata, np.random.default_rng(seed))
            keys = {"top": 0, "seed": seed, "threads": options.threads, **LABELS[kind]}
            tables.append(ordrum.contrast(corpus, "label", vectors=vectors, **keys).table)
        every = pd.concat(tables)
        bands = (every.p < 0.05).groupby(pd.cut(documents_of(every), BANDS, right=False)).mean()
        counts = (np.log(table.filter(regex="^count ").sum(axis=1)) for table in tables)
        correlations = [t.distance.corr(c) for t, c in zip(tables, counts, strict=True)]
        print(
            f"{kind}: {len(every) // len(tables):,} words. p < .05 by documents "
            f"{BANDS[1:-1]}: {bands.round(3).tolist()}; p < .001: {(every.p <= 0.001).mean():.4f}. "
            f"Words with q < .05 in each split: {[int((t.q < 0.05).sum()) for t in tables]}. "
            f"Correlation of distance and log count: {min(correlations):.3f} to "
            f"{max(correlations):.3f}. Mean distance {every.distance.mean():.4f}. "
            f"Intervals that hold 0: {(every.low == 0).mean():.3f}.",
            flush=True,
        )


def coverage(options: argparse.Namespace) -> None:
    corpus = riksdag(options.data)
    uses = Analysis.of(corpus, ContrastSettings(by="year", cuts=[2010]), None, 1, 1).uses
    words = [uses.sample(uses.find([row])).vectors for row in range(155, 655, 10)]
    lines = {}
    for name, case in CASES.items():
        for swapped in (0, 0.3, 0.7):
            lines[name, f"{swapped:.0%} swapped"] = simulate(
                case, words, swapped, options.rounds, 2
            )
        lines[name, "cosine"] = simulate_cosines(case, words, options.rounds // 2, 2)
    print(pd.DataFrame(lines).T.round(3).to_string())


def planted(options: argparse.Namespace) -> None:
    """Pairs of words of like frequency change places in a quarter of one half's documents."""
    corpus, random = riksdag(options.data), np.random.default_rng(1)
    ids, labels = np.array(corpus.ids), dealt("1:1", corpus.metadata, random)
    document_of = np.repeat(np.arange(len(labels)), np.diff(corpus.documents))
    spread = np.bincount(np.unique(ids * np.int64(len(labels)) + document_of) // len(labels))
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
    table = ordrum.contrast(changed, "label", top=0, threads=options.threads).table
    is_planted = table.word.isin([corpus.words[row] for row in chosen])
    found = (table[["p", "q"]] < 0.05)[is_planted]
    bands = pd.cut(documents_of(table[is_planted]), [0, *BANDS[2:]], right=False)
    print(f"The share of {len(found)} planted words below .05:", found.mean().round(3).to_dict())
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


def timing(options: argparse.Namespace) -> None:
    """From the file to the table and the evidence, in a new process. Run it twice, to compile."""
    with gzip.open(options.data / "dated/riksdag.jsonl.gz", "rt", encoding="utf-8") as stream:
        rows = list(map(json.loads, stream))
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".jsonl") as file:
        for copy in range(options.times):
            # A copy starts with a word of its own, or it would be left out as a repeat.
            for row in rows:
                print(json.dumps(row | {"text": f"kopia{copy} {row['text']}"}), file=file)
        file.flush()
        # The thresholds grow too. Real text would not multiply every rare word's count by ten.
        program = (
            f"import ordrum; corpus = ordrum.Corpus.read({file.name!r}, 'sv', threads="
            f"{options.threads}, min_count={5 * options.times}); print(corpus, ordrum.contrast("
            f"corpus, 'year', cuts=[2010], threads={options.threads}, "
            f"min_documents={options.min_documents or 20 * options.times}))"
        )
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", program], check=True)
        seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"{seconds:.1f} s, {used.ru_utime + used.ru_stime:.1f} processor seconds, and "
        f"{used.ru_maxrss / 1e6:.2f} GB in the largest process."
    )


if __name__ == "__main__":
    checks = {each.__name__: each for each in (calibration, coverage, planted, change)}
    checks["time"] = timing
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--labels", nargs="+", choices=LABELS, default=list(LABELS))
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    defaults = {"splits": 10, "rounds": 1000, "seeds": 3, "times": 1, "threads": 2}
    for name, default in (defaults | {"min-documents": None}).items():
        parser.add_argument(f"--{name}", type=int, default=default)
    arguments = parser.parse_args()
    checks[arguments.check](arguments)
