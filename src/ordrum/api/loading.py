"""`ordrum.load`, which reads vectors from a file or a URL."""

from dataclasses import replace
from numbers import Integral
from os import PathLike, fspath
from typing import Any

from ordrum.errors import UserError, nearest_path
from ordrum.io.downloads.locations import VECTORS, fetched_file
from ordrum.settings import checked
from ordrum.text.languages import UNDETERMINED
from ordrum.vectors.read import checked_digest, read_vectors
from ordrum.vectors.saving import finish_saving_vectors
from ordrum.vectors.settings import VectorSettings
from ordrum.vectors.vectors import Vectors


def load(
    file: str | PathLike[str], language: str | None = None, *, first: int | None = None, **keys: Any
) -> Vectors:
    """Read vectors: word2vec text or binary, GloVe, a fastText `.bin`, or ordrum's `.npz`.

    Args:
        file: A path, or a URL, which is fetched once to the user's cache folder. It can be
            compressed.
        language: A code such as `sv`, for test sets and built-in graphs. Left out, the one that
            ordrum saved with the file, if any. The same goes for the rest of the text policy.
        first: Read only this many words, the most frequent.
        **keys: The other keys of a study's `vectors`, such as `keep_case`, `member` and `edges`.

    Example:
        >>> _ = Path("v.txt").write_text("hund 1 0\\nkatt 1 1\\n")
        >>> load("v.txt", "sv")
        <Vectors of 2 words and 2 dimensions>
    """
    if not isinstance(file, str | PathLike):
        raise UserError(
            f"Give the path of a file of vectors, not a {type(file).__name__}. gensim's become "
            "ours by `Vectors(keyed.index_to_key, keyed.vectors)`."
        )
    if "limit" in keys:
        raise UserError("limit: this is gensim's name. ordrum's is `first`.")
    if first is not None and (not isinstance(first, Integral) or first < 1):
        raise UserError(f"`first` is a number of words, not {first!r}.")
    given = {"file": fspath(file), "language": language or UNDETERMINED, **keys}
    given |= {key: fspath(value) for key, value in keys.items() if isinstance(value, PathLike)}
    settings = checked(VectorSettings, given)
    path = fetched_file(settings.file, VECTORS, settings.expected)
    finish_saving_vectors(path)
    # The path can go on into a zip archive.
    on_disk = next((part for part in (path, *path.parents) if part.is_file()), None)
    if on_disk is None:
        cause = (
            "this is a folder." if path.is_dir() else f"there is no such file. {nearest_path(path)}"
        )
        raise UserError(f"{path}: {cause}")
    if settings.checksum and not settings.is_url:
        checked_digest(on_disk, settings.expected)
    edges = fetched_file(settings.edges, VECTORS) if settings.edges else None
    vectors = read_vectors(path / (settings.member or ""), first, settings.skip_undecodable, edges)
    ngrams = vectors.ngrams if settings.subwords else None
    return replace(vectors, policy=settings.policy_over(vectors.policy), ngrams=ngrams)
