"""Analogy questions in SweAnalogy's format, from the demo's words."""

from itertools import permutations

from ordrum.study.demo.words import KINDS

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
