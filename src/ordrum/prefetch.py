"""The prefetch instruction, which numba lacks, for the intrinsics of any kernel."""

from typing import Any

NEAREST_CACHE, SECOND_CACHE = 3, 2
_OF_DATA = 1


def emit_prefetch(builder: Any, address: Any, offset: Any, cache: int, for_writing: bool) -> None:
    """Fetch the line that lies `offset` bytes after `address`. It need not exist."""
    from llvmlite import ir
    from numba.core import cgutils

    byte = builder.gep(builder.bitcast(address, cgutils.voidptr_t), [offset])
    operands = [byte, *map(cgutils.int32_t, (int(for_writing), cache, _OF_DATA))]
    kind = ir.FunctionType(ir.VoidType(), [operand.type for operand in operands])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), operands)
