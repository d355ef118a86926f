"""Språkbanken's corpus XML, and how any annotated corpus's elements become documents."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from ordrum.corpus.formats.format import LONGEST_RECORD, Batch, Format, too_long
from ordrum.corpus.formats.html import open_markup
from ordrum.corpus.formats.text import Piece, batched_pieces
from ordrum.errors import UserError
from ordrum.registry import register

DOCUMENT_TAGS = frozenset({"text", "doc", "document", "article", "speech", "u", "post"})
SENTENCE_TAGS = frozenset({"s", "sentence"})
PART_TAGS = SENTENCE_TAGS | {"p", "paragraph", "seg"}

BLOCK_CHARACTERS = 1 << 22
TOKEN_TAGS = ("w", "token")
LEMMA_ATTRIBUTES = ("lemma", "baseform", "lex", "sense")


class _Element(NamedTuple):
    tag: str
    attributes: dict[str, tuple[str, str]]
    """The element's own and inherited attributes, each with the tag that it came from."""
    is_boundary: bool
    holds_running_text: bool
    """Whether the element holds tokens, so that any inside it is an annotation such as a name."""


class Structure:
    """Collects tokens into documents, with a sentence a line.

    A document starts and ends with an element of `document_tags`, or with one that has attributes
    and lies outside all documents and sentences. Its metadata are the attributes of all such
    elements around it. Where two have the same name, the outer one becomes `blog.id`.
    """

    def __init__(self, document_tags: Collection[str] = DOCUMENT_TAGS) -> None:
        self._document_tags = document_tags
        self._stack = [_Element("", {}, False, False)]
        self._open_tags = Counter[str]()
        self._pieces: list[Piece] = []
        self._words: list[str] = []
        self._number = 0
        self._line_has_words = False

    def open(self, tag: str, attributes: Mapping[str, str]) -> None:
        _, inherited, _, is_inside = self._stack[-1]
        is_document, is_inside = tag in self._document_tags, is_inside or tag in PART_TAGS
        if is_boundary := is_document or (bool(attributes) and not is_inside):
            self._end_document()
            inherited = {
                f"{owner}.{name}" if name in attributes else name: (owner, value)
                for name, (owner, value) in inherited.items()
            } | {name: (tag, v) for name, v in attributes.items() if not name.startswith("xmlns")}
        self._stack.append(_Element(tag, inherited, is_boundary, is_inside or is_document))
        self._open_tags[tag] += 1

    def close(self, tag: str) -> None:
        """Close the innermost open element with this tag, if any, and those open inside it."""
        if tag in SENTENCE_TAGS:
            self.end_sentence()
        is_open = self._open_tags[tag] > 0
        while is_open:
            if self._stack[-1].is_boundary:
                self._end_document()
            closed = self._stack.pop().tag
            self._open_tags[closed] -= 1
            is_open = closed != tag

    def add(self, token: str) -> None:
        if words := token.split():
            self._words.append(" ".join(words) + " ")
            self._line_has_words = True

    def end_sentence(self) -> None:
        if self._line_has_words:
            self._words.append("\n")
            self._line_has_words = False

    def take(self) -> list[Piece]:
        """Hand over the text that was added since the last call."""
        self._end_piece()
        pieces, self._pieces = self._pieces, []
        return pieces

    def _end_document(self) -> None:
        self._end_piece()
        self._number, self._line_has_words = self._number + 1, False

    def _end_piece(self) -> None:
        if self._words:
            metadata = {name: value for name, (_, value) in self._stack[-1].attributes.items()}
            self._pieces.append((self._number, metadata, "".join(self._words)))
            self._words.clear()


def first_lemma(sets: Iterable[str]) -> str | None:
    """The first one-word lemma in sets such as `|komma|komma ihåg|` or `|bil..1:0.9|`."""
    for values in sets:
        for value in values.split("|"):
            lemma = value.partition("..")[0]
            if lemma and " " not in lemma and "_" not in lemma:
                return lemma
    return None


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
        """Yield the documents' text in pieces, with a sentence a line."""
        reader = _XmlTarget(self.settings.lemmas)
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


class _XmlTarget:
    def __init__(self, lemmas: bool) -> None:
        self.lemmas = lemmas
        self.saw_token = False
        self.saw_lemma = False
        self.characters: list[str] = []
        """The text since the last token's start. The parser appends to it without running
        Python."""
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


def _check_content(path: Path, reader: _XmlTarget) -> None:
    if not reader.saw_token:
        raise UserError(
            f"{path}: this XML is neither a MediaWiki dump nor a Språkbanken corpus with "
            "<w> or <token> elements. Convert it to plain text."
        )
    if reader.lemmas and not reader.saw_lemma:
        raise UserError(f"{path}: `lemmas` is set, but its tokens have no lemma attribute.")
