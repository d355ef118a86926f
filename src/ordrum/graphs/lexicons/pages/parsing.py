"""SAOL's entries and definitions, from saved pages of SAOL 14 and saved JSON answers of SAOL 15."""

import json
import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from bs4 import BeautifulSoup, Tag

from ordrum.errors import UserError
from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.lexicons.pages.files import PAGE_SUFFIXES, read_pages
from ordrum.graphs.lexicons.paradigms import compound_parts, spelled
from ordrum.io.files import plain_suffix

logger = logging.getLogger(__name__)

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
NO_MATCH = "SAOL gav inga svar"
APP_SHELL = "__NUXT"
ARTICLE_ID = re.compile(r"[?&]id=(\w+)")
END_MARK = "ordrum-end"
CROSS_REFERENCE = "se under"
PHRASAL_VERBS = ("partikelverb", "reflexivt_verb")


class Page(NamedTuple):
    """The content of one HTML page of SAOL 14."""

    entries: list[Entry]
    article_ids: list[str]
    """The ids of the articles that a search with several matches lists in place of entries."""


class Answer(NamedTuple):
    """The content of one JSON answer from SAOL 15's search service."""

    entries: list[Entry]
    hits: int
    """The number of matches in this answer, cross-references included."""
    total: int


def read_saol_pages(path: Path) -> Iterator[Entry]:
    """Read saved SAOL pages and answers, and yield each distinct entry once."""
    seen: set[Entry] = set()
    pages = 0
    for name, text in read_pages(path):
        pages += 1
        parse = parse_answer if plain_suffix(name) == ".json" else parse_page
        for entry in parse(text, str(name)).entries:
            if entry not in seen:
                seen.add(entry)
                yield entry
    if not pages:
        raise UserError(f"{path}: it has no page. A page ends in {' or '.join(PAGE_SUFFIXES)}.")
    if not seen:
        raise UserError(f"{path}: no page has an entry. Each is a miss or a list of matches.")
    logger.debug(f"{path}: {len(seen):,} entries from {pages:,} pages.")


def parse_page(html: str, origin: str) -> Page:
    """Parse a page of SAOL 14. One without entries or links must say that nothing matched."""
    soup = BeautifulSoup(f"{html}<{END_MARK}></{END_MARK}>", "lxml")
    if lemmas := soup.find_all("div", class_="lemma"):
        # The parser closes whatever is open, so a cut shows only in where the mark ends up.
        end = soup.find(END_MARK)
        if end.find_parent("div", class_="lemma") if end else "</html>" not in html.lower():
            raise UserError(f"{origin}: the page is cut short, inside an entry.")
        return Page([entry for lemma in lemmas if (entry := _entry_of_lemma(lemma, origin))], [])
    if APP_SHELL in html:
        raise UserError(
            f"{origin}: this is the shell of svenska.se's app, which is the same for every word. "
            "The entries now come from its JSON service."
        )
    links = (str(link.get("href")) for link in soup.find_all("a", class_="slank"))
    ids = [found[1] for link in links if (found := ARTICLE_ID.search(link))]
    text = " ".join(soup.get_text(" ").split())
    if not ids and NO_MATCH not in text:
        raise UserError(
            f"{origin}: this is no page of SAOL, but perhaps a block or error page. "
            f"Its text begins {text[:80]!r}."
        )
    return Page([], list(dict.fromkeys(ids)))


def _entry_of_lemma(lemma: Tag, origin: str) -> Entry | None:
    """Parse one lemma's HTML into an entry, or None if it only points to another."""
    tags: dict[str, list[Tag]] = defaultdict(list)
    for tag in lemma.find_all(True):
        for name in tag.get_attribute_list("class"):
            tags[name].append(tag)
    for tag in tags["def"] + tags["grundform"]:
        _drop_reference_numbers(tag)

    def texts(*names: str) -> list[str]:
        return [tag.get_text() for name in names for tag in tags[name]]

    if tags["hvord"] and not texts("ordklass", "grundform_ptv", "bform", "def"):
        return None  # It only points to another entry, whose table has the word.
    headword, *variants = texts("grundform", "grundform_ptv") or [""]
    word_class = "verb" if tags["grundform_ptv"] else " ".join(texts("ordklass"))
    entry = _saol_entry(headword, word_class, texts("bform") + variants, texts("def"))
    if not entry.headword:
        raise UserError(f"{origin}: an entry has no headword, so this is no page of SAOL.")
    return entry


def parse_answer(text: str, origin: str) -> Answer:
    """Parse a JSON answer of SAOL 15. It is an error if the search did not finish."""
    try:
        result = json.loads(text)["saol"]
        total = int(result["hits"]["total"]["value"])
        articles = [hit["_source"] for hit in result["hits"]["hits"]]
        failed = result.get("timed_out") or result.get("_shards", {}).get("failed")
        entries = [_entry_of_article(a) for a in articles if a.get("ingångstyp") != CROSS_REFERENCE]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UserError(
            f"{origin}: this is no whole answer of SAOL's JSON service, but perhaps an app shell "
            f"or a block page. It begins {text[:80]!r}."
        ) from error
    if failed or (total and not articles):
        raise UserError(f"{origin}: the service did not finish the search. Ask for it again.")
    return Answer(entries, len(articles), total)


def _entry_of_article(article: dict[str, Any]) -> Entry:
    rows = [row for table in _list(article, "böjningstabell") for row in _list(table, "rader")]
    forms = [
        *(_plain(form, "böjningsform") for row in rows for form in _list(row, "böjningsvarianter")),
        *(_plain(variant, "ordled") for variant in _list(article, "variantformer")),
    ]
    entry = _saol_entry(
        _plain(article, "ordled") or _plain(article, "ortografi"),
        "verb" if article.get("ingångstyp") in PHRASAL_VERBS else _plain(article, "ordklass"),
        forms,
        (_plain(sense, "definition") for sense in _list(article, "huvudbetydelser")),
    )
    if not entry.headword:
        raise KeyError("ortografi")
    return entry


def _list(record: dict[str, Any], key: str) -> list[dict[str, Any]]:
    return record.get(key) or []


def _plain(record: dict[str, Any], key: str) -> str:
    """Return a JSON field as plain text, without any HTML that it holds."""
    text: str = (record.get(key) or "").strip()
    if "<" not in text and "&" not in text:
        return text
    markup = BeautifulSoup(f"<p>{text}</p>", "lxml")
    _drop_reference_numbers(markup)
    return markup.get_text()


def _drop_reference_numbers(markup: Tag) -> None:
    """Strip homograph and sense numbers from HTML, so that a reference to ¹rum 2 reads `rum`."""
    for tag in markup.find_all(True):
        classes = tag.get_attribute_list("class")
        if "hvhomo" in classes or (tag.name == "sup" and tag.get_text().isdigit()):
            tag.extract()
        elif tag.name == "br":
            tag.replace_with(" ")
        elif (tag.name == "a" or "hvord" in classes) and (texts := tag.find_all(string=True)):
            texts[-1].replace_with(SENSE_NUMBER.sub("", str(texts[-1])))


def _saol_entry(
    marked: str, word_class: str, forms: Iterable[str], definitions: Iterable[str]
) -> Entry:
    """Make an entry from SAOL's own texts: a headword with | and ·, and a Swedish word class."""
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
