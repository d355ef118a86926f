"""Språkbanken's corpus XML, old (`<w>`) and new (`<token>`). Each `<text>` is a document."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

from ordrum.errors import UserError
from ordrum.formats.format import Batch, Format
from ordrum.formats.limits import LONGEST_RECORD, too_long
from ordrum.formats.markup import open_markup
from ordrum.formats.structure import Structure, first_lemma
from ordrum.formats.text import Piece, batched_pieces
from ordrum.registry import register

BLOCK_CHARACTERS = 1 << 22
TOKEN_TAGS = ("w", "token")
LEMMA_ATTRIBUTES = ("lemma", "baseform", "lex", "sense")


@register
class Spraakbanken(Format):
    name = "spraakbanken"
    suffixes = (".xml",)
    has_lemmas = True
    signature = re.compile(r"\s*+<\?xml\s")
    rank = 4

    def batches(self) -> Iterator[Batch]:
        return batched_pieces(self._pieces())

    def _pieces(self) -> Iterator[Piece]:
        """Text with a sentence a line."""
        reader = _Reader(self.settings.lemmas)
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = reader.start
        parser.CharacterDataHandler = reader.characters.append
        parser.EndElementHandler = reader.end
        with open_markup(self) as stream:
            try:
                without_words = 0
                while block := stream.read(BLOCK_CHARACTERS):
                    parser.Parse(block)
                    _check_content(self.path, reader)
                    pieces = reader.structure.take()
                    without_words = 0 if pieces else without_words + len(block)
                    if without_words > LONGEST_RECORD:
                        raise too_long(f"{self.path}, line {parser.CurrentLineNumber}", "element")
                    yield from pieces
                parser.Parse("", True)
            except expat.ExpatError as error:
                raise UserError(
                    f"{self.path}: the XML is damaged or cut short ({error})."
                ) from error
        yield from reader.structure.take()


class _Reader:
    def __init__(self, lemmas: bool) -> None:
        self.lemmas = lemmas
        self.saw_token = False
        self.saw_lemma = False
        self.characters: list[str] = []
        """Since the last token's start. The parser appends them, which runs no Python."""
        self.structure = Structure(document_tags={"text"})
        self._is_in_token = False
        self._lemma: str | None = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in TOKEN_TAGS:
            self.saw_token = self._is_in_token = True
            self.characters.clear()
            if self.lemmas:
                self.saw_lemma |= any(name in attributes for name in LEMMA_ATTRIBUTES)
                self._lemma = first_lemma(attributes.get(name, "") for name in LEMMA_ATTRIBUTES)
        else:
            self.structure.open(tag, attributes)

    def end(self, tag: str) -> None:
        if tag not in TOKEN_TAGS:
            self.structure.close(tag)
        elif self._is_in_token:
            self.structure.add(self._lemma or "".join(self.characters))
            self._is_in_token = False


def _check_content(path: Path, reader: _Reader) -> None:
    if not reader.saw_token:
        raise UserError(
            f"{path}: this XML is neither a MediaWiki dump nor a Språkbanken corpus with "
            "<w> or <token> elements. Convert it to plain text."
        )
    if reader.lemmas and not reader.saw_lemma:
        raise UserError(f"{path}: `lemmas` is set, but its tokens have no lemma attribute.")
