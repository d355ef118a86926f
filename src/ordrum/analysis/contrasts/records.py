"""What a contrast keeps about a word. Plain values, which a report reads without the corpus."""

from dataclasses import dataclass
from typing import Any

WORDS_SHOWN, SENTENCES_SHOWN = 8, 3


@dataclass(frozen=True)
class Sentence:
    text: str
    document: int
    """Its place in the corpus, for `text` and `metadata.iloc`."""
    source: str
    """The document's values for `by`, `cluster` and `within`."""
    is_verbatim: bool
    """False if the text is only the tokens around the word."""


@dataclass(frozen=True)
class Typical:
    """What sets one slice's uses of a word apart from the other slices'."""

    slice: str
    documents: int
    neighbours: list[str]
    """Words that lie near these uses, and nearer than to the others."""
    contexts: list[tuple[str, float]]
    """Words that stand beside it more often here, beyond their rise in the slice, with z-scores."""
    sentences: list[Sentence]


@dataclass(frozen=True)
class Step:
    """Where the uses of one time lie, on the line from the earlier to the later uses."""

    label: str
    time: float
    slice: str
    documents: int
    position: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Evidence:
    word: str
    slices: list[Typical]
    """Those that have the word."""
    path: list[Step]
    """Empty for groups, and for a word without a distance."""
    reason: str = ""
    """Why the word has only sentences."""

    def __str__(self) -> str:
        lines = [f"{self.word} ({self.reason})" if self.reason else self.word]
        for each in self.slices:
            lines.append(f"  {each.slice} ({each.documents:,} documents)")
            contexts = [word for word, _ in each.contexts]
            for title, words in (("neighbours", each.neighbours), ("context words", contexts)):
                lines += [f"    {title}: {', '.join(words)}"] * bool(words)
            for sentence in each.sentences:
                kind = "" if sentence.is_verbatim else "; tokens only"
                lines.append(f"    - {sentence.text} ({sentence.source}{kind})")
        return "\n".join(lines)

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))
