"""From bit planes to pixels that each hold a state, at a cost that follows the pixels.

A pixel shows the lowest state in its square, and under markers a live one if there is any. Where a
pixel is larger than a leaf, one of its leaves stands for it.
"""

from collections.abc import Callable
from typing import NamedTuple

from life_engine.geometry import LEAF_LEVEL, LEAF_SIDE
from life_engine.kernels.heap import Heap, load_leaf, prefetch_leaf
from life_engine.kernels.jit import Ids, Pixels, Rows, inline, kernel, signed
from life_engine.kernels.shade import BLOCK, BLOCK_LOG2, MAX_SCALE_LOG2, copy_block, node_of_block
from life_engine.kernels.states import MAX_PLANES, states_of
from life_engine.kernels.vectors import Memory, Value, Variables, repeat, vector_code, when

# A square's row: its node in each plane, then these.
_X, _Y, _LEVEL = range(MAX_PLANES, MAX_PLANES + 3)
SQUARE_WORDS = MAX_PLANES + 3
# Three siblings may wait on each of a block's levels. The last row holds the square being split.
STACK_SQUARES = 3 * BLOCK_LOG2 + 3


class StateDrawing(NamedTuple):
    pixels: Pixels  # zeros, in whole blocks
    drawn: Rows  # by hash: a block's square, with its column and row
    stack: Rows  # squares still to draw, with their first pixels
    roots: Ids
    markers: int


def _leaf_of(square: Memory, plane: Value) -> Value:
    return square.load(plane, 32).resize(64)


def _whole_squares(cells: Value, scale_log2: int) -> Value:
    """A leaf with every cell of each square in which this one has any."""
    side = 1 << scale_log2
    for way in (1 << power for power in range(scale_log2)):
        cells |= cells >> way
        cells |= cells.pick(row ^ way for row in range(LEAF_SIDE))
    return (cells & sum(1 << x for x in range(0, LEAF_SIDE, side))) * ((1 << side) - 1)


