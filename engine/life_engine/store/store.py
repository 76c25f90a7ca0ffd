"""The heap's owner: pinned roots, the writers' lock, and making room."""

import os
import threading
import weakref
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Protocol, cast

import numpy as np

from life_engine.crew import has_chore
from life_engine.errors import MemoryBudgetError
from life_engine.kernels import heap as layout
from life_engine.kernels.heap import CHUNK_UNITS, CHUNK_WORDS, NO_ROOM, PAUSED, UNIT_BYTES, Heap
from life_engine.kernels.jit import Ids, Ints
from life_engine.progress import report
from life_engine.store import collector
from life_engine.store.budget import Rank, budget
from life_engine.store.memory import HUGE_PAGE, new_record, reserve, touch_soon

CHUNK_BYTES = CHUNK_UNITS * UNIT_BYTES
FIRST_TABLE_SLOTS = 1 << 16
# Smaller tables grow faster and sooner: there, time is worth more than memory.
LARGE_TABLE = 1 << 22
# Small jobs never outgrow the first heap, and so never reserve the budget.
FIRST_CHUNKS = 128
# At this load the table grows or, at its largest, is collected.
FULL_LOAD = 0.7
# Chunks held back so that edits can go on during a collection.
SPARE_CHUNKS = 32
MOST_CHUNKS_AHEAD, _ENTRIES_OF_A_SMALL_JOB = 192, 5000
# Each worker may pass the table's limit by its uncounted entries, and holds some chunks in supply.
_SLOTS_A_WORKER, _CHUNKS_A_WORKER = 8192, 32
# If a collection leaves the heap fuller than the first, memoised results go; then the second fails.
CROWDED, FULL = 0.6, 0.9
# Snapshots of tiles are garbage within a frame or two. Where they fill the table, it is
# collected instead of grown, which keeps the memory small and in the cache.
SHORT_LIVED_ENTRIES = 50_000

_pinned: dict["weakref.ref[Root]", int] = {}


class Root:
    """Keeps a node alive. Make one only under the lock, or for a node that another keeps alive."""

    __slots__ = ("__weakref__", "id")

    def __init__(self, node: int) -> None:
        # Unpinning runs no Python code, where a Ctrl+C would be swallowed.
        self.id = _pinned[weakref.ref(self, _pinned.pop)] = node


EMPTY = Root(0)


class Writer(Protocol):
    """Work that makes nodes, in slices of a few milliseconds."""

    def resume(self, heap: Heap) -> int:
        """Run a slice under the lock. Returns the finished node, PAUSED or NO_ROOM."""

    def roots(self) -> Ids:
        """The ids that the unfinished work holds. Zeros may be among them."""


class HeapFull(Exception):
    """A collection freed too little."""


