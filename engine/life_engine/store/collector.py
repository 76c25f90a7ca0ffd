"""Growing the table and collecting garbage, as generators that yield after each slice of work.

Both build a new table beside the old one. Between slices, edits go on using the old one, and the
heap's journal notes every entry that they touch. So what survives a collection is what the roots
reached when it began, and what the journal holds when it ends.
"""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from life_engine.crew import side_by_side, threads
from life_engine.kernels import collect
from life_engine.kernels import heap as layout
from life_engine.kernels.heap import CHUNK_UNITS, CHUNK_WORDS, LEAF_UNITS, LEAVES, Heap
from life_engine.kernels.jit import Ids, Ints
from life_engine.store.memory import new_record, reserve, touch_soon

_STACK_GROWTH = 20_000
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


def _workers_for(heap: Heap) -> int:
    return max(min(threads(), len(heap.table) // (2 * _SLOTS_A_SLICE)), 1)


def _fill_table(heap: Heap, table: Ints, marks: Ints) -> Generator[None, None, int]:
    """Entries lie in order of hash, so workers on parts that are far apart never meet."""

    def copy(entries: Ints, marks: Ints = marks) -> int:
        return collect.copy_entries(entries, table, marks, np.empty(1024, np.int64))

    entries, parts = 0, np.array_split(heap.table, _workers_for(heap))
    for start in range(0, len(parts[0]), _SLOTS_A_SLICE):
        yield
        pieces = (part[start : start + _SLOTS_A_SLICE] for part in parts)
        entries += sum(side_by_side([partial(copy, piece) for piece in pieces]))
    return entries + copy(heap.state["journal"][: heap.state["journal_length"]], _KEEP_ALL)


def _mark(heap: Heap, marks: Ints, roots: Ids, keep_results: bool) -> Iterator[None]:
    """The nodes that wait are dealt out afresh for each slice, so no worker is idle for long."""
    workers = _workers_for(heap)

    def mark(waiting: Ids, roots: Ids) -> tuple[Ids, Ids]:
        stack = np.empty(len(waiting) + _STACK_GROWTH, np.uint32)
        stack[: len(waiting)], batch = waiting, np.empty(collect.MARK_BATCH, np.uint32)
        marking = collect.Marking(marks, stack, batch, workers > 1)
        height, left = collect.mark(
            heap, marking, roots, len(waiting), keep_results, _NODES_A_SLICE
        )
        return stack[:height], roots[:left]

    waiting = roots[:0]
    while len(waiting) or len(roots):
        yield
        hands = [(waiting[n::workers], roots[n::workers].copy()) for n in range(workers)]
        results = side_by_side([partial(mark, *hand) for hand in hands])
        waiting, roots = (np.concatenate(parts) for parts in zip(*results, strict=True))


def grow_table(heap: Heap, table: Ints) -> Generator[None, None, Heap]:
    with _journaling(heap):
        yield from _fill_table(heap, table, _KEEP_ALL)
    return heap._replace(table=table)


def collect_garbage(heap: Heap, roots: Ids, keep_results: bool) -> Generator[None, None, Heap]:
    """Free what the roots do not reach, with or without the memoised results that they lead to."""
    marks = np.zeros(len(heap.survivors), np.int64)
    with _journaling(heap):
        yield from _mark(heap, marks, roots, keep_results)
        table = reserve(heap.table.shape, np.int64)
        touch_soon(table)
        entries = yield from _fill_table(heap, table, marks)
        collect.mark_journal(heap, marks)

    touched = heap.state["chunks_touched"]
    chunk_kinds = heap.chunk_kinds.copy()
    chunk_kinds[1:touched][_live_by_chunk(marks, touched)[1:] == 0] = layout.UNCLAIMED
    # A copy, so that an interrupt anywhere in here leaves the old heap whole.
    state = heap.state.copy()
    state["entries"], state["swept"] = entries, 0
    return heap._replace(
        table=table,
        survivors=marks,
        chunk_kinds=chunk_kinds,
        state=state,
        supply=new_record(layout.SUPPLY),
    )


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
