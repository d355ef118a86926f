"""The compound relation: a Swedish compound and the base words of its parts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.relations.relation import Link, Relation
from ordrum.registry import register

# A lexicon lists most affixes as such. These are also spelled like a word that they don't mean.
PREFIX = re.compile(
    "a|an|be|bi|bio|de|dö|e|er|ex|för|gen|gör|här|il|ill|miss|o|pan|pro|re|sam|und|ur|van|å"
)
SUFFIX = re.compile("aktig|artad|bar|dom|het|lös|löshet|mässig|sam|skap|vis")

# What a part ends in, what its base ends in instead, the base's class, and how usual that is.
STEM_RULES: tuple[tuple[str, str, str, float], ...] = (
    ("s", "", "noun", 1.0),  # stats|chef
    ("s", "", "name", 1.0),
    ("s", "", "adjective", 0.1),
    ("", "a", "noun", 0.25),  # flick|vän
    ("", "e", "noun", 0.25),  # pojk|vän
    ("s", "e", "noun", 0.25),  # arbets|dag
    ("s", "a", "noun", 0.05),  # olycks|fall
    ("e", "a", "noun", 0.25),  # olje|fat
    ("o", "a", "noun", 0.25),  # kyrko|gård
    ("u", "a", "noun", 0.25),  # gatu|kök
    ("e", "", "noun", 0.05),  # skatte|verk
    ("a", "", "noun", 0.02),  # kunga|hus
    ("es", "a", "noun", 0.05),  # hyres|hus
    ("es", "", "noun", 0.02),  # dryckes|kärl
    ("manna", "man", "noun", 0.25),  # tjänstemanna|kår
    ("ie", "ium", "noun", 0.25),  # gymnasie|elev
    ("ei", "eum", "noun", 0.25),  # musei|chef
    ("m", "mma", "noun", 0.25),  # blom|kruka
    ("m", "mme", "noun", 0.25),  # tim|lön
    ("er", "ra", "noun", 0.05),  # siffer|kod
    ("el", "le", "noun", 0.05),  # äppel|träd
    ("el", "la", "noun", 0.05),  # nässel|soppa
    ("la", "el", "noun", 0.05),  # ängla|vakt
    ("ra", "er", "noun", 0.05),  # föräldra|möte
    ("", "a", "verb", 0.2),  # skriv|bord
    ("m", "mma", "verb", 0.2),  # sim|hall
    ("er", "ra", "verb", 0.2),  # klätter|växt
    ("e", "a", "verb", 0.05),  # räkne|sätt
    ("o", "a", "verb", 0.05),  # klago|mål
)
# Without its last vowel each of these is another headword, which compounds hardly ever mean.
CLIPPED_BASES = """
    blanda bygga docka flyta fånge fästa galla glida gnista gripa haka hona hänga kejsare kika
    knipa krabba kugge kula käke ligga loppa mina mossa måne peka peta pipa rita sköta slida smeka
    smärta smörja sopa soppa spade springa spänna sträcka störta trappa tugga täcka tända vika
"""
IRREGULAR_STEMS = {base[:-1]: base for base in CLIPPED_BASES.split()} | {
    "ögon": "öga",
    "öron": "öra",
    "rosen": "ros",
    "kläd": "kläder",
    "mång": "många",
    "lant": "land",
    "lill": "liten",
    "gammel": "gammal",
    "fjärr": "fjärran",
    "jäm": "jämn",
    "spräng": "spränga",
    "tim": "timme",
    # These are spelled like a headword that is hardly ever meant.
    "dags": "dag",
    "fars": "far",
    "fritids": "fritid",
    "hands": "hand",
    "kvarts": "kvart",
    "livs": "liv",
    "läns": "län",
    "mors": "mor",
    "riks": "rike",
    "stånds": "stånd",
    "års": "år",
}
SHORTEST_BASE = 2
SELDOM_LAST = 10.0
"""A factor in favour of adjectives and adverbs as the first part of a compound.

