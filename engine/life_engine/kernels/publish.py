"""From the tiles that have changed to new trees, a level at a time.

Each branch keeps the ids and the populations of its children, as last published from each buffer.
The workers look up the changed tiles, and note them in their branches. The leader lists those
branches, which are then looked up in turn, and so on to the root.
"""

from typing import NamedTuple

import numpy as np

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.gate import Shift, is_open, wait
from life_engine.kernels.heap import (
    LEAVES,
    LOW_HALF,
    NO_ROOM,
    NODES,
    PAUSED,
    Heap,
    begin_writing,
    end_writing,
    find_batch,
    has_room,
    load_leaf,
)
from life_engine.kernels.jit import Ids, Ints, Rows, inline, kernel, routine, signed, unsigned
from life_engine.kernels.leaves import DEPTH
from life_engine.kernels.shares import (
    MOST_IN_A_PART,
    note_done,
    share_out,
    take_part,
    wait_until_done,
)
from life_engine.kernels.tile_cells import inside_grid
from life_engine.kernels.tile_tree import (
    CHANGED,
    LISTED,
    POPULATIONS,
    SOCKET,
    TILES_ACROSS,
    Tiles,
    TileSet,
    climb,
    published_row,
)
from life_engine.kernels.tiles import CHANGED_LISTS, FEWEST_TO_SHARE, SOCKETS, row_of_tile
from life_engine.kernels.vectors import Memory, Value, vector_code

# A batch of leaves fits the nearest cache. Workers meet after so many changes each.
_BATCH, _ROUND = 128, 2048
_AHEAD = 12  # how many items later what is prefetched is used


class PublishingBatch(NamedTuple):
    """A worker's scratch space."""

    leaves: Rows
    keys: Rows
    populations: Ints
    ids: Ids


def new_batch() -> PublishingBatch:
    leaves, keys = (np.empty((_BATCH, words), np.uint32) for words in (LEAF_SIDE, 4))
    return PublishingBatch(leaves, keys, np.empty(_BATCH, np.int64), np.empty(_BATCH, np.uint32))


@vector_code(Rows, Tiles, int, int, Rows, int, returns=int)
def _copy_tile(
    cells: Memory, tiles: Memory, tile: Value, row: Value, leaves: Memory, index: Value
) -> Value:
    """Returns its population."""
    leaf = load_leaf(cells, row) & inside_grid(tiles, tile)
    leaves.store(index, leaf)
    return leaf.split(64).count_ones().reduce("add")


@vector_code(Rows, int, Rows, int, returns=int)
def _copy_branch(published: Memory, row: Value, keys: Memory, index: Value) -> Value:
    """Returns its population, or at least LOW_HALF if that is too large to keep."""
    keys.store(index, published.load(row, 32, 4))
    return published.load(row, 32, 4, POPULATIONS).resize(64).reduce("add")


@vector_code(Rows, Tiles, int, int)
def _prefetch_tile(cells: Memory, tiles: Memory, tile: Value, row: Value) -> None:
    tiles.prefetch(tile)
    for line in range(2):
        cells.prefetch(row, 64 * line)


@routine
def _find_part(tile_set: TileSet, heap: Heap, batch: PublishingBatch, start: int, end: int) -> None:
    """Look up these of the changes, in the current plane, and note each in its parent."""
    state, cells, tiles, published = (
        tile_set.state,
        tile_set.cells,
        tile_set.tiles,
        tile_set.published,
    )
    source, plane, count = state.source & 1, state.plane, end - start
    changes = tile_set.lists[unsigned(CHANGED_LISTS + source)][
        start : state.lengths[CHANGED_LISTS + source]
    ]
    sockets, of_branches = tile_set.lists[SOCKETS][start:end], state.height > 0
    if of_branches:
        for n in range(count):
            row = published_row(tile_set, changes[n], source, plane)
            batch.populations[n] = _copy_branch(published, row, batch.keys, n)
            sockets[n] = tile_set.branches[changes[n], SOCKET]
        find_batch(heap, NODES, batch.keys, batch.ids, count)
    else:
        for n in range(count):
            tile, soon = changes[n], changes[unsigned(min(n + _AHEAD, len(changes) - 1))]
            _prefetch_tile(cells, tiles, soon, row_of_tile(tile_set, soon, source, plane))
            row = row_of_tile(tile_set, tile, source, plane)
            batch.populations[n] = _copy_tile(cells, tiles, tile, row, batch.leaves, n)
            sockets[n] = tiles[tile].socket
        find_batch(heap, LEAVES, batch.leaves, batch.ids, count)
    for n in range(count):
        found, population, quarter = (
            batch.ids[n],
            min(batch.populations[n], LOW_HALF),
            sockets[n] & 3,
        )
        row = published_row(tile_set, sockets[n] >> 2, source, plane)
        published[row, unsigned(quarter)] = found
        published[row, unsigned(POPULATIONS + quarter)] = population
        if of_branches and 0 < population < LOW_HALF and heap.nodes[found].population == 0:
            heap.nodes[found].population = population


