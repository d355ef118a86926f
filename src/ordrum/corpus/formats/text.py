"""Plain text, in which a blank line ends a document."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from typing import Any

import regex

from ordrum.corpus.formats.format import (
    BLOCK_CHARACTERS,
    Batch,
    Document,
    Format,
    Metadata,
    RunningText,
    batched,
)
from ordrum.errors import UserError
from ordrum.registry import register

BLANK_LINE = "\n\n"
# From the best place to cut to the worst. A hyphen may divide a word, and a space a number.
_CUTS = [
    regex.compile(pattern, regex.REVERSE)
    for pattern in (r"[^-\u2010\u00ad\s][ \t]{0,9}\n", r"[^-\u2010\u00ad\s0-9]\s", r"\s")
]

Piece = tuple[int, Metadata, str]
"""A document's number and metadata, and a part of its text that has no blank line."""


@register
class PlainText(Format):
    """Plain text, the format of any file that no other format takes."""

    name = "text"
    rank = 100

    @classmethod
    def recognises(cls, suffix: str, start: str) -> bool:
        return True

    def batches(self) -> Iterator[Batch]:
        return map(RunningText, cut_between_words(self._blocks()))

    def _blocks(self) -> Iterator[str]:
        with self.open_text() as stream:
            while block := stream.read(BLOCK_CHARACTERS):
                if "\0" in block:
                    raise UnicodeError
                if len(block) == BLOCK_CHARACTERS and not _CUTS[-1].search(block):
                    raise UserError(
                        f"{self.path}: it has {BLOCK_CHARACTERS:,} characters in a row without "
                        "white space. Put spaces between its words."
                    )
                yield block


def cut_between_words(blocks: Iterable[str]) -> Iterator[str]:
    """Cut running text into batches between words. A document may span batches, but not files."""
    pending = "\n"
    for block in blocks:
        cut = next(filter(None, (pattern.search(block) for pattern in _CUTS)), None)
        if cut and len(pending) > 1:
            # Both sides get the white space, so that a blank line at the cut is still seen.
            yield pending + block[: cut.end()]
            pending = block[cut.end() - 1 :]
        else:
            pending += block
    yield pending + BLANK_LINE


def batched_pieces(pieces: Iterable[Piece]) -> Iterator[Batch]:
    """Gather pieces into batches: short documents share one, and a long one spans several."""
    for kind, run in groupby(_documents(pieces), type):
        found: Any = run
        yield from batched(found) if kind is Document else found


def _documents(pieces: Iterable[Piece]) -> Iterator[Document | RunningText]:
    for (_, metadata), group in groupby(pieces, lambda piece: piece[:2]):
        blocks = _joined(text for _, _, text in group)
        first = list(islice(blocks, 2))
        if len(first) == 1:
            yield Document(first[0], metadata)
        else:
            yield from (RunningText(t, metadata) for t in cut_between_words(chain(first, blocks)))


def _joined(texts: Iterable[str]) -> Iterator[str]:
    block: list[str] = []
    size = 0
    for text in texts:
        if size >= BLOCK_CHARACTERS:
            yield "".join(block)
            block, size = [], 0
        block.append(text)
        size += len(text)
    yield "".join(block)
