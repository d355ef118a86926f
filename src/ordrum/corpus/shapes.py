"""Refusing an iterable whose items are not texts, but words, characters or names of files."""

import os.path
from collections.abc import Sequence
from pathlib import Path

from ordrum.errors import UserError
from ordrum.files import plain_suffix
from ordrum.registry import FORMATS

FIRST_TEXTS = 100
"""So many texts show their shape."""
MIN_MEAN_TOKENS = 1.5
"""A list of words has a little more than one token an item, since a few words are cut in two."""
MAX_MEAN_WORDS = 3
"""A token can be a name or a phrase, but a vocabulary of sentences is a mistake."""
MIN_SPACE_SHARE = 0.05
FILES_ADVICE = "Give files to `ordrum.train` or `Corpus.read`, as a pattern or a list of Paths."
UNSPLIT_ADVICE = (
    'Give each text as a string, as in frame["text"] with single brackets, or as a list of its '
    "tokens."
)


def check_strings(texts: Sequence[str]) -> None:
    """Refuse strings of which most are names of files."""
    suffixes = {".txt", *(suffix for kind in FORMATS.values() for suffix in kind.suffixes)}
    names = [text for text in texts if _names_file(text, suffixes)]
    if names and 2 * len(names) >= len(texts):
        raise UserError(f"A list of strings is text, and {names[0]!r} names a file. {FILES_ADVICE}")


def _names_file(text: str, suffixes: set[str]) -> bool:
    name = text.strip()
    if "\n" in name or not any(map(str.isalnum, name)):
        return False
    # Unlike Path's, these raise no error for a name that is too long.
    exists = os.path.exists(os.path.expanduser(name.replace("\0", " ")))  # noqa: PTH110, PTH111
    return exists or plain_suffix(Path(name)) in suffixes


def check_token_lists(texts: Sequence[Sequence[str]]) -> None:
    """Refuse lists whose items are whole sentences, or single characters."""
    tokens = [token for text in texts for token in text[:FIRST_TEXTS]]
    if not tokens:
        return
    limit = MIN_MEAN_TOKENS if len(tokens) == len(texts) else MAX_MEAN_WORDS
    if sum(len(token.split()) for token in tokens) >= limit * len(tokens):
        raise UserError(
            f"A list stands for tokens, and {max(tokens, key=len)[:60]!r} is not split into words. "
            f"{UNSPLIT_ADVICE} If it is meant as one token, join its words with _."
        )
    if max(map(len, tokens)) == 1 and tokens.count(" ") >= MIN_SPACE_SHARE * len(tokens):
        raise UserError(
            "A list stands for tokens, and these are the characters of a text, with its spaces. "
            "Give each text as a string, or as a list of its words."
        )


def check_lengths(tokens: int, documents: int, are_lists: bool = False) -> None:
    """Refuse documents of a single token, in which no word has a context."""
    if tokens < MIN_MEAN_TOKENS * documents:
        advice = "Give whole texts or sentences: [text], and not text.split()."
        raise UserError(
            f"The {documents:,} texts have {tokens:,} tokens in all, so hardly any word has a "
            f"neighbour to learn from. {UNSPLIT_ADVICE if are_lists else advice}"
        )
