"""What the reader of each format yields, and the checks that they share."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ordrum.errors import UserError
from ordrum.vectors.units import Matrix

BATCH_ROWS = 2048
MAX_DIMENSIONS = 65_536


@dataclass(frozen=True)
class Rows:
    """Some rows of a file, as it spells them."""

    words: list[bytes]
    matrix: Matrix
    unit: str
    """What a message calls a row, with the file: `a.vec, line`."""
    numbers: Sequence[int]

    def checked_words(self, skip_undecodable: bool = False) -> list[str | None]:
        """Each word in NFC, or None if it is skipped."""
        finite = np.isfinite(self.matrix).all(axis=1)
        if not finite.all():
            raise self._fault(int(finite.argmin()), "has a value that is not finite")
        words: list[str | None] = []
        for place, word in enumerate(self.words):
            try:
                words.append(unicodedata.normalize("NFC", word.decode()))
            except UnicodeDecodeError as error:
                if not skip_undecodable:
                    raise UserError(
                        f"{self.unit} {self.numbers[place]}: the word {word[:120]!r} is not UTF-8. "
                        "Save the file as UTF-8, or set `skip_undecodable: true` to leave such "
                        "words out."
                    ) from error
                words.append(None)
        return words

    def _fault(self, place: int, cause: str) -> UserError:
        return UserError(f"{self.unit} {self.numbers[place]}: {shown(self.words[place])} {cause}.")


def shown(text: bytes) -> str:
    return repr(text[:60].decode(errors="replace"))


def check_dimensions(place: str, dim: int) -> None:
    if not 0 < dim <= MAX_DIMENSIONS:
        raise UserError(f"{place}: {dim:,} dimensions; ordrum reads 1 to {MAX_DIMENSIONS:,}.")
