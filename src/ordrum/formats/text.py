"""Plain text, in which a blank line ends a document."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import regex

from ordrum.errors import UserError
from ordrum.files import not_text, open_text
from ordrum.formats.format import BLOCK_CHARACTERS, Batch, Format
from ordrum.registry import register

BLANK_LINE = "\n\n"
# From the best place to cut to the worst. A hyphen may divide a word, and a space a number.
_CUTS = [
    regex.compile(pattern, regex.REVERSE)
    for pattern in (r"[^-\u2010\u00ad\s][ \t]{0,9}\n", r"[^-\u2010\u00ad\s0-9]\s", r"\s")
]


@register
class PlainText(Format):
    """Any file that no other format takes."""

    name = "text"
    rank = 100

    def is_recognised(self) -> bool:
        return True

    def batches(self) -> Iterator[Batch]:
        return cut_between_words(_text_blocks(self.path))


def _text_blocks(path: Path) -> Iterator[str]:
    with open_text(path) as stream:
        while block := stream.read(BLOCK_CHARACTERS):
            if "\0" in block:
                raise not_text(path, 0)
            if len(block) == BLOCK_CHARACTERS and not _CUTS[-1].search(block):
                raise UserError(
                    f"{path}: it has {BLOCK_CHARACTERS:,} characters in a row without white "
                    "space. Put spaces between its words."
                )
            yield block


def cut_between_words(blocks: Iterable[str]) -> Iterator[str]:
    """Batches of running text. A document may span batches, but not files."""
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
