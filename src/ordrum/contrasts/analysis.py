"""A corpus in slices and in one space, which answers questions about any of its words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ordrum.contrasts.cosines import Cosine, Term, axis_terms, cosine, in_slice
from ordrum.contrasts.design import Design
from ordrum.contrasts.evidence import Explainer
from ordrum.contrasts.fit import Fit, shortage
from ordrum.contrasts.ranking import Ranking
from ordrum.contrasts.settings import ContrastSettings
from ordrum.contrasts.slices import Slices, slices_of
from ordrum.contrasts.space import train_space
from ordrum.contrasts.uses import Uses
from ordrum.corpus.corpus import Corpus
from ordrum.errors import UnknownWordError, UserError
from ordrum.vectors.vectors import Vectors

COSINE_COLUMNS = ["first", "second", "slice", *Cosine._fields]
AXIS_COLUMNS = ["axis", "word", "slice", *Cosine._fields]


@dataclass(frozen=True, eq=False)
class Analysis:
    corpus: Corpus
    settings: ContrastSettings
    slices: Slices
    design: Design
    given_vectors: Vectors | None
    seed: int
    threads: int

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        settings: ContrastSettings,
        vectors: Vectors | None,
        seed: int,
        threads: int,
    ) -> Self:
        """Finds what is wrong with the keys, before any training."""
        slices = slices_of(corpus, settings)
        design = Design.of(corpus, slices, settings, seed)
        documents = design.comparable(np.flatnonzero(design.slices >= 0))
        if reason := shortage(design, documents, settings.min_documents):
            keys = [f"`{key}`" for key in ("by", "within", "cluster") if getattr(settings, key)]
            raise UserError(
                f"No word can be tested, since the whole corpus has {reason}. Check "
                f"{', '.join(keys)} and `min_documents`."
            )
        analysis = cls(corpus, settings, slices, design, vectors, seed, threads)
        for low, high in settings.axes.values():
            analysis.ends(low, high)
        return analysis

    @cached_property
    def uses(self) -> Uses:
        if (vectors := self.given_vectors) is None:
            vectors = train_space(self.corpus, self.seed, self.threads)
        return Uses.of(self.corpus, self.design, vectors, self.settings.window)

    @cached_property
    def explainer(self) -> Explainer:
        return Explainer(self.uses, self.slices, self.settings)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.corpus.words)}

    def spelled(self, word: str) -> str:
        """As the corpus has it, if it does."""
        token = self.corpus.policy.word(word)
        return token if word not in self.rows and token in self.rows else word

    def row_of(self, word: str) -> int:
        if (row := self.rows.get(self.spelled(word))) is None:
            raise UnknownWordError(f"{word!r} is {self._absence}.")
        return row

    def table(self) -> pd.DataFrame:
        """A word that was asked for always has a line, if only with a reason."""
        settings = self.settings
        asked = list(dict.fromkeys(map(self.spelled, [*settings.words, *settings.show])))
        rows = [self.rows[word] for word in asked if word in self.rows]
        if not settings.words:
            # The largest slice has at least an even share of a word's documents.
            count = len(self.slices.names)
            least = settings.min_documents * count / (count - 1)
            rows += np.flatnonzero(self.corpus.counts >= least).tolist()
        ranking = Ranking(
            self.uses, self.slices.names, settings.min_documents, self.seed, self.threads
        )
        table = ranking.table(np.array(rows, np.int64))
        table = table[(table.reason == "") | table.word.isin(asked)].reset_index(drop=True)
        for word in asked:
            if word not in self.rows:
                counts = [0] * 2 * len(self.slices.names)
                table.loc[len(table)] = [word, *[np.nan] * 5, *counts, self._absence]
        return table

    def sizes(self) -> pd.DataFrame:
        is_used = self.design.slices >= 0
        slices, lengths = self.design.slices[is_used], np.diff(self.corpus.documents)[is_used]
        tokens = np.bincount(slices, lengths).astype(np.int64)
        columns = {"slice": self.slices.names, "documents": np.bincount(slices), "tokens": tokens}
        return pd.DataFrame(columns)

    def cosines(self, pairs: Iterable[tuple[str, str]]) -> pd.DataFrame:
        lines = []
        for pair in dict.fromkeys(tuple(map(self.spelled, pair)) for pair in pairs):
            first, second = map(self._in_slices, pair)
            for name, a, b in zip(self.slices.names, first, second, strict=True):
                found = _cosine(a, [b]) if isinstance(b, Term) else Cosine(reason=b)
                lines.append([*pair, name, *found])
        return pd.DataFrame(lines, columns=COSINE_COLUMNS)

    def ends(self, low: Sequence[str], high: Sequence[str]) -> list[list[int]]:
        """The rows of an axis's words."""
        ends = [list(dict.fromkeys(map(self.row_of, words))) for words in (low, high)]
        if both := set(ends[0]) & set(ends[1]):
            raise UserError(f"{self.corpus.words[min(both)]!r} is at both ends of an axis.")
        return ends

    def places(
        self, axis: str, words: Iterable[str], low: Sequence[str], high: Sequence[str]
    ) -> pd.DataFrame:
        terms = list(axis_terms(*(list(map(self._of_axis, end)) for end in self.ends(low, high))))
        lines = [
            [axis, word, name, *_cosine(term, terms)]
            for word in dict.fromkeys(map(self.spelled, words))
            for name, term in zip(self.slices.names, self._in_slices(word), strict=True)
        ]
        return pd.DataFrame(lines, columns=AXIS_COLUMNS)

    def _fit(self, row: int) -> Fit | None:
        sample = self.uses.sample(self.uses.find([row]))
        return Fit(self.design, sample) if len(sample.documents) else None

    def _of_axis(self, row: int) -> Fit:
        fit, least = self._fit(row), self.settings.min_documents
        if not fit or len(fit.cell_of) < least:
            raise UserError(
                f"{self.corpus.words[row]!r} is too rare to define an axis. It needs {least} "
                "documents, in at least two slices."
            )
        return fit

    def _in_slices(self, word: str) -> list[Term | str]:
        word, numbers = self.spelled(word), range(len(self.slices.names))
        if word not in self.rows:
            return [f"{word} is {self._absence}" for _ in numbers]
        fit = self._fit(self.rows[word])
        return [in_slice(word, fit, number, self.settings.min_documents) for number in numbers]

    @property
    def _absence(self) -> str:
        return f"not among the words that occur {self.corpus.statistics['min_count']} times or more"


def _cosine(term: Term | str, others: list[Term]) -> Cosine:
    return cosine([term], others) if isinstance(term, Term) else Cosine(reason=term)
