"""Named-entity recognition, with a tagger from `ordrum.evaluate.ner` on frozen vectors."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from ordrum.errors import nearest
from ordrum.evaluate.ner.settings import (
    BUILT_IN,
    NerFormat,
    NerSettings,
    SearchSpace,
    TaggerSettings,
)
from ordrum.evaluate.paired import (
    MIN_ITEMS,
    ItemColumns,
    ItemTable,
    Runs,
    SharedItems,
    resampled,
    sum_of_squares,
    too_few,
)
from ordrum.evaluate.result import SHUFFLED, Result
from ordrum.evaluate.task import Context, TrainedTask
from ordrum.io.cache import Cache
from ordrum.io.files import read_json, write_json
from ordrum.io.tables.columns import TableKeys
from ordrum.registry import register
from ordrum.settings import Mistake
from ordrum.text.languages import serves
from ordrum.training.device import Device

if TYPE_CHECKING:
    from ordrum.evaluate.ner.splits import Splits
    from ordrum.vectors.vectors import Vectors


@register
@dataclass(frozen=True, kw_only=True)
class Ner(TrainedTask):
    name = "ner"
    title = "NER"
    downloads = {
        data.language: list(data.downloads.values())
        for data in BUILT_IN.values()
        if data.test == "ner"
    }
    Settings = NerSettings
    needs = ("torch",)
    has_random_table = True
    preparation = "search", ".json"
    metric, unit, bounds = "f1", "sentences", (0, 1)
    metric_titles = {"f1": "F1"}
    by_repeat = ("found", "correct")

    splits: tuple[str, ...]
    """The split that each of the files holds: `train`, `dev` or `test`."""
    format: NerFormat
    resplit: bool
    tagger: TaggerSettings
    repeats: int
    space: SearchSpace | None
    device: Device

    @classmethod
    def test_sets(cls, is_listed: bool, settings: NerSettings) -> list[Self]:
        def make(
            test: str,
            language: str,
            files: dict[str, str],
            format: NerFormat,
            keys: TableKeys | None,
        ) -> Any:
            return cls(
                test=test,
                language=language,
                files=tuple(files.values()),
                is_own=keys is not None,
                table_keys=keys,
                threads=settings.threads,
                shuffled=tuple(settings.shuffled),
                splits=tuple(files),
                format=format,
                resplit=settings.pools_splits,
                tagger=settings.tagger(language),
                repeats=settings.repeat_count,
                space=settings.search_space,
                device=settings.device,
            )

        known = [BUILT_IN[name] for name in dict.fromkeys(settings.built_in)] if is_listed else []
        return [make(d.test, d.language, d.downloads, d.format, None) for d in known] + [
            make(f"ner-{name}", own.language, own.files, own.format, own.table_keys)
            for name, own in settings.data.items()
        ]

    @classmethod
    def mistakes(
        cls, settings: NerSettings, models: Collection[str], languages: Collection[str]
    ) -> Iterator[Mistake]:
        for name in settings.shuffled:
            if name not in models:
                yield "ner.shuffled", f"unknown model or vectors {name!r}. {nearest(name, models)}"
        kept = {f"{name}{SHUFFLED}".lower() for name in settings.shuffled}
        for name in models:
            if name.lower() in kept:
                yield name, "this name is kept for a control in `ner.shuffled`."
        for name, data in settings.data.items():
            if not any(serves(data.language, language) for language in languages):
                yield f"ner.data.{name}.language", f"there are no {data.language!r} vectors."

    @classmethod
    def reserves(cls, test: str) -> bool:
        return f"{test}-".startswith("ner-")

    @property
    def titles(self) -> dict[str, str]:
        return {self.test: self.title + self.test.removeprefix("ner").replace("-", " on ", 1)}

    @property
    def is_prepared(self) -> bool:
        return self.space is not None

    def check_files(self) -> None:
        self._read()

    def prepare(self, output: Path, cache: Cache, threads: int) -> None:
        from ordrum.evaluate.ner.search import search_settings

        assert self.space
        keys = self.table_keys and asdict(self.table_keys)
        cache = cache.within(self.splits, self.format, keys, self.resplit, asdict(self.tagger))
        found = search_settings(self._read(), self.tagger, self.space, self.device, threads, cache)
        write_json(output, found)

    def score(self, vectors: "Vectors | None", context: Context) -> Result:
        from ordrum.evaluate.ner.training import Repeats, score_taggers
        from ordrum.evaluate.ner.words import random_table, token_vectors

        splits = self._read()
        if vectors is None:
            words = random_table(splits.train, splits.tokens)
        else:
            words = token_vectors(splits.tokens, vectors)
        searched = read_json(context.prepared) if context.prepared else None
        tagger = replace(self.tagger, **searched["choice"]) if searched else self.tagger
        repeats = Repeats(tagger, self.repeats, context.seed, context.shuffled, self.device)
        result = score_taggers(self.variant(), repeats, splits, words, context.threads)
        result.details["search"] = searched
        return result

    @classmethod
    def runs(cls, columns: ItemColumns) -> Runs:
        correct = 2.0 * columns["correct"]
        marked = columns["gold"][:, None] + columns["found"].astype(np.float64)
        return resampled(lambda c: c @ correct / np.maximum(c @ marked, 1), len(correct))

    @classmethod
    def sample(cls, tables: Sequence[ItemTable], ids: NDArray[Any]) -> SharedItems:
        gold = tables[0].columns(ids)["gold"]
        if gold.sum() < MIN_ITEMS:
            raise too_few(int(gold.sum()), "entities", MIN_ITEMS)
        return SharedItems(ids, sum_of_squares, max(int(np.count_nonzero(gold)) - 1, 1))

    @property
    def gpus(self) -> int:
        return int(self.device == "cuda")

    def seconds(self, megabytes: float, preparing: bool) -> float:
        """Estimate the time at six operations for each weight and token, and ten bytes a token."""
        tagger, tokens = self.tagger, megabytes * 1e5
        layers = self.space.layers[1] if self.space else tagger.layers
        weights = layers * tagger.width * (4 * tagger.width + 2 * tagger.feed_forward)
        a_token = 6 * weights / (1e12 if self.gpus else 2e10) + 2e-5 * layers
        seen = tokens * tagger.epochs if tagger.epochs else max(1e6, 2 * tokens)
        return (30 + seen * a_token) * (
            self.space.trials if self.space and preparing else self.repeats
        )

    def _read(self) -> "Splits":
        from ordrum.evaluate.ner.readers import read_sentences
        from ordrum.evaluate.ner.splits import check_splits, split_sentences

        given = zip(self.splits, self.tables, strict=True)
        splits = split_sentences(
            {s: read_sentences(f, self.format) for s, f in given}, self.resplit
        )
        check_splits(splits, self.paths)
        return splits
