"""Whole passes on fake CUDA tensors, which refuse what a GPU would: a tensor of another device."""

from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from device_cases import ARCHITECTURES, KERNEL_TYPES, early_pass
from slice_cases import three_groups
from torch._subclasses.fake_tensor import FakeTensor, FakeTensorMode
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves
from training_cases import edges_of, problem_of, random_theta, topic_text

from ordrum.training.native.gpu import backend as device_backend
from ordrum.training.native.gpu.adam import TorchBackend
from ordrum.training.schedule import SHRINKING_PASS

DEVICE = torch.device("cuda:1")
"""Not the first, which a tensor made on plain "cuda" would get."""
KEPT, PIECES = 60, np.array([0])


class Indexing(TorchFunctionMode):
    """Indexing selects its device first, and a CPU build of torch can't select a CUDA one. So
    meanwhile, the tensors of our GPU go under the name of a device that every build has."""

    def __torch_function__(self, function, types, arguments=(), keywords=None):
        if function not in (torch.Tensor.__getitem__, torch.Tensor.__setitem__):
            return function(*arguments, **keywords or {})
        self.move(arguments, DEVICE, torch.device("lazy:1"))
        result = function(*arguments)
        self.move([arguments, result], torch.device("lazy:1"), DEVICE)
        return result

    @staticmethod
    def move(values, old, new):
        for value in tree_leaves(values):
            if isinstance(value, FakeTensor) and value.fake_device == old:
                value.fake_device = new


@pytest.fixture
def fake_gpu(monkeypatch):
    """A fake tensor has no values, so the two places that read some get stand-ins."""

    def nonzero(mask, as_tuple):
        return mask.new_zeros((2, KEPT), dtype=torch.int64).unbind()

    monkeypatch.setattr(FakeTensor, "nonzero", nonzero)
    monkeypatch.setattr(device_backend, "_totals", lambda sums: sums)
    card = SimpleNamespace(multi_processor_count=132)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: card)


def run_pass(backend, problem, resident, monkeypatch):
    monkeypatch.setattr(device_backend, "room_for_text", lambda *_: resident)
    state = {"theta": random_theta(problem.layout)}
    problem = replace(problem, device=str(DEVICE))
    with FakeTensorMode(), Indexing(), closing(backend(problem, state)) as made:
        return made.train(*early_pass(PIECES, SHRINKING_PASS)), made.measure(PIECES)


def problem_with(kind, **settings):
    if kind == "slices":
        rows, text = three_groups()
        return problem_of(text, rows.ties(), window=1, **settings)
    edges = edges_of((0, 1, 2.0), (0, 15, 1.0))
    return problem_of(topic_text(100, 12), edges, window=1, subwords=(3, 4), **settings)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize(("kind", "resident"), [("subwords", True), ("slices", False)])
def test_adam_keeps_to_its_device(fake_gpu, architecture, kind, resident, monkeypatch):
    problem = problem_with(kind, architecture=architecture, batch_size=100)
    assert {sums.device for sums in run_pass(TorchBackend, problem, resident, monkeypatch)} == {
        DEVICE
    }


@pytest.mark.parametrize(("kind", "resident"), [("subwords", False), ("slices", True)])
def test_the_kernel_gets_what_it_was_compiled_for(fake_gpu, kind, resident, monkeypatch):
    pytest.importorskip("triton", reason="Triton is for Linux only")
    from triton.runtime.jit import mangle_type

    from ordrum.training.native.gpu import sgd

    launches = []

    class Launcher:
        def __getitem__(self, grid):
            return lambda *arguments, **constants: launches.append(arguments)

    monkeypatch.setattr(sgd, "learn", Launcher())
    run_pass(sgd.TritonBackend, problem_with(kind), resident, monkeypatch)
    assert len(launches) == 2
    for arguments in launches:
        tensors = [each for each in arguments if isinstance(each, torch.Tensor)]
        assert all(each.device == DEVICE and each.is_contiguous() for each in tensors)
        real = [torch.empty(0, dtype=each.dtype) for each in tensors]
        assert list(map(mangle_type, [*real, *arguments[len(real) :]])) == KERNEL_TYPES


def test_a_tensor_that_stays_on_the_host_is_caught(fake_gpu, monkeypatch):
    class Forgetful(TorchBackend):
        def _prepare(self, state):
            super()._prepare(state)
            self._signs = self._signs.cpu()

    with pytest.raises(RuntimeError, match=r"(different|two) devices"):
        run_pass(Forgetful, problem_with("subwords"), True, monkeypatch)
