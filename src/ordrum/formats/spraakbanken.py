"""Språkbanken's corpus XML, old (`<w>`) and new (`<token>`). Each `<text>` is a document."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

from ordrum.errors import UserError
from ordrum.formats.format import Batch, Format, Metadata
from ordrum.formats.limits import LONGEST_RECORD, too_long
from ordrum.formats.markup import open_markup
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
                    pieces = reader.take()
                    without_words = 0 if pieces else without_words + len(block)
                    if without_words > LONGEST_RECORD:
                        raise too_long(f"{self.path}, line {parser.CurrentLineNumber}", "element")
                    yield from pieces
                parser.Parse("", True)
            except expat.ExpatError as error:
                raise UserError(
                    f"{self.path}: the XML is damaged or cut short ({error})."
                ) from error
        yield from reader.take()


class _Reader:
    def __init__(self, lemmas: bool) -> None:
        self.lemmas = lemmas
        self.saw_token = False
        self.saw_lemma = False
        self.characters: list[str] = []
        """Since the last token's start. The parser appends them, which runs no Python."""
        self._pieces: list[Piece] = []
        self._words: list[str] = []
        self._number = 0
        self._metadata: Metadata = {}
        self._is_in_token = False
        self._lemma: str | None = None
        self._line_has_words = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in TOKEN_TAGS:
            self.saw_token = self._is_in_token = True
            self.characters.clear()
            if self.lemmas:
                self.saw_lemma |= any(name in attributes for name in LEMMA_ATTRIBUTES)
                self._lemma = _lemma(attributes)
        elif tag == "text":
            self._start_document(attributes)

    def end(self, tag: str) -> None:
        if tag in TOKEN_TAGS and self._is_in_token:
            if words := (self._lemma or "".join(self.characters)).split():
                self._words.append(" ".join(words) + " ")
                self._line_has_words = True
            self._is_in_token = False
        elif tag == "sentence" and self._line_has_words:
            self._words.append("\n")
            self._line_has_words = False
        elif tag == "text":
            self._start_document({})

    def take(self) -> list[Piece]:
        self._end_piece()
        pieces, self._pieces = self._pieces, []
        return pieces

    def _start_document(self, metadata: Metadata) -> None:
        self._end_piece()
        self._number, self._metadata, self._line_has_words = self._number + 1, metadata, False

    def _end_piece(self) -> None:
        if self._words:
            self._pieces.append((self._number, self._metadata, "".join(self._words)))
            self._words.clear()


def _lemma(attributes: dict[str, str]) -> str | None:
    """The first one-word lemma in a set such as `|komma|komma ihåg|` or `|bil..1:0.9|`."""
    for name in LEMMA_ATTRIBUTES:
        for value in attributes.get(name, "").split("|"):
            lemma = value.partition("..")[0]
            if lemma and " " not in lemma and "_" not in lemma:
                return lemma
    return None


def _check_content(path: Path, reader: _Reader) -> None:
    if not reader.saw_token:
        raise UserError(
            f"{path}: this XML is neither a MediaWiki dump nor a Språkbanken corpus with "
            "<w> or <token> elements. Convert it to plain text."
        )
    if reader.lemmas and not reader.saw_lemma:
        raise UserError(f"{path}: `lemmas` is set, but its tokens have no lemma attribute.")
