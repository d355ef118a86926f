"""Theta as the kernels keep it: in 16 bits a number, where it is too large for the cache."""

from ordrum.jit import Kernel
from ordrum.training.cpu.simd import LineTable, as_table, has_feature, load, store
from ordrum.vectors.units import Matrix

MIN_HALVED_BYTES = 32_000_000


class Storage:
    """The table shares the matrix's memory. It holds from `pack` until `unpacked`."""

    def __init__(self, matrix: Matrix, dim: int) -> None:
        self._matrix, self._is_halved = matrix, False
        # Only x86 names F16C, and can lack it.
        self._halves = has_feature("f16c", if_unnamed=True) and matrix.nbytes >= MIN_HALVED_BYTES
        self.table = as_table(matrix, dim, self._halves)
        # With the padding, since the two layouts overwrite each other's.
        self._wide, self._packed = as_table(matrix), as_table(matrix, halves=True)

    def pack(self) -> None:
        if self._halves and not self._is_halved:
            _copy(self._wide, self._packed, 0, len(self.table), 1)
            self._is_halved = True

    def unpacked(self) -> Matrix:
        if self._is_halved:
            _copy(self._packed, self._wide, len(self.table) - 1, -1, -1)
            self._is_halved = False
        return self._matrix


@Kernel
def _copy(source: LineTable, into: LineTable, start: int, stop: int, step: int) -> None:
    for row in range(start, stop, step):
        store(into, row, load(source, row))
