"""The kernel compiles for an H100 without one. As a script, this writes the PTX of each variant."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("triton", reason="Triton is for Linux only")

import triton
from device_cases import KERNEL_TYPES
from training_cases import problem_of, topic_text
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

from ordrum.training.native.gpu.sgd import kernel_constants, learn

VARIANTS = [
    {"architecture": "cbow", "dim": 100},
    {"architecture": "skipgram", "dim": 300, "subwords": (3, 6)},
    {"architecture": "cbow", "dim": 1024, "window": 7, "negatives": 100, "subwords": (3, 6)},
    {"architecture": "skipgram", "dim": 1, "window": 1, "negatives": 1},
]


def ptx_of(settings):
    constants = kernel_constants(problem_of(topic_text(100), **settings))
    options = {"num_warps": constants.pop("num_warps")}
    types = [*KERNEL_TYPES, *["constexpr"] * len(constants)]
    aligned = {(i,): [["tt.divisibility", 16]] for i, kind in enumerate(types) if "*" in kind}
    source = ASTSource(learn, dict(zip(learn.arg_names, types, strict=True)), constants, aligned)
    return triton.compile(source, GPUTarget("cuda", 90, 32), options).asm["ptx"]


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("triton")
    changes = {"TRITON_INTERPRET": "0", "TRITON_CACHE_DIR": str(folder / "cache")}
    changes["PYTHONPATH"] = os.pathsep.join(sys.path)
    subprocess.run([sys.executable, __file__], env=os.environ | changes, cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("variant", range(len(VARIANTS)))
def test_compiles_for_sm_90_with_uncached_reads_and_unordered_atomics(compiled, variant):
    ptx = (compiled / f"{variant}.ptx").read_text()
    assert ".target sm_90" in ptx
    assert "ld.global.cg" in ptx
    atomics = re.findall(r"(?:atom|red)\.global\S+", ptx)
    assert atomics
    assert all("relaxed" in atomic for atomic in atomics)


if __name__ == "__main__":
    for index, variant in enumerate(VARIANTS):
        Path(f"{index}.ptx").write_text(ptx_of(variant))
