"""A row of parameters as a value in vector registers, for use inside kernels.

A table's element type carries the width of its rows, so every loop over a row is unrolled at
compile time. LLVM splits the 16-lane vectors for processors with narrower registers.
"""

import operator
import sys
from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import config, extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model
from numpy.typing import NDArray

from ordrum.jit import SECOND_CACHE, emit_prefetch, inlined
from ordrum.training.native.parameters import LANES, aligned_zeros, padded_width

LineTable = NDArray[np.void]
intrinsic: Any = extending.intrinsic  # its own type counts the typing context as an argument

_INT = ir.IntType(32)
_INTS = ir.VectorType(_INT, LANES)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_DROPPED_BITS = 13
_LINE_BYTES = 4 * LANES
_HALF_LINE = LANES // 2


def has_feature(name: str, if_unnamed: bool) -> bool:
    """Tell whether kernels may use a feature of the processor. numba can be told to use none."""
    told: Any = config
    return told.CPU_FEATURES is None and binding.get_host_cpu_features().get(name, if_unnamed)


HAS_AVX512 = has_feature("avx512f", if_unnamed=False)
"""Whether the processor has AVX-512, whose registers hold 32 cache lines. AVX2 and NEON hold 8."""
TILE_LINES = sys.maxsize if HAS_AVX512 else 4
"""The most cache lines of a row that are worked on at once: half the registers, if few."""
# Each chain takes a line of registers, and 8 lines leave only one beside a row of 7.
_LONGEST_CHAIN = 4 if HAS_AVX512 else 7


def as_table(
    matrix: NDArray[np.float32], dim: int | None = None, halves: bool = False
) -> LineTable:
    """View a matrix from `parameters.aligned_zeros` as one element a row.

    With `dim`, the rows end at the next half line, since padding would cost whole registers.
    With `halves`, the rows are 16-bit floats, which fill the first half of its memory.
    """
    number, width = np.dtype(np.uint16 if halves else np.float32), matrix.shape[1]
    used = -(-(dim or width) // _HALF_LINE) * _HALF_LINE
    row: Any = {"names": ["row"], "formats": [(number, used)], "itemsize": width * number.itemsize}
    return matrix.reshape(-1).view(row)[: len(matrix)]


def zero_table(rows: int, dim: int) -> LineTable:
    return as_table(aligned_zeros(rows, padded_width(dim)), dim)


class SimdRow(types.Type):
    """numba's type for a row of floats that is held in vector registers."""

    def __init__(self, width: int) -> None:
        self.lanes = [min(LANES, width - first) for first in range(0, width, LANES)]
        """The floats in each SIMD vector of the row: a cache line, or half of one in the last."""
        super().__init__(name=f"Row({width})")


@register_model(SimdRow)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: SimdRow) -> None:
        vectors = [ir.VectorType(ir.FloatType(), lanes) for lanes in row.lanes]
        super().__init__(manager, row, ir.LiteralStructType(vectors))


def width_of(table: Any) -> int:
    """Read the number of floats in a row from a table's numba type."""
    return int(table.dtype.typeof("row").nitems)


def _row_of(table: Any) -> SimdRow:
    return SimdRow(width_of(table))


def _has_halves(table: Any) -> bool:
    return table.dtype.typeof("row").dtype == types.uint16


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Emit the address of `array[index]`, for an intrinsic with those two as first arguments."""
    array, index = signature.args[:2]
    data = context.make_array(array)(context, builder, arguments[0]).data
    return builder.gep(data, [context.cast(builder, arguments[1], index, types.int64)])


def _addresses(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """Emit the address of each SIMD vector in a table's row."""
    table = signature.args[0]
    number = ir.HalfType() if _has_halves(table) else ir.FloatType()
    first = builder.bitcast(_address(context, builder, signature, arguments), number.as_pointer())
    return [
        builder.bitcast(
            builder.gep(first, [_INT(line * LANES)]), ir.VectorType(number, lanes).as_pointer()
        )
        for line, lanes in enumerate(_row_of(table).lanes)
    ]


