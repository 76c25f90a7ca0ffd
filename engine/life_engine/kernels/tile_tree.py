"""Tiles, and the tree with relative addressing that holds them (Matvey Merkulov, "Infinite Life").

No branch knows its place. To get from a tile to another, climb until the offset lies inside the
current branch, and descend by the offset's bits. A new tile finds its eight neighbours that way,
and keeps them as links. Tile 0 is empty for ever and stands for every missing one.

Under a new root, the old one goes where its absolute place says. So every branch is a square of the
heap's trees too, and can be published as one node.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.heap import LOW_HALF
from life_engine.kernels.jit import (
    ArrayOf,
    Bytes,
    IntRows,
    Rows,
    inline,
    routine,
    signed,
    unsigned,
)
from life_engine.kernels.leaves import DEPTH
from life_engine.kernels.program import Program

TILES_ACROSS = 1 << DEPTH
ITSELF = 4  # in a 3x3 neighbourhood, numbered in reading order

# A socket is 4 * branch + quarter: where a tile or a branch hangs. The root's is 0.
# The columns of `branches` after the four children. A LISTED one waits to be published.
SOCKET, LISTED, BRANCH_WORDS = 4, 5, 6
# A row of `published` has the ids of a branch's four children, and then their populations.
POPULATIONS, PUBLISHED_WORDS = 4, 8

# A tile's flags. The first two are for buffer 0, and the bit above each is for buffer 1.
AWAKE, CHANGED, IN_USE = 1, 4, 16

TILE = np.dtype(
    [
        ("links", "u4", 9),
        # A bit for each column and each row that lies inside the grid.
        ("columns", "u4"),
        ("rows", "u4"),
        # The absolute place, in tiles.
        ("x", "u4"),
        ("y", "u4"),
        ("socket", "u4"),
        ("missing_links", "u4"),
        ("on_border", "u2"),
        ("edited", "u2"),  # the passes to come in which its record of changes cannot be trusted
    ]
)
TILE_SET_STATE = np.dtype(
    [
        ("root", "i8"),
        # For tiles, then branches: ids handed out so far, the first freed one, and how many live.
        ("issued", "i8", 2),
        ("freed", "i8", 2),
        ("live", "i8", 2),
        ("made_since_pruning", "i8"),
        ("lengths", "i8", 4),  # of the first four `lists`
        ("stepped", "i8"),  # tiles at the end of the queue that have yet to wake their neighbours
        # While publishing, the list of changes holds branches of this height, or tiles at 0. Those
        # before `found` are done, and have been replaced by so many `parents`.
        ("height", "i8"),
        ("found", "i8"),
        ("parents", "i8"),
        ("plane", "i8"),
        ("source", "i8"),  # the buffer that holds the current generation
        ("parity", "i8"),  # of the current generation
        ("pass_length", "i8"),  # generations in a pass
        ("grid", "i8", 4),  # first column, first row, width and height, in the heap's tree
    ]
)
TILES, BRANCHES = range(2)

Tiles = Annotated[NDArray[Any], ArrayOf(TILE)]


class TileSet(NamedTuple):
    tiles: Tiles
    cells: Rows  # leaves: row (2 * tile + buffer) * depth + plane
    flags: Bytes
    branches: Rows
    published: Rows  # row (2 * branch + buffer) * planes + plane. Branch 0's child is the root.
    # The tiles that are AWAKE for each buffer, and those that are CHANGED. Then, beside the
    # current ones, what each step reached and the socket of each change.
    lists: Rows
    joins: IntRows
    program: Program
    state: Annotated[Any, TILE_SET_STATE]


@inline
def published_row(tile_set: TileSet, branch: int, buffer: int, plane: int) -> int:
    return unsigned((2 * branch + buffer) * tile_set.program.facts.planes + plane)


@inline
def _issue(tile_set: TileSet, kind: int) -> int:
    """An unused id. Freed ones are chained through their sockets."""
    state = tile_set.state
    state.live[kind] += 1
    found = signed(state.freed[kind])
    if found == 0:
        state.issued[kind] += 1
        return signed(state.issued[kind])
    state.freed[kind] = tile_set.branches[found, SOCKET] if kind else tile_set.tiles[found].socket
    return found


@inline
def climb(tile_set: TileSet, tile: int, x: int, y: int, grow: bool) -> tuple[int, int, int, int]:
    """The lowest branch that holds the tile at offset (x, y), its level, and the place within it.

    Above the root, it adds roots if asked to `grow`, and otherwise gives branch 0.
    """
    socket, level = signed(tile_set.tiles[tile].socket), 0
    while True:
        branch = socket >> 2
        x, y = x + ((socket & 1) << level), y + ((socket >> 1 & 1) << level)
        level += 1
        if level == DEPTH:
            x, y = x % TILES_ACROSS, y % TILES_ACROSS
        if (x | y) >> level == 0:
            return branch, level, x, y
        socket = tile_set.branches[unsigned(branch), SOCKET]
        if socket == 0 and not grow:
            return 0, level, x, y
        if socket == 0:
            root = tile_set.state.root = _issue(tile_set, BRANCHES)
            place = tile_set.tiles[tile]
            socket = 4 * root + 2 * (place.y >> level & 1) + (place.x >> level & 1)
            tile_set.branches[root, socket & 3], tile_set.branches[root, SOCKET] = branch, 0
            tile_set.branches[branch, SOCKET] = socket


@inline
def _walk(tile_set: TileSet, tile: int, dx: int, dy: int, grow: bool) -> int:
    """The socket at an offset from a tile. If there is none, and no `grow`, branch 0's."""
    branch, level, x, y = climb(tile_set, tile, dx, dy, grow)
    while True:
        level -= 1
        quarter = (y >> level & 1) * 2 + (x >> level & 1)
        if level == 0 or branch == 0:
            return 4 * branch + quarter
        child = signed(tile_set.branches[unsigned(branch), quarter])
        if child == 0 and grow:
            child = tile_set.branches[branch, quarter] = _issue(tile_set, BRANCHES)
            tile_set.branches[child, SOCKET] = 4 * branch + quarter
        branch = child


