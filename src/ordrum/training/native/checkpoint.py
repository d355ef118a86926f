"""Checkpoints, from which a killed training resumes."""

import glob
import json
import time
import zipfile
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from ordrum.training.model import Epoch
from ordrum.training.native.backend import State, Totals
from ordrum.training.native.parameters import aligned_zeros
from ordrum.training.settings import BackendName

FORMAT = 1


@dataclass
class Progress:
    """How far a training has come, as a checkpoint stores it."""

    passes: int = 0
    epochs: list[Epoch] = field(default_factory=list)
    totals: Totals = field(default_factory=Totals)
    """The loss and counts so far in the epoch under way. `seconds` is that epoch's time."""
    seconds: float = 0.0
    backend: BackendName = "numba"
    """The back end that trains. With `device: auto`, the next attempt may get another."""


class Checkpoint:
    """A file with a training's state, valid only for the inputs and settings that `key` digests."""

    def __init__(self, path: Path, key: str, interval: float = 180) -> None:
        self.path, self._key, self._interval = path, key, interval
        self._saved = time.monotonic()
        # A fixed name, so that a kill during the write leaves no file for good.
        self._scratch = path.with_name(path.name + ".part")
        self.earlier_seconds = 0.0
        """The seconds of training that lay behind the state that was loaded."""

    def beside(self, suffix: str) -> "Checkpoint":
        """Make a checkpoint for another training of the same model. `remove` deletes both."""
        return Checkpoint(Path(f"{self.path}{suffix}"), self._key, self._interval)

    def is_due(self) -> bool:
        return time.monotonic() - self._saved >= self._interval

    def save(self, state: State, progress: Progress) -> None:
        about = json.dumps({"format": FORMAT, "key": self._key, **asdict(progress)})
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._scratch.open("wb") as stream:
            np.savez(stream, allow_pickle=False, about=about, **state)
        self._scratch.replace(self.path)
        self._saved = time.monotonic()

    def load(self, backend: BackendName = "numba") -> tuple[State, Progress] | None:
        """Read the saved state, or None unless it is whole and from this run and back end."""
        try:
            with self.path.open("rb") as stream, np.load(stream) as saved:
                about = json.loads(saved["about"].item())
                made_by = about["format"], about["key"], about.get("backend")
                if made_by != (FORMAT, self._key, backend):
                    return None
                state = {name: saved[name] for name in saved if name != "about"}
        except (FileNotFoundError, zipfile.BadZipFile, EOFError, ValueError):
            return None
        theta = aligned_zeros(*state["theta"].shape)
        theta[:] = state["theta"]
        epochs = [Epoch(**epoch) for epoch in about["epochs"]]
        totals = Totals(*about["totals"])
        progress = Progress(about["passes"], epochs, totals, about["seconds"], backend)
        self.earlier_seconds = progress.seconds + sum(epoch.seconds for epoch in epochs)
        return state | {"theta": theta}, progress

    def remove(self) -> None:
        for file in self.path.parent.glob(f"{glob.escape(self.path.name)}*"):
            if file.is_file():
                file.unlink()
