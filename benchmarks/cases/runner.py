"""Running each side in a fresh process, with its inputs at hand and its kernels compiled."""

import io
import json
import os
import pickle
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from cases.case import CHECKOUT, RELEASE_COMMITS, SEED, Case, Figures, Input, Side
from cases.inputs import data

Runs = dict[str, list[Figures]]
"""By side, ours first."""

_CHILD = """import json, pathlib, pickle, sys
figures = pathlib.Path("figures.json").resolve()
figures.write_text(json.dumps(pickle.load(sys.stdin.buffer)() or {}))"""
# These would slow a peer's BLAS down, or have each process compile its modules again.
_UNSET = ("OPENBLAS_", "OMP_", "MKL_", "PYTHONDONTWRITEBYTECODE")
_SAMPLE_SECONDS = 0.25


class Runner:
    def __init__(self, work: Path, size: str) -> None:
        self._work, self._inputs = work, work / "inputs" / size
        self._scratch, self._cache = work / "scratch", work / "cache"

    def in_turn(self, case: Case, repeats: int) -> Runs:
        """Side after side, so that a busy minute hits all alike."""
        runs: Runs = {name: [] for name in case.sides}
        for seed in range(1, repeats + 1):
            for name, side in case.sides.items():
                runs[name].append(self.run(name, side, seed))
        return runs

    def run(self, name: str, side: Side, seed: int) -> Figures:
        """Run one side, and again if it had to compile a kernel, fetch a file or list the fonts."""
        call = self._pickled(side, seed)
        before, figures = self._cached(), self._run(call, name)
        return figures if self._cached() == before else self._run(call, name)

    def _cached(self) -> set[Path]:
        return set(filter(Path.is_file, self._cache.rglob("*")))

    def _pickled(self, side: Side, seed: int) -> bytes:
        made = self._made

        class Pickler(pickle.Pickler):
            def reducer_override(self, value: Any) -> Any:
                if isinstance(value, Input):
                    return Path, (str(made(value)),)
                return (int, (seed,)) if value is SEED else NotImplemented

        Pickler(stream := io.BytesIO()).dump(side)
        return stream.getvalue()

    def _made(self, wanted: Input) -> Path:
        path, make = self._inputs / wanted.name / wanted.name, wanted.make
        if not path.exists():
            call = self._pickled(
                partial(make.func, Path(path.name), *make.args, **make.keywords), 1
            )
            print(f"Preparing {path.name}.", file=sys.stderr)
            self._run(call, wanted.by)
            self._inputs.mkdir(parents=True, exist_ok=True)
            shutil.rmtree(path.parent, ignore_errors=True)
            self._scratch.rename(path.parent)
        return path

    def _checked_out(self, release: str) -> Path:
        if not (folder := self._work / release).exists():
            archive = subprocess.check_output(
                ["git", "archive", RELEASE_COMMITS[release]], cwd=CHECKOUT
            )
            folder.mkdir(parents=True)
            subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
        return folder

    def _run(self, call: bytes, name: str) -> Figures:
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch.mkdir(parents=True)
        paths = [CHECKOUT / "src", CHECKOUT / "benchmarks"]
        if (release := name.split()[0]) in RELEASE_COMMITS:
            paths[0] = self._checked_out(release) / "src"
            # Snakemake loads every plug-in that is installed, and ours needs today's ordrum.
            # A plain module of the same name hides it.
            (self._scratch / "snakemake_logger_plugin_ordrum.py").touch()
            paths.append(self._scratch)
        variables = {key: value for key, value in os.environ.items() if not key.startswith(_UNSET)}
        variables |= {
            "PYTHONPATH": os.pathsep.join(map(str, paths)),
            "NUMBA_CACHE_DIR": str(self._cache / "kernels"),
            "XDG_CACHE_HOME": str(self._cache),
            "ORDRUM_DATA": str(data()),
            "ORDRUM_MIRROR": str(data() / "mirror"),
        }
        log, sizes, ended = self._scratch / "log.txt", [0], threading.Event()
        with log.open("wb") as stream:
            pipes = {"stdin": subprocess.PIPE, "stdout": stream, "stderr": stream}
            arguments = [sys.executable, "-P", "-c", _CHILD]
            process = psutil.Popen(arguments, cwd=self._scratch, env=variables, **pipes)
        threading.Thread(target=_watch, args=(process, sizes, ended), daemon=True).start()
        with process.stdin:
            process.stdin.write(call)
        _, status, usage = os.wait4(process.pid, 0)
        ended.set()
        if status:
            raise ChildProcessError(f"{name} ended with:\n{log.read_text()[-2000:]}")
        figures = json.loads((self._scratch / "figures.json").read_text())
        figures = {key: value for key, value in figures.items() if value is not None}
        return figures | {"mb": max(*sizes, 1024 * usage.ru_maxrss) / 1e6}


def _watch(process: psutil.Process, sizes: list[int], ended: threading.Event) -> None:
    """Sample the resident memory of a process and all that it has started."""
    while not ended.wait(_SAMPLE_SECONDS):
        with suppress(psutil.Error):
            sizes.append(sum(p.memory_info().rss for p in [process, *process.children(True)]))
