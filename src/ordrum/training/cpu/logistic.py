"""The sigmoid and its logarithm for 16 examples at once, to about 1e-5."""

import math
from typing import Any

from ordrum.jit import inlined
from ordrum.training.cpu.simd import ldexp, where_less

SURE = 30.0
"""Past this margin an example has neither loss nor gradient to speak of."""
_LOG_2 = math.log(2)
_ROUNDER = 1.5 * 2**23  # adding this leaves a float32 no bits for a fraction


@inlined
def _exp(x: Any) -> Any:
    octaves = (x * (1 / _LOG_2) + _ROUNDER) - _ROUNDER
    r = x - octaves * _LOG_2
    square = r * r
    series = (1 + r) + square * ((1 / 2 + r * (1 / 6)) + square * (1 / 24 + r * (1 / 120)))
    return ldexp(series, octaves)


@inlined
def _log1p(x: Any) -> Any:
    """For x from 0 to 1, as 2 atanh(x / (2 + x))."""
    z = x / (2 + x)
    square = z * z
    return z * (2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7 + square * (2 / 9)))))


@inlined
def error_and_loss(margin: Any) -> tuple[Any, Any]:
    """sigmoid(-margin) and -log sigmoid(margin). A NaN comes out in the loss."""
    size = where_less(margin, 0, 0 - margin, margin)
    odds = _exp(where_less(size, SURE, 0 - size, -SURE))
    error = where_less(margin, 0, 1, odds) / (1 + odds)
    return error, where_less(0, margin, 0, size) + _log1p(odds)
