"""Folkets lexikon, Swedish to English: the open source of Swedish definitions."""

import html
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from ordrum.graphs.lexicons.lexicon import Entry, Lexicon, read_elements, read_rating
from ordrum.registry import register

WORD_CLASSES = {
    "nn": "noun",
    "vb": "verb",
    "jj": "adjective",
    "ab": "adverb",
    "pm": "name",
    "prefix": "affix",
    "suffix": "affix",
}


@register
class Folkets(Lexicon):
    name = "folkets"
    language = "sv"
    file = "folkets_sv_en_public.xml.bz2"
    has = ("definitions", "translations", "synonyms")
    has_some = ("forms", "parts")

    def entries(self, path: Path) -> Iterator[Entry]:
        return read_folkets(path)


def read_folkets(path: Path) -> Iterator[Entry]:
    """Read Folkets lexikon: an entry for each word, and one for each split compound under it."""
    for word in read_elements(path, "word", "Folkets lexikon"):
        marked = _value(word)
        if not marked:
            continue
        headword = _unmarked(marked)
        is_affix = headword.startswith("-") or headword.endswith("-")
        forms = (_unmarked(_value(form)) for form in word.iterfind("paradigm/inflection"))
        yield Entry(
            headword,
            "affix" if is_affix else WORD_CLASSES.get(word.get("class", ""), "other"),
            forms=tuple(form for form in dict.fromkeys(forms) if form not in ("", headword)),
            parts=_parts(marked),
            definitions=tuple(filter(None, map(_value, word.iterfind("definition")))),
            translations=tuple(filter(None, map(_value, word.iterfind("translation")))),
            # A synonym without a level is a visitor's suggestion that nobody voted on, and
            # about half of those are English or unrelated.
            synonyms=tuple(
                (_unmarked(_value(synonym)), read_rating(synonym, path))
                for synonym in word.iterfind("synonym[@level]")
            ),
        )
        for compound in map(_value, word.iterfind("compound")):
            if parts := _parts(compound):
                yield Entry(_unmarked(compound), parts=parts)


def _value(element: etree._Element) -> str:
    """Return an element's `value` as plain text. The file escapes its entities twice."""
    return " ".join(html.unescape(element.get("value", "")).split())


def _parts(marked: str) -> tuple[str, ...]:
    parts = tuple(marked.split("|"))
    return parts if len(parts) > 1 and all(parts) and " " not in marked else ()


def _unmarked(marked: str) -> str:
    """Join the parts of a compound. Three equal consonants become two: `natt|tåg` is nattåg."""
    word, *rest = marked.split("|")
    for part in rest:
        word += part[1:] if word.endswith(part[:1] * 2) else part
    return word
