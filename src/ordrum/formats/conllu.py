"""CoNLL-U, with a sentence a line. `# newdoc` starts a document."""

import re
from collections.abc import Iterator
from typing import Any

from ordrum.errors import UserError
from ordrum.formats.format import Batch, Format, Metadata
from ordrum.formats.limits import RecordLines
from ordrum.formats.text import Piece, batched_pieces
from ordrum.registry import register

FIELDS = ("id", "form", "lemma", "upos")
NO_VALUE = "_"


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
        number, saw_lemma = 0, False
        metadata: Metadata = {}
        for sentence in self._sentences():
            for key in filter(sentence.metadata.__contains__, ("newdoc", "newdoc id", "newdoc_id")):
                number, metadata = number + 1, {"id": sentence.metadata[key]}
            words = _lemmas(sentence) if self.settings.lemmas else _forms(sentence)
            saw_lemma = saw_lemma or any(token["lemma"] != NO_VALUE for token in sentence)
            if text := " ".join(words).strip():
                yield number, metadata, f"{text}\n"
        if self.settings.lemmas and not saw_lemma:
            raise UserError(f"{self.path}: `lemmas` is set, but its words have no lemma.")

    def _sentences(self) -> Iterator[Any]:
        from conllu.exceptions import ParseException
        from conllu.parser import parse_sentences, parse_token_and_metadata

        with self.open_text() as stream:
            lines: Any = RecordLines(self.path, stream, "sentence")
            try:
                for block in parse_sentences(lines):
                    sentence = parse_token_and_metadata(block, FIELDS)
                    if any(len(token) < len(FIELDS) or token["id"] is None for token in sentence):
                        raise ParseException(
                            "a word lacks its number, form, lemma or part of speech"
                        )
                    yield sentence
                    lines.start_record()
            except ParseException as error:
                raise UserError(f"{lines.place}: the sentence is no CoNLL-U ({error}).") from error


def _lemmas(sentence: Any) -> Iterator[str]:
    for token in sentence:
        if isinstance(token["id"], int):
            yield token["form"] if token["lemma"] == NO_VALUE else token["lemma"]


def _forms(sentence: Any) -> Iterator[str]:
    """As they were written: Spanish *del*, and not its words *de* and *el*."""
    covered = 0
    for token in sentence:
        match token["id"]:
            case (_, "-", last):
                covered = last
                yield token["form"]
            case int(number) if number > covered:
                yield token["form"]
