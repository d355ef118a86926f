"""A batch as UTF-8, in which it reaches a worker at the cost of a copy."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ordrum.errors import UserError
from ordrum.formats.format import Documents, Metadata, RunningText

_WIDE_SPACES = "|".join(filter(str.isspace, map(chr, range(0x80, 0x3001)))).encode()
BLANK_LINES = re.compile(rb"\n(?:[\s\x1c-\x1f]|%b)*\n" % _WIDE_SPACES)


@dataclass(frozen=True)
class Packed:
    texts: list[bytes]
    """The documents, or else one running text."""
    metadata: list[Metadata]
    are_tokens: list[bool] | None = None
    """Whether each document is finished tokens, one on a line. None for a running text."""
    dump_file: Path | None = None
    dropped: Counter[str] = field(default_factory=Counter)


EncodingJob = Packed | Callable[[], Documents]


def pack(batch: RunningText | Documents) -> Packed:
    if isinstance(batch, RunningText):
        return Packed([batch.text.encode(errors="replace")], [batch.metadata])
    texts = [document.text for document in batch.documents]
    return Packed(
        [(t if isinstance(t, str) else _token_lines(t)).encode(errors="replace") for t in texts],
        [document.metadata for document in batch.documents],
        [not isinstance(text, str) for text in texts],
        batch.dump_file,
        batch.dropped,
    )


def _token_lines(tokens: Sequence[str]) -> str:
    lines = "\n".join(tokens)
    if lines.count("\n") >= len(tokens):
        for token in tokens:
            if "\n" in token and token.strip():
                raise UserError(
                    f"The token {token!r} has a line break, which no vocabulary can hold."
                )
    return lines
