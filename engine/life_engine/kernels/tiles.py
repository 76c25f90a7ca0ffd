"""The tile stepper: 32x32 blocks, each run with a margin of its neighbours' cells.

A pass reads one of each tile's two buffers and writes the other, up to 8 generations later. A tile
is awake for a pass only if something within its margin differs from two passes before; otherwise
the buffer that it would write already holds the answer. So still lifes and blinkers cost nothing.

On a bounded grid a pass is one generation. The ring of cells outside the grid is never stepped: it
mirrors the cells that the grid's joins name.

Any number of workers step tiles; the leader alone wakes their neighbours and makes new ones.

With many states a buffer has a leaf for each plane, and a pass is one generation too.
"""

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.evolve import (
    BAND_ROWS,
    LANES,
)
from life_engine.kernels.gate import (
    Shift,
    begin_shift,
    end_shift,
    is_open,
    wait,
)
from life_engine.kernels.heap import (
    LOW_HALF,
    Heap,
    leaf_columns,
)
from life_engine.kernels.jit import (
    Ids,
    Ints,
    Rows,
    by_address,
    inline,
    kernel,
    routine,
    signed,
    unsigned,
)
from life_engine.kernels.leaves import (
    column_of,
)
from life_engine.kernels.program import Program
from life_engine.kernels.shares import note_done, share_out, take_part, wait_until_done
from life_engine.kernels.tile_cells import (
    fill_tile,
    keep_step,
    prefetch_margin,
    prefetch_tile,
    reach_of_life,
    step_tiles,
)
from life_engine.kernels.tile_tree import (
    AWAKE,
    BRANCHES,
    CHANGED,
    IN_USE,
    ITSELF,
    TILES,
    Tiles,
    TileSet,
    published_row,
    remove_tile,
    tile_at,
)
from life_engine.kernels.vectors import lowest_bit

MAX_PASS_LENGTH = BAND_ROWS
# The most that one tile's step can make: its neighbours, and those of its mirrors in every join.
SPARE_TILES, SPARE_BRANCHES = 256, 16384
WHOLE_NEIGHBOURHOOD = 0x1FF
CHANGED_LISTS, REACHES, SOCKETS = 2, 4, 5
LISTS = SOCKETS + 1
# In tiles: a pass that is worth sharing, and what a lone worker steps before it wakes any.
FEWEST_TO_SHARE, _STEPPED_AT_ONCE = 96, 128
_LEAST_ROUND = 256  # for each worker
_TILES_IN_CACHE = 8192


@by_address
def _step_states(cells: Rows, tiles: Tiles, tile: int, source: int, program: Program) -> int:  # type: ignore[empty-body]
    """Step and write a tile for one generation of many states. Returns the reach."""


@inline
def row_of_tile(tile_set: TileSet, tile: int, buffer: int, plane: int) -> int:
    return signed((2 * tile + buffer) * tile_set.program.facts.depth + plane)


@inline
def _can_add_tiles(tile_set: TileSet) -> bool:
    live = tile_set.state.live
    spare_tiles, spare_branches = (
        len(tile_set.tiles) - live[TILES],
        len(tile_set.branches) - live[BRANCHES],
    )
    return bool((spare_tiles > SPARE_TILES) & (spare_branches > SPARE_BRANCHES))


@routine
def _add_neighbours(tile_set: TileSet, tile: int, links: int) -> None:
    while links:
        link = lowest_bit(links)
        tile_at(
            tile_set,
            tile,
            tile_set.tiles[tile].x + link % 3 - 1,
            tile_set.tiles[tile].y + link // 3 - 1,
        )
        links &= links - 1


