"""The result of scoring one set of vectors: scores, scored items, and names for both."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar

from ordrum.io.files import read_json, write_json

EXTERNAL = "external"
"""The corpus name of vectors from elsewhere. Their seed is 0 in paths, and empty in tables."""
RANDOM_TABLE = "random-table"
"""The model name of the baseline tagger, which learns its own vectors from random ones."""
SHUFFLED = "+shuffled"
"""The suffix of a model's control, whose vectors are shuffled among the words."""
UNTOUCHED = "untouched"
ALPHABETICAL = (
    "the task takes the most frequent words, and the vectors' words are in alphabetical order. "
    "Sort them by falling frequency"
)
CIRCULAR = "the task is built from a lexicon that the model used, so it gives no verdict"
"""The note on a score whose task shares a lexicon with the model. It enters no test."""
UNCHECKED_ENCODER = (
    "Its training data can't be checked for test pairs, so the scores may flatter. It also brings "
    "meanings and biases that are not the text's."
)
_SUBSET_TITLES = {UNTOUCHED: "untouched by the graphs"}

Items = dict[str, Any]
"""A task's covered items as columns, by column name.

An item's `id` is the same for every model, and `split` is its split if the task has any. The task's
`runs` reads the other columns.
"""


def is_random_table(model: str) -> bool:
    """Tell whether a model's name is that of the random table, with or without a language."""
    return f"{model.lower()}-".startswith(f"{RANDOM_TABLE}-")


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
    """Whether the report shows this variant among its leading results."""

    @property
    def name(self) -> str:
        """The variant's name in the column `task` of the tables."""
        subwords = "subwords" if self.subwords else ""
        name = "-".join(filter(None, (self.test, self.subset, subwords)))
        return f"{name}:{self.section}" if self.section else name

    @property
    def title(self) -> str:
        subset = _SUBSET_TITLES.get(self.subset, self.subset)
        parts = self.test_title, subset, "with subwords" if self.subwords else "", self.section
        return ", ".join(filter(None, parts))


@dataclass(frozen=True)
class Score:
    """One metric's value on one split of a test set, with its interval and coverage."""

    task: str
    """The name of the `Variant` that was scored."""
    split: str
    metric: str
    value: float | None
    low: float | None
    high: float | None
    covered: int
    total: int
    note: str = ""
    """The reason why a score's value or interval is missing, or an empty string."""


class OnSplit(Protocol):
    """A row of scores, means or comparisons, which names its task and split."""

    @property
    def task(self) -> str: ...

    @property
    def split(self) -> str: ...


SplitRow = TypeVar("SplitRow", bound=OnSplit)


def held_out(rows: Sequence[SplitRow]) -> list[SplitRow]:
    """Select the rows of the split `test`, or of `all` for a task without splits."""
    with_splits = {row.task for row in rows if row.split != "all"}
    return [row for row in rows if row.split == ("test" if row.task in with_splits else "all")]


@dataclass
class Result:
    """The scores of one set of vectors on one or more tasks."""

    scores: list[Score] = field(default_factory=list)
    items: dict[str, Items] = field(default_factory=dict)
    """The scored items of each variant that models are compared on, by the variant's name."""
    details: dict[str, Any] = field(default_factory=dict)
    """Further data for the report, such as a tagger's learning curves."""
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
