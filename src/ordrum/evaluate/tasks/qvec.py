"""QVEC-CCA: how well the vectors' directions line up with an oracle's features."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray

from ordrum.evaluate.bootstrap import CONFIDENCE, SEED, Floats
from ordrum.evaluate.oracles import Oracle, read_oracle, saldo_oracle, wordnet_oracle, write_oracle
from ordrum.evaluate.paired import Incomparable, ItemColumns, ItemTable, Runs, SharedItems, linear
from ordrum.evaluate.result import Items, Result, Score
from ordrum.evaluate.task import Context, Task, WordVectors, known_vectors, spelling_in, with_unseen
from ordrum.io.cache import Cache
from ordrum.registry import register

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

SHUFFLES = 20
HALVINGS = 100
NEGLIGIBLE = 1e-10
"""The share of the largest variance below which a direction is only rounding error."""
METRICS = ("cca", "cca-chance")
MIN_WORDS = 20
WORDS_PER_COLUMN_FOR_SCORE = 2
"""The fewest words for a score, for each column. With one, any vectors correlate perfectly."""
WORDS_PER_COLUMN_FOR_INTERVAL = 8


class Cca:
    """Canonical correlation analysis of two matrices, neither of which has a row of zeros.

    Rows are scaled to unit length and columns centred, as QVEC-CCA does.
    """

    def __init__(self, x: Floats, y: Floats) -> None:
        self._x, self._y = _basis(x), _basis(y)
        self.ranks = self._x.shape[1], self._y.shape[1]

    def value(self) -> float:
        return _mean_singular_value(self._x.T @ self._y)

    def chance(self) -> float:
        """Estimate the chance level, as the mean score with the rows of one matrix shuffled."""
        random = np.random.default_rng(SEED)
        products = (self._x.T @ random.permutation(self._y) for _ in range(SHUFFLES))
        return float(np.mean([_mean_singular_value(product) for product in products]))

    def influence(self) -> Floats:
        """Compute each row's influence: n times the score's derivative by the row's weight."""
        left, correlations, right = np.linalg.svd(self._x.T @ self._y, full_matrices=False)
        u, v = self._x @ left, self._y @ right.T
        return len(u) * np.mean(u * v - correlations * (u * u + v * v) / 2, axis=1)

    def interval(self, halvings: int = HALVINGS) -> tuple[float, float] | None:
        """Compute an interval for the mean score of such samples, or None if they vary too little.

        A bootstrap repeats rows, which raises every correlation. Two disjoint halves are
        independent samples, and their difference has about four times the whole's variance.
        """
        from scipy.special import stdtrit

        random = np.random.default_rng(SEED)
        rows = np.column_stack([self._x, self._y, np.ones(len(self._x))])
        whole = rows.T @ rows
        differences = []
        for _ in range(halvings):
            half = rows.take(random.permutation(len(rows))[: len(rows) // 2], axis=0)
            moments = half.T @ half
            differences.append(self._of_moments(moments) - self._of_moments(whole - moments))
        # Each column uses up a degree of freedom, which a half has fewer of to spare.
        correction = (len(rows) - sum(self.ranks)) / (len(rows) - 2 * sum(self.ranks))
        error = np.sqrt(np.mean(np.square(differences)) / 4 * correction)
        if not error > NEGLIGIBLE:
            return None
        half_width = error * stdtrit(halvings, (1 + CONFIDENCE) / 2)
        return float(max(self.value() - half_width, 0)), float(min(self.value() + half_width, 1))

    def _of_moments(self, moments: Floats) -> float:
        """Compute the score of some rows from their sums of products, with a last column of 1."""
        sums, count, p = moments[-1, :-1], moments[-1, -1], self.ranks[0]
        scatter = moments[:-1, :-1] - np.outer(sums, sums) / count
        x, y = _whitener(scatter[:p, :p]), _whitener(scatter[p:, p:])
        return _mean_singular_value(x.T @ scatter[:p, p:] @ y)


def _basis(matrix: Floats) -> Floats:
    """Scale and centre a matrix, and return orthonormal columns that span it."""
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    centred = unit - unit.mean(axis=0)
    return centred @ _whitener(centred.T @ centred)


def _whitener(scatter: Floats) -> Floats:
    variances, directions = np.linalg.eigh(scatter)
    kept = variances > NEGLIGIBLE * max(variances[-1], 1)
    return directions[:, kept] / np.sqrt(variances[kept])


def _mean_singular_value(matrix: Floats) -> float:
    return float(np.linalg.svd(matrix, compute_uv=False).mean()) if matrix.size else np.nan


@register
@dataclass(frozen=True, kw_only=True)
class Qvec(Task):
    name = "qvec"
    title = "QVEC-CCA"
    rank = -1
    is_default = True
    downloads = {
        "sv": ["wn-data-swe.tab", "wn-wikt-swe.tab"],
        "en": ["semcor_noun_verb.supersenses.en"],
    }
    built_from: ClassVar[Sequence[str]] = ("wordnet",)
    preparation = "oracles", ".tsv"
    metric, unit, bounds = "cca", "words", (0, 1)
    chance_metric = "cca-chance"
    metric_titles = {"cca": "correlation", "cca-chance": "chance level"}

    source: Literal["oracle", "wordnet", "saldo"] = "oracle"
    """The kind of file that the oracle comes from. With `saldo`, annotated corpora follow."""
    min_count: int = 1

    @classmethod
    def test_sets(cls, is_listed: bool, settings: Any) -> list[Self]:
        return [
            replace(test, source="wordnet" if test.language == "sv" else "oracle")
            for test in super().test_sets(is_listed, settings)
        ]

    @property
    def lexicons(self) -> Sequence[str]:
        if self.test == self.name:
            return self.built_from
        return ("saldo",) if self.source == "saldo" else ()

    def check_files(self) -> None:
        if self.source == "oracle":
            read_oracle(self.tables[0])

    def prepare(self, output: Path, cache: Cache, threads: int) -> None:
        if self.source == "wordnet":
            oracle = wordnet_oracle(self.paths)
        elif self.source == "saldo":
            oracle = saldo_oracle(self.paths[0], self.paths[1:], self.min_count)
        else:
            oracle = read_oracle(self.tables[0])
        write_oracle(output, oracle)

    def score(self, vectors: "Vectors", context: Context) -> Result:
        assert context.prepared
        oracle = read_oracle(context.prepared)
        entries: dict[str, list[str]] = defaultdict(list)
        for entry in sorted(oracle):
            if word := spelling_in(vectors, entry):
                entries[word].append(entry)
        result = Result()
        sides = {False: known_vectors(vectors, entries), True: with_unseen(vectors, entries)}
        for subwords, words in sides.items():
            if words is not None:
                variant = self.variant(subwords=subwords)
                result.add(variant, *cca_scores(variant.name, oracle, entries, words, len(oracle)))
        return result

    @classmethod
    def runs(cls, columns: ItemColumns) -> Runs:
        return linear(float(columns["value"]), columns["influence"])

    @classmethod
    def sample(cls, tables: Sequence[ItemTable], ids: NDArray[Any]) -> SharedItems:
        if any(len(table.ids("all")) != len(ids) for table in tables):
            raise Incomparable("they cover different words, and the score depends on which")
        return super().sample(tables, ids)

    @classmethod
    def check(cls, ours: Sequence[Score], theirs: Sequence[Score], covered: int) -> None:
        """Refuse to compare models whose chance levels differ.

        The chance level is about √(dimensions / words), so more dimensions would win.
        """
        a, b = (
            [s.value for s in side if s.metric == cls.chance_metric and s.value]
            for side in (ours, theirs)
        )
        if a and b and abs(np.mean(a) - np.mean(b)) > 0.5 / np.sqrt(covered):
            raise Incomparable(
                f"their chance levels differ ({np.mean(a):.3f} and {np.mean(b):.3f}), "
                "as with vectors of different dimensions"
            )


def cca_scores(
    task: str, oracle: Oracle, entries: dict[str, list[str]], vectors: WordVectors, total: int
) -> tuple[list[Score], Items]:
    """Score vectors against an oracle. `entries` has the oracle's spellings of each word."""
    words = [word for word in entries if word in vectors]
    features = _feature_matrix(oracle, [entries[word] for word in words])
    used = np.flatnonzero(features.any(axis=1))
    words, features = [words[row] for row in used], features[used]
    counts = sum(len(entries[word]) for word in words), total
    columns = len(vectors[words[0]]) + features.shape[1] if words else 0

    def no_score(note: str) -> tuple[list[Score], Items]:
        scores = [Score(task, "all", m, None, None, None, *counts, note) for m in METRICS]
        return scores, {"id": [], "value": None, "influence": []}

    if len(words) < (fewest := max(MIN_WORDS, WORDS_PER_COLUMN_FOR_SCORE * columns)):
        return no_score(
            f"the vectors cover {len(words)} of {total} words, and a score needs {fewest}"
        )
    cca = Cca(np.array([vectors[word] for word in words], np.float64), features)
    if 0 in cca.ranks:
        return no_score(
            f"every covered word has the same {'features' if cca.ranks[0] else 'vector'}"
        )
    if len(words) < (fewest := WORDS_PER_COLUMN_FOR_INTERVAL * columns):
        interval, note = None, f"an interval needs {fewest} covered words"
    else:
        interval = cca.interval()
        note = "" if interval else "the words vary too little to give an interval"
    low, high = interval or (None, None)
    scores = [
        Score(task, "all", "cca", cca.value(), low, high, *counts, note),
        Score(task, "all", "cca-chance", cca.chance(), None, None, *counts),
    ]
    return scores, {
        "id": [entries[word][0] for word in words],
        "value": cca.value(),
        "influence": cca.influence().round(9).tolist(),
    }


def _feature_matrix(oracle: Oracle, rows: Sequence[Sequence[str]]) -> Floats:
    """Make a row of feature weights for each word, summed over spellings like `Bank`, `bank`."""
    names = sorted({feature for row in rows for entry in row for feature in oracle[entry]})
    columns = {feature: column for column, feature in enumerate(names)}
    matrix = np.zeros((len(rows), len(names)))
    for place, row in enumerate(rows):
        for entry in row:
            for feature, weight in oracle[entry].items():
                matrix[place, columns[feature]] += weight
    return matrix
