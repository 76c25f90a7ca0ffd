"""Finding out what a file's cells would take in the heap, without keeping any of them."""

import numpy as np

from life_engine.formats.allowance import TooLarge
from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.heap import UNIT_BYTES
from life_engine.kernels.jit import Ids, Rows

# The count is exact up to this many rows, and beyond that good to about 3%.
_SAMPLE = 1024
_LEAF_BYTES = LEAF_SIDE**2 // 8
_HASHES = 1 << 64
_MIXER = np.uint64(0xBF58476D1CE4E5B9)


class _Tally:
    """Counts distinct rows by how close together their lowest hashes lie."""

    def __init__(self, width: int) -> None:
        self._weights = np.random.default_rng(width).integers(_HASHES, size=width, dtype=np.uint64)
        self._lowest = np.empty(0, np.uint64)

    @property
    def count(self) -> int:
        kept = len(self._lowest)
        return kept if kept < _SAMPLE else kept * _HASHES // int(self._lowest[-1])

    def add(self, rows: Rows) -> Ids:
        """A number for each row, which is the same for equal rows, and 0 for an empty one."""
        hashes = np.einsum("ij,j->i", rows, self._weights, dtype=np.uint64, casting="unsafe")
        hashes = (hashes ^ hashes >> 32) * _MIXER
        low = hashes if len(self._lowest) < _SAMPLE else hashes[hashes < self._lowest[-1]]
        self._lowest = np.union1d(self._lowest, low)[:_SAMPLE]
        return np.asarray(hashes >> 33 | (hashes != 0), np.uint32)


class Gauge:
    """A builder that raises TooLarge once the distinct leaves and nodes would take `most_bytes`."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._leaves, self._nodes = _Tally(LEAF_SIDE), _Tally(4)

    def leaves(self, rows: Rows) -> Ids:
        return self._counted(self._leaves, rows)

    def nodes(self, children: Rows) -> Ids:
        return self._counted(self._nodes, children)

    def adopt(self, roots: list[tuple[int, int]]) -> None:
        pass

    def _counted(self, tally: _Tally, rows: Rows) -> Ids:
        numbers = tally.add(rows)
        if _LEAF_BYTES * self._leaves.count + UNIT_BYTES * self._nodes.count > self._most_bytes:
            raise TooLarge
        return numbers
