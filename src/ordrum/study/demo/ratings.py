"""Word pairs in SuperSim's format, rated by rule from the planted structure."""

from itertools import combinations
from random import Random

from ordrum.study.demo.words import KINDS, TOPICS, kinds_of

RATINGS = {
    "similarity": {"form": 9.5, "synonym": 9, "kind": 6, "topic": 2, "none": 0.5},
    "relatedness": {"form": 10, "synonym": 9.5, "kind": 8, "topic": 6, "none": 1},
}
RATINGS_HEADER = "word_1\tword_2\ta1\ta2\ta3\ta4\ta5\tlabel\n"

DemoPair = tuple[str, str, str]
"""Two words, and the bond between them."""


def planted_pairs(random: Random) -> list[DemoPair]:
    # As in the real set, some pairs are beyond any model: a phrase, and words that the text lacks.
    pairs = [("gå ut", "hund", "topic"), ("valross", "kust", "topic"), ("ubåt", "båt", "kind")]
    pairs += [(kind.nouns[0].lemma, kind.nouns[0].plural, "form") for kind in KINDS[1::10]]
    pairs += [(kind.nouns[0].lemma, kind.nouns[1].lemma, "synonym") for kind in KINDS[::4]]
    pairs += [("hundvalp", "valp", "kind"), ("stormvind", "vind", "kind")]
    listed = {frozenset(pair[:2]) for pair in pairs}
    for kind in KINDS:
        lemmas = [noun.lemma for noun in kind.nouns]
        unlisted = [pair for pair in combinations(lemmas, 2) if frozenset(pair) not in listed]
        pairs += [(a, b, "kind") for a, b in random.sample(unlisted[1:], 2)]
    for topic in TOPICS:
        for first, second in combinations(kinds_of(topic), 2):
            nouns = zip(random.sample(first.nouns, 2), random.sample(second.nouns, 2), strict=True)
            pairs += [(a.lemma, b.lemma, "topic") for a, b in nouns]
    apart = [
        (first, second) for first, second in combinations(KINDS, 2) if first.topic != second.topic
    ]
    for first, second in random.sample(apart, 80):
        pairs.append((random.choice(first.nouns).lemma, random.choice(second.nouns).lemma, "none"))
    random.shuffle(pairs)
    return pairs


def supersim_table(random: Random, task: str, pairs: list[DemoPair]) -> str:
    """The five columns of ratings are the rule's value plus noise."""
    lines = [RATINGS_HEADER]
    for a, b, bond in pairs:
        ratings = [min(10, max(0, round(random.gauss(RATINGS[task][bond], 1.5)))) for _ in range(5)]
        lines.append("\t".join([a, b, *map(str, ratings), f"{sum(ratings) / 5:g}"]) + "\n")
    return "".join(lines)
