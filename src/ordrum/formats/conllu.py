"""CoNLL-U, with a sentence a line. `# newdoc` starts a document.

Only the first columns are read, a sentence at a time. A full parser takes six times as long.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

from ordrum.errors import UserError
from ordrum.formats.format import BLOCK_CHARACTERS, Batch, Format, Metadata
from ordrum.formats.limits import LONGEST_RECORD, too_long
from ordrum.formats.text import Piece, batched_pieces
from ordrum.registry import register

NO_VALUE = "_"

Row = tuple[str, str, str, str]
"""The number, any rest of it (`-2` for a contraction, `.1` for a gap), the form and the lemma."""
_ROW = re.compile(
    r"\n[^\S\n]*+(?:([0-9]{1,9})([-.][0-9]{1,9})?\t([^\t\n]*+)\t([^\t\n]*+)\t[^\S\n]*+\S|[^\s#])"
)
_NO_ROW = ("", "", "", "")
"""What a line gives that is neither a word nor a comment."""
_NEW_DOCUMENT = re.compile(r"\n[^\S\n]*+#[ \t]*+newdoc(?:[ _]id)?[ \t]*+(?:=(.*)|$)", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[^\S\n]*+(?=\n)")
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
        number, saw_lemma, lemmas = 0, False, self.settings.lemmas
        metadata: Metadata = {}
        for line, sentence in self._sentences():
            for name in _NEW_DOCUMENT.findall(sentence):
                number, metadata = number + 1, {"id": name.strip() or None}
            rows = _ROW.findall(sentence if "\t" in sentence else _SPACES.sub("\t", sentence))
            if _NO_ROW in rows:
                raise UserError(
                    f"{self.path}, line {line}: the sentence is no CoNLL-U (a word lacks its "
                    "number, form, lemma or part of speech)."
                )
            words = _lemmas(rows) if lemmas else _forms(rows)
            saw_lemma = saw_lemma or (lemmas and any(row[-1] != NO_VALUE for row in rows))
            if text := " ".join(words).strip():
                yield number, metadata, f"{text}\n"
        if lemmas and not saw_lemma:
            raise UserError(f"{self.path}: `lemmas` is set, but its words have no lemma.")

    def _sentences(self) -> Iterator[tuple[int, str]]:
        """Each with the number of its first line. A line break stands before every line."""
        line, pending = 1, "\n"
        with self.open_text() as stream:
            for block in chain(iter(partial(stream.read, BLOCK_CHARACTERS), ""), ["\n\n"]):
                if "\0" in block:
                    raise UnicodeError
                *whole, pending = _BLANK_LINE.split(pending + block)
                for sentence in whole:
                    yield line, sentence
                    line += sentence.count("\n") + 1
                if len(pending) > LONGEST_RECORD:
                    raise too_long(f"{self.path}, line {line}", "sentence")


def _lemmas(rows: list[Row]) -> list[str]:
    return [form if lemma == NO_VALUE else lemma for _, rest, form, lemma in rows if not rest]


def _forms(rows: list[Row]) -> Iterator[str]:
    """As they were written: Spanish *del*, and not its words *de* and *el*."""
    covered = 0
    for first, rest, form, _ in rows:
        if not rest:
            if not covered or int(first) > covered:
                yield form
        elif rest[0] == "-":
            covered = int(rest[1:])
            yield form
