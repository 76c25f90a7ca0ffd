"""Questions about a root. None takes the lock, so none waits for a step."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from life_engine.geometry import FIELD_LEVEL, FIELD_SIDE
from life_engine.kernels import measure
from life_engine.kernels.jit import Pixels, unchecked
from life_engine.kernels.shade import BLOCK, Drawing, draw
from life_engine.kernels.shade_states import SQUARE_WORDS, STACK_SQUARES, StateDrawing, draw_states
from life_engine.progress import report
from life_engine.store.planes import Planes, ids_of
from life_engine.store.store import Root, store

_NODES_A_SLICE = 100_000
_MOST_REMEMBERED_BLOCKS = 4096


def population(root: Root) -> int:
    heap = store.heap
    counts, quarters = heap.nodes["population"], [*filter(None, heap.units[root.id, :4].tolist())]
    if not all(map(counts.item, quarters)):
        path = np.empty(FIELD_LEVEL + 1, np.uint32)
        while not unchecked(measure.count_cells)(heap, root.id, path, _NODES_A_SLICE):
            report()
    return sum(map(counts.item, quarters))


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


class Viewport(NamedTuple):
    """Pixels of 2^scale_log2 cells a side, from the one that holds this column and row."""

    column: int
    row: int
    width: int
    height: int
    scale_log2: int

    def drawn(self, draw_blocks: Callable[[Pixels, int, int, int], None]) -> Pixels:
        """`draw_blocks` gets zeros in whole blocks, a count for its cache, and the first block."""
        column, row, width, height, scale_log2 = self
        (first_x, skip_x), (first_y, skip_y) = (
            divmod(line >> scale_log2, BLOCK) for line in (column, row)
        )
        across, down = -(-(skip_x + width) // BLOCK), -(-(skip_y + height) // BLOCK)
        pixels = np.zeros((down * BLOCK, across * BLOCK), np.uint8)
        draw_blocks(pixels, min(across * down + 1, _MOST_REMEMBERED_BLOCKS), first_x, first_y)
        return np.ascontiguousarray(pixels[skip_y : skip_y + height, skip_x : skip_x + width])


def shade(root: Root, viewport: Viewport) -> Pixels:
    def draw_blocks(pixels: Pixels, remembered: int, column: int, row: int) -> None:
        squares = np.empty((4, BLOCK * BLOCK + 1), np.uint32)
        drawing, heap = Drawing(pixels, np.zeros((remembered, 3), np.uint32), squares), store.heap
        # Counting finds the counts in place, unless the heap has just moved to a larger budget.
        if viewport.scale_log2:
            measure.count_cells(heap, root.id, squares[0], 1 << 62)
        draw(heap, drawing, root.id, column, row, viewport.scale_log2)

    return viewport.drawn(draw_blocks)


def shade_states(planes: Planes, viewport: Viewport, has_markers: bool) -> Pixels:
    def draw_blocks(pixels: Pixels, remembered: int, column: int, row: int) -> None:
        drawn = np.zeros((remembered, SQUARE_WORDS), np.uint32)
        stack = np.empty((STACK_SQUARES, SQUARE_WORDS), np.uint32)
        roots = np.array(ids_of(planes), np.uint32)
        drawing = StateDrawing(pixels, drawn, stack, roots, int(has_markers))
        draw_states(store.heap, drawing, column, row, viewport.scale_log2)

    if len(planes) == 1:
        pixels = shade(planes[0], viewport)
        np.not_equal(pixels, 0, out=pixels.view(np.bool_))
        return pixels
    return viewport.drawn(draw_blocks)
