"""Checking a file of vectors from elsewhere, and parsing it into a store."""

import logging
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from ordrum.errors import UserError
from ordrum.files import write_json
from ordrum.sources.checksum import Checksum
from ordrum.vectors.formats import format_of
from ordrum.vectors.npz import read_npz
from ordrum.vectors.read import checked_digest, distinct_words, file_rows
from ordrum.vectors.rows import Matrix
from ordrum.vectors.store import write_store

logger = logging.getLogger(__name__)


def store_vectors(
    file: Path,
    store: Path,
    record: Path,
    member: str | None = None,
    checksum: Checksum | None = None,
    subwords: bool = True,
    skip_undecodable: bool = False,
) -> None:
    """Write the store and its record. The keys are those of the study's `vectors` section."""
    sha256, path = checked_digest(file, checksum), file / (member or "")
    kind = format_of(path)
    if kind == "store":
        raise UserError(f"{path}: this is a study's working copy. Give the file it was made from.")
    left_out: Counter[str] = Counter()
    batches: Iterable[tuple[list[str], Matrix]]
    if kind == "npz":
        saved = read_npz(path, with_sides=False)
        batches = [(saved["words"], saved["matrix"])]
        ngrams, joined = saved.get("ngrams"), saved["joined"]
    else:
        (rows, ngrams), joined = file_rows(path), ()
        batches = distinct_words(path, rows, None, skip_undecodable, left_out)
    ngrams = ngrams if subwords else None
    words, dim = write_store(store, batches, ngrams, joined)
    origin = {"file": file.name, "member": member, "sha256": sha256, "kind": kind}
    sizes = {"words": words, "dim": dim, "subwords": ngrams and ngrams.lengths}
    write_json(record, {**origin, **sizes, "left_out": dict(left_out)})
    omitted = "".join(f" Left out {count:,} {cause} words." for cause, count in left_out.items())
    level = logging.WARNING if left_out else logging.DEBUG
    logger.log(level, f"{path.name}: {words:,} words of {dim} dimensions.{omitted}")
