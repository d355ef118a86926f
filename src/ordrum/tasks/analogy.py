"""Analogies: a is to b as c is to what?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ordrum.evaluate.dyads import Dyads
from ordrum.evaluate.paired import Runs
from ordrum.evaluate.resampling import ItemColumns, ItemTable, SharedItems, linear
from ordrum.evaluate.result import ALPHABETICAL, UNTOUCHED, Items, Result, Score, Variant
from ordrum.registry import register
from ordrum.tasks.task import Context, Task
from ordrum.testsets.analogies import read_questions, word_pair_ids

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

MIN_QUESTIONS = 20
METRICS = {"3cosadd": "accuracy", "3cosmul": "accuracy-3cosmul"}
SYNTACTIC = "gram"
"""Starts the name of a syntactic section, in Google's set and in those modelled on it."""

Mask = NDArray[np.bool_]


@register
class Analogies(Task):
    name = "analogy"
    title = "Analogies"
    rank = -2
    is_default = True
    downloads = {
        "sv": ["sweanalogy_train.tsv", "sweanalogy_test.tsv"],
        "en": ["questions-words.txt"],
    }
    metric, unit, bounds = "accuracy", "questions", (0, 1)
    metric_titles = {
        "accuracy": "3CosAdd",
        "accuracy-3cosmul": "3CosMul",
        "accuracy-of-all": "3CosAdd of all",
        "accuracy-3cosmul-of-all": "3CosMul of all",
    }

    def score(self, vectors: "Vectors", context: Context) -> Result:
        from ordrum.evaluate.answers import answer_all, lacks_candidates

        questions = read_questions(self.tables)
        sections = np.array([question.section for question in questions])
        groups, everything = np.array(word_pair_ids(questions)), np.ones(len(questions), bool)
        apart = np.array([not context.touches(question.words) for question in questions])
        plain, composed = (
            a and _Answers(sections, groups, a) for a in answer_all(vectors, questions)
        )
        assert plain
        result = Result()

        def add(sheet: _Answers, variant: Variant, chosen: Mask, is_compared: bool = False) -> None:
            items = sheet.items(chosen) if is_compared else None
            result.add(variant, sheet.scores(variant.name, chosen), items)

        # Edges join the very words that questions ask for, so models are compared on the others.
        add(plain, self.variant(), everything, not context.ties)
        if context.ties:
            add(plain, self.variant(subset=UNTOUCHED, is_main=True), apart, True)
        if composed:
            if context.ties:
                add(composed, self.variant(subset=UNTOUCHED, subwords=True), apart, True)
            add(composed, self.variant(subwords=True), everything, not context.ties)
        syntactic = np.char.startswith(np.char.lower(sections), SYNTACTIC)
        if syntactic.any() and not syntactic.all():
            add(plain, self.variant(subset="semantic"), ~syntactic)
            add(plain, self.variant(subset="syntactic"), syntactic)
        for section in sorted(set(sections.tolist()) - {""}):
            add(plain, self.variant(section=section), sections == section)
        if lacks_candidates(vectors):
            result.scores = [replace(score, note=ALPHABETICAL) for score in result.scores]
        return result

    def check_files(self) -> None:
        read_questions(self.tables)

    @classmethod
    def runs(cls, columns: ItemColumns) -> Runs:
        return linear(columns["correct"].mean(), columns["correct"])

    @classmethod
    def sample(cls, tables: Sequence[ItemTable], ids: NDArray[Any]) -> SharedItems:
        return Dyads(tables[0].columns(ids)["groups"]).sample(ids, cls.unit, "word pair")


class _Answers:
    """Whether a model got each question right. One that it doesn't cover counts as wrong."""

    def __init__(
        self,
        sections: NDArray[np.str_],
        groups: NDArray[np.integer],
        answers: Mapping[str, list[int]],
    ) -> None:
        self._sections, self._groups = np.unique(sections, return_inverse=True)[1], groups
        self._covered = np.isin(np.arange(len(sections)), answers["id"])
        self._correct = {method: np.zeros(len(sections)) for method in METRICS}
        for method, correct in self._correct.items():
            correct[self._covered] = answers[method]

    def items(self, chosen: Mask) -> Items:
        ids = np.flatnonzero(chosen & self._covered)
        return {
            "id": ids.tolist(),
            "correct": self._correct["3cosadd"][ids].astype(int).tolist(),
            "groups": self._groups[ids].tolist(),
        }

    def scores(self, task: str, chosen: Mask) -> Iterator[Score]:
        from ordrum.evaluate.accuracy import accuracy_interval

        covered, total = int(np.sum(chosen & self._covered)), int(np.sum(chosen))
        for suffix, counted in (("", chosen & self._covered), ("-of-all", chosen)):
            for method, metric in METRICS.items():
                value, interval = None, None
                if covered < MIN_QUESTIONS:
                    note = (
                        f"the vectors cover {covered} of {total} questions, "
                        f"and a score needs {MIN_QUESTIONS}"
                    )
                else:
                    correct = self._correct[method][counted]
                    value = float(correct.mean())
                    interval = accuracy_interval(
                        correct, self._groups[counted], self._sections[counted]
                    )
                    note = "" if interval else "too few word pairs to give an interval"
                low, high = interval or (None, None)
                yield Score(task, "all", metric + suffix, value, low, high, covered, total, note)
