"""UniMorph's tables of lemma, form and features: a user's own file, in any language."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

from ordrum.errors import UserError
from ordrum.graphs.lexicons.lexicon import Entry, Lexicon
from ordrum.io.tables.rows import MAX_TITLES, read_lines
from ordrum.registry import register

WORD_CLASSES = {"N": "noun", "PROPN": "name", "V": "verb", "ADJ": "adjective", "ADV": "adverb"}
PART_OF_SPEECH = re.compile(
    rf"(?:^|;)({'|'.join(WORD_CLASSES)}|PRO|CLF|ART|DET|AUX|ADP|COMP|CONJ|NUM|PART|INTJ)(?:$|[;.|])"
)
# Features hold semicolons, so the usual count of separators would mislead.
SEPARATORS = "\t,;"


@register
class UniMorph(Lexicon):
    name = "unimorph"
    language = "any"
    has = ("forms",)

    def entries(self, path: Path) -> Iterator[Entry]:
        """Read a UniMorph table into an entry for each lemma and word class."""
        paradigms: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        word_class = cache(_word_class)
        for lemma, form, features in _rows(path):
            paradigms[lemma, word_class(features) or "other"][form] = None
        for (lemma, kind), forms in paradigms.items():
            # A form that a word lacks is left empty, or written as dashes.
            yield Entry(lemma, kind, tuple(f for f in forms if f != lemma and f.strip("-–—")))


def _rows(path: Path) -> Iterator[tuple[str, str, str]]:
    lines = read_lines(path)
    start, separator = _first_row(path, lines)
    header = _cells(lines[start - 1].lower(), separator) if start else []
    lemma = 1 if header[1:2] == ["lemma"] else 0
    for number, line in enumerate(islice(lines, start, None), start + 1):
        cells = _cells(line, separator)
        if len(cells) > 2:
            if cells[lemma]:
                yield cells[lemma], cells[1 - lemma], cells[2]
        elif any(cells) and not line.startswith("#"):
            raise UserError(
                f"{path}, line {number}: {line[:40]!r} is not a lemma, a form and features."
            )


def _first_row(path: Path, lines: Sequence[str]) -> tuple[int, str]:
    """Find the index and separator of the first row with a part of speech, below any titles."""
    filled = ((place, line) for place, line in enumerate(lines) if line.strip(SEPARATORS + " "))
    for place, line in islice(filled, MAX_TITLES + 2):
        for separator in SEPARATORS:
            if any(map(_word_class, _cells(line, separator)[2:3])):
                return place, separator
    raise UserError(
        f"{path}: it is no UniMorph table. A row has a lemma, a form and features such as N;PL, "
        "in that order and with tabs between them."
    )


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip().strip('"') for cell in line.split(separator)]


def _word_class(features: str) -> str | None:
    found = PART_OF_SPEECH.search(features.upper())
    return WORD_CLASSES.get(found[1], "other") if found else None
