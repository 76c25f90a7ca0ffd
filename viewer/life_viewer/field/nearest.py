"""Finding the way back to the cells, by reading the tree at ever finer scales."""

import numpy as np

from life_engine import Pattern, wrap
from life_viewer.field.view import FIRST_ROW, MIN_ZOOM, Squares, View

REACH = 16  # squares to either side: at the coarsest scale, the whole torus
ZOOM_STEP = 3
GLANCE_LOG2 = 3  # a view is checked for cells in squares of about so many pixels


def shows_cells(pattern: Pattern, view: View) -> bool:
    """Whether any are in the view, or within a few pixels of it."""
    if bounds := pattern.bounds:
        left, top, width, height = view.pixel_rect(bounds)
        if 0 <= left <= view.width - width and 0 <= top <= view.height - height:
            return True
    squares = view.squares_at(min(max(GLANCE_LOG2 - int(view.zoom), 0), -MIN_ZOOM))
    x, y, _, _ = squares.rect
    return bool(pattern.shade(x, y, *squares[2:]).any())


def nearest_cell(pattern: Pattern, x: int, y: int) -> tuple[int, int] | None:
    """A cell that is, within a few percent, the nearest to (x, y) round the torus."""

    def nearest_square(around: tuple[int, int], scale_log2: int) -> tuple[int, int] | None:
        """Its first cell, not wrapped, so that the way there is a plain difference."""
        column, row = around[0] >> scale_log2, (around[1] - FIRST_ROW) >> scale_log2
        squares = Squares(column - REACH, row - REACH, 2 * REACH + 1, 2 * REACH + 1, scale_log2)
        left, top, _, _ = squares.rect
        rows, columns = np.nonzero(pattern.shade(left, top, *squares[2:]))
        if not len(rows):
            return None
        xs, ys = (columns + squares.column) << scale_log2, (rows + squares.row) << scale_log2
        half = ((1 << scale_log2) - 1) / 2
        best = np.argmin(np.hypot(xs + half - x, ys + FIRST_ROW + half - y))
        return int(xs[best]), int(ys[best]) + FIRST_ROW

    for scale_log2 in range(-MIN_ZOOM + 1) if pattern else ():
        if found := nearest_square((x, y), scale_log2):
            # What lies in a corner of the block may be further than something just outside it.
            coarser = min(scale_log2 + 1, -MIN_ZOOM)
            found = nearest_square((x, y), coarser) or found
            for finer in (*range(coarser - ZOOM_STEP, 0, -ZOOM_STEP), 0):
                found = nearest_square(found, finer) or found
            return wrap(found[0]), wrap(found[1])
    return None
