"""One generation of a tile with many states. Each kernel here can be a program's `step_tile`.

Generations and History are circuits on whole planes. Any other rule walks its diagram, and only
for the cells that need it: such a tile keeps a leaf of the cells that differ from two generations
before, and where none of those is near, the buffer to be written already holds the answer.
"""

from functools import reduce
from operator import or_
from typing import Any

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.board import evolve_frame
from life_engine.kernels.diagram import walk
from life_engine.kernels.heap import load_leaf
from life_engine.kernels.jit import Ids, Ints, Rows, inline, kernel, signed
from life_engine.kernels.program import (
    BOARD,
    BOARD_WIDTH,
    CHOSEN_CELLS,
    NEXT_BOARD,
    PLACES,
    Program,
)
from life_engine.kernels.states import row_of, states_of
from life_engine.kernels.tile_cells import inside_grid, overwrite, reach_of
from life_engine.kernels.tile_tree import ITSELF, Tiles
from life_engine.kernels.vectors import (
    Memory,
    Value,
    Variables,
    lowest_bit,
    repeat,
    vector_code,
    when,
)

_HISTORY_PLANES = 3
_WALKS_AT_ONCE = 6
_LAST = LEAF_SIDE - 1
_FIRST_PLACE = BOARD_WIDTH + 1  # of the tile's first cell, inside its rim

# One plane round a tile, by link: leaves for the middle row of tiles, and words for the others.
Frame = list[Value]
# What every piece of vector code here starts with: cells, tiles, tile, source, depth and scratch.
_TILE = (Rows, Tiles, int, int, int, Rows)


class _Tile:
    def __init__(
        self,
        cells: Memory,
        tiles: Memory,
        tile: Value,
        source: Value,
        depth: Value,
        scratch: Memory,
    ) -> None:
        self.cells, self.tiles, self.tile, self.scratch = cells, tiles, tile, scratch
        self.source, self.depth, self.number = source, depth, tile.constant

    def row(self, link: Value | int, plane: Value | int) -> Value:
        neighbour = self.tiles.load(self.tile, 32, skip=link).resize(64)
        return (neighbour * 2 + self.source) * self.depth + plane

    def frame(self, plane: Value | int) -> Frame:
        return [
            load_leaf(self.cells, self.row(link, plane))
            if link // 3 == 1
            else self.cells.load(self.row(link, plane), 32, skip=_LAST * (link < ITSELF))
            for link in range(9)
        ]

    def choose(self, cells: Value) -> None:
        self.scratch.store(self.number(CHOSEN_CELLS), cells & inside_grid(self.tiles, self.tile))


def _block(frame: Frame) -> list[Value]:
    """Nine leaves, which hold each cell's block in reading order."""
    top, middle, bottom = (
        [centre << 1 | west >> _LAST, centre, centre >> 1 | east << _LAST]
        for west, centre, east in (frame[:3], frame[3:6], frame[6:])
    )
    above, below = (
        [rows.pick(lanes, word.spread(LEAF_SIDE)) for rows, word in zip(middle, words, strict=True)]
        for words, lanes in ((top, [LEAF_SIDE, *range(_LAST)]), (bottom, range(1, LEAF_SIDE + 1)))
    )
    return [*above, *middle, *below]


def _all_or_none(number: Value, bit: Value | int) -> Value:
    return ((number >> bit & 1) * -1).resize(32).spread(LEAF_SIDE)


@vector_code(*_TILE, int, Ints, int)
def _generations(*arguments: Any) -> None:
    *of_tile, planes, words, last_state = arguments
    tile = _Tile(*of_tile)
    lowest, higher = tile.frame(0), Variables(tile.frame(1))
    with repeat(planes + -2) as plane:
        higher.set([*map(or_, higher.get(), tile.frame(plane + 2))])
    alive = [one & ~more for one, more in zip(lowest, higher.get(), strict=True)]
    lives = evolve_frame(alive, words)
    occupied = lowest[ITSELF] | higher.get()[ITSELF]
    # A cell that is born, or is neither empty nor a survivor, counts up; the last state wraps.
    not_last, carry = (
        Variables([lives & 0]),
        Variables([~(lives & alive[ITSELF]) & (lives | occupied)]),
    )
    with repeat(planes) as plane:
        bits = load_leaf(tile.cells, tile.row(ITSELF, plane))
        not_last.set([not_last.get()[0] | bits ^ _all_or_none(last_state, plane)])
    with repeat(planes) as plane:
        bits = load_leaf(tile.cells, tile.row(ITSELF, plane))
        tile.scratch.store(plane, (bits ^ carry.get()[0]) & not_last.get()[0])
        carry.set([carry.get()[0] & bits])
    tile.choose(lives.constant(-1))


