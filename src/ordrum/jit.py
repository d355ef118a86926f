"""Compiling numba kernels, with a cache that jobs on different processors can share."""

import hashlib
import inspect
import logging
import os
import tempfile
import threading
from collections.abc import Callable, Hashable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

# Kernels allocate nothing, so they need no reference counts.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}
_COMPILING = "Compiling kernels for this processor and these settings. Later runs skip this."
_compiling = threading.Lock()

NEAREST_CACHE, SECOND_CACHE = 3, 2
"""LLVM's numbers for the processor's L1 and L2 cache, as targets of a prefetch."""
_DATA_CACHE = 1


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a function so that numba inlines it into each kernel that calls it.

    It must lie in the folder of those kernels, or an edit would not renew their cache.
    """
    import numba

    return numba.njit(forceinline=True, **_OPTIONS)(function)


class Kernel:
    """A function that is compiled once for each processor and set of argument types.

    numba's own cache misses edits to inlined functions, and two jobs that add different
    signatures at once can swap their entries. So each compilation gets a folder of its own.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._compiled: dict[Hashable, Any] = {}

    def __call__(self, *arguments: Any) -> Any:
        signature = _signature(arguments)
        if signature not in self._compiled:
            with _compiling:
                if signature not in self._compiled:
                    self._compiled[signature] = self._compile(signature)
        return self._compiled[signature](*arguments)

    def _compile(self, signature: Hashable) -> Any:
        # Imported here, since it is slow to load and many callers never run a kernel.
        import numba
        from llvmlite import binding
        from numba.core.caching import IndexDataCacheFile

        processor = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
        key = hashlib.sha256(repr((signature, processor, numba.__version__, _OPTIONS)).encode())
        beside = Path(inspect.getfile(self._function)).parent.glob("*.py")
        for source in [*sorted(beside), Path(__file__)]:
            key.update(source.read_bytes())
        try:
            folder = _cache_folder(key.hexdigest()[:24])
        except (OSError, RuntimeError) as error:
            _warn_uncached(error)
            return numba.njit(**_OPTIONS)(self._function)
        config: Any = numba.config
        usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            compiled: Any = numba.njit(cache=True, **_OPTIONS)(self._function)
        finally:
            config.CACHE_DIR = usual
        # numba would compile again for each copy of the same source, by its path and its date.
        name = compiled._cache._impl.filename_base
        compiled._cache._cache_file = IndexDataCacheFile(str(folder), name, source_stamp=None)
        # numba would load its whole compiler before it looks in the cache, which takes 0.3 s.
        compiled._cache.load_overload = compiled._cache._load_overload
        compiled._cache.save_overload = partial(_try_saving, compiled._cache.save_overload)
        return compiled


def _cache_folder(name: str) -> Path:
    """Make a writable folder for a compiled kernel. A user without a home gets a RuntimeError."""
    root = os.environ.get("NUMBA_CACHE_DIR") or Path(
        os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ordrum"
    )
    folder = Path(root, name)
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    # Otherwise numba would turn to its own cache, beside the source.
    tempfile.TemporaryFile(dir=folder).close()
    if is_new:
        _warn_once(_COMPILING)
    return folder


def _try_saving(save: Callable[..., None], *arguments: Any) -> None:
    """Save a compiled kernel, if there is room. A home over its quota still takes empty files."""
    try:
        save(*arguments)
    except OSError as error:
        _warn_uncached(error)


def _warn_uncached(error: Exception) -> None:
    cause = getattr(error, "strerror", None) or "There is no home folder"
    _warn_once(
        f"Compiled kernels can't be kept in the cache folder ({cause}), so every run compiles "
        "them. Set XDG_CACHE_HOME or NUMBA_CACHE_DIR to a folder that you can write in."
    )


@cache
def _warn_once(message: str) -> None:
    # A warning, since Python shows no lesser message by default.
    logging.getLogger(__name__).warning(message)


def _signature(value: Any) -> Any:
    """Describe an argument's type as finely as numba does when it picks a compiled version."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.writeable, value.flags.c_contiguous
    return tuple(map(_signature, value)) if isinstance(value, tuple) else type(value)


def emit_prefetch(builder: Any, address: Any, offset: Any, cache: int, for_writing: bool) -> None:
    """Emit LLVM code that prefetches the memory at `address` + `offset`, which need not exist."""
    from llvmlite import ir
    from numba.core import cgutils

    byte = builder.gep(builder.bitcast(address, cgutils.voidptr_t), [offset])
    operands = [byte, *map(cgutils.int32_t, (int(for_writing), cache, _DATA_CACHE))]
    kind = ir.FunctionType(ir.VoidType(), [operand.type for operand in operands])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), operands)
