"""The compiled loops that answer analogies and compute Spearman's correlation.

Importing this module loads numba, so callers do that on first use.

Many questions share few words, so each word meets each candidate once, in one matrix product.
A question is dropped at its first better rival.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel, inlined
from ordrum.vectors.matrix import Matrix

_Doubles = NDArray[np.float64]
Labels = NDArray[np.int32]
Levels = NDArray[np.uint32]
"""An array with each item's place among the sorted distinct values."""

BLOCK_ROWS = 512
HALF = np.float32(0.5)
EPSILON = np.float32(1e-6)
"""Keeps 3CosMul from dividing by zero. gensim uses the same value."""
TIE = 2e-6
"""Scores this close count as tied, and an answer that ties with a rival is wrong."""


def answers_win(
    words: Matrix, questions: Labels, asked: Labels, candidates: Matrix, labels: Labels
) -> NDArray[np.bool_]:
    """Tell for each analogy whether its answer beats every other candidate.

    The result has a row for 3CosAdd and one for 3CosMul. Each word meets each candidate once, in
    one matrix product, and a question is dropped at its first better rival.

    A question is four rows of `words`. All spellings of a word have one of these rows as their
    label. `asked` has the questions' labels, and `labels` each candidate's, or -1.
    No spelling of a, b or c competes, and any spelling of d is right.
    """
    words = _unit(words)
    thresholds = _answer_scores(words, questions, candidates, labels)
    thresholds -= TIE * np.maximum(np.abs(thresholds), 1)
    winning = np.isfinite(thresholds) & (asked[:, :3] != asked[:, 3:]).all(axis=1)
    for start in range(0, len(candidates), BLOCK_ROWS):
        block = _unit(candidates[start : start + BLOCK_ROWS])
        some = labels[start : start + BLOCK_ROWS]
        _drop_beaten(words @ block.T, some, questions, asked, thresholds, winning)
    return winning


def _unit(rows: Matrix) -> Matrix:
    """Scale rows to length 1. A zero vector becomes NaN, which beats nothing."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=np.float64))
    with np.errstate(invalid="ignore"):
        return rows / lengths.astype(np.float32)[:, None]


def _answer_scores(words: Matrix, questions: Labels, candidates: Matrix, labels: Labels) -> Matrix:
    best = np.full((2, len(questions)), -np.inf, np.float32)
    order = np.argsort(questions[:, 3])
    starts = np.searchsorted(questions[order, 3], np.arange(len(words) + 1))
    for row in np.flatnonzero(labels >= 0):
        asking = order[starts[labels[row]] : starts[labels[row] + 1]]
        a, b, c = (words[questions[asking, :3]] @ _unit(candidates[[row]])[0]).T
        scores = [_cos_add.py_func(a, b, c), _cos_mul.py_func(a, b, c)]
        best[:, asking] = np.fmax(best[:, asking], scores)
    return best


@inlined
def _cos_add(a: Any, b: Any, c: Any) -> Any:
    return b - a + c


@inlined
def _cos_mul(a: Any, b: Any, c: Any) -> Any:
    """Compute Levy and Goldberg's 3CosMul, with each cosine moved to the range from 0 to 1."""
    return (HALF + HALF * b) * (HALF + HALF * c) / (HALF + HALF * a + EPSILON)


@Kernel
def _drop_beaten(
    cosines: Matrix,
    labels: Labels,
    questions: Labels,
    asked: Labels,
    thresholds: Matrix,
    winning: NDArray[np.bool_],
) -> None:
    for q in range(len(questions)):
        if winning[0, q] or winning[1, q]:
            a, b, c, d = asked[q, 0], asked[q, 1], asked[q, 2], asked[q, 3]
            to_a, to_b = cosines[questions[q, 0]], cosines[questions[q, 1]]
            to_c = cosines[questions[q, 2]]
            add_threshold, mul_threshold = thresholds[0, q], thresholds[1, q]
            add_lost = mul_lost = False
            # Without a branch, so that it compiles to vector instructions.
            for x in range(len(labels)):
                rival = (labels[x] != a) & (labels[x] != b) & (labels[x] != c) & (labels[x] != d)
                add_lost |= rival & (_cos_add(to_a[x], to_b[x], to_c[x]) >= add_threshold)
                mul_lost |= rival & (_cos_mul(to_a[x], to_b[x], to_c[x]) >= mul_threshold)
            winning[0, q] &= not add_lost
            winning[1, q] &= not mul_lost


@Kernel
def correlate_ranks(
    counts: _Doubles,
    x: Levels,
    y: Levels,
    ranks_x: _Doubles,
    ranks_y: _Doubles,
    correlations: _Doubles,
) -> None:
    """Fill `correlations` with Spearman's correlation for each row of resampling counts."""
    for row in range(len(counts)):
        drawn = counts[row]
        spread = _rank(drawn, x, ranks_x) * _rank(drawn, y, ranks_y)
        product = 0.0
        for item in range(len(drawn)):
            product += drawn[item] * ranks_x[x[item]] * ranks_y[y[item]]
        correlations[row] = product / np.sqrt(spread)


@inlined
def _rank(drawn: _Doubles, levels: Levels, ranks: _Doubles) -> float:
    """Give each level its distance from the mean rank, and return the sum of their squares."""
    ranks[:] = 0
    total = 0.0
    for item in range(len(drawn)):
        ranks[levels[item]] += drawn[item]
        total += drawn[item]
    below, squares = -total / 2, 0.0
    for level in range(len(ranks)):
        tied = ranks[level]
        ranks[level] = below + tied / 2
        squares += tied * ranks[level] ** 2
        below += tied
    return squares
