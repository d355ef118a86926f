"""Stand-ins for the sources of the QVEC oracles."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ordrum.study.demo.lexicons import NOTICE
from ordrum.study.demo.words import KINDS, TOPICS
from ordrum.testsets.analogies import Question
from ordrum.testsets.oracles import format_oracle, shares
from ordrum.testsets.wordnet import SUPERSENSES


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
