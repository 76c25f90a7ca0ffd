"""The tile stepper's driver: from trees to tiles, on in time, and back to trees."""

from collections.abc import Callable
from typing import cast

import numpy as np

from life_engine.geometry import FIELD_SIDE, LEAF_SIDE, to_tree
from life_engine.kernels import tile_tree, tiles
from life_engine.kernels.gate import Shift
from life_engine.kernels.heap import Heap
from life_engine.kernels.jit import Bytes, Ids, Rows, require, unchecked
from life_engine.kernels.publish import new_batch, publish
from life_engine.kernels.shares import new_shares
from life_engine.kernels.tile_tree import BRANCHES, TILES, Tiles, TileSet
from life_engine.progress import report
from life_engine.rules import Rule
from life_engine.stepping.program import new_program, relative_cost, tile_depth
from life_engine.stepping.shifts import KernelCrew, Slice
from life_engine.store import transfer
from life_engine.store.budget import budget
from life_engine.store.memory import new_record, reserve
from life_engine.store.planes import Planes, planes_for
from life_engine.store.store import EMPTY, Root, store

_FIRST_SLICE_TILES, _TILES_A_SLICE, _FOUND_A_SLICE = 3000, 16_384, 32_768
# Helpers come once so many tiles have been stepped, and to slices of at least so many.
_TILES_BEFORE_HELP, _FEWEST_FOR_HELP = 15_000, 3000
_MAX_PASSES = 1 << 60


class TilesFull(Exception):
    """The tiles need more than the budget has left."""


def _tile_bytes(depth: int) -> int:
    """Its record, two buffers, flags, a branch and its places in the lists."""
    words = 2 * depth * (LEAF_SIDE + tile_tree.PUBLISHED_WORDS) + tile_tree.BRANCH_WORDS
    return tile_tree.TILE.itemsize + 1 + 4 * (words + tiles.LISTS)


def most_leaves(depth: int) -> int:
    """The largest pattern that is ever unpacked into tiles."""
    return budget.shares.heap_and_loans // 4 // _tile_bytes(depth)


