"""The definition relation: strong pairs, whose words each occur in the other's definition."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.relations.relation import Link, Relation
from ordrum.registry import register
from ordrum.text.policy import TextPolicy

# `el.` is "or", not electricity, and `o.d.` holds no letter's name.
# `gummi- och` and `-aktig` are pieces of words.
NO_WORD = re.compile(
    r"\bel\.|\b(?:t\.? ex|bl\.? a|[eo]\.? dyl|m\.? m)\b\.?|\b(?:[a-zåäö]{1,3}\.){2,}"
    r"|\b\w+-(?!\w)|(?<!\w)-\w+"
)
OPTIONAL_START = re.compile(r"\((\w+)\)(\w+)")
OPTIONAL_END = re.compile(r"\b(\w+)\((\w+)\)")


@register
class Definition(Relation):
    name = "definition"
    needs = "definitions"
    ties = ("word-context",)
    reads_inflected = True

    def links(self, entries: Iterable[Entry]) -> Iterator[Link]:
        return strong_pairs(list(entries), self.policy, self.settings.match_inflected)


def definition_words(definition: str, policy: TextPolicy) -> set[str]:
    """Tokenise a definition. `(gummi)däck` holds däck and gummidäck, but not gummi."""
    text = OPTIONAL_START.sub(r"\2 \1\2", definition)
    text = OPTIONAL_END.sub(r"\1 \1\2", text)
    return set(policy.tokens(NO_WORD.sub(" ", text)))


def strong_pairs(
    entries: Sequence[Entry], policy: TextPolicy, match_inflected: bool = False
) -> Iterator[Link]:
    """Link, once, each two words that occur in each other's definitions.

    All senses and homographs of a spelling count as one definition.
    """
    mentions: dict[str, set[str]] = defaultdict(set)
    for entry in entries:
        if entry.definitions and (headword := _headword(entry, policy)):
            for definition in entry.definitions:
                mentions[headword] |= definition_words(definition, policy)
    if match_inflected:
        _add_lemmas(mentions, entries, policy)
    for word, mentioned in mentions.items():
        for other in sorted(mentioned):
            if word < other and word in mentions.get(other, ()):
                yield Link(word, other)


def _headword(entry: Entry, policy: TextPolicy) -> str | None:
    return None if entry.word_class == "affix" else policy.word(entry.headword)


def _add_lemmas(
    mentions: dict[str, set[str]], entries: Sequence[Entry], policy: TextPolicy
) -> None:
    lemmas: dict[str | None, set[str]] = defaultdict(set)
    function_words = set()
    for entry in entries:
        if (headword := _headword(entry, policy)) not in mentions:
            continue
        if entry.word_class in ("other", "adverb") and entry.definitions:
            function_words.add(headword)
        for form in entry.forms:
            lemmas[policy.word(form)].add(str(headword))
    for mentioned in mentions.values():
        # In a definition `för` is the preposition, and hardly ever a form of föra.
        mentioned.update(*(lemmas.get(word, ()) for word in mentioned - function_words))