def _pixels_of(squares: Value, scale_log2: int) -> Value:
    """For each of a leaf's whole squares, row by row, whether it is set."""
    lines = range(0, LEAF_SIDE, 1 << scale_log2)
    bits = [row * LEAF_SIDE + x for row in range(len(lines)) for x in lines]
    holders = squares.pick(lines).split(8).pick(bit // 8 for bit in bits)
    return ~(holders & [1 << bit % 8 for bit in bits]).equals(0)


def _lowest_states(
    cells_in: Callable[[Value], Value], planes: Value, markers: Value, scale_log2: int
) -> Value:
    """A byte for each square of a leaf. All are narrowed down at once, on the bit planes."""
    across, live = LEAF_SIDE >> scale_log2, cells_in(planes.constant(0))
    candidates = Variables([live])
    states = Variables([planes.constant(0).resize(8).spread(across * across)])

    def prefer(wanted: Value) -> Value:
        """Keep the wanted candidates of each square that has some. Gives those squares."""
        [cells] = candidates.get()
        squares = _whole_squares(cells & wanted, scale_log2)
        candidates.set([cells & (wanted | ~squares)])
        return squares

    with repeat(planes) as plane:
        candidates.set([candidates.get()[0] | cells_in(plane)])
    occupied = _whole_squares(candidates.get()[0], scale_log2)
    with when(~markers.equals(0)):
        prefer(live)
    with repeat(planes) as count:
        has_bit = _pixels_of(occupied & ~prefer(~cells_in(planes + ~count)), scale_log2)
        [higher] = states.get()
        states.set([higher + higher + has_bit.resize(8)])
    return states.get()[0]


@vector_code(Rows, Ids, int, int, Pixels, int)
def _draw_leaf(
    units: Memory, square: Memory, planes: Value, markers: Value, pixels: Memory, scale: Value
) -> None:
    def cells_in(plane: Value) -> Value:
        return load_leaf(units, _leaf_of(square, plane))

    left, top = (square.load(scale.constant(word), 32).resize(64) for word in (_X, _Y))
    with when(scale.equals(0)), repeat(scale.constant(LEAF_SIDE)) as y:
        row = states_of(lambda plane: units.load(_leaf_of(square, plane), 32, skip=y), planes)
        pixels.store(top + y, row, byte=left)
    for scale_log2 in range(1, LEAF_LEVEL):
        with when(scale.equals(scale_log2)):
            across = LEAF_SIDE >> scale_log2
            states = _lowest_states(cells_in, planes, markers, scale_log2)
            for line in range(across):
                row = states.pick(range(line * across, (line + 1) * across))
                pixels.store(top + line, row, byte=left)


@vector_code(Rows, Ids, int, int, returns=int)
def _state_of_leaf(units: Memory, square: Memory, planes: Value, markers: Value) -> Value:
    def is_empty(cells: Value) -> Value:
        return cells.split(64).reduce("or").equals(0)

    live = load_leaf(units, _leaf_of(square, planes.constant(0)))
    found = Variables([live, planes.constant(0)])
    with when(markers.equals(0) | is_empty(live)), repeat(planes) as plane:
        found.set([found.get()[0] | load_leaf(units, _leaf_of(square, plane)), found.get()[1]])
    # From the highest bit down, keep the cells that lack it, if any do.
    with repeat(planes) as count:
        plane = planes + ~count
        cells, state = found.get()
        lacking = cells & ~load_leaf(units, _leaf_of(square, plane))
        bit = is_empty(lacking)
        found.set([bit.choose(cells, lacking), state | bit.resize(64) << plane])
    return found.get()[1]


@inline
def _enter(heap: Heap, square: Ids, quarter: int, part: Ids, planes: int) -> int:
    """Put a quarter of a square in `part`, which may be the square. Zero if that is empty."""
    anything = 0
    for plane in range(planes):
        part[plane] = heap.units[square[plane], quarter]
        prefetch_leaf(heap.units, part[plane])
        anything |= part[plane]
    return signed(anything)


@inline
def _draw_block(heap: Heap, drawing: StateDrawing, scale_log2: int) -> None:
    """Draw the square at the bottom of the stack."""
    stack, planes, height = drawing.stack, len(drawing.roots), 1
    while height:
        height -= 1
        square = stack[height]
        x, y, level = signed(square[_X]), signed(square[_Y]), signed(square[_LEVEL])
        if level > max(scale_log2, LEAF_LEVEL):
            half, parent = 1 << (level - 1 - scale_log2), stack[STACK_SQUARES - 1]
            for plane in range(planes):
                parent[plane] = square[plane]
            for quarter in range(4):
                part = stack[height]
                part[_X], part[_Y] = x + half * (quarter & 1), y + half * (quarter >> 1)
                part[_LEVEL] = level - 1
                height += _enter(heap, parent, quarter, part, planes) != 0
        elif scale_log2 < LEAF_LEVEL:
            _draw_leaf(heap.units, square, planes, drawing.markers, drawing.pixels, scale_log2)
        else:
            for _ in range(level - LEAF_LEVEL):
                plane = quarter = 0
                while not square[plane]:
                    plane += 1
                while not heap.units[square[plane], quarter]:
                    quarter += 1
                _enter(heap, square, quarter, square, planes)
            drawing.pixels[y, x] = _state_of_leaf(heap.units, square, planes, drawing.markers)


@kernel(on_demand=True)
def draw_states(heap: Heap, drawing: StateDrawing, column: int, row: int, scale_log2: int) -> None:
    """Fill the pixels from the block in this column and row of the tree, round the torus."""
    (height, width), square = drawing.pixels.shape, drawing.stack[0]
    for y in range(height // BLOCK):
        for x in range(width // BLOCK):
            hashed = 0
            for plane in range(len(drawing.roots)):
                square[plane] = node_of_block(
                    heap, drawing.roots[plane], column + x, row + y, MAX_SCALE_LOG2 - scale_log2
                )
                hashed = (hashed + square[plane]) * 0x9E3779B1 >> 8 & 0x7FFFFFFF
            twin, differs, anything = drawing.drawn[hashed % len(drawing.drawn)], 0, 0
            for plane in range(len(drawing.roots)):
                differs |= twin[plane] ^ square[plane]
                anything |= square[plane]
            if anything and differs:
                for plane in range(len(drawing.roots)):
                    twin[plane] = square[plane]
                twin[_X], twin[_Y] = x, y
                square[_X], square[_Y] = x * BLOCK, y * BLOCK
                square[_LEVEL] = scale_log2 + BLOCK_LOG2
                _draw_block(heap, drawing, scale_log2)
            elif anything:
                copy_block(drawing.pixels, x, y, twin[_X], twin[_Y])
