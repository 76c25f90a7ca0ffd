"""Leaves by their place: listing those of a tree, and grafting new ones into it.

A place is a leaf's path from the root, two bits a level: its row and column, interleaved.
"""

from typing import Annotated, Any, NamedTuple

from numba import int64

from life_engine.geometry import FIELD_LEVEL, LEAF_LEVEL
from life_engine.kernels.heap import (
    LEAVES,
    NODES,
    Heap,
    copy_leaf,
    find_batch,
    has_room,
    prefetch_node,
)
from life_engine.kernels.jit import (
    Ids,
    IntRows,
    Ints,
    Rows,
    inline,
    kernel,
    routine,
    signed,
    unsigned,
)

DEPTH = FIELD_LEVEL - LEAF_LEVEL
# A walk leaves at most three siblings waiting on each level.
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

# A graft takes up to GRAFT_BATCH leaves, and makes up to GRAFT_ROOM look-ups of leaves and nodes.
GRAFT_BATCH, GRAFT_ROOM = 512, 2048
# With fewer nodes open than this, the whole path of one more leaf still fits.
_MOST_OPEN = GRAFT_ROOM - GRAFT_BATCH - DEPTH
# An open node's row: its four children, their rows if they are open too, and 4 * row + quarter of
# its own place in its parent. Row 0 is the root's parent.
_OPENED_CHILDREN, _PARENT, OPEN_NODE_WORDS = 4, 8, 9


class GraftBatch(NamedTuple):
    """A batch of leaves to graft, and the scratch space for it."""

    leaves: Rows
    places: Ints
    ids: Ids
    open_nodes: Rows  # GRAFT_BATCH rows for each height, since a leaf opens at most one there
    opened: Ints  # how many of those rows are in use
    found: Ids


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


column_of = inline(to_columns)


@kernel
def list_leaves(heap: Heap, root: int, base: int, places: Ints, ids: Ids, stack: IntRows) -> int:
    """List, in order of place, the leaves of `root` that differ from those of `base`.

    Returns how many there are, or -1 if they do not fit. A row of `stack` is a node still to visit:
    its id, the id in the same place under `base`, that place, and its height above the leaves.
    """
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = root, base, 0, DEPTH
    waiting, count = signed(root != base), 0
    while waiting:
        waiting -= 1
        entry = stack[waiting]
        node, other, place, height = entry[0], entry[1], entry[2], entry[3]
        for n in range(4):
            quarter = n if height == 1 else 3 - n  # what is pushed last is visited first
            child, other_child = heap.units[node, quarter], heap.units[other, quarter]
            if child == other_child:
                continue
            if height > 1:
                prefetch_node(heap.units, child)
                entry = stack[waiting]
                entry[0], entry[1] = child, other_child
                entry[2], entry[3] = 4 * place + quarter, height - 1
                waiting += 1
            elif count == len(ids):
                return -1
            else:
                places[count], ids[count] = 4 * place + quarter, child
                count += 1
    return count


@routine
def graft(heap: Heap, root: int, batch: GraftBatch, count: int) -> tuple[int, int]:
    """Put the leaves `batch.ids` into a tree at `batch.places`, as many as open few enough nodes.

    Returns the new root and how many went in. The caller has checked for GRAFT_ROOM. It copies
    the nodes on the leaves' paths, and then finds them a level at a time.
    """
    rows, opened = batch.open_nodes, batch.opened
    opened[:] = 0
    row, total, done, height = 0, 0, 0, DEPTH + 1
    rows[0, 0], rows[0, _OPENED_CHILDREN] = root, 0
    while done < count and total < _MOST_OPEN:
        place = batch.places[done]
        # Climb from the last leaf's parent to a node that holds this leaf too, and go down.
        while done and (place ^ batch.places[done - 1]) >> 2 * height:
            row, height = signed(rows[unsigned(row), _PARENT]) >> 2, height + 1
        while height > 1:
            height -= 1
            node, quarter = rows[unsigned(row)], place >> 2 * height & 3
            if node[_OPENED_CHILDREN + quarter] == 0:
                new_row = height * GRAFT_BATCH + opened[height]
                copy = rows[unsigned(new_row)]
                for inner in range(4):
                    copy[inner] = heap.units[node[quarter], inner]
                    copy[_OPENED_CHILDREN + inner] = 0
                copy[_PARENT] = 4 * row + quarter
                node[_OPENED_CHILDREN + quarter] = new_row
                opened[height] += 1
                total += 1
            row = signed(node[_OPENED_CHILDREN + quarter])
        rows[unsigned(row), place & 3] = batch.ids[done]
        done += 1
    for height in range(1, DEPTH + 1):
        layer = rows[height * GRAFT_BATCH :]
        find_batch(heap, NODES, layer, batch.found, opened[height])
        for n in range(opened[height]):
            rows[layer[n, _PARENT] >> 2, layer[n, _PARENT] & 3] = batch.found[n]
    return signed(rows[0, 0]), done


@kernel
def graft_rows(
    heap: Heap, root: int, batch: GraftBatch, places: Ints, rows: Rows
) -> tuple[int, int]:
    """`graft` for any number of leaves, while there is room."""
    done = 0
    while done < len(places) and has_room(heap, GRAFT_ROOM):
        count = min(GRAFT_BATCH, len(places) - done)
        for n in range(count):
            batch.places[n] = places[done + n]
            copy_leaf(rows, done + n, batch.leaves, n)
        find_batch(heap, LEAVES, batch.leaves, batch.ids, count)
        root, count = graft(heap, root, batch, count)
        done += count
    return root, done
