"""Vector code that reads and writes the cells of tiles."""

from functools import reduce
from operator import or_

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.evolve import (
    BAND_ROWS,
    LANES,
    LEAF_WORDS,
    MIDDLES_START,
    RIM,
    evolve,
    lay_band,
)
from life_engine.kernels.heap import load_leaf
from life_engine.kernels.jit import Ids, Ints, Rows
from life_engine.kernels.tile_tree import TILE, Tiles
from life_engine.kernels.vectors import Memory, Value, offset_of, repeat, vector_code


def reach_of(cells: Value, margin: Value) -> Value:
    """A bit for each tile of the neighbourhood that has one of these cells within its margin."""
    bands = [cells.pick(range(y, y + BAND_ROWS)) for y in range(0, LEAF_SIDE, BAND_ROWS)]
    margins = margin.resize(32).spread(BAND_ROWS)
    everything, downward = margins.constant(-1), (margins & 0) + [*range(BAND_ROWS)]
    top = downward.is_below(margins).choose(bands[0], 0)
    bottom = (downward ^ BAND_ROWS - 1).is_below(margins).choose(bands[-1], 0)
    reach = margin.constant(0)
    left, right = ~(everything << margins), ~(everything >> margins)
    for y, rows in enumerate((top, reduce(or_, bands), bottom)):
        for x, columns in enumerate((left, everything, right)):
            reach |= (~(rows & columns).split(64).reduce("or").equals(0)).resize(64) << 3 * y + x
    return reach


def inside_grid(tiles: Memory, tile: Value) -> Value:
    columns, rows = (
        tiles.load(tile, 32, skip=offset_of(TILE, lines, 32)) for lines in ("columns", "rows")
    )
    return rows.split(1).choose(columns.spread(LEAF_SIDE), 0)


def overwrite(cells: Memory, row: Value, new: Value, where: Value) -> Value:
    """Write part of a leaf; returns the cells that changed."""
    old = load_leaf(cells, row)
    changed = (old ^ new) & where
    cells.store(row, old ^ changed)
    return changed


@vector_code(Rows, Tiles, Ids, int, int, Ints, int, int, int)
def step_tiles(
    cells: Memory,
    tiles: Memory,
    queue: Memory,
    first: Value,
    last: Value,
    program: Memory,
    source: Value,
    parity: Value,
    pass_length: Value,
) -> None:
    """Step these tiles of the queue into the program's scratch leaves."""
    lanes = [queue.load((first + n).least(last), 32).resize(64) for n in range(LANES)]

    def halves(buffers: list[Value], row: Value) -> list[Value]:
        west, middle, east = (cells.load(each, 32, BAND_ROWS, row) for each in buffers)
        return [west >> RIM | middle << RIM, middle >> RIM | east << RIM]

    # The last band of the tiles above, all of those beside, and the first of those below.
    for link, first_band, bands in ((0, 1, 1), (3, 2, 4), (6, 6, 1)):
        buffers = [
            [tiles.load(tile, 32, skip=link + n).resize(64) * 2 + source for n in range(3)]
            for tile in lanes
        ]
        with repeat(first.constant(bands)) as n:
            row = ((n + first_band) * BAND_ROWS + RIM) & LEAF_SIDE - 1
            lay_band(program, n + first_band, [halves(each, row) for each in buffers])
    for lane, middle in enumerate(evolve(program, parity, pass_length)):
        program.store(first.constant(MIDDLES_START + lane * LEAF_WORDS), middle)


@vector_code(Rows, Tiles, int, int, Ints, int, int, returns=int)
def keep_step(
    cells: Memory,
    tiles: Memory,
    tile: Value,
    target: Value,
    program: Memory,
    lane: Value,
    pass_length: Value,
) -> Value:
    """Write a tile from its scratch leaf. Returns the reach of what changed."""
    new = program.load(lane * LEAF_WORDS + MIDDLES_START, 32, LEAF_SIDE)
    return reach_of(overwrite(cells, tile * 2 + target, new, inside_grid(tiles, tile)), pass_length)


@vector_code(Rows, Tiles, int, int, Rows, int, int, returns=int)
def fill_tile(
    cells: Memory,
    tiles: Memory,
    tile: Value,
    row: Value,
    units: Memory,
    leaf: Value,
    margin: Value,
) -> Value:
    return reach_of(overwrite(cells, row, load_leaf(units, leaf), inside_grid(tiles, tile)), margin)


@vector_code(Rows, int, int, returns=int)
def reach_of_life(cells: Memory, row: Value, margin: Value) -> Value:
    return reach_of(load_leaf(cells, row), margin)


@vector_code(Rows, Tiles, int, int)
def prefetch_tile(cells: Memory, tiles: Memory, row: Value, later_tile: Value) -> None:
    tiles.prefetch(later_tile)
    for line in range(4):
        cells.prefetch(row, 64 * line)


@vector_code(Rows, Tiles, int, int, int)
def prefetch_margin(cells: Memory, tiles: Memory, tile: Value, source: Value, depth: Value) -> None:
    for link, lines in enumerate([[1]] * 3 + [[0, 1], [], [0, 1]] + [[0]] * 3):
        for line in lines:
            row = (tiles.load(tile, 32, skip=link).resize(64) * 2 + source) * depth
            cells.prefetch(row, 64 * line)
