"""Which pages of a dump are articles, and their prose."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from lxml import etree

from ordrum.formats.wiki.templates import TEMPLATE_LANGUAGES
from ordrum.formats.wiki.wikitext import FILE_AND_CATEGORY, Wiki, plain_text
from ordrum.text.numbers import SPELLERS

FILE_AND_CATEGORY_KEYS = ("6", "14")
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
REDIRECT = re.compile(r"\s*+#(?:redirect|omdirigering)", re.IGNORECASE)
BOT_TEMPLATE = re.compile(r"\{\{\s*+(?i:(?:mall:|template:)?(?:robotskapad|lsjbot-algoritmnot))")
BOT_CATEGORY = re.compile(r"\[\[\s*+(?i:(?:kategori|category)\s*+:\s*+robotskapade)")
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Namespaces:
    """A wiki's own namespace names, in lower case."""

    names: frozenset[str]
    file_and_category: frozenset[str]
    language: str | None
    """As the dump gives it."""

    @classmethod
    def from_header(cls, header: etree._Element) -> Self:
        by_key = {
            namespace.get("key"): namespace.text.lower()
            for namespace in header.iterfind(".//{*}namespace")
            if namespace.text
        }
        local = {by_key[key] for key in FILE_AND_CATEGORY_KEYS if key in by_key}
        return cls(frozenset(by_key.values()), FILE_AND_CATEGORY | local, header.get(LANGUAGE))


def articles(
    pages: Iterable[etree._Element], namespaces: Namespaces, keep_bots: bool, language: str
) -> tuple[list[str], Counter[str]]:
    kept = []
    knows_templates = (namespaces.language or language) in TEMPLATE_LANGUAGES
    wiki = Wiki(namespaces.file_and_category, knows_templates, language in SPELLERS)
    dropped: Counter[str] = Counter()
    for page in pages:
        revisions = page.findall("{*}revision")
        wikitext = revisions[-1].findtext("{*}text", "") if revisions else ""
        if not _in_main_namespace(page, namespaces):
            dropped["not an article"] += 1
        elif page.find("{*}redirect") is not None or REDIRECT.match(wikitext):
            dropped["redirect"] += 1
        elif not keep_bots and _written_by_bot(wikitext):
            dropped["bot-written"] += 1
        elif prose := plain_text(wikitext, wiki):
            kept.append(prose)
        else:
            dropped["no prose"] += 1
    return kept, dropped


def _in_main_namespace(page: etree._Element, namespaces: Namespaces) -> bool:
    if number := page.findtext("{*}ns"):
        return number.strip() == "0"
    # Dumps from before 2012 give only the title.
    prefix, colon, _ = page.findtext("{*}title", "").partition(":")
    return not (colon and prefix.lower() in namespaces.names)


def _written_by_bot(wikitext: str) -> bool:
    return _has_bot_mark(wikitext) and _has_bot_mark(COMMENT.sub("", wikitext))


def _has_bot_mark(wikitext: str) -> bool:
    return bool(BOT_TEMPLATE.search(wikitext) or BOT_CATEGORY.search(wikitext))
