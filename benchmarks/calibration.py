"""How often the intervals of comparisons cover the truth, in more trials than the tests run.

PYTHONPATH=tests python benchmarks/calibration.py [TRIALS]
"""

import sys

import numpy as np
from comparison_cases import Pairs, Questions, Sentences, Words, model_of, runs_of, true_score

from ordrum.evaluate import resampling
from ordrum.evaluate.comparisons import compare_models

resampling.RESAMPLES = 200


def covered(kind: type, skill: float, seeds: int, trials: int, own: float, effect: float) -> str:
    random, hits = np.random.default_rng(2), 0
    truth = true_score(kind, skill, effect) - true_score(kind, 0.5, effect)
    for _ in range(trials):
        test = kind(random)
        models = [
            model_of(name, runs_of(test, level, seeds, own, seed_effect=effect))
            for name, level in (("model", skill), ("baseline", 0.5))
        ]
        [row] = compare_models(models, "baseline")
        hits += row.low <= truth <= row.high
    return f"{hits / trials:.1%}"


def main(trials: int) -> None:
    print("case", "1 seed", "2 seeds", "3 seeds", sep="\t")
    for kind in (Pairs, Questions, Sentences, Words):
        shares = (covered(kind, 0.7, k, trials, 0.3, 0.03 if k > 1 else 0) for k in (1, 2, 3))
        print(kind.__name__, *shares, sep="\t", flush=True)
    for effect in (0, 0.3):
        shares = (covered(Words, 0.5, seeds, 2 * trials, 0, effect) for seeds in (1, 2, 3))
        print(f"Equal, seed effect {effect}", *shares, sep="\t", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