@inline
def _lines_inside(tile_line: int, start: int, length: int) -> int:
    """A bit for each of a tile's columns (or rows) that is in a span of the torus."""
    inside = 0
    if length > LOW_HALF:
        return LOW_HALF
    for line in range(LEAF_SIDE):
        inside |= ((tile_line * LEAF_SIDE + line - start) & LOW_HALF < length) << line
    return inside


@inline
def _add_tile(tile_set: TileSet, socket: int, x: int, y: int) -> int:
    made = tile_set.branches[socket >> 2, socket & 3] = _issue(tile_set, TILES)
    tile, grid = tile_set.tiles[made], tile_set.state.grid
    tile.x, tile.y, tile.socket, tile.missing_links = x, y, socket, 0
    tile.columns = _lines_inside(x, grid[0], grid[2])
    tile.rows = _lines_inside(y, grid[1], grid[3])
    tile.on_border = False
    for axis in range(2 if len(tile_set.joins) else 0):
        line = y if axis else x
        for edge in (grid[axis], grid[axis] + grid[axis + 2] - 1):
            tile.on_border |= edge // LEAF_SIDE % TILES_ACROSS == line
    tile_set.flags[made] = IN_USE
    tile_set.state.made_since_pruning += 1
    for link in range(9):
        other = _walk(tile_set, made, link % 3 - 1, link // 3 - 1, False)
        neighbour = tile.links[link] = tile_set.branches[unsigned(other >> 2), other & 3]
        if neighbour:
            tile_set.tiles[neighbour].links[8 - link] = made
            tile_set.tiles[neighbour].missing_links &= ~(256 >> link)
        else:
            tile.missing_links |= 1 << link
    return made


@routine
def tile_at(tile_set: TileSet, start: int, x: int, y: int) -> int:
    """The tile in column x and row y, made if need be, reached from `start` (or, if 0, any)."""
    state, x, y = tile_set.state, x % TILES_ACROSS, y % TILES_ACROSS
    if state.root == 0:
        state.root = _issue(tile_set, BRANCHES)
        tile_set.branches[state.root, SOCKET] = 0
        socket = 4 * state.root + (y & 1) * 2 + (x & 1)
    else:
        while not tile_set.flags[start] & IN_USE:
            start += 1
        # The short way round the torus.
        dx = (x - tile_set.tiles[start].x + TILES_ACROSS // 2) % TILES_ACROSS - TILES_ACROSS // 2
        dy = (y - tile_set.tiles[start].y + TILES_ACROSS // 2) % TILES_ACROSS - TILES_ACROSS // 2
        socket = _walk(tile_set, start, dx, dy, True)
    return signed(tile_set.branches[socket >> 2, socket & 3]) or _add_tile(tile_set, socket, x, y)


@inline
def remove_tile(tile_set: TileSet, gone: int) -> None:
    """Delete an empty tile, and the chain of branches that held nothing else."""
    tile, state = tile_set.tiles[gone], tile_set.state
    for link in range(9):
        neighbour = tile_set.tiles[tile.links[link]]
        neighbour.links[8 - link] = 0
        neighbour.missing_links |= 256 >> link
    tile_set.flags[gone] = 0
    state.live[TILES] -= 1
    socket, tile.socket, state.freed[TILES] = signed(tile.socket), state.freed[TILES], gone
    while socket:
        branch = tile_set.branches[socket >> 2]
        branch[socket & 3] = 0
        if branch[0] | branch[1] | branch[2] | branch[3]:
            return
        state.live[BRANCHES] -= 1
        socket, branch[SOCKET], state.freed[BRANCHES] = (
            branch[SOCKET],
            state.freed[BRANCHES],
            socket >> 2,
        )
    state.root = 0
