"""CPU time to compare many models on one task, beside scipy's paired bootstrap of two runs.

PYTHONPATH=tests python benchmarks/comparisons.py [MODELS]
"""

import sys
import time

import numpy as np
from comparison_cases import Pairs, model_of, runs_of
from scipy import stats

from ordrum.evaluate.comparisons import compare_models
from ordrum.evaluate.paired import RESAMPLES

SEEDS, PAIRS, SPLITS = 3, 1300, ("dev", "test", "all")


def gain(rating: np.ndarray, a: np.ndarray, b: np.ndarray) -> float:
    return stats.spearmanr(rating, a).statistic - stats.spearmanr(rating, b).statistic


def main(count: int) -> None:
    test = Pairs(np.random.default_rng(1), PAIRS)
    models = [model_of(str(n), runs_of(test, 0.5, SEEDS), splits=SPLITS) for n in range(count)]
    started = time.process_time()
    rows = compare_models(models, "0")
    ours = time.process_time() - started
    print(f"{count} models by {SEEDS} seeds, {len(rows)} comparisons: {ours:.1f} s")
    cosines = [run["cosine"] for run in runs_of(test, 0.5, 2)]
    started = time.process_time()
    stats.bootstrap(
        (test.rating, *cosines), gain, paired=True, n_resamples=RESAMPLES, method="percentile"
    )
    print(f"scipy, two runs on all pairs: {time.process_time() - started:.1f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 40)
