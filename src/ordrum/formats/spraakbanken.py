"""Språkbanken's corpus XML, old (`<w>`) and new (`<token>`), as plain text."""

from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

from ordrum.errors import UserError
from ordrum.files import open_bytes
from ordrum.formats.format import Batch, Format
from ordrum.formats.text import cut_between_words
from ordrum.registry import register

BLOCK_BYTES = 1 << 22
TOKEN_TAGS = ("w", "token")
LEMMA_ATTRIBUTES = ("lemma", "baseform", "lex", "sense")
AFTER_ELEMENT = {"sentence": "\n", "text": "\n\n"}


@register
class Spraakbanken(Format):
    name = "spraakbanken"
    suffixes = (".xml",)
    has_lemmas = True
    rank = 2

    def batches(self) -> Iterator[Batch]:
        return cut_between_words(read_spraakbanken(self.path, self.settings.lemmas))


def read_spraakbanken(path: Path, lemmas: bool) -> Iterator[str]:
    """Pieces of text with a sentence a line, and a blank line after each `<text>`."""
    reader = _Reader(lemmas)
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = reader.start
    parser.CharacterDataHandler = reader.characters
    parser.EndElementHandler = reader.end
    with open_bytes(path) as stream:
        try:
            while block := stream.read(BLOCK_BYTES):
                parser.Parse(block)
                _check_content(path, reader)
                yield reader.take()
            parser.Parse(b"", True)
        except expat.ExpatError as error:
            raise UserError(f"{path}: the XML is damaged or cut short ({error}).") from error
    yield reader.take()


class _Reader:
    def __init__(self, lemmas: bool) -> None:
        self.lemmas = lemmas
        self.saw_token = False
        self.saw_lemma = False
        self._pieces: list[str] = []
        self._form: list[str] | None = None
        self._lemma: str | None = None
        self._line_has_words = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in TOKEN_TAGS:
            self.saw_token = True
            self._form = []
            if self.lemmas:
                self.saw_lemma |= any(name in attributes for name in LEMMA_ATTRIBUTES)
                self._lemma = _lemma(attributes)

    def characters(self, text: str) -> None:
        if self._form is not None:
            self._form.append(text)

    def end(self, tag: str) -> None:
        if tag in TOKEN_TAGS and self._form is not None:
            if words := (self._lemma or "".join(self._form)).split():
                self._pieces.append(" ".join(words) + " ")
                self._line_has_words = True
            self._form = None
        elif tag == "text" or (tag == "sentence" and self._line_has_words):
            self._pieces.append(AFTER_ELEMENT[tag])
            self._line_has_words = False

    def take(self) -> str:
        text = "".join(self._pieces)
        self._pieces.clear()
        return text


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
