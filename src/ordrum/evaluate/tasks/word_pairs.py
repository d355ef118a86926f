"""The word-pair task, which measures how well cosines rank pairs as people rate them."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordrum.evaluate.bootstrap import CONFIDENCE, Floats, Statistic, bca_interval, spearman
from ordrum.evaluate.paired import (
    MIN_ITEMS,
    Dyads,
    Incomparable,
    ItemColumns,
    ItemTable,
    Runs,
    SharedItems,
    jackknifed,
)
from ordrum.evaluate.result import UNTOUCHED, Items, Result, Score, Variant
from ordrum.evaluate.task import Context, Task, WordVectors, known_vectors, spelling_in, with_unseen
from ordrum.graphs.rated_pairs import RatedPair, rated_rows, read_rated_pairs
from ordrum.registry import register

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

logger = logging.getLogger(__name__)

SPLITS = ("dev", "test", "all")
THESIS_METRIC = "spearman-bca"
"""The metric of Spearman with the thesis's interval, which takes the pairs as independent."""


class CoveredPair(NamedTuple):
    id: int
    """The pair's place in the test set."""
    split: str
    rating: float
    cosine: float
    words: tuple[int, int]
    """An id for each of the pair's two words, within the test set."""


def pearson(x: Floats, y: Floats) -> Statistic:
    """Make Pearson's correlation a function of resampling counts."""
    x, y = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
    terms = np.stack([x, y, x * x, x * y, y * y], axis=1)

    def correlate(counts: Floats) -> Floats:
        a, b, aa, ab, bb = (counts @ terms).T / counts.sum(axis=1)
        spread = (aa - a * a) * (bb - b * b)
        return (ab - a * b) / np.sqrt(np.where(spread > 1e-12, spread, np.nan))

    return correlate


def correlation(metric: str, x: Floats, y: Floats) -> Statistic:
    return (pearson if metric == "pearson" else spearman)(x, y)


def correlation_interval(
    statistic: Statistic, words: NDArray[np.integer]
) -> tuple[float, float] | None:
    """Compute a correlation's interval, allowing for pairs that share a word.

    It is Student's t on Fisher's z, or None where the pairs can't give one.
    """
    from scipy.special import stdtrit

    try:
        runs = jackknifed(statistic, len(words))
        sample = Dyads(words).sample(np.arange(len(words)), "pairs", "word")
    except Incomparable:
        return None
    [value], error = runs.values, sample.variance(runs.deviations[0]) ** 0.5
    if not error > 1e-9 or abs(value) >= 1:
        return None
    half_width = stdtrit(sample.degrees_of_freedom, (1 + CONFIDENCE) / 2) * error / (1 - value**2)
    low, high = np.tanh(np.arctanh(value) + np.array([-half_width, half_width]))
    return float(low), float(high)


@register
@dataclass(frozen=True, kw_only=True)
class WordPairs(Task):
    """A task that scores any table of rated pairs. The built-in sets derive from it."""

    name = "pairs"
    has_rated_pairs = True
    metric, unit, bounds = "spearman", "pairs", (-1, 1)
    metric_titles = {
        "spearman": "Spearman’s ρ",
        "pearson": "Pearson’s r",
        THESIS_METRIC: "ρ with the thesis’s interval",
    }
    metrics: ClassVar[tuple[str, ...]] = ("spearman", "pearson")

    with_plain_interval: bool = False
    """Whether to add the thesis's kind of interval, to set beside its figures."""

    def score(self, vectors: "Vectors", context: Context) -> Result:
        whole, untouched = Result(), Result()
        for test, files in self.tables_by_test.items():
            pairs = [_spelled(vectors, pair) for pair in read_rated_pairs(files, vectors.policy)]
            needed = {word for pair in pairs for word in pair.words or ()}
            leaked = _joined_in_training(vectors, pairs, test)
            apart = {place for place, pair in enumerate(pairs) if not context.touches(pair.written)}
            sides = {False: known_vectors(vectors, needed), True: with_unseen(vectors, needed)}
            for subwords, words in sides.items():
                if words is None:
                    continue
                covered = [pair for pair in covered_pairs(words, pairs) if pair.id not in leaked]
                self._add(whole, self.variant(test, subwords=subwords), covered, pairs)
                if context.ties and not subwords:
                    covered = [pair for pair in covered if pair.id in apart]
                    variant = self.variant(test, subset=UNTOUCHED)
                    self._add(untouched, variant, covered, [pairs[place] for place in apart])
        return Result.concatenate([whole, untouched])

    def check_files(self) -> None:
        for table in self.tables:
            rated_rows(table, self.language)

    @classmethod
    def runs(cls, columns: ItemColumns) -> Runs:
        statistic = correlation(cls.metric, columns["cosine"], columns["rating"])
        return jackknifed(statistic, len(columns["id"]))

    @classmethod
    def sample(cls, tables: Sequence[ItemTable], ids: NDArray[Any]) -> SharedItems:
        return Dyads(tables[0].columns(ids)["words"]).sample(ids, cls.unit, "word")

    def _add(
        self, result: Result, variant: Variant, covered: list[CoveredPair], pairs: list[RatedPair]
    ) -> None:
        metrics = list(self.metrics)
        if self.with_plain_interval and variant.is_main:
            metrics.append(THESIS_METRIC)
        scores = pair_scores(variant.name, metrics, covered, (pair.split for pair in pairs))
        result.add(variant, scores, pair_columns(covered))


