"""Reading vectors from a file of any known format."""

import logging
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from string import whitespace
from typing import Any

import numpy as np

from ordrum.errors import UserError
from ordrum.io.downloads.sources import Checksum, digests
from ordrum.vectors.fasttext import FastTextFile
from ordrum.vectors.formats import Rows, format_of
from ordrum.vectors.matrix import Matrix
from ordrum.vectors.ngrams import Ngrams
from ordrum.vectors.npz import read_npz, read_store
from ordrum.vectors.sidecars import read_edges, read_sidecars
from ordrum.vectors.vectors import Vectors
from ordrum.vectors.word2vec import binary_rows, text_rows

logger = logging.getLogger(__name__)


def read_vectors(
    path: Path, first: int | None = None, skip_undecodable: bool = False, edges: Path | None = None
) -> Vectors:
    """Read a vector file of any known format: all its words, or the `first` ones."""
    fields: dict[str, Any]
    match format_of(path):
        case "npz":
            fields = read_npz(path)
        case "store":
            fields = read_store(path)
        case _:
            rows, ngrams = file_rows(path)
            # A bytearray grows in place, so memory stays near that of the result.
            words, values, dim = [], bytearray(), 0
            with closing(rows):  # Or an error's traceback would keep the file open.
                for some, block in distinct_words(path, rows, first, skip_undecodable):
                    words += some
                    values += block.tobytes()
                    dim = block.shape[1]
            matrix = np.frombuffer(values, np.float32).reshape(len(words), dim)
            fields = {"words": words, "matrix": matrix, "ngrams": ngrams}
            policy, saved_edges = read_sidecars(path)
            fields |= read_edges(edges or saved_edges, words)
            if policy:
                fields["policy"] = policy
    if first and first <= len(fields["words"]):
        kept = Vectors(**fields, origin=f"The first {first:,} words of {path}").first(first)
        # Reading less must not change an unseen word's vector, so a table of n-grams stays.
        kept = replace(kept, ngrams=fields.get("ngrams"))
        if kept.is_alphabetical:
            logger.warning(f"{kept.origin} are in alphabetical order, so not the most frequent.")
        return kept
    return Vectors(**fields, origin=str(path))


def checked_digest(file: Path, checksum: Checksum | None) -> str:
    """Return a file's SHA-256. It is an error if the file doesn't have the given checksum."""
    found = digests(file, checksum)
    if checksum and found[checksum.algorithm] != checksum.digest:
        raise UserError(
            f"{file}: wrong checksum, so the file is damaged or another version. Expected "
            f"{checksum}, found {found[checksum.algorithm]}."
        )
    return found["sha256"]


def file_rows(path: Path) -> tuple[Generator[Rows, None, None], Ngrams | None]:
    """Open a text, word2vec or fastText file as batches of rows, and any n-gram table."""
    match format_of(path):
        case "fasttext":
            model = FastTextFile(path)
            return model.rows(), model.ngrams
        case "word2vec":
            return binary_rows(path), None
    return text_rows(path), None


def distinct_words(
    path: Path,
    batches: Iterable[Rows],
    first: int | None = None,
    skip_undecodable: bool = False,
    left_out: Counter[str] | None = None,
) -> Iterator[tuple[list[str], Matrix]]:
    """Yield batches of words and rows. Repeated, undecodable and blank words go to `left_out`."""
    seen: set[str] = set()
    left_out = Counter() if left_out is None else left_out
    for batch in batches:
        words, rows = [], []
        for row, word in enumerate(batch.checked_words(skip_undecodable)):
            if len(seen) == first:
                break
            if word is None:
                left_out["undecodable"] += 1
            elif not word.strip(whitespace):
                left_out["blank"] += 1
            elif word in seen:
                left_out["repeated"] += 1
            else:
                seen.add(word)
                words.append(word)
                rows.append(row)
        yield words, batch.matrix[rows]
        if len(seen) == first:
            break
    for cause, count in left_out.items():
        logger.warning(f"{path.name}: {count:,} {cause} words were left out.")
    if not seen:
        raise UserError(f"{path}: the file has no vectors.")
