"""How often the intervals of analogy accuracy and QVEC-CCA cover the truth, in simulation.

ORDRUM_DATA=DATA python benchmarks/interval_coverage.py analogy|qvec [SAMPLES]
"""

import os
import sys
from pathlib import Path

import numpy as np
from scipy.special import ndtr, ndtri

from ordrum.evaluate.oracles import read_oracle
from ordrum.evaluate.tasks.analogy import accuracy_interval, read_questions, word_pair_ids
from ordrum.evaluate.tasks.qvec import Cca


def analogy(mirror: Path, samples: int) -> None:
    """The real sets' layout. A question is right if its pairs' ease plus noise is high enough."""
    random = np.random.default_rng(1)
    for pattern, section in (
        ("sweanalogy_*", ""),
        ("questions-words.txt", ""),
        ("sweanalogy_*", "family"),
        ("sweanalogy_*", "gram8-plural"),
    ):
        questions = read_questions(sorted(mirror.glob(pattern)))
        questions = [question for question in questions if section in ("", question.section)]
        groups = np.array(word_pair_ids(questions))
        sections = np.unique([question.section for question in questions], return_inverse=True)[1]
        for level in (0.05, 0.3, 0.7):
            means = ndtri(level) + 0.5 * np.sin(np.arange(sections.max() + 1))[sections]
            truth, hits, naive = ndtr(means).mean(), 0, 0
            for _ in range(samples):
                ease = random.normal(size=(2, groups.max() + 1))
                # As in real vectors, the pair that is asked for matters most.
                latent = 0.4 * ease[0, groups[:, 0]] + 0.75 * ease.sum(0)[groups[:, 1]] / 2**0.5
                same = groups[:, 0] == groups[:, 1]
                latent[same] = random.normal(size=same.sum()) * 0.85
                correct = 1.0 * (latent + 0.2775**0.5 * random.normal(size=len(groups)) < means)
                low, high = accuracy_interval(correct, groups, sections)
                hits += low <= truth <= high
                naive += abs(correct.mean() - truth) <= 1.96 * correct.std() / len(correct) ** 0.5
            print(
                f"{pattern:<20}{section:<14}accuracy {truth:.2f}  covered {hits / samples:.1%}"
                f"  (as if independent: {naive / samples:.1%})"
            )


def qvec(mirror: Path, samples: int) -> None:
    """Words drawn from the SemCor oracle, whose vectors are their features mixed, plus noise."""
    random = np.random.default_rng(1)
    oracle = read_oracle(mirror / "semcor_noun_verb.supersenses.en")
    names = sorted({feature for row in oracle.values() for feature in row})
    features = np.array([[row.get(name, 0) for name in names] for row in oracle.values()])
    for words, dim, signal in ((600, 32, 0), (600, 32, 0.6), (2000, 32, 0.3)):
        mixing = signal * random.normal(size=(len(names), dim))
        found = []
        for _ in range(samples):
            y = features[random.integers(len(features), size=words)]
            cca = Cca(y @ mixing + random.normal(size=(words, dim)), y)
            found.append((cca.value(), *cca.interval(halvings=20)))
        value, low, high = np.array(found).T
        covered = np.mean((low <= value.mean()) & (value.mean() <= high))
        print(f"{words:>5} words by {dim}  score {value.mean():.3f}  covered {covered:.1%}")


if __name__ == "__main__":
    simulate = {"analogy": analogy, "qvec": qvec}[sys.argv[1]]
    simulate(Path(os.environ["ORDRUM_DATA"]) / "mirror", int(sys.argv[2]) if sys.argv[2:] else 1000)
