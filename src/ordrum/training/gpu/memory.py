"""Whether a model fits on the GPU, and whether its text does too."""

import torch

from ordrum.errors import UserError
from ordrum.training.backend import Problem
from ordrum.training.gpu.draws import drawing_bytes
from ordrum.training.gpu.sparse import BYTES_PER_TERM

SLICE_FLOATS = 1 << 26
"""The torch back end takes a minibatch in slices whose vectors come to this many numbers."""
_HEADROOM = 1.1
"""For the allocator's rounding and the libraries' workspaces."""


def needed_bytes(problem: Problem, copies: int) -> int:
    """With `copies` of theta, and without the ids."""
    layout, edges = problem.layout, len(problem.edges.a)
    rows, terms = copies * layout.rows, 4 * edges
    if edges:
        rows += 2 * min(2 * edges, layout.ngrams)
    if layout.subwords:
        rows += 2 * layout.ngrams + layout.rows
        terms += 2 * len(layout.subwords.members)
    floats = rows * layout.width + 4 * SLICE_FLOATS
    return int(_HEADROOM * (4 * floats + BYTES_PER_TERM * terms + drawing_bytes(problem)))


def room_for_text(problem: Problem, copies: int) -> bool:
    """Whether the ids can stay on the device. A model that doesn't fit is an error."""
    device = torch.device(problem.device)
    if device.type != "cuda":
        return False
    torch.cuda.empty_cache()
    free, needed = torch.cuda.mem_get_info(device)[0], needed_bytes(problem, copies)
    if needed > free:
        raise too_little_memory(
            problem, f"It needs {needed / 1e9:.1f} GB, and {free / 1e9:.1f} GB is free."
        )
    return needed + problem.text.ids.nbytes <= free


def too_little_memory(problem: Problem, sign: str) -> UserError:
    keys = "`dim` or `buckets`" if problem.layout.subwords else "`dim`"
    return UserError(
        f"The model doesn't fit on the GPU. {sign} "
        f"Lower {keys}, raise the corpus's `min_count`, or use `device: cpu`."
    )