@inline
def _wake(tile_set: TileSet, tile: int, buffer: int, links: int) -> None:
    """Queue these tiles of a neighbourhood for the pass that reads `buffer`, with no branches."""
    record = tile_set.tiles[unsigned(tile)]
    if links & record.missing_links:
        _add_neighbours(tile_set, tile, links & record.missing_links)
    queue, length = tile_set.lists[unsigned(buffer)], unsigned(tile_set.state.lengths[buffer & 1])
    for link in range(9):
        neighbour = record.links[link]
        flags = tile_set.flags[neighbour]
        newly = links >> link & ~flags >> buffer & 1
        tile_set.flags[neighbour] = flags | newly << buffer
        queue[length] = neighbour
        length += unsigned(newly)
    tile_set.state.lengths[buffer & 1] = length


@routine
def _wake_rarely(tile_set: TileSet, tile: int, buffer: int, links: int) -> None:
    _wake(tile_set, tile, buffer, links)


@routine
def _mirror(tile_set: TileSet, tile: int, buffer: int) -> None:
    """Copy a tile's cells on the border to the ring outside. A join's row is a `rules.Join`."""
    left, top = tile_set.tiles[tile].x * LEAF_SIDE, tile_set.tiles[tile].y * LEAF_SIDE
    for index in range(len(tile_set.joins)):
        x, y, vertical, length, ghost_x, ghost_y, ghost_dx, ghost_dy = tile_set.joins[index]
        line = x - left if vertical else y - top
        if not 0 <= line < LEAF_SIDE:
            continue
        ghost, differs = tile, 0
        for along in range(LEAF_SIDE):
            place = (along + (top - y if vertical else left - x)) & LOW_HALF
            if place >= length:
                continue
            column = (ghost_x + place * ghost_dx) & LOW_HALF
            ghost_row = (ghost_y + place * ghost_dy) & LOW_HALF
            holder = tile_set.tiles[unsigned(ghost)]
            if holder.x != column // LEAF_SIDE or holder.y != ghost_row // LEAF_SIDE:
                _wake_rarely(tile_set, ghost, buffer, WHOLE_NEIGHBOURHOOD * differs)
                ghost, differs = (
                    tile_at(tile_set, ghost, column // LEAF_SIDE, ghost_row // LEAF_SIDE),
                    0,
                )
            for plane in range(tile_set.program.facts.planes):
                cells = tile_set.cells[unsigned(row_of_tile(tile_set, tile, buffer, plane))]
                alive = cells[along if vertical else line] >> (line if vertical else along) & 1
                ghost_cells = tile_set.cells[unsigned(row_of_tile(tile_set, ghost, buffer, plane))]
                flip = (ghost_cells[ghost_row % LEAF_SIDE] >> column % LEAF_SIDE & 1) ^ alive
                ghost_cells[ghost_row % LEAF_SIDE] ^= flip << column % LEAF_SIDE
                differs |= flip
        _wake_rarely(tile_set, ghost, buffer, WHOLE_NEIGHBOURHOOD * differs)


@kernel
def prune(tile_set: TileSet) -> None:
    """Delete the tiles that are empty, asleep and absent from the published trees."""
    state = tile_set.state
    for tile in range(1, state.issued[TILES] + 1):
        if tile_set.flags[tile] & ~(3 * CHANGED) == IN_USE:
            occupied, socket = 0, tile_set.tiles[tile].socket
            for plane in range(tile_set.program.facts.planes):
                for buffer in range(2):
                    row = published_row(tile_set, socket >> 2, buffer, plane)
                    occupied |= tile_set.published[row, socket & 3]
                    occupied |= leaf_columns(
                        tile_set.cells, row_of_tile(tile_set, tile, buffer, plane)
                    )
            if not occupied:
                remove_tile(tile_set, tile)
    for changed in range(CHANGED_LISTS, CHANGED_LISTS + 2):
        kept = 0
        for index in range(state.lengths[changed]):
            tile = tile_set.lists[changed, kept] = tile_set.lists[changed, index]
            kept += tile_set.flags[tile] != 0
        state.lengths[changed] = kept
    state.made_since_pruning = 0


@inline
def _sort_awake(tile_set: TileSet, buffer: int) -> None:
    """Queue in order of id, which is nearly the order in memory and on the plane."""
    queue, length = tile_set.lists[unsigned(buffer)], unsigned(0)
    for tile in range(tile_set.state.issued[TILES] + 1):
        queue[length] = tile
        length += unsigned(tile_set.flags[tile] >> buffer & AWAKE)


@routine
def _step_part(tile_set: TileSet, start: int, end: int) -> None:
    """Step the tiles in this part of the queue. It writes nothing but those tiles' own cells."""
    state, cells, tiles, program = tile_set.state, tile_set.cells, tile_set.tiles, tile_set.program
    source, pass_length, parity = state.source & 1, state.pass_length, state.parity
    queue, reaches = tile_set.lists[unsigned(source)], tile_set.lists[REACHES]
    step_states, tile_rows = program.facts.step_tile, 2 * program.facts.depth
    is_large = state.issued[TILES] > _TILES_IN_CACHE
    for place in range(end - 1, start - 1, -1):
        tile = signed(queue[unsigned(place)])
        soon, later = queue[unsigned(max(place - 12, 0))], queue[unsigned(max(place - 24, 0))]
        prefetch_tile(cells, tiles, soon * tile_rows, later)
        if is_large:
            prefetch_margin(cells, tiles, soon, source, program.facts.depth)
        if step_states:
            reach = _step_states(step_states, cells, tiles, tile, source, program)
        else:
            lane, words = (place - start) & LANES - 1, program.words
            if lane == LANES - 1 or place == end - 1:
                first = place - lane
                step_tiles(cells, tiles, queue, first, place, words, source, parity, pass_length)
            reach = keep_step(cells, tiles, tile, source ^ 1, words, lane, pass_length)
        reaches[unsigned(place)] = reach


@routine
def _step_shares(tile_set: TileSet, shares: Ints, shift: Shift) -> int:
    """Returns how many tiles this worker stepped."""
    stepped, (start, end) = 0, take_part(shares, shift)
    while start < end:
        _step_part(tile_set, start, end)
        stepped, (start, end) = stepped + end - start, take_part(shares, shift)
    note_done(shares, stepped)
    return stepped


@inline
def _note_change(tile_set: TileSet, tile: int, buffer: int, has_changed: bool) -> None:
    """With no branches."""
    flags, flag = tile_set.flags[unsigned(tile)], has_changed * CHANGED << buffer
    changes, lengths = unsigned(CHANGED_LISTS + buffer), tile_set.state.lengths
    tile_set.flags[unsigned(tile)], tile_set.lists[changes, unsigned(lengths[changes])] = (
        flags | flag,
        tile,
    )
    lengths[changes] += flag & ~flags != 0


@routine
def _wake_stepped(tile_set: TileSet) -> None:
    """Take the tiles that have been stepped off the queue, while there is room for new ones."""
    state, source = tile_set.state, tile_set.state.source & 1
    target, queue, reaches = source ^ 1, tile_set.lists[unsigned(source)], tile_set.lists[REACHES]
    left = state.lengths[source]
    unstepped = left - state.stepped
    while left > unstepped and _can_add_tiles(tile_set):
        left -= 1
        tile, reach = signed(queue[unsigned(left)]), signed(reaches[unsigned(left)])
        tile_set.flags[unsigned(tile)] &= ~(AWAKE << source)
        _note_change(tile_set, tile, target, reach != 0)
        _wake(tile_set, tile, target, reach)
        if tile_set.tiles[tile].on_border and reach:
            _mirror(tile_set, tile, target)
    state.lengths[source], state.stepped = left, left - unstepped


@inline
def _step_together(tile_set: TileSet, shares: Ints, shift: Shift, start: int, end: int) -> None:
    """Meanwhile the leader wakes those stepped before, unless that would write to a grid's ring.

    A tile that it makes is as empty as the missing one, so a helper may follow either link.
    """
    share_out(shares, shift, start, end)
    if not len(tile_set.joins):
        _wake_stepped(tile_set)
    _step_shares(tile_set, shares, shift)
    wait_until_done(shares, shift)


@inline
def _lead_passes(tile_set: TileSet, shares: Ints, shift: Shift, passes: int, fuel: int) -> int:
    state, done = tile_set.state, 0
    while done < passes or state.stepped:
        source, pass_length, parity = state.source & 1, state.pass_length, state.parity
        target = source ^ 1
        while state.lengths[source]:
            left = state.lengths[source] - state.stepped
            count = min(left, fuel)
            is_shared = shift.workers > 1 and count >= FEWEST_TO_SHARE
            if is_shared:
                # The last round's waking has nothing to overlap, so rounds get shorter.
                count -= count // 3 if count > _LEAST_ROUND * shift.workers else 0
                _step_together(tile_set, shares, shift, left - count, left)
            else:
                count = min(count, _STEPPED_AT_ONCE)
                _step_part(tile_set, left - count, left)
            state.stepped, fuel = state.stepped + count, fuel - count
            if not is_shared:
                _wake_stepped(tile_set)
                if state.stepped or not passes or (state.lengths[source] and not fuel):
                    return done
        state.lengths[source], state.source, state.parity = 0, target, parity ^ pass_length & 1
        done += 1
        if state.lengths[target] == 0:
            done += (passes - done) & -2
        elif 1024 < state.issued[TILES] < 8 * state.lengths[target]:
            _sort_awake(tile_set, target)
        if 4 * state.made_since_pruning > state.issued[TILES] + 128:
            prune(tile_set)
    return done


@kernel
def run_passes(tile_set: TileSet, shares: Ints, shift: Shift, passes: int, fuel: int) -> int:
    """Run until the passes are done, or `fuel` tiles are, or there is no room for more.

    Returns how many passes the leader finished. One that is half done leaves the source buffer
    whole. If any tiles are left `stepped`, make room and call again, for no passes, before the
    queue is touched.
    """
    if not begin_shift(shift):
        return 0
    done = spins = 0
    if shift.worker == 0:
        done = _lead_passes(tile_set, shares, shift, passes, fuel)
    while shift.worker and is_open(shift):
        spins = 0 if _step_shares(tile_set, shares, shift) else wait(shift.gate, spins)
    end_shift(shift)
    return done


@kernel
def put_leaves(tile_set: TileSet, heap: Heap, plane: int, places: Ints, ids: Ids) -> int:
    """Set tiles of the current generation from leaves, while there is room; returns how many."""
    source, tile = tile_set.state.source, 0
    for index in range(len(ids)):
        if not _can_add_tiles(tile_set):
            return index
        tile = tile_at(tile_set, tile, column_of(places[index]), column_of(places[index] >> 1))
        row, pass_length = row_of_tile(tile_set, tile, source, plane), tile_set.state.pass_length
        reach = fill_tile(
            tile_set.cells, tile_set.tiles, tile, row, heap.units, ids[index], pass_length
        )
        _note_change(tile_set, tile, source, True)
        _wake_rarely(tile_set, tile, source, reach)
        _wake_rarely(tile_set, tile, source ^ 1, 1 << ITSELF)
        for link in range(9 if tile_set.program.facts.step_tile else 0):
            tile_set.tiles[tile_set.tiles[tile].links[link]].edited = 2
        if tile_set.tiles[tile].on_border:
            _mirror(tile_set, tile, source)
    return len(ids)


@kernel
def wake_tiles(tile_set: TileSet, start: int, end: int) -> int:
    """Wake these tiles and all that they reach, for a new pass length; says where it stopped."""
    for tile in range(start, end):
        if not _can_add_tiles(tile_set):
            return tile
        for buffer in range(2 if tile_set.flags[tile] else 0):
            reach = reach_of_life(
                tile_set.cells, row_of_tile(tile_set, tile, buffer, 0), tile_set.state.pass_length
            )
            _wake_rarely(tile_set, tile, buffer, reach | 1 << ITSELF)
    return end
