"""One page of SAOL 14, as svenska.se served it until 2026."""

import re
from collections import defaultdict
from typing import NamedTuple

from bs4 import BeautifulSoup, Tag

from ordrum.errors import UserError
from ordrum.lexicons.lexicon import Entry
from ordrum.lexicons.pages.markup import drop_reference_numbers, saol_entry

NO_MATCH = "SAOL gav inga svar"
APP_SHELL = "__NUXT"
ARTICLE_ID = re.compile(r"[?&]id=(\w+)")
END_MARK = "ordrum-end"


class Page(NamedTuple):
    entries: list[Entry]
    article_ids: list[str]
    """A search with several matches gives these, in place of entries."""


def parse_page(html: str, origin: str) -> Page:
    """A page is empty only if it says that nothing matched. Any other page is an error."""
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
    """A particle verb is a lemma of its own, so its forms never reach the base verb."""
    tags: dict[str, list[Tag]] = defaultdict(list)
    for tag in lemma.find_all(True):
        for name in tag.get_attribute_list("class"):
            tags[name].append(tag)
    for tag in tags["def"] + tags["grundform"]:
        drop_reference_numbers(tag)

    def texts(*names: str) -> list[str]:
        return [tag.get_text() for name in names for tag in tags[name]]

    if tags["hvord"] and not texts("ordklass", "grundform_ptv", "bform", "def"):
        return None  # It only points to another entry, whose table has the word.
    headword, *variants = texts("grundform", "grundform_ptv") or [""]
    word_class = "verb" if tags["grundform_ptv"] else " ".join(texts("ordklass"))
    entry = saol_entry(headword, word_class, texts("bform") + variants, texts("def"))
    if not entry.headword:
        raise UserError(f"{origin}: an entry has no headword, so this is no page of SAOL.")
    return entry
