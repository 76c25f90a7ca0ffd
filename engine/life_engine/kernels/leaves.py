"""Leaves by their place: listing those of a tree, and grafting new ones into it.

A place is a leaf's path from the root, two bits a level: its row and column, interleaved.
"""

from typing import Annotated, Any

from numba import int64

from life_engine.geometry import FIELD_LEVEL, LEAF_LEVEL
from life_engine.kernels.heap import Heap, find_node, has_room, prefetch_node
from life_engine.kernels.jit import Ids, IntRows, Ints, Rows, inline, kernel, signed

DEPTH = FIELD_LEVEL - LEAF_LEVEL
WALK_STACK = 3 * DEPTH + 4
_SPREADS = (
    (16, 0x0000FFFF0000FFFF),
    (8, 0x00FF00FF00FF00FF),
    (4, 0x0F0F0F0F0F0F0F0F),
    (2, 0x3333333333333333),
    (1, 0x5555555555555555),
)
_GATHERS = _SPREADS[::-1]

# An integer in a kernel, and an array of int64 in Python.
Lines = Annotated[Any, int64]


def to_places(columns: Lines, rows: Lines) -> Lines:
    """The place of the leaf in this column and row of leaves."""
    for shift, mask in _SPREADS:
        columns, rows = (columns | columns << shift) & mask, (rows | rows << shift) & mask
    return columns | rows << 1


def to_columns(places: Lines) -> Lines:
    """The column of a place. For the row, pass `places >> 1`."""
    for shift, mask in _GATHERS:
        places = places & mask
        places = places | places >> shift
    return places & 0xFFFFFFFF


place_of, column_of = inline(to_places), inline(to_columns)


@kernel
def list_leaves(heap: Heap, root: int, base: int, places: Ints, ids: Ids, stack: IntRows) -> int:
    """List, in order of place, the leaves of `root` that differ from those of `base`.

    Returns how many there are, or -1 if they do not fit.
    """
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = root, base, 0, DEPTH
    height, count = signed(root != base), 0
    while height:
        height -= 1
        node, other, place, depth = (
            stack[height, 0],
            stack[height, 1],
            stack[height, 2],
            stack[height, 3],
        )
        for n in range(4):
            quarter = n if depth == 1 else 3 - n
            child, other_child = heap.units[node, quarter], heap.units[other, quarter]
            if child == other_child:
                continue
            if depth > 1:
                prefetch_node(heap.units, child)
                entry = stack[height]
                entry[0], entry[1], entry[2], entry[3] = (
                    child,
                    other_child,
                    4 * place + quarter,
                    depth - 1,
                )
                height += 1
            elif count == len(ids):
                return -1
            else:
                places[count], ids[count] = 4 * place + quarter, child
                count += 1
    return count


@kernel
def graft(heap: Heap, root: int, places: Ints, ids: Ids, path: Rows) -> tuple[int, int]:
    """Put leaves, given in order of place, into a tree, for as long as there is room.

    Returns the new root and how many went in. `path[d]` holds the children of the open node that
    is d levels above the leaves.
    """
    for quarter in range(4):
        path[DEPTH, quarter] = heap.units[root, quarter]
    if not has_room(heap, 1):
        return root, 0
    count, lowest = 0, DEPTH
    while count < len(ids) and has_room(heap, 2 * DEPTH):
        place = places[count]
        while lowest > 1:
            node = path[lowest, place >> 2 * (lowest - 1) & 3]
            lowest -= 1
            for quarter in range(4):
                path[lowest, quarter] = heap.units[node, quarter]
        path[1, place & 3] = ids[count]
        count += 1
        last = count == len(ids) or not has_room(heap, 3 * DEPTH)
        while lowest < DEPTH and (last or (place ^ places[count]) >> 2 * lowest):
            path[lowest + 1, place >> 2 * lowest & 3] = find_node(heap, path, lowest)
            lowest += 1
        if last:
            break
    return find_node(heap, path, DEPTH), count
