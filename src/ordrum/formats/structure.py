"""From tokens and the elements around them to documents, for the formats of annotated corpora."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from ordrum.formats.text import Piece

DOCUMENT_TAGS = frozenset({"text", "doc", "document", "article", "speech", "u", "post"})
SENTENCE_TAGS = frozenset({"s", "sentence"})
PART_TAGS = SENTENCE_TAGS | {"p", "paragraph", "seg"}


class _Element(NamedTuple):
    tag: str
    attributes: dict[str, tuple[str, str]]
    """Its own and those that it inherits, each with the tag that it came from."""
    is_boundary: bool
    holds_running_text: bool
    """If so, an element in it is an annotation, such as a name."""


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
        """Close the innermost such element, if there is one, and any that are open inside it."""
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
