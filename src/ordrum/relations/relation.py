"""What a relation or a user's list says about two words."""

from collections.abc import Callable
from typing import Literal, NamedTuple

Vector = Literal["word", "context"]
Spell = Callable[[str], str | None]
"""The token that a word becomes in the corpus, if it becomes exactly one."""


class Link(NamedTuple):
    """Two related words, not yet checked against a vocabulary."""

    a: str
    b: str
    weight: float = 1.0
    vectors: tuple[Vector, Vector] | None = None
    """Which vector of each word, where the source says so itself."""
