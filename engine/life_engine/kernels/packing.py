"""Between bit planes and the packed tree that HashLife steps, whose leaves are 4x4 states.

Under a table, a cell costs far more to step than to look up, so the leaves must be small. Both
kernels convert one square of 32x32 cells, for `rewrite`.
"""

import numpy as np

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.heap import LEAVES, NODES, SMALL_LEAVES, Heap, find_batch, leaf_row
from life_engine.kernels.jit import Ids, Rows, inline, kernel, signed
from life_engine.kernels.leaves import to_columns

PLANES_AT_ONCE = 3
_SIDE = 4
_COUNT = (LEAF_SIDE // _SIDE) ** 2
_LEFTS, _TOPS = (_SIDE * to_columns(np.arange(_COUNT) >> axis) for axis in range(2))
_LOW_BITS = 0x01010101
# Multiplying moves four bits to the foot of four bytes, or back to the top of the word.
_SPREAD, _GATHER = 0x00204081, 0x10204080


@inline
def _list_small_leaves(heap: Heap, square: int, ids: Ids) -> None:
    ids[0] = square
    for count in (1, 4, 16):
        for n in range(count - 1, -1, -1):
            node = ids[n]
            for quarter in range(4):
                ids[4 * n + quarter] = heap.units[node, quarter]


@kernel(on_demand=True)
def pack_square(heap: Heap, key: Ids, plane: int, rows: Rows, ids: Ids) -> int:
    """The packed square `key[0]`, with the leaves after it as the bits from `plane` up."""
    _list_small_leaves(heap, key[0], ids)
    for n in range(_COUNT):
        for y in range(_SIDE):
            states = signed(heap.units[ids[n], y])
            for bit in range(PLANES_AT_ONCE):
                cells = leaf_row(heap.units, key[1 + bit], _TOPS[n] + y) >> _LEFTS[n] & 15
                states |= (cells * _SPREAD & _LOW_BITS) << plane + bit
            rows[n, y] = states
    find_batch(heap, SMALL_LEAVES, rows, ids, _COUNT)
    for count in (16, 4, 1):
        for n in range(4 * count):
            rows[n >> 2, n & 3] = ids[n]
        find_batch(heap, NODES, rows, ids, count)
    return signed(ids[0])


@kernel(on_demand=True)
def unpack_square(heap: Heap, key: Ids, plane: int, rows: Rows, ids: Ids) -> int:
    """The leaf of one plane of the packed square `key[0]`."""
    _list_small_leaves(heap, key[0], ids)
    rows[0, :] = 0
    for n in range(_COUNT):
        for y in range(_SIDE):
            bits = heap.units[ids[n], y] >> plane & _LOW_BITS
            rows[0, _TOPS[n] + y] |= (bits * _GATHER >> 28 & 15) << _LEFTS[n]
    find_batch(heap, LEAVES, rows, ids, 1)
    return signed(ids[0])
