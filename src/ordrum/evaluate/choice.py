"""The keys that choose test sets in a call or a study, including the user's own sets."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, create_model, model_validator

from ordrum.corpus.settings import Language
from ordrum.errors import nearest
from ordrum.evaluate.task import Task, TrainedTask
from ordrum.evaluate.tasks.analogy import Analogies
from ordrum.evaluate.tasks.qvec import Qvec
from ordrum.evaluate.tasks.sentences import Sentences
from ordrum.evaluate.tasks.word_pairs import WordPairs
from ordrum.io.patterns import all_matches
from ordrum.io.tables.columns import ColumnList, TableKeys
from ordrum.registry import TASKS
from ordrum.settings import Count, Mistake, Name, Patterns, Section
from ordrum.text.languages import serves

_COLUMNS = {
    "pairs": ((3,), "two words and a rating"),
    "sentences": ((3,), "two texts and a rating"),
    "analogies": ((4, 5), "four words and perhaps a section"),
    "oracle": ((2, 3), "a word, a feature and perhaps a weight"),
}
_TASKS: dict[str, type[Task]] = {
    "pairs": WordPairs,
    "sentences": Sentences,
    "analogies": Analogies,
    "oracle": Qvec,
}
_ENDING = re.compile(r".*-(untouched|subwords|semantic|syntactic)")


class TestSettings(Section):
    """A test set of your own. It is scored whatever `evaluate` lists."""

    language: Language
    """The language's code, such as `sv`. The test scores all vectors in that language."""
    pairs: Path | None = None
    """A table of two words and a rating a row. No graph may join the words of a pair."""
    sentences: Path | None = None
    """A table of two texts and a rating a row, which scores the rows of `embed`."""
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
            raise ValueError(
                "give exactly one of `pairs`, `sentences`, `analogies`, `oracle` and `saldo`."
            )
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
        return _TASKS[key](**given, is_own=True, table_keys=TableKeys(self.columns, self.header))

    @property
    def _main_files(self) -> list[tuple[str, Path]]:
        return [(key, path) for key in (*_TASKS, "saldo") if (path := getattr(self, key))]


def _listable(name: str) -> str:
    names = [name for name, task in TASKS.items() if task.downloads]
    if name not in names:
        raise ValueError(f"unknown value {name!r}. {nearest(name, names)}")
    return name


class Evaluation(Section):
    """The keys that choose tasks."""

    evaluate: list[Annotated[str, AfterValidator(_listable)]] = [
        name for name, task in TASKS.items() if task.is_default
    ]
    """The tasks to score, each in the languages that it has: `supersim`, `wordsim`, `multisimlex`,
    `analogy`, `qvec`, `qvec-saldo`, `sentences` and `ner`. `[]` only trains."""
    tests: dict[Name, TestSettings] = {}
    """Your own pairs of words or texts, analogies and QVEC oracles. Each is a task of its name."""

    @classmethod
    def with_task_sections(cls) -> type[Self]:
        """Make a subclass with a further key for each registered task that has settings."""
        sections: dict[str, Any] = {
            name: (task.Settings, Field(task.Settings(), description=f"The settings of `{name}`."))
            for name, task in TASKS.items()
            if task.Settings
        }
        return create_model(cls.__name__, __base__=cls, __doc__=cls.__doc__, **sections)

    def test_sets(self) -> list[Task]:
        """List the chosen test sets in every language, with the trained tasks last."""
        found = [
            test
            for name, task in TASKS.items()
            for test in task.test_sets(name in self.evaluate, self._settings(task))
        ]
        found += [own.task(name) for name, own in sorted(self.tests.items())]
        return sorted(found, key=lambda task: isinstance(task, TrainedTask))

    def task_mistakes(
        self, models: Collection[str], languages: Collection[str]
    ) -> Iterator[Mistake]:
        """Yield a mistake for each test with a taken name, and each task with nothing to score."""
        for name in self.tests:
            taken = any(task.reserves(name.lower()) for task in TASKS.values())
            if taken or _ENDING.fullmatch(name.lower()):
                yield f"tests.{name}", "ordrum's own tasks use this name or ending. Choose another."
        for task in TASKS.values():
            yield from task.mistakes(self._settings(task), models, languages)
        listed = self.evaluate if "evaluate" in self.model_fields_set else []
        offered: Mapping[tuple[str, str], list[str]] = {
            **{(f"tests.{n}.language", n): [own.language] for n, own in self.tests.items()},
            **{("evaluate", name): self._languages(TASKS[name]) for name in listed},
        }
        for (key, name), codes in offered.items():
            if not any(serves(code, language) for code in codes for language in languages):
                have = ", ".join(map(repr, dict.fromkeys(codes))) or "no language"
                cause = f"{name!r} is in {have}, and no corpus or vectors are."
                if key == "evaluate":
                    cause += " Remove it, or give data of your own."
                yield key, cause

    def _languages(self, task: type[Task]) -> list[str]:
        return [test.language for test in task.test_sets(True, self._settings(task))]

    def _settings(self, task: type[Task]) -> Any:
        return getattr(self, task.name, task.Settings()) if task.Settings else None
