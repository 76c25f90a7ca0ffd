"""Marking what is alive, and copying its entries into a new table, a slice at a time."""

from typing import NamedTuple

from life_engine.kernels.heap import (
    CHUNK_UNITS,
    LOW_HALF,
    NODES,
    STEP_MASK,
    Heap,
    home_in,
    next_slot,
    prefetch_node,
)
from life_engine.kernels.jit import Ids, Ints, inline, kernel, signed, unsigned
from life_engine.kernels.vectors import Memory, Value, vector_code

# Marking takes this many nodes off the stack at once, so that their cache misses overlap. Each
# brings at most five more.
MARK_BATCH, MOST_PUSHED = 32, 5


class Marking(NamedTuple):
    marks: Ints  # a bit for each id
    stack: Ids
    batch: Ids
    shared: bool  # whether other workers are marking too


@vector_code(Ints, int)
def _mark_shared(marks: Memory, found: Value) -> None:
    marks.atomically("or", found >> 6, found.constant(1) << (found & 63))


@inline
def _is_marked(marks: Ints, found: int) -> int:
    return signed(marks[unsigned(found >> 6)] >> (found & 63) & 1)


@inline
def _visit(heap: Heap, marking: Marking, found: int, height: int) -> int:
    if found == 0 or _is_marked(marking.marks, found):
        return height
    if marking.shared:
        _mark_shared(marking.marks, found)
    else:
        marking.marks[found >> 6] |= 1 << (found & 63)
    if heap.chunk_kinds[found // CHUNK_UNITS] != NODES:
        return height
    prefetch_node(heap.units, found)
    marking.stack[height] = found
    return height + 1


@kernel
def mark(
    heap: Heap, marking: Marking, roots: Ids, height: int, keep_results: bool, fuel: int
) -> tuple[int, int]:
    """Mark on from a stack of this height and then from `roots`, last first.

    Returns the new height, and how many roots are left.
    """
    left = len(roots)
    while fuel > 0 and (height or left) and height + MOST_PUSHED * MARK_BATCH < len(marking.stack):
        count = min(height, MARK_BATCH)
        height -= count
        fuel -= count + 1
        for n in range(count):
            marking.batch[n] = marking.stack[height + n]
        for n in range(count):
            node = heap.nodes[marking.batch[n]]
            for quarter in range(4):
                height = _visit(heap, marking, node.children[quarter], height)
            if not keep_results:
                node.tag = 0
            elif node.tag & STEP_MASK:
                height = _visit(heap, marking, node.result, height)
        if count == 0:
            left -= 1
            height = _visit(heap, marking, roots[left], height)
    return height, left


@kernel
def copy_entries(entries: Ints, table: Ints, marks: Ints, chosen: Ints) -> int:
    """Add to `table` the entries that it lacks: the marked ones, or all if `marks` is empty.

    Returns how many were added. `chosen` is scratch space.
    """
    added = 0
    for start in range(0, len(entries), len(chosen)):
        # Choosing first, with no branch, spares a wrong guess for every other slot.
        count = 0
        for entry in entries[start : start + len(chosen)]:
            chosen[unsigned(count)] = entry
            count += _is_marked(marks, entry & LOW_HALF) if len(marks) else signed(entry != 0)
        for entry in chosen[:count]:
            slot = home_in(table, entry >> 32)
            while table[unsigned(slot)] != 0 and table[unsigned(slot)] != entry:
                slot = next_slot(slot, len(table))
            added += table[unsigned(slot)] == 0
            table[unsigned(slot)] = entry
    return added


@kernel
def mark_journal(heap: Heap, marks: Ints) -> None:
    """Keep what writers used since marking began. A revived node's result may be gone."""
    for index in range(heap.state.journal_length):
        entry = heap.state.journal[index]
        found = entry & LOW_HALF
        if not _is_marked(marks, found):
            marks[found >> 6] |= 1 << (found & 63)
            if entry >> 32 & 3 == NODES:
                heap.nodes[found].tag = 0
