"""The vector of one use of a word."""

from typing import Any

import numpy as np

from ordrum.jit import Kernel


@Kernel
def fill_uses(
    ids: Any, positions: Any, starts: Any, ends: Any, contexts: Any, window: int, uses: Any
) -> None:
    """Add up the context vectors around each position, the nearest with the most weight.

    `starts` and `ends` are those of its document. The word itself is no context.
    """
    for i in range(len(positions)):
        at, use = positions[i], uses[i]
        for other in range(max(starts[i], at - window), min(ends[i], at + window + 1)):
            if ids[other] != ids[at]:
                weight, context = np.float32(window + 1 - abs(other - at)), contexts[ids[other]]
                for k in range(len(use)):
                    use[k] += weight * context[k]
