"""A device back end's examples, as the plain statement of the posterior takes them."""

import numpy as np
import posterior
from training_cases import examples_at

from ordrum.training.native.gpu.draws import ChunkDrawer
from ordrum.training.schedule import Pass

ARCHITECTURES = ["cbow", "skipgram"]
FIRST_PIECE, NO_PIECES = np.array([0]), np.array([], np.int64)
KEY = 7
KERNEL_TYPES = ["*fp32", "*fp32", *["*i64"] * 3, "*i8", *["*i64"] * 3, "*fp64"]
KERNEL_TYPES += [*["i32"] * 4, "fp32", "fp32"]


def early_pass(pieces=FIRST_PIECE, number=0):
    """So early in a long run that the rate has not fallen."""
    return Pass(number, pieces, KEY, passes=10**9), lambda _: None


def drawn(problem, pieces=FIRST_PIECE, resident=False, key=KEY):
    """For each target in turn: the target, its window and its negatives."""
    chunk = ChunkDrawer(problem, resident).draw(pieces, key)
    words, targets, segments, is_target, negatives, reaches = (tensor.tolist() for tensor in chunk)
    for at in np.flatnonzero(is_target):
        window = reaches[at]
        around = [i for i in range(at - window, at + window + 1) if segments[i] == segments[at]]
        yield targets[at], [words[i] for i in around if i != at], negatives[at]


def likelihood(problem, theta, examples):
    return getattr(posterior, f"{problem.settings.architecture}_log_likelihood")(theta, examples)


def all_examples(problem, **draw):
    architecture = problem.settings.architecture
    return [e for at in drawn(problem, **draw) for e in examples_at(architecture, *at)]


def by_rows(layout, gradient):
    """A gradient by whole words, with each n-gram taking that of its words."""
    if not layout.subwords:
        return gradient
    by_input = gradient[layout.inputs : layout.inputs + layout.words]
    return np.vstack([gradient, layout.subwords.incidence().T @ by_input])
