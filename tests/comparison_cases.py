"""Simulated runs, whose true scores are known.

A run's performance on an item has four sources: the item, the model on that item, the seed on
all items, and the seed on that item. Models of the same `skill` are equally good.
"""

from itertools import permutations

import numpy as np
from scipy import stats

from ordrum.evaluate.paired import ItemTable
from ordrum.evaluate.result import Score, Variant
from ordrum.evaluate.scores import ScoredModel
from ordrum.graphs.rated_pairs import read_rated_pairs
from ordrum.registry import TASKS
from ordrum.text.policy import TextPolicy


def model_of(
    name, runs, test="task", corpus="wiki", language="sv", seeds=None, splits=("all",), **fields
):
    """Each run's `kind` is the task whose items it has. `fields` are those of a `Variant`."""
    seeds = seeds or [str(seed) for seed in range(1, len(runs) + 1)]
    method = TASKS[runs[0]["kind"]]
    variant = Variant(method.name, test, test, **fields)
    keys = [(variant.name, split, method.metric) for split in splits]
    scores = {key: [Score(*key, None, None, None, 0, 0)] * len(runs) for key in keys}
    items = {variant.name: [ItemTable(run, method) for run in runs]}
    return ScoredModel(corpus, name, language, seeds, scores, items, {variant.name: variant})


class Pairs:
    """A cosine is the rating times the skill, plus noise of variance 1.

    With `words`, the two ids of each pair, the share `by_word` of the rating's variance and of the
    noise's comes from a random effect for each word.
    """

    def __init__(self, random, count=100, words=None, by_word=0.0):
        self.random, self.by_word = random, by_word
        self.words = np.arange(2 * count).reshape(-1, 2) if words is None else words
        self.rating, self.shared = self.noise(), self.noise()

    def run(self, skill, noise):
        count = len(self.rating)
        return {
            "kind": "pairs",
            "id": list(range(count)),
            "split": (["dev", "test"] * count)[:count],
            "words": self.words,
            "rating": self.rating,
            "cosine": skill * self.rating + noise,
        }

    def noise(self):
        own = np.sqrt(1 - self.by_word) * self.random.normal(size=len(self.words))
        if not self.by_word:
            return own
        effects = self.random.normal(size=self.words.max() + 1)[self.words]
        return own + np.sqrt(self.by_word / 2) * effects.sum(axis=1)

    @staticmethod
    def score(skill):
        return 6 / np.pi * np.arcsin(skill / np.hypot(skill, 1) / 2)


class Questions:
    """Three sections, each with every question that its 15 word pairs can form."""

    groups = np.array([(a + s, b + s) for s in (0, 15, 30) for a, b in permutations(range(15), 2)])

    def __init__(self, random):
        self.random = random
        self.shared = self.noise()

    def run(self, skill, noise):
        correct = (skill + noise > 0).astype(int)
        ids = list(range(len(correct)))
        return {"kind": "analogy", "id": ids, "correct": correct, "groups": self.groups}

    def noise(self):
        of_pairs = self.random.normal(size=45)[self.groups].sum(axis=1)
        return (of_pairs + self.random.normal(size=len(self.groups))) / np.sqrt(3)

    score = staticmethod(stats.norm.cdf)


class Sentences:
    """A tagger finds as many entities as there are, and gets a sentence all right or all wrong."""

    def __init__(self, random, count=300):
        self.random, self.gold = random, random.poisson(1, count)
        self.shared = self.noise()

    def run(self, skill, noise):
        return {
            "kind": "ner",
            "id": list(range(len(self.gold))),
            "split": ["test"] * len(self.gold),
            "gold": self.gold,
            "found": [self.gold],
            "correct": [self.gold * (skill + noise > 0)],
        }

    def noise(self):
        return self.random.normal(size=len(self.gold))

    score = staticmethod(stats.norm.cdf)


class Words:
    """A score that is a mean over words."""

    def __init__(self, random, count=100):
        self.random, self.words = random, [f"w{number}" for number in range(count)]
        self.shared = self.noise()

    def run(self, skill, noise):
        terms = (skill + noise) / 10
        influence = terms - terms.mean()
        return {
            "kind": "qvec",
            "id": self.words,
            "value": terms.mean(),
            "influence": influence,
        }

    def noise(self):
        return self.random.normal(size=len(self.words))

    @staticmethod
    def score(skill):
        return skill / 10


def runs_of(test, skill, seeds, own=0.3, by_seed=0.1, seed_effect=0.0):
    """`own` and `by_seed` are the shares of the noise that the model and the seed bring."""
    lasting = np.sqrt(1 - own - by_seed) * test.shared + np.sqrt(own) * test.noise()
    return [
        test.run(
            skill + seed_effect * test.random.normal(), lasting + np.sqrt(by_seed) * test.noise()
        )
        for _ in range(seeds)
    ]


def supersim_words(mirror, split="all"):
    """The layout of the real test set: the ids of each pair's words."""
    pairs = read_rated_pairs(sorted(mirror.glob("supersim*relatedness*")), TextPolicy("sv"))
    words = [pair.words for pair in pairs if pair.words and split in (pair.split, "all")]
    return np.unique(words, return_inverse=True)[1].reshape(-1, 2)


def true_score(kind, skill, seed_effect):
    """The mean over all seeds."""
    return kind.score(skill + seed_effect * stats.norm.ppf(np.arange(0.5, 1000) / 1000)).mean()
