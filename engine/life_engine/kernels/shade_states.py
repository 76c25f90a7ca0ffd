"""From bit planes to pixels that each hold a state, at a cost that follows the pixels.

A pixel shows the lowest state in its square, and under markers a live one if there is any. Where a
pixel is larger than a leaf, one of its leaves stands for it.
"""

from typing import NamedTuple

from life_engine.geometry import LEAF_LEVEL, LEAF_SIDE
from life_engine.kernels.heap import Heap, load_leaf
from life_engine.kernels.jit import Ids, Pixels, Rows, inline, kernel, signed
from life_engine.kernels.shade import BLOCK, BLOCK_LOG2, MAX_SCALE_LOG2, copy_block, node_of_block
from life_engine.kernels.states import MAX_PLANES, states_of
from life_engine.kernels.vectors import Memory, Value, Variables, repeat, vector_code, when

# A square's row: its node in each plane, then these.
_X, _Y, _LEVEL = range(MAX_PLANES, MAX_PLANES + 3)
SQUARE_WORDS = MAX_PLANES + 3
# Three siblings may wait on each of a block's levels. The last row holds the square being split.
STACK_SQUARES = 3 * BLOCK_LOG2 + 3


class StateCanvas(NamedTuple):
    pixels: Pixels  # zeros, in whole blocks
    drawn: Rows  # by hash: a block's square, with its column and row
    stack: Rows  # squares still to draw, with their first pixels
    roots: Ids
    markers: int


def _leaf_of(square: Memory, plane: Value) -> Value:
    return square.load(plane, 32).resize(64)


@vector_code(Rows, Ids, int, int, Pixels, int)
def _draw_leaf(
    units: Memory, square: Memory, planes: Value, markers: Value, pixels: Memory, scale: Value
) -> None:
    left, top = (square.load(scale.constant(word), 32).resize(64) for word in (_X, _Y))
    # Less one, so that state 0 ranks last. A marker's rank is then odd, and gains the top bit.
    demotion = (markers << 7).resize(8)
    for scale_log2 in range(LEAF_LEVEL):
        side, across = 1 << scale_log2, LEAF_SIDE >> scale_log2
        with when(scale.equals(scale_log2)), repeat(scale.constant(across)) as y:
            best = Variables([demotion.constant(255).spread(LEAF_SIDE)])
            with repeat(scale.constant(side)) as line:
                row = y * side + line
                ranks = states_of(
                    lambda plane, row=row: units.load(_leaf_of(square, plane), 32, skip=row),  # type: ignore[misc]
                    planes,
                )
                ranks = (ranks := ranks + 255) | ranks << 7 & demotion.spread(LEAF_SIDE)
                best.set([best.get()[0].least(ranks)])
            [ranks] = best.get()
            while ranks.lanes > across:
                even, odd = (ranks.pick(range(first, ranks.lanes, 2)) for first in range(2))
                ranks = even.least(odd)
            states = (~ranks.equals(255)).choose((ranks & ~demotion.spread(across)) + 1, 0)
            pixels.store(top + y, states, byte=left)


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
        anything |= part[plane]
    return signed(anything)


@inline
def _draw_block(heap: Heap, canvas: StateCanvas, scale_log2: int) -> None:
    """Draw the square at the bottom of the stack."""
    stack, planes, height = canvas.stack, len(canvas.roots), 1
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
            _draw_leaf(heap.units, square, planes, canvas.markers, canvas.pixels, scale_log2)
        else:
            for _ in range(level - LEAF_LEVEL):
                plane = quarter = 0
                while not square[plane]:
                    plane += 1
                while not heap.units[square[plane], quarter]:
                    quarter += 1
                _enter(heap, square, quarter, square, planes)
            canvas.pixels[y, x] = _state_of_leaf(heap.units, square, planes, canvas.markers)


@kernel(on_demand=True)
def draw_states(heap: Heap, canvas: StateCanvas, column: int, row: int, scale_log2: int) -> None:
    """Fill the canvas from the block in this column and row of the tree, round the torus."""
    (height, width), square = canvas.pixels.shape, canvas.stack[0]
    for y in range(height // BLOCK):
        for x in range(width // BLOCK):
            hashed = 0
            for plane in range(len(canvas.roots)):
                square[plane] = node_of_block(
                    heap, canvas.roots[plane], column + x, row + y, MAX_SCALE_LOG2 - scale_log2
                )
                hashed = (hashed + square[plane]) * 0x9E3779B1 >> 8 & 0x7FFFFFFF
            twin, differs, anything = canvas.drawn[hashed % len(canvas.drawn)], 0, 0
            for plane in range(len(canvas.roots)):
                differs |= twin[plane] ^ square[plane]
                anything |= square[plane]
            if anything and differs:
                for plane in range(len(canvas.roots)):
                    twin[plane] = square[plane]
                twin[_X], twin[_Y] = x, y
                square[_X], square[_Y] = x * BLOCK, y * BLOCK
                square[_LEVEL] = scale_log2 + BLOCK_LOG2
                _draw_block(heap, canvas, scale_log2)
            elif anything:
                copy_block(canvas.pixels, x, y, twin[_X], twin[_Y])
