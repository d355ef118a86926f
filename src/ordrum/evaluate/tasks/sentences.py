"""The task of whole texts: how well the cosines of `embed`'s rows follow people's ratings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ordrum.evaluate.paired import (
    Dyads,
    Incomparable,
    ItemTable,
    SharedItems,
    Uncertainty,
    VariancePart,
    sample_of,
)
from ordrum.evaluate.result import Result, Score
from ordrum.evaluate.task import Context
from ordrum.evaluate.tasks.word_pairs import (
    SPLITS,
    CoveredPair,
    WordPairs,
    pair_columns,
    pair_scores,
)
from ordrum.graphs.rated_pairs import split_of
from ordrum.io.tables.pairs import PairRow, read_pair_table
from ordrum.registry import register
from ordrum.text.policy import TextPolicy

if TYPE_CHECKING:
    from scipy import sparse

    from ordrum.vectors.vectors import Vectors

TF_IDF, GAIN = "spearman-tfidf", "gain-over-tfidf"
_TITLES = {"sv": "SweParaphrase", "en": "STS benchmark"}


@register
@dataclass(frozen=True, kw_only=True)
class Sentences(WordPairs):
    """Rated pairs of texts: SweParaphrase, the STS benchmark (Cer et al. 2017) or a user's own."""

    name = "sentences"
    title = "Sentence pairs"
    downloads = {
        "sv": ["sweparaphrase_dev.tsv", "sweparaphrase_test.tsv"],
        "en": ["stsb-en-dev.csv", "stsb-en-test.csv"],
    }
    has_rated_pairs = False
    chance_metric = TF_IDF
    metric_titles = {TF_IDF: "ρ of TF-IDF", GAIN: "ρ minus that of TF-IDF"}

    @property
    def titles(self) -> dict[str, str]:
        return {self.test: _TITLES[self.language] if self.test == self.name else self.test}

    def check_files(self) -> None:
        self._rated()

    def score(self, vectors: "Vectors", context: Context) -> Result:
        rated, numbers = self._rated(), dict[str, int]()
        ends = [[numbers.setdefault(t, len(numbers)) for t in (p.a, p.b)] for p, _ in rated]
        rows = vectors.embed(list(numbers)).astype(np.float64)
        has_row, (a, b) = np.count_nonzero(rows, axis=1) > 0, np.transpose(ends)

        def covered(table: Any) -> list[CoveredPair]:
            # Rounded, so that texts of the same words tie.
            cosines = (table[a] * table[b]).sum(axis=1).round(5).tolist()
            return [
                CoveredPair(n, split, pair.number or 0, cosines[n], (ends[n][0], ends[n][1]))
                for n, (pair, split) in enumerate(rated)
                if has_row[ends[n]].all()
            ]

        ours, reference = covered(rows), covered(tf_idf(list(numbers), self.language))
        splits = [split for _, split in rated]
        scores = list(pair_scores(self.test, self.metrics, ours, splits))
        theirs = list(pair_scores(self.test, [self.metric], reference, splits))
        scores += (replace(score, metric=TF_IDF) for score in theirs)
        tables = [ItemTable(pair_columns(pairs), Sentences) for pairs in (ours, reference)]
        scores += (_gain(tables, score) for score in theirs)
        return Result().add(self.variant(), scores, pair_columns(ours))

    @classmethod
    def sample(cls, tables: Sequence[ItemTable], ids: NDArray[Any]) -> SharedItems:
        return Dyads(tables[0].columns(ids)["words"]).sample(ids, cls.unit, "text")

    def _rated(self) -> list[tuple[PairRow, str]]:
        """Read the pairs, each with its split: that of its file, or else one by a hash."""
        files = [read_pair_table(table, needs_number=True, of_texts=True) for table in self.tables]
        if len(files) == 1:
            return [(pair, split_of(pair.a, pair.b)) for pair in files[0]]
        return [
            (pair, split) for pairs, split in zip(files, SPLITS, strict=False) for pair in pairs
        ]


def tf_idf(texts: Sequence[str], language: str) -> "sparse.csr_array":
    """Compute TF-IDF rows of length 1, as scikit-learn does with `sublinear_tf`."""
    from scipy import sparse

    from ordrum.corpus.encoder import BREAK
    from ordrum.corpus.tokens import tokenise

    tokens = tokenise(texts, TextPolicy(language, "words", keep_digits=True))
    is_word = tokens.ids != BREAK
    places = np.cumsum(~is_word)[is_word] - 1, tokens.ids[is_word]
    rows = sparse.csr_array((np.ones(is_word.sum()), places), (len(texts), len(tokens.words)))
    idf = 1 + np.log((1 + len(texts)) / (1 + np.bincount(rows.indices)))
    rows.data = (1 + np.log(rows.data)) * idf[rows.indices]
    rows.data /= np.repeat(np.sqrt((rows * rows).sum(axis=1)), np.diff(rows.indptr))
    return rows


def _gain(tables: Sequence[ItemTable], reference: Score) -> Score:
    """Subtract TF-IDF's correlation from the vectors', with a paired interval."""
    gain = replace(reference, metric=GAIN, value=None, low=None, high=None)
    try:
        sample = sample_of(tables, tables[0].ids(reference.split))
        runs = sample.runs(tables[:1]) - sample.runs(tables[1:])
    except Incomparable as cause:
        return replace(gain, note=reference.note or str(cause))
    items = VariancePart(sample.variance(runs.deviations[0]), sample.degrees_of_freedom)
    value, half_width = float(runs.values[0]), Uncertainty(items).half_width()
    return replace(gain, value=value, low=value - half_width, high=value + half_width, note="")
