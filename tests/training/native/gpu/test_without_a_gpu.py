"""What only a GPU would show, on stand-ins: waits, stray host tensors and memory."""

import weakref
from dataclasses import replace

import numpy as np
import pytest
import torch
from device_cases import ARCHITECTURES, FIRST_PIECE, KEY, early_pass
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from training_cases import edges_of, problem_of, random_theta, topic_text

from ordrum.errors import UserError
from ordrum.training.native.gpu import backend as memory
from ordrum.training.native.gpu.adam import TorchBackend
from ordrum.training.native.gpu.draws import Chunk, ChunkDrawer

EDGES = edges_of((0, 1, 2.0), (1, 2, 1.0), (0, 15, 1.0))


class Watch(TorchDispatchMode):
    """A meta tensor has no values, so any wait for one is an error. This counts the allowed one."""

    def __init__(self):
        super().__init__()
        self.waits, self.host_tensors, self.wide = 0, [], []

    def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
        if operation is torch.ops.aten.nonzero.default:
            self.waits += 1
            return torch.empty((60, 2), dtype=torch.int64, device="meta")
        for tensor in tree_leaves([arguments, keywords]):
            if isinstance(tensor, torch.Tensor):
                if not tensor.is_meta:
                    self.host_tensors.append(operation)
                if tensor.dtype == torch.float64 and tensor.numel() > 3:
                    self.wide.append(operation)
        return operation(*arguments, **keywords or {})


def on_meta(backend, **settings):
    problem = problem_of(topic_text(100, 12), EDGES, **settings)
    chunk = ChunkDrawer(problem, False).draw(FIRST_PIECE, KEY)
    made = backend(replace(problem, device="meta"), {"theta": random_theta(problem.layout)})
    return made, Chunk(*(tensor.to("meta") for tensor in chunk))


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize(
    "keys", [{}, {"subwords": (3, 4)}, {"loss": "hierarchical-softmax", "like_fasttext": True}]
)
def test_adams_steps_need_nothing_from_the_host(architecture, keys):
    backend, chunk = on_meta(TorchBackend, architecture=architecture, batch_size=60, **keys)
    with Watch() as watch:
        backend._learn(chunk, 1, 1.0, 0.9)
        backend._end_pass(early_pass()[0])
    assert (backend._steps, watch.waits, watch.host_tensors, watch.wide) == (2, 0, [], [])
    backend.close()


def test_the_graph_step_needs_nothing_from_the_host():
    pytest.importorskip("triton", reason="Triton is for Linux only")
    from ordrum.training.native.gpu.sgd import TritonBackend

    backend, _ = on_meta(TritonBackend, subwords=(3, 4))
    with Watch() as watch:
        backend._end_pass(early_pass(number=3)[0])
    backend.close()
    assert (watch.waits, watch.host_tensors, watch.wide) == (0, [], [])


@pytest.mark.parametrize("resident", [False, True])
def test_a_chunk_is_drawn_on_the_device_with_one_wait(resident):
    problem = replace(problem_of(topic_text(3000), subsample=1e-3), device="meta")
    drawer = ChunkDrawer(problem, resident)
    with Watch() as watch:
        chunk = drawer.draw(np.arange(3), KEY)
    assert watch.waits == 1
    assert {operation.__name__ for operation in watch.host_tensors} <= {
        "lift_fresh.default",
        "_to_copy.default",
    }
    assert [tensor.dtype for tensor in chunk] == [
        *[torch.int64] * 3,
        torch.bool,
        *[torch.int64] * 2,
    ]
    assert all(tensor.is_meta and tensor.is_contiguous() for tensor in chunk)


def test_the_text_streams_if_only_the_model_fits_and_less_is_an_error(monkeypatch):
    problem = replace(problem_of(topic_text()), device="cuda:0")
    needed, free = memory.needed_bytes(problem, 4), []
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (free[-1], 0))
    for spare, resident in ((80_000, True), (79_999, False)):
        free.append(needed + spare)
        assert memory.room_for_text(problem, 4) == resident
    free.append(needed - 1)
    with pytest.raises(UserError, match=r"needs \d\.\d GB.*Lower `dim`"):
        TorchBackend(problem, {})


def test_memory_that_runs_out_later_is_a_clear_error_and_closing_frees_it(monkeypatch):
    def exhausted(*_):
        raise torch.OutOfMemoryError

    backend, _ = on_meta(TorchBackend)
    theta = weakref.ref(backend._theta)
    monkeypatch.setattr(ChunkDrawer, "draw", exhausted)
    with pytest.raises(UserError, match="doesn't fit on the GPU"):
        backend.train(*early_pass())
    backend.close()
    assert theta() is None