def _resized(builder: Any, vector: Any, lanes: int = LANES) -> Any:
    """Cut or pad a SIMD vector to `lanes`. It is padded with -0, whose addition LLVM drops."""
    count = vector.type.count
    if count == lanes:
        return vector
    chosen = ir.VectorType(_INT, lanes)([min(lane, count) for lane in range(lanes)])
    return builder.shuffle_vector(vector, vector.type([-0.0] * count), chosen)


def _rounded(builder: Any, vectors: list[Any]) -> list[Any]:
    """Round floats to 16 bits, up or down at random, so that tiny steps still add up.

    The random bits are a hash of the first vector, which needs no state and repeats exactly.
    """
    bits = [builder.bitcast(_resized(builder, vector), _INTS) for vector in vectors]
    dither = builder.lshr(builder.mul(bits[0], _INTS(0x2C1B3C6D)), _INTS(32 - _DROPPED_BITS))
    kept = [builder.and_(builder.add(each, dither), _INTS(-1 << _DROPPED_BITS)) for each in bits]
    return [
        builder.fptrunc(
            _resized(builder, builder.bitcast(each, _FLOATS), vector.type.count),
            ir.VectorType(ir.HalfType(), vector.type.count),
        )
        for each, vector in zip(kept, vectors, strict=True)
    ]


def _splat(builder: Any, scalar: Any) -> Any:
    vector = ir.VectorType(scalar.type, LANES)(None)
    return builder.shuffle_vector(builder.insert_element(vector, scalar, _INT(0)), vector, _INTS(0))


def _lines(context: Any, builder: Any, kind: Any, value: Any, row: SimdRow) -> list[Any]:
    """Split a row into its SIMD vectors. A number stands for a row that is full of it."""
    if isinstance(kind, SimdRow):
        return [builder.extract_value(value, line) for line in range(len(row.lanes))]
    full = _splat(builder, context.cast(builder, value, kind, types.float32))
    return [_resized(builder, full, lanes) for lanes in row.lanes]


