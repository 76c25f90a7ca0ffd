"""The tile stepper: 32x32 blocks, each run with a margin of its neighbours' cells.

A pass reads one of each tile's two buffers and writes the other, up to 8 generations later. A tile
is awake for a pass only if something within its margin differs from two passes before; otherwise
the buffer that it would write already holds the answer. So still lifes and blinkers cost nothing.

On a bounded grid a pass is one generation. The ring of cells outside the grid is never stepped: it
mirrors the cells that the grid's joins name.
"""

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.evolve import evolve
from life_engine.kernels.heap import (
    LOW_HALF,
    NO_ROOM,
    PAUSED,
    Heap,
    has_room,
    leaf_columns,
    load_leaf,
)
from life_engine.kernels.jit import Ids, Ints, Rows, inline, kernel, routine, signed, unsigned
from life_engine.kernels.leaves import GRAFT_BATCH, GRAFT_ROOM, Scion, column_of, graft, place_of
from life_engine.kernels.tile_tree import (
    AWAKE,
    BRANCHES,
    CHANGED,
    IN_USE,
    ITSELF,
    PUBLISHED,
    TILES,
    Field,
    Tiles,
    remove_tile,
    tile_at,
)
from life_engine.kernels.vectors import Memory, Value, join, lowest_bit, vector_code

MAX_STRIDE = 8
# The most that one tile's step can make: its neighbours, and those of its mirrors in every join.
SPARE_TILES, SPARE_BRANCHES = 256, 16384
WHOLE_NEIGHBOURHOOD = 0x1FF
CHANGED_LISTS = 2
_COLUMNS_WORD, _ROWS_WORD = 9, 10


def _reach(cells: Value, margin: Value) -> Value:
    """A bit for each tile of the neighbourhood that has one of these cells within its margin."""
    everything = margin.resize(32).constant(-1)
    first, last = ~(everything << margin.resize(32)), ~(everything >> margin.resize(32))
    reach = margin.constant(0)
    for x, columns in enumerate((first, everything, last)):
        occupied = (~(cells & columns.spread(LEAF_SIDE)).equals(0)).split(32).reduce("or")
        for y, rows in enumerate((first, everything, last)):
            reach |= (~(occupied & rows).equals(0)).resize(64) << 3 * y + x
    return reach


def _inside_grid(tiles: Memory, tile: Value) -> Value:
    columns, rows = (tiles.load(tile, 32, skip=word) for word in (_COLUMNS_WORD, _ROWS_WORD))
    return rows.split(1).choose(columns.spread(LEAF_SIDE), 0)


def _overwrite(cells: Memory, tiles: Memory, tile: Value, buffer: Value, new: Value) -> Value:
    """Write the part of a tile that is inside the grid; returns the cells that changed."""
    old = load_leaf(cells, tile * 2 + buffer)
    changed = (old ^ new) & _inside_grid(tiles, tile)
    cells.store(tile * 2 + buffer, old ^ changed)
    return changed


@vector_code(Rows, Tiles, int, int, Ints, int, int, returns=int)
def _step_tile(
    cells: Memory,
    tiles: Memory,
    tile: Value,
    source: Value,
    program: Memory,
    parity: Value,
    stride: Value,
) -> Value:
    def rows(link: int, first: int, count: int) -> Value:
        return cells.load(tiles.load(tile, 32, skip=link).resize(64) * 2 + source, 32, count, first)

    def bands(column: int) -> list[Value]:
        """The rows of a column of tiles, from 8 above the middle one to 8 below it."""
        top = join([rows(column, 24, 8), rows(column + 3, 0, 8)])
        bottom = join([rows(column + 3, 24, 8), rows(column + 6, 0, 8)])
        return [top, rows(column + 3, 8, 16), bottom]

    left, middle, right = map(bands, range(3))
    west = [a >> 16 | b << 16 for a, b in zip(left, middle, strict=True)]
    east = [a >> 16 | b << 16 for a, b in zip(middle, right, strict=True)]
    new = evolve(west, east, program, parity, stride)
    return _reach(_overwrite(cells, tiles, tile, source ^ 1, new), stride)


@vector_code(Rows, Tiles, int, int, Rows, int, int, returns=int)
def _fill_tile(
    cells: Memory,
    tiles: Memory,
    tile: Value,
    buffer: Value,
    units: Memory,
    leaf: Value,
    margin: Value,
) -> Value:
    return _reach(_overwrite(cells, tiles, tile, buffer, load_leaf(units, leaf)), margin)


@vector_code(Rows, int, int, returns=int)
def _reach_of_life(cells: Memory, row: Value, margin: Value) -> Value:
    return _reach(load_leaf(cells, row), margin)


@vector_code(Rows, Tiles, int, int, Rows, int)
def _copy_inside(
    cells: Memory, tiles: Memory, tile: Value, buffer: Value, leaves: Memory, index: Value
) -> None:
    leaves.store(index, load_leaf(cells, tile * 2 + buffer) & _inside_grid(tiles, tile))


