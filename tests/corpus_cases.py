"""Saving a file, and reading it back as words."""

import os
from itertools import pairwise

from ordrum import Corpus


def save(name, content):
    os.makedirs(os.path.dirname(name) or ".", exist_ok=True)  # noqa: PTH103, PTH120
    with open(name, "wb") as file:  # noqa: PTH123
        file.write(content.encode() if isinstance(content, str) else content)
    return name


def read(files, **keys):
    return Corpus.read(files, **{"language": "sv", "min_count": 1, "threads": 1} | keys)


def words(corpus):
    tokens = [corpus.words[index] for index in corpus.ids]
    return [" ".join(tokens[start:end]) for start, end in pairwise(corpus.documents)]
