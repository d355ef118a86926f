"""What SAOL's pages and its JSON service have in common: text with marks, and word classes."""

import re
import unicodedata
from collections.abc import Iterable

from bs4 import Tag

from ordrum.lexicons.lexicon import Entry
from ordrum.lexicons.notation import compound_parts, spelled

SOFT_HYPHEN, ZERO_WIDTH_SPACE = "\u00ad", "\u200b"
WORD_CLASSES = {
    "substantiv": "noun",
    "verb": "verb",
    "adjektiv": "adjective",
    "adverb": "adverb",
    "namn": "name",
    "egennamn": "name",
}
SENSE_NUMBER = re.compile(r"\s+\d+[a-z]?\s*$")


def drop_reference_numbers(markup: Tag) -> None:
    """A reference to ¹rum 2 is to `rum`. The text policy would spell its numbers out as words."""
    for tag in markup.find_all(True):
        classes = tag.get_attribute_list("class")
        if "hvhomo" in classes or (tag.name == "sup" and tag.get_text().isdigit()):
            tag.extract()
        elif tag.name == "br":
            tag.replace_with(" ")
        elif (tag.name == "a" or "hvord" in classes) and (texts := tag.find_all(string=True)):
            texts[-1].replace_with(SENSE_NUMBER.sub("", str(texts[-1])))


def saol_entry(
    marked: str, word_class: str, forms: Iterable[str], definitions: Iterable[str]
) -> Entry:
    """`marked` may hold | and ·, and `word_class` is SAOL's own, such as `oböjligt adjektiv`."""
    marked = _word(marked)
    headword = spelled(marked)
    senses = tuple(filter(None, map(_text, definitions)))
    if headword.startswith("-") or headword.endswith("-"):
        return Entry(headword, "affix", definitions=senses)
    classes = (WORD_CLASSES[word] for word in _text(word_class).split() if word in WORD_CLASSES)
    distinct = dict.fromkeys(spelled(_word(form)) for form in forms)
    return Entry(
        headword,
        next(classes, "other"),
        forms=tuple(form for form in distinct if form not in ("", headword)),
        parts=compound_parts(marked),
        definitions=senses,
    )


def _text(raw: str) -> str:
    text = raw.replace(SOFT_HYPHEN, "").replace(ZERO_WIDTH_SPACE, " ")
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _word(raw: str) -> str:
    return _text(raw.replace(ZERO_WIDTH_SPACE, ""))
