"""Made-up sentences in the format of the Swedish NER corpus, whose names are the demo's nouns.

Only a name's topic gives its type: `Torsken` is a person, `Tallen` a place. A tagger has to
know the topics to tag the nouns that training lacks, so vectors beat the random table.
"""

from random import Random

from ordrum.study.demo.text import ADVERBS, PREPOSITIONS
from ordrum.study.demo.words import KINDS, Noun

SENTENCES = {"train": 400, "test": 120}
TYPES = {"havet": "PER", "gården": "PER", "skogen": "LOC", "staden": "LOC", "musiken": "ORG"}
OUTSIDE = "0"
NAME_SHARE = 0.6

Tagged = list[tuple[str, str]]


def ner_corpus(random: Random, part: str) -> str:
    """`part` is `train` or `test`. Only `test` has the plural names."""
    sentences = (_sentence(random, part == "test") for _ in range(SENTENCES[part]))
    return "\n".join("".join(f"{token}\t{label}\n" for token, label in s) for s in sentences)


def _sentence(random: Random, with_plurals: bool) -> Tagged:
    between = [f"{random.choice(KINDS).verb}de", *random.sample(ADVERBS, random.randint(0, 1))]
    between.append(random.choice(PREPOSITIONS))
    actor, place = _phrase(random, with_plurals), _phrase(random, with_plurals)
    (first, label), *rest = [*actor, *((word, OUTSIDE) for word in between), *place, (".", OUTSIDE)]
    return [(first.capitalize(), label), *rest]


def _phrase(random: Random, with_plurals: bool) -> Tagged:
    is_name = random.random() < NAME_SHARE
    kind = random.choice([kind for kind in KINDS if is_name == (kind.topic in TYPES)])
    form = _form(random, random.choice(kind.nouns), with_plurals)
    words = [f"{kind.adjective}a", form] if random.random() < 0.25 else [form]
    return [
        (word.capitalize(), TYPES[kind.topic]) if is_name else (word, OUTSIDE) for word in words
    ]


def _form(random: Random, noun: Noun, with_plurals: bool) -> str:
    return noun.definite_plural if with_plurals and random.random() < 0.5 else noun.definite
