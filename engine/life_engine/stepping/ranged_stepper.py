"""The Larger than Life stepper's squares: from planes, on in time, and back to planes."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels import ranged
from life_engine.kernels.jit import Ints, unchecked
from life_engine.kernels.leaves import to_columns, to_places
from life_engine.kernels.ranged import KEY, ROW_SHIFT, Index, SquareSet
from life_engine.progress import report
from life_engine.rules import Rule
from life_engine.stepping.ranged_recipe import recipe_for
from life_engine.store import transfer
from life_engine.store.budget import Rank, budget
from life_engine.store.memory import new_record, reserve
from life_engine.store.planes import Planes, ids_of, occupied
from life_engine.store.store import EMPTY, spare_bytes, store

_FUEL_A_SLICE = 4_000_000
_SQUARES_A_SLICE = 16_384
_SPARE_SQUARES = 256
# Beside its cells: two entries with up to four slots each, a box, two changes and a flag.
_SQUARE_BYTES = 2 * (16 + 16) + 3 * 32 + 1


def _slices(count: int) -> Iterator[slice]:
    for start in range(0, count, _SQUARES_A_SLICE):
        report()
        yield slice(start, min(start + _SQUARES_A_SLICE, count))


def _new_index(capacity: int) -> Index:
    slots = np.zeros(2 << (capacity - 1).bit_length(), np.uint32)
    return Index(slots, np.zeros((capacity, 2), np.int64), np.ones(1, np.int64))


def _columns_and_rows(keys: Ints) -> tuple[Ints, Ints]:
    return keys & (1 << ROW_SHIFT) - 1, keys >> ROW_SHIFT


class RangedStepper:
    """A pattern as squares, and for each of their buffers the planes last published from it.

    An error or a cancellation in any method spoils it.
    """

    def __init__(self, planes: Planes, rule: Rule, generation: int) -> None:
        self._rule, self._recipe = rule, recipe_for(rule, spare_bytes() // 2)
        self._layers = int(self._recipe.settings["layers"])
        self._square_bytes = _SQUARE_BYTES + 2 * self._layers * 4 * LEAF_SIDE
        self._progress = progress = new_record(ranged.PROGRESS)
        source = progress["source"] = generation % 2
        self._published = [(EMPTY,) * len(planes)] * 2
        self._published[source] = planes
        most = budget.shares.heap_and_loans // 2 // self._square_bytes
        listed = transfer.list_leaves(occupied(planes), EMPTY, most)
        if listed is None:
            raise budget.exceeded("the pattern")
        places = listed[0]
        self._reserve(len(places))
        for plane, root in enumerate(planes):
            own = listed if len(planes) == 1 else transfer.list_leaves(root, EMPTY, len(places))
            assert own
            for part in _slices(len(own[0])):
                numbers = 1 + np.searchsorted(places, own[0][part])
                self._cells[numbers, source, plane] = transfer.leaf_rows(own[1][part])
        for part in _slices(len(places)):
            column, row = to_columns(places[part]), to_columns(places[part] >> 1)
            ranged.add_keys(self._squares.table, column | row << ROW_SHIFT)
            boxes = np.column_stack([column, row, column + 1, row + 1]) * LEAF_SIDE
            self._squares.changes[part] = boxes
            if len(planes) > 1:
                cells = self._cells[1:][part, source]
                cells[:, -1] = cells[:, 0] & ~np.bitwise_or.reduce(cells[:, 1:-1], axis=1)
        # These cells did not come from the other buffer's, so they must be overwritten too.
        progress["changes"] = progress["lasting"] = len(places)
        self._centre_a_block()

    def _centre_a_block(self) -> None:
        """Shift the lattice so that a small pattern needs one window, not four."""
        side = 1 << int(self._recipe.settings["block_log2"])
        boxes = self._squares.changes[: self._progress["changes"]]
        for axis, name in enumerate(("lattice_x", "lattice_y")):
            middle = (int(boxes[:, axis].min()) + int(boxes[:, axis + 2].max())) // 2
            self._progress[name] = (side // 2 - middle) % side & -LEAF_SIDE

    def _reserve(self, needed: int, held_bytes: int = 0) -> None:
        """New arrays, with room to spare, which fit in the budget beside `held_bytes`."""
        scratch = self._recipe.sums.nbytes + self._recipe.taps.nbytes
        for capacity in (2 * needed + _SPARE_SQUARES, needed * 9 // 8 + _SPARE_SQUARES):
            size = scratch + capacity * self._square_bytes
            if store.lend(self, size + held_bytes):
                break
        else:
            while not store.lend(self, size + held_bytes):
                if not budget.release(Rank.CACHE):
                    raise budget.exceeded("the pattern")
        self._bytes = size
        # One more square, since a strip that starts within the last reads on past it.
        self._cells = reserve((capacity + 1, 2, self._layers, LEAF_SIDE), np.uint32)
        self._squares = SquareSet(
            table=_new_index(capacity),
            cells=self._cells.reshape(-1, LEAF_SIDE),
            unpublished=np.zeros(capacity, np.uint8),
            changes=np.zeros((2 * capacity, 4), np.int64),
            blocks=_new_index(capacity),
            boxes=np.zeros((capacity, 4), np.int64),
            progress=self._progress,
        )

    def _make_room(self) -> None:
        """Move to new arrays, without the squares that have been empty for two generations."""
        old, old_cells, progress = self._squares, self._cells, self._progress
        count, blocks, changes = int(old.table.used[0]), old.blocks.used[0], progress["changes"]
        is_kept = np.concatenate([old_cells[part].any(axis=(1, 2, 3)) for part in _slices(count)])
        for buffer in range(2):
            self._publish(
                buffer, np.flatnonzero(~is_kept & (old.unpublished[:count] >> buffer & 1))
            )
        kept = np.flatnonzero(is_kept)
        self._reserve(int(max(len(kept), blocks, changes)), self._bytes)
        new = self._squares
        for part in _slices(len(kept)):
            self._cells[1:][part] = old_cells[kept[part]]
            new.unpublished[1:][part] = old.unpublished[kept[part]]
            ranged.add_keys(new.table, old.table.entries[kept[part], KEY])
        for part in _slices(blocks - 1):
            ranged.add_keys(new.blocks, old.blocks.entries[1:][part, KEY].copy())
        new.changes[:changes], new.boxes[:blocks] = old.changes[:changes], old.boxes[:blocks]
        store.lend(self, self._bytes)
        progress["is_full"] = 0

    def holds(self, planes: Planes, rule: Rule, generation: int) -> bool:
        """Whether this is what was published last."""
        source = self._progress["source"]
        in_step = (generation - int(source)) % rule.background_period == 0
        return in_step and ids_of(planes) == ids_of(self._published[source]) and rule == self._rule

    def step(self, generations: int) -> int:
        """A slice of work toward so many generations. Returns those it finished, maybe none."""
        progress = self._progress
        if not (progress["changes"] or progress["is_stepping"]):
            progress["source"] ^= generations % 2
            return generations
        if progress["is_full"]:
            self._make_room()
        run = unchecked(ranged.run_generations)
        return run(self._squares, self._recipe, min(generations, 1 << 60), _FUEL_A_SLICE)

    def census(self) -> int:
        """A number that is the same for two generations that differ only in place."""
        cells = self._cells[:, self._progress["source"]]
        parts = _slices(self._squares.table.used[0])
        return sum(int(np.bitwise_count(cells[part].view(np.uint64)).sum()) for part in parts)

    def publish(self) -> Planes:
        """The current generation: the changed squares, grafted into their buffer's last planes."""
        source, squares = int(self._progress["source"]), self._squares
        changed = np.flatnonzero(squares.unpublished[: squares.table.used[0]] & 1 << source)
        self._publish(source, changed)
        squares.unpublished[changed] &= 2 >> source
        return self._published[source]

    def _publish(self, buffer: int, numbers: NDArray[np.intp]) -> None:
        entries = int(store.heap.state["entries"])
        for part in _slices(len(numbers)):
            places = to_places(*_columns_and_rows(self._squares.table.entries[numbers[part], KEY]))
            order = np.argsort(places)
            places, chosen = places[order], numbers[part][order]
            self._published[buffer] = tuple(
                transfer.graft(root, places, self._cells[chosen, buffer, plane])
                for plane, root in enumerate(self._published[buffer])
            )
        store.short_lived_entries += max(int(store.heap.state["entries"]) - entries, 0)
