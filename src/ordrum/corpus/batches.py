"""Cutting the files of a corpus into batches that workers can take one at a time."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import regex

from ordrum.errors import UserError
from ordrum.files import DECOMPRESSORS, not_text, open_text, plain_suffix
from ordrum.formats.mediawiki import DumpJob, dump_jobs, is_dump
from ordrum.formats.spraakbanken import read_spraakbanken

BLOCK_CHARACTERS = 1_000_000
BLANK_LINE = "\n\n"
# From the best place to cut to the worst. A space after a digit may be inside a number.
_CUTS = [regex.compile(pattern, regex.REVERSE) for pattern in (r"\n", r"[^0-9]\s", r"\s")]

Batch = str | DumpJob


def read_batches(files: Sequence[Path], lemmas: bool) -> Iterator[Batch]:
    """Batches in the order of the text. A document may span batches, but not files."""
    for path in files:
        if path.suffix.lower() in DECOMPRESSORS and path.is_file() and not path.stat().st_size:
            raise UserError(f"{path}: the archive is empty. Copy or fetch it again.")
        dump = is_dump(path)
        if not dump and plain_suffix(path) == ".xml":
            yield from _cut_between_words(read_spraakbanken(path, lemmas))
        elif lemmas:
            raise UserError(f"{path}: `lemmas` is set, but only Språkbanken's XML has lemmas.")
        elif dump:
            yield from dump_jobs(path)
        else:
            yield from _cut_between_words(_text_blocks(path))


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


def _cut_between_words(blocks: Iterable[str]) -> Iterator[str]:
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
