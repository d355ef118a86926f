"""The base classes of tasks, which score vectors, and the look-up of a test's words."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, combinations, count, starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from ordrum.evaluate.bootstrap import bca_interval
from ordrum.evaluate.paired import MIN_ITEMS, Resampling
from ordrum.evaluate.result import CIRCULAR, Result, Score, Variant
from ordrum.graphs.rated_pairs import RATED_PAIR_FILES
from ordrum.io.tables.columns import TableFile, TableKeys
from ordrum.registry import TASKS, Extension
from ordrum.settings import Mistake, Section
from ordrum.text.policy import TextPolicy
from ordrum.vectors.queries import row_of_spelling

if TYPE_CHECKING:
    from ordrum.io.cache import Cache
    from ordrum.vectors.vectors import Vectors

WordVectors = dict[str, NDArray[np.float32]]


def spelling_in(vectors: "Vectors", written: str) -> str | None:
    """Return a test's word as the vectors spell it, or else as their policy makes it one token.

    A word that the vectors have exactly is itself. Only the recipe `thesis`, which repeats
    published scores, takes the first of the spellings that differ in case, as gensim does.
    """
    policy = vectors.policy
    spelled = policy.word(written)
    if written in vectors.rows and (policy.recipe != "thesis" or spelled != vectors.fold(written)):
        return written
    # A file can have a word that the policy would cut up, such as l'eau.
    is_one_word = spelled or " " not in written
    row = row_of_spelling(vectors, spelled or policy.spelling(written)) if is_one_word else None
    return spelled if row is None else vectors.words[row]


def known_vectors(vectors: "Vectors", words: Collection[str]) -> WordVectors:
    """Look up the vector of each word or token that has one. A zero vector counts as none."""
    places = {word: vectors.rows.get(word, vectors.index.get(word)) for word in words}
    rows = {word: np.array(vectors.matrix[at]) for word, at in places.items() if at is not None}
    return {word: row for word, row in rows.items() if row.any()}


def with_unseen(vectors: "Vectors", words: Collection[str]) -> WordVectors | None:
    """Look up words' vectors, and compose the missing ones from n-grams. None without n-grams."""
    if not vectors.ngrams:
        return None
    known = known_vectors(vectors, words)
    unseen = sorted(set(words) - known.keys())
    composed = zip(unseen, vectors.ngrams.means(unseen), strict=True)
    return known | {word: row for word, row in composed if row.any()}


class LeakageIndex:
    """An index of graph edges that tells which test items they give away.

    It takes the edges as pairs of words, and is asked about words as a test set spells them.
    """

    def __init__(self, pairs: Iterable[Sequence[str]], policy: TextPolicy) -> None:
        written: dict[str, int] = defaultdict(count().__next__)
        places = np.fromiter(map(written.__getitem__, chain.from_iterable(pairs)), np.int32)
        self._rows: dict[str | None, int] = defaultdict(count().__next__)
        spelled = map(policy.spelling, written)
        ends = np.fromiter(map(self._rows.__getitem__, spelled), np.int64)[places].reshape(-1, 2)
        # Each edge both ways, as one number, so that a word's neighbours lie together.
        self._edges = np.sort(np.concatenate([ends, ends[:, ::-1]]) @ [1 << 32, 1])
        self._row = cache(lambda word: self._rows.get(policy.word(word)))
        self._near = cache(self._with_neighbours)

    @classmethod
    def of(cls, vectors: "Vectors") -> list[Self]:
        """Index the edges that shaped the vectors. The list is empty if none did."""
        ends = np.array(vectors.words, object)[vectors.edges.T]
        pairs = chain(zip(*ends, strict=True), vectors.cut_edges)
        return [cls(pairs, vectors.policy)] if ends.size or vectors.cut_edges else []

    def touch(self, words: Iterable[str]) -> bool:
        """Tell whether any two of the words have an edge between them, or share a neighbour."""
        near = map(self._near, set(map(self._row, words)) - {None})
        return not all(starmap(set.isdisjoint, combinations(near, 2)))

    def _with_neighbours(self, row: int) -> set[int]:
        start, end = np.searchsorted(self._edges, [row << 32, row + 1 << 32])
        return {row, *(self._edges[start:end] - (row << 32)).tolist()}


