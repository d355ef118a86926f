"""Training with one choice of settings and scoring it. No finished trial is ever trained again."""

import hashlib
import io
import json
import math
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean

from ordrum.files import read_json, sha256, write_json
from ordrum.training.checkpoint import Checkpoint
from ordrum.training.dispatch import input_digests, read_text, train_model
from ordrum.training.model import Diverged
from ordrum.training.outputs import exported
from ordrum.training.settings import Settings
from ordrum.tune.dev_scores import DevPairs
from ordrum.tune.trial import Trial, Values, describe


@dataclass(frozen=True)
class Setup:
    settings: Settings
    seeds: tuple[int, ...]
    code: str
    """A digest of the engine's source."""
    work: Path
    """Holds results and checkpoints, and outlives a failure."""


class Trials:
    def __init__(
        self, corpus: Path, graphs: Sequence[Path], dev_pairs: Path, setup: Setup, threads: int
    ) -> None:
        self._text, self._graphs = read_text(corpus), graphs
        self._dev = DevPairs(dev_pairs, self._text.words)
        self._setup, self._threads = setup, threads
        self._made_from = [input_digests(corpus, graphs), sha256(dev_pairs), setup.code]

    def run(self, values: Values) -> Trial:
        settings = self._setup.settings.varied(values)
        runs = [self._scores(values, replace(settings, seed=seed)) for seed in self._setup.seeds]
        scores = {task: fmean(run[task] for run in runs) for task in runs[0] if all(runs)}
        objective = fmean(scores.values()) if scores else None
        outcome = "diverged" if objective is None else f"dev {objective:.4f}"
        print(f"{describe(values)}: {outcome}")
        return Trial(values=values, scores=scores, objective=objective)

    def _scores(self, values: Values, settings: Settings) -> dict[str, float]:
        key = _key(self._made_from, asdict(settings))
        result = self._setup.work / f"{key}.json"
        if not result.exists():
            # Not named by the key: after a kill and a change, nothing would remove it.
            name = _key(values, settings.seed)
            checkpoint = Checkpoint(self._setup.work / f"{name}.npz", key)
            write_json(result, {"scores": self._train(settings, checkpoint)})
            checkpoint.remove()
        scores: dict[str, float] = read_json(result)["scores"]
        return scores

    def _train(self, settings: Settings, checkpoint: Checkpoint) -> dict[str, float]:
        granted = replace(settings, threads=self._threads)
        scratch = checkpoint.path.with_suffix(".scratch")
        try:
            with redirect_stdout(io.StringIO()):
                trained = train_model(self._text, self._graphs, granted, scratch, checkpoint)
        except Diverged:
            return {}
        scores = self._dev.scores(exported(trained.model, self._text.counts, settings))
        return scores if all(map(math.isfinite, scores.values())) else {}


def _key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