@intrinsic
def load(typing: Any, table: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row = [
            builder.load(at, align=4) for at in _addresses(context, builder, signature, arguments)
        ]
        if _has_halves(table):
            row = [
                builder.fpext(each, ir.VectorType(ir.FloatType(), each.type.count)) for each in row
            ]
        return cgutils.make_anonymous_struct(builder, row)

    return _row_of(table)(table, index), generate


@intrinsic
def store(typing: Any, table: Any, index: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vectors = _lines(context, builder, row, arguments[2], row)
        if _has_halves(table):
            vectors = _rounded(builder, vectors)
        addresses = _addresses(context, builder, signature, arguments)
        for vector, at in zip(vectors, addresses, strict=True):
            builder.store(vector, at, align=4)

    return (types.void(table, index, row), generate) if row == _row_of(table) else None


def _prefetcher(offsets: Callable[[Any], Iterable[int]]) -> Any:
    @intrinsic
    def apply(typing: Any, array: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            address = _address(context, builder, signature, arguments)
            # Rows are written, so they are claimed from other cores too.
            for_writing = isinstance(array.dtype, types.Record)
            for offset in offsets(array):
                emit_prefetch(builder, address, _INT(offset), SECOND_CACHE, for_writing)

        return types.void(array, index), generate

    return apply


def _row_bytes(table: Any) -> int:
    return width_of(table) * (2 if _has_halves(table) else 4)


prefetch = _prefetcher(lambda table: range(0, _row_bytes(table), _LINE_BYTES))
"""Prefetch a whole row of a table. The index may lie outside the table."""
prefetch_line = _prefetcher(lambda array: [0])
"""Prefetch the first cache line of an element of any array."""


@intrinsic
def trailing_zeros(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return bits(bits), generate


@intrinsic
def zero_row(typing: Any, table: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.get_constant_null(signature.return_type)

    return _row_of(table)(table), generate


@intrinsic
def lane_numbers(typing: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, [_FLOATS(list(map(float, range(LANES))))])

    return SimdRow(LANES)(), generate


@intrinsic
def where_less(typing: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """Choose `then` where left < right and `otherwise` elsewhere, lane by lane in one vector."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        a, b, *choices = (
            _lines(context, builder, kind, value, SimdRow(LANES))[0]
            for kind, value in zip(signature.args, arguments, strict=True)
        )
        chosen = builder.select(builder.fcmp_ordered("<", a, b), *choices)
        return cgutils.make_anonymous_struct(builder, [chosen])

    return SimdRow(LANES)(left, right, then, otherwise), generate


@intrinsic
def folded(typing: Any, row: Any) -> Any:
    """Add a row's SIMD vectors into one."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vectors = _lines(context, builder, row, arguments[0], row)
        lines = [_resized(builder, vector) for vector in vectors]
        add = partial(builder.fadd, flags=["contract"])
        # A long row takes several chains, or each addition would wait for the one before.
        chains = -(-len(lines) // _LONGEST_CHAIN)
        vector = reduce(add, [reduce(add, lines[chain::chains]) for chain in range(chains)])
        return cgutils.make_anonymous_struct(builder, [vector])

    return SimdRow(LANES)(row), generate


@intrinsic
def totals(typing: Any, table: Any, first: Any) -> Any:
    """Sum each of 16 rows of a table, from `first` on, into one lane of a SIMD vector."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        [start] = _addresses(context, builder, signature, arguments)
        vectors = [builder.load(builder.gep(start, [_INT(i)]), align=4) for i in range(LANES)]
        for run in (8, 4, 2, 1):
            # Each row has 2 * run lanes left, and its two halves are added.
            halves = [
                _INTS([lane for lane in range(2 * LANES) if lane // run % 2 == half])
                for half in (0, 1)
            ]
            vectors = [
                builder.fadd(*(builder.shuffle_vector(a, b, half) for half in halves))
                for a, b in zip(vectors[::2], vectors[1::2], strict=True)
            ]
        return cgutils.make_anonymous_struct(builder, vectors)

    return SimdRow(LANES)(table, first), generate


def _elementwise(operation: Callable[[Any, Any, Any], Any]) -> Any:
    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        row = left if isinstance(left, SimdRow) else right

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            lefts = _lines(context, builder, left, arguments[0], row)
            rights = _lines(context, builder, right, arguments[1], row)
            results = [operation(builder, a, b) for a, b in zip(lefts, rights, strict=True)]
            return cgutils.make_anonymous_struct(builder, results)

        return row(left, right), generate

    return apply


def _overload_arithmetic(instruction: str, *operators: Any) -> None:
    apply = _elementwise(
        lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"])
    )

    def implement(left, right):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        if isinstance(left, SimdRow) or isinstance(right, SimdRow):
            return lambda left, right: apply(left, right)
        return None

    for python_operator in operators:
        overload(python_operator, jit_options={"forceinline": True})(implement)


_overload_arithmetic("fadd", operator.add, operator.iadd)
_overload_arithmetic("fsub", operator.sub, operator.isub)
_overload_arithmetic("fmul", operator.mul)
_overload_arithmetic("fdiv", operator.truediv)


def _times_power_of_two(builder: Any, value: Any, exponent: Any) -> Any:
    shifted = builder.shl(builder.fptosi(exponent, _INTS), _INTS(23))
    return builder.bitcast(builder.add(builder.bitcast(value, _INTS), shifted), _FLOATS)


ldexp = _elementwise(_times_power_of_two)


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
    """Collect the row widths of all the tables within a numba type."""
    if _is_tuple(kind):
        return set().union(*map(_widths, kind))
    is_table = isinstance(kind, types.Array) and isinstance(kind.dtype, types.Record)
    return {width_of(kind)} if is_table else set()


def _narrowed(context: Any, builder: Any, kind: Any, value: Any, tile: range) -> tuple[Any, Any]:
    """Narrow every table in a numba type and its value to the columns of one tile."""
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