@vector_code(*_TILE, int, Ints, int)
def _history(*arguments: Any) -> None:
    """States 1, 3 and 5 are alive, 3 to 5 are marked, and 6 kills and stays."""
    *of_tile, planes, words, neighbours = arguments
    tile = _Tile(*of_tile)
    ones, twos, fours = map(tile.frame, range(_HISTORY_PLANES))
    sixes = _block([two & four for two, four in zip(twos, fours, strict=True)])
    near_six = reduce(or_, (six & _all_or_none(neighbours, 8 - n) for n, six in enumerate(sixes)))
    was_alive, two, four = ones[ITSELF], twos[ITSELF], fours[ITSELF]
    lives = evolve_frame(ones, words)
    lives &= ~(was_alive & near_six | sixes[ITSELF])
    changed, marked = lives ^ was_alive, was_alive & two | four
    new = (
        lives,
        two & ~changed | (marked ^ was_alive) & changed,
        four & ~changed | marked & was_alive & changed,
    )
    for bit, cells in enumerate(new):
        tile.scratch.store(tile.number(bit), cells)
    with repeat(planes + -_HISTORY_PLANES) as plane:
        tile.scratch.store(plane + _HISTORY_PLANES, lives & 0)
    tile.choose(lives.constant(-1))


@vector_code(*_TILE, returns=int)
def _states_beyond_history(*of_tile: Any) -> Value:
    """Zero if no state above 6 is in or beside a tile of five planes."""
    frames = zip(*map(_Tile(*of_tile).frame, range(5)), strict=True)
    block = _block([one & two & four | eight | more for one, two, four, eight, more in frames])
    return reduce(or_, block).reduce("or")


@vector_code(*_TILE, int, returns=int)
def _choose_cells(*arguments: Any) -> Value:
    """Choose the cells that are near a change, or all. Returns a bit for each row that has any."""
    *of_tile, everything = arguments
    tile = _Tile(*of_tile)
    tile.choose(reduce(or_, _block(tile.frame(tile.depth + -1))) | _all_or_none(everything, 0))
    return (~load_leaf(tile.scratch, tile.number(CHOSEN_CELLS)).equals(0)).split(32).reduce("or")


@vector_code(*_TILE, int, int)
def _unpack_line(*arguments: Any) -> None:
    """Put a line of the board in place: line 0 is the row above the tile."""
    *of_tile, planes, line = arguments
    tile = _Tile(*of_tile)
    link, y = (line + _LAST >> 5) * 3, line + _LAST & _LAST
    west, centre, east = (tile.row(link + column, 0) for column in range(3))
    sides = Variables([y.constant(0).resize(32)] * 2)

    def word(plane: Value) -> Value:
        left, middle, right = (
            tile.cells.load(row + plane, 32, skip=y) for row in (west, centre, east)
        )
        bits = zip(sides.get(), (left >> _LAST, right & 1), strict=True)
        sides.set([state | bit << plane.resize(32) for state, bit in bits])
        return middle

    board, start = tile.number(BOARD), line * BOARD_WIDTH
    tile.scratch.store(board, states_of(word, planes), byte=start + 1)
    for x, state in zip((0, LEAF_SIDE + 1), sides.get(), strict=True):
        tile.scratch.store(board, state.resize(8), byte=start + x)


@vector_code(Rows, int, int)
def _list_place(scratch: Memory, count: Value, place: Value) -> None:
    scratch.store(count.constant(PLACES), place.resize(32), byte=count * 4)


@vector_code(Ids, Ints, int, int, Rows, int)
def _walk_places(
    diagram: Memory, offsets: Memory, levels: Value, root: Value, scratch: Memory, first: Value
) -> None:
    listed = (
        scratch.load(root.constant(PLACES), 32, skip=first + n) for n in range(_WALKS_AT_ONCE)
    )
    places = [place.resize(64) for place in listed]
    for place, state in zip(
        places, walk(diagram, offsets, levels, root, scratch, places), strict=True
    ):
        scratch.store(root.constant(NEXT_BOARD), state, byte=place)


