"""The files or the dump that a call names, where no study has planned them."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ordrum.corpus.finding import text_files
from ordrum.corpus.reading import read_files
from ordrum.corpus.settings import CorpusSettings
from ordrum.corpus.store import CorpusFileSet
from ordrum.errors import UserError, nearest_path
from ordrum.io.downloads.locations import user_downloads, user_mirror
from ordrum.io.patterns import matches, some_of
from ordrum.settings import checked
from ordrum.text.languages import UNDETERMINED

LONGEST_NAME = 200


def read_source(
    keys: Mapping[str, Any], keep_text: bool, target: CorpusFileSet, threads: int
) -> None:
    """Write the corpus that the keys of a call describe."""
    settings = checked(CorpusSettings, keys)
    if settings.wikipedia:
        return _read_wikipedia(settings, settings.wikipedia, keep_text, target, threads)
    excluded = [user_downloads()]
    for pattern in settings.files:
        if "\n" in pattern or max(map(len, Path(pattern).parts), default=0) > LONGEST_NAME:
            raise UserError(
                "A string names a file. Give text itself as a list of strings, to `ordrum.train` "
                "or `Corpus.from_texts`."
            )
        if not matches(pattern, excluded=excluded):
            raise UserError(f"No file matches {pattern!r}. {nearest_path(Path(pattern))}")
    if not (files := text_files(settings.files, excluded=excluded)):
        raise UserError(
            f"{some_of(settings.files)}: there is no text here, only vectors or other files that "
            "ordrum saves. If one of them is text after all, give it another name."
        )
    return read_files(files, settings, target, threads, keep_text=keep_text)


def _read_wikipedia(
    settings: CorpusSettings, when: str, keep_text: bool, target: CorpusFileSet, threads: int
) -> None:
    from ordrum.corpus.dumps import fetch_dump, find_dump

    if settings.language == UNDETERMINED:
        raise UserError("`wikipedia` needs a `language`.")
    places = settings.dump_mirror, user_downloads(), user_mirror()
    dump = find_dump(settings.wiki, when, *places)
    with tempfile.TemporaryDirectory(prefix="ordrum-") as folder:
        fetched = fetch_dump(dump, settings, *places, Path(folder), threads)
        files = fetched.paths(user_downloads(), Path(folder))
        read_files(files, settings, target, threads, dump, keep_text)
