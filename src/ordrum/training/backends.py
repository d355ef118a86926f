"""The class of each back end, loaded by name so that only the one in use is imported."""

from ordrum.training.settings import BackendName

BACKEND_CLASSES: dict[BackendName, tuple[str, str]] = {
    "numba": ("ordrum.training.cpu.backend", "NumbaBackend"),
    "torch": ("ordrum.training.gpu.adam", "TorchBackend"),
    "triton": ("ordrum.training.gpu.sgd", "TritonBackend"),
}
