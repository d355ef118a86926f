"""CoNLL-U, with a sentence a line. `# newdoc` starts a document.

Only the number, the form and the lemma are read. A full parser takes several times as long.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from ordrum.corpus.formats.format import Batch, Format, Metadata, RecordLines
from ordrum.corpus.formats.text import Piece, batched_pieces
from ordrum.errors import UserError
from ordrum.registry import register

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS")
NO_VALUE = ("_", "")
_ID = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9})|(\.[0-9]+))? *")
_SPACES = re.compile("  +")


@register
class Conllu(Format):
    name = "conllu"
    suffixes = (".conllu", ".conll")
    # CoNLL-X can end after its eighth column.
    signature = re.compile(
        r"(?:#.*+\n|\s)*+1(?:-\d)?(?:\t\S++){5}\t[\d_]++\t\S++(?:(?:\t[^\t\n]++){2})?\n"
    )
    has_lemmas = True
    rank = 3

    def batches(self) -> Iterator[Batch]:
        return batched_pieces(self._pieces())

    def _pieces(self) -> Iterator[Piece]:
        with self.open_text() as stream:
            lines = RecordLines(self.path, stream, "sentence")
            reader = _ConlluParser(self.settings.lemmas)
            for line in chain(lines, [""]):
                # Files that were joined have a BOM at each start.
                if not (line := line.removeprefix("\ufeff").strip()):
                    if text := reader.end_sentence():
                        yield reader.document, reader.metadata, f"{text}\n"
                    lines.start_record()
                elif not (reader.comment(line) if line[0] == "#" else reader.row(line)):
                    raise UserError(
                        f"{self.path}, line {lines.number}: {line[:60]!r} is no CoNLL-U. A row "
                        "starts with a number, a form, a lemma and a part of speech, between tabs."
                    )
        if self.settings.lemmas and not reader.saw_lemma:
            raise UserError(f"{self.path}: `lemmas` is set, but its words have no lemma.")


class _ConlluParser:
    """A parser of CoNLL-U lines, whose `comment` and `row` return whether the line is valid."""

    def __init__(self, lemmas: bool) -> None:
        self.document, self.saw_lemma = 0, False
        self.metadata: Metadata = {}
        self._lemmas = lemmas
        self._words: list[str] = []
        self._name: str | None = None
        self._inside: Sequence[int] = ()
        """The words of a multiword token that are still to come."""
        self._set_columns(list(COLUMNS))

    def comment(self, line: str) -> bool:
        key, _, value = line[1:].partition("=")
        if key.strip() in ("newdoc", "newdoc id", "newdoc_id"):
            self._name = value.strip() or self._name
            self.document, self.metadata = self.document + 1, {"id": self._name}
        return key.strip() != "global.columns" or self._set_columns(value.split())

    def row(self, line: str) -> bool:
        cells = line.split("\t", self._needed) if "\t" in line else _SPACES.split(line)
        if len(cells) < self._needed or (numbers := _word_numbers(cells[0])) is None:
            return False
        if self._lemmas:
            if len(numbers) == 1:
                lemma = cells[self._lemma] if self._lemma else ""
                self.saw_lemma |= lemma not in NO_VALUE
                self._words.append(cells[self._form] if lemma in NO_VALUE else lemma)
        # As they were written: Spanish *del*, and not its words *de* and *el*.
        elif numbers and numbers.start in self._inside:
            self._inside = self._inside[1:]
        elif numbers:
            self._words.append(cells[self._form])
            self._inside = numbers if len(numbers) > 1 else ()
        return True

    def end_sentence(self) -> str:
        words, self._words, self._name = self._words, [], None
        return " ".join(words).strip()

    def _set_columns(self, names: list[str]) -> bool:
        """Find the columns among the names that CoNLL-U Plus declares."""
        if names[:1] != ["ID"] or "FORM" not in names:
            return False
        self._form, self._lemma = names.index("FORM"), "LEMMA" in names and names.index("LEMMA")
        self._needed = max(self._form + 1, self._lemma + 1, min(len(names), len(COLUMNS)))
        return True


@lru_cache(1024)
def _word_numbers(cell: str) -> range | None:
    """Parse an ID: several numbers for a multiword token, none for an empty node, None if
    invalid."""
    if not (found := _ID.fullmatch(cell)):
        return None
    first, last = int(found[1]), int(found[2] or found[1])
    if found[2] and last <= first:
        return None
    return range(0) if found[3] or not first else range(first, last + 1)