def _reserve_heap(chunks: int, table: Ints) -> Heap:
    units = reserve((chunks * CHUNK_UNITS, UNIT_BYTES // 4), np.uint32)
    return Heap(
        nodes=units.reshape(-1).view(layout.NODE),
        units=units,
        table=table,
        survivors=np.zeros(chunks * CHUNK_WORDS, np.int64),
        chunk_kinds=np.full(chunks, layout.UNCLAIMED, np.uint8),
        state=new_record(layout.HEAP_STATE),
        supply=new_record(layout.SUPPLY),
    )


def _chunk_limit(heap: Heap) -> int:
    return min(budget.heap_bytes // CHUNK_BYTES, len(heap.chunk_kinds)) - SPARE_CHUNKS


class Store:
    """Readers use `heap` as it stands: it is replaced, never resized. Writers use `write`."""

    def __init__(self) -> None:
        # Never taken twice: it is an RLock because only its owner can release one.
        self._lock = threading.RLock()
        # A thread waits for the lock while holding this, so the holder cannot snatch it back.
        self._turnstile = threading.Lock()
        self._writers: set[Writer] = set()
        self._held: set[Writer] = set()
        self._upkeep: Iterator[None] | None = None
        self.live_bytes = self._chunks_ready = 0
        self._supplies: list[object] = [None]
        self._next_table: Ints | None = None
        self._next_heap: Heap | None = None
        self.short_lived_entries = 0
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=self._acquire,
                after_in_parent=self._lock.release,
                after_in_child=self._forked,
            )

    def _forked(self) -> None:
        self._turnstile = threading.Lock()
        self._lock.release()

    def _acquire(self) -> None:
        with self._turnstile:
            self._lock.acquire()

    @cached_property
    def heap(self) -> Heap:
        heap = _reserve_heap(FIRST_CHUNKS, reserve((FIRST_TABLE_SLOTS,), np.int64))
        heap.chunk_kinds[0] = layout.RESERVED
        heap.state["chunks_touched"], heap.state["kinds"] = 1, layout.SMALL_LEAVES
        self._set_limits(heap)
        # Of threads that race to here, all get the first one's.
        return cast(Heap, vars(self).setdefault("heap", heap))

    def set_budget(self, megabytes: int) -> None:
        with self._turnstile, self._lock:
            budget.resize(megabytes)
            self._upkeep = self._next_table = self._next_heap = None
            self._set_limits(self.heap)

    def _larger_heap(self) -> Heap:
        if self._next_heap is None:
            no_table = np.zeros(0, np.int64)
            self._next_heap = _reserve_heap(budget.shares.heap // CHUNK_BYTES, no_table)
        return self._next_heap

    def _move_heap(self) -> None:
        """Copy into the budget's whole share. Ids keep their meaning, so readers may use either."""
        old, new, self._next_heap = self.heap, self._larger_heap(), None
        units = old.state["chunks_touched"] * CHUNK_UNITS
        new.units[:units] = old.units[:units]
        new.survivors[: len(old.survivors)] = old.survivors
        new.chunk_kinds[: len(old.chunk_kinds)] = old.chunk_kinds
        self.heap = new._replace(table=old.table, state=old.state, supply=old.supply)
        self._chunks_ready = 0

    def _can_grow(self) -> bool:
        return self.heap.table.nbytes < budget.shares.table - 8

    def _set_limits(self, heap: Heap) -> None:
        spare = self._upkeep is not None
        heap.state["entry_limit"] = int(len(heap.table) * (FULL_LOAD + 0.2 * spare))
        heap.state["chunk_limit"] = _chunk_limit(heap) + SPARE_CHUNKS * spare

    def heaps_for(self, workers: int) -> list[Heap]:
        """The heap as each worker sees it, for as many as it has room for. Hold the lock."""
        heap = self.heap
        workers = min(
            workers, len(heap.table) // _SLOTS_A_WORKER, len(heap.chunk_kinds) // _CHUNKS_A_WORKER
        )
        if self._supplies[0] is not heap.supply:  # A collection has freed the ids in the old ones.
            self._supplies = [heap.supply]

        while len(self._supplies) < workers:
            self._supplies.append(new_record(layout.SUPPLY))
        return [heap, *(heap._replace(supply=supply) for supply in self._supplies[1:workers])]

    def admit_small_leaves(self) -> None:
        with self._turnstile, self._lock:
            self.heap.state["kinds"] = layout.KINDS

    def spare_bytes(self) -> int:
        return budget.spare(int(self.heap.state["chunks_touched"]) * CHUNK_BYTES)

    def lend(self, borrower: object, size: int) -> bool:
        """Count `size` bytes against the budget for as long as `borrower` lives, if they fit."""
        with self._turnstile, self._lock:
            if size - budget.loans.get(borrower, 0) > max(self.spare_bytes(), 0):
                return False
            budget.loans[borrower] = size
            self._set_limits(self.heap)
            return True

    @contextmanager
    def holding(self, writer: Writer) -> Iterator[None]:
        """Keep what `writer.roots()` names through every collection, between its writes too."""
        self._held.add(writer)
        try:
            yield
        finally:
            self._held.discard(writer)

    def write(
        self, writer: Writer, memoises: bool = False, between: Callable[[], None] = report
    ) -> Root:
        """Run a writer to its end, taking turns with others, and making room as it needs.

        One that `memoises` follows results, which a collection may be freeing, so it helps to
        finish the collection first. It also gets HeapFull, to try a smaller step, before anything
        that the user may want is released.
        """
        # Only a collection that this writer began can fail it: an older one saw older roots.
        failures: list[bool] = []
        self._writers.add(writer)
        try:
            while True:
                try:
                    self._acquire()
                    if self._upkeep:
                        self._keep_up()
                    if not (memoises and self._upkeep):
                        outcome = writer.resume(self.heap)
                        if outcome >= 0:
                            return Root(outcome)
                        self._look_ahead()
                        if outcome == NO_ROOM and not (self._upkeep or failures):
                            self._begin(self._make_room(failures))
                finally:
                    # Ctrl+C may come before the lock is taken, or in any call before its release.
                    try:  # noqa: SIM105
                        self._lock.release()
                    except RuntimeError:
                        pass
                if failures:
                    if memoises:
                        raise HeapFull
                    failures.clear()
                    release_something()
                between()
        finally:
            self._writers.discard(writer)

    def attempt(self, work: Callable[[Heap], int]) -> Root | None:
        """One slice of work that memoises, and is dropped unless that finishes it."""
        with self._turnstile, self._lock:
            outcome = PAUSED if self._upkeep else work(self.heap)
            return Root(outcome) if outcome >= 0 else None

    def _begin(self, upkeep: Iterator[None]) -> None:
        self._upkeep = upkeep
        self._keep_up()
        self._set_limits(self.heap)

    def _keep_up(self) -> None:
        assert self._upkeep
        for _ in self._upkeep:
            return
        self._upkeep = None
        self._set_limits(self.heap)

    def _larger_table(self) -> Ints:
        if self._next_table is None:
            slots = len(self.heap.table)
            slots = slots * 4 if slots < LARGE_TABLE else slots * 4 // 3
            self._next_table = reserve((min(slots, budget.shares.table // 8),), np.int64)
            if self._next_table.nbytes > HUGE_PAGE:
                touch_soon(self._next_table)
        return self._next_table

    def _look_ahead(self) -> None:
        """During long work, get the memory that it is about to need ready."""
        state = self.heap.state
        touched = int(state["chunks_touched"])
        if state["entries"] < _ENTRIES_OF_A_SMALL_JOB:
            return
        if len(self.heap.chunk_kinds) == FIRST_CHUNKS:
            # There is least to copy now. If the system refuses, the job may yet fit as it is.
            with suppress(MemoryBudgetError):
                if self._next_heap is None:
                    touch_soon(self._larger_heap().units[: FIRST_CHUNKS * CHUNK_UNITS])
                elif not (self._upkeep or has_chore()):
                    self._move_heap()
                    self._set_limits(self.heap)
            return
        wanted = min(touched + min(touched + 128, MOST_CHUNKS_AHEAD), state["chunk_limit"])
        if 2 * (self._chunks_ready - touched) < wanted - touched and wanted > self._chunks_ready:
            start, self._chunks_ready = max(self._chunks_ready, touched), wanted
            touch_soon(self.heap.units[start * CHUNK_UNITS : wanted * CHUNK_UNITS])
        nearly_full = state["entries"] > 0.95 * state["entry_limit"] > 2 * self.short_lived_entries
        if nearly_full and self._can_grow() and not self._upkeep:
            self._larger_table()

    def _make_room(self, failures: list[bool]) -> Iterator[None]:
        state, slots = self.heap.state, len(self.heap.table)
        table_is_full = state["entry_limit"] - state["entries"] < layout.SUPPLY_SIZE
        if table_is_full and self._can_grow():
            if self.short_lived_entries > max(state["entries"] // 2, SHORT_LIVED_ENTRIES):
                yield from self._collect(keep_results=True)
            if self.heap.state["entries"] > slots * FULL_LOAD / (4 if slots < LARGE_TABLE else 2):
                table, self._next_table = self._larger_table(), None
                self.heap = yield from collector.grow_table(self.heap, table)
            return
        if not table_is_full and len(self.heap.chunk_kinds) < budget.shares.heap // CHUNK_BYTES:
            self._move_heap()
        if not table_is_full and state["chunk_limit"] < _chunk_limit(self.heap):
            return  # The heap has moved, or a loan has ended.
        for keep_results, tolerable in ((True, CROWDED), (False, FULL)):
            if (yield from self._collect(keep_results)) <= tolerable:
                return
        failures.append(True)

    def _collect(self, keep_results: bool) -> Generator[None, None, float]:
        """Returns how full the heap or the table then is."""
        self._next_table = None  # the budget has room for two tables, not three
        held = [writer.roots() for writer in self._writers | self._held]
        roots = np.concatenate([np.array([*_pinned.copy().values()], np.uint32), *held])
        self.heap = yield from collector.collect_garbage(self.heap, roots, keep_results)
        self.short_lived_entries = 0
        self.live_bytes, fullness = collector.occupancy(self.heap, _chunk_limit(self.heap))
        most_entries = max(budget.shares.table // 8, len(self.heap.table)) * FULL_LOAD
        return max(fullness, int(self.heap.state["entries"]) / most_entries)


store = Store()


def release_something() -> None:
    """Have a pattern's holder give some up, or raise if none will."""
    if not budget.release():
        raise budget.exceeded("the pattern")


def set_memory_budget(megabytes: int) -> None:
    """Limit the memory of all patterns, memoised results and work in this process together."""
    store.set_budget(megabytes)


def memory_usage() -> tuple[int, int]:
    """The bytes that were alive at the last collection, and the bytes that may be."""
    return store.live_bytes, int(budget.shares.heap * FULL)


def spare_bytes() -> int:
    """What `borrowing` can get now without asking anyone to release."""
    return max(store.spare_bytes(), 0)


class _Loan:
    """Stands for a borrower that has no object of its own."""


@contextmanager
def borrowing(size: int, subject: str = "the work") -> Iterator[None]:
    """Count `size` bytes of working memory against the budget, or raise MemoryBudgetError."""
    loan = _Loan()
    while not store.lend(loan, size):
        if not budget.release(Rank.CACHE):
            raise budget.exceeded(subject)
    try:
        yield
    finally:
        budget.loans.pop(loan, None)
