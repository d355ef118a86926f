"""The inflection relation: all forms of a lemma, two by two."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, filterfalse
from typing import NamedTuple

from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.relations.relation import Link, Relation, Spell
from ordrum.registry import register

HOMOGRAPH_RATIO = 10
"""A form this many times as frequent as a lemma's other forms is mostly some other word."""


@register
class Inflection(Relation):
    name = "inflection"
    needs = "forms"
    is_spelled = True

    def links(self, entries: Iterable[Entry]) -> Iterator[Link]:
        # Few forms come twice, so a cache of their spellings would only cost.
        return inflection_links(entries, self.policy.word, self.counts)


class Paradigm(NamedTuple):
    headword: str
    forms: tuple[str, ...]
    """Those that the corpus has, of which the headword can be one."""
    unknown_forms: tuple[str, ...]
    any_frequency: bool
    """A function word or a word with one form: its other forms say nothing of one form's count."""


def inflection_links(
    entries: Iterable[Entry], spell: Spell, counts: Mapping[str, int]
) -> Iterator[Link]:
    """Join the forms of each entry, but for those that the corpus uses as another word."""
    paradigms = _paradigms(entries, spell, counts)
    borrowed = _borrowed_forms(paradigms, counts)
    for paradigm in paradigms:
        not_its_own = borrowed.get(paradigm, ())
        for a, b in combinations(filterfalse(not_its_own.__contains__, paradigm.forms), 2):
            yield Link(a, b)
        # A Finnish verb has thousands of pairs. One link is enough to count an unknown form.
        for form in paradigm.unknown_forms:
            if form != paradigm.headword:
                yield Link(paradigm.headword, form)


def _paradigms(entries: Iterable[Entry], spell: Spell, counts: Mapping[str, int]) -> list[Paradigm]:
    paradigms = []
    for entry in entries:
        if entry.word_class != "affix" and (headword := spell(entry.headword)):
            forms = {headword, *filter(None, map(spell, entry.forms))}
            any_frequency = len(forms) == 1 or entry.word_class in ("adverb", "other")
            known = counts.keys() & forms
            parts = tuple(sorted(known)), tuple(sorted(forms - known))
            paradigms.append(Paradigm(headword, *parts, any_frequency))
    return list(dict.fromkeys(paradigms))


def _borrowed_forms(
    paradigms: list[Paradigm], counts: Mapping[str, int]
) -> dict[Paradigm, set[str]]:
    """The shared forms that a lemma is too rare to account for: `får` is hardly ever a sheep."""
    claims: dict[str, list[Paradigm]] = defaultdict(list)
    for paradigm in paradigms:
        for form in paradigm.forms:
            claims[form].append(paradigm)
    unambiguous = {
        form: counts[form]
        for form, rivals in claims.items()
        if len({(rival.headword, rival.any_frequency) for rival in rivals}) == 1
    }

    def explains(paradigm: Paradigm, form: str) -> bool:
        support = sum(unambiguous.get(other, 0) for other in paradigm.forms if other != form)
        return paradigm.any_frequency or counts[form] <= HOMOGRAPH_RATIO * (support + 1)

    borrowed = defaultdict(set)
    for form, rivals in claims.items():
        for rival in rivals:
            if len(rivals) > 1 and not explains(rival, form):
                borrowed[rival].add(form)
    return borrowed
