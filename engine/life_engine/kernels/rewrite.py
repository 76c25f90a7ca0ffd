"""Edits on nodes: set operations, mirrors, shifts and crops, each as one memoised recursion.

An edit turns a key of four words into a node. Either the key settles it at once, or it gives the
keys of the node's four children. The cost follows the number of distinct keys, not of cells.

- Set operations: the key is the two operands.
- MIRROR: the node. `x` and `y` say whether to flip those axes, after swapping them if `width` is 1.
- WINDOW: four nodes in a square; the result is the node-sized window at (`x`, `y`) inside them.
- CROP: the node, then its left column and its top row, each WITHIN if the rectangle spans it.
- CONVERT: up to four nodes in the same place. `x` is the address of a `_convert_square`.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from life_engine.geometry import FIELD_LEVEL, FIELD_SIDE, LEAF_LEVEL, LEAF_SIDE
from life_engine.kernels.heap import (
    LEAVES,
    LOW_HALF,
    NO_ROOM,
    PAUSED,
    Heap,
    find_batch,
    find_node,
    has_room,
    hash_key,
    home_slot,
    key_bits,
    keys_differ,
    leaf_row,
)
from life_engine.kernels.jit import Ids, Rows, by_address, inline, kernel, signed

UNION, INTERSECTION, SYMMETRIC_DIFFERENCE, DIFFERENCE, MIRROR, WINDOW, CROP, CONVERT = range(8)
WITHIN, OUTSIDE = 1, 2  # no node starts at these coordinates
UNSETTLED = -1
CONVERT_ROOM = 128

REWRITE_STATE = np.dtype([("level", "i8"), ("memo_writes", "i8")])


class Operation(NamedTuple):
    operation: int
    x: int = 0
    y: int = 0
    width: int = 0
    height: int = 0


class Rewrite(NamedTuple):
    """An edit in progress. The first three arrays are indexed by level."""

    keys: Rows
    children: Rows
    children_done: Ids
    memo: Rows  # a key and its result in each row; a new key evicts an old one
    # Scratch space, of CONVERT_ROOM rows and ids.
    leaf: Rows
    leaf_id: Ids
    state: Annotated[Any, REWRITE_STATE]


@by_address
def _convert_square(heap: Heap, key: Ids, plane: int, rows: Rows, ids: Ids) -> int:  # type: ignore[empty-body]
    """The result for a key of the leaves' level, in at most CONVERT_ROOM look-ups."""


@inline
def _side_of(start: int, length: int, first: int, level: int) -> int:
    """WITHIN or OUTSIDE if a node's span from `first` is all so, and otherwise `first` itself."""
    offset, size = (first - start) & LOW_HALF, 1 << level
    if first == WITHIN or length >= FIELD_SIDE or offset + size <= length:
        return WITHIN
    return OUTSIDE if offset >= length and offset + size <= FIELD_SIDE else first


@inline
def _settle(edit: Operation, keys: Rows, level: int) -> int:
    """The result, if it is plain without recursion. Blanks the parts of the key that are unused."""
    key, operation = keys[level], edit.operation
    a, b = signed(key[0]), signed(key[1])
    if operation == WINDOW:
        dx, dy = edit.x & ((1 << level) - 1), edit.y & ((1 << level) - 1)
        if dx == 0:
            key[1] = key[3] = 0
        if dy == 0:
            key[2] = key[3] = 0
        return a if dx | dy == 0 or not key_bits(keys, level) else UNSETTLED
    if operation == CROP:
        key[1] = _side_of(edit.x, edit.width, key[1], level)
        key[2] = _side_of(edit.y, edit.height, key[2], level)
        if a == 0 or key[1] == OUTSIDE or key[2] == OUTSIDE:
            return 0
        return a if key[1] == WITHIN and key[2] == WITHIN else UNSETTLED
    if operation in (MIRROR, CONVERT):
        return UNSETTLED if key_bits(keys, level) else 0
    if a and b and a != b:
        return UNSETTLED
    # With equal or empty operands, the operation on their ids gives the id of the result.
    return _combine(operation, a, b)


@inline
def _combine(operation: int, a: int, b: int) -> int:
    if operation == UNION:
        return a | b
    if operation == INTERSECTION:
        return a & b
    return a ^ b if operation == SYMMETRIC_DIFFERENCE else a & ~b


