"""A study's results by model, with its seeds together."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ordrum.evaluate.resampling import ItemTable
from ordrum.evaluate.result import Result, Score, Variant
from ordrum.registry import TASKS


class Label(NamedTuple):
    """Whose a result is."""

    corpus: str
    model: str
    seed: str
    """Empty for what the study didn't train."""
    language: str


@dataclass(eq=False)
class ScoredModel:
    corpus: str
    name: str
    language: str
    seeds: list[str] = field(default_factory=list)
    scores: dict[tuple[str, str, str], list[Score]] = field(default_factory=dict)
    """By task, split and metric, a score for each seed."""
    items: dict[str, list[ItemTable]] = field(default_factory=dict)
    """By task, a table for each seed."""
    variants: dict[str, Variant] = field(default_factory=dict)

    def scores_on(self, task: str) -> list[Score]:
        return [score for key, scores in self.scores.items() if key[0] == task for score in scores]


def by_model(results: Iterable[tuple[Label, Result]]) -> list[ScoredModel]:
    models: dict[tuple[str, str, str], ScoredModel] = {}
    for (corpus, name, seed, language), result in results:
        model = models.setdefault((corpus, name, language), ScoredModel(corpus, name, language))
        if seed not in model.seeds:
            model.seeds.append(seed)
        model.variants |= result.variants
        for score in result.scores:
            model.scores.setdefault((score.task, score.split, score.metric), []).append(score)
        for task, items in result.items.items():
            table = ItemTable(items, TASKS[result.variants[task].task])
            model.items.setdefault(task, []).append(table)
    return list(models.values())
