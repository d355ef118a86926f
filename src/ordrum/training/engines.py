"""The module behind each engine and back end, loaded by name so that an edit retrains its own."""

from ordrum.training.settings import BackendName, Engine, Settings

ENGINE_MODULES: dict[Engine, str] = {
    "ordrum": "ordrum.training.engine",
    "gensim": "ordrum.engines.gensim",
    "fasttext": "ordrum.engines.fasttext",
}
BACKEND_CLASSES: dict[BackendName, tuple[str, str]] = {
    "numba": ("ordrum.training.cpu.backend", "NumbaBackend"),
    "torch": ("ordrum.training.gpu.adam", "TorchBackend"),
    "triton": ("ordrum.training.gpu.sgd", "TritonBackend"),
}


def modules_of(settings: Settings) -> list[str]:
    """All that a job with these settings may load by name."""
    if settings.engine != "ordrum":
        return [ENGINE_MODULES[settings.engine]]
    devices = ["cpu", "cuda"] if settings.device == "auto" else [settings.device]
    backends = [BACKEND_CLASSES[settings.backend_on(device)][0] for device in devices]
    return [ENGINE_MODULES["ordrum"], *backends]
