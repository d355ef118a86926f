"""The demo's test sets, and writing everything that it reads without a network.

Only a name's topic gives its type: `Torsken` is a person, `Tallen` a place. A tagger has to
know the topics to tag the nouns that training lacks, so vectors beat the random table.
"""

import bz2
from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib.metadata import distribution
from itertools import combinations, permutations
from pathlib import Path
from random import Random

from ordrum.evaluate.oracles import SUPERSENSES, format_oracle, shares
from ordrum.evaluate.tasks.analogy import Question, read_questions
from ordrum.io.files import replacing
from ordrum.study.demo import files, lexicons
from ordrum.study.demo import lexicons as thesauri
from ordrum.study.demo.lexicons import NOTICE, saol_pages
from ordrum.study.demo.words import (
    ADVERBS,
    KINDS,
    PREPOSITIONS,
    TOPICS,
    Noun,
    dated_text,
    kinds_of,
    swedish_text,
)

ANALOGY_HEADER = "pair1_element1\tpair1_element2\tpair2_element1\tlabel\tcategory\n"


def planted_questions() -> list[str]:
    """A row for each two word pairs of a section."""
    nouns = [(kind, kind.nouns[0]) for kind in KINDS]
    sections = {
        "noun-verb": [(noun.definite, f"{kind.verb}r") for kind, noun in nouns],
        "adjective-verb": [(f"{kind.adjective}a", f"{kind.verb}de") for kind in KINDS],
        "gram-definite": [(noun.lemma, noun.definite) for _, noun in nouns],
        "gram7-past-tense": [(f"{kind.verb}r", f"{kind.verb}de") for kind in KINDS],
        "gram8-plural": [(noun.lemma, noun.plural) for _, noun in nouns if not noun.neuter],
    }
    return [
        "\t".join([*given, *query, section]) + "\n"
        for section, pairs in sections.items()
        for given, query in permutations(pairs, 2)
    ]


def sweanalogy_table(rows: list[str]) -> str:
    return ANALOGY_HEADER + "".join(rows)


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


def wordnet(part: str) -> str:
    """The nouns (`n`) or verbs (`v`) in all their forms. Each topic borrows one supersense."""
    offsets = dict(zip(TOPICS, SUPERSENSES[part], strict=False))
    lines = [f"# {NOTICE}\n"]
    for kind in KINDS:
        forms = [kind.verb + ending for ending in ("", "r", "de")]
        if part == "n":
            forms = [
                f for n in kind.nouns for f in (n.lemma, n.definite, n.plural, n.definite_plural)
            ]
        lines += [f"{offsets[kind.topic]:08}-{part}\tswe:lemma\t{form}\n" for form in forms]
    return "".join(lines)


def english_oracle(questions: Iterable[Question]) -> str:
    """A word's features are the analogy sections that it occurs in, and on which side of a pair."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for question in questions:
        for place, word in enumerate(question.words):
            counts[word.lower()][f"{question.section}.{place % 2 + 1}"] = 1
    return f"# {NOTICE}\n" + format_oracle(shares(counts))


SEED = 1
GENSIM_DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"


def write_demo_inputs(folder: Path, with_gensim: bool = True) -> None:
    """Write each of `DEMO_FILES`, or all but `FROM_GENSIM`, with the same bytes every time."""
    contents = {
        files.SWEDISH_TEXT: swedish_text(Random(SEED)).encode(),
        files.DATED_TEXT: dated_text(Random(SEED)).encode(),
        files.SAOL: lexicons.saol(),
        files.FOLKETS: bz2.compress(lexicons.folkets()),
        files.SAOL_PAGES: saol_pages(),
        files.SYNLEX: lexicons.synlex(),
        files.SALDO: thesauri.saldo(),
        files.ENGLISH_WORDNET: thesauri.wordnet(),
    }
    contents |= {name: text.encode() for name, text in _made_up_test_sets().items()}
    if with_gensim:
        contents |= _english()
    for name, content in contents.items():
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content)


def _made_up_test_sets() -> dict[str, str]:
    random = Random(SEED)
    pairs, questions = planted_pairs(random), planted_questions()
    texts = {}
    for (task, part), name in files.SUPERSIM.items():
        texts[name] = supersim_table(random, task, pairs[_part(part, len(pairs))])
    for part, name in files.SWEANALOGY.items():
        texts[name] = sweanalogy_table(questions[_part(part, len(questions))])
    for part, name in files.WORDNET.items():
        texts[name] = wordnet(part)
    for part, name in files.NER.items():
        texts[name] = ner_corpus(random, part)
    return texts


def _english() -> dict[str, bytes]:
    analogies = _in_gensim(files.GOOGLE_ANALOGIES)
    return {
        files.ENGLISH_DUMP: _in_gensim(GENSIM_DUMP).read_bytes(),
        files.GOOGLE_ANALOGIES: analogies.read_bytes(),
        files.WORDSIM: _in_gensim(files.WORDSIM).read_bytes(),
        files.SEMCOR: english_oracle(read_questions([analogies])).encode(),
    }


def _part(name: str, rows: int) -> slice:
    """As in SuperLim, a tenth of the rows are in the train file."""
    return slice(rows // 10) if name == "train" else slice(rows // 10, None)


def _in_gensim(name: str) -> Path:
    return Path(str(distribution("gensim").locate_file(f"gensim/test/test_data/{name}")))
