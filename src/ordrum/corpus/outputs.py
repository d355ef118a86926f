"""Telling the files that ordrum wrote from the texts that they lie among."""

from pathlib import Path

from ordrum.corpus.store import FILES, is_corpus
from ordrum.files import EDGES_SUFFIX, POLICY_SUFFIX, is_vector_file


def is_output(file: Path) -> bool:
    """Whether the file is of a kind that a user may have saved among the texts."""
    if file.name in FILES and is_corpus(file.parent):
        return True
    return file.name.endswith((EDGES_SUFFIX, POLICY_SUFFIX)) or is_vector_file(file)
