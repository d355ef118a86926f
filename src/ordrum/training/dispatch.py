"""From a corpus folder and edge lists to a trained model, by whichever engine and device."""

import importlib
import shutil
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ordrum.corpus.store import DOCUMENTS, IDS, VOCABULARY, read_corpus
from ordrum.device import claimed_device
from ordrum.files import sha256
from ordrum.training.checkpoint import Checkpoint
from ordrum.training.edge_files import read_edges
from ordrum.training.engines import ENGINE_MODULES
from ordrum.training.model import Model
from ordrum.training.settings import Settings
from ordrum.training.text import Text


@dataclass(frozen=True)
class Trained:
    model: Model
    settings: Settings
    """With the back end and the device that really ran."""
    gpu: str | None = None
    waited: float = 0.0
    """Seconds, for a GPU that another job held."""


def read_text(folder: Path) -> Text:
    corpus = read_corpus(folder)
    return Text(corpus.words, corpus.counts, corpus.ids, corpus.documents)


def input_digests(corpus: Path, graphs: Sequence[Path]) -> dict[str, str]:
    digests = {name: sha256(corpus / name) for name in (VOCABULARY, IDS, DOCUMENTS)}
    return digests | {f"graphs/{graph.name}": sha256(graph) for graph in graphs}


def train_model(
    text: Text, graphs: Sequence[Path], settings: Settings, scratch: Path, checkpoint: Checkpoint
) -> Trained:
    engine = importlib.import_module(ENGINE_MODULES[settings.engine])
    shutil.rmtree(scratch, ignore_errors=True)
    if settings.engine != "ordrum":
        scratch.mkdir(parents=True)
        try:
            return Trained(engine.train(text, settings, scratch), settings)
        finally:
            shutil.rmtree(scratch)
    edges = read_edges(graphs, text.words, settings.strengths)
    asked = time.perf_counter()
    with claimed_device(settings.device) as device:
        waited, gpu = time.perf_counter() - asked, None
        settings = replace(settings, backend=settings.backend_on(device), device="cpu")
        if device != "cpu":
            settings = replace(settings, device="cuda")
            gpu = sys.modules["torch"].cuda.get_device_name(device)
            print(f"Training with {settings.backend} on {device}, {gpu}.")
        model = engine.train(text, edges, settings, checkpoint, device)
    return Trained(model, settings, gpu, waited)