def _spelled(vectors: "Vectors", pair: RatedPair) -> RatedPair:
    a, b = (spelling_in(vectors, word) for word in pair.written)
    return replace(pair, words=(a, b) if a and b else None)


def _joined_in_training(vectors: "Vectors", pairs: Sequence[RatedPair], test: str) -> set[int]:
    """Find the test pairs that an edge joined in training. A study has no such edges."""
    if not len(vectors.edges):
        return set()
    shared = np.append(vectors.shared_rows, -1)
    places = [[vectors.rows.get(word, -1) for word in pair.words or ("", "")] for pair in pairs]
    rows, edges = shared[places].tolist(), shared[vectors.edges]
    among = edges[np.isin(edges, rows).all(axis=1)]
    joined = set(map(frozenset, among.tolist()))
    leaked = {place for place, ends in enumerate(rows) if frozenset(ends) in joined}
    if leaked:
        logger.warning(
            f"{test}: a graph joined {len(leaked):,} of its pairs, so they are not scored."
        )
    return leaked


def covered_pairs(vectors: WordVectors, pairs: Sequence[RatedPair]) -> list[CoveredPair]:
    words = dict.fromkeys(word.lower() for pair in pairs for word in pair.written)
    numbers, covered = {word: number for number, word in enumerate(words)}, []
    for place, pair in enumerate(pairs):
        if pair.words and all(word in vectors for word in pair.words):
            a, b = (vectors[word].astype(np.float64) for word in pair.words)
            # Rounded, so that equal cosines tie and are not ranked by their rounding errors.
            cosine = round(float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b))), 12)
            one, other = (numbers[word.lower()] for word in pair.written)
            covered.append(CoveredPair(place, pair.split, pair.rating, cosine, (one, other)))
    return covered


def pair_columns(pairs: Sequence[CoveredPair]) -> Items:
    return {name: [getattr(pair, name) for pair in pairs] for name in CoveredPair._fields}


def pair_scores(
    task: str, metrics: Sequence[str], covered: Sequence[CoveredPair], splits: Iterable[str]
) -> Iterator[Score]:
    """Yield each metric's correlation on each split. `splits` has that of every pair of the set."""
    totals = Counter(splits)
    totals["all"] = totals.total()
    for metric in metrics:
        for split in SPLITS:
            chosen = [pair for pair in covered if split in (pair.split, "all")]
            yield _score(task, split, metric, chosen, totals[split])


def _score(task: str, split: str, metric: str, pairs: Sequence[CoveredPair], total: int) -> Score:
    cosines = np.array([pair.cosine for pair in pairs])
    ratings = np.array([pair.rating for pair in pairs])
    value, interval, note = None, None, ""
    if len(pairs) < MIN_ITEMS:
        note = f"the vectors cover {len(pairs)} of {total} pairs, and a score needs {MIN_ITEMS}"
    elif np.ptp(cosines) == 0 or np.ptp(ratings) == 0:
        note = f"every covered pair has the same {'rating' if np.ptp(cosines) else 'cosine'}"
    else:
        statistic = correlation(metric, cosines, ratings)
        value = float(statistic(np.ones((1, len(pairs))))[0])
        if metric == THESIS_METRIC:
            interval = bca_interval(statistic, len(pairs))
        else:
            interval = correlation_interval(statistic, np.array([pair.words for pair in pairs]))
        note = (
            ""
            if interval
            else "the pairs vary too little, or share too many words, for an interval"
        )
    low, high = interval or (None, None)
    return Score(task, split, metric, value, low, high, len(pairs), total, note)
