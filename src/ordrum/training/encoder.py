"""A pretrained sentence encoder: finding or fetching it, and encoding texts with it."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ordrum.errors import UserError
from ordrum.io.cache import digest_of
from ordrum.io.files import read_json, sha256, write_json
from ordrum.system import progress_bar
from ordrum.training.device import Device, claimed_device

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

logger = logging.getLogger(__name__)

_MODULES = "modules.json"
_PICKLED = "pytorch_model.bin"
_UNUSED = ["onnx/*", "openvino/*", "*.onnx", "*.h5", "*.ot", "*.msgpack", "*.py"]
_TEXTS_PER_BATCH, _TEXTS_PER_CALL = 128, 4096


@dataclass(frozen=True)
class SentenceEncoder:
    """A sentence-transformers model whose files are on this machine."""

    name: str
    folder: str
    revision: str
    """The model's commit on the hub, or a digest of the user's folder."""
    licence: str | None
    """The licence that the model's card states."""

    @classmethod
    def fetch(cls, name: str) -> Self:
        """Find a model by its folder, or else by its name on the Hugging Face hub."""
        from huggingface_hub import metadata_load
        from yaml import YAMLError

        if (folder := Path(name).expanduser()).is_dir():
            name, revision = folder.resolve().name, digest_of([*map(sha256, folder_files(folder))])
        else:
            folder = _snapshot(name)
            revision = folder.name
        if not (folder / _MODULES).exists():
            raise UserError(f"{name} is no sentence-transformers model: it has no {_MODULES}.")
        with _explained(name):
            types = [module["type"] for module in json.loads((folder / _MODULES).read_bytes())]
        # Older releases of the library import any class that a folder names.
        if not all(kind.startswith("sentence_transformers.") for kind in types):
            raise UserError(f"The encoder {name} needs its own code, which ordrum never runs.")
        card = None
        with suppress(OSError, ValueError, YAMLError):
            card = metadata_load(folder / "README.md")
        return cls(name, str(folder), revision, (card or {}).get("license"))

    def save(self, path: Path) -> None:
        write_json(path, {"encoder": asdict(self)})

    @classmethod
    def load(cls, path: Path) -> Self:
        encoder = cls(**read_json(path)["encoder"])
        if not Path(encoder.folder).is_dir():
            raise UserError(f"{encoder.folder} is gone. Delete {path}, and run again to fetch it.")
        return encoder

    def encode(self, texts: Sequence[str], device: Device, threads: int) -> "NDArray[np.float16]":
        """Compute a row of length 1 for each text."""
        import numpy as np
        import torch
        from sentence_transformers import SentenceTransformer

        logger.info(f"Encoding {len(texts):,} words with {self.name}. Later runs skip this.")
        # Texts of like length pad each other least.
        order = np.argsort(list(map(len, texts)), kind="stable")
        parts, before = [], torch.get_num_threads()
        torch.set_num_threads(threads)
        try:
            with claimed_device(device) as at, _without_bars():
                with _explained(self.name):
                    model = SentenceTransformer(self.folder, device=at, trust_remote_code=False)
                with progress_bar("Encoding", len(texts), " words") as bar:
                    for first in range(0, len(texts), _TEXTS_PER_CALL):
                        part = [texts[place] for place in order[first : first + _TEXTS_PER_CALL]]
                        rows = model.encode(
                            part,
                            batch_size=_TEXTS_PER_BATCH,
                            normalize_embeddings=True,
                            show_progress_bar=False,
                        )
                        parts.append(np.asarray(rows, np.float16))
                        bar.update(len(part))
        finally:
            torch.set_num_threads(before)
        return np.concatenate(parts)[np.argsort(order)]


def folder_files(folder: Path) -> list[Path]:
    """List the files of a model's folder, without hidden ones such as git's."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return sorted(f for f in files if not any(p[0] == "." for p in f.relative_to(folder).parts))


def _snapshot(name: str) -> Path:
    """Download a model to the hub's cache, or find it there if the hub can't be reached."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        with _without_bars() if try_to_load_from_cache(name, _MODULES) else nullcontext():
            folder = Path(snapshot_download(name, ignore_patterns=[*_UNUSED, _PICKLED]))
            if not any(folder.glob("*.safetensors")):
                snapshot_download(name, revision=folder.name, ignore_patterns=_UNUSED)
    except (OSError, ValueError) as error:
        raise UserError(
            f"The encoder {name!r} is no folder, and can't be fetched from the Hugging Face hub. "
            + _gist(error)
        ) from error
    return folder


@contextmanager
def _explained(name: str) -> Iterator[None]:
    """Blame the model's files for any error, since the libraries raise all kinds for them."""
    try:
        yield
    except Exception as error:
        raise UserError(
            f"The encoder {name} can't be loaded, so a file may be missing or damaged, as in a "
            f"clone without Git LFS. {_gist(error)}"
        ) from error


def _gist(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


@contextmanager
def _without_bars() -> Iterator[None]:
    """Hide the libraries' progress bars, which they draw even when there is nothing to wait for."""
    from transformers.utils import logging as bars

    were_shown = bars.is_progress_bar_enabled()
    bars.disable_progress_bar()
    try:
        yield
    finally:
        if were_shown:
            bars.enable_progress_bar()