@inline
def _key_child(heap: Heap, edit: Operation, keys: Rows, level: int, quarter: int) -> None:
    key, child = keys[level], keys[level - 1]
    x, y = quarter & 1, quarter >> 1
    child[1] = child[2] = child[3] = 0
    if edit.operation == WINDOW:
        for corner in range(4):
            column = x + (corner & 1) + (edit.x >> (level - 1) & 1)
            row = y + (corner >> 1) + (edit.y >> (level - 1) & 1)
            child[corner] = heap.units[key[(row & 2) + (column >> 1)], (row & 1) * 2 + (column & 1)]
    elif edit.operation == MIRROR:
        x, y = x ^ edit.x, y ^ edit.y
        child[0] = heap.units[key[0], 2 * x + y if edit.width else 2 * y + x]
    elif edit.operation == CROP:
        child[0] = heap.units[key[0], quarter]
        child[1] = WITHIN if key[1] == WITHIN else key[1] + (x << (level - 1))
        child[2] = WITHIN if key[2] == WITHIN else key[2] + (y << (level - 1))
    else:
        for word in range(4):
            child[word] = heap.units[key[word], quarter]


@inline
def _mirror_leaf(heap: Heap, edit: Operation, source: int, leaf: Rows) -> None:
    rows = leaf[0]
    for y in range(LEAF_SIDE):
        rows[y] = leaf_row(heap.units, source, y)
    # Each operation on the square is the same operation on its quarters, at every scale.
    for span, low in (
        (16, 0xFFFF),
        (8, 0xFF00FF),
        (4, 0xF0F0F0F),
        (2, 0x33333333),
        (1, 0x55555555),
    ):
        for pair in range(LEAF_SIDE // 2):
            y = pair + (pair & -span)
            nw, ne = rows[y] & low, rows[y] >> span & low
            sw, se = rows[y + span] & low, rows[y + span] >> span & low
            if edit.width:
                ne, sw = sw, ne
            if edit.x:
                nw, ne, sw, se = ne, nw, se, sw
            if edit.y:
                nw, ne, sw, se = sw, se, nw, ne
            rows[y], rows[y + span] = nw | ne << span, sw | se << span


@inline
def _edit_leaf(heap: Heap, edit: Operation, key: Ids, leaf: Rows) -> None:
    units, operation = heap.units, edit.operation
    if operation == MIRROR:
        _mirror_leaf(heap, edit, key[0], leaf)
    elif operation == WINDOW:
        for y in range(LEAF_SIDE):
            row = y + edit.y % LEAF_SIDE
            west = row // LEAF_SIDE * 2
            both = leaf_row(units, key[west], row % LEAF_SIDE)
            both |= leaf_row(units, key[west + 1], row % LEAF_SIDE) << LEAF_SIDE
            leaf[0, y] = both >> edit.x % LEAF_SIDE
    elif operation == CROP:
        columns = 0
        for x in range(LEAF_SIDE):
            columns |= (key[1] == WITHIN or (key[1] + x - edit.x) & LOW_HALF < edit.width) << x
        for y in range(LEAF_SIDE):
            inside = key[2] == WITHIN or (key[2] + y - edit.y) & LOW_HALF < edit.height
            leaf[0, y] = leaf_row(units, key[0], y) & columns if inside else 0
    else:
        for y in range(LEAF_SIDE):
            leaf[0, y] = _combine(operation, leaf_row(units, key[0], y), leaf_row(units, key[1], y))


@kernel
def resume_rewrite(heap: Heap, job: Rewrite, edit: Operation, fuel: int) -> int:
    """Work on from `keys[FIELD_LEVEL]`. Returns the new root, PAUSED or NO_ROOM."""
    keys, memo, state = job.keys, job.memo, job.state
    for _ in range(fuel):
        level = state.level
        done = job.children_done[level]
        result = _settle(edit, keys, level) if done == 0 else UNSETTLED
        if result == UNSETTLED and done in (0, 4):
            slot = home_slot(hash_key(keys, level), len(memo))
            if done == 0 and not keys_differ(keys, level, memo, slot):
                result = memo[slot, 4]
            elif done == 4 or level == LEAF_LEVEL:
                if not has_room(heap, CONVERT_ROOM):
                    return NO_ROOM
                if level == LEAF_LEVEL and edit.operation == CONVERT:
                    result = _convert_square(
                        edit.x, heap, keys[level], edit.y, job.leaf, job.leaf_id
                    )
                elif level == LEAF_LEVEL:
                    _edit_leaf(heap, edit, keys[level], job.leaf)
                    find_batch(heap, LEAVES, job.leaf, job.leaf_id, 1)
                    result = job.leaf_id[0]
                else:
                    result = find_node(heap, job.children, level)
                for word in range(4):
                    memo[slot, word] = keys[level, word]
                memo[slot, 4] = result
                state.memo_writes += 1
        if result == UNSETTLED:
            _key_child(heap, edit, keys, level, done)
            job.children_done[level - 1] = 0
            state.level -= 1
        elif level == FIELD_LEVEL:
            return signed(result)
        else:
            job.children[level + 1, job.children_done[level + 1]] = result
            job.children_done[level + 1] += 1
            state.level += 1
    return PAUSED
