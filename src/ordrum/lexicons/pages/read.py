"""SAOL from saved pages and saved answers: the one source with its definitions."""

import logging
from collections.abc import Iterator
from pathlib import Path

from ordrum.errors import UserError
from ordrum.files import plain_suffix
from ordrum.lexicons.lexicon import Entry
from ordrum.lexicons.pages.files import PAGE_SUFFIXES, read_pages
from ordrum.lexicons.pages.html import parse_page
from ordrum.lexicons.pages.json import parse_answer


def read_saol_pages(path: Path) -> Iterator[Entry]:
    """Each entry once, though a search for any of its forms shows it again."""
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
    logging.getLogger(__name__).debug(f"{path}: {len(seen):,} entries from {pages:,} pages.")
