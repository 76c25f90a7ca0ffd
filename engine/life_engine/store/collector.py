"""Growing the table and collecting garbage, as generators that yield after each slice of work.

Both build a new table beside the old one. Between slices, edits go on using the old one, and the
heap's journal notes every entry that they touch. So what survives a collection is what the roots
reached when it began, and what the journal holds when it ends.
"""

from collections.abc import Generator, Iterator
from contextlib import contextmanager

import numpy as np

from life_engine.kernels import collect
from life_engine.kernels import heap as layout
from life_engine.kernels.heap import CHUNK_UNITS, CHUNK_WORDS, LEAF_UNITS, LEAVES, Heap
from life_engine.kernels.jit import Ids, Ints
from life_engine.store.memory import reserve, touch_soon

MAX_LEVELS = 4200
_NODES_A_SLICE = 50_000
_SLOTS_A_SLICE = 250_000
_KEEP_ALL = np.zeros(0, np.int64)


@contextmanager
def _journaling(heap: Heap) -> Iterator[None]:
    heap.state["journaling"] = 1
    try:
        yield
    finally:
        heap.state["journaling"] = heap.state["journal_length"] = 0


def _fill_table(heap: Heap, table: Ints, marks: Ints) -> Generator[None, None, int]:
    entries, scratch = 0, np.empty(1024, np.int64)
    for start in range(0, len(heap.table), _SLOTS_A_SLICE):
        yield
        entries += collect.copy_entries(
            heap.table[start : start + _SLOTS_A_SLICE], table, marks, scratch
        )
    journal = heap.state["journal"][: heap.state["journal_length"]]
    return entries + collect.copy_entries(journal, table, _KEEP_ALL, scratch)


def grow_table(heap: Heap, table: Ints) -> Generator[None, None, Heap]:
    with _journaling(heap):
        yield from _fill_table(heap, table, _KEEP_ALL)
    return heap._replace(table=table)


def collect_garbage(heap: Heap, roots: Ids, keep_results: bool) -> Generator[None, None, Heap]:
    """Free what the roots do not reach, with or without the memoised results that they lead to."""
    marks = np.zeros(len(heap.survivors), np.int64)
    stack = np.empty(5 * collect.MARK_BATCH * MAX_LEVELS, np.uint32)
    marking = collect.Marking(marks, stack, np.empty(collect.MARK_BATCH, np.uint32))
    with _journaling(heap):
        height = 0
        while height or len(roots):
            yield
            height, left = collect.mark(heap, marking, roots, height, keep_results, _NODES_A_SLICE)
            roots = roots[:left]
        table = reserve(heap.table.shape, np.int64)
        touch_soon(table)
        entries = yield from _fill_table(heap, table, marks)
        collect.mark_journal(heap, marks)

    touched = heap.state["chunks_touched"]
    chunk_kinds = heap.chunk_kinds.copy()
    chunk_kinds[1:touched][_live_by_chunk(marks, touched)[1:] == 0] = layout.UNCLAIMED
    # A copy, so that an interrupt anywhere in here leaves the old heap whole.
    state = heap.state.copy()
    state["entries"] = entries
    state["next_id"] = state["last_id"] = state["swept"] = 0
    return heap._replace(table=table, survivors=marks, chunk_kinds=chunk_kinds, state=state)


def _live_by_chunk(marks: Ints, chunks: int) -> Ints:
    words = marks[: chunks * CHUNK_WORDS].view(np.uint64).reshape(-1, CHUNK_WORDS)
    counts: Ints = np.bitwise_count(words).sum(axis=1, dtype=np.int64)
    return counts


def occupancy(heap: Heap, chunk_limit: int) -> tuple[int, float]:
    """After a collection: the bytes alive, and how full the heap is for its fullest kind."""
    live, kinds = _live_by_chunk(heap.survivors, heap.state["chunks_touched"]), heap.chunk_kinds
    # Chunks past the limit may hold live data, but give no room.
    usable = kinds[: max(chunk_limit, 0)]
    unclaimed = np.count_nonzero(usable == layout.UNCLAIMED)
    live_units, fullness = 0, 0.0
    for kind in range(heap.state["kinds"]):
        units = LEAF_UNITS if kind == LEAVES else 1
        used = int(live[kinds[: len(live)] == kind].sum()) * units
        # Each kind's supply of ids may claim chunks before the others get their turn.
        chunks = int(np.count_nonzero(usable == kind)) + unclaimed / int(heap.state["kinds"])
        room = chunks * CHUNK_UNITS - layout.SUPPLY_SIZE * units
        live_units, fullness = live_units + used, max(fullness, used / room if room > 0 else 1.0)
    return live_units * layout.UNIT_BYTES, fullness