They seldom end one, so without it halv would lose to halva.
"""


@register
class Compound(Relation):
    name = "compound"
    needs = "parts"
    ties = ("word-context",)
    is_directed = True
    fields = ("parts", "forms")

    def links(self, entries: Iterable[Entry]) -> Iterator[Link]:
        return compound_links(list(entries))


class BaseWords:
    """Finds the headword behind a part of a compound, from the lexicon alone.

    Its errors are parts that are spelled like another headword, as in vill|fara and av|gjord.
    """

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._classes: dict[str, set[str]] = defaultdict(set)
        self._affixes = {entry.headword for entry in entries if entry.word_class == "affix"}
        self._uses = Counter(entry.parts[-1] for entry in entries if entry.parts)
        self._modifier = cache(self._resolve_modifier)
        parts = {part for entry in entries for part in entry.parts}
        self._lemmas: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            if entry.word_class != "affix":
                self._classes[entry.headword].add(entry.word_class)
                for form in parts.intersection(entry.forms):
                    self._lemmas[form].append(entry)

    def is_prefix(self, part: str) -> bool:
        if part in IRREGULAR_STEMS:
            return False
        return bool(PREFIX.fullmatch(part)) or self._is_only(f"{part}-")

    def is_suffix(self, part: str) -> bool:
        return bool(SUFFIX.fullmatch(part)) or self._is_only(f"-{part}")

    def _is_only(self, affix: str) -> bool:
        return affix in self._affixes and affix.strip("-") not in self._classes

    def of(self, entry: Entry) -> list[str | None]:
        """Find the base word of each part of a compound: None for an affix, or if none fits."""
        *modifiers, head = (part.strip("-") for part in entry.parts)
        return [*map(self._modifier, modifiers), self._head(head, entry.word_class)]

    def _resolve_modifier(self, part: str) -> str | None:
        if IRREGULAR_STEMS.get(part) in self._classes:
            return IRREGULAR_STEMS[part]
        if self.is_prefix(part) or (len(part) == 1 and part != "ö"):
            return None
        likelihoods: dict[str, float] = defaultdict(float)
        for base, prior in self._readings(part):
            likelihoods[base] = max(likelihoods[base], prior * self._productivity(base))
        return max(likelihoods, key=lambda b: likelihoods[b], default=None) or self._lemma(
            part, "noun"
        )

    def _productivity(self, word: str) -> int:
        """Estimate how readily a word begins a compound, from how many compounds it ends."""
        action = self._uses[word[:-1] + "ning"] if self._classes[word] == {"verb"} else 0
        return 1 + self._uses[word] + action

    def _readings(self, part: str) -> Iterator[tuple[str, float]]:
        classes = self._classes.get(part)
        if classes:
            yield part, 1.0 if classes <= {"noun", "verb"} else SELDOM_LAST
        else:
            for spelling in (part.capitalize(), part.lower()):
                if spelling in self._classes:
                    yield spelling, 0.5
        for ending, base_ending, word_class, prior in STEM_RULES:
            # A headword's ending is its own: kakao is no form of kaka, nor glass of glas.
            if part.endswith(ending) and not (classes and ending not in ("", "m")):
                base = part.removesuffix(ending) + base_ending
                if len(base) >= SHORTEST_BASE and word_class in self._classes.get(base, ()):
                    yield base, prior

    def _head(self, part: str, word_class: str) -> str | None:
        if self.is_suffix(part):
            return None
        return part if part in self._classes else self._lemma(part, word_class)

    def _lemma(self, form: str, word_class: str) -> str | None:
        """Find the lemma of an inflected form. At the end of an adjective it is a participle."""
        wanted = "verb" if word_class == "adjective" else word_class
        ranked = [
            (lemma.word_class == wanted, self._uses[lemma.headword], lemma.headword)
            for lemma in self._lemmas.get(form, ())
        ]
        return max(ranked)[-1] if ranked else None


def compound_links(entries: Sequence[Entry]) -> Iterator[Link]:
    """Link each compound to each of its base words."""
    bases = BaseWords(entries)
    for entry in entries:
        if entry.parts and entry.word_class != "affix":
            for base in filter(None, bases.of(entry)):
                yield Link(entry.headword, base)