@routine
def _find_shares(
    tile_set: TileSet, heap: Heap, batch: PublishingBatch, shares: Ints, shift: Shift
) -> int:
    """Find parts while there is room. Returns how many changes this worker found."""
    found = 0
    while has_room(heap, MOST_IN_A_PART):
        start, end = take_part(shares, shift)
        if start == end:
            break
        for first in range(start, end, _BATCH):
            _find_part(tile_set, heap, batch, first, min(first + _BATCH, end))
        found += end - start
    note_done(shares, found)
    return found


@routine
def _list_parents(tile_set: TileSet, end: int) -> None:
    """Replace the changes that have just been found by their parents, each once."""
    state, branches, sockets = tile_set.state, tile_set.branches, tile_set.lists[SOCKETS]
    source, parents, of_branches = state.source & 1, unsigned(state.parents), state.height > 0
    changes = tile_set.lists[unsigned(CHANGED_LISTS + source)]
    for place in range(state.found, end):
        change, parent = changes[unsigned(place)], unsigned(sockets[unsigned(place)] >> 2)
        if of_branches:
            branches[change, LISTED] = False
        else:
            tile_set.flags[change] &= ~(CHANGED << source)
        changes[parents] = parent
        parents += unsigned(not branches[parent, LISTED])
        branches[parent, LISTED] = True
    state.found, state.parents = end, parents


@inline
def _find_together(
    tile_set: TileSet,
    heap: Heap,
    batch: PublishingBatch,
    shares: Ints,
    shift: Shift,
    start: int,
    end: int,
) -> bool:
    """Meanwhile the leader lists the last round's parents. Says whether there was room for all."""
    share_out(shares, shift, start, end)
    _list_parents(tile_set, start)
    _find_shares(tile_set, heap, batch, shares, shift)
    dropped, (start, end) = 0, take_part(shares, shift)
    while start < end:
        dropped, (start, end) = dropped + end - start, take_part(shares, shift)
    note_done(shares, dropped)
    wait_until_done(shares, shift)
    return dropped == 0


@inline
def _lead(
    tile_set: TileSet, heap: Heap, batch: PublishingBatch, shares: Ints, shift: Shift, fuel: int
) -> int:
    state, changes = tile_set.state, CHANGED_LISTS + tile_set.state.source
    if state.lengths[changes] and state.height == state.found == 0:
        # Reaching across the torus adds any roots that the tree still lacks.
        climb(tile_set, signed(tile_set.lists[changes, 0]), TILES_ACROSS // 2, 0, True)
    start = state.found
    while state.lengths[changes]:
        if fuel <= 0:
            return PAUSED
        left = state.lengths[changes] - start
        is_shared = shift.workers > 1 and left >= FEWEST_TO_SHARE
        end = start + min(left, _ROUND * shift.workers if is_shared else _BATCH)
        # Without room, what has been found will be found again, to no effect.
        for plane in range(tile_set.program.facts.planes):
            state.plane, fuel = plane, fuel - (end - start)
            if is_shared:
                if not _find_together(tile_set, heap, batch, shares, shift, start, end):
                    return NO_ROOM
            elif has_room(heap, _BATCH):
                _find_part(tile_set, heap, batch, start, end)
            else:
                return NO_ROOM
        start = end
        if not is_shared or fuel <= 0 or end == state.lengths[changes]:
            _list_parents(tile_set, end)
        if end == state.lengths[changes]:
            state.lengths[changes] = state.parents * (state.height < DEPTH)
            state.height, state.found, state.parents, start = state.height + 1, 0, 0, 0
    state.height = 0
    return 0


@kernel
def publish(
    tile_set: TileSet, heap: Heap, batch: PublishingBatch, shares: Ints, shift: Shift, fuel: int
) -> int:
    """Bring the current buffer's rows of `published` up to date. Returns 0, PAUSED or NO_ROOM."""
    if not begin_writing(heap, shift):
        return PAUSED
    outcome = spins = 0
    if shift.worker == 0:
        outcome = _lead(tile_set, heap, batch, shares, shift, fuel)
    while shift.worker and is_open(shift):
        spins = 0 if _find_shares(tile_set, heap, batch, shares, shift) else wait(shift.gate, spins)
    end_writing(heap, shift)
    return outcome