@vector_code(Rows, Tiles, int, int)
def _prefetch_tile(cells: Memory, tiles: Memory, tile: Value, later_tile: Value) -> None:
    tiles.prefetch(later_tile)
    for line in range(4):
        cells.prefetch(tile * 2, 64 * line)


@inline
def _can_add_tiles(field: Field) -> bool:
    live = field.state.live
    spare_tiles, spare_branches = (
        len(field.tiles) - live[TILES],
        len(field.branches) - live[BRANCHES],
    )
    return bool((spare_tiles > SPARE_TILES) & (spare_branches > SPARE_BRANCHES))


@routine
def _add_neighbours(field: Field, tile: int, links: int) -> None:
    while links:
        link = lowest_bit(links)
        tile_at(
            field, tile, field.tiles[tile].x + link % 3 - 1, field.tiles[tile].y + link // 3 - 1
        )
        links &= links - 1


@inline
def _wake(field: Field, tile: int, buffer: int, links: int) -> None:
    """Queue these tiles of a neighbourhood for the pass that reads `buffer`, with no branches."""
    record = field.tiles[unsigned(tile)]
    if links & record.missing_links:
        _add_neighbours(field, tile, links & record.missing_links)
    queue, length = field.lists[unsigned(buffer)], unsigned(field.state.lengths[buffer & 1])
    for link in range(9):
        neighbour = record.links[link]
        flags = field.flags[neighbour]
        newly = links >> link & ~flags >> buffer & 1
        field.flags[neighbour] = flags | newly << buffer
        queue[length] = neighbour
        length += unsigned(newly)
    field.state.lengths[buffer & 1] = length


@routine
def _wake_rarely(field: Field, tile: int, buffer: int, links: int) -> None:
    _wake(field, tile, buffer, links)


