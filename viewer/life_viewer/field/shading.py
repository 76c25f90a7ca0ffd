"""From a pattern to one value a square."""

import numpy as np
from numpy.typing import NDArray

from life_engine import Pattern, wrap
from life_viewer.field.palettes import ALIVE, SHADES_PER_HALVING, SPARSEST
from life_viewer.field.view import FIRST_ROW, Squares

Picture = NDArray[np.uint8]


def shade(pattern: Pattern, squares: Squares) -> Picture:
    """Each square's density: EMPTY, or SPARSEST to ALIVE."""
    column, row, width, height, scale_log2 = squares
    x, y = wrap(column << scale_log2), wrap((row << scale_log2) + FIRST_ROW)
    picture = pattern.shade(x, y, width, height, scale_log2)
    if ALIVE - 2 * scale_log2 * SHADES_PER_HALVING < SPARSEST:
        np.maximum(picture, where_alive(picture, SPARSEST), out=picture)
    return picture


def where_alive(picture: Picture, value: int) -> Picture:
    """`value` where the picture is not empty, and 0 elsewhere. Far quicker than `np.where`."""
    mask = np.not_equal(picture, 0).view(np.uint8)
    mask *= np.uint8(value)
    return mask
