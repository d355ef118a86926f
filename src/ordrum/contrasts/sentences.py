"""The sentence in which a use of a word stands."""

from collections.abc import Iterator

import regex

from ordrum.corpus.corpus import Corpus
from ordrum.text.policy import JOINER

_BREAK = regex.compile(
    r"""(?<=[.!?…]["”’»)]?)\s(?=[^\p{L}\p{N}]{0,9}+[\p{Lu}\p{Lo}])|\n(?=\p{Lu}|\r?\n)|(?<=[。！？])"""
)
_LONGEST = 60
"""Words. A longer sentence is cut."""
_SEARCHED = 60
_NEAR = 8


def sentence_at(corpus: Corpus, document: int, position: int) -> tuple[str, bool]:
    """The sentence as it was written and True, or else the tokens around the word and False.

    A corpus doesn't know where a token stood in its text. So this takes, from the sentences at
    about that place, the one that has the word and most of the tokens near it.
    """
    start, end = corpus.documents[document : document + 2]
    ids = corpus.ids[max(start, position - _NEAR) : min(end, position + _NEAR + 1)]
    near, word = [corpus.words[row] for row in ids], corpus.words[corpus.ids[position]]
    text = corpus.text(document) or ""
    place = len(text) * (position - start) / (end - start)
    nearest = sorted(_sentences(text), key=lambda each: abs(each[0] - place))[:_SEARCHED]
    policy, best, most = corpus.policy, "", 0
    for _, sentence in nearest:
        tokens = JOINER.join(["", *policy.tokens(sentence), ""])
        shared = {each for each in near if f"{JOINER}{each}{JOINER}" in tokens}
        if word in shared and len(shared) > most:
            best, most = sentence, len(shared)
    return (best, True) if best else (" ".join(near), False)


def _sentences(text: str) -> Iterator[tuple[float, str]]:
    """Each with about the offset of its middle."""
    offset = 0
    for sentence in _BREAK.split(text):
        words = sentence.split()
        for first in range(0, max(len(words) - _LONGEST // 2, 1), _LONGEST // 2):
            kept = words[first : first + _LONGEST]
            middle = offset + len(sentence) * (first + len(kept) / 2) / max(len(words), 1)
            is_cut = first + _LONGEST < len(words)
            yield middle, " ".join(["…"] * bool(first) + kept + ["…"] * is_cut)
        offset += len(sentence) + 1
