"""The Huffman tree of hierarchical softmax, in which each word is a leaf.

The inner nodes are numbered from the root, by falling count, and each has a vector. Node n has
the branches 2n, for no, and 2n + 1, for yes. A word's probability is that of all its branches.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel

Paths = NDArray[np.int32]
"""Each word's branches, from its leaf up to the root, and then at least one END."""
END = -1


def huffman_paths(counts: NDArray[np.int64]) -> Paths:
    """Build the tree that fastText builds from these counts, and list every word's path."""
    words, falling = len(counts), np.argsort(-counts, kind="stable")
    branches = np.full(2 * words - 1, END, np.int32)
    _join(np.pad(counts[falling].astype(np.int64), (0, words - 1)), branches)
    # END is the last entry, so it leads to itself.
    above = np.append(branches[words:][::-1], np.int32(END))
    steps = [branches[np.argsort(falling)]]
    while (steps[-1] != END).any():
        steps.append(above[steps[-1] >> 1])
    return np.column_stack(steps)


def nodes_and_signs(paths: Any) -> tuple[Any, Any]:
    """Split an array or tensor of branches into nodes and signs: yes 1, no -1, and END 0."""
    return (paths >> 1) * (paths != END), (2 * (paths & 1) - 1) * (paths != END)


@Kernel
def _join(weights: NDArray[np.int64], branches: NDArray[np.int32]) -> None:
    """Join the two lightest subtrees until one is left, and note the branch that leads to each.

    The words' weights come first, in falling order. A tie goes to the inner node.
    """
    words = (len(weights) + 1) // 2
    leaf, inner = words - 1, words
    for parent in range(words, len(weights)):
        for side in range(2):
            if leaf >= 0 and (inner == parent or weights[leaf] < weights[inner]):
                child, leaf = leaf, leaf - 1
            else:
                child, inner = inner, inner + 1
            weights[parent] += weights[child]
            branches[child] = 2 * (len(weights) - 1 - parent) + side
