"""A corpus's words as a pretrained encoder sees them, and how that is added to trained vectors."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from ordrum.errors import UserError
from ordrum.io.files import replacing
from ordrum.vectors.matrix import Matrix, lengths_of, unit_rows

if TYPE_CHECKING:
    from ordrum.training.mix import Neighbourhood

WHITENING = 0.45
"""The encoder's principal directions are divided by their variances to this power."""
DOUBTED, TRUSTED = -0.1, 0.15
"""The cosines between a word's two vectors at which the encoder's counts for nothing, and fully."""
FORMS_WEIGHT = 0.6
_WORDS_PER_DIRECTION = 10


@dataclass(frozen=True)
class EncodedWords:
    """An encoder's vectors for some of the words of one corpus."""

    rows: NDArray[np.int64]
    """The words' rows in the corpus's vocabulary."""
    matrix: NDArray[np.float16]
    about: dict[str, Any]
    """The encoder's `name`, `revision` and `licence`, and the `lexicons` fields that it got."""

    def save(self, path: Path) -> None:
        with replacing(path) as scratch, scratch.open("wb") as stream:
            np.savez(stream, rows=self.rows, matrix=self.matrix, about=json.dumps(self.about))

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with path.open("rb") as stream, np.load(stream) as saved:
                return cls(saved["rows"], saved["matrix"], json.loads(saved["about"].item()))
        except (BadZipFile, EOFError, KeyError, ValueError) as error:
            raise UserError(f"{path}: the file is damaged. Delete it, and run again.") from error

    def added_to(self, units: Matrix, weight: float, forms: "Neighbourhood | None") -> Matrix:
        """Add each word's encoded vector to its unit vector, after turning it into their space.

        Where the two disagree, the encoder doesn't know the word or means another sense of it,
        and the text decides. A word's `forms` share their additions, and so keep their grammar.
        """
        from ordrum.training.mix import mixed

        own = units[self.rows]
        encoded = _whitened(self.matrix.astype(np.float32), units.shape[1])
        left, _, right = np.linalg.svd(encoded.T @ own, full_matrices=False)
        encoded = encoded @ (left @ right)
        trust = np.interp(np.einsum("ij,ij->i", encoded, own), (DOUBTED, TRUSTED), (0, weight))
        added = np.zeros_like(units)
        added[self.rows] = trust[:, None] * encoded
        if forms:
            lengths = lengths_of(added)[:, None]
            added = mixed(unit_rows(added, added), [(FORMS_WEIGHT, forms)])
            added *= lengths
        added += units
        return unit_rows(added, added)


def _whitened(rows: Matrix, dim: int) -> Matrix:
    """Make unit vectors of at most `dim` principal directions, with nearly equal variances."""
    # With as many directions as words, all words would be equally far apart.
    dim = min(dim, -(-len(rows) // _WORDS_PER_DIRECTION))
    rows = rows - rows.mean(axis=0)
    variances, axes = np.linalg.eigh(rows.T @ rows)
    floor = 1e-6 * variances[-1] or 1
    return unit_rows(rows @ (axes * np.maximum(variances, floor) ** -WHITENING)[:, -dim:])
