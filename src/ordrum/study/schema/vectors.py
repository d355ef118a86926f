"""The `vectors` section of a study."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ordrum.settings.fields import Language, Section
from ordrum.sources.checksum import HEX_DIGITS
from ordrum.text.policy import TextPolicy

EXTERNAL = "external"
"""The corpus of vectors from elsewhere. Their seed is 0 in paths, and empty in tables."""
RANDOM_TABLE = "random-table"
"""The tagger that learns its own vectors, which every model is compared with."""

_ALGORITHMS = {digits: algorithm for algorithm, digits in HEX_DIGITS.items()}


def is_random_table(model: str) -> bool:
    """Where vectors from elsewhere have several languages, its name ends in the language."""
    return f"{model.lower()}-".startswith(f"{RANDOM_TABLE}-")


def _path_or_address(file: str) -> str:
    scheme, is_url, _ = file.partition("://")
    if is_url and scheme.lower() not in ("http", "https"):
        raise ValueError(f"give a path, or an http or https URL, not {scheme}://.")
    return file


def _with_algorithm(checksum: str) -> str:
    parts = re.fullmatch(r"(?:(\w+)[: ] ?)?([0-9a-f]+)", checksum.strip().lower())
    algorithm = parts and _ALGORITHMS.get(len(parts[2]))
    if not parts or not algorithm or parts[1] not in (None, algorithm):
        raise ValueError(f"{checksum!r} is no sha256, sha1 or md5 checksum in hexadecimal.")
    return f"{algorithm}:{parts[2]}"


class VectorSettings(Section):
    """Vectors that were trained elsewhere."""

    language: Language
    """The language's code, such as `sv`. It chooses the test sets."""
    file: Annotated[str, Field(min_length=1), AfterValidator(_path_or_address)]
    """The path or http(s) URL of word2vec text or binary, GloVe text or a fastText `.bin`; plain,
    `.gz`, `.bz2`, `.xz` or `.zip`. The most frequent word must come first."""
    member: str | None = None
    """The file to read, if `file` is a zip archive of several."""
    checksum: Annotated[str, AfterValidator(_with_algorithm)] | None = None
    """The sha256, sha1 or md5 that `file` must have, such as `sha256:9f86…`."""
    recipe: Literal["thesis", "fasttext", "words", "tokenised"] = "words"
    """How test words are spelled for these vectors, as by a corpus's `recipe`."""
    keep_case: bool = False
    """Look test words up with their capitals, as the recipe `tokenised` always does. Otherwise
    case is ignored, and a word gets the vector of its first spelling in the file."""
    subwords: bool = True
    """Score a fastText `.bin` a second time, with n-gram vectors for the words that it lacks."""
    skip_undecodable: bool = False
    """Leave out and count the words that are not UTF-8, instead of stopping at the first."""

    @model_validator(mode="after")
    def _member_needs_an_archive(self) -> Self:
        if self.member and not self.file.partition("?")[0].lower().endswith(".zip"):
            raise ValueError("`member` chooses a file in a zip archive, and `file` is none.")
        return self

    @property
    def is_url(self) -> bool:
        return "://" in self.file

    def own_files(self) -> list[tuple[str, Path]]:
        return [] if self.is_url else [("file", Path(self.file))]

    @property
    def policy(self) -> TextPolicy:
        return TextPolicy(self.language, self.recipe, self.keep_case or self.recipe == "tokenised")
