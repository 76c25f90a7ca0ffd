"""Numbers for distinct nodes."""

import numpy as np

from life_engine.kernels.jit import Ids, Rows
from life_engine.kernels.stretches import number_rows
from life_engine.progress import report

_BATCH = 1 << 15


class Numbering:
    """Gives each distinct row of `width` words one number. Row 0 is all zero."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._count = 1
        self._known = np.zeros((8, width), np.uint32)
        self._table = np.zeros(16, np.uint32)

    @property
    def rows(self) -> Rows:
        return self._known[: self._count]

    def number(self, rows: Rows) -> Ids:
        numbers = np.empty(len(rows), np.uint32)
        for start in range(0, len(rows), _BATCH):
            report()
            batch, before = rows[start : start + _BATCH], self._count
            if before + len(batch) > len(self._known):
                self._grow(before + len(batch))
            self._count = number_rows(batch, self._known, before, self._table, numbers[start:])
        return numbers

    def _grow(self, needed: int) -> None:
        old = self.rows
        capacity = 1 << needed.bit_length()
        self._known = np.zeros((capacity, self.width), np.uint32)
        self._table = np.zeros(2 * capacity, np.uint32)
        unused = np.empty(min(len(old), _BATCH), np.uint32)
        for start in range(1, len(old), _BATCH):
            report()
            number_rows(old[start : start + _BATCH], self._known, start, self._table, unused)
