"""Working on a few columns at a time, where whole rows would spill out of the registers."""

import sys
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils

from ordrum.jit import inlined
from ordrum.training.cpu.simd import HAS_AVX512, intrinsic, width_of
from ordrum.training.parameters import LANES

TILE_LINES = sys.maxsize if HAS_AVX512 else 4
"""The most cache lines in a tile: half of the registers, where those are few."""


def tiled(function: Callable[..., None]) -> Any:
    """Make a part of a kernel that runs once for each tile of columns.

    Its tables, also those within tuples, must be of one width, and then have only that tile's
    columns. So it must treat each column alone, and write to nothing but those tables.
    """
    dispatcher = inlined(function)

    @intrinsic
    def apply(typing: Any, *arguments: Any) -> Any:
        part = types.Dispatcher(dispatcher)
        argument_types = types.StarArgTuple.from_types(arguments)
        [width] = _widths(argument_types)
        lines = -(-width // LANES)
        tiles = -(-lines // TILE_LINES)
        size = -(-lines // tiles) * LANES

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
            for first in range(0, width, size):
                tile = range(first, min(first + size, width))
                kinds, narrowed = _narrowed(context, builder, argument_types, values[0], tile)
                call = context.get_function(part, part.get_call_type(typing, tuple(kinds), {}))
                call(builder, cgutils.unpack_tuple(builder, narrowed))

        return types.void(argument_types), generate

    return apply


def _is_tuple(kind: Any) -> bool:
    return isinstance(kind, types.BaseTuple)


def _widths(kind: Any) -> set[int]:
    """Those of the tables in a type."""
    if _is_tuple(kind):
        return set().union(*map(_widths, kind))
    is_table = isinstance(kind, types.Array) and isinstance(kind.dtype, types.Record)
    return {width_of(kind)} if is_table else set()


def _narrowed(context: Any, builder: Any, kind: Any, value: Any, tile: range) -> tuple[Any, Any]:
    """A type and a value in which every table has only the tile's columns."""
    if not _widths(kind):
        return kind, value
    if _is_tuple(kind):
        members = enumerate(cgutils.unpack_tuple(builder, value))
        narrowed = (_narrowed(context, builder, kind[i], member, tile) for i, member in members)
        kinds, values = zip(*narrowed, strict=True)
        kind = types.BaseTuple.from_types(kinds, getattr(kind, "instance_class", None))
        return kind, context.make_tuple(builder, kind, values)
    dtype = kind.dtype.typeof("row").dtype
    table = context.make_array(kind)(context, builder, value)
    table.data = cgutils.pointer_add(builder, table.data, tile.start * dtype.bitwidth // 8)
    # The record keeps its size, which is the distance between rows.
    row: Any = {"type": types.NestedArray(dtype, (len(tile),)), "offset": 0}
    record = types.Record([("row", row)], kind.dtype.size, kind.dtype.aligned)
    return kind.copy(dtype=record), table._getvalue()