class Tiler:
    """Tiles under one rule, and for each of their two buffers the planes last published from it."""

    def __init__(self, rule: Rule) -> None:
        require(tiles.run_passes, tiles.put_leaves, publish, tiles.wake_tiles)
        self.rule, self._depth = rule, tile_depth(rule)
        nothing = (EMPTY,) * planes_for(rule.states)
        self._published, self._batches = [nothing, nothing], [new_batch()]
        self._is_publishing = False
        self._latest: Planes | None = nothing  # the current generation, if it has been published
        self._pass_length, self._fuel = 1, _FIRST_SLICE_TILES
        self._tile_cost = max(round(relative_cost(rule)), 1)
        state = new_record(tile_tree.TILE_SET_STATE)
        state["pass_length"], state["grid"] = 1, (0, 0, FIELD_SIDE, FIELD_SIDE)
        joins = []
        if rule.grid:
            x, y, width, height = rule.grid.rect
            state["grid"] = (*to_tree(x, y), width, height)
            joins = [
                (*to_tree(*join[:2]), *join[2:4], *to_tree(*join[4:6]), *join[6:])
                for join in rule.grid.joins
            ]
        joins_array, program = np.array(joins, np.int64).reshape(-1, 8), new_program(rule, True)
        self._crew, self._programs = KernelCrew(), [program]
        self._shares, self._work_done = new_shares(1), 0
        self.tile_set = TileSet(*self._reserve(tiles.SPARE_TILES), joins_array, program, state)

    def _reserve(self, needed: int) -> tuple[Tiles, Rows, Bytes, Rows, Rows, Rows]:
        sizes, each = (3 * needed, 2 * needed, needed * 5 // 4), _tile_bytes(self._depth)
        capacity = next((size for size in sizes if store.lend(self, size * each)), 0)
        if not capacity:
            raise TilesFull
        branches, planes = capacity + tiles.SPARE_BRANCHES, planes_for(self.rule.states)
        return (
            reserve((capacity,), tile_tree.TILE),
            reserve((2 * self._depth * capacity, LEAF_SIDE), np.uint32),
            np.zeros(capacity, np.uint8),
            reserve((branches, tile_tree.BRANCH_WORDS), np.uint32),
            reserve((2 * planes * branches, tile_tree.PUBLISHED_WORDS), np.uint32),
            reserve((tiles.LISTS, capacity), np.uint32),
        )

    def _make_room(self, least_tiles: int = 0) -> None:
        """Grow the arrays if a kernel has filled them, or if they cannot hold so many tiles."""
        old = self.tile_set
        live_tiles, live_branches = old.state["live"].tolist()
        needed = max(max(live_tiles, least_tiles) + tiles.SPARE_TILES, live_branches)
        if needed < len(old.tiles):
            return
        arrays = self._reserve(needed)
        for larger, array in zip(arrays, cast(tuple[Bytes, ...], old), strict=False):
            cast(Bytes, larger)[tuple(map(slice, array.shape))] = array
        self.tile_set = TileSet(*arrays, old.joins, old.program, old.state)

    def _in_slices(self, work: Callable[[int, int], int], start: int, end: int) -> None:
        while (start := work(start, min(start + _TILES_A_SLICE, end))) < end:
            self._make_room()
            report()

    def load(self, planes: Planes, generation: int, pass_length: int) -> None:
        """Make the tiles hold these cells, changing only what differs. An error spoils them."""
        state, published = self.tile_set.state, self._latest or self.publish()
        if planes is not published:  # Short slices at first let the pace be measured soon.
            self._fuel = _FIRST_SLICE_TILES
        self._finish_waking()
        self._set_pass_length(pass_length)
        if self.rule.background_period > 1 and state["parity"] != generation % 2:
            state["parity"] = generation % 2
            self._wake_all()
        for plane, root in enumerate(planes):
            if root.id != published[plane].id:
                self._load_plane(plane, root, published[plane])
        self._latest = planes

    def _load_plane(self, plane: int, root: Root, published: Root) -> None:
        listed = transfer.list_leaves(root, published, most_leaves(self._depth))
        if listed is None:
            raise TilesFull
        places, ids = listed

        def put(start: int, end: int) -> int:
            part = places[start:end], ids[start:end]
            return start + tiles.put_leaves(self.tile_set, store.heap, plane, *part)

        self._make_room(len(ids))
        self._in_slices(put, 0, len(ids))

    def _set_pass_length(self, pass_length: int) -> None:
        if pass_length != self._pass_length:
            # No pass length is in force until all are awake, so a cancelled change is made again.
            self._pass_length, self.tile_set.state["pass_length"] = 0, pass_length
            self._wake_all()
            self._pass_length = pass_length

    def _wake_all(self) -> None:
        end = int(self.tile_set.state["issued"][TILES]) + 1
        self._in_slices(lambda start, stop: tiles.wake_tiles(self.tile_set, start, stop), 1, end)

    def step(self, generations: int, pass_length: int) -> int:
        """A slice of work toward so many generations. Returns those it finished, maybe none."""
        # Any odd generations go first, which leaves round numbers for jumps.
        passes, odd = divmod(generations, pass_length)
        if odd:
            passes, pass_length = 1, odd
        self._finish_waking()
        self._set_pass_length(pass_length)
        self._make_room()
        self._latest, fuel = None, self._fuel
        self._fuel = min(fuel + fuel // 8, _TILES_A_SLICE)
        passes, fuel = min(passes, _MAX_PASSES), -(-fuel // self._tile_cost)
        return pass_length * self.run_passes(passes, fuel)

    def run_passes(self, passes: int, fuel: int) -> int:
        state = self.tile_set.state
        awake = int(state["lengths"][state["source"]])
        work = min(awake * passes, fuel) * self._tile_cost
        is_wide = awake >= tiles.FEWEST_TO_SHARE and work >= _FEWEST_FOR_HELP
        self._work_done += work
        if is_wide and self._work_done > _TILES_BEFORE_HELP:
            workers = min(self._crew.size, 2 * awake // tiles.FEWEST_TO_SHARE)
            return self._crew.together(workers, self._slice(workers, passes, fuel * workers))
        return self._crew.alone(self._slice(1, passes, fuel))

    def _finish_waking(self) -> None:
        while self.tile_set.state["stepped"]:
            self._make_room()
            self._crew.alone(self._slice(1, 0, 0))

    def _enlist(self, workers: int) -> None:
        while len(self._programs) < workers:
            self._programs.append(new_program(self.rule, for_tiles=True))
            self._batches.append(new_batch())
            self._shares = new_shares(len(self._programs))

    def _slice(self, workers: int, passes: int, fuel: int) -> Slice:
        self._enlist(workers)
        tile_set, shares, programs = self.tile_set, self._shares, self._programs

        def work(shift: Shift) -> int:
            own = tile_set._replace(program=programs[shift.worker]) if shift.worker else tile_set
            return unchecked(tiles.run_passes)(own, shares, shift, passes, fuel)

        return work

    def publish(self) -> Planes:
        """The current generation, as trees."""
        if self._is_publishing:
            self._forget_published()
        self._is_publishing = True
        store.write(self)
        self._is_publishing = False
        self._latest = self._published[int(self.tile_set.state["source"])]
        return self._latest

    def _published_rows(self) -> Rows:
        """The current buffer's, by branch and plane."""
        state, planes = self.tile_set.state, len(self._published[0])
        rows = self.tile_set.published.reshape(-1, 2, planes, tile_tree.PUBLISHED_WORDS)
        return rows[: state["issued"][BRANCHES] + 1, state["source"]]

    def _forget_published(self) -> None:
        """Start afresh after a cancel, since nothing has kept the nodes that were found by then."""
        tile_set, state = self.tile_set, self.tile_set.state
        self._published_rows()[:] = 0
        tile_set.branches[: state["issued"][BRANCHES] + 1, tile_tree.LISTED] = False
        every_tile, changes = np.flatnonzero(tile_set.flags), tiles.CHANGED_LISTS + state["source"]
        tile_set.flags[every_tile] |= tile_tree.CHANGED << int(state["source"])
        tile_set.lists[changes, : len(every_tile)] = every_tile
        state["lengths"][changes] = len(every_tile)
        state["height"] = state["found"] = state["parents"] = 0

    def resume(self, heap: Heap) -> int:
        tile_set, entries = self.tile_set, heap.state["entries"]
        source, planes = int(tile_set.state["source"]), len(self._published[0])
        is_wide = tile_set.state["lengths"][tiles.CHANGED_LISTS + source] >= _FEWEST_FOR_HELP
        # The journal of a collection has room for one writer.
        is_shared = is_wide and not heap.state["journaling"]
        heaps = store.heaps_for(self._crew.size) if is_shared else [heap]
        self._enlist(len(heaps))
        shares, batches, fuel = self._shares, self._batches, _FOUND_A_SLICE * len(heaps)

        def work(shift: Shift) -> int:
            worker = shift.worker
            return unchecked(publish)(tile_set, heaps[worker], batches[worker], shares, shift, fuel)

        outcome = self._crew.together(len(heaps), work) if is_shared else self._crew.alone(work)
        if outcome == 0:
            roots = tile_set.published[source * planes : (source + 1) * planes, 0]
            self._published[source] = tuple(map(Root, roots.tolist()))
        store.short_lived_entries += heap.state["entries"] - entries
        return outcome

    def roots(self) -> Ids:
        ids = self._published_rows()[..., : tile_tree.POPULATIONS]
        return np.extract(ids, ids)
