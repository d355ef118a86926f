"""One answer of the JSON service that svenska.se has today, with SAOL 15."""

import json
from typing import Any, NamedTuple

from bs4 import BeautifulSoup

from ordrum.errors import UserError
from ordrum.lexicons.lexicon import Entry
from ordrum.lexicons.pages.markup import drop_reference_numbers, saol_entry

CROSS_REFERENCE = "se under"
PHRASAL_VERBS = ("partikelverb", "reflexivt_verb")


class Answer(NamedTuple):
    entries: list[Entry]
    hits: int
    """How many of the matches this answer holds, with the cross-references."""
    total: int


def parse_answer(text: str, origin: str) -> Answer:
    """An answer is empty only if the search ended well and matched nothing."""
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
    entry = saol_entry(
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
    """Any string may hold HTML."""
    text: str = (record.get(key) or "").strip()
    if "<" not in text and "&" not in text:
        return text
    markup = BeautifulSoup(f"<p>{text}</p>", "lxml")
    drop_reference_numbers(markup)
    return markup.get_text()
