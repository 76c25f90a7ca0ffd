"""From a pattern to one value a square."""

import numpy as np
from numpy.typing import NDArray

from life_engine import Pattern, wrap
from life_viewer.field.palettes import ALIVE, SHADES_PER_HALVING, SPARSEST
from life_viewer.field.view import FIRST_ROW, Squares

Picture = NDArray[np.uint8]

OUTLINE = ALIVE - 9 * SHADES_PER_HALVING // 2


def shade(pattern: Pattern, squares: Squares) -> Picture:
    """Each square's density: EMPTY, or SPARSEST to ALIVE.

    A live square beside an empty one is at least OUTLINE. So a lone glider, a stream and the edge
    of a breeder stay bright at any zoom, while a sparse interior is as dim as it is sparse.
    """
    column, row, width, height, scale_log2 = squares
    one_cell = ALIVE - 2 * scale_log2 * SHADES_PER_HALVING
    margin = int(one_cell < OUTLINE)
    x, y = wrap((column - margin) << scale_log2), wrap(((row - margin) << scale_log2) + FIRST_ROW)
    picture = pattern.shade(x, y, width + 2 * margin, height + 2 * margin, scale_log2)
    if not margin:
        return picture
    alive = picture != 0
    enclosed = alive[:-2, 1:-1] & alive[2:, 1:-1]
    enclosed &= alive[1:-1, :-2]
    enclosed &= alive[1:-1, 2:]
    least: Picture = np.logical_not(enclosed, out=enclosed).view(np.uint8)
    least *= np.uint8(OUTLINE - SPARSEST)
    least += np.uint8(SPARSEST)
    least *= alive[1:-1, 1:-1].view(np.uint8)
    np.maximum(picture[1:-1, 1:-1], least, out=least)
    return least


def where_alive(picture: Picture, value: int) -> Picture:
    """`value` where the picture is not empty, and 0 elsewhere. Far quicker than `np.where`."""
    mask = np.not_equal(picture, 0).view(np.uint8)
    mask *= np.uint8(value)
    return mask
