"""Population and extent. Like all readers, these need no lock."""

from life_engine.geometry import FIELD_LEVEL, FIELD_SIDE, LEAF_LEVEL, LEAF_SIDE
from life_engine.kernels.heap import (
    Heap,
    leaf_columns,
    leaf_population,
    leaf_row,
    prefetch_leaf,
    prefetch_node,
)
from life_engine.kernels.jit import Ids, Rows, inline, kernel, signed
from life_engine.kernels.vectors import highest_bit, lowest_bit

NO_LINE, FRONTIER_FULL = -1, -2


@kernel
def count_cells(heap: Heap, root: int, path: Ids, fuel: int) -> bool:
    """Fill in the population of every node below the root; says whether that is finished.

    Counts stay in the nodes, so the next call takes up where this one stopped, and threads that
    race only write the same numbers. The root's own count could overflow, and is left alone.
    """
    level = FIELD_LEVEL
    path[level] = root
    for _ in range(fuel):
        node = heap.nodes[path[level]]
        total, uncounted = 0, 0
        for quarter in range(4):
            child = node.children[quarter]
            if level == LEAF_LEVEL + 1:
                total += leaf_population(heap.units, child)
            elif child and heap.nodes[child].population == 0:
                uncounted = child
                for inner in range(4):
                    prefetch_leaf(heap.units, heap.units[child, inner])
            else:
                total += heap.nodes[child].population
        if uncounted:
            level -= 1
            path[level] = uncounted
        elif level == FIELD_LEVEL:
            return True
        else:
            node.population = total
            level += 1
    return False


@inline
def _occupied_lines(heap: Heap, leaf: int, rows: bool) -> int:
    if not rows:
        return signed(leaf_columns(heap.units, leaf))
    lines = 0
    for y in range(LEAF_SIDE):
        lines |= (leaf_row(heap.units, leaf, y) != 0) << y
    return lines


@kernel
def first_line(heap: Heap, root: int, rows: bool, backward: bool, start: int, lists: Rows) -> int:
    """The first occupied column (or row) from `start` on; if `backward`, both count from the end.

    It descends along a line, holding the distinct nodes that the line crosses. `lists` has two
    rows for those, and a third, of a power-of-two length, to spot repeats.
    """
    across = 2 if rows else 1
    along, near = 3 - across, across if backward else 0
    far, seen = across - near, lists[2]
    while start < FIELD_SIDE:
        seen[:] = 0
        lists[FIELD_LEVEL & 1, 0] = root
        count, fallback = 1, FIELD_SIDE
        for level in range(FIELD_LEVEL, LEAF_LEVEL, -1):
            crossed, below = lists[level & 1], lists[~level & 1]
            half, near_life, far_life = 1 << (level - 1), 0, 0
            for n in range(count):
                children = heap.units[crossed[n]]
                near_life |= children[near] | children[near + along]
                far_life |= children[far] | children[far + along]
            if not start & half and not near_life:
                start = (start | half) & -half
            elif not start & half and far_life:
                fallback = (start | half) & -half
            side, found = far if start & half else near, 0
            for n in range(2 * count):
                child = heap.units[crossed[n >> 1], side + along * (n & 1)]
                slot = (child * 0x9E3779B1 >> 12) & (len(seen) - 1)
                if child and seen[slot] != child:
                    if found == len(below):
                        return FRONTIER_FULL
                    prefetch_node(heap.units, child)
                    below[found] = seen[slot] = child
                    found += 1
            count = found
        lines = 0
        for n in range(count):
            lines |= _occupied_lines(heap, lists[LEAF_LEVEL & 1, n], rows)
        skip = start % LEAF_SIDE
        if backward and lines & ((1 << LEAF_SIDE - skip) - 1):
            return signed(start + LEAF_SIDE - 1 - highest_bit(lines << skip & 0xFFFFFFFF))
        if not backward and lines >> skip:
            return signed(start + lowest_bit(lines >> skip))
        start = fallback
    return NO_LINE
