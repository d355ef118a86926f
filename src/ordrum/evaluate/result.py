"""What scoring one set of vectors gives."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar

from ordrum.io.files import read_json, write_json

EXTERNAL = "external"
"""The corpus of vectors from elsewhere. Their seed is 0 in paths, and empty in tables."""
RANDOM_TABLE = "random-table"
"""The tagger that learns its own vectors, which every model is compared with."""
SHUFFLED = "+shuffled"
"""Ends the name of a model's control, whose vectors are dealt out among the words at random."""


def is_random_table(model: str) -> bool:
    """Where vectors from elsewhere have several languages, its name ends in the language."""
    return f"{model.lower()}-".startswith(f"{RANDOM_TABLE}-")


Items = dict[str, Any]
"""A task's covered items as columns. An item's `id` is the same for every model, and `split` is
its split if the task has any. The task's `runs` reads the other columns."""

UNTOUCHED = "untouched"
ALPHABETICAL = (
    "the task takes the most frequent words, and the vectors' words are in alphabetical order. "
    "Sort them by falling frequency"
)
CIRCULAR = "the task is built from a lexicon that the model used, so it gives no verdict"
"""The note of a score that has no interval for that reason, and enters no test."""
_SUBSET_TITLES = {UNTOUCHED: "untouched by the graphs"}


@dataclass(frozen=True)
class Variant:
    """A test set, or a part of one, and how its words got their vectors."""

    task: str
    """The name that the task is registered by."""
    test: str
    test_title: str
    subset: str = ""
    section: str = ""
    subwords: bool = False
    is_main: bool = True
    """Whether a report leads with it."""

    @property
    def name(self) -> str:
        """As in the tables' column `task`."""
        name = "-".join(filter(None, (self.test, self.subset, "subwords" * self.subwords)))
        return f"{name}:{self.section}" if self.section else name

    @property
    def title(self) -> str:
        subset = _SUBSET_TITLES.get(self.subset, self.subset)
        parts = self.test_title, subset, "with subwords" * self.subwords, self.section
        return ", ".join(filter(None, parts))


@dataclass(frozen=True)
class Score:
    task: str
    """The name of its variant."""
    split: str
    metric: str
    value: float | None
    low: float | None
    high: float | None
    covered: int
    total: int
    note: str = ""
    """Why the value or its interval is missing."""


class OnSplit(Protocol):
    """A row of any of the tables."""

    @property
    def task(self) -> str: ...

    @property
    def split(self) -> str: ...


SplitRow = TypeVar("SplitRow", bound=OnSplit)


def held_out(rows: Sequence[SplitRow]) -> list[SplitRow]:
    """The rows of `test`, or of `all` for a task without splits. Settings are chosen on `dev`."""
    with_splits = {row.task for row in rows if row.split != "all"}
    return [row for row in rows if row.split == ("test" if row.task in with_splits else "all")]


@dataclass
class Result:
    scores: list[Score] = field(default_factory=list)
    items: dict[str, Items] = field(default_factory=dict)
    """By name, for the variants that models are compared on."""
    details: dict[str, Any] = field(default_factory=dict)
    """Anything else that a report may show."""
    variants: dict[str, Variant] = field(default_factory=dict)

    def add(self, variant: Variant, scores: Iterable[Score], items: Items | None = None) -> Self:
        self.variants[variant.name] = variant
        self.scores += scores
        if items is not None:
            self.items[variant.name] = items
        return self

    @classmethod
    def concatenate(cls, results: Iterable[Self]) -> Self:
        whole = cls()
        for result in results:
            whole.scores += result.scores
            whole.items |= result.items
            whole.details |= result.details
            whole.variants |= result.variants
        return whole

    def save(self, path: Path) -> None:
        scores = [asdict(score) for score in self.scores]
        variants = [asdict(variant) for variant in self.variants.values()]
        parts = {"items": self.items, "details": self.details, "variants": variants}
        write_json(path, {"scores": scores, **parts})

    @classmethod
    def load(cls, path: Path) -> Self:
        record = read_json(path)
        scores = [Score(**score) for score in record["scores"]]
        variants = [Variant(**variant) for variant in record.get("variants", ())]
        return cls(scores, record["items"], record["details"], {v.name: v for v in variants})
