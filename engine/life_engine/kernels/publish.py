"""From the tiles that have changed to new trees.

Most of the time goes to looking their leaves up, which all workers do. The leader then grafts them.
"""

from life_engine.kernels.gate import Shift, is_open, wait
from life_engine.kernels.heap import (
    LEAVES,
    NO_ROOM,
    PAUSED,
    Heap,
    begin_writing,
    end_writing,
    find_batch,
    has_room,
    load_leaf,
)
from life_engine.kernels.jit import Ids, Ints, Rows, inline, kernel, routine, unsigned
from life_engine.kernels.leaves import GRAFT_BATCH, GRAFT_ROOM, GraftBatch, graft, place_of
from life_engine.kernels.shares import (
    MOST_IN_A_PART,
    note_done,
    share_out,
    take_part,
    wait_until_done,
)
from life_engine.kernels.tile_tree import CHANGED, PUBLISHED, Tiles, TileSet
from life_engine.kernels.tiles import (
    CHANGED_LISTS,
    LEAF_IDS,
    inside_grid,
    note_published,
    prefetch_tile,
    row_of_tile,
)
from life_engine.kernels.vectors import Memory, Value, vector_code

# A lone worker grafts each batch while its tiles are in the cache.
_AT_ONCE_TOGETHER = 16 * GRAFT_BATCH


@vector_code(Rows, Tiles, int, int, Rows, int)
def _copy_inside(
    cells: Memory, tiles: Memory, tile: Value, row: Value, leaves: Memory, index: Value
) -> None:
    leaves.store(index, load_leaf(cells, row) & inside_grid(tiles, tile))


@routine
def _find_shares(
    tile_set: TileSet, heap: Heap, batch: GraftBatch, shares: Ints, shift: Shift
) -> int:
    """Find the leaves of changed tiles while there is room. Returns how many this worker found."""
    state, found = tile_set.state, 0
    while has_room(heap, MOST_IN_A_PART):
        start, end = take_part(shares, shift)
        if start == end:
            break
        changed = tile_set.lists[CHANGED_LISTS + state.source]
        for place in range(start, end):
            tile, soon = changed[unsigned(place)], changed[unsigned(min(place + 8, end - 1))]
            row = row_of_tile(tile_set, soon, 0, 0)
            prefetch_tile(tile_set.cells, tile_set.tiles, row, soon)
            row = row_of_tile(tile_set, tile, state.source, state.plane)
            _copy_inside(tile_set.cells, tile_set.tiles, tile, row, batch.leaves, place - start)
        find_batch(heap, LEAVES, batch.leaves, tile_set.lists[LEAF_IDS][start:], end - start)
        found += end - start
    note_done(shares, found)
    return found


@inline
def _find_leaves(
    tile_set: TileSet,
    heap: Heap,
    batch: GraftBatch,
    shares: Ints,
    shift: Shift,
    start: int,
    end: int,
) -> bool:
    """Says whether there was room for all."""
    share_out(shares, shift, start, end)
    _find_shares(tile_set, heap, batch, shares, shift)
    dropped, (start, end) = 0, take_part(shares, shift)
    while start < end:
        dropped, (start, end) = dropped + end - start, take_part(shares, shift)
    note_done(shares, dropped)
    wait_until_done(shares, shift)
    return dropped == 0


@inline
def _lead(
    tile_set: TileSet,
    heap: Heap,
    roots: Ids,
    batch: GraftBatch,
    shares: Ints,
    shift: Shift,
    fuel: int,
) -> int:
    source, lengths = tile_set.state.source, tile_set.state.lengths
    changed, leaf_ids = tile_set.lists[CHANGED_LISTS + source], tile_set.lists[LEAF_IDS]
    while lengths[CHANGED_LISTS + source]:
        end = lengths[CHANGED_LISTS + source]
        start = max(end - (_AT_ONCE_TOGETHER if shift.workers > 1 else GRAFT_BATCH), 0)
        if fuel <= 0:
            return PAUSED
        # Without room, what has been grafted will be grafted again, to no effect.
        for plane in range(len(roots)):
            tile_set.state.plane, done = plane, start
            if not _find_leaves(tile_set, heap, batch, shares, shift, start, end):
                return NO_ROOM
            while done < end:
                if not has_room(heap, GRAFT_ROOM):
                    return NO_ROOM
                count = min(end - done, GRAFT_BATCH)
                for n in range(count):
                    tile = changed[unsigned(done + n)]
                    batch.places[n] = place_of(tile_set.tiles[tile].x, tile_set.tiles[tile].y)
                    batch.ids[n] = leaf_ids[unsigned(done + n)]
                    tile_set.flags[tile] |= PUBLISHED << source
                roots[plane], count = graft(heap, roots[plane], batch, count)
                done += count
        for place in range(start, end):
            tile = changed[unsigned(place)]
            if not leaf_ids[unsigned(place)]:
                note_published(tile_set, tile)
            tile_set.flags[tile] &= ~(CHANGED << source)
        lengths[CHANGED_LISTS + source] = start
        fuel -= (end - start) * len(roots)
    return 0


@kernel
def publish(
    tile_set: TileSet,
    heap: Heap,
    roots: Ids,
    batch: GraftBatch,
    shares: Ints,
    shift: Shift,
    fuel: int,
) -> int:
    """Graft changed tiles into the roots, a plane each, last published from the current buffer.

    Returns 0 if that was all of them, or else PAUSED or NO_ROOM.
    """
    if not begin_writing(heap, shift):
        return PAUSED
    outcome = spins = 0
    if shift.worker == 0:
        outcome = _lead(tile_set, heap, roots, batch, shares, shift, fuel)
    while shift.worker and is_open(shift):
        found = _find_shares(tile_set, heap, batch, shares, shift)
        spins = 0 if found else wait(shift.gate, spins)
    end_writing(heap, shift)
    return outcome
