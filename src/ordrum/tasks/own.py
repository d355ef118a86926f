"""The keys of a user's own test set."""

from pathlib import Path
from typing import Any, Self

from pydantic import model_validator

from ordrum.corpus.settings import Language
from ordrum.patterns import all_matches
from ordrum.settings.fields import Count, Patterns, Section
from ordrum.tables.keys import ColumnList, TableKeys
from ordrum.tasks.analogy import Analogies
from ordrum.tasks.qvec import Qvec
from ordrum.tasks.task import Task
from ordrum.tasks.word_pairs import WordPairs

_COLUMNS = {
    "pairs": ((3,), "two words and a rating"),
    "analogies": ((4, 5), "four words and perhaps a section"),
    "oracle": ((2, 3), "a word, a feature and perhaps a weight"),
}


class TestSettings(Section):
    """A test set of your own. It is scored whatever `evaluate` lists."""

    language: Language
    """The language's code, such as `sv`. The test scores all vectors in that language."""
    pairs: Path | None = None
    """A table of two words and a rating a row. No graph may join the words of a pair."""
    analogies: Path | None = None
    """Four words a row, where a is to b as c is to d. A line `: name` starts a section."""
    oracle: Path | None = None
    """For QVEC-CCA: lines of a word, a tab and `{"feature": weight, ...}`, or a table of a word,
    a feature and an optional weight a row."""
    columns: ColumnList | None = None
    """The columns to read, by name or by number from 1, in the order above. A fifth for
    `analogies` is the section. Left out, the file must show which."""
    header: bool | None = None
    """Whether the first row names the columns. Left out, usual names show it."""
    saldo: Path | None = None
    """For QVEC-CCA: SALDO's `saldo20v03.txt`. An oracle is built from it and `annotated`."""
    annotated: Patterns | None = None
    """With `saldo`: paths or glob patterns of Sparv's XML, whose tokens have a `sense`."""
    min_count: Count = 5
    """With `saldo`: word forms that have a sense fewer times are left out of the oracle."""

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if len(self._main_files) != 1:
            raise ValueError("give exactly one of `pairs`, `analogies`, `oracle` and `saldo`.")
        if (self.saldo is None) != (self.annotated is None):
            raise ValueError("`saldo` and `annotated` go together.")
        if self.saldo is None and self.min_count != TestSettings.model_fields["min_count"].default:
            raise ValueError("`min_count` goes with `saldo` only.")
        if self.saldo is None:
            TableKeys(self.columns, self.header).check(*_COLUMNS[self._main_files[0][0]])
        elif self.columns or self.header is not None:
            raise ValueError("SALDO's columns are fixed: remove `columns` and `header`.")
        return self

    def own_files(self) -> list[tuple[str, str | Path]]:
        return [*self._main_files, *(("annotated", pattern) for pattern in self.annotated or ())]

    def task(self, name: str) -> Task:
        [(key, path)] = self._main_files
        files = tuple(map(str, [path, *all_matches(self.annotated or ())]))
        given: dict[str, Any] = {"test": name, "language": self.language, "files": files}
        if self.saldo:
            return Qvec(**given, is_own=True, source="saldo", min_count=self.min_count)
        kinds: dict[str, type[Task]] = {"pairs": WordPairs, "analogies": Analogies, "oracle": Qvec}
        return kinds[key](**given, is_own=True, table_keys=TableKeys(self.columns, self.header))

    @property
    def _main_files(self) -> list[tuple[str, Path]]:
        keys = ("pairs", "analogies", "oracle", "saldo")
        return [(key, path) for key in keys if (path := getattr(self, key))]
