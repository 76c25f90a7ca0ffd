"""Questions about a root. None takes the lock, so none waits for a step."""

import numpy as np

from life_engine.geometry import FIELD_LEVEL, FIELD_SIDE
from life_engine.kernels import measure
from life_engine.kernels.jit import Pixels, unchecked
from life_engine.kernels.shade import BLOCK, Canvas, draw
from life_engine.progress import report
from life_engine.store.store import Root, store

_NODES_A_SLICE = 100_000


def population(root: Root) -> int:
    heap, path = store.heap, np.empty(FIELD_LEVEL + 1, np.uint32)
    while not unchecked(measure.count_cells)(heap, root.id, path, _NODES_A_SLICE):
        report()
    counts = heap.nodes["population"]
    return sum(map(counts.item, heap.units[root.id, :4].tolist()))


def _distance_to_life(root: Root, rows: bool, backward: bool, start: int) -> int:
    """How many empty lines there are from line `start` on, round a torus that is not empty."""
    heap, size = store.heap, 256
    origin = start = (~start if backward else start) % FIELD_SIDE
    while True:
        lists = np.empty((3, size), np.uint32)
        line = unchecked(measure.first_line)(heap, root.id, rows, backward, start, lists)
        if line == measure.FRONTIER_FULL:
            size *= 16
        elif line == measure.NO_LINE:
            start = 0
        else:
            return (line - origin) % FIELD_SIDE


def extent(root: Root, rows: bool, cut: int) -> tuple[int, int]:
    """With the torus cut open before line `cut`: the empty lines before life, and its length."""
    before = _distance_to_life(root, rows, False, cut)
    return before, FIELD_SIDE - before - _distance_to_life(root, rows, True, cut - 1)


def shade(root: Root, column: int, row: int, width: int, height: int, scale_log2: int) -> Pixels:
    (first_x, skip_x), (first_y, skip_y) = (divmod(n >> scale_log2, BLOCK) for n in (column, row))
    blocks_x, blocks_y = -(-(skip_x + width) // BLOCK), -(-(skip_y + height) // BLOCK)
    canvas = Canvas(
        pixels=np.zeros((blocks_y * BLOCK, blocks_x * BLOCK), np.uint8),
        drawn=np.zeros((min(blocks_x * blocks_y + 1, 4096), 3), np.uint32),
        squares=np.empty((4, BLOCK * BLOCK + 1), np.uint32),
    )
    heap = store.heap
    # Counting finds the counts in place, unless the heap has just moved to a larger budget.
    if scale_log2:
        measure.count_cells(heap, root.id, canvas.squares[0], 1 << 62)
    draw(heap, canvas, root.id, first_x, first_y, scale_log2)
    return np.ascontiguousarray(canvas.pixels[skip_y : skip_y + height, skip_x : skip_x + width])
