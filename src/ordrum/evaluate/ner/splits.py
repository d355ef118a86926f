"""Training, dev and test sentences that share none, and are the same for every model and seed."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ordrum.errors import UserError
from ordrum.evaluate.ner.entities import OUTSIDE, TaggedSentence

HELD_OUT_SHARE = 0.15


@dataclass(frozen=True)
class Splits:
    train: list[TaggedSentence]
    dev: list[TaggedSentence]
    test: list[TaggedSentence]
    dropped: dict[str, int]
    """How many sentences `dev` and `test` lost because an earlier split has them."""

    @property
    def by_name(self) -> dict[str, list[TaggedSentence]]:
        return {"train": self.train, "dev": self.dev, "test": self.test}

    @property
    def tokens(self) -> list[str]:
        """The distinct tokens of all splits, in order of first occurrence."""
        sentences = [*self.train, *self.dev, *self.test]
        return list(dict.fromkeys(token for sentence in sentences for token in sentence.tokens))


def split_sentences(given: Mapping[str, Sequence[TaggedSentence]], resplit: bool = False) -> Splits:
    """Make the three splits, drawing any that is not given as 15% of `train`.

    `resplit` pools the given ones first.
    """
    if resplit:
        given = {"train": [sentence for part in given.values() for sentence in part]}
    parts = {"train": [], "dev": list(given.get("dev", [])), "test": list(given.get("test", []))}
    for sentence in given["train"]:
        drawn = _drawn_split(sentence)
        parts["train" if drawn in given else drawn].append(sentence)
    seen, dropped = set(map(_content, parts["train"])), {}
    for split in ("dev", "test"):
        kept = [sentence for sentence in parts[split] if _content(sentence) not in seen]
        parts[split], dropped[split] = kept, len(parts[split]) - len(kept)
        seen.update(map(_content, kept))
    return Splits(parts["train"], parts["dev"], parts["test"], dropped)


def check_splits(splits: Splits, files: Sequence[Path]) -> None:
    names = ", ".join(map(str, files))
    for split, sentences in splits.by_name.items():
        if not _types(sentences):
            dropped = splits.dropped.get(split)
            cause = f"{dropped:,} more also occur in an earlier split" if dropped else "give more"
            raise UserError(
                f"{names}: the {len(sentences):,} sentences of `{split}` have no entity; {cause}."
            )
        if not _types(sentences) & _types(splits.train):
            raise UserError(
                f"{names}: `{split}` has the types {', '.join(sorted(_types(sentences)))}, and "
                "`train` has none of them. Give them the same labels."
            )


def _content(sentence: TaggedSentence) -> str:
    return " ".join(sentence.tokens).lower()


def _drawn_split(sentence: TaggedSentence) -> str:
    place = int.from_bytes(hashlib.sha256(_content(sentence).encode()).digest()[:4]) / 2**32
    return "test" if place < HELD_OUT_SHARE else "dev" if place < 2 * HELD_OUT_SHARE else "train"


def _types(sentences: Sequence[TaggedSentence]) -> set[str]:
    return {tag[2:] for sentence in sentences for tag in sentence.tags if tag != OUTSIDE}
