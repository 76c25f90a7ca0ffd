"""The tile stepper's driver: from a root to tiles, on in time, and back to a root."""

from collections.abc import Callable
from typing import cast

import numpy as np

from life_engine.geometry import FIELD_SIDE, LEAF_SIDE, to_tree
from life_engine.kernels import tile_tree, tiles
from life_engine.kernels.heap import Heap
from life_engine.kernels.jit import Bytes, Ids, Rows, unchecked
from life_engine.kernels.tile_tree import TILES, Field, Tiles
from life_engine.progress import report
from life_engine.rules import Rule
from life_engine.stepping.program import program_for
from life_engine.store import transfer
from life_engine.store.budget import budget
from life_engine.store.memory import new_record, reserve
from life_engine.store.store import EMPTY, Root, store

# Its record, two buffers, flags, a branch and four list entries.
TILE_BYTES = tile_tree.TILE.itemsize + 2 * 4 * LEAF_SIDE + 1 + 20 + 16
_FIRST_SLICE_TILES, _TILES_A_SLICE = 3000, 16_384
_MAX_PASSES = 1 << 60


class TilesFull(Exception):
    """The tiles need more than the budget has left."""


def most_leaves() -> int:
    """The largest pattern that is ever unpacked into tiles."""
    return budget.shares.heap_and_loans // 4 // TILE_BYTES


class TileField:
    """Tiles under one rule, and for each of their two buffers the root last published from it."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self._roots, self._scion = [EMPTY, EMPTY], transfer.new_scion()
        self._latest: Root | None = EMPTY  # the current generation, if it has been published
        self._stride, self._fuel = 1, _FIRST_SLICE_TILES
        state = new_record(tile_tree.FIELD_STATE)
        state["stride"], state["grid"] = 1, (0, 0, FIELD_SIDE, FIELD_SIDE)
        joins = []
        if rule.grid:
            x, y, width, height = rule.grid.rect
            state["grid"] = (*to_tree(x, y), width, height)
            joins = [
                (*to_tree(*join[:2]), *join[2:4], *to_tree(*join[4:6]), *join[6:])
                for join in rule.grid.joins
            ]
        # A copy, because a program holds scratch space and tiles run outside the lock.
        program = reserve(program_for(rule.phases).shape, np.int64)
        program[:] = program_for(rule.phases)
        joins_array = np.array(joins, np.int64).reshape(-1, 8)
        self.field = Field(*self._reserve(tiles.SPARE_TILES), joins_array, program, state)

    def _reserve(self, needed: int) -> tuple[Tiles, Rows, Bytes, Rows, Rows]:
        sizes = (size for size in (3 * needed, 2 * needed, needed * 5 // 4))
        capacity = next((size for size in sizes if store.lend(self, size * TILE_BYTES)), 0)
        if not capacity:
            raise TilesFull
        return (
            reserve((capacity,), tile_tree.TILE),
            reserve((2 * capacity, LEAF_SIDE), np.uint32),
            np.zeros(capacity, np.uint8),
            reserve((capacity + tiles.SPARE_BRANCHES, 5), np.uint32),
            reserve((4, capacity), np.uint32),
        )

    def _make_room(self, least_tiles: int = 0) -> None:
        """Grow the arrays if a kernel has filled them, or if they cannot hold so many tiles."""
        field, (live_tiles, live_branches) = self.field, self.field.state["live"].tolist()
        needed = max(max(live_tiles, least_tiles) + tiles.SPARE_TILES, live_branches)
        if needed < len(field.tiles):
            return
        arrays = self._reserve(needed)
        for new, old in zip(arrays, cast(tuple[Bytes, ...], field), strict=False):
            new[tuple(map(slice, old.shape))] = old
        self.field = Field(*arrays, field.joins, field.program, field.state)

    def _in_slices(self, work: Callable[[int, int], int], start: int, end: int) -> None:
        while (start := work(start, min(start + _TILES_A_SLICE, end))) < end:
            self._make_room()
            report()

    def load(self, root: Root, generation: int, stride: int) -> None:
        """Make the tiles hold this root, changing only those that differ. An error spoils them."""
        state, published = self.field.state, self._latest or self.publish()
        self._fuel = _FIRST_SLICE_TILES
        self._set_stride(stride)
        if len(self.rule.phases) > 1 and state["parity"] != generation % 2:
            state["parity"] = generation % 2
            self._wake_all()
        if root.id == published.id:
            return
        listed = transfer.list_leaves(root, published, most_leaves())
        if listed is None:
            raise TilesFull
        places, ids = listed
        self._make_room(len(ids))
        self._in_slices(
            lambda a, b: a + tiles.put_leaves(self.field, store.heap, places[a:b], ids[a:b]),
            0,
            len(ids),
        )
        self._latest = self._roots[state["source"]] = root

    def _set_stride(self, stride: int) -> None:
        if stride != self._stride:
            # No stride is in force until all are awake, so a cancelled change is made again.
            self._stride, self.field.state["stride"] = 0, stride
            self._wake_all()
            self._stride = stride

    def _wake_all(self) -> None:
        end = int(self.field.state["issued"][TILES]) + 1
        self._in_slices(lambda start, stop: tiles.wake_tiles(self.field, start, stop), 1, end)

    def step(self, generations: int, stride: int) -> int:
        """A slice of work toward so many generations. Returns those it finished, maybe none."""
        # Any odd generations go first, which leaves round numbers for jumps.
        passes, odd = divmod(generations, stride)
        if odd:
            passes, stride = 1, odd
        self._set_stride(stride)
        self._make_room()
        self._latest, fuel = None, self._fuel
        self._fuel = min(fuel + fuel // 8, _TILES_A_SLICE)
        return stride * unchecked(tiles.run_passes)(self.field, min(passes, _MAX_PASSES), fuel)

    def publish(self) -> Root:
        """The current generation: the changed tiles, grafted into their buffer's last root."""
        self._latest = store.write(self)
        return self._latest

    def resume(self, heap: Heap) -> int:
        source, entries = self.field.state["source"], heap.state["entries"]
        root, outcome = unchecked(tiles.publish)(
            self.field, heap, self._roots[source].id, self._scion, transfer.ROWS_A_SLICE
        )
        self._roots[source] = Root(root)
        store.short_lived_entries += heap.state["entries"] - entries
        return outcome or root

    def roots(self) -> Ids:
        return np.zeros(0, np.uint32)
