"""Checking a file of vectors from elsewhere, and parsing it into a store."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from ordrum.errors import UserError
from ordrum.files import write_json
from ordrum.models.collapse import collapse_notice
from ordrum.sources.checksum import Checksum
from ordrum.vectors.formats import format_of
from ordrum.vectors.npz import read_npz
from ordrum.vectors.read import checked_digest, distinct_words, file_rows, read_vectors
from ordrum.vectors.rows import Matrix
from ordrum.vectors.sidecars import read_edges, read_sidecars
from ordrum.vectors.store import write_store


def store_vectors(
    file: Path,
    store: Path,
    record: Path,
    member: str | None = None,
    checksum: Checksum | None = None,
    subwords: bool = True,
    skip_undecodable: bool = False,
    edges: Path | None = None,
) -> None:
    """Write the store and its record. The keys are those of the study's `vectors` section."""
    sha256, path = checked_digest(file, checksum), file / (member or "")
    kind = format_of(path)
    if kind == "store":
        raise UserError(f"{path}: this is a study's working copy. Give the file it was made from.")
    left_out: Counter[str] = Counter()
    batches: Iterable[tuple[list[str], Matrix]]
    edges_of: Callable[[list[str]], dict[str, Any]]
    if kind == "npz":
        saved = read_npz(path, with_sides=False)
        batches = [(saved["words"], saved["matrix"])]
        ngrams, edges_of = saved.get("ngrams"), lambda _: saved
    else:
        rows, ngrams = file_rows(path)
        edges_of = partial(read_edges, edges or read_sidecars(path)[1])
        batches = distinct_words(path, rows, None, skip_undecodable, left_out)
    ngrams = ngrams if subwords else None
    words, dim = write_store(store, batches, ngrams, edges_of)
    origin = {"file": file.name, "member": member, "sha256": sha256, "kind": kind}
    sizes = {"words": words, "dim": dim, "subwords": ngrams and ngrams.lengths}
    notice = collapse_notice(read_vectors(store))
    collapse = {"collapse": notice} if notice else {}
    write_json(record, {**origin, **sizes, "left_out": dict(left_out), **collapse})
