"""Claiming a GPU, with stand-ins for torch.cuda. The errors have the words of torch's source."""

import subprocess
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
import torch
from ner_cases import TINY
from torch.nn.attention import SDPBackend, sdpa_kernel

from ordrum.errors import UserError
from ordrum.evaluate.ner.entities import TaggedSentence
from ordrum.evaluate.ner.training import train_tagger
from ordrum.evaluate.ner.words import random_table
from ordrum.training import device
from ordrum.training.device import claimed_device

OLD_DRIVER = RuntimeError("The NVIDIA driver on your system is too old (found version 12040).")
NO_KERNEL = RuntimeError(
    "CUDA error: no kernel image is available for execution on the device\nFor debugging, ..."
)


def raising(error):
    def call(*_, **__):
        raise error

    return call


def card(uuid="a", name="Tesla V100", major=7):
    return SimpleNamespace(uuid=uuid, name=name, major=major, minor=0)


def never_wait(_):
    pytest.fail("It waited for a lock")


@pytest.fixture
def cards(monkeypatch, tmp_path, caplog):
    """The GPUs of a machine with torch for CUDA 13. Tests may change the list."""
    cards = [card()]
    caplog.set_level("INFO")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(device, "LOCKS", tmp_path)
    monkeypatch.setattr(device, "time", SimpleNamespace(sleep=never_wait))
    monkeypatch.setattr(torch, "__version__", "2.13.0+cu130")
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch, "ones", lambda *_, **__: torch.tensor([1]))
    monkeypatch.setattr(torch.cuda, "init", lambda: None)
    monkeypatch.setattr(torch.cuda, "device", nullcontext)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: len(cards))
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda i: cards[int(str(i)[-1])])
    return cards


def refusal(caplog):
    """What `cuda` raises, and the level at which `auto` logs the same cause and takes the CPU."""
    with pytest.raises(UserError, match="`device: cuda` needs a GPU") as raised:
        claimed_device("cuda").__enter__()
    # The second would wait if the first had kept its lock.
    with claimed_device("auto") as first, claimed_device("auto") as second:
        assert first == second == "cpu"
    record = caplog.records[-1]
    assert record.message.partition("since ")[2] in str(raised.value)
    return str(raised.value), record.levelname


@pytest.mark.parametrize(
    ("error", "cause", "level"),
    [
        (AssertionError("Torch not compiled with CUDA enabled"), "has no CUDA", "INFO"),
        (RuntimeError("Found no NVIDIA driver on your system."), "sees no GPU", "INFO"),
        (RuntimeError("No CUDA GPUs are available"), "sees no GPU", "INFO"),
        (OLD_DRIVER, "580 or later, or with 525 or later install torch==2.13.0+cu126", "WARNING"),
        (RuntimeError("Error 804: forward compatibility"), "Error 804", "WARNING"),
    ],
)
def test_cuda_that_does_not_start_is_explained(cards, monkeypatch, caplog, error, cause, level):
    monkeypatch.setattr(torch.cuda, "init", raising(error))
    message, logged = refusal(caplog)
    assert cause in message
    assert logged == level


def test_a_driver_too_old_for_every_wheel_must_be_updated(cards, monkeypatch, caplog):
    monkeypatch.setattr(torch.version, "cuda", "12.6")
    monkeypatch.setattr(torch.cuda, "init", raising(OLD_DRIVER))
    message, _ = refusal(caplog)
    assert "525 or later" in message
    assert "torch==" not in message


@pytest.mark.parametrize(
    ("gpu", "error", "parts"),
    [
        (card(), NO_KERNEL, ["Tesla V100", "7.0", "torch==2.13.0+cu126"]),
        (card(name="RTX 5090", major=12), NO_KERNEL, ["RTX 5090", "torch==2.13.0+cu129"]),
        (card(), RuntimeError("CUDA error: out of memory\nMore"), ["out of memory.\nTo do"]),
    ],
)
def test_a_first_operation_that_fails_is_explained(cards, monkeypatch, caplog, gpu, error, parts):
    cards[0] = gpu
    monkeypatch.setattr(torch, "ones", raising(error))
    message, logged = refusal(caplog)
    assert all(part in message for part in parts)
    assert logged == "WARNING"


def test_a_later_error_is_the_jobs_own_and_ends_the_claim(cards):
    with pytest.raises(RuntimeError, match="no kernel image"), claimed_device("auto"):
        raise NO_KERNEL
    with claimed_device("cuda") as again:
        assert again == "cuda:0"


def test_jobs_take_a_gpu_each_and_then_wait(cards, monkeypatch, tmp_path, caplog):
    cards.append(card("b"))
    hold = "import fcntl, sys; f = open(sys.argv[1], 'w'); fcntl.flock(f, 2); print(); input()"
    command = [sys.executable, "-uc", hold, tmp_path / "ordrum-gpu-a.lock"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        monkeypatch.setattr(device, "time", SimpleNamespace(sleep=lambda _: other.kill()))
        with claimed_device("auto") as first, claimed_device("cuda") as second:
            assert (first, second) == ("cuda:1", "cuda:0")
    assert caplog.text.count("Waiting for a GPU") == 1


@pytest.mark.parametrize(
    ("first", "second", "waits"),
    [
        ("MIG-1", "MIG-2", False),
        ("MIG-GPU-a/1/0", "MIG-GPU-a/2/0", False),
        ("MIG-1", "MIG-1,MIG-2", True),
        ("0", "GPU-a", True),
    ],
)
def test_only_jobs_on_one_slice_of_a_card_wait(cards, monkeypatch, first, second, waits):
    monkeypatch.setattr(device, "time", SimpleNamespace(sleep=raising(TimeoutError())))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", first)
    with claimed_device("cuda"):
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", second)
        with pytest.raises(TimeoutError) if waits else nullcontext(), claimed_device("cuda"):
            pass


@pytest.mark.filterwarnings("ignore:Warning only once for all operators")
@pytest.mark.skipif(not hasattr(torch, "_native"), reason="This torch hands nothing to Triton")
def test_a_batch_of_one_token_sentences_needs_no_compiler(cards):
    """torch's own rule for handing a product to Triton is put in force on the CPU."""
    from torch._native import registry
    from torch._native.ops.bmm_outer_product.triton_impl import _is_outer_product

    def compile_kernel(*_):
        raise RuntimeError("Failed to find C compiler")

    def train():
        words = [TaggedSentence(("Åsa",), ("B-PER",)), TaggedSentence(("hej",), ("O",))]
        with sdpa_kernel(SDPBackend.MATH):  # As a GPU does for heads of an odd width.
            return train_tagger(words, words, random_table(words, ["Åsa", "hej"]), TINY, seed=1)

    registry.register_op_override("triton", "aten", "bmm", "CPU", _is_outer_product, compile_kernel)
    registry._register_all_overrides()
    try:
        with claimed_device("cuda"):
            assert len(train().epochs) == TINY.epochs
        with pytest.raises(RuntimeError, match="C compiler"):
            train()
    finally:
        registry.deregister_op_overrides(disable_dispatch_keys="CPU")
    assert len(train().epochs) == TINY.epochs
