"""The inflection relation: all forms of a lemma, two by two."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, filterfalse
from typing import NamedTuple

from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.relations.relation import Link, Relation, Spell
from ordrum.registry import register

HOMOGRAPH_RATIO = 10
"""How many times as frequent as a lemma's other forms a form must be to count as another word."""


class Lexeme(NamedTuple):
    """A headword with all its forms, spelled as the corpus's tokens."""

    headword: str
    forms: tuple[str, ...]
    """The forms that occur in the corpus. The headword can be one."""
    unknown_forms: tuple[str, ...]
    any_frequency: bool
    """Whether a form may have any count: true of function words and words with one form."""


@register
class Inflection(Relation):
    name = "inflection"
    needs = "forms"
    is_spelled = True

    def links(self, entries: Iterable[Entry]) -> Iterator[Link]:
        # Few forms come twice, so a cache of their spellings would only cost.
        return inflection_links(entries, self.policy.word, self.counts)


def inflection_links(
    entries: Iterable[Entry], spell: Spell, counts: Mapping[str, int]
) -> Iterator[Link]:
    """Link all forms of each entry in pairs, except forms that the corpus uses as another word."""
    lexemes = _lexemes(entries, spell, counts)
    borrowed = _borrowed_forms(lexemes, counts)
    for lexeme in lexemes:
        not_its_own = borrowed.get(lexeme, ())
        for a, b in combinations(filterfalse(not_its_own.__contains__, lexeme.forms), 2):
            yield Link(a, b)
        # A Finnish verb has thousands of pairs. One link is enough to count an unknown form.
        for form in lexeme.unknown_forms:
            if form != lexeme.headword:
                yield Link(lexeme.headword, form)


def _lexemes(entries: Iterable[Entry], spell: Spell, counts: Mapping[str, int]) -> list[Lexeme]:
    lexemes = []
    for entry in entries:
        if entry.word_class != "affix" and (headword := spell(entry.headword)):
            forms = {headword, *filter(None, map(spell, entry.forms))}
            any_frequency = len(forms) == 1 or entry.word_class in ("adverb", "other")
            known = counts.keys() & forms
            parts = tuple(sorted(known)), tuple(sorted(forms - known))
            lexemes.append(Lexeme(headword, *parts, any_frequency))
    return list(dict.fromkeys(lexemes))


def _borrowed_forms(lexemes: list[Lexeme], counts: Mapping[str, int]) -> dict[Lexeme, set[str]]:
    """Find the shared forms that a lemma is too rare to explain: `får` is hardly ever a sheep."""
    claims: dict[str, list[Lexeme]] = defaultdict(list)
    for lexeme in lexemes:
        for form in lexeme.forms:
            claims[form].append(lexeme)
    unambiguous = {
        form: counts[form]
        for form, rivals in claims.items()
        if len({(rival.headword, rival.any_frequency) for rival in rivals}) == 1
    }

    def explains(lexeme: Lexeme, form: str) -> bool:
        support = sum(unambiguous.get(other, 0) for other in lexeme.forms if other != form)
        return lexeme.any_frequency or counts[form] <= HOMOGRAPH_RATIO * (support + 1)

    borrowed = defaultdict(set)
    for form, rivals in claims.items():
        for rival in rivals:
            if len(rivals) > 1 and not explains(rival, form):
                borrowed[rival].add(form)
    return borrowed