@dataclass(frozen=True)
class Context:
    """What a task may need to know besides the vectors."""

    ties: Sequence[LeakageIndex] = ()
    """The edges of all the compared models' graphs, which give away the items they touch."""
    prepared: Path | None = None
    """The file that the task's `prepare` wrote."""
    seed: int = 1
    threads: int = 1
    shuffled: bool = False
    """Whether to shuffle the vectors among the words, as a control."""

    def touches(self, words: Sequence[str]) -> bool:
        return any(ties.touch(words) for ties in self.ties)


@dataclass(frozen=True, kw_only=True)
class Task(Extension, Resampling):
    """A test set, and how vectors are scored on it.

    A subclass gives `name`, `title`, `downloads` and `score`. An instance is one test set in one
    language. A study gives its jobs the fields that compare, as JSON.

    Example:
        >>> from ordrum import Vectors, register, score
        >>> @register
        ... class Length(Task):
        ...     name, title, downloads = "length", "Vector length", {"any": []}
        ...     def score(self, vectors, context):
        ...         return self.mean_of(dict(zip(vectors.words, vectors.lengths)), len(vectors))
        >>> vectors = Vectors([f"w{n}" for n in range(30)], np.full((30, 4), 0.5, np.float32))
        >>> score(vectors, ["length"], language="sv")["value"].tolist()
        [1.0]
    """

    registry = TASKS

    title: ClassVar[str] = ""
    downloads: ClassVar[Mapping[str, Sequence[str]]] = {}
    """The names of the task's files, by language or for `any` language."""
    built_from: ClassVar[Sequence[str]] = ()
    """The lexicons that the task is made from, whole (`saldo`) or one field (`saol.forms`)."""
    metric_titles: ClassVar[Mapping[str, str]] = {}
    chance_metric: ClassVar[str] = ""
    """The metric that holds the score of random vectors, which a report shows beside a score."""
    Settings: ClassVar[type[Section] | None] = None
    """The class of the task's own section in a study, which its docstring describes."""
    needs: ClassVar[Sequence[str]] = ()
    """The optional packages that the task imports, which are looked for before any work."""
    is_default: ClassVar[bool] = False
    """Whether the task is scored when no tasks are listed."""
    has_rated_pairs: ClassVar[bool] = False
    """Whether the task's files are rated pairs, which graphs leave out and tuning may use."""
    preparation: ClassVar[tuple[str, str] | None] = None
    """A name and a suffix for the file that the task's `prepare` writes once for all models."""

    test: str
    """The test set's name in the tables."""
    language: str
    paths: tuple[Path, ...] = ()
    """The local paths of the test set's files, once they are fetched."""
    table_keys: TableKeys | None = None
    """The columns and header that the user gave for a test set of their own."""
    files: tuple[str, ...] = field(default=(), compare=False)
    """The names of the test set's downloads, or the user's paths and URLs."""
    is_own: bool = field(default=False, compare=False)

    def score(self, vectors: "Vectors", context: Context) -> Result:
        raise NotImplementedError

    @classmethod
    def _on_register(cls) -> None:
        super()._on_register()
        if cls.has_rated_pairs:
            RATED_PAIR_FILES[cls.name] = cls.downloads

    @property
    def lexicons(self) -> Sequence[str]:
        """The lexicons that this test set is made from, which by default are `built_from`."""
        return self.built_from

    def shared_lexicons(self, vectors: "Vectors") -> list[str]:
        """List the lexicons that both shaped the vectors and went into the test set."""
        own = set(self.lexicons)
        return sorted(used for used in vectors.lexicons if own & {used, used.partition(".")[0]})

    def result(self, vectors: "Vectors", context: Context) -> Result:
        """Score the vectors, and mark the scores as circular if both rest on one lexicon."""
        result = self.score(vectors, context)
        if vectors is not None and self.shared_lexicons(vectors):
            result.scores = [
                score
                if score.value is None or score.metric == self.chance_metric
                else replace(score, low=None, high=None, note=CIRCULAR)
                for score in result.scores
            ]
        return result

    def check_files(self) -> None:
        """Read the task's files if they are small, so that a fault shows before any long work."""

    @property
    def tables(self) -> list[TableFile]:
        return [TableFile(path, self.table_keys) for path in self.paths]

    @classmethod
    def test_sets(cls, is_listed: bool, settings: Any) -> list[Self]:
        """List the built-in test sets if the task is listed, and any that its settings name."""
        listed = cls.downloads.items() if is_listed else ()
        return [cls(test=cls.name, language=code, files=tuple(names)) for code, names in listed]

    @classmethod
    def mistakes(
        cls, settings: Any, models: Collection[str], languages: Collection[str]
    ) -> Iterator[Mistake]:
        """Yield the mistakes in the task's settings, given the study's models and languages."""
        return iter(())

    @classmethod
    def reserves(cls, test: str) -> bool:
        """Tell whether this lower-case name is the task's, and so closed to a user's test set."""
        built_in = cls.test_sets(True, cls.Settings() if cls.Settings else None)
        return any(test in (cls.name, *each.titles) for each in built_in)

    @property
    def titles(self) -> dict[str, str]:
        """The title of each test that this instance scores, by the test's name."""
        return {self.test: self.title if self.test == self.name and self.title else self.test}

    @property
    def tables_by_test(self) -> dict[str, list[TableFile]]:
        """The files of each test that this instance scores. The tests share `paths` equally."""
        each = len(self.paths) // len(self.titles)
        return {test: self.tables[i * each :][:each] for i, test in enumerate(self.titles)}

    @property
    def is_prepared(self) -> bool:
        return self.preparation is not None

    def prepare(self, output: Path, cache: "Cache", threads: int) -> None:
        """Write the file that scoring needs for every model. See `preparation`."""
        raise NotImplementedError

    def variant(self, test: str = "", **fields: Any) -> Variant:
        """Name a test or a part of one. Only a whole test is main, unless `is_main` is given."""
        test = test or self.test
        fields.setdefault("is_main", not any(fields.values()))
        return Variant(self.name, test, self.titles[test], **fields)

    def mean_of(self, values: Mapping[str, float], total: int) -> Result:
        """Make the result of a task whose score is the mean over independent items.

        Args:
            values: The score of each covered item, by an id that is the same for every model.
            total: The number of items, covered or not.
        """
        scores, mean, interval = np.array(list(values.values()), np.float64), None, None
        note = f"the vectors cover {len(values)} of {total} items, and a score needs {MIN_ITEMS}"
        if len(scores) >= MIN_ITEMS:
            mean = float(scores.mean())
            interval = bca_interval(lambda n: n @ scores / n.sum(axis=1), len(scores))
            note = "" if interval else "the items vary too little to give an interval"
        low, high = interval or (None, None)
        score = Score(self.test, "all", self.metric, mean, low, high, len(scores), total, note)
        return Result().add(self.variant(), [score], {"id": list(values), "value": scores.tolist()})


@dataclass(frozen=True, kw_only=True)
class TrainedTask(Task):
    """A task that trains something on top of the vectors, as NER trains a tagger.

    One job of a study scores a model on all other tasks. This kind gets a rule of its own name.
    """

    has_random_table: ClassVar[bool] = False
    """Whether `score` takes None for the vectors, to give what every model must beat."""

    threads: int = field(default=1, compare=False)
    shuffled: tuple[str, ...] = field(default=(), compare=False)
    """The models that also get a control, whose vectors are shuffled among the words."""

    @property
    def gpus(self) -> int:
        return 0

    def seconds(self, megabytes: float, preparing: bool) -> float:
        """Estimate one thread's time with files of this size, which sizes a cluster's job."""
        return 30 + megabytes