@routine
def _mirror(field: Field, tile: int, buffer: int) -> None:
    """Copy a tile's cells on the border to the ring outside. A join's row is a `rules.Join`."""
    left, top = field.tiles[tile].x * LEAF_SIDE, field.tiles[tile].y * LEAF_SIDE
    for index in range(len(field.joins)):
        x, y, vertical, length, ghost_x, ghost_y, ghost_dx, ghost_dy = field.joins[index]
        line = x - left if vertical else y - top
        if not 0 <= line < LEAF_SIDE:
            continue
        ghost, differs = tile, 0
        for along in range(LEAF_SIDE):
            place = (along + (top - y if vertical else left - x)) & LOW_HALF
            if place >= length:
                continue
            row = field.cells[unsigned(2 * tile + buffer), along if vertical else line]
            alive = row >> (line if vertical else along) & 1
            column = (ghost_x + place * ghost_dx) & LOW_HALF
            ghost_row = (ghost_y + place * ghost_dy) & LOW_HALF
            holder = field.tiles[unsigned(ghost)]
            if holder.x != column // LEAF_SIDE or holder.y != ghost_row // LEAF_SIDE:
                _wake_rarely(field, ghost, buffer, WHOLE_NEIGHBOURHOOD * differs)
                ghost, differs = (
                    tile_at(field, ghost, column // LEAF_SIDE, ghost_row // LEAF_SIDE),
                    0,
                )
            ghost_cells = field.cells[unsigned(2 * ghost + buffer)]
            flip = (ghost_cells[ghost_row % LEAF_SIDE] >> column % LEAF_SIDE & 1) ^ alive
            ghost_cells[ghost_row % LEAF_SIDE] ^= flip << column % LEAF_SIDE
            differs |= flip
        _wake_rarely(field, ghost, buffer, WHOLE_NEIGHBOURHOOD * differs)


@kernel
def prune(field: Field) -> None:
    """Delete the tiles that are empty, asleep and absent from the published trees."""
    state = field.state
    for tile in range(1, state.issued[TILES] + 1):
        if field.flags[tile] & ~(3 * CHANGED) == IN_USE and not (
            leaf_columns(field.cells, 2 * tile) | leaf_columns(field.cells, 2 * tile + 1)
        ):
            remove_tile(field, tile)
    for changed in range(CHANGED_LISTS, CHANGED_LISTS + 2):
        kept = 0
        for index in range(state.lengths[changed]):
            tile = field.lists[changed, kept] = field.lists[changed, index]
            kept += field.flags[tile] != 0
        state.lengths[changed] = kept
    state.made_since_pruning = 0


@inline
def _sort_awake(field: Field, buffer: int) -> None:
    """Queue in order of id, which is nearly the order in memory and on the plane."""
    queue, length = field.lists[unsigned(buffer)], unsigned(0)
    for tile in range(field.state.issued[TILES] + 1):
        queue[length] = tile
        length += unsigned(field.flags[tile] >> buffer & AWAKE)


@kernel
def run_passes(field: Field, passes: int, fuel: int) -> int:
    """Run until the passes are done, or about `fuel` tiles are, or there is no room for more.

    Returns how many passes it finished. One that is half done leaves the source buffer whole.
    """
    state, done = field.state, 0
    while done < passes:
        source, stride, parity = state.source & 1, state.stride, state.parity
        target, queue = source ^ 1, field.lists[unsigned(source)]
        changed = field.lists[unsigned(CHANGED_LISTS + target)]
        for left in range(state.lengths[source], 0, -1):
            fuel -= 1
            if fuel < 0 or not _can_add_tiles(field):
                state.lengths[source] = left
                return done
            tile = signed(queue[unsigned(left - 1)])
            soon, later = queue[unsigned(max(left - 8, 0))], queue[unsigned(max(left - 12, 0))]
            _prefetch_tile(field.cells, field.tiles, soon, later)
            reach = _step_tile(
                field.cells, field.tiles, tile, source, field.program, parity, stride
            )
            flags, flag = field.flags[tile], (reach != 0) * CHANGED << target
            field.flags[tile] = flags & ~(AWAKE << source) | flag
            changed[unsigned(state.lengths[CHANGED_LISTS + target])] = tile
            state.lengths[CHANGED_LISTS + target] += flag & ~flags != 0
            _wake(field, tile, target, reach)
            if field.tiles[tile].on_border and reach:
                _mirror(field, tile, target)
        state.lengths[source], state.source, state.parity = 0, target, parity ^ stride & 1
        done += 1
        if state.lengths[target] == 0:
            done += (passes - done) & -2
        elif 1024 < state.issued[TILES] < 8 * state.lengths[target]:
            _sort_awake(field, target)
        if 4 * state.made_since_pruning > state.issued[TILES] + 128:
            prune(field)
    return done


@inline
def _note_published(field: Field, tile: int, leaf: int) -> None:
    flag = PUBLISHED << field.state.source
    field.flags[unsigned(tile)] = field.flags[unsigned(tile)] & ~flag | flag * (leaf != 0)


@kernel
def put_leaves(field: Field, heap: Heap, places: Ints, ids: Ids) -> int:
    """Set tiles of the current generation from leaves, while there is room; returns how many."""
    source, tile = field.state.source, 0
    for index in range(len(ids)):
        if not _can_add_tiles(field):
            return index
        tile = tile_at(field, tile, column_of(places[index]), column_of(places[index] >> 1))
        leaf, stride = ids[index], field.state.stride
        reach = _fill_tile(field.cells, field.tiles, tile, source, heap.units, leaf, stride)
        _note_published(field, tile, leaf)
        _wake_rarely(field, tile, source, reach)
        _wake_rarely(field, tile, source ^ 1, 1 << ITSELF)
        if field.tiles[tile].on_border:
            _mirror(field, tile, source)
    return len(ids)


@kernel
def wake_tiles(field: Field, start: int, end: int) -> int:
    """Wake these tiles and all that they reach, as a new stride needs; returns where it stopped."""
    for tile in range(start, end):
        if not _can_add_tiles(field):
            return tile
        for buffer in range(2 if field.flags[tile] else 0):
            reach = _reach_of_life(field.cells, 2 * tile + buffer, field.state.stride)
            _wake_rarely(field, tile, buffer, reach | 1 << ITSELF)
    return end


@kernel
def publish(field: Field, heap: Heap, root: int, scion: Scion, fuel: int) -> tuple[int, int]:
    """Graft changed tiles into the root last published from the current buffer.

    Returns the new root, and 0 if that was all of them, or else PAUSED or NO_ROOM.
    """
    source, lengths = field.state.source, field.state.lengths
    changed = field.lists[CHANGED_LISTS + source]
    while lengths[CHANGED_LISTS + source]:
        left = lengths[CHANGED_LISTS + source]
        if fuel <= 0 or not has_room(heap, GRAFT_ROOM):
            return root, PAUSED if fuel <= 0 else NO_ROOM
        count = min(left, GRAFT_BATCH)
        for n in range(count):
            tile, soon = changed[unsigned(left - 1 - n)], changed[unsigned(max(left - 9 - n, 0))]
            _prefetch_tile(field.cells, field.tiles, soon, soon)
            scion.places[n] = place_of(field.tiles[tile].x, field.tiles[tile].y)
            _copy_inside(field.cells, field.tiles, tile, source, scion.leaves, n)
        root, count = graft(heap, root, scion, count)
        for n in range(count):
            _note_published(field, changed[unsigned(left - 1 - n)], scion.ids[n])
            field.flags[changed[unsigned(left - 1 - n)]] &= ~(CHANGED << source)
        lengths[CHANGED_LISTS + source] -= count
        fuel -= count
    return root, 0