@vector_code(Rows, int, int)
def _pack_row(scratch: Memory, planes: Value, y: Value) -> None:
    states = scratch.load(y.constant(NEXT_BOARD), 8, LEAF_SIDE, y * BOARD_WIDTH + _FIRST_PLACE)
    with repeat(planes) as plane:
        scratch.store(plane, row_of(states, plane), byte=y * 4)


@vector_code(*_TILE, int, int, returns=int)
def _write_chosen(*arguments: Any) -> Value:
    *of_tile, planes, edited = arguments
    tile = _Tile(*of_tile)
    target = (tile.tile * 2 + (tile.source ^ 1)) * tile.depth
    chosen = load_leaf(tile.scratch, tile.number(CHOSEN_CELLS))
    changes = Variables([chosen & 0])
    with repeat(planes) as plane:
        changed = overwrite(tile.cells, target + plane, load_leaf(tile.scratch, plane), chosen)
        changes.set([changes.get()[0] | changed])
    with when(~(tile.depth ^ planes).equals(0)):
        # After an edit, this may be the second try at a pass, so the first one's changes stay.
        earlier = load_leaf(tile.cells, target + planes) & _all_or_none(edited, 0)
        tile.cells.store(target + planes, changes.get()[0] | earlier)
    return reach_of(changes.get()[0], tile.number(1))


@inline
def _finish(cells: Rows, tiles: Tiles, tile: int, source: int, program: Program) -> int:
    facts, edited = program.facts, tiles[tile].edited != 0
    tiles[tile].edited -= edited
    return signed(
        _write_chosen(
            cells, tiles, tile, source, facts.depth, program.scratch, facts.planes, edited
        )
    )


@kernel(on_demand=True)
def step_generations(cells: Rows, tiles: Tiles, tile: int, source: int, program: Program) -> int:
    facts = program.facts
    of_tile = cells, tiles, tile, source, facts.depth, program.scratch
    _generations(*of_tile, facts.planes, program.words, facts.last_state)
    return _finish(cells, tiles, tile, source, program)


@kernel(on_demand=True)
def step_history(cells: Rows, tiles: Tiles, tile: int, source: int, program: Program) -> int:
    facts = program.facts
    of_tile = cells, tiles, tile, source, facts.depth, program.scratch
    _history(*of_tile, facts.planes, program.words, facts.neighbours)
    return _finish(cells, tiles, tile, source, program)


@kernel(on_demand=True)
def step_by_diagram(cells: Rows, tiles: Tiles, tile: int, source: int, program: Program) -> int:
    facts, scratch, offsets = program.facts, program.scratch, program.offsets
    of_tile = cells, tiles, tile, source, facts.depth, scratch
    # The ring round a grid changes without a record.
    rows = _choose_cells(*of_tile, tiles[tile].edited | tiles[tile].on_border != 0)
    lines, count = rows | rows << 1 | rows << 2, 0
    while lines:
        _unpack_line(*of_tile, facts.planes, lowest_bit(lines))
        lines &= lines - 1
    lines = rows
    while lines:
        y = lowest_bit(lines)
        columns = signed(scratch[CHOSEN_CELLS, y])
        while columns:
            _list_place(scratch, count, y * BOARD_WIDTH + lowest_bit(columns) + _FIRST_PLACE)
            columns, count = columns & columns - 1, count + 1
        lines &= lines - 1
    for spare in range(_WALKS_AT_ONCE):
        _list_place(scratch, count + spare, _FIRST_PLACE)
    for first in range(0, count, _WALKS_AT_ONCE):
        _walk_places(program.diagram, offsets, len(offsets), facts.diagram_root, scratch, first)
    while rows:
        _pack_row(scratch, facts.planes, lowest_bit(rows))
        rows &= rows - 1
    return _finish(cells, tiles, tile, source, program)


@kernel(on_demand=True)
def step_super(cells: Rows, tiles: Tiles, tile: int, source: int, program: Program) -> int:
    """Where only History's states are near, Super is History."""
    if _states_beyond_history(cells, tiles, tile, source, program.facts.depth, program.scratch):
        return step_by_diagram(cells, tiles, tile, source, program)
    return step_history(cells, tiles, tile, source, program)
