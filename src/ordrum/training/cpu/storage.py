"""Theta as the kernels keep it: in 16 bits a number, where it is too large for the cache."""

from ordrum.jit import Kernel
from ordrum.training.cpu.simd import Table, as_table, has_feature, load, store
from ordrum.training.model import Matrix

MIN_HALVED_BYTES = 32_000_000


class Storage:
    """The table shares the matrix's memory. It holds from `pack` until `unpacked`."""

    def __init__(self, matrix: Matrix) -> None:
        self._matrix, self._is_halved = matrix, False
        # Only x86 names F16C, and can lack it.
        self._halves = has_feature("f16c", if_unnamed=True) and matrix.nbytes >= MIN_HALVED_BYTES
        self.table = as_table(matrix, self._halves)

    def pack(self) -> None:
        if self._halves and not self._is_halved:
            _copy(as_table(self._matrix), self.table, 0, len(self.table), 1)
            self._is_halved = True

    def unpacked(self) -> Matrix:
        if self._is_halved:
            _copy(self.table, as_table(self._matrix), len(self.table) - 1, -1, -1)
            self._is_halved = False
        return self._matrix


@Kernel
def _copy(source: Table, into: Table, start: int, stop: int, step: int) -> None:
    for row in range(start, stop, step):
        store(into, row, load(source, row))
