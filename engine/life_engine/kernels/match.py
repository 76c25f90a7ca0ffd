"""Finding small pictures in a tree. Like all readers, these kernels need no lock.

A *window* is four nodes in a square, for each bit plane: a row of 4 * planes ids. It answers for
the pictures whose top left corner lies in its first node, so equal windows are searched only once.
A picture is at most a leaf in size, and its cell (ANCHOR, ANCHOR) is not empty.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.geometry import FIELD_LEVEL, LEAF_LEVEL, LEAF_SIDE
from life_engine.kernels.heap import LOW_HALF, home_slot, leaf_row, next_slot, prefetch_leaf
from life_engine.kernels.jit import (
    ArrayOf,
    Bytes,
    Ids,
    IntRows,
    Ints,
    Rows,
    inline,
    kernel,
    signed,
    unsigned,
)
from life_engine.kernels.vectors import lowest_bit

ANCHOR = LEAF_SIDE // 2
# The words of a hit.
WINDOW, PICTURE, COLUMN, ROW = range(4)

_LOOK_AHEAD = 4

Layers = Annotated[NDArray[np.uint32], ArrayOf(np.uint32, 3)]


class Pictures(NamedTuple):
    """`rows[picture, y]` is a row of each plane, and then the columns that matter in that row."""

    rows: Layers
    spans: IntRows  # the first row that matters, and the one after the last


class Index(NamedTuple):
    """Pictures by their anchor's block: the 3x3 cells round it, from north-west as bit 0."""

    starts: Ints  # those with block b are `members[starts[b]:starts[b + 1]]`
    members: Ints
    neighbours: int  # the bits of a block that matter


class Layer(NamedTuple):
    """The distinct windows of one level. Row 0 is the empty one."""

    windows: Rows
    table: Ids  # finds a row from its contents; 0 is a free slot


@inline
def _row_of_new(layer: Layer, count: int) -> int:
    """The row with the contents of row `count`: an earlier one, or else that row itself."""
    windows, table = layer.windows, layer.table
    hashed = occupied = 0
    for word in range(windows.shape[1]):
        occupied |= signed(windows[count, word])
        hashed = (hashed ^ hashed >> 29 ^ signed(windows[count, word])) * 0x2545F4914F6CDD1D
    if not occupied:
        return 0
    slot = home_slot(hashed >> 32, len(table))
    while table[slot]:
        row, differences = signed(table[slot]), 0
        for word in range(windows.shape[1]):
            differences |= signed(windows[row, word] ^ windows[count, word])
        if not differences:
            return row
        slot = next_slot(slot, len(table))
    table[slot] = count
    return count


@kernel(on_demand=True)
def split_windows(units: Rows, windows: Rows, children: Rows, below: Layer, count: int) -> int:
    """Note each window's four quarters as rows of `below`, which has `count`; returns its count."""
    for n in range(len(windows)):
        for quarter in range(4):
            for word in range(windows.shape[1]):
                x, y = (quarter & 1) + (word & 1), (quarter >> 1) + (word >> 1 & 1)
                node = windows[n, (word & -4) + (y & 2) + (x >> 1)]
                below.windows[count, word] = units[node, (y & 1) * 2 + (x & 1)]
            row = _row_of_new(below, count)
            children[n, quarter] = row
            count += row == count
    return count


@inline
def _lay_out(units: Rows, leaves: Ids, board: IntRows) -> None:
    """Spread a window of leaves as 64 rows of each plane, and then of the occupied cells."""
    planes = len(leaves) // 4
    for plane in range(planes):
        for half in range(2):
            west, east = leaves[4 * plane + 2 * half], leaves[4 * plane + 2 * half + 1]
            for y in range(LEAF_SIDE):
                row = signed(leaf_row(units, west, y)) | signed(leaf_row(units, east, y)) << 32
                board[plane, half * LEAF_SIDE + y] = row
    for y in range(2 * LEAF_SIDE):
        board[planes, y] = board[0, y]
    for plane in range(1, planes):
        for y in range(2 * LEAF_SIDE):
            board[planes, y] |= board[plane, y]


@inline
def _shows(board: IntRows, pictures: Pictures, picture: int, x: int, y: int) -> bool:
    planes = len(board) - 1
    rows = pictures.rows[unsigned(picture)]
    for row in range(pictures.spans[picture, 0], pictures.spans[picture, 1]):
        wanted = rows[unsigned(row)]
        for plane in range(planes):
            seen = board[unsigned(plane), unsigned(y + row)] >> x
            if (seen ^ signed(wanted[unsigned(plane)])) & signed(wanted[unsigned(planes)]):
                return False
    return True


@kernel(on_demand=True)
def scan_windows(
    units: Rows, windows: Rows, pictures: Pictures, index: Index, board: IntRows, hits: Rows
) -> tuple[int, int]:
    """List where the pictures lie in windows of leaves, for as many whole windows as `hits` holds.

    Returns how many windows were searched, and how many hits they gave.
    """
    occupied, count = board[len(board) - 1], 0
    for n in range(len(windows)):
        for leaf in windows[min(n + _LOOK_AHEAD, len(windows) - 1)]:
            prefetch_leaf(units, leaf)
        _lay_out(units, windows[n], board)
        before = count
        for y in range(LEAF_SIDE):
            anchors = occupied[y + ANCHOR] >> ANCHOR & LOW_HALF
            while anchors:
                x = lowest_bit(anchors)
                anchors &= anchors - 1
                block = 0
                for line in range(3):
                    block |= (occupied[y + ANCHOR - 1 + line] >> (x + ANCHOR - 1) & 7) << 3 * line
                block &= index.neighbours
                for member in range(index.starts[block], index.starts[block + 1]):
                    picture = index.members[member]
                    if _shows(board, pictures, picture, x, y):
                        if count == len(hits):
                            return n, before
                        hits[count, WINDOW], hits[count, PICTURE] = n, picture
                        hits[count, COLUMN], hits[count, ROW] = x, y
                        count += 1
    return len(windows), count


@inline
def _leaf_at(units: Rows, root: int, column: int, row: int) -> int:
    node = root
    for level in range(FIELD_LEVEL - 1, LEAF_LEVEL - 1, -1):
        node = signed(units[unsigned(node), (row >> level & 1) * 2 + (column >> level & 1)])
    return node


@kernel(on_demand=True)
def check_places(
    units: Rows,
    roots: Ids,
    pictures: Pictures,
    offsets: IntRows,
    places: IntRows,
    leaves: Ids,
    board: IntRows,
    verdicts: Bytes,
) -> None:
    """Say of each place in the tree whether every picture lies at its offset from there."""
    for n in range(len(places)):
        verdicts[n] = 1
        for picture in range(len(offsets)):
            column, row = places[n, 0] + offsets[picture, 0], places[n, 1] + offsets[picture, 1]
            for word in range(len(leaves)):
                x, y = column + (word & 1) * LEAF_SIDE, row + (word >> 1 & 1) * LEAF_SIDE
                leaves[word] = _leaf_at(units, roots[word >> 2], x, y)
            _lay_out(units, leaves, board)
            if not _shows(board, pictures, picture, column % LEAF_SIDE, row % LEAF_SIDE):
                verdicts[n] = 0
                break
