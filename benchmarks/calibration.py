"""How often intervals cover the truth in simulation, with the resamples that users get.

ORDRUM_DATA=DATA PYTHONPATH=tests python benchmarks/calibration.py [TRIALS]

It fails if an interval of word pairs, with one seed or three, covers under 93% or over 97%.
"""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from comparison_cases import (
    Pairs,
    Questions,
    Sentences,
    Words,
    model_of,
    runs_of,
    supersim_words,
    true_score,
)

from ordrum.evaluate.bootstrap import spearman
from ordrum.evaluate.comparisons import compare_models
from ordrum.evaluate.tasks.word_pairs import correlation_interval

Simulation = Callable[[np.random.Generator], Any]


def differences(
    make: Simulation, skill: float, seeds: int, trials: int, own: float, effect: float
) -> float:
    random, hits = np.random.default_rng(2), 0
    kind = type(make(random))
    truth = true_score(kind, skill, effect) - true_score(kind, 0.5, effect)
    for _ in range(trials):
        test = make(random)
        models = [
            model_of(name, runs_of(test, level, seeds, own, seed_effect=effect))
            for name, level in (("model", skill), ("baseline", 0.5))
        ]
        [row] = compare_models(models, "baseline")
        hits += row.low <= truth <= row.high
    return hits / trials


def scores(make: Simulation, trials: int) -> float:
    random, hits = np.random.default_rng(2), 0
    for _ in range(trials):
        [run] = runs_of(make(random), 0.7, 1)
        interval = correlation_interval(spearman(run["cosine"], run["rating"]), run["words"])
        hits += interval[0] <= Pairs.score(0.7) <= interval[1]
    return hits / trials


def show(case: str, shares: list[float]) -> None:
    print(case, *(f"{share:.1%}" for share in shares), sep="\t", flush=True)


def main(mirror: Path, trials: int) -> None:
    def by_seeds(make: Simulation) -> list[float]:
        return [differences(make, 0.7, k, trials, 0.3, 0.03 * (k > 1)) for k in (1, 2, 3)]

    print("case", "1 seed", "2 seeds", "3 seeds", "a score", sep="\t")
    held = []
    for split, by_word in (("test", 0), ("test", 0.4), ("all", 0.4)):
        make = partial(Pairs, words=supersim_words(mirror, split), by_word=by_word)
        one, two, three, alone = *by_seeds(make), scores(make, trials)
        show(f"SuperSim {split}, {by_word:.0%} by word", [one, two, three, alone])
        held += [one, three, alone]
    for kind in (Questions, Sentences, Words):
        show(kind.__name__, by_seeds(kind))
    for effect in (0, 0.3):
        shares = [differences(Words, 0.5, seeds, trials, 0, effect) for seeds in (1, 2, 3)]
        show(f"Equal, seed effect {effect}", shares)
    sys.exit(not all(0.93 <= share <= 0.97 for share in held))


if __name__ == "__main__":
    main(Path(os.environ["ORDRUM_DATA"]) / "mirror", int(sys.argv[1]) if sys.argv[1:] else 2000)
