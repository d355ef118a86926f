"""Training one model. Python, the command and a study's job all end here."""

import logging
import platform
import shutil
import tempfile
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from threadpoolctl import threadpool_limits

import ordrum
from ordrum.engines.engine import OPTIONAL_KEYS
from ordrum.errors import UserError
from ordrum.graphs.edge_list import EdgeList, union
from ordrum.machine import peak_memory_mb
from ordrum.models.collapse import collapse
from ordrum.models.export import exported, fitted_ngrams
from ordrum.models.presets import PRESETS, Recipe, Size
from ordrum.registry import ENGINES
from ordrum.text.languages import UNDETERMINED, base_language
from ordrum.training.checkpoint import Checkpoint
from ordrum.training.model import Model
from ordrum.training.settings import Settings
from ordrum.vectors.vectors import Vectors

if TYPE_CHECKING:
    from ordrum.corpus.corpus import Corpus

logger = logging.getLogger(__name__)

_ALWAYS_RECORDED = ("device", "subwords", "loss")


@dataclass(frozen=True)
class Trainer:
    """What the runs of one model share."""

    corpus: "Corpus"
    graphs: Mapping[str, EdgeList] = field(default_factory=dict)
    start: Vectors | None = None

    def train(
        self, recipe: Recipe, seed: int, threads: int, checkpoint: Checkpoint | None = None
    ) -> Vectors:
        """Train one run. Scratch files lie beside the checkpoint, if there is one."""
        started = time.perf_counter()
        if recipe.notice:
            logger.warning(recipe.notice)
        size = Size(len(self.corpus.ids), len(self.corpus.words))
        settings = recipe.settings(size, seed=seed, threads=threads, **self._from_start(recipe))
        # Otherwise the cores of the machine could change how sums are rounded.
        with threadpool_limits(threads):
            vectors, model = self._trained(settings, checkpoint)
            record = _record(recipe, model.settings or settings, model)
            vectors = replace(vectors, record=record)
            if (how := PRESETS[recipe.preset].retrofit) and self.graphs:
                from ordrum.vectors.retrofit import retrofitted

                vectors = retrofitted(vectors, self.graphs, **how)
        if sentence := collapse(vectors.matrix, settings, size.tokens, bool(self.graphs)):
            vectors.record["collapse"] = sentence
        earlier = checkpoint.earlier_seconds if checkpoint else 0
        vectors.record["seconds"] = earlier + time.perf_counter() - started - model.waited
        vectors.record["peak_memory_mb"] = peak_memory_mb()
        return vectors

    def _from_start(self, recipe: Recipe) -> dict[str, int]:
        if self.start is None:
            return {}
        dim = self.start.matrix.shape[1]
        if recipe.values.get("dim", dim) != dim:
            raise UserError(f"`start` has {dim} dimensions: remove `dim`.")
        if recipe.values.get("remove_top", 0) >= dim:
            raise UserError(f"`remove_top` must be below the {dim} dimensions of `start`.")
        # The old vectors have had their cleaning, and the new ones must lie in the same space.
        return {"dim": dim, "remove_top": recipe.values.get("remove_top", 0)}

    def _trained(self, settings: Settings, checkpoint: Checkpoint | None) -> tuple[Vectors, Model]:
        corpus, start = self.corpus, None
        if self.start is not None:
            from ordrum.models.start import Start

            languages = {base_language(each.policy.language) for each in (self.start, corpus)}
            if len(languages - {UNDETERMINED}) > 1:
                raise UserError(
                    f"`start` has the language {self.start.policy.language!r}, and the text "
                    f"{corpus.policy.language!r}. Give both the same, if you mean to mix them."
                )
            start = Start(replace(self.start, policy=corpus.policy), corpus)
        rows = {word: row for row, word in enumerate(corpus.words)} if self.graphs else {}
        edges = union(self.graphs, rows, len(corpus.words), settings.strengths)

        # A fixed name, so that the next attempt clears what a killed one left.
        scratch = (
            checkpoint.path.with_suffix(".scratch") if checkpoint else Path(tempfile.mkdtemp())
        )
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True, mode=0o700)
        try:
            first = start.first_vectors() if start else None
            model = ENGINES[settings.engine](scratch, edges, first, checkpoint).train(
                corpus, settings
            )
        finally:
            shutil.rmtree(scratch)

        if model.word.shape != (len(corpus.words), settings.dim) or not np.isfinite(
            model.word.sum()
        ):
            raise UserError(f"The engine {settings.engine} gave no finite vector for each word.")
        matrix = exported(model, corpus.counts, settings)
        sides = {"word": model.word} | ({} if model.context is None else {"context": model.context})
        edge_rows = edges.rows(len(corpus.words))
        vectors = Vectors(
            corpus.words, matrix, corpus.policy, corpus.counts, {}, None, sides, edge_rows
        )
        if start:
            vectors = start.merged(vectors)
        if model.ngrams and not vectors.ngrams:
            ngrams = model.ngrams
            if vectors.matrix is not model.word:
                own = vectors.matrix[start.rows] if start else matrix
                ngrams = fitted_ngrams(ngrams, corpus.words, own)
            vectors = replace(vectors, ngrams=ngrams)
        return vectors, model


def _record(recipe: Recipe, settings: Settings, model: Model) -> dict[str, Any]:
    engine = ENGINES[settings.engine]
    unused = set(OPTIONAL_KEYS) - {*engine.takes, *_ALWAYS_RECORDED}
    in_force = {key: value for key, value in asdict(settings).items() if key not in unused}
    versions = {name: metadata.version(name) for name in ("numpy", *engine.libraries(settings))}
    return {
        "settings": {"preset": recipe.preset, **in_force},
        **({"gpu": model.gpu} if model.gpu else {}),
        "seed": settings.seed,
        "versions": {"python": platform.python_version(), "ordrum": ordrum.__version__, **versions},
        "epochs": [asdict(epoch) for epoch in model.epochs],
    }
