"""From the tree to pixels, at a cost that follows the pixels and not the population.

The picture is made of blocks of 32x32 pixels, each of which is one node. A pixel is 0 for empty
space, and otherwise 255 less 8 for each halving of its density, but at least 1.
"""

from typing import NamedTuple

from life_engine.geometry import FIELD_LEVEL, LEAF_LEVEL, LEAF_SIDE
from life_engine.kernels.heap import Heap, leaf_population, prefetch_leaf
from life_engine.kernels.jit import Pixels, Rows, inline, kernel, signed, unsigned
from life_engine.kernels.vectors import Memory, Value, highest_bit, repeat, vector_code, when

BLOCK_LOG2 = 5
BLOCK = 1 << BLOCK_LOG2
MAX_SCALE_LOG2 = FIELD_LEVEL - BLOCK_LOG2


class Drawing(NamedTuple):
    pixels: Pixels  # zeros, in whole blocks
    drawn: Rows  # by hash: a node, and the column and row of the block that shows it
    squares: Rows  # two lists of a block's nodes, then two of their offsets as y << 8 | x


@inline
def _shade(population: int, scale_log2: int) -> int:
    if population == 0:
        return 0
    octave = highest_bit(population)
    eighths = (population << 3 >> octave) & 7
    return signed(max(255 + 8 * (octave - 2 * scale_log2) + eighths, 1))


def _shades(counts: Value, scale_log2: int) -> Value:
    """`_shade` of a vector: a float's exponent and top three fraction bits are 8 * log2."""
    eighths = counts.as_float_bits() >> 20
    return counts.equals(0).choose(counts, eighths + (255 - 8 * (127 + 2 * scale_log2))).resize(8)


@vector_code(Rows, int, Pixels, int, int, int)
def _draw_leaf(
    units: Memory, leaf: Value, pixels: Memory, left: Value, top: Value, scale: Value
) -> None:
    with when(scale.equals(0)), repeat(scale.constant(LEAF_SIDE)) as y:
        pixels.store(top + y, units.load(leaf, 32, skip=y).split(1).resize(8) * 255, byte=left)
    for scale_log2 in range(1, LEAF_LEVEL):
        side, across = 1 << scale_log2, LEAF_SIDE >> scale_log2
        with when(scale.equals(scale_log2)), repeat(scale.constant(across)) as y:
            masks = [(1 << side) - 1 << x * side for x in range(across)]
            rows = [units.load(leaf, 32, skip=y * side + row) for row in range(side)]
            counts = [(row.spread(across) & masks).count_ones() for row in rows]
            pixels.store(top + y, _shades(sum(counts[1:], counts[0]), scale_log2), byte=left)


@vector_code(Pixels, int, int, int, int)
def _copy_block_row(pixels: Memory, y: Value, x: Value, source_y: Value, source_x: Value) -> None:
    pixels.store(y, pixels.load(source_y, 8, BLOCK, skip=source_x), byte=x)


@inline
def copy_block(pixels: Pixels, x: int, y: int, source_x: int, source_y: int) -> None:
    for line in range(BLOCK):
        source_line = source_y * BLOCK + line
        _copy_block_row(pixels, y * BLOCK + line, x * BLOCK, source_line, source_x * BLOCK)


@inline
def node_of_block(heap: Heap, node: int, column: int, row: int, depth: int) -> int:
    while node and depth:
        depth -= 1
        node = heap.units[node, (row >> depth & 1) * 2 + (column >> depth & 1)]
    return signed(node)


@inline
def _draw_block(
    heap: Heap, drawing: Drawing, node: int, left: int, top: int, scale_log2: int
) -> None:
    squares, count = drawing.squares, 1
    level, lowest = scale_log2 + BLOCK_LOG2, max(scale_log2, LEAF_LEVEL)
    squares[level & 1, 0], squares[2 + (level & 1), 0] = node, 0
    while level > lowest:
        nodes, offsets = squares[level & 1], squares[2 + (level & 1)]
        level -= 1
        children, child_offsets = squares[level & 1], squares[2 + (level & 1)]
        half, found = 1 << (level - scale_log2), unsigned(0)
        for n in range(count):
            for quarter in range(4):
                child = heap.units[nodes[n], quarter]
                prefetch_leaf(heap.units, child)
                children[found] = child
                child_offsets[found] = offsets[n] + half * ((quarter >> 1 << 8) + (quarter & 1))
                found += unsigned(child != 0)
        count = signed(found)
    for n in range(count):
        square, offset = squares[level & 1, n], squares[2 + (level & 1), n]
        x, y = left + (offset & 255), top + (offset >> 8)
        if scale_log2 < LEAF_LEVEL:
            _draw_leaf(heap.units, square, drawing.pixels, x, y, scale_log2)
        elif scale_log2 == LEAF_LEVEL:
            drawing.pixels[y, x] = _shade(leaf_population(heap.units, square), scale_log2)
        else:
            drawing.pixels[y, x] = _shade(heap.nodes[square].population, scale_log2)


@kernel
def draw(heap: Heap, drawing: Drawing, root: int, column: int, row: int, scale_log2: int) -> None:
    """Fill the pixels from the block in this column and row of the tree, round the torus.

    Above the scale of a leaf, the tree must have been counted.
    """
    height, width = drawing.pixels.shape
    for y in range(height // BLOCK):
        for x in range(width // BLOCK):
            node = node_of_block(heap, root, column + x, row + y, MAX_SCALE_LOG2 - scale_log2)
            if node == 0:
                continue
            twin = drawing.drawn[(node * 0x9E3779B1 >> 12) % len(drawing.drawn)]
            if twin[0] == node:
                copy_block(drawing.pixels, x, y, twin[1], twin[2])
            else:
                _draw_block(heap, drawing, node, x * BLOCK, y * BLOCK, scale_log2)
                twin[0], twin[1], twin[2] = node, x, y
