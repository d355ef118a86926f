"""ordrum's own engine, whose loop and back ends are in `ordrum.training.native`."""

import logging
import sys
import time
from collections.abc import Collection, Iterator
from dataclasses import replace

from ordrum.corpus.text import Text
from ordrum.registry import register
from ordrum.training.device import claimed_device
from ordrum.training.engines.engine import OPTIONAL_KEYS, Engine
from ordrum.training.model import Diverged, Model
from ordrum.training.settings import (
    BACKEND_CLASSES,
    LARGEST_RING,
    BackendName,
    Settings,
    ring_shape,
)

logger = logging.getLogger(__name__)

MAX_RETRIES = 3
_LIBRARIES = {
    "numba": ["numba"],
    "torch": ["numba", "torch"],
    "triton": ["numba", "torch", "triton"],
}


@register
class Native(Engine):
    name = "ordrum"
    rank = -1
    takes = OPTIONAL_KEYS
    has_affixes = True
    slowdown = 1

    def train(self, text: Text, settings: Settings) -> Model:
        started = time.perf_counter()
        with claimed_device(settings.device) as device:
            waited, gpu = time.perf_counter() - started, None
            settings = replace(settings, backend=settings.backend_on(device), device="cpu")
            if settings.backend == "torch":
                settings = replace(settings, rate_exponent=0.0)
            if device != "cpu":
                settings = replace(settings, device="cuda")
                gpu = sys.modules["torch"].cuda.get_device_name(device)
                logger.info(f"Training with {settings.backend} on {device}, {gpu}.")
            model, settings = self._train_with_retries(text, settings, device)
        return replace(model, settings=settings, gpu=gpu, waited=waited)

    def _train_with_retries(
        self, text: Text, settings: Settings, device: str
    ) -> tuple[Model, Settings]:
        """Train, and retry at a lower rate if SGD's default diverges, as on repetitive text."""
        from ordrum.training.native.loop import train
        from ordrum.training.schedule import sgd_rate

        may_retry, retries = not settings.learning_rate and settings.backend != "torch", 0
        while True:
            # Each rate has a checkpoint of its own: x, x-lower, x-lower-lower and so on.
            checkpoint = self.checkpoint and self.checkpoint.beside("-lower" * retries)
            try:
                return train(text, self.edges, settings, checkpoint, device, self.start), settings
            except Diverged:
                if not may_retry or retries == MAX_RETRIES:
                    raise
            finally:
                if self.checkpoint and checkpoint:
                    self.checkpoint.earlier_seconds += checkpoint.earlier_seconds
            settings, retries = replace(settings, learning_rate=sgd_rate(settings) / 3), retries + 1
            logger.info(f"Training diverged, and starts again at {settings.learning_rate:.2g}.")

    @classmethod
    def libraries(cls, settings: Settings) -> list[str]:
        return _LIBRARIES[settings.backend_on(settings.device)]

    @classmethod
    def needs(cls, settings: Settings) -> list[str]:
        return _LIBRARIES[settings.backend_on("cuda" if settings.device == "cuda" else "cpu")]

    @classmethod
    def modules(cls, settings: Settings) -> list[str]:
        devices = ["cpu", "cuda"] if settings.device == "auto" else [settings.device]
        backends: list[BackendName] = [settings.backend_on(device) for device in devices]
        return [".".join(BACKEND_CLASSES[backend]) for backend in backends]

    @classmethod
    def conflicts(cls, settings: Settings, stated: Collection[str]) -> Iterator[str]:
        yield from super().conflicts(settings, stated)
        if settings.backend == "numba" and settings.device != "cpu":
            yield "numba runs on the CPU only: remove `backend` or `device`."
        if settings.backend == "triton":
            if settings.device != "cuda":
                yield "triton runs on a GPU only: set `device: cuda`, or use `backend: torch`."
            for key in sorted({"loss", "like_fasttext"} & {*stated}):
                yield f"triton can't honour `{key}`: remove it, or use `backend: torch`."
            slots, columns = ring_shape(settings.window, settings.dim)
            if slots * columns > LARGEST_RING:
                yield (
                    f"triton holds a window of {LARGEST_RING // columns // 2 - 1} at "
                    f"{settings.dim} dimensions: lower `window` or `dim`, or use `backend: torch`."
                )
        always_adam = settings.backend == "torch" or (
            not settings.backend and settings.device == "cuda"
        )
        if settings.batch_size and not always_adam:
            yield "Only torch trains in batches: remove `batch_size`, or set `backend: torch`."
        if "rate_exponent" in stated and settings.backend_on(settings.device) == "torch":
            yield (
                "torch's Adam sizes each vector's steps itself: remove `rate_exponent`, or "
                "choose another `backend`."
            )
        if settings.learning_rate and settings.device == "auto" and not settings.backend:
            yield (
                "`device: auto` is SGD on the CPU and Adam on a GPU, and one `learning_rate` "
                "doesn't suit both: remove it, or set `backend: torch` or another `device`."
            )
